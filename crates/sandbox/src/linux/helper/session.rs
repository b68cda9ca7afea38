//! Serves one request: waits on its programs until all have ended.

use std::io;
use std::os::fd::OwnedFd;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::retry_on_intr;

use super::cpu_affinity::SharedCore;
use super::program::Program;
use super::relay::Relay;
use super::{Helper, seccomp_notify};
use crate::End;
use crate::linux::wire::{Reply, Request};

/// How often running programs are measured. Their end is noticed at once.
const TICK: Duration = Duration::from_millis(10);
/// The most that one look at a sleeping program counts for, however late the look came.
const LONGEST_TICK: Duration = Duration::from_millis(50);
/// Real time ends a run only far beyond its limit, for programs that look busy but use no CPU.
const REAL_TIME_FACTOR: u32 = 30;
/// After so many messages, a conversation moves onto one core.
const MANY_MESSAGES: u64 = 500;

pub struct Session<'a> {
    helper: &'a mut Helper,
    /// The program, and then its partner if there is a relay.
    programs: Vec<Program>,
    relay: Option<Relay>,
    final_statuses: Vec<i32>,
    partner_first: bool,
}

impl<'a> Session<'a> {
    pub fn run(helper: &'a mut Helper, request: Request, files: Vec<OwnedFd>) -> io::Result<Reply> {
        let conversation = (request.launches.len() == 2).then(Relay::new).transpose()?;
        let (relay, ends) = conversation.unzip();
        let (mut ends, mut files) = (ends.into_iter().flatten(), files.into_iter());
        let final_statuses = request.final_statuses;
        let mut session = Self {
            helper,
            programs: Vec::new(),
            relay,
            final_statuses,
            partner_first: false,
        };
        for launch in &request.launches {
            let program = Program::start(session.helper, launch, &mut files, ends.next())?;
            session.programs.push(program);
        }
        session.watch()?;
        Ok(Reply {
            reports: session
                .programs
                .iter_mut()
                .map(Program::take_report)
                .collect(),
            partner_first: session.partner_first,
            transcript: session
                .relay
                .take()
                .map(Relay::into_transcript)
                .unwrap_or_default(),
        })
    }

    fn watch(&mut self) -> io::Result<()> {
        let buffer = &mut [0; 16 << 10];
        let started = Instant::now();
        let mut inspected = started;
        let mut shared_core = None;
        while self.programs.iter().any(Program::is_running) {
            self.handle_events(TICK.saturating_sub(inspected.elapsed()), buffer)?;
            let since = inspected.elapsed();
            if since >= TICK {
                self.inspect(since.min(LONGEST_TICK), started.elapsed(), buffer);
                inspected = Instant::now();
            }
            self.steer_conversation(buffer);
            if self
                .relay
                .as_ref()
                .is_some_and(|relay| relay.messages > MANY_MESSAGES)
            {
                shared_core.get_or_insert_with(|| {
                    SharedCore::new(&self.programs, self.helper.filter.secret)
                });
            }
        }
        // Bounded, since without seccomp a stray process could go on writing.
        for program in &mut self.programs {
            let _ = (0..64).all(|_| program.read_errors(buffer));
        }
        Ok(())
    }

    fn handle_events(&mut self, timeout: Duration, buffer: &mut [u8]) -> io::Result<()> {
        let helper = &*self.helper;
        let mut waits = Vec::with_capacity(8);
        waits.push(PollFd::new(&helper.socket, PollFlags::IN));
        waits.push(PollFd::new(&helper.child_ended, PollFlags::IN));
        waits.extend(
            self.programs
                .iter()
                .map(|it| PollFd::from_borrowed_fd(it.errors(), PollFlags::IN)),
        );
        waits.extend(
            helper
                .filter
                .listener
                .iter()
                .map(|it| PollFd::new(it, PollFlags::IN)),
        );
        waits.extend(self.relay.iter().flat_map(Relay::interests));
        let timeout = Timespec::try_from(timeout).map_err(io::Error::other)?;
        retry_on_intr(|| poll(&mut waits, Some(&timeout)))?;
        let ready: Vec<bool> = waits.iter().map(|it| !it.revents().is_empty()).collect();

        if ready[0] {
            return Err(io::Error::other("Cairn has ended"));
        }
        if let Some(listener) = &helper.filter.listener
            && ready[2 + self.programs.len()]
        {
            seccomp_notify::answer(listener, &mut self.programs);
        }
        if ready[1] {
            rustix::io::read(&helper.child_ended, &mut *buffer)?;
        }
        for (program, has_errors) in self.programs.iter_mut().zip(&ready[2..]) {
            if *has_errors {
                program.read_errors(buffer);
            }
            if ready[1] && program.is_running() {
                program.check_for_end(&helper.spawner);
            }
        }
        Ok(())
    }

    fn inspect(&mut self, since: Duration, elapsed: Duration, buffer: &mut [u8]) {
        let spawner = &self.helper.spawner;
        let mut busy = false;
        for program in self.programs.iter_mut().filter(|it| it.is_running()) {
            // One that waits for the helper to empty a pipe is not asleep by its own choice.
            busy |= program.inspect(spawner) | program.read_errors(buffer);
            if elapsed / REAL_TIME_FACTOR > program.limits.wall {
                program.stop(spawner, End::WallLimit);
            }
        }
        busy |= self.relay.as_mut().is_some_and(|relay| relay.carry(buffer));
        if busy {
            return;
        }
        for program in &mut self.programs {
            program.idle += since;
        }
        if let (Some(relay), [solution, partner]) = (&mut self.relay, &self.programs[..]) {
            relay.from_solution.released |= !solution.is_running() && partner.is_running();
        }
    }

    /// After a solution's failure, its partner is told only once it has nothing left to do. So a
    /// rejection that was on its way always comes first, whoever gets a core first.
    fn steer_conversation(&mut self, buffer: &mut [u8]) {
        let (Some(relay), [solution, partner]) = (&mut self.relay, &mut self.programs[..]) else {
            return;
        };
        let spawner = &self.helper.spawner;
        if let Some(end) = partner.end
            && !relay.from_partner.released
        {
            relay.from_partner.released = true;
            self.partner_first = !relay.from_solution.released;
            if !matches!(end, End::Exited(status) if !self.final_statuses.contains(&status)) {
                solution.stop(spawner, End::Dismissed);
            }
        }
        relay.from_solution.released |= solution.end == Some(End::Exited(0));
        relay.carry(buffer);
        if relay.from_solution.carried > solution.limits.output.bytes() {
            solution.stop(spawner, End::OutputLimit);
        }
    }
}

impl Drop for Session<'_> {
    fn drop(&mut self) {
        for program in &mut self.programs {
            program.stop(&self.helper.spawner, End::Dismissed);
        }
    }
}
