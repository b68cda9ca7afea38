//! Writes C++ source: indented blocks, and string literals.

use std::fmt::Write;

#[derive(Default)]
pub(crate) struct Code {
    text: String,
    depth: usize,
}

impl Code {
    pub fn indented(depth: usize) -> Self {
        let text = String::new();
        Self { text, depth }
    }

    pub fn line(&mut self, line: impl AsRef<str>) {
        if !line.as_ref().is_empty() {
            self.text += &"    ".repeat(self.depth);
        }
        self.text += line.as_ref();
        self.text.push('\n');
    }

    /// `head { body }`
    pub fn block(&mut self, head: impl AsRef<str>, body: impl FnOnce(&mut Self)) {
        self.line(format!("{} {{", head.as_ref()).trim_start());
        self.depth += 1;
        body(self);
        self.depth -= 1;
        self.line("}");
    }

    pub fn into_text(self) -> String {
        self.text
    }
}

/// A string literal in plain ASCII.
pub(crate) fn literal(text: &str) -> String {
    let mut quoted = String::from('"');
    for byte in text.bytes() {
        match byte {
            // Two question marks could start a trigraph.
            b'"' | b'\\' | b'?' => quoted.extend(['\\', char::from(byte)]),
            b' '..=b'~' => quoted.push(char::from(byte)),
            _ => write!(quoted, "\\{byte:03o}").expect("a string takes any text"),
        }
    }
    quoted + "\""
}

/// A braced list of string literals.
pub(crate) fn literals(texts: &[String]) -> String {
    let quoted: Vec<_> = texts.iter().map(|text| literal(text)).collect();
    format!("{{{}}}", quoted.join(", "))
}

/// A comment of one line. A backslash at its end would swallow the next line.
pub(crate) fn comment(text: &str) -> String {
    let line = text.replace(char::is_control, " ");
    format!("// {}", line.trim_end_matches([' ', '\\', '/']))
}
