//! What all commands share: finding the problem, exit statuses, JSON, colour, pipes and help.

use std::fs::File;
use std::io;

use crate::support::{Folder, Run};

fn commands() -> Vec<String> {
    let help = Folder::new().cairn(&["--help"]).stdout;
    let list = help
        .split("Commands:\n")
        .nth(1)
        .unwrap()
        .split("\n\n")
        .next()
        .unwrap();
    let lines = list.lines().filter(|line| !line.starts_with("   "));
    let names = lines.filter_map(|line| line.split_whitespace().next());
    names
        .filter(|&name| name != "help")
        .map(str::to_owned)
        .collect()
}

#[test]
fn every_command_has_an_example_a_manual_section_and_completions() {
    let dir = Folder::new();
    let commands = commands();
    assert!(commands.len() >= 15, "{commands:?}");
    let page = dir.cairn(&["man"]);
    let reference =
        std::fs::read_to_string(crate::support::checkout().join("docs/commands.md")).unwrap();
    let scripts = ["bash", "zsh", "fish"].map(|shell| dir.cairn(&["completions", shell]));
    for command in &commands {
        let help = dir.cairn(&[command, "--help"]);
        let examples = help
            .exits(0)
            .says("Example")
            .stdout
            .split("Example")
            .last()
            .unwrap();
        assert!(examples.contains(&format!("cairn {command}")), "{help}");
        page.exits(0)
            .says(&format!("CAIRN {}", command.to_uppercase()));
        scripts
            .iter()
            .for_each(|script| _ = script.exits(0).says(command));
        assert!(
            reference.contains(&format!("## cairn {command}")),
            "docs/commands.md lacks {command}"
        );
        let flags = help
            .stdout
            .split_whitespace()
            .filter(|word| word.starts_with("--"));
        for flag in flags.map(|flag| flag.trim_end_matches(|c: char| !c.is_alphanumeric())) {
            assert!(
                reference.contains(flag),
                "docs/commands.md lacks {command} {flag}"
            );
        }
    }
}

#[test]
fn the_problem_is_found_above_and_through_c() {
    let dir = Folder::sum_problem("");
    dir.write("submissions/accepted/one.in", "1\n5\n");
    let below = ["-C", "submissions/accepted", "validate", "one.in"];
    dir.cairn(&below).exits(0).says("valid");
    dir.cairn(&["-C", "nowhere", "gen"])
        .exits(2)
        .says("cannot enter nowhere");
    Folder::new()
        .cairn(&["gen"])
        .exits(2)
        .says("no problem.toml")
        .says("cairn new");
}

#[test]
fn errors_are_one_json_document_too() {
    let dir = Folder::sum_problem("[limits]\ntme = 1\n");
    let document = dir.cairn(&["gen", "--json"]).exits(2).json();
    assert_eq!(document["status"], 2);
    let error = &document["errors"][0];
    assert_eq!(error["message"], "unknown key `tme`");
    assert_eq!(error["places"][0]["path"], "problem.toml");
    assert_eq!(error["places"][0]["line"], 15);

    for misuse in [
        &["--json", "gen", "--frobnicate"][..],
        &["gen", "--json", "-j", "0"],
        &["--json"],
    ] {
        assert_eq!(dir.cairn(misuse).exits(2).json()["status"], 2);
    }
}

#[test]
fn colour_is_for_terminals_unless_asked_for() {
    let dir = Folder::new();
    dir.cairn(&["gen"]).never_says("\x1b[");
    dir.cairn(&["gen", "--color", "always"]).says("\x1b[");
    let forced = || {
        let mut command = dir.command(&["gen"]);
        command.env("CLICOLOR_FORCE", "1").env_remove("NO_COLOR");
        command
    };
    Run::of(&mut forced()).says("\x1b[");
    Run::of(forced().env("NO_COLOR", "1")).never_says("\x1b[");
}

#[test]
fn a_closed_pipe_changes_nothing() {
    let dir = Folder::new();
    let cases = [
        (&["man"][..], 0),
        (&["--help"], 0),
        (&["gen"], 2),
        (&["gen", "--json"], 2),
    ];
    for (args, status) in cases {
        let (reader, writer) = io::pipe().unwrap();
        drop(reader);
        let mut command = dir.command(args);
        Run::of(command.stdout(writer.try_clone().unwrap()).stderr(writer)).exits(status);
    }
}

#[test]
fn output_that_is_lost_is_an_error() {
    let full = File::options().write(true).open("/dev/full").unwrap();
    let dir = Folder::new();
    Run::of(dir.command(&["man"]).stdout(full))
        .exits(3)
        .says("cannot write the result");
}
