//! The build cache: a folder for each key, checked before use and bounded in size.
//!
//! A folder counts only with a manifest that matches its files, and the manifest is written last.
//! So a build that was killed, and one that was damaged later, are simply made again.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::SystemTime;

use cairn_os::{is_executable, make_executable};
use cairn_sandbox::{Memory, remove_folder};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use walkdir::WalkDir;

use crate::Error;

const MANIFEST: &str = ".manifest";
const LOCKS: &str = "locks";
const CAPACITY: Memory = Memory::from_mib(512);
/// What an entry is taken to cost at least, which bounds their number too.
const MIN_SIZE: u64 = 256 << 10;
const BUILDS_BETWEEN_TRIMS: usize = 16;

/// What a compiler made of a program.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Product {
    /// The compiler's message, if it refused.
    pub refusal: Option<String>,
    /// Whether the same could go otherwise next time, as when a limit stopped the compiler.
    pub doubtful: bool,
    pub main_class: String,
}

#[derive(Serialize, Deserialize)]
struct Manifest {
    product: Product,
    size: u64,
    digests: BTreeMap<String, String>,
}

/// A folder of the cache, safe from trimming for as long as this lives.
#[derive(Debug)]
pub struct Entry {
    pub folder: PathBuf,
    pub product: Product,
    _in_use: File,
}

pub struct Cache {
    root: PathBuf,
    capacity: Memory,
    builds: AtomicUsize,
}

impl Cache {
    pub fn new(root: PathBuf) -> Self {
        Self {
            root,
            capacity: CAPACITY,
            builds: AtomicUsize::new(0),
        }
    }

    /// The entry for `key`, after `build` has filled its folder if there was no sound one.
    pub fn get_or_build(
        &self,
        key: &str,
        build: impl FnOnce(&Path) -> Result<Product, Error>,
    ) -> Result<Entry, Error> {
        let folder = self.root.join(key);
        let broken = |error| unwritable(&folder, error);
        let turn = self.lock_file(key).map_err(broken)?;
        turn.lock().map_err(broken)?;
        let cached = intact_product(&folder);
        let is_new = cached.is_none();
        let product = match cached {
            Some(product) => product,
            None => {
                clear(&folder).map_err(broken)?;
                let product = build(&folder)?;
                write_manifest(&folder, &product).map_err(broken)?;
                product
            }
        };
        let in_use = File::open(&folder).map_err(broken)?;
        in_use.lock_shared().map_err(broken)?;
        drop(turn);
        // The time only orders the trimming, and so does the trimming's success.
        let _ = in_use.set_modified(SystemTime::now());
        if is_new
            && self
                .builds
                .fetch_add(1, Ordering::Relaxed)
                .is_multiple_of(BUILDS_BETWEEN_TRIMS)
        {
            let _ = self.trim();
        }
        Ok(Entry {
            folder,
            product,
            _in_use: in_use,
        })
    }

    /// Whether an entry has been finished, sound or not. Does not wait for one being built.
    pub fn holds(&self, key: &str) -> bool {
        self.root.join(key).join(MANIFEST).exists()
    }

    /// Notes that an entry was missed, and says how often it has been.
    pub fn count_miss(&self, key: &str) -> io::Result<u64> {
        fs::create_dir_all(&self.root)?;
        let path = self.root.join(format!("{key}.misses"));
        let mut tally = File::options().append(true).create(true).open(path)?;
        tally.write_all(b".")?;
        tally.stream_position()
    }

    /// Keys share a fixed set of lock files, because removing one is never safe.
    fn lock_file(&self, key: &str) -> io::Result<File> {
        let locks = self.root.join(LOCKS);
        for folder in [&self.root, &locks] {
            if folder.is_file() {
                fs::remove_file(folder)?;
            }
        }
        fs::create_dir_all(&locks)?;
        File::options()
            .append(true)
            .create(true)
            .open(locks.join(key.get(..2).unwrap_or("00")))
    }

    /// Removes the entries that have gone unused the longest, until the rest fit.
    fn trim(&self) -> io::Result<()> {
        let mut entries = Vec::new();
        for entry in fs::read_dir(&self.root)?
            .flatten()
            .filter(|it| it.file_name() != LOCKS)
        {
            let Ok(used) = entry.metadata().and_then(|it| it.modified()) else {
                continue;
            };
            let size = read_manifest(&entry.path()).map_or(0, |manifest| manifest.size);
            entries.push((used, size.max(MIN_SIZE), entry));
        }
        entries.sort_by_key(|(used, ..)| std::cmp::Reverse(*used));
        let mut total = 0;
        for (_, size, entry) in entries {
            total = size.saturating_add(total);
            if total > self.capacity.bytes() {
                let turn = self.lock_file(&entry.file_name().to_string_lossy())?;
                let is_unused = || File::open(entry.path()).is_ok_and(|it| it.try_lock().is_ok());
                if turn.try_lock().is_ok() && is_unused() {
                    remove(&entry.path())?;
                }
            }
        }
        Ok(())
    }
}

