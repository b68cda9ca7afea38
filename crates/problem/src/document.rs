//! Reading a TOML file, with errors in the words of its format rather than of the parser.

use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::located::At;
use crate::suggest::choices;
use crate::text::read_text_up_to;
use crate::{Diagnostic, Place};

/// The newest version of the files' format that this release reads, and the one that it writes.
pub const FORMAT: u32 = 1;

/// The text of a TOML file.
#[derive(Clone, Debug)]
pub(crate) struct Document {
    start: Place,
}

impl Document {
    pub fn read(path: &Path, max_mib: u64) -> Result<Self, Diagnostic> {
        Ok(Self::new(&shown(path), &read_text_up_to(path, max_mib)?))
    }

    pub fn new(shown: &str, text: &str) -> Self {
        Self {
            start: Place::new(shown, text, 0..0),
        }
    }

    pub fn text(&self) -> &str {
        self.start.text()
    }

    pub fn path(&self) -> &str {
        self.start.path()
    }

    pub fn place<T>(&self, value: &At<T>) -> Place {
        self.start.with_range(value.range())
    }

    /// A usage error that points at `value`.
    pub fn fault<T>(&self, value: &At<T>, message: impl std::fmt::Display) -> Diagnostic {
        Diagnostic::usage(message).at(&self.place(value), "")
    }

    /// `home_of` says in which table a misplaced key belongs.
    pub fn parse<T: DeserializeOwned>(
        &self,
        home_of: impl Fn(&str) -> Option<String>,
    ) -> Result<T, Diagnostic> {
        toml::from_str(self.text()).or_else(|error| {
            // Keys from the future are not typos, so the version is looked at first.
            self.refuse_conflict()?;
            self.check_format(self.format().as_ref())?;
            Err(self.explain(&error, home_of))
        })
    }

    fn format(&self) -> Option<At<u32>> {
        toml::from_str::<Versioned>(self.text()).ok()?.format
    }

    pub fn is_from_newer_release(&self) -> bool {
        self.format().is_some_and(|format| format.value > FORMAT)
    }

    pub fn check_format(&self, format: Option<&At<u32>>) -> Result<(), Diagnostic> {
        match format {
            Some(format) if format.value > FORMAT => {
                let (path, found) = (self.path(), format.value);
                let message = format!("{path} is in format {found}, from a newer Cairn");
                let help = format!("this release reads format {FORMAT}; install a newer one");
                Err(self.fault(format, message).help(help))
            }
            Some(format) if format.value == 0 => Err(self
                .fault(format, "there is no format 0")
                .help(format!("write `format = {FORMAT}`"))),
            _ => Ok(()),
        }
    }

    fn refuse_conflict(&self) -> Result<(), Diagnostic> {
        const MARKER: &str = "<<<<<<<";
        let text = self.text();
        let mut markers = text.match_indices(MARKER).map(|(offset, _)| offset);
        match markers.find(|&offset| offset == 0 || text[..offset].ends_with('\n')) {
            None => Ok(()),
            Some(offset) => Err(
                Diagnostic::usage(format!("{} has a merge conflict", self.path()))
                    .at(&self.start.with_range(offset..offset + MARKER.len()), "")
                    .help("keep one side, and remove the markers"),
            ),
        }
    }

    fn explain(
        &self,
        error: &toml::de::Error,
        home_of: impl Fn(&str) -> Option<String>,
    ) -> Diagnostic {
        let place = self.start.with_range(error.span().unwrap_or(0..0));
        let message = error.message();
        // serde puts the offending word and then the allowed ones between backticks.
        let quoted: Vec<&str> = message.split('`').skip(1).step_by(2).collect();
        match (message.split(" `").next(), &quoted[..]) {
            (Some("unknown field"), [key, known @ ..]) => {
                Diagnostic::usage(format!("unknown key `{key}`"))
                    .at(&place, "")
                    .help(home_of(key).unwrap_or_else(|| choices(key, known)))
            }
            (Some("unknown variant"), [word, known @ ..]) => {
                Diagnostic::usage(format!("unknown value `{word}`"))
                    .at(&place, "")
                    .help(choices(word, known))
            }
            (Some("missing field"), [key]) if place.range().start == 0 => {
                Diagnostic::usage(format!("{} has no `{key}`", self.path()))
                    .help(home_of(key).unwrap_or_else(|| format!("add `{key}`")))
            }
            (Some("missing field"), [key]) => {
                Diagnostic::usage(format!("this table needs `{key}`")).at(&place, "")
            }
            _ => malformed(message, &place),
        }
    }
}

