//! `[[submission]]`: what is expected of a solution beyond what its folder says.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use super::Loader;
use crate::located::{At, List};
use crate::manifest::{self, Manifest};
use crate::submission::Declared;
use crate::suggest::choices;
use crate::{Diagnostic, Verdict};

impl Loader<'_> {
    pub(super) fn submissions(
        &self,
        manifest: &Manifest,
    ) -> Result<Vec<(PathBuf, Declared)>, Diagnostic> {
        let mut all: Vec<(PathBuf, _)> = Vec::new();
        for written in &manifest.submission {
            let path = self.program(&written.path, &None)?.path;
            let fault = |message| Err(self.document.fault(&written.path, message));
            if path.parent().and_then(Path::parent) != Some(&self.root.join("submissions")) {
                return fault("this is not a solution in a folder of submissions/");
            }
            if all.iter().any(|(known, _)| *known == path) {
                return fault("this solution has a [[submission]] already");
            }
            if written.score.is_empty() && written.subtasks.is_empty() {
                return fault("a [[submission]] needs `score` or `subtasks`");
            }
            let subtasks = written.subtasks.iter();
            let subtasks = subtasks.map(|(name, verdicts)| self.allowed(name, verdicts, manifest));
            let mut subtasks = subtasks.collect::<Result<Vec<_>, _>>()?;
            subtasks.sort();
            let score = self.score(written)?;
            all.push((path, Declared { score, subtasks }));
        }
        Ok(all)
    }

    fn score(
        &self,
        written: &manifest::Submission,
    ) -> Result<Option<RangeInclusive<f64>>, Diagnostic> {
        let (least, most) = match &written.score[..] {
            [] => return Ok(None),
            [exact] => (exact, exact),
            [least, most] if least.value <= most.value => (least, most),
            _ => {
                let message = "`score` is one number, or two: [least, most]";
                return Err(self.document.fault(&written.path, message));
            }
        };
        Ok(Some(
            self.amount(least, "a score")?..=self.amount(most, "a score")?,
        ))
    }

    fn allowed(
        &self,
        name: &At<String>,
        verdicts: &List<Verdict>,
        manifest: &Manifest,
    ) -> Result<(usize, Vec<Verdict>), Diagnostic> {
        let names: Vec<&str> = manifest.subtask.iter().map(|it| it.name.as_str()).collect();
        let Some(index) = names.iter().position(|known| *known == name.value) else {
            let error =
                (self.document).fault(name, format!("there is no subtask \"{}\"", name.value));
            return Err(match names.is_empty() {
                true => error.help("declare it as a [[subtask]]"),
                false => error.help(choices(name, &names)),
            });
        };
        let is_no_result =
            |it: &&At<_>| matches!(it.value, Verdict::CompileError | Verdict::JudgeError);
        if let Some(verdict) = verdicts.iter().find(is_no_result) {
            let message = format!("{} is no result of a subtask", verdict.value);
            return Err(self.document.fault(verdict, message));
        }
        if verdicts.is_empty() {
            return Err(self.document.fault(name, "the list of verdicts is empty"));
        }
        Ok((index, verdicts.iter().map(|it| it.value).collect()))
    }
}
