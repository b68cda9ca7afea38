//! The tests of a Kattis package, and the settings of their groups.

use std::collections::HashMap;

use cairn_problem::{Diagnostic, Scoring, Test, numbered};
use serde::Serialize;

use super::{Plan, Validation};
use crate::export::groups::{Group, total_points};
use crate::export::jury::Scores;
use crate::export::{Amount, Export, yaml};
use crate::names::portable;

/// The legacy testdata.yaml.
#[derive(Default, Serialize)]
struct TestData {
    on_reject: &'static str,
    grader_flags: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    accept_score: Option<Amount>,
    range: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    input_validator_flags: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    output_validator_flags: Option<String>,
}

/// test_group.yaml of 2025-09.
#[derive(Default, Serialize)]
struct TestGroup {
    #[serde(skip_serializing_if = "Option::is_none")]
    max_score: Option<Amount>,
    #[serde(skip_serializing_if = "Option::is_none")]
    score_aggregation: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    input_validator_args: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    output_validator_args: Option<Vec<String>>,
}

impl Plan<'_> {
    pub(super) fn add_data(
        &self,
        export: &mut Export,
        validation: &Validation,
    ) -> Result<(), Diagnostic> {
        // A judge may reuse the result of a linked test, which is wrong if groups score it differently.
        let mut tests = Tests {
            export,
            may_link: validation.scores == Scores::Never,
            placed: HashMap::new(),
        };
        let samples = self.job.tests.iter().filter(|test| test.is_sample());
        for (test, sample) in samples.zip(&self.job.problem.samples) {
            tests.add(&test.name, test);
            if let Some(transcript) = &sample.transcript {
                let name = format!("data/{}.interaction", test.name);
                let text = format!("{}\n", transcript.trim_end_matches('\n'));
                tests.export.package.add(name, text);
            }
        }
        if !self.is_scoring() {
            let secret = self.job.tests_where(|test| !test.is_sample());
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
    fn add_numbered(&self, tests: &mut Tests, folder: &str, members: &[usize]) {
        for &index in members {
            let (test, number) = (
                &self.job.tests[index],
                numbered(index, self.job.tests.len()),
            );
            let stem = match test.is_sample() {
                true => format!("sample-{}", test.stem()),
                false => portable(test.stem()),
            };
            tests.add(&format!("{folder}/{number}-{stem}"), test);
        }
    }

    fn validator_args(&self, group: &Group) -> Option<Vec<String>> {
        let mut subtasks = self.job.problem.subtasks.iter();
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
        let settings = |grader_flags, most: f64| TestData {
            on_reject: "continue",
            grader_flags,
            range: format!("0 {most}"),
            ..TestData::default()
        };
        let total = total_points(&self.groups);
        let any_group = settings("first_error accept_if_any_accepted", total);
        let mut files = vec![
            ("data".to_owned(), settings("ignore_sample", total)),
            ("data/secret".to_owned(), any_group),
        ];
        let mut samples = settings("first_error", 0.0);
        samples.accept_score = Some(Amount(0.0));
        files.push(("data/sample".to_owned(), samples));
        for (number, group) in self.groups.iter().enumerate() {
            let mut own = settings("first_error sum accept_if_any_accepted", group.points);
            if group.scoring == Scoring::Min {
                (own.on_reject, own.grader_flags) = ("break", "min");
            }
            own.accept_score = Some(Amount(group.worth()));
            own.input_validator_flags = self.validator_args(group).map(|args| args.join(" "));
            own.output_validator_flags = worth_argument(group, validation);
            files.push((format!("data/{}", self.folder(number)), own));
        }
        for (folder, settings) in files {
            let name = format!("{folder}/testdata.yaml");
            export.package.add(name, yaml(&settings)?);
        }
        Ok(())
    }

    fn add_2025_settings(
        &self,
        export: &mut Export,
        validation: &Validation,
    ) -> Result<(), Diagnostic> {
        let subtasks = &self.job.problem.subtasks;
        if let Some(subtask) = subtasks.iter().find(|it| it.points.fract() != 0.0) {
            return Err(Diagnostic::usage("Kattis 2025-09 takes only whole points")
                .at(&subtask.place, format!("this is worth {}", subtask.points))
                .help("round them, or export as `kattis`"));
        }
        let flags = Some(validation.flags.clone()).filter(|flags| !flags.is_empty());
        let settings = |points: Option<f64>| TestGroup {
            max_score: points.map(Amount),
            output_validator_args: flags.clone(),
            ..TestGroup::default()
        };
        let mut files = Vec::new();
        if flags.is_some() {
            files.push(("sample".to_owned(), settings(None)));
        }
        if flags.is_some() || self.is_scoring() {
            let total = self.is_scoring().then(|| total_points(&self.groups));
            files.push(("secret".to_owned(), settings(total)));
        }
        for (number, group) in self.groups.iter().enumerate() {
            let mut own = settings(Some(group.points));
            own.score_aggregation = Some(match (group.scoring, validation.scores) {
                (Scoring::Sum, _) => "sum",
                (Scoring::Min, Scores::Never) => "pass-fail",
                (Scoring::Min, _) => "min",
            });
            own.input_validator_args = self.validator_args(group);
            if let Some(worth) = worth_argument(group, validation) {
                own.output_validator_args = Some(vec![worth]);
            }
            files.push((self.folder(number), own));
        }
        for (folder, settings) in files {
            let name = format!("data/{folder}/test_group.yaml");
            export.package.add(name, yaml(&settings)?);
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

struct Tests<'a> {
    export: &'a mut Export,
    may_link: bool,
    /// Where each of Cairn's tests first went.
    placed: HashMap<String, String>,
}

impl Tests<'_> {
    fn add(&mut self, place: &str, test: &Test) {
        let [input, answer] = ["in", "ans"].map(|extension| format!("data/{place}.{extension}"));
        let package = &mut self.export.package;
        if let Some(first) = self.placed.get(&test.name).filter(|_| self.may_link) {
            let up = "../".repeat(place.matches('/').count());
            package.add_link(input, format!("{up}{first}.in"));
            package.add_link(answer, format!("{up}{first}.ans"));
        } else {
            package.add_test(input, answer, test);
            self.placed.insert(test.name.clone(), place.to_owned());
        }
    }
}
