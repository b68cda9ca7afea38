//! A grader in Python or Rust imports the solution, which each judge gives another name.

const MARK: &str = "  # The judge's name for the solution.\n";

/// Lets a grader that imports `wanted` find the module `given`. Doing so the other way undoes it.
pub(crate) fn rename_module(file: &str, text: &str, wanted: &str, given: &str) -> String {
    let alias = |wanted, given| {
        format!("import sys; sys.modules[{wanted:?}] = __import__({given:?}){MARK}")
    };
    let path = |wanted, given| format!("#[path = \"{given}.rs\"] mod {wanted};");
    match file.rsplit('.').next() {
        _ if wanted == given => text.to_owned(),
        Some("py") if text.contains(&alias(given, wanted)) => {
            text.replace(&alias(given, wanted), "")
        }
        Some("py") => {
            // Only comments and a docstring may come before an import from __future__.
            let future = text
                .rfind("from __future__")
                .and_then(|at| Some(at + text[at..].find('\n')? + 1));
            let (head, rest) = text.split_at(future.unwrap_or(0));
            format!("{head}{}{rest}", alias(wanted, given))
        }
        Some("rs") if text.contains(&path(given, wanted)) => {
            text.replace(&path(given, wanted), &format!("mod {given};"))
        }
        Some("rs") => text.replace(&format!("mod {wanted};"), &path(wanted, given)),
        _ => text.to_owned(),
    }
}
