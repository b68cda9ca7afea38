//! Explains lines that stand at one place of a layout.

use std::collections::BTreeMap;

use super::columns::number;
use super::count::{Count, Earlier};
use super::read::{Cursor, as_earlier, tokens};
use super::{Node, Rest, Shape};

/// More values than this on a line are an array.
const MAX_SINGLES: usize = 8;
const MAX_BEFORE_REST: usize = 3;
const MAX_CHOICES: usize = 10;
/// Of a length that the input does not give.
pub(super) const LOOSE_COST: u32 = 12;

struct Line<'t> {
    /// The first few.
    tokens: Vec<&'t [u8]>,
    count: usize,
    has_words: bool,
    /// The earlier values, and then the first of its own.
    earlier: Vec<Earlier>,
    inherited: usize,
}

impl<'t> Line<'t> {
    fn new(cursor: &Cursor<'t>, skipped: usize) -> Self {
        let all = || tokens(cursor.line()).skip(skipped);
        let tokens: Vec<_> = all().take(MAX_SINGLES).collect();
        Self {
            count: all().count(),
            has_words: all().take(64).any(|it| number(it).is_none()),
            earlier: cursor
                .earlier
                .iter()
                .copied()
                .chain(tokens.iter().map(|it| as_earlier(it)))
                .collect(),
            inherited: cursor.earlier.len(),
            tokens,
        }
    }
}

/// The ways to read the cursors' next lines, with their costs, the simplest first.
pub(super) fn explain(cursors: &[Cursor], is_loose: bool) -> Vec<(Node, u32)> {
    let lines: Vec<Line> = cursors.iter().map(|it| Line::new(it, 0)).collect();
    let mut ways: Vec<_> = shapes(&lines, is_loose)
        .into_iter()
        .map(|(shape, cost)| (Node::Line(shape), cost))
        .collect();
    let is_in_block = cursors.first().is_some_and(|it| {
        it.earlier
            .iter()
            .any(|it| matches!(it, Earlier::Position(_)))
    });
    if is_in_block && ways.iter().all(|it| it.1 > MAX_SINGLES as u32) {
        ways.extend(choice(cursors, &lines));
    }
    ways.sort_by_key(|it| it.1);
    ways.truncate(2);
    ways
}

fn shapes(lines: &[Line], is_loose: bool) -> Vec<(Shape, u32)> {
    let Some(first) = lines.first() else {
        return Vec::new();
    };
    let (is_fixed, fewest) = (
        lines.iter().all(|it| it.count == first.count),
        lines.iter().map(|it| it.count).min().unwrap_or(0),
    );
    // A number and a word at one place are seldom one variable.
    let mixed = |singles: usize| {
        let is_mixed = |&at: &usize| {
            let is_word = |line: &Line| {
                line.tokens[at]
                    .iter()
                    .any(|it| !b"0123456789-.".contains(it))
            };
            lines.iter().any(is_word) && lines.iter().any(|it| number(it.tokens[at]).is_some())
        };
        (0..singles).filter(is_mixed).count() as u32 * 5
    };
    let mut ways = Vec::new();
    let mut add = |singles: usize, rest, cost: u32| {
        ways.push((
            Shape { singles, rest },
            2 + singles as u32 + mixed(singles) + cost,
        ))
    };
    match first.count {
        _ if !is_fixed => {}
        0..=MAX_SINGLES => add(first.count, Rest::Nothing, 0),
        count => add(0, Rest::Array(Count::Fixed(count as i64)), 7),
    }
    for singles in 0..=fewest.min(MAX_BEFORE_REST) {
        let fits = |count: Count| {
            lines.iter().all(|it| {
                count.of(&it.earlier[..it.inherited + singles]) == Some(it.count - singles)
            })
        };
        let counted = Count::candidates(&first.earlier[..first.inherited + singles])
            .into_iter()
            .find(|it| fits(it.0));
        // A length that never varies may be so by chance.
        if let Some((count, cost)) = counted.filter(|_| lines.iter().any(|it| it.count > singles)) {
            add(
                singles,
                Rest::Array(count),
                1 + cost + if is_fixed { 1 + singles as u32 } else { 0 },
            );
            break;
        }
    }
    let numbers = (0..fewest.saturating_sub(1).min(MAX_BEFORE_REST))
        .take_while(|&at| lines.iter().all(|it| number(it.tokens[at]).is_some()))
        .count();
    let wordy = lines.iter().filter(|it| it.has_words).count();
    if !is_fixed && fewest > 0 && 10 * wordy >= 9 * lines.len() {
        add(numbers, Rest::Text, 14);
    } else if is_loose && !is_fixed && wordy == 0 {
        add(0, Rest::Uncounted, LOOSE_COST);
    }
    ways.sort_by_key(|it| it.1);
    ways
}

/// Kinds of line that a few first tokens tell apart.
fn choice(cursors: &[Cursor], lines: &[Line]) -> Option<(Node, u32)> {
    let mut kinds: BTreeMap<&[u8], Vec<Line>> = BTreeMap::new();
    for (cursor, line) in cursors.iter().zip(lines) {
        let literal = *line
            .tokens
            .first()
            .filter(|it| it.len() <= 24 && !it.contains(&b'"'))?;
        kinds.entry(literal).or_default().push(Line::new(cursor, 1));
        if kinds.len() > MAX_CHOICES {
            return None;
        }
    }
    if kinds.len() < 2 || 3 * kinds.len() > 2 * lines.len() {
        return None;
    }
    let explained = kinds.iter().map(|(literal, lines)| {
        shapes(lines, false)
            .into_iter()
            .next()
            .map(|(shape, cost)| ((literal.to_vec(), shape), cost))
    });
    let (lines, costs): (Vec<_>, Vec<u32>) =
        explained.collect::<Option<Vec<_>>>()?.into_iter().unzip();
    let cost = 2 + lines.len() as u32 + costs.into_iter().max()?;
    Some((Node::OneOf(lines), cost))
}
