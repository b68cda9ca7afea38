//! Internal to Cairn: works out the layout and the constraints of an input from its tests. No I/O.
//!
//! The layout is the simplest that reads a sample of small tests; a test that it fails to read joins the
//! sample. The constraints are guesses that every test bears out, and that a validator does not refute.

mod constraints;
mod correct;
mod layout;

pub use constraints::{Constraint, Evidence};

/// The tests, which are read one at a time so that memory stays bounded.
pub trait Tests {
    type Error;

    /// In bytes, for each test.
    fn sizes(&self) -> Vec<u64>;

    /// With one space between values, a line feed after each line, and no empty lines at the end.
    fn read(&self, test: usize) -> Result<Vec<u8>, Self::Error>;

    /// Whether, as it is written, it has several spaces between two words.
    fn has_wide_gaps(&self, test: usize) -> Result<bool, Self::Error>;
}

/// Says whether an input is valid.
pub type Validator<'a, E> = &'a dyn Fn(&[u8]) -> Result<bool, E>;

#[derive(Debug)]
pub struct Description {
    pub layout: String,
    pub constraints: Vec<Constraint>,
    /// Then the layout is only the part that could be explained, or that of most tests.
    pub unexplained: Option<Unexplained>,
    pub acceptance: Option<Acceptance>,
}

/// What the validator made of inputs that were drawn from a description.
#[derive(Clone, Copy, Debug, Default)]
pub struct Acceptance {
    pub accepted: usize,
    pub drawn: usize,
}

/// Describes any text in ASCII, for tests that fit no layout.
pub const ANY_LINES: (&str, [&str; 4]) = (
    "repeat lines until end:\n  token[tokens...]:string\n",
    [
        "1 <= lines <= 10^7",
        "0 <= tokens <= 10^7",
        "1 <= len(token[i]) <= 10^8",
        "token in [!-~]",
    ],
);

#[derive(Debug, PartialEq, Eq)]
pub struct Unexplained {
    pub test: usize,
    /// Where the line starts, or the length of the test if it ends too soon.
    pub offset: usize,
    /// How many tests the layout reads.
    pub read: usize,
}

pub fn infer<T: Tests>(
    tests: &T,
    validator: Option<Validator<T::Error>>,
) -> Result<Description, T::Error> {
    let found = layout::find(tests)?;
    let named = layout::Named::new(&found.nodes, found.columns);
    let (constraints, acceptance) = match found.readable.is_empty() {
        true => (Vec::new(), None),
        false => constraints::find(tests, &found.readable, &found.nodes, &named, validator)?,
    };
    Ok(Description {
        layout: named.text,
        constraints,
        unexplained: found.unexplained,
        acceptance,
    })
}
