//! Takes out of TeX all that it would not print.

use std::collections::BTreeSet;

const VERBATIM: [&str; 3] = ["verbatim", "lstlisting", "minted"];

pub(super) fn without_comments(mut tex: &str, dropped: &mut BTreeSet<String>) -> String {
    // For each open conditional, whether the branch that is being read is printed.
    let (mut kept, mut open) = (String::new(), Vec::<bool>::new());
    while let Some(first) = tex.chars().next() {
        let name = if first == '\\' {
            command_name(&tex[1..])
        } else {
            ""
        };
        let mut length = first.len_utf8() + name.len();
        let through = |end: &str| {
            tex[length..]
                .find(end)
                .map_or(tex.len(), |at| length + at + end.len())
        };
        let argument = tex[length..]
            .trim_start()
            .strip_prefix('{')
            .and_then(|it| it.split_once('}'));
        let argument = argument.map_or("", |(inside, _)| inside);
        let mut is_text = false;
        match (first, name) {
            ('%', _) => {
                length = through("\n");
                // An empty line after a comment still ends the paragraph.
                if tex[length..].starts_with('\n') && !kept.ends_with('\n') {
                    kept.push('\n');
                }
            }
            (_, "begin") if argument == "comment" => length = through("\\end{comment}"),
            (_, "begin") if argument == "document" => {
                length = through("}");
                kept.clear();
            }
            (_, "end") if argument == "document" => break,
            (_, "endinput") => break,
            (_, "begin") if VERBATIM.contains(&argument.trim_end_matches('*')) => {
                (length, is_text) = (through(&format!("\\end{{{argument}}}")), true);
            }
            (_, "url" | "href") => (length, is_text) = (through("}"), true),
            (_, "verb") => {
                let mut rest = tex[length..].char_indices();
                let fence = rest.next().map(|(_, fence)| fence);
                let end = rest.find(|(_, it)| Some(*it) == fence);
                length = end.map_or(tex.len(), |(at, it)| length + at + it.len_utf8());
                is_text = true;
            }
            (_, "newif") => {
                length += tex[length..]
                    .strip_prefix('\\')
                    .map_or(0, |it| 1 + command_name(it).len())
            }
            (_, "iftrue" | "iffalse") => open.push(name == "iftrue"),
            // Kattis's test for whether a web page is being made.
            (_, "ifplastex") => open.push(true),
            // What any other test guards may be for the jury alone.
            _ if name.starts_with("if") && !["iff", "ifthenelse"].contains(&name) => {
                if !tex[length..].trim_start().starts_with('0') {
                    dropped.insert(format!("the text under \\{name}"));
                }
                open.push(false);
            }
            (_, "else") => open.last_mut().into_iter().for_each(|it| *it = !*it),
            (_, "fi") => drop(open.pop()),
            _ => is_text = true,
        }
        if is_text && open.iter().all(|is_shown| *is_shown) {
            kept += &tex[..length];
        }
        tex = &tex[length..];
    }
    kept
}

/// The letters after a backslash, or the one character that is no letter.
pub(super) fn command_name(text: &str) -> &str {
    let length = match text.find(|letter: char| !letter.is_ascii_alphabetic()) {
        Some(0) => text.chars().next().map_or(0, char::len_utf8),
        length => length.unwrap_or(text.len()),
    };
    &text[..length]
}
