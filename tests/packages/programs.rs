//! Exported checkers, interactors and validators, built and called as their judges would.

use std::fs::File;
use std::process::Command;

use crate::support::{Folder, Run, SUM_C, SUM_TOML, needs};
use cairn_checker::{Comparison, Mode};

const PROTOCOLS: [&str; 3] = ["testlib", "kattis", "cms"];
const TESTS: &str = "[[suite]]\nname = \"any\"\n[[subtask]]\nname = \"all\"\npoints = 8\n";

fn problem(extra: &str) -> Folder {
    let dir = Folder::copy_of("tests/fixtures/packages");
    dir.write("problem.toml", format!("{SUM_TOML}{TESTS}{extra}"));
    dir.write("submissions/accepted/sum.c", SUM_C);
    dir.write("input", "2\n3 4\n");
    dir.write("answer", "7\n");
    dir
}

pub fn shell(dir: &Folder, script: &str) -> Run {
    Run::of(
        Command::new("sh")
            .args(["-c", script])
            .current_dir(dir.path()),
    )
}

/// The share of the score that a judge would read from a program; `None` for a judge error.
fn share(dir: &Folder, format: &str, is_interactive: bool) -> Option<f64> {
    let run = shell(
        dir,
        match (format, is_interactive) {
            ("kattis", _) => {
                "rm -rf feedback; mkdir feedback; \
                 out/output_validators/validator/run input answer feedback/ worth=8 <output"
            }
            ("polygon", false) => "./program input output answer",
            ("polygon", true) => "./program input log answer <output",
            (_, false) => "out/check/checker input answer output",
            (_, true) => {
                "rm -f from to; mkfifo from to; timeout 60 sh -c 'cat output <to >from' & \
                 timeout 60 out/check/manager from to <input"
            }
        },
    );
    let number = |text: &str| text.split_whitespace().find_map(|it| it.parse().ok());
    match (format, run.status) {
        ("kattis", 42) => number(&dir.read("feedback/score.txt")).map(|it: f64| it / 8.0),
        ("kattis", 43) | ("polygon", 1) => Some(0.0),
        ("polygon", 0) => Some(1.0),
        ("polygon", 7) => number(&run.stderr).map(|percent| percent / 100.0),
        ("cms", 0) => number(&run.stdout),
        _ => None,
    }
}

fn check_every_protocol(role: &str, format: &str) {
    for protocol in PROTOCOLS {
        let dir = problem(&format!(
            "[{role}]\nprogram = \"{role}.c {protocol}\"\nprotocol = \"{protocol}\"\n"
        ));
        dir.cairn(&["export", format, "-o", "out"]).exits(0);
        let build = match (format, role) {
            ("kattis", _) => "cd out/output_validators/validator && ./build",
            ("polygon", "checker") => "cc -o program out/files/check.c",
            ("polygon", _) => "c++ -o program -x c++ out/files/interactor.c",
            _ => "true",
        };
        shell(&dir, build).exits(0);
        for (output, expected) in [(7, Some(1.0)), (8, Some(0.5)), (9, Some(0.0)), (-1, None)] {
            dir.write("output", format!("{output}\n"));
            let got = share(&dir, format, role == "interactor");
            assert_eq!(got, expected, "a {protocol} {role} on {output}");
        }
    }
}

#[test]
fn kattis_can_call_a_program_of_any_protocol() {
    check_every_protocol("checker", "kattis");
    check_every_protocol("interactor", "kattis");
}

#[test]
fn polygon_can_call_a_program_of_any_protocol() {
    check_every_protocol("checker", "polygon");
    if needs("c++") {
        check_every_protocol("interactor", "polygon");
    }
}

#[test]
fn cms_can_call_a_program_of_any_protocol() {
    if needs("typst") {
        check_every_protocol("checker", "cms");
        check_every_protocol("interactor", "cms");
    }
}

