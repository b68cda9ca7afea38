//! Builds and judges programs on behalf of an export.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::time::Duration;

use cairn_judge::{Judge, JudgeOptions, Runner, Solution, compile_failure};
use cairn_problem::{Diagnostic, Fault, Problem, Test};
use cairn_sandbox::Limits;

use crate::app::App;

pub struct Workshop<'a> {
    pub problem: &'a Problem,
    pub tests: &'a [Test],
    pub runner: &'a Runner<'a>,
    pub app: &'a App<'a>,
}

impl cairn_package::export::Workshop for Workshop<'_> {
    fn build(&self, folder: &Path) -> Result<Vec<u8>, Diagnostic> {
        let built = self.runner.solution(folder)?;
        let built = built.map_err(|error| compile_failure(&error, Fault::Judge))?;
        let command = built.job(Limits::for_tool(Duration::ZERO)).command;
        let run = Path::new(&command[0]);
        fs::read(run).map_err(|error| Diagnostic::io("read", run, error))
    }

    fn scores(&self, solutions: &[&str]) -> Result<BTreeMap<String, f64>, Diagnostic> {
        let mut listed = self.problem.submissions()?;
        listed.retain(|it| solutions.contains(&&*it.name));
        let (solutions, _) = self
            .runner
            .sift(listed.iter().map(Solution::from).collect());
        let (options, progress) = (JudgeOptions::default(), self.app.progress());
        let reports =
            Judge::new(self.runner)?.solutions(&solutions, self.tests, &options, &progress)?;
        let scored = reports.into_iter().map(|it| (it.solution.name, it.score));
        Ok(scored.collect())
    }
}
