//! Translates a problem's input language into one C++ source file.
//!
//! The program has the shape of Cairn's own validator: it reads the text into columns by the
//! layout, and then checks each rule over them.

mod checking;
mod expression;
mod helpers;
mod names;
mod reading;
mod state;

use cairn_problem::Protocol;
use cairn_spec::{Rule, Spec};

use crate::code::{Code, literal};
use expression::Translator;

pub struct CppValidator<'a> {
    spec: &'a Spec,
    groups: Vec<(&'a str, &'a [Rule])>,
}

impl<'a> CppValidator<'a> {
    /// The part that is the same for every problem.
    pub const RUNTIME: &'static str =
        concat!(include_str!("runtime.hpp"), "\n", include_str!("words.hpp"));

    pub fn new(spec: &'a Spec) -> Self {
        let groups = Vec::new();
        Self { spec, groups }
    }

    /// With the arguments `--group NAME`, the program also checks what `narrowed` adds.
    pub fn add_group(&mut self, name: &'a str, narrowed: &'a Spec) {
        let added = &narrowed.rules()[self.spec.rules().len()..];
        self.groups.push((name, added));
    }

    /// The whole program, with the exit statuses of `protocol`.
    pub fn source(&self, protocol: Protocol) -> String {
        let (valid, invalid) = match protocol {
            Protocol::Kattis => (42, 43),
            Protocol::Testlib | Protocol::Cms => (0, 3),
        };
        format!(
            "// Input validator, written by Cairn from problem.toml. The problem's own part is at the end.\n\
             // Usage: validator [--group SUBTASK] < input. Exits with {valid} if the input is valid, else {invalid}.\n\
             // Needs C++14 and a 64-bit GCC or Clang.\n\n\
             {}\n// ---- This problem.\n\n{}\n\
             int main(int argc, char** argv) {{ return validate<Input>(argc, argv, {valid}, {invalid}); }}\n",
            Self::RUNTIME,
            self.description()
        )
    }

    /// The problem's own part: `struct Input`.
    pub fn description(&self) -> String {
        let mut translator = Translator::new(self.spec.model());
        let mut members = Code::indented(1);
        members.line("using Reader::Reader;");
        members.line("");
        translator.declare(&mut members);
        members.line("");
        members.block("void read()", |code| translator.read(code));
        members.line("");
        members.block("void validate(const std::string& group)", |code| {
            code.line("read();");
            translator.check(code, self.spec.rules());
            for (name, rules) in &self.groups {
                let head = format!("if (group == {})", literal(name));
                code.block(head, |code| translator.check(code, rules));
            }
        });
        translator.define_helpers(&mut members);
        format!("struct Input : Reader {{\n{}}};\n", members.into_text())
    }
}
