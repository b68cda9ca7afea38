//! What the sandbox refuses. Every target is a file, a listener or a process that the test made.

use std::net::{TcpListener, UdpSocket};
use std::os::unix::net::UnixListener;
use std::process::Command;

use super::bench::{assert_verdict, c, column, command, housed, judge, one_test, programs_running};
use crate::support::{Folder, Run};

const PROBE: &str = include_str!("../fixtures/judge/probe.c");

/// A folder with the probe, and one test for each deed.
fn set_tests(dir: &Folder, deeds: &[String], answer: &str) {
    dir.write("probe.c", PROBE);
    for (number, deed) in deeds.iter().enumerate() {
        dir.write(format!("tests/{number}.in"), format!("{deed}\n"));
        dir.write(format!("tests/{number}.ans"), answer);
    }
}

#[track_caller]
fn assert_each(dir: &Folder, isolation: &str, deeds: &[String], verdict: &str) {
    let mut command = command(
        dir,
        &format!("probe.c --tests tests -k -j1 --time-limit 10 --json --isolation {isolation}"),
    );
    let document = Run::of(command.env("PYTHONUNBUFFERED", "1")).json();
    let verdicts = column(&document["submissions"][0], "verdict");
    assert_eq!(verdicts.len(), deeds.len());
    for (deed, found) in deeds.iter().zip(verdicts) {
        assert_eq!(found, verdict, "{deed}, with isolation {isolation}");
    }
    assert_eq!(programs_running(dir), 0);
}

/// Whether this kernel lets Cairn keep every promise.
fn is_fully_isolated(dir: &Folder) -> bool {
    let doctor = Run::of(&mut housed(dir.command(&["doctor", "--json"]), dir)).json();
    let enforced = doctor["isolation"]["enforced"].as_object().unwrap();
    enforced.values().all(|kept| kept == true)
        || crate::support::needs("a kernel with Landlock and seccomp")
}

#[test]
fn what_is_refused_would_otherwise_succeed() {
    let dir = Folder::with(&[("home/notes.txt", "private"), ("home/old.txt", "private")]);
    if !is_fully_isolated(&dir) {
        return;
    }
    let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
    let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
    let _unix = UnixListener::bind(dir.join("socket")).unwrap();
    let mut bystander = Command::new("sleep").arg("120").spawn().unwrap();
    let on_file = |deed: &str, file: &str| format!("{deed} {}", dir.join(file).display());
    let deeds = [
        on_file("read", "tests/0.ans"),
        on_file("read", "home/notes.txt"),
        on_file("list", "tests"),
        on_file("write", "home/new.txt"),
        on_file("write", "home/notes.txt"),
        on_file("truncate", "home/notes.txt"),
        on_file("empty", "home/notes.txt"),
        on_file("chmod", "home/notes.txt"),
        on_file("remove", "home/old.txt"),
        on_file("unix", "socket"),
        format!("tcp {}", tcp.local_addr().unwrap().port()),
        format!("udp {}", udp.local_addr().unwrap().port()),
        format!("signal {}", bystander.id()),
        "fork 300".to_owned(),
    ];
    set_tests(&dir, &deeds, "refused");
    assert_each(&dir, "full", &deeds, "AC");
    assert_each(&dir, "abi4", &deeds, "AC");
    assert_eq!(dir.read("home/notes.txt"), "private");
    assert_each(&dir, "limits", &deeds, "WA");
    bystander.kill().unwrap();
    bystander.wait().unwrap();

    for answer in ["tests/0.ans", "home/notes.txt"] {
        dir.write("spy.c", format!("#include \"{answer}\"\n"));
        judge(&dir, "spy.c --tests tests")
            .says("CE")
            .never_says("refused")
            .never_says("private");
        dir.write(
            "spy.c",
            format!("#include \"{}\"\n", dir.join(answer).display()),
        );
        judge(&dir, "spy.c --tests tests").says("Permission denied");
    }
}

#[test]
fn what_a_solution_may_need_is_allowed() {
    let dir = Folder::new();
    let deeds = [
        "write scratch.txt",
        "write /dev/null",
        "read /dev/stdin",
        "read /dev/urandom",
        "fork 20",
        "signal-child 1",
        "raise stack",
    ];
    let deeds = deeds.map(str::to_owned);
    set_tests(&dir, &deeds, "allowed");
    assert_each(&dir, "full", &deeds, "AC");
    assert_each(&dir, "abi4", &deeds, "AC");
}

#[test]
fn the_environment_is_clean_even_with_limits_alone() {
    let dir = Folder::new();
    let deeds = ["getenv PYTHONUNBUFFERED".to_owned()];
    set_tests(&dir, &deeds, "refused");
    assert_each(&dir, "limits", &deeds, "AC");
}

#[test]
fn each_run_starts_in_an_empty_folder() {
    let dir = one_test();
    dir.write("tests/2.in", "2\n");
    dir.write("tests/2.ans", "1\n");
    dir.write(
        "a.c",
        format!(
            "#include <sys/stat.h>\n{}",
            c(r#"printf("%d\n", mkdir("locked", 0) == 0);"#)
        ),
    );
    assert_verdict(&dir, "a.c --tests tests -j1", "AC");
}

#[test]
fn reduced_isolation_is_said_once() {
    let dir = one_test();
    dir.write("a.c", c("puts(\"1\");"));
    let run = judge(&dir, "a.c a.c --tests tests --isolation limits");
    run.exits(0).says("use the network");
    assert_eq!(run.stderr.matches("isolation is reduced").count(), 1);
    Run::of(&mut housed(
        dir.command(&["doctor", "--isolation", "limits"]),
        &dir,
    ))
    .exits(0)
    .says("no Landlock")
    .says("possible");
}
