//! Past a stated limit, the refusal is clear and needs little time or memory.

use std::process::Command;

use crate::support::{Folder, Run, SUM_C};

const SMALL: &str = "1 <= n <= 5";

/// `cairn gen` with 20 s of CPU time and 2 GB of address space.
fn capped(layout: &str, constraints: &[&str], rest: &str) -> Run {
    let manifest = format!(
        "name = 'x'\nreference = 'x.c'\n[input]\nlayout = '''\n{layout}\n'''\nconstraints = {constraints:?}\n{rest}"
    );
    let dir = Folder::with(&[("problem.toml", &manifest), ("x.c", SUM_C)]);
    let script = r#"ulimit -t 20 && ulimit -v 2000000 && exec "$0" -j1 gen"#;
    let mut shell = Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_cairn")]);
    Run::of(shell.current_dir(dir.path()))
}

fn nested(depth: usize) -> String {
    let blocks = (0..depth).map(|level| format!("{:level$}repeat n:\n", ""));
    format!("n\n{}{:depth$}x", blocks.collect::<String>(), "")
}

#[test]
fn on_the_description() {
    let brackets = format!("{}5{}", "(".repeat(100_000), ")".repeat(100_000));
    for (bound, says) in [
        (brackets, "more than 32 deep"),
        ("1+".repeat(100_000) + "5", "more than 500 terms"),
        ("9^9^9^9".to_owned(), "too many digits"),
        ("1e999999999".to_owned(), "too many digits"),
    ] {
        capped("n", &[&format!("1 <= n <= {bound}")], "")
            .exits(2)
            .says(says);
    }
    capped(&nested(500), &[SMALL], "")
        .exits(2)
        .says("more than 32 deep");
    capped("n", &[SMALL], &"#".repeat(2 << 20))
        .exits(2)
        .says("limit of 1 MiB");
}

#[test]
fn on_the_tests() {
    let suite = "[[suite]]\nname = 'a'\n";
    let many = format!("{suite}count = 1000000000");
    capped("n", &[SMALL], &many)
        .exits(2)
        .says("at most 100000 tests");
    let all = format!("{suite}exhaustive = true");
    capped("n", &["1 <= n <= 10^18"], &all)
        .exits(2)
        .says("more than 10000");
    for (layout, size) in [
        ("n\nx[n]", "1 <= n <= 10^12"),
        ("n\nx[2^n]", "1 <= n <= 100"),
        ("n\nrepeat n:\n x x2", "n = 2*10^8"),
        (&nested(30), "n = 100"),
    ] {
        let values = if layout.contains("x2") {
            "0 <= x, x2 <= 1"
        } else {
            "0 <= x <= 1"
        };
        capped(layout, &[size, values], "")
            .exits(2)
            .says("200000000 values");
    }
}

#[test]
fn a_chain_may_run_through_every_variable() {
    let names: Vec<_> = (0..100).map(|number| format!("v{number}")).collect();
    let chain = format!("0 <= {} <= 10^9", names.join(" < "));
    capped(&names.join(" "), &[&chain], "[auto]\ncount = 1").exits(0);
}
