//! Size profiles: which combinations of sizes are worth a test.

use cairn_spec::VarId;

use super::sizer::{MAX, Profile, Sizer};
use crate::generator::Generator;
use crate::random::Random;
use crate::style::{Band, Shape, Spot, Style};

/// In the order in which the tests run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Class {
    Least,
    NextLeast,
    Tiny,
    Small,
    Medium,
    Lopsided,
    Greatest,
}

impl Class {
    pub const COUNT: usize = Class::Greatest as usize + 1;
}

pub(crate) struct Profiles<'a> {
    sizer: Sizer<'a>,
    greatest: Profile,
    lopsided: Vec<Profile>,
    /// Cheap to draw, yet large enough to tell traits apart.
    pub miniature: Profile,
}

/// Sizes past this many get no profiles of their own.
const MAX_VARIED_SIZES: usize = 5;

impl<'a> Profiles<'a> {
    pub fn new(generator: &'a Generator) -> Self {
        let sizer = Sizer::new(generator);
        let mut profiles = Self {
            greatest: sizer.balanced("max-size", &[]),
            miniature: sizer.banded("", |_| (48, 48), 2),
            lopsided: Vec::new(),
            sizer,
        };
        for profile in profiles.lopsided() {
            if profiles
                .lopsided
                .iter()
                .chain([&profiles.greatest])
                .all(|known| known.styles != profile.styles)
            {
                profiles.lopsided.push(profile);
            }
        }
        profiles
    }

    fn lopsided(&self) -> Vec<Profile> {
        let sizer = &self.sizer;
        let sizes = &sizer.inner[..sizer.inner.len().min(MAX_VARIED_SIZES)];
        let mut profiles = Vec::new();
        if let Some(cases) = sizer.cases {
            let many = sizer.balanced("most-cases", &[(cases, MAX)]);
            let mut uneven = Profile {
                name: "one-huge-case".to_owned(),
                ..sizer.balanced("", &[(cases, 1_000)])
            };
            uneven
                .styles
                .iter_mut()
                .filter(|entry| entry.0 != cases)
                .for_each(|entry| entry.1 = Style::shape(Shape::Spike(Spot::First)));
            profiles.extend([
                many,
                sizer.banded("most-cases-tiny", |_| (1, 5), MAX),
                uneven,
                sizer.balanced("some-cases", &[(cases, 10)]),
            ]);
        }
        let others = |size: VarId, wish: i128| {
            sizes
                .iter()
                .filter(move |&&other| other != size)
                .map(move |&other| (other, wish))
        };
        for &size in sizes.iter().rev().filter(|_| sizes.len() > 1) {
            let wishes: Vec<_> = [(size, MAX)].into_iter().chain(others(size, 0)).collect();
            profiles.push(sizer.resolve(format!("only-{}-max", sizer.name(size)), &wishes));
        }
        for (word, wish) in [
            ("min", Some(0)),
            ("tiny", Some(3)),
            ("half", None),
            ("small", Some(40)),
        ] {
            for &size in sizes.iter().filter(|_| sizes.len() > 1) {
                let wish = wish.unwrap_or(sizer.generator.spec.ranges().of(size).greatest / 2);
                profiles.push(sizer.resolve(
                    format!("{}-{word}-rest-max", sizer.name(size)),
                    &[(size, wish)],
                ));
            }
        }
        profiles
    }

    /// The class itself, or one to take its place if this input has no such sizes.
    pub fn available(&self, class: Class) -> Class {
        match class {
            Class::Lopsided if self.lopsided.is_empty() && !self.sizer.inner.is_empty() => {
                Class::Greatest
            }
            Class::Least | Class::Greatest => class,
            _ if self.sizer.inner.is_empty() => Class::Medium,
            _ => class,
        }
    }

