//! `cairn statement`, and the forms of a statement that packages carry.

use crate::support::{Folder, Run, needs};
use cairn_problem::Problem;
use cairn_statement::Statement;

fn roads() -> Folder {
    Folder::copy_of("tests/fixtures/statement")
}

pub fn with_text(markdown: impl AsRef<[u8]>) -> Folder {
    let dir = Folder::sum_problem("[constants]\nMAX_N = 10\n");
    dir.write("statement.md", markdown);
    dir
}

pub fn page(dir: &Folder, flags: &[&str]) -> String {
    dir.cairn(&[&["statement", "-o", "out.html"], flags].concat())
        .exits(0);
    dir.read("out.html")
}

fn load(dir: &Folder) -> Statement {
    Statement::load(&Problem::load(dir.path()).unwrap()).unwrap()
}

#[track_caller]
fn assert_in_order(text: &str, parts: &[&str]) {
    let mut rest = text;
    for part in parts {
        let found = rest.split_once(part);
        rest = found.unwrap_or_else(|| panic!("no {part:?} in {rest}")).1;
    }
}

#[test]
fn the_page_joins_the_text_with_problem_toml() {
    let html = page(&roads(), &[]);
    let parts = [
        "<h1>Roads &amp; &lt;Rivers&gt; #1</h1>",
        "Time limit: 1.5 seconds · Memory limit: 64 MiB",
        "modulo 998244353",
        "src=\"data:image/png;base64,",
        "<mfrac>",
        "<h2>Input</h2>",
        "<h3>Details</h3>",
        "<h2>Output</h2>",
        "<h2>Constraints</h2>",
        "form a tree",
        "<h2>Scoring</h2>",
        ">30</td>",
        "Sample input 1",
        "2 1\n5 7\n",
        // No answer is written for this sample: the reference gave it.
        "2 towns\n",
        "<h2>Notes</h2>",
    ];
    assert_in_order(&html, &parts);
    for hidden in ["spoiler", "trap", "gives way"] {
        assert!(!html.contains(hidden), "{hidden}");
    }
}

#[test]
fn only_the_jurys_copy_has_the_editorial() {
    let dir = roads();
    let html = page(&dir, &["--editorial"]);
    assert_in_order(
        &html,
        &["<h2>Editorial</h2>", "spoiler of its own", "spoiler within"],
    );
    let statement = load(&dir);
    let polygon = statement.polygon_sections().into_iter().map(|part| part.1);
    let exported = [statement.kattis_tex()];
    assert!(
        polygon
            .chain(exported)
            .all(|text| !text.contains("spoiler"))
    );
}

#[test]
fn an_editorial_is_withheld_at_any_level_with_all_that_it_holds() {
    for text in [
        "story\n\n## Input\n\n### Solution\n\nspoiler\n\n## Output\n\nshown",
        "story\n\n## Editorial (jury only)\n\n### Notes\n\nspoiler\n\n## Output\n\nshown",
    ] {
        let statement = load(&with_text(text));
        let is_in_doubt = !text.contains("Editorial");
        assert_eq!(statement.warnings().len(), usize::from(is_in_doubt));
        let html = statement.html();
        assert!(
            html.contains("shown") && !html.contains("spoiler"),
            "{text}"
        );
    }
}

#[test]
fn a_changed_limit_reaches_the_statement() {
    let dir = roads();
    dir.edit("problem.toml", "MAX_N = 200000", "MAX_N = 5000");
    dir.edit("problem.toml", "1.5s", "3s");
    let parts = [
        "3 seconds",
        "<mn>5000</mn>",
        "n &lt;= 5000",
        "Constraints",
        "<mn>5000</mn>",
    ];
    assert_in_order(&page(&dir, &[]), &parts);
}

#[test]
fn constraints_are_typeset_from_their_meaning() {
    let parts = [
        r"$2 \le n \le 2 \cdot 10^{5}$",
        r"$1 \le q \le \lfloor n / 2 \rfloor + 1$",
        r"$n \bmod 2 = 0$",
        r"$0 \le \mathit{weight}_i < 998\,244\,353$",
        r"$\sum \mathit{weight}_i \le 10^{12}$",
        r"The values $\mathit{weight}_i$ are distinct",
        r"$1 \le |\mathit{name}| \le 10$",
        r"only the characters \texttt{\#}, \texttt{\_}, \texttt{a}",
        r"{small} & {30} & {$n \le 10$; $|{x_{1}}| \le 2.5$}",
        r"{all} & {70} & {None}",
    ];
    assert_in_order(&load(&roads()).kattis_tex(), &parts);
}

