//! Converts the TeX that statements are usually written in to Markdown. Formulas stay as they are.

use std::collections::BTreeSet;

use crate::names::split_extension;

const MAX_DEPTH: usize = 64;
/// Commands that only arrange the page, and those of them that have an argument.
const LAYOUT: &str = "noindent centering medskip bigskip smallskip hline newpage clearpage small \
    large footnotesize normalsize raggedright toprule midrule bottomrule nextsample remainingsamples \
    bf it tt em rm hfill";
const LAYOUT_WITH_ARGUMENT: &str = "problemname plainproblemname vspace hspace label";

pub(super) struct Converted {
    pub markdown: String,
    /// The commands that were not understood. The text in their arguments is kept.
    pub dropped: BTreeSet<String>,
}

pub(super) fn to_markdown(tex: &str, pictures: &[String]) -> Converted {
    let mut converter = Converter {
        rest: tex,
        pictures,
        environments: Vec::new(),
        depth: 0,
        dropped: BTreeSet::new(),
    };
    let mut text = String::new();
    while !converter.rest.is_empty() {
        text += &converter.group();
    }
    let mut markdown = String::new();
    for line in text.lines().map(str::trim_end) {
        if !line.is_empty() || !(markdown.is_empty() || markdown.ends_with("\n\n")) {
            markdown.extend([line, "\n"]);
        }
    }
    Converted {
        markdown: markdown.trim_end().to_owned() + "\n",
        dropped: converter.dropped,
    }
}

struct Converter<'a> {
    rest: &'a str,
    pictures: &'a [String],
    /// The open lists.
    environments: Vec<&'a str>,
    depth: usize,
    dropped: BTreeSet<String>,
}

impl<'a> Converter<'a> {
    fn eat(&mut self, prefix: &str) -> bool {
        let after = self.rest.strip_prefix(prefix);
        self.rest = after.unwrap_or(self.rest);
        after.is_some()
    }

