//! Nothing is lost: hand-made files, failures, kills, full disks, concurrent runs and damaged caches.

use std::fs::{self, File};
use std::os::unix::fs::symlink;
use std::process::{Command, Stdio};
use std::thread;
use std::time::Instant;

use crate::support::{Folder, Run};

const SOLUTION: &str = "submissions/accepted/sum.c";

fn generated(count: usize) -> Folder {
    let dir = Folder::sum_problem(&format!("[[suite]]\nname = \"any\"\ncount = {count}\n"));
    dir.edit("problem.toml", "name = \"Sum\"", "name = \"Sum\"\nseed = 1");
    dir.cairn(&["gen"]).exits(0);
    dir
}

fn set_seed(dir: &Folder, seed: usize) {
    let text = dir.read("problem.toml");
    let line = text.lines().find(|line| line.starts_with("seed")).unwrap();
    dir.edit("problem.toml", line, &format!("seed = {seed}"));
}

#[test]
fn work_done_by_hand_in_data_needs_force_to_go() {
    let dir = generated(2);
    let clean = dir.files("data");
    let same_size = dir
        .read("data/secret/any-01.in")
        .replace(|c: char| c.is_ascii_digit(), "x");
    for (name, text) in [
        ("data/secret/mine.in", "1\n1\n"),
        ("data/secret/any-01.in", &same_size),
    ] {
        dir.write(name, text);
        for cache_is_gone in [false, true] {
            if cache_is_gone {
                dir.remove(".cairn");
            }
            dir.cairn(&["gen"])
                .exits(1)
                .says(name)
                .says("cases/")
                .says("--force");
            assert_eq!(dir.read(name), text);
        }
        dir.cairn(&["gen", "--force"]).exits(0);
        assert_eq!(dir.files("data"), clean);
    }
}

#[test]
fn hidden_files_in_data_stay_and_missing_tests_come_back() {
    let dir = generated(2);
    dir.write("data/secret/.DS_Store", "litter");
    dir.remove("data/secret/any-02.ans");
    dir.cairn(&["gen"]).exits(0);
    assert_eq!(dir.read("data/secret/.DS_Store"), "litter");
    dir.cairn(&["gen", "--check"]).exits(0);
}

#[test]
fn rewritten_line_ends_are_called_that() {
    let dir = generated(2);
    for name in dir
        .files("data")
        .keys()
        .map(|name| format!("data/{name}"))
        .chain(["problem.lock".to_owned()])
    {
        dir.edit(&name, "\n", "\r\n");
    }
    for args in [&["gen"][..], &["gen", "--check"]] {
        dir.cairn(args)
            .exits(1)
            .says("only line ends differ")
            .says(".gitattributes");
    }
}

#[test]
fn a_written_answer_is_kept_only_if_the_checker_agrees() {
    let dir = Folder::sum_problem(
        "[checker]\ntolerance = 0.01\n[[sample]]\ninput = \"2\\n2 8\\n\"\nanswer = 10.00\n",
    );
    dir.write("cases/near.in", "1\n5\n");
    dir.write("cases/near.ans", "5.001\n");
    dir.cairn(&["gen"]).exits(0);
    assert_eq!(dir.read("data/sample/01.ans"), "10.00\n");
    let before = dir.files("data");
    assert_eq!(before["secret/cases-near.ans"], b"5.001\n");

    dir.edit("problem.toml", "10.00", "\"11\"");
    let run = dir.cairn(&["gen"]);
    run.exits(1)
        .says("the sample says: 11")
        .says("the reference says: 10")
        .says("problem.toml:18:10");
    dir.edit("problem.toml", "\"11\"", "10");
    dir.edit("problem.toml", "0.01", "0.0001");
    dir.cairn(&["gen"])
        .exits(1)
        .says("cases/near.ans says: 5.001");
    assert_eq!(dir.files("data"), before);

    dir.remove("cases/near.ans");
    dir.cairn(&["gen"]).exits(0);
    assert_eq!(dir.read("data/secret/cases-near.ans"), "5\n");
}