#[derive(Deserialize)]
struct Versioned {
    format: Option<At<u32>>,
}

/// A path as the user knows it: relative to the current folder when it lies inside.
pub fn shown(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    match path.strip_prefix(here) {
        Ok(inside) if inside.as_os_str().is_empty() => ".".to_owned(),
        Ok(inside) => inside.display().to_string(),
        Err(_) => path.display().to_string(),
    }
}

/// An error of syntax or of type.
fn malformed(message: &str, place: &Place) -> Diagnostic {
    if let Some(wrong_type) = wrong_type(message, place) {
        return wrong_type;
    }
    if let Some(pasted) = pasted_character(place) {
        return pasted;
    }
    let error = Diagnostic::usage(format!("{} is not valid TOML", place.path())).at(place, message);
    let line = place.text().lines().nth(place.line() - 1).unwrap_or("");
    if message.contains("escape") && line.contains('\\') {
        error.help(r"a backslash needs single quotes round its string: '1 \le n'")
    } else if message.contains("duplicate key") && line.trim_start().starts_with('[') {
        error.help("a table that repeats has double brackets, as in [[suite]]")
    } else if line.contains('^') && !line.contains(['"', '\'']) {
        error.help("an expression goes in quotes: \"10^9\"")
    } else {
        error
    }
}

fn wrong_type(message: &str, place: &Place) -> Option<Diagnostic> {
    let rest = message.strip_prefix("invalid type: ");
    let rest = rest.or_else(|| message.strip_prefix("invalid value: "))?;
    let (found, expected) = rest.rsplit_once(", expected ")?;
    let expected = match expected {
        "u32" | "u64" | "usize" => "a whole number, 0 or more",
        "f64" => "a number",
        "a boolean" => "true or false",
        "a sequence" => "a list",
        table if table == "a map" || table.starts_with("struct ") => "a table",
        other => other,
    };
    let found = match found {
        "map" => "a table",
        "sequence" => "a list",
        other => other,
    };
    let error = Diagnostic::usage(format!("expected {expected}, found {found}")).at(place, "");
    let header = place.marked().lines().next().unwrap_or("");
    Some(match (found, expected) {
        ("a table", "a list") if header.starts_with('[') => error.help(format!(
            "this table may repeat, so it is written [{header}]"
        )),
        (_, "a string") if !found.starts_with("a ") => error.help("put the value in quotes"),
        _ => error,
    })
}

/// Finds, near a syntax error, a character that word processors put in place of a plain one.
fn pasted_character(place: &Place) -> Option<Diagnostic> {
    let text = place.text();
    let fault = place.range().start;
    let start = text[..fault].rfind('\n').map_or(0, |newline| newline + 1);
    let line = text[start..].lines().next()?;
    let suspects = line.char_indices().filter_map(|(offset, character)| {
        let (name, mend) = match character {
            '“' | '”' | '„' => ("a curly quote", "replace it with a straight one: \""),
            '‘' | '’' => ("a curly quote", "replace it with a straight one: '"),
            '\u{a0}' | '\u{202f}' | '\u{2007}' => ("a non-breaking space", "type a plain space"),
            '\u{2000}'..='\u{200a}' | '\u{3000}' => ("a typographic space", "type a plain space"),
            '\u{200b}'..='\u{200d}' | '\u{feff}' => ("an invisible character", "delete it"),
            '−' | '–' => ("a typographic minus", "replace it with a plain one: -"),
            _ => return None,
        };
        Some((start + offset, character, name, mend))
    });
    let (offset, character, name, mend) =
        suspects.min_by_key(|&(offset, ..)| offset.abs_diff(fault))?;
    let message = format!("{} is not valid TOML: it has {name}", place.path());
    Some(
        Diagnostic::usage(message)
            .at(
                &place.with_range(offset..offset + 1),
                format!("U+{:04X}", u32::from(character)),
            )
            .help(mend),
    )
}
