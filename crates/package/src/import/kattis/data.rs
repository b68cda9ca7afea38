//! The tests of a Kattis package, in their tree of groups.

use cairn_problem::{Diagnostic, file_name};
use serde_json::Value;

use super::{Metadata, yaml};
use crate::import::cases::{CopyOptions, PackageTest};
use crate::import::importer::Importer;

const MAX_DEPTH: usize = 32;
const SAMPLES: &str = "data/sample";
const SECRET: &str = "data/secret";

pub(super) struct Folder {
    /// Such as `data/secret/small`.
    pub path: String,
    /// From its own testdata.yaml or test_group.yaml.
    pub own: Value,
    /// With those of its ancestors.
    pub settings: Value,
    pub tests: Vec<GroupTest>,
    pub folders: Vec<Folder>,
}

pub(super) struct GroupTest {
    pub case: usize,
    /// With those of its folder.
    pub settings: Value,
}

impl Folder {
    /// Copies all tests into the problem, and returns `data/`.
    pub fn import(importer: &mut Importer, metadata: &Metadata) -> Result<Self, Diagnostic> {
        let mut reader = Reader {
            importer,
            is_interactive: metadata.is("interactive"),
            shows_dialogue: metadata.is("interactive") || metadata.is("multi-pass"),
            found: Vec::new(),
            shown: Vec::new(),
        };
        let mut data = reader.folder("data", &Value::Null)?;
        let options = CopyOptions {
            merges_repeats: metadata.is("scoring"),
            converts_crlf: false,
        };
        let cases = reader.importer.add_cases(&reader.found, options)?;
        data.renumber(&cases);
        let shown = reader
            .shown
            .into_iter()
            .map(|(test, text)| (cases[test], text));
        reader.importer.shown_answers.extend(shown);
        Ok(data)
    }

    fn renumber(&mut self, cases: &[usize]) {
        for test in &mut self.tests {
            test.case = cases[test.case];
        }
        self.folders.iter_mut().for_each(|it| it.renumber(cases));
    }

    pub fn is_sample(&self) -> bool {
        self.path == SAMPLES
    }

    /// Its path below `secret`, in one word.
    pub fn name(&self) -> String {
        match self.path.strip_prefix("data/secret/") {
            Some(inner) => inner.replace('/', "-"),
            None => file_name(&self.path),
        }
    }

    /// This folder and all below it.
    pub fn all_folders(&self) -> Vec<&Folder> {
        let inner = self.folders.iter().flat_map(Folder::all_folders);
        [self].into_iter().chain(inner).collect()
    }

    pub fn all_tests(&self) -> impl Iterator<Item = &GroupTest> {
        self.all_folders().into_iter().flat_map(|it| &it.tests)
    }

    pub fn all_cases(&self) -> Vec<usize> {
        self.all_tests().map(|test| test.case).collect()
    }
}

struct Reader<'d, 'a> {
    importer: &'d mut Importer<'a>,
    is_interactive: bool,
    shows_dialogue: bool,
    found: Vec<PackageTest>,
    /// Answers that the statement shows, by the indices of the tests.
    shown: Vec<(usize, String)>,
}

fn overlaid(inherited: &Value, own: &Value) -> Value {
    let layers = [inherited, own].into_iter().filter_map(Value::as_object);
    Value::Object(layers.flat_map(Clone::clone).collect())
}

impl Reader<'_, '_> {
    fn folder(&mut self, path: &str, inherited: &Value) -> Result<Folder, Diagnostic> {
        let files = self.importer.files;
        if path.matches('/').count() > MAX_DEPTH {
            return Err(Diagnostic::usage(format!(
                "the groups nest more than {MAX_DEPTH} deep"
            )));
        }
        let old = yaml::load(files, &format!("{path}/testdata.yaml"))?;
        let own = overlaid(
            &old,
            &yaml::load(files, &format!("{path}/test_group.yaml"))?,
        );
        let mut folder = Folder {
            path: path.to_owned(),
            settings: overlaid(inherited, &own),
            own,
            tests: Vec::new(),
            folders: Vec::new(),
        };
        let mut lone_answers = Vec::new();
        for child in files.children(path) {
            if path == "data" && ![SAMPLES, SECRET].contains(&child) {
                if !files.has(child) {
                    self.importer.note(format!("{child}/ is left out"));
                }
            } else if child.ends_with(".files") && !files.has(child) {
                self.importer
                    .note("files that come with a test (NAME.files/) are left out");
            } else if !files.has(child) {
                folder.folders.push(self.folder(child, &folder.settings)?);
            } else if let Some(stem) = child.strip_suffix(".in") {
                // One whose answer is a link to nothing is listed with the others.
                if !files
                    .dangling
                    .iter()
                    .any(|it| it.ends_with(&format!("{stem}.ans")))
                {
                    folder.tests.push(self.test(stem, &folder.settings)?);
                }
            } else if let Some(stem) = child.strip_suffix(".interaction")
                && !files.has(&format!("{stem}.in"))
            {
                let what = format!("the dialogue {child}, which has no .in,");
                self.importer.show_in_statements(&what, &files.text(child)?);
            } else if let Some(stem) = child.strip_suffix(".ans")
                && !files.has(&format!("{stem}.in"))
            {
                lone_answers.push(child.to_owned());
            }
        }
        self.importer
            .note_each("answers without an input are left out", &lone_answers);
        for empty in folder
            .folders
            .extract_if(.., |inner| inner.all_tests().next().is_none())
        {
            if !empty.is_sample() {
                self.importer.note(format!(
                    "{}/ has no tests, so it is left out with any points that it has",
                    empty.path
                ));
            }
        }
        Ok(folder)
    }

    fn test(&mut self, stem: &str, inherited: &Value) -> Result<GroupTest, Diagnostic> {
        let files = self.importer.files;
        let file = |extension| Some(format!("{stem}.{extension}")).filter(|name| files.has(name));
        let answer = file("ans");
        if answer.is_none() && !self.is_interactive {
            return Err(
                Diagnostic::usage(format!("{}.in has no .ans", stem.escape_debug()))
                    .help("if the package's tools generate answers, run them first"),
            );
        }
        let settings = overlaid(inherited, &yaml::load(files, &format!("{stem}.yaml"))?);
        if !yaml::words(&settings["args"]).is_empty() {
            self.importer
                .note("arguments for the solutions (`args`) are left out");
        }
        let is_sample = stem.starts_with("data/sample/");
        let mut transcript = None;
        if is_sample && self.shows_dialogue {
            transcript = file("interaction").map(|it| files.text(&it)).transpose()?;
        } else if is_sample && let Some(shown) = file("ans.statement").or(file("out")) {
            self.shown.push((self.found.len(), files.text(&shown)?));
        }
        if let Some(shown) = file("in.statement")
            && files.text(&shown)? != files.text(&format!("{stem}.in"))?
        {
            self.importer
                .show_in_statements(&format!("the input {shown}"), &files.text(&shown)?);
        }
        let inner = stem.splitn(3, '/').last().unwrap_or_default();
        let (group, rest) = inner.split_once('/').unwrap_or(("", inner));
        self.found.push(PackageTest {
            is_sample,
            group: if is_sample { "" } else { group }.to_owned(),
            stem: rest.replace('/', "-"),
            input: format!("{stem}.in"),
            answer,
            transcript,
        });
        let case = self.found.len() - 1;
        Ok(GroupTest { case, settings })
    }
}