#[test]
fn a_failure_leaves_data_and_the_lock_as_they_were() {
    let dir = generated(20);
    let before = (dir.files("data"), dir.read("problem.lock"));
    let seventeenth = dir.read("data/secret/any-17.ans");
    let crash = format!(
        "if (sum == {}) __builtin_trap(); printf(\"x\"); printf(",
        seventeenth.trim()
    );
    let faults = [
        (
            SOLUTION,
            "printf(",
            crash.as_str(),
            3,
            "the input, shrunk and kept as",
        ),
        (SOLUTION, "int n;", "int n", 3, "compile"),
        ("problem.toml", "count = 20", "cuont = 20", 2, "`count`"),
        (
            "problem.toml",
            "count = 20",
            "where = \"n > 10\"",
            2,
            "n > 10",
        ),
        (
            "problem.toml",
            "count = 20",
            "shape = { a = \"equl\" }",
            2,
            "equal",
        ),
        (
            "problem.toml",
            "count = 20",
            "[[sample]]\ninput = \"2\\n7 700\"",
            1,
            "problem.toml:18:15",
        ),
    ];
    for (file, from, to, status, message) in faults {
        dir.edit(file, from, to);
        dir.cairn(&["gen"]).exits(status).says(message);
        assert_eq!((dir.files("data"), dir.read("problem.lock")), before);
        dir.edit(file, to, from);
    }
    dir.cairn(&["gen"]).exits(0).says("nothing changed");
}

#[test]
fn a_reference_that_hangs_is_stopped() {
    let dir = generated(1);
    let before = dir.files("data");
    dir.write(
        "problem.toml",
        dir.read("problem.toml") + "[limits]\ntime = \"100ms\"\n",
    );
    dir.write(
        SOLUTION,
        "#include <time.h>\nint main(void) { while (clock() < 60 * CLOCKS_PER_SEC) {} }",
    );
    dir.cairn(&["gen"])
        .exits(3)
        .says("secret/any-01")
        .says("time");
    assert_eq!(dir.files("data"), before);
}

#[test]
fn after_a_kill_at_any_moment_data_is_old_or_new() {
    const KILLS: u32 = 24;
    let dir = generated(40);
    let first = dir.files("data");
    set_seed(&dir, 2);
    let start = Instant::now();
    dir.cairn(&["gen"]).exits(0);
    let whole_run = start.elapsed();
    let sets = [first, dir.files("data")];
    assert_ne!(sets[0], sets[1]);

    for kill in 0..KILLS {
        let wanted = usize::from(dir.files("data") == sets[0]);
        set_seed(&dir, wanted + 1);
        let mut child = dir
            .command(&["gen"])
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        thread::sleep(whole_run * (kill + 4) / KILLS);
        child.kill().unwrap();
        child.wait().unwrap();
        assert!(sets.contains(&dir.files("data")), "a mix after kill {kill}");
        if kill % 2 == 1 {
            dir.cairn(&["gen"]).exits(0);
            assert_eq!(dir.files("data"), sets[wanted]);
        }
    }
    dir.cairn(&["gen", "--check"]).exits(0);
}

#[test]
fn a_kill_between_data_and_the_lock_needs_no_force() {
    let dir = generated(2);
    let old_lock = dir.read("problem.lock");
    set_seed(&dir, 2);
    dir.cairn(&["gen"]).exits(0);
    dir.write("problem.lock", old_lock);
    set_seed(&dir, 3);
    dir.cairn(&["gen"]).exits(0);
}

#[test]
fn a_disk_that_takes_no_more_leaves_the_old_tests() {
    let dir = generated(2);
    let before = dir.files("data");
    dir.edit("problem.toml", "1 <= n <= 10\"", "10^5 <= n <= 10^5\"");
    // A cap on the size of files makes a write fail midway, as a full disk does.
    let mut capped = Command::new("sh");
    capped.args([
        "-c",
        "trap '' XFSZ; ulimit -S -f 200; exec \"$0\" gen",
        env!("CARGO_BIN_EXE_cairn"),
    ]);
    Run::of(capped.current_dir(dir.path()))
        .exits(3)
        .says("cannot write data/secret/any-01.in");
    assert_eq!(dir.files("data"), before);
    assert!(dir.files(".cairn/staging").is_empty());
    dir.cairn(&["gen"]).exits(0);
}

#[test]
fn runs_at_the_same_time_take_turns() {
    let dir = Folder::sum_problem("[[suite]]\nname = \"any\"\ncount = 30\n");
    let runs: Vec<Run> = thread::scope(|scope| {
        let threads: Vec<_> = (0..6)
            .map(|_| scope.spawn(|| dir.cairn(&["gen"])))
            .collect();
        threads
            .into_iter()
            .map(|thread| thread.join().unwrap())
            .collect()
    });
    let writers = runs
        .iter()
        .filter(|run| run.exits(0).stdout.contains("wrote"));
    assert_eq!(writers.count(), 1);
    dir.cairn(&["gen", "--check"]).exits(0);
}

