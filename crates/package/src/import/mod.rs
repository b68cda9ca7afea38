//! Turns a Kattis, Polygon or CMS package into a Cairn problem.
//!
//! The tests become `cases/`, with their answers, so the problem needs no layout and no reference.

mod cases;
mod checktestdata;
mod cms;
mod finish;
mod importer;
mod kattis;
mod manifest;
mod package_files;
mod polygon;
mod restore;
mod statement;
mod tex;
mod yaml;

use std::fs;
use std::path::Path;
use std::time::Duration;

use cairn_judge::{Pool, Progress};
use cairn_problem::{Diagnostic, PROBLEM_FILE, Problem, file_name, shown};

use crate::archive::DraftFolder;
use crate::names::split_extension;
use importer::Importer;
use package_files::PackageFiles;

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
    pool: &Pool,
    progress: &dyn Progress,
) -> Result<Imported, Diagnostic> {
    let is_empty = fs::read_dir(destination).is_ok_and(|mut entries| entries.next().is_none());
    if destination.symlink_metadata().is_ok() && !is_empty {
        let message = format!("{} exists already", shown(destination));
        return Err(Diagnostic::usage(message).help("import into a new folder"));
    }
    let draft = DraftFolder::beside(destination)?;
    progress.begin("reading the package", 0);
    let mut files = PackageFiles::open(package, draft.path())?;
    let (top, descriptor) = find_top(&files, package)?;
    files.enter(&top);
    if descriptor == kattis::DESCRIPTOR {
        files.constants = kattis::constants(&files)?;
    }

    let mut importer = Importer::new(&files, draft.path().join("problem"), pool, progress);
    match descriptor {
        polygon::DESCRIPTOR => polygon::read(&mut importer)?,
        cms::DESCRIPTOR => cms::read(&mut importer)?,
        _ => kattis::read(&mut importer)?,
    }
    if importer.name.trim().is_empty() {
        importer.name = split_extension(&file_name(package)).0.to_owned();
    }
    importer.time = time.or(importer.time);
    importer.finish()?;
    let solutions = Problem::load(&importer.root)?.submissions()?.len();
    draft.fill_destination(&importer.root)?;
    Ok(Imported {
        format: importer.format,
        tests: importer.cases.len(),
        subtasks: importer.subtasks.len(),
        solutions,
        name: importer.name,
        notes: importer.notes,
    })
}

/// The folder that the package is in, with a final slash, and the file that shows its format.
fn find_top(files: &PackageFiles, package: &Path) -> Result<(String, &'static str), Diagnostic> {
    let descriptors = [
        polygon::DESCRIPTOR,
        kattis::DESCRIPTOR,
        "domjudge-problem.ini",
        cms::DESCRIPTOR,
    ];
    let mut found = Vec::new();
    for name in files.names() {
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
                _ if files.has(PROBLEM_FILE) => "it is a Cairn problem already",
                _ if files.has("task.yaml.orig") || files.has("task.toml") => {
                    "run task-maker in it first, which writes task.yaml and the tests"
                }
                _ if files.names().any(|name| name.ends_with(".zip")) => {
                    "it holds zips: import those, one at a time"
                }
                _ => "for a plain folder of tests, use `cairn judge --tests DIR`",
            };
            let message = format!("{package} has no problem.yaml, problem.xml or task.yaml");
            Err(Diagnostic::usage(message).help(help))
        }
    }
}