#[test]
fn tex_is_escaped_and_split_as_each_judge_wants() {
    let statement = load(&roads());
    let parts = [
        r"\problemname{Roads \& \textless{}Rivers\textgreater{} \#1}",
        r"\$5 or 10\% of a\_b \#1",
        r"$\le$ 3",
        r"\includegraphics[width=0.34\textwidth]{image-",
        r"$0 < y$",
        r"\section*{Input}",
        r"\section*{Constraints}",
    ];
    assert_in_order(&statement.kattis_tex(), &parts);
    assert_eq!(statement.images().len(), 2);
    assert_in_order(&statement.tex_losses().concat(), &["pond.svg"]);

    let sections = statement.polygon_sections();
    let names: Vec<_> = sections.iter().map(|section| section.0).collect();
    assert_eq!(
        names,
        ["name", "legend", "input", "output", "scoring", "notes"]
    );
    assert_in_order(
        &sections[2].1,
        &["The rest follows", r"\textbf{Constraints}"],
    );
}

#[test]
fn text_after_a_leading_comment_or_break_is_still_markdown() {
    let dir = with_text(
        "<!-- a
note --> **one**

<br>
**two**
",
    );
    let html = page(&dir, &[]);
    assert_in_order(&html, &["<strong>one</strong>", "<strong>two</strong>"]);
    assert!(!html.contains("note --"));
}

#[test]
fn a_title_is_never_taken_for_an_editorial() {
    let dir = with_text(
        "# Editorial Board

the story
",
    );
    dir.edit("problem.toml", "\"Sum\"", "\"Editorial Board\"");
    assert_in_order(&page(&dir, &[]), &["the story"]);
}

#[test]
fn the_setters_text_stays_text() {
    let dir = with_text(
        "<script>alert(1)</script>\n\n<img src=x onerror=alert(1)> [x](javascript:alert(1))\n\n\
         $\\text{<script>}$ $\\operatorname{<script>}$ $\\text{\" onclick=\"x}$\n\n\
         $\\input{secret}$ $\\text{\\input{secret}}$ \\input{secret} $\\def\\x{1}$\n",
    );
    let statement = load(&dir);
    let html = statement.html();
    assert!(html.contains("&lt;script&gt;alert(1)"));
    for markup in ["<script", "<img", "href", "\" onclick"] {
        assert!(!html.contains(markup), "{markup}");
    }
    let tex = statement.kattis_tex();
    assert!(!tex.contains("\\input") && !tex.contains("\\def"), "{tex}");
}

