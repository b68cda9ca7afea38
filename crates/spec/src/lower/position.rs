//! Decides which series `i` counts in a comparison.

use super::Scope;
use super::cells::Letters;
use crate::syntax::{Names, Term, TermKind};
use crate::{Kind, SeriesId, SpecError, VarId};

#[derive(Clone)]
pub(crate) struct Position {
    pub series: Option<SeriesId>,
    /// Something is indexed by `i`, so that `i` is the position even if a variable has that name.
    pub is_index: bool,
    pub letters: Letters,
    /// The indices of the cell that the comparison is about. Any other cell is read from there.
    pub cell: Vec<String>,
    /// In a comparison about all pairs, the second letter and the series that it counts.
    pub other: Option<(String, SeriesId)>,
}

impl Position {
    pub const NONE: Self = Self {
        series: None,
        is_index: false,
        letters: Letters::NONE,
        cell: Vec::new(),
        other: None,
    };
}

impl Scope<'_> {
    /// Whether an index is just the position: `i`, or a statement's other usual letters.
    pub(crate) fn is_position(&self, term: &Term) -> bool {
        matches!(&term.kind, TermKind::Name(name) if name == "i" || (matches!(name.as_str(), "j" | "k") && !self.is_declared(name)))
    }

    pub(crate) fn position(&self, terms: &[&Term]) -> Result<Position, SpecError> {
        let position = self.position_with_pairs(terms)?;
        match &position.other {
            Some((letter, _)) => Err(self.no_pairs(terms, letter)),
            None => Ok(position),
        }
    }

    pub(crate) fn position_with_pairs(&self, terms: &[&Term]) -> Result<Position, SpecError> {
        let mut found = Vec::new();
        terms.iter().for_each(|term| self.collect(term, &mut found));
        let is_index = found.iter().any(|&(indexed, _)| indexed);
        let series = found.into_iter().max().map(|(_, series)| series);
        let series = series.filter(|&series| series != SeriesId::ROOT);
        self.with_letters(
            terms,
            Position {
                series,
                is_index,
                ..Position::NONE
            },
        )
    }

    /// The series in which a string as a whole, or any other variable, has one value.
    pub(crate) fn whole(&self, var: VarId) -> SeriesId {
        let variable = self.model.var(var);
        match variable.kind {
            Kind::Character { .. } => self.model.parent(variable.series),
            _ => variable.series,
        }
    }

    /// Notes the series of each variable outside totals, and whether it is indexed by `i`.
    fn collect(&self, term: &Term, found: &mut Vec<(bool, SeriesId)>) {
        let var = term.name().and_then(|name| self.named(name));
        match (&term.kind, var) {
            (TermKind::Name(_), Some(var)) => found.push((false, self.whole(var))),
            (TermKind::Index(_, indices), Some(var)) => {
                let is_indexed = |index: &Term| index.contains(&|part| self.is_position(part));
                let variable = self.model.var(var);
                let is_whole_string = variable.is_array && indices.len() == 1;
                if indices.last().is_some_and(is_indexed) {
                    found.push((
                        true,
                        if is_whole_string {
                            self.whole(var)
                        } else {
                            variable.series
                        },
                    ));
                }
                indices
                    .iter()
                    .filter(|index| !is_indexed(index))
                    .for_each(|index| self.collect(index, found));
            }
            (TermKind::Call(name, parts), _)
                if name != "sum" && (parts.len() > 1 || name == "abs") =>
            {
                parts.iter().for_each(|part| self.collect(part, found));
            }
            (TermKind::Call(name, parts), _) if name == "len" => {
                self.collect_measured(&parts[0], found)
            }
            (TermKind::Call(..) | TermKind::Count(_), _) => term.walk(&mut |part| {
                if part.is_slice() && part.contains(&|it| self.is_position(it)) {
                    self.collect(part, found);
                }
            }),
            (TermKind::Abs(inner), _) => self.collect_measured(inner, found),
            (TermKind::Negate(inner), _) => self.collect(inner, found),
            (TermKind::Binary(_, left, right), _) => {
                self.collect(left, found);
                self.collect(right, found);
            }
            _ => {}
        }
    }

    /// In `|s_i|` the index picks a string and not a character.
    fn collect_measured(&self, term: &Term, found: &mut Vec<(bool, SeriesId)>) {
        match term
            .name()
            .filter(|name| self.is_string(name))
            .and_then(|name| self.named(name))
        {
            Some(var) => found.push((matches!(term.kind, TermKind::Index(..)), self.whole(var))),
            None => self.collect(term, found),
        }
    }
}
