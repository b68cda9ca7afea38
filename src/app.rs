//! What a command works with: the problem or contest, the worker pool and the console.

mod building;
mod contest;
mod undescribed;
mod watch;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::{Once, OnceLock};
use std::{env, thread};

use cairn_judge::Pool;
use cairn_problem::{CONTEST_FILE, Diagnostic, Fault, PROBLEM_FILE, Problem};

use crate::cli::Global;
use crate::console::{Bar, Console};

pub struct App<'c> {
    global: Global,
    console: &'c Console,
    here: PathBuf,
    pool: OnceLock<Result<Pool, Diagnostic>>,
    /// So that its warnings are shown once.
    has_read_contest: Once,
}

impl<'c> App<'c> {
    /// Moves to the folder that `-C` names, so that every relative path starts there.
    pub fn start(global: Global, console: &'c Console) -> Result<Self, Diagnostic> {
        if let Some(dir) = &global.directory {
            let entered = env::set_current_dir(dir);
            entered.map_err(|error| Diagnostic::io("enter", dir, error).blame(Fault::Usage))?;
        }
        let here = env::current_dir()
            .map_err(|error| Diagnostic::usage(format!("the current folder is gone: {error}")))?;
        Ok(Self {
            global,
            console,
            here,
            pool: OnceLock::new(),
            has_read_contest: Once::new(),
        })
    }

    pub fn all(&self) -> bool {
        self.global.all || self.global.shard.is_some()
    }

    pub fn json(&self) -> bool {
        self.global.json
    }

    /// The columns of the terminal; where results go elsewhere, there is no bound.
    pub fn width(&self) -> usize {
        let size = terminal_size::terminal_size_of(std::io::stdout());
        size.map_or(usize::MAX, |(width, _)| width.0.into())
    }

    pub fn jobs(&self) -> usize {
        let cores = || thread::available_parallelism().ok();
        self.global.jobs.or_else(cores).map_or(1, NonZeroUsize::get)
    }

    /// The workers that every problem shares. The first call says what the sandbox cannot enforce.
    pub fn pool(&self) -> Result<&Pool, Diagnostic> {
        let pool = self.pool.get_or_init(|| {
            let pool = Pool::new(self.jobs(), self.global.isolation)?;
            pool.warning().inspect(|warning| self.warn(warning));
            Ok(pool)
        });
        pool.as_ref().map_err(Diagnostic::clone)
    }

    /// The problem in the current folder or above.
    pub fn problem(&self) -> Result<Problem, Diagnostic> {
        if self.all() {
            let message = "this works on one problem, so it cannot take --all or --shard";
            return Err(Diagnostic::usage(message));
        }
        let Some(dir) = self.folder_with(PROBLEM_FILE) else {
            let help = match self.folder_with(CONTEST_FILE) {
                Some(_) => "choose a problem with -C DIR, or the whole contest with --all",
                None => {
                    "go to a problem's folder, name it with -C DIR, or start one with `cairn new DIR`"
                }
            };
            return Err(self.not_found(PROBLEM_FILE).help(help));
        };
        Problem::load(dir)
    }

    /// For commands that also work outside a problem.
    pub fn problem_if_any(&self) -> Result<Option<Problem>, Diagnostic> {
        self.folder_with(PROBLEM_FILE)
            .map(Problem::load)
            .transpose()
    }

    fn folder_with(&self, file: &str) -> Option<&std::path::Path> {
        let mut folders = self.here.ancestors();
        folders.find(|dir| dir.join(file).symlink_metadata().is_ok())
    }

    fn not_found(&self, file: &str) -> Diagnostic {
        let here = self.here.display();
        Diagnostic::usage(format!("there is no {file} in {here} or above"))
    }

    pub fn progress(&self) -> Bar<'c> {
        self.console.bar(String::new())
    }

    /// Prints a warning now, and keeps it for `--json`.
    pub fn warn(&self, warning: &Diagnostic) {
        self.console.warn(warning);
    }

    pub fn note(&self, text: &str) {
        self.console.note(text);
    }
}
