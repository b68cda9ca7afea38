//! Marks a package as Cairn's, and tells such a package from what must not be overwritten.
//!
//! Judges refuse files that they do not know, so a folder's checksum is a comment on the last line of
//! its main file. A zip's is its comment.

use std::collections::{BTreeMap, HashSet};
use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::Path;

use cairn_problem::{Diagnostic, Digest, caps, file_name, read_up_to, shown, write_atomically};
use zip::ZipArchive;

use super::{Entry, Package, is_zip};

const MARK: &str = "Written by cairn export; digest";
/// Each format has one of these at its top.
const MAIN_FILES: [&str; 3] = ["problem.yaml", "problem.xml", "task.yaml"];

/// What CMS leaves in a package that it has read.
const CMS_MARKS: [&str; 2] = [".itime", ".import_error"];

/// Which earlier exports may be replaced. Nothing else ever is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Replace {
    Untouched,
    Edited,
}

enum Destination {
    Nothing,
    Untouched,
    Edited,
    Foreign,
}

impl Destination {
    fn export(is_untouched: bool) -> Self {
        if is_untouched {
            Self::Untouched
        } else {
            Self::Edited
        }
    }

    fn permit(self, path: &Path, replace: Replace) -> Result<(), Diagnostic> {
        let path = shown(path);
        match self {
            Self::Nothing | Self::Untouched => Ok(()),
            Self::Edited if replace == Replace::Edited => Ok(()),
            Self::Edited => Err(Diagnostic::usage(format!(
                "{path} was changed after Cairn wrote it"
            ))
            .help("choose another path, or pass --force to discard the changes")),
            Self::Foreign => Err(Diagnostic::usage(format!(
                "{path} exists, and Cairn did not write it"
            ))
            .help("choose another path, or move it away")),
        }
    }
}

fn checksum(digests: &BTreeMap<String, Digest>) -> String {
    let parts = digests
        .iter()
        .filter(|(name, _)| !is_cms_mark(name))
        .flat_map(|(name, digest)| [name.as_bytes(), digest.as_bytes()]);
    format!("{MARK} {}", Digest::of_parts(parts))
}

fn is_cms_mark(name: &str) -> bool {
    CMS_MARKS.contains(&file_name(name).trim_end_matches("_contest"))
}

fn as_comment(file: &str, checksum: &str) -> String {
    match file.ends_with(".xml") {
        true => format!("<!-- {checksum} -->\n"),
        false => format!("# {checksum}\n"),
    }
}

/// A text without its checksum's line, and that line.
fn split_checksum(text: &str) -> Option<(String, &str)> {
    let line = text.split_inclusive('\n').rfind(|it| it.contains(MARK))?;
    Some((text.replace(line, ""), line))
}

impl Package {
    pub(super) fn add_checksum(&mut self) {
        let checksum = self.zip_comment();
        for name in MAIN_FILES {
            if let Some(Entry::Bytes(text)) = self.entries.get_mut(name) {
                text.extend(as_comment(name, &checksum).bytes());
            }
        }
    }

    /// An edited export may go, but not what was put beside its files, such as notes or `.git`.
    pub(super) fn check_nothing_added(&self, folder: &Path) -> Result<(), Diagnostic> {
        let tops = self
            .entries
            .keys()
            .filter_map(|name| name.split('/').next());
        let tops: HashSet<&str> = tops.collect();
        let present = fs::read_dir(folder).into_iter().flatten().flatten();
        let names = present.map(|entry| entry.file_name().to_string_lossy().into_owned());
        match names
            .filter(|name| !tops.contains(&**name) && !is_cms_mark(name))
            .min()
        {
            Some(name) if matches!(examine_folder(folder)?, Destination::Edited) => {
                let message = format!("{} is no part of this export", shown(&folder.join(name)));
                Err(Diagnostic::usage(message).help("choose another path, or move it away"))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn zip_comment(&self) -> String {
        checksum(&self.digests())
    }
}

/// Refuses a path that holds anything but an export that may be replaced.
pub fn check_destination(path: &Path, replace: Replace) -> Result<(), Diagnostic> {
    let found = match (path.symlink_metadata(), is_zip(path)) {
        (Err(_), _) => Destination::Nothing,
        (Ok(_), true) if path.is_file() => examine_zip(path).unwrap_or(Destination::Foreign),
        (Ok(_), false) if path.is_dir() => examine_folder(path)?,
        _ => Destination::Foreign,
    };
    found.permit(path, replace)
}

fn read_small(path: &Path) -> String {
    let bytes = read_up_to(path, caps::TEXT_FILE_MIB).unwrap_or_default();
    String::from_utf8_lossy(&bytes).into_owned()
}

fn examine_folder(folder: &Path) -> Result<Destination, Diagnostic> {
    if fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_none()) {
        return Ok(Destination::Nothing);
    }
    for name in MAIN_FILES {
        if let Some((rest, line)) = split_checksum(&read_small(&folder.join(name))) {
            let mut digests = Package::of_folder(folder)?.digests();
            digests.insert(name.to_owned(), Digest::of(rest.as_bytes()));
            return Ok(Destination::export(
                line == as_comment(name, &checksum(&digests)),
            ));
        }
    }
    Ok(Destination::Foreign)
}

fn examine_zip(path: &Path) -> io::Result<Destination> {
    let mut zip = ZipArchive::new(BufReader::new(File::open(path)?))?;
    let (mut digests, mut bytes, mut main) = (BTreeMap::new(), Vec::new(), None);
    for index in 0..zip.len() {
        let entry = zip.by_index(index)?;
        if entry.is_dir() {
            continue;
        }
        let name = entry.name()?.into_owned();
        bytes.clear();
        entry.take(caps::TEST_MIB << 20).read_to_end(&mut bytes)?;
        digests.insert(name.clone(), Digest::of(&bytes));
        if MAIN_FILES.contains(&&*name) {
            main = Some((name, String::from_utf8_lossy(&bytes).into_owned()));
        }
    }
    if zip.comment().starts_with(MARK.as_bytes()) {
        return Ok(Destination::export(
            zip.comment() == checksum(&digests).as_bytes(),
        ));
    }
    // DOMjudge's import-contest zips the folder anew, which drops the comment.
    let marked = main
        .as_ref()
        .and_then(|(name, text)| Some((name, split_checksum(text)?)));
    let Some((name, (rest, line))) = marked else {
        return Ok(Destination::Foreign);
    };
    digests.insert(name.clone(), Digest::of(rest.as_bytes()));
    Ok(Destination::export(
        line == as_comment(name, &checksum(&digests)),
    ))
}

/// Writes one YAML file that stands outside any package.
pub fn save_marked_text(path: &Path, text: &str, replace: Replace) -> Result<(), Diagnostic> {
    let line_for = |text: &str| as_comment("", &format!("{MARK} {}", Digest::of(text.as_bytes())));
    let found = match split_checksum(&read_small(path)) {
        Some((rest, line)) => Destination::export(line == line_for(&rest)),
        None if path.symlink_metadata().is_ok() => Destination::Foreign,
        None => Destination::Nothing,
    };
    found.permit(path, replace)?;
    let marked = format!("{text}{}", line_for(text));
    write_atomically(path, marked.as_bytes(), path.parent().unwrap_or(path))
}
