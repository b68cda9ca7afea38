//! Says the constraints and the subtasks in mathematics and in words.

mod layout;
mod sentences;

use cairn_problem::{Problem, Scoring, Subtask};
use cairn_spec::syntax::{Condition, Set, Term, TermKind};
use cairn_spec::{Fragment, Function, Kind, Number, Op, Relation, Spec, TotalKind, Variable, Word};

use super::document::{Align, Block, Inline, Table};
use super::math::Formula;
use super::phrases::Phrases;
use super::render::latex;

pub(super) fn list(problem: &Problem, phrases: &Phrases) -> Vec<Block> {
    let mut sentences = sentences(
        problem,
        phrases,
        problem.spec.as_ref(),
        &problem.constraints,
    );
    if let Some(spec) = &problem.spec {
        sentences.extend(
            Writer {
                problem,
                phrases,
                spec,
            }
            .layout_sentences(),
        );
    }
    if sentences.is_empty() {
        return Vec::new();
    }
    let items = sentences.into_iter().map(|s| vec![Block::Paragraph(s)]);
    vec![Block::List {
        first_number: None,
        items: items.collect(),
    }]
}

pub(super) fn subtasks(problem: &Problem, phrases: &Phrases) -> Vec<Block> {
    if problem.subtasks.is_empty() {
        return Vec::new();
    }
    let cell = |text: &str| vec![Inline::text(text)];
    let rows = problem.subtasks.iter().map(|subtask| {
        let points = cell(&subtask.points.to_string());
        let points = match subtask.scoring {
            Scoring::Min => points,
            Scoring::Sum => phrases.fill("up to {0}", [points]),
        };
        vec![
            cell(&subtask.name),
            points,
            further(problem, phrases, subtask),
        ]
    });
    vec![Block::Table(Table {
        columns: vec![Align::Left, Align::Right, Align::Left],
        head: ["Subtask", "Points", "Further constraints"]
            .map(|title| cell(&phrases.text(title)))
            .into(),
        rows: rows.collect(),
    })]
}

fn further(problem: &Problem, phrases: &Phrases, subtask: &Subtask) -> Vec<Inline> {
    let mut cell = Vec::new();
    for sentence in sentences(
        problem,
        phrases,
        subtask.spec.as_ref(),
        &subtask.constraints,
    ) {
        if !cell.is_empty() {
            cell.push(Inline::text("; "));
        }
        cell.extend(sentence);
    }
    if cell.is_empty() {
        // A subtask that picks its tests by name has constraints that only its setter knows.
        cell.push(match subtask.picks_by_name() {
            true => Inline::text("–"),
            false => Inline::text(phrases.text("None")),
        });
    }
    cell
}

/// One for each of the specification's constraints that is `written` in these fragments.
fn sentences(
    problem: &Problem,
    phrases: &Phrases,
    spec: Option<&Spec>,
    written: &[Fragment],
) -> Vec<Vec<Inline>> {
    let Some(spec) = spec else {
        return Vec::new();
    };
    let writer = Writer {
        problem,
        phrases,
        spec,
    };
    let constraints = spec.conditions().iter();
    constraints
        .filter(|(_, span)| written.iter().any(|fragment| fragment.id == span.fragment))
        .flat_map(|(condition, _)| super::hidden::visible(problem, condition))
        .map(|condition| writer.sentence(&condition))
        .collect()
}

/// `10^9`, `2 \cdot 10^5` and `998\,244\,353`, as statements write them.
pub(super) fn number_tex(number: Number) -> String {
    let plain = number.to_string();
    let (sign, size) = plain.split_at(usize::from(plain.starts_with('-')));
    let significant = size.trim_matches(['0', '.']);
    let exponent = match size.split_once('.') {
        Some(("0", fraction)) => -(fraction.len() as isize),
        Some(_) => return plain,
        None => size.len() as isize - 1,
    };
    match significant {
        "1" if exponent.abs() >= 4 => format!("{sign}10^{{{exponent}}}"),
        _ if significant.len() == 1 && exponent.abs() >= 5 => {
            format!("{sign}{significant} \\cdot 10^{{{exponent}}}")
        }
        _ if exponent >= 4 => {
            let groups = size
                .as_bytes()
                .rchunks(3)
                .rev()
                .map(String::from_utf8_lossy);
            format!("{sign}{}", groups.collect::<Vec<_>>().join("\\,"))
        }
        _ => plain,
    }
}

fn math(tex: &str) -> Inline {
    Formula::parse(tex).map_or_else(|_| Inline::Code(tex.to_owned()), Inline::Math)
}

