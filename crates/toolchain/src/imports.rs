//! Finds the local files that a source file asks for.
//!
//! A scan of lines is enough: a name too many costs nothing unless such a file exists, and a name
//! too few ends in a compile error, never in a stale build.

use std::path::Path;

use serde::{Deserialize, Serialize};

/// A solution called `heapq.py` must not stand in for the library in its neighbours.
const PYTHON_LIBRARY: &str = "abc array ast bisect cmath collections copy dataclasses datetime \
    decimal enum fractions functools gc graphlib hashlib heapq io itertools json math numbers \
    numpy operator os queue random re resource select statistics string struct sys threading time \
    types typing";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Syntax {
    C,
    Rust,
    Python,
    Javascript,
}

impl Syntax {
    /// Paths, relative to the folder of `file`, that its `text` may refer to.
    pub fn imports(self, file: &Path, text: &str) -> Vec<String> {
        let stem = file.file_stem().unwrap_or_default().to_string_lossy();
        let mut paths: Vec<String> = (text.lines().map(str::trim))
            .flat_map(|line| match self {
                Self::C => Vec::from_iter(c_include(line)),
                Self::Rust => rust_modules(line, &stem),
                Self::Python => python_modules(line),
                Self::Javascript => javascript_modules(line),
            })
            .collect();
        paths.retain(|path| Path::new(path).is_relative() && self.is_source(Path::new(path)));
        paths
    }

    pub fn is_any_source(path: &Path) -> bool {
        [Self::C, Self::Rust, Self::Python, Self::Javascript]
            .iter()
            .any(|it| it.is_source(path))
    }

    /// Only source files are fetched, so that `#include "01.ans"` gets nothing.
    pub fn is_source(self, path: &Path) -> bool {
        let extensions: &[&str] = match self {
            Self::C => &[
                "h", "hh", "hpp", "hxx", "inc", "ipp", "tpp", "c", "cc", "cpp", "cxx",
            ],
            Self::Rust => &["rs"],
            Self::Python => &["py"],
            Self::Javascript => &["js", "mjs", "cjs"],
        };
        path.extension()
            .is_some_and(|found| extensions.iter().any(|it| found.eq_ignore_ascii_case(it)))
    }
}

fn c_include(line: &str) -> Option<String> {
    let rest = line
        .strip_prefix('#')?
        .trim_start()
        .strip_prefix("include")?
        .trim_start();
    Some(
        rest.strip_prefix(['"', '<'])?
            .split(['"', '>'])
            .next()?
            .to_owned(),
    )
}

fn quoted(line: &str) -> impl Iterator<Item = &str> {
    line.split(['"', '\'']).skip(1).step_by(2)
}

fn rust_modules(line: &str, stem: &str) -> Vec<String> {
    let mut paths = Vec::new();
    if line.contains("include!") || line.starts_with("#[path") {
        paths.extend(quoted(line).map(str::to_owned));
    }
    if let Some((name, _)) = line
        .split_once("mod ")
        .and_then(|(_, rest)| rest.split_once(';'))
    {
        for folder in [".", stem] {
            paths.extend([
                format!("{folder}/{name}.rs"),
                format!("{folder}/{name}/mod.rs"),
            ]);
        }
    }
    paths
}

fn python_modules(line: &str) -> Vec<String> {
    let first_words = |list: &str| -> Vec<String> {
        list.split([',', ';'])
            .filter_map(|it| it.split_whitespace().next())
            .map(str::to_owned)
            .collect()
    };
    let from = line
        .strip_prefix("from ")
        .and_then(|rest| rest.split_once(" import "));
    let modules = match (from, line.strip_prefix("import ")) {
        (Some((package, names)), _) => first_words(names)
            .iter()
            .map(|name| format!("{}.{name}", package.trim()))
            .collect(),
        (_, Some(names)) => first_words(names),
        _ => Vec::new(),
    };
    let mut paths = Vec::new();
    for module in modules {
        let parts: Vec<_> = module.split('.').filter(|part| !part.is_empty()).collect();
        if !PYTHON_LIBRARY
            .split(' ')
            .any(|name| parts.first() == Some(&name))
        {
            for prefix in (1..=parts.len()).map(|length| parts[..length].join("/")) {
                paths.extend([format!("{prefix}.py"), format!("{prefix}/__init__.py")]);
            }
        }
    }
    paths
}

fn javascript_modules(line: &str) -> Vec<String> {
    let local = quoted(line).filter(|path| path.starts_with("./") || path.starts_with("../"));
    local
        .flat_map(|path| [path.to_owned(), format!("{path}.js")])
        .collect()
}
