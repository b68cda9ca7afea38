//! The small mistakes that could have been made in a source text. Nothing here runs a program.

mod combined;
mod dialect;
mod integers;
mod numbers;
mod operators;
mod site;
mod slow;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, HashSet};
use std::fmt;
use std::ops::Range;

use cairn_problem::Digest;

pub(crate) use self::combined::{Combined, SELECTOR};
pub(crate) use self::dialect::Dialect;

/// A mistake of the kind that contestants make.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Mistake {
    Comparison,
    OffByOne,
    Constant,
    MinMax,
    Operator,
    Narrowed,
    Statement,
    Condition,
    Modulus,
    LoopOnce,
    StaleEntries,
    NoCompression,
    NoMemo,
    HashTable,
    PlainQueue,
}

impl Mistake {
    /// Whether it is meant to cost time, and leave the answers right.
    pub fn is_slow(self) -> bool {
        self >= Self::StaleEntries
    }
}

impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Comparison => "comparison",
            Self::OffByOne => "off by one",
            Self::Constant => "smaller constant",
            Self::MinMax => "min and max",
            Self::Operator => "operator",
            Self::Narrowed => "narrower type",
            Self::Statement => "dropped statement",
            Self::Condition => "dropped condition",
            Self::Modulus => "dropped modulus",
            Self::LoopOnce => "if for while",
            Self::StaleEntries => "stale entries not skipped",
            Self::NoCompression => "no path compression",
            Self::NoMemo => "no memo or visited mark",
            Self::HashTable => "hash table for tree",
            Self::PlainQueue => "queue for heap",
        })
    }
}

/// The piece of the source round a mutant in which it can be switched on at run time.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Site {
    Expression(Range<usize>),
    Statement(Range<usize>),
    /// A type, an array's size or another constant: it needs a build of its own.
    Fixed,
}

impl Site {
    fn range(&self) -> Option<&Range<usize>> {
        match self {
            Self::Expression(range) | Self::Statement(range) => Some(range),
            Self::Fixed => None,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Mutant {
    pub mistake: Mistake,
    pub span: Range<usize>,
    pub replacement: String,
    pub site: Site,
    /// The code that it may keep from running, and whose mutants it could therefore hide.
    pub shadow: Range<usize>,
}

/// A mutant as people read it: the first line that it changes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub mistake: Mistake,
    pub line: usize,
    pub before: String,
    pub after: String,
    /// How many more lines change.
    pub more_lines: usize,
}

impl Mutant {
    pub fn apply(&self, source: &str) -> String {
        self.apply_within(source, &(0..source.len()))
    }

    fn apply_within(&self, source: &str, range: &Range<usize>) -> String {
        let before = &source[range.start..self.span.start];
        [before, &self.replacement, &source[self.span.end..range.end]].concat()
    }

    pub fn is_switchable(&self) -> bool {
        self.site != Site::Fixed
    }

    /// Whether switching both on in one run could hide either.
    pub fn interferes_with(&self, other: &Self) -> bool {
        self.shadow.start < other.shadow.end && other.shadow.start < self.shadow.end
    }

    /// Tells it from the other mutants of the same source.
    pub fn id(&self) -> String {
        format!("{:?} {}", self.span, self.replacement)
    }

    pub fn edit(&self, source: &str) -> Edit {
        let start = source[..self.span.start].rfind('\n').map_or(0, |at| at + 1);
        let rest = &source[self.span.end..];
        let lines = start..self.span.end + rest.find('\n').unwrap_or(rest.len());
        let mutated = self.apply_within(source, &lines);
        let mut new_lines = mutated.lines();
        let pairs = source[lines].lines();
        let pairs = pairs.map(|old| (old.trim(), new_lines.next().unwrap_or_default().trim()));
        let mut changed = pairs.enumerate().filter(|(_, (old, new))| old != new);
        let (offset, (before, after)) = changed.next().unwrap_or_default();
        Edit {
            mistake: self.mistake,
            line: source[..start].matches('\n').count() + offset + 1,
            before: before.to_owned(),
            after: after.to_owned(),
            more_lines: changed.count(),
        }
    }
}

/// Every mutant of a source, in the order in which to sample them: the kinds of mistake take turns,
/// and within a kind the order is that of a hash, so that any prefix is spread over the source.
pub(crate) fn mutants_of(source: &str, dialect: Dialect) -> Vec<Mutant> {
    let mut seen = HashSet::new();
    let mut mutants = site::collect(source, dialect);
    // Where a slow mutant makes the same edit as another, it is the one that stays.
    mutants.sort_by_key(|it| !it.mistake.is_slow());
    mutants.retain(|it| it.replacement != source[it.span.clone()] && seen.insert(it.id()));
    mutants.sort_by_cached_key(|it| Digest::of(it.id().as_bytes()));
    let mut turns = BTreeMap::new();
    let mut ranked: Vec<_> = (mutants.into_iter())
        .map(|mutant| {
            let turn = turns.entry(mutant.mistake).or_insert(0);
            *turn += 1;
            (*turn, mutant)
        })
        .collect();
    ranked.sort_by_key(|(turn, _)| *turn);
    ranked.into_iter().map(|(_, mutant)| mutant).collect()
}
