//! Links, huge files, too little memory and odd orders get a clear word.

use std::fs::File;
use std::os::unix::fs::symlink;
use std::process::Command;

use crate::support::{Folder, Run};

const SAMPLE: &str = "[[sample]]\ninput = \"1\\n5\\n\"\n";

#[test]
fn a_lock_that_is_a_link_is_written_through_unless_it_dangles() {
    let dir = Folder::sum_problem(SAMPLE);
    dir.cairn(&["gen"]).exits(0);
    dir.write("locks/sum.lock", dir.read("problem.lock"));
    dir.remove("problem.lock");
    symlink("locks/sum.lock", dir.join("problem.lock")).unwrap();
    dir.write("cases/new.in", "1\n7\n");
    dir.cairn(&["gen"]).exits(0);
    assert!(dir.join("problem.lock").is_symlink());
    assert!(dir.read("locks/sum.lock").contains("cases-new"));
    dir.remove("locks");
    dir.cairn(&["gen"])
        .exits(2)
        .says("problem.lock is a dangling link: there is no locks/sum.lock");
    assert!(dir.join("problem.lock").is_symlink());
}

#[test]
fn a_case_beyond_the_limit_is_refused_unread_and_one_beyond_memory_is_no_abort() {
    let dir = Folder::sum_problem(SAMPLE);
    dir.write("cases/huge.in", "");
    let huge = File::options()
        .write(true)
        .open(dir.join("cases/huge.in"))
        .unwrap();
    // It is all a hole, and reading it would take hours.
    huge.set_len(1 << 40).unwrap();
    dir.cairn(&["gen"])
        .exits(2)
        .says("huge.in is larger than the limit of 2048 MiB");
    huge.set_len(2 << 30).unwrap();
    let script = "ulimit -v 1500000; exec \"$0\" validate cases/huge.in --json -j1";
    let mut shell = Command::new("sh");
    let run = Run::of(
        shell
            .args(["-c", script, env!("CARGO_BIN_EXE_cairn")])
            .current_dir(dir.path()),
    );
    assert_eq!(run.exits(3).json()["errors"][0]["name"], "out-of-memory");
}

#[test]
fn a_glob_that_puts_ten_before_nine_gets_a_warning_and_keeps_its_labels() {
    let dir = Folder::with(&[("contest.toml", "problems = ['p*']\n")]);
    for name in ["p9", "p10"] {
        dir.write(
            format!("{name}/problem.toml"),
            "name = 'P'\n[input]\n[[sample]]\ninput = '1'\nanswer = 1\n",
        );
    }
    let run = dir.cairn(&["gen", "--all"]);
    run.exits(0)
        .says("this glob puts p10 before p9")
        .says("A  p10");
    dir.write("contest.toml", "problems = ['p9', 'p*']\n");
    dir.cairn(&["gen", "--all"]).exits(0).never_says("warning");
}
