//! Converts the TeX that statements are usually written in to Markdown. Formulas stay as they are.

mod comments;
mod macros;
mod symbols;

use std::collections::BTreeSet;

use crate::names::split_extension;
use comments::{command_name, without_comments};

const MAX_DEPTH: usize = 64;
/// Commands that only arrange the page, and those of them that have an argument.
const LAYOUT: &str = "noindent centering medskip bigskip smallskip hline newpage clearpage small \
    large footnotesize normalsize raggedright toprule midrule bottomrule nextsample remainingsamples \
    rm hfill raggedleft Large scriptsize tiny pagebreak nopagebreak indent relax protect";
const LAYOUT_WITH_ARGUMENT: &str = "plainproblemname vspace hspace label cline";
/// Commands whose arguments are not text for contestants.
const UNPRINTED: &str = "newcommand renewcommand providecommand newenvironment setlength usepackage \
    input include ref pageref todo fixme comment ignore phantom";
/// Environments that only arrange their text.
const PLAIN_ENVIRONMENTS: &str = "center flushleft flushright figure table quote quotation small";

pub(super) struct Converted {
    pub markdown: String,
    pub title: Option<String>,
    /// The commands that were not understood. The text in their arguments is kept.
    pub dropped: BTreeSet<String>,
}

pub(super) fn to_markdown(tex: &str, pictures: &[String]) -> Converted {
    let mut dropped = BTreeSet::new();
    let tex = macros::expanded(&without_comments(tex, &mut dropped));
    let mut converter = Converter {
        rest: &tex,
        title: None,
        pictures,
        environments: Vec::new(),
        depth: 0,
        dropped,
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
        title: converter.title,
        dropped: converter.dropped,
    }
}

