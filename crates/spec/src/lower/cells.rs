//! Works out what the position letters of one comparison stand for, and refuses those that say more
//! than a rule can: a rule sees one place at a time, so it cannot range over pairs of places.

use super::Scope;
use crate::syntax::{Term, TermKind};
use crate::{SeriesId, SpecError};

const LETTERS: [&str; 3] = ["i", "j", "k"];

/// The series that each letter counts, where a term such as `a[i][j]` settles that.
#[derive(Clone, Copy)]
pub(crate) struct Letters([Option<SeriesId>; LETTERS.len()]);

impl Letters {
    pub const NONE: Self = Self([None; LETTERS.len()]);

    pub fn series(&self, letter: &Term) -> Option<SeriesId> {
        self.0[slot(letter)?]
    }

    /// Whether some letter counts rows, and not the elements of `innermost`.
    pub fn reach_beyond(&self, innermost: SeriesId) -> bool {
        self.0.iter().flatten().any(|&series| series != innermost)
    }
}

fn slot(letter: &Term) -> Option<usize> {
    LETTERS.iter().position(|it| Some(*it) == letter.name())
}

impl Scope<'_> {
    pub(crate) fn letters(&self, terms: &[&Term]) -> Result<Letters, SpecError> {
        let mut mentions = Vec::new();
        terms.iter().for_each(|term| gather(term, &mut mentions));
        let mut used = mentions.iter().filter(|term| self.is_position(term));
        let cell = mentions.iter().find(|term| term.arguments().len() > 1);
        let letters = match cell {
            Some(cell) => self.bind(cell, &mentions)?,
            None => Letters::NONE,
        };
        let first = used.clone().find(|it| letters.series(it).is_some());
        let Some(first) = first.or(used.clone().next()) else {
            return Ok(letters);
        };
        match used.find(|it| it.name() != first.name() && letters.series(it).is_none()) {
            Some(second) => Err(SpecError::at(
                second.span,
                format!("a constraint cannot range over all pairs of positions `{first}` and `{second}`"),
            )
            .help("write `distinct(a)`, `sorted(a)`, `a[i] < a[i+1]` or `max(a) <= min(b)`; for anything else use `[input] validator`")),
            None => Ok(letters),
        }
    }

    /// The letters of `cell`, if nothing else among `mentions` needs another place.
    fn bind(&self, cell: &Term, mentions: &[&Term]) -> Result<Letters, SpecError> {
        let variable = |term: &Term| self.model.named(term.name()?);
        let Some(var) = variable(cell) else {
            return Ok(Letters::NONE);
        };
        let levels = self.model.lineage(self.model.var(var).series);
        let levels: Vec<_> = cell.arguments().iter().rev().zip(levels).collect();
        let (mut letters, mut pinned) = (Letters::NONE, Vec::new());
        for (index, series) in levels.into_iter().rev() {
            if !self.is_position(index) && index.contains(&|part| self.is_position(part)) {
                return Err(SpecError::at(cell.span, "with two indices, each is a position by itself or a fixed place")
                    .help("write `a[i][j]` for every cell, `a[i+1]` for the next in its row, and `a[1][1]` for one cell"));
            }
            match slot(index).filter(|&slot| self.is_position(index) && letters.0[slot].is_none()) {
                Some(slot) => letters.0[slot] = Some(series),
                None => pinned.push(series),
            }
        }
        let spelled = |term: &Term| Vec::from_iter(term.arguments().iter().map(Term::to_string));
        let is_elsewhere = |other: &&&Term| {
            let Some(var) = variable(other) else {
                return false;
            };
            let series = match other.arguments() {
                [] => self.whole(var),
                [index] if !index.contains(&|part| self.is_position(part)) => return false,
                [_] => self.model.var(var).series,
                _ => return spelled(other) != spelled(cell),
            };
            pinned
                .iter()
                .any(|&level| self.model.encloses(level, series))
        };
        match mentions.iter().find(is_elsewhere) {
            Some(other) => Err(SpecError::at(
                other.span,
                format!("one comparison cannot name two cells, as `{cell}` and `{other}` do"),
            )
            .help("`a[i] < a[i+1]` compares neighbours in a row; for anything else, such as symmetry, use `[input] validator` and a suite's `generator`")),
            None => Ok(letters),
        }
    }
}

/// Every name in a term, but for those in totals, which have positions of their own.
fn gather<'t>(term: &'t Term, found: &mut Vec<&'t Term>) {
    match &term.kind {
        TermKind::Name(_) | TermKind::Index(..) => {
            found.push(term);
            term.arguments().iter().for_each(|it| gather(it, found));
        }
        TermKind::Call(name, parts) if parts.len() > 1 || name == "abs" || name == "len" => {
            parts.iter().for_each(|part| gather(part, found));
        }
        TermKind::Abs(inner) | TermKind::Negate(inner) => gather(inner, found),
        TermKind::Binary(_, left, right) => {
            gather(left, found);
            gather(right, found);
        }
        _ => {}
    }
}
