//! What an instrumented program reports, and where in its source that is.

use std::path::Path;
use std::time::Duration;

use cairn_sandbox::{Data, Lanes, Limits};

use super::Runtime;
use crate::executable::Build;

/// One branch or comparison that a run passed.
#[derive(Clone, Copy, Debug)]
pub struct Counter {
    /// Tells it from the others of the same build.
    pub site: u32,
    pub count: u64,
    pub comparison: Option<Comparison>,
}

#[derive(Clone, Copy, Debug)]
pub struct Comparison {
    /// A bit each for less, equal and greater.
    pub relations: u8,
    /// The width of the greatest operand; 0 for reals.
    pub bits: u8,
    /// The operands that came nearest without being equal. Those of reals only keep their order.
    pub nearest: Option<[i64; 2]>,
}

impl Counter {
    /// Reads the records of counters.c's `struct site`.
    pub fn read_all(bytes: &[u8]) -> Vec<Self> {
        let (words, _) = bytes.as_chunks::<8>();
        let read = |&[head, count, left, right]: &[[u8; 8]; 4]| {
            let [a, b, c, d, relations @ .., _, _] = head;
            let relations = u16::from_ne_bytes(relations) as u8 & 7;
            Self {
                site: u32::from_ne_bytes([a, b, c, d]),
                count: u64::from_ne_bytes(count),
                comparison: (relations != 0).then(|| Comparison {
                    relations,
                    bits: u16::from_ne_bytes([head[6], head[7]]) as u8,
                    nearest: (left != right).then(|| [left, right].map(i64::from_ne_bytes)),
                }),
            }
        };
        words.as_chunks::<4>().0.iter().map(read).collect()
    }
}

/// A line of a program's main file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SourceLine {
    pub number: usize,
    /// Whether the site is in a library's code that this line calls.
    pub is_inlined: bool,
}

/// `None` if addr2line, which comes with the linker, gives no answer.
pub fn source_lines(
    build: &Build,
    sites: &[u32],
    lanes: &Lanes,
) -> Option<Vec<Option<SourceLine>>> {
    if build.language.runtime == Some(Runtime::Python) {
        let line = |site: &u32| SourceLine {
            number: (site >> 12) as usize,
            is_inlined: false,
        };
        return Some(sites.iter().map(line).map(Some).collect());
    }
    let mut command = ["addr2line", "--addresses", "--inlines", "-e"]
        .map(Into::into)
        .to_vec();
    command.push(build.entry.folder.join("program").into());
    let addresses: String = sites.iter().map(|site| format!("{site:#x}\n")).collect();
    let mut job = build
        .tool
        .job(command, Limits::for_tool(Duration::from_secs(20)));
    job.readable
        .get_or_insert_default()
        .insert(0, build.entry.folder.clone());
    job.stdin = Data::Bytes(addresses.as_bytes());
    let printed = String::from_utf8(lanes.run(&job).ok()?.stdout).ok()?;
    let in_main = |(depth, frame): (usize, &str)| {
        let (file, rest) = frame.rsplit_once(':')?;
        let number = rest.split(' ').next()?.parse().ok().filter(|it| *it > 0)?;
        Path::new(file)
            .ends_with(&build.main)
            .then_some(SourceLine {
                number,
                is_inlined: depth > 0,
            })
    };
    let frames = |of_site: &str| of_site.lines().skip(1).enumerate().find_map(in_main);
    let lines: Vec<_> = printed.split("\n0x").map(frames).collect();
    (lines.len() == sites.len()).then_some(lines)
}
