//! Serves one request: waits on its programs until all have ended.

use std::ffi::CStr;
use std::io;
use std::os::fd::OwnedFd;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::retry_on_intr;

use super::Helper;
use super::program::Program;
use super::relay::Relay;
use crate::wire::{Launch, Reply, Route};
use crate::{End, Limits};

/// How often running programs are measured. Their end is noticed at once.
const TICK: Duration = Duration::from_millis(10);
/// The most that one look at a sleeping program counts for, however late the look came.
const LONGEST_TICK: Duration = Duration::from_millis(50);
/// Real time ends a run only far beyond its limit, for programs that look busy but use no CPU.
const REAL_TIME_FACTOR: u32 = 30;
/// After so many messages, a conversation moves onto one core.
const MANY_MESSAGES: u64 = 500;
/// After so many, within so much CPU time, it is cheaper to start again without the relay.
const VERY_MANY_MESSAGES: u64 = 4000;
const RESTART_CPU: Duration = Duration::from_millis(400);

type Files = std::vec::IntoIter<OwnedFd>;

pub struct Session<'a> {
    helper: &'a mut Helper,
    /// The program, and then its partner if there is a relay.
    programs: Vec<Program>,
    relay: Option<Relay>,
    final_statuses: Vec<i32>,
    partner_first: bool,
    route: Route,
}

impl<'a> Session<'a> {
    fn new(helper: &'a mut Helper, programs: Vec<Program>) -> Self {
        Self {
            helper,
            programs,
            relay: None,
            final_statuses: Vec::new(),
            partner_first: false,
            route: Route::Relayed,
        }
    }

    pub fn run(helper: &'a mut Helper, launch: &Launch, files: &mut Files) -> io::Result<Reply> {
        let program = Program::start(&mut *helper.back_end, launch, files, None)?;
        Self::new(helper, vec![program]).reply()
    }

    pub fn interact(
        helper: &'a mut Helper,
        launches: &[Launch; 2],
        files: &mut Files,
        final_statuses: Vec<i32>,
        route: Route,
    ) -> io::Result<Reply> {
        let (relay, ends) = Relay::new(route == Route::Direct, &*helper.back_end)?;
        let mut session = Self::new(helper, Vec::new());
        (session.relay, session.final_statuses, session.route) =
            (Some(relay), final_statuses, route);
        for (launch, ends) in launches.iter().zip(ends) {
            let program = Program::start(&mut *session.helper.back_end, launch, files, Some(ends))?;
            session.programs.push(program);
        }
        if let Some(relay) = &mut session.relay {
            relay.transcript.copy = files.next().map(Into::into);
        }
        session.reply()
    }

    pub fn fork(
        helper: &'a mut Helper,
        number: usize,
        limits: Limits,
        variable: &CStr,
    ) -> io::Result<Reply> {
        let Some(mut program) = helper.servers.remove(&number) else {
            return Ok(Reply::default());
        };
        program.fork(limits, variable);
        // The signal of a server that ended between its runs has been spent on another program.
        if program.server.as_ref().is_some_and(|it| it.is_broken) {
            program.check_for_end(&*helper.back_end);
        }
        let mut session = Self::new(helper, vec![program]);
        let mut reply = session.reply()?;
        let program = &session.programs[0];
        let (is_alive, forks) = program
            .server
            .as_ref()
            .map_or((false, 0), |it| (it.is_alive, it.forks));
        // A server that ends by itself says nothing of its child.
        let has_ended =
            !is_alive && matches!(program.end, Some(End::Exited(_) | End::Signalled(_)));
        if has_ended || forks != 1 {
            reply.reports.clear();
        // A child that shares its server's memory leaves its peak to all later ones.
        } else if is_alive && program.end != Some(End::MemoryLimit) {
            reply.is_serving = true;
            session
                .helper
                .servers
                .insert(number, session.programs.remove(0));
        }
        Ok(reply)
    }

