//! Finds a language's compiler or interpreter, behind any shim, and what it needs to read.

use std::collections::{BTreeMap, HashMap};
use std::env;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;

use cairn_sandbox::{End, Job, Lanes, Limits};

use crate::template::Values;
use crate::{Error, Language};

const SYSTEM_PATH: [&str; 3] = ["/usr/local/bin", "/usr/bin", "/bin"];
/// The parts of an installation that are opened. Its folder as a whole could be a home folder.
const INSTALLATION: [&str; 7] = [
    "bin",
    "lib",
    "lib64",
    "libexec",
    "include",
    "conf",
    "pyvenv.cfg",
];
const PROBE_TIME: Duration = Duration::from_secs(20);

type Slot = Arc<OnceLock<Result<Arc<Tool>, Error>>>;

/// The tools found so far, so that each is looked for once.
#[derive(Default)]
pub struct Tools(Mutex<HashMap<String, Slot>>);

impl Tools {
    pub fn get(&self, language: &Language, lanes: &Lanes) -> Result<Arc<Tool>, Error> {
        let Language {
            tool,
            locate,
            version,
            reads,
            env,
            ..
        } = language;
        let key = format!("{:?}", (tool, locate, version, reads, env));
        let mut slots = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let slot = Arc::clone(slots.entry(key).or_default());
        drop(slots);
        slot.get_or_init(|| Tool::find(language, lanes).map(Arc::new))
            .clone()
    }
}

#[derive(Debug)]
pub struct Tool {
    /// Links are kept: `clang++` and a virtual environment's `python3` go by how they are called.
    pub path: PathBuf,
    /// The first line that it prints about its version.
    pub version: String,
    /// The folder of the real file.
    bin: PathBuf,
    readable: Vec<PathBuf>,
    env: BTreeMap<OsString, OsString>,
}

impl Tool {
    fn find(language: &Language, lanes: &Lanes) -> Result<Self, Error> {
        let mut first_fault = None;
        for candidate in candidates(language) {
            match Self::probe(candidate, language, lanes) {
                Ok(tool) => return Ok(tool),
                Err(fault) => first_fault = first_fault.or(Some(fault)),
            }
        }
        Err(first_fault.unwrap_or_else(|| {
            let (name, tool) = (&language.name, language.tool.join(" or "));
            Error::machine(format!(
                "{name} needs {tool}, which is not installed or not on PATH"
            ))
            .named("missing-compiler")
            .help("install it; `cairn doctor` lists what was found")
        }))
    }

    fn probe(found: PathBuf, language: &Language, lanes: &Lanes) -> Result<Self, Error> {
        let path = locate(found, language, lanes)?;
        let real = path
            .canonicalize()
            .map_err(|error| Error::machine(Error::unreadable(&path, error)))?;
        let bin = real.parent().unwrap_or(&real).to_owned();
        let mut readable: Vec<_> = [&path, &real]
            .into_iter()
            .flat_map(|it| installation(it))
            .collect();
        let values = Values::default().with("bin", &bin);
        readable.extend(
            language
                .reads
                .iter()
                .flat_map(|it| matching(values.fill(it).into())),
        );
        readable.sort();
        readable.dedup();

        let search = path.parent().into_iter().chain(SYSTEM_PATH.map(Path::new));
        let search = env::join_paths(search).map_err(Error::machine)?;
        let mut env = BTreeMap::from([("PATH".into(), search), ("LANG".into(), "C.UTF-8".into())]);
        // The scripts that conda installs find their programs by this.
        if let Some(prefix) = bin.parent().filter(|it| it.join("conda-meta").is_dir()) {
            env.insert("CONDA_PREFIX".into(), prefix.into());
        }
        env.extend(
            language
                .env
                .iter()
                .map(|(name, value)| (name.into(), value.into())),
        );

        let mut tool = Self {
            path,
            version: String::new(),
            bin,
            readable,
            env,
        };
        if let Some(command) = &language.version {
            let job = tool.job(command.expand(&tool.values()), Limits::for_tool(PROBE_TIME));
            let help = "if it needs files outside its own folder, list them under `reads` in ~/.config/cairn/languages.toml";
            tool.version = first_line(&job, lanes).map_err(|error| error.help(help))?;
        }
        Ok(tool)
    }

    /// On macOS, `gcc` and `g++` are Clang too.
    pub(crate) fn is_clang(&self) -> bool {
        self.version.contains("clang")
    }

    pub(crate) fn values(&self) -> Values<'_> {
        Values::default()
            .with("tool", &self.path)
            .with("bin", &self.bin)
    }

    /// A job with the clean environment and the files that this tool needs.
    pub(crate) fn job<'a>(&self, mut command: Vec<OsString>, limits: Limits) -> Job<'a> {
        if let Some(name) = command
            .first_mut()
            .filter(|it| !it.as_encoded_bytes().contains(&b'/'))
        {
            let folders = self
                .path
                .parent()
                .into_iter()
                .chain(SYSTEM_PATH.map(Path::new));
            let found = folders
                .map(|folder| folder.join(&name))
                .find(|it| is_executable(it));
            *name = found.map_or(name.clone(), OsString::from);
        }
        let mut job = Job::new(command, limits);
        job.env = self.env.clone();
        job.readable = Some(self.readable.clone());
        job
    }

    /// Changes when the tool is replaced, even by one that gives the same version.
    pub(crate) fn identity(&self) -> String {
        format!("{} {}", file_identity(&self.path), self.version)
    }
}

