//! Finds two inputs that differ by one step in one value, and whose answers differ in kind or jump.

use cairn_spec::{Kind, VarId};

use super::budget::Cost;
use super::candidate::{Candidate, Label, Proposal, Threshold, Tier};
use super::pool::{Pool, map};
use crate::derive::v2::{Built, Derivation, Edit, Role, Size, Start};
use crate::random::{Random, Seed};

/// About how many runs one halving takes.
const RUNS: usize = 20;

/// One search, from one candidate.
struct Halving<'p, 'a> {
    pool: &'p Pool<'a>,
    tier: Tier,
    random: Random,
    cost: Cost,
}

/// A candidate that is always at hand, however large.
#[derive(Clone)]
struct Side {
    candidate: Candidate,
    built: Built,
}

impl Pool<'_> {
    pub(super) fn find_thresholds(&mut self, tier: Tier, share: u64) {
        const MAX_ROUNDS: usize = 8;
        for _ in (0..MAX_ROUNDS).filter(|_| tier > Tier::Least) {
            let sides = self
                .candidates
                .iter()
                .filter(|it| it.tier == tier && it.threshold.is_some());
            if sides.count() >= self.budgets[tier as usize].quota.clamp(8, 16) {
                return;
            }
            let count = self.runs_left(tier, share, 4 * RUNS) / RUNS;
            let mut groups = self.groups(|it| it.kind);
            groups
                .iter_mut()
                .for_each(|group| group.retain(|&it| self.may_start_halving(it, tier)));
            groups.retain(|it| !it.is_empty());
            if count == 0 || groups.is_empty() {
                return;
            }
            let mut start = |_| {
                let own = self.random.index(groups.len());
                let other = (own + 1 + self.random.index((groups.len() - 1).max(1))) % groups.len();
                let [own, other] = [own, other].map(|it| self.random.pick(&groups[it]));
                (own, other, self.request.seed.retry(self.random.bits()))
            };
            let starts: Vec<_> = (0..count).map(&mut start).collect();
            let found = map(self.examiner, &starts, |&(own, other, seed)| {
                self.halve(tier, own, other, seed)
            });
            for (pair, cost) in found {
                self.budgets[tier as usize].spend(cost);
                pair.into_iter()
                    .for_each(|(var, sides)| self.add_pair(var, sides));
            }
            self.sort_answers();
        }
    }

    fn may_start_halving(&self, candidate: usize, tier: Tier) -> bool {
        let own = &self.candidates[candidate];
        own.tier == tier
            && own.threshold.is_none()
            && own.derivation.edits.len() <= if own.built.is_some() { 24 } else { 2 }
    }

    fn halve(
        &self,
        tier: Tier,
        own: usize,
        other: usize,
        seed: Seed,
    ) -> (Option<(VarId, [Candidate; 2])>, Cost) {
        let mut halving = Halving {
            pool: self,
            tier,
            random: Random::new(seed),
            cost: Cost::default(),
        };
        let start = self.built(own).map(|built| Side {
            candidate: self.candidates[own].clone(),
            built: built.into_owned(),
        });
        let pair = start.and_then(|start| halving.search(&start, &self.candidates[other]));
        (
            pair.map(|(var, sides)| (var, sides.map(|it| it.candidate))),
            halving.cost,
        )
    }

    fn add_pair(&mut self, var: VarId, sides: [Candidate; 2]) {
        let kinds = [sides[1].kind, sides[0].kind];
        let places = sides.map(|it| self.add(it));
        for side in 0..2 {
            if let Some(place) = places[side] {
                self.candidates[place].threshold = Some(Threshold {
                    var,
                    partner: places[1 - side],
                    other_kind: kinds[side],
                });
            }
        }
    }
}

