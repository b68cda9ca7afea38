//! The flags and files that the checker takes.

use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use crate::{Comparison, Mode, number};

/// The end of `--help`. `{command}` stands for the program's name.
pub const EXAMPLES: &str = "\
Examples:
  {command} mine.out 01.ans
  ./solution < 01.in | {command} --tolerance 1e-6 - 01.ans
  {command} --protocol kattis 01.in 01.ans feedback/ case_sensitive < mine.out

Exit status, with the default protocol:
  0 accepted, 1 wrong, 2 bad usage or an unreadable output, 3 an unreadable input or answer";

#[derive(Debug, clap::Args)]
#[group(skip)]
pub struct Args {
    /// [INPUT] OUTPUT ANSWER, unless --protocol says otherwise; `-` is standard input
    #[arg(value_name = "FILE", required = true)]
    pub(super) files: Vec<PathBuf>,

    #[command(flatten)]
    pub(super) rules: Rules,

    /// Whose order of arguments and way of answering to follow
    #[arg(long, value_enum, default_value_t)]
    pub(super) protocol: Protocol,
}

impl Args {
    /// The files, if they are given as testlib's protocol has them.
    pub fn testlib_files(&self) -> Option<&[PathBuf]> {
        (self.protocol == Protocol::Testlib).then_some(&self.files)
    }

    pub fn has_rules(&self) -> bool {
        self.rules != Rules::default()
    }
}

/// Why these rules cannot be followed, if they cannot.
pub fn conflict(rules: &Comparison) -> Option<&'static str> {
    (rules.by_lines && rules.has_tolerance()).then_some(
        "lines in any order cannot be compared with a tolerance; that takes a checker program",
    )
}

// A doc comment here would replace the help of every command that has these flags.
#[derive(Clone, Debug, Default, PartialEq, clap::Args)]
pub struct Rules {
    /// What must match [default: tokens]
    #[arg(long, value_name = "MODE", value_parser = modes())]
    compare: Option<(Mode, bool)>,

    /// Let A-Z equal a-z
    #[arg(long)]
    ignore_case: bool,

    /// Accept numbers with an absolute or a relative error of at most E
    #[arg(long, value_name = "E", value_parser = tolerance, allow_hyphen_values = true)]
    #[arg(conflicts_with_all = ["absolute_tolerance", "relative_tolerance"])]
    tolerance: Option<f64>,

    /// Accept numbers with |output - answer| <= E
    #[arg(long, value_name = "E", value_parser = tolerance, allow_hyphen_values = true)]
    absolute_tolerance: Option<f64>,

    /// Accept numbers with |output - answer| <= E * |answer|
    #[arg(long, value_name = "E", value_parser = tolerance, allow_hyphen_values = true)]
    relative_tolerance: Option<f64>,
}

impl Rules {
    /// The given rules, changed by whichever flags were set.
    pub fn over(&self, rules: Comparison) -> Comparison {
        let absolute = self.absolute_tolerance.or(self.tolerance);
        let relative = self.relative_tolerance.or(self.tolerance);
        let (mode, by_lines) = self.compare.unwrap_or((rules.mode, rules.by_lines));
        Comparison {
            mode,
            by_lines,
            ignore_case: self.ignore_case || rules.ignore_case,
            absolute_tolerance: absolute.or(rules.absolute_tolerance),
            relative_tolerance: relative.or(rules.relative_tolerance),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Protocol {
    /// [INPUT] OUTPUT ANSWER; exits with 0 or 1
    #[default]
    Testlib,
    /// INPUT ANSWER FEEDBACK_DIR [FLAG...] < OUTPUT; ignores case; exits with 42 or 43
    Kattis,
    /// INPUT ANSWER OUTPUT; compares lines; prints 1.0 or 0.0
    Cms,
}

impl Protocol {
    pub(super) fn arguments(self) -> &'static str {
        match self {
            Protocol::Testlib => "[INPUT] OUTPUT ANSWER",
            Protocol::Kattis => "INPUT ANSWER FEEDBACK_DIR [FLAG...]",
            Protocol::Cms => "INPUT ANSWER OUTPUT",
        }
    }
}

/// Each with whether its items are lines.
fn modes() -> impl TypedValueParser<Value = (Mode, bool)> {
    const BY_LINES: &str = "unordered-lines";
    let described = Mode::ALL.map(|mode| {
        PossibleValue::new(mode.name()).help(match mode {
            Mode::Tokens => "The same tokens in order, however spaced",
            Mode::Lines => "The same tokens on each line",
            Mode::Exact => "The same tokens, and the same whitespace byte for byte",
            Mode::Unordered => "The same tokens, each as often, in any order",
        })
    });
    let by_lines = PossibleValue::new(BY_LINES).help("The same lines, each as often, in any order");
    PossibleValuesParser::new(described.into_iter().chain([by_lines])).try_map(|name| {
        if name == BY_LINES {
            return Ok((Mode::Unordered, true));
        }
        let named = Mode::ALL.into_iter().find(|mode| mode.name() == name);
        named.map(|mode| (mode, false)).ok_or("no such mode")
    })
}

pub(super) fn tolerance(text: &str) -> Result<f64, &'static str> {
    number::parse(text.as_bytes())
        .filter(|&value| value >= 0.0)
        .ok_or("a tolerance is a number that is not negative, such as 1e-6 or 0.001")
}
