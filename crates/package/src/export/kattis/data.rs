//! The tests of a Kattis package, and the settings of their groups.

use std::collections::HashMap;

use cairn_problem::{Diagnostic, Scoring, Test, numbered};
use serde_json::json;

use super::{KattisExporter, Validation};
use crate::export::groups::{Group, total_points};
use crate::export::jury::Scores;
use crate::export::{Export, Keys, amount, yaml};
use crate::names::portable;

impl KattisExporter<'_> {
    pub(super) fn add_data(
        &self,
        export: &mut Export,
        validation: &Validation,
    ) -> Result<(), Diagnostic> {
        // A judge may reuse the result of a linked test, which is wrong if groups score it differently.
        let mut tests = TestWriter {
            export,
            may_link: validation.scores == Scores::Never,
            placed: HashMap::new(),
        };
        let samples = self.exporter.tests.iter().filter(|test| test.is_sample());
        for (test, sample) in samples.zip(&self.exporter.problem.samples) {
            tests.add(&test.name, test);
            if let Some(transcript) = &sample.transcript {
                let name = format!("data/{}.interaction", test.name);
                let text = format!("{}\n", transcript.trim_end_matches('\n'));
                tests.export.package.add(name, text);
            }
        }
        if !self.is_scoring() {
            let secret = self.exporter.tests_where(|test| !test.is_sample());
            self.add_numbered(&mut tests, "secret", &secret);
        }
        for (number, group) in self.groups.iter().enumerate() {
            self.add_numbered(&mut tests, &self.folder(number), &group.tests);
        }
        match self.is_legacy() {
            true => self.add_legacy_settings(export, validation),
            false => self.add_2025_settings(export, validation),
        }
    }

    fn folder(&self, group: usize) -> String {
        let number = numbered(group, self.groups.len());
        format!("secret/{number}-{}", self.groups[group].name)
    }

    /// Judges run tests by name, so numbers of one width keep Cairn's order.
    fn add_numbered(&self, tests: &mut TestWriter, folder: &str, members: &[usize]) {
        for &index in members {
            let (test, number) = (
                &self.exporter.tests[index],
                numbered(index, self.exporter.tests.len()),
            );
            let stem = match test.is_sample() {
                true => format!("sample-{}", test.stem()),
                false => portable(test.stem()),
            };
            tests.add(&format!("{folder}/{number}-{stem}"), test);
        }
    }

    fn validator_args(&self, group: &Group) -> Option<Vec<String>> {
        let mut subtasks = self.exporter.problem.subtasks.iter();
        let is_narrowed = subtasks.any(|it| it.name == group.name && it.spec.is_some());
        is_narrowed.then(|| vec!["--group".to_owned(), group.name.clone()])
    }

    fn add_legacy_settings(
        &self,
        export: &mut Export,
        validation: &Validation,
    ) -> Result<(), Diagnostic> {
        if !self.is_scoring() {
            return Ok(());
        }
        let settings = |on_reject, flags, most: f64, worth: Option<f64>| {
            vec![
                ("on_reject", json!(on_reject)),
                ("grader_flags", json!(flags)),
                ("accept_score", json!(worth.map(amount))),
                ("range", json!(format!("0 {most}"))),
            ]
        };
        let mut add = |folder: &str, keys| {
            let name = format!("data/{folder}testdata.yaml");
            yaml(&Keys(keys)).map(|text| export.package.add(name, text))
        };
        let (total, any) = (
            total_points(&self.groups),
            "first_error accept_if_any_accepted",
        );
        add("", settings("continue", "ignore_sample", total, None))?;
        add("secret/", settings("continue", any, total, None))?;
        add(
            "sample/",
            settings("continue", "first_error", 0.0, Some(0.0)),
        )?;
        for (number, group) in self.groups.iter().enumerate() {
            let (on_reject, flags) = match group.scoring {
                Scoring::Min => ("break", "min"),
                Scoring::Sum => ("continue", "first_error sum accept_if_any_accepted"),
            };
            let mut own = settings(on_reject, flags, group.points, Some(group.worth()));
            let input_flags = self.validator_args(group).map(|args| args.join(" "));
            let worth = worth_argument(group, validation);
            own.push(("input_validator_flags", json!(input_flags)));
            own.push(("output_validator_flags", json!(worth)));
            add(&format!("{}/", self.folder(number)), own)?;
        }
        Ok(())
    }

    fn add_2025_settings(
        &self,
        export: &mut Export,
        validation: &Validation,
    ) -> Result<(), Diagnostic> {
        let subtasks = &self.exporter.problem.subtasks;
        if let Some(subtask) = subtasks.iter().find(|it| it.points.fract() != 0.0) {
            return Err(Diagnostic::usage("Kattis 2025-09 takes only whole points")
                .at(&subtask.place, format!("this is worth {}", subtask.points))
                .help("round them, or export as `kattis`"));
        }
        let flags = (!validation.flags.is_empty()).then(|| validation.flags.clone());
        let mut add = |folder: &str, points: Option<f64>, mut keys: Vec<_>, flags: Option<_>| {
            keys.insert(0, ("max_score", json!(points.map(amount))));
            keys.push(("output_validator_args", json!(flags)));
            let name = format!("data/{folder}/test_group.yaml");
            yaml(&Keys(keys)).map(|text| export.package.add(name, text))
        };
        if flags.is_some() {
            add("sample", None, vec![], flags.clone())?;
        }
        if flags.is_some() || self.is_scoring() {
            let total = self.is_scoring().then(|| total_points(&self.groups));
            add("secret", total, vec![], flags.clone())?;
        }
        for (number, group) in self.groups.iter().enumerate() {
            let aggregation = match (group.scoring, validation.scores) {
                (Scoring::Sum, _) => "sum",
                (Scoring::Min, Scores::Never) => "pass-fail",
                (Scoring::Min, _) => "min",
            };
            let keys = vec![
                ("score_aggregation", json!(aggregation)),
                ("input_validator_args", json!(self.validator_args(group))),
            ];
            let worth = worth_argument(group, validation).map(|worth| vec![worth]);
            add(
                &self.folder(number),
                Some(group.points),
                keys,
                worth.or(flags.clone()),
            )?;
        }
        Ok(())
    }
}

/// Tells the adapter what a test of the group can score.
fn worth_argument(group: &Group, validation: &Validation) -> Option<String> {
    validation
        .wants_worth
        .then(|| format!("worth={}", group.worth()))
}

struct TestWriter<'a> {
    export: &'a mut Export,
    may_link: bool,
    /// Where each of Cairn's tests first went.
    placed: HashMap<String, String>,
}

impl TestWriter<'_> {
    fn add(&mut self, place: &str, test: &Test) {
        let [input, answer] = ["in", "ans"].map(|extension| format!("data/{place}.{extension}"));
        let package = &mut self.export.package;
        if self.may_link
            && let Some(first) = self.placed.get(&test.name)
        {
            let up = "../".repeat(place.matches('/').count());
            package.add_link(input, format!("{up}{first}.in"));
            package.add_link(answer, format!("{up}{first}.ans"));
        } else {
            package.add_test(input, answer, test);
            self.placed.insert(test.name.clone(), place.to_owned());
        }
    }
}
