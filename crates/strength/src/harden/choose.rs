//! Picks a few of the inputs found that together do what all of them do.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::time::{Duration, Instant};

use cairn_judge::{SourceLine, Verdict};
use cairn_problem::{Diagnostic, file_name};

use super::Hardener;
use crate::gaps::{CoverSet, Property, cover};
use crate::harness::Candidate;
use crate::search::{Behaviour, Entry, Site, TOTAL, is_large};

/// Inputs that close no gap are added only while there are fewer than this in all.
const MAX_WITH_EXTRAS: usize = 40;
/// Of those, at most so many are large: each costs every solution time.
const MAX_LARGE_EXTRAS: usize = 12;
const MAX_FOR_WORK: usize = 6;
/// Each input that closes a gap may bring a few others for variety.
const VARIETY_PER_GAP: usize = 3;
const MAX_FOR_VARIETY: usize = 10;
/// A site is worth a test if an input passes it half as often again as any test, and this often.
const LEAST_COUNT: u64 = 1000;
/// After so long, one input that catches a survivor is enough, though fewer inputs might catch all.
const PATIENCE: Duration = Duration::from_secs(5);
const NAME_LENGTH: usize = 48;

/// An input to be saved as a test.
pub struct Addition {
    pub name: String,
    pub input: Vec<u8>,
    pub answer: Vec<u8>,
    /// For a large input, if one was found.
    pub recipe: Option<String>,
    /// What it does that no test does; the name tells the first.
    pub reasons: Vec<String>,
    /// Whether an audit fails for want of it.
    pub closes_gap: bool,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Goal {
    Catch(usize),
    Have(Property),
    Work(Site),
    Behave(Behaviour),
}

impl Goal {
    pub fn is_essential(&self) -> bool {
        match self {
            Self::Catch(_) => true,
            Self::Have(wanted) => wanted.is_essential(),
            Self::Work(_) | Self::Behave(_) => false,
        }
    }
}

type Pick<'c> = (&'c Candidate, Vec<Goal>);
type Lines = BTreeMap<Site, SourceLine>;

fn picks<'c>(offers: impl Iterator<Item = Pick<'c>>) -> Vec<Pick<'c>> {
    let set = |(candidate, goals): Pick<'c>| {
        (
            candidate,
            CoverSet {
                goals: BTreeSet::from_iter(goals),
                bytes: candidate.text.len(),
            },
        )
    };
    let (candidates, sets): (Vec<_>, Vec<_>) = offers.map(set).unzip();
    cover(&sets)
        .into_iter()
        .map(|(index, goals)| (candidates[index], goals))
        .collect()
}

