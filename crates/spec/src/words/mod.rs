//! The words of the language, and what each is lowered to. Each family has a file.

mod functions;
mod graphs;
mod lists;

use crate::lower::{Lowering, Scaled, Scope};
use crate::syntax::{Term, TermKind};
use crate::{GraphProperty, Op, Rule, SpecError, TotalKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Word {
    Function(Function),
    /// A constraint by itself.
    Fact(Fact),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    Total(TotalKind),
    Count,
    Len,
    Abs,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fact {
    Distinct,
    Sorted,
    Permutation,
    Prime,
    Graph(GraphProperty),
}

const WORDS: [(&str, Word); 15] = [
    ("sum", Word::Function(Function::Total(TotalKind::Sum))),
    ("max", Word::Function(Function::Total(TotalKind::Max))),
    ("min", Word::Function(Function::Total(TotalKind::Min))),
    ("xor", Word::Function(Function::Total(TotalKind::Xor))),
    ("count", Word::Function(Function::Count)),
    ("len", Word::Function(Function::Len)),
    ("abs", Word::Function(Function::Abs)),
    ("distinct", Word::Fact(Fact::Distinct)),
    ("sorted", Word::Fact(Fact::Sorted)),
    ("permutation", Word::Fact(Fact::Permutation)),
    ("prime", Word::Fact(Fact::Prime)),
    ("tree", Word::Fact(Fact::Graph(GraphProperty::Tree))),
    ("simple", Word::Fact(Fact::Graph(GraphProperty::Simple))),
    (
        "connected",
        Word::Fact(Fact::Graph(GraphProperty::Connected)),
    ),
    ("acyclic", Word::Fact(Fact::Graph(GraphProperty::Acyclic))),
];

impl Word {
    pub fn named(name: &str) -> Option<Self> {
        WORDS.iter().find(|it| it.0 == name).map(|it| it.1)
    }
}

fn unknown(name: &str, call: &Term, is_fact: bool) -> SpecError {
    let is_wanted = |word: &&(&str, Word)| matches!(word.1, Word::Fact(_)) == is_fact;
    let names: Vec<_> = WORDS.iter().filter(is_wanted).map(|it| it.0).collect();
    let (kind, list) = (
        if is_fact { "constraint" } else { "function" },
        names.join(", "),
    );
    let otherwise = format!("the {kind}s are {list}; for anything else use `[input] validator`");
    SpecError::at(call.span, format!("unknown {kind} `{name}`")).suggest(name, names, otherwise)
}

impl Lowering<'_> {
    pub fn call(&mut self, name: &str, terms: &[Term], call: &Term) -> Result<Scaled, SpecError> {
        let refuse = |what| Err(SpecError::at(call.span, format!("`{name}` {what}")));
        let function = match Word::named(name).ok_or_else(|| unknown(name, call, false))? {
            Word::Function(function) => function,
            Word::Fact(_) => return refuse("is a constraint by itself, not a number"),
        };
        match (function, terms) {
            (Function::Len, [term]) => self.length_of(term),
            (Function::Abs, [term]) => self.magnitude(term),
            (Function::Total(kind), [term]) => self.total(kind, term),
            (Function::Total(TotalKind::Max), _) => self.combined(Op::Max, terms, call),
            (Function::Total(TotalKind::Min), _) => self.combined(Op::Min, terms, call),
            (Function::Len | Function::Abs | Function::Count | Function::Total(_), _) => {
                refuse("takes one argument")
            }
        }
    }
}

impl Scope<'_> {
    pub(crate) fn fact(&self, call: &Term, declared: &[Rule]) -> Result<Vec<Rule>, SpecError> {
        let TermKind::Call(name, terms) = &call.kind else {
            return Ok(Vec::new());
        };
        let refuse = |what| SpecError::at(call.span, format!("`{name}` {what}"));
        let Word::Fact(fact) = Word::named(name).ok_or_else(|| unknown(name, call, true))? else {
            let help = format!("compare it with something, as in `{call} <= 100`");
            return Err(refuse("is a number, not a constraint").help(help));
        };
        match (fact, terms.as_slice()) {
            (Fact::Prime, _) => terms.iter().map(|term| self.prime(term, call)).collect(),
            (Fact::Distinct, _) => Ok(vec![self.distinct(terms, call)?]),
            (Fact::Sorted, [term]) => self.sorted(term, call),
            (Fact::Permutation, [term]) => self.permutation(term, call, declared),
            (Fact::Sorted | Fact::Permutation, _) => Err(refuse("takes one array")),
            (Fact::Graph(property), [_, _]) => self.graph(property, terms, call, declared),
            (Fact::Graph(_), _) => Err(refuse("takes the two ends of an edge").help(format!(
                "write `{name}(u, v)`; an array of parents needs only `1 <= parent[i] <= i`"
            ))),
        }
    }
}