    /// For two tests in three: one string much shorter than the others, so that it can occur in them.
    fn with_needle(&self, class: Class, turn: usize, cases: i128) -> Option<Profile> {
        /// Long enough for a Thue-Morse string to collide with its complement modulo 2^64.
        const COLLIDING: i128 = 2_048;
        let sizer = &self.sizer;
        // It is usually the last string.
        let needle = *sizer.needles.get(usize::from(turn % 6 == 4))?;
        let name = |word: &str| format!("{}-{word}", sizer.name(needle));
        let short = |own, others| {
            move |place: usize| {
                if sizer.inner[place] == needle {
                    own
                } else {
                    others
                }
            }
        };
        Some(match (class, turn % 3) {
            (Class::Tiny, 1 | 2) => {
                sizer.banded(&name("tiny"), short((3, 5), (60, 300)), cases.min(100))
            }
            (Class::Small | Class::Medium, 1 | 2) => {
                sizer.banded(&name("short"), short((4, 9), (500, 2_000)), cases.min(3))
            }
            (Class::Greatest, _) if turn < 2 => return None,
            (Class::Greatest, 2) => {
                let half = sizer.generator.spec.ranges().of(needle).greatest / 2;
                sizer.resolve(name("half-rest-max"), &[(needle, half)])
            }
            (Class::Greatest, 1) => sizer.resolve(name("short-rest-max"), &[(needle, COLLIDING)]),
            _ => return None,
        })
    }

    /// The profile for a class's test number `turn`.
    pub fn pick(&self, class: Class, turn: usize, random: &mut Random) -> Profile {
        let sizer = &self.sizer;
        let name = |name: &'static str| if sizer.inner.is_empty() { "" } else { name };
        let everywhere = |name: &str, band: Band| {
            let styles = sizer.generator.roles.sizes.iter().map(|&size| {
                (
                    size,
                    Style::band(if Some(size) == sizer.cases {
                        Band::LEAST
                    } else {
                        band
                    }),
                )
            });
            Profile {
                styles: styles.collect(),
                ..sizer.banded(name, |_| (0, 0), 0)
            }
        };
        // With few elements, many queries or cases cost little and try much.
        let is_busy = turn % 3 == 1;
        let cases = if turn % 4 == 3 {
            random.between(1, 3).into()
        } else {
            500
        };
        if let Some(profile) = self.with_needle(class, turn, cases) {
            return profile;
        }
        let mut profile = match class {
            Class::Least if turn < 3 || sizer.inner.len() < 2 => {
                everywhere(name("min-size"), Band::LEAST)
            }
            Class::Least => sizer.banded(
                "near-min-size",
                |place| {
                    if place == turn % sizer.inner.len() {
                        (0, 0)
                    } else {
                        (1, 6)
                    }
                },
                cases,
            ),
            Class::NextLeast => everywhere("above-min-size", Band::Low(1, 1)),
            Class::Tiny => sizer.banded(
                "tiny",
                |place| {
                    if is_busy && place > 0 {
                        (10, 30)
                    } else {
                        (2 + turn as i128 % 3, 7)
                    }
                },
                cases,
            ),
            Class::Small => sizer.banded(
                "small",
                |place| {
                    if is_busy && place > 0 {
                        (30, 100)
                    } else {
                        (8, 24)
                    }
                },
                cases.min(100),
            ),
            Class::Medium if turn.is_multiple_of(2) => {
                sizer.banded(name("medium"), |_| (40, 200), cases.min(20))
            }
            Class::Medium => sizer.banded(name("medium"), |_| (300, 2_000), cases.min(3)),
            Class::Lopsided => self.lopsided[turn % self.lopsided.len()].clone(),
            // One less than the limit has the other parity.
            Class::Greatest if turn % 6 == 5 && !sizer.inner.is_empty() => {
                let first = sizer.inner[0];
                let top = self
                    .greatest
                    .styles
                    .iter()
                    .find_map(|&(size, style)| match style.band {
                        Band::Values(top, _) if size == first => Some(top),
                        _ => None,
                    });
                sizer.resolve(
                    "below-max-size".to_owned(),
                    &[(first, top.unwrap_or(MAX) - 1)],
                )
            }
            Class::Greatest => Profile {
                name: name("max-size").to_owned(),
                ..self.greatest.clone()
            },
        };
        if sizer.cases.is_some()
            && matches!(class, Class::Tiny | Class::Small)
            && cases > 3
            && turn.is_multiple_of(2)
        {
            profile.is_varied = true;
            profile.name += "-varied-cases";
        }
        profile
    }
}
