//! What to run, and what came of it.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fmt::Debug;
use std::io::PipeReader;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{Memory, system};

/// Where a program, with all its threads and children, is stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Limits {
    pub cpu: Duration,
    /// CPU time plus time asleep. Waiting for a core on a busy machine does not count.
    pub wall: Duration,
    /// Resident memory.
    pub memory: Memory,
    pub stack: Memory,
    /// Standard output, and each file written.
    pub output: Memory,
}

impl Limits {
    /// Limits whose wall clock is twice the CPU time, and at least a second more, and whose stack
    /// may take all the memory.
    pub fn new(cpu: Duration, memory: Memory, output: Memory) -> Self {
        let wall = cpu.saturating_add(cpu.max(Duration::from_secs(1)));
        Self {
            cpu,
            wall,
            memory,
            stack: memory,
            output,
        }
    }

    /// Roomy limits for a compiler or a jury's program, there only to stop one that runs away.
    pub fn for_tool(cpu: Duration) -> Self {
        let limits = Self::new(cpu, Memory::from_mib(4096), Memory::from_mib(2048));
        // Every thread reserves a stack of this size, which a small machine must be able to grant.
        Self {
            stack: Memory::from_mib(1024),
            ..limits
        }
    }
}

/// Something for a program to read.
#[derive(Clone, Copy, Debug)]
pub enum Data<'a> {
    File(&'a Path),
    Bytes(&'a [u8]),
}

/// Something that can be seen of a program while it runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    Output,
    Errors,
    /// In the form of [`Interaction::transcript`].
    Dialogue,
}

pub trait Viewer: Debug + Sync {
    fn show(&self, stream: Stream, bytes: &[u8]);
}

/// Somebody who follows a run as it happens.
#[derive(Clone, Copy, Debug)]
pub struct Live<'a> {
    pub viewer: &'a dyn Viewer,
    /// Standard input, in place of the job's.
    pub typed: Option<&'a PipeReader>,
}

/// One program to run.
#[derive(Clone, Debug)]
pub struct Job<'a> {
    /// The executable's path, then its arguments.
    pub command: Vec<OsString>,
    /// The whole environment, but that `HOME` and `TMPDIR` default to the working folder.
    pub env: BTreeMap<OsString, OsString>,
    /// What it may read and execute besides the system's programs and libraries; `None` lifts
    /// every restriction on files.
    pub readable: Option<Vec<PathBuf>>,
    /// The working folder, the only place where it may write; by default an empty private one.
    pub folder: Option<&'a Path>,
    pub limits: Limits,
    pub stdin: Data<'a>,
    /// See [`Job::attach`].
    attachments: Vec<Data<'a>>,
    /// Whether standard output goes the way of standard error, of which only an excerpt is kept.
    pub merge_output: bool,
    /// Names of files to fetch from the working folder afterwards.
    pub collect: &'a [&'a str],
    /// Whether the program can be a fork server, and this run may be one of its children.
    pub may_fork: bool,
    /// One more `NAME=value` of the environment, which the runs of one fork server need not share.
    pub variable: Option<String>,
    /// Whether it gets a descriptor to write its counters to.
    pub has_counters: bool,
    pub live: Option<Live<'a>>,
}

impl<'a> Job<'a> {
    pub fn new(command: Vec<OsString>, limits: Limits) -> Self {
        Self {
            command,
            env: BTreeMap::new(),
            readable: Some(Vec::new()),
            folder: None,
            limits,
            stdin: Data::Bytes(b""),
            attachments: Vec::new(),
            merge_output: false,
            collect: &[],
            may_fork: false,
            variable: None,
            has_counters: false,
            live: None,
        }
    }

    /// Adds an argument that names a file holding `data`.
    pub fn attach(&mut self, data: Data<'a>) {
        self.command
            .push(descriptor_path(3 + self.attachments.len()));
        self.attachments.push(data);
    }

    pub(crate) fn attachments(&self) -> &[Data<'a>] {
        &self.attachments
    }
}

