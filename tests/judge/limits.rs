//! Time and memory are measured fairly, and nothing outlives a run.

use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use rustix::process::{Pid, Signal, kill_process_group};

use super::bench::{assert_verdict, c, column, echo, housed, judge, one_test, programs_running};
use crate::support::needs;

#[test]
fn an_empty_program_is_small() {
    let dir = one_test();
    dir.write("empty.c", "int main(void) {}");
    let report = assert_verdict(&dir, "empty.c --tests tests", "WA");
    assert!(
        report["tests"][0]["memory_kib"].as_u64().unwrap() < 5 << 10,
        "{report}"
    );
}

#[test]
fn recursion_may_use_the_whole_memory_limit_and_no_more() {
    let dir = one_test();
    let dive = "int dive(int n) { volatile char frame[64]; frame[0] = 1; return n ? dive(n - 1) * frame[0] : 1; }";
    dir.write(
        "deep.c",
        format!(
            "{dive}{}",
            "\n".to_owned() + &c(r#"printf("%d\n", dive(1000000));"#)
        ),
    );
    assert_verdict(&dir, "deep.c --tests tests --time-limit 5", "AC");
    assert_verdict(
        &dir,
        "deep.c --tests tests --time-limit 5 --memory-limit 32",
        "MLE",
    );
}

#[test]
fn managed_runtimes_recurse_deeply_and_reopen_their_input() {
    let dir = one_test();
    let programs = [
        (
            "javac",
            "A.java",
            "class A { static int dive(int n) { return n == 0 ? 1 : dive(n - 1); } public static void main(String[] a) { System.out.println(dive(1000000)); } }",
        ),
        (
            "node",
            "a.js",
            "const dive = n => n ? +dive(n - 1) : +require('fs').readFileSync('/dev/stdin', 'utf8'); console.log(dive(1e6));",
        ),
    ];
    for (_, name, source) in programs.into_iter().filter(|(tool, ..)| needs(tool)) {
        dir.write(name, source);
        assert_verdict(&dir, &format!("{name} --tests tests --time-limit 5"), "AC");
    }
}

#[test]
fn java_runs_in_64_mib_and_says_why_not_in_16() {
    if !needs("javac") {
        return;
    }
    let dir = one_test();
    dir.write(
        "A.java",
        "class A { public static void main(String[] a) { System.out.println(1); } }",
    );
    assert_verdict(&dir, "A.java --tests tests --memory-limit 64", "AC");
    judge(&dir, "A.java --tests tests --memory-limit 16")
        .exits(1)
        .says("MLE")
        .says("Java needs about 48 MiB");
}

#[test]
fn a_large_input_is_not_the_solutions_memory() {
    let dir = one_test();
    dir.write("tests/1.in", vec![b'x'; 100 << 20]);
    dir.write(
        "reads.c",
        c(
            r#"char b[65536]; FILE *in = fopen("/dev/stdin", "r"); long n = 0, got;
        while ((got = fread(b, 1, sizeof b, in))) n += got;
        printf("%d\n", n == 100 << 20);"#,
        ),
    );
    dir.write(
        "maps.c",
        c(
            r#"char *in = mmap(0, 100 << 20, PROT_READ, MAP_PRIVATE, 0, 0);
        printf("%d\n", !memchr(in, 'y', 100 << 20));"#,
        ),
    );
    judge(
        &dir,
        "reads.c maps.c --tests tests --memory-limit 16 --time-limit 5",
    )
    .exits(0);
}

#[test]
fn the_memory_of_children_adds_up_but_shared_pages_count_once() {
    let dir = one_test();
    let touch = "{ volatile char *p = malloc(20 << 20); for (int i = 0; i < 20 << 20; i += 4096) p[i] = 1; }";
    dir.write(
        "shares.c",
        c(&format!(
            "{touch} if (fork() && fork()) puts(\"1\"); usleep(200000);"
        )),
    );
    dir.write(
        "adds.c",
        c(&format!(
            "if (fork() && fork()) puts(\"1\"); {touch} sleep(20);"
        )),
    );
    assert_verdict(&dir, "shares.c --tests tests --memory-limit 40", "AC");
    assert_verdict(&dir, "adds.c --tests tests --memory-limit 40", "MLE");
}

#[test]
fn an_output_may_fill_its_limit_exactly() {
    let dir = one_test();
    dir.write("fits.c", c(r#"printf("%1024d", 1);"#));
    dir.write("over.c", c(r#"printf("%1025d", 1);"#));
    assert_verdict(&dir, "fits.c --tests tests --output-limit 1KiB", "AC");
    assert_verdict(&dir, "over.c --tests tests --output-limit 1KiB", "OLE");
}

#[test]
#[cfg(target_os = "linux")]
fn waiting_for_a_core_is_not_held_against_a_solution() {
    use rustix::thread::{CpuSet, sched_getcpu, sched_setaffinity};

    let dir = one_test();
    for number in 0..20 {
        dir.write(format!("tests/{number}.in"), "1\n");
        dir.write(format!("tests/{number}.ans"), "1\n");
    }
    dir.write("a.c", c(r#"burn(80); puts("1");"#));
    // Twenty of these on one core take 1.6 s each, where the wall clock allows 1.15 s.
    let mut one_core = CpuSet::new();
    one_core.set(sched_getcpu());
    thread::scope(|scope| {
        scope.spawn(|| {
            sched_setaffinity(None, &one_core).unwrap();
            assert_verdict(&dir, "a.c --tests tests -j 20 --time-limit 150ms", "AC");
        });
    });
}

#[test]
fn a_close_call_is_run_again_and_never_remembered() {
    let dir = one_test();
    dir.write("close.c", c(r#"burn(330); puts("1");"#));
    dir.write("quick.c", echo());
    for _ in 0..2 {
        let close = assert_verdict(&dir, "close.c --tests tests --time-limit 300ms", "TLE");
        assert_eq!(column(&close, "rerun"), [true]);
        assert_eq!(column(&close, "cached"), [false]);
    }
    let quick = assert_verdict(&dir, "quick.c --tests tests", "AC");
    assert_eq!(column(&quick, "rerun"), [false]);
}

#[track_caller]
fn wait_until(done: impl Fn() -> bool) {
    let start = Instant::now();
    while !done() {
        assert!(start.elapsed() < Duration::from_secs(30));
        thread::sleep(Duration::from_millis(20));
    }
}

#[test]
fn no_process_survives_ctrl_c_or_a_kill() {
    let dir = one_test();
    for (signal, isolation) in [
        (Signal::INT, "full"),
        (Signal::KILL, "full"),
        (Signal::KILL, "limits"),
        (Signal::INT, "posix"),
        (Signal::KILL, "posix"),
    ] {
        // Only Linux can find a process that has left its group.
        let child = if isolation == "posix" { "" } else { "setsid()" };
        dir.write("a.c", c(&format!("if (!fork()) {child}; sleep(60);")));
        // A shell's background job, which this test may be part of, ignores SIGINT.
        let mut cairn = housed(Command::new("env"), &dir)
            .args(["--default-signal=INT", env!("CARGO_BIN_EXE_cairn"), "judge"])
            .args(["a.c", "--tests", "tests", "--time-limit", "100"])
            .args(["--isolation", isolation])
            .current_dir(dir.path())
            .process_group(0)
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        wait_until(|| programs_running(&dir) == 2);
        kill_process_group(Pid::from_child(&cairn), signal).unwrap();
        assert!(!cairn.wait().unwrap().success());
        wait_until(|| {
            programs_running(&dir) == 0 && fs::read_dir(dir.join("tmp")).unwrap().count() == 0
        });
    }
}
