//! Recognises a checker or an adapter that an export wrote, and takes back what it stands for.

use cairn_problem::{Diagnostic, Protocol, file_name};
use serde::Deserialize;

use super::importer::{Importer, JuryCommand};
use crate::export::jury::{END_OF_PRELUDE, ORIGIN_MARK, Role, code_digest};
use crate::names::{portable, split_extension};

#[derive(Default, Deserialize)]
#[serde(default)]
struct EmittedFrom {
    /// The digest of an emitted comparison.
    code: Option<String>,
    checker: Option<toml::Table>,
    program: Vec<Adapted>,
    constants: toml::Table,
}

#[derive(Deserialize)]
struct Adapted {
    role: Role,
    protocol: Protocol,
    main: String,
    files: Vec<String>,
    args: Vec<String>,
    points: Option<String>,
}

fn read_origin(text: &str) -> Option<EmittedFrom> {
    let heading = text.lines().take_while(|line| line.starts_with("//"));
    let lines: Vec<_> = heading
        .filter_map(|line| line.strip_prefix(ORIGIN_MARK))
        .collect();
    let origin: EmittedFrom = toml::from_str(&lines.join("\n")).ok()?;
    let are_keys = |table: &toml::Table| table.keys().all(|key| *key == portable(key));
    let is_sound = origin.checker.iter().all(are_keys) && are_keys(&origin.constants);
    let is_unedited = (origin.code.iter()).all(|digest| *digest == code_digest(text));
    (is_sound && is_unedited && !lines.is_empty()).then_some(origin)
}

impl Importer<'_> {
    /// Returns false, having done nothing, if the program `name` is not of Cairn's making.
    pub fn restore(&mut self, name: &str) -> Result<bool, Diagnostic> {
        let marked = self.files.program_files(name).into_iter().find_map(|file| {
            let text = self.files.text(&file).ok()?;
            Some((read_origin(&text)?, text))
        });
        let Some((origin, text)) = marked else {
            return Ok(false);
        };
        self.comparison = origin.checker.unwrap_or_default();
        self.constants.extend(origin.constants);
        for adapted in origin.program {
            let folder = format!("jury/{:?}", adapted.role).to_lowercase();
            let path = match text.split_once(END_OF_PRELUDE) {
                Some((_, program)) => {
                    let path = format!("jury/{}", portable(&file_name(name)));
                    self.write(&path, program)?;
                    path
                }
                None => self.copy_adapted(name, &adapted, &folder)?,
            };
            let command = Some(JuryCommand {
                path,
                args: adapted.args,
                protocol: adapted.protocol,
                points: adapted.points,
            });
            match adapted.role {
                Role::Interactor => self.interactor = command,
                _ => self.checker = command,
            }
        }
        Ok(true)
    }

    fn copy_adapted(
        &self,
        name: &str,
        adapted: &Adapted,
        folder: &str,
    ) -> Result<String, Diagnostic> {
        // The package has a file of each such name, so none of them can lead out of the folder.
        for file in adapted.files.iter().chain([&adapted.main]) {
            self.copy(&format!("{name}/{file}"), &format!("{folder}/{file}"))?;
        }
        let is_unit =
            |file: &&String| [".c", ".cpp", ".cc", ".cxx"].contains(&split_extension(file).1);
        let main = self.files.text(&format!("{name}/{}", adapted.main))?;
        let mut units = adapted.files.iter().filter(is_unit);
        match units.any(|file| *file != adapted.main && !main.contains(&**file)) {
            true => Ok(folder.to_owned()),
            false => Ok(format!("{folder}/{}", adapted.main)),
        }
    }
}
