//! The input validators and the output validator of a Kattis package.

use cairn_problem::{Checker, Diagnostic, Program, Protocol, file_name};

use super::KattisExporter;
use super::flags::flags_for;
use crate::archive::Package;
use crate::export::jury::{Adapter, JuryProgram, Launch, Role, Scores, Worths, comparison_source};
use crate::export::program_files::ProgramFiles;
use crate::export::{Export, Format, LOST_TOLERANCES, LOST_VALIDATOR_ARGS};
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
        let comparer;
        let mut programs = self.exporter.judging_programs()?;
        if let (Checker::Compare(comparison), []) = (&self.exporter.problem.checker, &programs[..])
        {
            let Some(flags) = flags_for(comparison) else {
                let subtasks = self
                    .exporter
                    .problem
                    .subtasks
                    .iter()
                    .filter(|it| it.tolerance.is_some());
                export.lose_each(
                    LOST_TOLERANCES,
                    &Vec::from_iter(subtasks.map(|it| it.name.clone())),
                );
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
        if let Some(comparison) = self.exporter.comparison_after_interaction()? {
            let main = "compare.cpp".to_owned();
            comparer = Program {
                name: main.clone(),
                args: Vec::new(),
                protocol: Protocol::Cms,
                points: None,
                ..programs[0].program.clone()
            };
            let source = ProgramFiles::of_cpp(main, comparison_source(&comparison, Protocol::Cms));
            programs.push(JuryProgram {
                role: Role::Checker,
                program: &comparer,
                source,
                constants: Vec::new(),
            });
        }
        let wants_worth = scores != Scores::Never && programs[0].source.language != "scripts";
        if scores == Scores::Never
            && programs[0].source.language == "scripts"
            && programs[0].may_give_scores()
        {
            export.lose("a partial score, if the checker gives one, counts as right: a folder with its own scripts cannot be adapted");
        }
        export
            .package
            .nest(folder, self.for_kattis(programs, scores)?);
        Ok(Validation {
            wants_worth,
            ..Validation::custom(scores)
        })
    }

    /// Whether the groups' settings hold the arguments of the problem's one validator.
    pub(super) fn passes_validator_args(&self) -> Result<bool, Diagnostic> {
        let problem = self.exporter.problem;
        let is_wanted = self.is_scoring()
            && problem.spec.is_none()
            && problem
                .subtasks
                .iter()
                .any(|it| it.validator_args.is_some());
        let [jury] = &self.exporter.outside_validators()?[..] else {
            return Ok(false);
        };
        let bare = Program {
            args: Vec::new(),
            ..jury.program.clone()
        };
        let jury = JuryProgram {
            program: &bare,
            source: jury.source.clone(),
            constants: jury.constants.clone(),
            ..*jury
        };
        Ok(is_wanted
            && jury.speaks(Protocol::Kattis)
            && (is_plain(&jury.source) || jury.source.language == "scripts"))
    }

    pub(super) fn add_input_validators(&self, export: &mut Export) -> Result<(), Diagnostic> {
        let (mut names, mut count) = (Unique::default(), 0);
        if let Some(source) = self.exporter.layout_validator(Protocol::Kattis) {
            let folder = names.take("input_validators/layout", "");
            export.package.add(format!("{folder}/layout.cpp"), source);
            count += 1;
        }
        for mut jury in self.exporter.outside_validators()? {
            let bare = Program {
                args: Vec::new(),
                ..jury.program.clone()
            };
            if self.passes_validator_args()? {
                jury.program = &bare;
            }

            let name = portable(split_extension(&file_name(&jury.program.name)).0);
            // The adapter also keeps the flags of a subtask from a program that does not expect them.
            let folder = match self.is_scoring() && self.exporter.problem.spec.is_some() {
                true => self.adapted(vec![jury], Scores::Never),
                false => self.for_kattis(vec![jury], Scores::Never),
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
        if !self.passes_validator_args()? {
            let subtasks = self
                .exporter
                .problem
                .subtasks
                .iter()
                .filter(|it| it.validator_args.is_some());
            export.lose_each(
                LOST_VALIDATOR_ARGS,
                &Vec::from_iter(subtasks.map(|it| it.name.clone())),
            );
        }
        if count == 0 && self.format != Format::Domjudge {
            export.lose("the package has no input validator, and the format asks for one");
        }
        Ok(())
    }
}

/// Whether Kattis and DOMjudge can build it without a script.
fn is_plain(source: &ProgramFiles) -> bool {
    !source.has_folders()
        && match source.is_c_family() {
            // Kattis compiles every source file, even an included one, and DOMjudge only the first.
            true => (source.files.keys()).all(|name| *name == source.main || name.ends_with(".h")),
            false => source.is_python() && source.files.len() == 1,
        }
}

fn has_lasting_folders(jury: &JuryProgram) -> bool {
    let mut source = jury.source.clone();
    source.join_headers(&[]);
    source.has_folders()
}

impl KattisExporter<'_> {
    fn adapted(&self, programs: Vec<JuryProgram>, scores: Scores) -> Result<Package, Diagnostic> {
        let is_validator = programs[0].role == Role::Validator;
        let adapter = Adapter {
            worths: if is_validator {
                Worths::new()
            } else {
                self.exporter.worths(&programs)?
            },
            has_passes: !is_validator && self.exporter.problem.task.passes() > 1,
            programs,
            judge: Protocol::Kattis,
            scores,
        };
        adapter.folder(Launch::Embedded)
    }

    /// The program's own files if Kattis can build and call it as it stands, else an adapter.
    fn for_kattis(
        &self,
        programs: Vec<JuryProgram>,
        scores: Scores,
    ) -> Result<Package, Diagnostic> {
        let [jury] = &programs[..] else {
            return self.adapted(programs, scores);
        };
        let (source, has_scripts) = (&jury.source, jury.source.language == "scripts");

        // A judge that does not read scores takes any part of one for the whole.
        let fits = is_plain(source) && (jury.role == Role::Validator || !jury.may_give_scores());
        if has_scripts && !jury.speaks(Protocol::Kattis) {
            return Err(jury
                .refusal("a folder with its own build and run scripts cannot be adapted")
                .help("let it speak the kattis protocol, without arguments or constants"));
        }
        if !jury.speaks(Protocol::Kattis) || !(fits || has_scripts) {
            return self.adapted(programs, scores);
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
}
