//! Turns the clauses in a variable's bucket into bounds and filters.

use cairn_spec::arithmetic::is_prime;
use cairn_spec::{Expr, Op, Relation, Test, VarId};

use super::clause::at_most;
use super::linear::{negated, offset, split, substitute};
use super::{Bound, Clause, Monotone, Planner};
use crate::lattice::Lattice;

/// Above this, primes are found by testing and not by a sieve.
const LARGEST_SIEVE: i128 = 10_000_000;

pub(super) enum Side {
    Lower,
    Upper,
}

impl Planner<'_> {
    pub(super) fn assign_bucket(&mut self, var: VarId) {
        let place = self.plan.place(var);
        let mut done: Vec<Clause> = Vec::new();
        while !self.buckets[place].is_empty() {
            let mut clauses = std::mem::take(&mut self.buckets[place]);
            clauses.sort();
            for clause in clauses {
                if !done.iter().any(|known| {
                    (known.series, &known.guards, &known.test)
                        == (clause.series, &clause.guards, &clause.test)
                }) {
                    done.push(clause.clone());
                    self.assign(var, clause);
                }
            }
        }
        let step = self.step_mut(var);
        step.uniques.sort();
        step.uniques.dedup();
        step.goals.sort_by(|a, b| a.total.cmp(&b.total));
    }

    fn assign(&mut self, var: VarId, clause: Clause) {
        let series = self.model.var(var).series;
        self.step_mut(var).origins.extend(&clause.origins);
        if let Some(earlier) = self.without_branch(var, &clause) {
            return self.file(earlier);
        }
        let whole = clause.implication();
        let is_own_slice =
            |part: &Expr| matches!(part, Expr::Slice(total, ..) if total.term.mentions(var));
        if whole.contains(is_own_slice) {
            self.step_mut(var)
                .prefixes
                .extend((clause.series == series).then_some(clause));
        } else if whole.contains(|part| matches!(part, Expr::Total(_)) && part.mentions(var)) {
            self.assign_total(var, clause);
        } else if let Some(moved) = self
            .shifted(var, &clause)
            .or_else(|| self.pinned(var, &clause))
        {
            self.file(moved);
        } else if clause.series == series {
            self.assign_value(var, clause);
        } else {
            self.assign_check(var, clause);
        }
    }

    /// What a branch of an `if` needs is up to the values that its condition reads.
    fn without_branch(&self, var: VarId, clause: &Clause) -> Option<Clause> {
        let condition = self.model.var(var).condition.clone()?;
        let (place, branches) = clause
            .guards
            .iter()
            .enumerate()
            .find_map(|(place, guard)| match guard {
                Test::In(Expr::Value(own), branches) if *own == var => Some((place, branches)),
                _ => None,
            })?;
        let mut moved = clause.clone();
        match branches[..] {
            [0] => moved.guards[place] = condition.negated(),
            [1] => moved.guards[place] = condition,
            _ => _ = moved.guards.remove(place),
        }
        Some(moved)
    }

    pub(super) fn assign_check(&mut self, var: VarId, clause: Clause) {
        if clause.series == self.model.parent(self.model.var(var).series) {
            self.step_mut(var).checks.push(clause);
        }
    }

    /// The indices at which the clause reads `var`.
    fn indices(var: VarId, clause: &Clause) -> Vec<Expr> {
        let mut indices = Vec::new();
        clause.test.walk(&mut |part| {
            indices.extend(match part {
                Expr::At(own, index) if *own == var => Some((**index).clone()),
                Expr::Value(own) if *own == var => Some(Expr::Repetition(clause.series)),
                _ => None,
            });
            true
        });
        indices
    }

    /// `a[i] < a[i+1]` becomes `a[i-1] < a[i]`, so that it reads nothing that is not drawn yet.
    fn shifted(&self, var: VarId, clause: &Clause) -> Option<Clause> {
        let position = Expr::Repetition(clause.series);
        let ahead = Self::indices(var, clause)
            .iter()
            .filter_map(|index| offset(index, &position))
            .max()?;
        let is_plain = !clause.test.contains(|part| matches!(part, Expr::At(own, index) if *own == var && offset(index, &position) == Some(0)));
        if (ahead == 0 && is_plain) || clause.series != self.model.var(var).series {
            return None;
        }
        let old = position.clone().plus(-ahead);
        let shift = &mut |part: &Expr| {
            let (read, index) = match part {
                Expr::Value(read) if self.model.var(*read).series == clause.series => {
                    (*read, old.clone())
                }
                Expr::At(read, index) => (
                    *read,
                    super::linear::simplified(&substitute(index, &position, &old)),
                ),
                Expr::Total(_) => return Some(part.clone()),
                _ => return (*part == position).then(|| old.clone()),
            };
            let is_current = index == position && self.model.var(read).series == clause.series;
            Some(if is_current {
                Expr::Value(read)
            } else {
                Expr::At(read, Box::new(index))
            })
        };
        let mut moved = clause.saying(clause.test.rewrite(shift));
        moved.guards = clause
            .guards
            .iter()
            .map(|guard| guard.rewrite(shift))
            .collect();
        if !moved
            .test
            .contains(|part| matches!(part, Expr::At(_, index) if **index == old))
        {
            moved.guards.push(at_most(Expr::Const(1), old.clone()));
            moved.guards.push(at_most(
                old,
                self.model.series[clause.series.0].count.clone(),
            ));
        }
        Some(moved)
    }

    /// `a[n] = 1` becomes "where `i = n`, `a[i] = 1`".
    fn pinned(&self, var: VarId, clause: &Clause) -> Option<Clause> {
        let series = self.model.var(var).series;
        if clause.series == series
            || !self.model.encloses(clause.series, series)
            || matches!(clause.test, Test::Not(_))
        {
            return None;
        }
        let latest = |index: &Expr| self.spec.ranges().span(self.model, index).greatest;
        let index = Self::indices(var, clause)
            .into_iter()
            .filter(|index| !index.mentions(var))
            .max_by_key(latest)?;
        let element = Expr::At(var, Box::new(index.clone()));
        let mut moved = clause.saying(
            clause
                .test
                .rewrite(&mut |part| (*part == element).then_some(Expr::Value(var))),
        );
        moved.series = series;
        moved.guards.push(Test::Compare(
            Expr::Repetition(series),
            Relation::Equal,
            index,
        ));
        Some(moved)
    }

    /// Solves `surplus >= 0` for `unknown`.
    pub(super) fn solve(&self, clause: &Clause, unknown: &Expr) -> Option<(Side, Bound)> {
        let (coefficient, rest) = split(clause.surplus()?, unknown)?;
        let sign = self.spec.ranges().span(self.model, &coefficient);
        let (side, expr) = match (sign.least, sign.greatest) {
            (1.., _) => (Side::Lower, negated(rest.with(Op::Divide, coefficient))),
            (_, ..0) => (Side::Upper, rest.with(Op::Divide, negated(coefficient))),
            _ => return None,
        };
        Some((
            side,
            Bound {
                guards: clause.guards.clone(),
                expr,
                origins: clause.origins.clone(),
            },
        ))
    }

    fn assign_value(&mut self, var: VarId, mut clause: Clause) {
        let (model, series, value) = (self.model, clause.series, Expr::Value(var));
        let position = Expr::Repetition(series);
        clause
            .guards
            .retain(|guard| !model.covers(std::slice::from_ref(guard), var));
        for index in Self::indices(var, &clause)
            .into_iter()
            .filter(|index| offset(index, &position).is_none())
        {
            clause
                .guards
                .push(Test::Compare(index, Relation::AtMost, position.clone()));
        }
        let is_chained = clause
            .test
            .contains(|part| matches!(part, Expr::At(own, _) | Expr::Cell(own, ..) if *own == var));
        let is_guarded_by_itself = clause
            .guards
            .iter()
            .any(|guard| guard.variables().contains(&var));
        let is_steady = model.is_steady(
            &substitute(&clause.implication().indicator(), &value, &Expr::Const(0)),
            series,
        );
        let solved = self
            .solve(&clause, &value)
            .filter(|_| !is_guarded_by_itself);
        if solved.is_none() && clause.guards.is_empty() && self.restrict_lattice(var, &clause.test)
        {
            return;
        }
        let step = self.step_mut(var);
        match solved {
            Some((side, bound)) if is_chained => {
                let gap = offset(&bound.expr, &Expr::At(var, Box::new(position.plus(-1))))
                    .filter(|_| bound.guards.is_empty());
                let is_descending = matches!(side, Side::Upper);
                match gap.map(|gap| if is_descending { -gap } else { gap }) {
                    Some(gap @ 0..)
                        if step
                            .monotone
                            .is_none_or(|known| known.is_descending == is_descending) =>
                    {
                        step.monotone = Some(Monotone {
                            is_descending,
                            gap: step.monotone.map_or(gap, |known| known.gap.max(gap)),
                        });
                    }
                    _ => step.is_chained = true,
                }
                if is_descending {
                    &mut step.chained_upper
                } else {
                    &mut step.chained_lower
                }
                .push(bound);
            }
            Some((side, bound)) => {
                step.is_steady &= is_steady;
                if matches!(side, Side::Lower) {
                    &mut step.lower
                } else {
                    &mut step.upper
                }
                .push(bound);
            }
            None => {
                let is_sieve = matches!(
                    clause.test,
                    Test::Prime(_) | Test::Compare(_, Relation::NotEqual | Relation::Equal, _)
                );
                let filter = if clause.guards.is_empty() {
                    clause.test
                } else {
                    clause.implication()
                };
                if !is_chained && !is_sieve {
                    step.is_steady &= is_steady;
                    step.cutters.push(filter.clone());
                }
                step.is_chained |= is_chained;
                step.filters.push(filter);
            }
        }
    }

    /// Returns false if the test is not one that a lattice can express.
    fn restrict_lattice(&mut self, var: VarId, test: &Test) -> bool {
        let step = self.step_mut(var);
        let (range, value) = (step.range, Expr::Value(var));
        let congruence = match test {
            Test::Compare(
                Expr::Binary(Op::Remainder, inner, modulus),
                Relation::Equal,
                Expr::Const(rest),
            ) if **inner == value => modulus
                .constant()
                .filter(|modulus| (0..*modulus).contains(rest) && *modulus < 1 << 62)
                .map(|modulus| (modulus, *rest)),
            _ => None,
        };
        let keeps = |candidate: &i128| match (test, congruence) {
            (Test::In(inner, values), _) if *inner == value => {
                Some(values.binary_search(candidate).is_ok())
            }
            (Test::Prime(inner), _) if *inner == value => Some(is_prime(*candidate)),
            (Test::Compare(..), None) => test
                .about(var)
                .filter(|about| about.0 == Relation::NotEqual)?
                .1
                .constant()
                .map(|other| other != *candidate),
            (_, congruence) => {
                congruence.map(|(modulus, rest)| candidate.rem_euclid(modulus) == rest)
            }
        };
        step.lattice = match (&step.lattice, test, congruence) {
            _ if keeps(&0).is_none() => return false,
            (Lattice::List(values), ..) => Lattice::List(
                values
                    .iter()
                    .copied()
                    .filter(|value| keeps(value) == Some(true))
                    .collect(),
            ),
            (lattice, ..) if !lattice.is_contiguous() => return false,
            (_, Test::In(_, values), _) => Lattice::List(
                values
                    .iter()
                    .copied()
                    .filter(|&value| range.contains(value))
                    .collect(),
            ),
            (_, Test::Prime(_), _) if range.greatest <= LARGEST_SIEVE => Lattice::primes(range),
            (_, _, Some((modulus, rest))) if modulus > 1 => Lattice::Steps {
                origin: rest,
                step: modulus,
            },
            _ => return false,
        };
        true
    }
}
