//! The source files of a program, in the shapes that other judges want.

use std::collections::BTreeMap;
use std::path::Path;

use cairn_problem::{Diagnostic, Digest, file_name};
use cairn_toolchain::{Languages, Reach, Sources};

use crate::names::{portable, resolve, split_extension};

pub(super) const TESTLIB: &str = "testlib.h";
const MAX_JOINED_BYTES: usize = 16 << 20;

#[derive(Clone)]
pub(super) struct ProgramFiles {
    /// The toolchain's id, such as `cpp`.
    pub language: String,
    pub language_name: String,
    /// By relative path.
    pub files: BTreeMap<String, Vec<u8>>,
    pub main: String,
    /// The files that a compiler is given.
    pub units: Vec<String>,
}

impl ProgramFiles {
    pub fn gather(path: &Path, languages: &Languages, reach: &Reach) -> Result<Self, Diagnostic> {
        let sources = Sources::of(path, languages, reach).map_err(|error| Diagnostic {
            help: error.help,
            ..Diagnostic::usage(error.message)
        })?;
        let (language, text) = (sources.language(), |path: &Path| path.display().to_string());
        let files = sources.files().iter();
        let files: BTreeMap<_, _> = files.map(|(at, bytes)| (text(at), bytes.clone())).collect();
        let main = text(sources.main());
        let is_unit = |name: &&String| {
            let extension = split_extension(name).1.trim_start_matches('.');
            **name == main
                || (path.is_dir() && language.extensions.iter().any(|it| it == extension))
        };
        let mut source = Self {
            language: language.id.clone(),
            language_name: language.name.clone(),
            units: files.keys().filter(is_unit).cloned().collect(),
            files,
            main,
        };
        source.rename_main(&portable(split_extension(&file_name(&source.main)).0));
        Ok(source)
    }

    pub fn of_cpp(main: String, text: String) -> Self {
        Self {
            language: "cpp".to_owned(),
            language_name: "C++".to_owned(),
            files: [(main.clone(), text.into_bytes())].into(),
            units: vec![main.clone()],
            main,
        }
    }

    pub fn is_c_family(&self) -> bool {
        matches!(&*self.language, "c" | "cpp")
    }

    pub fn is_python(&self) -> bool {
        matches!(&*self.language, "python" | "pypy")
    }

    /// Gives the main file another stem, and its language's usual extension.
    pub fn rename_main(&mut self, stem: &str) {
        let extension = match &*self.language {
            "cpp" => ".cpp".to_owned(),
            _ if self.is_python() => ".py".to_owned(),
            _ => split_extension(&self.main).1.to_lowercase(),
        };
        let name = Path::new(&self.main).with_file_name(format!("{stem}{extension}"));
        let name = name.display().to_string();
        if !self.files.contains_key(&name)
            && let Some(text) = self.files.remove(&self.main)
        {
            self.units.retain(|unit| *unit != self.main);
            self.units.insert(0, name.clone());
            self.files.insert(name.clone(), text);
            self.main = name;
        }
    }

    pub fn main_text(&mut self) -> &mut Vec<u8> {
        self.files.entry(self.main.clone()).or_default()
    }

    /// Whether any file but testlib.h holds one of the words.
    pub fn mentions<'w>(&self, mut words: impl Iterator<Item = &'w str>) -> bool {
        let own = self.files.iter().filter(|(at, _)| file_name(at) != TESTLIB);
        let texts: Vec<_> = own.map(|(_, text)| String::from_utf8_lossy(text)).collect();
        words.any(|word| texts.iter().any(|text| text.contains(word)))
    }

    pub fn has_folders(&self) -> bool {
        self.files.keys().any(|name| name.contains('/'))
    }

    /// Writes the headers of a C or C++ program into its one source file, all but those called
    /// `kept`. Any other program stays as it is.
    pub fn join_headers(&mut self, kept: &[&str]) {
        let mut joined = String::new();
        let can_join = self.is_c_family() && self.units.len() == 1 && self.files.len() > 1;
        if can_join && self.append(&mut vec![self.main.clone()], kept, &mut joined) {
            let files = std::mem::take(&mut self.files).into_iter();
            let files = files.map(|(name, text)| (file_name(name), text));
            self.files = files.filter(|(name, _)| kept.contains(&&**name)).collect();
            self.main = file_name(&self.main);
            self.units = vec![self.main.clone()];
            *self.main_text() = joined.into_bytes();
        }
    }

    /// Appends the last of the `open` files. Returns false if the text grows too long.
    fn append(&self, open: &mut Vec<String>, kept: &[&str], joined: &mut String) -> bool {
        let name = open[open.len() - 1].clone();
        let mut closing = "";
        for line in String::from_utf8_lossy(&self.files[&name]).lines() {
            match self.included(&name, line) {
                Some(header) if kept.contains(&&*file_name(&header)) => {
                    *joined += &format!("#include \"{}\"\n", file_name(header));
                }
                Some(header) if open.contains(&header) => {}
                Some(header) => {
                    open.push(header);
                    if !self.append(open, kept, joined) {
                        return false;
                    }
                    open.pop();
                }
                None if closing.is_empty() && line.split_whitespace().eq(["#pragma", "once"]) => {
                    let guard = format!("INCLUDED_{:.8}", Digest::of(name.as_bytes()));
                    *joined += &format!("#ifndef {guard}\n#define {guard}\n");
                    closing = "#endif\n";
                }
                None => joined.extend([line, "\n"]),
            }
        }
        *joined += closing;
        joined.len() <= MAX_JOINED_BYTES
    }

    /// The program's own file that a line of `file` includes.
    fn included(&self, file: &str, line: &str) -> Option<String> {
        let directive = line.trim_start().strip_prefix('#')?.trim_start();
        let quoted = directive.strip_prefix("include")?.trim_start();
        let wanted = quoted.strip_prefix(['"', '<'])?.split(['"', '>']).next()?;
        let beside = |file: &str| resolve(file, &format!("../{wanted}"));
        let mut candidates = [file, &self.main].into_iter().filter_map(beside);
        candidates.find(|name| self.files.contains_key(name))
    }
}
