//! Generator 1's features, each with the patterns that it has room for as further traits.

use cairn_spec::{Expr, Kind, VarId};

use super::patterns::{self, Pattern};
use crate::derive::v1;
use crate::derive::v1::traits::Size;
use crate::engine::plan::Pair;
use crate::generator::Generator;
use crate::style::Style;

/// What a variable, or a pair of them, seems to stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// Numbers that repeat within a test case.
    List,
    /// Places in a list, or vertices.
    Positions,
    /// A number that stands once.
    Parameter,
    /// One place or vertex.
    Position,
    Edges,
    Intervals,
    Text,
    /// Several strings.
    Words,
    Grid,
    Other,
}

#[derive(Debug)]
pub(crate) struct Feature {
    pub name: String,
    /// The first of `variables`.
    pub var: VarId,
    pub variables: Vec<VarId>,
    pub role: Role,
    pub traits: Vec<Trait>,
}

#[derive(Debug)]
pub(crate) struct Trait {
    pub name: String,
    pub styles: Vec<(VarId, Style)>,
    /// Written over what the styles drew.
    pub pattern: Option<&'static Pattern>,
    pub size: Size,
    /// In small tests, and in the largest.
    pub weights: (u8, u8),
}

pub(crate) fn find_features(generator: &Generator) -> Vec<Feature> {
    let plain = |feature: &v1::features::Feature| {
        let var = feature.traits[0].styles[0].0;
        let is_joint = |pair: &&Pair| {
            let is_own = |other: &v1::features::Feature| {
                let first = other.traits[0].styles[0].0;
                !std::ptr::eq(other, feature) && [pair.from, pair.to].contains(&first)
            };
            let is_free =
                |end| !generator.roles.sizes.contains(end) && generator.plan.tied(*end).is_none();
            [pair.from, pair.to].contains(&var)
                && [pair.from, pair.to].iter().all(is_free)
                && !generator.features().iter().any(is_own)
        };
        let pair = generator.plan.pairs.iter().find(is_joint);
        let variables = pair.map_or(vec![var], |pair| vec![pair.from, pair.to]);
        let traits = feature.traits.iter().map(|it| Trait {
            name: it.name.clone(),
            styles: it.styles.clone(),
            pattern: None,
            size: it.size,
            weights: it.weights,
        });
        Feature {
            name: feature.name.clone(),
            var: variables[0],
            role: generator.role(var, pair),
            variables,
            traits: traits.collect(),
        }
    };
    let mut features: Vec<Feature> = generator.features().iter().map(plain).collect();
    for at in 0..features.len() {
        let patterns = patterns::suited(generator, &features, &features[at]);
        let styles = features[at].traits[0].styles.clone();
        features[at]
            .traits
            .extend(patterns.into_iter().map(|pattern| Trait {
                name: pattern.name.to_owned(),
                styles: styles.clone(),
                pattern: Some(pattern),
                size: Size::Neutral,
                weights: pattern.weights,
            }));
    }
    features
}

impl Generator {
    fn role(&self, var: VarId, pair: Option<&Pair>) -> Role {
        let (model, step) = (self.spec.model(), self.plan.step(var));
        let rows = model.parent(step.series);
        let has_rows = self.is_within_case(rows);
        let length = &self.roles.lengths[step.series.0];
        let is_grid = has_rows && model.is_steady(length, rows) && *length != Expr::Const(1);
        let reads_a_size = |expr: &Expr| {
            expr.variables()
                .iter()
                .any(|it| self.roles.sizes.contains(it))
        };
        let is_position = step.range.least >= -1
            && (step.upper.iter().any(|bound| reads_a_size(&bound.expr))
                || step.grows_with_position(model));
        match (&model.var(var).kind, pair) {
            (_, Some(pair)) if pair.vertices.is_some() => Role::Edges,
            (_, Some(_)) => Role::Intervals,
            (Kind::Character { .. }, _) if is_grid => Role::Grid,
            (Kind::Character { .. }, _) if has_rows => Role::Words,
            (Kind::Character { .. }, _) => Role::Text,
            _ if !model.var(var).is_number() => Role::Other,
            _ if !self.repeats(var) && is_position => Role::Position,
            _ if !self.repeats(var) => Role::Parameter,
            _ if is_position => Role::Positions,
            _ if is_grid => Role::Grid,
            _ => Role::List,
        }
    }
}
