//! Says which runs were new or better, from the counters of instrumented programs and from answers.
//!
//! Every site of every program has a few measures, each kept apart for four sizes of input. For each
//! the guide holds the input that scored best, and those inputs are the corpus.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use cairn_judge::Counter;

use super::corpus::{Corpus, Parent};
use super::work::LARGE;
use crate::gaps::answer_features;
use crate::harness::Candidate;

/// Stands for the program among the sites that answers have.
pub(crate) const ANSWER: u8 = u8::MAX;
/// Stands for the site whose count is the sum of all a program's counts.
pub(crate) const TOTAL: u32 = u32::MAX;
/// The most values of an input in each size but the last.
const SIZES: [usize; 3] = [24, 200, LARGE];
const MAX_OPERANDS: usize = 64;

// The measures. Those below `NEARNESS` score 1 or nothing.
/// Passed once, twice, up to 4, 16, 256 times, or more.
const PASSES: u8 = 0;
/// Just these of less, equal and greater were seen.
const RELATIONS: u8 = 5;
const NEARNESS: u8 = 13;
const WIDTH: u8 = 14;
const COUNT: u8 = 15;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Site {
    pub program: u8,
    pub site: u32,
}

/// Something that a run did at a site.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Behaviour {
    pub site: Site,
    measure: u8,
    /// Set if the tests do the same, but only at other sizes.
    pub size: Option<u8>,
}

/// The counters of each program on one input; none where a program was not run or gave none.
pub(crate) type Profile = Vec<Vec<Counter>>;

/// Which inputs are varied most.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Focus {
    /// Those that do what few others did.
    Rarity,
    /// Those that pass some site most often.
    Work,
}

pub(crate) struct Entry {
    pub candidate: Candidate,
    pub profile: Profile,
    /// Operands of its comparisons that came near to each other.
    pub operands: Vec<[i64; 2]>,
    number: usize,
}

#[derive(Default)]
struct Best {
    score: u64,
    /// How many runs scored as much.
    runs: u64,
    holder: Option<Arc<Entry>>,
    of_tests: u64,
}

#[derive(Default)]
pub(crate) struct Guide {
    sites: HashMap<(Site, u8), [Best; 16]>,
    entries: usize,
}

fn size_of(values: usize) -> u8 {
    SIZES.partition_point(|&most| most < values) as u8
}

fn scores(counter: &Counter) -> impl Iterator<Item = (u8, u64)> + use<> {
    let passes = [1, 2, 4, 16, 256].partition_point(|&most| most < counter.count);
    let mut scores = [
        (PASSES + passes as u8, 1),
        (COUNT, counter.count),
        (WIDTH, 0),
        (NEARNESS, 0),
    ];
    if let Some(comparison) = counter.comparison {
        let distance = comparison
            .nearest
            .map_or(u64::MAX, |[left, right]| left.abs_diff(right));
        // The branches on either side tell how often.
        scores[0].0 = RELATIONS + comparison.relations;
        scores[2].1 = comparison.bits.into();
        scores[3].1 = distance.leading_zeros().into();
    }
    scores.into_iter().filter(|(_, score)| *score > 0)
}

pub(crate) fn total(counters: &[Counter]) -> u64 {
    counters
        .iter()
        .fold(0, |sum, it| sum.saturating_add(it.count))
}

/// Each site that a run passed, with those that stand for its totals and its answer.
fn sites_of<'p>(
    profile: &'p Profile,
    answer: &[u8],
) -> impl Iterator<Item = (Site, Counter)> + use<'p> {
    let plain = |site, count| Counter {
        site,
        count,
        comparison: None,
    };
    let counted = (0..).zip(profile).flat_map(move |(program, counters)| {
        let all = counters
            .iter()
            .copied()
            .chain([plain(TOTAL, total(counters))]);
        all.filter(|it| it.count > 0).map(move |it| (program, it))
    });
    let answered = answer_features(answer)
        .into_iter()
        .map(move |it| (ANSWER, plain(it, 1)));
    counted.chain(answered).map(|(program, it)| {
        (
            Site {
                program,
                site: it.site,
            },
            it,
        )
    })
}

impl Guide {
    pub fn add_test(&mut self, values: usize, profile: &Profile, answer: &[u8]) {
        for (site, counter) in sites_of(profile, answer) {
            let bests = self.sites.entry((site, size_of(values))).or_default();
            for (measure, score) in scores(&counter) {
                let best = &mut bests[usize::from(measure)];
                best.of_tests = best.of_tests.max(score);
            }
        }
    }

    /// Whether the run did something that none had done at its size.
    pub fn offer(&mut self, candidate: &Candidate, profile: &Profile) -> bool {
        let (size, bytes) = (size_of(candidate.input.size()), candidate.text.len());
        let (mut entry, mut is_new) = (None, false);
        for (site, counter) in sites_of(profile, &candidate.answer) {
            let bests = self.sites.entry((site, size)).or_default();
            for (measure, score) in scores(&counter) {
                // Large inputs fill memory, so few are held.
                if size as usize == SIZES.len() && matches!(measure, NEARNESS | WIDTH) {
                    continue;
                }
                let best = &mut bests[usize::from(measure)];
                let is_shorter = |it: &Arc<Entry>| 2 * bytes < it.candidate.text.len();
                let is_better = score > best.score;
                is_new |= is_better && measure != COUNT;
                best.runs = if is_better {
                    1
                } else {
                    best.runs + u64::from(score == best.score)
                };
                if is_better
                    || (score == best.score && best.holder.as_ref().is_some_and(is_shorter))
                {
                    let new = || Arc::new(Entry::new(candidate, profile, self.entries));
                    (best.score, best.holder) =
                        (score, Some(Arc::clone(entry.get_or_insert_with(new))));
                }
            }
        }
        self.entries += usize::from(entry.is_some());
        is_new
    }

