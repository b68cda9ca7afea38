//! Builds and runs the programs of one problem.

mod files;
mod grader;
mod jury;
mod search;
mod solution;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;
use std::{env, fs};

use cairn_os::user_cache;
use cairn_problem::{
    Diagnostic, Fault, Limits, Problem, Program, Protocol, Subtask, Task, holds_outputs, shown,
};
use cairn_sandbox::Live;
use cairn_toolchain::{
    Builder, CompileError, Compiled, Executable, Extras, Languages, Reach, Sources,
};
use tempfile::TempDir;

pub(crate) use self::files::{WorkingFolder, read};
pub use self::jury::last_lines;
pub(crate) use self::solution::RunLimits;
use crate::task::BuiltTask;
use crate::{Pool, Solution};

/// What a jury's C or C++ program includes to get the problem's constants.
const CONSTANTS_HEADER: &str = "constants.h";

pub struct Runner<'p> {
    pool: &'p Pool,
    problem: Option<&'p Problem>,
    limits: Limits,
    /// Whether the time of `limits` also stands in for the subtasks' own.
    is_time_imposed: bool,
    is_upgrading: bool,
    allows_imports: bool,
    task: OnceLock<Result<BuiltTask, Diagnostic>>,
    languages: Languages,
    /// The languages of solutions, where they differ from those of the jury.
    sanitized: Option<Languages>,
    /// The id of the language that solutions are in, whatever their names say.
    forced_language: Option<String>,
    live: Option<Live<'p>>,
    builder: Builder<'p>,
    cache: CacheFolder,
}

impl<'p> Runner<'p> {
    pub fn new(problem: &'p Problem, pool: &'p Pool) -> Result<Self, Diagnostic> {
        let languages = Languages::configured(&problem.languages).explain()?;
        for (id, grader) in &problem.graders {
            let known = languages.get(id).explain();
            known.map_err(|error| error.at(&grader.place, "the grader for it"))?;
        }
        // A problem on a read-only disk can still be judged.
        let cache = match problem.is_written.then(|| problem.cache_dir()) {
            Some(Ok(folder)) => CacheFolder::Kept(folder),
            _ => CacheFolder::of_user()?,
        };
        Ok(Self::with(
            pool,
            Some(problem),
            problem.limits,
            languages,
            cache,
        ))
    }

    /// For judging without a problem.
    pub fn bare(pool: &'p Pool) -> Result<Self, Diagnostic> {
        let languages = Languages::configured(&Default::default()).explain()?;
        Ok(Self::with(
            pool,
            None,
            Limits::default(),
            languages,
            CacheFolder::of_user()?,
        ))
    }

    fn with(
        pool: &'p Pool,
        problem: Option<&'p Problem>,
        limits: Limits,
        languages: Languages,
        cache: CacheFolder,
    ) -> Self {
        let builder = Builder::new(
            &pool.lanes,
            &pool.tools,
            cache.path().join("builds"),
            user_cache(),
        );
        Self {
            pool,
            problem,
            limits,
            languages,
            is_time_imposed: false,
            is_upgrading: false,
            allows_imports: true,
            task: OnceLock::new(),
            sanitized: None,
            forced_language: None,
            live: None,
            builder,
            cache,
        }
    }

    #[must_use]
    pub fn with_limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// In place of the problem's time limit, and of its subtasks'.
    #[must_use]
    pub fn with_time(mut self, time: Option<Duration>) -> Self {
        self.limits.time = time.unwrap_or(self.limits.time);
        self.is_time_imposed = time.is_some();
        self
    }

    /// Builds solutions with their language's sanitizers. The jury's programs stay as they are.
    #[must_use]
    pub fn sanitizing(mut self) -> Self {
        self.sanitized = Some(self.languages.clone().sanitized());
        self
    }

    /// Shows what solutions print while they run.
    #[must_use]
    pub fn live(self, live: Live<'p>) -> Self {
        Self {
            live: Some(live),
            ..self
        }
    }

    pub fn is_sanitized(&self, solution: &Path) -> bool {
        let sources = self.solution_sources(solution);
        self.sanitized.is_some() && sources.is_ok_and(|it| it.language().has_sanitizer())
    }

    /// A solution that is one file then gets no other.
    #[must_use]
    pub fn without_imports(self) -> Self {
        Self {
            allows_imports: false,
            ..self
        }
    }

    /// For a build that replaces the lock with one of the newest generator.
    #[must_use]
    pub fn upgrading(self, is_upgrading: bool) -> Self {
        Self {
            is_upgrading,
            ..self
        }
    }

    pub(crate) fn is_upgrading(&self) -> bool {
        self.is_upgrading
    }

    /// Changes whenever the same reference could write another answer. `None` if the task has no
    /// use for the reference's answers.
    pub fn answer_rules(&self) -> Result<Option<String>, Diagnostic> {
        let may_need = |it: &Problem| match &it.task {
            Task::Batch | Task::Files(_) | Task::OutputOnly => true,
            Task::Interactive(interactor) => interactor.protocol == Protocol::Testlib,
            Task::MultiPass { .. } => false,
        };
        if !self.problem.is_none_or(may_need) {
            return Ok(None);
        }
        let task = self.task()?;
        Ok(task
            .needs_answers()
            .then(|| format!("{task:?} {}", self.limits.output)))
    }

