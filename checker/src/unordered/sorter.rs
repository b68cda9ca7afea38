//! Sorts any number of reals in bounded memory, by merging sorted runs from a temporary file.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;

/// Numbers held in memory: 2 MiB of them.
const RUN: usize = 1 << 18;
/// The fewest numbers worth a read from the file.
const LEAST_READ: usize = 16;

/// A real, as bytes that sort as it does.
type Key = [u8; 8];

fn to_key(number: f64) -> Key {
    let bits = number.to_bits();
    let ordered = if bits >> 63 == 1 {
        !bits
    } else {
        bits | 1 << 63
    };
    ordered.to_be_bytes()
}

fn from_key(key: Key) -> f64 {
    let bits = u64::from_be_bytes(key);
    f64::from_bits(if bits >> 63 == 1 {
        bits << 1 >> 1
    } else {
        !bits
    })
}

#[derive(Default)]
pub(super) struct Sorter {
    latest: Vec<Key>,
    file: Option<File>,
    runs_written: usize,
}

impl Sorter {
    pub(super) fn push(&mut self, number: f64) -> io::Result<()> {
        if self.latest.len() == RUN {
            self.sort_latest();
            let file = match &mut self.file {
                Some(file) => file,
                None => self.file.insert(tempfile::tempfile()?),
            };
            file.write_all(self.latest.as_flattened())?;
            self.runs_written += 1;
            self.latest.clear();
        }
        self.latest.push(to_key(number));
        Ok(())
    }

    pub(super) fn count(&self) -> usize {
        self.runs_written * RUN + self.latest.len()
    }

    /// Descending, because runs are used up from their ends.
    fn sort_latest(&mut self) {
        self.latest
            .sort_unstable_by_key(|&key| Reverse(u64::from_be_bytes(key)));
    }

    pub(super) fn finish(mut self) -> io::Result<Ascending> {
        self.sort_latest();
        let written = (0..self.runs_written).map(|index| Run {
            loaded: Vec::new(),
            on_disk: index * RUN..(index + 1) * RUN,
        });
        let latest = Run {
            loaded: self.latest,
            on_disk: 0..0,
        };
        let mut merge = Ascending {
            runs: written.chain([latest]).collect(),
            heads: BinaryHeap::new(),
            file: self.file,
        };
        for run in 0..merge.runs.len() {
            merge.offer_next_of(run)?;
        }
        Ok(merge)
    }
}

struct Run {
    loaded: Vec<Key>,
    /// In keys from the start of the file.
    on_disk: Range<usize>,
}

pub(super) struct Ascending {
    runs: Vec<Run>,
    /// The least number left in each run, and that run's index.
    heads: BinaryHeap<Reverse<(u64, usize)>>,
    file: Option<File>,
}

impl Ascending {
    pub(super) fn next(&mut self) -> io::Result<Option<f64>> {
        let Some(Reverse((key, run))) = self.heads.pop() else {
            return Ok(None);
        };
        self.offer_next_of(run)?;
        Ok(Some(from_key(key.to_be_bytes())))
    }

    fn offer_next_of(&mut self, index: usize) -> io::Result<()> {
        let share = (RUN / self.runs.len()).max(LEAST_READ);
        let run = &mut self.runs[index];
        if let Some(file) = &mut self.file
            && run.loaded.is_empty()
        {
            run.loaded.resize(share.min(run.on_disk.len()), [0; 8]);
            run.on_disk.end -= run.loaded.len();
            file.seek(SeekFrom::Start((run.on_disk.end * size_of::<Key>()) as u64))?;
            file.read_exact(run.loaded.as_flattened_mut())?;
        }
        if let Some(key) = run.loaded.pop() {
            self.heads.push(Reverse((u64::from_be_bytes(key), index)));
        }
        Ok(())
    }
}
