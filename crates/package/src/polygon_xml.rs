//! Polygon's problem.xml, as far as export writes it and import reads it.

use cairn_problem::Diagnostic;
use quick_xml::se::Serializer;
use serde::{Deserialize, Serialize};

pub const COMPLETE_GROUP: &str = "complete-group";
pub const EACH_TEST: &str = "each-test";

/// Declares an element that holds nothing but a list of one kind of child.
macro_rules! list {
    ($name:ident, $child:ident: $kind:ty) => {
        #[derive(Default, Serialize, Deserialize)]
        #[serde(default)]
        pub struct $name {
            pub $child: Vec<$kind>,
        }
    };
}

list!(Names, name: Name);
list!(Statements, statement: StatementFile);
list!(Tests, test: TestXml);
list!(Groups, group: TestGroup);
list!(Dependencies, dependency: Dependency);
list!(Resources, file: SourceFile);
list!(Executables, executable: Asset);
list!(Stages, stage: Named);
list!(Users, asset: Named);
list!(Validators, validator: Asset);
list!(Solutions, solution: Asset);

#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename = "problem")]
pub struct ProblemXml {
    #[serde(
        rename = "@revision",
        skip_deserializing,
        skip_serializing_if = "Option::is_none"
    )]
    pub revision: Option<u32>,
    #[serde(rename = "@short-name")]
    pub short_name: String,
    pub names: Names,
    pub statements: Statements,
    pub judging: Judging,
    pub files: Files,
    pub assets: Assets,
}

#[derive(Serialize, Deserialize)]
pub struct Name {
    #[serde(rename = "@language", default)]
    pub language: String,
    #[serde(rename = "@value")]
    pub value: String,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct StatementFile {
    #[serde(rename = "@language")]
    pub language: String,
    #[serde(rename = "@path")]
    pub path: String,
    #[serde(rename = "@type")]
    pub kind: String,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Judging {
    #[serde(rename = "@input-file")]
    pub input_file: String,
    #[serde(rename = "@output-file")]
    pub output_file: String,
    #[serde(rename = "@run-count", skip_serializing_if = "Option::is_none")]
    pub run_count: Option<u32>,
    #[serde(
        rename = "@treat-points-from-checker-as-percent",
        skip_serializing_if = "Option::is_none"
    )]
    pub points_are_percent: Option<bool>,
    pub testset: Vec<Testset>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Testset {
    #[serde(rename = "@name")]
    pub name: String,
    /// Milliseconds.
    pub time_limit: u64,
    /// Bytes.
    pub memory_limit: u64,
    pub test_count: usize,
    pub input_path_pattern: String,
    pub answer_path_pattern: String,
    pub tests: Tests,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub groups: Option<Groups>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct TestXml {
    #[serde(rename = "@method", skip_serializing_if = "Option::is_none")]
    pub method: Option<String>,
    #[serde(rename = "@sample", skip_serializing_if = "Option::is_none")]
    pub sample: Option<bool>,
    #[serde(rename = "@group", skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    #[serde(rename = "@points", skip_serializing_if = "Option::is_none")]
    pub points: Option<f64>,
    #[serde(rename = "@description", skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct TestGroup {
    #[serde(rename = "@name")]
    pub name: String,
    #[serde(rename = "@points", skip_serializing_if = "Option::is_none")]
    pub points: Option<f64>,
    #[serde(rename = "@points-policy")]
    pub points_policy: String,
    #[serde(rename = "@feedback-policy")]
    pub feedback_policy: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dependencies: Option<Dependencies>,
}

#[derive(Serialize, Deserialize)]
pub struct Dependency {
    #[serde(rename = "@group")]
    pub group: String,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Files {
    pub resources: Resources,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub attachments: Option<Resources>,
    pub executables: Executables,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Assets {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub checker: Option<Asset>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub interactor: Option<Asset>,
    pub validators: Validators,
    pub solutions: Solutions,
}

/// A program in any of its parts.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Asset {
    /// A standard checker's, such as `std::wcmp.cpp`.
    #[serde(rename = "@name", skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// A checker's.
    #[serde(rename = "@type", skip_serializing_if = "Option::is_none")]
    pub kind: Option<String>,
    /// A solution's.
    #[serde(rename = "@tag", skip_serializing_if = "Option::is_none")]
    pub tag: Option<String>,
    pub source: SourceFile,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct SourceFile {
    #[serde(rename = "@path")]
    pub path: String,
    #[serde(rename = "@type")]
    pub kind: String,
    /// With the next two, for a resource that is built with solutions: their languages, as `cpp.*`.
    #[serde(rename = "@for-types", skip_serializing_if = "Option::is_none")]
    pub for_types: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stages: Option<Stages>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub assets: Option<Users>,
}

#[derive(Serialize, Deserialize)]
pub struct Named {
    #[serde(rename = "@name")]
    pub name: String,
}

impl SourceFile {
    pub fn is_for_solutions(&self) -> bool {
        self.assets
            .iter()
            .flat_map(|it| &it.asset)
            .any(|it| it.name == "solution")
    }
}

impl Asset {
    pub fn new(path: &str, kind: &str) -> Self {
        let (path, kind) = (path.to_owned(), kind.to_owned());
        Self {
            source: SourceFile {
                path,
                kind,
                ..SourceFile::default()
            },
            ..Self::default()
        }
    }
}

impl ProblemXml {
    pub fn to_text(&self) -> Result<String, Diagnostic> {
        let mut text = "<?xml version=\"1.0\" encoding=\"utf-8\" standalone=\"no\"?>\n".to_owned();
        let mut serializer = Serializer::new(&mut text);
        serializer.indent(' ', 4);
        let written = self.serialize(serializer);
        written.map_err(|error| Diagnostic::judge(format!("cannot write XML: {error}")))?;
        Ok(text + "\n")
    }
}
