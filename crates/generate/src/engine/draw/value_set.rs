//! A set of values that takes a bit for each where they are dense: a million in a hash table miss the cache.

use cairn_spec::solve::Interval;
use foldhash::HashSet;

pub(super) struct ValueSet {
    least: i128,
    bits: Vec<u64>,
    others: HashSet<i128>,
    len: usize,
}

impl ValueSet {
    /// For about `count` values, most of them in `range`.
    pub fn new(range: Interval, count: usize) -> Self {
        let words = range.greatest.saturating_sub(range.least) / 64 + 1;
        Self {
            least: range.least,
            bits: vec![0; words.clamp(0, count as i128) as usize],
            others: HashSet::default(),
            len: 0,
        }
    }

    fn place(&self, value: i128) -> Option<(usize, u64)> {
        let offset = usize::try_from(value.checked_sub(self.least)?).ok()?;
        (offset / 64 < self.bits.len()).then(|| (offset / 64, 1 << (offset % 64)))
    }

    pub fn contains(&self, value: i128) -> bool {
        match self.place(value) {
            Some((word, bit)) => self.bits[word] & bit != 0,
            None => self.others.contains(&value),
        }
    }

    /// Whether it is new.
    pub fn insert(&mut self, value: i128) -> bool {
        let is_new = !self.contains(value);
        match self.place(value) {
            Some((word, bit)) => self.bits[word] |= bit,
            None => _ = self.others.insert(value),
        }
        self.len += usize::from(is_new);
        is_new
    }

    pub fn len(&self) -> usize {
        self.len
    }
}
