//! The command line, and the flags that every command takes.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::str::FromStr;

use cairn_sandbox::Isolation;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ColorChoice, Parser};

use crate::commands::Command;

/// Prepares the tests of a programming-contest problem and judges solutions against them
#[derive(Parser)]
#[command(
    name = "cairn",
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  cairn new sums        start a problem in sums/
  cairn gen             write its tests to data/
  cairn judge mine.cpp  judge a solution
  cairn verify --all    check every problem of the contest

Exit status:
  0  all is well
  1  the thing examined is at fault: a wrong answer, an invalid input
  2  bad usage, or a bad problem.toml
  3  the judging itself broke: a crashed checker, generator or reference"
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub global: Global,
}

#[derive(Args)]
#[command(next_help_heading = "Global options")]
pub struct Global {
    /// Run as if started in DIR
    #[arg(short = 'C', long, value_name = "DIR", global = true)]
    pub directory: Option<PathBuf>,
    /// Run N programs at a time [default: the number of cores]
    #[arg(short, long, value_name = "N", global = true, value_parser = parse_jobs)]
    pub jobs: Option<NonZeroUsize>,
    /// Print one JSON document on standard output
    #[arg(long, global = true)]
    pub json: bool,
    /// Work on every problem in contest.toml
    #[arg(long, global = true)]
    pub all: bool,
    /// Work on share K of N of the contest's problems; implies --all
    #[arg(long, value_name = "K/N", global = true)]
    pub shard: Option<Shard>,
    /// How strictly to isolate programs: as far as the kernel can, as Linux 6.8 can, or only by limits
    #[arg(
        long,
        value_name = "LEVEL",
        global = true,
        env = "CAIRN_ISOLATION",
        hide_env_values = true,
        default_value_t,
        value_parser = PossibleValuesParser::new(Isolation::NAMES).try_map(|name| name.parse::<Isolation>()),
    )]
    pub isolation: Isolation,
    /// When to use colour; auto honours NO_COLOR and pipes
    #[arg(
        long,
        alias = "colour",
        value_name = "WHEN",
        global = true,
        default_value_t
    )]
    pub color: ColorChoice,
}

fn parse_jobs(text: &str) -> Result<NonZeroUsize, String> {
    const MAX_JOBS: usize = 1024;
    let jobs = text
        .parse()
        .ok()
        .filter(|jobs: &NonZeroUsize| jobs.get() <= MAX_JOBS);
    jobs.ok_or_else(|| format!("expected a number from 1 to {MAX_JOBS}"))
}

/// One CI job's share of a contest.
#[derive(Clone, Copy)]
pub struct Shard {
    number: usize,
    count: usize,
}

impl Shard {
    /// Problems are dealt out in turn, so that the hard ones at a contest's end are spread.
    pub fn holds(self, index: usize) -> bool {
        index % self.count + 1 == self.number
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse =
            |(number, count): (&str, &str)| Some((number.parse().ok()?, count.parse().ok()?));
        match text.split_once('/').and_then(parse) {
            Some((number, count)) if (1..=count).contains(&number) => Ok(Self { number, count }),
            _ => Err("expected K/N with K from 1 to N, such as 2/3"),
        }
    }
}
