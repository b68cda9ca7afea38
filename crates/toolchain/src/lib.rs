//! Internal to Cairn: languages, compiling and the build cache.
//!
//! A compiler may read nothing of the user's, so a program's [`Sources`] are gathered first and
//! copied into a folder of the cache. The same bytes, with the compiler's identity and flags, are
//! the cache's key; so whatever a build could see is part of its key.

mod builder;
mod cache;
mod error;
mod executable;
mod grader;
mod imports;
mod jvm;
mod language;
mod precompiled;
mod runtime;
mod sources;
mod template;
mod tool;
mod warm_up;

pub use builder::{Builder, CompileError, Compiled, Extras};
pub use error::Error;
pub use executable::Executable;
pub use jvm::public_type;
pub use language::{Language, Languages};
pub use runtime::{Comparison, Counter, SourceLine};
pub use sources::{Reach, Sources};
pub use tool::{Tool, Tools};
