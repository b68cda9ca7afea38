//! A job with its working folder and its files ready.

use std::collections::BTreeMap;
use std::ffi::{CString, OsStr};
use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::Path;

use crate::job::descriptor_path;
use crate::live::Pipes;
use crate::scratch::empty_folder;
use crate::wire::{Launch, Report, Slot};
use crate::{Data, End, Error, Isolation, Job, Outcome, Wiring, system};

/// Up to this size, copying a file into memory is cheaper than making access rules for it.
const COPIED_SIZE: u64 = 128 << 10;
/// How much is kept of an output that passed its limit.
const FLOOD_SAMPLE: usize = 4 << 10;

/// What each descriptor of a program is, from 0 up.
pub type Slots = Vec<(Slot, Option<File>)>;

pub struct Prepared<'a> {
    job: &'a Job<'a>,
    folder: &'a Path,
    wiring: Option<Wiring>,
    pub slots: Slots,
}

impl<'a> Prepared<'a> {
    pub fn new(
        job: &'a Job,
        private: &'a Path,
        wiring: Option<Wiring>,
        isolation: Isolation,
    ) -> Result<Self, Error> {
        let memory_file = match isolation {
            Isolation::Posix => tempfile::tempfile,
            _ => system::memory_file,
        };
        let open = |data| open(data, memory_file);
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
        if job.has_counters {
            slots.push((Slot::Output, Some(memory_file()?)));
        }
        if wiring == Some(Wiring::Arguments) {
            slots.extend(pipes());
        }
        if job.folder.is_none() {
            empty_folder(private).map_err(|error| Error::Folder(private.to_owned(), error))?;
        }
        Ok(Self {
            wiring,
            ..Self::with_slots(job, private, slots)
        })
    }

    /// The private folder must be empty.
    pub fn with_slots(job: &'a Job, private: &'a Path, slots: Slots) -> Self {
        Self {
            job,
            folder: job.folder.unwrap_or(private),
            wiring: None,
            slots,
        }
    }

    /// With these pipes, if any, for the standard streams that no partner has.
    pub fn through(mut self, pipes: Option<&Pipes>) -> Result<Self, Error> {
        let Some(pipes) = pipes else {
            return Ok(self);
        };
        let is_alone = self.wiring.is_none();
        let streams = [
            pipes.typed.filter(|_| is_alone).map(AsFd::as_fd),
            is_alone.then(|| pipes.output.as_fd()),
            Some(pipes.errors.as_fd()),
        ];
        for (slot, pipe) in self.slots.iter_mut().zip(streams) {
            if let Some(pipe) = pipe {
                *slot = (Slot::Pipe, Some(pipe.try_clone_to_owned()?.into()));
            }
        }
        Ok(self)
    }

    pub fn files(&self) -> impl Iterator<Item = BorrowedFd<'_>> {
        self.slots
            .iter()
            .filter_map(|(_, file)| Some(file.as_ref()?.as_fd()))
    }

    fn counters_slot(&self) -> Option<usize> {
        self.job
            .has_counters
            .then(|| 3 + self.job.attachments().len())
    }

    pub fn launch(&self) -> Result<Launch, Error> {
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
        let control = self.slots.iter().position(|it| it.0 == Slot::Control);
        let added = [
            self.counters_slot()
                .map(|slot| format!("CAIRN_COUNTERS={slot}")),
            match control {
                Some(slot) => Some(format!("CAIRN_SERVER={slot}")),
                None => job.variable.clone(),
            },
        ];
        let env = env.chain(added.into_iter().flatten().map(c_string));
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

    pub fn finish(&self, report: Report) -> Result<Outcome, Error> {
        let written = |slot: usize| {
            let (Slot::Output, Some(file)) = &self.slots[slot] else {
                return Ok(Vec::new());
            };
            // Most outputs are short, and asking for the size is one more system call.
            let mut start = [0; FLOOD_SAMPLE];
            let length = file.read_at(&mut start, 0)?;
            if length < start.len() || report.end == End::OutputLimit {
                return Ok(start[..length].to_vec());
            }
            let mut bytes = vec![0; file.metadata()?.len() as usize];
            file.read_exact_at(&mut bytes, 0).map(|()| bytes)
        };
        let stdout = written(1)?;
        let counters = self
            .counters_slot()
            .map(written)
            .transpose()?
            .unwrap_or_default();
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
            counters,
        })
    }
}

/// Programs open their input again as `/dev/stdin`, which Landlock allows for any memory file.
fn open(data: Data, memory_file: fn() -> io::Result<File>) -> Result<(Slot, Option<File>), Error> {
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

pub fn c_string(text: impl AsRef<OsStr>) -> Result<CString, Error> {
    let text = text.as_ref();
    CString::new(text.as_bytes())
        .map_err(|_| Error::Start(format!("cannot pass {text:?} to a program: it holds a NUL")))
}
