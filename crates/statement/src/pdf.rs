//! Turns Typst source into a PDF, with the `typst` program.

use std::fs;
use std::io::ErrorKind;
use std::process::{Command, Stdio};

use cairn_problem::Diagnostic;

use super::Image;

const PROGRAM: &str = "typst";

pub fn typst_is_installed() -> bool {
    let probe = Command::new(PROGRAM).arg("--version").output();
    probe.is_ok_and(|done| done.status.success())
}

pub(super) fn compile(source: &str, images: &[&Image]) -> Result<Vec<u8>, Diagnostic> {
    let folder = tempfile::tempdir()
        .map_err(|error| Diagnostic::io("make a folder in", &std::env::temp_dir(), error))?;
    let pictures = images.iter().map(|image| (&*image.name, &*image.bytes));
    for (name, bytes) in pictures.chain([("statement.typ", source.as_bytes())]) {
        let path = folder.path().join(name);
        fs::write(&path, bytes).map_err(|error| Diagnostic::io("write", &path, error))?;
    }
    let done = Command::new(PROGRAM)
        .args(["compile", "--root", ".", "--diagnostic-format", "short"])
        .args(["statement.typ", "statement.pdf"])
        .current_dir(folder.path())
        .stdin(Stdio::null())
        .output()
        .map_err(|error| match error.kind() {
            ErrorKind::NotFound => missing(),
            _ => Diagnostic::io("run", PROGRAM.as_ref(), error),
        })?;
    if !done.status.success() {
        let said = cairn_problem::excerpt(&done.stderr, 10);
        let failure = Diagnostic::judge("typst could not make the PDF").note(said);
        return Err(failure.help("check that the images open, and that typst is 0.15 or newer"));
    }
    let path = folder.path().join("statement.pdf");
    fs::read(&path).map_err(|error| Diagnostic::io("read", &path, error))
}

fn missing() -> Diagnostic {
    Diagnostic::judge("a PDF needs the `typst` program, which is not on the PATH").help(
        "install it (`cargo install --locked typst-cli`, or a package named typst), \
         or write HTML, which needs nothing",
    )
}
