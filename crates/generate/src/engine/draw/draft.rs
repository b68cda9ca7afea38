//! Drafts the values of one run in a band and a shape, before any rule between them applies.

use cairn_spec::{Kind, SeriesId, VarId};

use super::{Drawer, Run, boundary_values, graph};
use crate::engine::plan::Step;
use crate::lattice::{Lattice, Window};
use crate::random::Random;
use crate::style::{Band, Form, Shape, Spot, Style};

/// Draws within the band's part of each slot's window.
pub(super) struct Sampler<'a> {
    pub random: &'a mut Random,
    pub lattice: &'a Lattice,
    windows: Vec<Window>,
    pub length: usize,
}

impl Drawer<'_> {
    pub(super) fn draft(&mut self, step: &Step, run: &Run, style: Style) -> Vec<i64> {
        let (lattice, length) = (&step.lattice, run.len());
        let band = style
            .band
            .for_run(run.window(length - 1), length, lattice, self.random);
        let windows = run
            .windows
            .iter()
            .map(|&window| band.within(window, lattice))
            .collect();
        let copied = match style.shape {
            Shape::Echo(source, change) => self.echo(step, run, source, change),
            Shape::SameRuns => self.previous_run(step, run),
            _ => None,
        };
        let row = self.row(step);
        let is_text = matches!(
            self.partial.model.var(step.var).kind,
            Kind::Character { .. }
        );
        let mut sampler = Sampler {
            random: self.random,
            lattice,
            windows,
            length,
        };
        let mut ranks = copied.unwrap_or_else(|| match style.shape {
            Shape::Grid {
                pattern,
                is_inverted,
            } => sampler.grid_row(pattern, is_inverted, row, is_text),
            shape => sampler.shaped(shape),
        });
        for &rare in &step.rare {
            let rare = lattice.rank(rare);
            for (slot, rank) in ranks
                .iter_mut()
                .enumerate()
                .filter(|(_, rank)| **rank == rare)
            {
                let mut others = (0..16).map(|_| {
                    sampler
                        .random
                        .between(run.window(slot).least, run.window(slot).greatest)
                });
                *rank = others
                    .find(|&other| {
                        run.window(slot).contains(other)
                            && !step.rare.contains(&lattice.value(other))
                    })
                    .unwrap_or(rare);
            }
        }
        if style.shape != Shape::Uniform {
            ranks
                .iter_mut()
                .enumerate()
                .for_each(|(slot, rank)| *rank = run.window(slot).clamp_rank(*rank));
        }
        ranks
    }

    /// Which row of its block the current run is, and how many rows the block has.
    fn row(&self, step: &Step) -> (usize, usize) {
        let (model, place) = (self.partial.model, &self.partial.place);
        let rows = model.parent(step.series);
        let block = self.partial.input.run(rows, place.at(model.parent(rows)));
        (place.at(rows) - block.start, block.len())
    }

    /// Values of `source`: those beside this run's, or a stretch of a string, or any in reach.
    fn echo(&mut self, step: &Step, run: &Run, source: VarId, change: i8) -> Option<Vec<i64>> {
        let (model, input) = (self.partial.model, &self.partial.input);
        let series = model.var(source).series;
        let around = model
            .lineage(model.parent(step.series))
            .find(|&outer| model.encloses(outer, series))
            .unwrap_or(SeriesId::ROOT);
        let reach = input.within(series, around, self.partial.place.at(around));
        if reach.is_empty() {
            return None;
        }
        let is_text = matches!(model.var(source).kind, Kind::Character { .. });
        let start = self.random.index(reach.len().saturating_sub(run.len()) + 1);
        let altered = if is_text {
            self.random.index(run.len())
        } else {
            0
        };
        let copy = |slot: usize| {
            let at = match (series == step.series, is_text) {
                (true, _) => run.repetition(slot),
                (false, true) => reach.start + (start + slot) % reach.len(),
                (false, false) => reach.start + self.random.index(reach.len()),
            };
            let change = if is_text && slot != altered {
                0
            } else {
                change
            };
            Some(
                step.lattice
                    .rank(input.value(source, at)?)
                    .saturating_add(change.into()),
            )
        };
        (0..run.len()).map(copy).collect()
    }

    fn previous_run(&self, step: &Step, run: &Run) -> Option<Vec<i64>> {
        let parent = self
            .partial
            .place
            .at(self.partial.model.parent(step.series));
        let previous = self.partial.input.run(step.series, parent.checked_sub(1)?);
        (0..run.len())
            .map(|slot| {
                Some(
                    self.partial
                        .rank(step, previous.start + slot.checked_rem(previous.len())?),
                )
            })
            .collect()
    }
}

