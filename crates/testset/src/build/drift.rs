//! How one set of test files differs from another, and which files a build must not replace.

use cairn_problem::{Diagnostic, Digest, caps, read_up_to, shown, with_lf};

use super::Files;
use super::record::Record;
use super::snapshot::{DataFolder, Snapshot};

/// The name of the refusal to replace work that was done by hand.
pub const EDITED_DATA: &str = "edited-data";
pub const LINE_ENDS_HELP: &str = "git's autocrlf does this: add the line `data/** -text` to .gitattributes, \
    then run `cairn gen --force`";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    /// The path below `data/`.
    pub file: String,
    pub kind: ChangeKind,
}

/// What problem.toml gives now, against what there was.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChangeKind {
    Added,
    Removed,
    Changed,
    /// The file in `data/` has CRLF for LF, and is otherwise the same.
    LineEnds,
}

pub(super) fn between(old: &Files, new: &Files) -> Vec<Change> {
    let written = new.iter().filter_map(|(file, digest)| match old.get(file) {
        None => Some((file, ChangeKind::Added)),
        Some(before) => (before != digest).then_some((file, ChangeKind::Changed)),
    });
    let gone = old.keys().filter(|file| !new.contains_key(*file));
    let changes = written.chain(gone.map(|file| (file, ChangeKind::Removed)));
    let mut changes: Vec<_> = changes
        .map(|(file, kind)| Change {
            file: file.clone(),
            kind,
        })
        .collect();
    changes.sort_by(|a, b| a.file.cmp(&b.file));
    changes
}

impl DataFolder {
    /// `None` if there are no tests to compare with.
    pub fn drift(&self, new: &Files) -> Option<Vec<Change>> {
        (!self.files.is_empty()).then(|| between(&self.files, new))
    }

    /// As [`Self::drift`], but reads the changed files to see if only their line ends differ.
    pub fn detailed_drift(&self, new: &Files) -> Option<Vec<Change>> {
        let mut changes = self.drift(new)?;
        for change in changes
            .iter_mut()
            .filter(|change| change.kind == ChangeKind::Changed)
        {
            if self.digest_with_lf(&change.file).as_ref() == new.get(&change.file) {
                change.kind = ChangeKind::LineEnds;
            }
        }
        Some(changes)
    }

    fn digest_with_lf(&self, file: &str) -> Option<Digest> {
        let path = Some(self.folder.join(file)).filter(|path| path.is_file())?;
        Some(Digest::of(&with_lf(
            &read_up_to(&path, caps::TEST_MIB).ok()?,
        )))
    }
}

/// Refuses if `data/` holds a file that neither an earlier build nor this one wrote.
pub(super) fn refuse_to_lose(
    data: &DataFolder,
    snapshot: &Snapshot,
    new: &Files,
) -> Result<(), Diagnostic> {
    let recorded = snapshot.record.as_ref().map(Record::files);
    let ours = [
        Some(new),
        snapshot.lock.as_ref().map(|lock| &lock.files),
        recorded.as_ref(),
        snapshot.record.as_ref().map(|record| &record.replaced),
    ];
    let versions = |file| {
        ours.iter()
            .flatten()
            .filter_map(move |files| files.get(file))
    };
    let mut foreign = Vec::new();
    let mut only_line_ends = true;
    for (file, digest) in &data.files {
        if versions(file).any(|ours| ours == digest) {
            continue;
        }
        let known = versions(file).next().is_some();
        let with_lf = known.then(|| data.digest_with_lf(file)).flatten();
        let line_ends = versions(file).any(|&ours| Some(ours) == with_lf);
        only_line_ends &= line_ends;
        let what = match (line_ends, known) {
            (true, _) => "has CRLF line ends",
            (false, true) => "was edited",
            (false, false) => "was not written by `cairn gen`",
        };
        foreign.push(format!("{} {what}", shown(&data.folder.join(file))));
    }
    match foreign.is_empty() {
        true => Ok(()),
        false => Err(refusal(&foreign, only_line_ends).named(EDITED_DATA)),
    }
}

fn refusal(foreign: &[String], only_line_ends: bool) -> Diagnostic {
    const MAX_LISTED: usize = 5;
    let mut listed = foreign[..foreign.len().min(MAX_LISTED)].join("\n");
    if foreign.len() > MAX_LISTED {
        listed += &format!("\nand {} more", foreign.len() - MAX_LISTED);
    }
    let refusal = match only_line_ends {
        true => {
            Diagnostic::subject("data/ was rewritten: only line ends differ").help(LINE_ENDS_HELP)
        }
        false => Diagnostic::subject("data/ holds work that generating would destroy").help(
            "tests made by hand belong in cases/, as NAME.in and NAME.ans; \
             move them there, or discard them with `cairn gen --force`",
        ),
    };
    refusal.note(listed)
}
