//! Languages as data: the built-in ones, and what a user or a problem lays over them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use toml::{Table, Value};

use crate::Error;
use crate::imports::Syntax;
use crate::runtime::Runtime;
use crate::sources::read_clean;
use crate::template::Template;

const BUILT_IN: &str = include_str!("languages.toml");
const ON_MACOS: &str = include_str!("languages-macos.toml");
/// Keys that reach outside the sandbox, which a problem from a stranger must not.
const USER_ONLY: [&str; 4] = ["locate", "reads", "precompile", "warm_up"];

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Language {
    #[serde(skip)]
    pub id: String,
    pub name: String,
    pub extensions: Vec<String>,
    /// A word in a `#!` line that selects this language, whatever the extension.
    pub(crate) shebang: Option<String>,
    /// The compiler or interpreter: the first of these that is installed.
    pub tool: Vec<String>,
    /// Prints the real tool, or its installation folder, when the one found may be a shim.
    pub(crate) locate: Option<Template>,
    pub(crate) version: Option<Template>,
    #[serde(default)]
    pub(crate) flags: Template,
    /// Follow `flags` under `--sanitize`.
    #[serde(default)]
    pub(crate) sanitize_flags: Template,
    /// Left out where static libraries are not installed.
    #[serde(default)]
    pub(crate) static_flags: Template,
    pub(crate) compile: Option<Template>,
    /// A C++ header worth precompiling.
    pub(crate) precompile: Option<String>,
    /// A program whose compiling fills the compiler's own cache with what most others need.
    pub(crate) warm_up: Option<String>,
    /// Seconds.
    pub(crate) compile_time: Option<u32>,
    pub(crate) run: Template,
    #[serde(default)]
    pub(crate) env: BTreeMap<String, String>,
    #[serde(default)]
    pub(crate) reads: Vec<String>,
    pub(crate) imports: Option<Syntax>,
    /// How it gets the fork server and counters, if it can.
    pub(crate) runtime: Option<Runtime>,
    /// MiB that the runtime needs besides its heap.
    #[serde(default)]
    pub overhead: u64,
    /// What a program that crashes for want of memory says.
    #[serde(default)]
    pub out_of_memory: Vec<String>,
    /// What a program says of an uncaught exception, whose exit status looks like a verdict.
    #[serde(default)]
    pub uncaught: Vec<String>,
    /// Multiplies the time limit.
    pub time_factor: Option<f64>,
    #[serde(default)]
    pub tested: bool,
}

impl Language {
    pub fn has_sanitizer(&self) -> bool {
        !self.sanitize_flags.words().is_empty()
    }

    pub(crate) fn has_extension_of(&self, path: &Path) -> bool {
        let is = |wanted: &String| {
            path.extension()
                .is_some_and(|it| it.eq_ignore_ascii_case(wanted))
        };
        self.extensions.iter().any(is)
    }

    /// Whether its compiler is given every file, and not just the main one.
    pub(crate) fn compiles_all_sources(&self) -> bool {
        let mut placeholders = self.compile.iter().flat_map(Template::placeholders);
        placeholders.any(|name| name == "sources")
    }

    pub fn has_counters(&self) -> bool {
        self.runtime.is_some()
    }

    pub(crate) fn needs_main_class(&self) -> bool {
        self.run.placeholders().any(|name| name == "class")
    }