impl Halving<'_, '_> {
    fn search(&mut self, start: &Side, other: &Candidate) -> Option<(VarId, [Side; 2])> {
        let generator = self.pool.generator;
        // Between reals that differ in their last place, right solutions may disagree.
        let is_whole = |var: &VarId| generator.spec.model().var(*var).kind == Kind::Integer;
        let of_role = |is_wanted: fn(Role) -> bool| {
            let features = generator
                .features_v2()
                .iter()
                .filter(|it| is_wanted(it.role));
            features
                .flat_map(|it| it.variables.clone())
                .filter(is_whole)
                .collect::<Vec<_>>()
        };
        let has_sizes = self.tier < Tier::Large && !generator.roles.sizes.is_empty();
        // If the whole tier has one kind of answer, then it is the size that decides.
        let odds = if other.kind == start.candidate.kind {
            2
        } else {
            6
        };
        if has_sizes
            && self.random.one_in(odds)
            && let Some(pair) = self.by_resizing(start)
        {
            return Some(pair);
        }
        let parameters = of_role(|it| it == Role::Parameter);
        let elements = of_role(|it| matches!(it, Role::List | Role::Intervals | Role::Grid));
        let may_blend = other.kind != start.candidate.kind
            && other.derivation.start == Start::Drawn
            && !generator.roles.sizes.is_empty();
        let variables = match self.random.up_to(5) {
            0..=2 if !parameters.is_empty() => parameters,
            0..=4 if may_blend => return self.by_blending(start, other, &elements),
            _ if !elements.is_empty() => elements,
            _ if !parameters.is_empty() => parameters,
            _ => return may_blend.then(|| self.by_blending(start, other, &elements))?,
        };
        let var = self.random.pick(&variables);
        let count = Some(start.built.input.column(var).stored.len()).filter(|&it| it > 0)?;
        let at = self.random.index(count);
        Some((var, self.by_setting(start, var, at)?))
    }

    /// Draws the same traits at other sizes, up to where the kind of answer turns.
    fn by_resizing(&mut self, start: &Side) -> Option<(VarId, [Side; 2])> {
        const GREATEST: i128 = 1000;
        let generator = self.pool.generator;
        let place = self.random.index(generator.roles.sizes.len());
        let var = generator.roles.sizes[place];
        let plain = Derivation {
            start: Start::Drawn,
            sizes: generator.exact_sizes(&start.built.input),
            edits: Vec::new(),
            ..start.candidate.derivation.clone()
        };
        let drawn = |halving: &mut Self, size: i64| {
            let mut derivation = plain.clone();
            derivation.sizes[place] = Size::Between(size, size);
            let built = generator.build(&derivation, halving.pool.request.seed)?;
            let has_size = built.input.value(var, 0) == Some(size.into());
            halving.side(derivation, Some(built).filter(|_| has_size)?, String::new())
        };
        let range = generator.spec.ranges().of(var);
        let own = start.built.input.value(var, 0)? as i64;
        let (near, greatest) = (drawn(self, own)?, range.greatest.min(GREATEST) as i64);
        let far = drawn(self, greatest).filter(|it| it.candidate.kind != near.candidate.kind)?;
        let ends = [(own, near), (greatest, far)];
        Some((var, self.halve_by(ends, drawn, |a, b| a.kind == b.kind)?))
    }

    fn by_setting(&mut self, start: &Side, var: VarId, at: usize) -> Option<[Side; 2]> {
        let (generator, input) = (self.pool.generator, &start.built.input);
        let (step, old) = (generator.plan.step(var), input.column(var).stored[at]);
        let range = step.steady_range(generator.spec.model(), input, at);
        let mut ends = [range.least, range.greatest].map(|it| (it - step.bias) as i64);
        self.random.shuffle(&mut ends);
        // The same change of kind is often found from every start, as where only 0 gives 0.
        let (mut jump, wants_kind) = (None, generator.repeats(var) || self.random.one_in(2));
        for end in ends.into_iter().filter(|&it| it != old) {
            let Some(far) = self.edit(
                start,
                Edit::Set {
                    var: var.0,
                    at,
                    stored: end,
                },
            ) else {
                continue;
            };
            if wants_kind && far.candidate.kind != start.candidate.kind {
                return self.between(
                    start,
                    (var, at),
                    [(old, start.clone()), (end, far)],
                    |a, b| a.kind == b.kind,
                );
            }
            jump = jump
                .or(Some((end, far))
                    .filter(|it| !has_same_answer(&it.1.candidate, &start.candidate)));
        }
        // An answer that moves with every step has no threshold.
        let (end, far) = jump.filter(|_| !generator.repeats(var))?;
        let next = old + if end > old { 1 } else { -1 };
        let near = self.edit(
            start,
            Edit::Set {
                var: var.0,
                at,
                stored: next,
            },
        )?;
        has_same_answer(&near.candidate, &start.candidate).then(|| {
            self.between(
                start,
                (var, at),
                [(next, near), (end, far)],
                has_same_answer,
            )
        })?
    }

