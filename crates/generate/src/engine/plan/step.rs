//! All that must hold when one variable is drawn.

use std::sync::Arc;

use cairn_spec::solve::Interval;
use cairn_spec::{Demand, Expr, Model, Rule, SeriesId, Spec, Stretches, Test, Total, VarId};

use super::Clause;
use crate::lattice::Lattice;

#[derive(Debug, Default)]
pub(crate) struct Step {
    pub var: VarId,
    pub series: SeriesId,
    pub bias: i128,
    pub presence: Vec<Test>,
    pub range: Interval,
    pub lattice: Lattice,
    /// Bounds that read only earlier variables.
    pub lower: Vec<Bound>,
    pub upper: Vec<Bound>,
    /// Bounds that read earlier values of this variable.
    pub chained_lower: Vec<Bound>,
    pub chained_upper: Vec<Bound>,
    pub monotone: Option<Monotone>,
    /// Tests that cannot be solved for the variable.
    pub filters: Vec<Test>,
    /// Those of the filters that can cut whole stretches off its range.
    pub cutters: Vec<Test>,
    /// Bounds and cutters are the same throughout a run.
    pub is_steady: bool,
    /// Set if they change only at a few positions.
    pub stretches: Option<Stretches>,
    /// Set if it is the length of strings that must differ, to how many letters they have.
    pub letters_of_distinct: Option<u64>,
    /// A filter or bound reads another value of this variable.
    pub is_chained: bool,
    pub uniques: Vec<Unique>,
    /// For a string: the members of a `distinct` that it belongs to.
    pub unique_strings: Option<Vec<VarId>>,
    pub goals: Vec<Goal>,
    /// Values that a goal allows only a few times, as the start of a maze.
    pub rare: Vec<i128>,
    /// Clauses about a whole run that can only be tried.
    pub checks: Vec<Clause>,
    /// Rules that a construction of their own meets once this variable is drawn.
    pub constructed: Vec<Rule>,
    /// For a string that is built whole: the tests that each one must pass.
    pub string_rules: Vec<Rule>,
    /// For a number that must come from a list: where it must, and the list.
    pub list: Option<(Vec<Test>, Arc<Total>)>,
    /// The same for a list that it must stay out of.
    pub excluded: Option<(Vec<Test>, Arc<Total>)>,
    /// Bounds on a product, a gcd or a number of different values.
    pub folds: Vec<Goal>,
    /// Clauses about totals of slices that end at or near the position.
    pub prefixes: Vec<Clause>,
    /// The rules to name if no value can be found.
    pub origins: Vec<usize>,
}

#[derive(Clone, Debug)]
pub(crate) struct Bound {
    pub guards: Vec<Test>,
    pub expr: Expr,
    pub origins: Vec<usize>,
}

impl PartialEq for Bound {
    fn eq(&self, other: &Self) -> bool {
        self.guards == other.guards && self.expr == other.expr
    }
}

/// Each value is at least `gap` beyond the one before it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Monotone {
    pub is_descending: bool,
    pub gap: i128,
}

/// The variable is a member of a `distinct`, between members that are drawn before and after it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Unique {
    pub earlier: Vec<VarId>,
    pub later: Vec<VarId>,
}

/// What a sum or xor over the variable must come to, in each repetition of the total's scope.
#[derive(Debug)]
pub(crate) struct Goal {
    pub total: Arc<Total>,
    pub lower: Vec<Bound>,
    pub upper: Vec<Bound>,
    /// Other tests of the total, such as its parity.
    pub others: Vec<Test>,
}

impl Step {
    pub(super) fn new(spec: &Spec, var: VarId) -> Self {
        let variable = spec.model().var(var);
        Self {
            var,
            series: variable.series,
            bias: variable.bias(),
            presence: variable
                .presence
                .iter()
                .flat_map(cairn_spec::Presence::tests)
                .collect(),
            range: match super::constructed::is_copied(spec.model(), var) {
                true => Interval::point(spec.ranges().of(var).least),
                false => spec.ranges().of(var),
            },
            lattice: Lattice::Steps {
                origin: variable.bias(),
                step: 1,
            },
            is_steady: true,
            ..Self::default()
        }
    }

    pub(super) fn find_stretches(&self, model: &Model) -> Option<Stretches> {
        let bounds = || self.lower.iter().chain(&self.upper);
        let own = Expr::Value(self.var);
        let cutters = (self.cutters.iter())
            .map(|it| it.rewrite(&mut |part| (*part == own).then_some(Expr::Const(0))));
        let cutters = Vec::from_iter(cutters);
        let position = Expr::Repetition(self.series);
        // With the variable taken out, `a[i] < i` would pass for a test of the position alone.
        let is_mixed =
            |atom: &Test| atom.contains(|it| *it == own) && atom.contains(|it| *it == position);
        let is_plain = bounds().all(|it| model.is_steady(&it.expr, self.series))
            && !self.cutters.iter().flat_map(Test::atoms).any(is_mixed);
        let tests = bounds().flat_map(|it| &it.guards).chain(&cutters);
        is_plain.then(|| Stretches::of(model, self.series, tests))?
    }

    /// Its strings are built one at a time, and may then change their lengths.
    pub fn builds_strings(&self) -> bool {
        self.constructed.iter().any(|rule| {
            matches!(rule.demand, Demand::Test(_) | Demand::Brackets(_))
                && !self.string_rules.is_empty()
        }) || self
            .folds
            .iter()
            .any(|goal| goal.total.series != self.series)
    }

    /// No two of its values in a run are equal.
    pub fn is_distinct(&self) -> bool {
        self.uniques
            .iter()
            .any(|unique| unique.earlier.is_empty() && unique.later.is_empty())
            || self.monotone.is_some_and(|monotone| monotone.gap > 0)
    }

    /// Its upper bound is its position, as that of a vertex's parent is.
    pub fn grows_with_position(&self, model: &Model) -> bool {
        let position = Expr::Repetition(self.series);
        model.var(self.var).is_number()
            && self
                .upper
                .iter()
                .any(|bound| super::linear::offset(&bound.expr, &position).is_some())
    }

    /// How a rank is stored in the input.
    #[inline]
    pub fn stored(&self, rank: i64) -> i64 {
        (self.lattice.value(rank) - self.bias) as i64
    }

    #[inline]
    pub fn rank(&self, stored: i64) -> i64 {
        self.lattice.rank(i128::from(stored) + self.bias)
    }
}