struct Converter<'a> {
    rest: &'a str,
    title: Option<String>,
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
                '\\' => match self.switched_style() {
                    // A switch lasts to the end of the group, whose brace it takes.
                    Some(styled) => {
                        text += &styled;
                        break;
                    }
                    None => text += &self.command(),
                },
                '$' if self.eat("$") => text += &self.formula("$$", "$$"),
                '$' => text += &self.formula("$", "$"),

                '~' => text.push(' '),
                '`' if self.eat("`") => text.push('“'),
                '`' => text.push('‘'),
                '\'' if self.eat("'") => text.push('”'),
                '-' if self.eat("--") => text.push('—'),
                '-' if self.eat("-") => text.push('–'),
                '*' | '_' | '<' | '>' | '|' | '#' | '[' => text.extend(['\\', letter]),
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

    /// The rest of the group, after a command such as `\bf`.
    fn switched_style(&mut self) -> Option<String> {
        let name = command_name(self.rest);
        let mark = match name {
            _ if self.depth == 1 || self.depth >= MAX_DEPTH => return None,
            "bf" | "bfseries" => "**",
            "it" | "itshape" | "em" | "sl" => "*",
            "tt" | "ttfamily" => "`",
            _ => return None,
        };
        self.eat(name);
        Some(styled(mark, self.group().trim()))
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
        let name = command_name(self.rest);
        self.eat(name);
        if let Some(symbol) = symbols::symbol(name) {
            // TeX takes the blanks after a command for its end.
            self.rest = self.rest.trim_start_matches(' ');
            return escaped(symbol);
        }
        let is_among = |list: &str| list.split(' ').any(|known| known == name);
        match name {
            "(" => self.formula("\\)", "$"),
            "[" => self.formula("\\]", "$$"),
            "\\" | "par" | "newline" => "\n\n".to_owned(),
            " " | "," | ";" | "\n" | "quad" => " ".to_owned(),
            "%" | "&" | "$" | "#" | "_" | "{" | "}" => format!("\\{name}"),
            _ if symbols::is_accent(name) => {
                let letter = self.letter();
                escaped(&symbols::accented(name, &letter))
            }
            "problemname" => {
                self.title = Some(unescaped(&self.argument()));
                String::new()
            }
            "sout" => styled("~~", &self.argument()),
            "def" => {
                self.rest = &self.rest[self.rest.find('{').unwrap_or(0)..];
                self.skip_arguments(name)
            }
            _ if is_among(UNPRINTED) => self.skip_arguments(name),
            "section" => format!("\n\n## {}\n\n", self.argument()),
            "subsection" | "paragraph" => format!("\n\n### {}\n\n", self.argument()),
            "emph" | "textit" | "textsl" | "underline" => styled("*", &self.argument()),
            "textbf" => styled("**", &self.argument()),
            "texttt" | "t" => styled("`", &self.argument()),
            "verb" => {
                let fence = self.rest.chars().next().unwrap_or('|').to_string();
                self.eat(&fence);
                styled("`", &escaped(self.until(&fence)))
            }
            "footnote" => format!(" ({})", self.argument()),
            "url" => format!("<{}>", self.plain_argument()),
            "href" => {
                let address = self.plain_argument();
                format!("[{}]({address})", self.argument())
            }
            "includegraphics" => {
                let options = self
                    .rest
                    .strip_prefix('[')
                    .and_then(|it| it.split_once(']'));
                let width = options.and_then(|(it, _)| {
                    it.split(',')
                        .find_map(|it| it.trim().strip_prefix("width="))
                });
                self.picture(width.unwrap_or_default())
            }
            "illustration" => {
                let width = format!("{}\\textwidth", self.plain_argument());
                format!("{}{}\n\n", self.picture(&width), self.argument())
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

    /// The letter that an accent goes on.
    fn letter(&mut self) -> String {
        self.rest = self.rest.trim_start_matches(' ');
        match self.rest.chars().next() {
            Some('{') => self.argument(),
            Some('\\') if self.eat("\\i") => "i".to_owned(),
            Some(letter) if letter.is_alphabetic() => {
                self.rest = &self.rest[letter.len_utf8()..];
                letter.to_string()
            }
            _ => String::new(),
        }
    }

    fn skip_arguments(&mut self, command: &str) -> String {
        let mut dropped = std::mem::take(&mut self.dropped);
        if command.ends_with("command") && self.eat("\\") {
            self.eat(command_name(self.rest));
        }
        while self.open_argument() {
            self.group();
        }
        dropped.insert(format!("\\{command}"));
        self.dropped = dropped;
        String::new()
    }

    fn picture(&mut self, width: &str) -> String {
        let wanted = self.plain_argument().trim_start_matches("./");
        let is_it = |name: &&String| *name == wanted || split_extension(name).0 == wanted;
        let Some(name) = self.pictures.iter().find(is_it) else {
            self.dropped.insert(format!("the picture {wanted}"));
            return String::new();
        };
        let (number, unit) = width.split_at(
            width
                .find(|it: char| !it.is_ascii_digit() && it != '.')
                .unwrap_or(0),
        );
        let width = match (number.parse::<f64>(), unit.trim()) {
            (Ok(share), "\\textwidth" | "\\linewidth") if share >= 0.01 => {
                format!("{{width={:.0}%}}", share * 100.0)
            }
            (Ok(length), "cm" | "mm" | "in") if length > 0.0 => format!("{{width={width}}}"),
            _ => String::new(),
        };
        format!("\n\n![](<{name}>){width}\n\n")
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
            other => {
                if !PLAIN_ENVIRONMENTS.split(' ').any(|known| known == other) {
                    self.dropped.insert(format!("\\begin{{{name}}}"));
                }
                if self.eat("[") {
                    self.until("]");
                }
                while matches!(other, "minipage" | "wrapfigure" | "subfigure")
                    && self.open_argument()
                {
                    self.until("}");
                }
            }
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
            let cells: Vec<_> = cells(row).map(convert).collect();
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

fn cells(row: &str) -> impl Iterator<Item = &str> {
    let mut is_escaped = false;
    row.split(move |letter| {
        let ends_cell = letter == '&' && !is_escaped;
        is_escaped = letter == '\\';
        ends_cell
    })
}

fn escaped(text: &str) -> String {
    let escape = |letter: char| {
        letter
            .is_ascii_punctuation()
            .then_some('\\')
            .into_iter()
            .chain([letter])
    };
    text.chars().flat_map(escape).collect()
}

fn unescaped(markdown: &str) -> String {
    let pieces: Vec<_> = markdown
        .split("\\\\")
        .map(|it| it.replace('\\', ""))
        .collect();
    pieces.join("\\")
}

fn styled(mark: &str, markdown: &str) -> String {
    match mark {
        _ if markdown.is_empty() => String::new(),
        "`" if markdown.contains('`') => format!("`` {} ``", unescaped(markdown)),
        "`" => format!("`{}`", unescaped(markdown)),
        _ => format!("{mark}{markdown}{mark}"),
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
            "Add *all* of $a_1, \\ldots, a_n$ now.\n\n![](<plan.png>){width=3cm}\n\n## Input\n\n\
             Print “`no_way`”:\n\n- one\n"
        );
        assert_eq!(Vec::from_iter(converted.dropped), ["\\odd"]);
    }

    #[test]
    fn what_tex_would_not_print_is_not_converted() {
        for hidden in [
            "% secret & \\\\\n",
            "\\begin{comment}\nsecret\n\n}\\end{comment}",
            "\\iffalse secret \\ifx\\a\\b secret \\else secret \\fi secret \\fi",
            "\\iftrue\\else secret\\fi",
            "\\ifjury secret\\fi",
            "\\todo[inline]{secret {too}}",
            "\\newcommand{\\x}[1]{secret}",
            "\\def\\x#1{secret}",
        ] {
            for tex in [
                "one {} two",
                "\\begin{tabular}{l}one {} two\\end{tabular}",
                "$one {} two$",
            ] {
                if tex.starts_with('$') && hidden.contains('{') {
                    continue;
                }
                let markdown = to_markdown(&tex.replace("{}", hidden), &[]).markdown;
                assert!(
                    markdown.contains("two") && !markdown.contains("secret"),
                    "{markdown}"
                );
            }
        }
        assert_eq!(
            to_markdown("\\verb|%| 5\\% \\iffalse a\\else b\\fi", &[]).markdown,
            "`%` 5\\%  b\n"
        );
    }

    #[test]
    fn symbols_and_accents_are_kept() {
        let tex = r#"\texttt{\textless\textgreater{}\textasciicircum\textbar\textbackslash\textasciitilde} \textless{} G\"odel caf\'{e} {\tt a\_b} \^{}"#;
        let converted = to_markdown(tex, &[]);
        assert_eq!(converted.markdown, "`<>^|\\~` \\< Gödel café `a_b` \\^\n");
        assert!(converted.dropped.is_empty());
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn any_text_is_converted(tex in r"(\\(begin|end)\{(tabular|itemize)\}|\\(emph|verb|item|iffalse|fi|def|tt|c|todo)|[{}$&%\\é\[ ]){0,200}") {
            prop_assert!(to_markdown(&tex, &[]).markdown.ends_with('\n'));
        }
    }
}
