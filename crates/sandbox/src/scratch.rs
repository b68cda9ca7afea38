//! Clearing away what programs leave in their working folders.

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

/// Removes a folder, even if a program has made parts of it inaccessible.
pub fn remove_folder(folder: &Path) -> io::Result<()> {
    fs::remove_dir_all(folder).or_else(|_| {
        unlock(folder)?;
        fs::remove_dir_all(folder)
    })
}

/// Empties a folder but keeps the folder itself, to which prepared access rules are tied.
pub(crate) fn empty_folder(folder: &Path) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_type()?.is_dir() {
            remove_folder(&entry.path())?;
        } else {
            fs::remove_file(entry.path())?;
        }
    }
    Ok(())
}

fn unlock(folder: &Path) -> io::Result<()> {
    let mut locked = vec![folder.to_owned()];
    while let Some(folder) = locked.pop() {
        fs::set_permissions(&folder, Permissions::from_mode(0o700))?;
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            if entry.file_type()?.is_dir() {
                locked.push(entry.path());
            }
        }
    }
    Ok(())
}
