use super::sum_with;
use crate::support::Folder;

const SAMPLE: &str = "[[sample]]\ninput = \"1\\n2\\n\"\n";

fn tiny_problem() -> Folder {
    let dir = Folder::sum_problem(SAMPLE);
    dir.edit("problem.toml", "n <= 10", "n <= 1");
    dir
}

#[test]
fn the_page_stands_alone_and_users_text_stays_text() {
    let dir = tiny_problem();
    dir.edit("problem.toml", "\"Sum\"", "\"</title><script>\"");
    dir.write(
        "submissions/wrong_answer/<script>.c",
        sum_with(r#"puts("\"><script>");"#),
    );
    dir.cairn(&["report", "-o", "out/page.html"])
        .exits(0)
        .says("out/page.html");
    let page = dir.read("out/page.html");
    for part in [
        "Solutions against tests",
        "Running times",
        "Bounds",
        "Answers",
        "Mutants",
    ] {
        assert!(page.contains(&format!("<h2>{part}</h2>")), "{part}");
    }
    assert!(page.contains("wrong_answer/&lt;script&gt;.c"));
    for outside in ["<script", "src=", "url(", "<link", "http:", "https:"] {
        assert!(!page.contains(outside), "{outside}");
    }
}

#[test]
fn a_broken_problem_has_its_place_in_the_contests_page() {
    let dir = Folder::with(&[
        ("contest.toml", "problems = [\"a\", \"b\"]"),
        ("b/problem.toml", "nmae = 1"),
    ]);
    for (name, bytes) in tiny_problem().files("") {
        dir.write(format!("a/{name}"), bytes);
    }
    dir.cairn(&["report", "--all", "--mutants=0", "-o", "page.html"])
        .exits(2);
    let page = dir.read("page.html");
    assert!(page.contains("A. Sum") && page.contains("nmae"));
}
