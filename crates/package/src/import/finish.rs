//! Tries the problem on this machine, so that it works as soon as it is imported.

use std::fs;
use std::path::Path;
use std::time::Duration;

use cairn_judge::{Data, Judge, JudgeOptions, Runner};
use cairn_problem::{
    Diagnostic, Expected, Limits, PROBLEM_FILE, Problem, caps, holds_outputs, shown,
};
use cairn_testset::build::{Built, Options, build};
use cairn_toolchain::{Languages, Reach, Sources};

use super::importer::{Importer, JuryCommand, UNJUDGED};

impl Importer<'_> {
    /// Leaves out what cannot run here, settles the time limit, and writes problem.toml.
    pub fn finish(&mut self) -> Result<(), Diagnostic> {
        let files = self.files;
        self.note_each(
            "these links lead to no file, and are left out",
            &files.dangling,
        );
        self.note_each(
            "these links leave the package, and their files are copied",
            &files.borrowed,
        );
        if self.cases.len() == 0 {
            let mut error = Diagnostic::usage("the package has no tests");
            error.notes = std::mem::take(&mut self.notes);
            return Err(error.help("if a generator makes them, run that first"));
        }
        if self.cases.are_all_samples() {
            self.note("the package has only samples; if a generator makes the other tests, run that first");
        }
        if self.subtasks.len() > caps::SUBTASKS {
            self.subtasks.clear();
            self.note(format!(
                "the scoring needs more than {} subtasks, and is left out",
                caps::SUBTASKS
            ));
        }
        let repeating = Vec::from_iter(self.files.repeating.take());
        self.note_each(
            "these files repeat a key, whose last value is used",
            &repeating,
        );
        self.set_aside_solutions()?;
        self.choose_validators();
        let judging = self.checker.iter().chain(&self.interactor);
        let stuck = judging.filter_map(|it| Some((it.path.clone(), self.obstacle(it)?)));
        for (path, why) in stuck.collect::<Vec<_>>() {
            self.note(format!("nothing can be judged until {path} builds: {why}"));
        }
        self.show_answers()?;
        for (file, text) in &self.statements {
            self.write(file, text)?;
        }
        if self.time.is_none() {
            self.derive_time()?;
        }
        self.write(".gitignore", "/data/\n")?;
        self.write(".gitattributes", "cases/** -text\n")?;
        self.write(PROBLEM_FILE, self.manifest())
    }

    fn why_unbuildable(&self, program: &Path) -> Option<String> {
        let languages = match Languages::configured(&Default::default()) {
            Ok(languages) => languages,
            Err(why) => return Some(why.to_string()),
        };
        match Sources::of(program, &languages, &Reach::own_folder(None)) {
            Ok(sources) => Some(self.pool.tool(sources.language()).err()?.message),
            Err(_) if let Some(language) = foreign_language(program) => {
                Some(format!("it is in {language}, which Cairn cannot run"))
            }
            Err(error) => Some(error.message.replace(&*program.to_string_lossy(), "it")),
        }
    }

    fn build(&self, problem: &Problem) -> Result<Built, Diagnostic> {
        build(problem, self.pool, Options::default(), self.progress)
    }

    fn slowest_accepted(&self, problem: &Problem) -> Result<Option<Duration>, Diagnostic> {
        let mut accepted = problem.submissions()?;
        accepted.retain(|solution| solution.expected == Expected::Accepted);
        let solutions: Vec<_> = accepted.iter().map(Into::into).collect();
        let (built, options) = (self.build(problem)?, JudgeOptions::default());
        let runner = Runner::new(problem, self.pool)?;
        let judge = Judge::new(&runner)?;
        let reports = judge.solutions(&solutions, &built.tests, &options, self.progress)?;
        let passed = reports.iter().filter(|it| it.verdict.is_accepted());
        Ok(passed.filter_map(|it| Some(it.slowest()?.1.cpu)).max())
    }

    fn as_problem(&self) -> Result<Problem, Diagnostic> {
        self.write(PROBLEM_FILE, self.manifest())?;
        Problem::load(&self.root)
    }

    /// A validator that does not build, or that rejects a test, would stop every command.
    fn choose_validators(&mut self) {
        let mut working = Vec::new();
        let own_args = Vec::from_iter(self.subtasks.iter_mut().map(|it| it.validator_args.take()));
        for mut validator in std::mem::take(&mut self.validators) {
            let unconverted = self.convert_checktestdata(&mut validator).err();
            let mut fault = unconverted.or_else(|| self.obstacle(&validator));
            let path = validator.path.clone();
            self.validators = vec![validator];
            if fault.is_none() {
                fault = self.choose_arguments();
            }
            match fault {
                Some(why) => self.note(format!("the validator {path} is not used: {why}")),
                None => working.append(&mut self.validators),
            }
        }
        self.validators = working;
        if self.validators.is_empty() || own_args.iter().all(Option::is_none) {
            return;
        }
        self.subtasks
            .iter_mut()
            .zip(own_args)
            .for_each(|(it, args)| it.validator_args = args);
        if let Err(error) = self.as_problem().and_then(|it| self.build(&it)) {
            self.subtasks
                .iter_mut()
                .for_each(|it| it.validator_args = None);
            let why = self.in_own_terms(&error);
            self.note(format!(
                "the subtasks' own arguments for the validators are not used: {why}"
            ));
        }
    }

    /// Finds arguments with which the one validator accepts every test, or says why there are none.
    fn choose_arguments(&mut self) -> Option<String> {
        let (own, mut first_fault) = (self.validators[0].args.clone(), None);
        let others = self
            .other_validator_args
            .iter()
            .filter(|args| **args != own);
        for args in Vec::from_iter([&own].into_iter().chain(others).cloned()) {
            self.validators[0].args = args;
            let Err(error) = self.as_problem().and_then(|it| self.build(&it)) else {
                return None;
            };
            let has_choice =
                error.name == Some("invalid-input") && self.other_validator_args.len() > 1;
            first_fault.get_or_insert_with(|| match has_choice {
                true => "it rejects some test whichever group's arguments it gets".to_owned(),
                false => self.in_own_terms(&error),
            });
        }
        first_fault
    }

    /// An answer that the package shows replaces the jury's, if each passes as the other's output.
    fn show_answers(&mut self) -> Result<(), Diagnostic> {
        for (case, shown) in std::mem::take(&mut self.shown_answers) {
            let place = self.cases.places[case].clone();
            let [input, answer] = ["in", "ans"].map(|it| self.root.join(format!("{place}.{it}")));
            let own = fs::read(&answer).map_err(|error| Diagnostic::io("read", &answer, error))?;
            if own.trim_ascii_end() == shown.trim_ascii_end().as_bytes() {
                continue;
            }
            let problem = self.as_problem()?;
            let runner = Runner::new(&problem, self.pool)?;
            let passes = |output, answer| {
                let check = Judge::new(&runner)
                    .and_then(|it| it.check(Data::File(&input), output, Data::Bytes(answer)));
                check.is_ok_and(|it| it.verdict.is_accepted() && it.score >= 1.0)
            };
            if passes(shown.as_bytes(), &own) && passes(&own, shown.as_bytes()) {
                self.write(&format!("{place}.ans"), &shown)?;
            } else {
                self.show_in_statements(
                    &format!("the answer that the package shows for {place}.in"),
                    &shown,
                );
            }
        }
        Ok(())
    }

    /// An error's message, without the temporary folder that the problem is in.
    fn in_own_terms(&self, error: &Diagnostic) -> String {
        error
            .message
            .replace(&format!("{}/", shown(&self.root)), "")
    }

    fn obstacle(&self, command: &JuryCommand) -> Option<String> {
        let path = self.root.join(&command.path);
        let text = fs::read(&path).unwrap_or_default();
        let wants_testlib = String::from_utf8_lossy(&text).contains("\"testlib.h\"");
        if wants_testlib && !path.with_file_name("testlib.h").exists() {
            return Some("it needs a testlib.h beside it, and the package has none".to_owned());
        }
        self.why_unbuildable(&path)
    }

    fn set_aside_solutions(&mut self) -> Result<(), Diagnostic> {
        for solution in std::mem::take(&mut self.solutions) {
            let path = self.root.join(&solution.path);
            let why = match self.is_output_only && holds_outputs(&path) {
                true => None,
                false => self.why_unbuildable(&path),
            };
            let Some(why) = why else {
                self.solutions.push(solution);
                continue;
            };
            let place = solution.path.replacen("submissions", UNJUDGED, 1);
            let moved = fs::rename(&path, self.make_room(&place)?);
            moved.map_err(|error| Diagnostic::io("move", &path, error))?;
            self.unjudged.entry(why).or_default().push(place);
        }
        for (why, places) in std::mem::take(&mut self.unjudged) {
            self.note(format!("skipped {}: {why}", places.join(", ")));
        }
        Ok(())
    }

    /// By Kattis's rule: a multiple of the slowest accepted run, rounded up to whole seconds.
    fn derive_time(&mut self) -> Result<(), Diagnostic> {
        let slowest = self.slowest_accepted(&self.as_problem()?);
        let guess = Limits::default().time;
        let (time, how) = match slowest {
            Ok(Some(slowest)) => {
                let (times, ms) = (self.time_multiplier, slowest.as_millis());
                let seconds = (slowest.as_secs_f64() * times).ceil().clamp(1.0, 3600.0);
                let how = format!("{times} times the slowest accepted run ({ms} ms), rounded up");
                (Duration::from_secs(seconds as u64), how)
            }
            Ok(None) => (guess, "a guess, as no accepted solution ran".to_owned()),
            Err(why) => (
                guess,
                format!("a guess, because {}", self.in_own_terms(&why)),
            ),
        };
        self.time = Some(time);
        let seconds = time.as_secs();
        self.note(format!(
            "the package states no time limit; {seconds} s is {how}"
        ));
        Ok(())
    }
}

/// The languages that packages hold, and that Cairn has no definition of.
fn foreign_language(program: &Path) -> Option<&'static str> {
    let files = if program.is_dir() {
        cairn_problem::walk_files(program).ok()?
    } else {
        vec![program.to_owned()]
    };
    files.iter().find_map(|file| {
        Some(match file.extension()?.to_str()? {
            "ctd" => "Checktestdata",
            "viva" => "VIVA",
            "hs" => "Haskell",
            "ml" => "OCaml",
            "lisp" | "cl" => "Common Lisp",
            "rb" => "Ruby",
            "php" => "PHP",
            "pl" => "Prolog or Perl",
            "scala" => "Scala",
            "py2" => "Python 2",
            _ => return None,
        })
    })
}
