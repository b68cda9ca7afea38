//! Command lines with `{placeholders}`.

use std::ffi::{OsStr, OsString};

use serde::{Deserialize, Serialize};

/// Words, split as a shell would split them. No shell ever sees them, so any path is safe.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Template(Vec<String>);

/// What placeholders stand for. A list fills a placeholder that is a whole word.
#[derive(Clone, Default)]
pub struct Values<'a>(Vec<(&'static str, Vec<&'a OsStr>)>);

impl<'a> Values<'a> {
    pub fn with(self, name: &'static str, value: &'a (impl AsRef<OsStr> + ?Sized)) -> Self {
        self.with_list(name, [value])
    }

    pub fn with_list<T: AsRef<OsStr> + ?Sized + 'a>(
        mut self,
        name: &'static str,
        values: impl IntoIterator<Item = &'a T>,
    ) -> Self {
        self.0
            .push((name, values.into_iter().map(AsRef::as_ref).collect()));
        self
    }

    fn get(&self, name: &str) -> Option<&[&'a OsStr]> {
        self.0
            .iter()
            .find(|(known, _)| *known == name)
            .map(|(_, value)| &value[..])
    }

    pub fn fill(&self, mut word: &str) -> OsString {
        let mut filled = OsString::new();
        while let Some((before, name, after)) = next_placeholder(word) {
            filled.push(before);
            filled.push(self.get(name).unwrap_or_default().join(OsStr::new(" ")));
            word = after;
        }
        filled.push(word);
        filled
    }
}

impl TryFrom<String> for Template {
    type Error = String;

    fn try_from(line: String) -> Result<Self, String> {
        shlex::split(&line)
            .map(Self)
            .ok_or_else(|| format!("a quote is not closed in `{line}`"))
    }
}

impl FromIterator<String> for Template {
    fn from_iter<I: IntoIterator<Item = String>>(words: I) -> Self {
        Self(words.into_iter().collect())
    }
}

impl Template {
    pub fn words(&self) -> &[String] {
        &self.0
    }

    pub fn placeholders(&self) -> impl Iterator<Item = &str> {
        self.0.iter().flat_map(|word| {
            std::iter::successors(next_placeholder(word), |(_, _, rest)| {
                next_placeholder(rest)
            })
            .map(|(_, name, _)| name)
        })
    }

    pub fn expand(&self, values: &Values) -> Vec<OsString> {
        let mut words = Vec::new();
        for word in &self.0 {
            match next_placeholder(word) {
                Some(("", name, "")) => {
                    words.extend(
                        values
                            .get(name)
                            .unwrap_or_default()
                            .iter()
                            .map(OsString::from),
                    );
                }
                _ => words.push(values.fill(word)),
            }
        }
        words
    }
}

/// The text before the first `{name}`, the name, and the text after. Other braces are plain text.
fn next_placeholder(word: &str) -> Option<(&str, &str, &str)> {
    word.match_indices('{').find_map(|(at, _)| {
        let (name, after) = word[at + 1..].split_once('}')?;
        let is_name =
            !name.is_empty() && name.bytes().all(|it| it.is_ascii_lowercase() || it == b'_');
        is_name.then_some((&word[..at], name, after))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_never_split_or_expanded_again() {
        let template = Template::try_from("{tool} {flags} -I{dir} '{ x; }'".to_owned()).unwrap();
        let values = Values::default()
            .with("tool", "my cc")
            .with("dir", "a {tool}");
        let values = values.with_list("flags", ["-a", "-b"]);
        assert_eq!(
            template.expand(&values),
            ["my cc", "-a", "-b", "-Ia {tool}", "{ x; }"]
        );
    }
}
