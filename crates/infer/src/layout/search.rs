//! Searches for the simplest layout, by extending the cheapest start that all tests of a sample share.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use super::count::{Count, Earlier};
use super::read::{Cursor, tokens};
use super::shape::{LOOSE_COST, explain};
use super::{Node, Times};

/// In bytes read; or in readings of the sample, if that is more.
const MAX_WORK: usize = 150_000_000;
const MAX_READINGS: usize = 100;
const MAX_STARTS: usize = 3_000;
const MAX_NODES: usize = 14;
/// Of a block that is a few plain lines.
const MAX_LINES: usize = 4;
/// So many repetitions of a block are looked at to explain its lines.
const MAX_REPETITIONS: usize = 60;
/// How many starts are tried as the body of a block that has blocks of its own, by its depth.
const MAX_BODIES: [usize; 2] = [120, 12];

pub(super) struct Search {
    /// Whether a length may be left open.
    is_loose: bool,
    /// Whether blocks may have blocks of their own.
    may_nest: bool,
    work: usize,
    budget: usize,
}

/// The start of a layout, or of a block, and where it leaves each cursor.
#[derive(Clone)]
struct Start<'t> {
    nodes: Vec<Node>,
    cursors: Vec<Cursor<'t>>,
    cost: u32,
}

impl Search {
    pub fn new(is_loose: bool) -> Self {
        Self {
            is_loose,
            may_nest: false,
            work: 0,
            budget: MAX_WORK,
        }
    }

    /// The error is the start that explains most.
    pub fn run(&mut self, sample: &[&Vec<u8>]) -> Result<Vec<Node>, Vec<Node>> {
        let bytes: usize = sample.iter().map(|it| it.len()).sum();
        self.budget = (bytes * MAX_READINGS).clamp(MAX_WORK, 4 * MAX_WORK);
        // Any block of short lines may be taken for test cases, and trying that can use up all the work.
        let flat = self.cheapest(sample, u32::MAX);
        // But several blocks in a row can fit a few small tests that have test cases.
        let is_plain = |nodes: &[Node]| {
            nodes
                .iter()
                .filter(|it| matches!(it, Node::Repeat(..)))
                .count()
                < 3
        };
        let to_beat = match &flat {
            Ok((nodes, _)) if is_plain(nodes) => return Ok(nodes.clone()),
            Ok((_, cost)) => *cost,
            Err(_) => u32::MAX,
        };
        (self.may_nest, self.work) = (true, 0);
        let nested = self.cheapest(sample, to_beat);
        nested
            .or_else(|start| flat.map_err(|_| start))
            .map(|it| it.0)
    }

    /// With its cost, which is below `to_beat`.
    fn cheapest(
        &mut self,
        sample: &[&Vec<u8>],
        to_beat: u32,
    ) -> Result<(Vec<Node>, u32), Vec<Node>> {
        let (mut found, mut furthest) = (None, (0, Vec::new()));
        self.each_start(
            sample.iter().map(|it| Cursor::new(it)).collect(),
            0,
            MAX_STARTS,
            &mut |_, start| {
                if start.cost >= to_beat {
                    return false;
                }
                let read = start.cursors.iter().map(|it| it.offset).sum();
                if start.cursors.iter().all(|it| it.rest().is_empty()) {
                    found = Some((start.nodes.clone(), start.cost));
                } else if read > furthest.0 {
                    furthest = (read, start.nodes.clone());
                }
                found.is_none()
            },
        );
        found.ok_or(furthest.1)
    }

    /// Visits the starts from the cheapest on, while `visit` returns true.
    fn each_start<'t>(
        &mut self,
        cursors: Vec<Cursor<'t>>,
        depth: usize,
        most: usize,
        visit: &mut dyn FnMut(&mut Self, &Start<'t>) -> bool,
    ) {
        let mut starts = vec![Start {
            nodes: Vec::new(),
            cursors,
            cost: 0,
        }];
        let (mut queue, mut seen) = (BinaryHeap::from([Reverse((0, 0))]), HashSet::new());
        while let Some(Reverse((_, place))) = queue.pop() {
            let start = starts[place].clone();
            let state: Vec<_> = start
                .cursors
                .iter()
                .map(|it| (it.offset, it.earlier.len()))
                .collect();
            if !seen.insert(state) {
                continue;
            }
            if (place > 0 && !visit(self, &start)) || seen.len() > most || self.work > self.budget {
                return;
            }
            if start.nodes.len() == MAX_NODES >> depth {
                continue;
            }
            for (node, cost, cursors) in self.next_nodes(&start.cursors, depth) {
                let (nodes, cost) = (
                    [start.nodes.clone(), vec![node]].concat(),
                    start.cost + cost,
                );
                queue.push(Reverse((cost, starts.len())));
                starts.push(Start {
                    nodes,
                    cursors,
                    cost,
                });
            }
        }
    }