#[test]
fn a_source_that_changes_with_its_time_kept_is_noticed() {
    let dir = generated(1);
    dir.write("submissions/accepted/start.h", "#define START 0\n");
    dir.edit(SOLUTION, "<stdio.h>", "<stdio.h>\n#include \"start.h\"");
    dir.edit(SOLUTION, "sum = 0", "sum = START");
    dir.write("cases/one.in", "1\n5\n");
    dir.cairn(&["gen"]).exits(0);
    dir.cairn(&["gen"]).exits(0).says("nothing changed");
    for (file, from, to, answer) in [
        ("submissions/accepted/start.h", "0", "1", "6\n"),
        ("cases/one.in", "5", "7", "8\n"),
    ] {
        let modified = fs::metadata(dir.join(file)).unwrap().modified().unwrap();
        dir.edit(file, from, to);
        File::open(dir.join(file))
            .unwrap()
            .set_modified(modified)
            .unwrap();
        dir.cairn(&["gen"]).exits(0);
        assert_eq!(dir.read("data/secret/cases-one.ans"), answer);
    }
    dir.write(
        "submissions/accepted/start.h",
        "#ifndef START\n#define START 1\n#endif\n",
    );
    dir.cairn(&["gen"]).exits(0).says("nothing changed");
    dir.write(
        "problem.toml",
        dir.read("problem.toml") + "[languages.c]\nflags = \"-DSTART=10\"\n",
    );
    dir.cairn(&["gen"]).exits(0);
    assert_eq!(dir.read("data/secret/cases-one.ans"), "17\n");
}

#[test]
fn a_damaged_cache_is_rebuilt() {
    let dir = generated(3);
    let clean = dir.files("data");
    type Damage = fn(&[u8]) -> Vec<u8>;
    let damages: [Damage; 3] = [
        |_| Vec::new(),
        |bytes| bytes[..bytes.len() / 2].to_vec(),
        |bytes| {
            bytes
                .iter()
                .map(|&byte| if byte == b'1' { b'2' } else { byte })
                .collect()
        },
    ];
    for damage in damages {
        for (name, bytes) in dir.files(".cairn") {
            dir.write(format!(".cairn/{name}"), damage(&bytes));
        }
        dir.remove("data/secret/any-02.ans");
        dir.cairn(&["gen"]).exits(0);
        assert_eq!(dir.files("data"), clean);
    }
}

#[test]
fn a_lock_that_cannot_be_trusted_is_explained_and_left_alone() {
    let dir = generated(1);
    let lock = dir.read("problem.lock");
    let faults = [
        (
            "[files]",
            "<<<<<<< HEAD\n[files]\n=======\n>>>>>>> other",
            "merge conflict",
        ),
        ("format = 1", "format = 2\nhologram = true", "newer Cairn"),
        ("generator = 2", "generator = 99", "newer Cairn"),
        (".in\" = \"", ".in\" = \"z", "restore it"),
        ("generator = 2", "generator = 0", "--upgrade"),
    ];
    for (from, to, message) in faults {
        dir.write("problem.lock", lock.replace(from, to));
        dir.cairn(&["gen"]).exits(2).says(message);
        assert_eq!(dir.read("problem.lock"), lock.replace(from, to));
    }
    dir.cairn(&["gen", "--upgrade"]).exits(0);
    assert_eq!(dir.read("problem.lock"), lock);
}

#[test]
fn data_may_be_a_link_to_another_disk() {
    let dir = generated(2);
    let other_disk = tempfile::tempdir_in("/dev/shm")
        .or_else(|_| tempfile::tempdir())
        .unwrap();
    dir.remove("data");
    symlink(other_disk.path(), dir.join("data")).unwrap();
    dir.cairn(&["gen"]).exits(0);
    dir.edit("problem.toml", "count = 2", "count = 1");
    dir.cairn(&["gen"]).exits(0);
    assert!(dir.join("data").is_symlink());
    assert_eq!(
        fs::read_dir(other_disk.path().join("secret"))
            .unwrap()
            .count(),
        2
    );
    dir.cairn(&["gen", "--check"]).exits(0);
}
