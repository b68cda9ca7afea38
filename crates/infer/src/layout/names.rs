//! Gives each variable a type and a name that a setter might, and writes the layout.

use std::collections::BTreeSet;

use super::columns::{Column, Sort};
use super::count::Count;
use super::{Node, Rest, Shape, Times};

const SIZES: &[&str] = &["n", "m", "k", "q", "p"];
const PARAMETERS: &[&str] = &["k", "x", "y", "z", "w", "p", "d", "e", "f"];
const FIELDS: &[&str] = &["x", "y", "z", "w", "c", "d", "e", "f", "g", "h"];
const ARRAYS: &[&str] = &["a", "b", "c", "d", "e"];
const STRINGS: &[&str] = &["s", "t", "word"];

pub(crate) struct Named {
    pub text: String,
    /// One for each column.
    pub variables: Vec<Variable>,
}

#[derive(Clone, Debug)]
pub(crate) struct Variable {
    pub name: String,
    pub sort: Sort,
    pub column: Column,
    /// The length, as written, if it is an array.
    pub length: Option<String>,
    /// The blocks round it, from the outermost, each by the number of a line of the layout.
    pub blocks: Vec<usize>,
    /// How often the innermost block stands, as written, if the input says so.
    pub repetitions: Option<String>,
    pub line: usize,
    /// Some length depends on it.
    pub is_size: bool,
}

