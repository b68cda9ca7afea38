//! Makes statement.md and its translations from a package's, and keeps the originals beside them.

use cairn_problem::{Diagnostic, file_name};

use super::importer::Importer;
use super::tex::to_markdown;
use crate::names::split_extension;

const ORIGINALS: &str = "original-statement";

/// A statement in one language, as the package has it.
pub(super) struct Original {
    /// `None` if the package does not say.
    pub language: Option<String>,
    pub title: Option<String>,
    pub text: String,
    pub is_tex: bool,
    /// Where its pictures are.
    pub folder: String,
}

impl Importer<'_> {
    /// `place` is its name among the originals.
    pub fn keep_original(&self, name: &str, place: &str) -> Result<(), Diagnostic> {
        self.copy(name, &format!("{ORIGINALS}/{place}"))
    }

    pub fn keep_original_statement(&self, name: &str) -> Result<(), Diagnostic> {
        self.keep_original(name, &file_name(name))
    }

    /// The files in and below `folder` that a statement can show, by their names from there.
    fn pictures(&self, folder: &str) -> Vec<String> {
        let is_picture = |name: &&str| {
            let extension = split_extension(name).1.to_lowercase();
            [".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp"].contains(&&*extension)
        };
        let pictures = self.files.below(folder).filter(is_picture);
        pictures
            .map(|name| name[folder.len() + 1..].to_owned())
            .collect()
    }

    pub fn add_statements(&mut self, mut originals: Vec<Original>) -> Result<(), Diagnostic> {
        if originals.is_empty() {
            self.note(match self.root.join(ORIGINALS).exists() {
                true => format!("there is no statement.md; the statement is in {ORIGINALS}/"),
                false => "the package has no statement".to_owned(),
            });
        }
        originals.sort_by_key(|it| it.language.as_deref() != Some("en"));
        for original in originals {
            let file = match &original.language {
                Some(code) if code != "en" => format!("statement.{code}.md"),
                _ => "statement.md".to_owned(),
            };
            if self.statements.contains_key(&file) {
                self.note(format!(
                    "the package has a second {file}, which is only in {ORIGINALS}/"
                ));
                continue;
            }
            let (mut text, title) = self.as_markdown(&original, &file);
            for picture in self
                .pictures(&original.folder)
                .iter()
                .filter(|it| text.contains(*it))
            {
                self.copy(&format!("{}/{picture}", original.folder), picture)?;
            }
            match original.title.or(title) {
                Some(title) if self.name.is_empty() => self.name = title,
                Some(title) if title != self.name && file != "statement.md" => {
                    text.insert_str(0, &format!("# {title}\n\n"))
                }
                _ => {}
            }
            self.statements.insert(file, text);
        }
        Ok(())
    }

    /// The text, and the title that it gives.
    fn as_markdown(&mut self, original: &Original, file: &str) -> (String, Option<String>) {
        let mut text = original.text.clone();
        if !original.is_tex {
            let text = text
                .replace("{{nextsample}}", "")
                .replace("{{remainingsamples}}", "");
            return (self.files.fill_constants(text), None);
        }
        for (name, value) in &self.files.constants {
            text = text.replace(&format!("\\constant{{{name}}}"), value);
        }
        let converted = to_markdown(
            &self.files.fill_constants(text),
            &self.pictures(&original.folder),
        );
        let dropped = match converted.dropped.is_empty() {
            true => String::new(),
            false => format!(", without {}", Vec::from_iter(converted.dropped).join(", ")),
        };
        self.note(format!(
            "{file} is converted from TeX{dropped}; compare it with {ORIGINALS}/"
        ));
        (converted.markdown, converted.title)
    }

    /// Ends each statement with text that no sample can hold.
    pub fn show_in_statements(&mut self, what: &str, text: &str) {
        for statement in self.statements.values_mut() {
            *statement += &format!("\n~~~~~~\n{}\n~~~~~~\n", text.trim_end());
        }
        self.note(match self.statements.is_empty() {
            true => format!("{what} is left out"),
            false => format!("{what} is now at the end of the statement"),
        });
    }
}
