//! The back end for Linux: hands jobs to one small, long-lived helper process, which starts the
//! programs and watches them. The helper exists for three reasons: the kernel counts a parent's size
//! in its child's peak memory; a system-call filter that is inherited costs nothing per run; and
//! somebody must end the programs when Cairn itself is killed.

mod helper;
mod wire;

use std::collections::BTreeMap;
use std::ffi::{CString, OsStr};
use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::net::Shutdown;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use rustix::fs::{MemfdFlags, memfd_create};
use tempfile::TempDir;

use self::wire::{HELPER_MARK, Launch, Reply, Report, Request, Setup, Slot};
use crate::job::descriptor_path;
use crate::scratch::empty_folder;
use crate::{Data, End, Error, Interaction, Isolation, Job, Outcome, Partner, Protection, Wiring};

/// Up to this size, copying a file into memory is cheaper than making access rules for it.
const COPIED_SIZE: u64 = 128 << 10;
/// How much is kept of an output that passed its limit.
const FLOOD_SAMPLE: u64 = 4 << 10;

/// Runs programs, one job at a time. Nothing that it started outlives it.
pub struct Sandbox {
    socket: UnixStream,
    helper: Child,
    protection: Protection,
    /// The working folders of a program and of its partner.
    folders: [PathBuf; 2],
    _scratch: TempDir,
}

impl Sandbox {
    pub fn start(isolation: Isolation) -> Result<Self, Error> {
        let no_folder = |error| Error::Folder(std::env::temp_dir(), error);
        let scratch = TempDir::with_prefix("cairn-").map_err(no_folder)?;
        let folders = ["work", "jury"].map(|name| scratch.path().join(name));
        folders
            .iter()
            .try_for_each(fs::create_dir)
            .map_err(no_folder)?;
        let setup = Setup {
            isolation,
            scratch: c_string(scratch.path())?,
        };

        let (socket, helper_end) = UnixStream::pair()?;
        let helper = Command::new("/proc/self/exe")
            .arg0("cairn-sandbox")
            .env(HELPER_MARK, "1")
            .stdin(OwnedFd::from(helper_end))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        let protection = Protection::default();
        let mut sandbox = Self {
            socket,
            helper,
            protection,
            folders,
            _scratch: scratch,
        };
        wire::send(&sandbox.socket, &setup, &[])?;
        sandbox.protection = wire::receive(&sandbox.socket)?.0;
        Ok(sandbox)
    }

    pub fn protection(&self) -> Protection {
        self.protection
    }

    pub fn run(&mut self, job: &Job) -> Result<Outcome, Error> {
        let prepared = Prepared::new(job, &self.folders[0], None)?;
        let mut reply = self.exchange(&[&prepared], &[])?;
        prepared.finish(reply.reports.remove(0))
    }

    /// Runs a solution with its standard input and output joined to a partner.
    pub fn interact(&mut self, solution: &Job, partner: &Partner) -> Result<Interaction, Error> {
        let first = Prepared::new(solution, &self.folders[0], Some(Wiring::Streams))?;
        let second = Prepared::new(&partner.job, &self.folders[1], Some(partner.wiring))?;
        let mut reply = self.exchange(&[&first, &second], partner.final_statuses)?;
        Ok(Interaction {
            solution: first.finish(reply.reports.remove(0))?,
            partner: second.finish(reply.reports.remove(0))?,
            partner_first: reply.partner_first,
            transcript: reply.transcript,
        })
    }

    fn exchange(&self, programs: &[&Prepared], final_statuses: &[i32]) -> Result<Reply, Error> {
        let request = Request {
            launches: programs
                .iter()
                .map(|it| it.launch())
                .collect::<Result<_, _>>()?,
            final_statuses: final_statuses.to_vec(),
        };
        let slots = programs.iter().flat_map(|it| &it.slots);
        let files: Vec<_> = slots
            .filter_map(|(_, file)| Some(file.as_ref()?.as_fd()))
            .collect();
        wire::send(&self.socket, &request, &files)?;
        let (reply, _) = wire::receive::<Result<Reply, String>>(&self.socket)?;
        reply.map_err(Error::Start)
    }
}

impl Drop for Sandbox {
    fn drop(&mut self) {
        // The helper ends when its socket does; if either call fails, it has ended already.
        let _ = self.socket.shutdown(Shutdown::Both);
        let _ = self.helper.wait();
    }
}

/// A job with its working folder and its files ready.
struct Prepared<'a> {
    job: &'a Job<'a>,
    folder: &'a Path,
    wiring: Option<Wiring>,
    slots: Vec<(Slot, Option<File>)>,
}

