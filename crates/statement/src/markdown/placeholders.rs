//! Replaces `{{NAME}}` by the value of that constant.

use cairn_problem::nearest;
use cairn_spec::Constants;

use crate::constraints::number_tex;

#[derive(Clone, Copy)]
pub(super) enum Setting {
    Prose,
    Code,
    Math,
}

pub(super) struct Unknown {
    pub(super) name: String,
    pub(super) help: String,
}

pub(super) fn fill(text: &str, setting: Setting, constants: &Constants) -> Result<String, Unknown> {
    let mut filled = String::new();
    let mut rest = text;
    while let Some(start) = rest.find("{{") {
        filled.push_str(&rest[..start]);
        rest = &rest[start..];
        if let Some((name, after)) = placeholder(rest) {
            if let Some(value) = constants.get(name) {
                filled.push_str(&match setting {
                    Setting::Math => format!("{{{}}}", number_tex(value)),
                    Setting::Prose | Setting::Code => value.to_string(),
                });
                rest = after;
                continue;
            }
            if must_be_constant(name, setting) {
                return Err(unknown(name, constants));
            }
        }
        filled.push('{');
        rest = &rest[1..];
    }
    Ok(filled + rest)
}

/// The name in a leading `{{NAME}}`, and what follows it.
fn placeholder(text: &str) -> Option<(&str, &str)> {
    let inside = text.strip_prefix("{{")?.trim_start_matches(' ');
    let end = inside.find(|c: char| !c.is_ascii_alphanumeric() && c != '_')?;
    let (name, after) = inside.split_at(end);
    let after = after.trim_start_matches(' ').strip_prefix("}}")?;
    name.starts_with(char::is_alphabetic)
        .then_some((name, after))
}

/// Double braces are also TeX, as in `\frac{{a}}{b}`, and C.
fn must_be_constant(name: &str, setting: Setting) -> bool {
    match setting {
        Setting::Prose => true,
        Setting::Math => name.len() > 1 && !name.contains(char::is_lowercase),
        Setting::Code => false,
    }
}

fn unknown(name: &str, constants: &Constants) -> Unknown {
    let help = match nearest(name, constants.iter().map(|(known, _)| known)) {
        Some(known) => format!("did you mean `{known}`?"),
        None => "define it under [constants] in problem.toml".to_owned(),
    };
    let name = name.to_owned();
    Unknown { name, help }
}
