//! Doing a command's work again whenever one of its files is saved.

use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;
use std::{fs, path};

use cairn_problem::{CONTEST_FILE, Diagnostic, PROBLEM_FILE, is_litter};
use cairn_toolchain::Languages;
use notify::event::ModifyKind;
use notify::{Event, EventKind, RecursiveMode, Watcher};

use super::App;
use crate::outcome::Outcome;

/// An editor saves in several steps; they are over when nothing has happened for this long.
const SETTLING_TIME: Duration = Duration::from_millis(100);
/// Besides sources. Other files are passed over, since the results may be written to one.
const EXTENSIONS: [&str; 8] = ["toml", "in", "ans", "recipe", "h", "hh", "hpp", "zip"];
/// Folders that Cairn or a compiler writes.
const WRITTEN: [&str; 2] = ["data", "target"];

impl App<'_> {
    /// Shows the outcome of `work` now, and after each change to `named` or to the problem. It
    /// ends only with an error, or when the user interrupts it.
    pub fn watch(
        &self,
        named: &[PathBuf],
        work: impl Fn() -> Result<Outcome, Diagnostic>,
    ) -> Result<Outcome, Diagnostic> {
        let broken = |error| Diagnostic::judge(format!("cannot watch for changes: {error}"));
        if self.all() {
            return Err(Diagnostic::usage(
                "--watch works on one problem, so it cannot take --all or --shard",
            ));
        }
        let named: Vec<_> = named
            .iter()
            .filter_map(|it| path::absolute(it).ok())
            .collect();
        let languages = Languages::builtin();
        let extensions = languages
            .iter()
            .flat_map(|it| &it.extensions)
            .map(String::as_str);
        let extensions: Vec<_> = extensions.chain(EXTENSIONS).collect();
        let matters = |file: &PathBuf| {
            let is_source = extensions
                .iter()
                .any(|it| file.extension().is_some_and(|own| own == *it));
            let is_named = named.iter().any(|it| file.starts_with(it));
            (is_source || is_named) && !file.file_name().is_some_and(is_litter)
        };
        let is_change = |event: &Event| {
            let is_silent = matches!(
                event.kind,
                EventKind::Access(_) | EventKind::Modify(ModifyKind::Metadata(_))
            );
            !is_silent && event.paths.iter().any(matters)
        };
        let (sender, events) = mpsc::channel();
        let mut watcher = notify::recommended_watcher(sender).map_err(broken)?;
        loop {
            // Anew each time, for folders that have been made since.
            for (folder, mode) in self.watched(&named) {
                watcher.watch(&folder, mode).map_err(broken)?;
            }
            self.console.finish(work().unwrap_or_else(Outcome::from));
            self.note("waiting for a change; Ctrl-C ends this");
            events.iter().flatten().find(is_change);
            while events.recv_timeout(SETTLING_TIME).is_ok() {}
            self.console.clear();
        }
    }

    fn watched(&self, named: &[PathBuf]) -> Vec<(PathBuf, RecursiveMode)> {
        let root = self.folder_with(PROBLEM_FILE);
        let is_own = |folder: &PathBuf| {
            let name = folder.file_name().unwrap_or_default();
            !is_litter(name) && !WRITTEN.iter().any(|it| name == *it)
        };
        let children = root
            .and_then(|root| fs::read_dir(root).ok())
            .into_iter()
            .flatten();
        let children = children.flatten().map(|entry| entry.path()).filter(is_own);
        let deep = children
            .chain(named.iter().cloned())
            .filter(|it| it.is_dir());
        // A file is watched through its folder, since editors save by renaming.
        let flat = named.iter().filter_map(|it| it.parent());
        let flat = flat.chain(root).chain(self.folder_with(CONTEST_FILE));
        let flat = flat.filter(|it| it.is_dir()).map(Path::to_owned);
        let flat = flat.map(|folder| (folder, RecursiveMode::NonRecursive));
        flat.chain(deep.map(|folder| (folder, RecursiveMode::Recursive)))
            .collect()
    }
}
