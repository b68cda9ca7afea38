//! Runs a program by forking a copy that has started already.
//!
//! A server is started as any program is, and so has the same access rules and limits; its children
//! inherit them. It keeps its files from run to run, and Cairn fills and empties them in between.

use std::collections::HashMap;
use std::fs;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Seek};
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::time::Duration;

use rustix::fs::Dir;

use crate::prepared::{Prepared, Slots, c_string};
use crate::scratch::empty_folder;
use crate::wire::{MAX_SLOTS, Request, Slot};
use crate::{Data, End, Error, Job, Outcome, Sandbox, system};

const MAX_SERVERS: usize = 12;
/// Above this size, copying an input costs more than starting an interpreter.
const MAX_COPIED: u64 = 8 << 20;
const MAX_VARIABLE: usize = 4000;
/// After this many runs in a row that its server could not make, a program is always spawned.
const MAX_FAULTS: u8 = 2;
/// The CPU time of all its forks adds up in a server.
const SERVER_CPU: Duration = Duration::from_secs(120);

#[derive(Default)]
pub struct ForkServers {
    /// By their numbers in the helper.
    running: Vec<Server>,
    records: HashMap<u64, Record>,
    hasher: RandomState,
    runs: u64,
    /// The working folder, held open as it is looked into before every run.
    folder: Option<Dir>,
}

struct Server {
    /// Of what its runs have in common; `None` once it has ended.
    key: Option<u64>,
    slots: Slots,
    last_run: u64,
}

#[derive(Clone, Copy, Default)]
struct Record {
    /// Whether a forked run has done just what a spawned one did.
    has_agreed: bool,
    faults: u8,
}

impl Sandbox {
    pub(crate) fn run_by_server(&mut self, job: &Job) -> Result<Outcome, Error> {
        let limits = &job.limits;
        let shape = (job.attachments().len(), job.merge_output, job.has_counters);
        let sizes = (limits.memory, limits.stack, limits.output);
        let key = self
            .servers
            .hasher
            .hash_one((&job.command, &job.env, shape, sizes));
        let mut record = self.servers.records.get(&key).copied().unwrap_or_default();
        if record.faults >= MAX_FAULTS || !fits_a_server(job) {
            return self.spawn(job);
        }
        let (outcome, is_sound) = if record.has_agreed {
            match self.fork(job, key)? {
                Some(forked) => (forked, true),
                None => (self.spawn(job)?, false),
            }
        } else {
            let spawned = self.spawn(job)?;
            // A crash need not repeat itself, and a limit is not worth waiting for twice.
            if !matches!(spawned.end, End::Exited(_)) {
                return Ok(spawned);
            }
            let agrees = |it: Outcome| it.end == spawned.end && it.stdout == spawned.stdout;
            let agrees = self.fork(job, key)?.is_some_and(agrees);
            record.has_agreed = agrees;
            (spawned, agrees)
        };
        record.faults = if is_sound { 0 } else { record.faults + 1 };
        self.servers.records.insert(key, record);
        Ok(outcome)
    }

    /// `None` if the server ended, or the run started processes of its own.
    fn fork(&mut self, job: &Job, key: u64) -> Result<Option<Outcome>, Error> {
        // A thread that is there already is woken there too, as the other cores are busy.
        let elsewhere = self.core.filter(|_| self.core != system::current_core());
        let _shared_core = elsewhere.map(system::SharedCore::join);
        let known = self
            .servers
            .running
            .iter()
            .position(|it| it.key == Some(key));
        let number = known.unwrap_or_else(|| self.servers.make_room());
        let slots = match known {
            Some(_) => std::mem::take(&mut self.servers.running[number].slots),
            None => new_slots(job)?,
        };
        self.servers.running[number].key = None;
        let folder = &self.folders[0];
        if !self.servers.is_empty(folder) {
            empty_folder(folder).map_err(|error| Error::Folder(folder.clone(), error))?;
        }
        let prepared = Prepared::with_slots(job, folder, slots);
        if known.is_none() {
            let mut launch = prepared.launch()?;
            launch.limits.cpu = SERVER_CPU;
            self.exchange(&Request::Serve(number, launch), prepared.files())?;
        }
        refill(&prepared.slots, job)?;
        let request = Request::Fork {
            server: number,
            limits: job.limits,
            variable: c_string(job.variable.as_deref().unwrap_or_default())?,
        };
        let mut reply = self.exchange(&request, [])?;
        let outcome = reply
            .reports
            .pop()
            .map(|it| prepared.finish(it))
            .transpose()?;
        self.servers.runs += 1;
        self.servers.running[number] = Server {
            key: reply.is_serving.then_some(key),
            slots: prepared.slots,
            last_run: self.servers.runs,
        };
        Ok(outcome)
    }
}

