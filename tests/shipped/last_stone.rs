//! The repository's own problem: its reference is right, and its committed tests can be made again.

// The two solutions run in this process, as starting them 55,980 times would take minutes.
#[expect(dead_code, reason = "its main is not called")]
#[path = "../../submissions/accepted/simulator.rs"]
mod simulator;
#[expect(dead_code, reason = "its main is not called")]
#[path = "../../submissions/accepted/sorted_set.rs"]
mod sorted_set;

use std::fs;

use crate::support::{Folder, checkout};

/// Every board of 1 to 6 piles of 0 to 5 stones that has a stone.
fn small_boards() -> impl Iterator<Item = Vec<u32>> {
    let boards_of = |piles: u32| {
        let digits = move |number: u32| {
            (0..piles)
                .map(|place| number / 6u32.pow(place) % 6)
                .collect()
        };
        (1..6u32.pow(piles)).map(digits)
    };
    (1..=6).flat_map(boards_of)
}

#[test]
fn the_reference_agrees_with_the_sorted_set_on_every_small_board() {
    let mut boards = 0;
    for board in small_boards() {
        assert_eq!(
            simulator::play(board.clone()),
            sorted_set::play(board.clone()),
            "{board:?}"
        );
        boards += 1;
    }
    assert_eq!(boards, 55_980);
}

#[test]
fn b_empties_one_of_a_thousand_equal_piles_only_up_to_ten_stones() {
    let results = [1, 2, 3, 4, 10, 11].map(|stones| simulator::play(vec![stones; 1000]));
    assert_eq!(
        results,
        [
            ('B', 1000),
            ('B', 1500),
            ('B', 1750),
            ('A', 1875),
            ('B', 1998),
            ('A', 1999)
        ]
    );
}

/// The problem's own files, without the rest of the repository.
fn root_problem() -> Folder {
    let dir = Folder::new();
    for file in ["problem.toml", "problem.lock"] {
        dir.write(file, fs::read(checkout().join(file)).unwrap());
    }
    for folder in ["submissions", "cases"]
        .into_iter()
        .filter(|it| checkout().join(it).exists())
    {
        for (name, bytes) in Folder::copy_of(folder).files("") {
            dir.write(format!("{folder}/{name}"), bytes);
        }
    }
    dir
}

#[test]
fn regenerating_with_any_number_of_jobs_gives_the_committed_bytes() {
    let committed = Folder::copy_of("data").files("");
    assert!(committed.values().map(Vec::len).sum::<usize>() < 1_000_000);
    for jobs in ["1", "2", "7"] {
        // A fresh folder each time, so that no answer comes from the cache.
        let dir = root_problem();
        let lock = dir.read("problem.lock");
        dir.cairn(&["gen", "-j", jobs]).exits(0);
        let made = dir.files("data");
        assert_eq!(
            Vec::from_iter(made.keys()),
            Vec::from_iter(committed.keys()),
            "-j {jobs}"
        );
        for (name, bytes) in &made {
            assert!(*bytes == committed[name], "{name} differs with -j {jobs}");
        }
        assert_eq!(dir.read("problem.lock"), lock);
    }
}

#[test]
fn the_tests_catch_wrong_solutions_that_they_were_not_written_for() {
    let dir = root_problem();
    for folder in ["wrong_answer", "time_limit_exceeded", "run_time_error"] {
        dir.remove(format!("submissions/{folder}"));
    }
    let mut unseen = Folder::copy_of("tests/fixtures/unseen-last-stone").files("");
    unseen.retain(|name, _| name.ends_with(".c"));
    assert_eq!(unseen.len(), 12);
    for (name, source) in unseen {
        dir.write(format!("submissions/wrong_answer/{name}"), source);
    }
    dir.cairn(&["judge"]).exits(0);
}
