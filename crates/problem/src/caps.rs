//! The stated limits on a problem's size. All are far above what real contests bring.

/// problem.toml and contest.toml.
pub const MANIFEST_MIB: u64 = 1;
/// The lock, a statement or a transcript.
pub const TEXT_FILE_MIB: u64 = 64;
/// One input or one answer.
pub const TEST_MIB: u64 = 2048;
/// All the tests of one problem.
pub const TESTS: usize = 100_000;
/// The inputs of one exhaustive suite.
pub const EXHAUSTIVE_TESTS: usize = 10_000;
/// The cases of one that is packed.
pub const PACKED_CASES: usize = 100_000;
/// `[auto] count`.
pub const DERIVED_TESTS: usize = 1000;
pub const PASSES: u32 = 100;
pub const SUBTASKS: usize = 100;
/// The name of a suite or subtask.
pub const NAME_LENGTH: usize = 64;
