//! What contestants must not read stays out of their statement.

use super::statement::{page, with_text};
use crate::support::{Folder, SUM_C};

#[test]
fn no_comment_reaches_the_page() {
    for text in [
        "One <!-- secret\n\nsecret --> two.",
        "One\n\n<!-- secret\n\n## secret\n\n```\nsecret\n-->\n\ntwo.",
        "- One\n\n      <!-- secret -->\n- two.",
        "One $a <!-- secret --> + b$ two.",
        "One\n[//]: # (secret)\ntwo.",
        "One <!— secret —> two.",
    ] {
        let html = page(&with_text(text), &[]);
        assert!(
            !html.contains("secret") && html.contains("One") && html.contains("two."),
            "{text}"
        );
    }
    assert!(page(&with_text("`<!-- code -->`"), &[]).contains("&lt;!-- code --&gt;"));
    let dir = with_text("<!-- a -->\nOne <!-- secret");
    dir.cairn(&["statement", "-o", "out.html"])
        .exits(2)
        .says("never closed")
        .says("statement.md:2:5");
}

#[test]
fn an_editorial_is_known_by_its_heading_in_other_languages() {
    for heading in [
        "Разбор",
        "题解",
        "解説",
        "풀이",
        "Lösung",
        "Solución",
        "Solution (jury only)",
        "Çözüm",
    ] {
        let dir = with_text(format!("Add them.\n\n## {heading}\n\nsecret\n"));
        assert!(!page(&dir, &[]).contains("secret"), "{heading}");
        assert!(page(&dir, &["--editorial"]).contains("secret"), "{heading}");
    }
}

#[test]
fn hidden_values_and_their_constraints_are_not_shown() {
    let manifest = "name = 'Guess'\nreference = 'a.c'\n[interactor]\nprogram = 'a.c'\n[input]\nlayout = 'n z'\n\
        constraints = ['1 <= z <= n <= 77', 'z % 13 = 1']\n";
    let dir = Folder::with(&[
        ("problem.toml", manifest),
        ("a.c", SUM_C),
        ("statement.md", "Guess."),
    ]);
    let statement = || dir.cairn(&["statement", "-o", "out.html"]);
    statement().exits(0).says("warning[hidden-not-stated]");
    assert!(dir.read("out.html").contains(">13<"));
    dir.write("problem.toml", format!("{manifest}hidden = ['z']\n"));
    statement().exits(0).never_says("warning");
    let html = dir.read("out.html");
    assert!(
        html.contains(">77<") && !html.contains(">13<") && !html.contains(">z<"),
        "{html}"
    );
    dir.edit("problem.toml", "['z']", "['y']");
    statement().exits(2).says("`y`");
}
