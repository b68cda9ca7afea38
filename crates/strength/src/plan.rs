//! The inputs that an audit tries. They are counted, not timed, so that every audit tries the same.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use cairn_generate::{Scale, Seed};
use cairn_problem::Diagnostic;
use cairn_spec::Input;

use crate::lab::{Lab, Source, Trial};
use crate::stream::Stream;

const SMALL_DRAWS: u64 = 1280;
const LARGE_DRAWS: u64 = 96;
/// Large inputs are drawn until they hold this many values together.
const LARGE_VALUES: usize = 8_000_000;
/// An input of more values is large: reading it takes longer than starting a program.
const LARGE: usize = 2000;
const EDGE_CASES: usize = 60;
/// A batch ends at this many inputs or values: memory is bounded, and the time looked at often.
const BATCH_INPUTS: usize = 64;
const BATCH_VALUES: usize = 1_000_000;

fn hash(input: &Input) -> u64 {
    let mut hasher = DefaultHasher::new();
    input.hash(&mut hasher);
    hasher.finish()
}

pub(crate) fn is_large(input: &Input) -> bool {
    input.size() > LARGE
}

/// Picks one small input in `thinning`, and a larger share of the large ones, for which the time that
/// a program takes to start matters less. What a thinner pick holds, a fuller one holds too.
pub(crate) fn is_kept(input: &Input, thinning: usize, thinning_of_large: usize) -> bool {
    let one_in = if is_large(input) {
        thinning_of_large.min(4)
    } else {
        thinning
    };
    one_in <= 1 || hash(input) < u64::MAX / one_in as u64
}

/// In stages. Small inputs first: they are cheap, and make the plainest proofs.
pub(crate) fn audit_inputs<'s>(
    lab: &Lab,
    source: &'s Source,
    stream: &'s Stream,
) -> [Box<dyn Iterator<Item = Input> + 's>; 3] {
    let (generator, seed) = (&source.generator, lab.problem.seed);
    let is_open = stream.length().is_none();
    let steps = 0..stream.opening_length() + if is_open { SMALL_DRAWS } else { 0 };
    let is_small = |it: &u64| !matches!(stream.scale(*it), Some(Scale::Large | Scale::Greatest));
    let small = steps.filter(is_small).filter_map(|step| stream.input(step));
    // With the derived suite on, these are among the tests.
    let probes = if lab.problem.auto_count == 0 && is_open {
        EDGE_CASES
    } else {
        0
    };
    let probes = generator
        .edge_cases(probes, seed)
        .into_iter()
        .filter_map(move |probe| {
            let seed = Seed::for_test(seed, &probe.name, 0);
            generator.draw(&probe.recipe, seed).ok()
        });
    let large = (0..if is_open { LARGE_DRAWS } else { 0 }).filter_map(|step| {
        stream.drawn(
            step,
            if step % 3 == 0 {
                Scale::Large
            } else {
                Scale::Greatest
            },
        )
    });
    let thinning = source.thinning();
    let kept = move |input: &Input| is_kept(input, thinning, thinning);
    [
        Box::new(small.filter(kept)),
        Box::new(within_budget(probes).filter(kept)),
        Box::new(within_budget(large).filter(kept)),
    ]
}

fn within_budget(inputs: impl Iterator<Item = Input>) -> impl Iterator<Item = Input> {
    inputs.scan(0, |values, input| {
        let had_room = *values < LARGE_VALUES;
        *values += input.size();
        had_room.then_some(input)
    })
}

/// Turns inputs into trials, a batch at a time and each input once.
#[derive(Default)]
pub(crate) struct Batches {
    seen: HashSet<u64>,
    pub tried: usize,
}

impl Batches {
    /// `None` at the end of `inputs`.
    pub fn next(
        &mut self,
        lab: &Lab,
        source: &Source,
        inputs: &mut impl Iterator<Item = Input>,
    ) -> Result<Option<Vec<Trial>>, Diagnostic> {
        let (mut batch, mut values) = (Vec::new(), 0);
        while batch.len() < BATCH_INPUTS / source.thinning().min(4)
            && values < BATCH_VALUES
            && let Some(input) = inputs.next()
        {
            if self.seen.insert(hash(&input)) {
                values += input.size();
                batch.push(input);
            }
        }
        let trials = lab
            .pool()
            .try_map(&batch, |it| lab.trial(source, it.clone()))?;
        let trials: Vec<_> = trials.into_iter().flatten().collect();
        self.tried += trials.len();
        Ok((!batch.is_empty()).then_some(trials))
    }
}
