//! A value kept in the cache as JSON after its checksum, so that damage reads as absence.

use std::fs;
use std::path::Path;

use crate::{Diagnostic, Digest, write_atomically};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub fn load<T: DeserializeOwned>(path: &Path) -> Option<T> {
    let text = fs::read_to_string(path).ok()?;
    let (checksum, json) = text.split_once('\n')?;
    if checksum.parse() != Ok(Digest::of(json.as_bytes())) {
        return None;
    }
    serde_json::from_str(json).ok()
}

pub fn save(path: &Path, value: &impl Serialize) -> Result<(), Diagnostic> {
    let json = serde_json::to_string(value)
        .map_err(|error| Diagnostic::io("write", path, error.into()))?;
    let text = format!("{}\n{json}", Digest::of(json.as_bytes()));
    if path.is_dir() {
        fs::remove_dir_all(path).map_err(|error| Diagnostic::io("remove", path, error))?;
    }
    write_atomically(path, text.as_bytes(), path.parent().unwrap_or(path))
}
