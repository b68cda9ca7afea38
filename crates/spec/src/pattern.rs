//! A regular expression as a table of states, which checking, drawing and the C++ validator all follow.

use std::cmp::Ordering;
use std::collections::{HashMap, VecDeque};
use std::fmt;

use regex_automata::hybrid::dfa::DFA;
use regex_automata::nfa::thompson;
use regex_automata::util::start;
use regex_automata::{Anchored, MatchKind};

use crate::arithmetic::gcd;
use crate::{Span, SpecError};

const MAX_STATES: usize = 50_000;
const MEMORY: usize = 64 << 20;

pub struct Pattern {
    text: String,
    /// Characters that lead to the same states share a class. Class 0 leads nowhere.
    pub classes: [u8; 128],
    pub class_count: usize,
    /// By state and class. From state 0 nothing matches; state 1 is the start.
    pub next: Vec<u32>,
    pub accepts: Vec<bool>,
    /// How many more characters lead from each state to a match.
    endings: Vec<Endings>,
}

#[derive(Clone, Copy, Default)]
struct Endings {
    /// Bit `n` is set if exactly `n` do.
    short: u128,
    least: Option<usize>,
    /// `None` if there is no most.
    most: Option<usize>,
}

impl Pattern {
    /// The whole string must match. Only printable ASCII does, and a space only with `has_spaces`.
    pub(crate) fn new(text: &str, has_spaces: bool, span: Span) -> Result<Self, SpecError> {
        let mut parser = regex_syntax::ParserBuilder::new()
            .unicode(false)
            .utf8(false)
            .nest_limit(64)
            .build();
        let tree = parser.parse(text).map_err(|error| {
            let why = match &error {
                regex_syntax::Error::Parse(error) => error.kind().to_string(),
                regex_syntax::Error::Translate(error) => error.kind().to_string(),
                other => other.to_string(),
            };
            SpecError::at(span, format!("this is not a pattern: {why}"))
                .help("a pattern is a regular expression over ASCII, such as \"[A-Z][a-z]{0,9}\"")
        })?;
        let pattern = Self::tabulate(text, &tree, has_spaces).ok_or_else(|| {
            SpecError::at(
                span,
                format!("this pattern needs more than {MAX_STATES} states"),
            )
            .help("write `*` or `+` for a long repetition, and bound the length with `len`")
        })?;
        if pattern.endings[1].least.is_none() {
            return Err(SpecError::at(span, "no string matches this pattern")
                .help("a string has printable ASCII characters; declare it as `name:line` if it has spaces"));
        }
        Ok(pattern)
    }

    fn tabulate(text: &str, tree: &regex_syntax::hir::Hir, has_spaces: bool) -> Option<Self> {
        let limits = thompson::Config::new()
            .utf8(false)
            .nfa_size_limit(Some(MEMORY / 8));
        let limits = limits.which_captures(thompson::WhichCaptures::None);
        let nfa = thompson::Compiler::new()
            .configure(limits)
            .build_from_hir(tree)
            .ok()?;
        let config = DFA::config()
            .match_kind(MatchKind::All)
            .cache_capacity(MEMORY);
        let dfa = DFA::builder()
            .configure(config.minimum_cache_clear_count(Some(0)))
            .build_from_nfa(nfa)
            .ok()?;
        let (mut classes, mut examples) = ([0; 128], Vec::new());
        for byte in if has_spaces { b' ' } else { b'!' }..=b'~' {
            if examples
                .last()
                .is_none_or(|&last| dfa.byte_classes().get(last) != dfa.byte_classes().get(byte))
            {
                examples.push(byte);
            }
            classes[usize::from(byte)] = examples.len() as u8;
        }
        let (mut cache, class_count) = (dfa.create_cache(), examples.len() + 1);
        let start = dfa
            .start_state(&mut cache, &start::Config::new().anchored(Anchored::Yes))
            .ok()?;
        let (mut states, mut numbers) = (vec![start], HashMap::from([(start, 1)]));
        let (mut next, mut accepts) = (vec![0; class_count], vec![false]);
        while let Some(&state) = states.get(accepts.len() - 1) {
            accepts.push(dfa.next_eoi_state(&mut cache, state).ok()?.is_match());
            next.push(0);
            for &byte in &examples {
                let target = dfa.next_state(&mut cache, state, byte).ok()?;
                next.push(match target.is_dead() {
                    true => 0,
                    false => *numbers.entry(target).or_insert_with(|| {
                        states.push(target);
                        states.len() as u32
                    }),
                });
            }
            if states.len() > MAX_STATES {
                return None;
            }
        }
        let (text, endings) = (text.to_owned(), Vec::new());
        let mut pattern = Self {
            text,
            classes,
            class_count,
            next,
            accepts,
            endings,
        };
        pattern.measure_endings();
        Some(pattern)
    }

