//! YAML as real packages have it: any key may be missing, or be of another type than expected.

use cairn_problem::Diagnostic;
use serde_json::Value;
use serde_saphyr::DuplicateKeyPolicy;

use crate::import::package_files::PackageFiles;

/// Null if there is no such file.
pub(super) fn load(files: &PackageFiles, name: &str) -> Result<Value, Diagnostic> {
    if !files.has(name) {
        return Ok(Value::Null);
    }
    let text = files.fill_constants(files.text(name)?);
    let options = serde_saphyr::options! { duplicate_keys: DuplicateKeyPolicy::LastWins };
    let parsed = serde_saphyr::from_str_with_options::<Option<Value>>(&text, options);
    if parsed.is_ok() && serde_saphyr::from_str::<Option<Value>>(&text).is_err() {
        files.repeating.borrow_mut().insert(name.to_owned());
    }
    let parsed = parsed.map_err(|why| {
        Diagnostic::usage(format!("{name} is not YAML"))
            .note(why.to_string().replace("<input>", name))
    });
    match parsed?.unwrap_or_default() {
        value @ (Value::Null | Value::Object(_)) => Ok(value),
        _ => Err(Diagnostic::usage(format!(
            "{name} must hold keys and their values"
        ))),
    }
}

pub(super) fn text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()).filter(|text| !text.trim().is_empty()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

pub(super) fn number(value: &Value) -> Option<f64> {
    let number = text(value)?.trim().parse().ok();
    number.filter(|number: &f64| number.is_finite() && *number >= 0.0)
}

/// The items of a list, or the words of a string.
pub(super) fn words(value: &Value) -> Vec<String> {
    match value {
        Value::Array(items) => items.iter().filter_map(text).collect(),
        _ => (text(value).iter().flat_map(|text| text.split_whitespace()))
            .map(str::to_owned)
            .collect(),
    }
}

/// A person or a source, or a list of them: each a string, or a map with a `name`.
pub(super) fn names(value: &Value) -> Option<String> {
    match value {
        Value::Array(items) => {
            let names: Vec<_> = items.iter().filter_map(names).collect();
            (!names.is_empty()).then(|| names.join(", "))
        }
        Value::Object(_) => text(&value["name"]),
        _ => text(value),
    }
}
