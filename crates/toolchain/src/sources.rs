//! Gathers the files of a program: a folder, or one file with the local files that it imports.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use cairn_checker::text::decode;
use cairn_sandbox::Memory;
use walkdir::WalkDir;

use crate::imports::Syntax;
use crate::{Error, Language, Languages};

const MAX_BYTES: Memory = Memory::from_mib(64);
const MAX_FILES: usize = 2000;

type Files = BTreeMap<PathBuf, Vec<u8>>;

/// Where a program's imports may come from.
#[derive(Clone, Debug, Default)]
pub struct Reach {
    /// Looked in when a file is not beside the one that imports it.
    search: Vec<PathBuf>,
    /// Imports must lie under the program's own folder, or under this if the program does.
    home: Option<PathBuf>,
    anywhere: bool,
    nowhere: bool,
    provided: Files,
}

impl Reach {
    /// For the jury's programs.
    pub fn anywhere(search: &[impl AsRef<Path>]) -> Self {
        let search = search
            .iter()
            .map(|folder| folder.as_ref().to_owned())
            .collect();
        Self {
            search,
            anywhere: true,
            ..Self::default()
        }
    }

    /// For solutions: their own folder, and the problem's only if that is where they are kept.
    pub fn own_folder(problem: Option<&Path>) -> Self {
        Self {
            home: problem.and_then(|root| root.canonicalize().ok()),
            ..Self::default()
        }
    }

    /// For a submission among strangers': it is its own file or folder, and no more.
    pub fn nowhere() -> Self {
        Self {
            nowhere: true,
            ..Self::default()
        }
    }

    /// Adds a file that is on no disk, for a program that imports it and has none of that name.
    pub fn providing(mut self, name: &str, text: String) -> Self {
        self.provided.insert(name.into(), text.into_bytes());
        self
    }

    fn bound(&self, own_folder: &Path) -> PathBuf {
        let home = self
            .home
            .as_deref()
            .filter(|home| own_folder.starts_with(home));
        (if self.anywhere {
            Path::new("/")
        } else {
            home.unwrap_or(own_folder)
        })
        .to_owned()
    }
}

/// Everything that a compiler gets to see of a program, as UTF-8 with LF where it is text.
#[derive(Clone, Debug)]
pub struct Sources {
    pub(crate) language: Arc<Language>,
    pub(crate) files: Files,
    pub(crate) main: PathBuf,
    /// What goes on the compiler's command line.
    pub(crate) units: Vec<PathBuf>,
    pub(crate) is_folder: bool,
    /// Not yet among the files.
    pub(crate) grader: Option<Box<Sources>>,
    /// The solution's main file, once `main` is its grader.
    pub(crate) graded: Option<PathBuf>,
}

impl Sources {
    pub fn of(path: &Path, languages: &Languages, reach: &Reach) -> Result<Self, Error> {
        Self::in_language(path, languages, None, reach)
    }

    /// Like [`Sources::of`], with the language's id given instead of guessed.
    pub fn in_language(
        path: &Path,
        languages: &Languages,
        id: Option<&str>,
        reach: &Reach,
    ) -> Result<Self, Error> {
        let real = path
            .canonicalize()
            .map_err(|error| Error::unreadable(path, error))?;
        let is_folder = real.is_dir();
        let (folder, mut files) = if is_folder {
            (&*real, read_folder(&real)?)
        } else {
            (
                real.parent().unwrap_or(&real),
                Files::from([(real.clone(), read_clean(path)?)]),
            )
        };
        let has_script = ["build", "run"]
            .iter()
            .any(|name| files.contains_key(&real.join(name)));
        let language = match id.or(has_script.then_some("scripts")) {
            Some(id) => languages.get(id)?,
            None => guess_language(path, &files, languages)?,
        };
        let is_unit = |file: &&PathBuf| !is_folder || language.has_extension_of(file);
        let units: Vec<_> = files.keys().filter(is_unit).cloned().collect();
        let main = if has_script {
            real.join("run")
        } else {
            choose_main(path, &units, language)?
        };
        if let (Some(syntax), false) = (language.imports, reach.nowhere) {
            gather_imports(
                &mut files,
                folder,
                main.parent().unwrap_or(folder),
                syntax,
                reach,
            )?;
        }
        let holds_all = |base: &&Path| files.keys().all(|file| file.starts_with(base));
        let base = folder.ancestors().find(holds_all).unwrap_or(folder);
        let relative = |file: &Path| file.strip_prefix(base).unwrap_or(file).to_owned();
        Ok(Self {
            language: Arc::clone(language),
            main: relative(&main),
            units: units.iter().map(|file| relative(file)).collect(),
            files: files
                .into_iter()
                .map(|(file, bytes)| (relative(&file), bytes))
                .collect(),
            is_folder,
            grader: None,
            graded: None,
        })
    }

    pub fn language(&self) -> &Language {
        &self.language
    }

    /// By relative path, laid out so that every import is found.
    pub fn files(&self) -> &BTreeMap<PathBuf, Vec<u8>> {
        &self.files
    }

    /// The key in [`Sources::files`] of the file that the program starts in.
    pub fn main(&self) -> &Path {
        &self.main
    }

    pub fn main_text(&self) -> String {
        let bytes = self.files.get(&self.main).map_or(&[][..], Vec::as_slice);
        String::from_utf8_lossy(bytes).into_owned()
    }

    pub fn with_main_text(mut self, text: &str) -> Self {
        self.files.insert(self.main.clone(), text.into());
        self
    }
}

