//! The rules that a layout has room for, and that statements often give.

mod grids;
mod patterns;
mod speculations;
mod tuples;

pub(super) use self::speculations::speculations;
use super::Evidence;
use crate::layout::{Sort, Variable};

/// So many values must have borne out a rule about their order or their being different.
const MIN_VALUES: u64 = 20;

#[derive(Clone, Debug, Default)]
pub(super) struct Guess {
    pub text: String,
    /// A subject, and the rest of the text, if it is that subject's upper bound.
    pub bounds: Option<(String, String)>,
    /// A stronger rule. If that holds too this one is never tight, and so holds by chance.
    pub unless: Option<String>,
    /// Rules that say all that it does.
    pub implied_by: Vec<String>,
    /// Tests often keep it by chance, so it stands only if it explains a validator's refusals.
    pub is_speculative: bool,
    pub is_confirmed: bool,
}

impl Guess {
    pub fn new(text: String, implied_by: &[&String]) -> Self {
        Self {
            text,
            implied_by: implied_by.iter().map(|&it| it.clone()).collect(),
            ..Self::default()
        }
    }

    pub fn speculative(self) -> Self {
        Self {
            is_speculative: true,
            ..self
        }
    }

    fn unequal(one: &str, other: &str) -> Self {
        let graphs = ["tree", "simple", "acyclic"].map(|word| format!("{word}({one}, {other})"));
        let orders = [format!("{one} < {other}"), format!("{other} < {one}")];
        let implying = Vec::from_iter(graphs.iter().chain(&orders));
        Self::new(format!("{one} != {other}"), &implying)
    }

    fn bound(subject: &str, rest: String, unless: Option<String>) -> Self {
        Self {
            text: format!("{subject} {rest}"),
            bounds: Some((subject.to_owned(), rest)),
            unless,
            ..Self::default()
        }
    }

    pub fn evidence(&self) -> Evidence {
        if self.is_confirmed {
            Evidence::Validator
        } else {
            Evidence::Tests
        }
    }
}

impl Variable {
    fn is_single_integer(&self) -> bool {
        self.sort == Sort::Integer && self.length.is_none()
    }

    fn is_number(&self) -> bool {
        matches!(self.sort, Sort::Integer | Sort::Real(_))
    }

    fn is_text(&self) -> bool {
        self.sort == Sort::String && self.words().is_none()
    }

    fn is_grid(&self) -> bool {
        self.name.starts_with("row")
    }

    /// It has one value for all of `other`'s, or stands beside it.
    fn governs(&self, other: &Variable) -> bool {
        self.is_single_integer()
            && self.name != other.name
            && other.blocks.starts_with(&self.blocks)
    }

    fn repeats(&self) -> bool {
        (self.length.is_some() || !self.blocks.is_empty()) && self.column.count >= MIN_VALUES
    }
}

/// Bounds by other values. Those by sizes come first, and are preferred.
pub(super) fn comparisons(variables: &[Variable]) -> Vec<Guess> {
    let mut guesses = Vec::new();
    for (place, own) in variables.iter().enumerate() {
        let element = own.element();
        let mut others: Vec<(usize, &Variable)> = variables
            .iter()
            .enumerate()
            .filter(|it| it.1.governs(own))
            .collect();
        others.sort_by_key(|it| !it.1.is_size);
        for (other_place, other) in others {
            let (name, is_beside) = (&other.name, other.line == own.line && own.length.is_none());
            let is_outer = other.blocks.len() < own.blocks.len()
                || own.length.is_some()
                || other.blocks.len() <= 1 && other.is_size;
            let is_in_heading = other.blocks == own.blocks && other.line < own.line;
            let overlaps = |least: i128, greatest: i128| {
                other
                    .column
                    .range
                    .is_some_and(|it| greatest > it.0 && least <= it.1)
            };
            if own.is_text() && other_place < place {
                let length = format!("len({element})");
                guesses.push(Guess::bound(&length, format!("= {name}"), None));
                guesses.push(Guess::bound(&length, format!("= 2 * {name}"), None));
            } else if own.sort == Sort::Integer
                && own.column.range.is_some_and(|it| overlaps(it.0, it.1))
                && (is_beside || is_outer || own.blocks.is_empty() || is_in_heading)
            {
                let (below, far_below) = (
                    format!("{element} < {name}"),
                    format!("{element} < {name} - 1"),
                );
                // A few values that count from 1 often miss their end by chance.
                let may_reach = own.column.count < MIN_VALUES / 2
                    && own.column.range.is_some_and(|it| it.0 >= 1);
                let mut both = match may_reach {
                    true => vec![Guess::bound(
                        &element,
                        format!("<= {name}"),
                        Some(far_below),
                    )],
                    false => vec![
                        Guess::bound(&element, format!("<= {name}"), Some(below)),
                        Guess::bound(&element, format!("< {name}"), Some(far_below)),
                    ],
                };
                // Of `l <= r`, each keeps a bound of its own.
                both.iter_mut()
                    .filter(|_| !is_outer && !own.blocks.is_empty())
                    .for_each(|it| it.bounds = None);
                guesses.extend(both);
                if own.is_size && other.is_size && other_place < place {
                    let tighter = Some(format!("{element} <= {name}"));
                    guesses.push(Guess::bound(&element, format!("<= {name} + 1"), tighter));
                }
            }
        }
        if own.sort == Sort::Integer && own.repeats() {
            guesses.push(Guess::bound(
                &element,
                "<= i".to_owned(),
                Some(format!("{element} < i")),
            ));
            guesses.push(Guess::bound(
                &element,
                "< i".to_owned(),
                Some(format!("{element} < i - 1")),
            ));
        }
    }
    guesses
}