    fn reply(&mut self) -> io::Result<Reply> {
        self.watch()?;
        let is_given_up = self.programs.iter().any(Program::is_running);
        let transcript = self.relay.take().map(|it| it.into_transcript(is_given_up));
        let ended = if is_given_up {
            &mut [][..]
        } else {
            &mut self.programs
        };
        Ok(Reply {
            reports: ended.iter_mut().map(Program::take_report).collect(),
            partner_first: self.partner_first,
            transcript: transcript.unwrap_or_default(),
            is_serving: false,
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
            let messages = self.relay.as_ref().map_or(0, |relay| relay.messages);
            if self.route == Route::RelayedIfShort
                && messages > VERY_MANY_MESSAGES
                && self
                    .programs
                    .iter()
                    .all(|it| it.is_running() && it.cpu < RESTART_CPU)
            {
                return Ok(());
            }
            if messages > MANY_MESSAGES || self.route == Route::Direct {
                shared_core.get_or_insert_with(|| self.helper.back_end.share_core(&self.programs));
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
        let back_end = &*helper.back_end;
        let mut waits = Vec::with_capacity(8);
        waits.push(PollFd::new(&helper.socket, PollFlags::IN));
        waits.push(PollFd::from_borrowed_fd(
            back_end.child_ended(),
            PollFlags::IN,
        ));
        waits.extend(
            self.programs
                .iter()
                .map(|it| PollFd::from_borrowed_fd(it.errors(), PollFlags::IN)),
        );
        let calls = back_end.waiting_calls();
        waits.extend(calls.map(|it| PollFd::from_borrowed_fd(it, PollFlags::IN)));
        waits.extend(self.relay.iter().flat_map(Relay::interests));
        let server = self.programs[0].server.as_ref().filter(|it| !it.is_broken);
        waits.extend(server.map(|it| PollFd::new(&it.socket, PollFlags::IN)));
        let timeout = Timespec::try_from(timeout).map_err(io::Error::other)?;
        retry_on_intr(|| poll(&mut waits, Some(&timeout)))?;
        let ready: Vec<bool> = waits.iter().map(|it| !it.revents().is_empty()).collect();

        if server.is_some() && ready.last() == Some(&true) {
            self.programs[0].check_for_reply();
        }
        if ready[0] {
            return Err(io::Error::other("Cairn has ended"));
        }
        if calls.is_some() && ready[2 + self.programs.len()] {
            back_end.answer_call(&mut self.programs);
        }
        if ready[1] {
            rustix::io::read(back_end.child_ended(), &mut *buffer)?;
        }
        for (program, has_errors) in self.programs.iter_mut().zip(&ready[2..]) {
            if *has_errors {
                program.read_errors(buffer);
            }
            if ready[1] && program.is_running() {
                program.check_for_end(back_end);
            }
        }
        Ok(())
    }

    fn inspect(&mut self, since: Duration, elapsed: Duration, buffer: &mut [u8]) {
        let back_end = &*self.helper.back_end;
        let mut busy = false;
        for program in self.programs.iter_mut().filter(|it| it.is_running()) {
            // One that waits for the helper to empty a pipe is not asleep by its own choice.
            busy |= program.inspect(back_end) | program.read_errors(buffer);
            if elapsed / REAL_TIME_FACTOR > program.limits.wall {
                program.stop(back_end, End::WallLimit);
            }
        }
        if self.route == Route::Direct
            && let [solution, _] = &mut self.programs[..]
            && solution.is_running()
            && back_end.written(solution.leader) > solution.limits.output.bytes()
        {
            solution.stop(back_end, End::OutputLimit);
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
        let back_end = &*self.helper.back_end;
        if let Some(end) = partner.end
            && !relay.from_partner.released
        {
            relay.from_partner.released = true;
            self.partner_first = !relay.from_solution.released;
            if !matches!(end, End::Exited(status) if !self.final_statuses.contains(&status)) {
                solution.stop(back_end, End::Dismissed);
            }
        }
        relay.from_solution.released |= solution.end == Some(End::Exited(0));
        relay.from_solution.is_unheard = !partner.is_running();
        relay.from_partner.is_unheard = !solution.is_running();
        relay.carry(buffer);
        if relay.from_solution.carried > solution.limits.output.bytes() {
            solution.stop(back_end, End::OutputLimit);
        }
        if solution.end == Some(End::OutputLimit) {
            // Nothing that it could say would change the verdict, and it may be minutes behind.
            partner.stop(back_end, End::Dismissed);
        }
    }
}

impl Drop for Session<'_> {
    fn drop(&mut self) {
        for program in &mut self.programs {
            program.stop(&*self.helper.back_end, End::Dismissed);
        }
    }
}