/// Reads a file as people save it: with a byte order mark, as UTF-16, or with CRLF.
pub(crate) fn read_clean(path: &Path) -> Result<Vec<u8>, Error> {
    let unreadable = |error| Error::unreadable(path, error);
    let metadata = fs::metadata(path).map_err(unreadable)?;
    if !metadata.is_file() {
        return Err(Error::unreadable(path, "it is not a plain file"));
    }
    if metadata.len() > MAX_BYTES.bytes() {
        return Err(too_large(path));
    }
    let bytes = fs::read(path).map_err(unreadable)?;
    let (text, _) = decode(&bytes);
    Ok(match std::str::from_utf8(&text) {
        Ok(text) if !text.contains('\0') => text.replace("\r\n", "\n").into_bytes(),
        _ => bytes,
    })
}

fn too_large(path: &Path) -> Error {
    Error::usage(format!("{} is too large for a program", path.display())).help(format!(
        "a program may have {MAX_FILES} files and {MAX_BYTES} in all"
    ))
}

fn add(files: &mut Files, path: PathBuf, bytes: Vec<u8>, program: &Path) -> Result<(), Error> {
    files.insert(path, bytes);
    let size: usize = files.values().map(Vec::len).sum();
    let fits = files.len() <= MAX_FILES && size as u64 <= MAX_BYTES.bytes();
    if fits {
        Ok(())
    } else {
        Err(too_large(program))
    }
}

fn read_folder(folder: &Path) -> Result<Files, Error> {
    let mut files = Files::new();
    let is_litter = |name: &str| name.starts_with('.') || name == "__pycache__" || name == "target";
    let entries = WalkDir::new(folder).min_depth(1).into_iter();
    for entry in entries.filter_entry(|entry| !is_litter(&entry.file_name().to_string_lossy())) {
        let entry = entry.map_err(|error| Error::unreadable(folder, error))?;
        // A link is followed only to a source file, such as a shared header, never to an answer.
        let links_to_source = || {
            entry
                .path()
                .canonicalize()
                .is_ok_and(|real| real.is_file() && Syntax::is_any_source(&real))
        };
        if entry.file_type().is_file() || links_to_source() {
            add(
                &mut files,
                entry.path().to_owned(),
                read_clean(entry.path())?,
                folder,
            )?;
        }
    }
    Ok(files)
}

fn guess_language<'a>(
    path: &Path,
    files: &Files,
    languages: &'a Languages,
) -> Result<&'a Arc<Language>, Error> {
    let mut found: Vec<_> = (files.iter())
        .filter_map(|(file, text)| languages.by_shebang(text).or(languages.by_extension(file)))
        .collect();
    found.sort_by_key(|language| &language.id);
    let most = found
        .chunk_by(|a, b| a.id == b.id)
        .max_by_key(|same| same.len());
    most.map(|same| same[0]).ok_or_else(|| {
        let mut known: Vec<_> = languages
            .iter()
            .flat_map(|it| it.extensions.first())
            .map(String::as_str)
            .collect();
        known.sort_unstable();
        Error::usage(format!(
            "cannot tell which language {} is in",
            path.display()
        ))
        .named("unknown-language")
        .help(format!(
            "source files end in .{}; [languages] in problem.toml adds more",
            known.join(", .")
        ))
    })
}

fn choose_main(path: &Path, units: &[PathBuf], language: &Language) -> Result<PathBuf, Error> {
    let named = |stem: &str| {
        units.iter().find(|it| {
            it.file_stem()
                .is_some_and(|it| it.eq_ignore_ascii_case(stem))
        })
    };
    let own_name = path.file_name().unwrap_or_default().to_string_lossy();
    let compiles_all = language.compiles_all_sources();
    let any = units.first().filter(|_| units.len() == 1 || compiles_all);
    let main = ["__main__", "main", &own_name]
        .into_iter()
        .find_map(named)
        .or(any);
    main.cloned().ok_or_else(|| {
        let extension = language.extensions.first().map_or("", String::as_str);
        Error::usage(format!(
            "cannot tell which file of {} to start",
            path.display()
        ))
        .help(format!("call it main.{extension}"))
    })
}

/// Adds what `files` import, each where its importer will look for it. What was found by a search
/// goes beside the main file, which is on the compiler's include path.
fn gather_imports(
    files: &mut Files,
    folder: &Path,
    beside_main: &Path,
    syntax: Syntax,
    reach: &Reach,
) -> Result<(), Error> {
    let bound = reach.bound(folder);
    let allowed = |path: &PathBuf| {
        path.canonicalize()
            .is_ok_and(|real| real.is_file() && real.starts_with(&bound) && syntax.is_source(&real))
    };
    // Each file's place among the sources, and its place on disk.
    let mut waiting: Vec<_> = files
        .keys()
        .map(|file| (file.clone(), file.clone()))
        .collect();
    while let Some((place, on_disk)) = waiting.pop() {
        for name in syntax.imports(&place, &String::from_utf8_lossy(&files[&place])) {
            let beside = |file: &Path| without_dots(&file.with_file_name(&name));
            let searched = without_dots(&beside_main.join(&name));
            let folders = [beside_main]
                .into_iter()
                .chain(reach.search.iter().map(PathBuf::as_path));
            let mut candidates = [(beside(&place), beside(&on_disk))]
                .into_iter()
                .chain(folders.map(|folder| (searched.clone(), folder.join(&name))));
            match candidates.find(|(_, on_disk)| allowed(on_disk)) {
                Some((place, _)) if files.contains_key(&place) => {}
                Some((place, on_disk)) => {
                    add(files, place.clone(), read_clean(&on_disk)?, folder)?;
                    waiting.push((place, on_disk));
                }
                None => files.extend(
                    reach
                        .provided
                        .get(Path::new(&name))
                        .map(|text| (searched, text.clone())),
                ),
            }
        }
    }
    Ok(())
}

fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir {
            plain.pop();
        } else {
            plain.push(part);
        }
    }
    plain
}
