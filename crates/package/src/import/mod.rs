//! Turns a Kattis or Polygon package into a Cairn problem.
//!
//! The tests become `cases/`, with their answers, so the problem needs no layout and no reference.

mod cases;
mod draft;
mod kattis;
mod manifest;
mod origin;
mod polygon;
mod statement;
mod tex;
mod tree;
mod trial;

use std::fs;
use std::path::Path;
use std::time::Duration;

use cairn_problem::{Diagnostic, PROBLEM_FILE, Problem, shown};

use crate::archive::Stage;
use draft::Draft;
use tree::Tree;

/// What an import needs of the judge, since this crate runs no programs of the problem's.
pub trait Examiner {
    /// Why a program cannot be built on this machine.
    fn obstacle(&self, program: &Path) -> Option<String>;
    /// Makes the problem's tests, which runs its validators.
    fn build(&self, problem: &Problem) -> Result<(), Diagnostic>;
    /// The longest run of any accepted solution; `None` if there is none to run.
    fn slowest_accepted(&self, problem: &Problem) -> Result<Option<Duration>, Diagnostic>;
}

pub struct Imported {
    /// Such as `kattis-2025`.
    pub format: &'static str,
    pub name: String,
    pub tests: usize,
    pub subtasks: usize,
    pub solutions: usize,
    /// What was left out or changed, a sentence each.
    pub notes: Vec<String>,
}

/// `time` replaces the package's time limit.
pub fn import(
    package: &Path,
    destination: &Path,
    time: Option<Duration>,
    examiner: &dyn Examiner,
) -> Result<Imported, Diagnostic> {
    let is_empty = fs::read_dir(destination).is_ok_and(|mut entries| entries.next().is_none());
    if destination.symlink_metadata().is_ok() && !is_empty {
        let message = format!("{} exists already", shown(destination));
        return Err(Diagnostic::usage(message).help("import into a new folder"));
    }
    let stage = Stage::beside(destination)?;
    let mut tree = Tree::open(package, stage.path())?;
    let (top, descriptor) = find_top(&tree, package)?;
    tree.enter(&top);

    let mut draft = Draft::new(&tree, stage.path().join("problem"));
    match descriptor {
        polygon::DESCRIPTOR => polygon::read(&mut draft)?,
        _ => kattis::read(&mut draft)?,
    }
    if draft.name.trim().is_empty() {
        draft.name = package
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
    }
    draft.time = time.or(draft.time);
    draft.finish(examiner)?;
    let solutions = Problem::load(&draft.root)?.submissions()?.len();
    stage.fill_destination(&draft.root)?;
    Ok(Imported {
        format: draft.format,
        tests: draft.cases.len(),
        subtasks: draft.subtasks.len(),
        solutions,
        name: draft.name,
        notes: draft.notes,
    })
}

/// The folder that the package is in, with a final slash, and the file that shows its format.
fn find_top(tree: &Tree, package: &Path) -> Result<(String, &'static str), Diagnostic> {
    let descriptors = [polygon::DESCRIPTOR, "problem.yaml", "domjudge-problem.ini"];
    let mut found = Vec::new();
    for name in tree.names() {
        let (folder, file) = name.split_at(name.rfind('/').map_or(0, |slash| slash + 1));
        let rank = descriptors.iter().position(|known| *known == file);
        found.extend(rank.map(|rank| (folder.matches('/').count(), folder, rank)));
    }
    found.sort_unstable();
    found.dedup_by_key(|(_, folder, _)| *folder);
    let package = shown(package);
    match found[..] {
        [(depth, first, _), (also, second, _), ..] if depth == also => Err(Diagnostic::usage(
            format!("{package} holds several problems, such as {first} and {second}"),
        )
        .help("unpack it if need be, and import one at a time")),
        [(_, folder, rank), ..] => Ok((folder.to_owned(), descriptors[rank])),
        [] => {
            let help = match () {
                _ if tree.has(PROBLEM_FILE) => "it is a Cairn problem already",
                _ if tree.has("task.yaml") => "CMS tasks can be exported, but not imported",
                _ if tree.names().any(|name| name.ends_with(".zip")) => {
                    "it holds zips: import those, one at a time"
                }
                _ => "for a plain folder of tests, use `cairn judge --tests DIR`",
            };
            let message = format!("{package} has neither a problem.yaml nor a problem.xml");
            Err(Diagnostic::usage(message).help(help))
        }
    }
}
