//! The solutions of a Kattis package, each in the folder that says what is expected of it.

use std::collections::{BTreeMap, BTreeSet};

use cairn_judge::{Report, Verdict};
use cairn_problem::{Diagnostic, Expected, Test};
use serde_json::{Value, json};

use super::KattisExporter;
use crate::export::solutions::ExportedSolution;
use crate::export::{Export, Format, amount, yaml};
use crate::names::Unique;

/// An entry of submissions.yaml, for a folder that the format lacks or gives another meaning.
fn folder_rule(folder: Expected) -> Option<Value> {
    match folder {
        // Cairn asks only that the folder's verdict is among those seen.
        Expected::PartiallyAccepted
        | Expected::WrongAnswer
        | Expected::TimeLimitExceeded
        | Expected::RunTimeError => Some(json!({"permitted": ["AC", "WA", "TLE", "RTE"]})),
        // Here a brute force may well pass every test.
        Expected::BruteForce => Some(json!({"required": ["AC", "TLE", "RTE"]})),
        _ => None,
    }
}

impl KattisExporter<'_> {
    pub(super) fn add_submissions(&self, export: &mut Export) -> Result<(), Diagnostic> {
        let mut solutions = self.exporter.solutions(export)?;
        if self.task_words == ["submit-answer"] {
            export.lose_each(
                "programs, as a submission is the answers",
                &Vec::from_iter(solutions.iter().map(ExportedSolution::title)),
            );
            return self.add_answers(export);
        }
        if self.format == Format::Kattis && self.is_scoring() {
            self.refile_those_that_score(&mut solutions, export)?;
        }
        if !solutions.iter().any(|it| it.expected == Expected::Accepted) {
            export.lose("the package has no accepted solution, and the format asks for one");
        }
        let (mut places, mut rules) = (Unique::default(), BTreeMap::new());
        let (mut unfiled, mut refiled, mut scored) = (Vec::new(), Vec::new(), Vec::new());
        let (verdicts, mut observed) = (self.observed_folders()?, Vec::new());
        for mut solution in solutions {
            let Some(folder) = self.folder_for(solution.expected) else {
                unfiled.push(solution.title());
                continue;
            };
            if solution.expected == Expected::MemoryLimitExceeded {
                refiled.push(solution.title());
            }
            self.prepare(&mut solution);
            // DOMjudge objects to a comment that allows more than the folder does, and to any other folder.
            let folder = match (self.format, solution.expected) {
                (
                    Format::Domjudge,
                    Expected::Rejected | Expected::PartiallyAccepted | Expected::BruteForce,
                ) => match verdicts.get(&solution.name) {
                    Some(&folder) => {
                        observed.push(solution.title());
                        folder
                    }
                    None => {
                        unfiled.push(solution.title());
                        continue;
                    }
                },
                _ => folder,
            };
            let place = solution.place_in(&format!("{}/", folder.folder()), &mut places);
            if self.is_scoring() && !self.is_legacy() && solution.has_expectations() {
                // To the judge, a solution in a folder is that folder.
                let entry: Vec<_> = place.split('/').take(2).collect();
                rules.insert(entry.join("/"), self.rule(&solution));
            } else if solution.has_expectations() {
                scored.push(solution.title());
            }
            if let Some(rule) = folder_rule(folder) {
                rules.insert(folder.folder().to_owned(), rule);
            }
            solution.add_to(export, &format!("submissions/{place}"));
        }
        export.lose_each("solutions whose folder this version lacks", &unfiled);
        export.lose_each("filed under run_time_error, as Kattis has no MLE", &refiled);
        export.lose_each("filed under the verdict that they get here", &observed);
        export.lose_each("expected scores and verdicts on subtasks", &scored);
        if !self.is_legacy() && !rules.is_empty() {
            let text = yaml(&rules)?;
            export.package.add("submissions/submissions.yaml", text);
        }
        Ok(())
    }

    fn rule(&self, solution: &ExportedSolution) -> Value {
        let mut rule = json!({});
        if let Some(score) = &solution.score {
            rule["score"] = json!([amount(*score.start()), amount(*score.end())]);
        }
        for (subtask, allowed) in &solution.verdicts {
            let word = |verdict: &Verdict| match verdict {
                Verdict::Accepted => "AC",
                Verdict::TimeLimit => "TLE",
                Verdict::RunTimeError | Verdict::MemoryLimit => "RTE",
                _ => "WA",
            };
            let words: BTreeSet<_> = allowed.iter().map(word).collect();
            // A group that must fail has tests that pass too.
            let key = if words.contains("AC") {
                "permitted"
            } else {
                "required"
            };
            rule[self.folder(*subtask)] = json!({ key: words });
        }
        rule
    }

    /// The submissions of a submit-answer problem, whose files are named after the tests.
    fn add_answers(&self, export: &mut Export) -> Result<(), Diagnostic> {
        let names = |index, test: &Test| {
            let mut names = vec![self.numbered_name(index)];
            names.extend(test.is_sample().then(|| test.stem().to_owned()));
            names
                .into_iter()
                .map(|name| name + ".ans")
                .collect::<Vec<_>>()
        };
        if !self.exporter.add_outputs("submissions", names, export)? {
            for (index, test) in self.exporter.tests.iter().enumerate() {
                for name in names(index, test) {
                    export
                        .package
                        .add_file(format!("submissions/accepted/answers/{name}"), &test.answer)?;
                }
            }
        }
        let folders = self
            .exporter
            .problem
            .submissions()?
            .into_iter()
            .filter(|it| it.is_outputs)
            .map(|it| it.expected);
        let rules: BTreeMap<_, _> = folders
            .filter_map(|it| Some((it.folder(), folder_rule(it)?)))
            .collect();
        if !rules.is_empty() {
            export
                .package
                .add("submissions/submissions.yaml", yaml(&rules)?);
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
        let has_modules = source.is_python() || source.language == "rust";
        if has_modules && !self.exporter.problem.graders.is_empty() {
            source.rename_main("solution");
            solution.is_module = true;
        } else if has_modules && source.files.len() > 1 {
            let is_package = source.is_python() && !self.is_legacy();
            source.rename_main(if is_package { "__main__" } else { "main" });
        }
    }

    /// For DOMjudge, the folder of each solution whose own names no single verdict.
    fn observed_folders(&self) -> Result<BTreeMap<String, Expected>, Diagnostic> {
        let is_vague = |expected| {
            matches!(
                expected,
                Expected::Rejected | Expected::PartiallyAccepted | Expected::BruteForce
            )
        };
        let mut listed = self.exporter.problem.submissions()?.into_iter();
        if self.format != Format::Domjudge || !listed.any(|it| is_vague(it.expected)) {
            return Ok(BTreeMap::new());
        }
        let folder = |report: Report| {
            // DOMjudge stops at the first test that does not earn full marks.
            let first = report.results().find(|(_, it)| !it.is_full_marks());
            let folder = match first.map_or(report.verdict, |(_, it)| it.verdict) {
                Verdict::Accepted if first.is_none() => Expected::Accepted,
                Verdict::Accepted | Verdict::WrongAnswer | Verdict::OutputLimit => {
                    Expected::WrongAnswer
                }
                Verdict::TimeLimit => Expected::TimeLimitExceeded,
                Verdict::RunTimeError | Verdict::MemoryLimit => Expected::RunTimeError,
                _ => return None,
            };
            Some((report.solution.name, folder))
        };
        let reports = self.exporter.judge(is_vague).unwrap_or_default();
        Ok(reports.into_iter().filter_map(folder).collect())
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
