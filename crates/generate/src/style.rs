//! How one variable is drawn: from which part of its range, and in what arrangement.

use cairn_spec::VarId;
use cairn_spec::solve::Interval;

use crate::lattice::{Lattice, Window};
use crate::random::Random;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Style {
    pub band: Band,
    pub shape: Shape,
    /// For the first end of a graph's edges.
    pub labels: Labels,
}

/// A part of whatever range the constraints leave for a value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Band {
    #[default]
    Whole,
    /// From so many ranks above the least to so many.
    Low(u64, u64),
    /// From so many ranks below the greatest to so many.
    High(u64, u64),
    /// These values; if none is allowed, as many at the nearer end of the range.
    Values(i128, i128),
    /// From so many eighths of the range to so many.
    Eighths(u8, u8),
    /// So many neighbouring ranks, somewhere new in each run.
    Narrow(u64),
    /// Values no larger than the run is long.
    UpToLength,
    /// So small that about half of a run adds up to the greatest.
    Shares,
    /// Values below a power of two that is new in each run.
    AnyMagnitude,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Shape {
    #[default]
    Uniform,
    Equal,
    /// One value at the top, the rest tiny.
    Spike(Spot),
    /// One value at the bottom, the rest near the top.
    Dip(Spot),
    /// The lowest value everywhere, and the next in one spot.
    Flaw(Spot),
    Sparse,
    /// Nine in ten have the rank so far above the least.
    Mostly(u64),
    FewValues,
    Extremes,
    /// Within a few steps of either bound.
    NearExtremes,
    /// A few multiples of a large power of two, whose products vanish in 32 bits.
    Round,
    Ascending,
    Descending,
    Mountain,
    Valley,
    Alternating,
    /// Each value is one more than the last, from the least.
    Counting,
    PowersOfTwo,
    Magnitudes,
    /// Bounds, powers, squares, primes, and their neighbours.
    Landmarks,
    Primes,
    Squares,
    /// One less than a square, or than a power of two: a float rounds it up to that.
    BelowSquares,
    BelowPowersOfTwo,
    /// Products of small primes, which have many divisors.
    Smooth,
    Runs,
    Periodic,
    Palindrome,
    Fibonacci,
    ThueMorse,
    /// The least and greatest value as matching brackets.
    Balanced,
    /// The least value in the first half, the greatest in the second.
    Halves,
    /// Values of an earlier variable, plus this much.
    Echo(VarId, i8),
    /// Each run repeats the one before it.
    SameRuns,
    /// A new band and shape for each run.
    Varied,
    Grid {
        pattern: Pattern,
        is_inverted: bool,
    },
    Graph(Form),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Spot {
    First,
    Last,
    Anywhere,
}

/// Where the walls of a grid are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pattern {
    Empty,
    Scattered,
    Chequered,
    Snake,
    UprightSnake,
    Divided,
    Frame,
}

/// The form of a tree or graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    Random,
    Path,
    Star,
    Caterpillar,
    Binary,
    Broom,
    /// A few long legs from one vertex.
    Spider,
    /// Two legs from the first vertex, one three times as long as the other.
    Fork,
    /// Each vertex hangs from one of the few before it.
    Deep,
    Cycle,
    Dense,
    Disconnected,
    /// Many small components.
    Islands,
    Parallel,
    Lattice,
    Bipartite,
}

/// How a graph's vertices are numbered and its edges listed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Labels {
    #[default]
    Shuffled,
    /// As it was built: a path runs 1, 2, 3.
    Natural,
    /// Natural numbers, with the last edge first.
    Backward,
    /// Numbered from the last vertex down, so that the root is the last.
    Reversed,
    /// Shuffled, but the first and last vertex stay, and edges keep their direction.
    KeepEnds,
}

impl Band {
    pub const LEAST: Band = Band::Low(0, 0);
    pub const GREATEST: Band = Band::High(0, 0);
    pub const NEGATIVE: Band = Band::Values(-(1 << 70), -1);
    pub const POSITIVE: Band = Band::Values(1, 1 << 70);

    pub const fn small(size: i128) -> Band {
        Band::Values(-size, size)
    }

    pub const fn exactly(value: i128) -> Band {
        Band::Values(value, value)
    }

