//! Defines the member functions that expressions call: totals, lookups and patterns.

use std::sync::Arc;

use cairn_spec::{Key, Pattern, Total, TotalKind};

use super::expression::Translator;
use crate::code::Code;

#[derive(Clone, PartialEq)]
pub(super) enum Helper {
    Total(Arc<Total>),
    Slice(Arc<Total>),
    /// A list, and whether it is of strings.
    Find(Arc<Total>, bool),
    Pattern(Arc<Pattern>),
    /// A constant of any length.
    Numeral(Arc<[i64]>),
}

/// The total of nothing, and that of two parts. Different values are counted in another way.
fn folding(kind: TotalKind, a: &str, b: &str) -> (&'static str, String) {
    match kind {
        TotalKind::Sum | TotalKind::Distinct | TotalKind::Frequency => ("0", format!("{a} + {b}")),
        TotalKind::Xor => ("0", format!("{a} ^ {b}")),
        TotalKind::Product => ("1", format!("{a} * {b}")),
        TotalKind::Gcd => ("0", format!("common_divisor({a}, {b})")),
        TotalKind::Max => ("-ENDLESS", format!("greater({a}, {b})")),
        TotalKind::Min => ("ENDLESS", format!("lesser({a}, {b})")),
    }
}

impl Translator<'_> {
    /// The name of its function.
    pub fn helper(&mut self, helper: Helper) -> String {
        let stem = match &helper {
            Helper::Total(total) => format!("{:?}", total.kind).to_lowercase(),
            Helper::Slice(_) => "slice".to_owned(),
            Helper::Find(..) => "find".to_owned(),
            Helper::Pattern(_) => "pattern".to_owned(),
            Helper::Numeral(_) => "numeral".to_owned(),
        };
        let known = self.helpers.iter().position(|known| *known == helper);
        let place = known.unwrap_or_else(|| {
            self.helpers.push(helper);
            self.helpers.len() - 1
        });
        format!("{stem}{}", place + 1)
    }

    /// Defines those met so far, and those that they call.
    pub fn define_helpers(&mut self, code: &mut Code) {
        let mut defined = 0;
        while let Some(helper) = self.helpers.get(defined).cloned() {
            defined += 1;
            let name = self.helper(helper.clone());
            code.line("");
            match helper {
                Helper::Total(total) => self.define_total(code, &name, &total),
                Helper::Slice(total) => self.define_slice(code, &name, &total),
                Helper::Find(list, is_text) => self.define_find(code, &name, &list, is_text),
                Helper::Pattern(pattern) => define_pattern(code, &name, &pattern),
                Helper::Numeral(codes) => define_numeral(code, &name, &codes),
            }
        }
    }

    /// A function that returns `call`, whose last argument is a lambda that visits the total's places.
    fn define(&self, code: &mut Code, head: String, call: String, total: &Total, step: &str) {
        code.block(head, |code| {
            code.line(format!("return {call} {{"));
            code.line(format!(
                "    {} {step}",
                self.loops(total.scope, total.series)
            ));
            code.line("});");
        });
    }

    fn define_total(&mut self, code: &mut Code, name: &str, total: &Total) {
        let term = self.operand(&total.term);
        let (empty, next) = folding(total.kind, "total.value", &term);
        let step = match total.kind {
            TotalKind::Distinct => format!("total.include({term});"),
            TotalKind::Frequency => format!("total.tally({term});"),
            _ => format!("total.become({next});"),
        };
        let step = self.guarded(&total.guards, &step);
        code.line(format!(
            "Total known_{name}{{{}}};",
            self.names.series(total.scope)
        ));
        self.define(
            code,
            format!("Number {name}()"),
            format!("known_{name}.get({empty}, [&](Total& total)"),
            total,
            &step,
        );
    }

    fn define_slice(&mut self, code: &mut Code, name: &str, total: &Total) {
        let (term, (empty, join)) = (self.expr(&total.term), folding(total.kind, "a", "b"));
        let step = self.guarded(&total.guards, &format!("known_{name}.set({term});"));
        let step = format!("{{ known_{name}.tree.push_back({empty}); {step} }}");
        let scope = self.names.series(total.scope);
        code.line(format!("Slices known_{name}{{{{{scope}}}, {empty}, [](Number a, Number b) {{ return {join}; }}}};"));
        self.define(
            code,
            format!("Number {name}(Number from, Number to)"),
            format!("known_{name}.get(from, to, [&]"),
            total,
            &step,
        );
    }

    fn define_find(&mut self, code: &mut Code, name: &str, list: &Total, is_text: bool) {
        let listed = match list.term.variable() {
            Some(var) if is_text => self.key(&Key::Text(var)),
            _ => self.key(&Key::Number(list.term.clone())),
        };
        let step = self.guarded(&list.guards, &format!("known_{name}.add({listed});"));
        let step = format!("{{ ++known_{name}.place; {step} }}");
        code.line(format!(
            "Positions known_{name}{{{{{}}}}};",
            self.names.series(list.scope)
        ));
        self.define(
            code,
            format!("Number {name}(const std::string& key)"),
            format!("known_{name}.find(key, [&]"),
            list,
            &step,
        );
    }
}

/// By its runs of one digit, since most such constants are round.
fn define_numeral(code: &mut Code, name: &str, codes: &[i64]) {
    code.block(format!("static const std::string& {name}()"), |code| {
        code.line("static const std::string digits = repeated({");
        for row in Vec::from_iter(codes.chunk_by(|a, b| a == b)).chunks(10) {
            let runs = row
                .iter()
                .map(|run| format!("{{{}, '{}'}},", run.len(), char::from(run[0] as u8)));
            code.line(format!("    {}", runs.collect::<String>()));
        }
        code.line("});");
        code.line("return digits;");
    });
}

fn define_pattern(code: &mut Code, name: &str, pattern: &Pattern) {
    let table = |code: &mut Code, declaration: &str, values: Vec<u32>| {
        code.line(format!("static const {declaration}[] = {{"));
        for row in values.chunks(32) {
            code.line(format!(
                "    {}",
                row.iter()
                    .map(|value| format!("{value},"))
                    .collect::<String>()
            ));
        }
        code.line("};");
    };
    code.block(
        format!("static bool {name}(const std::string& text)"),
        |code| {
            table(
                code,
                "uint8_t classes",
                pattern.classes.map(u32::from).to_vec(),
            );
            table(code, "uint16_t steps", pattern.next.clone());
            table(
                code,
                "bool accepts",
                pattern.accepts.iter().map(|&it| it.into()).collect(),
            );
            code.line(format!(
                "return matches(text, classes, {}, steps, accepts);",
                pattern.class_count
            ));
        },
    );
}
