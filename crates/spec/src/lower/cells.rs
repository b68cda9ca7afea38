//! Works out what the position letters of one comparison stand for: a row and a column, or two
//! positions of which the comparison holds for all pairs.

use super::Scope;
use super::position::Position;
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
    /// `a[i][j]`
    pub(crate) fn is_every_cell(&self, term: &Term) -> bool {
        matches!(&term.kind, TermKind::Index(_, indices) if matches!(&indices[..],
            [row, column] if self.is_position(row) && self.is_position(column) && row.name() != column.name()))
    }

    pub(super) fn with_letters(
        &self,
        terms: &[&Term],
        mut position: Position,
    ) -> Result<Position, SpecError> {
        let mentions = mentions(terms);
        let mut cells = mentions.iter().filter(|term| term.arguments().len() > 1);
        let letters_in = |cell: &Term| {
            cell.arguments()
                .iter()
                .filter(|it| self.is_position(it))
                .count()
        };
        if let Some(first) = cells.next() {
            let cell = cells.fold(first, |best, cell| {
                if letters_in(cell) > letters_in(best) {
                    cell
                } else {
                    best
                }
            });
            (position.letters, position.cell) = (self.bind(cell, &mentions)?, spelled(cell));
        }
        let used = mentions.iter().filter(|term| self.is_position(term));
        let mut free: Vec<&str> = used
            .clone()
            .filter(|it| position.letters.series(it).is_none())
            .filter_map(|it| it.name())
            .collect();
        free.sort_unstable();
        free.dedup();
        let has_bound = used.clone().any(|it| position.letters.series(it).is_some());
        match free[..] {
            [] => {}
            [_] if !has_bound => {}
            [first, second] if position.cell.is_empty() => {
                let counted = |letter: &str| {
                    let is_indexed = |term: &&&Term| {
                        term.arguments()
                            .iter()
                            .any(|index| index.contains(&|it| it.name() == Some(letter)))
                    };
                    let var = self.named(mentions.iter().find(is_indexed)?.name()?)?;
                    Some(if self.model.var(var).is_array {
                        self.whole(var)
                    } else {
                        self.model.var(var).series
                    })
                };
                let (Some(one), Some(other)) = (counted(first), counted(second)) else {
                    return Err(self.no_pairs(terms, second));
                };
                // The later list is drawn against the earlier.
                position.series = Some(one.max(other));
                position.other = Some((
                    if other <= one { second } else { first }.to_owned(),
                    one.min(other),
                ));
            }
            [.., last] => return Err(self.no_pairs(terms, last)),
        }
        Ok(position)
    }

    pub(super) fn no_pairs(&self, terms: &[&Term], letter: &str) -> SpecError {
        let found = mentions(terms)
            .into_iter()
            .find(|it| it.name() == Some(letter));
        SpecError::at(found.unwrap_or(terms[0]).span, format!("`{letter}` cannot range over all pairs of positions here"))
.help("a constraint may have two letters, outside totals: a row and a column, or two positions in lists; for anything else use `[input] validator`")
    }

    /// The letters of `cell`, if nothing else among `mentions` needs another place.
    fn bind(&self, cell: &Term, mentions: &[&Term]) -> Result<Letters, SpecError> {
        let variable = |term: &Term| self.named(term.name()?);
        let Some(var) = variable(cell) else {
            return Ok(Letters::NONE);
        };
        let levels = self.model.lineage(self.model.var(var).series);
        let levels: Vec<_> = cell.arguments().iter().rev().zip(levels).collect();
        let (mut letters, mut pinned) = (Letters::NONE, Vec::new());
        for (index, series) in levels.into_iter().rev() {
            if !self.is_position(index)
                && !matches!(index.kind, TermKind::Range(..))
                && index.contains(&|part| self.is_position(part))
            {
                return Err(SpecError::at(cell.span, "with two indices, each is a position by itself or a fixed place")
                    .help("write `a[i][j]` for every cell, `a[i+1]` for the next in its row, and `a[1][1]` for one cell"));
            }
            match slot(index).filter(|&slot| self.is_position(index) && letters.0[slot].is_none()) {
                Some(slot) => letters.0[slot] = Some(series),
                None => pinned.push(series),
            }
        }

        let is_elsewhere = |other: &&&Term| {
            let Some(var) = variable(other) else {
                return false;
            };
            let series = match other.arguments() {
                [] => self.whole(var),
                [index] if !index.contains(&|part| self.is_position(part)) => return false,
                [_] => self.model.var(var).series,
                _ => return false,
            };
            pinned
                .iter()
                .any(|&level| self.model.encloses(level, series))
        };
        match mentions.iter().find(is_elsewhere) {
            Some(other) => Err(SpecError::at(
                other.span,
                format!("beside `{cell}`, `{other}` could be one of two cells"),
            )
            .help("give it both its indices")),
            None => Ok(letters),
        }
    }
}

pub(super) fn spelled(term: &Term) -> Vec<String> {
    term.arguments().iter().map(Term::to_string).collect()
}

fn mentions<'t>(terms: &[&'t Term]) -> Vec<&'t Term> {
    let mut found = Vec::new();
    terms.iter().for_each(|term| gather(term, &mut found));
    found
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
        TermKind::Binary(_, left, right) | TermKind::Range(left, right) => {
            gather(left, found);
            gather(right, found);
        }
        _ => {}
    }
}