pub(crate) fn descriptor_path(descriptor: usize) -> OsString {
    format!("{}/{descriptor}", system::DESCRIPTORS).into()
}

/// How a program ended. A limit that it passed outranks its own exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum End {
    Exited(i32),
    Signalled(i32),
    CpuLimit,
    WallLimit,
    MemoryLimit,
    OutputLimit,
    /// Found with too many threads and processes, where they could not be refused one by one.
    ProcessLimit,
    /// Stopped because its partner had given a final verdict.
    Dismissed,
}

impl End {
    /// Whether the program gave up by itself, as on a failed assertion.
    pub fn is_abort(self) -> bool {
        self == Self::Signalled(libc::SIGABRT)
    }

    /// The rest of a sentence that begins with the program's name.
    pub fn describe(self, limits: &Limits) -> String {
        let seconds = |time: Duration| time.as_millis() as f64 / 1000.0;
        match self {
            Self::Exited(status) => format!("exited with status {status}"),
            Self::Signalled(signal) => {
                let stack = system::stack_ceiling();
                let note = match stack {
                    Some(stack) if signal == libc::SIGSEGV && stack < limits.stack => {
                        format!(
                            "; note that {} holds its stack to {stack}",
                            system::STACK_HOLDER
                        )
                    }
                    _ => String::new(),
                };
                format!("was killed by {}{note}", signal_name(signal))
            }
            Self::CpuLimit => format!("used more than {} s of CPU time", seconds(limits.cpu)),
            Self::WallLimit => format!(
                "was still asleep or waiting after {} s",
                seconds(limits.wall)
            ),
            Self::MemoryLimit => format!("used more than {} of memory", limits.memory),
            Self::OutputLimit => format!("wrote more than {}", limits.output),
            Self::ProcessLimit => "started too many threads or processes".to_owned(),
            Self::Dismissed => "was stopped after its partner had ended".to_owned(),
        }
    }
}

fn signal_name(signal: i32) -> String {
    let name = match signal {
        libc::SIGSEGV => "SIGSEGV (invalid memory access)",
        libc::SIGBUS => "SIGBUS (invalid memory access)",
        libc::SIGABRT => "SIGABRT (failed assertion or uncaught exception)",
        libc::SIGFPE => "SIGFPE (division by zero or overflow)",
        libc::SIGILL => "SIGILL (illegal instruction; a missing return?)",
        libc::SIGTRAP => "SIGTRAP",
        libc::SIGKILL => "SIGKILL",
        libc::SIGTERM => "SIGTERM",
        libc::SIGPIPE => "SIGPIPE (wrote to a closed pipe)",
        _ => return format!("signal {signal}"),
    };
    name.to_owned()
}

/// One finished run.
#[derive(Clone, Debug)]
pub struct Outcome {
    pub end: End,
    pub cpu: Duration,
    /// Peak resident memory.
    pub memory: Memory,
    /// All of it, or just its start if it passed the limit.
    pub stdout: Vec<u8>,
    /// Its first and last few KiB.
    pub stderr: Vec<u8>,
    /// Those of [`Job::collect`] that the program left behind.
    pub files: BTreeMap<String, Vec<u8>>,
    pub counters: Vec<u8>,
}

/// The program that a solution talks to.
#[derive(Clone, Debug)]
pub struct Partner<'a> {
    pub job: Job<'a>,
    pub wiring: Wiring,
    /// Exit statuses of the partner after which the solution need not run on.
    pub final_statuses: &'a [i32],
}

/// Where a partner finds its ends of the conversation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wiring {
    /// On standard input and output.
    Streams,
    /// In two more arguments: the pipe from the solution, then the pipe to it.
    Arguments,
}

/// A finished conversation.
#[derive(Clone, Debug)]
pub struct Interaction {
    pub solution: Outcome,
    pub partner: Outcome,
    /// Whether the partner ended without having been told that the solution had.
    pub partner_first: bool,
    /// The start and the end of what was said: the partner's lines after `<`, the solution's
    /// after `>`.
    pub transcript: Vec<u8>,
}