    fn next_nodes<'t>(
        &mut self,
        cursors: &[Cursor<'t>],
        depth: usize,
    ) -> Vec<(Node, u32, Vec<Cursor<'t>>)> {
        let mut found = Vec::new();
        if cursors.iter().all(|it| it.rest().is_empty()) {
            return found;
        }
        for (node, cost) in self.explain(cursors) {
            found.extend(self.after(cursors, &node).map(|after| (node, cost, after)));
        }
        let left = Vec::from_iter(
            cursors
                .iter()
                .map(|it| memchr::memchr_iter(b'\n', it.rest()).count()),
        );
        for (times, cost) in self.repetitions(cursors, &left, depth) {
            let mut add = |search: &mut Self, body: Vec<Node>, body_cost: u32| {
                let node = Node::Repeat(times.clone(), body);
                found.extend(
                    search
                        .after(cursors, &node)
                        .map(|after| (node, 2 + cost + body_cost, after)),
                );
            };
            // Empty lines at the end are not there to be counted.
            let has_room = |lines: &usize| match &times {
                Times::Counted(count) => cursors.iter().zip(&left).all(|(it, left)| {
                    count
                        .of(&it.earlier)
                        .is_some_and(|it| it * lines <= left + lines)
                }),
                _ => true,
            };
            for lines in (1..=MAX_LINES).filter(has_room) {
                if let Some((body, cost)) = self.plain_body(cursors, &times, lines) {
                    add(self, body, cost);
                }
            }
            if !self.may_nest {
                continue;
            }
            // Blocks within blocks are test cases, which come once and are counted plainly.
            let firsts = starts_of_blocks(cursors, &times, 0);
            let may_nest = matches!(
                times,
                Times::Counted(Count::Near(_, 0)) | Times::Until(_) | Times::UntilEnd
            );
            if let Some(&most) = MAX_BODIES
                .get(depth)
                .filter(|_| may_nest && firsts.iter().all(|it| is_heading(it.line())))
            {
                self.each_start(firsts, depth + 1, most, &mut |search, start| {
                    if matches!(start.nodes[0], Node::Line(_))
                        && start.nodes.iter().any(|it| matches!(it, Node::Repeat(..)))
                    {
                        add(search, start.nodes.clone(), start.cost);
                    }
                    true
                });
            }
        }
        found
    }

    /// The ways in which a block that starts here may be counted, with their costs. `lines` are left.
    fn repetitions(
        &mut self,
        cursors: &[Cursor],
        lines: &[usize],
        depth: usize,
    ) -> Vec<(Times, u32)> {
        let (mut ways, mut seen) = (Vec::new(), HashSet::new());
        self.work += cursors.iter().map(|it| it.rest().len() / 16).sum::<usize>();
        let is_fixed = depth == 0 && lines[0] > MAX_LINES && lines.iter().all(|&it| it == lines[0]);
        let fixed = is_fixed.then_some((Count::Fixed(lines[0] as i64), 7));
        for (count, cost) in Count::candidates(&cursors[0].earlier)
            .into_iter()
            .chain(fixed)
            // Blocks are rarely counted so, and every further way lets more nonsense fit.
            .filter(|it| {
                !matches!(
                    (it.0, depth),
                    (Count::Half(_), _) | (Count::Twice(_, -2), 1..)
                )
            })
        {
            let counts: Option<Vec<usize>> = cursors
                .iter()
                .zip(lines)
                .map(|(it, &left)| count.of(&it.earlier).filter(|&it| it <= left + 1))
                .collect();
            if counts.is_some_and(|counts| counts.iter().any(|&it| it > 0) && seen.insert(counts)) {
                // More often these are two parts that only look alike, such as a pattern and a grid.
                let is_joined = matches!(count, Count::Near(_, 1) | Count::Sum(..));
                ways.push((Times::Counted(count), cost + if is_joined { 6 } else { 0 }));
            }
        }
        if depth == 0 {
            let last = last_line(cursors[0].rest());
            let is_sentinel = tokens(last).all(|it| {
                it.len() <= 8
                    && (matches!(it, b"0" | b"-1") || !it[0].is_ascii_digit())
                    && !it.contains(&b'"')
            });
            let ends_all =
                !last.is_empty() && cursors.iter().all(|it| last_line(it.rest()) == last);
            ways.extend((is_sentinel && ends_all).then(|| (Times::Until(last.to_vec()), 6)));
            ways.extend(self.is_loose.then_some((Times::UntilEnd, LOOSE_COST)));
        }
        ways
    }

