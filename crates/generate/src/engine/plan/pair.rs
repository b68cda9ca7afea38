//! Finds the variables that go in twos: the ends of an edge, or of an interval.

use cairn_spec::{
    Demand, Expr, Graph, GraphProperty, Item, Kind, Line, Relation, Rule, Spec, Test, VarId,
};

use crate::style::Form;

#[derive(Clone, Debug, Default)]
pub(crate) struct Pair {
    pub from: VarId,
    pub to: VarId,
    /// The first and last vertex, if the two can be read as an edge.
    pub vertices: Option<(Expr, Expr)>,
    /// A structure word is declared, so the two must be drawn together.
    pub is_declared: bool,
    pub is_tree: bool,
    pub is_connected: bool,
    pub is_acyclic: bool,
    /// No two edges join the same vertices.
    pub is_simple: bool,
    /// No two edges join the same vertices in the same direction.
    pub is_distinct: bool,
    pub is_loopless: bool,
    pub direction: Direction,
    /// What else is declared, which needs a construction of its own.
    pub promises: Vec<Graph>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Direction {
    #[default]
    Free,
    Ascending,
    Descending,
}

impl Pair {
    pub fn allows(&self, form: Form) -> bool {
        match form {
            Form::Disconnected | Form::Islands => !self.is_connected,
            Form::Parallel => !self.is_simple && !self.is_distinct,
            Form::Cycle | Form::Dense | Form::Lattice | Form::Bipartite => !self.is_tree,
            _ => true,
        }
    }
}

pub(super) fn find(spec: &Spec) -> Vec<Pair> {
    let declared = spec.rules().iter().filter_map(|rule| match &rule.demand {
        Demand::Graph(graph) => Some((graph.from, graph.to)),
        _ => None,
    });
    let mut candidates: Vec<_> = declared.collect();
    let mut neighbours: Vec<_> = spec.model().lines().map(single_values).collect();
    let items = spec.model().lines().flat_map(|line| &line.items);
    neighbours.extend(items.map(|item| item.variables().to_vec()));
    candidates.extend(
        neighbours
            .iter()
            .flat_map(|line| line.windows(2).map(|two| (two[0], two[1]))),
    );
    let ordered: Vec<_> = neighbours
        .iter()
        .flat_map(|line| line.windows(3).map(|three| (three[0], three[2])))
        .collect();
    let mut described: Vec<Pair> = candidates
        .into_iter()
        .filter_map(|(from, to)| describe(spec, from, to))
        .collect();
    described.extend(
        ordered
            .into_iter()
            .filter_map(|(from, to)| describe(spec, from, to))
            .filter(|pair| pair.direction != Direction::Free),
    );
    // In `x1 y1 x2 y2` with `x1 <= x2`, the order says more than standing side by side does.
    described.sort_by_key(|pair| {
        (
            !pair.is_declared,
            pair.direction == Direction::Free,
            pair.from,
        )
    });
    let mut pairs: Vec<Pair> = Vec::new();
    for pair in described {
        if pairs.iter().all(|known| {
            [known.from, known.to]
                .iter()
                .all(|&end| end != pair.from && end != pair.to)
        }) {
            pairs.push(pair);
        }
    }
    pairs
}

fn single_values(line: &Line) -> Vec<VarId> {
    let singles = line.items.iter().filter_map(|item| match item {
        Item::Token(var) => Some(*var),
        _ => None,
    });
    singles.collect()
}

fn describe(spec: &Spec, from: VarId, to: VarId) -> Option<Pair> {
    let model = spec.model();
    let is_length = |var| model.series.iter().any(|series| series.count.mentions(var));
    if [from, to]
        .iter()
        .any(|&end| model.var(end).kind != Kind::Integer || is_length(end))
    {
        return None;
    }
    let mut pair = Pair {
        from,
        to,
        ..Pair::default()
    };
    for rule in spec
        .rules()
        .iter()
        .filter(|rule| rule.variables() == [from.min(to), from.max(to)])
    {
        match &rule.demand {
            Demand::Distinct(_) => pair.is_distinct = true,
            Demand::Graph(graph) => {
                let property = &graph.property;
                pair.vertices = Some((graph.first.clone(), graph.last.clone()));
                pair.is_declared = true;
                pair.is_tree |= *property == GraphProperty::Tree;
                pair.is_connected |=
                    matches!(property, GraphProperty::Tree | GraphProperty::Connected);
                pair.is_simple |= matches!(property, GraphProperty::Tree | GraphProperty::Simple);
                pair.is_acyclic |= *property == GraphProperty::Acyclic;
                pair.is_loopless |= property.forbids_loops();
                use GraphProperty::{Acyclic, Connected, Simple, Tree};
                pair.promises.extend(
                    (!matches!(property, Tree | Simple | Connected | Acyclic))
                        .then(|| graph.clone()),
                );
            }
            Demand::Pairs(_) | Demand::Points(_) | Demand::Brackets(_) | Demand::Region(_) => {
                return None;
            }
            Demand::State(_) => {}
            Demand::Test(_) if !model.covers(&rule.guards, from) && !is_choice_only(spec, rule) => {
            }
            Demand::Test(test) => {
                let Some((relation, Expr::Value(_))) = test.about(from) else {
                    continue;
                };
                pair.is_loopless |= matches!(
                    relation,
                    Relation::Less | Relation::Greater | Relation::NotEqual
                );
                match relation {
                    Relation::Less | Relation::AtMost => pair.direction = Direction::Ascending,
                    Relation::Greater | Relation::AtLeast => pair.direction = Direction::Descending,
                    _ => {}
                }
            }
        }
    }
    pair.vertices = pair.vertices.take().or_else(|| shared_range(spec, &pair));
    // An end may stand alone on other lines of a `one of`, unless a structure word binds the two.
    let is_whole = !pair.is_declared || model.var(from).presence == model.var(to).presence;
    (is_whole && (pair.vertices.is_some() || pair.direction != Direction::Free)).then_some(pair)
}

/// Two values that range over the same `1..=n` look like an edge, though nothing says so.
fn shared_range(spec: &Spec, pair: &Pair) -> Option<(Expr, Expr)> {
    let ([from_first, from_last], [to_first, to_last]) =
        (spec.declared_range(pair.from), spec.declared_range(pair.to));
    let (first, last) = match pair.direction {
        Direction::Free if (&from_first, &from_last) == (&to_first, &to_last) => {
            (from_first?, from_last?)
        }
        Direction::Ascending if pair.is_loopless => (from_first?, to_last?),
        Direction::Descending if pair.is_loopless => (to_first?, from_last?),
        _ => return None,
    };
    (matches!(first, Expr::Const(0 | 1)) && last.constant().is_none()).then_some((first, last))
}

/// Whether the rule's only guards are lines of a `one of` and places.
fn is_choice_only(spec: &Spec, rule: &Rule) -> bool {
    rule.guards.iter().all(|guard| match guard {
        Test::In(Expr::Value(var), _) => matches!(spec.model().var(*var).kind, Kind::Choice { .. }),
        Test::Compare(Expr::Repetition(_), Relation::Equal, _) => true,
        _ => false,
    })
}
