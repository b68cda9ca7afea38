//! Translates expressions and tests.

use std::sync::Arc;

use cairn_spec::{Expr, Key, Model, Numeral, Op, Relation, SeriesId, Test};

use super::helpers::Helper;
use super::names::Names;

pub(super) struct Translator<'a> {
    pub model: &'a Model,
    pub names: Names,
    /// Each becomes a member function, named by its place here.
    pub helpers: Vec<Helper>,
}

impl<'a> Translator<'a> {
    pub fn new(model: &'a Model) -> Self {
        Self {
            model,
            names: Names::new(model),
            helpers: Vec::new(),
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
            Expr::Total(total) => format!("{}()", self.helper(Helper::Total(Arc::clone(total)))),
            Expr::Cell(var, row, column) => {
                let (row, column) = (self.expr(row), self.expr(column));
                format!("{}.cell({row}, {column})", self.names.variable(*var))
            }
            Expr::OtherPosition => "other".to_owned(),
            Expr::Held(state) => format!("{}.number", self.names.state(*state)),
            Expr::Has(set, keys) => {
                let member = self.member(keys);
                format!("{}.count({member})", self.names.state(*set))
            }
            Expr::Find(key, list) => {
                let helper = Helper::Find(Arc::clone(list), matches!(**key, Key::Text(_)));
                format!("{}({})", self.helper(helper), self.key(key))
            }
            Expr::Slice(total, from, to) => format!(
                "{}({}, {})",
                self.helper(Helper::Slice(Arc::clone(total))),
                self.expr(from),
                self.expr(to)
            ),
            Expr::Holds(test) => format!("Number({})", self.test(test)),
        }
    }

    pub fn key(&mut self, key: &Key) -> String {
        match key {
            Key::Number(_) | Key::Pair(_) => format!("spelled({})", self.expr(&key.as_expr())),
            Key::Text(var) => format!("{}.text()", self.names.variable(*var)),
        }
    }

    pub fn member(&mut self, keys: &[Key]) -> String {
        let parts: Vec<_> = keys.iter().map(|key| self.key(key)).collect();
        format!("{{{}}}", parts.join(", "))
    }

    fn numeral(&mut self, numeral: &Numeral) -> String {
        match numeral {
            Numeral::Text(var) => self.key(&Key::Text(*var)),
            Numeral::Fixed(codes) => {
                format!("{}()", self.helper(Helper::Numeral(Arc::clone(codes))))
            }
            Numeral::Small(expr) => format!("decimal({})", self.expr(expr)),
        }
    }

    pub fn operand(&mut self, expr: &Expr) -> String {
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
                format!(
                    "{} {} {}",
                    self.expr(left),
                    sign(*relation),
                    self.expr(right)
                )
            }
            Test::Order(left, relation, right) => {
                format!(
                    "order({}, {}) {} 0",
                    self.numeral(left),
                    self.numeral(right),
                    sign(*relation)
                )
            }
            Test::In(inner, values) => membership(&self.expr(inner), values),
            Test::Prime(inner) => format!("is_prime({})", self.expr(inner)),
            Test::SameText(first, second) => {
                let [first, second] = [first, second].map(|var| self.names.variable(*var));
                format!("{first}.text() == {second}.text()")
            }
            Test::Not(inner) => format!("!({})", self.test(inner)),
            Test::All(parts) => self.all(parts),
            Test::Any(parts) => {
                let parts: Vec<_> = parts
                    .iter()
                    .map(|part| format!("({})", self.test(part)))
                    .collect();
                format!("({})", parts.join(" || "))
            }
            Test::Matches(var, pattern) => format!(
                "{}({})",
                self.helper(Helper::Pattern(Arc::clone(pattern))),
                self.key(&Key::Text(*var))
            ),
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
}

fn sign(relation: Relation) -> &'static str {
    match relation {
        Relation::Equal => "==",
        other => other.symbol(),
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
        Op::Gcd => Spelling::Call("common_divisor"),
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