    /// Makes the choices that a band leaves to each run.
    pub fn for_run(
        self,
        range: Window,
        length: usize,
        lattice: &Lattice,
        random: &mut Random,
    ) -> Band {
        match self {
            Band::Narrow(count) => {
                let first = random.between(range.least, range.below_greatest(count - 1));
                let last = Window::new(first, range.greatest).above_least(count - 1);
                Band::Values(lattice.value(first), lattice.value(last))
            }
            Band::UpToLength => Band::small(length.max(2) as i128),
            Band::Shares => Band::Low(0, (range.width() / length as u64).saturating_mul(4)),
            Band::AnyMagnitude => Band::small(i128::from(random.any_magnitude(range.width())) + 1),
            settled => settled,
        }
    }

    #[inline]
    pub fn within(self, range: Window, lattice: &Lattice) -> Window {
        match self {
            Band::Low(first, last) => {
                Window::new(range.above_least(first), range.above_least(last))
            }
            Band::High(first, last) => {
                Window::new(range.below_greatest(last), range.below_greatest(first))
            }
            Band::Eighths(first, last) => {
                let at = |eighths: u8| {
                    range.above_least((u128::from(range.width()) * u128::from(eighths) / 8) as u64)
                };
                Window::new(at(first), at(last))
            }
            Band::Values(least, greatest) => {
                let allowed = lattice.interval(range);
                let spare = u64::try_from((greatest - least) / 2).unwrap_or(u64::MAX);
                match lattice.window(Interval::new(
                    least.max(allowed.least),
                    greatest.min(allowed.greatest),
                )) {
                    Some(window) => window,
                    None if greatest < allowed.least => Band::Low(0, spare).within(range, lattice),
                    None if least > allowed.greatest => Band::High(0, spare).within(range, lattice),
                    None => Window::new(lattice.rank(least), lattice.rank(least)),
                }
            }
            _ => range,
        }
    }
}

impl Style {
    pub const fn new(band: Band, shape: Shape) -> Self {
        Self {
            band,
            shape,
            labels: Labels::Shuffled,
        }
    }

    pub const fn band(band: Band) -> Self {
        Self::new(band, Shape::Uniform)
    }

    pub const fn shape(shape: Shape) -> Self {
        Self::new(Band::Whole, shape)
    }

    /// Any band with any shape that suits every variable, leaning to small values. Stored bytes
    /// depend on this mix, so a search that wants another makes its own.
    pub fn any(random: &mut Random) -> Self {
        let spot = random.pick(&[Spot::First, Spot::Last, Spot::Anywhere]);
        let size = i128::from(random.between(1, 12));
        let bands = [
            Band::Whole,
            Band::Whole,
            Band::Whole,
            Band::small(3),
            Band::small(3),
            Band::small(size),
            Band::small(size),
            Band::small(100),
            Band::exactly(size - 1),
            Band::Values(size, size + 1),
            Band::LEAST,
            Band::GREATEST,
            Band::Low(0, 1),
            Band::Low(0, 2),
            Band::High(0, 3),
            Band::Values(-size, -1),
            Band::Narrow(3),
            Band::UpToLength,
            Band::AnyMagnitude,
        ];
        let shapes = [
            Shape::Equal,
            Shape::Spike(spot),
            Shape::Dip(spot),
            Shape::Flaw(spot),
            Shape::Sparse,
            Shape::FewValues,
            Shape::Extremes,
            Shape::Ascending,
            Shape::Descending,
            Shape::Mountain,
            Shape::Valley,
            Shape::Alternating,
            Shape::Counting,
            Shape::PowersOfTwo,
            Shape::Landmarks,
            Shape::Runs,
            Shape::Periodic,
            Shape::Palindrome,
        ];
        Self {
            band: random.pick(&bands),
            shape: if random.one_in(2) {
                Shape::Uniform
            } else {
                random.pick(&shapes)
            },
            labels: random.pick(&[
                Labels::Shuffled,
                Labels::Shuffled,
                Labels::Natural,
                Labels::Backward,
                Labels::Reversed,
                Labels::KeepEnds,
            ]),
        }
    }
}

impl Form {
    pub fn any(random: &mut Random) -> Self {
        use Form::*;
        random.pick(&[
            Random,
            Random,
            Random,
            Random,
            Path,
            Star,
            Caterpillar,
            Binary,
            Broom,
            Spider,
            Deep,
            Cycle,
            Dense,
            Disconnected,
            Islands,
            Parallel,
            Lattice,
            Bipartite,
        ])
    }
}