/// The stronger come first.
pub(super) fn structures(variables: &[Variable]) -> Vec<Guess> {
    let mut guesses = [tuples::of(variables), grids::of(variables)].concat();
    for own in variables.iter().filter(|it| it.repeats() && !it.is_size) {
        let name = &own.name;
        let permutation = format!("permutation({name})");
        if own.is_number() && own.column.choices().is_none_or(|it| it.len() > 1) {
            guesses.extend([
                Guess::new(permutation.clone(), &[]),
                Guess::new(format!("sorted({name})"), &[]),
                Guess::new(format!("{name}[i] >= {name}[i+1]"), &[]),
            ]);
        }
        if own.sort == Sort::Integer && own.length.is_some() && !own.blocks.is_empty() {
            guesses.extend(
                [
                    format!("{name}[i][j] = {name}[j][i]"),
                    format!("{name}[i][i] = 0"),
                    format!("{name}[i][j] < i"),
                ]
                .map(|it| Guess::new(it, &[])),
            );
        }
        guesses.extend(
            (own.is_number() || own.is_text())
                .then(|| Guess::new(format!("distinct({name})"), &[&permutation])),
        );
        let lists = variables.iter().filter(|it| {
            it.is_text()
                && own.is_text()
                && it.line < own.line
                && it.repeats()
                && it.blocks != own.blocks
        });
        guesses.extend(lists.map(|list| Guess::new(format!("{name} in {}", list.name), &[])));
    }
    for own in variables {
        guesses.extend(of_one(own));
        guesses.extend(patterns::of(own));
    }
    for two in variables.windows(2).filter(|it| {
        it.iter().all(|it| it.is_text() && it.length.is_none()) && it[0].blocks == it[1].blocks
    }) {
        guesses.push(Guess::new(
            format!("len({}) = len({})", two[0].name, two[1].name),
            &[],
        ));
    }
    guesses
}

fn of_one(own: &Variable) -> Vec<Guess> {
    const MODULI: [u32; 8] = [1000, 100, 25, 10, 5, 4, 3, 2];
    let (name, element) = (&own.name, own.element());
    if own.sort == Sort::Integer
        && own.column.count >= MIN_VALUES / 2
        && own.column.choices().is_none()
    {
        let divisible = |by: u32| format!("{element} % {by} = 0");
        let multiples = MODULI.map(|by| {
            let greater = MODULI.into_iter().filter(|&it| it > by && it % by == 0);
            let greater: Vec<_> = greater.map(divisible).collect();
            Guess::new(divisible(by), &Vec::from_iter(&greater))
        });
        let others = [format!("{element} % 2 = 1"), format!("prime({name})")];
        return (multiples.into_iter())
            .chain(others.map(|it| Guess::new(it, &[])))
            .collect();
    }
    if let (Sort::Bigint, Some((_, longest))) = (own.sort, own.column.lengths) {
        return vec![Guess::new(format!("{element} <= 10^{}", longest - 1), &[])];
    }
    let counts = counts_of_marks(own).into_iter().filter(|_| own.is_grid());
    counts.map(|it| Guess::new(it + " = 1", &[])).collect()
}

/// The characters of a string or a grid, if they are few.
fn marks(own: &Variable) -> Vec<char> {
    let seen = own.column.characters;
    let has_few = own.is_text() && own.length.is_none() && seen.count_ones() <= 8;
    let is_mark = |it: &u8| has_few && seen >> it & 1 == 1 && !b"\"\\".contains(it);
    (b'!'..=b'~').filter(is_mark).map(char::from).collect()
}

fn counts_of_marks(own: &Variable) -> Vec<String> {
    let count = |mark| {
        let in_one = format!("count({}[i] = \"{mark}\")", own.name);
        match own.is_grid() {
            true => format!("sum({in_one})"),
            false => in_one,
        }
    };
    marks(own).into_iter().map(count).collect()
}

/// A product or a total that may have a bound of its own.
pub(super) struct Total {
    pub subject: String,
    /// What its parts allow.
    pub most: i128,
    /// Whether it is how much a test holds, which a statement nearly always bounds.
    pub is_size: bool,
}

pub(super) fn totals(variables: &[Variable]) -> Vec<Total> {
    let greatest = |it: &Variable| it.column.range.map_or(0, |it| it.1);
    let sizes = || variables.iter().filter(|it| it.is_size);
    let has_matrix = (variables.iter()).any(|it| it.length.is_some() && !it.blocks.is_empty());
    let mut totals = Vec::new();
    let mut add = |subject, (one, other): (i128, i128), is_size| {
        totals.push(Total {
            subject,
            most: one.saturating_mul(other),
            is_size,
        })
    };
    for (place, own) in variables.iter().enumerate() {
        let name = &own.name;
        let is_outer = |it: &Variable| it.blocks.len() < own.blocks.len() || own.length.is_some();
        let outer = sizes().filter(|it| it.governs(own) && is_outer(it));
        let repetitions = outer.map(greatest).max().unwrap_or(0);
        if own.sort == Sort::Integer {
            add(
                format!("sum({name})"),
                (repetitions, greatest(own)),
                own.is_size,
            );
        } else if own.is_text() && own.length.is_none() {
            let longest = own.column.lengths.map_or(0, |it| it.1 as i128);
            add(format!("sum(len({name}))"), (repetitions, longest), true);
        }
        for other in variables[..place].iter().filter(|it| it.line == own.line) {
            if own.is_single_integer() && other.is_single_integer() {
                let is_size = own.is_size && other.is_size && has_matrix;
                let subject = format!("{} * {name}", other.name);
                add(subject, (greatest(other), greatest(own)), is_size);
            }
        }
    }
    totals.retain(|it| it.most > 0);
    totals
}
