//! The game problems under `problems/`: each reference against a search of the game tree.

use crate::support::Folder;

/// Replaces a problem's tests with every input that `limits` allow, and judges the game-tree search
/// as an accepted solution: it may not give up on any of them.
fn agrees_with_brute_force(problem: &str, limits: &[&str], inputs: usize) {
    let source = Folder::copy_of(&format!("problems/{problem}"));
    let dir = Folder::new();
    let mut toml: toml::Table = source.read("problem.toml").parse().unwrap();
    let jury = [
        "checker.c",
        "interactor.c",
        toml["reference"].as_str().unwrap(),
    ];
    for file in jury.into_iter().filter(|file| source.exists(file)) {
        dir.write(file, source.read(file));
    }
    dir.write(
        "submissions/accepted/game_tree.c",
        source.read("submissions/brute_force/game_tree.c"),
    );
    for key in ["auto", "sample", "suite", "subtask", "submission"] {
        toml.remove(key);
    }
    let suite = format!(
        "[auto]\ncount = 0\n[[suite]]\nname = \"all\"\nexhaustive = true\nwhere = {limits:?}\n"
    );
    dir.write("problem.toml", format!("{toml}\n{suite}"));

    // Where the reference wrote the answers, judging it would show nothing.
    let mut command = vec!["judge", "--json"];
    if !toml.contains_key("interactor") {
        command.push("submissions/accepted/game_tree.c");
    }
    let json = dir.cairn(&command).exits(0).json();
    let brute_force = &json["submissions"][0];
    assert_eq!(brute_force["verdict"], "AC");
    assert_eq!(brute_force["tests"].as_array().unwrap().len(), inputs);
}

#[test]
fn coin_game() {
    agrees_with_brute_force("coin-game", &["x <= 6", "y <= 28"], 6 * 28);
}

#[test]
fn nim() {
    agrees_with_brute_force("nim", &["n <= 3", "piles[i] <= 5"], 6 + 36 + 216);
}

#[test]
fn staircase_nim() {
    agrees_with_brute_force(
        "staircase-nim",
        &["n <= 5", "stones[i] <= 2"],
        3 + 9 + 27 + 81 + 243,
    );
}

#[test]
fn subtraction_game() {
    let limits = ["k <= 2", "amounts[i] <= 3", "n <= 2", "piles[i] <= 6"];
    agrees_with_brute_force("subtraction-game", &limits, (3 + 6) * (7 + 49));
}

#[test]
fn divisor_game() {
    agrees_with_brute_force("divisor-game", &["n <= 3", "piles[i] <= 7"], 7 + 49 + 343);
}

#[test]
fn nim_move() {
    agrees_with_brute_force("nim-move", &["n <= 3", "piles[i] <= 5"], 6 + 36 + 216);
}

#[test]
fn nim_play() {
    // Of the boards of each length, a quarter are lost, and so no input.
    agrees_with_brute_force("nim-play", &["n <= 3", "piles[i] <= 3"], 3 + 12 + 48);
}

#[test]
fn a_coin_game_sample_that_gives_alice_for_2_8_is_refused() {
    let dir = Folder::copy_of("problems/coin-game");
    dir.edit(
        "problem.toml",
        "\"2 8\\n\"\nanswer = \"Bob\"",
        "\"2 8\\n\"\nanswer = \"Alice\"",
    );
    dir.cairn(&["verify"])
        .exits(1)
        .says("wrong-sample-answer")
        .says("Alice")
        .says("Bob");
}
