//! Errors and warnings, with carets under the places that they point at.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use cairn_problem::{Diagnostic, Mark, Place};
use serde_json::{Value, json};

pub fn diagnostic(error: &Diagnostic) -> String {
    draw(Level::ERROR, error)
}

pub fn warning(warning: &Diagnostic) -> String {
    draw(Level::WARNING, warning)
}

fn draw(level: Level<'_>, diagnostic: &Diagnostic) -> String {
    let mut title = level.primary_title(&diagnostic.message);
    if let Some(name) = diagnostic.name {
        title = title.id(name);
    }
    let mut group = Group::with_title(title);
    let files = (diagnostic.marks).chunk_by(|a, b| a.place.path() == b.place.path());
    for (index, marks) in files.enumerate() {
        group = add_file(group, marks, index == 0);
    }
    let notes = diagnostic
        .notes
        .iter()
        .map(|note| Level::NOTE.message(note.trim_end()));
    let help = diagnostic.help.iter().map(|help| Level::HELP.message(help));
    let text = Renderer::styled().render(&[group.elements(notes.chain(help))]);
    match diagnostic.marks.first() {
        Some(mark) => with_true_column(&text, &mark.place),
        None => text,
    }
}

/// The renderer counts the column in the text that it is given, which for a test's input is only an
/// escaped window of the line.
fn with_true_column(text: &str, place: &Place) -> String {
    let position = |column| format!("{}:{}:{column}\n", place.path(), place.line());
    text.replacen(
        &position(place.column_in_text()),
        &position(place.column()),
        1,
    )
}

/// Adds marks that lie in one file.
fn add_file<'a>(group: Group<'a>, marks: &'a [Mark], has_primary: bool) -> Group<'a> {
    let place = &marks[0].place;
    let annotations = marks.iter().enumerate().map(|(index, mark)| {
        let kind = match has_primary && index == 0 {
            true => AnnotationKind::Primary,
            false => AnnotationKind::Context,
        };
        let label = Some(mark.label.as_str()).filter(|label| !label.is_empty());
        kind.span(mark.place.range()).label(label)
    });
    let snippet = Snippet::source(place.text())
        .line_start(place.first_line())
        .annotations(annotations);
    group.element(snippet.path(place.path()))
}

pub fn diagnostic_json(diagnostic: &Diagnostic) -> Value {
    let places = diagnostic.marks.iter().map(|Mark { place, label }| {
        json!({ "path": place.path(), "line": place.line(), "column": place.column(), "label": label })
    });
    json!({
        "name": diagnostic.name,
        "message": diagnostic.message,
        "places": places.collect::<Value>(),
        "notes": diagnostic.notes,
        "help": diagnostic.help,
    })
}
