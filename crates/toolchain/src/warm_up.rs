//! Starts each build with a copy of the compiler's own cache, as it is after one ordinary program.
//!
//! Go compiles its standard library into that cache, which is nearly all of its compile time. A copy
//! keeps one build from changing what the next one finds. It only saves time: whatever goes wrong,
//! the solution is compiled without it.

use std::path::{Path, PathBuf};
use std::{fs, io};

use sha2::{Digest, Sha256};
use walkdir::WalkDir;

use crate::cache::{Cache, Product, hex, unwritable};
use crate::executable::STAGED_STEM;
use crate::{Error, Sources, Tool};

/// Where compilers keep their caches, in their home folder.
const IN_HOME: &str = ".cache";
/// Where it is in an entry, which keeps nothing under that name.
const IN_ENTRY: &str = "warm";

/// Shared by all problems.
pub struct WarmCaches(Cache);

impl WarmCaches {
    pub fn new(folder: PathBuf) -> Self {
        Self(Cache::new(folder))
    }

    /// `compile` builds sources in a folder where they already are.
    pub fn copy_to(
        &self,
        home: &Path,
        (sources, tool): (&Sources, &Tool),
        compile: impl FnOnce(&Sources, &Path) -> Result<Product, Error>,
    ) {
        let language = &sources.language;
        let (Some(text), Some(extension)) = (&language.warm_up, language.extensions.first()) else {
            return;
        };
        let key = hex(&Sha256::digest(format!("{:?}", (language, tool.identity())))[..16]);
        let entry = self.0.get_or_build(&key, |folder| {
            let main = PathBuf::from(format!("{STAGED_STEM}.{extension}"));
            let broken = |error| unwritable(folder, error);
            fs::write(folder.join(&main), text).map_err(broken)?;
            let ordinary = Sources {
                files: [(main.clone(), text.clone().into_bytes())].into(),
                units: vec![main.clone()],
                main,
                graded: None,
                ..sources.clone()
            };
            let product = compile(&ordinary, folder)?;
            fs::create_dir_all(folder.join(IN_HOME)).map_err(broken)?;
            fs::rename(folder.join(IN_HOME), folder.join(IN_ENTRY)).map_err(broken)?;
            Ok(product)
        });
        let copy = home.join(IN_HOME);
        if entry.is_ok_and(|it| copy_folder(&it.folder.join(IN_ENTRY), &copy).is_err()) {
            let _ = fs::remove_dir_all(copy);
        }
    }
}

fn copy_folder(from: &Path, to: &Path) -> io::Result<()> {
    for entry in WalkDir::new(from) {
        let entry = entry?;
        let target = to.join(entry.path().strip_prefix(from).map_err(io::Error::other)?);
        if entry.file_type().is_dir() {
            fs::create_dir_all(target)?;
        } else if entry.file_type().is_file() {
            fs::copy(entry.path(), target)?;
        }
    }
    Ok(())
}
