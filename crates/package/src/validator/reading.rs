//! Translates the layout: the columns, and the statements that fill them.

use cairn_spec::{Item, Kind, Line, Node, SeriesId, StateId, Test, Until, VarId};

use super::expression::Translator;
use crate::code::{Code, comment, literal, literals};

impl Translator<'_> {
    fn inner_series(&self) -> impl Iterator<Item = SeriesId> + use<> {
        (1..self.model.series.len()).map(SeriesId)
    }

    pub fn declare(&self, code: &mut Code) {
        for series in self.inner_series() {
            let parent = self.names.series(self.model.parent(series));
            let name = self.names.series(series);
            code.line(format!("Series {name}{{&{parent}}};"));
        }
        for state in (0..self.model.states.len()).map(StateId) {
            code.line(format!("Held {};", self.names.state(state)));
        }
        for var in self.model.ids() {
            let variable = self.model.var(var);
            let stored = match variable.kind {
                Kind::Character { .. } => "char",
                _ if variable.is_unsigned => "uint64_t",
                _ => "int64_t",
            };
            code.line(format!(
                "Column<{stored}> {}{{{}, {}}};",
                self.names.variable(var),
                self.names.series(variable.series),
                literal(&variable.title())
            ));
        }
    }

    pub fn read(&mut self, code: &mut Code) {
        self.nodes(code, &self.model.nodes);
        code.line("end_of_input();");
        for series in self.inner_series() {
            code.line(format!("{}.finish();", self.names.series(series)));
        }
        for var in self.model.ids() {
            code.line(format!("{}.finish();", self.names.variable(var)));
        }
        for var in self.model.ids() {
            let variable = self.model.var(var);
            let Some(found) = &variable.found else {
                continue;
            };
            let (found, loops) = (
                self.expr(found),
                self.loops(SeriesId::ROOT, variable.series),
            );
            let (name, series) = (self.names.variable(var), self.names.series(variable.series));
            code.line(format!(
                "{loops} {name}.values[{series}.at] = int64_t({found}.value);"
            ));
        }
    }

    fn nodes(&mut self, code: &mut Code, nodes: &[Node]) {
        for node in nodes {
            match node {
                Node::Line(line) => self.line(code, line),
                Node::Let(_) => {}
                Node::If {
                    choice,
                    branches: [otherwise, then],
                } => {
                    let test = self.test(&Test::all(
                        self.model.var(*choice).condition.as_slice().to_vec(),
                    ));
                    let name = self.names.variable(*choice).to_owned();
                    code.line(format!("{name}.store(applies({test}));"));
                    code.block(format!("if ({name}.stored())"), |code| {
                        self.nodes(code, then)
                    });
                    code.block("else", |code| self.nodes(code, otherwise));
                }
                Node::Repeat {
                    series,
                    body,
                    until: Some(Until::End),
                } => {
                    self.open_ended(code, *series, "!is_at_end()", |own, code| {
                        own.nodes(code, body)
                    });
                }
                Node::Repeat {
                    series,
                    body,
                    until: Some(Until::Line(sentinel)),
                } => {
                    let goes_on =
                        format!("!is_at_line({})", literal(&sentinel.literals().join(" ")));
                    self.open_ended(code, *series, &goes_on, |own, code| own.nodes(code, body));
                    self.line(code, sentinel);
                }
                Node::Repeat {
                    series,
                    body,
                    until: None,
                } => {
                    let head = self.open(code, *series);
                    code.block(head, |code| self.nodes(code, body));
                }
                Node::OneOf { choice, lines } => self.one_of(code, *choice, lines),
            }
        }
    }

    /// Opens a run, and returns the head of the loop over it.
    fn open(&mut self, code: &mut Code, series: SeriesId) -> String {
        let count = self.expr(&self.model.series[series.0].count);
        let name = self.names.series(series);
        code.line(format!("open({name}, {count});"));
        format!("EACH({name})")
    }

    fn open_ended(
        &mut self,
        code: &mut Code,
        series: SeriesId,
        goes_on: &str,
        read: impl FnOnce(&mut Self, &mut Code),
    ) {
        let name = self.names.series(series).to_owned();
        code.line(format!("open({name}, 0);"));
        code.block(
            format!("for (const char* start = nullptr; {goes_on};)"),
            |code| {
                code.line(format!("grow({name}, start);"));
                read(self, code);
            },
        );
        if let Some(counter) = self.model.counter(series) {
            code.line(format!(
                "{}.store(int64_t({name}.end() - {name}.first()));",
                self.names.variable(counter)
            ));
        }
    }

    fn one_of(&mut self, code: &mut Code, choice: VarId, lines: &[Line]) {
        let name = self.names.variable(choice).to_owned();
        for (place, line) in lines.iter().enumerate() {
            let has =
                |(at, mark): &(usize, String)| format!("word_ahead({at}) == {}", literal(mark));
            let marks: Vec<_> = line.marks.iter().map(has).collect();
            let head = format!(
                "{}if ({})",
                if place > 0 { "else " } else { "" },
                marks.join(" && ")
            );
            code.block(head, |code| {
                code.line(format!("{name}.store({place});"));
                self.line(code, line);
            });
        }
        code.line("else expected(\"a known kind of line\");");
    }

    fn line(&mut self, code: &mut Code, line: &Line) {
        code.line(comment(&line.text));
        for (place, item) in line.items.iter().enumerate() {
            let tuple = |own: &mut Self, code: &mut Code| {
                item.variables()
                    .iter()
                    .for_each(|&var| code.line(own.token(var, false)));
            };
            match *item {
                Item::Literal(ref word) => code.line(format!("literal({});", literal(word))),
                Item::Token(var) => code.line(self.token(var, line.items.len() == 1)),
                Item::Tokens(series, _) | Item::Tuples(series, _)
                    if line.is_open_ended && place + 1 == line.items.len() =>
                {
                    self.open_ended(code, series, "*next != '\\n'", tuple);
                }
                Item::Tokens(series, _) | Item::Tuples(series, _) => {
                    let head = self.open(code, series);
                    code.block(head, |code| tuple(self, code));
                }
            }
        }
        code.line("end_of_line();");
    }

    fn token(&self, var: VarId, is_alone: bool) -> String {
        let name = self.names.variable(var);
        let line = if self.model.var(var).is_line {
            ", /* to the end of the line: */ true"
        } else {
            ""
        };
        match &self.model.var(var).kind {
            Kind::Real { places, .. } => format!("read_number({name}, {places});"),
            Kind::Word { words } => format!("read_word({name}, {}{line});", literals(words)),
            Kind::Character { length } => {
                let length = self.names.variable(*length);
                format!("read_string({name}, {length}, /* may be empty: */ {is_alone}{line});")
            }
            _ => format!("read_number({name});"),
        }
    }
}
