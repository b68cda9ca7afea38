//! Files round a run: a working folder that outlasts it, and its input.

use std::borrow::Cow;
use std::env;
use std::path::Path;

use cairn_problem::{Diagnostic, caps, read_up_to};
use cairn_sandbox::{Data, remove_folder};
use tempfile::TempDir;

/// Removed when dropped, whatever a program has done in it.
pub struct WorkingFolder(TempDir);

impl WorkingFolder {
    pub fn new() -> Result<Self, Diagnostic> {
        let unwritable = |error| Diagnostic::io("write in", &env::temp_dir(), error);
        TempDir::with_prefix("cairn-").map(Self).map_err(unwritable)
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }
}

impl Drop for WorkingFolder {
    fn drop(&mut self) {
        let _ = remove_folder(self.path());
    }
}

pub fn read(data: Data<'_>) -> Result<Cow<'_, [u8]>, Diagnostic> {
    Ok(match data {
        Data::Bytes(bytes) => bytes.into(),
        Data::File(path) => read_up_to(path, caps::TEST_MIB)?.into(),
    })
}
