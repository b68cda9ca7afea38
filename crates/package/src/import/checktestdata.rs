//! Makes a validator in Checktestdata runnable, by way of the converter that problemtools and BAPCtools use.

use std::io::ErrorKind;
use std::process::{Command, Stdio};

use super::importer::{Importer, JuryCommand};

const CONVERTER: &str = "pyctd";

impl Importer<'_> {
    /// Points a validator in Checktestdata at a copy in Python, or says why there is none.
    pub fn convert_checktestdata(&mut self, validator: &mut JuryCommand) -> Result<(), String> {
        let Some(stem) = validator.path.strip_suffix(".ctd") else {
            return Ok(());
        };
        let python = self.places.take(stem, ".py");
        let converted = Command::new(CONVERTER)
            .args(["--convert", &python, &validator.path])
            .current_dir(&self.root)
            .stdin(Stdio::null())
            .output();
        match converted {
            Ok(output) if output.status.success() => {}
            Ok(output) => {
                let message = String::from_utf8_lossy(&output.stderr);
                let cause = message.lines().next().unwrap_or("it gives no cause");
                return Err(format!("{CONVERTER} cannot convert it: {cause}"));
            }
            Err(error) if error.kind() == ErrorKind::NotFound => {
                return Err(format!(
                    "it is in Checktestdata; `pip install checktestdata` gives {CONVERTER}, with which an import converts it"
                ));
            }
            Err(error) => return Err(format!("{CONVERTER} does not start: {error}")),
        }
        self.note(format!(
            "{python} is converted from {} by {CONVERTER}",
            validator.path
        ));
        validator.path = python;
        // Checktestdata takes none, so a group's are meant for another validator.
        validator.args.clear();
        Ok(())
    }
}