    fn bests(&self) -> impl Iterator<Item = (Site, u8, u8, &Best)> {
        let sites = self.sites.iter();
        sites.flat_map(|(&(site, size), bests)| {
            (0..)
                .zip(bests)
                .map(move |(measure, it)| (site, size, measure, it))
        })
    }

    pub fn sites(&self) -> impl Iterator<Item = Site> {
        self.sites.keys().map(|it| it.0)
    }

    /// Every input that is held, in the order in which they were found.
    pub fn entries(&self) -> Vec<&Arc<Entry>> {
        let holders = self.bests().filter_map(|(.., best)| best.holder.as_ref());
        let numbered: BTreeMap<_, _> = holders.map(|it| (it.number, it)).collect();
        numbered.into_values().collect()
    }

    pub fn corpus(&self, focus: Focus) -> Corpus {
        const FULL: u64 = 1 << 20;
        let mut parents = BTreeMap::new();
        for (site, size, measure, best) in self.bests() {
            let Some(entry) = &best.holder else { continue };
            let weight = match (focus, measure) {
                (Focus::Rarity, COUNT) => FULL / 64 / best.runs,
                (Focus::Rarity, NEARNESS | WIDTH) => FULL / 8 / best.runs,
                (Focus::Rarity, _) => FULL / best.runs,
                // A site that is passed more often than there are values may grow faster than they do.
                (Focus::Work, COUNT) if site.program != ANSWER => {
                    let per_value =
                        (best.score / entry.candidate.input.size().max(1) as u64).min(FULL);
                    let weight = (1 + per_value.isqrt()) * if size == 0 { 1 } else { 4 };
                    if site.site == TOTAL {
                        16 * weight
                    } else {
                        weight
                    }
                }
                (Focus::Work, _) => continue,
            };
            let new = || Parent {
                entry: Arc::clone(entry),
                weight: 1,
            };
            parents.entry(entry.number).or_insert_with(new).weight += weight;
        }
        Corpus::new(parents.into_values())
    }

    fn tests_score(&self, site: Site, size: u8, measure: u8) -> u64 {
        self.sites
            .get(&(site, size))
            .map_or(0, |it| it[usize::from(measure)].of_tests)
    }

    fn tests_best(&self, site: Site, measure: u8) -> u64 {
        let sizes = 0..=SIZES.len() as u8;
        sizes
            .map(|size| self.tests_score(site, size, measure))
            .max()
            .unwrap_or(0)
    }

    /// The most often that any test passes a site.
    pub fn tests_count(&self, site: Site) -> u64 {
        self.tests_best(site, COUNT)
    }

    /// Each site with the input that passed it most often.
    pub fn most_counts(&self) -> BTreeMap<Site, (u64, &Arc<Entry>)> {
        let mut most = BTreeMap::<Site, (u64, &Arc<Entry>)>::new();
        for (site, _, measure, best) in self.bests() {
            if let (COUNT, Some(entry)) = (measure, &best.holder) {
                let known = most.entry(site).or_insert((best.score, entry));
                if (best.score, known.1.number) > (known.0, entry.number) {
                    *known = (best.score, entry);
                }
            }
        }
        most
    }

    /// What an input does that no test does.
    pub fn news(&self, entry: &Entry) -> Vec<Behaviour> {
        let size = size_of(entry.candidate.input.size());
        let mut news = Vec::new();
        for (site, counter) in sites_of(&entry.profile, &entry.candidate.answer) {
            for (measure, score) in scores(&counter) {
                let is_beyond = |tests: u64| match measure {
                    COUNT => false,
                    // Off by one, or very much nearer.
                    NEARNESS => score > tests && (score == 63 || score >= tests + 10),
                    WIDTH => [31, 32, 53, 62]
                        .iter()
                        .any(|&bits| tests <= bits && bits < score),
                    _ => tests == 0,
                };
                if is_beyond(self.tests_best(site, measure)) {
                    news.push(Behaviour {
                        site,
                        measure,
                        size: None,
                    });
                } else if is_beyond(self.tests_score(site, size, measure)) {
                    news.push(Behaviour {
                        site,
                        measure,
                        size: Some(size),
                    });
                }
            }
        }
        news
    }
}

impl Site {
    pub fn count_in(self, profile: &Profile) -> u64 {
        let own = sites_of(profile, b"").find(|it| it.0 == self);
        own.map_or(0, |it| it.1.count)
    }
}

impl Behaviour {
    /// To come before the site's name.
    pub fn verb(&self) -> &'static str {
        match self.measure {
            ..=RELATIONS => "new path at",
            NEARNESS => "near tie at",
            WIDTH => "wide value at",
            _ => "new order at",
        }
    }
}

impl Entry {
    pub fn new(candidate: &Candidate, profile: &Profile, number: usize) -> Self {
        let compared = profile.iter().flatten().filter_map(|it| it.comparison);
        // Where both sides were seen, and the tie, there is nothing left to reach.
        let open = compared.filter(|it| it.bits > 0 && it.relations != 7);
        let mut operands: Vec<_> = open.filter_map(|it| it.nearest).collect();
        // Those of loops and indices are small, and plain variation finds them.
        operands.sort_by_key(|it| (std::cmp::Reverse(it[0].abs_diff(it[1]) > 1), *it));
        operands.dedup();
        operands.truncate(MAX_OPERANDS);
        Self {
            candidate: candidate.clone(),
            profile: profile.clone(),
            operands,
            number,
        }
    }
}
