//! Makes a large input with the pattern of a small one.
//!
//! What makes a solution slow, or an answer rare, is easy to find among tiny inputs and is seldom
//! drawn at full size. So the sizes are multiplied, and each list is filled with copies of itself.

use cairn_generate::Generator;
use cairn_spec::{Input, Kind, SeriesId, VarId};
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::Random;

/// Where the copies of a list's elements go.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Order {
    /// `abc` becomes `abcabc`.
    Repeat,
    /// `aabbcc`.
    Stretch,
    /// `abbbbc`: only the element at this 256th of the list is copied.
    Pad(usize),
}

/// How the copies of a graph, or of any list of positions, lie to each other.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Joint {
    Apart,
    /// The last vertex of each is the first of the next.
    Chain,
    /// All share the first vertex and the last.
    Hubs,
}

struct Growth<'g> {
    generator: &'g Generator,
    small: &'g Input,
    sizes: Vec<VarId>,
    factor: usize,
    order: Order,
    joint: Joint,
    /// Whether values rise or fall from copy to copy, or stay.
    slope: i128,
}

/// The size whose positions or vertices a variable names.
fn universe(generator: &Generator, var: VarId) -> Option<VarId> {
    let [_, greatest] = generator.spec().declared_range(var);
    greatest?
        .variables()
        .into_iter()
        .find(|it| generator.sizes().contains(it))
}

pub(super) fn is_index(generator: &Generator, var: VarId) -> bool {
    universe(generator, var).is_some()
}

/// An input of up to about `values` values.
pub(super) fn grow(
    generator: &Generator,
    small: &Input,
    values: usize,
    random: &mut Random,
) -> Option<Input> {
    let greatest = |var: VarId| generator.spec().ranges().of(var).greatest;
    let room = |&var: &VarId| {
        let most = small.column(var).stored.iter().copied().max().unwrap_or(0);
        (greatest(var) / i128::from(most.max(1))).min(values as i128) as usize
    };
    let mut sizes = generator.sizes().to_vec();
    // A size that has little room, such as a width of at most 10, must not hold the others back.
    let widest = sizes.iter().map(room).max()?;
    sizes.retain(|it| room(it) * 50 >= widest && room(it) > 1);
    match random.random_range(0..6) {
        0 if sizes.len() > 1 => sizes = vec![*sizes.choose(random)?],
        1 if sizes.len() > 1 => _ = sizes.remove(0),
        _ => {}
    }
    let pad = Order::Pad(*[0, 255, random.random_range(0..256)].choose(random)?);
    let mut growth = Growth {
        generator,
        small,
        factor: sizes.iter().map(room).min()?,
        sizes,
        order: *[Order::Repeat, Order::Repeat, Order::Stretch, pad].choose(random)?,
        joint: *[Joint::Chain, Joint::Chain, Joint::Hubs, Joint::Apart].choose(random)?,
        slope: *[0, 0, 1, -1].choose(random)?,
    };
    growth.add_tied_lengths();
    while growth.factor > 1 && growth.values() > values as f64 {
        growth.factor -= growth.factor.div_ceil(40);
    }
    if growth.factor == 1 {
        return None;
    }
    generator.mend(&growth.build(random))
}

