//! Spoils a valid input in the ways that a validator must notice.

use std::ops::Range;

use cairn_spec::{Input, Kind};

use crate::generator::Generator;
use crate::random::{Random, Seed};

#[derive(Clone, Debug)]
pub struct Corruption {
    /// What was done, as in "a space at the end of a line".
    pub what: String,
    pub text: Vec<u8>,
}

impl Generator {
    /// Texts close to the input that the specification refuses: faults of format, and broken constraints.
    pub fn corruptions(&self, input: &Input, seed: Seed) -> Vec<Corruption> {
        let mut random = Random::new(seed);
        let mut all = format_faults(&self.spec.write(input), &mut random);
        let changed = self.changed_values(input, &mut random).into_iter();
        all.extend(changed.map(|(what, changed)| Corruption {
            what,
            text: self.spec.write(&changed),
        }));
        all.retain(|corruption| self.spec.read(&corruption.text).is_err());
        all
    }

    /// Inputs that differ from this in one value, each with what was done.
    pub(crate) fn changed_values(
        &self,
        input: &Input,
        random: &mut Random,
    ) -> Vec<(String, Input)> {
        let model = self.spec.model();
        let mut faults = Vec::new();
        for var in model
            .ids()
            .filter(|&var| !input.column(var).stored.is_empty())
        {
            let (variable, range, stored) = (
                model.var(var),
                self.spec.ranges().of(var),
                &input.column(var).stored,
            );
            if variable.found.is_some()
                || !variable.is_number() && !matches!(variable.kind, Kind::Character { .. })
            {
                continue;
            }
            let (at, other) = (random.index(stored.len()), random.index(stored.len()));
            let [old, copied] = [at, other].map(|at| i128::from(stored[at]) + variable.bias());
            let outer = [
                range.least - 1,
                range.greatest + 1,
                range.least,
                range.greatest,
            ];
            for value in outer
                .into_iter()
                .chain([old - 1, old + 1, copied])
                .filter(|&value| value != old)
            {
                let is_printable = variable.is_number() || (33..127).contains(&value);
                if is_printable && let Ok(new) = i64::try_from(value - variable.bias()) {
                    let mut changed = input.clone();
                    changed.stored_mut(var)[at] = new;
                    let what = format!("{} changed to {}", variable.title(), variable.show(value));
                    faults.push((what, changed));
                }
            }
        }
        faults
    }
}

fn format_faults(text: &[u8], random: &mut Random) -> Vec<Corruption> {
    let mut faults = Vec::new();
    let mut splice = |what: &str, range: Range<usize>, new: &[u8]| {
        faults.push(Corruption {
            what: what.to_owned(),
            text: [&text[..range.start], new, &text[range.end..]].concat(),
        });
    };
    let end = text.len();
    let mut any = |wanted: &dyn Fn(usize) -> bool| {
        let start = random.index(end.max(1));
        (start..end).chain(0..start).find(|&at| wanted(at))
    };
    splice("an empty file", 0..end, b"");
    splice("no line feed at the end", end.saturating_sub(1)..end, b"");
    splice("an empty line at the end", end..end, b"\n");
    splice("an extra line at the end", end..end, b"1\n");
    splice("a byte order mark", 0..0, "\u{feff}".as_bytes());
    splice("a space at the start", 0..0, b" ");
    if let Some(at) = any(&|at| text[at] == b'\n') {
        splice("a space at the end of a line", at..at, b" ");
        splice("a Windows line end", at..at, b"\r");
        splice("an extra value on a line", at..at, b" 1");
        splice("the file cut short after a line", at + 1..end, b"");
    }
    if let Some(at) = any(&|at| text[at] == b' ') {
        splice("a double space", at..at, b" ");
        splice("a tab for a space", at..at + 1, b"\t");
        splice("a line feed for a space", at..at + 1, b"\n");
    }
    if let Some(at) =
        any(&|at| text[at].is_ascii_digit() && (at == 0 || text[at - 1].is_ascii_whitespace()))
    {
        let token = at..at
            + text[at..]
                .iter()
                .take_while(|byte| byte.is_ascii_graphic())
                .count();
        splice("a leading zero", at..at, b"0");
        splice("a plus sign", at..at, b"+");
        splice("a NUL byte in a number", at + 1..at + 1, b"\0");
        splice("a negative zero", token.clone(), b"-0");
        splice(
            "a number beyond 64 bits",
            token.clone(),
            b"18446744073709551617",
        );
        splice("a word for a number", token, b"x");
    }
    faults
}
