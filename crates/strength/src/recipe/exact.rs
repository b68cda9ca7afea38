//! Finds the stretches of a text that repeat, with each of their numbers moving by a fixed step.

use cairn_problem::recipe::{read_number, write_number};

use super::{escaped, repeated};

/// The longest stretch that is looked for, and the least that its repeats must cover.
const MAX_PERIOD: usize = 8192;
const LEAST_COVERED: usize = 32;
/// A text that is nearly regular would be scanned once for every period, at every fault.
const SCANS: usize = 200;

/// A byte, or a number with the digits after its point.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Atom {
    value: i64,
    places: Option<u8>,
}

/// `None` if it takes more than `room` bytes.
pub(super) fn fit(text: &[u8], room: usize) -> Option<String> {
    let mut atoms = Vec::new();
    for token in text.chunk_by(|a, b| a.is_ascii_whitespace() == b.is_ascii_whitespace()) {
        let number = str::from_utf8(token).ok().and_then(read_number);
        match number.and_then(|(value, places)| Some((i64::try_from(value).ok()?, places as u8))) {
            Some((value, places)) => atoms.push(Atom {
                value,
                places: Some(places),
            }),
            None => atoms.extend(token.iter().map(|&it| Atom {
                value: it.into(),
                places: None,
            })),
        }
    }
    fit_atoms(&atoms, room, 0, &mut (SCANS * atoms.len()))
}

fn fit_atoms(
    mut atoms: &[Atom],
    room: usize,
    depth: usize,
    steps_left: &mut usize,
) -> Option<String> {
    let (mut recipe, mut plain) = (String::new(), String::new());
    let flush = |recipe: &mut String, plain: &mut String| {
        if !plain.is_empty() {
            *recipe += &format!("\"{}\"\n", std::mem::take(plain));
        }
    };
    while let Some(first) = atoms.first() {
        match longest_repeat(atoms, steps_left).filter(|_| depth < 3) {
            Some((period, count)) => {
                let (own, next) = (&atoms[..period], &atoms[period..2 * period]);
                let body = match own == next {
                    true => fit_atoms(own, room, depth + 1, steps_left)?,
                    false => format!(
                        "\"{}\"\n",
                        own.iter()
                            .zip(next)
                            .map(|(a, b)| spell(a, step(a, b)))
                            .collect::<String>()
                    ),
                };
                flush(&mut recipe, &mut plain);
                recipe += &repeated(count, &body);
                atoms = &atoms[period * count..];
            }
            None => {
                plain += &spell(first, 0);
                atoms = &atoms[1..];
            }
        }
        if recipe.len() + plain.len() > room {
            return None;
        }
    }
    flush(&mut recipe, &mut plain);
    Some(recipe)
}

fn step(from: &Atom, to: &Atom) -> i128 {
    i128::from(to.value) - i128::from(from.value)
}

fn spell(atom: &Atom, step: i128) -> String {
    let Some(places) = atom.places.map(u32::from) else {
        return escaped(atom.value as u8);
    };
    let first = write_number(atom.value.into(), places);
    match step {
        0 => first,
        _ => format!(
            "{{{first}{}{}}}",
            if step > 0 { "+" } else { "" },
            write_number(step, places)
        ),
    }
}

/// The period and the count of the repeat that covers most of the start.
fn longest_repeat(atoms: &[Atom], steps_left: &mut usize) -> Option<(usize, usize)> {
    let (mut best, mut reach) = (None, LEAST_COVERED);
    for period in 1..=MAX_PERIOD.min(atoms.len() / 3) {
        if *steps_left == 0 {
            break;
        }
        let goes_on = |&place: &usize| {
            let (before, atom) = (&atoms[place - period], &atoms[place]);
            match place.checked_sub(2 * period) {
                _ if before.places != atom.places => false,
                _ if atom.places.is_none() => before == atom,
                Some(earlier) => step(&atoms[earlier], before) == step(before, atom),
                None => true,
            }
        };
        // To do better it must get past where the best one stopped, and past two rounds.
        let hurdle = reach.max(3 * period - 1);
        if hurdle < atoms.len() && goes_on(&hurdle) && goes_on(&(2 * period)) {
            let end = (period..atoms.len())
                .find(|it| !goes_on(it))
                .unwrap_or(atoms.len());
            *steps_left = steps_left.saturating_sub(end - period);
            if end > hurdle {
                (best, reach) = (Some((period, end / period)), end);
            }
        }
    }
    best
}
