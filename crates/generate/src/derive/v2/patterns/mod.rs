//! Patterns: values that are written over a drawn input, because they relate its parts to each other, or
//! are hard for a well-known algorithm or library.

mod graphs;
mod grids;
mod hashing;
mod lists;
mod mappings;
mod parameters;
mod points;
mod shortest_paths;
mod strings;
mod vertices;

use cairn_spec::{Kind, VarId};

use super::case::Case;
use super::{Feature, Role};
use crate::generator::Generator;

#[derive(Debug)]
pub(crate) struct Pattern {
    pub name: &'static str,
    /// Writes the values of one test case. `None`, with nothing written, if it has no room for them.
    pub apply: fn(&mut Case, VarId) -> Option<()>,
    /// In small tests, and in the largest.
    pub weights: (u8, u8),
    /// It is aimed at an algorithm, and needs a test of the greatest size.
    pub is_hard: bool,
}

type Apply = fn(&mut Case, VarId) -> Option<()>;

const fn pattern(name: &'static str, weights: (u8, u8), apply: Apply) -> Pattern {
    Pattern {
        name,
        apply,
        weights,
        is_hard: false,
    }
}

const fn hard(name: &'static str, small_weight: u8, apply: Apply) -> Pattern {
    Pattern {
        name,
        apply,
        weights: (small_weight, 3),
        is_hard: true,
    }
}

/// The patterns that a feature has room for.
pub(super) fn suited(
    generator: &Generator,
    all: &[Feature],
    feature: &Feature,
) -> Vec<&'static Pattern> {
    let (model, ranges, var) = (generator.spec.model(), generator.spec.ranges(), feature.var);
    let (step, range) = (generator.plan.step(var), ranges.of(var));
    let count = ranges
        .repetitions(model, step.series, generator.case_series())
        .greatest;
    let width = range.greatest - range.least;
    let is_integer = model.var(var).kind == Kind::Integer;
    let others = |role: Role| {
        all.iter()
            .filter(move |it| it.role == role && it.var != var)
    };
    let has_earlier = |role| others(role).any(|it| it.var < var);
    let beside = |it: &Feature| model.var(it.var).series == step.series;
    let is_weight = others(Role::Edges).any(beside);
    let is_parents = |it: &Feature| generator.plan.step(it.var).grows_with_position(model);
    let follows_graph = has_earlier(Role::Edges)
        || others(Role::Positions).any(|it| it.var < var && is_parents(it));
    // A lock names a trait by its place, so a new table goes at the end of its role's.
    let tables: Vec<(bool, &'static [Pattern])> = match feature.role {
        Role::List => vec![
            (width >= 3, lists::SHAPES),
            (has_earlier(Role::List), lists::RELATIONS),
            (
                others(Role::List).any(|it| it.var < var && !beside(it)),
                parameters::OF_LIST,
            ),
            (
                points::second_coordinate(generator, var).is_some(),
                points::POINTS,
            ),
            (
                is_integer && count >= 20_000 && width >= 10_000_000 && !is_weight,
                hashing::BUCKETS,
            ),
            (
                is_integer && count >= 20_000 && width >= 30_000 && !is_weight,
                hashing::PROBES,
            ),
            (is_integer && width >= 1 << 31, hashing::MODULI),
            (is_integer && width >= 1 << 33, hashing::WORDS),
            (width >= 1, lists::NESTED),
            (width >= 3, lists::RUNS),
            (is_integer && width >= 3 && !is_weight, lists::MEANS),
        ],
        Role::Positions => vec![
            (!step.grows_with_position(model), mappings::MAPPINGS),
            (has_earlier(Role::Positions), &lists::RELATIONS[..5]),
            (!step.grows_with_position(model), &lists::SHAPES[..2]),
            (
                (follows_graph || others(Role::Edges).next().is_some()) && !is_parents(feature),
                vertices::LISTS,
            ),
            (!is_parents(feature), lists::NESTED),
            (
                !is_parents(feature) && !follows_graph && !step.is_distinct(),
                lists::MEANS,
            ),
        ],
        Role::Parameter | Role::Position => vec![
            (
                others(Role::List)
                    .chain(others(Role::Grid))
                    .any(|it| model.var(it.var).is_number()),
                parameters::OF_LIST,
            ),
            (
                is_integer && !generator.roles.sizes.is_empty(),
                parameters::OF_SIZE,
            ),
            (
                others(Role::Parameter).next().is_some(),
                parameters::OF_OTHERS,
            ),
            (
                is_integer && width >= 100 && feature.role == Role::Parameter,
                parameters::SEQUENCES,
            ),
            (
                feature.role == Role::Position && others(Role::Edges).next().is_some(),
                graphs::ENDS,
            ),
        ],
        Role::Edges => {
            let pair = generator.plan.pairs.iter().find(|pair| pair.from == var);
            let is_graph = !has_earlier(Role::Edges) || pair.is_some_and(|it| it.is_declared);
            let has_cycles = is_graph && pair.is_some_and(|it| !it.is_tree);
            let has_weights =
                others(Role::List).any(|it| beside(it) && ranges.of(it.var).greatest >= 20);
            vec![
                (is_graph, graphs::CHAINS),
                (has_cycles, shortest_paths::TIES),
                (
                    has_cycles && pair.is_some_and(|it| !it.is_acyclic),
                    graphs::CYCLES,
                ),
                (has_cycles && has_weights, shortest_paths::WEIGHTED),
                (
                    follows_graph && pair.is_some_and(|it| !it.is_declared),
                    vertices::PAIRS,
                ),
                (has_cycles, graphs::CLIQUES),
            ]
        }
        Role::Intervals => vec![(count > 1, lists::INTERVALS)],
        Role::Text | Role::Words => vec![
            (true, strings::RUNS),
            (count >= 2048, hashing::POLYNOMIALS),
            (feature.role == Role::Words, strings::WORDS),
            (
                feature.role == Role::Words && count >= 100_000,
                hashing::BIRTHDAYS,
            ),
            (
                has_earlier(Role::Text) || has_earlier(Role::Words),
                strings::RELATIONS,
            ),
            (feature.role == Role::Text, lists::NESTED),
            (feature.role == Role::Words, strings::ORDERS),
        ],
        Role::Grid => vec![
            (true, grids::MAPS),
            (model.var(var).is_number(), grids::HEIGHTS),
        ],
        Role::Other => Vec::new(),
    };
    let suited = tables.into_iter().filter(|(has_room, _)| *has_room);
    suited.flat_map(|(_, table)| table).collect()
}
