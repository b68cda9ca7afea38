//! The input validators and the output validator of a Kattis package.

use cairn_problem::{Checker, Diagnostic, Protocol, file_name};

use super::KattisExporter;
use super::flags::flags_for;
use crate::archive::Package;
use crate::export::jury::{Adapter, JuryProgram, Launch, Scores, comparison_source};
use crate::export::{Export, Format};
use crate::names::{Unique, portable, split_extension};

/// How outputs are judged.
pub(super) struct Validation {
    pub is_custom: bool,
    /// The default validator's.
    pub flags: Vec<String>,
    pub scores: Scores,
    /// Only the adapter expects to be told what a test is worth.
    pub wants_worth: bool,
}

impl Validation {
    fn custom(scores: Scores) -> Self {
        Self {
            is_custom: true,
            flags: Vec::new(),
            scores,
            wants_worth: false,
        }
    }
}

impl KattisExporter<'_> {
    pub(super) fn add_output_validator(
        &self,
        export: &mut Export,
    ) -> Result<Validation, Diagnostic> {
        let folder = match self.is_legacy() {
            true => "output_validators/validator",
            false => "output_validator",
        };
        let programs = self.exporter.judging_programs()?;
        if let (Checker::Compare(comparison), []) = (&self.exporter.problem.checker, &programs[..])
        {
            let Some(flags) = flags_for(comparison) else {
                let source = comparison_source(comparison, Protocol::Kattis);
                export.package.add(format!("{folder}/compare.cpp"), source);
                return Ok(Validation::custom(Scores::Never));
            };
            return Ok(Validation {
                is_custom: false,
                flags,
                ..Validation::custom(Scores::Never)
            });
        }
        let scores = match self.is_scoring() && programs.iter().any(JuryProgram::may_give_scores) {
            false => Scores::Never,
            true if self.is_legacy() => Scores::Always,
            true => Scores::Partial,
        };
        if self.format == Format::Domjudge
            && let Some(nested) = programs.iter().find(|it| has_lasting_folders(it))
        {
            let why = "DOMjudge puts all its files into one folder";
            return Err(nested.refusal(why).help("keep them side by side"));
        }
        let wants_worth = scores != Scores::Never && programs[0].source.language != "scripts";
        export.package.nest(folder, for_kattis(programs, scores)?);
        Ok(Validation {
            wants_worth,
            ..Validation::custom(scores)
        })
    }

    pub(super) fn add_input_validators(&self, export: &mut Export) -> Result<(), Diagnostic> {
        let (mut names, mut count) = (Unique::default(), 0);
        if let Some(source) = self.exporter.layout_validator(Protocol::Kattis) {
            let folder = names.take("input_validators/layout", "");
            export.package.add(format!("{folder}/layout.cpp"), source);
            count += 1;
        }
        for jury in self.exporter.outside_validators()? {
            if count > 0 && self.format == Format::Domjudge {
                let name = &jury.program.name;
                export.lose(format!("the validator {name}, as DOMjudge takes only one"));
                continue;
            }
            let name = portable(split_extension(&file_name(&jury.program.name)).0);
            // The adapter also keeps the flags of a subtask from a program that does not expect them.
            let folder = match self.is_scoring() && self.exporter.problem.spec.is_some() {
                true => adapted(vec![jury], Scores::Never),
                false => for_kattis(vec![jury], Scores::Never),
            };
            match folder {
                Ok(folder) => {
                    let place = names.take(&format!("input_validators/{name}"), "");
                    export.package.nest(&place, folder);
                    count += 1;
                }
                Err(refusal) => export.lose(refusal.message),
            }
        }
        if count == 0 && self.format != Format::Domjudge {
            export.lose("the package has no input validator, and the format asks for one");
        }
        Ok(())
    }
}

fn has_lasting_folders(jury: &JuryProgram) -> bool {
    let mut source = jury.source.clone();
    source.join_headers(&[]);
    source.has_folders()
}

fn adapted(programs: Vec<JuryProgram>, scores: Scores) -> Result<Package, Diagnostic> {
    let adapter = Adapter {
        programs,
        judge: Protocol::Kattis,
        scores,
    };
    adapter.folder(Launch::Embedded)
}

/// The program's own files if Kattis can build and call it as it stands, else an adapter.
fn for_kattis(programs: Vec<JuryProgram>, scores: Scores) -> Result<Package, Diagnostic> {
    let [jury] = &programs[..] else {
        return adapted(programs, scores);
    };
    let (source, has_scripts) = (&jury.source, jury.source.language == "scripts");
    let is_plain = match source.is_c_family() {
        // Kattis compiles every source file, even an included one, and DOMjudge only the first.
        true => (source.files.keys()).all(|name| *name == source.main || name.ends_with(".h")),
        false => source.is_python() && source.files.len() == 1,
    };
    let fits = is_plain && !source.has_folders() && scores == Scores::Never;
    if has_scripts && !jury.speaks(Protocol::Kattis) {
        return Err(jury
            .refusal("a folder with its own build and run scripts cannot be adapted")
            .help("let it speak the kattis protocol, without arguments or constants"));
    }
    if !jury.speaks(Protocol::Kattis) || !(fits || has_scripts) {
        return adapted(programs, scores);
    }
    let mut folder = Package::default();
    if has_scripts {
        folder.add_executable("build", "#!/bin/sh\n");
    }
    for (name, text) in &source.files {
        match has_scripts && text.starts_with(b"#!") {
            true => folder.add_executable(name, text.clone()),
            false => folder.add(name, text.clone()),
        }
    }
    Ok(folder)
}
