//! Wraps the jury's programs in a small C program that speaks the judge's protocol.

use std::collections::BTreeMap;

use cairn_problem::{Diagnostic, Protocol};
use toml::Table;

use super::{JuryProgram, Worths, origin_lines};
use crate::archive::Package;
use crate::code::literal;

const BODY: &str = include_str!("adapter.c");
const ADAPTER_FILE: &str = "cairn_adapter.c";
const MAX_ARGUMENTS: usize = 200;

pub struct Adapter<'a> {
    /// One program, or an interactor and then its checker.
    pub programs: Vec<JuryProgram<'a>>,
    /// The protocol in which the adapter is called.
    pub judge: Protocol,
    pub scores: Scores,
    pub worths: Worths,
    /// Whether the programs may ask for another pass.
    pub has_passes: bool,
}

/// When a Kattis judge wants `score.txt`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scores {
    Never,
    Partial,
    Always,
}

/// How the adapter's executable gets hold of the programs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Launch {
    /// It holds them as data, and starts each as a process.
    Embedded,
    /// It is linked with one C or C++ program, for a sandbox that allows no second process.
    Linked,
}

impl Adapter<'_> {
    /// A folder whose `build` script makes one executable, `run`, that needs no other file.
    pub fn folder(mut self, launch: Launch) -> Result<Package, Diagnostic> {
        let mut files = BTreeMap::new();
        for jury in &mut self.programs {
            if interpreter(jury).is_none() && !jury.source.is_c_family() {
                return Err(jury.language_refusal());
            }
            // DOMjudge puts all of a checker's files into one folder.
            if jury.source.has_folders() {
                jury.source.join_headers(&[]);
            }
            for (name, text) in &jury.source.files {
                let other = files.insert(name.clone(), text.clone());
                if other.is_some_and(|other| other != *text) {
                    return Err(jury.refusal(&format!("the interactor has another {name}")));
                }
            }
        }
        let mut folder = Package::default();
        files
            .into_iter()
            .for_each(|(name, text)| folder.add(name, text));
        let (setting, script) = match launch {
            Launch::Embedded => self.embedded(),
            Launch::Linked => self.linked(),
        };
        folder.add(ADAPTER_FILE, self.source(&setting)?);
        folder.add_executable("build", build_script(&script));
        Ok(folder)
    }

    /// What goes before a C or C++ program in its own file, for a judge that takes only one.
    pub fn prelude(&self) -> Result<String, Diagnostic> {
        Ok(self.source("")? + "\n" + super::END_OF_PRELUDE)
    }

    fn linking(&self) -> &'static str {
        match self.judge {
            Protocol::Cms => " -static -s",
            _ => "",
        }
    }

    fn embedded(&self) -> (String, Vec<String>) {
        let (mut held, mut script) = (Vec::new(), Vec::new());
        for jury in &self.programs {
            if interpreter(jury).is_some() {
                held.extend(jury.source.files.keys().cloned());
            } else {
                script.push(compile(jury, &executable(jury), self.linking()));
                held.push(executable(jury));
            }
        }
        script.push(format!("cc -O1{} -o run {ADAPTER_FILE}", self.linking()));
        let entry = |(number, name): (usize, &String)| format!(" X({number}, {})", literal(name));
        let entries: String = held.iter().enumerate().map(entry).collect();
        (format!("#define CAIRN_FILES(X){entries}\n"), script)
    }

    fn linked(&self) -> (String, Vec<String>) {
        let flags = format!("{} -Wl,--wrap=main adapter.o", self.linking());
        let script = vec![
            format!("cc -O1 -c -o adapter.o {ADAPTER_FILE}"),
            compile(&self.programs[0], "run", &flags),
        ];
        ("#define CAIRN_LINKED\n".to_owned(), script)
    }

    fn source(&self, launch_setting: &str) -> Result<String, Diagnostic> {
        let programs = self.programs.iter().map(initialiser);
        let programs = programs.collect::<Result<Vec<_>, _>>()?;
        let worth = |(hash, worth)| format!(" \\\n    {{{hash:#x}ULL, {worth:?}}},");
        let worths: String = self.worths.iter().map(worth).collect();
        let setting = |(name, value)| literal(&format!("{name}={value}")) + ", ";
        let environment: String = self.constants().into_iter().map(setting).collect();
        Ok(format!(
            "// Written by Cairn: lets a judge that speaks the {} protocol call these programs.\n{}\n\
             #define CAIRN_JUDGE {}\n\
             #define CAIRN_SCORES {}\n\
             #define CAIRN_PROGRAMS {}\n\
             #define CAIRN_HAS_PASSES {}\n\
             #define CAIRN_WORTHS{worths}\n\
             #define CAIRN_ENVIRONMENT {environment}\n\
             {launch_setting}\n{BODY}",
            self.judge.name(),
            origin_lines(&self.origin()),
            c_name(self.judge),
            c_name(self.scores),
            programs.join(", "),
            u8::from(self.has_passes),
        ))
    }

    fn constants(&self) -> BTreeMap<String, String> {
        let all = self.programs.iter().flat_map(|jury| &jury.constants);
        all.cloned().collect()
    }

    fn origin(&self) -> Table {
        let describe = |jury: &JuryProgram| {
            let (role, protocol) = (
                format!("{:?}", jury.role).to_lowercase(),
                jury.program.protocol.name(),
            );
            let (main, args) = (jury.source.main.clone(), jury.program.args.clone());
            let files: Vec<_> = jury.source.files.keys().cloned().collect();
            let mut table = toml::toml! { role = role protocol = protocol main = main files = files args = args };
            table.extend(jury.program.points.map(|scale| {
                (
                    "points".to_owned(),
                    format!("{scale:?}").to_lowercase().into(),
                )
            }));
            table
        };
        let programs: Vec<_> = self.programs.iter().map(describe).collect();
        let mut origin = Table::from_iter([("program".to_owned(), programs.into())]);
        if !self.constants().is_empty() {
            origin.insert("constants".to_owned(), self.constants().into());
        }
        origin
    }
}

