//! Sorts the variables into features, and gives each the traits that its range allows.

use cairn_spec::{Expr, Kind, SeriesId, VarId};

use super::traits::{self, Row, Size};
use crate::engine::plan::{Direction, Pair, Step};
use crate::generator::Generator;
use crate::random::Random;
use crate::style::{Band, Form, Labels, Shape, Style};

/// One or two variables whose styles are chosen together.
#[derive(Debug)]
pub(crate) struct Feature {
    pub name: String,
    /// The first is the neutral one.
    pub(crate) traits: Vec<Trait>,
    /// Its traits are forms, which a band of values would spoil.
    pub is_structure: bool,
    pub is_text: bool,
}

#[derive(Debug)]
pub(crate) struct Trait {
    pub name: String,
    pub styles: Vec<(VarId, Style)>,
    pub size: Size,
    /// In small tests, and in the largest.
    pub weights: (u8, u8),
}

impl Feature {
    pub(crate) fn first_of(&self, size: Size) -> Option<usize> {
        self.traits.iter().position(|each| each.size == size)
    }

    /// A trait at random, by weight.
    pub(crate) fn pick(&self, random: &mut Random) -> &Trait {
        let weight = |each: &Trait| u64::from(each.weights.0 + each.weights.1);
        let mut left = random.up_to(self.traits.iter().map(weight).sum::<u64>() - 1);
        let is_reached = |each: &&Trait| {
            left.checked_sub(weight(each))
                .map(|rest| left = rest)
                .is_none()
        };
        self.traits
            .iter()
            .find(is_reached)
            .unwrap_or(&self.traits[0])
    }
}

pub(crate) fn find(generator: &Generator) -> Vec<Feature> {
    let (model, plan) = (generator.spec.model(), &generator.plan);
    let is_free = |var: VarId| {
        !generator.roles.sizes.contains(&var)
            && plan.tied(var).is_none()
            && plan.step(var).range.single().is_none()
    };
    let mut features = Vec::new();
    for var in model.ids().filter(|&var| is_free(var)) {
        let repeats = generator.repeats(var);
        let is_joint =
            |pair: &&Pair| repeats && is_free(pair.from) && is_free(pair.to) || pair.is_declared;
        match plan
            .pairs
            .iter()
            .filter(|pair| pair.from == var || pair.to == var)
            .find(is_joint)
        {
            Some(pair) if pair.from == var => features.push(generator.pair_feature(pair)),
            Some(_) => {}
            None => features.push(generator.single_feature(var)),
        }
    }
    features
}

impl Generator {
    /// Whether the variable has several values within one test case.
    pub(crate) fn repeats(&self, var: VarId) -> bool {
        self.is_within_case(self.spec.model().var(var).series)
    }

    pub(crate) fn is_within_case(&self, series: SeriesId) -> bool {
        series != SeriesId::ROOT && self.roles.cases.is_none_or(|(_, cases)| cases != series)
    }

    /// Whether some parameter can be as large as the variable, but not as large as its sum.
    fn has_budget(&self, var: VarId) -> bool {
        let own = self.plan.step(var).range;
        self.spec.model().ids().any(|other| {
            let range = self.plan.step(other).range;
            let is_parameter = !self.repeats(other) && !self.roles.sizes.contains(&other);
            is_parameter
                && own.least >= 0
                && (own.greatest..=10 * own.greatest).contains(&range.greatest)
        })
    }

    /// Whether another variable beside it has the same range, in which products pass 32 bits.
    fn has_twin(&self, var: VarId) -> bool {
        let (model, range) = (self.spec.model(), self.plan.step(var).range);
        let is_twin = |other: VarId| {
            model.var(other).series == model.var(var).series && self.plan.step(other).range == range
        };
        range.greatest - range.least >= 1 << 18 && model.ids().any(|it| it != var && is_twin(it))
    }

    /// Whether a graph or tree is given before the pair, which is then a query about it.
    fn follows_graph(&self, pair: &Pair) -> bool {
        let model = self.spec.model();
        let is_graph = |other: &Pair| {
            other.vertices.is_some()
                && other.from < pair.from
                && model.var(other.from).series != model.var(pair.from).series
        };
        let is_tree = |step: &Step| step.var < pair.from && step.grows_with_position(model);
        self.plan.pairs.iter().any(is_graph) || self.plan.steps.iter().any(is_tree)
    }

