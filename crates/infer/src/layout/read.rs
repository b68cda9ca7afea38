//! Reads a test by a layout that has no names or types yet.

use super::columns::{Column, integer};
use super::count::Earlier;
use super::{Node, Rest, Shape, Times};

/// So many empty lines, for arrays of length 0, may have been stripped from the end of a test.
const MAX_STRIPPED: usize = 16;

#[derive(Clone)]
pub(super) struct Cursor<'t> {
    text: &'t [u8],
    /// Beyond the text's length, it counts the stripped lines that were read.
    pub offset: usize,
    pub earlier: Vec<Earlier>,
}

pub(super) fn tokens(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split(|&it| it == b' ').filter(|it| !it.is_empty())
}

pub(super) fn as_earlier(token: &[u8]) -> Earlier {
    integer(token).map_or(Earlier::Other, Earlier::Number)
}

impl<'t> Cursor<'t> {
    pub fn new(text: &'t [u8]) -> Self {
        Self {
            text,
            offset: 0,
            earlier: Vec::new(),
        }
    }

    pub fn rest(&self) -> &'t [u8] {
        self.text.get(self.offset..).unwrap_or_default()
    }

    pub fn line(&self) -> &'t [u8] {
        let rest = self.rest();
        &rest[..memchr::memchr(b'\n', rest).unwrap_or(rest.len())]
    }

    /// `false` if no line is left.
    pub fn skip_line(&mut self) -> bool {
        self.offset += self.line().len() + 1;
        self.offset <= self.text.len() + MAX_STRIPPED
    }

    /// Stops at the line that does not fit. `columns` may be empty, or else has those of `nodes`.
    pub fn read(&mut self, nodes: &[Node], mut columns: &mut [Column]) -> Option<()> {
        for node in nodes {
            let own = if columns.is_empty() {
                0
            } else {
                node.columns()
            };
            let (own, later) = columns.split_at_mut(own);
            columns = later;
            match node {
                Node::Line(shape) => self.read_line(shape, self.line(), own)?,
                Node::OneOf(lines) => self.read_choice(lines, own)?,
                Node::Repeat(times, body) => self.repeat(times, body, own)?,
            }
        }
        Some(())
    }

    fn read_choice(&mut self, lines: &[(Vec<u8>, Shape)], columns: &mut [Column]) -> Option<()> {
        let (line, known) = (self.line(), self.earlier.len());
        let literal = tokens(line).next()?;
        let place = lines.iter().position(|it| it.0 == literal)?;
        let before: usize = lines[..place].iter().map(|it| it.1.columns()).sum();
        self.read_line(
            &lines[place].1,
            &line[literal.len()..],
            columns.get_mut(before..).unwrap_or_default(),
        )?;
        self.earlier.truncate(known);
        Some(())
    }

    fn repeat(&mut self, times: &Times, body: &[Node], columns: &mut [Column]) -> Option<()> {
        let count = match times {
            Times::Counted(count) => Some(count.of(&self.earlier)?),
            _ => None,
        };
        let (counter, columns) =
            columns.split_at_mut(usize::from(count.is_none()).min(columns.len()));
        let (known, mut done) = (self.earlier.len(), 0);
        while match times {
            Times::Counted(_) => Some(done) != count,
            Times::Until(sentinel) => self.line() != sentinel,
            Times::UntilEnd => !self.rest().is_empty(),
        } {
            done += 1;
            self.earlier.push(Earlier::Position(done as i64));
            self.read(body, columns)?;
            self.earlier.truncate(known);
        }
        counter
            .iter_mut()
            .for_each(|it| it.add_number(done as i128));
        (!matches!(times, Times::Until(_)) || self.skip_line()).then_some(())
    }

    fn read_line(&mut self, shape: &Shape, line: &[u8], columns: &mut [Column]) -> Option<()> {
        let (mut tokens, mut taken) = (tokens(line), usize::from(line.starts_with(b" ")));
        for single in 0..shape.singles {
            let token = tokens.next()?;
            let value = as_earlier(token);
            if let Some(column) = columns.get_mut(single) {
                self.note(column, token);
                if let (Some(&Earlier::Number(before)), Earlier::Number(own), 1..) =
                    (self.earlier.last(), value, single)
                {
                    column.has_fallen |= own < before;
                }
            }
            self.earlier.push(value);
            taken += token.len() + 1;
        }
        let rest = columns.get_mut(shape.singles..).unwrap_or_default();
        let mut read_array = |column: Option<&mut Column>| match column {
            Some(column) => tokens.by_ref().map(|it| column.add(it)).count(),
            None => tokens.by_ref().count(),
        };
        match &shape.rest {
            Rest::Nothing => (read_array(None) == 0).then_some(())?,
            Rest::Array(count) => {
                (Some(read_array(rest.first_mut())) == count.of(&self.earlier)).then_some(())?
            }
            Rest::Uncounted => {
                let count = read_array(rest.get_mut(1));
                rest.iter_mut()
                    .take(1)
                    .for_each(|it| it.add_number(count as i128));
            }
            Rest::Text => {
                let text = line.get(taken..).filter(|it| !it.is_empty())?;
                rest.iter_mut().take(1).for_each(|it| it.add(text));
            }
        }
        self.skip_line().then_some(())
    }

    fn note(&self, column: &mut Column, token: &[u8]) {
        column.add(token);
        for (place, value) in self.earlier.iter().take(64).enumerate() {
            column.unlike_lengths |=
                u64::from(*value != Earlier::Number(token.len() as i64)) << place;
        }
    }
}

/// The error is the offset of the line that does not fit.
pub(super) fn whole(nodes: &[Node], text: &[u8], columns: &mut [Column]) -> Result<(), usize> {
    let mut cursor = Cursor::new(text);
    match cursor.read(nodes, columns) {
        Some(()) if cursor.rest().is_empty() => Ok(()),
        _ => Err(cursor.offset.min(text.len())),
    }
}

/// The text with the empty lines at its end that the layout needs.
pub(crate) fn completed(nodes: &[Node], mut text: Vec<u8>) -> Vec<u8> {
    let has_array = |shape: &Shape| shape.singles == 0;
    let may_be_empty = |nodes: &[Node]| {
        let mut last = nodes.last();
        while let Some(Node::Repeat(_, body)) = last {
            last = body.last();
        }
        matches!(last, Some(Node::Line(shape)) if has_array(shape))
    };
    if (1..=nodes.len()).any(|end| may_be_empty(&nodes[..end])) {
        let mut cursor = Cursor::new(&text);
        cursor.read(nodes, &mut []);
        text.resize(cursor.offset.max(text.len()), b'\n');
    }
    text
}
