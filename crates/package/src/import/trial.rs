//! Tries a draft on this machine, so that the problem works as soon as it is imported.

use std::fs;
use std::time::Duration;

use cairn_problem::{Diagnostic, Limits, PROBLEM_FILE, Problem, caps, shown};

use super::Examiner;
use super::draft::{Command, Draft, UNJUDGED};

impl Draft<'_> {
    /// Leaves out what cannot run here, settles the time limit, and writes problem.toml.
    pub fn finish(&mut self, examiner: &dyn Examiner) -> Result<(), Diagnostic> {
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
        self.set_aside_solutions(examiner)?;
        self.choose_validators(examiner)?;
        let arbiters = self.checker.iter().chain(&self.interactor);
        let stuck = arbiters.filter_map(|it| Some((it.path.clone(), self.obstacle(it, examiner)?)));
        for (path, why) in stuck.collect::<Vec<_>>() {
            self.note(format!("nothing can be judged until {path} builds: {why}"));
        }
        if self.time.is_none() {
            self.derive_time(examiner)?;
        }
        self.write(".gitignore", "/data/\n")?;
        self.write(".gitattributes", "cases/** -text\n")?;
        self.write(PROBLEM_FILE, self.manifest())
    }

    fn as_problem(&self) -> Result<Problem, Diagnostic> {
        self.write(PROBLEM_FILE, self.manifest())?;
        Problem::load(&self.root)
    }

    /// A validator that does not build, or that rejects a test, would stop every command.
    fn choose_validators(&mut self, examiner: &dyn Examiner) -> Result<(), Diagnostic> {
        let mut working = Vec::new();
        for validator in std::mem::take(&mut self.validators) {
            let (path, mut fault) = (validator.path.clone(), self.obstacle(&validator, examiner));
            self.validators = vec![validator];
            if fault.is_none() {
                let error = examiner.build(&self.as_problem()?).err();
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

    fn obstacle(&self, command: &Command, examiner: &dyn Examiner) -> Option<String> {
        let path = self.root.join(&command.path);
        let text = fs::read(&path).unwrap_or_default();
        let wants_testlib = String::from_utf8_lossy(&text).contains("\"testlib.h\"");
        if wants_testlib && !path.with_file_name("testlib.h").exists() {
            return Some("it needs a testlib.h beside it, and the package has none".to_owned());
        }
        examiner.obstacle(&path)
    }

    fn set_aside_solutions(&mut self, examiner: &dyn Examiner) -> Result<(), Diagnostic> {
        for solution in std::mem::take(&mut self.solutions) {
            let path = self.root.join(&solution.path);
            let Some(why) = examiner.obstacle(&path) else {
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
    fn derive_time(&mut self, examiner: &dyn Examiner) -> Result<(), Diagnostic> {
        let slowest = examiner.slowest_accepted(&self.as_problem()?);
        let (time, how) = match slowest {
            Ok(Some(slowest)) => {
                let (multiplier, milliseconds) = (self.time_multiplier, slowest.as_millis());
                let seconds = (slowest.as_secs_f64() * multiplier)
                    .ceil()
                    .clamp(1.0, 3600.0);
                let how = format!(
                    "{multiplier} times the slowest accepted run ({milliseconds} ms), rounded up"
                );
                (Duration::from_secs(seconds as u64), how)
            }
            Ok(None) => (
                Limits::default().time,
                "a guess, as no accepted solution ran".to_owned(),
            ),
            Err(error) => (
                Limits::default().time,
                format!("a guess, because {}", self.in_own_terms(&error)),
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
