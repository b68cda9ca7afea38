//! Adds a description to problem.toml, and leaves the rest of the file as it is.

use toml_edit::{Array, DocumentMut, Item, Table, Value, value};

use crate::document::Document;
use crate::{Diagnostic, PROBLEM_FILE, Problem, load, read_text, write_atomically};

impl Problem {
    /// Each constraint comes with its comment. Nothing is written unless the result loads.
    pub fn write_description(
        &self,
        layout: &str,
        constraints: &[(&str, &str)],
        reference: Option<&str>,
    ) -> Result<(), Diagnostic> {
        let path = load::absolute(&self.root.join(PROBLEM_FILE))?;
        let unreadable =
            |error| Diagnostic::usage(format!("{PROBLEM_FILE} cannot be edited: {error}"));
        let mut document: DocumentMut = read_text(&path)?.parse().map_err(unreadable)?;
        if let Some(reference) = reference {
            document["reference"] = value(reference);
        }
        let input = table(&mut document, "input");
        let literal = format!("'''\n{layout}'''").parse::<Value>();
        input["layout"] = value(literal.unwrap_or_else(|_| layout.into()));
        input["constraints"] = value(commented(constraints));
        // The tests stay the jury's until the setter has read the description.
        table(&mut document, "auto")
            .entry("count")
            .or_insert(value(0));
        let text = document.to_string();
        load::from_document(&self.root, &Document::new(PROBLEM_FILE, &text))?;
        write_atomically(&path, text.as_bytes(), &self.cache_dir()?)
    }
}

/// An inline table has no room for comments, so it becomes an ordinary one.
fn table<'d>(document: &'d mut DocumentMut, name: &str) -> &'d mut Table {
    let item = document.entry(name).or_insert(Item::None);
    *item = Item::Table(std::mem::take(item).into_table().unwrap_or_default());
    item.as_table_mut().expect("it was just made a table")
}

fn commented(constraints: &[(&str, &str)]) -> Array {
    let width = |text: &str| Value::from(text).to_string().chars().count();
    let widest = constraints.iter().map(|it| width(it.0)).max().unwrap_or(0);
    let (mut array, mut before) = (Array::new(), "\n".to_owned());
    for (text, comment) in constraints {
        array.push_formatted(Value::from(*text).decorated(before + "  ", ""));
        before = format!("{}  # {comment}\n", " ".repeat(widest - width(text)));
    }
    array.set_trailing_comma(true);
    array.set_trailing(before);
    array
}
