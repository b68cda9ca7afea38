//! A program's peak memory is its own.

use std::hint::black_box;
use std::time::Duration;

use cairn_sandbox::{End, Isolation, Job, Limits, Memory, Sandbox};

#[test]
fn the_size_of_the_caller_does_not_show() {
    let ballast = black_box(vec![1u8; 200 << 20]);
    let command = ["/bin/sh", "-c", ":"].map(Into::into).to_vec();
    let job = Job::new(command, Limits::for_tool(Duration::from_secs(10)));
    let outcome = Sandbox::start(Isolation::Full).unwrap().run(&job).unwrap();
    assert_eq!(outcome.end, End::Exited(0));
    assert!(outcome.memory < Memory::from_mib(5), "{}", outcome.memory);
    drop(black_box(ballast));
}
