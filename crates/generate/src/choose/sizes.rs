//! The sizes at which each tier's candidates are drawn.

use cairn_spec::VarId;

use super::candidate::Tier;
use crate::derive::v1::sizer::{MAX, Profile, Sizer};
use crate::derive::v1::sizes::{Class, Profiles};
use crate::derive::v2::Role;
use crate::generator::Generator;
use crate::random::Random;
use crate::style::{Band, Style};

/// Each tier takes its classes of sizes in turn.
fn classes(tier: Tier) -> &'static [Class] {
    match tier {
        Tier::Least => &[Class::Least, Class::NextLeast, Class::Least],
        Tier::Small => &[
            Class::Tiny,
            Class::Small,
            Class::Tiny,
            Class::Tiny,
            Class::Small,
        ],
        Tier::Medium => &[Class::Medium],
        Tier::Large => &[Class::Greatest, Class::Lopsided, Class::Greatest],
    }
}

const SMALL_BANDS: [(i128, i128); 4] = [(1, 3), (3, 7), (7, 14), (14, 40)];

/// The size profiles of each tier, found once.
pub(super) struct Sizes<'a> {
    pub sizer: Sizer<'a>,
    pub by_tier: [Vec<(Class, Profile)>; 4],
    /// Large ones that leave a parameter room, where it shares a bound with the sizes as in `n * k <= 10^6`.
    pub shared: Vec<(VarId, Profile)>,
}

impl<'a> Sizes<'a> {
    pub fn new(generator: &'a Generator, random: &mut Random) -> Self {
        const PROFILES: usize = 36;
        let (profiles, mut turns) = (Profiles::new(generator), [0; Class::COUNT]);
        let by_tier = Tier::ALL.map(|tier| {
            let count = if tier == Tier::Large {
                PROFILES
            } else {
                PROFILES / 3
            };
            let classes = classes(tier)
                .iter()
                .cycle()
                .take(count)
                .map(|&it| profiles.available(it));
            let pick = |class: Class| {
                turns[class as usize] += 1;
                (
                    class,
                    profiles.pick(class, turns[class as usize] - 1, random),
                )
            };
            classes.map(pick).collect()
        });
        let mut sizes = Self {
            sizer: Sizer::new(generator),
            by_tier,
            shared: Vec::new(),
        };
        sizes.replace_collapsed();
        sizes.add_own_magnitudes(random);
        sizes.add_upper_halves();
        sizes.add_shared_bounds();
        sizes
    }

    /// One tiny size may make all tiny, as few edges do in a connected graph. Those give way to the others.
    fn replace_collapsed(&mut self) {
        const SHARE: i128 = 20;
        let ranges = self.sizer.generator.spec.ranges();
        let large = &mut self.by_tier[Tier::Large as usize];
        let greatest = large[0].clone();
        let is_small = |&(size, style): &(VarId, Style)| matches!(style.band, Band::Values(_, top) if SHARE * top < ranges.of(size).greatest);
        let is_collapsed =
            |it: &Profile| SHARE * it.volume < greatest.1.volume && it.styles.iter().all(is_small);
        let mut lopsided = large.clone();
        lopsided.retain(|it| it.0 == Class::Lopsided && !is_collapsed(&it.1));
        let mut others = lopsided.iter().cycle();
        for own in large.iter_mut().filter(|it| it.0 == Class::Lopsided) {
            own.clone_from(others.next().unwrap_or(&greatest));
        }
    }

    /// One size at its greatest and the others of any magnitude; and all of any, up to a middling or a small one.
    fn add_own_magnitudes(&mut self, random: &mut Random) {
        let inner = self.sizer.inner.clone();
        for turn in (0..8).filter(|_| inner.len() > 1) {
            let ranges = self.sizer.generator.spec.ranges();
            let mut any =
                |most: i128| i128::from(random.any_magnitude(most.clamp(0, 1 << 40) as u64));
            let great = inner[turn % inner.len()];
            let others = inner.iter().filter(|&&it| it != great);
            let wishes: Vec<_> = [(great, MAX)]
                .into_iter()
                .chain(others.map(|&it| (it, any(ranges.of(it).greatest))))
                .collect();
            let large = self
                .sizer
                .resolve(format!("{}-max", self.sizer.name(great)), &wishes);
            self.by_tier[Tier::Large as usize].push((Class::Lopsided, large));
            let tops: Vec<i128> = inner
                .iter()
                .map(|&it| if it == great { 300 } else { 2 + any(40) })
                .collect();
            let medium = self
                .sizer
                .banded("medium", |place| (tops[place] / 2, tops[place]), 3);
            self.by_tier[Tier::Medium as usize].push((Class::Medium, medium));
            let bands: Vec<_> = inner.iter().map(|_| random.pick(&SMALL_BANDS)).collect();
            let small = self.sizer.banded("small", |place| bands[place], 100);
            self.by_tier[Tier::Small as usize].push((Class::Small, small));
        }
    }

    /// Where the greatest sizes are small, the answer often turns on which size it is.
    fn add_upper_halves(&mut self) {
        const SHORT: i128 = 300;
        let (sizer, ranges) = (&self.sizer, self.sizer.generator.spec.ranges());
        let top = |place: usize| ranges.of(sizer.inner[place]).greatest;
        if (0..sizer.inner.len()).any(|it| top(it) <= SHORT) {
            let band = |place| match top(place) {
                top @ ..=SHORT => (top / 2, top),
                top => (top - top / 8, top),
            };
            let profile = (Class::Lopsided, sizer.banded("large", band, MAX));
            let large = &mut self.by_tier[Tier::Large as usize];
            // Not the first few, which take generator 1's themes.
            for place in (6..large.len()).step_by(4) {
                large[place] = profile.clone();
            }
        }
    }

    fn add_shared_bounds(&mut self) {
        const MAX_PROFILES: usize = 4;
        let (sizer, generator) = (&self.sizer, self.sizer.generator);
        let parameters = generator.features_v2().iter();
        let parameters =
            parameters.filter(|it| matches!(it.role, Role::Parameter | Role::Position));
        let mut known = vec![sizer.resolve(String::new(), &[]).styles];
        for var in parameters.map(|it| it.var).take(MAX_PROFILES) {
            let top = generator.spec.ranges().of(var).greatest.max(0);
            for wish in [top.isqrt(), top / 16, top] {
                let profile =
                    sizer.resolve(format!("room-for-{}", sizer.name(var)), &[(var, wish)]);
                if !known.contains(&profile.styles) && self.shared.len() < MAX_PROFILES {
                    known.push(profile.styles.clone());
                    self.shared.push((var, profile));
                }
            }
        }
        let profiles = self.shared.iter().map(|it| (Class::Lopsided, it.1.clone()));
        let large = &mut self.by_tier[Tier::Large as usize];
        for (place, profile) in (7..large.len()).step_by(4).zip(profiles.cycle()) {
            large[place] = profile;
        }
    }

    pub fn any(&self, tier: Tier, random: &mut Random) -> &Profile {
        let all = &self.by_tier[tier as usize];
        &all[random.index(all.len())].1
    }

    pub fn longest(&self, tier: Tier) -> &Profile {
        let all = self.by_tier[tier as usize].iter().map(|it| &it.1);
        let plain = all.filter(|it| !it.is_varied);
        plain.max_by_key(|it| it.volume).unwrap_or(self.first(tier))
    }

    /// For the large tier, the greatest sizes.
    pub fn first(&self, tier: Tier) -> &Profile {
        &self.by_tier[tier as usize][0].1
    }
}
