//! Derives a problem's tests, in the way of each version of the generator.

pub(crate) mod v1;

use cairn_spec::{MAX_VALUES, SpecError};

use crate::generator::Generator;
use crate::random::Seed;
use crate::recipe::Recipe;
use crate::style::{Band, Style};
use crate::version::Version;

/// One derived test.
#[derive(Clone, Debug)]
pub struct Probe {
    /// Says what it probes; unique among the probes of one call.
    pub name: String,
    pub recipe: Recipe,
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

    /// At most `count` edge cases, the small ones first. If there are no more inputs than that, all of them.
    pub fn edge_cases(&self, count: usize, problem_seed: u64) -> Vec<Probe> {
        match self.version {
            Version::V1 => self.edge_cases_v1(count, problem_seed),
        }
    }
}