impl Hardener<'_> {
    pub(super) fn choose(&self, with_extras: bool) -> Result<Vec<Addition>, Diagnostic> {
        let (mut chosen, advised): (Vec<_>, Vec<_>) = self
            .for_gaps()?
            .into_iter()
            .partition(|(_, goals)| goals.iter().any(Goal::is_essential));
        let essential = chosen.len();
        let lines = self.state.profiler.lines(self.state.harness);
        let mut varied = Vec::new();
        if with_extras {
            let for_variety = self
                .variety
                .ranked()
                .take(MAX_FOR_VARIETY.min(essential * VARIETY_PER_GAP));
            varied.extend(for_variety);
            let work = self.for_work().into_iter().take(MAX_FOR_WORK);
            let mut large = 0;
            let extras = advised
                .into_iter()
                .chain(work)
                .chain(varied.clone())
                .chain(self.for_behaviour(&lines));
            for (candidate, goals) in extras {
                let has_room = chosen.len() < MAX_WITH_EXTRAS
                    && (large < MAX_LARGE_EXTRAS || !is_large(&candidate.input));
                if has_room
                    && chosen.iter().all(|it| it.0.text != candidate.text)
                    && self
                        .state
                        .harness
                        .confirmed(self.state.source, &candidate.input)?
                        .is_some()
                {
                    large += usize::from(is_large(&candidate.input));
                    chosen.push((candidate, goals));
                }
            }
        }
        let add = |(place, (candidate, goals)): (usize, Pick)| {
            let mut reasons: Vec<_> = goals.iter().map(|it| self.describe(it, &lines)).collect();
            let mut seen = HashSet::new();
            reasons.retain(|it| seen.insert(it.clone()));
            if place >= essential && goals.iter().any(Goal::is_essential) {
                reasons = vec![format!("also {}", reasons[0])];
            }
            let (harness, mut candidate) = (self.state.harness, candidate.clone());
            let original = candidate.clone();
            let recipe = harness.recipe(self.state.source, &mut candidate, |alike| {
                self.serves(alike, &original, &goals)
            })?;
            Ok(Addition {
                recipe,
                name: slug(reasons.first().map_or("hardened", String::as_str)),
                input: candidate.text,
                answer: candidate.answer,
                reasons,
                closes_gap: place < essential,
            })
        };
        chosen.into_iter().enumerate().map(add).collect()
    }

    /// Whether an input with other random values meets the goals of the one found.
    fn serves(
        &self,
        alike: &Candidate,
        found: &Candidate,
        goals: &[Goal],
    ) -> Result<bool, Diagnostic> {
        let (state, harness) = (&self.state, self.state.harness);
        let profile = |it| state.profiler.whole_profile(harness, it);
        let entry = Entry::new(alike, &profile(alike)?, 0);
        let (properties, behaviours) = (state.gaps.news(alike), state.profiler.guide.news(&entry));
        let before = if goals.iter().any(|it| matches!(it, Goal::Work(_))) {
            profile(found)?
        } else {
            Vec::new()
        };
        for goal in goals {
            let is_met = match goal {
                Goal::Catch(survivor) => harness
                    .confirm(&self.survivors[*survivor].program, alike, 2)?
                    .is_some(),
                Goal::Have(property) => properties.contains(property),
                Goal::Work(site) => {
                    site.count_in(&entry.profile) >= site.count_in(&before) / 10 * 9
                }
                Goal::Behave(behaviour) => behaviours.contains(behaviour),
            };
            if !is_met {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Inputs that catch the survivors, reach bounds, or have answers of a new kind.
    fn for_gaps(&self) -> Result<Vec<Pick<'_>>, Diagnostic> {
        let found = self.state.gaps.found().map(|(_, candidate)| candidate);
        let mut candidates: Vec<_> = self.finds.iter().chain(found).collect();
        candidates.sort_by_key(|&it| (it.text.len(), &it.text));
        candidates.dedup_by_key(|it| &it.text);
        self.progress.begin("choosing", candidates.len() as u64);
        let harness = self.state.harness;
        // A survivor that a smaller input has made time out is not waited for again.
        let mut open = Vec::from_iter(0..self.survivors.len());
        let (mut offers, start) = (Vec::new(), Instant::now());
        for candidate in candidates {
            let failures = harness.pool().try_map(&open, |&index| {
                let program = &self.survivors[index].program;
                if !self.survivors[index].is_slow
                    && harness
                        .run(program, candidate, harness.time_limit())?
                        .is_full_marks()
                {
                    return Ok(None);
                }
                Ok::<_, Diagnostic>(
                    harness
                        .confirm(program, candidate, 3)?
                        .map(|it| (index, it.verdict)),
                )
            })?;
            let mut goals: Vec<_> = self
                .state
                .gaps
                .news(candidate)
                .into_iter()
                .map(Goal::Have)
                .collect();
            for (index, verdict) in failures.into_iter().flatten() {
                goals.push(Goal::Catch(index));
                let is_settled = verdict == Verdict::TimeLimit || Instant::now() > start + PATIENCE;
                open.retain(|&it| it != index || !is_settled);
            }
            offers.push((candidate, goals));
            self.progress.advance(1);
        }
        Ok(picks(offers.into_iter()))
    }

    /// Those that raise a count most come first.
    fn for_work(&self) -> Vec<Pick<'_>> {
        let guide = &self.state.profiler.guide;
        let mut raised = Vec::from_iter(guide.most_counts());
        raised.retain(|(site, (count, _))| {
            *count >= LEAST_COUNT && *count / 3 >= guide.tests_count(*site) / 2
        });
        raised.sort_by_key(|(site, (count, _))| {
            let gain = count / guide.tests_count(*site).max(LEAST_COUNT);
            std::cmp::Reverse((site.site == TOTAL, gain.max(1).ilog2(), *count))
        });
        let mut picks: Vec<Pick> = Vec::new();
        for (site, (_, entry)) in raised {
            match picks
                .iter_mut()
                .find(|it| std::ptr::eq(it.0, &entry.candidate))
            {
                Some((_, goals)) => goals.push(Goal::Work(site)),
                None => picks.push((&entry.candidate, vec![Goal::Work(site)])),
            }
        }
        picks
    }

    /// First what no test does at all, then what none does at that size. A library's inner workings
    /// count for less than the solution's own.
    fn for_behaviour(&self, lines: &Lines) -> Vec<Pick<'_>> {
        let guide = &self.state.profiler.guide;
        let news: Vec<_> = guide
            .entries()
            .into_iter()
            .map(|it| (&it.candidate, guide.news(it)))
            .collect();
        let rank = |it: &Behaviour| {
            let is_own = self.state.profiler.name(it.site.program).is_none()
                || lines.get(&it.site).is_some_and(|it| !it.is_inlined);
            usize::from(it.size.is_some()) + 2 * usize::from(!is_own)
        };
        let mut chosen: Vec<Pick> = Vec::new();
        for wanted in 0..3 {
            let is_chosen =
                |it: &&(&Candidate, _)| chosen.iter().any(|pick| std::ptr::eq(pick.0, it.0));
            let met: HashSet<_> = news.iter().filter(is_chosen).flat_map(|it| &it.1).collect();
            let offers = news.iter().map(|(candidate, news)| {
                let open = news
                    .iter()
                    .filter(|it| rank(it) == wanted && !met.contains(it));
                (
                    *candidate,
                    open.copied().map(Goal::Behave).collect::<Vec<_>>(),
                )
            });
            let more = picks(offers.filter(|it| !it.1.is_empty()));
            chosen.extend(more);
        }
        chosen
    }

    fn describe(&self, goal: &Goal, lines: &Lines) -> String {
        let place = |site: &Site| {
            let name = file_name(self.state.profiler.name(site.program)?);
            Some(
                lines
                    .get(site)
                    .map_or(name.clone(), |it| format!("{name}:{}", it.number)),
            )
        };
        match goal {
            Goal::Catch(survivor) => format!("catches {}", self.survivors[*survivor].name),
            Goal::Have(wanted) => self.state.gaps.describe(wanted),
            Goal::Work(site) => format!("most work in {}", place(site).unwrap_or_default()),
            Goal::Behave(behaviour) => match place(&behaviour.site) {
                Some(place) => format!("{} {place}", behaviour.verb()),
                None => "new shape of answer".to_owned(),
            },
        }
    }
}

/// `reaches a[i] = -5` becomes `reaches-a-i-minus-5`.
fn slug(reason: &str) -> String {
    let reason = reason
        .replace("= -", "minus ")
        .replace('^', "p")
        .to_lowercase();
    let words = reason.split(|it: char| !it.is_ascii_alphanumeric());
    let mut slug = words
        .filter(|it| !it.is_empty())
        .collect::<Vec<_>>()
        .join("-");
    slug.truncate(NAME_LENGTH);
    slug.trim_end_matches('-').to_owned()
}