    fn single_feature(&self, var: VarId) -> Feature {
        let (model, step) = (self.spec.model(), self.plan.step(var));
        let variable = model.var(var);
        let rows = model.parent(variable.series);
        let is_grid = self.is_within_case(rows)
            && model.is_steady(&self.roles.lengths[variable.series.0], rows)
            && self.roles.lengths[variable.series.0] != Expr::Const(1);
        let is_position = step.upper.iter().any(|bound| {
            bound
                .expr
                .variables()
                .iter()
                .any(|size| self.roles.sizes.contains(size))
        }) && step.range.least >= 0;
        let is_parent = step.grows_with_position(model);
        let mut traits = match &variable.kind {
            Kind::Character { .. } if is_grid => {
                self.allowed(var, traits::GRIDS.iter().chain(&traits::STRINGS[1..6]))
            }
            Kind::Character { .. } => self.allowed(var, traits::STRINGS),
            Kind::Choice { literals: names } | Kind::Word { words: names } => {
                self.choice_traits(var, names)
            }
            _ if is_parent => graph_traits(
                var,
                |form, labels| is_tree_form(form) && labels != Labels::Backward,
                true,
            ),
            _ if !self.repeats(var) => {
                let rounded = traits::ROUNDED.iter();
                let rounded = rounded.filter(|_| step.range.greatest >= 1 << 25);
                self.allowed(var, traits::PARAMETERS.iter().chain(rounded))
            }
            _ if is_position => self.allowed(var, traits::POSITIONS),
            _ if is_grid => self.allowed(var, traits::NUMBERS.iter().chain(&traits::GRIDS[3..])),
            _ => {
                let costs = traits::COSTS.iter().filter(|_| self.has_budget(var));
                let points = traits::COORDINATES.iter().filter(|_| self.has_twin(var));
                self.allowed(var, traits::NUMBERS.iter().chain(costs).chain(points))
            }
        };
        if let Some(source) = self.echo_source(var).filter(|_| !is_parent) {
            let name = &model.var(source).name;
            let echo = |name: String, change, weights| Trait {
                name,
                styles: vec![(var, Style::shape(Shape::Echo(source, change)))],
                size: Size::Neutral,
                weights,
            };
            traits.extend([
                echo(format!("as-{name}"), 0, (8, 7)),
                echo(format!("above-{name}"), 1, (4, 3)),
                echo(format!("below-{name}"), -1, (3, 2)),
            ]);
        }
        let name = if variable.name.is_empty() {
            "lines"
        } else {
            &variable.name
        }
        .to_owned();
        Feature {
            name,
            traits,
            is_structure: is_parent || matches!(variable.kind, Kind::Choice { .. }),
            is_text: matches!(variable.kind, Kind::Character { .. }) && !is_grid,
        }
    }