    /// Also sends every step that cannot lead to a match to state 0.
    fn measure_endings(&mut self) {
        let count = self.accepts.len();
        let mut sources = vec![Vec::new(); count];
        for (place, &target) in self.next.iter().enumerate().filter(|it| *it.1 != 0) {
            sources[target as usize].push(place / self.class_count);
        }
        let mut endings = vec![Endings::default(); count];
        let mut queue: VecDeque<usize> = (0..count).filter(|&state| self.accepts[state]).collect();
        for &state in &queue {
            (endings[state].short, endings[state].least) = (1, Some(0));
        }
        while let Some(state) = queue.pop_front() {
            let Endings { short, least, .. } = endings[state];
            for &source in &sources[state] {
                let known = &mut endings[source];
                if known.least.is_none() || short << 1 & !known.short != 0 {
                    known.short |= short << 1;
                    known.least = known.least.or(least.map(|least| least + 1));
                    queue.push_back(source);
                }
            }
        }
        for target in self
            .next
            .iter_mut()
            .filter(|it| endings[**it as usize].least.is_none())
        {
            *target = 0;
        }
        // A state that leads into a loop never becomes ready, and so has no most.
        let live = |row: &[u32]| row.iter().filter(|&&target| target != 0).count();
        let mut waiting: Vec<usize> = self.next.chunks(self.class_count).map(live).collect();
        let mut longest = vec![0; count];
        let mut ready: Vec<usize> = (1..count)
            .filter(|&it| waiting[it] == 0 && self.accepts[it])
            .collect();
        while let Some(state) = ready.pop() {
            endings[state].most = Some(longest[state]);
            for &source in &sources[state] {
                longest[source] = longest[source].max(longest[state] + 1);
                waiting[source] -= 1;
                ready.extend((waiting[source] == 0).then_some(source));
            }
        }
        self.endings = endings;
    }

    pub const START: u32 = 1;

    #[inline]
    pub fn step(&self, state: u32, code: i64) -> u32 {
        let class = self.classes.get(code as usize).copied().unwrap_or(0);
        self.next[state as usize * self.class_count + usize::from(class)]
    }

    pub fn matches(&self, codes: &[i64]) -> bool {
        self.accepts[codes
            .iter()
            .fold(Self::START, |state, &code| self.step(state, code)) as usize]
    }

    /// Whether exactly `left` more characters can lead to a match. Certain only below 128.
    #[inline]
    pub fn may_end_in(&self, state: u32, left: usize) -> bool {
        let Endings { short, least, most } = self.endings[state as usize];
        match left {
            ..128 => short >> left & 1 == 1,
            _ => least.is_some_and(|least| least <= left) && most.is_none_or(|most| left <= most),
        }
    }

    /// The fewest characters that lead from a state to a match.
    pub fn shortest_from(&self, state: u32) -> Option<usize> {
        self.endings[state as usize].least
    }

    pub fn longest(&self) -> Option<usize> {
        self.endings[Self::START as usize].most
    }

    /// The characters that some match has.
    pub fn alphabet(&self) -> Vec<i128> {
        let is_used = |class: u8| {
            self.next
                .iter()
                .skip(class.into())
                .step_by(self.class_count)
                .any(|&it| it != 0)
        };
        (0..128)
            .filter(|&code| is_used(self.classes[code as usize]))
            .collect()
    }

    /// The lengths of all matches differ by multiples of this.
    pub(crate) fn period(&self) -> i128 {
        let shortest = |state: u32| self.shortest_from(state).map(|least| least as i128);
        let detours = self.next.iter().enumerate().filter_map(|(place, &target)| {
            Some(shortest(target)? + 1 - shortest((place / self.class_count) as u32)?)
        });
        detours.fold(0, gcd)
    }
}

impl fmt::Debug for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.text.fmt(f)
    }
}

impl Ord for Pattern {
    fn cmp(&self, other: &Self) -> Ordering {
        (&self.text, self.classes).cmp(&(&other.text, other.classes))
    }
}

impl PartialOrd for Pattern {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Pattern {}
