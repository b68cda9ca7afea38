//! The keys that choose the kind of task, and the graders.

use std::collections::BTreeMap;

use super::Loader;
use crate::located::At;
use crate::manifest::{self, Manifest};
use crate::{Diagnostic, NamedFiles, Place, PointsScale, Program, Protocol, Task, caps};

impl Manifest {
    fn checker_passes(&self) -> Option<&At<u32>> {
        self.checker.as_ref()?.passes.as_ref()
    }

    /// Whether a program of the jury's writes what the solution reads.
    pub(super) fn has_dialogue(&self) -> bool {
        self.interactor.is_some() || self.checker_passes().is_some()
    }
}

impl Loader<'_> {
    pub(super) fn task(&self, manifest: &Manifest) -> Result<Task, Diagnostic> {
        let mut chosen: Vec<(&str, Place, Task)> = Vec::new();
        if let Some(table) = &manifest.interactor {
            let manifest::Interactor {
                program,
                protocol,
                points,
                passes,
            } = table;
            let interactor = self.output_validator(program, protocol, points, passes)?;
            let task = match passes {
                None => Task::Interactive(interactor),
                Some(passes) => Task::MultiPass {
                    passes: passes.value,
                    interactor: Some(interactor),
                },
            };
            chosen.push(("an interactor", self.document.place(program), task));
        }
        if let Some(passes) = manifest.checker_passes() {
            let task = Task::MultiPass {
                passes: passes.value,
                interactor: None,
            };
            chosen.push((
                "`passes` under [checker]",
                self.document.place(passes),
                task,
            ));
        }
        if let Some(files) = &manifest.files {
            let task = Task::Files(self.named_files(files)?);
            chosen.push(("[files]", self.document.place(files), task));
        }
        if let Some(flag) = manifest.output_only.as_ref().filter(|flag| flag.value) {
            if let Some(id) = manifest.grader.keys().next() {
                return Err(self
                    .document
                    .fault(id, "an output-only task has no use for a grader"));
            }
            chosen.push(("`output_only`", self.document.place(flag), Task::OutputOnly));
        }
        if let [(first, first_place, _), (second, second_place, _), ..] = &chosen[..] {
            let message = format!("a problem with {first} cannot have {second}");
            let error = Diagnostic::usage(message)
                .at(second_place, "")
                .at(first_place, "");
            return Err(error.help("remove one of the two"));
        }
        Ok(chosen.pop().map_or(Task::Batch, |(.., task)| task))
    }

    /// A checker program or an interactor.
    pub(super) fn output_validator(
        &self,
        command: &At<String>,
        protocol: &Option<At<Protocol>>,
        points: &Option<At<PointsScale>>,
        passes: &Option<At<u32>>,
    ) -> Result<Program, Diagnostic> {
        let mut program = self.program(command, protocol)?;
        if let Some(passes) = passes {
            if !(2..=caps::PASSES).contains(passes) {
                let message = format!("`passes` is a number from 2 to {}", caps::PASSES);
                return Err(self.document.fault(passes, message));
            }
            if let Some(other) = protocol.as_ref().filter(|it| it.value != Protocol::Kattis) {
                let error = (self.document).fault(other, "only Kattis's protocol has passes");
                return Err(error.help("write protocol = \"kattis\""));
            }
            program.protocol = Protocol::Kattis;
        }
        if let Some(points) = points {
            if program.protocol != Protocol::Testlib {
                let message =
                    "`points` says how to read testlib's `points X`, and needs its protocol";
                return Err(self.document.fault(points, message));
            }
            program.points = Some(points.value);
        }
        Ok(program)
    }

    fn named_files(&self, files: &At<manifest::Files>) -> Result<NamedFiles, Diagnostic> {
        let manifest::Files { input, output } = &files.value;
        for name in input.iter().chain(output) {
            let is_plain = |it: char| it.is_ascii_alphanumeric() || "._-".contains(it);
            if !name.starts_with(|it: char| it.is_ascii_alphanumeric())
                || !name.chars().all(is_plain)
                || name.len() > caps::NAME_LENGTH
            {
                let error = self
                    .document
                    .fault(name, "this cannot be the name of a file");
                return Err(error.help("use ASCII letters, digits and . _ -, as in \"sum.in\""));
            }
        }
        match (input, output) {
            (None, None) => Err(self
                .document
                .fault(files, "[files] needs `input` or `output`")),
            (Some(input), Some(output)) if input.eq_ignore_ascii_case(output) => {
                Err(self.document.fault(output, "the input has this name too"))
            }
            _ => Ok(NamedFiles {
                input: input.as_deref().cloned(),
                output: output.as_deref().cloned(),
            }),
        }
    }

    pub(super) fn graders(
        &self,
        manifest: &Manifest,
    ) -> Result<BTreeMap<String, Program>, Diagnostic> {
        let grader = |(id, path): (&At<String>, &At<String>)| {
            let grader = self.program(path, &None)?;
            if !grader.args.is_empty() || !grader.path.is_file() {
                let message = "a grader is one source file, without arguments";
                return Err(self.document.fault(path, message));
            }
            Ok((id.value.clone(), grader))
        };
        manifest.grader.iter().map(grader).collect()
    }
}
