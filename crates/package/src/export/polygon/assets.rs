//! The programs of a Polygon package, each of which must be one file.

use cairn_problem::{Checker, Diagnostic, Expected, PointsScale, Program, Protocol};

use crate::export::jury::{Adapter, JuryProgram, Role, Scores, Worths, comparison_source};
use crate::export::program_files::{ProgramFiles, TESTLIB};
use crate::export::{Export, Exporter};
use crate::names::{Unique, is_header, split_extension};
use crate::polygon_xml::{
    Asset, Assets, Executables, Files, Named, Resources, Solutions, SourceFile, Stages, Users,
    Validators,
};

/// The emitted validator needs 128-bit integers, which Polygon's 32-bit compilers lack.
const CPP: &str = "cpp.gcc14-64-msys2-g++23";

/// Polygon runs a checker after every interaction, on what the interactor wrote for it.
const NO_CHECKER: &str = r#"// Written by Cairn: the interactor has decided already.
//cairn checker = {}
#include "testlib.h"

int main(int argc, char** argv) {
    registerTestlibCmd(argc, argv);
    while (!ouf.eof()) ouf.readChar();
    quitf(_ok, "accepted by the interactor");
}
"#;

pub(super) fn add(exporter: &Exporter, export: &mut Export) -> Result<(Files, Assets), Diagnostic> {
    let programs = exporter.judging_programs()?;
    let mut folder = FilesFolder {
        export,
        worths: exporter.worths(&programs)?,
        names: Unique::default(),
        resources: Vec::new(),
        executables: Vec::new(),
    };
    let mut assets = Assets::default();
    for jury in programs {
        match jury.role {
            Role::Interactor => assets.interactor = Some(folder.program("interactor", jury)?),
            _ => assets.checker = Some(folder.program("check", jury)?),
        }
    }
    if let Checker::Compare(comparison) = &exporter.problem.checker
        && (assets.interactor.is_none() || exporter.comparison_after_interaction()?.is_some())
    {
        let source = comparison_source(comparison, Protocol::Testlib);
        assets.checker = Some(folder.file("check", ".cpp", CPP, source));
    }
    let checker = assets.checker.take();
    let checker = checker.unwrap_or_else(|| folder.file("check", ".cpp", CPP, NO_CHECKER));
    assets.checker = Some(Asset {
        kind: Some("testlib".to_owned()),
        ..checker
    });

    let layout = exporter.layout_validator(Protocol::Testlib);
    let mut validator = Vec::from_iter(layout.map(|it| folder.file("layout", ".cpp", CPP, it)));
    for jury in exporter.outside_validators()? {
        // Polygon passes these itself.
        let bare = Program {
            args: Vec::new(),
            ..jury.program.clone()
        };
        let is_polygons = jury
            .program
            .args
            .first()
            .is_some_and(|it| it == "--testset");
        let jury = if is_polygons {
            JuryProgram {
                program: &bare,
                ..jury
            }
        } else {
            jury
        };
        match folder.program("validator", jury) {
            Ok(asset) => validator.push(asset),
            Err(refusal) => folder.export.lose(refusal.message),
        }
    }
    assets.validators = Validators { validator };
    folder.graders(exporter)?;
    let attached = exporter.add_attachments("files/attachments", folder.export)?;
    let file = Vec::from_iter(attached.iter().map(|path| Asset::new(path, "").source));
    let files = Files {
        attachments: (!file.is_empty()).then_some(Resources { file }),
        resources: Resources {
            file: folder.resources,
        },
        executables: Executables {
            executable: folder.executables,
        },
    };
    assets.solutions = solutions(exporter, export)?;
    Ok((files, assets))
}

/// The package's `files/`.
struct FilesFolder<'a> {
    export: &'a mut Export,
    names: Unique,
    worths: Worths,
    resources: Vec<SourceFile>,
    executables: Vec<Asset>,
}