/// Like [`Tool::identity`], but without running anything, and so blind to what is behind a shim.
pub(crate) fn quick_identity(language: &Language) -> String {
    candidates(language)
        .next()
        .map(|path| file_identity(&path))
        .unwrap_or_default()
}

fn file_identity(path: &Path) -> String {
    let stamp = fs::metadata(path)
        .map(|it| cairn_os::FileStamp::of(&it))
        .map(|it| (it.size, it.changed))
        .ok();
    format!("{} {stamp:?}", path.display())
}

fn candidates(language: &Language) -> impl Iterator<Item = PathBuf> {
    let search = env::var_os("PATH").unwrap_or_default();
    let folders: Vec<_> = env::split_paths(&search)
        .filter(|it| it.is_absolute())
        .collect();
    // Compiler caches pose as the compiler, and need to write in the user's home.
    let is_cache = |path: &Path| {
        path.canonicalize()
            .is_ok_and(|it| it.ends_with("ccache") || it.ends_with("sccache"))
    };
    let places = move |name: &String| match from_home(name.into()) {
        path if path.is_absolute() => vec![path],
        _ => folders.iter().map(|folder| folder.join(name)).collect(),
    };
    language
        .tool
        .iter()
        .flat_map(places)
        .filter(move |path| is_executable(path) && !is_cache(path))
}

fn is_executable(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|it| cairn_os::is_executable(&it))
}

/// A shim needs the user's environment and files. It runs in the root folder, so that no settings
/// file in a stranger's problem can choose what it starts.
fn locate(found: PathBuf, language: &Language, lanes: &Lanes) -> Result<PathBuf, Error> {
    let Some(command) = &language.locate else {
        return Ok(found);
    };
    let command = command.expand(&Values::default().with("tool", &found));
    let mut job = Job::new(command, Limits::for_tool(PROBE_TIME));
    job.env = env::vars_os().collect();
    job.env
        .entry("TMPDIR".into())
        .or_insert_with(|| env::temp_dir().into());
    job.readable = None;
    job.folder = Some(Path::new("/"));
    let mut path = PathBuf::from(first_line(&job, lanes)?);
    if path.is_dir() {
        path = path.join("bin").join(found.file_name().unwrap_or_default());
    }
    Ok(if is_executable(&path) { path } else { found })
}

fn first_line(job: &Job, lanes: &Lanes) -> Result<String, Error> {
    let outcome = lanes.run(job)?;
    let said = [outcome.stdout, outcome.stderr].concat();
    let line = String::from_utf8_lossy(&said)
        .trim()
        .lines()
        .next()
        .unwrap_or("")
        .to_owned();
    if outcome.end == End::Exited(0) {
        return Ok(line);
    }
    let tool = Path::new(&job.command[0]).display();
    Err(Error::machine(format!(
        "{tool} does not work: {}",
        if line.is_empty() {
            "it fails without a word"
        } else {
            &line
        }
    )))
}

/// The tool itself and, if it is in a `bin`, the folders that come with that.
fn installation(tool: &Path) -> Vec<PathBuf> {
    let prefix = tool
        .parent()
        .filter(|it| it.ends_with("bin"))
        .and_then(Path::parent);
    let is_system = |prefix: &&Path| ["/", "/usr", "/usr/local"].map(Path::new).contains(prefix);
    match prefix {
        Some(prefix) if is_system(&prefix) => Vec::new(),
        Some(prefix) => {
            let parts = INSTALLATION
                .iter()
                .map(|part| prefix.join(part))
                .filter(|it| it.exists());
            // Compilers built for one target keep its headers under that target's name.
            parts
                .chain(matching(prefix.join(format!("{}-*", env::consts::ARCH))))
                .collect()
        }
        None => vec![tool.to_owned()],
    }
}

/// The paths that a pattern with a leading `~` or a final `*` stands for.
fn matching(pattern: PathBuf) -> Vec<PathBuf> {
    let pattern = from_home(pattern);
    let name = pattern.file_name().unwrap_or_default().to_string_lossy();
    let (Some(start), Some(folder)) = (name.strip_suffix('*'), pattern.parent()) else {
        return vec![pattern];
    };
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries
        .filter(|it| it.file_name().to_string_lossy().starts_with(start))
        .map(|it| it.path())
        .collect()
}

fn from_home(path: PathBuf) -> PathBuf {
    let below = path.strip_prefix("~").ok();
    below
        .zip(env::home_dir())
        .map(|(below, home)| home.join(below))
        .unwrap_or(path)
}