impl ForkServers {
    /// `false` also if it cannot be told.
    fn is_empty(&mut self, folder: &Path) -> bool {
        let open = || Dir::new(fs::File::open(folder).ok()?).ok();
        self.folder = self.folder.take().or_else(open);
        self.folder.as_mut().is_some_and(|entries| {
            entries.rewind();
            // It lists itself and its parent.
            entries.count() == 2
        })
    }

    /// The number of a server that has ended, a new number, or that of the one unused the longest.
    fn make_room(&mut self) -> usize {
        if self.running.len() < MAX_SERVERS && self.running.iter().all(|it| it.key.is_some()) {
            self.running.push(Server {
                key: None,
                slots: Vec::new(),
                last_run: 0,
            });
        }
        let use_of = |&number: &usize| {
            (
                self.running[number].key.is_some(),
                self.running[number].last_run,
            )
        };
        (0..self.running.len()).min_by_key(use_of).unwrap_or(0)
    }
}

fn inputs<'a>(job: &Job<'a>) -> impl Iterator<Item = Data<'a>> {
    [job.stdin]
        .into_iter()
        .chain(job.attachments().iter().copied())
}

fn fits_a_server(job: &Job) -> bool {
    let is_small = |data| match data {
        Data::File(path) => {
            fs::metadata(path).is_ok_and(|it| it.is_file() && it.len() <= MAX_COPIED)
        }
        Data::Bytes(bytes) => bytes.len() as u64 <= MAX_COPIED,
    };
    job.folder.is_none()
        && job.limits.cpu <= SERVER_CPU
        && job.attachments().len() + 5 <= MAX_SLOTS
        && job
            .variable
            .as_ref()
            .is_none_or(|it| it.len() <= MAX_VARIABLE)
        && inputs(job).all(is_small)
}

fn new_slots(job: &Job) -> io::Result<Slots> {
    let output = if job.merge_output {
        Slot::Errors
    } else {
        Slot::Output
    };
    let mut kinds = vec![Slot::MemoryFile, output, Slot::Errors];
    kinds.extend(job.attachments().iter().map(|_| Slot::MemoryFile));
    kinds.extend(job.has_counters.then_some(Slot::Output));
    kinds.push(Slot::Control);
    let with_file = |kind| {
        let has_file = matches!(kind, Slot::MemoryFile | Slot::Output);
        Ok((kind, has_file.then(system::memory_file).transpose()?))
    };
    kinds.into_iter().map(with_file).collect()
}

/// Leaves nothing of the last run in the files.
fn refill(slots: &Slots, job: &Job) -> Result<(), Error> {
    let mut inputs = inputs(job);
    for (kind, file) in slots {
        let Some(mut file) = file.as_ref() else {
            continue;
        };
        let input = if *kind == Slot::MemoryFile {
            inputs.next()
        } else {
            None
        };
        let read;
        let bytes = match input {
            Some(Data::Bytes(bytes)) => bytes,
            Some(Data::File(path)) => {
                read = fs::read(path).map_err(|error| Error::Input(path.to_owned(), error))?;
                &read
            }
            None => &[][..],
        };
        file.write_all_at(bytes, 0)?;
        file.set_len(bytes.len() as u64)?;
        file.rewind()?;
    }
    Ok(())
}
