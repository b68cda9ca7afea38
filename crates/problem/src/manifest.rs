//! The keys of problem.toml as they are written. The doc comments become the JSON Schema.

use std::collections::BTreeMap;

use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde::Deserialize;
use serde_json::Value;

use crate::located::{At, List, Scalar};
use crate::{About, PointsScale, Protocol, Scoring, Verdict};

/// A Cairn problem.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "problem.toml")]
pub(crate) struct Manifest {
    /// The version of this file's format: 1.
    pub format: Option<At<u32>>,
    /// The problem's title.
    pub name: At<String>,
    /// Changing it draws every generated test again. The default is 0.
    pub seed: Option<u64>,
    /// The solution that writes the answers. Only a problem made wholly of cases/ can do without.
    pub reference: Option<At<String>>,
    /// Whether a submission is a folder or zip of outputs.
    pub output_only: Option<At<bool>>,
    pub about: Option<About>,
    pub limits: Option<Limits>,
    /// Named numbers, for expressions, the statement and the arguments of outside programs.
    #[serde(default)]
    #[schemars(with = "Option<BTreeMap<String, Scalar>>")]
    pub constants: BTreeMap<At<String>, At<Scalar>>,
    pub input: At<Input>,
    pub auto: Option<Auto>,
    pub checker: Option<At<Checker>>,
    pub interactor: Option<Interactor>,
    pub files: Option<At<Files>>,
    /// By language id, the program that is built with each solution and calls its functions.
    #[serde(default)]
    #[schemars(with = "Option<BTreeMap<String, String>>")]
    pub grader: BTreeMap<At<String>, At<String>>,
    #[serde(default)]
    pub sample: Vec<Sample>,
    #[serde(default)]
    pub suite: Vec<Suite>,
    #[serde(default)]
    pub subtask: Vec<Subtask>,
    #[serde(default)]
    pub submission: Vec<Submission>,
    /// Changes to built-in languages, and new ones.
    #[serde(default)]
    #[schemars(with = "Option<BTreeMap<String, serde_json::Map<String, serde_json::Value>>>")]
    pub languages: BTreeMap<At<String>, toml::Table>,
    pub verify: Option<Verify>,
}

/// What a solution may use on one test.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Limits {
    /// CPU time, such as "2s" or "500ms". A bare number means seconds. The default is 1s.
    pub time: Option<At<Scalar>>,
    /// Resident memory, such as "1GiB". A bare number means MiB. The default is 256MiB.
    pub memory: Option<At<Scalar>>,
    /// The size of the output. A bare number means MiB. The default is 8MiB.
    pub output: Option<At<Scalar>>,
}

/// What a valid input is.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Input {
    /// The input's lines and the values on them.
    pub layout: Option<At<String>>,
    /// What the values must meet, such as "1 <= n <= 10^5".
    #[serde(default)]
    pub constraints: List<String>,
    /// Outside validators, each a path followed by arguments.
    #[serde(default)]
    pub validator: List<String>,
    /// How the outside validators report.
    pub protocol: Option<At<Protocol>>,
    /// Globs that the statement promises no answer matches, such as "-1".
    #[serde(default)]
    pub never_answer: List<Scalar>,
    /// A program that reads a drawn input and prints one that keeps a promise, such as "plant.py {seed}".
    pub repair: Option<At<String>>,
    /// The values that only the interactor reads. Statements never show them.
    pub hidden: Option<List<String>>,
}

/// The edge cases that are derived from the constraints.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Auto {
    /// At most this many for the problem, and for each subtask. The default is 60; 0 means none.
    pub count: Option<At<usize>>,
    /// The most that all derived tests may take together. A bare number means MiB. The default is 200MiB.
    pub bytes: Option<At<Scalar>>,
}

/// How an output is compared with the answer.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Checker {
    pub compare: Option<At<Compare>>,
    /// Whether A to Z equal a to z.
    pub ignore_case: Option<At<bool>>,
    /// The error allowed in a number, absolute or relative.
    pub tolerance: Option<At<f64>>,
    /// The absolute error allowed in a number.
    pub absolute_tolerance: Option<At<f64>>,
    /// The relative error allowed in a number.
    pub relative_tolerance: Option<At<f64>>,
    /// A checker program in place of the keys above: a path followed by arguments.
    pub program: Option<At<String>>,
    /// How the program is called and reports.
    pub protocol: Option<At<Protocol>>,
    pub points: Option<At<PointsScale>>,
    /// Makes the problem multi-pass: the most times that a solution runs on one test.
    pub passes: Option<At<u32>>,
}

/// What must be equal. The default is tokens.
#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Compare {
    Tokens,
    Lines,
    Exact,
    Unordered,
    #[serde(rename = "unordered-lines")]
    UnorderedLines,
}

/// Makes the problem interactive.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Interactor {
    /// A path followed by arguments.
    pub program: At<String>,
    /// How the program is called and reports.
    pub protocol: Option<At<Protocol>>,
    pub points: Option<At<PointsScale>>,
    /// Makes the problem multi-pass: the most times that a solution runs on one test.
    pub passes: Option<At<u32>>,
}