impl Growth<'_> {
    /// The rows of a grid have lengths of their own, which must equal a size.
    fn add_tied_lengths(&mut self) {
        let spec = self.generator.spec();
        for rule in spec.rules() {
            let vars = rule.variables();
            if vars.iter().any(|it| self.sizes.contains(it)) {
                let is_tied = |it: &VarId| {
                    spec.model().var(*it).kind == Kind::Length
                        && !self.generator.sizes().contains(it)
                };
                self.sizes.extend(vars.into_iter().filter(is_tied));
            }
        }
    }

    fn factor_of(&self, series: SeriesId) -> usize {
        let count = &self.generator.spec().model().series[series.0].count;
        if self.sizes.iter().any(|&it| count.mentions(it)) {
            self.factor
        } else {
            1
        }
    }

    fn values(&self) -> f64 {
        let model = self.generator.spec().model();
        let of = |var: VarId| {
            let factors = model
                .lineage(model.var(var).series)
                .map(|it| self.factor_of(it) as f64);
            self.small.column(var).stored.len() as f64 * factors.product::<f64>()
        };
        model.ids().map(of).sum()
    }

    fn build(&self, random: &mut Random) -> Input {
        let model = self.generator.spec().model();
        let mut large = Input::blank(model);
        // For each repetition of each series: the one that it copies, and which copy it is.
        let mut origins = vec![vec![(0, 0)]];
        for series in (1..model.series.len()).map(SeriesId) {
            let (factor, mut own) = (self.factor_of(series), Vec::new());
            for &(parent, outer_copy) in &origins[model.parent(series).0] {
                let run = self.small.run(series, parent);
                large.push_run(series, run.len() * factor);
                own.extend((0..run.len() * factor).map(|place| {
                    let (origin, copy) = self.origin(place, run.len(), factor);
                    (
                        run.start + origin,
                        if factor == 1 { outer_copy } else { copy },
                    )
                }));
            }
            origins.push(own);
        }
        for var in model.ids() {
            let (column, copied) = (self.small.column(var), self.copier(var, random));
            let value = |&(origin, copy): &(usize, usize)| {
                let value = copied(self.small.value(var, origin).unwrap_or(0), copy as i128);
                value
                    .saturating_sub(column.bias)
                    .clamp(i64::MIN.into(), i64::MAX.into()) as i64
            };
            *large.stored_mut(var) = origins[column.series.0].iter().map(value).collect();
        }
        large
    }

    fn origin(&self, place: usize, length: usize, factor: usize) -> (usize, usize) {
        match self.order {
            Order::Repeat => (place % length, place / length),
            Order::Stretch => (place / factor, place % factor),
            Order::Pad(share) => {
                let copy = place
                    .saturating_sub(share * length / 256)
                    .min(length * (factor - 1));
                (place - copy, copy / length)
            }
        }
    }

    /// A variable's value in a copy, from its value in the small input and the copy's number.
    fn copier(&self, var: VarId, random: &mut Random) -> Box<dyn Fn(i128, i128) -> i128> {
        let (spec, factor, order, joint) = (
            self.generator.spec(),
            self.factor as i128,
            self.order,
            self.joint,
        );
        let (range, is_alone) = (
            spec.ranges().of(var),
            spec.model().var(var).series == SeriesId::ROOT,
        );
        let shared = match (order, joint) {
            (Order::Repeat, Joint::Chain) => 1,
            (Order::Repeat, Joint::Hubs) => 2,
            _ => 0,
        };
        // How many vertices or positions each copy adds.
        let step = move |count: i128| (count - shared).max(1);
        if self.sizes.contains(&var) {
            let is_universe = spec
                .model()
                .ids()
                .any(|it| universe(self.generator, it) == Some(var));
            return Box::new(move |size, _| {
                if is_universe {
                    size + step(size) * (factor - 1)
                } else {
                    size * factor
                }
            });
        }
        if self.generator.sizes().contains(&var) || !spec.model().var(var).is_number() {
            return Box::new(|value, _| value);
        }
        if let Some(size) = universe(self.generator, var).filter(|it| self.sizes.contains(it)) {
            let (count, first) = (self.small.value(size, 0).unwrap_or(1), range.least.max(0));
            let last = first + count - 1;
            return Box::new(move |value, copy| match order {
                _ if value < first || (value == first && (is_alone || shared == 2)) => value,
                _ if value == last && (is_alone || shared == 2) => {
                    value + step(count) * (factor - 1)
                }
                Order::Repeat => value + step(count) * copy,
                _ => first + (value - first) * factor + copy,
            });
        }
        if is_alone {
            // A budget or a target often grows with the list.
            let factor = if random.random() { factor } else { 1 };
            return Box::new(move |value, _| value.saturating_mul(factor));
        }
        let values: Vec<_> = (0..).map_while(|it| self.small.value(var, it)).collect();
        let (least, most) = (
            values.iter().min().copied().unwrap_or(0),
            values.iter().max().copied().unwrap_or(0),
        );
        // Copies lie side by side where the range has room, and overlap where it has not.
        let span = (most - least + 1).min((range.greatest - range.least) / factor);
        let slope = if span > 0 && random.random_ratio(4, 5) {
            self.slope
        } else {
            0
        };
        let low = least
            .min(range.greatest - span * factor + 1)
            .max(range.least);
        Box::new(move |value, copy| {
            let copy = if slope < 0 { factor - 1 - copy } else { copy };
            let within = (value - least).saturating_mul(span) / (most - least + 1);
            match (slope, order) {
                (0, _) => value,
                (_, Order::Repeat) => low + within + span * copy,
                _ => low + within * factor + copy,
            }
        })
    }
}
