//! File modes, change stamps, and swapping two folders.

use std::fs::{self, Metadata, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::Path;
use std::time::{Duration, SystemTime};

use rustix::fs::{CWD, RenameFlags, renameat_with};
use serde::{Deserialize, Serialize};

pub fn is_executable(file: &Metadata) -> bool {
    file.is_file() && file.permissions().mode() & 0o111 != 0
}

pub fn make_executable(path: &Path) -> io::Result<()> {
    fs::set_permissions(path, Permissions::from_mode(0o755))
}

/// What an ordinary new file gets before the umask; a temporary one would be private.
pub fn new_file_permissions() -> Permissions {
    Permissions::from_mode(0o666)
}

/// Exchanges two folders in one step.
pub fn swap_folders(first: &Path, second: &Path) -> io::Result<()> {
    Ok(renameat_with(
        CWD,
        first,
        CWD,
        second,
        RenameFlags::EXCHANGE,
    )?)
}

/// One state of one file. Unlike the modification time, the change time cannot be set back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct FileStamp {
    device: u64,
    inode: u64,
    pub size: u64,
    /// Since 1970.
    pub changed: Duration,
}

impl FileStamp {
    pub fn of(file: &Metadata) -> Self {
        Self {
            device: file.dev(),
            inode: file.ino(),
            size: file.len(),
            changed: Duration::new(file.ctime().max(0) as u64, file.ctime_nsec() as u32),
        }
    }

    /// Whether a further change would fall in a later tick of the disk's clock, and so show.
    pub fn is_settled(&self) -> bool {
        let is_coarse = self.changed.subsec_nanos() == 0;
        let tick = Duration::from_millis(if is_coarse { 2000 } else { 20 });
        let now = SystemTime::UNIX_EPOCH.elapsed();
        now.is_ok_and(|now| now > self.changed + tick)
    }
}
