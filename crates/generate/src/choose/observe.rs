//! Reads from a built input what it truly has: its tier, its traits, and the bounds that it reaches.

use std::collections::BTreeSet;

use cairn_spec::arithmetic::is_prime;
use cairn_spec::{Input, Kind, Place, VarId};

use super::candidate::{Candidate, Proposal, Single, Tier};
use super::pool::Pool;
use crate::derive::v2::{Built, Size, Start};
use crate::engine::plan::Step;
use crate::lattice::Window;
use crate::style::{Band, Shape, Style};

/// A range of at most so many values is covered whole.
const SHORT_RANGE: u64 = 32;

impl Pool<'_> {
    /// All but the digest and the answer.
    pub(super) fn observe(&self, proposal: &Proposal, built: &Built) -> Candidate {
        let (generator, input) = (self.generator, &built.input);
        let (mut label, mut tier) = (proposal.label.clone(), proposal.tier);
        if generator.roles.sizes.is_empty() && input.size() <= 4 * generator.free_variables().len()
        {
            (tier, label.profile) = (self.tier_by_magnitude(input), String::new());
        } else if !self.has_sizes_of(proposal, input) {
            tier = self.tier_by_size(input, tier);
            label.profile = ["tiny", "small", "medium", "large"][tier as usize].to_owned();
        }
        let features = 0..generator.features_v2().len();
        let chosen = |feature| {
            proposal
                .derivation
                .traits
                .get(feature)
                .copied()
                .unwrap_or(0)
        };
        Candidate {
            derivation: proposal.derivation.clone(),
            tier,
            label,
            parent: proposal.parent,
            is_irregular: self.is_irregular(input),
            built: None,
            text: None,
            digest: 0,
            bytes: 0,
            traits: features
                .map(|it| self.trait_name(built, it, chosen(it)))
                .collect(),
            bounds: (0..self.bounds.len())
                .filter(|&it| generator.reaches(input, &self.bounds[it]))
                .collect(),
            singles: self
                .single_variables()
                .filter_map(|var| self.single(input, var))
                .collect(),
            answer: None,
            kind: Default::default(),
            detail: Default::default(),
            is_refused: false,
            has_failed: false,
            threshold: None,
            sensitivity: None,
        }
    }

    fn is_irregular(&self, input: &Input) -> bool {
        const LOOKED_AT: usize = 400;
        let varies = |var: VarId| {
            let stored = &input.column(var).stored;
            let middle = &stored[stored.len().saturating_sub(LOOKED_AT) / 2..];
            let pieces: BTreeSet<_> = middle.windows(4).take(LOOKED_AT).collect();
            pieces.len() >= (stored.len() / 3).clamp(2, 10)
        };
        self.generator.free_variables().into_iter().any(varies)
    }

    fn has_sizes_of(&self, proposal: &Proposal, input: &Input) -> bool {
        let sizes = proposal.derivation.current_sizes();
        let is_edited = !proposal.derivation.edits.is_empty();
        let fits = |(&var, size): (&VarId, &Size)| {
            let greatest = input.column(var).stored.iter().copied().max().unwrap_or(0);
            match *size {
                Size::Between(least, most) if least < most => greatest <= most.max(2 * least + 4),
                // The rules may hold a size a little below what its range allows.
                Size::Between(wanted, _) => (wanted - wanted / 50..=wanted).contains(&greatest),
                Size::AboveLeast(..) => !is_edited,
                Size::OneHuge => true,
            }
        };
        let is_drawn = matches!(proposal.derivation.start, Start::Drawn | Start::VariedCases);
        is_drawn
            && !proposal.label.profile.is_empty()
            && self.generator.roles.sizes.iter().zip(&sizes).all(fits)
    }

    fn tier_by_size(&self, input: &Input, proposed: Tier) -> Tier {
        let (size, full) = (input.size(), self.generator.full_size().values);
        match proposed {
            _ if size * 4 >= full * 3 && (size > 150 || proposed == Tier::Large) => Tier::Large,
            Tier::Large if size * 8 >= full => Tier::Large,
            Tier::Large => Tier::Medium,
            Tier::Least if size > 30 => Tier::Small,
            proposed => proposed,
        }
    }

    fn tier_by_magnitude(&self, input: &Input) -> Tier {
        let (mut distance, mut widest) = (0, 0);
        for var in self.generator.free_variables() {
            let step = self.generator.plan.step(var);
            let (range, value) = (step.range, input.value(var, 0).unwrap_or(0));
            distance = distance.max((value - 0.clamp(range.least, range.greatest)).abs());
            widest = widest.max(
                range.least.abs().max(range.greatest.abs())
                    - 0.clamp(range.least, range.greatest).abs(),
            );
        }
        match distance {
            0..=1 => Tier::Least,
            _ if distance * 3 >= widest => Tier::Large,
            2..=24 => Tier::Small,
            _ => Tier::Medium,
        }
    }

    /// The numbers, lengths and words that stand once in a test case and can vary.
    pub(super) fn single_variables(&self) -> impl Iterator<Item = VarId> {
        let generator = self.generator;
        generator.spec.model().ids().filter(move |&var| {
            !generator.repeats(var)
                && generator.plan.tied(var).is_none()
                && generator.plan.step(var).range.single().is_none()
        })
    }

    pub(super) fn short_range(&self, var: VarId) -> Option<Window> {
        let step = self.generator.plan.step(var);
        step.lattice
            .window(step.range)
            .filter(|it| it.width() < SHORT_RANGE)
    }

    fn single(&self, input: &Input, var: VarId) -> Option<Single> {
        let step = self.generator.plan.step(var);
        let bits = |window: Window| {
            let ranks = input
                .column(var)
                .stored
                .iter()
                .map(|&it| step.rank(it))
                .filter(|&it| window.contains(it));
            ranks.fold(0, |all, rank| all | 1 << (rank - window.least))
        };
        Some(Single {
            var,
            value: input.value(var, 0)?,
            ranks: self.short_range(var).map_or(0, bits),
        })
    }

    fn trait_name(&self, built: &Built, feature: usize, chosen: usize) -> Option<String> {
        let own = &self.generator.features_v2()[feature];
        let wanted = own.traits.get(chosen)?;
        if wanted.pattern.is_some() {
            let written = built.written.get(feature)?;
            let kept = written
                .iter()
                .filter(|it| built.input.value(it.var, it.at) == Some(it.value));
            let is_telling =
                written.len() >= 3 || (!written.is_empty() && !self.generator.repeats(own.var));
            return (is_telling && nearly_all(kept.count(), written.len()))
                .then(|| wanted.name.clone());
        }
        let mut name = wanted.name.as_str();
        for &(var, style) in &wanted.styles {
            let run = self.first_run(built, var)?;
            if !run.has_shape(style) {
                return None;
            }
            name = run.band_name(style.band, name)?;
        }
        Some(name.to_owned())
    }

    fn first_run<'b>(&'b self, built: &Built, var: VarId) -> Option<Run<'b>> {
        let (generator, input) = (self.generator, &built.input);
        let (model, step) = (generator.spec.model(), generator.plan.step(var));
        let all = match generator.repeats(var) && input.run_count(step.series) > 0 {
            true => input.run(step.series, 0),
            false => 0..input.repetitions(step.series).min(1),
        };
        let mut place = Place::new(input);
        let is_present = |&at: &usize| {
            step.presence.is_empty() || {
                place.seek(input, step.series, at);
                place.passes(input, &step.presence)
            }
        };
        let stored = &input.column(var).stored;
        let ranks: Vec<i64> = all
            .clone()
            .filter(is_present)
            .map(|at| step.rank(stored[at]))
            .collect();
        let moves = |bound: &crate::engine::plan::Bound| {
            generator.repeats(var) && !model.is_steady(&bound.expr, step.series)
        };
        let is_constrained = !step.goals.is_empty() && step.rare.is_empty()
            || step.is_chained
            || step.monotone.is_some()
            || generator.repairs().is_some();
        let window = (!ranks.is_empty()).then(|| {
            step.lattice
                .window(step.steady_range(model, input, all.start))
        })??;
        Some(Run {
            step,
            window,
            ranks,
            is_number: matches!(model.var(var).kind, Kind::Integer),
            repeats: generator.repeats(var),
            has_moving_ends: step.lower.iter().chain(&step.upper).any(moves),
            is_as_drawn: built.is_as_asked && !is_constrained,
        })
    }

    /// A feature's traits that no larger input has, though several were asked to.
    pub(super) fn lacking_traits(&self) -> Vec<String> {
        const MIN_TRIES: usize = 4;
        let mut lacking = Vec::new();
        for (at, feature) in self.generator.features_v2().iter().enumerate() {
            for (chosen, wanted) in feature.traits.iter().enumerate().skip(1) {
                let is_checked = wanted.pattern.is_none()
                    && wanted.styles.iter().all(|it| is_checked(it.1.shape));
                let asked = self.candidates.iter().filter(|it| {
                    let is_plain =
                        it.derivation.start == Start::Drawn && it.derivation.edits.is_empty();
                    is_plain
                        && it.tier >= Tier::Medium
                        && it.derivation.traits.get(at) == Some(&chosen)
                });
                let had: Vec<bool> = asked.map(|it| it.traits[at].is_some()).collect();
                if is_checked
                    && wanted.weights.1 >= 7
                    && had.len() >= MIN_TRIES
                    && !had.contains(&true)
                {
                    lacking.push(format!("{}-{}", feature.name, wanted.name));
                }
            }
        }
        lacking
    }
}