    /// A block of so many lines, each explained by many of its repetitions at once.
    fn plain_body(
        &mut self,
        cursors: &[Cursor],
        times: &Times,
        lines: usize,
    ) -> Option<(Vec<Node>, u32)> {
        let (mut blocks, mut body, mut total) =
            (starts_of_blocks(cursors, times, lines), Vec::new(), 0);
        for _ in 0..lines {
            let (node, cost) = self.explain(&blocks).into_iter().next()?;
            // Any text at all is lines of any length up to its end.
            if !matches!(times, Times::Counted(_))
                && cost > LOOSE_COST
                && !matches!(node, Node::OneOf(_))
            {
                return None;
            }
            blocks = self.after(&blocks, &node)?;
            total += cost;
            body.push(node);
        }
        Some((body, total))
    }

    fn explain(&mut self, cursors: &[Cursor]) -> Vec<(Node, u32)> {
        self.work += cursors
            .iter()
            .map(|it| it.line().len() + 200)
            .sum::<usize>();
        explain(cursors, self.is_loose)
    }

    fn after<'t>(&mut self, cursors: &[Cursor<'t>], node: &Node) -> Option<Vec<Cursor<'t>>> {
        let read = |cursor: &Cursor<'t>| {
            let mut after = cursor.clone();
            let outcome = after.read(std::slice::from_ref(node), &mut []);
            self.work += after.offset - cursor.offset + 50;
            outcome.map(|()| after)
        };
        cursors.iter().map(read).collect()
    }
}

/// A cursor inside each repetition of a block of so many lines; with 0 lines, inside only the first.
fn starts_of_blocks<'t>(cursors: &[Cursor<'t>], times: &Times, lines: usize) -> Vec<Cursor<'t>> {
    let mut starts = Vec::new();
    for cursor in cursors {
        let count = match times {
            Times::Counted(count) => count.of(&cursor.earlier).unwrap_or(0),
            _ => usize::MAX,
        };
        let mut next = cursor.clone();
        for done in 0..count.min(if lines == 0 { 1 } else { 50 * MAX_REPETITIONS }) {
            let is_over = match times {
                Times::Counted(_) => false,
                Times::Until(sentinel) => next.line() == sentinel || next.rest().is_empty(),
                Times::UntilEnd => next.rest().is_empty(),
            };
            if is_over {
                break;
            }
            // Further on, only a line with a new number of values tells anything.
            let values = |it: &Cursor| memchr::memchr_iter(b' ', it.line()).count();
            if done < MAX_REPETITIONS
                || starts
                    .iter()
                    .rev()
                    .take(8)
                    .all(|it| values(it) != values(&next))
            {
                let mut start = next.clone();
                start.earlier.push(Earlier::Position(done as i64 + 1));
                starts.push(start);
            }
            (0..lines).for_each(|_| _ = next.skip_line());
        }
    }
    starts
}

/// A line that can start a test case.
fn is_heading(line: &[u8]) -> bool {
    line.len() < 100 && tokens(line).count() <= 6
}

fn last_line(text: &[u8]) -> &[u8] {
    let text = text.strip_suffix(b"\n").unwrap_or(text);
    &text[memchr::memrchr(b'\n', text).map_or(0, |it| it + 1)..]
}
