//! One running program, with all its threads and children: what it uses, and how it ends.

use std::ffi::CStr;
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::time::Duration;

use libc::pid_t;
use rustix::fs::{OFlags, fcntl_setfl, fstat};
use rustix::pipe::{PipeFlags, pipe_with};

use super::excerpt::Excerpt;
use super::fork_server::ForkServer;
use super::procfs::{self, Process};
use super::spawn::{Reaped, Spawner, reap};
use super::{Helper, path_of};
use crate::linux::wire::{Launch, MAX_SLOTS, Report, Slot};
use crate::{DENIED_MOUNT, End, Limits, Memory};

/// Threads and processes alive at once.
const MAX_TASKS: usize = 256;

pub struct Program {
    /// The first process, and so the number of the group.
    pub leader: pid_t,
    pub limits: Limits,
    /// `None` while it runs.
    pub end: Option<End>,
    /// Time in which neither it nor its partner had anything to do.
    pub idle: Duration,
    pub cpu: Duration,
    memory: Memory,
    /// At least as many as are alive.
    tasks: usize,
    /// Until it forks, one file of `/proc` tells everything.
    may_have_children: bool,
    /// The size of its input if it has mapped that: page cache is not its memory.
    mapped_input: Memory,
    /// Its descriptors that came from Cairn, by number.
    files: Vec<Option<OwnedFd>>,
    errors: OwnedFd,
    /// Held so that the pipe does not wake the helper just to say that it has closed.
    _errors_writer: OwnedFd,
    stderr: Excerpt,
    /// Set if the leader is a fork server, which is not itself measured.
    pub server: Option<ForkServer>,
}

impl Program {
    /// `peer` is its ends of a conversation: the one to read, and the one to write.
    pub fn start(
        helper: &mut Helper,
        launch: &Launch,
        passed: &mut impl Iterator<Item = OwnedFd>,
        peer: Option<(OwnedFd, OwnedFd)>,
    ) -> io::Result<Self> {
        let (errors, errors_writer) = pipe_with(PipeFlags::CLOEXEC)?;
        fcntl_setfl(&errors, OFlags::NONBLOCK)?;
        let is_passed = |slot| {
            matches!(
                slot,
                Slot::MemoryFile | Slot::DiskFile | Slot::Output | Slot::Pipe
            )
        };
        let slots = launch.slots.iter().take(MAX_SLOTS);
        let files: Vec<_> = slots
            .map(|it| is_passed(*it).then(|| passed.next()).flatten())
            .collect();

        let server = launch.slots.contains(&Slot::Control).then(ForkServer::new);
        let (server, control) = server.transpose()?.unzip();
        let (mut descriptors, mut on_disk) = (Vec::new(), Vec::new());
        for (slot, file) in launch.slots.iter().zip(&files) {
            let descriptor = match slot {
                Slot::Errors => Some(&errors_writer),
                Slot::FromPeer => peer.as_ref().map(|ends| &ends.0),
                Slot::ToPeer => peer.as_ref().map(|ends| &ends.1),
                Slot::Control => control.as_ref(),
                _ => file.as_ref(),
            };
            let descriptor = descriptor.ok_or_else(|| io::Error::other("too many open files"))?;
            descriptors.push(descriptor.as_fd());
            on_disk.extend((*slot == Slot::DiskFile).then(|| descriptor.as_fd()));
        }
        let ruleset = (helper.rules.as_mut().zip(launch.readable.as_ref()))
            .map(|(rules, readable)| rules.ruleset(readable, &on_disk, &launch.folder))
            .transpose()?;
        let started =
            helper
                .spawner
                .spawn(launch, &descriptors, ruleset.as_deref().map(AsFd::as_fd));
        let leader = started.map_err(|error| {
            let executable = launch.command.first().map_or("".as_ref(), |it| path_of(it));
            let is_denied = ruleset.is_some() && error.kind() == io::ErrorKind::PermissionDenied;
            let cause = if is_denied {
                format!("; {DENIED_MOUNT}")
            } else {
                String::new()
            };
            io::Error::other(format!(
                "cannot start {}: {error}{cause}",
                executable.display()
            ))
        })?;
        Ok(Self {
            leader,
            limits: launch.limits,
            end: None,
            idle: Duration::ZERO,
            cpu: Duration::ZERO,
            memory: Memory::default(),
            tasks: 1,
            may_have_children: helper.filter.listener.is_none(),
            mapped_input: Memory::default(),
            files,
            errors,
            _errors_writer: errors_writer,
            stderr: Excerpt::default(),
            server,
        })
    }

    /// Has a fork server start a child, which is then measured from nothing.
    pub fn fork(&mut self, limits: Limits, variable: &CStr) {
        (self.limits, self.end, self.tasks) = (limits, None, 1);
        (self.idle, self.cpu) = Default::default();
        (self.memory, self.mapped_input) = Default::default();
        if let Some(server) = &mut self.server {
            server.request(variable);
        }
    }

    /// Finishes the run if the fork server says that its child has ended.
    pub fn check_for_reply(&mut self) {
        if let Some(child) = self.server.as_mut().and_then(ForkServer::reply) {
            self.cpu = child.cpu;
            self.memory = self
                .memory
                .max(child.memory.saturating_sub(self.mapped_input));
            self.end = Some(self.passed_limit().unwrap_or(child.end));
        }
    }

    pub fn is_running(&self) -> bool {
        self.end.is_none()
    }

