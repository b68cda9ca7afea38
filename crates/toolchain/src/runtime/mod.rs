//! The code that Cairn adds to a program, so that it can be a fork server and count what it does.

mod counters;

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use cairn_sandbox::{End, Lanes, Limits};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

pub(crate) use self::counters::source_lines;
pub use self::counters::{Comparison, Counter, SourceLine};
use crate::cache::{Cache, Entry, Product, hex, unwritable};
use crate::{Error, Tool};

const NATIVE: &str = concat!(
    include_str!("prelude.c"),
    include_str!("snapshot.c"),
    include_str!("server.c"),
    include_str!("counters.c"),
);
const PYTHON: &str = include_str!("runtime.py");
/// Within a build's folder, but apart from the program's files, which could shadow its imports.
pub const SCRIPT: &str = ".cairn/runtime.py";
pub const OBJECT: &str = "cairn_runtime.o";
/// Flags that would remove the table of lines.
pub const STRIPPING: [&str; 2] = ["-s", "-Cstrip=symbols"];

/// How a language takes that code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Runtime {
    C,
    Rust,
    Python,
}

impl Runtime {
    pub fn source(self) -> &'static str {
        match self {
            Self::C | Self::Rust => NATIVE,
            Self::Python => PYTHON,
        }
    }

    pub fn link_flag(self, object: &Entry) -> Vec<String> {
        let object = object.folder.join(OBJECT).display().to_string();
        match self {
            Self::Rust => vec![format!("-Clink-arg={object}")],
            _ => vec!["-Xlinker".to_owned(), object],
        }
    }

    pub fn counter_flags(self) -> &'static [&'static str] {
        match self {
            Self::C => &["-g1", "-fsanitize-coverage=trace-pc,trace-cmp"],
            Self::Rust => &[
                "-Cdebuginfo=line-tables-only",
                "-Cpasses=sancov-module",
                "-Cllvm-args=-sanitizer-coverage-level=3",
                "-Cllvm-args=-sanitizer-coverage-trace-pc",
                "-Cllvm-args=-sanitizer-coverage-trace-compares",
            ],
            Self::Python => &[],
        }
    }
}

/// The native runtime, compiled once for each compiler.
pub struct Objects(Cache);

impl Objects {
    pub fn new(folder: PathBuf) -> Self {
        Self(Cache::new(folder))
    }

    /// It only makes searches better: whatever goes wrong, the program is built without it.
    pub fn get(&self, runtime: Runtime, tool: &Tool, lanes: &Lanes) -> Option<Entry> {
        let compiler = match runtime {
            Runtime::C => tool.path.as_path(),
            // Which rustc needs anyway, to link.
            Runtime::Rust => Path::new("cc"),
            Runtime::Python => return None,
        };
        let key = hex(&Sha256::digest(tool.identity() + NATIVE)[..16]);
        let entry = self
            .0
            .get_or_build(&key, |folder| compile(compiler, tool, folder, lanes));
        entry.ok().filter(|entry| entry.product.refusal.is_none())
    }
}

fn compile(compiler: &Path, tool: &Tool, folder: &Path, lanes: &Lanes) -> Result<Product, Error> {
    fs::write(folder.join("runtime.c"), NATIVE).map_err(|error| unwritable(folder, error))?;
    let mut command = vec![compiler.into()];
    command.extend(["-O2", "-fPIE", "-w", "-c", "-xc", "runtime.c", "-o", OBJECT].map(Into::into));
    let mut job = tool.job(command, Limits::for_tool(Duration::from_secs(60)));
    job.folder = Some(folder);
    let failed = lanes.run(&job)?.end != End::Exited(0);
    Ok(Product {
        refusal: failed.then(String::new),
        doubtful: failed,
        ..Product::default()
    })
}
