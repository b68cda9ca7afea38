//! The files of a package, from a folder or a zip, within stated limits.
//!
//! No name from the package ever becomes a path on disk here: a zip's files are unpacked under
//! numbers, and links are followed by name. So nothing can be written outside it, and nothing read
//! but what a folder's links lead to within its own checkout.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use cairn_problem::{Diagnostic, caps, read_up_to, shown, with_lf};
use walkdir::WalkDir;
use zip::ZipArchive;

use crate::names::{resolve, split_extension};

const MAX_GIB: u64 = 8;
const MAX_FILES: usize = 250_000;
const MAX_LINK_DEPTH: usize = 8;
const LONGEST_NAME: u64 = 1024;

#[derive(Default)]
pub(super) struct PackageFiles {
    /// Each file's place on disk and its size, by its name in the package.
    files: BTreeMap<String, (PathBuf, u64)>,
    /// Each link's name and its target's.
    links: Vec<(String, String)>,
    size: u64,
    /// Each constant's name, and the text that replaces `{{name}}` in programs and settings.
    pub constants: Vec<(String, String)>,
    /// The links that lead to no file.
    pub dangling: Vec<String>,
    /// The links to files of the checkout that the package lies in.
    pub borrowed: Vec<String>,
    /// The YAML files that repeat a key.
    pub repeating: RefCell<BTreeSet<String>>,
}

impl PackageFiles {
    /// `scratch` is an empty folder that outlives this.
    pub fn open(path: &Path, scratch: &Path) -> Result<Self, Diagnostic> {
        let mut files = Self::default();
        let read = match path.is_dir() {
            true => files.walk(path),
            false => files.unpack(path, scratch),
        };
        let read = read.and_then(|()| files.follow_links());
        read.map_err(|error| error.within(&format!("cannot import {}", shown(path))))?;
        Ok(files)
    }

    fn walk(&mut self, folder: &Path) -> Result<(), Diagnostic> {
        let is_wanted = |found: &walkdir::DirEntry| {
            found.depth() == 0 || !is_clutter(&found.file_name().to_string_lossy())
        };
        for found in WalkDir::new(folder).into_iter().filter_entry(is_wanted) {
            let found = found.map_err(Diagnostic::usage)?;
            let inside = found.path().strip_prefix(folder).unwrap_or(found.path());
            let name = inside.to_string_lossy().into_owned();
            if found.file_type().is_file() {
                let size = found.metadata().map_err(Diagnostic::usage)?.len();
                self.add(name, found.into_path(), size)?;
            } else if found.depth() > 0 && found.file_type().is_symlink() {
                let target = fs::read_link(found.path()).map_err(Diagnostic::usage)?;
                let (target, parent) = (target.to_string_lossy(), split_folder(&name).0);
                match (resolve(parent, &target), in_checkout(folder, found.path())) {
                    (None, Some(real)) => self.borrow(name, &real)?,
                    (None, None) if !found.path().exists() && checkout_of(folder).is_some() => {
                        self.dangling.push(name)
                    }
                    _ => self.add_link(name, &target)?,
                }
            }
        }
        Ok(())
    }

    /// Takes the files of a link's target. Links within that are not followed.
    fn borrow(&mut self, name: String, real: &Path) -> Result<(), Diagnostic> {
        for found in WalkDir::new(real)
            .into_iter()
            .filter_entry(|it| !is_clutter(&it.file_name().to_string_lossy()))
        {
            let found = found.map_err(Diagnostic::usage)?;
            let inner = found.path().to_string_lossy()[real.to_string_lossy().len()..].to_owned();
            if found.file_type().is_file() {
                let size = found.metadata().map_err(Diagnostic::usage)?.len();
                self.add(format!("{name}{inner}"), found.into_path(), size)?;
            } else if found.file_type().is_symlink() {
                self.dangling.push(format!("{name}{inner}"));
            }
        }
        self.borrowed.push(name);
        Ok(())
    }

