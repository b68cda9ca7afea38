//! Turns drafted characters into a `bigint` within its bounds, keeping as many of them as it can.

use cairn_spec::numeral::{compare, neighbour, signed, split, trimmed};
use cairn_spec::{Relation, Test};

use super::PartialInput;
use crate::engine::plan::Step;
use crate::random::Random;

const ZERO: i64 = b'0' as i64;
const NINE: i64 = b'9' as i64;

pub(super) fn near(
    partial: &mut PartialInput,
    random: &mut Random,
    step: &Step,
    draft: &[i64],
) -> Vec<i64> {
    let [least, greatest] = ends(partial, random, step);
    // Drafts would seldom start with the sign, so one anywhere may stand for it.
    let is_negative = draft.len() > 1
        && (draft[0] < ZERO || (draft.iter().any(|&code| code < ZERO) && random.one_in(2)));
    let digit = |&code: &i64| if code < ZERO { NINE } else { code };
    let mut digits: Vec<i64> = draft.iter().skip(is_negative.into()).map(digit).collect();
    match &mut digits[..] {
        [] => digits.push(ZERO),
        [first @ ZERO, _, ..] => *first += 1,
        _ => {}
    }
    let mut number = signed(is_negative, &digits);
    let is_below = |number: &[i64]| {
        least
            .as_ref()
            .filter(|least| compare(number, least).is_lt())
    };
    let is_above = |number: &[i64]| {
        greatest
            .as_ref()
            .filter(|greatest| compare(number, greatest).is_gt())
    };
    if let Some(least) = is_below(&number) {
        number = beyond(least, true, &digits, random);
    } else if let Some(greatest) = is_above(&number) {
        number = beyond(greatest, false, &digits, random);
    }
    is_below(&number)
        .or(is_above(&number))
        .cloned()
        .unwrap_or(number)
}

/// The least and the greatest value that the rules allow here. Of an `or`, one part counts.
fn ends(partial: &mut PartialInput, random: &mut Random, step: &Step) -> [Option<Vec<i64>>; 2] {
    let PartialInput { input, place, .. } = partial;
    let mut ends: [Option<Vec<i64>>; 2] = [None, None];
    for rule in &step.string_rules {
        let test = match rule.test() {
            Some(Test::Any(parts)) => &parts[random.index(parts.len())],
            Some(test) => test,
            None => continue,
        };
        for (relation, other) in test
            .atoms()
            .into_iter()
            .filter_map(|atom| atom.about_numeral(step.var))
        {
            let Some(other) = place
                .passes(input, &rule.guards)
                .then(|| place.numeral(input, other))
                .flatten()
            else {
                continue;
            };
            for (end, strict) in ends.iter_mut().zip([Relation::Greater, Relation::Less]) {
                let is_lower = strict == Relation::Greater;
                let bound = match relation {
                    _ if relation == strict => neighbour(&other, is_lower),
                    _ if relation == Relation::Equal || relation == strict.flipped().negated() => {
                        other.to_vec()
                    }
                    _ => continue,
                };
                if end
                    .as_ref()
                    .is_none_or(|known| compare(&bound, known).is_gt() == is_lower)
                {
                    *end = Some(bound);
                }
            }
        }
    }
    ends
}

/// The bound itself, or a number on its allowed side that starts like it and goes on with `digits`.
fn beyond(bound: &[i64], is_above: bool, digits: &[i64], random: &mut Random) -> Vec<i64> {
    let (is_negative, size) = split(bound);
    let (step, last) = if is_negative == is_above {
        (-1, ZERO)
    } else {
        (1, NINE)
    };
    let places: Vec<usize> = (0..size.len()).filter(|&at| size[at] != last).collect();
    if places.is_empty() || random.one_in(4) {
        return bound.to_vec();
    }
    let at = places[random.any_magnitude(places.len() as u64 - 1) as usize];
    let mut moved = size[..=at].to_vec();
    moved[at] += step;
    moved.extend(digits.iter().cycle().skip(at + 1).take(size.len() - at - 1));
    signed(is_negative, trimmed(&moved))
}