struct Writer {
    lines: Vec<String>,
    variables: Vec<Variable>,
    /// For each earlier value its variable, or `None` for a block's position.
    earlier: Vec<Option<usize>>,
    blocks: Vec<usize>,
    repetitions: Option<String>,
    columns: Vec<Column>,
    /// The variables that lengths depend on, and the names that some of them should have.
    sizes: Vec<(usize, Option<&'static str>)>,
    known_sizes: Vec<(usize, Option<&'static str>)>,
    taken: BTreeSet<String>,
}

impl Named {
    pub fn new(nodes: &[Node], columns: Vec<Column>) -> Self {
        let write = |known_sizes| {
            let mut writer = Writer {
                lines: Vec::new(),
                variables: Vec::new(),
                earlier: Vec::new(),
                blocks: Vec::new(),
                repetitions: None,
                columns: columns.clone(),
                sizes: Vec::new(),
                known_sizes,
                taken: BTreeSet::new(),
            };
            writer.nodes(nodes, 0);
            writer
        };
        // A size is named before the lines that show it to be one.
        let writer = write(write(Vec::new()).sizes);
        Self {
            text: writer.lines.iter().map(|it| format!("{it}\n")).collect(),
            variables: writer.variables,
        }
    }
}

impl Writer {
    fn nodes(&mut self, nodes: &[Node], indent: usize) {
        for node in nodes {
            match node {
                Node::Line(shape) => self.line(None, shape, indent),
                Node::OneOf(lines) => {
                    self.push(indent, "one of:".to_owned());
                    for (literal, shape) in lines {
                        let known = self.earlier.len();
                        self.line(Some(literal), shape, indent + 1);
                        self.earlier.truncate(known);
                    }
                }
                Node::Repeat(times, body) => self.repeat(
                    times,
                    body,
                    indent,
                    std::ptr::eq(node, &nodes[nodes.len() - 1]),
                ),
            }
        }
    }

    fn push(&mut self, indent: usize, line: String) {
        self.lines.push("  ".repeat(indent) + &line);
    }

    fn repeat(&mut self, times: &Times, body: &[Node], indent: usize, is_last: bool) {
        let has_cases = self.variables.len() <= 1 && is_last && body.len() > 1;
        let wish = match body {
            _ if has_cases => Some("t"),
            [Node::OneOf(_)] => Some("q"),
            _ => None,
        };
        let head = match times {
            Times::Counted(count) => self.count(*count, wish),
            Times::Until(sentinel) => format!(
                "{} until {}",
                self.counter(wish),
                super::read::tokens(sentinel)
                    .map(literal)
                    .collect::<Vec<_>>()
                    .join(" ")
            ),
            Times::UntilEnd => format!("{} until end", self.counter(wish)),
        };
        let known = self.earlier.len();
        self.blocks.push(self.lines.len());
        self.push(indent, format!("repeat {head}:"));
        self.earlier.push(None);
        let own = matches!(times, Times::Counted(_)).then_some(head);
        let outer = std::mem::replace(&mut self.repetitions, own);
        self.nodes(body, indent + 1);
        self.repetitions = outer;
        self.earlier.truncate(known);
        self.blocks.pop();
    }

    fn count(&mut self, count: Count, wish: Option<&'static str>) -> String {
        let variables = count.places().into_iter().filter_map(|it| self.earlier[it]);
        self.sizes
            .extend(variables.map(|it| (it, wish)).collect::<Vec<_>>());
        count.text(|at| {
            self.earlier[at].map_or("i".to_owned(), |it| self.variables[it].name.clone())
        })
    }

    /// A length that is not in the input.
    fn counter(&mut self, wish: Option<&'static str>) -> String {
        self.known_sizes.push((self.variables.len(), wish));
        self.declare(Sort::Integer, None, &[])
    }

    fn line(&mut self, start: Option<&[u8]>, shape: &Shape, indent: usize) {
        let mut items: Vec<String> = start.into_iter().map(literal).collect();
        let (first, inherited) = (self.variables.len(), self.earlier.len());
        let sorts: Vec<Sort> = (0..shape.singles)
            .map(|at| self.columns[first + at].sort(inherited + at))
            .collect();
        let pair = self.pair_names(first, &sorts);
        for (at, &sort) in sorts.iter().enumerate() {
            let is_row = sort == Sort::String
                && !self.blocks.is_empty()
                && self.columns[first + at].unlike_lengths.trailing_ones() < inherited as u32;
            let wishes: Vec<&str> = match sort {
                _ if is_row => [&["row"], STRINGS].concat(),
                Sort::String => STRINGS.to_vec(),
                _ if self.blocks.is_empty() || self.is_in_case() => PARAMETERS.to_vec(),
                _ if shape.singles == 1 && start.is_none() => ARRAYS.to_vec(),
                _ => pair.get(at).into_iter().chain(FIELDS).copied().collect(),
            };
            items.push(self.declare(sort, None, &wishes) + &self.suffix());
            self.earlier.push(Some(first + at));
        }
        let length = match &shape.rest {
            Rest::Nothing => None,
            Rest::Text => {
                items.push(self.declare(Sort::Line, None, &["text", "line"]) + ":line");
                None
            }
            Rest::Array(count) => Some(self.count(*count, None)),
            Rest::Uncounted => Some(self.counter(None) + "..."),
        };
        if let Some(length) = length {
            let sort = self.columns[self.variables.len()].sort(0);
            let name = self.declare(
                sort,
                Some(length.trim_end_matches('.').to_owned()),
                if sort == Sort::String {
                    &["words", "names"]
                } else {
                    ARRAYS
                },
            );
            items.push(format!("{name}[{length}]{}", self.suffix()));
        }
        self.push(
            indent,
            if items.is_empty() {
                "\"\"".to_owned()
            } else {
                items.join(" ")
            },
        );
    }

    fn is_in_case(&self) -> bool {
        self.blocks.len() == 1 && self.known_sizes.iter().any(|it| it.1 == Some("t"))
    }

    /// Two numbers that stay within a size are an edge, or an interval if they are in order.
    fn pair_names(&self, first: usize, sorts: &[Sort]) -> &'static [&'static str] {
        let [Sort::Integer, Sort::Integer, ..] = sorts else {
            return &[];
        };
        let (one, other) = (&self.columns[first], &self.columns[first + 1]);
        let is_within = |size: &Variable| {
            [one, other].iter().all(|it| {
                it.range
                    .zip(size.column.range)
                    .is_some_and(|(own, size)| own.0 >= 0 && own.1 <= size.1)
            })
        };
        let mut sizes = self.earlier.iter().flatten().map(|&it| &self.variables[it]);
        match (sizes.any(is_within), !other.has_fallen && other.count > 6) {
            (_, true) if !self.lines.last().is_some_and(|it| it.ends_with(" - 1:")) => &["l", "r"],
            (true, _) => &["u", "v", "w"],
            _ => &[],
        }
    }

    fn declare(&mut self, sort: Sort, length: Option<String>, wishes: &[&str]) -> String {
        let place = self.variables.len();
        let size = self.known_sizes.iter().find(|it| it.0 == place);
        let wishes: Vec<&str> = match size {
            Some((_, wish)) => wish.iter().chain(SIZES).copied().collect(),
            // The first number is `n` whatever it stands for, unless a size needs the name.
            None if place == 0
                && sort != Sort::String
                && self.known_sizes.iter().all(|it| it.1.is_some()) =>
            {
                vec!["n"]
            }
            None => wishes.to_vec(),
        };
        let is_kept_for_sizes =
            |name: &str| size.is_none() && self.known_sizes.iter().any(|it| it.1 == Some(name));
        let numbered = (2..).map(|number| format!("{}{number}", wishes.first().unwrap_or(&"x")));
        let mut names = wishes
            .iter()
            .filter(|it| !is_kept_for_sizes(it))
            .map(|it| it.to_string())
            .chain(numbered);
        let name = names
            .find(|it| !self.taken.contains(it))
            .unwrap_or_default();
        self.taken.insert(name.clone());
        self.variables.push(Variable {
            name: name.clone(),
            sort,
            column: self.columns[place].clone(),
            length,
            blocks: self.blocks.clone(),
            repetitions: self.repetitions.clone(),
            line: self.lines.len(),
            is_size: size.is_some(),
        });
        name
    }

    /// The type of the variable that was declared last.
    fn suffix(&self) -> String {
        // One such fraction in ten would end in a zero, if that were allowed.
        let is_short = || {
            let reals = self
                .columns
                .iter()
                .filter(|it| matches!(it.sort(0), Sort::Real(_)));
            reals.clone().all(|it| !it.is_padded) && reals.map(|it| it.count).sum::<u64>() >= 30
        };
        match self.variables.last().map(|it| it.sort) {
            None | Some(Sort::Integer) => String::new(),
            Some(Sort::Real(places)) if is_short() => format!(":real({places}, short)"),
            Some(Sort::Real(places)) => format!(":real({places})"),
            Some(Sort::Bigint) => ":bigint".to_owned(),
            Some(Sort::String) => ":string".to_owned(),
            Some(Sort::Line) => ":line".to_owned(),
        }
    }
}

fn literal(token: &[u8]) -> String {
    let text = String::from_utf8_lossy(token);
    match super::columns::integer(token) {
        Some(_) => text.into_owned(),
        None => format!("\"{text}\""),
    }
}
