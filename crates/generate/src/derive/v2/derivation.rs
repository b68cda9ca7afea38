//! How one input is built, and the words in which a lock says so.

use std::fmt::{self, Display};
use std::str::FromStr;

use crate::style::{Band, Shape, Spot, Style};

/// A damaged lock must not ask for work without end.
const MAX_EDITS: usize = 64;
const MAX_LISTED: usize = 10_000;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Derivation {
    pub start: Start,
    /// One for each size, in the order of the layout.
    pub sizes: Vec<Size>,
    /// For each feature, the place of its trait.
    pub traits: Vec<usize>,
    pub seed: u32,
    pub edits: Vec<Edit>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Start {
    #[default]
    Drawn,
    /// Each test case in a style of its own.
    VariedCases,
    /// One of all the inputs, when there are at most `of`.
    Listed {
        place: usize,
        of: usize,
    },
    AtBound {
        bound: usize,
        way: usize,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Size {
    Between(i64, i64),
    /// So many steps above the least that is allowed.
    AboveLeast(i64, i64),
    /// The greatest the first time, and tiny afterwards.
    OneHuge,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Edit {
    /// One value, as stored.
    Set {
        var: usize,
        at: usize,
        stored: i64,
    },
    Vary {
        seed: u32,
    },
    /// Two values of a list, or two lines, change places.
    Swap {
        seed: u32,
    },
    /// The first `count` values come from the input of the same sizes with another seed and traits.
    Blend {
        count: usize,
        seed: u32,
        traits: Vec<usize>,
    },
    Grow {
        way: usize,
        sizes: Vec<i64>,
    },
    /// Writes words, with a 0 between them, into the strings.
    Spell {
        seed: u32,
        words: Vec<u8>,
    },
    /// Spreads the values over their range, keeping their order and their ratios or differences.
    Enlarge {
        way: usize,
    },
}

impl Size {
    pub fn style(self) -> Style {
        match self {
            Self::Between(least, greatest) => {
                Style::band(Band::Values(least.into(), greatest.max(least).into()))
            }
            Self::AboveLeast(least, greatest) => Style::band(Band::Low(
                least.max(0) as u64,
                greatest.max(least).max(0) as u64,
            )),
            Self::OneHuge => Style::shape(Shape::Spike(Spot::First)),
        }
    }

    pub fn of_style(style: Style) -> Self {
        let narrow = |value: i128| value.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
        match style.band {
            Band::Values(least, greatest) => Self::Between(narrow(least), narrow(greatest)),
            Band::Low(least, greatest) => Self::AboveLeast(least as i64, greatest as i64),
            _ => Self::OneHuge,
        }
    }
}

impl Derivation {
    /// Those that it was last grown to, or else drawn with.
    pub fn current_sizes(&self) -> Vec<Size> {
        let grown = self.edits.iter().rev().find_map(|edit| match edit {
            Edit::Grow { sizes, .. } => {
                Some(sizes.iter().map(|&it| Size::Between(it, it)).collect())
            }
            _ => None,
        });
        grown.unwrap_or_else(|| self.sizes.clone())
    }

    #[must_use]
    pub fn then(&self, edit: Edit) -> Self {
        let mut longer = self.clone();
        longer.edits.push(edit);
        longer
    }
}

fn word<T: Display>(
    f: &mut fmt::Formatter<'_>,
    key: &str,
    values: impl IntoIterator<Item = T>,
) -> fmt::Result {
    let values: Vec<_> = values.into_iter().map(|it| it.to_string()).collect();
    write!(f, " {key}={}", values.join(","))
}

impl Display for Derivation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "seed={}", self.seed)?;
        match self.start {
            Start::Drawn => {}
            Start::VariedCases => word(f, "varied", [1])?,
            Start::Listed { place, of } => word(f, "listed", [place, of])?,
            Start::AtBound { bound, way } => word(f, "bound", [bound, way])?,
        }
        for size in &self.sizes {
            match *size {
                Size::Between(least, greatest) if least == greatest => word(f, "size", [least])?,
                Size::Between(least, greatest) => word(f, "size", [least, greatest])?,
                Size::AboveLeast(least, greatest) => word(f, "low", [least, greatest])?,
                Size::OneHuge => word(f, "huge", [1])?,
            }
        }
        if self.traits.iter().any(|&chosen| chosen > 0) {
            word(f, "traits", &self.traits)?;
        }
        self.edits.iter().try_for_each(|edit| match edit {
            Edit::Set { var, at, stored } => word(f, "set", [*var as i64, *at as i64, *stored]),
            Edit::Vary { seed } => word(f, "vary", [seed]),
            Edit::Swap { seed } => word(f, "swap", [seed]),
            Edit::Blend {
                count,
                seed,
                traits,
            } => word(f, "blend", [*count, *seed as usize].iter().chain(traits)),
            Edit::Grow { way, sizes } => word(f, "grow", [*way as i64].iter().chain(sizes)),
            Edit::Spell { seed, words } => word(
                f,
                "spell",
                [*seed].into_iter().chain(words.iter().map(|&it| it.into())),
            ),
            Edit::Enlarge { way } => word(f, "enlarge", [way]),
        })
    }
}

impl FromStr for Derivation {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let mut read = Self::default();
        let place = |number: i64| usize::try_from(number).map_err(drop);
        let seed = |number: i64| u32::try_from(number).map_err(drop);
        let places = |numbers: &[i64]| {
            numbers
                .iter()
                .map(|&it| place(it))
                .collect::<Result<_, _>>()
        };
        for word in text.split(' ') {
            let (key, numbers) = word.split_once('=').ok_or(())?;
            let numbers: Vec<i64> = numbers
                .split(',')
                .map(str::parse)
                .collect::<Result<_, _>>()
                .map_err(drop)?;
            match (key, &numbers[..]) {
                ("seed", &[number]) => read.seed = seed(number)?,
                ("varied", [1]) => read.start = Start::VariedCases,
                ("listed", &[first, of]) => {
                    read.start = Start::Listed {
                        place: place(first)?,
                        of: place(of)?.min(MAX_LISTED),
                    }
                }
                ("bound", &[bound, way]) => {
                    read.start = Start::AtBound {
                        bound: place(bound)?,
                        way: place(way)?,
                    }
                }
                ("size", &[least @ greatest] | &[least, greatest]) => {
                    read.sizes.push(Size::Between(least, greatest))
                }
                ("low", &[least, greatest]) => read.sizes.push(Size::AboveLeast(least, greatest)),
                ("huge", [1]) => read.sizes.push(Size::OneHuge),
                ("traits", traits) => read.traits = places(traits)?,
                ("set", &[var, at, stored]) => read.edits.push(Edit::Set {
                    var: place(var)?,
                    at: place(at)?,
                    stored,
                }),
                ("vary", &[number]) => read.edits.push(Edit::Vary {
                    seed: seed(number)?,
                }),
                ("swap", &[number]) => read.edits.push(Edit::Swap {
                    seed: seed(number)?,
                }),
                ("blend", [count, number, traits @ ..]) => read.edits.push(Edit::Blend {
                    count: place(*count)?,
                    seed: seed(*number)?,
                    traits: places(traits)?,
                }),
                ("grow", [way, sizes @ ..]) => read.edits.push(Edit::Grow {
                    way: place(*way)?,
                    sizes: sizes.to_vec(),
                }),
                ("spell", [number, codes @ ..]) => read.edits.push(Edit::Spell {
                    seed: seed(*number)?,
                    words: codes
                        .iter()
                        .map(|&it| u8::try_from(it).map_err(drop))
                        .collect::<Result<_, _>>()?,
                }),
                ("enlarge", &[way]) => read.edits.push(Edit::Enlarge { way: place(way)? }),
                _ => return Err(()),
            }
        }
        (read.edits.len() <= MAX_EDITS).then_some(read).ok_or(())
    }
}
