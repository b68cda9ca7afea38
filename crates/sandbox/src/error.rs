//! Why a sandbox could not run a program.

use std::io;
use std::path::PathBuf;

/// This says nothing about the program.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot make a working folder in {}: {}", .0.display(), .1)]
    Folder(PathBuf, io::Error),
    #[error("cannot read {}: {}", .0.display(), .1)]
    Input(PathBuf, io::Error),
    #[error("{0}")]
    Start(String),
    #[error("the sandbox's helper process has ended unexpectedly")]
    Gone,
    #[error("the sandbox failed: {0}")]
    Broken(io::Error),
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        use io::ErrorKind::{BrokenPipe, ConnectionReset, UnexpectedEof};
        match error.kind() {
            BrokenPipe | ConnectionReset | UnexpectedEof => Self::Gone,
            _ => Self::Broken(error),
        }
    }
}

/// What to say when a program may not read its own files.
pub const DENIED_MOUNT: &str = "the sandbox's access rules may not work on this kind of mount, such as \
    /mnt/c in WSL or a folder shared with Docker Desktop, or it is mounted `noexec`: move the problem \
    to a Linux disk, or try `--isolation limits`";
