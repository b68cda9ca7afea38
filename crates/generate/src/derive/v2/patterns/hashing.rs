//! Keys that collide in the hash tables of libraries, and values that collide modulo the usual numbers.

use cairn_spec::VarId;

use super::super::case::{Case, within};
use super::{Pattern, hard, pattern};

/// The numbers of buckets through which libstdc++'s `unordered_map` grows.
const BUCKET_COUNTS: [i128; 17] = [
    13, 29, 59, 127, 257, 541, 1109, 2357, 5087, 10273, 20753, 42043, 85229, 172_933, 351_061,
    712_697, 1_447_153,
];

pub(super) const BUCKETS: &[Pattern] = &[hard("one-bucket", 0, |case, var| {
    let (count, range) = case.room(var)?;
    let first = |buckets: i128| (range.least.max(0) + buckets - 1) / buckets;
    let keys = |buckets: i128| {
        (range.greatest / buckets - first(buckets) + 1)
            .min(buckets)
            .min(count as i128)
    };
    // A table has so many buckets once it holds more keys than the count before.
    let reached = BUCKET_COUNTS.windows(2).filter(|two| keys(two[1]) > two[0]);
    let cost = |buckets: &i128| keys(*buckets) * (2 * count as i128 - keys(*buckets));
    let buckets = reached.map(|two| two[1]).max_by_key(cost)?;
    case.fill(var, |_, at| {
        (first(buckets) + at as i128 % keys(buckets)) * buckets
    });
    Some(())
})];

pub(super) const PROBES: &[Pattern] = &[
    hard("python-dict-probes", 0, |case, var| {
        probe_path(case, var, 1)
    }),
    hard("python-set-probes", 0, |case, var| {
        probe_path(case, var, 10)
    }),
];

pub(super) const MODULI: &[Pattern] = &[
    pattern("equal-mod-1000000007", (3, 3), |case, var| {
        congruent(case, var, 1_000_000_007)
    }),
    pattern("equal-mod-998244353", (2, 2), |case, var| {
        congruent(case, var, 998_244_353)
    }),
];

pub(super) const WORDS: &[Pattern] = &[hard("equal-in-32-bits", 3, |case, var| {
    congruent(case, var, 1 << 32)
})];

/// A Thue-Morse word of 1,024 letters and its complement have the same polynomial hash modulo 2^64.
pub(super) const POLYNOMIALS: &[Pattern] = &[hard("thue-morse-blocks", 1, |case, var| {
    let letters = case.alphabet(var);
    let letters = [*letters.first()?, *letters.get(1)?];
    let mut turn = 0;
    case.set_all_strings(var, |random, length| {
        let block = 1
            << (length / 2)
                .clamp(1, 2048)
                .ilog2()
                .max(length.clamp(1, 1024).ilog2());
        let mut string = Vec::with_capacity(length);
        while string.len() < length {
            let flip = if turn < 2 { turn } else { random.index(2) };
            string
                .extend((0..block).map(|at: usize| letters[(at.count_ones() as usize + flip) % 2]));
            turn += 1;
        }
        string.truncate(length);
        string
    });
    Some(())
})];

/// Among 10^5 different words, two have the same hash modulo any 32-bit prime.
pub(super) const BIRTHDAYS: &[Pattern] = &[hard("short-random-words", 0, |case, var| {
    let letters = Some(case.alphabet(var)).filter(|it| it.len() > 1)?;
    let enough = 44 / letters.len().ilog2() as usize;
    case.set_all_strings(var, |random, length| {
        (0..length.min(enough))
            .map(|_| random.pick(&letters))
            .collect()
    });
    Some(())
})];

/// Fills the slots that CPython tries for the key 1, in runs of `run`, and then repeats that key. A small
/// integer is its own hash, and after a run the next slot is `5i + 1` under the table's mask.
fn probe_path(case: &mut Case, var: VarId, run: i128) -> Option<()> {
    let (count, range) = case.room(var)?;
    // A dict doubles, and is from a third to two thirds full. A set grows fourfold, up to three fifths.
    let sizes = (5..=if run == 1 { 20 } else { 17 })
        .step_by(if run == 1 { 1 } else { 2 })
        .map(|bits| 1i128 << bits);
    let keys = |size: i128| {
        if run == 1 {
            size * 2 / 5
        } else {
            (size * 2 / 5).min(count as i128 / 2)
        }
    };
    let fits = |&size: &i128| {
        size < range.greatest && 3 * keys(size) <= 2 * count as i128 && keys(size) * 6 > size
    };
    let size = sizes.filter(fits).last().filter(|_| range.least <= 1)?;
    let (mut is_taken, mut values, mut slot) = (vec![false; size as usize], vec![size + 1], 1);
    is_taken[1] = true;
    while (values.len() as i128) < keys(size) {
        for own in slot..if slot + run <= size {
            slot + run
        } else {
            slot + 1
        } {
            if !std::mem::replace(&mut is_taken[own as usize], true) {
                values.push(if own == 0 { size } else { own });
            }
        }
        slot = (5 * slot + 1) % size;
    }
    case.set(var, values.into_iter().chain(std::iter::repeat(1)));
    Some(())
}

fn congruent(case: &mut Case, var: VarId, modulus: i128) -> Option<()> {
    let (count, range) = case.room(var)?;
    let rest = range.least.max(0) + within(case.random, 0, 1);
    let (least, most) = (
        (range.least - rest) / modulus,
        ((range.greatest - rest) / modulus).min(4 * count as i128),
    );
    (least < most).then(|| {
        case.fill(var, |random, _| {
            rest + modulus * within(random, least, most)
        })
    })
}
