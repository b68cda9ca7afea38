//! Advice on the time limit is measured. These programs watch their own CPU clocks.

use super::bench::{c, echo_problem, judge};
use crate::support::Folder;

fn with_times(accepted: u32, slow: u32) -> Folder {
    let dir = echo_problem("[limits]\ntime = '100ms'\n", [1]);
    let burning = |time| c(&format!("burn({time}); puts(\"1\");"));
    dir.write("submissions/accepted/a.c", burning(accepted));
    dir.write("submissions/time_limit_exceeded/b.c", burning(slow));
    dir
}

#[test]
fn a_longer_limit_is_advised_only_if_the_slow_solution_was_seen_to_pass_it() {
    let close = with_times(70, 180);
    judge(&close, "").exits(0).says("none fits");
    assert!(judge(&close, "--json").json()["time_limit_advice"]["suggested_ms"].is_null());
    judge(&with_times(70, 5000), "")
        .exits(0)
        .says("200 ms would leave a margin");
}

#[test]
fn an_accepted_solution_that_was_stopped_gives_no_figure() {
    let advice = judge(&with_times(400, 5000), "--json").json()["time_limit_advice"].take();
    assert!(
        advice["fits"] == false && advice["suggested_ms"].is_null(),
        "{advice}"
    );
}

#[test]
fn time_names_the_limits_that_separate_or_says_that_none_does() {
    let run = with_times(60, 450).cairn(&["time", "--runs", "1", "--up-to", "2s", "--json"]);
    let json = run.exits(0).json();
    let within =
        |key: &str, range: std::ops::Range<u64>| range.contains(&json[key].as_u64().unwrap());
    assert!(
        within("least_ms", 120..200) && within("most_ms", 300..360),
        "{run}"
    );
    assert_eq!(
        (&json["fits"], &json["suggested_ms"]),
        (&false.into(), &200.into())
    );
    with_times(60, 130)
        .cairn(&["time", "--runs", "1"])
        .exits(1)
        .says("no limit separates them");
}