    /// The rows that the variable's range can tell apart.
    fn allowed<'a>(&self, var: VarId, rows: impl IntoIterator<Item = &'a Row>) -> Vec<Trait> {
        let step = self.plan.step(var);
        let range = step.lattice.window(step.range);
        let unit = if let Kind::Real { places, .. } = self.spec.model().var(var).kind {
            10i128.pow(places)
        } else {
            1
        };
        let mut seen = Vec::new();
        let mut traits: Vec<Trait> = Vec::new();
        for &(name, band, shape, size, small, large) in rows {
            let band = match band {
                Band::Values(least, greatest) if greatest - least < 1 << 32 => {
                    Band::Values(least * unit, greatest * unit)
                }
                band => band,
            };
            if let (Band::Values(least, greatest), false) = (
                band,
                size == Size::Small && matches!(band, Band::Values(..0, 1..)),
            ) && (greatest < step.range.least || least > step.range.greatest)
            {
                continue;
            }
            // The ends of a range that other values move are not those of the whole range.
            let window = range.map(|range| band.within(range, &step.lattice));
            let is_settled = !matches!(band, Band::Narrow(_) | Band::UpToLength)
                || range.is_some_and(|range| range.width() < 4);
            let is_moving =
                !step.upper.is_empty() && matches!(band, Band::High(..) | Band::Eighths(..));
            let is_constant = window.is_some_and(|window| window.width() == 0)
                || (step.is_distinct() && shape == Shape::Equal);
            let key = (
                window,
                is_moving,
                (!is_settled).then_some(band),
                if is_constant { Shape::Uniform } else { shape },
            );
            match seen.iter().position(|known| *known == key) {
                Some(place) => {
                    let same: &mut Trait = &mut traits[place];
                    same.weights = (same.weights.0.max(small), same.weights.1.max(large));
                }
                None => {
                    seen.push(key);
                    traits.push(Trait {
                        name: name.to_owned(),
                        styles: vec![(var, Style::new(band, shape))],
                        size,
                        weights: (small, large),
                    });
                }
            }
        }
        traits
    }

    fn choice_traits(&self, var: VarId, names: &[String]) -> Vec<Trait> {
        const MAX_NAMED: usize = 8;
        let mut traits = self.allowed(
            var,
            &traits::CHOICES[..if self.repeats(var) {
                traits::CHOICES.len()
            } else {
                1
            }],
        );
        for (name, place) in names.iter().zip(0..).take(MAX_NAMED) {
            let name = if name.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
                name.clone()
            } else {
                format!("kind-{}", place + 1)
            };
            let with = |how: &str, style, weights| Trait {
                name: format!("{how}-{name}"),
                styles: vec![(var, style)],
                size: Size::Neutral,
                weights,
            };
            traits.push(with("only", Style::band(Band::Low(place, place)), (3, 4)));
            traits.extend(
                self.repeats(var)
                    .then(|| with("mostly", Style::shape(Shape::Mostly(place)), (4, 6))),
            );
        }
        traits
    }

    /// The latest earlier variable whose values this one could repeat: a pattern taken from a text, a
    /// query for an element that exists, or `y = x`.
    fn echo_source(&self, var: VarId) -> Option<VarId> {
        let (model, own) = (self.spec.model(), self.plan.step(var));
        let is_alike = |other: VarId| match (&model.var(var).kind, &model.var(other).kind) {
            (Kind::Character { .. }, Kind::Character { .. }) => true,
            (kind, other_kind) => kind == other_kind && model.var(var).is_number(),
        };
        let overlaps = |other: VarId| {
            let range = self.plan.step(other).range;
            let shared = range.greatest.min(own.range.greatest) - range.least.max(own.range.least);
            2 * shared >= range.greatest - range.least
                && 1000 * shared >= own.range.greatest - own.range.least
        };
        let earlier = self.plan.steps[..self.plan.place(var)]
            .iter()
            .rev()
            .map(|step| step.var);
        earlier.into_iter().find(|&other| {
            is_alike(other)
                && overlaps(other)
                && model.var(other).presence.is_none()
                && !self.roles.sizes.contains(&other)
        })
    }

    fn pair_feature(&self, pair: &Pair) -> Feature {
        let model = self.spec.model();
        let is_graph = pair.vertices.is_some();
        let is_query = !pair.is_declared && self.follows_graph(pair);
        let mut traits = Vec::new();
        if is_graph {
            let suits = |form| !is_query || matches!(form, Form::Random | Form::Path | Form::Star);
            traits = graph_traits(
                pair.from,
                |form, _| pair.allows(form) && suits(form),
                is_query,
            );
        }
        // As queries, a path's or a star's edges say less than random pairs do.
        for each in traits.iter_mut().skip(1).filter(|_| is_query) {
            each.weights = (each.weights.0 / 2, each.weights.1 / 2);
        }
        if !pair.is_declared {
            let (low, high) = if pair.direction == Direction::Descending {
                (pair.to, pair.from)
            } else {
                (pair.from, pair.to)
            };
            // Two ends in no order are more often an edge than an interval.
            let share = |weight: u8| {
                if pair.direction == Direction::Free && !is_query {
                    weight.div_ceil(2)
                } else {
                    weight
                }
            };
            for &(name, (low_band, low_shape), (high_band, high_shape), small, large) in
                &traits::INTERVALS[usize::from(is_graph)..]
            {
                let mut styles = vec![
                    (low, Style::new(low_band, low_shape)),
                    (high, Style::new(high_band, high_shape)),
                ];
                if name == "point" && pair.direction != Direction::Ascending {
                    styles[1].1 = Style::shape(Shape::Echo(low, 0));
                }
                traits.push(Trait {
                    name: name.to_owned(),
                    styles,
                    size: Size::Neutral,
                    weights: (share(small), share(large)),
                });
            }
        }
        for &(name, band, shape, size, ..) in traits::NUMBERS.iter().filter(|_| self.roles.is_list)
        {
            if traits::CASES.contains(&name) && traits.iter().all(|each| each.name != name) {
                traits.push(Trait {
                    name: name.to_owned(),
                    styles: [pair.from, pair.to]
                        .map(|end| (end, Style::new(band, shape)))
                        .into(),
                    size,
                    weights: (1, 1),
                });
            }
        }
        let name = if pair.is_tree {
            "tree".to_owned()
        } else if pair.is_declared {
            "graph".to_owned()
        } else {
            format!("{}{}", model.var(pair.from).name, model.var(pair.to).name)
        };
        Feature {
            name,
            traits,
            is_structure: is_graph,
            is_text: false,
        }
    }
}

fn is_tree_form(form: Form) -> bool {
    use Form::*;
    matches!(
        form,
        Random | Path | Star | Caterpillar | Binary | Broom | Spider | Fork | Deep
    )
}

/// With `one_per_form`, for where labels cannot be chosen or matter little.
fn graph_traits(
    var: VarId,
    is_allowed: impl Fn(Form, Labels) -> bool,
    one_per_form: bool,
) -> Vec<Trait> {
    let mut forms = Vec::new();
    let mut traits = Vec::new();
    for &(name, form, labels, small, large) in traits::GRAPHS {
        if is_allowed(form, labels) && !(one_per_form && forms.contains(&form)) {
            forms.push(form);
            let style = Style {
                labels,
                ..Style::shape(Shape::Graph(form))
            };
            traits.push(Trait {
                name: name.to_owned(),
                styles: vec![(var, style)],
                size: Size::Neutral,
                weights: (small, large),
            });
        }
    }
    traits
}
