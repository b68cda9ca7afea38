//! Rules that tests often keep whether or not they are promised, such as those against degenerate inputs.

use super::{Guess, counts_of_marks};
use crate::layout::{Sort, Variable};

/// A value is related to at most so many others.
const MAX_OTHERS: usize = 8;

/// The stronger come first.
pub(in crate::constraints) fn speculations(variables: &[Variable]) -> Vec<Guess> {
    let mut rules = Vec::new();
    for (place, own) in variables.iter().enumerate() {
        let is_outer = |it: &&Variable| {
            it.is_number()
                && it.length.is_none()
                && it.name != own.name
                && own.blocks.starts_with(&it.blocks)
        };
        let outer = Vec::from_iter(variables.iter().filter(is_outer).take(MAX_OTHERS));
        rules.extend(match own.sort {
            Sort::String => of_string(own, &outer),
            _ if own.is_number() => of_number(own, &outer),
            _ => Vec::new(),
        });
        if own.sort == Sort::Integer {
            rules.extend(of_list(own, &outer));
        }
        for other in variables[..place].iter().rev().take(MAX_OTHERS) {
            rules.extend(of_two(other, own, &outer));
        }
    }
    let guess = |text| Guess::new(text, &[]).speculative();
    rules.into_iter().map(guess).collect()
}

fn of_string(own: &Variable, outer: &[&Variable]) -> Vec<String> {
    let (name, mut rules) = (&own.name, Vec::new());
    for count in counts_of_marks(own) {
        rules.extend(["= 1", ">= 2", ">= 1"].map(|it| format!("{count} {it}")));
    }
    if own.is_text() && own.length.is_none() {
        rules.extend([format!("brackets({name})"), format!("{name}[1] != \"0\"")]);
        for letters in outer.iter().filter(|it| it.sort == Sort::Integer) {
            let count = &letters.name;
            rules.push(format!("len({name}) <= {count}"));
            if letters.column.range.is_some_and(|it| it.1 <= 26) {
                rules.push(format!("{name}[i] < \"a\" + {count}"));
                rules.push(format!("count_distinct({name}[i]) = {count}"));
            }
        }
    }
    rules
}

fn of_number(own: &Variable, outer: &[&Variable]) -> Vec<String> {
    let element = own.element();
    let mut rules = Vec::from(["% 2 = 0", "% 2 = 1", "!= 0"].map(|it| format!("{element} {it}")));
    for other in outer {
        let name = &other.name;
        rules.extend(["<", ">", "<=", ">=", "!="].map(|it| format!("{element} {it} {name}")));
        if own.sort == Sort::Integer && other.sort == Sort::Integer {
            rules.push(format!("{element} % {name} = 0"));
            rules.push(format!("2 * {element} <= {name}"));
            rules.push(format!("{element} <= {name} * ({name} - 1) / 2"));
        }
    }
    if let [one, other, ..] = outer {
        rules.push(format!("{element} <= {} * {}", one.name, other.name));
    }
    rules
}

/// Of an array, or of a value in a block.
fn of_list(own: &Variable, outer: &[&Variable]) -> Vec<String> {
    let name = &own.name;
    let Some(length) = own.length.as_ref().or(own.repetitions.as_ref()) else {
        return Vec::new();
    };
    let is_matrix = own.length.is_some() && !own.blocks.is_empty();
    let mut rules = vec![
        format!("{name}[i]{} != i", if is_matrix { "[j]" } else { "" }),
        format!("{name}[1] = 0"),
        format!("{name}[1] = 1"),
        format!("{name}[1] != 0"),
        format!("if {length} > 1 then {name}[1] != 0"),
        format!("{name}[{length}] = 0"),
        format!("{name}[{length}] != 0"),
        format!("{name}[i] != {name}[i+1]"),
        format!("if i % 2 = 1 then {name}[i] <= {name}[i+1]"),
        format!("sum({name}) = 0"),
        format!("sum({name}) % 2 = 0"),
        format!("max({name}) >= 1"),
    ];
    for other in outer
        .iter()
        .filter(|it| it.line != own.line || own.length.is_some())
    {
        let other = &other.name;
        rules.extend([
            format!("count_distinct({name}) = {other}"),
            format!("{other} in {name}"),
        ]);
        rules.extend(["=", ">=", "<="].map(|it| format!("sum({name}) {it} {other}")));
    }
    rules
}

fn of_two(earlier: &Variable, own: &Variable, outer: &[&Variable]) -> Vec<String> {
    let (one, other) = (&earlier.name, &own.name);
    let is_list = |it: &Variable| it.length.is_some() || !it.blocks.is_empty();
    let are_single = earlier.length.is_none() && own.length.is_none();
    let are_numbers = earlier.is_number() && own.is_number();
    let mut rules = Vec::new();
    if are_single && earlier.blocks == own.blocks {
        if earlier.is_text() && own.is_text() {
            let words = ["tree", "acyclic", "connected", "simple"];
            rules.extend(words.map(|it| format!("{it}({one}, {other})")));
            rules.push(format!("{one} != {other}"));
        } else if are_numbers && earlier.line == own.line {
            let bounds = outer.iter().map(|it| &*it.name);
            let bounds = bounds.filter(|it| it != one).chain(["1"]);
            rules.extend(bounds.map(|it| format!("{one} + {other} <= {it}")));
            rules.push(format!("{one} * {other} % 2 = 0"));
            rules.push(format!("{one} != 0 or {other} != 0"));
        }
    } else if are_numbers && is_list(earlier) && is_list(own) {
        let with = |relation| format!("{one}[i] {relation} {other}[i]");
        rules.extend(["<", ">", "<=", ">=", "!="].map(with));
        rules.extend([
            format!("distinct({one}, {other})"),
            format!("{other} in {one}"),
            format!("{other} not in {one}"),
            format!("sum({one}) = sum({other})"),
        ]);
    }
    rules
}
