//! A built program, and the job that runs it.

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;
use std::sync::Arc;

use cairn_sandbox::{Job, Limits, Memory};

use crate::cache::Entry;
use crate::runtime::{Runtime, SCRIPT};
use crate::{Extras, Language, Tool};

/// What a lone source file is called in the cache.
pub const STAGED_STEM: &str = "cairn_main";
const MIN_HEAP: Memory = Memory::from_mib(8);
/// A runtime is told of a stack that is this much smaller than the real one, to fail cleanly.
const STACK_MARGIN: Memory = Memory::from_kib(512);
/// The JVM takes no larger stack.
const GREATEST_STACK: Memory = Memory::from_mib(1024);

#[derive(Debug)]
pub struct Build {
    pub name: String,
    pub key: String,
    pub language: Arc<Language>,
    pub tool: Arc<Tool>,
    /// The file that starts, within the entry's folder.
    pub main: PathBuf,
    /// What the user's main file is called there, and what it was called before.
    pub renamed: PathBuf,
    pub original: PathBuf,
    pub entry: Entry,
}

/// Cheap to clone. Its files stay in the cache for as long as any clone lives.
#[derive(Clone, Debug)]
pub struct Executable {
    pub(crate) build: Arc<Build>,
    env: Vec<(OsString, OsString)>,
    args: Vec<OsString>,
    variable: Option<String>,
    is_served: bool,
    has_counters: bool,
}

impl Executable {
    pub(crate) fn new(build: Build, extras: &Extras) -> Self {
        let env = extras
            .env
            .iter()
            .map(|(name, value)| (name.into(), value.into()))
            .collect();
        Self {
            has_counters: extras.has_counters && build.language.has_counters(),
            variable: None,
            is_served: false,
            build: Arc::new(build),
            env,
            args: Vec::new(),
        }
    }

    pub fn name(&self) -> &str {
        &self.build.name
    }

    /// The id of its language.
    pub fn language(&self) -> &str {
        &self.build.language.id
    }

    pub fn definition(&self) -> &Language {
        &self.build.language
    }

    /// A digest of its sources, its compiler and its flags.
    pub fn key(&self) -> &str {
        &self.build.key
    }

    pub fn with_env(&self, name: impl Into<OsString>, value: impl Into<OsString>) -> Self {
        let (mut program, name) = (self.clone(), name.into());
        program.env.retain(|(known, _)| *known != name);
        program.env.push((name, value.into()));
        program
    }

    /// Like [`Executable::with_env`], for the one variable that changes from run to run.
    pub fn with_variable(&self, name: &str, value: &str) -> Self {
        Self {
            variable: Some(format!("{name}={value}")),
            ..self.clone()
        }
    }

    /// The same program, whose runs are forked from a started copy where its language allows. That
    /// is for searching: what is reported or saved must rest on an ordinary run.
    pub fn served(&self) -> Self {
        Self {
            is_served: self.build.language.runtime.is_some(),
            ..self.clone()
        }
    }

    /// What to add when a program has failed with these words on its standard error.
    pub fn sandbox_hint(stderr: &str) -> Option<&'static str> {
        let signs = [
            "PermissionError",
            "Permission denied",
            "Operation not permitted",
        ];
        signs.iter().any(|it| stderr.contains(it)).then(|| match stderr.contains("multiprocessing") {
            true => "the sandbox has no shared memory for `multiprocessing`: use one process, or `--isolation limits`",
            false => "the sandbox may have refused it something; `--isolation limits` lifts that",
        })
    }

    pub fn spawned(&self) -> Self {
        Self {
            is_served: false,
            ..self.clone()
        }
    }

    pub fn has_counters(&self) -> bool {
        self.has_counters
    }

    pub fn with_args(&self, args: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        let mut program = self.clone();
        program.args.extend(args.into_iter().map(Into::into));
        program
    }

    pub fn job<'a>(&self, limits: Limits) -> Job<'a> {
        let Build {
            language,
            tool,
            main,
            entry,
            ..
        } = &*self.build;
        let heap = limits
            .memory
            .saturating_sub(Memory::from_mib(language.overhead))
            .max(MIN_HEAP);
        let stack = limits
            .stack
            .min(GREATEST_STACK)
            .saturating_sub(STACK_MARGIN)
            .max(STACK_MARGIN);
        let [memory, heap, stack] =
            [limits.memory.mib(), heap.mib(), stack.kib()].map(|it| it.to_string());
        let main = entry.folder.join(main);
        let needs_script =
            language.runtime == Some(Runtime::Python) && (self.is_served || self.has_counters);
        let script = needs_script.then(|| entry.folder.join(SCRIPT));
        let flags = language.flags.words().iter().map(OsStr::new);
        let flags = flags.chain(script.as_deref().map(OsStr::new));
        let values = (tool.values().with_list("flags", flags))
            .with("dir", &entry.folder)
            .with("main", &main)
            .with("class", &entry.product.main_class)
            .with("memory", &memory)
            .with("heap", &heap)
            .with("stack", &stack);
        let mut job = tool.job(language.run.expand(&values), limits);
        job.command.extend_from_slice(&self.args);
        job.variable.clone_from(&self.variable);
        (job.may_fork, job.has_counters) = (self.is_served, self.has_counters);
        for (name, value) in &self.env {
            job.env.entry(name.clone()).or_insert_with(|| value.clone());
        }
        job.readable
            .get_or_insert_default()
            .insert(0, entry.folder.clone());
        job
    }

    /// Replaces the cache's names for its files, in what it or its compiler said, by their own.
    pub fn in_users_terms(&self, text: &str) -> String {
        let Build {
            renamed,
            original,
            entry,
            ..
        } = &*self.build;
        let [staged, original] =
            [renamed, original].map(|it| it.file_name().unwrap_or_default().to_string_lossy());
        text.replace(&format!("{}/", entry.folder.display()), "")
            .replace(&*staged, &original)
    }
}
