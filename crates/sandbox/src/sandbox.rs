//! Hands jobs to one small, long-lived helper process, which starts the
//! programs and watches them. The helper exists for three reasons: the kernel counts a parent's size
//! in its child's peak memory; a system-call filter that is inherited costs nothing per run; and
//! somebody must end the programs when Cairn itself is killed.

use std::fs;
use std::net::Shutdown;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use tempfile::TempDir;

use crate::fork_servers::ForkServers;
use crate::live::{self, Pipes};
use crate::prepared::{Prepared, c_string};
use crate::wire::{self, HELPER_MARK, Reply, Request, Route, Setup};
use crate::{
    End, Error, Interaction, Isolation, Job, Outcome, Partner, Protection, Stream, Wiring, system,
};

/// Runs programs, one job at a time. Nothing that it started outlives it.
pub struct Sandbox {
    socket: UnixStream,
    helper: Child,
    isolation: Isolation,
    protection: Protection,
    /// The working folders of a program and of its partner.
    pub(crate) folders: [PathBuf; 2],
    pub(crate) servers: ForkServers,
    /// A served run stays on it, with the helper and the thread that waits.
    pub(crate) core: Option<usize>,
    _scratch: TempDir,
}

impl Sandbox {
    pub fn start(isolation: Isolation) -> Result<Self, Error> {
        Self::with_core(isolation, None)
    }

    pub(crate) fn with_core(isolation: Isolation, core: Option<usize>) -> Result<Self, Error> {
        let isolation = isolation.available();
        let no_folder = |error| Error::Folder(std::env::temp_dir(), error);
        let scratch = TempDir::with_prefix("cairn-").map_err(no_folder)?;
        let folders = ["work", "jury"].map(|name| scratch.path().join(name));
        folders
            .iter()
            .try_for_each(fs::create_dir)
            .map_err(no_folder)?;
        let setup = Setup {
            isolation,
            core,
            scratch: c_string(scratch.path())?,
        };

        let (socket, helper_end) = UnixStream::pair()?;
        let helper = Command::new(system::own_executable()?)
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
            isolation,
            protection,
            folders,
            servers: ForkServers::default(),
            core,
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
        if let Some(live) = job.live {
            let run = |pipes: &Pipes| self.start_and_wait(job, Some(pipes));
            let (mut outcome, seen) = live::follow(live, Stream::Output, &job.limits, run)?;
            seen.add_to(&mut outcome, &job.limits);
            return Ok(outcome);
        }
        // Only a supervised child is known to have left no process behind.
        if job.may_fork && self.protection.supervised {
            self.run_by_server(job)
        } else {
            self.spawn(job)
        }
    }

    pub(crate) fn spawn(&self, job: &Job) -> Result<Outcome, Error> {
        self.start_and_wait(job, None)
    }

    fn start_and_wait(&self, job: &Job, pipes: Option<&Pipes>) -> Result<Outcome, Error> {
        let prepared =
            Prepared::new(job, &self.folders[0], None, self.isolation)?.through(pipes)?;
        let mut reply = self.exchange(&Request::Run(prepared.launch()?), prepared.files())?;
        prepared.finish(reply.reports.remove(0))
    }

    /// Runs a solution with its standard input and output joined to a partner.
    ///
    /// Relaying doubles the cost of a message, so a conversation of very many starts again on direct
    /// pipes, and keeps the start of its transcript. The end matters if the solution fails, which
    /// is worth a third run.
    pub fn interact(&mut self, solution: &Job, partner: &Partner) -> Result<Interaction, Error> {
        if let Some(live) = solution.live {
            let run = |pipes: &Pipes| self.converse(solution, partner, Route::Relayed, Some(pipes));
            let (talk, seen) = live::follow(live, Stream::Dialogue, &solution.limits, run)?;
            let mut talk = talk.map_err(|_| Error::Gone)?;
            seen.add_to(&mut talk.solution, &solution.limits);
            return Ok(talk);
        }
        let route = match self.isolation {
            // Direct pipes need `/proc`, to count what the solution says.
            Isolation::Posix => Route::Relayed,
            _ => Route::RelayedIfShort,
        };
        let start = match self.converse(solution, partner, route, None)? {
            Ok(whole) => return Ok(whole),
            Err(start) => start,
        };
        let whole = |route| {
            self.converse(solution, partner, route, None)?
                .map_err(|_| Error::Gone)
        };
        let mut direct = whole(Route::Direct)?;
        direct.transcript = start;
        let ends = |talk: &Interaction| [talk.solution.end, talk.partner.end];
        match ends(&direct) {
            [End::OutputLimit, _] => return whole(Route::Relayed),
            [End::CpuLimit | End::WallLimit, _] => {}
            [End::Exited(0), End::Exited(status)] if !partner.final_statuses.contains(&status) => {}
            _ => {
                let relayed = whole(Route::Relayed)?;
                if relayed.partner.end == direct.partner.end {
                    direct.transcript = relayed.transcript;
                }
            }
        }
        Ok(direct)
    }

    /// The inner error is the transcript of a conversation that was given up.
    fn converse(
        &self,
        solution: &Job,
        partner: &Partner,
        route: Route,
        pipes: Option<&Pipes>,
    ) -> Result<Result<Interaction, Vec<u8>>, Error> {
        let first = Prepared::new(
            solution,
            &self.folders[0],
            Some(Wiring::Streams),
            self.isolation,
        )?
        .through(pipes)?;
        let second = Prepared::new(
            &partner.job,
            &self.folders[1],
            Some(partner.wiring),
            self.isolation,
        )?;
        let request = Request::Interact {
            launches: [first.launch()?, second.launch()?],
            final_statuses: partner.final_statuses.to_vec(),
            route,
        };
        let mut reply = self.exchange(
            &request,
            first
                .files()
                .chain(second.files())
                .chain(pipes.map(|it| it.output.as_fd())),
        )?;
        if reply.reports.is_empty() {
            return Ok(Err(reply.transcript));
        }
        Ok(Ok(Interaction {
            solution: first.finish(reply.reports.remove(0))?,
            partner: second.finish(reply.reports.remove(0))?,
            partner_first: reply.partner_first,
            transcript: reply.transcript,
        }))
    }

    pub(crate) fn exchange<'f>(
        &self,
        request: &Request,
        files: impl IntoIterator<Item = BorrowedFd<'f>>,
    ) -> Result<Reply, Error> {
        wire::send(&self.socket, request, &Vec::from_iter(files))?;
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
