//! The languages that can be mutated, and what each costs to build and to start.

use tree_sitter::{Parser, Tree};

/// Macros whose arguments are ordinary expressions.
const RUST_CALL_MACROS: [&str; 5] = ["println!", "print!", "writeln!", "write!", "format!"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dialect {
    C,
    Cpp,
    Rust,
    Java,
    Python,
}

impl Dialect {
    pub fn of(language: &str) -> Option<Self> {
        Some(match language {
            "c" => Self::C,
            "cpp" => Self::Cpp,
            "rust" => Self::Rust,
            "java" => Self::Java,
            "python" | "pypy" => Self::Python,
            _ => return None,
        })
    }

    pub fn is_c_family(self) -> bool {
        matches!(self, Self::C | Self::Cpp)
    }

    /// How many mutants may get a build each.
    pub fn separate_builds(self) -> usize {
        match self {
            Self::C | Self::Python => 32,
            Self::Rust | Self::Java => 12,
            Self::Cpp => 8,
        }
    }

    /// How many times as long as a compiled program it takes to start.
    /// A constant and not a measurement, so that the same inputs are tried on every machine.
    pub fn start_cost(self) -> usize {
        match self {
            Self::C | Self::Cpp | Self::Rust => 1,
            Self::Python => 10,
            Self::Java => 20,
        }
    }

    pub(super) fn falsehood(self) -> &'static str {
        match self {
            Self::C => "0",
            Self::Python => "False",
            Self::Cpp | Self::Rust | Self::Java => "false",
        }
    }

    pub(super) fn empty_statement(self) -> &'static str {
        match self {
            Self::Python => "pass",
            _ => "{}",
        }
    }

    pub(super) fn parse(self, source: &str) -> Option<Tree> {
        let grammar = match self {
            Self::C => tree_sitter_c::LANGUAGE,
            Self::Cpp => tree_sitter_cpp::LANGUAGE,
            Self::Rust => tree_sitter_rust::LANGUAGE,
            Self::Java => tree_sitter_java::LANGUAGE,
            Self::Python => tree_sitter_python::LANGUAGE,
        };
        let mut parser = Parser::new();
        parser.set_language(&grammar.into()).ok()?;
        match self {
            Self::Rust => parser.parse(without_macros(source), None),
            _ => parser.parse(source, None),
        }
    }
}

/// The grammar takes a macro's arguments for mere tokens. This turns the usual macros into calls and
/// arrays, and moves no byte.
fn without_macros(source: &str) -> String {
    let text = source.replace("vec![", "    [");
    RUST_CALL_MACROS.iter().fold(text, |text, name| {
        text.replace(name, &name.replace('!', " "))
    })
}
