//! Strings with long runs, strings that name things, and strings made from other strings.

use cairn_spec::VarId;

use super::super::case::Case;
use super::{Pattern, Role, pattern};
use crate::random::Random;

pub(super) const RUNS: &[Pattern] = &[
    pattern("rare-marks", (5, 7), |case, var| {
        let letters = case.alphabet(var);
        let count = case.room(var)?.0 as u64;
        let (usual, gap) = (
            case.random.pick(&letters),
            2 + count / (2 + case.random.any_magnitude(count.isqrt())),
        );
        case.fill(var, |random, _| {
            if random.one_in(gap) {
                random.pick(&letters)
            } else {
                usual
            }
        });
        Some(())
    }),
    pattern("long-runs", (5, 7), |case, var| {
        let (letters, count) = (case.alphabet(var), case.room(var)?.0 as u64);
        let (mut left, mut letter) = (0, 0);
        case.fill(var, |random, _| {
            if left == 0 {
                (left, letter) = (1 + random.any_magnitude(count / 3), random.pick(&letters));
            }
            left -= 1;
            letter
        });
        Some(())
    }),
    pattern("few-letters", (6, 4), |case, var| {
        let letters = case.alphabet(var);
        let few = [(); 4].map(|()| case.random.pick(&letters));
        case.fill(var, |random, _| random.pick(&few));
        Some(())
    }),
    pattern("repeated-block", (4, 5), |case, var| {
        let values = case.values(var);
        let period = 1 + case.random.any_magnitude((values.len() / 2) as u64) as usize;
        case.fill(var, |_, at| values[at % period]);
        Some(())
    }),
];

pub(super) const WORDS: &[Pattern] = &[
    pattern("few-names", (9, 6), |case, var| names(case, var, |_| 3)),
    pattern("shared-names", (8, 8), |case, var| {
        names(case, var, |count| count / 2 + 2)
    }),
    pattern("shared-prefixes", (6, 7), |case, var| {
        let letters = case.alphabet(var);
        let mut stem = Vec::new();
        case.set_all_strings(var, |random, length| {
            stem.resize_with(stem.len().max(length), || random.pick(&letters));
            let mut word = stem[..length].to_vec();
            let own = random.index(length.min(4) + 1);
            word[length - own..].fill_with(|| random.pick(&letters));
            word
        });
        Some(())
    }),
    pattern("one-letter-apart", (5, 5), |case, var| {
        let (letters, mut word) = (case.alphabet(var), Vec::new());
        case.set_all_strings(var, |random, length| {
            let at = random.index(word.len().max(1));
            match word.len().cmp(&length) {
                std::cmp::Ordering::Greater => drop(word.remove(at)),
                std::cmp::Ordering::Equal if length > 0 => word[at] = random.pick(&letters),
                _ if word.is_empty() => word.resize_with(length, || random.pick(&letters)),
                _ => word.insert(at, random.pick(&letters)),
            }
            word.clone()
        });
        Some(())
    }),
];

pub(super) const ORDERS: &[Pattern] = &[
    pattern("in-order", (6, 6), |case, var| in_order(case, var, false)),
    pattern("in-reverse-order", (3, 4), |case, var| {
        in_order(case, var, true)
    }),
];

pub(super) const RELATIONS: &[Pattern] = &[
    pattern("copy", (5, 5), |case, var| {
        from_earlier(case, var, |_, _| {})
    }),
    pattern("reversal", (3, 3), |case, var| {
        from_earlier(case, var, |letters, _| letters.reverse())
    }),
    pattern("rotation", (4, 5), |case, var| {
        from_earlier(case, var, |letters, random| {
            let by = random.index(letters.len());
            letters.rotate_left(by);
        })
    }),
    pattern("anagram", (4, 4), |case, var| {
        from_earlier(case, var, |letters, random| random.shuffle(letters))
    }),
    pattern("subsequence", (5, 5), |case, var| {
        from_earlier(case, var, |letters, random| {
            letters.retain(|_| !random.one_in(4))
        })
    }),
    pattern("one-change", (5, 4), |case, var| {
        from_earlier(case, var, |letters, random| {
            let at = random.index(letters.len());
            letters[at] = random.pick(letters);
        })
    }),
];

/// Those of all test cases. Only the first case gets them, as it alone rewrites them.
fn strings(case: &Case, var: VarId) -> Vec<Vec<i128>> {
    if case.number > 0 {
        return Vec::new();
    }
    let runs = 0..case.input.run_count(case.input.column(var).series);
    let string = |run| {
        Some(
            case.input
                .string(var, run)?
                .iter()
                .map(|&it| it.into())
                .collect(),
        )
    };
    runs.filter_map(string)
        .filter(|it: &Vec<i128>| !it.is_empty())
        .collect()
}

/// With few letters, so that neighbours share long prefixes.
fn in_order(case: &mut Case, var: VarId, is_reversed: bool) -> Option<()> {
    let mut letters = case.alphabet(var);
    letters.truncate(case.random.pick(&[2, 2, 3, 26]));
    let mut words = Some(strings(case, var)).filter(|it| !it.is_empty())?;
    for word in &mut words {
        word.fill_with(|| case.random.pick(&letters));
    }
    words.sort_unstable();
    if !is_reversed {
        words.reverse();
    }
    case.set_all_strings(var, |_, _| words.pop().unwrap_or_default());
    Some(())
}

/// Every list of words takes its strings from a pool of the first few, so that they name the same things.
fn names(case: &mut Case, var: VarId, size: fn(usize) -> usize) -> Option<()> {
    let mut pool = Some(strings(case, var)).filter(|it| !it.is_empty())?;
    let is_list_of_names = case.generator.plan.step(var).unique_strings.is_some();
    pool.truncate(if is_list_of_names {
        pool.len()
    } else {
        size(pool.len())
    });
    let letters = case.alphabet(var);
    for other in case.those(|role| matches!(role, Role::Words | Role::Text)) {
        if case.generator.plan.step(other).unique_strings.is_none()
            && case.alphabet(other) == letters
        {
            case.set_all_strings(other, |random, _| pool[random.index(pool.len())].clone());
        }
    }
    Some(())
}

fn from_earlier(
    case: &mut Case,
    var: VarId,
    change: fn(&mut Vec<i128>, &mut Random),
) -> Option<()> {
    let source = case
        .those(|role| matches!(role, Role::Text | Role::Words))
        .into_iter()
        .rfind(|&it| it < var)?;
    let sources = Some(strings(case, source)).filter(|it| !it.is_empty())?;
    let is_paired = sources.len() == case.input.run_count(case.input.column(var).series);
    let mut turn = 0;
    case.set_all_strings(var, |random, old| {
        let mut letters = sources[if is_paired {
            turn
        } else {
            random.index(sources.len())
        }]
        .clone();
        turn += 1;
        // Many copies of one long string would be far more than was asked for.
        letters.truncate(if is_paired { usize::MAX } else { 4 * old + 16 });
        change(&mut letters, random);
        letters
    });
    Some(())
}