/// A folder that builds one C++ file as a static `run`.
pub fn static_folder(name: &str, source: String) -> Package {
    let mut folder = Package::default();
    folder.add(name, source);
    let command = format!("c++ -O2 -static -s -o run {name}");
    folder.add_executable("build", build_script(&[command]));
    folder
}

fn build_script(commands: &[String]) -> String {
    format!("#!/bin/sh\nset -e\n{}\n", commands.join("\n"))
}

fn c_name(variant: impl std::fmt::Debug) -> String {
    format!("CAIRN_{variant:?}").to_uppercase()
}

fn interpreter(jury: &JuryProgram) -> Option<&'static str> {
    match &*jury.source.language {
        "python" | "pypy" => Some("python3"),
        "shell" => Some("bash"),
        _ => None,
    }
}

fn executable(jury: &JuryProgram) -> String {
    format!("{:?}.bin", jury.role).to_lowercase()
}

fn compile(jury: &JuryProgram, output: &str, flags: &str) -> String {
    let compiler = match &*jury.source.language {
        "c" => "cc -std=gnu17",
        _ => "c++ -std=gnu++2a",
    };
    let units = shlex::try_join(jury.source.units.iter().map(String::as_str));
    let units = units.expect("a file's name holds no NUL");
    format!("{compiler} -O2 -w -DONLINE_JUDGE -pthread -I.{flags} -o {output} {units} -lm")
}

/// The program as a `struct cairn_program`.
fn initialiser(jury: &JuryProgram) -> Result<String, Diagnostic> {
    if jury.program.args.len() > MAX_ARGUMENTS {
        return Err(jury.refusal(&format!("it has more than {MAX_ARGUMENTS} arguments")));
    }
    let (interpreter, file) = match interpreter(jury) {
        Some(interpreter) => (literal(interpreter), jury.source.main.clone()),
        None => ("NULL".to_owned(), executable(jury)),
    };
    let arguments = String::from_iter(jury.program.args.iter().map(|it| literal(it) + ", "));
    let (role, protocol) = (c_name(jury.role), c_name(jury.program.protocol));
    let file = literal(&file);
    let scale = jury
        .program
        .points
        .map_or("CAIRN_UNSTATED".to_owned(), c_name);
    Ok(format!(
        "{{{role}, {protocol}, {scale}, {interpreter}, {file}, {{{arguments}NULL}}}}"
    ))
}