    /// Takes every solution to be in this language.
    #[must_use]
    pub fn in_language(self, id: Option<String>) -> Self {
        Self {
            forced_language: id,
            ..self
        }
    }

    pub fn pool(&self) -> &'p Pool {
        self.pool
    }

    pub fn limits(&self) -> Limits {
        self.limits
    }

    pub fn languages(&self) -> &Languages {
        &self.languages
    }

    pub(crate) fn problem(&self) -> Option<&'p Problem> {
        self.problem
    }

    pub(crate) fn subtasks(&self) -> &'p [Subtask] {
        self.problem.map_or(&[], |problem| &problem.subtasks)
    }

    pub(crate) fn imposed_time(&self) -> Option<Duration> {
        self.is_time_imposed.then_some(self.limits.time)
    }

    /// Builds the interactor, if there is one, when first asked.
    pub(crate) fn task(&self) -> Result<&BuiltTask, Diagnostic> {
        let task = self.task.get_or_init(|| BuiltTask::build(self));
        task.as_ref().map_err(Diagnostic::clone)
    }

    /// Whether a solution turns the input into one output, with no program of the jury's between.
    pub fn has_plain_output(&self) -> bool {
        self.problem.is_none_or(|it| it.task.has_plain_output())
    }

    pub(crate) fn is_output_only(&self) -> bool {
        self.problem
            .is_some_and(|it| matches!(it.task, Task::OutputOnly))
    }

    /// Whether a submission is outputs, which need no building.
    pub fn is_outputs(&self, path: &Path) -> bool {
        self.is_output_only() && holds_outputs(path)
    }

    pub(crate) fn cache_dir(&self) -> &Path {
        self.cache.path()
    }

    /// Why a solution cannot even be given to a compiler.
    pub fn obstacle(&self, path: &Path) -> Option<Diagnostic> {
        if self.is_outputs(path) {
            return None;
        }
        let sources = self.solution_sources(path);
        sources.and_then(|it| self.pool.tool(it.language())).err()
    }

    /// Sets aside the solutions in a language that is unknown, or whose compiler is missing, so
    /// that the others can still be judged. Each gets a diagnostic with its cause's name.
    pub fn sift(&self, solutions: Vec<Solution>) -> (Vec<Solution>, Vec<Diagnostic>) {
        let obstacles = self.pool.map(&solutions, |solution| {
            let obstacle = self
                .obstacle(&solution.path)
                .filter(|it| it.name.is_some())?;
            Some(obstacle.within(&format!("{} is not judged", solution.name)))
        });
        let kept = solutions
            .into_iter()
            .zip(&obstacles)
            .filter(|(_, it)| it.is_none());
        (
            kept.map(|(solution, _)| solution).collect(),
            obstacles.into_iter().flatten().collect(),
        )
    }

    /// Builds a solution, which is a file or a folder.
    pub fn solution(&self, path: &Path) -> Result<Compiled, Diagnostic> {
        let sources = self.solution_sources(path)?;
        self.builder
            .build(&self.name_of(path), sources, &Extras::default())
            .explain()
    }

    /// Builds a shell script that stands in for a solution and its grader.
    pub fn script(&self, text: &str) -> Result<Executable, Diagnostic> {
        let folder = WorkingFolder::new()?;
        let path = folder.path().join("script.sh");
        fs::write(&path, text).map_err(|error| Diagnostic::io("write", &path, error))?;
        let sources =
            Sources::in_language(&path, &self.languages, Some("shell"), &Reach::default());
        let built = (self.builder).build("script.sh", sources.explain()?, &Extras::default());
        built
            .explain()?
            .map_err(|error| compile_failure(&error, Fault::Judge))
    }

    /// Builds a solution with another text in its main file, and `flags` after its language's.
    pub fn variant(&self, path: &Path, text: &str, flags: &[&str]) -> Result<Compiled, Diagnostic> {
        let sources = self.solution_sources(path)?.with_main_text(text);
        let flags = flags.iter().map(|flag| flag.to_string()).collect();
        let extras = Extras {
            flags,
            ..Extras::default()
        };
        self.builder
            .build(&self.name_of(path), sources, &extras)
            .explain()
    }

    /// The id of a solution's language, and the text of its main file.
    pub fn source(&self, path: &Path) -> Result<(String, String), Diagnostic> {
        let sources = self.solution_sources(path)?;
        Ok((sources.language().id.clone(), sources.main_text()))
    }

    pub fn reference(&self) -> Result<Executable, Diagnostic> {
        let problem = self
            .problem
            .ok_or_else(|| Diagnostic::usage("this needs a problem.toml"))?;
        let reference = problem.reference()?;
        let built = required(self.solution(&reference.path), reference)?;
        Ok(built.with_args(&reference.args))
    }

    /// Builds a generator, validator, checker or interactor. Its arguments are not included.
    pub fn jury(&self, program: &Program) -> Result<Executable, Diagnostic> {
        let built = self.jury_sources(program).and_then(|(sources, extras)| {
            self.builder
                .build(&program.name, sources, &extras)
                .explain()
        });
        required(built, program)
    }

    /// A digest of the reference or a jury's program that starts no process. It covers the sources,
    /// what they import, the constants, the flags and the compiler's file, but not the arguments.
    pub fn fingerprint(&self, program: &Program) -> Result<String, Diagnostic> {
        let (sources, extras) = self
            .jury_sources(program)
            .map_err(|error| error.at(&program.place, ""))?;
        Ok(extras.fingerprint(&sources))
    }

    fn root(&self) -> Option<&'p Path> {
        self.problem.map(|problem| &*problem.root)
    }

    fn name_of(&self, path: &Path) -> String {
        let inside = self.root().and_then(|root| path.strip_prefix(root).ok());
        inside.map_or_else(|| shown(path), |name| name.display().to_string())
    }

    fn solution_sources(&self, path: &Path) -> Result<Sources, Diagnostic> {
        let (id, reach) = (
            self.forced_language.as_deref(),
            match self.allows_imports {
                true => Reach::own_folder(self.root()),
                false => Reach::nowhere(),
            },
        );
        let languages = self.sanitized.as_ref().unwrap_or(&self.languages);
        let sources = Sources::in_language(path, languages, id, &reach).explain()?;
        self.with_grader(sources, path)
    }

    fn jury_sources(&self, program: &Program) -> Result<(Sources, Extras), Diagnostic> {
        let constants = self
            .problem
            .iter()
            .flat_map(|problem| problem.constants.iter());
        let env: BTreeMap<_, _> = constants
            .map(|(name, value)| (name.to_owned(), value.to_string()))
            .collect();
        let reach = self.problem.map(jury_reach).unwrap_or_default();
        let sources = Sources::of(&program.path, &self.languages, &reach).explain()?;
        Ok((
            sources,
            Extras {
                env,
                ..Extras::default()
            },
        ))
    }
}

