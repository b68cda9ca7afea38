//! Outside programs: the reference, generators, validators, the checker and the interactor.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Deserialize;

use crate::suggest::choices;
use crate::{Diagnostic, Place, Submission, files, nearest, walk_files};

/// How an outside program is called and how it reports. The default is testlib.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    #[default]
    Testlib,
    Kattis,
    Cms,
}

impl Protocol {
    /// As problem.toml spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Testlib => "testlib",
            Self::Kattis => "kattis",
            Self::Cms => "cms",
        }
    }
}

/// What the number after `points` means, from a program that speaks testlib's protocol.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum PointsScale {
    /// A share of the test, from 0 to 1.
    Share,
    /// A share of the test, from 0 to 100.
    Percent,
    /// Points out of what the test is worth.
    Points,
}

#[derive(Clone, Debug)]
pub struct Program {
    /// Absolute; a file, or a folder of sources.
    pub path: PathBuf,
    /// The path as problem.toml gives it.
    pub name: String,
    pub args: Vec<String>,
    pub protocol: Protocol,
    /// Without one, a number up to 1 is a share and a greater one is points.
    pub points: Option<PointsScale>,
    pub place: Place,
}

/// What a command may refer to.
pub(crate) struct Scope<'a> {
    pub root: &'a Path,
    /// Each `{name}` that arguments may hold, and what replaces it.
    pub placeholders: Vec<(String, String)>,
}

impl Program {
    /// Reads a path followed by arguments, split as a shell would.
    pub(crate) fn parse(command: &str, place: Place, scope: &Scope) -> Result<Self, Diagnostic> {
        let words = split(command.trim(), scope.root).ok_or_else(|| {
            Diagnostic::usage("a quote in this command is not closed").at(&place, "")
        })?;
        let Some((name, args)) = words.split_first() else {
            return Err(Diagnostic::usage("expected the path of a program").at(&place, ""));
        };
        let path = scope.root.join(name).components().collect::<PathBuf>();
        if !path.exists() {
            return Err(not_found(name, args, scope.root).at(&place, ""));
        }
        let args = args.iter().map(|arg| scope.fill(arg));
        let args: Result<_, Diagnostic> = args.collect();
        Ok(Self {
            path,
            name: name.clone(),
            args: args.map_err(|error| error.at(&place, ""))?,
            protocol: Protocol::default(),
            points: None,
            place,
        })
    }

    /// A submission, to be run as the reference.
    pub fn of_submission(submission: &Submission, root: &Path) -> Self {
        let name = submission
            .path
            .strip_prefix(root)
            .unwrap_or(&submission.path);
        let name = name.to_string_lossy().into_owned();
        Self {
            path: submission.path.clone(),
            place: Place::new(&name, "", 0..0),
            name,
            args: Vec::new(),
            protocol: Protocol::default(),
            points: None,
        }
    }

    /// Whether an argument holds `{name}`.
    pub fn mentions(&self, name: &str) -> bool {
        let placeholder = format!("{{{name}}}");
        self.args.iter().any(|arg| arg.contains(&placeholder))
    }

    /// A generator's arguments for one test.
    pub fn args_for(&self, seed: u64, index: usize) -> Vec<String> {
        let fill = |arg: &String| {
            arg.replace("{seed}", &seed.to_string())
                .replace("{index}", &index.to_string())
        };
        self.args.iter().map(fill).collect()
    }
}

/// A path that exists needs no quotes round its spaces, and may be written with backslashes.
fn split(command: &str, root: &Path) -> Option<Vec<String>> {
    const LONGEST_PATH: usize = 4096;
    let gaps = command.match_indices(' ').map(|(offset, _)| offset);
    for end in gaps
        .chain([command.len()])
        .rev()
        .filter(|&end| (1..LONGEST_PATH).contains(&end))
    {
        let name = command[..end].replace('\\', "/");
        if root.join(&name).exists() {
            return Some([vec![name], shlex::split(&command[end..])?].concat());
        }
    }
    shlex::split(command)
}

fn not_found(name: &str, args: &[String], root: &Path) -> Diagnostic {
    let error = Diagnostic::usage(format!("there is no file `{name}`"));
    if let Some(script) = args.first().filter(|arg| root.join(arg).is_file()) {
        return error.help(format!(
            "start with `{script}`: its extension says how to build and run it"
        ));
    }
    let mut known = walk_files(&root.join("submissions")).unwrap_or_default();
    let folder = root.join(Path::new(name).parent().unwrap_or(Path::new("")));
    known.extend(files::list(&folder).unwrap_or_default());
    let known: Vec<&str> = known
        .iter()
        .filter_map(|path| path.strip_prefix(root).ok()?.to_str())
        .collect();
    match nearest(name, known) {
        Some(near) => error.help(format!("did you mean `{near}`?")),
        None => error.help("a path starts from the folder of problem.toml"),
    }
}

impl Scope<'_> {
    /// Replaces each `{name}`. Braces round anything but a name are left alone.
    pub fn fill(&self, arg: &str) -> Result<String, Diagnostic> {
        let mut pieces = arg.split('{');
        let mut filled = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            match piece.split_once('}').filter(|(name, _)| is_name(name)) {
                Some((name, rest)) => filled += &format!("{}{rest}", self.value(name)?),
                None => filled += &format!("{{{piece}"),
            }
        }
        Ok(filled)
    }

    fn value(&self, name: &str) -> Result<&str, Diagnostic> {
        if let Some((_, value)) = self.placeholders.iter().find(|(known, _)| known == name) {
            return Ok(value);
        }
        let known: Vec<&str> = self.placeholders.iter().map(|(name, _)| &**name).collect();
        let error = Diagnostic::usage(format!("unknown placeholder `{{{name}}}`"));
        Err(match known.is_empty() {
            true => error.help("define it under [constants]"),
            false => error.help(choices(name, &known)),
        })
    }
}

fn is_name(word: &str) -> bool {
    word.starts_with(|first: char| first.is_alphabetic() || first == '_')
        && word.chars().all(|c| c.is_alphanumeric() || c == '_')
}
