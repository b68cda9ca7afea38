//! Builds an input that reaches a given bound.

use cairn_spec::Input;

use super::case::Case;
use crate::bounds::Bound;
use crate::generator::Generator;
use crate::random::{Random, Seed};
use crate::recipe::Recipe;

pub(crate) const WAYS_TO_BOUND: usize = 5;

impl Generator {
    /// One value is put at the bound, with the others as drawn, least or greatest; or the description
    /// is narrowed, so that the bound is reached somewhere or everywhere.
    pub(crate) fn at_bound(
        &self,
        bound: &Bound,
        way: usize,
        recipe: &Recipe,
        seed: Seed,
    ) -> Option<Input> {
        let input = match way {
            0 => self
                .narrowed_to(bound.everywhere())?
                .draw(recipe, seed)
                .ok()?,
            1..=3 => self.with_one_value_at(bound, way, self.draw(recipe, seed).ok()?, seed)?,
            4 => self
                .narrowed_to(bound.somewhere()?)?
                .draw(recipe, seed)
                .ok()?,
            _ => return None,
        };
        self.reaches(&input, bound).then_some(input)
    }

    fn with_one_value_at(
        &self,
        bound: &Bound,
        way: usize,
        mut input: Input,
        seed: Seed,
    ) -> Option<Input> {
        let model = self.spec.model();
        let is_own =
            |var: &_| model.var(*var).series == bound.series && !self.roles.sizes.contains(var);
        let var = bound.test.variables().into_iter().rfind(is_own)?;
        let (mut random, mut written) = (Random::new(seed.retry(1)), Vec::new());
        let mut case = Case::new(self, &mut input, 0, &mut random, &mut written);
        let (places, (count, range)) = (case.places(var), case.room(var)?);
        if way > 1 {
            case.set(
                var,
                vec![
                    if way == 2 {
                        range.least
                    } else {
                        range.greatest
                    };
                    count
                ],
            );
        }
        let anywhere = places[random.index(count)];
        let spots = [anywhere, places[count - 1], places[0]].into_iter();
        let tries = spots.flat_map(|at| [(at, range.greatest), (at, range.least)]);
        tries
            .take(if count > 1 { 6 } else { 2 })
            .find_map(|(at, value)| {
                let mut edited = input.clone();
                edited.stored_mut(var)[at] = (value - input.column(var).bias) as i64;
                let reaches = |input: &Input| self.reaches(input, bound);
                self.valid_or_mended(Some(edited).filter(reaches)?)
                    .filter(reaches)
            })
    }
}