#[test]
fn a_statement_gives_the_same_page_however_it_was_saved() {
    let text = "Café $n$\nand more\n\n## Input\n\n```\na\nb\n```\n";
    let windows = format!("\u{feff}{}", text.trim_end().replace('\n', "\r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let clean = load(&with_text(text)).html();
    assert_eq!(load(&with_text(windows)).html(), clean);
    assert_eq!(load(&with_text(utf16)).html(), clean);
    let pasted = text.replace(' ', "\u{a0}").replace('\n', "  \n");
    assert_eq!(load(&with_text(pasted)).html(), clean);
}

#[test]
fn slips_are_pointed_at_and_leave_the_old_file() {
    let outside = Folder::with(&[("far.svg", "<svg/>")]);
    let far = format!("\n![x]({})", outside.join("far.svg").display());
    let deep = format!("\n{} x", ">".repeat(10_000));
    for (text, message) in [
        ("\nup to {{MAX_M}}", "did you mean `MAX_N`?"),
        ("\n$n \\le {{LIMIT}}$", "there is no constant `LIMIT`"),
        ("\n![x](gone.png)", "there is no such file"),
        ("\n![x](problem.toml)", "not a PNG"),
        (
            "\n![x](https://example.org/a.png)",
            "must not need the network",
        ),
        (&far, "outside the problem's folder"),
        (&deep, "may nest only"),
    ] {
        let dir = with_text(text);
        dir.write("out.html", "old");
        let run = dir.cairn(&["statement", "-o", "out.html"]);
        run.exits(2).says("statement.md:2:").says(message);
        assert_eq!(dir.read("out.html"), "old");
    }
}

#[test]
fn a_bad_formula_is_a_warning_and_is_shown_as_written() {
    let dir = with_text("So $\\nosuch x$ and $50%$.");
    let run = dir.cairn(&["statement", "-o", "out.html"]);
    run.exits(0).says("statement.md:1:4").says("write `\\%`");
    assert!(dir.read("out.html").contains("<code>\\nosuch x</code>"));
}

#[test]
fn the_output_is_never_a_source_file() {
    let dir = with_text("mine");
    let run = dir.cairn(&["statement", "-o", "statement.md"]);
    run.exits(2).says(".html or .pdf");
    assert_eq!(dir.read("statement.md"), "mine");
}

#[test]
fn an_interactive_sample_shows_its_dialogue_and_not_its_input() {
    let dir = Folder::sum_problem(
        "[interactor]\nprogram = \"submissions/accepted/sum.c\"\n\
         [[sample]]\ninput = \"1\\n77\\n\"\ntranscript = \"<1\\n<go\\n>? 5\\n<low\\n\"\n",
    );
    let problem = Problem::load(dir.path()).unwrap();
    let html = load(&dir).with_samples(&problem, &[]).html();
    let parts = [
        "You write",
        "\"judge\"",
        "1\ngo\n",
        "\"solution\"",
        "? 5\n",
        "low",
    ];
    assert_in_order(&html, &parts);
    assert!(!html.contains("77"));
}

fn contest() -> Folder {
    let dir = roads();
    for (name, bytes) in with_text("Add them up.").files(".") {
        dir.write(format!("more/sum/{name}"), bytes);
    }
    dir.write(
        "contest.toml",
        "name = \"Spring Cup\"\nproblems = [\".\", \"more/*\"]\n",
    );
    dir
}

#[test]
fn the_booklet_has_every_problem_or_is_not_written() {
    let dir = contest();
    let parts = [
        "<h1>Spring Cup</h1>",
        "#problem-2",
        "<h1>A. Roads",
        "<h1>B. ",
        "Add them up.",
    ];
    assert_in_order(&page(&dir, &["--all"]), &parts);
    dir.write("more/sum/statement.md", "{{NOTHING}}");
    let run = dir.cairn(&["statement", "--all", "-o", "short.html"]);
    run.exits(2).says("more/sum");
    assert!(!dir.exists("short.html"));
}

#[test]
fn a_pdf_is_the_same_bytes_each_time() {
    if !needs("typst") {
        return;
    }
    let dir = contest();
    let [first, second] = ["1.pdf", "2.PDF"].map(|name| {
        let run = dir.cairn(&["statement", "--all", "--editorial", "-o", name]);
        run.exits(0).never_says("cannot be typeset");
        std::fs::read(dir.join(name)).unwrap()
    });
    assert!(first.starts_with(b"%PDF") && first == second);
}

#[test]
fn typst_syntax_in_the_text_is_not_run() {
    if !needs("typst") {
        return;
    }
    let text = "#panic() \"] #panic() \\\" `\")#panic()` $\\text{\")#panic()} \\#panic() ; , ( ]$";
    assert!(load(&with_text(text)).pdf().unwrap().starts_with(b"%PDF"));
}

#[test]
fn empty_parts_of_a_formula_do_not_stop_the_pdf() {
    if !needs("typst") {
        return;
    }
    let text = r"$\mathbb{\text{}}$ $x^{\begin{aligned}\end{aligned}}$ $\frac{}{}$";
    assert!(load(&with_text(text)).pdf().unwrap().starts_with(b"%PDF"));
}

#[test]
fn a_pdf_without_typst_says_what_to_install() {
    let dir = with_text("text");
    let mut command = dir.command(&["statement", "-o", "out.pdf"]);
    let run = Run::of(command.env("PATH", dir.path()));
    run.exits(3).says("needs the `typst` program");
}
