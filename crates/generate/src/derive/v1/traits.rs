//! What is worth probing in each kind of value, and how much.
//!
//! A row is a name, a style, how large the values are, and two weights from 0 to 10: in small tests,
//! which find faults of logic, and in the largest, which find overflow and slowness. The first row of
//! each table is the neutral one.

use crate::style::Band::{self, *};
use crate::style::Shape::{self, *};
use crate::style::{Form, Labels, Pattern, Spot};

/// How large a trait's values are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Size {
    Any,
    Least,
    Small,
    Large,
    Greatest,
    /// It is no matter of size: a structure, or a position.
    Neutral,
}

impl Size {
    /// The same for two strings, which have nothing to do with each other unless they share letters.
    pub fn text_harmony(self, other: Size) -> i64 {
        use Size::*;
        match (self, other) {
            (Neutral, _) | (_, Neutral) | (Least | Small, Least | Small) => 6,
            (Any, Any) | (Large | Greatest, Large | Greatest) => 3,
            _ => 0,
        }
    }

    /// Out of 4: how well two traits go together. A target only matters if it is of the size of the
    /// values, and a product only overflows if both factors are large.
    pub fn harmony(self, other: Size, is_small_test: bool) -> i64 {
        use Size::*;
        match (self, other) {
            (Small, Small) | (Greatest | Large, Greatest | Large) => 4,
            (Small, Neutral) | (Neutral, Small) if is_small_test => 4,
            (Greatest, Neutral) | (Neutral, Greatest) if !is_small_test => 4,
            (Neutral, _) | (_, Neutral) | (Any, Any) | (Least | Small, Least | Small) => 3,
            _ => 2,
        }
    }
}