impl Sampler<'_> {
    #[inline]
    pub fn window(&self, slot: usize) -> Window {
        self.windows[slot.min(self.windows.len() - 1)]
    }

    #[inline]
    fn uniform(&mut self, slot: usize) -> i64 {
        let window = self.window(slot);
        self.random.between(window.least, window.greatest)
    }

    #[inline]
    pub fn each(&mut self, mut rank: impl FnMut(&mut Self, usize) -> i64) -> Vec<i64> {
        (0..self.length).map(|slot| rank(self, slot)).collect()
    }

    /// The least rank where `is_high` says no, and the greatest where it says yes.
    fn two_valued(&mut self, mut is_high: impl FnMut(&mut Random, usize) -> bool) -> Vec<i64> {
        self.each(|sampler, slot| {
            if is_high(sampler.random, slot) {
                sampler.window(slot).greatest
            } else {
                sampler.window(slot).least
            }
        })
    }

    /// A few values, each drawn for some slot.
    fn few_values(&mut self, least: i64, most: i64) -> Vec<i64> {
        let count = self.random.between(least, most);
        let value = |_| {
            let slot = self.random.index(self.length);
            self.uniform(slot)
        };
        (0..count).map(value).collect()
    }

    /// Draws from `rest`, except for `odd` in one spot.
    fn with_outlier(&mut self, spot: Spot, odd: Band, rest: Band) -> Vec<i64> {
        let special = match spot {
            Spot::First => 0,
            Spot::Last => self.length - 1,
            Spot::Anywhere => self.random.index(self.length),
        };
        self.each(|sampler, slot| {
            let window = if slot == special { odd } else { rest }
                .within(sampler.window(slot), sampler.lattice);
            sampler.random.between(window.least, window.greatest)
        })
    }

    fn shaped(&mut self, shape: Shape) -> Vec<i64> {
        let length = self.length;
        match shape {
            Shape::Equal => vec![self.few_values(1, 1)[0]; length],
            Shape::Spike(spot) => self.with_outlier(spot, Band::GREATEST, Band::small(2)),
            Shape::Dip(spot) => self.with_outlier(spot, Band::LEAST, Band::High(0, 2)),
            Shape::Flaw(spot) => self.with_outlier(spot, Band::Low(1, 1), Band::LEAST),
            Shape::Sparse => self.mostly(0, 16),
            Shape::Mostly(steps) => self.mostly(steps, 10),
            Shape::FewValues => {
                let few_values = self.few_values(2, 5);
                self.each(|sampler, _| sampler.random.pick(&few_values))
            }
            Shape::Extremes => self.two_valued(|random, _| random.one_in(2)),
            Shape::NearExtremes => self.each(|sampler, slot| {
                let (window, steps) = (sampler.window(slot), sampler.random.up_to(3));
                match sampler.random.one_in(2) {
                    true => window.above_least(steps),
                    false => window.below_greatest(steps),
                }
            }),
            Shape::Round => self.each(|sampler, slot| {
                let unit = 1 << (sampler.window(slot).width() / 4).max(1).ilog2();
                let rank = sampler.uniform(slot);
                let value = sampler.lattice.value(rank);
                sampler.lattice.rank(value - value % unit)
            }),
            Shape::Alternating => self.two_valued(|_, slot| slot % 2 == 1),
            Shape::Halves => self.two_valued(|_, slot| slot >= length / 2),
            Shape::ThueMorse => self.two_valued(|_, slot| slot.count_ones() % 2 == 1),
            Shape::Fibonacci => self.fibonacci(),
            Shape::Balanced => self.balanced(),
            Shape::Ascending | Shape::Descending | Shape::Mountain | Shape::Valley => {
                self.sorted(shape)
            }
            Shape::Counting => self.each(|sampler, slot| {
                let window = sampler.window(slot);
                window.above_least(slot as u64 % window.width().saturating_add(1))
            }),
            Shape::Runs => self.runs(),
            Shape::Periodic => self.periodic(),
            Shape::Palindrome => {
                let half = self.each(Self::uniform);
                self.each(|_, slot| half[slot.min(length - 1 - slot)])
            }
            Shape::PowersOfTwo
            | Shape::Magnitudes
            | Shape::Landmarks
            | Shape::Primes
            | Shape::Squares
            | Shape::BelowSquares
            | Shape::BelowPowersOfTwo
            | Shape::Smooth => self.each(|sampler, slot| {
                let window = sampler.window(slot);
                window.clamp_rank(sampler.lattice.rank(boundary_values::value(
                    shape,
                    sampler.lattice.interval(window),
                    sampler.random,
                )))
            }),
            Shape::Graph(form) => self.parents(form),
            _ => self.each(Self::uniform),
        }
    }

    /// One rank throughout, but for a uniform value in one slot of so many.
    fn mostly(&mut self, steps: u64, one_in: u64) -> Vec<i64> {
        self.each(|sampler, slot| {
            if sampler.random.one_in(one_in) {
                sampler.uniform(slot)
            } else {
                sampler.window(slot).above_least(steps)
            }
        })
    }

    fn sorted(&mut self, shape: Shape) -> Vec<i64> {
        let mut ranks = self.each(Self::uniform);
        ranks.sort_unstable();
        if matches!(shape, Shape::Descending | Shape::Valley) {
            ranks.reverse();
        }
        if matches!(shape, Shape::Mountain | Shape::Valley) {
            return ranks
                .iter()
                .step_by(2)
                .chain(ranks.iter().skip(1).step_by(2).rev())
                .copied()
                .collect();
        }
        ranks
    }

    fn runs(&mut self) -> Vec<i64> {
        let usual = self.length.isqrt() as u64 + 1;
        let mut current = self.uniform(0);
        self.each(|sampler, slot| {
            if sampler.random.one_in(usual) {
                current = sampler.uniform(slot);
            }
            current
        })
    }

    fn periodic(&mut self) -> Vec<i64> {
        let longest = (self.length as i64 / 2).clamp(2, 7);
        let mut period = self.few_values(2, longest);
        if period.iter().all(|&rank| rank == period[0]) {
            let window = self.window(0);
            period[0] = if period[0] == window.least {
                window.greatest
            } else {
                window.least
            };
        }
        self.each(|_, slot| period[slot % period.len()])
    }

    fn fibonacci(&mut self) -> Vec<i64> {
        let (mut word, mut shorter) = (vec![false, true], 1);
        while word.len() < self.length {
            let length = word.len();
            word.extend_from_within(..shorter);
            shorter = length;
        }
        self.two_valued(|_, slot| word[slot])
    }

    /// A random walk that never goes below zero and ends there, or at one if the length is odd.
    fn balanced(&mut self) -> Vec<i64> {
        let (length, mut depth) = (self.length, 0);
        self.two_valued(|random, slot| {
            let closes = depth > 0 && (depth >= length - slot || random.one_in(2));
            depth = if closes { depth - 1 } else { depth + 1 };
            closes
        })
    }

    /// Each slot is a vertex, and its window holds the earlier vertices that may be its parent.
    fn parents(&mut self, form: Form) -> Vec<i64> {
        let vertices = self.length as u64 + 1;
        self.each(|sampler, slot| {
            let window = sampler.window(slot);
            window.above_least(graph::parent(
                form,
                window.width().saturating_add(1),
                vertices,
                sampler.random,
            ))
        })
    }
}
