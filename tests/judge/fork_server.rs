//! A forked run ends as a spawned one does, and finds nothing that an earlier one left.

use std::time::Duration;

use cairn_judge::{Data, Isolation, Memory, Pool, Runner, Verdict};
use cairn_problem::{Limits, Problem};

use super::bench::{c, programs_running};
use crate::support::{Folder, needs};

/// A spawned program leads its process group, and a forked one does not.
const C: &str = r#"
    static int runs;
    int deed = getchar(), is_clean = !runs++ && access("left", F_OK) != 0;
    fclose(fopen("left", "w"));
    if (deed == 'f') return getpgrp() == getpid();
    if (deed == 'x') return 3;
    if (deed == 'a') abort();
    if (deed == 't') burn(20000);
    if (deed == 's') sleep(20);
    if (deed == 'm') for (int i = 0; i < 400; i++) memset(*(void *volatile[]){malloc(1 << 20)}, 1, 1 << 20);
    if (deed == 'o') for (int i = 0; i < 1000000; i++) puts("0123456789");
    if (deed == 'c' && fork() == 0) sleep(20);
    printf("%d\n", is_clean);"#;
const PYTHON: &str = r#"import math, os, sys, time
deed, is_clean = sys.stdin.read(), not hasattr(math, "left") and not os.path.exists("left")
math.left = open("left", "w")
if deed == "f": sys.exit(os.getpgrp() == os.getpid())
if deed == "x": sys.exit(3)
if deed == "a": [][0]
while deed == "t" and time.process_time() < 20: pass
if deed == "s": time.sleep(20)
if deed == "m": kept = [b"1" * (1 << 20) for _ in range(400)]
if deed == "o": print("0123456789" * 1000000)
if deed == "c" and os.fork() == 0: time.sleep(20)
if __name__ == "__main__": print(int(is_clean))
"#;

fn ends_alike(file: &str, source: &str) {
    let dir = Folder::sum_problem("");
    dir.write(file, source);
    let problem = Problem::load(dir.path()).unwrap();
    let pool = Pool::new(1, Isolation::Full).unwrap();
    let runner = Runner::new(&problem, &pool).unwrap().served();
    let program = runner.solution(&dir.join(file)).unwrap().unwrap();
    let run = |program, deed: &str| {
        let limits = Limits {
            time: Duration::from_millis(if "ts".contains(deed) { 300 } else { 10_000 }),
            memory: Memory::from_mib(200),
            output: Memory::from_mib(1),
        };
        let run = runner
            .run(program, Data::Bytes(deed.as_bytes()), limits)
            .unwrap();
        run.failure.map_or(Ok(run.output), |it| Err(it.verdict))
    };
    let (spawned, clean) = (program.spawned(), || Ok(b"1\n".to_vec()));
    assert_eq!(run(&program, "-"), clean());
    assert_eq!(run(&spawned, "f"), Err(Verdict::RunTimeError));
    for (deed, end) in [
        ("x", Err(Verdict::RunTimeError)),
        ("a", Err(Verdict::RunTimeError)),
        ("t", Err(Verdict::TimeLimit)),
        ("s", Err(Verdict::TimeLimit)),
        ("m", Err(Verdict::MemoryLimit)),
        ("o", Err(Verdict::OutputLimit)),
        ("c", clean()),
    ] {
        assert_eq!(run(&program, deed), end, "{deed}");
        assert_eq!(run(&program, "-"), clean(), "after {deed}");
        let is_served = pool.protection().unwrap().supervised;
        assert_eq!(run(&program, "f").is_ok(), is_served, "after {deed}");
    }
    drop(runner);
    drop(pool);
    assert_eq!(programs_running(&dir), 0);
}

#[test]
fn in_c() {
    ends_alike("a.c", &c(C));
}

/// Each run spoils every kind of memory, and leaks so much that a few would pass the limit.
const SPOILER: &str = r#"#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>
int set[3000] = {7}, dirt;
char large[6 << 20];
_Thread_local char own[8];
static void spoil(volatile char *bytes, long size, long step) {
    for (long i = 0; i < size; i += step) dirt |= bytes[i], bytes[i] = 1;
}
static void *on_stack(void *unused) {
    char deep[900000];
    spoil(deep, 800000, 999);
    return 0;
}
int main(void) {
    long step = 999 + 4000 * (getchar() - '0');
    dirt |= set[0]++ != 7 || set[2999]++ || getenv("LEFT");
    setenv("LEFT", "1", 1);
    spoil(large, sizeof large, step), spoil(own, 8, 1), spoil(malloc(60000), 60000, 999);
    spoil(sbrk(1 << 20), 1 << 20, step), spoil(malloc(30 << 20), 30 << 20, step);
    spoil(mmap(0, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), 4096, 1);
    pthread_t thread;
    on_stack(0), pthread_create(&thread, 0, on_stack, 0), pthread_join(thread, 0);
    printf("%d\n", dirt);
    return step > 4000 && getpgrp() == getpid();
}"#;