impl<'a> Prepared<'a> {
    fn new(job: &'a Job, private: &'a Path, wiring: Option<Wiring>) -> Result<Self, Error> {
        if job.folder.is_none() {
            empty_folder(private).map_err(|error| Error::Folder(private.to_owned(), error))?;
        }
        let pipes = || [(Slot::FromPeer, None), (Slot::ToPeer, None)];
        let mut slots = Vec::from(match wiring {
            Some(Wiring::Streams) => pipes(),
            _ if job.merge_output => [open(job.stdin)?, (Slot::Errors, None)],
            _ => [open(job.stdin)?, (Slot::Output, Some(memory_file()?))],
        });
        slots.push((Slot::Errors, None));
        for data in job.attachments() {
            slots.push(open(*data)?);
        }
        if wiring == Some(Wiring::Arguments) {
            slots.extend(pipes());
        }
        let folder = job.folder.unwrap_or(private);
        Ok(Self {
            job,
            folder,
            wiring,
            slots,
        })
    }

    fn launch(&self) -> Result<Launch, Error> {
        let job = self.job;
        let mut command: Vec<_> = job.command.iter().map(c_string).collect::<Result<_, _>>()?;
        if self.wiring == Some(Wiring::Arguments) {
            for slot in self.slots.len() - 2..self.slots.len() {
                command.push(c_string(descriptor_path(slot))?);
            }
        }
        let defaults = ["HOME", "TMPDIR"].map(|name| (OsStr::new(name), self.folder.as_os_str()));
        let env = (job.env.iter().map(|(name, value)| (&**name, &**value)))
            .chain(
                defaults
                    .into_iter()
                    .filter(|(name, _)| !job.env.contains_key(*name)),
            )
            .map(|(name, value)| c_string([name, value].join(OsStr::new("="))));
        let readable = job.readable.as_ref();
        Ok(Launch {
            command,
            env: env.collect::<Result<_, _>>()?,
            readable: readable
                .map(|paths| paths.iter().map(c_string).collect())
                .transpose()?,
            folder: c_string(self.folder)?,
            limits: job.limits,
            slots: self.slots.iter().map(|(slot, _)| *slot).collect(),
        })
    }

    fn finish(self, report: Report) -> Result<Outcome, Error> {
        let mut stdout = Vec::new();
        if let (Slot::Output, Some(file)) = &self.slots[1] {
            let mut size = file.metadata()?.len();
            if report.end == End::OutputLimit {
                size = size.min(FLOOD_SAMPLE);
            }
            stdout = vec![0; size as usize];
            file.read_exact_at(&mut stdout, 0)?;
        }
        let mut files = BTreeMap::new();
        for &name in self.job.collect {
            let path = self.folder.join(name);
            // A link could lead to what the program itself may not read.
            if fs::symlink_metadata(&path).is_ok_and(|it| it.is_file()) {
                let bytes = fs::read(&path).map_err(|error| Error::Input(path, error))?;
                files.insert(name.to_owned(), bytes);
            }
        }
        let Report {
            end,
            cpu,
            memory,
            stderr,
        } = report;
        Ok(Outcome {
            end,
            cpu,
            memory,
            stdout,
            stderr,
            files,
        })
    }
}

/// Programs open their input again as `/dev/stdin`, which Landlock allows for any memory file.
fn open(data: Data) -> Result<(Slot, Option<File>), Error> {
    let copied = |bytes: &[u8]| {
        let mut file = memory_file()?;
        file.write_all(bytes)?;
        file.rewind()?;
        Ok((Slot::MemoryFile, Some(file)))
    };
    match data {
        Data::Bytes(bytes) => copied(bytes),
        Data::File(path) => {
            let unreadable = |error| Error::Input(path.to_owned(), error);
            let file = File::open(path).map_err(unreadable)?;
            let size = file.metadata().map_err(unreadable)?.len();
            if size > COPIED_SIZE {
                return Ok((Slot::DiskFile, Some(file)));
            }
            let mut bytes = vec![0; size as usize];
            file.read_exact_at(&mut bytes, 0).map_err(unreadable)?;
            copied(&bytes)
        }
    }
}

fn memory_file() -> io::Result<File> {
    Ok(memfd_create(c"cairn", MemfdFlags::CLOEXEC)?.into())
}

fn c_string(text: impl AsRef<OsStr>) -> Result<CString, Error> {
    let text = text.as_ref();
    CString::new(text.as_bytes())
        .map_err(|_| Error::Start(format!("cannot pass {text:?} to a program: it holds a NUL")))
}