pub(crate) type Row = (&'static str, Band, Shape, Size, u8, u8);

/// Numbers that repeat: the elements of an array, the weights of edges.
pub(crate) const NUMBERS: &[Row] = &[
    ("random", Whole, Uniform, Size::Any, 5, 10),
    ("max", Band::GREATEST, Uniform, Size::Greatest, 4, 10),
    ("min", Band::LEAST, Uniform, Size::Least, 4, 8),
    ("small", Band::small(3), Uniform, Size::Small, 10, 7),
    ("up-to-10", Band::small(10), Uniform, Size::Small, 10, 5),
    ("up-to-100", Band::small(100), Uniform, Size::Small, 5, 3),
    ("two-lowest", Low(0, 1), Uniform, Size::Least, 5, 5),
    ("zero-or-one", Band::small(1), Uniform, Size::Small, 5, 4),
    ("zeros", Band::exactly(0), Uniform, Size::Small, 3, 5),
    ("ones", Band::exactly(1), Uniform, Size::Small, 4, 5),
    ("twos", Band::exactly(2), Uniform, Size::Small, 4, 4),
    ("threes", Band::exactly(3), Uniform, Size::Small, 3, 4),
    ("equal-small", Values(4, 10), Equal, Size::Small, 2, 5),
    ("ties", Values(2, 4), Uniform, Size::Small, 5, 4),
    ("equal", Whole, Equal, Size::Any, 3, 4),
    ("near-max", High(0, 3), Uniform, Size::Large, 4, 6),
    ("large", Eighths(7, 8), Uniform, Size::Large, 4, 5),
    ("narrow", Narrow(4), Uniform, Size::Any, 2, 2),
    ("negative", Band::NEGATIVE, Uniform, Size::Any, 5, 6),
    ("small-negative", Values(-5, -1), Uniform, Size::Small, 6, 2),
    ("positive", Band::POSITIVE, Uniform, Size::Any, 2, 3),
    ("ascending", Whole, Ascending, Size::Any, 3, 7),
    ("descending", Whole, Descending, Size::Any, 3, 7),
    (
        "small-ascending",
        Band::small(6),
        Ascending,
        Size::Small,
        3,
        1,
    ),
    (
        "small-descending",
        Band::small(6),
        Descending,
        Size::Small,
        3,
        1,
    ),
    ("counting", Band::POSITIVE, Counting, Size::Small, 2, 5),
    ("up-to-length", UpToLength, Uniform, Size::Small, 3, 4),
    ("extremes", Whole, Extremes, Size::Large, 4, 5),
    ("alternating", Whole, Alternating, Size::Large, 2, 3),
    ("spike", Whole, Spike(Spot::Anywhere), Size::Any, 3, 4),
    ("spike-first", Whole, Spike(Spot::First), Size::Any, 2, 2),
    ("spike-last", Whole, Spike(Spot::Last), Size::Any, 3, 3),
    ("dip-first", Whole, Dip(Spot::First), Size::Large, 2, 2),
    ("dip-last", Whole, Dip(Spot::Last), Size::Large, 2, 3),
    ("sparse", Whole, Sparse, Size::Any, 2, 4),
    ("few-values", Whole, FewValues, Size::Any, 4, 4),
    ("powers-of-two", Whole, PowersOfTwo, Size::Any, 2, 3),
    (
        "top-power-of-two",
        Eighths(4, 8),
        PowersOfTwo,
        Size::Large,
        1,
        5,
    ),
    ("magnitudes", Whole, Magnitudes, Size::Any, 3, 4),
    ("landmarks", Whole, Landmarks, Size::Any, 3, 5),
    ("primes", Whole, Primes, Size::Large, 1, 3),
    ("squares", Whole, Squares, Size::Large, 1, 2),
    ("smooth", Whole, Smooth, Size::Large, 1, 2),
    ("mountain", Whole, Mountain, Size::Any, 2, 3),
    ("valley", Whole, Valley, Size::Any, 2, 2),
    ("periodic", Whole, Periodic, Size::Any, 1, 1),
    ("palindrome", Whole, Palindrome, Size::Any, 1, 1),
];

/// More rows for numbers that some parameter may be a budget for.
pub(crate) const COSTS: &[Row] = &[("shares", Shares, Uniform, Size::Large, 5, 7)];

/// More rows for two columns of large numbers with one range, such as the coordinates of points. These
/// matter only in both at once, so [`Cover`](super::cover::Cover) gives them tests of their own.
pub(crate) const COORDINATES: &[Row] = &[
    ("round", Whole, Round, Size::Large, 1, 1),
    ("near-extremes", Whole, NearExtremes, Size::Large, 1, 1),
];

/// Rows of [`NUMBERS`] that a list of test cases needs in all its columns at once, at full length: nearly
/// every small case, and the values on which arithmetic is slowest or least exact.
pub(crate) const CASES: [&str; 7] = [
    "up-to-10",
    "up-to-100",
    "magnitudes",
    "landmarks",
    "primes",
    "squares",
    "smooth",
];

/// Numbers that name a position or a vertex.
pub(crate) const POSITIONS: &[Row] = &[
    ("random", Whole, Uniform, Size::Neutral, 10, 10),
    ("last", Band::GREATEST, Uniform, Size::Neutral, 3, 7),
    ("first", Band::LEAST, Uniform, Size::Neutral, 3, 7),
    ("same", Whole, Equal, Size::Neutral, 3, 4),
    ("few", Whole, FewValues, Size::Neutral, 4, 4),
    ("ends", Whole, Extremes, Size::Neutral, 3, 4),
    ("counting", Whole, Counting, Size::Neutral, 2, 6),
    (
        "counting-on",
        Low(1, u64::MAX),
        Counting,
        Size::Neutral,
        2,
        5,
    ),
    ("ascending", Whole, Ascending, Size::Neutral, 2, 4),
    ("descending", Whole, Descending, Size::Neutral, 3, 6),
    ("low", Low(0, 2), Uniform, Size::Neutral, 4, 4),
    ("high", High(0, 2), Uniform, Size::Neutral, 2, 3),
    ("mountain", Whole, Mountain, Size::Neutral, 1, 2),
    ("alternating", Whole, Alternating, Size::Neutral, 1, 2),
];

/// A number that stands once, or once in each test case.
pub(crate) const PARAMETERS: &[Row] = &[
    ("random", Whole, Uniform, Size::Any, 7, 9),
    ("max", Band::GREATEST, Uniform, Size::Greatest, 6, 10),
    ("min", Band::LEAST, Uniform, Size::Least, 6, 8),
    ("small", Band::small(4), Uniform, Size::Small, 10, 5),
    ("up-to-20", Band::small(20), Uniform, Size::Small, 10, 4),
    ("up-to-1000", Band::small(1000), Uniform, Size::Small, 4, 4),
    ("zero", Band::exactly(0), Uniform, Size::Small, 6, 6),
    ("one", Band::exactly(1), Uniform, Size::Small, 5, 4),
    ("minus-one", Band::exactly(-1), Uniform, Size::Small, 3, 2),
    ("above-min", Low(1, 1), Uniform, Size::Least, 4, 3),
    ("below-max", High(1, 1), Uniform, Size::Large, 4, 4),
    ("near-max", High(2, 100), Uniform, Size::Large, 3, 3),
    ("middle", Eighths(4, 4), Uniform, Size::Any, 3, 6),
    ("magnitude", Whole, Magnitudes, Size::Any, 4, 5),
    ("power-of-two", Whole, PowersOfTwo, Size::Any, 3, 3),
    ("landmark", Whole, Landmarks, Size::Any, 5, 4),
    ("prime", Whole, Primes, Size::Large, 3, 3),
    ("square", Whole, Squares, Size::Large, 3, 2),
    ("smooth", Whole, Smooth, Size::Large, 2, 2),
];

/// More rows for a parameter that a `float`, or even a `double`, cannot hold.
pub(crate) const ROUNDED: &[Row] = &[
    ("below-square", Whole, BelowSquares, Size::Large, 3, 2),
    ("below-power", Whole, BelowPowersOfTwo, Size::Large, 3, 2),
];

/// Here the size says which letters are used: the first few, the last few, or any.
pub(crate) const STRINGS: &[Row] = &[
    ("random", Whole, Uniform, Size::Any, 6, 9),
    ("first-letter", Band::LEAST, Uniform, Size::Least, 5, 10),
    ("last-letter", Band::GREATEST, Uniform, Size::Greatest, 4, 7),
    ("two-letters", Low(0, 1), Uniform, Size::Small, 10, 7),
    ("three-letters", Low(0, 2), Uniform, Size::Small, 8, 3),
    ("last-letters", High(0, 1), Uniform, Size::Small, 4, 3),
    ("constant", Whole, Equal, Size::Any, 2, 3),
    ("alternating", Low(0, 1), Alternating, Size::Neutral, 4, 7),
    ("periodic", Low(0, 2), Periodic, Size::Neutral, 6, 6),
    ("palindrome", Low(0, 2), Palindrome, Size::Neutral, 6, 5),
    ("long-palindrome", Whole, Palindrome, Size::Any, 2, 3),
    ("fibonacci", Low(0, 1), Fibonacci, Size::Neutral, 4, 6),
    ("thue-morse", Low(0, 1), ThueMorse, Size::Neutral, 2, 6),
    ("last-differs", Whole, Flaw(Spot::Last), Size::Small, 4, 7),
    ("first-differs", Whole, Flaw(Spot::First), Size::Small, 3, 4),
    (
        "one-differs",
        Whole,
        Flaw(Spot::Anywhere),
        Size::Small,
        3,
        5,
    ),
    ("halves", Low(0, 1), Halves, Size::Neutral, 3, 6),
    ("balanced", Low(0, 1), Balanced, Size::Neutral, 4, 4),
    ("ascending", Whole, Ascending, Size::Any, 2, 3),
    ("descending", Whole, Descending, Size::Any, 3, 4),
    ("alphabet", Whole, Counting, Size::Any, 3, 4),
    ("runs", Low(0, 2), Runs, Size::Neutral, 4, 3),
    ("sparse", Whole, Sparse, Size::Small, 2, 3),
];

const fn grid(pattern: Pattern, is_inverted: bool) -> Shape {
    Grid {
        pattern,
        is_inverted,
    }
}

pub(crate) const GRIDS: &[Row] = &[
    ("random", Whole, Uniform, Size::Neutral, 10, 7),
    (
        "empty",
        Whole,
        grid(Pattern::Empty, false),
        Size::Least,
        6,
        10,
    ),
    (
        "full",
        Whole,
        grid(Pattern::Empty, true),
        Size::Greatest,
        5,
        8,
    ),
    (
        "scattered",
        Whole,
        grid(Pattern::Scattered, false),
        Size::Neutral,
        10,
        8,
    ),
    (
        "crowded",
        Whole,
        grid(Pattern::Scattered, true),
        Size::Neutral,
        6,
        5,
    ),
    (
        "chequered",
        Whole,
        grid(Pattern::Chequered, false),
        Size::Neutral,
        4,
        7,
    ),
    (
        "snake",
        Whole,
        grid(Pattern::Snake, false),
        Size::Neutral,
        5,
        9,
    ),
    (
        "upright-snake",
        Whole,
        grid(Pattern::UprightSnake, false),
        Size::Neutral,
        5,
        7,
    ),
    (
        "wall-snake",
        Whole,
        grid(Pattern::Snake, true),
        Size::Neutral,
        2,
        4,
    ),
    (
        "divided",
        Whole,
        grid(Pattern::Divided, false),
        Size::Neutral,
        4,
        4,
    ),
    (
        "framed",
        Whole,
        grid(Pattern::Frame, false),
        Size::Neutral,
        3,
        3,
    ),
    (
        "hollow",
        Whole,
        grid(Pattern::Frame, true),
        Size::Neutral,
        3,
        2,
    ),
    ("same-rows", Whole, SameRuns, Size::Neutral, 3, 3),
];

/// Which line of a `one of`, or which word of a list.
pub(crate) const CHOICES: &[Row] = &[
    ("random", Whole, Uniform, Size::Neutral, 10, 10),
    ("ascending", Whole, Ascending, Size::Neutral, 4, 7),
    ("descending", Whole, Descending, Size::Neutral, 2, 3),
    ("in-turn", Whole, Counting, Size::Neutral, 5, 6),
    ("in-runs", Whole, Runs, Size::Neutral, 3, 3),
];

/// A name, the bands and shapes of the lower and the upper end, and the weights.
pub(crate) type IntervalRow = (&'static str, (Band, Shape), (Band, Shape), u8, u8);

pub(crate) const INTERVALS: &[IntervalRow] = &[
    ("random", (Whole, Uniform), (Whole, Uniform), 10, 10),
    (
        "whole",
        (Band::LEAST, Uniform),
        (Band::GREATEST, Uniform),
        4,
        10,
    ),
    ("wide", (Low(0, 9), Uniform), (High(0, 9), Uniform), 2, 7),
    ("point", (Whole, Uniform), (Band::LEAST, Uniform), 4, 5),
    ("short", (Whole, Uniform), (Low(0, 3), Uniform), 5, 5),
    (
        "small",
        (Band::small(8), Uniform),
        (Band::small(10), Uniform),
        9,
        4,
    ),
    (
        "small-short",
        (UpToLength, Uniform),
        (Low(0, 3), Uniform),
        7,
        4,
    ),
    ("prefix", (Band::LEAST, Uniform), (Whole, Uniform), 3, 4),
    ("suffix", (Whole, Uniform), (Band::GREATEST, Uniform), 3, 4),
    ("same", (Whole, Equal), (Whole, Equal), 2, 3),
    (
        "first",
        (Band::LEAST, Uniform),
        (Band::LEAST, Uniform),
        2,
        3,
    ),
    (
        "last",
        (Band::GREATEST, Uniform),
        (Band::GREATEST, Uniform),
        3,
        4,
    ),
    ("near-last", (High(0, 9), Uniform), (Whole, Uniform), 3, 3),
    (
        "nested",
        (Eighths(0, 4), Ascending),
        (Eighths(4, 8), Descending),
        2,
        4,
    ),
    ("chain", (Whole, Counting), (Low(1, 1), Uniform), 3, 4),
    (
        "descending",
        (Whole, Descending),
        (Low(0, 9), Uniform),
        2,
        3,
    ),
    ("landmarks", (Whole, Landmarks), (Whole, Landmarks), 3, 2),
];

pub(crate) const GRAPHS: &[(&str, Form, Labels, u8, u8)] = &[
    ("random", Form::Random, Labels::Shuffled, 10, 9),
    ("path", Form::Path, Labels::Natural, 5, 10),
    ("shuffled-path", Form::Path, Labels::KeepEnds, 5, 8),
    ("backward-path", Form::Path, Labels::Backward, 3, 6),
    ("scrambled-path", Form::Path, Labels::Shuffled, 4, 5),
    ("star", Form::Star, Labels::Natural, 4, 8),
    ("star-on-last", Form::Star, Labels::Reversed, 5, 5),
    ("reversed-path", Form::Path, Labels::Reversed, 3, 5),
    ("reversed-binary", Form::Binary, Labels::Reversed, 4, 2),
    ("shuffled-star", Form::Star, Labels::Shuffled, 3, 4),
    ("random-in-order", Form::Random, Labels::Natural, 6, 3),
    ("caterpillar", Form::Caterpillar, Labels::KeepEnds, 4, 5),
    ("binary", Form::Binary, Labels::Natural, 3, 5),
    ("broom", Form::Broom, Labels::Natural, 3, 5),
    ("spider", Form::Spider, Labels::Shuffled, 4, 3),
    ("fork", Form::Fork, Labels::Natural, 4, 9),
    ("deep", Form::Deep, Labels::KeepEnds, 7, 5),
    ("cycle", Form::Cycle, Labels::Shuffled, 5, 5),
    ("dense", Form::Dense, Labels::KeepEnds, 4, 5),
    ("disconnected", Form::Disconnected, Labels::KeepEnds, 6, 6),
    ("islands", Form::Islands, Labels::Shuffled, 5, 5),
    ("parallel", Form::Parallel, Labels::KeepEnds, 7, 5),
    ("grid", Form::Lattice, Labels::KeepEnds, 3, 6),
    ("bipartite", Form::Bipartite, Labels::Shuffled, 4, 4),
];
