//! An input under construction, and what the plan allows at each place in it.

use cairn_spec::solve::{Interval, shave, truth_of};
use cairn_spec::{Expr, Input, MAX_VALUES, Model, Place, SeriesId, Test, VarId};

use super::Failure;
use crate::engine::plan::{Bound, Step, linear::substitute};
use crate::lattice::Window;

pub(crate) struct PartialInput<'a> {
    pub model: &'a Model,
    pub input: Input,
    pub place: Place,
    /// The most repetitions that a series may have.
    pub most: usize,
}

impl<'a> PartialInput<'a> {
    pub fn new(model: &'a Model) -> Self {
        let input = Input::blank(model);
        Self {
            model,
            place: Place::new(&input),
            input,
            most: MAX_VALUES,
        }
    }

    /// Lays out the runs of a series, unless that is done. Its length must be drawn already.
    pub fn open(&mut self, series: SeriesId) -> Result<(), Failure> {
        if series == SeriesId::ROOT || self.input.run_count(series) > 0 {
            return Ok(());
        }
        let (parent, extent) = (
            self.model.parent(series),
            self.model.series[series.0].extent(),
        );
        self.open(parent)?;
        self.place.forget_totals();
        let runs = self.input.repetitions(parent);
        let is_same_throughout = self
            .model
            .lineage(series)
            .all(|outer| self.model.is_steady(&extent, outer));
        let alike = if is_same_throughout { runs.max(1) } else { 1 };
        for repetition in (0..runs).step_by(alike) {
            self.place.seek(&self.input, parent, repetition);
            let count = self
                .place
                .eval(&self.input, &extent)
                .filter(|&count| count >= 0);
            let count = count
                .ok_or_else(|| Failure::Stuck(extent.variables().pop().unwrap_or(VarId(0))))?;
            if count > ((self.most - self.input.repetitions(series)) / alike) as i128 {
                return Err(Failure::TooLarge(series));
            }
            (0..alike).for_each(|_| self.input.push_run(series, count as usize));
        }
        let lengths = self
            .model
            .variables
            .iter()
            .map(|it| self.input.repetitions(it.series));
        match lengths.sum::<usize>() > MAX_VALUES {
            true => Err(Failure::TooLarge(series)),
            false => Ok(()),
        }
    }

    pub fn open_all(&mut self) -> Result<(), Failure> {
        (0..self.model.series.len()).try_for_each(|series| self.open(SeriesId(series)))
    }

    #[inline]
    pub fn is_present(&mut self, step: &Step, repetition: usize) -> bool {
        self.place.step(step.series, repetition);
        self.place.passes(&self.input, &step.presence)
    }

    /// Narrows `interval` by the bounds that apply at the current place.
    #[inline]
    pub fn bounded(
        &mut self,
        mut interval: Interval,
        lower: &[Bound],
        upper: &[Bound],
    ) -> Interval {
        let mut value = |bound: &Bound| {
            self.place
                .passes(&self.input, &bound.guards)
                .then(|| self.place.eval(&self.input, &bound.expr))?
        };
        interval.least = lower
            .iter()
            .filter_map(&mut value)
            .fold(interval.least, i128::max);
        interval.greatest = upper
            .iter()
            .filter_map(&mut value)
            .fold(interval.greatest, i128::min);
        interval
    }

    /// The ranks that earlier variables leave for a repetition of the current run.
    #[inline]
    pub fn window(&mut self, step: &Step, repetition: usize) -> Option<Window> {
        self.place.step(step.series, repetition);
        let interval = self.bounded(step.range, &step.lower, &step.upper);
        step.lattice
            .window(self.cut(step.var, &step.cutters, interval)?)
    }

    /// The part of `window` that earlier values of the same variable leave, at the current place.
    pub fn chained(&mut self, step: &Step, window: Window) -> Option<Window> {
        if step.chained_lower.is_empty() && step.chained_upper.is_empty() {
            return Some(window);
        }
        step.lattice.window(self.bounded(
            step.lattice.interval(window),
            &step.chained_lower,
            &step.chained_upper,
        ))
    }

    /// Cuts from the ends of `interval` the values of `var` that fail the tests at the current place.
    #[inline]
    pub fn cut(&mut self, var: VarId, tests: &[Test], interval: Interval) -> Option<Interval> {
        if tests.is_empty() {
            return Some(interval);
        }
        shave(interval, &mut |cut| {
            let mut known = |part: &Expr| match part {
                Expr::Value(own) if *own == var => Some(cut),
                Expr::At(_, index) if index.mentions(var) && cut.single().is_none() => {
                    Some(Interval::ALL)
                }
                Expr::At(_, index) if index.mentions(var) => {
                    let at = substitute(part, &Expr::Value(var), &Expr::Const(cut.least));
                    Some(self.interval_of(&at))
                }
                Expr::Find(..) | Expr::Slice(..) | Expr::Has(..) if part.mentions(var) => {
                    Some(Interval::ALL)
                }
                Expr::Find(..)
                | Expr::Slice(..)
                | Expr::Cell(..)
                | Expr::Held(_)
                | Expr::Has(..)
                | Expr::Value(_)
                | Expr::At(..)
                | Expr::Repetition(_)
                | Expr::Total(_) => Some(self.interval_of(part)),
                _ => None,
            };
            tests
                .iter()
                .all(|test| truth_of(test, &mut known) != Some(false))
        })
    }

    fn interval_of(&mut self, expr: &Expr) -> Interval {
        let value = self.place.eval(&self.input, expr);
        value.map_or(Interval::ALL, Interval::point)
    }

    #[inline]
    pub fn rank(&self, step: &Step, repetition: usize) -> i64 {
        step.rank(self.input.column(step.var).stored[repetition])
    }

    #[inline]
    pub fn set(&mut self, step: &Step, repetition: usize, rank: i64) {
        self.input.stored_mut(step.var)[repetition] = step.stored(rank);
    }

    /// Whether the value in a repetition of the current run passes its filters and chained bounds.
    #[inline]
    pub fn accepts(&mut self, step: &Step, repetition: usize) -> bool {
        self.place.step(step.series, repetition);
        if !step
            .filters
            .iter()
            .all(|filter| self.place.test(&self.input, filter) != Some(false))
        {
            return false;
        }
        let value = self.input.value(step.var, repetition).unwrap_or_default();
        self.bounded(Interval::ALL, &step.chained_lower, &step.chained_upper)
            .contains(value)
    }
}