pub fn unwritable(folder: &Path, error: io::Error) -> Error {
    Error::machine(format!(
        "cannot write the build cache in {}: {error}",
        folder.display()
    ))
}

pub fn hex(digest: &[u8]) -> String {
    digest.iter().map(|byte| format!("{byte:02x}")).collect()
}

fn remove(path: &Path) -> io::Result<()> {
    match fs::symlink_metadata(path) {
        Ok(found) if found.is_dir() => remove_folder(path),
        Ok(_) => fs::remove_file(path),
        Err(_) => Ok(()),
    }
}

fn clear(folder: &Path) -> io::Result<()> {
    remove(folder)?;
    fs::create_dir(folder)
}

fn read_manifest(folder: &Path) -> Option<Manifest> {
    serde_json::from_slice(&fs::read(folder.join(MANIFEST)).ok()?).ok()
}

fn intact_product(folder: &Path) -> Option<Product> {
    let manifest = read_manifest(folder)?;
    let (_, digests) = digest_files(folder).ok()?;
    (digests == manifest.digests && !manifest.product.doubtful).then_some(manifest.product)
}

fn write_manifest(folder: &Path, product: &Product) -> io::Result<()> {
    // The folder was the compiler's home, where some keep large caches of their own.
    for name in [".cache", ".config", MANIFEST] {
        remove(&folder.join(name))?;
    }
    let (size, digests) = digest_files(folder)?;
    let manifest = Manifest {
        product: product.clone(),
        size,
        digests,
    };
    fs::write(folder.join(MANIFEST), serde_json::to_vec(&manifest)?)
}

/// The total size, and each file's digest. Modes are mended on the way.
fn digest_files(folder: &Path) -> io::Result<(u64, BTreeMap<String, String>)> {
    let (mut size, mut digests) = (0, BTreeMap::new());
    for entry in WalkDir::new(folder) {
        let entry = entry?;
        if entry.file_type().is_file() && entry.file_name() != MANIFEST {
            // Files count as programs because compilers cannot set modes in the sandbox.
            if !is_executable(&fs::metadata(entry.path())?) {
                make_executable(entry.path())?;
            }
            let mut file = BufReader::with_capacity(1 << 16, File::open(entry.path())?);
            let mut hasher = Sha256::new();
            while let chunk @ [_, ..] = file.fill_buf()? {
                hasher.update(chunk);
                let length = chunk.len();
                file.consume(length);
                size += length as u64;
            }
            let name = entry.path().strip_prefix(folder).unwrap_or(entry.path());
            digests.insert(name.to_string_lossy().into_owned(), hex(&hasher.finalize()));
        }
    }
    Ok((size, digests))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fill(folder: &Path) -> Result<Product, Error> {
        fs::write(folder.join("program"), "built").unwrap();
        Ok(Product::default())
    }

    #[test]
    fn trimming_keeps_the_newest_and_those_in_use() {
        let root = tempfile::tempdir().unwrap();
        let capacity = Memory::from_bytes(3 * MIN_SIZE);
        let cache = Cache {
            capacity,
            ..Cache::new(root.path().to_owned())
        };
        let _held = cache.get_or_build("00", fill).unwrap();
        for key in 1..=BUILDS_BETWEEN_TRIMS {
            cache.get_or_build(&format!("{key:02}"), fill).unwrap();
        }
        let kept = |key: &usize| root.path().join(format!("{key:02}")).exists();
        assert_eq!(
            Vec::from_iter((0..=BUILDS_BETWEEN_TRIMS).filter(kept)),
            [0, 14, 15, 16]
        );
    }

    #[test]
    fn many_threads_build_once() {
        let root = tempfile::tempdir().unwrap();
        let (cache, builds) = (Cache::new(root.path().to_owned()), AtomicUsize::new(0));
        let counted = |folder: &Path| {
            builds.fetch_add(1, Ordering::Relaxed);
            fill(folder)
        };
        std::thread::scope(|scope| {
            for _ in 0..8 {
                scope.spawn(|| cache.get_or_build("key", counted).unwrap());
            }
        });
        assert_eq!(builds.into_inner(), 1);
    }
}