#[test]
fn a_checker_reads_the_interactors_log() {
    if !needs("python3") {
        return;
    }
    let dir = problem(
        "[constants]\nBONUS = 5\n[interactor]\nprogram = \"relay.py\"\n\
         [checker]\nprogram = \"checker.c testlib\"\n",
    );
    dir.write("amount.py", "import os\nBONUS = int(os.environ['BONUS'])\n");
    dir.write(
        "relay.py",
        "import sys\nfrom amount import BONUS\nprint(open(sys.argv[1]).read(), flush=True)\n\
         print(int(input()) + BONUS, file=open(sys.argv[2], 'w'))\n",
    );
    dir.cairn(&["export", "kattis", "-o", "out"]).exits(0);
    shell(&dir, "cd out/output_validators/validator && ./build").exits(0);
    for (output, expected) in [("2", Some(1.0)), ("7", Some(0.0)), ("no number", None)] {
        dir.write("output", output);
        assert_eq!(share(&dir, "kattis", true), expected, "on {output}");
    }
}

#[test]
fn an_outside_validator_exits_as_kattis_wants() {
    let dir = problem("");
    dir.edit(
        "problem.toml",
        "[input]",
        "[input]\nvalidator = \"short.c 10\"",
    );
    dir.write(
        "short.c",
        "#include \"report.h\"\nint main(int argc, char **argv) { return argc != 2 || number_in(stdin) > atoi(argv[1]); }\n",
    );
    dir.cairn(&["export", "kattis", "-o", "out"]).exits(0);
    let script = "cd out/input_validators/short && ./build && \
                  for n in 10 11; do echo $n | ./run --group all; echo $?; done";
    assert_eq!(shell(&dir, script).stdout, "42\n43\n");
}

#[test]
fn an_emitted_comparison_agrees_with_cairns() {
    if !needs("typst") || !needs("c++") {
        return;
    }
    const WORDS: [&str; 12] = [
        "1", "1.0", "1.05", "+1.2", "10e-1", "1e", "0x1", "nan", "1e999", "yes", "YES", "\0",
    ];
    const GAPS: [&str; 8] = [" ", " ", " ", "\n", "\n", "\r\n", "\n\n", "\x0b"];
    let mut state = 1u64;
    let mut below = |bound: usize| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1);
        (state >> 33) as usize % bound
    };
    let dir = problem("");
    for (mode, keys) in [
        (Mode::Tokens, ""),
        (Mode::Lines, "ignore_case = true"),
        (Mode::Exact, "absolute_tolerance = 0.1"),
        (Mode::Unordered, "relative_tolerance = 0.1"),
    ] {
        let checker = format!("[checker]\ncompare = \"{mode}\"\n{keys}\n");
        dir.write("problem.toml", format!("{SUM_TOML}{TESTS}{checker}"));
        dir.cairn(&["export", "cms", "-o", "out"]).exits(0);
        let mut ours = Comparison::default();
        ours.mode = mode;
        ours.ignore_case = keys.starts_with("ignore");
        ours.absolute_tolerance = keys.starts_with("absolute").then_some(0.1);
        ours.relative_tolerance = keys.starts_with("relative").then_some(0.1);

        let mut accepted = 0;
        for _ in 0..100 {
            let mut piece = |place: usize| [WORDS[below(12)], GAPS[below(8)]][place % 2];
            let answer: Vec<_> = (0..6).map(&mut piece).collect();
            let replacements: Vec<_> = (0..6).map(piece).collect();
            let (mut output, place) = (answer.clone(), below(6));
            match below(5) {
                0 => output.swap(0, 2),
                1 => output[place] = "",
                _ => output[place] = replacements[place],
            }
            let (output, answer) = (output.concat(), answer.concat());
            dir.write("output", &output);
            dir.write("answer", &answer);
            let expected = ours.compare(output.as_bytes(), File::open(dir.join("answer")).unwrap());
            let is_right = expected.unwrap().is_accepted();
            let is_accepted = share(&dir, "cms", false) == Some(1.0);
            assert_eq!(is_accepted, is_right, "{mode}: {output:?} for {answer:?}");
            accepted += usize::from(is_right);
        }
        assert!((5..95).contains(&accepted), "{mode} accepts {accepted}");
    }
}
