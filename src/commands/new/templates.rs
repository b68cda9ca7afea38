//! The files of each kind of new problem.

use cairn_problem::Diagnostic;
use serde_json::json;

use super::Kind;
use super::language::{Language, Solutions};

pub struct Template {
    pub path: String,
    pub purpose: &'static str,
    pub text: String,
}

fn file(path: impl Into<String>, purpose: &'static str, text: impl Into<String>) -> Template {
    Template {
        path: path.into(),
        purpose,
        text: text.into(),
    }
}

/// What differs between the kinds.
struct Parts {
    manifest: String,
    statement: &'static str,
    solution: &'static str,
    /// The folder and the stem of the solution with a mistake.
    wrong: &'static str,
    /// What is replaced in the reference to make it, and by what.
    mistake: (&'static str, &'static str),
    more: Vec<Template>,
}

pub fn of(kind: Kind, title: &str, language: Language) -> Result<Vec<Template>, Diagnostic> {
    let Solutions {
        extension,
        batch,
        interactive,
    } = language.solutions();
    let jury = language.jury_extension();
    let in_jury_language = |c, python| if jury == "py" { python } else { c };
    let mut parts = Parts {
        manifest: include_str!("problem.toml.in").to_owned(),
        statement: include_str!("statement.md"),
        solution: batch,
        wrong: "wrong_answer/starts_at_zero",
        mistake: ("-1000000000", "0"),
        more: Vec::new(),
    };
    match kind {
        Kind::Batch => {}
        Kind::Contest => return contest(title, language),
        Kind::Subtasks => {
            parts.manifest += include_str!("subtasks/tables.toml.in");
            parts.wrong = "partially_accepted/starts_at_zero";
        }
        Kind::Checker => {
            parts.manifest += include_str!("checker/tables.toml.in");
            parts.statement = include_str!("checker/statement.md");
            let checker = in_jury_language(
                include_str!("checker/checker.c"),
                include_str!("checker/checker.py"),
            );
            parts.more = vec![
                file(
                    format!("checker.{jury}"),
                    "decides whether an output is right",
                    checker,
                ),
                file(
                    "checks/right-output/middle.in",
                    "an input, with",
                    "3\n4 9 -2\n",
                ),
                file(
                    "checks/right-output/middle.out",
                    "an output that must pass",
                    "4\n",
                ),
                file(
                    "checks/wrong-output/least.in",
                    "an input, with",
                    "3\n4 9 -2\n",
                ),
                file(
                    "checks/wrong-output/least.out",
                    "an output that must not",
                    "-2\n",
                ),
            ];
        }
        Kind::Interactive => {
            parts.manifest = include_str!("interactive/problem.toml.in").to_owned();
            parts.statement = include_str!("interactive/statement.md");
            (parts.solution, parts.wrong) = (interactive, "wrong_answer/skips_a_number");
            parts.mistake = ("guess + 1", "guess + 2");
            let interactor = in_jury_language(
                include_str!("interactive/interactor.c"),
                include_str!("interactive/interactor.py"),
            );
            parts.more = vec![file(
                format!("interactor.{jury}"),
                "talks to a solution",
                interactor,
            )];
        }
        Kind::Grader => add_grader(&mut parts, language)?,
    }
    let reference = format!("submissions/accepted/solution.{extension}");
    let wrong = format!("submissions/{}.{extension}", parts.wrong);
    let manifest = (parts.manifest.replace("{reference}", &reference))
        .replace("{wrong}", &wrong)
        .replace("{jury}", jury)
        .replace("{name}", &quoted(title));
    let with_mistake = parts.solution.replace(parts.mistake.0, parts.mistake.1);
    let mut files = vec![
        file("problem.toml", "the input and the tests", manifest),
        file("statement.md", "the task in words", parts.statement),
        file(reference, "writes the answers", parts.solution),
        file(wrong, "the tests must catch it", with_mistake),
    ];
    files.extend(parts.more);
    files.extend([
        file(".gitignore", "the lock pins data/", "/.cairn/\n/data/\n"),
        file(
            ".gitattributes",
            "tests keep their line ends",
            "data/** -text\ncases/** -text\nchecks/** -text\n",
        ),
    ]);
    Ok(files)
}

fn add_grader(parts: &mut Parts, language: Language) -> Result<(), Diagnostic> {
    let grader = language.grader().ok_or_else(|| {
        Diagnostic::usage("there is no template of a grader in that language")
            .help("choose c, cpp, java, python, pypy or rust with --language")
    })?;
    let name = format!("grader.{}", grader.extension);
    let tables = include_str!("grader/tables.toml.in").replace("{language}", grader.id);
    parts.manifest += &tables.replace("{grader}", &format!("grader/{name}"));
    (parts.statement, parts.solution) = (include_str!("grader/statement.md"), grader.solution);
    for (folder, purpose) in [
        ("grader", "built with each solution"),
        ("attachments", "a copy for contestants"),
    ] {
        parts
            .more
            .push(file(format!("{folder}/{name}"), purpose, grader.grader));
        parts.more.extend(
            grader
                .header
                .map(|it| file(format!("{folder}/largest.h"), purpose, it)),
        );
    }
    Ok(())
}

fn contest(title: &str, language: Language) -> Result<Vec<Template>, Diagnostic> {
    let manifest = format!(
        "format = 1\nname = {}\n\n# In the order of their names. `cairn new problems/NAME` adds one.\nproblems = [\"problems/*\"]\n",
        quoted(title)
    );
    let first = of(Kind::Batch, "Largest", language)?.into_iter();
    let first = first.map(|it| file(format!("problems/largest/{}", it.path), it.purpose, it.text));
    let contest = file("contest.toml", "the name and the problems", manifest);
    Ok([contest].into_iter().chain(first).collect())
}

/// A JSON string is a TOML string too.
fn quoted(text: &str) -> String {
    json!(text).to_string()
}