    fn unpack(&mut self, path: &Path, scratch: &Path) -> Result<(), Diagnostic> {
        let no_zip = |why: &dyn std::fmt::Display| {
            Diagnostic::usage(format!("it is neither a folder nor a sound zip: {why}"))
        };
        if !path.is_file() {
            return Err(Diagnostic::usage("there is no such file or folder"));
        }
        let file = File::open(path).map_err(Diagnostic::usage)?;
        let mut zip = ZipArchive::new(BufReader::new(file)).map_err(|error| no_zip(&error))?;
        // Every name and size is checked before anything is unpacked.
        let mut wanted = Vec::new();
        for index in 0..zip.len() {
            let entry = zip.by_index_raw(index).map_err(|error| no_zip(&error))?;
            let written = entry.name().map_err(|error| no_zip(&error))?;
            let name = resolve("", &written.replace('\\', "/")).ok_or_else(|| leaves(&written))?;
            if entry.is_dir() || name.split('/').any(is_clutter) {
                continue;
            }
            if !entry.is_symlink() {
                self.add(name.clone(), scratch.join(index.to_string()), entry.size())?;
            }
            wanted.push((index, name));
        }
        for (index, name) in wanted {
            let damaged = |why: io::Error| no_zip(&format!("{}: {why}", name.escape_debug()));
            let entry = zip.by_index(index).map_err(|error| damaged(error.into()))?;
            if entry.is_symlink() {
                let target = io::read_to_string(entry.take(LONGEST_NAME)).map_err(damaged)?;
                self.add_link(name, &target)?;
                continue;
            }
            let (place, size) = &self.files[&name];
            let mut file = File::create(place).map_err(|it| Diagnostic::io("write", place, it))?;
            match io::copy(&mut entry.take(size + 1), &mut file) {
                Ok(copied) if copied == *size => {}
                Ok(_) => return Err(damaged(io::Error::other("its size is not as stated"))),
                Err(error) if error.raw_os_error().is_some() => {
                    return Err(Diagnostic::io("unpack", path, error));
                }
                Err(error) => return Err(damaged(error)),
            }
        }
        Ok(())
    }

    fn add(&mut self, name: String, place: PathBuf, size: u64) -> Result<(), Diagnostic> {
        self.size = self.size.saturating_add(size);
        let title = name.escape_debug().to_string();
        let fault = if size > caps::TEST_MIB << 20 {
            format!("{title} is larger than {} MiB", caps::TEST_MIB)
        } else if self.size > MAX_GIB << 30 {
            format!("it holds more than {MAX_GIB} GiB")
        } else if self.files.insert(name, (place, size)).is_some() {
            format!("it holds {title} twice")
        } else {
            return self.check_count();
        };
        Err(Diagnostic::usage(fault))
    }

    fn check_count(&self) -> Result<(), Diagnostic> {
        match self.files.len() + self.links.len() > MAX_FILES {
            true => Err(Diagnostic::usage(format!(
                "it holds more than {MAX_FILES} files"
            ))),
            false => Ok(()),
        }
    }

    fn add_link(&mut self, name: String, target: &str) -> Result<(), Diagnostic> {
        let folder = split_folder(&name).0;
        let Some(target) = resolve(folder, target) else {
            let help = "if you trust it, import a copy made with `cp -rL`";
            return Err(leaves(&format!("{name} -> {target}")).help(help));
        };
        if target.is_empty() || format!("{name}/").starts_with(&format!("{target}/")) {
            let name = name.escape_debug();
            return Err(Diagnostic::usage(format!(
                "the link {name} leads in a circle"
            )));
        }
        self.links.push((name, target));
        self.check_count()
    }

    /// Gives each link the files of its target, which may hold links in turn.
    fn follow_links(&mut self) -> Result<(), Diagnostic> {
        let links = std::mem::take(&mut self.links);
        for _ in 0..MAX_LINK_DEPTH {
            let count = self.files.len();
            for (name, target) in &links {
                for inner in self.program_files(target) {
                    let copy = format!("{name}{}", &inner[target.len()..]);
                    if !self.files.contains_key(&copy) {
                        let (place, size) = self.files[&inner].clone();
                        self.add(copy, place, size)?;
                    }
                }
            }
            if self.files.len() == count {
                let empty = links
                    .iter()
                    .filter(|(name, _)| self.program_files(name).is_empty());
                let empty: Vec<_> = empty.map(|(name, _)| name.clone()).collect();
                self.dangling.extend(empty);
                self.dangling.sort();
                self.borrowed.sort();
                return Ok(());
            }
        }
        Err(Diagnostic::usage("its links lead in a circle"))
    }

    /// Keeps only what lies below `folder`, which becomes the top.
    pub fn enter(&mut self, folder: &str) {
        let inside =
            |(name, file): (String, _)| Some((name.strip_prefix(folder)?.to_owned(), file));
        let files = std::mem::take(&mut self.files).into_iter();
        self.files = files.filter_map(inside).collect();
    }

