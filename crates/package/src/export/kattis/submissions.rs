//! The solutions of a Kattis package, each in the folder that says what is expected of it.

use std::collections::BTreeMap;

use cairn_problem::{Diagnostic, Expected};
use serde::Serialize;

use super::Plan;
use crate::export::solutions::Solution;
use crate::export::{Amount, Export, Format, yaml};
use crate::names::Unique;

/// An entry of submissions.yaml.
#[derive(Default, Serialize)]
struct Promise {
    #[serde(skip_serializing_if = "Option::is_none")]
    permitted: Option<[&'static str; 4]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    required: Option<[&'static str; 3]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<[Amount; 2]>,
}

impl Promise {
    /// For the folders that the format lacks, or that mean something else in it.
    fn of_folder(folder: Expected) -> Option<Self> {
        let mut promise = Self::default();
        match folder {
            Expected::PartiallyAccepted => promise.permitted = Some(["AC", "WA", "TLE", "RTE"]),
            // Here a brute force may well pass every test.
            Expected::BruteForce => promise.required = Some(["AC", "TLE", "RTE"]),
            _ => return None,
        }
        Some(promise)
    }
}

impl Plan<'_> {
    pub(super) fn add_submissions(&self, export: &mut Export) -> Result<(), Diagnostic> {
        let mut solutions = self.job.solutions(export)?;
        if self.format == Format::Kattis && self.is_scoring() {
            self.refile_those_that_score(&mut solutions, export)?;
        }
        if !solutions.iter().any(|it| it.expected == Expected::Accepted) {
            export.lose("the package has no accepted solution, and the format asks for one");
        }
        let (mut places, mut promises) = (Unique::default(), BTreeMap::<_, Promise>::new());
        let (mut homeless, mut greedy, mut scored) = (Vec::new(), Vec::new(), Vec::new());
        for mut solution in solutions {
            let Some(folder) = self.folder_for(solution.expected) else {
                homeless.push(solution.title());
                continue;
            };
            if solution.expected == Expected::MemoryLimitExceeded {
                greedy.push(solution.title());
            }
            self.prepare(&mut solution);
            let place = solution.place_in(&format!("{}/", folder.folder()), &mut places);
            match &solution.score {
                Some(score) if self.is_scoring() && !self.is_legacy() => {
                    // To the judge, a solution in a folder is that folder.
                    let entry: Vec<_> = place.split('/').take(2).collect();
                    let promise = promises.entry(entry.join("/")).or_default();
                    promise.score = Some([*score.start(), *score.end()].map(Amount));
                }
                Some(_) => scored.push(solution.title()),
                None => {}
            }
            if let Some(promise) = Promise::of_folder(folder) {
                promises.insert(folder.folder().to_owned(), promise);
            }
            solution.add_to(export, &format!("submissions/{place}"));
        }
        export.lose_each("solutions whose folder this version lacks", &homeless);
        export.lose_each("filed under run_time_error, as Kattis has no MLE", &greedy);
        export.lose_each("expected scores", &scored);
        if !self.is_legacy() && !promises.is_empty() {
            let text = yaml(&promises)?;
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

    fn prepare(&self, solution: &mut Solution) {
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
        solutions: &mut [Solution],
        export: &mut Export,
    ) -> Result<(), Diagnostic> {
        let fails = |solution: &Solution| {
            let is_meant_to = [Expected::Accepted, Expected::PartiallyAccepted];
            !is_meant_to.contains(&solution.expected) && solution.expected != Expected::BruteForce
        };
        let failing = solutions.iter().filter(|solution| fails(solution));
        let names: Vec<_> = failing.map(|solution| solution.name.as_str()).collect();
        let scores = self.job.workshop.scores(&names)?;
        let mut moved = Vec::new();
        for solution in solutions {
            if scores.get(&solution.name).is_some_and(|&score| score > 0.0) {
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
