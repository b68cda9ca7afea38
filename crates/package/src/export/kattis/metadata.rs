//! problem.yaml.

use std::collections::BTreeSet;

use cairn_problem::{About, Diagnostic, Digest, Problem};
use serde_json::{Value, json};

use super::{KattisExporter, Validation, language_code};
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
            ("name", self.name()),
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
        if problem.task.passes() > 1 {
            limits["validation_passes"] = json!(problem.task.passes());
        }
        keys.push(("limits", limits));
        export.package.add("problem.yaml", yaml(&Keys(keys))?);
        Ok(())
    }

    /// The legacy version has one name, and leaves the others to the statements.
    fn name(&self) -> Value {
        match self.exporter.statements {
            [first, rest @ ..]
                if self.is_legacy() || (first.language == "en" && rest.is_empty()) =>
            {
                json!(first.title)
            }
            all => all
                .iter()
                .map(|it| (it.language.clone(), it.title.clone()))
                .collect(),
        }
    }

    fn legacy_keys(&self, validation: &Validation) -> Vec<(&'static str, Value)> {
        let about = &self.exporter.problem.about;
        let mut words = vec!["custom"];
        words.extend(self.task_words.first());
        // DOMjudge takes one word after `custom`, and any number in `type`.
        let kind = match &self.task_words[..] {
            both @ [_, _] => Some(both.join(" ")),
            _ => self.is_scoring().then(|| "scoring".to_owned()),
        };
        words.extend((validation.scores == Scores::Always).then_some("score"));
        // The groups' flags would be added to these.
        let is_shared = !validation.flags.is_empty() && !self.has_own_tolerances(validation);
        let flags = is_shared.then(|| validation.flags.join(" "));
        let grading = json!({"show_test_data_groups": true});
        vec![
            ("type", json!(kind)),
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
        let languages = BTreeSet::from_iter(
            self.exporter
                .problem
                .graders
                .keys()
                .map(|id| language_code(id)),
        );
        let scoring = if self.is_scoring() {
            "scoring"
        } else {
            "pass-fail"
        };
        let kind = match self.task_words.clone() {
            words if words.is_empty() => json!(scoring),
            words => json!([vec![scoring], words].concat()),
        };
        vec![
            ("type", kind),
            ("credits", json!(about.author)),
            ("source", source),
            (
                "languages",
                json!((!languages.is_empty()).then_some(languages)),
            ),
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
