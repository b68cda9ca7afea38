//! Valid inputs that are like one of the corpus. Each edits values freely, and has the generator
//! mend the result.

use cairn_generate::{Generator, Seed};
use cairn_spec::{Input, SeriesId, VarId};
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};

use super::corpus::{Parent, choose};
use super::{Random, grow};

pub(super) fn vary(
    generator: &Generator,
    parents: &[Parent],
    seed: Seed,
    random: &mut Random,
) -> Option<Input> {
    let parent = choose(parents, random)?;
    let input = &parent.candidate.input;
    let mut editor = Editor {
        generator,
        input: input.clone(),
        random,
    };
    let edited = match editor.random.random_range(0..20) {
        0..5 => editor.use_operands(&parent.operands),
        5 | 6 => {
            let other = choose(parents, editor.random)?;
            editor.splice(&other.candidate.input)
        }
        7 | 8 => editor.relate(),
        9 | 10 => editor.rescale(),
        11 => {
            let values = input.size() * editor.random.random_range(2..6);
            return grow::grow(generator, input, values, random);
        }
        _ => None,
    };
    if edited.is_some() {
        return generator.mend(&editor.input);
    }
    let mut varied = generator.vary(input, seed)?;
    for again in 1..*[1, 1, 1, 2, 2, 4].choose(random)? {
        varied = generator.vary(&varied, seed.retry(again)).unwrap_or(varied);
    }
    Some(varied)
}

/// Each edit gives `None` where it does not apply.
struct Editor<'e> {
    generator: &'e Generator,
    input: Input,
    random: &'e mut Random,
}

impl Editor<'_> {
    /// The variables that have values and decide no size.
    fn variables(&self) -> Vec<VarId> {
        let ids = self.generator.spec().model().ids();
        ids.filter(|var| {
            !self.generator.sizes().contains(var) && !self.input.column(*var).stored.is_empty()
        })
        .collect()
    }

    fn any_variable(&mut self) -> Option<VarId> {
        self.variables().choose(self.random).copied()
    }

    fn any_place(&mut self, var: VarId) -> usize {
        self.random
            .random_range(0..self.input.column(var).stored.len())
    }

    fn set(&mut self, var: VarId, place: usize, value: i128) {
        let stored = value.saturating_sub(self.input.column(var).bias);
        self.input.stored_mut(var)[place] = stored.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
    }

    /// Tries to make a comparison a tie, or to miss that by one: puts one operand where the other
    /// stands in the input, or moves some value by their difference, as either may be a sum.
    fn use_operands(&mut self, operands: &[[i64; 2]]) -> Option<()> {
        let mut pair = operands.choose(self.random)?.map(i128::from);
        pair.shuffle(self.random);
        let [from, to] = [pair[0], pair[1] + [0, 0, 0, 1, -1].choose(self.random)?];
        let mut places = Vec::new();
        for var in self.generator.spec().model().ids() {
            let all = 0..self.input.column(var).stored.len();
            places.extend(
                all.filter(|&it| self.input.value(var, it) == Some(from))
                    .map(|it| (var, it)),
            );
        }
        if let Some(&(var, place)) = places.choose(self.random)
            && self.random.random_ratio(3, 4)
        {
            self.set(var, place, to);
        } else {
            let var = self.any_variable()?;
            let place = self.any_place(var);
            self.set(var, place, self.input.value(var, place)? + to - from);
        }
        Some(())
    }

    /// Takes one variable's values, or the end of every column, from another input.
    fn splice(&mut self, other: &Input) -> Option<()> {
        let (vars, kept) = match self.random.random() {
            true => (vec![self.any_variable()?], 0.0),
            false => (self.variables(), self.random.random::<f64>()),
        };
        for var in vars {
            let own = self.input.stored_mut(var);
            let start = (own.len() as f64 * kept) as usize;
            let theirs = other.column(var).stored.iter().cycle();
            own[start..]
                .iter_mut()
                .zip(theirs)
                .for_each(|(own, theirs)| *own = *theirs);
        }
        Some(())
    }

    /// Makes a list a copy, reversal, rotation or shuffle of another, or a number a sum of some.
    fn relate(&mut self) -> Option<()> {
        let (var, other) = (self.any_variable()?, self.any_variable()?);
        let places = 0..self.input.column(other).stored.len();
        let mut values: Vec<_> = places
            .filter_map(|it| self.input.value(other, it))
            .collect();
        let count = self.input.column(var).stored.len();
        if self.input.column(var).series == SeriesId::ROOT || self.random.random_ratio(1, 4) {
            let share = *[0.0, 0.5, 0.5, 1.0].choose(self.random)?;
            let (first, rest) = values.partial_shuffle(self.random, 1);
            let some = rest.iter().filter(|_| self.random.random_bool(share));
            let sum = first[0] + some.sum::<i128>() + self.random.random_range(-1..=1);
            let place = self.any_place(var);
            self.set(var, place, sum);
            return Some(());
        }
        match self.random.random_range(0..5) {
            0 => values.reverse(),
            1 => values.rotate_left(1),
            2 => values.shuffle(self.random),
            3 => values.sort_unstable(),
            _ => {}
        }
        for (place, value) in values.into_iter().cycle().take(count).enumerate() {
            self.set(var, place, value);
        }
        Some(())
    }

    /// Keeps the order of values and changes their magnitude: of one variable, or of all alike.
    fn rescale(&mut self) -> Option<()> {
        let model = self.generator.spec().model();
        let mut vars = self.variables();
        vars.retain(|&var| model.var(var).is_number() && !grow::is_index(self.generator, var));
        if self.random.random() {
            vars = vec![*vars.choose(self.random)?];
        }
        let values =
            |input: &Input, var| -> Vec<_> { (0..).map_while(|it| input.value(var, it)).collect() };
        let room = |&var: &VarId| {
            let range = self.generator.spec().ranges().of(var);
            let greatest = values(&self.input, var)
                .into_iter()
                .map(i128::abs)
                .max()
                .unwrap_or(0);
            (range.greatest / greatest.max(1), range.greatest - greatest)
        };
        let rooms: Vec<_> = vars.iter().map(room).collect();
        let factor = rooms.iter().map(|it| it.0).min()?.max(1);
        let shift = rooms.iter().map(|it| it.1).min()?;
        let (factor, divisor, shift) = match self.random.random_range(0..4) {
            0 => (factor, 1, 0),
            1 => (1 << self.random.random_range(0..=factor.ilog2()), 1, 0),
            2 => (1, 1, shift),
            _ => (1, 2 << self.random.random_range(0..20), 0),
        };
        for var in vars {
            for (place, value) in values(&self.input, var).into_iter().enumerate() {
                self.set(var, place, value.saturating_mul(factor) / divisor + shift);
            }
        }
        Some(())
    }
}
