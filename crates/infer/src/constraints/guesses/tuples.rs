//! Rules about numbers that stand side by side in a block: edges, intervals and points.

use super::Guess;
use crate::layout::{Sort, Variable};

/// Each of so many pairs of neighbours is compared with every other.
const MAX_PAIRS: usize = 12;

/// The stronger come first.
pub(super) fn of(variables: &[Variable]) -> Vec<Guess> {
    let beside = |count| {
        let is_number = |it: &Variable| it.is_number() && it.length.is_none() && !it.is_size;
        variables.windows(count).filter(move |all| {
            all[0].repeats() && all.iter().all(|it| is_number(it) && it.line == all[0].line)
        })
    };
    let mut guesses = Vec::new();
    for two in beside(2) {
        let (one, other) = (&two[0], &two[1]);
        guesses.extend(
            match vertices(one, variables).zip(vertices(other, variables)) {
                Some((count, _)) => edges(one, other, count),
                None => points(&one.name, &other.name),
            },
        );
        if !other.column.has_fallen {
            guesses.extend(intervals(&one.name, &other.name));
        }
    }
    for three in beside(3) {
        let [x, y, z] = [0, 1, 2].map(|it| &three[it].name);
        let parts = [
            format!("{x}, {y}"),
            format!("{y}, {z}"),
            x.clone(),
            y.clone(),
            z.clone(),
        ];
        let parts = parts.map(|it| format!("distinct({it})"));
        let graphs = ["tree", "simple"].map(|word| format!("{word}({x}, {y})"));
        let implying = Vec::from_iter(parts.iter().chain(&graphs));
        guesses.push(Guess::new(format!("distinct({x}, {y}, {z})"), &implying).speculative());
    }
    for four in beside(4) {
        let [a, b, c, d] = [0, 1, 2, 3].map(|it| &four[it].name);
        let keys = [[a, c, d], [a, b, d]].map(|[x, y, z]| format!("distinct({x}, {y}, {z})"));
        let keys = keys
            .into_iter()
            .chain([format!("distinct({a}, {b}, {c}, {d})")]);
        guesses.extend(keys.map(|it| Guess::new(it, &[]).speculative()));
    }
    let pairs = variables.windows(2).filter(|two| {
        two[0].line == two[1].line && two.iter().all(|it| it.length.is_none() && !it.is_size)
    });
    let pairs = Vec::from_iter(pairs.take(MAX_PAIRS));
    let starts_point = |own: &Variable| {
        let before = variables.iter().take_while(|it| it.name != own.name);
        let before = before.filter(|it| it.line == own.line && it.is_number() && !it.is_size);
        own.is_number() && before.count() % 2 == 0
    };
    for (place, two) in pairs.iter().enumerate() {
        let [a, b] = [0, 1].map(|it| &two[it].name);
        if !two.iter().all(Variable::is_number) {
            guesses.push(distinct_pairs(a, b, &[]).speculative());
            continue;
        }
        let later = pairs[place + 1..]
            .iter()
            .filter(|it| it[0].blocks == two[0].blocks);
        for other in later.filter(|it| starts_point(&two[0]) && starts_point(&it[0])) {
            let [c, d] = [0, 1].map(|it| &other[it].name);
            guesses.push(Guess::new(format!("{a} != {c} or {b} != {d}"), &[]).speculative());
        }
    }
    guesses
}

/// The size that its values stay within, if they may be vertices.
fn vertices<'v>(own: &Variable, variables: &'v [Variable]) -> Option<&'v Variable> {
    let range = own.column.range;
    let (_, greatest) = range.filter(|it| it.0 >= 0 && own.sort == Sort::Integer)?;
    variables.iter().find(|size| {
        size.governs(own)
            && size.blocks.len() < own.blocks.len()
            && size.column.range.is_some_and(|it| greatest <= it.1)
    })
}

fn distinct_pairs(one: &str, other: &str, stronger: &[&String]) -> Guess {
    let alone = [one, other].map(|it| format!("distinct({it})"));
    let implying = Vec::from_iter(stronger.iter().copied().chain(&alone));
    Guess::new(format!("distinct({one}, {other})"), &implying)
}

fn edges(from: &Variable, to: &Variable, count: &Variable) -> Vec<Guess> {
    let (one, other) = (&from.name, &to.name);
    let [tree, simple, connected, acyclic] =
        ["tree", "simple", "connected", "acyclic"].map(|word| format!("{word}({one}, {other})"));
    let (below, above) = (format!("{one} < {other}"), format!("{other} < {one}"));
    let rare =
        ["strongly_connected", "forest", "bipartite"].map(|it| format!("{it}({one}, {other})"));
    let ends = match from.column.has_zero || to.column.has_zero {
        true => format!("0, {} - 1", count.name),
        false => format!("1, {}", count.name),
    };
    let paths = ["reaches", "joins"].map(|word| format!("{word}({one}, {other}, {ends})"));
    let rare = rare.into_iter().chain(paths);
    let usual = [
        Guess::new(tree.clone(), &[]),
        Guess::new(simple.clone(), &[&tree]),
        Guess::new(connected, &[&tree]),
        Guess::new(acyclic, &[&tree, &below, &above]),
        distinct_pairs(one, other, &[&tree, &simple]),
        Guess::unequal(one, other),
    ];
    let rare = rare.map(|it| Guess::new(it, &[]).speculative());
    usual.into_iter().chain(rare).collect()
}

fn points(x: &str, y: &str) -> Vec<Guess> {
    let [convex, simple, clockwise] =
        ["convex", "simple_polygon", "clockwise"].map(|word| format!("{word}({x}, {y})"));
    vec![
        Guess::new(convex.clone(), &[]),
        Guess::new(simple.clone(), &[&convex]),
        Guess::new(clockwise, &[]).speculative(),
        Guess::new(format!("no_three_collinear({x}, {y})"), &[]).speculative(),
        distinct_pairs(x, y, &[&convex, &simple]),
    ]
}

fn intervals(l: &str, r: &str) -> [Guess; 2] {
    let in_order = format!("{r}[i] < {l}[i+1]");
    let apart = Guess::new(format!("{r}[i] < {l}[j] or {r}[j] < {l}[i]"), &[&in_order]);
    [Guess::new(in_order, &[]), apart]
}
