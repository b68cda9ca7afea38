//! Derives a problem's tests, in the way of each version of the generator.

pub(crate) mod v1;
pub(crate) mod v2;

use cairn_spec::{MAX_VALUES, SpecError};

use crate::choose::{Pace, Request, Unexamined};
use crate::generator::Generator;
use crate::random::Seed;
use crate::recipe::Recipe;
use crate::style::{Band, Style};
use crate::version::Version;
use v1::sizer::Sizer;

/// One derived test.
#[derive(Clone, Debug)]
pub struct Probe {
    /// Says what it probes; unique among the probes of one call.
    pub name: String,
    pub recipe: Recipe,
}

impl Probe {
    /// The test that a derivation of generator 2 stands for, in the suite with this seed.
    pub fn derived(name: String, derivation: String, seed: Seed) -> Self {
        let mut recipe = Recipe::default();
        recipe.derived = Some((derivation, seed));
        Self { name, recipe }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct FullSize {
    pub values: usize,
    pub bytes: u64,
}

impl Generator {
    /// Fails if no input can be built, or if the greatest would be too large to make.
    pub fn check_derivable(&self) -> Result<(), SpecError> {
        let (model, ranges) = (self.spec.model(), self.spec.ranges());
        for series in &model.series {
            let longest = ranges.span(model, &series.count).greatest;
            if longest > MAX_VALUES as i128 {
                let message = format!(
                    "this length can be {longest}, but a test may hold only {MAX_VALUES} values"
                );
                return Err(SpecError::at(series.span, message)
                    .help("lower its bound, or set `[auto] count = 0`"));
            }
        }
        let mut recipe = Recipe::default();
        self.roles
            .sizes
            .iter()
            .for_each(|&size| recipe.set(size, Style::band(Band::Low(0, 9))));
        self.draw(&recipe, Seed::for_test(0, "auto", 0)).map(drop)
    }

    /// At most `count` edge cases, chosen without a look at answers, the small ones first.
    /// If there are no more inputs than that, all of them.
    pub fn edge_cases(&self, count: usize, problem_seed: u64) -> Vec<Probe> {
        match self.version {
            Version::V1 => self.edge_cases_v1(count, problem_seed),
            Version::V2 => {
                let seed = Seed::for_test(problem_seed, "auto", 0);
                let request = Request {
                    count,
                    seed,
                    bytes: 1 << 40,
                    pace: Pace::SLOWEST,
                    suites: 1,
                };
                let tests = self.choose(request, &Unexamined).tests.into_iter();
                tests
                    .map(|(name, derivation)| Probe::derived(name, derivation, seed))
                    .collect()
            }
        }
    }

    /// Of a uniform draw with the greatest sizes.
    pub fn full_size(&self) -> FullSize {
        *self.full_size.get_or_init(|| {
            let mut recipe = Recipe::default();
            recipe.insists = true;
            let styles = Sizer::new(self).balanced("", &[]).styles;
            styles
                .into_iter()
                .for_each(|(size, style)| recipe.set(size, style));
            let drawn = self.draw(&recipe, Seed::for_test(0, "full size", 0));
            drawn.map_or(
                FullSize {
                    values: 0,
                    bytes: 0,
                },
                |it| FullSize {
                    values: it.size(),
                    bytes: self.spec.write(&it).len() as u64,
                },
            )
        })
    }
}
