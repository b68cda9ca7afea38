//! The tests of a Kattis package, and the settings of their groups.

use std::collections::HashMap;

use cairn_problem::{Checker, Diagnostic, Scoring, Test, numbered};
use serde_json::{Value, json};

use super::flags::flags_for;
use super::{KattisExporter, Validation};
use crate::export::groups::total_points;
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
            may_link: validation.scores == Scores::Never && !self.has_own_tolerances(validation),
            placed: HashMap::new(),
        };
        let samples = self.exporter.tests.iter().filter(|test| test.is_sample());
        for (test, sample) in samples.zip(&self.exporter.problem.samples) {
            tests.add(&test.name, test);
            if let Some(transcript) = &sample.transcript {
                let name = format!("data/{}.interaction", test.name);
                let text = format!("{}\n", transcript.trim_end_matches('\n'));
                tests.export.package.add(name, text);
                // Otherwise the judge would offer the input itself, which may hold secrets.
                if self.is_legacy() {
                    continue;
                }
                for (extension, mark) in [("in", '<'), ("ans", '>')] {
                    let lines = transcript
                        .lines()
                        .filter_map(|line| line.trim_start().strip_prefix(mark));
                    let text: String = lines.flat_map(|line| [line, "\n"]).collect();
                    tests
                        .export
                        .package
                        .add(format!("data/{}.{extension}.download", test.name), text);
                }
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

    pub(super) fn folder(&self, group: usize) -> String {
        let number = numbered(group, self.groups.len());
        format!("secret/{number}-{}", self.groups[group].name)
    }

    /// Judges run tests by name, so numbers of one width keep Cairn's order.
    fn add_numbered(&self, tests: &mut TestWriter, folder: &str, members: &[usize]) {
        for &index in members {
            tests.add(
                &format!("{folder}/{}", self.numbered_name(index)),
                &self.exporter.tests[index],
            );
        }
    }

    pub(super) fn numbered_name(&self, index: usize) -> String {
        let (test, number) = (
            &self.exporter.tests[index],
            numbered(index, self.exporter.tests.len()),
        );
        match test.is_sample() {
            true => format!("{number}-sample-{}", test.stem()),
            false => format!("{number}-{}", portable(test.stem())),
        }
    }

    /// The input validators' arguments for a group, or for `None` those of the other tests.
    fn validator_args(&self, group: Option<usize>) -> Result<Option<Vec<String>>, Diagnostic> {
        let problem = self.exporter.problem;
        let subtask = group.and_then(|number| problem.subtasks.get(number));
        if self.passes_validator_args()? {
            let own = subtask.and_then(|it| it.validator_args.clone());
            return Ok(own
                .or(Some(problem.validators[0].args.clone()))
                .filter(|it| !it.is_empty()));
        }
        let narrowed = subtask.filter(|it| it.spec.is_some());
        Ok(narrowed.map(|it| vec!["--group".to_owned(), it.name.clone()]))
    }

    /// Whether the default validator's flags differ from group to group.
    pub(super) fn has_own_tolerances(&self, validation: &Validation) -> bool {
        let mut subtasks = self.exporter.problem.subtasks.iter();
        self.is_scoring() && !validation.is_custom && subtasks.any(|it| it.tolerance.is_some())
    }

    /// The output validator's arguments for a group, where they are its own.
    fn output_args(&self, group: Option<usize>, validation: &Validation) -> Option<Vec<String>> {
        let problem = self.exporter.problem;
        match &problem.checker {
            Checker::Compare(comparison) if self.has_own_tolerances(validation) => {
                let mut own = comparison.to_owned();
                if let Some(tolerance) =
                    group.and_then(|number| problem.subtasks.get(number)?.tolerance)
                {
                    (own.absolute_tolerance, own.relative_tolerance) =
                        (Some(tolerance), Some(tolerance));
                }
                flags_for(&own).filter(|flags| !flags.is_empty())
            }
            // The adapter is told what a test of the group can score.
            _ if validation.wants_worth => {
                group.map(|it| vec![format!("worth={}", self.groups[it].worth())])
            }
            _ => None,
        }
    }

    fn legacy_arguments(
        &self,
        group: Option<usize>,
        validation: &Validation,
    ) -> Result<[(&'static str, Value); 2], Diagnostic> {
        let joined = |args: Option<Vec<String>>| json!(args.map(|args| args.join(" ")));
        Ok([
            ("input_validator_flags", joined(self.validator_args(group)?)),
            (
                "output_validator_flags",
                joined(self.output_args(group, validation)),
            ),
        ])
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
        let mut samples = settings("continue", "first_error", 0.0, Some(0.0));
        samples.extend(self.legacy_arguments(None, validation)?);
        add("sample/", samples)?;
        for (number, group) in self.groups.iter().enumerate() {
            let (on_reject, flags) = match group.scoring {
                Scoring::Min => ("break", "min"),
                Scoring::Sum => ("continue", "first_error sum accept_if_any_accepted"),
            };
            let mut own = settings(on_reject, flags, group.points, Some(group.worth()));
            own.extend(self.legacy_arguments(Some(number), validation)?);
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
        let args = self.validator_args(None)?;
        if flags.is_some() || args.is_some() {
            add(
                "sample",
                None,
                vec![("input_validator_args", json!(args))],
                flags.clone(),
            )?;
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
                (
                    "input_validator_args",
                    json!(self.validator_args(Some(number))?),
                ),
            ];
            let own = self.output_args(Some(number), validation);
            add(
                &self.folder(number),
                Some(group.points),
                keys,
                own.or(flags.clone()),
            )?;
        }
        Ok(())
    }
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
