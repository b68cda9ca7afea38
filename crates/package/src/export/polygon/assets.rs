//! The programs of a Polygon package, each of which must be one file.

use cairn_problem::{Checker, Diagnostic, Expected, Protocol};

use crate::export::jury::{Adapter, JuryProgram, Role, Scores, comparison_source};
use crate::export::program_files::{ProgramFiles, TESTLIB};
use crate::export::{Export, Exporter};
use crate::names::{Unique, split_extension};
use crate::polygon_xml::{
    Asset, Assets, Executables, Files, Resources, Solutions, SourceFile, Validators,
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
    let mut folder = FilesFolder {
        export,
        names: Unique::default(),
        resources: Vec::new(),
        executables: Vec::new(),
    };
    let mut assets = Assets::default();
    for jury in exporter.judging_programs()? {
        match jury.role {
            Role::Interactor => assets.interactor = Some(folder.program("interactor", jury)?),
            _ => assets.checker = Some(folder.program("check", jury)?),
        }
    }
    if let (Checker::Compare(comparison), None) = (&exporter.problem.checker, &assets.interactor) {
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
        match folder.program("validator", jury) {
            Ok(asset) => validator.push(asset),
            Err(refusal) => folder.export.lose(refusal.message),
        }
    }
    assets.validators = Validators { validator };
    let files = Files {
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
        if !jury.speaks(Protocol::Testlib) {
            text.splice(..0, self.prelude(jury)?.into_bytes());
        }
        Ok(self.file(stem, &extension, kind, text))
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
        scored.extend(solution.score.as_ref().map(|_| solution.title()));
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
    export.lose_each("expected scores", &scored);
    Ok(Solutions { solution: listed })
}
