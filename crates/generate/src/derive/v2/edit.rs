//! The edits of a derivation: small changes, and larger values.

use cairn_spec::{Input, VarId};

use super::case::Case;
use super::{Derivation, Edit, Role};
use crate::generator::Generator;
use crate::random::{Random, Seed};

impl Generator {
    /// `derivation` is what `input` began as.
    pub(crate) fn edited(
        &self,
        input: &Input,
        edit: &Edit,
        derivation: &Derivation,
        seed: Seed,
    ) -> Option<Input> {
        let mut edited = input.clone();
        match edit {
            &Edit::Set { var, at, stored } => {
                let var = self.spec.model().ids().find(|it| it.0 == var)?;
                *edited.stored_mut(var).get_mut(at)? = stored;
            }
            Edit::Vary { seed: number } => {
                let mut random = Random::new(seed.retry(u64::from(*number) + 1).retry(2));
                self.change(&mut edited, &mut random);
            }
            Edit::Swap { seed: number } => {
                let mut random = Random::new(seed.retry(u64::from(*number) + 1).retry(5));
                self.swap(&mut edited, &mut random)?;
            }
            Edit::Blend {
                count,
                seed: number,
                traits,
            } => {
                let other = Derivation {
                    traits: traits.clone(),
                    seed: *number,
                    sizes: self.exact_sizes(input),
                    ..Derivation::default()
                };
                let other = self.build(&other, seed)?.input;
                let places = self.blended_places(input, &other);
                for (var, at) in places.into_iter().take(*count) {
                    edited.stored_mut(var)[at] = other.column(var).stored[at];
                }
            }
            Edit::Grow { way, sizes } => {
                edited = self.grown(input, *way, sizes, derivation, seed)?
            }
            Edit::Spell {
                seed: number,
                words,
            } => {
                let mut random = Random::new(seed.retry(u64::from(*number) + 1).retry(4));
                self.spell(&mut edited, words, &mut random);
            }
            Edit::Enlarge { way } => self.enlarge(&mut edited, *way),
        }
        self.valid_or_mended(edited)
    }

    /// The sizes with which an input of the same shape is drawn, as far as each stands once.
    pub(crate) fn exact_sizes(&self, input: &Input) -> Vec<super::Size> {
        let size = |&var: &VarId| {
            let stored = input.column(var).stored.iter().copied();
            super::Size::Between(stored.clone().min().unwrap_or(0), stored.max().unwrap_or(0))
        };
        self.roles.sizes.iter().map(size).collect()
    }

    /// Where two inputs of one shape differ, line by line, so that an edge changes both its ends in turn.
    pub(crate) fn blended_places(&self, one: &Input, other: &Input) -> Vec<(VarId, usize)> {
        let differences = |var: VarId| {
            let both = one.column(var).stored.iter().zip(&other.column(var).stored);
            both.enumerate()
                .filter(|(_, (a, b))| a != b)
                .map(move |(at, _)| (var, at))
        };
        let mut places: Vec<_> = self
            .free_variables()
            .into_iter()
            .flat_map(differences)
            .collect();
        places.sort_by_key(|&(var, at)| (one.column(var).series, at));
        places
    }

