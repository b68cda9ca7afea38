//! problem.lock: the versions that made `data/`, and the SHA-256 of each of its files.

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::path::Path;

use serde::Deserialize;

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
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    format: At<u32>,
    generator: u32,
    files: BTreeMap<String, Digest>,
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
        files.try_for_each(|(name, digest)| writeln!(f, "\"{name}\" = \"{digest}\""))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reading_what_was_written_gives_it_back() {
        let files = ["sample/01.in", "secret/a.b-01.ans"];
        let lock = Lock {
            generator: 1,
            files: files
                .map(|name| (name.to_owned(), Digest::of(name.as_bytes())))
                .into(),
        };
        let document = Document::new(LOCK_FILE, &lock.to_string());
        assert_eq!(Lock::parse(&document).unwrap(), lock);
    }
}
