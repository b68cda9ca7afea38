//! problem.yaml.

use cairn_problem::{About, Diagnostic, Digest, Problem, Task};
use serde_json::{Value, json};

use super::{KattisExporter, Validation};
use crate::export::jury::Scores;
use crate::export::{Export, Format, Keys, yaml};

/// The limit that legacy tools derive is this many times the slowest accepted run.
const TIME_MULTIPLIER: u32 = 2;
const LICENSES: [&str; 7] = [
    "unknown",
    "public domain",
    "cc0",
    "cc by",
    "cc by-sa",
    "educational",
    "permission",
];

impl KattisExporter<'_> {
    pub(super) fn add_metadata(
        &self,
        export: &mut Export,
        validation: &Validation,
    ) -> Result<(), Diagnostic> {
        let problem @ Problem { about, limits, .. } = self.exporter.problem;
        let mut keys = vec![
            (
                "problem_format_version",
                json!((!self.is_legacy()).then_some("2025-09")),
            ),
            ("name", json!(problem.name)),
            ("uuid", json!(uuid(problem))),
            ("license", json!(license(about, export))),
        ];
        let mut limits = json!({
        "memory": export.whole_mib("memory", limits.memory),
        "output": export.whole_mib("output", limits.output),
        });
        if about.source_url.is_some() && about.source.is_none() {
            export.lose("source_url: Kattis takes it only with a source");
        }
        let seconds = problem.limits.time.as_secs_f64();
        if self.is_legacy() {
            keys.extend(self.legacy_keys(validation));
            limits["time_multiplier"] = json!(TIME_MULTIPLIER);
            export.package.add(".timelimit", format!("{seconds}\n"));
        } else {
            keys.extend(self.keys_of_2025());
            limits["time_limit"] = json!(seconds);
            // The limit must be a multiple of the resolution, in floating point too.
            if seconds.fract() != 0.0 {
                limits["time_resolution"] = json!(seconds);
            }
        }
        if self.format == Format::Kattis {
            export.lose(format!(
                "the time limit: this version derives one from the accepted solutions; \
                 {seconds} s is only noted in .timelimit"
            ));
        }
        keys.push(("limits", limits));
        export.package.add("problem.yaml", yaml(&Keys(keys))?);
        Ok(())
    }

    /// The kind of task, as `type` or `validation` says it.
    fn task_words(&self) -> Vec<&'static str> {
        match self.exporter.problem.task {
            Task::Batch | Task::Files(_) | Task::OutputOnly => vec![],
            Task::Interactive(_) | Task::MultiPass { .. } => vec!["interactive"],
        }
    }

    fn legacy_keys(&self, validation: &Validation) -> Vec<(&'static str, Value)> {
        let about = &self.exporter.problem.about;
        let mut words = [vec!["custom"], self.task_words()].concat();
        words.extend((validation.scores == Scores::Always).then_some("score"));
        let flags = (!validation.flags.is_empty()).then(|| validation.flags.join(" "));
        let grading = json!({"show_test_data_groups": true});
        vec![
            ("type", json!(self.is_scoring().then_some("scoring"))),
            ("author", json!(about.author)),
            ("source", json!(about.source)),
            (
                "source_url",
                json!(about.source.as_ref().and(about.source_url.as_ref())),
            ),
            (
                "validation",
                json!(validation.is_custom.then(|| words.join(" "))),
            ),
            ("validator_flags", json!(flags)),
            ("grading", json!(self.is_scoring().then_some(grading))),
        ]
    }

    fn keys_of_2025(&self) -> Vec<(&'static str, Value)> {
        let about = &self.exporter.problem.about;
        let source = match (&about.source, &about.source_url) {
            (Some(name), Some(url)) => json!({"name": name, "url": url}),
            (name, _) => json!(name),
        };
        let scoring = if self.is_scoring() {
            "scoring"
        } else {
            "pass-fail"
        };
        let kind = match self.task_words() {
            words if words.is_empty() => json!(scoring),
            words => json!([vec![scoring], words].concat()),
        };
        vec![
            ("type", kind),
            ("credits", json!(about.author)),
            ("source", source),
        ]
    }
}

/// The same at every export, so that a judge sees a new version of one problem.
fn uuid(problem: &Problem) -> String {
    let hex = Digest::of_parts([&problem.name, &problem.seed.to_string()]).to_string();
    let [a, b, c, d, e] = [0..8, 8..12, 13..16, 17..20, 20..32].map(|part| &hex[part]);
    format!("{a}-{b}-8{c}-a{d}-{e}")
}

fn license(about: &About, export: &mut Export) -> Option<String> {
    let given = about.license.as_ref()?;
    let plain = |name: &str| name.to_lowercase().replace(['-', ' '], "");
    let Some(known) = LICENSES.iter().find(|known| plain(known) == plain(given)) else {
        let known = LICENSES.join(", ");
        export.lose(format!(
            "the license \"{given}\": Kattis knows only {known}"
        ));
        return None;
    };
    let needs_owner = !LICENSES[..2].contains(known);
    if needs_owner && about.author.is_none() && about.source.is_none() {
        export.lose("the license: Kattis takes it only with an author or a source");
        return None;
    }
    Some((*known).to_owned())
}