    /// The text up to `end`, which is passed too.
    fn until(&mut self, end: &str) -> &'a str {
        let (inside, after) = self.rest.split_once(end).unwrap_or((self.rest, ""));
        self.rest = after;
        inside
    }

    /// Converts up to the brace that closes the current group.
    fn group(&mut self) -> String {
        let mut text = String::new();
        self.depth += 1;
        while let Some(letter) = self.rest.chars().next() {
            self.rest = &self.rest[letter.len_utf8()..];
            match letter {
                '}' => break,
                '{' if self.depth < MAX_DEPTH => text += &self.group(),
                '\\' => text += &self.command(),
                '$' if self.eat("$") => text += &self.formula("$$", "$$"),
                '$' => text += &self.formula("$", "$"),
                '%' => drop(self.until("\n")),
                '~' => text.push(' '),
                '`' if self.eat("`") => text.push('“'),
                '`' => text.push('‘'),
                '\'' if self.eat("'") => text.push('”'),
                '-' if self.eat("--") => text.push('—'),
                '-' if self.eat("-") => text.push('–'),
                '*' | '_' | '<' | '#' | '[' => text.extend(['\\', letter]),
                // Indented text would be code in Markdown.
                '\n' => {
                    self.rest = self.rest.trim_start_matches([' ', '\t']);
                    text.push('\n');
                }
                _ => text.push(letter),
            }
        }
        self.depth -= 1;
        text
    }

    fn formula(&mut self, end: &str, fence: &str) -> String {
        let words: Vec<_> = self.until(end).split_whitespace().collect();
        format!("{fence}{}{fence}", words.join(" "))
    }

    fn open_argument(&mut self) -> bool {
        self.eat("*");
        if self.eat("[") {
            self.until("]");
        }
        self.depth < MAX_DEPTH && self.eat("{")
    }

    fn argument(&mut self) -> String {
        match self.open_argument() {
            true => self.group().trim().to_owned(),
            false => String::new(),
        }
    }

    fn plain_argument(&mut self) -> &'a str {
        if self.open_argument() {
            self.until("}")
        } else {
            ""
        }
    }

    fn command(&mut self) -> String {
        let length = match self.rest.find(|letter: char| !letter.is_ascii_alphabetic()) {
            Some(0) => self.rest.chars().next().map_or(0, char::len_utf8),
            length => length.unwrap_or(self.rest.len()),
        };
        let (name, after) = self.rest.split_at(length);
        self.rest = after;
        let is_among = |list: &str| list.split(' ').any(|known| known == name);
        match name {
            "(" => self.formula("\\)", "$"),
            "[" => self.formula("\\]", "$$"),
            "\\" | "par" | "newline" => "\n\n".to_owned(),
            " " | "," | ";" | "\n" | "quad" => " ".to_owned(),
            "%" | "&" | "$" | "#" | "_" | "{" | "}" => format!("\\{name}"),
            "ldots" | "dots" => "…".to_owned(),
            "section" => format!("\n\n## {}\n\n", self.argument()),
            "subsection" | "paragraph" => format!("\n\n### {}\n\n", self.argument()),
            "emph" | "textit" | "textsl" | "underline" => format!("*{}*", self.argument()),
            "textbf" => format!("**{}**", self.argument()),
            "texttt" | "t" => format!("`{}`", self.argument().replace('\\', "")),
            "verb" => {
                let fence = self.rest.chars().next().unwrap_or('|').to_string();
                self.eat(&fence);
                format!("`{}`", self.until(&fence))
            }
            "footnote" => format!(" ({})", self.argument()),
            "url" => format!("<{}>", self.plain_argument()),
            "href" => {
                let address = self.plain_argument();
                format!("[{}]({address})", self.argument())
            }
            "includegraphics" => self.picture(),
            "illustration" => {
                self.plain_argument();
                format!("{}{}\n\n", self.picture(), self.argument())
            }
            "item" => self.item(),
            "begin" => self.begin(),
            "end" => {
                let closed = self.plain_argument();
                self.environments.pop_if(|open| *open == closed);
                "\n\n".to_owned()
            }
            "text" | "mbox" | "textrm" | "textsc" | "caption" | "-" | "/" | "@" => String::new(),
            _ if is_among(LAYOUT) => String::new(),
            _ if is_among(LAYOUT_WITH_ARGUMENT) => {
                self.argument();
                String::new()
            }
            _ => {
                self.dropped.insert(format!("\\{name}"));
                String::new()
            }
        }
    }

    fn picture(&mut self) -> String {
        let wanted = self.plain_argument();
        let is_it = |name: &&String| *name == wanted || split_extension(name).0 == wanted;
        let Some(name) = self.pictures.iter().find(is_it) else {
            self.dropped.insert(format!("the picture {wanted}"));
            return String::new();
        };
        format!("\n\n![](<{name}>)\n\n")
    }

    fn item(&mut self) -> String {
        let indent = "   ".repeat(self.environments.len().saturating_sub(1));
        let is_numbered = self.environments.last() == Some(&"enumerate");
        self.rest = self.rest.trim_start();
        format!("\n{indent}{} ", if is_numbered { "1." } else { "-" })
    }

    fn begin(&mut self) -> String {
        let name = self.plain_argument();
        let end = format!("\\end{{{name}}}");
        match name.trim_end_matches('*') {
            "Input" | "Output" | "Interaction" => return format!("\n\n## {name}\n\n"),
            "verbatim" | "lstlisting" => {
                return format!("\n\n```\n{}\n```\n\n", self.until(&end).trim_matches('\n'));
            }
            "equation" | "displaymath" => return self.formula(&end, "$$"),
            "align" => {
                return format!(
                    "$$\\begin{{aligned}}{}\\end{{aligned}}$$",
                    self.formula(&end, "")
                );
            }
            "tabular" if self.depth < MAX_DEPTH => return self.table(&end),
            "itemize" | "enumerate" => self.environments.push(name),
            "tikzpicture" => {
                self.until(&end);
                self.dropped.insert("a tikzpicture".to_owned());
            }
            _ if self.eat("[") => drop(self.until("]")),
            _ => {}
        }
        "\n\n".to_owned()
    }

    fn table(&mut self, end: &str) -> String {
        self.argument();
        let (body, after) = (self.until(end), self.rest);
        let mut text = "\n\n".to_owned();
        for row in body.split("\\\\") {
            let convert = |cell| {
                self.rest = cell;
                self.group().replace('\n', " ").trim().to_owned()
            };
            let cells: Vec<_> = row.split('&').map(convert).collect();
            if cells.iter().any(|cell| !cell.is_empty()) {
                let is_first = text.trim().is_empty();
                text += &format!("| {} |\n", cells.join(" | "));
                text.extend(is_first.then(|| "|---".repeat(cells.len()) + "|\n"));
            }
        }
        self.rest = after;
        text + "\n"
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::to_markdown;

    #[test]
    fn a_usual_statement_keeps_its_text_and_its_formulas() {
        let tex = "\\problemname{Sum}\n% a remark\nAdd \\emph{all} of~$a_1,\n  \\ldots, a_n$ \\odd{now}.\n\
                   \\includegraphics[width=3cm]{plan}\n\\begin{Input}\n  Print ``\\texttt{no\\_way}'':\n\
                   \\begin{itemize}\n\\item one\n\\end{itemize}\n\\end{Input}\n";
        let converted = to_markdown(tex, &["plan.png".to_owned()]);
        assert_eq!(
            converted.markdown,
            "Add *all* of $a_1, \\ldots, a_n$ now.\n\n![](<plan.png>)\n\n## Input\n\n\
             Print “`no_way`”:\n\n- one\n"
        );
        assert_eq!(Vec::from_iter(converted.dropped), ["\\odd"]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn any_text_is_converted(tex in r"(\\(begin|end)\{(tabular|itemize)\}|\\(emph|verb|item)|[{}$&%\\é\[ ]){0,200}") {
            prop_assert!(to_markdown(&tex, &[]).markdown.ends_with('\n'));
        }
    }
}
