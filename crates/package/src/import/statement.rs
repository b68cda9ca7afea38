//! Makes statement.md from a package's statement, and keeps the original beside it.

use cairn_problem::{Diagnostic, file_name};

use super::importer::Importer;
use super::tex::to_markdown;
use crate::names::split_extension;

const ORIGINALS: &str = "original-statement";

impl Importer<'_> {
    pub fn keep_original_statement(&self, name: &str) -> Result<(), Diagnostic> {
        self.copy(name, &format!("{ORIGINALS}/{}", file_name(name)))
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

    pub fn add_markdown_statement(&mut self, text: &str, folder: &str) -> Result<(), Diagnostic> {
        for picture in self.pictures(folder).iter().filter(|it| text.contains(*it)) {
            self.copy(&format!("{folder}/{picture}"), picture)?;
        }
        let text = text
            .replace("{{nextsample}}", "")
            .replace("{{remainingsamples}}", "");
        self.write("statement.md", self.fill_placeholders(text))
    }

    pub fn add_tex_statement(&mut self, text: &str, folder: &str) -> Result<(), Diagnostic> {
        let mut text = text.to_owned();
        for (placeholder, value) in &self.placeholders {
            text = text.replace(
                &format!("\\constant{{{}}}", placeholder.trim_matches(['{', '}'])),
                value,
            );
        }
        let converted = to_markdown(&text, &self.pictures(folder));
        let dropped = match converted.dropped.is_empty() {
            true => String::new(),
            false => format!(", without {}", Vec::from_iter(converted.dropped).join(", ")),
        };
        self.note(format!(
            "statement.md is converted from TeX{dropped}; compare it with {ORIGINALS}/"
        ));
        self.add_markdown_statement(&converted.markdown, folder)
    }

    pub fn note_lack_of_statement(&mut self) {
        self.note(match self.root.join(ORIGINALS).exists() {
            true => format!("there is no statement.md; the statement is in {ORIGINALS}/"),
            false => "the package has no statement".to_owned(),
        });
    }
}
