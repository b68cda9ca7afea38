//! One input in memory: a column of values per variable, and where each run starts.

use std::ops::Range;

use crate::{Model, SeriesId, VarId};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Input {
    columns: Vec<Column>,
    runs: Vec<Runs>,
}

/// The values of a variable, one per repetition of its series, each less `bias`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Column {
    pub series: SeriesId,
    pub bias: i128,
    pub stored: Vec<i64>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Runs {
    parent: SeriesId,
    /// The run in repetition `p` of the parent is `starts[p]..starts[p + 1]`.
    starts: Vec<usize>,
}

impl Input {
    /// An input with no values yet.
    pub fn blank(model: &Model) -> Self {
        let column = |variable: &crate::Variable| Column {
            series: variable.series,
            bias: variable.bias(),
            stored: Vec::new(),
        };
        let runs = |series: &crate::Series| Runs {
            parent: series.parent,
            starts: vec![0],
        };
        let mut input = Self {
            columns: model.variables.iter().map(column).collect(),
            runs: model.series.iter().map(runs).collect(),
        };
        input.push_run(SeriesId::ROOT, 1);
        input
    }

    #[inline]
    pub fn column(&self, var: VarId) -> &Column {
        &self.columns[var.0]
    }

    #[inline]
    pub fn stored_mut(&mut self, var: VarId) -> &mut Vec<i64> {
        &mut self.columns[var.0].stored
    }

    /// The value in a repetition of the variable's series, if it is there yet.
    #[inline]
    pub fn value(&self, var: VarId, repetition: usize) -> Option<i128> {
        let column = &self.columns[var.0];
        Some(i128::from(*column.stored.get(repetition)?) + column.bias)
    }

    /// How many values all columns hold together.
    pub fn size(&self) -> usize {
        self.columns.iter().map(|column| column.stored.len()).sum()
    }

    #[inline]
    pub fn parent(&self, series: SeriesId) -> SeriesId {
        self.runs[series.0].parent
    }

    /// How many repetitions the series has in all its runs.
    pub fn repetitions(&self, series: SeriesId) -> usize {
        self.runs[series.0].starts.last().copied().unwrap_or(0)
    }

    pub fn run_count(&self, series: SeriesId) -> usize {
        self.runs[series.0].starts.len() - 1
    }

    /// The run that lies in a repetition of the parent; empty if it is not there yet.
    #[inline]
    pub fn run(&self, series: SeriesId, parent: usize) -> Range<usize> {
        match self.runs[series.0].starts.get(parent..parent + 2) {
            Some(&[start, end]) => start..end,
            _ => 0..0,
        }
    }

    /// The repetitions of `series` within one repetition of `scope`, which encloses it.
    pub fn within(&self, series: SeriesId, scope: SeriesId, repetition: usize) -> Range<usize> {
        if series == scope {
            return repetition..repetition + 1;
        }
        let parents = self.within(self.parent(series), scope, repetition);
        let starts = &self.runs[series.0].starts;
        let start_of = |parent: usize| starts[parent.min(starts.len() - 1)];
        start_of(parents.start)..start_of(parents.end)
    }

    /// The repetition of the parent in which this repetition lies.
    pub fn owner(&self, series: SeriesId, repetition: usize) -> usize {
        self.runs[series.0]
            .starts
            .partition_point(|&start| start <= repetition)
            - 1
    }

    /// The character codes of the string in a repetition of the series round it.
    pub fn string(&self, characters: VarId, repetition: usize) -> Option<&[i64]> {
        let column = &self.columns[characters.0];
        let is_there = repetition < self.run_count(column.series);
        column
            .stored
            .get(self.run(column.series, repetition))
            .filter(|_| is_there)
    }

    pub fn push_run(&mut self, series: SeriesId, length: usize) {
        let end = self.repetitions(series) + length;
        self.runs[series.0].starts.push(end);
    }

    /// Adds a repetition to the last run, and returns it.
    pub(crate) fn grow_run(&mut self, series: SeriesId) -> usize {
        let repetition = self.repetitions(series);
        if let Some(end) = self.runs[series.0].starts.last_mut() {
            *end += 1;
        }
        repetition
    }

    pub fn clear_runs(&mut self, series: SeriesId) {
        self.keep_runs(series, 0);
    }

    /// Drops all but the first `count` runs. The columns are left as they are.
    pub fn keep_runs(&mut self, series: SeriesId, count: usize) {
        self.runs[series.0].starts.truncate(count + 1);
    }

    pub(crate) fn series_count(&self) -> usize {
        self.runs.len()
    }
}
