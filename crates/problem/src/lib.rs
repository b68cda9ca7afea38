//! Internal to Cairn: problem.toml, the lock and the problem's folder.
//!
//! [`Problem::load`] checks all that can be checked without running a program, and every value that a
//! later error may blame keeps its [`Place`] in the file.

pub mod cache_file;
pub mod caps;
mod case;
mod contest;
mod diagnostic;
mod digest;
mod document;
mod edit;
mod files;
mod fragments;
mod limits;
mod load;
mod located;
mod lock;
mod manifest;
mod place;
mod problem;
mod program;
pub mod recipe;
mod submission;
mod subtask;
mod suggest;
mod suite;
mod task;
mod test;
mod text;
mod verdict;

pub use cairn_os::Memory;
pub use case::{Case, Content, read_untidy};
pub use contest::{CONTEST_FILE, Contest, Entry};
pub use diagnostic::{Diagnostic, Fault, Mark};
pub use digest::Digest;
pub use document::{FORMAT, shown};
pub use files::{file_name, is_litter, list, natural_order, walk_files, write_atomically};
pub use limits::{Limits, parse_size, parse_time};
pub use load::{AMBIGUOUS_CONSTRAINT, MISREAD_CONSTRAINT};
pub use lock::{ChosenSuite, LOCK_FILE, Lock};
pub use manifest::schema;
pub use place::Place;
pub use problem::{About, Checker, PROBLEM_FILE, Problem};
pub use program::{PointsScale, Program, Protocol};
pub use submission::{Expected, Submission, holds_outputs};
pub use subtask::{FULL_SCORE, Scoring, Subtask};
pub use suggest::nearest;
pub use suite::{AnswerFilter, Suite, SuiteSource};
pub use task::{NamedFiles, Task};
pub use test::{CASES_SUITE, DERIVED_SUITE, SAMPLE_SUITE, Test, numbered};
pub use text::{excerpt, read_input_file, read_text, read_up_to, tidy_input, with_lf};
pub use verdict::Verdict;
