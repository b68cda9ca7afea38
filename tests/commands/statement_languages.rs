//! Translations, and a contest's own look.

use super::statement::{page, with_text};
use crate::support::{Folder, Run, needs};

fn translated() -> Folder {
    let dir = with_text("Add them.\n\n## Input\n\nNumbers.\n");
    dir.write("statement.ru.md", "# Сумма\n\nСложите.\n");
    let tables =
        "[[sample]]\ninput = \"1\\n5\\n\"\n[[suite]]\nname = 'any'\n[checker]\ntolerance = 1e-6\n";
    dir.write("problem.toml", dir.read("problem.toml") + tables);
    dir
}

#[test]
fn a_translation_has_its_title_headings_and_sentences() {
    let dir = translated();
    dir.cairn(&["statement", "-o", "out.html"])
        .exits(0)
        .says("statement.ru.md is not used");
    assert!(
        dir.read("out.html")
            .contains("absolute or relative error is at most")
    );
    let html = page(&dir, &["--lang", "ru"]);
    for text in [
        "lang=\"ru\"",
        "<h1>Сумма</h1>",
        "<h2>Ограничения</h2>",
        "погрешность",
    ] {
        assert!(html.contains(text), "{text}");
    }
    dir.cairn(&["statement", "--lang", "de", "-o", "out.html"])
        .exits(2)
        .says("no statement.de.md");
    dir.cairn(&["export", "kattis-2025", "-o", "out"]).exits(0);
    assert!(
        dir.read("out/statement/problem.ru.tex")
            .contains("Сложите.")
    );
    assert!(dir.read("out/problem.yaml").contains("ru: Сумма"));
}

#[test]
fn a_user_adds_a_language_and_is_told_of_slips() {
    let dir = translated();
    dir.write("statement.nl.md", "Tel op.\n");
    let dutch = || dir.cairn(&["statement", "--lang", "nl", "-o", "out.html"]);
    dutch().exits(0).says("warning[no-phrases]");
    dir.write(
        "phrases.nl.toml",
        &dir.cairn(&["statement", "--phrases"]).exits(0).stdout,
    );
    dir.edit(
        "phrases.nl.toml",
        "= \"Time limit: {0}\"",
        "= \"Tijdslimiet: {0}\"",
    );
    dutch().exits(0).never_says("warning");
    assert!(dir.read("out.html").contains("Tijdslimiet: "));
    dir.edit("phrases.nl.toml", "Tijdslimiet: {0}", "Tijdslimiet");
    dutch().exits(2).says("would lose a value");
}

#[test]
fn only_the_samples_are_built() {
    let dir = translated();
    dir.edit(
        "problem.toml",
        "name = 'any'",
        "name = 'any'\ngenerator = 'fails.sh'",
    );
    dir.write("fails.sh", "exit 1");
    assert!(page(&dir, &[]).contains("Sample output 1"));
    assert!(!dir.exists("data"));
}

#[test]
fn a_contest_has_its_date_logo_and_template() {
    let dir = translated();
    dir.write(
        "logo.svg",
        "<svg xmlns='http://www.w3.org/2000/svg' width='9' height='9'/>",
    );
    dir.write("statement.md", "![a](logo.svg){width=40%}\n");
    dir.write(
        "look.typ",
        "#assert.eq(date, \"2031-05-06\")\n#set page(paper: \"us-letter\")\n",
    );
    dir.write(
        "contest.toml",
        "problems = ['.']\ndate = 2031-05-06\nlogo = 'logo.svg'\ntemplate = 'look.typ'\n",
    );
    let html = page(&dir, &["--all"]);
    assert!(
        html.contains("2031-05-06") && html.contains("width: 280px"),
        "no date or no width"
    );
    assert_eq!(html.matches("<img").count(), 2);
    if needs("typst") {
        dir.cairn(&["statement", "--all", "-o", "out.pdf"]).exits(0);
        dir.cairn(&["statement", "--date", "never", "-o", "out.pdf"])
            .exits(2)
            .says("look.typ:1:");
    }
    dir.edit("statement.md", "40%", "wide");
    dir.cairn(&["statement", "-o", "out.html"])
        .exits(2)
        .says("this image's width");
}

#[test]
fn a_character_that_no_font_has_is_an_error() {
    if needs("typst") {
        let dir = with_text("합을 출력하시오.\n");
        let mut command = dir.command(&["statement", "-o", "out.pdf"]);
        command
            .env("TYPST_IGNORE_SYSTEM_FONTS", "true")
            .env_remove("TYPST_FONT_PATHS");
        Run::of(&mut command)
            .exits(3)
            .says("합 (U+D569)")
            .says("fonts-noto-cjk");
        assert!(!dir.exists("out.pdf"));
    }
}