#[test]
fn no_memory_outlives_a_run() {
    // Initialised arrays of this size are not worth copying back, so the second is forked.
    for size in ["3000", "900000"] {
        let dir = Folder::sum_problem("");
        dir.write("a.c", SPOILER.replace("3000", size));
        let problem = Problem::load(dir.path()).unwrap();
        let pool = Pool::new(1, Isolation::Full).unwrap();
        let is_served = pool.protection().unwrap().supervised;
        let runner = Runner::new(&problem, &pool).unwrap().served();
        let program = runner.solution(&dir.join("a.c")).unwrap().unwrap();
        let limits = Limits {
            memory: Memory::from_mib(100),
            ..problem.limits
        };
        for round in 0..32 {
            let step = (round % 5 * u8::from(is_served)).to_string();
            let run = runner.run(&program, Data::Bytes(step.as_bytes()), limits);
            let run = run.unwrap();
            assert_eq!(run.failure.map(|it| it.verdict), None, "{size} {round}");
            assert_eq!(run.output, b"0\n", "{size} {round}");
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_server_that_ends_between_runs_is_replaced() {
    use rustix::process::{Pid, Signal, kill_process};

    let dir = Folder::sum_problem("");
    let body = r#"if (getchar() == 'p' && getpgrp() != getpid()) printf("%d", getppid());"#;
    dir.write("a.c", c(body));
    let problem = Problem::load(dir.path()).unwrap();
    let pool = Pool::new(1, Isolation::Full).unwrap();
    let runner = Runner::new(&problem, &pool).unwrap().served();
    let program = runner.solution(&dir.join("a.c")).unwrap().unwrap();
    let run = |program, input: &[u8]| {
        let run = runner.run(program, Data::Bytes(input), problem.limits);
        let run = run.unwrap();
        assert_eq!(run.failure.map(|it| it.verdict), None);
        String::from_utf8(run.output).unwrap().parse::<i32>().ok()
    };
    let spawned = program.spawned();
    run(&program, b"-");
    let server = run(&program, b"p");
    assert_eq!(server.is_some(), pool.protection().unwrap().supervised);
    let Some(server) = server else { return };
    kill_process(Pid::from_raw(server).unwrap(), Signal::KILL).unwrap();
    for _ in 0..5 {
        run(&spawned, b"-");
    }
    run(&program, b"-");
    assert!(run(&program, b"p").is_some_and(|it| it != server));
}

#[test]
fn in_python() {
    if needs("python3") {
        ends_alike("a.py", PYTHON);
    }
}

#[test]
fn in_pypy() {
    if needs("pypy3") {
        ends_alike("a.py", &format!("#!/usr/bin/env pypy3\n{PYTHON}"));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn only_a_served_run_is_kept_to_one_core() {
    let cores = || rustix::thread::sched_getaffinity(None).unwrap().count();
    let all = cores();
    let dir = Folder::sum_problem("");
    dir.write(
        "cores.c",
        r#"#define _GNU_SOURCE
        #include <sched.h>
        #include <stdio.h>
        int main(void) {
            cpu_set_t set;
            sched_getaffinity(0, sizeof set, &set);
            printf("%d", getchar() == 'n' ? CPU_COUNT(&set) : 0);
        }"#,
    );
    let problem = Problem::load(dir.path()).unwrap();
    let pool = Pool::new(all as usize, Isolation::Full).unwrap();
    let runner = Runner::new(&problem, &pool).unwrap().served();
    let program = runner.solution(&dir.join("cores.c")).unwrap().unwrap();
    let count = |program, input: &[u8]| {
        let run = runner.run(program, Data::Bytes(input), problem.limits);
        String::from_utf8(run.unwrap().output).unwrap()
    };
    // A server is first held against an ordinary run.
    assert_eq!(count(&program, b"-"), "0");
    if pool.protection().unwrap().supervised {
        assert_eq!(count(&program, b"n"), "1");
    }
    assert_eq!(count(&program.spawned(), b"n"), all.to_string());
    assert_eq!(cores(), all);
}
