//! A stored format-1 problem regenerates the bytes that its lock records.

use crate::support::Folder;

#[test]
fn the_frozen_problem_regenerates_its_bytes() {
    let folder = Folder::copy_of("tests/fixtures/format-1");
    let lock = folder.read("problem.lock");
    assert!(lock.lines().count() > 200);
    folder.cairn(&["gen", "--check"]).exits(0);
    folder.cairn(&["gen"]).exits(0);
    assert_eq!(folder.read("problem.lock"), lock);
    folder.cairn(&["validate"]).exits(0);
}
