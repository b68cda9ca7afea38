//! `cairn tests`.

use serde_json::json;

use crate::support::Folder;

#[test]
fn it_lists_the_tests_and_shows_one() {
    let extra = "[[sample]]\ninput = \"2\\n30 4\\n\"\n[[subtask]]\nname = 'pair'\npoints = 100\nwhere = 'n = 2'\n";
    let dir = Folder::sum_problem(extra);
    dir.edit("problem.toml", "count = 0", "count = 3");
    let all = dir.cairn(&["tests", "--json"]).exits(0).json()["tests"].take();
    assert_eq!(all[0]["values"], json!({"n": "2"}));
    assert_eq!(
        (&all[0]["answer_start"], &all[0]["subtasks"]),
        (&json!("34"), &json!(["pair"]))
    );
    let (name, probe) = (
        all[1]["name"].as_str().unwrap(),
        all[1]["probes"].as_str().unwrap(),
    );
    assert_eq!(name, format!("secret/auto-01-{probe}"));
    dir.cairn(&["tests"]).exits(0).says("n=2").says(probe);
    dir.cairn(&["tests", "auto-01"])
        .exits(0)
        .says(&dir.read(format!("data/{name}.in")));
    let one = dir.cairn(&["tests", "sample/01", "--json"]).json();
    assert_eq!(one["tests"][0]["input"], "2\n30 4\n");
    dir.cairn(&["tests", "nothing"])
        .exits(2)
        .says("no test matches");
}
