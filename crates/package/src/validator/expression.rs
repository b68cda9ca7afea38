//! Translates expressions, tests and totals.

use std::sync::Arc;

use cairn_spec::{Expr, Model, Op, Relation, SeriesId, Test, Total, TotalKind};

use super::names::Names;
use crate::code::Code;

pub(super) struct Translator<'a> {
    pub model: &'a Model,
    pub names: Names,
    /// Each becomes a member function, named by its place here.
    totals: Vec<Arc<Total>>,
}

impl<'a> Translator<'a> {
    pub fn new(model: &'a Model) -> Self {
        Self {
            model,
            names: Names::new(model),
            totals: Vec::new(),
        }
    }

    pub fn expr(&mut self, expr: &Expr) -> String {
        match expr {
            Expr::Const(value) => constant(*value),
            Expr::Value(var) => self.names.variable(*var).to_owned(),
            Expr::At(var, index) => {
                let index = self.expr(index);
                format!("{}.at({index})", self.names.variable(*var))
            }
            Expr::Repetition(series) => format!("{}.position()", self.names.series(*series)),
            Expr::Abs(inner) => format!("absolute({})", self.expr(inner)),
            Expr::Binary(op, left, right) => match spelling(*op) {
                Spelling::Call(name) => {
                    format!("{name}({}, {})", self.expr(left), self.expr(right))
                }
                Spelling::Infix(sign) => {
                    format!("{} {sign} {}", self.operand(left), self.operand(right))
                }
            },
            Expr::Total(total) => format!("{}()", self.total_name(total)),
            Expr::Holds(test) => format!("Number({})", self.test(test)),
        }
    }

    fn operand(&mut self, expr: &Expr) -> String {
        match expr {
            Expr::Binary(op, ..) if matches!(spelling(*op), Spelling::Infix(_)) => {
                format!("({})", self.expr(expr))
            }
            _ => self.expr(expr),
        }
    }

    pub fn test(&mut self, test: &Test) -> String {
        match test {
            Test::Compare(left, relation, right) => {
                let sign = match relation {
                    Relation::Equal => "==",
                    other => other.symbol(),
                };
                format!("{} {sign} {}", self.expr(left), self.expr(right))
            }
            Test::In(inner, values) => membership(&self.expr(inner), values),
            Test::Prime(inner) => format!("is_prime({})", self.expr(inner)),
            Test::SameText(first, second) => {
                let [first, second] = [first, second].map(|var| self.names.variable(*var));
                format!("{first}.text() == {second}.text()")
            }
            Test::Not(inner) => format!("!({})", self.test(inner)),
            Test::All(parts) => self.all(parts),
        }
    }

    fn all(&mut self, parts: &[Test]) -> String {
        let parts: Vec<_> = parts.iter().map(|part| self.test(part)).collect();
        match parts.is_empty() {
            true => "true".to_owned(),
            false => parts.join(" && "),
        }
    }

    /// `statement`, carried out only where the guards let it.
    pub fn guarded(&mut self, guards: &[Test], statement: &str) -> String {
        match guards {
            [] => statement.to_owned(),
            _ => format!("if (applies({})) {statement}", self.all(guards)),
        }
    }

    /// The heads of the loops that visit `series` within the current repetition of `scope`.
    pub fn loops(&self, scope: SeriesId, series: SeriesId) -> String {
        let inside = self.model.lineage(series).take_while(|&own| own != scope);
        let mut heads: Vec<_> = inside
            .map(|own| format!("EACH({})", self.names.series(own)))
            .collect();
        heads.reverse();
        heads.join(" ")
    }

    fn total_name(&mut self, total: &Arc<Total>) -> String {
        let known = self.totals.iter().position(|known| known == total);
        let place = known.unwrap_or_else(|| {
            self.totals.push(Arc::clone(total));
            self.totals.len() - 1
        });
        format!("{:?}{}", total.kind, place + 1).to_lowercase()
    }

    /// Defines the totals met so far, and those that they contain.
    pub fn define_totals(&mut self, code: &mut Code) {
        let mut defined = 0;
        while let Some(total) = self.totals.get(defined).cloned() {
            defined += 1;
            let (name, term) = (self.total_name(&total), self.operand(&total.term));
            let (empty, next) = match total.kind {
                TotalKind::Sum => ("0", format!("total.value + {term}")),
                TotalKind::Xor => ("0", format!("total.value ^ {term}")),
                TotalKind::Max => ("-ENDLESS", format!("greater(total.value, {term})")),
                TotalKind::Min => ("ENDLESS", format!("lesser(total.value, {term})")),
            };
            let step = self.guarded(&total.guards, &format!("total.become({next});"));
            let loops = self.loops(total.scope, total.series);
            let scope = self.names.series(total.scope);
            code.line("");
            code.line(format!("Total known_{name}{{{scope}}};"));
            code.block(format!("Number {name}()"), |code| {
                code.line(format!(
                    "return known_{name}.get({empty}, [&](Total& total) {{"
                ));
                code.line(format!("    {loops} {step}"));
                code.line("});");
            });
        }
    }
}

enum Spelling {
    Infix(&'static str),
    Call(&'static str),
}

fn spelling(op: Op) -> Spelling {
    match op {
        Op::Add => Spelling::Infix("+"),
        Op::Subtract => Spelling::Infix("-"),
        Op::Multiply => Spelling::Infix("*"),
        Op::Divide => Spelling::Infix("/"),
        Op::Remainder => Spelling::Infix("%"),
        Op::Power => Spelling::Call("power"),
        Op::Min => Spelling::Call("lesser"),
        Op::Max => Spelling::Call("greater"),
    }
}

fn constant(value: i128) -> String {
    match i64::try_from(value.abs()) {
        Ok(_) => value.to_string(),
        Err(_) => format!("{value}_wide"),
    }
}

fn membership(item: &str, values: &[i128]) -> String {
    match *values {
        [only] => format!("{item} == {}", constant(only)),
        [first, .., last] if values.windows(2).all(|pair| pair[0] + 1 == pair[1]) => {
            format!("between({item}, {}, {})", constant(first), constant(last))
        }
        _ => {
            let values: Vec<_> = values.iter().copied().map(constant).collect();
            format!("among({item}, {{{}}})", values.join(", "))
        }
    }
}