impl FilesFolder<'_> {
    fn file(&mut self, stem: &str, extension: &str, kind: &str, text: impl Into<Vec<u8>>) -> Asset {
        let path = self.names.take(&format!("files/{stem}"), extension);
        self.export.package.add(&path, text);
        self.executables.push(Asset::new(&path, kind));
        Asset::new(&path, kind)
    }

    fn program(&mut self, stem: &str, mut jury: JuryProgram) -> Result<Asset, Diagnostic> {
        let is_portable = jury.source.is_c_family() || jury.source.is_python();
        let (Some(kind), true) = (source_type(&jury.source), is_portable) else {
            return Err(jury.language_refusal());
        };
        jury.source.join_headers(&[TESTLIB]);
        if let Some(header) = jury.source.files.remove(TESTLIB) {
            let path = format!("files/{TESTLIB}");
            self.export.package.add(&path, header);
            self.resources = vec![Asset::new(&path, "h.g++").source];
        }
        if jury.source.files.len() > 1 {
            let why = "Polygon takes one source file, with its headers";
            return Err(jury.refusal(why).help("join its files"));
        }
        let extension = split_extension(&jury.source.main).1.to_owned();
        let mut text = jury.source.main_text().clone();
        // The package tells Polygon that points are a percentage.
        let needs_scaling = jury.role != Role::Validator
            && jury.gives_testlib_points()
            && jury.program.points != Some(PointsScale::Percent);
        if needs_scaling && !jury.source.is_c_family() {
            self.export.lose(format!(
                "the points of {}: Polygon will take them for a percentage",
                jury.program.name
            ));
        }
        if !jury.speaks(Protocol::Testlib) || (needs_scaling && jury.source.is_c_family()) {
            text.splice(..0, self.prelude(jury)?.into_bytes());
        }
        Ok(self.file(stem, &extension, kind, text))
    }

    /// A grader is a resource that is compiled with the solutions in its language.
    fn graders(&mut self, exporter: &Exporter) -> Result<(), Diagnostic> {
        for grader in exporter.graders()? {
            let (Some(kind), true) = (source_type(&grader), grader.is_c_family()) else {
                self.export.lose(format!("the grader for {}, and its solutions: only C and C++ are linked alike in Polygon", grader.language_name));
                continue;
            };
            for (name, text) in grader.files {
                let (path, types) = (format!("files/{name}"), format!("{}.*", grader.language));
                if let Some(shared) = self.resources.iter_mut().find(|it| it.path == path) {
                    shared.for_types = shared
                        .for_types
                        .take()
                        .map(|others| format!("{others};{types}"));
                    continue;
                }
                if self.export.package.has(&path) {
                    return Err(Diagnostic::usage(format!(
                        "the grader's {name} has the name of another file of the package"
                    ))
                    .help("rename it"));
                }
                let named = |name: &str| {
                    vec![Named {
                        name: name.to_owned(),
                    }]
                };
                self.resources.push(SourceFile {
                    kind: if is_header(&name) { "h.g++" } else { kind }.to_owned(),
                    path: path.clone(),
                    for_types: Some(types),
                    stages: Some(Stages {
                        stage: named("compile"),
                    }),
                    assets: Some(Users {
                        asset: named("solution"),
                    }),
                });
                self.export.package.add(path, text);
            }
        }
        Ok(())
    }

    fn prelude(&mut self, jury: JuryProgram) -> Result<String, Diagnostic> {
        let help = "let it speak the testlib protocol, without arguments or constants";
        if !jury.source.is_c_family() {
            let why = "only C and C++ can be adapted within one file";
            return Err(jury.refusal(why).help(help));
        }
        let name = &jury.program.name;
        self.export.lose(match (jury.role, jury.program.protocol) {
            (Role::Interactor, Protocol::Cms) => {
                format!("{name} is adapted in a way that works on Linux, and Polygon runs Windows")
            }
            _ => format!("{name} is adapted by running it as a child, which the judge must allow"),
        });
        let adapter = Adapter {
            programs: vec![jury],
            judge: Protocol::Testlib,
            scores: Scores::Never,
            worths: self.worths.clone(),
            has_passes: false,
        };
        adapter.prelude()
    }
}

fn source_type(source: &ProgramFiles) -> Option<&'static str> {
    Some(match &*source.language {
        "c" => "c.gcc",
        "cpp" => CPP,
        "python" => "python.3",
        "pypy" => "python.pypy3-64",
        "java" => "java21",
        "kotlin" => "kotlin19",
        "rust" => "rust.2021",
        "go" => "go",
        _ => return None,
    })
}

fn tag(expected: Expected) -> &'static str {
    match expected {
        Expected::Accepted => "accepted",
        Expected::WrongAnswer => "wrong-answer",
        Expected::TimeLimitExceeded => "time-limit-exceeded",
        Expected::MemoryLimitExceeded => "memory-limit-exceeded",
        Expected::BruteForce => "time-limit-exceeded-or-accepted",
        Expected::RunTimeError | Expected::PartiallyAccepted | Expected::Rejected => "rejected",
    }
}

fn solutions(exporter: &Exporter, export: &mut Export) -> Result<Solutions, Diagnostic> {
    let mut all = exporter.solutions(export)?;
    all.retain(|it| exporter.problem.graders.is_empty() || it.source.is_c_family());
    all.sort_by_key(|solution| (solution.expected, !solution.is_reference));
    let (mut places, mut listed) = (Unique::default(), Vec::new());
    let (mut unfit, mut vague, mut scored) = (Vec::new(), Vec::new(), Vec::new());
    let mut brutes = Vec::new();
    for solution in all {
        let (Some(kind), 1) = (source_type(&solution.source), solution.source.files.len()) else {
            unfit.push(solution.title());
            continue;
        };
        let tag = match tag(solution.expected) {
            "accepted" if listed.is_empty() => "main",
            tag => tag,
        };
        if tag == "rejected" && solution.expected != Expected::Rejected {
            vague.push(solution.title());
        }
        if solution.expected == Expected::BruteForce {
            brutes.push(solution.title());
        }
        scored.extend(solution.has_expectations().then(|| solution.title()));
        let place = solution.place_in("solutions/", &mut places);
        listed.push(Asset {
            tag: Some(tag.to_owned()),
            ..Asset::new(&place, kind)
        });
        solution.add_to(export, &place);
    }
    export.lose_each(
        "solutions in several files, or in a language that Polygon lacks",
        &unfit,
    );
    export.lose_each("tagged only as rejected", &vague);
    export.lose_each("tagged as slow or accepted, which allows no crash", &brutes);
    export.lose_each("expected scores and verdicts on subtasks", &scored);
    Ok(Solutions { solution: listed })
}
