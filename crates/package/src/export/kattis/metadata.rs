//! problem.yaml.

use std::time::Duration;

use cairn_problem::{About, Diagnostic, Digest, Problem};
use serde::Serialize;

use super::{Plan, Validation};
use crate::export::jury::Scores;
use crate::export::{Export, Format, yaml};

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

#[derive(Default, Serialize)]
struct Metadata {
    #[serde(skip_serializing_if = "Option::is_none")]
    problem_format_version: Option<&'static str>,
    name: String,
    uuid: String,
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    kind: Option<Kind>,
    #[serde(skip_serializing_if = "Option::is_none")]
    author: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    credits: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<Origin>,
    #[serde(skip_serializing_if = "Option::is_none")]
    source_url: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    license: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    validation: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    validator_flags: Option<String>,
    limits: Limits,
    #[serde(skip_serializing_if = "Option::is_none")]
    grading: Option<Grading>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Kind {
    One(&'static str),
    Several(Vec<&'static str>),
}

#[derive(Serialize)]
#[serde(untagged)]
enum Origin {
    Named(String),
    Linked { name: String, url: String },
}

#[derive(Default, Serialize)]
struct Limits {
    #[serde(skip_serializing_if = "Option::is_none")]
    time_limit: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    time_resolution: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    time_multiplier: Option<u32>,
    memory: u64,
    output: u64,
}

#[derive(Serialize)]
struct Grading {
    show_test_data_groups: bool,
}

impl Plan<'_> {
    pub(super) fn add_metadata(
        &self,
        export: &mut Export,
        validation: &Validation,
    ) -> Result<(), Diagnostic> {
        let problem = self.job.problem;
        let mut metadata = Metadata {
            name: problem.name.clone(),
            uuid: uuid(problem),
            license: license(&problem.about, export),
            limits: Limits {
                memory: export.whole_mib("memory", problem.limits.memory),
                output: export.whole_mib("output", problem.limits.output),
                ..Limits::default()
            },
            ..Metadata::default()
        };
        if problem.about.source_url.is_some() && problem.about.source.is_none() {
            export.lose("source_url: Kattis takes it only with a source");
        }
        match self.is_legacy() {
            true => self.fill_legacy(&mut metadata, validation, export),
            false => self.fill_2025(&mut metadata),
        }
        export.package.add("problem.yaml", yaml(&metadata)?);
        Ok(())
    }

    fn fill_legacy(&self, metadata: &mut Metadata, validation: &Validation, export: &mut Export) {
        let Problem { about, limits, .. } = self.job.problem;
        metadata.author = about.author.clone();
        metadata.source = about.source.clone().map(Origin::Named);
        metadata.source_url = about.source.as_ref().and(about.source_url.clone());
        if self.is_scoring() {
            metadata.kind = Some(Kind::One("scoring"));
            metadata.grading = Some(Grading {
                show_test_data_groups: true,
            });
        }
        let words = [
            (true, "custom"),
            (self.job.problem.task.interactor().is_some(), "interactive"),
            (validation.scores == Scores::Always, "score"),
        ];
        metadata.validation = validation.is_custom.then(|| chosen(&words).join(" "));
        metadata.validator_flags = Some(validation.flags.join(" ")).filter(|it| !it.is_empty());
        metadata.limits.time_multiplier = Some(TIME_MULTIPLIER);
        let seconds = limits.time.as_secs_f64();
        export.package.add(".timelimit", format!("{seconds}\n"));
        if self.format == Format::Kattis {
            export.lose(format!(
                "the time limit: this version derives one from the accepted solutions; \
                 {seconds} s is only noted in .timelimit"
            ));
        }
    }

    fn fill_2025(&self, metadata: &mut Metadata) {
        let Problem { about, limits, .. } = self.job.problem;
        metadata.problem_format_version = Some("2025-09");
        metadata.credits = about.author.clone();
        metadata.source = about.source.clone().map(|name| match &about.source_url {
            Some(url) => Origin::Linked {
                name,
                url: url.clone(),
            },
            None => Origin::Named(name),
        });
        let kinds = chosen(&[
            (!self.is_scoring(), "pass-fail"),
            (self.is_scoring(), "scoring"),
            (self.job.problem.task.interactor().is_some(), "interactive"),
        ]);
        metadata.kind = Some(match kinds[..] {
            [only] => Kind::One(only),
            _ => Kind::Several(kinds),
        });
        metadata.limits.time_limit = Some(limits.time.as_secs_f64());
        // The limit must be a multiple of the resolution, in floating point too.
        let is_whole = limits.time == Duration::from_secs(limits.time.as_secs());
        metadata.limits.time_resolution = metadata.limits.time_limit.filter(|_| !is_whole);
    }
}

fn chosen(words: &[(bool, &'static str)]) -> Vec<&'static str> {
    let wanted = words.iter().filter(|(is_wanted, _)| *is_wanted);
    wanted.map(|(_, word)| *word).collect()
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
