//! The solutions of a Kattis package, each in the folder that says what is expected of it.

use std::collections::BTreeMap;

use cairn_problem::{Diagnostic, Expected};
use serde_json::{Value, json};

use super::KattisExporter;
use crate::export::solutions::ExportedSolution;
use crate::export::{Export, Format, amount, yaml};
use crate::names::Unique;

/// An entry of submissions.yaml, for a folder that the format lacks or gives another meaning.
fn folder_rule(folder: Expected) -> Option<Value> {
    match folder {
        Expected::PartiallyAccepted => Some(json!({"permitted": ["AC", "WA", "TLE", "RTE"]})),
        // Here a brute force may well pass every test.
        Expected::BruteForce => Some(json!({"required": ["AC", "TLE", "RTE"]})),
        _ => None,
    }
}

impl KattisExporter<'_> {
    pub(super) fn add_submissions(&self, export: &mut Export) -> Result<(), Diagnostic> {
        let mut solutions = self.exporter.solutions(export)?;
        if self.format == Format::Kattis && self.is_scoring() {
            self.refile_those_that_score(&mut solutions, export)?;
        }
        if !solutions.iter().any(|it| it.expected == Expected::Accepted) {
            export.lose("the package has no accepted solution, and the format asks for one");
        }
        let (mut places, mut rules) = (Unique::default(), BTreeMap::new());
        let (mut unfiled, mut refiled, mut scored) = (Vec::new(), Vec::new(), Vec::new());
        for mut solution in solutions {
            let Some(folder) = self.folder_for(solution.expected) else {
                unfiled.push(solution.title());
                continue;
            };
            if solution.expected == Expected::MemoryLimitExceeded {
                refiled.push(solution.title());
            }
            self.prepare(&mut solution);
            let place = solution.place_in(&format!("{}/", folder.folder()), &mut places);
            match &solution.score {
                Some(score) if self.is_scoring() && !self.is_legacy() => {
                    // To the judge, a solution in a folder is that folder.
                    let entry: Vec<_> = place.split('/').take(2).collect();
                    let range = [*score.start(), *score.end()].map(amount);
                    rules.insert(entry.join("/"), json!({"score": range}));
                }
                Some(_) => scored.push(solution.title()),
                None => {}
            }
            if let Some(rule) = folder_rule(folder) {
                rules.insert(folder.folder().to_owned(), rule);
            }
            solution.add_to(export, &format!("submissions/{place}"));
        }
        export.lose_each("solutions whose folder this version lacks", &unfiled);
        export.lose_each("filed under run_time_error, as Kattis has no MLE", &refiled);
        export.lose_each("expected scores", &scored);
        if !self.is_legacy() && !rules.is_empty() {
            let text = yaml(&rules)?;
            export.package.add("submissions/submissions.yaml", text);
        }
        Ok(())
    }

    fn folder_for(&self, expected: Expected) -> Option<Expected> {
        match (expected, self.format) {
            (Expected::MemoryLimitExceeded, _) => Some(Expected::RunTimeError),
            (Expected::PartiallyAccepted, _) if !self.is_scoring() => {
                self.folder_for(Expected::Rejected)
            }
            (Expected::Rejected | Expected::BruteForce, Format::Kattis) => None,
            _ => Some(expected),
        }
    }

    fn prepare(&self, solution: &mut ExportedSolution) {
        let source = &mut solution.source;
        // The judge must be able to tell which file to start.
        if source.files.len() > 1 && (source.is_python() || source.language == "rust") {
            let is_package = source.is_python() && !self.is_legacy();
            source.rename_main(if is_package { "__main__" } else { "main" });
        }
        let results = match solution.expected {
            _ if self.format != Format::Domjudge => return,
            Expected::Rejected | Expected::PartiallyAccepted => "WRONG-ANSWER, NO-OUTPUT",
            Expected::BruteForce => "CORRECT",
            _ => return,
        };
        let comment = if source.is_python() { "#" } else { "//" };
        let line = format!("\n{comment} @EXPECTED_RESULTS@: {results}, TIMELIMIT, RUN-ERROR\n");
        source.main_text().extend(line.bytes());
    }

    /// In a legacy scoring problem, a solution that earns any points has the verdict AC.
    fn refile_those_that_score(
        &self,
        solutions: &mut [ExportedSolution],
        export: &mut Export,
    ) -> Result<(), Diagnostic> {
        let fails = |expected| {
            use Expected::{Accepted, BruteForce, PartiallyAccepted};
            !matches!(expected, Accepted | PartiallyAccepted | BruteForce)
        };
        let mut scoring = self.exporter.judge(fails)?;
        scoring.retain(|report| report.score > 0.0);
        let mut moved = Vec::new();
        for solution in solutions {
            if scoring.iter().any(|it| it.solution.name == solution.name) {
                moved.push(solution.title());
                solution.expected = Expected::PartiallyAccepted;
            }
        }
        export.lose_each(
            "filed under partially_accepted, as they earn points",
            &moved,
        );
        Ok(())
    }
}
