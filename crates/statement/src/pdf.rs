//! Turns Typst source into a PDF, with the `typst` program.

use std::collections::BTreeSet;
use std::fs;
use std::io::ErrorKind;
use std::path::Path;
use std::process::{Command, Output, Stdio};

use cairn_problem::{Diagnostic, excerpt, shown};

use super::render::typst::{DEFAULTS, string};
use super::{Appearance, Image};

const PROGRAM: &str = "typst";
const SOURCE: &str = "cairn-statement.typ";
const RESULT: &str = "cairn-statement.pdf";

pub fn typst_is_installed() -> bool {
    let probe = Command::new(PROGRAM).arg("--version").output();
    probe.is_ok_and(|done| done.status.success())
}

pub(super) fn compile(
    source: &str,
    images: &[&Image],
    appearance: &Appearance,
) -> Result<Vec<u8>, Diagnostic> {
    let scratch = tempfile::tempdir()
        .map_err(|error| Diagnostic::io("make a folder in", &std::env::temp_dir(), error))?;
    let folder = scratch.path();
    check_fonts(source, folder)?;
    for image in images.iter().copied().chain(&appearance.logo) {
        write(&folder.join(&image.name), &image.bytes)?;
    }
    // A template reads the files beside it by their own names.
    let beside = appearance
        .template
        .as_ref()
        .and_then(|(path, _)| fs::read_dir(path.parent()?).ok());
    for entry in beside.into_iter().flatten().flatten() {
        let link = folder.join(entry.file_name());
        if !link.exists() && entry.file_name() != SOURCE && entry.file_name() != RESULT {
            cairn_os::symlink(entry.path(), &link)
                .map_err(|error| Diagnostic::io("write", &link, error))?;
        }
    }
    let done = run(source, folder, &[])?;
    if !done.status.success() {
        return Err(failure(&String::from_utf8_lossy(&done.stderr), appearance));
    }
    let path = folder.join(RESULT);
    fs::read(&path).map_err(|error| Diagnostic::io("read", &path, error))
}

fn write(path: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
    fs::write(path, bytes).map_err(|error| Diagnostic::io("write", path, error))
}

fn run(source: &str, folder: &Path, flags: &[&str]) -> Result<Output, Diagnostic> {
    write(&folder.join(SOURCE), source.as_bytes())?;
    Command::new(PROGRAM)
        .args(["compile", "--diagnostic-format", "short", "--root"])
        .arg(folder)
        .args(flags)
        .args([SOURCE, RESULT].map(|name| folder.join(name)))
        .stdin(Stdio::null())
        .output()
        .map_err(|error| match error.kind() {
            ErrorKind::NotFound => missing(),
            _ => Diagnostic::io("run", PROGRAM.as_ref(), error),
        })
}

/// The number of the source's line that a message is about, and the rest of the message.
fn located(message: &str) -> Option<(usize, &str)> {
    let (line, rest) = message
        .split_once(SOURCE)?
        .1
        .strip_prefix(':')?
        .split_once(':')?;
    Some((line.parse().ok()?, rest))
}

/// Typst draws a box for a character that no font has, and objects only when it writes PDF/A.
fn check_fonts(source: &str, folder: &Path) -> Result<(), Diagnostic> {
    // Formulas spell each of their characters as an escape.
    let escaped = source
        .split("\\u{")
        .skip(1)
        .filter_map(|rest| char::from_u32(u32::from_str_radix(rest.split_once('}')?.0, 16).ok()?));
    let is_built_in = |letter: &char| matches!(letter, '\0'..='ÿ' | 'А'..='я' | '–' | '—' | '‘' | '’' | '“' | '”' | '…');
    let letters: BTreeSet<char> = source
        .chars()
        .chain(escaped)
        .filter(|it| !is_built_in(it))
        .collect();
    if letters.is_empty() {
        return Ok(());
    }
    let lines: String = letters
        .iter()
        .map(|it| format!("#box({})\n", string(&it.to_string())))
        .collect();
    let source = format!("#set document(date: datetime(year: 2000, month: 1, day: 1))\n{lines}");
    let done = run(&source, folder, &["--pdf-standard", "a-2b"])?;
    let said = String::from_utf8_lossy(&done.stderr);
    let quoted = said
        .lines()
        .filter(|it| it.contains("could not be displayed"));
    let quoted: String = quoted.filter_map(|it| it.split('`').nth(1)).collect();
    let lacking: BTreeSet<char> = letters
        .into_iter()
        .filter(|it| quoted.contains(*it) || quoted.contains(&it.escape_unicode().to_string()))
        .collect();
    let Some(&last) = lacking.last() else {
        return Ok(());
    };
    let mut names: Vec<_> = lacking
        .iter()
        .take(8)
        .map(|&it| format!("{it} (U+{:04X})", u32::from(it)))
        .collect();
    if lacking.len() > names.len() {
        names.push(format!("and {} more", lacking.len() - names.len()));
    }
    let font = match last {
        '\u{1100}'..='\u{11ff}'
        | '\u{2e80}'..='\u{d7ff}'
        | '\u{f900}'..='\u{faff}'
        | '\u{ff00}'..='\u{ffef}' => "Noto CJK (the package fonts-noto-cjk)",
        '\u{1f300}'..='\u{1faff}' => "Noto Color Emoji (the package fonts-noto-color-emoji)",
        _ => "Noto (the package fonts-noto-core)",
    };
    Err(
        Diagnostic::judge(format!("no installed font has {}", names.join(", ")))
            .named("missing-font")
            .help(format!(
                "install {font}, or name a folder of fonts in TYPST_FONT_PATHS"
            )),
    )
}

fn failure(said: &str, appearance: &Appearance) -> Diagnostic {
    let errors = said.lines().filter(|line| !line.contains("warning: "));
    let Some((path, text)) = &appearance.template else {
        return Diagnostic::judge("typst could not make the PDF")
            .note(excerpt(
                errors.map(in_brief).collect::<String>().as_bytes(),
                10,
            ))
            .help("check that the images open, and that typst is 0.15 or newer");
    };
    let (before, file) = (DEFAULTS.lines().count() + 1, shown(path));
    let in_template = errors.map(|message| match located(message) {
        Some((line, rest)) if (1..=text.lines().count()).contains(&line.saturating_sub(before)) => {
            format!("{file}:{}:{rest}\n", line - before)
        }
        _ => in_brief(message),
    });
    Diagnostic::usage(format!("typst could not make the PDF with {file}"))
        .note(in_template.take(10).collect::<String>().trim_end())
}

/// A message without its place in a file that the user never sees.
fn in_brief(message: &str) -> String {
    let rest = located(message).and_then(|(_, rest)| rest.split_once(": "));
    format!("{}\n", rest.map_or(message, |(_, rest)| rest))
}

fn missing() -> Diagnostic {
    Diagnostic::judge("a PDF needs the `typst` program, which is not on the PATH").help(
        "install it (`cargo install --locked typst-cli`, or a package named typst), \
         or write HTML, which needs nothing",
    )
}