/// The values of one variable in the first test case, string or row.
struct Run<'a> {
    step: &'a Step,
    window: Window,
    ranks: Vec<i64>,
    is_number: bool,
    repeats: bool,
    /// Its range depends on the values beside it.
    has_moving_ends: bool,
    /// No rule is likely to have moved its values far from where its style put them.
    is_as_drawn: bool,
}

fn nearly_all(count: usize, of: usize) -> bool {
    10 * count >= 9 * of
}

fn is_checked(shape: Shape) -> bool {
    matches!(
        shape,
        Shape::Uniform | Shape::Equal | Shape::Ascending | Shape::Descending
    )
}

impl Run<'_> {
    fn mostly(&self, holds: impl Fn(i64) -> bool) -> bool {
        nearly_all(
            self.ranks.iter().filter(|&&it| holds(it)).count(),
            self.ranks.len(),
        )
    }

    /// `name` if the values are in the band, another if they are as near as they can be, or `None`.
    fn band_name<'n>(&self, band: Band, name: &'n str) -> Option<&'n str> {
        let (lattice, window) = (&self.step.lattice, self.window);
        let wanted = band.within(window, lattice);
        let is_within = match band {
            Band::Values(least, greatest) => {
                self.mostly(|it| (least..=greatest).contains(&lattice.value(it)))
            }
            Band::Whole => true,
            Band::Low(..) | Band::High(..) | Band::Eighths(..) if !self.has_moving_ends => {
                self.mostly(|it| wanted.contains(it))
            }
            _ => self.is_as_drawn,
        };
        let spare = if self.step.is_distinct() {
            self.ranks.len() as u64
        } else {
            0
        }
        .saturating_add(wanted.width());
        let is_narrow = spare < window.width() / 4;
        match () {
            () if is_within => Some(name),
            () if is_narrow && self.mostly(|it| it <= window.above_least(spare)) => {
                Some("near-min")
            }
            () if is_narrow && self.mostly(|it| it >= window.below_greatest(spare)) => {
                Some("near-max")
            }
            () => None,
        }
    }

    fn has_shape(&self, style: Style) -> bool {
        let ranks = &self.ranks[..];
        let first_are = |holds: fn(i128) -> bool| {
            let mut values = ranks.iter().take(8).map(|&it| self.step.lattice.value(it));
            self.is_number && values.all(|it| holds(it.abs()))
        };
        let varies = ranks.iter().any(|&it| it != ranks[0]);
        let turns = |sign: i64| {
            let peak = (0..ranks.len())
                .max_by_key(|&at| i128::from(ranks[at]) * i128::from(sign))
                .unwrap_or(0);
            let goes = |part: &[i64], sign: i64| {
                part[0] != part[part.len() - 1]
                    && part.is_sorted_by(|a, b| b.cmp(a) as i64 * sign >= 0)
            };
            goes(&ranks[..=peak], sign) && goes(&ranks[peak..], -sign)
        };
        match style.shape {
            Shape::Uniform => true,
            Shape::Primes => first_are(is_prime),
            Shape::Squares => first_are(|it| it.isqrt().pow(2) == it),
            Shape::PowersOfTwo if self.is_number => first_are(|it| it.count_ones() == 1),
            _ if !self.repeats => self.is_as_drawn,
            _ if ranks.len() < 3 => false,
            Shape::Equal => !varies,
            Shape::Ascending => varies && ranks.is_sorted(),
            Shape::Descending => varies && ranks.iter().rev().is_sorted(),
            Shape::Mountain => turns(1),
            Shape::Valley => turns(-1),
            Shape::Palindrome => varies && ranks.iter().eq(ranks.iter().rev()),
            Shape::Alternating => varies && ranks.windows(3).all(|it| it[0] == it[2]),
            Shape::Extremes if !self.has_moving_ends => {
                varies && self.mostly(|it| it == self.window.least || it == self.window.greatest)
            }
            Shape::Mostly(steps) => {
                2 * ranks
                    .iter()
                    .filter(|&&it| it == self.window.above_least(steps))
                    .count()
                    > ranks.len()
            }
            Shape::Grid { .. } | Shape::Graph(_) | Shape::SameRuns | Shape::Echo(..) => {
                self.is_as_drawn
            }
            _ => varies && self.is_as_drawn,
        }
    }
}
