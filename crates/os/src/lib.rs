//! Internal to Cairn: amounts of memory, the user's folders, and the calls on files that the standard library has only
//! for Unix. Nothing else outside the sandbox calls the operating system directly.

mod files;
mod folders;
mod memory;

pub use files::{FileStamp, is_executable, make_executable, new_file_permissions, swap_folders};
pub use folders::{user_cache, user_config};
pub use memory::Memory;
pub use std::os::unix::fs::symlink;