/// Where a jury's program finds what it imports: beside itself, in the problem's folder or the
/// contest's, and for `constants.h` in problem.toml.
pub fn jury_reach(problem: &Problem) -> Reach {
    let mut header = "#pragma once\n".to_owned();
    for (name, value) in problem.constants.iter() {
        let text = value.to_string();
        let suffix = match (text.parse::<i64>(), text.parse::<u64>()) {
            (Ok(_), _) => "LL",
            (_, Ok(_)) => "ULL",
            _ => "",
        };
        header += &format!("#define {name} ({text}{suffix})\n");
    }
    let folders: Vec<_> = [&*problem.root]
        .into_iter()
        .chain(problem.contest_root())
        .collect();
    Reach::anywhere(&folders).providing(CONSTANTS_HEADER, header)
}

/// The error for a program that had to compile.
pub fn compile_failure(error: &CompileError, fault: Fault) -> Diagnostic {
    let failure = Diagnostic::judge(format!("{} does not compile", error.name));
    let failure = failure.blame(fault).note(&error.message);
    if error.message.contains("testlib.h: No such file")
        || error.message.contains("'testlib.h' file not found")
    {
        return failure
            .help("put your testlib.h beside it, or in the problem's or the contest's folder");
    }
    failure
}

fn required(
    built: Result<Compiled, Diagnostic>,
    program: &Program,
) -> Result<Executable, Diagnostic> {
    let built = built.and_then(|it| it.map_err(|error| compile_failure(&error, Fault::Judge)));
    built.map_err(|error| error.at(&program.place, ""))
}

enum CacheFolder {
    Kept(PathBuf),
    Temporary(TempDir),
}

impl CacheFolder {
    fn of_user() -> Result<Self, Diagnostic> {
        let is_writable =
            |it: &PathBuf| fs::create_dir_all(it).is_ok() && tempfile::tempfile_in(it).is_ok();
        match user_cache().filter(is_writable) {
            Some(folder) => Ok(Self::Kept(folder)),
            None => TempDir::with_prefix("cairn-")
                .map(Self::Temporary)
                .map_err(|error| Diagnostic::io("write in", &env::temp_dir(), error)),
        }
    }

    fn path(&self) -> &Path {
        match self {
            Self::Kept(folder) => folder,
            Self::Temporary(folder) => folder.path(),
        }
    }
}

/// Turns the errors of the sandbox and the toolchain into diagnostics.
pub trait Explain<T> {
    fn explain(self) -> Result<T, Diagnostic>;
}

impl<T, E: Into<cairn_toolchain::Error>> Explain<T> for Result<T, E> {
    fn explain(self) -> Result<T, Diagnostic> {
        self.map_err(|error| {
            let error = error.into();
            let fault = if error.is_usage {
                Fault::Usage
            } else {
                Fault::Judge
            };
            Diagnostic {
                help: error.help,
                name: error.name,
                ..Diagnostic::judge(error.message).blame(fault)
            }
        })
    }
}
