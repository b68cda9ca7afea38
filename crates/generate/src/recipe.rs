//! A style for every variable, and the shapes that a suite can ask for by name.

use cairn_spec::{Fragment, Input, Kind, Model, SeriesId, SpecError, VarId};

use crate::engine::plan::Plan;
use crate::random::Seed;
use crate::style::{Band, Form, Labels, Pattern, Shape, Spot, Style};

/// How to draw an input. By default every value is uniform within its constraints.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Recipe {
    styles: Vec<(VarId, Style)>,
    /// An input that is already drawn.
    pub(crate) fixed: Option<Input>,
    /// A derivation of generator 2, and the seed of its suite.
    pub(crate) derived: Option<(String, Seed)>,
    /// The input is worthless at other sizes than those asked for.
    pub(crate) insists: bool,
    /// A line that cannot be finished may become a copy of another.
    pub(crate) copies_lines: bool,
}

const fn grid(pattern: Pattern, is_inverted: bool) -> Style {
    Style::shape(Shape::Grid {
        pattern,
        is_inverted,
    })
}

const ANY_VARIABLE: [(&str, Style); 5] = [
    ("uniform", Style::band(Band::Whole)),
    ("least", Style::band(Band::LEAST)),
    ("greatest", Style::band(Band::GREATEST)),
    ("small", Style::band(Band::small(3))),
    ("powers-of-two", Style::shape(Shape::PowersOfTwo)),
];

const SEQUENCES: [(&str, Style); 13] = [
    ("equal", Style::shape(Shape::Equal)),
    ("spike", Style::shape(Shape::Spike(Spot::Anywhere))),
    ("sparse", Style::shape(Shape::Sparse)),
    ("few-values", Style::shape(Shape::FewValues)),
    ("extremes", Style::shape(Shape::Extremes)),
    ("ascending", Style::shape(Shape::Ascending)),
    ("descending", Style::shape(Shape::Descending)),
    ("alternating", Style::shape(Shape::Alternating)),
    ("narrow", Style::band(Band::Narrow(8))),
    ("periodic", Style::shape(Shape::Periodic)),
    ("palindrome", Style::shape(Shape::Palindrome)),
    ("fibonacci", Style::shape(Shape::Fibonacci)),
    ("balanced", Style::shape(Shape::Balanced)),
];

const GRIDS: [(&str, Style); 5] = [
    ("empty", grid(Pattern::Empty, false)),
    ("full", grid(Pattern::Empty, true)),
    ("scattered", grid(Pattern::Scattered, false)),
    ("chequered", grid(Pattern::Chequered, false)),
    ("snake", grid(Pattern::Snake, false)),
];

const TREES: [(&str, Form); 6] = [
    ("random", Form::Random),
    ("path", Form::Path),
    ("star", Form::Star),
    ("caterpillar", Form::Caterpillar),
    ("binary", Form::Binary),
    ("broom", Form::Broom),
];

const GRAPHS: [(&str, Form); 6] = [
    ("cycle", Form::Cycle),
    ("dense", Form::Dense),
    ("disconnected", Form::Disconnected),
    ("parallel", Form::Parallel),
    ("grid", Form::Lattice),
    ("bipartite", Form::Bipartite),
];

impl Recipe {
    pub(crate) fn style(&self, var: VarId) -> Style {
        self.styles
            .iter()
            .find(|entry| entry.0 == var)
            .map_or_else(Style::default, |entry| entry.1)
    }

    pub(crate) fn set(&mut self, var: VarId, style: Style) {
        self.styles.retain(|entry| entry.0 != var);
        self.styles.push((var, style));
    }

    pub(crate) fn of_input(input: Input) -> Self {
        Self {
            fixed: Some(input),
            ..Self::default()
        }
    }

    pub(crate) fn from_shapes(
        model: &Model,
        plan: &Plan,
        shapes: &[(Fragment, Fragment)],
    ) -> Result<Self, SpecError> {
        let mut recipe = Self::default();
        for (name, shape) in shapes {
            let var = model.named(&name.text).ok_or_else(|| {
                let names = model.ids().map(|var| model.var(var).name.as_str());
                SpecError::at(
                    name.span(),
                    format!("the layout has no variable `{}`", name.text),
                )
                .suggest(
                    &name.text,
                    names,
                    "a shape is set on a variable of the layout, as in `shape = { a = \"equal\" }`",
                )
            })?;
            let offered = offered(model, plan, var);
            let Some((_, style)) = offered.iter().find(|(known, _)| *known == shape.text) else {
                let names: Vec<_> = offered.iter().map(|(name, _)| name.as_str()).collect();
                let otherwise = match names.as_slice() {
                    [] => "a graph's shape is set on the first end of its edges".to_owned(),
                    names => format!("its shapes are {}", names.join(", ")),
                };
                let message = format!("`{}` cannot have the shape \"{}\"", name.text, shape.text);
                return Err(SpecError::at(shape.span(), message).suggest(
                    &shape.text,
                    names,
                    otherwise,
                ));
            };
            model
                .declarations(&name.text)
                .for_each(|var| recipe.set(var, *style));
        }
        Ok(recipe)
    }
}

/// The shapes that make sense for a variable.
fn offered(model: &Model, plan: &Plan, var: VarId) -> Vec<(String, Style)> {
    let variable = model.var(var);
    let pair = plan
        .pairs
        .iter()
        .find(|pair| pair.from == var || pair.to == var)
        .filter(|pair| pair.vertices.is_some());
    let mut styles: Vec<(&str, Style)> = Vec::new();
    let mut forms: Vec<(&str, Form)> = Vec::new();
    if !pair.is_some_and(|pair| pair.is_declared) {
        styles.extend(ANY_VARIABLE);
        styles.extend(
            SEQUENCES
                .iter()
                .filter(|_| variable.series != SeriesId::ROOT),
        );
        styles.extend(
            GRIDS
                .iter()
                .filter(|_| model.parent(variable.series) != SeriesId::ROOT),
        );
        forms.extend(TREES.iter().filter(|_| {
            variable.kind == Kind::Integer && plan.step(var).grows_with_position(model)
        }));
    }
    let mut natural = Vec::new();
    if let Some(pair) = pair.filter(|pair| pair.from == var && variable.series != SeriesId::ROOT) {
        styles.extend(ANY_VARIABLE.first().filter(|_| pair.is_declared));
        forms = TREES.to_vec();
        forms.extend(GRAPHS.iter().filter(|(_, form)| pair.allows(*form)));
        let style = |form| Style {
            labels: Labels::Natural,
            ..Style::shape(Shape::Graph(form))
        };
        natural.extend(
            forms
                .iter()
                .map(|&(name, form)| (format!("{name}-in-order"), style(form))),
        );
    }
    styles.extend(
        forms
            .into_iter()
            .map(|(name, form)| (name, Style::shape(Shape::Graph(form)))),
    );
    styles
        .into_iter()
        .map(|(name, style)| (name.to_owned(), style))
        .chain(natural)
        .collect()
}
