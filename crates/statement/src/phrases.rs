//! The words that Cairn adds to a statement, in each language.
//!
//! A phrase is known by its English text, which is also what a language without it gets.

use std::collections::BTreeMap;
use std::path::Path;

use cairn_problem::{Diagnostic, Place, nearest, read_text, shown};
use serde::Deserialize;

use super::document::{Inline, Role};

macro_rules! built_in {
    ($($language:literal)*) => {
        [$(($language, include_str!(concat!("phrases/", $language, ".toml")))),*]
    };
}

const BUILT_IN: [(&str, &str); 12] =
    built_in!("en" "ru" "zh" "ja" "ko" "es" "pt" "fr" "de" "it" "pl" "sv");

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Phrases {
    /// The first of each is the one that Cairn writes.
    headings: BTreeMap<Role, Vec<String>>,
    phrases: BTreeMap<String, String>,
}

impl Phrases {
    /// Each language that Cairn comes with, English first.
    pub fn built_in() -> Vec<(&'static str, Phrases)> {
        let parse = |text| toml::from_str(text).expect("the built-in phrases are well formed");
        BUILT_IN
            .map(|(language, text)| (language, parse(text)))
            .into()
    }

    /// The built-in phrases, corrected by a `phrases.LANGUAGE.toml` in each of `folders`.
    pub fn load(
        language: &str,
        folders: &[&Path],
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Phrases, Diagnostic> {
        let (all, base) = (Self::built_in(), base_language(language));
        let own = all.iter().find(|(known, _)| *known == base);
        let mut phrases = own.unwrap_or(&all[0]).1.clone();
        let known: Vec<&str> = all
            .iter()
            .flat_map(|(_, it)| it.phrases.keys())
            .map(String::as_str)
            .collect();
        let mut is_known = own.is_some();
        for folder in folders {
            let paths = [language, base].map(|it| folder.join(format!("phrases.{it}.toml")));
            if let Some(path) = paths.iter().find(|path| path.is_file()) {
                phrases.correct(path, &known, warnings)?;
                is_known = true;
            }
        }
        if !is_known {
            let message =
                format!("Cairn has no phrases in `{language}`, so what it adds is in English");
            let help = format!(
                "write phrases.{language}.toml; `cairn statement --phrases` prints one to start from"
            );
            warnings.push(Diagnostic::usage(message).named("no-phrases").help(help));
        }
        Ok(phrases)
    }

    fn correct(
        &mut self,
        path: &Path,
        known: &[&str],
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<(), Diagnostic> {
        let (text, file) = (read_text(path)?, shown(path));
        let own: Phrases = toml::from_str(&text).map_err(|error| {
            let place = Place::new(&file, &text, error.span().unwrap_or(0..0));
            Diagnostic::usage(format!("cannot read {file}")).at(&place, error.message())
        })?;
        for (english, phrase) in own.phrases {
            let start = text.find(&english).unwrap_or(0);
            let place = Place::new(&file, &text, start..start + english.len());
            if !known.contains(&&*english) {
                let mut unknown = Diagnostic::usage("Cairn writes no such phrase").at(&place, "");
                unknown.help = nearest(&english, known.iter().copied())
                    .map(|near| format!("did you mean \"{near}\"?"));
                warnings.push(unknown);
            } else if holes(&english) != holes(&phrase) {
                return Err(Diagnostic::usage("this translation would lose a value")
                    .at(&place, "")
                    .help("give it each of the English phrase's {0}, {1}, … once, and no other braces"));
            }
            self.phrases.insert(english, phrase);
        }
        for (role, names) in own.headings {
            self.headings.entry(role).or_default().splice(0..0, names);
        }
        Ok(())
    }

    pub fn heading(&self, role: Role) -> &str {
        let first = self.headings.get(&role).and_then(|names| names.first());
        first.map_or("", String::as_str)
    }

    /// The role of a heading that is given in lower case.
    pub fn role_of(&self, title: &str) -> Option<Role> {
        let has_it = |names: &[String]| names.iter().any(|name| name.to_lowercase() == title);
        let found = self.headings.iter().find(|(_, names)| has_it(names));
        found.map(|(role, _)| *role)
    }

    pub fn text(&self, english: &str) -> String {
        self.phrases
            .get(english)
            .map_or(english, String::as_str)
            .to_owned()
    }

    /// The phrase, with `values` in place of `{0}`, `{1}` and so on.
    pub fn fill<const N: usize>(&self, english: &str, values: [Vec<Inline>; N]) -> Vec<Inline> {
        let (phrase, mut values) = (self.text(english), values);
        let mut inlines = Vec::new();
        for (index, piece) in phrase.split(['{', '}']).enumerate() {
            match piece.parse().ok().and_then(|at: usize| values.get_mut(at)) {
                Some(value) if index % 2 == 1 => inlines.append(value),
                _ => inlines.push(Inline::text(piece)),
            }
        }
        inlines
    }

    /// As [`Phrases::fill`], in plain text.
    pub fn format<const N: usize>(
        &self,
        english: &str,
        values: [&dyn std::fmt::Display; N],
    ) -> String {
        let values = values.map(|value| vec![Inline::text(value.to_string())]);
        super::document::plain_text(&self.fill(english, values))
    }
}

/// A `phrases.LANGUAGE.toml` with every phrase, in that language if Cairn has it and else in English.
pub fn phrases_file(language: &str) -> String {
    let all = Phrases::built_in();
    let own = all.iter().find(|it| it.0 == base_language(language));
    let own = &own.unwrap_or(&all[0]).1;
    let mut text = "[headings]\n".to_owned();
    for (role, names) in &own.headings {
        let role = format!("{role:?}").to_lowercase();
        text += &format!("{role} = {}\n", toml::Value::from(names.clone()));
    }
    let english = all.iter().flat_map(|(_, it)| it.phrases.keys());
    let phrases: toml::Table = english
        .map(|it| (it.clone(), own.text(it).into()))
        .collect();
    format!("{text}\n[phrases]\n{phrases}")
}

/// The heading of a section such as `input`, in that language or else in English.
pub fn heading(language: &str, section: &str) -> Option<String> {
    let role = toml::Value::from(section).try_into().ok()?;
    let all = Phrases::built_in();
    let own = all.iter().find(|it| it.0 == base_language(language));
    Some(own.unwrap_or(&all[0]).1.heading(role).to_owned())
}

/// `pt` for `pt-BR`.
pub fn base_language(language: &str) -> &str {
    language.split('-').next().unwrap_or(language)
}

fn holes(phrase: &str) -> Vec<&str> {
    let mut holes: Vec<_> = phrase.split(['{', '}']).skip(1).step_by(2).collect();
    holes.sort_unstable();
    holes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_language_has_the_same_phrases_and_keeps_their_values() {
        let all = Phrases::built_in();
        for (language, own) in &all[1..] {
            assert!(own.phrases.keys().eq(all[1].1.phrases.keys()), "{language}");
            assert!(
                own.headings.keys().eq(all[0].1.headings.keys()),
                "{language}"
            );
            for (english, phrase) in &own.phrases {
                assert_eq!(holes(english), holes(phrase), "{language}: {phrase}");
            }
        }
    }

    #[test]
    fn every_sentence_in_the_code_is_translated() {
        let (all, mut seen) = (Phrases::built_in(), 0);
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
        for path in cairn_problem::walk_files(&source).unwrap() {
            if path.extension().is_some_and(|it| it == "rs") && !path.ends_with("phrases.rs") {
                let code = read_text(&path).unwrap();
                for phrase in code
                    .split('"')
                    .filter(|it| it.contains("{0}") && *it != "{0}")
                {
                    assert!(all[1].1.phrases.contains_key(phrase), "{phrase}");
                    seen += 1;
                }
            }
        }
        assert!(seen > 0);
    }

    #[test]
    fn no_heading_has_two_roles() {
        let all = Phrases::built_in();
        for (role, names) in all.iter().flat_map(|(_, it)| &it.headings) {
            for name in names {
                let mut roles = all
                    .iter()
                    .filter_map(|(_, it)| it.role_of(&name.to_lowercase()));
                assert!(roles.all(|other| other == *role), "{name}");
            }
        }
    }
}