/// The files that a solution uses in place of the standard streams.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Files {
    /// Such as "sum.in".
    pub input: Option<At<String>>,
    /// Such as "sum.out".
    pub output: Option<At<String>>,
}

/// A test that the statement shows.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Sample {
    /// The input's text.
    pub input: At<String>,
    /// If given, the reference must agree with it.
    pub answer: Option<At<Scalar>>,
    /// An interactive problem's dialogue: the judge's lines after <, the solution's after >.
    pub transcript: Option<At<String>>,
}

/// A group of generated tests.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Suite {
    /// The start of its tests' names: letters, digits, - and _.
    pub name: At<String>,
    /// The number of tests, for each command if there are several. The default is 1.
    pub count: Option<At<usize>>,
    /// More constraints, which narrow the problem's.
    #[serde(default, rename = "where")]
    pub narrowing: List<String>,
    /// How to draw each variable, such as { a = "ascending" }.
    #[serde(default)]
    #[schemars(with = "Option<BTreeMap<String, String>>")]
    pub shape: BTreeMap<At<String>, At<String>>,
    /// Keep only inputs whose answer matches this glob.
    pub answer: Option<At<Scalar>>,
    /// Every input that the constraints allow.
    pub exhaustive: Option<At<bool>>,
    /// With `exhaustive`, every case once, in as few tests as will hold them.
    pub pack: Option<At<bool>>,
    /// An outside program that writes the input, such as "gen.py {seed} 100", or a list of such commands.
    pub generator: Option<List<String>>,
}

/// A scored part of the problem.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Subtask {
    /// Letters, digits, - and _.
    pub name: At<String>,
    /// What the subtask is worth.
    pub points: At<f64>,
    /// The constraints that its tests meet.
    #[serde(default, rename = "where")]
    pub narrowing: List<String>,
    /// Globs that its tests' names match, such as "small-*".
    #[serde(default)]
    pub tests: List<String>,
    /// Globs, one of which its tests' answers match.
    #[serde(default)]
    pub answer: List<Scalar>,
    /// Globs that none of its tests' answers match.
    #[serde(default)]
    pub never_answer: List<Scalar>,
    pub scoring: Option<Scoring>,
    /// The error allowed in a number, absolute or relative, in place of the problem's.
    pub tolerance: Option<At<f64>>,
    /// CPU time, in place of the problem's.
    pub time: Option<At<Scalar>>,
    /// Arguments with which the outside validators must also accept its tests, such as "--group 1".
    pub validator_args: Option<At<String>>,
}

/// What is expected of one solution, beyond what its folder says.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Submission {
    /// Such as "submissions/partially_accepted/slow.cpp".
    pub path: At<String>,
    /// The score that it must get, or the least and the most.
    #[serde(default)]
    pub score: List<f64>,
    /// The verdicts allowed on each subtask, such as { small = "AC", large = ["TLE", "WA"] }.
    #[serde(default)]
    #[schemars(with = "Option<BTreeMap<String, List<Verdict>>>")]
    pub subtasks: BTreeMap<At<String>, List<Verdict>>,
}

/// Settings of `cairn verify`.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Verify {
    /// The names of warnings to silence.
    #[serde(default)]
    pub allow: List<String>,
}

/// The JSON Schema of problem.toml, for editors.
pub fn schema() -> Value {
    let settings = schemars::generate::SchemaSettings::draft07().with(|settings| {
        settings.inline_subschemas = true;
    });
    let settings = settings.with_transform(RecursiveTransform(drop_null));
    let schema = settings.into_generator().into_root_schema_for::<Manifest>();
    schema.to_value()
}

/// TOML has no null, so editors should not offer one for an optional key.
fn drop_null(schema: &mut Schema) {
    for keyword in ["type", "enum", "oneOf", "anyOf"] {
        if let Some(Value::Array(choices)) = schema.get_mut(keyword) {
            choices
                .retain(|choice| !choice.is_null() && choice != "null" && choice["type"] != "null");
        }
    }
    if let Some([only]) = schema
        .get("type")
        .and_then(Value::as_array)
        .map(Vec::as_slice)
    {
        schema.insert("type".to_owned(), only.clone());
    }
}

/// Where `key` belongs, for a message about finding it elsewhere or not at all.
pub(crate) fn home_of(key: &str) -> Option<String> {
    let schema = schema();
    let top = schema["properties"].as_object()?;
    if key == "input" {
        return Some("the [input] table holds the `layout` and the `constraints`".to_owned());
    }
    let is_table = |value: &Value| value.get("properties").is_some();
    if top
        .get(key)
        .is_some_and(|value| !is_table(value) && !is_table(&value["items"]))
    {
        return Some(format!(
            "`{key} = …` goes at the top, before the first [table]"
        ));
    }
    let homes: Vec<String> = top
        .iter()
        .filter_map(|(name, table)| {
            let single = table["properties"].get(key).map(|_| format!("[{name}]"));
            let repeated = table["items"]["properties"].get(key);
            single.or(repeated.map(|_| format!("[[{name}]]")))
        })
        .collect();
    (!homes.is_empty()).then(|| format!("`{key}` goes under {}", homes.join(" or ")))
}