    pub fn fill_constants(&self, mut text: String) -> String {
        for (name, value) in &self.constants {
            text = text.replace(&format!("{{{{{name}}}}}"), value);
        }
        text
    }

    /// Whether a file is what a compiler made, and no source.
    pub fn is_binary(&self, name: &str) -> bool {
        let mut start = Vec::new();
        let file = self
            .files
            .get(name)
            .and_then(|(path, _)| File::open(path).ok());
        file.is_some_and(|file| file.take(1024).read_to_end(&mut start).is_ok())
            && cairn_checker::text::decode(&start).0.contains(&0)
            || (self.has(name)
                && [".exe", ".o", ".class", ".pyc"].contains(&split_extension(name).1))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.files.keys().map(String::as_str)
    }

    pub fn has(&self, name: &str) -> bool {
        self.files.contains_key(name)
    }

    /// The names of all files in and below a folder.
    pub fn below(&self, folder: &str) -> impl Iterator<Item = &str> + use<'_> {
        // `0` follows `/` in ASCII.
        let range = self.files.range(format!("{folder}/")..format!("{folder}0"));
        range.map(|(name, _)| name.as_str())
    }

    /// The file of this name, or those below the folder of this name.
    pub fn program_files(&self, name: &str) -> Vec<String> {
        let own = Some(name).filter(|name| self.has(name));
        own.into_iter()
            .chain(self.below(name))
            .map(str::to_owned)
            .collect()
    }

    /// The full names of the files and folders directly in a folder, but for hidden ones.
    pub fn children(&self, folder: &str) -> Vec<&str> {
        let start = folder.len() + 1;
        let visible = self
            .below(folder)
            .filter(|name| !name[start..].starts_with('.'));
        let mut children: Vec<_> = visible
            .map(|name| {
                name[start..]
                    .find('/')
                    .map_or(name, |end| &name[..start + end])
            })
            .collect();
        children.sort_unstable();
        children.dedup();
        children
    }

    pub fn path(&self, name: &str) -> Result<&Path, Diagnostic> {
        let lacking = || Diagnostic::usage(format!("the package lacks {}", name.escape_debug()));
        Ok(&self.files.get(name).ok_or_else(lacking)?.0)
    }

    /// A source or a description, whatever its line ends. Bytes that are not UTF-8 are replaced.
    pub fn text(&self, name: &str) -> Result<String, Diagnostic> {
        let bytes = read_up_to(self.path(name)?, caps::TEXT_FILE_MIB);
        let bytes = bytes.map_err(|error| error.within(name))?;
        let clean = with_lf(&cairn_checker::text::decode(&bytes).0);
        Ok(String::from_utf8_lossy(&clean).into_owned())
    }
}

/// What version control and file managers leave. Polygon keeps statements in hidden folders.
fn is_clutter(part: &str) -> bool {
    let is_needed = [".timelimit", ".pdf", ".html"].contains(&part);
    (part.starts_with('.') && !is_needed) || part == "__MACOSX" || part == "__pycache__"
}

fn split_folder(name: &str) -> (&str, &str) {
    name.rsplit_once('/').unwrap_or(("", name))
}

/// The repository that a package lies in, or else its contest. A home folder is neither.
fn checkout_of(package: &Path) -> Option<PathBuf> {
    let package = package.canonicalize().ok()?;
    let home = std::env::home_dir()
        .and_then(|it| it.canonicalize().ok())
        .unwrap_or("/".into());
    let folders = package
        .ancestors()
        .take_while(|folder| !home.starts_with(folder));
    let with = |mark| folders.clone().find(|folder| folder.join(mark).exists());
    [".git", "contest.yaml", "problems.yaml"]
        .into_iter()
        .find_map(with)
        .map(Path::to_owned)
}

/// Where a link leads, if that is in the package's checkout and not hidden there.
fn in_checkout(package: &Path, link: &Path) -> Option<PathBuf> {
    let real = link.canonicalize().ok()?;
    let mut parts = real.strip_prefix(checkout_of(package)?).ok()?.iter();
    let is_plain = parts.all(|part| !is_clutter(&part.to_string_lossy()));
    (is_plain && !package.canonicalize().ok()?.starts_with(&real)).then_some(real)
}

fn leaves(path: &str) -> Diagnostic {
    Diagnostic::usage(format!(
        "the path {} leaves the package",
        path.escape_debug()
    ))
}
