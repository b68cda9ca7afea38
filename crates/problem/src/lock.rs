//! problem.lock: the versions that made `data/`, the tests that were chosen, and the SHA-256 of each of its files.

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::document::Document;
use crate::located::At;
use crate::{Diagnostic, Digest, FORMAT, caps};

pub const LOCK_FILE: &str = "problem.lock";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lock {
    /// The version of the way in which inputs are drawn.
    pub generator: u32,
    /// By path below `data/`.
    pub files: BTreeMap<String, Digest>,
    /// By the name of the suite. Generator 1 has none.
    pub derived: BTreeMap<String, ChosenSuite>,
}

/// The tests that were chosen for a derived suite.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ChosenSuite {
    /// Of what problem.toml said of the input at the time.
    pub description: Digest,
    /// Each test's name after the suite's, and how its input is built.
    #[serde(deserialize_with = "plain_words")]
    pub tests: BTreeMap<String, String>,
}

/// The names become file names, and both are written back between quotes.
fn plain_words<'de, D: serde::Deserializer<'de>>(
    source: D,
) -> Result<BTreeMap<String, String>, D::Error> {
    let tests = BTreeMap::<String, String>::deserialize(source)?;
    let is_plain = |text: &str, signs: &str| {
        text.chars()
            .all(|it| it.is_alphanumeric() || signs.contains(it))
    };
    match tests
        .iter()
        .find(|(name, how)| !is_plain(name, "-") || !is_plain(how, "-=, "))
    {
        Some((name, _)) => Err(serde::de::Error::custom(format!(
            "`{name}` is not a test that Cairn chose"
        ))),
        None => Ok(tests),
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    format: At<u32>,
    generator: u32,
    files: BTreeMap<String, Digest>,
    #[serde(default)]
    derived: BTreeMap<String, ChosenSuite>,
}

impl Lock {
    /// The lock in a problem's folder, if it has one.
    pub fn read(root: &Path) -> Result<Option<Self>, Diagnostic> {
        let path = root.join(LOCK_FILE);
        if !path.exists() && !path.is_symlink() {
            return Ok(None);
        }
        Self::parse(&Document::read(&path, caps::TEXT_FILE_MIB)?).map(Some)
    }

    fn parse(document: &Document) -> Result<Self, Diagnostic> {
        let written: Written = document.parse(|_| None).map_err(|error| {
            if document.is_from_newer_release() {
                return error;
            }
            error.help("restore it from version control, or delete it; then run `cairn gen`")
        })?;
        document.check_format(Some(&written.format))?;
        Ok(Self {
            generator: written.generator,
            files: written.files,
            derived: written.derived,
        })
    }
}

impl Display for Lock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "# Written by `cairn gen`. Commit it, and do not edit it."
        )?;
        writeln!(f, "format = {FORMAT}\ngenerator = {}", self.generator)?;
        writeln!(f, "\n[files]")?;
        // The names of tests hold nothing that TOML would escape.
        let mut files = self.files.iter();
        files.try_for_each(|(name, digest)| writeln!(f, "\"{name}\" = \"{digest}\""))?;
        for (suite, ChosenSuite { description, tests }) in &self.derived {
            writeln!(f, "\n[derived.{suite}]\ndescription = \"{description}\"")?;
            writeln!(f, "\n[derived.{suite}.tests]")?;
            (tests.iter()).try_for_each(|(name, how)| writeln!(f, "\"{name}\" = \"{how}\""))?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reading_what_was_written_gives_it_back() {
        let files = ["sample/01.in", "secret/a.b-01.ans"];
        let chosen = ChosenSuite {
            description: Digest::of(b""),
            tests: [("01-min-size".to_owned(), "seed=7 set=0,0,-1".to_owned())].into(),
        };
        let lock = Lock {
            generator: 2,
            derived: [("a_b-auto".to_owned(), chosen)].into(),
            files: files
                .map(|name| (name.to_owned(), Digest::of(name.as_bytes())))
                .into(),
        };
        let document = Document::new(LOCK_FILE, &lock.to_string());
        assert_eq!(Lock::parse(&document).unwrap(), lock);

        let climbing = lock.to_string().replace("01-min-size", "01/../../x");
        let error = Lock::parse(&Document::new(LOCK_FILE, &climbing)).unwrap_err();
        assert!(format!("{error:?}").contains("is not a test that Cairn chose"));
    }
}