    fn check(&self) -> Result<(), String> {
        const RUN: &[&str] = &[
            "tool", "bin", "flags", "dir", "main", "class", "memory", "heap", "stack",
        ];
        const COMPILE: &[&str] = &[
            "tool",
            "bin",
            "flags",
            "dir",
            "main",
            "sources",
            "source_dir",
        ];
        let commands = [
            ("locate", self.locate.as_ref(), &["tool"][..]),
            ("version", self.version.as_ref(), &["tool", "bin"]),
            ("compile", self.compile.as_ref(), COMPILE),
            ("run", Some(&self.run), RUN),
        ];
        for (key, command, known) in commands {
            let Some(command) = command else { continue };
            if command.words().is_empty() {
                return Err(format!("`{key}` is empty"));
            }
            if let Some(name) = command.placeholders().find(|name| !known.contains(name)) {
                let known = known.join("}, {");
                return Err(format!("`{key}` cannot use {{{name}}}, only {{{known}}}"));
            }
        }
        if self
            .time_factor
            .is_some_and(|it| !(0.01..=100.0).contains(&it))
        {
            return Err("`time_factor` is a number from 0.01 to 100".to_owned());
        }
        if self.tool.is_empty() {
            Err("`tool` is empty".to_owned())
        } else {
            Ok(())
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Languages {
    /// The latest to be defined or given extensions comes last, and wins an extension.
    all: Vec<(Table, Arc<Language>)>,
}

impl Languages {
    pub fn builtin() -> Self {
        Self::builtin_for(cfg!(target_os = "macos"))
    }

    fn builtin_for(is_macos: bool) -> Self {
        let parse = |text: &str| {
            text.parse::<Table>()
                .expect("the built-in languages are TOML")
        };
        let mut table = parse(BUILT_IN);
        if is_macos {
            for (id, changes) in parse(ON_MACOS) {
                if let (Value::Table(language), Value::Table(changes)) = (&mut table[&id], changes)
                {
                    language.extend(changes);
                    // The runtime's counters are written for ELF.
                    language.remove("runtime");
                }
            }
        }
        Self::default()
            .overlay(&table, "")
            .expect("the built-in languages are complete")
    }

    /// The built-in languages, then the user's file, then a problem's `[languages]`.
    pub fn configured(of_problem: &Table) -> Result<Self, Error> {
        let mut languages = Self::builtin();
        if let Some(path) = Self::user_file().filter(|path| path.exists()) {
            let text = String::from_utf8_lossy(&read_clean(&path)?).into_owned();
            let table = text
                .parse()
                .map_err(|error| Error::unreadable(&path, error))?;
            languages = languages.overlay(&table, &path.to_string_lossy())?;
        }
        refuse_user_only_keys(of_problem)?;
        languages.overlay(of_problem, "problem.toml")
    }

    /// With each language's `sanitize_flags`, and the time that they cost.
    pub fn sanitized(mut self) -> Self {
        const SLOWDOWN: f64 = 4.0;
        for (_, language) in self.all.iter_mut().filter(|(_, it)| it.has_sanitizer()) {
            let language = Arc::make_mut(language);
            // Without -s, so that a finding names its line.
            let flags = language.flags.words().iter().filter(|flag| *flag != "-s");
            language.flags = flags
                .chain(language.sanitize_flags.words())
                .cloned()
                .collect();
            language.static_flags = Template::default();
            language.precompile = None;
            // The address sanitizer reads its settings and the memory map there.
            language.reads.push("/proc".to_owned());
            language.time_factor = Some(language.time_factor.unwrap_or(1.0) * SLOWDOWN);
        }
        self
    }

    /// Where a user's own definitions go.
    pub fn user_file() -> Option<PathBuf> {
        Some(cairn_os::user_config()?.join("languages.toml"))
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Arc<Language>> {
        self.all.iter().map(|(_, language)| language)
    }

    pub fn get(&self, id: &str) -> Result<&Arc<Language>, Error> {
        self.iter()
            .find(|language| language.id == id)
            .ok_or_else(|| {
                let known: Vec<_> = self.iter().map(|language| &*language.id).collect();
                Error::usage(format!("there is no language \"{id}\""))
                    .help(format!("the languages are {}", known.join(", ")))
            })
    }

    pub(crate) fn by_extension(&self, path: &Path) -> Option<&Arc<Language>> {
        self.iter()
            .rfind(|language| language.has_extension_of(path))
    }

    pub(crate) fn by_shebang(&self, text: &[u8]) -> Option<&Arc<Language>> {
        let line = text
            .strip_prefix(b"#!")?
            .split(|byte| *byte == b'\n')
            .next()?;
        let line = String::from_utf8_lossy(line);
        self.iter()
            .rfind(|it| it.shebang.as_ref().is_some_and(|word| line.contains(word)))
    }

    fn overlay(mut self, changes: &Table, origin: &str) -> Result<Self, Error> {
        for (id, change) in changes {
            let fault = |why: &str| {
                Error::usage(format!(
                    "language \"{id}\" in {origin}: {}",
                    why.trim().replace('\n', " ")
                ))
            };
            let change = change.as_table().ok_or_else(|| fault("expected a table"))?;
            let mut at = self.iter().position(|language| language.id == *id);
            let mut table = at.map(|at| self.all.remove(at).0).unwrap_or_default();
            table.entry("name").or_insert(id.clone().into());
            table.extend(change.clone());
            if let Some(tool @ Value::String(_)) = table.get_mut("tool") {
                *tool = Value::Array(vec![tool.clone()]);
            }
            let mut language: Language = table
                .clone()
                .try_into()
                .map_err(|it| fault(&it.to_string()))?;
            language.check().map_err(|why| fault(&why))?;
            language.id.clone_from(id);
            at.take_if(|_| change.contains_key("extensions"));
            self.all
                .insert(at.unwrap_or(self.all.len()), (table, Arc::new(language)));
        }
        Ok(self)
    }
}

fn refuse_user_only_keys(of_problem: &Table) -> Result<(), Error> {
    for (id, language) in of_problem {
        let names_path = language
            .get("tool")
            .is_some_and(|tool| tool.to_string().contains('/'));
        let key = USER_ONLY
            .into_iter()
            .find(|key| language.get(key).is_some());
        if let Some(what) = key
            .map(|key| format!("set `{key}`"))
            .or(names_path.then(|| "give `tool` as a path".to_owned()))
        {
            return Err(Error::usage(format!("language \"{id}\" in problem.toml may not {what}"))
                .help("that would reach outside the sandbox; put it in ~/.config/cairn/languages.toml"));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::Languages;

    #[test]
    fn macos_links_nothing_statically_and_no_elf_runtime() {
        let (linux, macos) = (Languages::builtin_for(false), Languages::builtin_for(true));
        for id in ["c", "cpp", "rust"] {
            let (linux, macos) = (linux.get(id).unwrap(), macos.get(id).unwrap());
            assert!(linux.runtime.is_some() && !linux.static_flags.words().is_empty());
            assert!(macos.runtime.is_none() && macos.static_flags.words().is_empty());
            assert_eq!(linux.extensions, macos.extensions);
        }
    }
}