    /// Takes more and more values from another draw, and then halves the value that turns the answer.
    fn by_blending(
        &mut self,
        start: &Side,
        other: &Candidate,
        elements: &[VarId],
    ) -> Option<(VarId, [Side; 2])> {
        let blend = |count: i64| Edit::Blend {
            count: count as usize,
            seed: other.derivation.seed,
            traits: other.derivation.traits.clone(),
        };
        let most = start.built.input.size() as i64;
        let far = self
            .edit(start, blend(most))
            .filter(|it| it.candidate.kind != start.candidate.kind)?;
        let [near, far] = self.halve(start, [(0, start.clone()), (most, far)], blend, |a, b| {
            a.kind == b.kind
        })?;
        let (var, at) = *self
            .pool
            .generator
            .blended_places(&near.built.input, &far.built.input)
            .first()?;
        if !elements.contains(&var) {
            return Some((var, [near, far]));
        }
        let ends = [near.clone(), far].map(|it| (it.built.input.column(var).stored[at], it));
        Some((
            var,
            self.between(&near, (var, at), ends, |a, b| a.kind == b.kind)?,
        ))
    }

    fn between(
        &mut self,
        start: &Side,
        (var, at): (VarId, usize),
        ends: [(i64, Side); 2],
        is_alike: fn(&Candidate, &Candidate) -> bool,
    ) -> Option<[Side; 2]> {
        self.halve(
            start,
            ends,
            |stored| Edit::Set {
                var: var.0,
                at,
                stored,
            },
            is_alike,
        )
    }

    /// Edits `start` by numbers between the ends, until two neighbours are not alike.
    fn halve(
        &mut self,
        start: &Side,
        ends: [(i64, Side); 2],
        edit: impl Fn(i64) -> Edit,
        is_alike: fn(&Candidate, &Candidate) -> bool,
    ) -> Option<[Side; 2]> {
        self.halve_by(ends, |it, number| it.edit(start, edit(number)), is_alike)
    }

    fn halve_by(
        &mut self,
        [mut near, mut far]: [(i64, Side); 2],
        side_at: impl Fn(&mut Self, i64) -> Option<Side>,
        is_alike: fn(&Candidate, &Candidate) -> bool,
    ) -> Option<[Side; 2]> {
        while near.0.abs_diff(far.0) > 1 {
            let (low, high) = (near.0.min(far.0), near.0.max(far.0));
            // A threshold is more often at a small value than in the middle of a wide range.
            let middle = match low >= 0 && high / 64 > low + 1 {
                true => ((i128::from(low) + 1) * i128::from(high)).isqrt() as i64,
                false => low.midpoint(high),
            };
            let side = side_at(self, middle)?;
            let end = if is_alike(&side.candidate, &near.1.candidate) {
                &mut near
            } else {
                &mut far
            };
            *end = (middle, side);
        }
        Some([near.1, far.1])
    }

    fn edit(&mut self, side: &Side, edit: Edit) -> Option<Side> {
        let (pool, derivation) = (self.pool, side.candidate.derivation.then(edit));
        let built = pool
            .generator
            .with_last_edit(&side.built, &derivation, pool.request.seed)?;
        self.side(derivation, built, side.candidate.label.profile.clone())
    }

    fn side(&mut self, derivation: Derivation, built: Built, profile: String) -> Option<Side> {
        let pool = self.pool;
        let label = Label {
            profile,
            ..Label::default()
        };
        let proposal = Proposal {
            derivation,
            parent: None,
            tier: self.tier,
            label,
        };
        let (candidate, cost) = pool.examine(
            &proposal,
            built.clone(),
            &pool.generator.spec.write(&built.input),
        );
        self.cost += cost;
        (!candidate.has_failed).then_some(Side { candidate, built })
    }
}

fn has_same_answer(one: &Candidate, other: &Candidate) -> bool {
    one.answer_digest() == other.answer_digest()
}
