//! Replaces the commands that a statement defines for itself, in text and in formulas.

use std::collections::HashMap;

use super::comments::command_name;

/// Ends a macro that calls itself.
const MAX_EXPANSIONS: usize = 2000;
const MAX_BYTES: usize = 1 << 20;

struct Macro {
    arguments: usize,
    body: String,
}

/// A definition that is not of the plain kind stays, and so do its uses.
pub(super) fn expanded(tex: &str) -> String {
    let (mut text, mut from) = (tex.to_owned(), 0);
    let (mut macros, mut expansions) = (HashMap::<String, Macro>::new(), 0);
    while let Some(start) = text[from..].find('\\').map(|at| from + at) {
        let name = command_name(&text[start + 1..]);
        from = start + 1 + name.len();
        let rest = &text[from..];
        let change = if let Some((name, defined, after)) = definition(name, rest) {
            macros.insert(name.to_owned(), defined);
            Some((String::new(), after))
        } else if expansions < MAX_EXPANSIONS && text.len() < MAX_BYTES {
            expansions += usize::from(macros.contains_key(name));
            macros.get(name).and_then(|known| known.call(rest))
        } else {
            None
        };
        if let Some((replacement, after)) = change {
            let end = text.len() - after.len();
            text.replace_range(start..end, &replacement);
            from = start;
        }
    }
    text
}

impl Macro {
    /// Its text, and what follows its arguments.
    fn call<'t>(&self, mut rest: &'t str) -> Option<(String, &'t str)> {
        let mut text = self.body.clone();
        for number in 1..=self.arguments {
            let (argument, after) = braced(rest)?;
            (text, rest) = (text.replace(&format!("#{number}"), argument), after);
            if text.len() > MAX_BYTES {
                return None;
            }
        }
        Some((text, rest))
    }
}

/// The name that `command` defines, its meaning, and what follows.
fn definition<'t>(command: &str, rest: &'t str) -> Option<(&'t str, Macro, &'t str)> {
    if !["def", "newcommand", "renewcommand", "providecommand"].contains(&command) {
        return None;
    }
    let rest = rest.trim_start_matches(['*', ' ']);
    let (inside, after) = braced(rest).map_or((rest, None), |(it, after)| (it, Some(after)));
    let name = command_name(inside.strip_prefix('\\')?);
    let rest = after.unwrap_or(&inside[1 + name.len()..]);
    let (arguments, rest) = match rest.strip_prefix('[').and_then(|it| it.split_once(']')) {
        Some((count, rest)) => (count.parse().ok().filter(|count| *count <= 9)?, rest),
        None => (0, rest),
    };
    let (body, rest) = braced(rest)?;
    let body = body.to_owned();
    Some((name, Macro { arguments, body }, rest))
}

/// What is within the braces that a text starts with, and what follows them.
fn braced(text: &str) -> Option<(&str, &str)> {
    let text = text.trim_start_matches(' ').strip_prefix('{')?;
    let (mut depth, mut letters) = (0, text.char_indices());
    while let Some((at, letter)) = letters.next() {
        match letter {
            '\\' => drop(letters.next()),
            '{' => depth += 1,
            '}' if depth == 0 => return Some((&text[..at], &text[at + 1..])),
            '}' => depth -= 1,
            _ => {}
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::expanded;

    #[test]
    fn a_macro_is_replaced_in_text_and_in_formulas() {
        let tex = r"\def\who{Ann}\newcommand{\abs}[1]{|#1|}\newcommand\both{\who{} and Bo}\both: $\abs{x_{1}}$ \whole";
        assert_eq!(expanded(tex), r"Ann{} and Bo: $|x_{1}|$ \whole");
    }

    #[test]
    fn a_macro_that_calls_itself_ends() {
        assert!(expanded(r"\def\x{a\x}\x").ends_with(r"a\x"));
        assert!(expanded(r"\newcommand{\x}[1]{\x{#1#1}}\x{a}").starts_with(r"\x{aa"));
    }
}