    pub fn errors(&self) -> BorrowedFd<'_> {
        self.errors.as_fd()
    }

    /// Whether there was anything to read.
    pub fn read_errors(&mut self, buffer: &mut [u8]) -> bool {
        let length = rustix::io::read(&self.errors, &mut *buffer).unwrap_or(0);
        self.stderr.push(&buffer[..length]);
        length > 0
    }

    pub fn note_mapped_input(&mut self) {
        self.mapped_input = self.size_of_file(0);
    }

    /// Whether one more thread or process may start.
    pub fn admit_task(&mut self, is_thread: bool) -> bool {
        if self.tasks >= MAX_TASKS {
            self.tasks = self.processes().iter().map(|it| it.threads).sum();
        }
        let admitted = self.tasks < MAX_TASKS;
        self.tasks += usize::from(admitted);
        self.may_have_children |= !is_thread;
        if let Some(server) = &mut self.server {
            server.forks += usize::from(!is_thread);
        }
        admitted
    }

    /// Measures it, stops it if it has passed a limit, and says whether it was busy.
    pub fn inspect(&mut self, spawner: &Spawner) -> bool {
        let mut processes = self.processes();
        // An end that the helper has yet to hear of is news, not a pause.
        let is_news = |it: &Process| it.id == self.leader && it.has_ended();
        let is_busy = processes.iter().any(|it| it.is_busy() || is_news(it));
        if self.server.is_some() {
            processes.retain(|it| it.id != self.leader);
        }
        self.cpu = self.cpu.max(processes.iter().map(|it| it.cpu).sum());
        self.memory = self.memory.max(self.memory_of(&processes));
        // The margin is for calls that were admitted together, just before a count.
        let crowded = processes.iter().map(|it| it.threads).sum::<usize>() > 2 * MAX_TASKS;
        let overslept = self.cpu + self.idle > self.limits.wall;
        let passed = (self.passed_limit())
            .or(crowded.then_some(End::ProcessLimit))
            .or(overslept.then_some(End::WallLimit));
        if let Some(limit) = passed {
            self.stop(spawner, limit);
        }
        is_busy
    }

    /// Finishes it if its first process has ended.
    pub fn check_for_end(&mut self, spawner: &Spawner) {
        if let Ok(Some(leader)) = reap(self.leader, libc::WNOHANG) {
            let end = leader.end;
            self.finish(spawner, Some(leader));
            self.end = Some(self.passed_limit().unwrap_or(end));
        }
    }

    pub fn stop(&mut self, spawner: &Spawner, why: End) {
        if self.is_running() || self.server.as_ref().is_some_and(|it| it.is_alive) {
            spawner.kill(-self.leader);
            spawner.kill(self.leader);
            self.finish(spawner, reap(self.leader, 0).ok().flatten());
            self.end = Some(why);
        }
    }

    /// Bytes that its first process has written anywhere.
    pub fn written(&self) -> u64 {
        procfs::bytes_written(self.leader).unwrap_or(0)
    }

    pub fn take_report(&mut self) -> Report {
        Report {
            end: self.end.unwrap_or(End::Dismissed),
            cpu: self.cpu,
            memory: self.memory,
            stderr: std::mem::take(&mut self.stderr).into_bytes(),
        }
    }

    /// Ends what the leader has left behind, and adds up what all have used.
    fn finish(&mut self, spawner: &Spawner, leader: Option<Reaped>) {
        let mut ended = Vec::from_iter(leader);
        // The group's number is only reserved, and so safe to kill, while it has a member.
        while let Ok(mut member) = reap(-self.leader, libc::WNOHANG) {
            if member.is_none() {
                spawner.kill(-self.leader);
                member = reap(-self.leader, 0).ok().flatten();
            }
            ended.extend(member);
        }
        if let Some(server) = &mut self.server {
            // Its figures are those of all its runs.
            server.is_alive = false;
            return;
        }
        self.cpu = self.cpu.max(ended.iter().map(|it| it.cpu).sum());
        let peak = ended.iter().map(|it| it.memory).max().unwrap_or_default();
        self.memory = self.memory.max(peak.saturating_sub(self.mapped_input));
    }

    fn passed_limit(&self) -> Option<End> {
        if self.size_of_file(1) > self.limits.output {
            Some(End::OutputLimit)
        } else if self.memory > self.limits.memory {
            Some(End::MemoryLimit)
        } else {
            (self.cpu > self.limits.cpu).then_some(End::CpuLimit)
        }
    }

    fn processes(&self) -> Vec<Process> {
        if self.may_have_children {
            procfs::members_of(self.leader)
        } else {
            Process::read(self.leader).into_iter().collect()
        }
    }

    fn memory_of(&self, processes: &[Process]) -> Memory {
        let total = |sizes: &mut dyn Iterator<Item = Memory>| {
            Memory::from_bytes(sizes.map(Memory::bytes).sum())
        };
        let own = |process: &Process| match self.mapped_input.bytes() {
            0 => process.resident,
            _ => process.anonymous().unwrap_or_default(),
        };
        let largest = processes.iter().map(own).max().unwrap_or_default();
        if processes.len() < 2 || total(&mut processes.iter().map(own)) <= self.limits.memory {
            return largest;
        }
        // Forked processes share pages, so only the slow count can tell whether it is too much.
        let exact = total(&mut processes.iter().filter_map(Process::proportional));
        largest.max(exact.saturating_sub(self.mapped_input))
    }

    fn size_of_file(&self, descriptor: usize) -> Memory {
        let status = self.files[descriptor]
            .as_ref()
            .and_then(|file| fstat(file).ok());
        Memory::from_bytes(status.map_or(0, |it| it.st_size as u64))
    }
}