    /// Changes one value, one stretch or one set of equal values.
    fn change(&self, input: &mut Input, random: &mut Random) {
        let mut variables = self.free_variables();
        if variables.is_empty() || random.one_in(6) {
            variables.clone_from(&self.roles.sizes);
        }
        variables.retain(|&var| !input.column(var).stored.is_empty());
        if variables.is_empty() {
            return;
        }
        let (var, source) = (random.pick(&variables), random.pick(&variables));
        let borrowed = random.pick(&input.column(source).stored);
        let (step, count) = (self.plan.step(var), input.column(var).stored.len());
        let (at, other) = (random.index(count), random.index(count));
        let range = step.steady_range(self.spec.model(), input, at);
        let [least, greatest] = [range.least, range.greatest].map(|end| (end - step.bias) as i64);
        let stored = input.stored_mut(var);
        let (old, is_size) = (stored[at], self.roles.sizes.contains(&var));
        let new = match random.up_to(if is_size { 1 } else { 9 }) {
            0 => old.saturating_add(1),
            1 => old.saturating_sub(1),
            2 => old.saturating_mul(2),
            3 => old / 2,
            4 => stored[other],
            5 => borrowed.saturating_add(random.between(-1, 1)),
            6 => random.pick(&[least, greatest]),
            7 => random.between(least, greatest),
            8 => random.between(old.min(stored[other]), old.max(stored[other])),
            _ => old.saturating_add(random.between(-8, 8)),
        };
        let (new, stretch) = (new.clamp(least, greatest), at.min(other)..=at.max(other));
        match random.up_to(if is_size { 0 } else { 11 }) {
            6 => stored
                .iter_mut()
                .filter(|it| **it == old)
                .for_each(|it| *it = new),
            7 => stored[stretch].fill(new),
            8 => stored[stretch].sort_unstable(),
            9 => stored[stretch].reverse(),
            10 | 11 if stored[at] != stored[other] => stored.swap(at, other),
            _ => stored[at] = new,
        }
        if !step.presence.is_empty() {
            self.clear_absent(input, var);
        }
    }

    fn swap(&self, input: &mut Input, random: &mut Random) -> Option<()> {
        let mut lists = self.free_variables();
        lists.retain(|&var| input.column(var).stored.len() > 1);
        let var = *lists.get(random.index(lists.len().max(1)))?;
        let (series, stored) = (input.column(var).series, &input.column(var).stored);
        let mut two = |_| {
            let at = random.index(stored.len());
            let distance = 1 + random.any_magnitude(stored.len() as u64) as usize;
            (at, (at + distance) % stored.len())
        };
        let (one, other) = (0..16)
            .map(&mut two)
            .find(|it| stored[it.0] != stored[it.1])?;
        let is_line = !self.plan.step(var).presence.is_empty() || random.one_in(2);
        lists.retain(|&it| it == var || (is_line && input.column(it).series == series));
        for var in lists {
            input.stored_mut(var).swap(one, other);
        }
        Some(())
    }

    /// A variable stores 0 on the lines that lack it.
    pub(super) fn clear_absent(&self, input: &mut Input, var: VarId) {
        let (step, mut place) = (self.plan.step(var), cairn_spec::Place::new(input));
        for at in 0..input.column(var).stored.len() {
            place.seek(input, step.series, at);
            if !place.passes(input, &step.presence) {
                input.stored_mut(var)[at] = 0;
            }
        }
    }

    /// Multiplies the quantities by the greatest factor that fits, or adds the most that fits: the lists
    /// alone in the odd ways, and the parameters too in the even ones.
    fn enlarge(&self, input: &mut Input, way: usize) {
        let is_quantity = |role| {
            matches!(role, Role::List | Role::Intervals | Role::Grid)
                || (role == Role::Parameter && way.is_multiple_of(2))
        };
        let features = self.features_v2().iter().filter(|it| is_quantity(it.role));
        let mut variables: Vec<VarId> = features.flat_map(|it| it.variables.clone()).collect();
        variables.retain(|&var| {
            self.spec.model().var(var).is_number() && self.plan.step(var).range.greatest >= 1000
        });
        let (mut random, mut written) = (Random::new(Seed::for_test(0, "enlarge", 0)), Vec::new());
        for number in 0..input.repetitions(self.case_series()) {
            let mut case = Case::new(self, input, number, &mut random, &mut written);
            let room = |&var: &VarId| {
                let (values, top) = (case.values(var), self.plan.step(var).range.greatest);
                Some(match way < 2 {
                    true => top / values.iter().map(|it| it.abs()).max()?.max(1),
                    false => top - values.iter().max()?,
                })
            };
            let room = variables.iter().filter_map(room).min().unwrap_or(1).max(1);
            for &var in &variables {
                let values = case.values(var).into_iter();
                case.set(
                    var,
                    values.map(|it| if way < 2 { it * room } else { it + room }),
                );
            }
        }
    }
}
