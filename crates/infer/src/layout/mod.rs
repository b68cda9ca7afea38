//! Finds the layout that reads the tests.

mod columns;
mod count;
mod names;
mod read;
mod search;
mod shape;

pub(crate) use columns::{Column, Sort};
pub(crate) use names::{Named, Variable};
pub(crate) use read::completed;

use crate::{Tests, Unexplained};
use count::Count;
use search::Search;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Node {
    Line(Shape),
    /// Lines that each start with a literal.
    OneOf(Vec<(Vec<u8>, Shape)>),
    Repeat(Times, Vec<Node>),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Times {
    Counted(Count),
    Until(Vec<u8>),
    UntilEnd,
}

/// So many single values, and then the rest of the line.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Shape {
    singles: usize,
    rest: Rest,
}

#[derive(Clone, Debug, PartialEq)]
enum Rest {
    Nothing,
    Array(Count),
    /// An array of as many values as there are.
    Uncounted,
    Text,
}

impl Node {
    /// A column is a variable. They are numbered in the order of the layout.
    fn columns(&self) -> usize {
        match self {
            Self::Line(shape) => shape.columns(),
            Self::OneOf(lines) => lines.iter().map(|it| it.1.columns()).sum(),
            Self::Repeat(times, body) => {
                usize::from(!matches!(times, Times::Counted(_)))
                    + body.iter().map(Self::columns).sum::<usize>()
            }
        }
    }
}

impl Shape {
    /// An uncounted array's length is a column too.
    fn columns(&self) -> usize {
        self.singles
            + match self.rest {
                Rest::Nothing => 0,
                Rest::Array(_) | Rest::Text => 1,
                Rest::Uncounted => 2,
            }
    }
}

pub(crate) struct Found {
    pub nodes: Vec<Node>,
    pub columns: Vec<Column>,
    /// The tests that it reads, the smallest first.
    pub readable: Vec<usize>,
    pub unexplained: Option<Unexplained>,
}

const SAMPLE_TESTS: usize = 24;
const SAMPLE_BYTES: u64 = 200_000;
const MAX_ROUNDS: usize = 8;

pub(crate) fn find<T: Tests>(tests: &T) -> Result<Found, T::Error> {
    let sizes = tests.sizes();
    let mut order: Vec<usize> = (0..sizes.len()).collect();
    order.sort_by_key(|&it| sizes[it]);
    let small = order
        .partition_point(|&it| sizes[it] <= SAMPLE_BYTES / 16)
        .max(order.len().min(3));
    // Spread over the small tests, as the very smallest are often alike.
    let sampled = order[..small]
        .iter()
        .step_by(small.div_ceil(SAMPLE_TESTS).max(1));
    let mut sample: Vec<Vec<u8>> = sampled
        .map(|&it| tests.read(it))
        .collect::<Result<_, _>>()?;

    let mut best: Option<Found> = None;
    for is_loose in [false, true] {
        for _ in 0..MAX_ROUNDS {
            let whole = Search::new(is_loose).run(&sample.iter().collect::<Vec<_>>());
            let is_final = whole.is_err();
            // One damaged test in the sample must not hide what the others agree on.
            let half = |first: usize| {
                Search::new(is_loose)
                    .run(&sample.iter().skip(first).step_by(2).collect::<Vec<_>>())
                    .ok()
            };
            let layouts = match whole {
                Ok(nodes) => vec![nodes],
                Err(start) => (0..2)
                    .filter(|_| sample.len() >= 4)
                    .filter_map(half)
                    .chain([start])
                    .collect(),
            };
            let mut next = None;
            for nodes in layouts {
                let found = read_all(tests, &order, nodes)?;
                match &found.unexplained {
                    Some(unexplained) => next = Some(unexplained.test),
                    None => return Ok(found),
                }
                best = best
                    .filter(|it| it.readable.len() >= found.readable.len().max(1))
                    .or(Some(found));
            }
            match next.filter(|_| !is_final) {
                Some(test) => sample.push(tests.read(test)?),
                None => break,
            }
        }
        // A layout that leaves lengths open would read a damaged test too, and be wrong for all.
        if best
            .as_ref()
            .is_some_and(|it| it.readable.len() >= 3 && 5 * it.readable.len() >= 4 * order.len())
        {
            break;
        }
    }
    best.map_or_else(|| read_all(tests, &order, Vec::new()), Ok)
}

fn read_all<T: Tests>(tests: &T, order: &[usize], nodes: Vec<Node>) -> Result<Found, T::Error> {
    let blank = vec![Column::default(); nodes.iter().map(Node::columns).sum()];
    let (mut columns, mut readable, mut first) = (blank.clone(), Vec::new(), None);
    let mut of_unread = blank;
    for &test in order {
        let (text, mut with_it) = (tests.read(test)?, columns.clone());
        match read::whole(&nodes, &text, &mut with_it) {
            Ok(()) => {
                columns = with_it;
                readable.push(test);
            }
            Err(offset) => {
                first.get_or_insert((test, offset));
                of_unread = with_it;
            }
        }
    }
    Ok(Found {
        nodes,
        columns: if readable.is_empty() {
            of_unread
        } else {
            columns
        },
        unexplained: first.map(|(test, offset)| Unexplained {
            test,
            offset,
            read: readable.len(),
        }),
        readable,
    })
}
