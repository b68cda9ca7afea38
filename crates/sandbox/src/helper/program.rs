//! One running program, with all its threads and children: what it uses, and how it ends.

use std::ffi::CStr;
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::time::Duration;

use libc::pid_t;
use rustix::fs::{OFlags, fcntl_setfl, fstat};

use super::back_end::{BackEnd, Group, Usage};
use super::child::Reaped;
use super::excerpt::Excerpt;
use super::fork_server::ForkServer;
use super::path_of;
use crate::wire::{Launch, MAX_SLOTS, Report, Slot};
use crate::{DENIED_MOUNT, End, Limits, Memory, system};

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
    may_have_children: bool,
    mapped_input: Memory,
    /// Its descriptors that came from Cairn, by number.
    files: Vec<Option<OwnedFd>>,
    errors: OwnedFd,
    /// Held so that the pipe does not wake the helper just to say that it has closed.
    _errors_writer: OwnedFd,
    stderr: Excerpt,
    /// Set if the leader is a fork server.
    pub server: Option<ForkServer>,
}

impl Program {
    /// `peer` is its ends of a conversation: the one to read, and the one to write.
    pub fn start(
        back_end: &mut dyn BackEnd,
        launch: &Launch,
        passed: &mut impl Iterator<Item = OwnedFd>,
        peer: Option<(OwnedFd, OwnedFd)>,
    ) -> io::Result<Self> {
        let (errors, errors_writer) = super::pipe()?;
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
        let mut descriptors = Vec::new();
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
        }
        let protection = back_end.protection();
        let has_rules = protection.landlock.is_some() && launch.readable.is_some();
        let leader = back_end.spawn(launch, &descriptors).map_err(|error| {
            let executable = launch.command.first().map_or("".as_ref(), |it| path_of(it));
            let is_denied = has_rules && error.kind() == io::ErrorKind::PermissionDenied;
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
            may_have_children: !protection.supervised,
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

    #[cfg(target_os = "linux")]
    pub fn note_mapped_input(&mut self) {
        self.mapped_input = self.size_of_file(0);
    }

    /// Whether one more thread or process may start.
    #[cfg(target_os = "linux")]
    pub fn admit_task(&mut self, is_thread: bool) -> bool {
        if self.tasks >= MAX_TASKS {
            self.tasks = self.usage().tasks;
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
    pub fn inspect(&mut self, back_end: &dyn BackEnd) -> bool {
        let usage = self.usage();
        self.cpu = self.cpu.max(usage.cpu);
        self.memory = self.memory.max(usage.memory);
        // The margin is for calls that were admitted together, just before a count.
        let crowded = usage.tasks > 2 * MAX_TASKS;
        let overslept = self.cpu + self.idle > self.limits.wall;
        let passed = (self.passed_limit())
            .or(crowded.then_some(End::ProcessLimit))
            .or(overslept.then_some(End::WallLimit));
        if let Some(limit) = passed {
            self.stop(back_end, limit);
        }
        usage.is_busy
    }

    /// Finishes it if its first process has ended.
    pub fn check_for_end(&mut self, back_end: &dyn BackEnd) {
        if let Ok(Some(leader)) = back_end.reap(self.leader, libc::WNOHANG) {
            let end = leader.end;
            self.finish(back_end, Some(leader));
            self.end = Some(self.passed_limit().unwrap_or(end));
        }
    }

    pub fn stop(&mut self, back_end: &dyn BackEnd, why: End) {
        if self.is_running() || self.server.as_ref().is_some_and(|it| it.is_alive) {
            back_end.kill(-self.leader);
            back_end.kill(self.leader);
            self.finish(back_end, back_end.reap(self.leader, 0).ok().flatten());
            self.end = Some(why);
        }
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
    fn finish(&mut self, back_end: &dyn BackEnd, leader: Option<Reaped>) {
        let mut ended = Vec::from_iter(leader);
        // The group's number is only reserved, and so safe to kill, while it has a member.
        while let Ok(mut member) = back_end.reap(-self.leader, libc::WNOHANG) {
            if member.is_none() {
                back_end.kill(-self.leader);
                member = back_end.reap(-self.leader, 0).ok().flatten();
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

    fn usage(&self) -> Usage {
        system::measure(Group {
            leader: self.leader,
            may_have_children: self.may_have_children,
            is_served: self.server.is_some(),
            mapped_input: self.mapped_input,
            memory_limit: self.limits.memory,
        })
    }

    fn size_of_file(&self, descriptor: usize) -> Memory {
        let status = self.files[descriptor]
            .as_ref()
            .and_then(|file| fstat(file).ok());
        Memory::from_bytes(status.map_or(0, |it| it.st_size as u64))
    }
}