fn name_tex(name: &str) -> String {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    match (stem.trim_end_matches('_').len(), &name[stem.len()..]) {
        (1, "") if name.len() == 1 => name.to_owned(),
        (1, digits) if !digits.is_empty() => format!("{{{}_{{{digits}}}}}", &name[..1]),
        _ => format!("\\mathit{{{}}}", name.replace('_', "\\_")),
    }
}

struct Writer<'a> {
    problem: &'a Problem,
    phrases: &'a Phrases,
    spec: &'a Spec,
}

impl Writer<'_> {
    fn condition(&self, condition: &Condition) -> String {
        match condition {
            Condition::Chain { first, rest } => {
                let links = rest.iter().map(|(relation, terms)| {
                    format!(" {} {}", relation_tex(*relation), self.list(terms))
                });
                self.list(first) + &links.collect::<String>()
            }
            Condition::Member { items, set } => {
                let set = match set {
                    Set::Characters { text, .. } => typewriter(&format!("[{text}]")),
                    Set::List(list) if self.is_state(list) => self.term(list),
                    Set::List(list) => format!("\\{{{}\\}}", self.term(list)),
                    Set::Values(values) => format!("\\{{{}\\}}", self.list(values)),
                    Set::Range(low, high) => format!("[{}, {}]", self.term(low), self.term(high)),
                };
                format!("{} \\in {set}", self.list(items))
            }
            Condition::Fact(call) => self.term(call),
            Condition::Matches { items, pattern, .. } => {
                format!("{} \\in {}", self.list(items), typewriter(pattern))
            }
            Condition::Not(inner)
                if let Condition::Member {
                    items,
                    set: Set::List(set),
                } = &**inner
                    && self.is_state(set) =>
            {
                format!("{} \\notin {}", self.list(items), self.term(set))
            }
            Condition::Not(inner) => format!("\\neg({})", self.condition(inner)),
            Condition::And(parts) => self.joined(parts.iter(), " \\land "),
            Condition::Or(parts) => self.joined(parts.iter(), " \\lor "),
            Condition::If(premise, conclusion) => {
                self.joined([&**premise, conclusion].into_iter(), " \\Rightarrow ")
            }
        }
    }

    fn joined<'c>(&self, parts: impl Iterator<Item = &'c Condition>, sign: &str) -> String {
        let parts: Vec<_> = parts
            .map(|part| format!("({})", self.condition(part)))
            .collect();
        parts.join(sign)
    }

    fn list(&self, terms: &[Term]) -> String {
        let terms: Vec<_> = terms.iter().map(|term| self.term(term)).collect();
        terms.join(", ")
    }

    fn term(&self, term: &Term) -> String {
        match &term.kind {
            TermKind::Number(number) => number_tex(*number),
            TermKind::Text(text) => typewriter(text),
            TermKind::Name(name) => match self.problem.constants.get(name) {
                Some(value) => number_tex(value),
                None if self.variable(name).is_some_and(|v| v.is_array) => name_tex(name) + "_i",
                None => name_tex(name),
            },
            TermKind::Index(name, at) => format!("{}_{{{}}}", name_tex(name), self.list(at)),
            TermKind::Negate(inner) => format!("-{}", self.operand(inner, 4)),
            TermKind::Abs(inner) => format!("|{}|", self.term(inner)),
            TermKind::Binary(op, left, right) => self.binary(*op, left, right),
            TermKind::Call(name, terms) => self.call(name, terms),
            TermKind::Count(counted) => format!("\\#\\{{{}\\}}", self.condition(counted)),
            TermKind::Range(from, to) => format!("{} \\ldots {}", self.term(from), self.term(to)),
            TermKind::Ellipsis => "\\ldots".to_owned(),
        }
    }

    /// The term, in brackets if it holds together less tightly than `precedence`.
    fn operand(&self, term: &Term, precedence: u8) -> String {
        let tex = self.term(term);
        // A plain number or a constant may have been written as a product or a power.
        let own = match &term.kind {
            TermKind::Number(_) | TermKind::Name(_) if tex.starts_with('-') => 1,
            TermKind::Number(_) | TermKind::Name(_) if tex.contains("\\cdot") => 2,
            TermKind::Number(_) | TermKind::Name(_) if tex.contains('^') => 4,
            TermKind::Call(name, _) if ["sum", "xor", "product"].contains(&name.as_str()) => 1,
            _ => term.precedence(),
        };
        if own < precedence {
            format!("({tex})")
        } else {
            tex
        }
    }

    fn binary(&self, op: Op, left: &Term, right: &Term) -> String {
        let infix = |symbol, [before, after]: [u8; 2]| {
            let (left, right) = (self.operand(left, before), self.operand(right, after));
            format!("{left} {symbol} {right}")
        };
        match op {
            Op::Add => infix("+", [1, 1]),
            Op::Subtract => infix("-", [1, 2]),
            Op::Multiply if is_remainder(right) => infix("\\cdot", [2, 3]),
            Op::Multiply => infix("\\cdot", [if is_remainder(left) { 3 } else { 2 }, 2]),
            Op::Remainder => infix("\\bmod", [3, 3]),
            Op::Divide if self.is_real(left) || self.is_real(right) => infix("/", [2, 3]),
            Op::Divide => format!("\\lfloor {} \\rfloor", infix("/", [2, 3])),
            Op::Power => format!("{}^{{{}}}", self.operand(left, 5), self.term(right)),
            Op::Gcd => self.call("gcd", &[left.clone(), right.clone()]),
            Op::Min => self.call("min", &[left.clone(), right.clone()]),
            Op::Max => self.call("max", &[left.clone(), right.clone()]),
        }
    }

    fn call(&self, name: &str, terms: &[Term]) -> String {
        let named = |name: &str| {
            format!(
                "\\operatorname{{{}}}({})",
                name.replace('_', "\\_"),
                self.list(terms)
            )
        };
        if name.is_empty() {
            return format!("({})", self.list(terms));
        }
        let Some(Word::Function(function)) = Word::named(name) else {
            return named(name);
        };
        match function {
            // Bars would mean the absolute value.
            Function::Len
                if terms[0]
                    .name()
                    .and_then(|it| self.variable(it))
                    .is_some_and(|it| it.is_big) =>
            {
                named(name)
            }
            Function::Len | Function::Abs => format!("|{}|", self.list(terms)),
            Function::Total(TotalKind::Sum) => format!("\\sum {}", self.operand(&terms[0], 2)),
            Function::Total(TotalKind::Product) => format!("\\prod {}", self.operand(&terms[0], 3)),
            Function::Total(TotalKind::Min | TotalKind::Max) => {
                format!("\\{name}({})", self.list(terms))
            }
            Function::Total(TotalKind::Distinct) => format!("|\\{{{}\\}}|", self.list(terms)),
            Function::Total(TotalKind::Xor | TotalKind::Gcd) | Function::Count => named(name),
            Function::Total(TotalKind::Frequency) => "f".to_owned(),
            Function::Degree(_) => "d".to_owned(),
        }
    }

    fn variable(&self, name: &str) -> Option<&Variable> {
        let model = self.spec.model();
        model.named(name).map(|id| model.var(id))
    }

    fn is_state(&self, term: &Term) -> bool {
        self.spec
            .model()
            .states
            .iter()
            .any(|state| term.name() == Some(&state.name))
    }

    fn is_real(&self, term: &Term) -> bool {
        term.contains(&|part| match (&part.kind, part.name()) {
            (TermKind::Number(number), _) => !number.is_integer(),
            (_, Some(name)) => match self.variable(name) {
                Some(variable) => matches!(variable.kind, Kind::Real { .. }),
                None => self
                    .problem
                    .constants
                    .get(name)
                    .is_some_and(|n| !n.is_integer()),
            },
            _ => false,
        })
    }
}

fn is_remainder(term: &Term) -> bool {
    matches!(term.kind, TermKind::Binary(Op::Remainder, ..))
}

fn relation_tex(relation: Relation) -> &'static str {
    match relation {
        Relation::Less => "<",
        Relation::AtMost => "\\le",
        Relation::Equal => "=",
        Relation::NotEqual => "\\ne",
        Relation::AtLeast => "\\ge",
        Relation::Greater => ">",
    }
}

fn typewriter(text: &str) -> String {
    format!("\\texttt{{{}}}", latex::escape(text))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_written_as_statements_write_them() {
        for (digits, places, tex) in [
            (0, 0, "0"),
            (1000, 0, "1000"),
            (10_000, 0, "10^{4}"),
            (50_000, 0, r"50\,000"),
            (-200_000, 0, r"-2 \cdot 10^{5}"),
            (1_000_000_007, 0, r"1\,000\,000\,007"),
            (1, 6, "10^{-6}"),
            (25, 3, "0.025"),
            (1_000_001, 1, "100000.1"),
        ] {
            assert_eq!(number_tex(Number { digits, places }), tex);
        }
    }
}
