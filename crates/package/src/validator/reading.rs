//! Translates the layout: the columns, and the statements that fill them.

use cairn_spec::{Item, Kind, Line, Node, SeriesId, VarId};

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
                Node::Repeat { series, body } => {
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

    fn one_of(&mut self, code: &mut Code, choice: VarId, lines: &[Line]) {
        let leader = |line: &Line| match line.items.first() {
            Some(Item::Literal(word)) => word.clone(),
            _ => String::new(),
        };
        let leaders = literals(&lines.iter().map(leader).collect::<Vec<_>>());
        let name = self.names.variable(choice);
        code.block(format!("switch (choose({name}, {leaders}))"), |code| {
            for (place, line) in lines.iter().enumerate() {
                code.block(format!("case {place}:"), |code| {
                    self.line(code, line);
                    code.line("break;");
                });
            }
        });
    }

    fn line(&mut self, code: &mut Code, line: &Line) {
        code.line(comment(&line.text));
        for item in &line.items {
            match *item {
                Item::Literal(ref word) => code.line(format!("literal({});", literal(word))),
                Item::Token(var) => code.line(self.token(var, line.items.len() == 1)),
                Item::Tokens(series, var) => {
                    let head = self.open(code, series);
                    code.line(format!("{head} {}", self.token(var, false)));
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
            Kind::Real { places } => format!("read_number({name}, {places});"),
            Kind::Word { words } => format!("read_word({name}, {}{line});", literals(words)),
            Kind::Character { length } => {
                let length = self.names.variable(*length);
                format!("read_string({name}, {length}, /* may be empty: */ {is_alone}{line});")
            }
            _ => format!("read_number({name});"),
        }
    }
}
