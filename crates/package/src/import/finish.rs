//! Tries the problem on this machine, so that it works as soon as it is imported.

use std::fs;
use std::path::Path;
use std::time::Duration;

use cairn_judge::{Judge, JudgeOptions, Runner};
use cairn_problem::{Diagnostic, Expected, Limits, PROBLEM_FILE, Problem, caps, shown};
use cairn_testset::build::{Built, Options, build};
use cairn_toolchain::{Languages, Reach, Sources};

use super::importer::{Importer, JuryCommand, UNJUDGED};

impl Importer<'_> {
    /// Leaves out what cannot run here, settles the time limit, and writes problem.toml.
    pub fn finish(&mut self) -> Result<(), Diagnostic> {
        if self.cases.len() == 0 {
            return Err(Diagnostic::usage("the package has no tests")
                .help("if a generator makes them, run that first"));
        }
        if self.subtasks.len() > caps::SUBTASKS {
            self.subtasks.clear();
            self.note(format!(
                "the scoring needs more than {} subtasks, and is left out",
                caps::SUBTASKS
            ));
        }
        self.set_aside_solutions()?;
        self.choose_validators()?;
        let judging = self.checker.iter().chain(&self.interactor);
        let stuck = judging.filter_map(|it| Some((it.path.clone(), self.obstacle(it)?)));
        for (path, why) in stuck.collect::<Vec<_>>() {
            self.note(format!("nothing can be judged until {path} builds: {why}"));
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
    fn choose_validators(&mut self) -> Result<(), Diagnostic> {
        let mut working = Vec::new();
        for validator in std::mem::take(&mut self.validators) {
            let (path, mut fault) = (validator.path.clone(), self.obstacle(&validator));
            self.validators = vec![validator];
            if fault.is_none() {
                let error = self.build(&self.as_problem()?).err();
                fault = error.map(|error| self.in_own_terms(&error));
            }
            match fault {
                Some(why) => self.note(format!("the validator {path} is not used: {why}")),
                None => working.append(&mut self.validators),
            }
        }
        self.validators = working;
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
            let Some(why) = self.why_unbuildable(&path) else {
                self.solutions.push(solution);
                continue;
            };
            let place = solution.path.replacen("submissions", UNJUDGED, 1);
            let moved = fs::rename(&path, self.make_room(&place)?);
            moved.map_err(|error| Diagnostic::io("move", &path, error))?;
            self.note(format!("skipped {place}: {why}"));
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
