//! A fixed number of sandboxes that any number of threads share.

use std::ops::{Deref, DerefMut};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use crate::{Error, Isolation, Job, Outcome, Sandbox, system};

/// Sandboxes start on first use and then live as long as this does.
pub struct Lanes {
    count: usize,
    isolation: Isolation,
    state: Mutex<State>,
    freed: Condvar,
}

#[derive(Default)]
struct State {
    idle: Vec<Sandbox>,
    /// For the sandboxes that have yet to start.
    cores: Vec<usize>,
    taken: usize,
    waiting_for_all: usize,
    /// Threads that may be asleep. Waking none still costs a system call.
    waiting: usize,
}

/// One sandbox, until it is dropped.
pub struct Lane<'a> {
    lanes: &'a Lanes,
    sandbox: Option<Sandbox>,
    width: usize,
}

impl Lanes {
    pub fn new(count: usize, isolation: Isolation) -> Self {
        // Each lane and each build in use holds descriptors. Failing is fine: few need so many.
        let maximum = getrlimit(Resource::Nofile).maximum;
        let current = Some(maximum.unwrap_or(u64::MAX).min(system::MOST_DESCRIPTORS));
        let _ = setrlimit(Resource::Nofile, Rlimit { current, maximum });
        // With cores to spare, the system knows better which are free.
        let cores = Some(system::cores()).filter(|it| it.len() == count);
        Self {
            count: count.max(1),
            isolation: isolation.available(),
            state: Mutex::new(State {
                cores: cores.unwrap_or_default(),
                ..State::default()
            }),
            freed: Condvar::new(),
        }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    pub fn isolation(&self) -> Isolation {
        self.isolation
    }

    pub fn run(&self, job: &Job) -> Result<Outcome, Error> {
        self.take()?.run(job)
    }

    /// Waits for a free sandbox.
    pub fn take(&self) -> Result<Lane<'_>, Error> {
        let full = |state: &mut State| state.taken == self.count || state.waiting_for_all > 0;
        self.occupy(self.wait_while(self.state(), full), 1)
    }

    /// Waits until nothing else runs, and keeps it so.
    pub fn take_alone(&self) -> Result<Lane<'_>, Error> {
        let mut state = self.state();
        state.waiting_for_all += 1;
        let mut state = self.wait_while(state, |state| state.taken > 0);
        state.waiting_for_all -= 1;
        self.occupy(state, self.count)
    }

    fn wait_while<'s>(
        &self,
        mut state: MutexGuard<'s, State>,
        condition: impl FnMut(&mut State) -> bool,
    ) -> MutexGuard<'s, State> {
        state.waiting += 1;
        let state = self.freed.wait_while(state, condition);
        let mut state = state.unwrap_or_else(PoisonError::into_inner);
        state.waiting -= 1;
        state
    }

    fn occupy(&self, mut state: MutexGuard<State>, width: usize) -> Result<Lane<'_>, Error> {
        state.taken += width;
        let here = system::current_core();
        let nearest = state.idle.iter().rposition(|it| it.core == here);
        let sandbox = match nearest {
            Some(place) => Some(state.idle.remove(place)),
            None => state.idle.pop(),
        };
        let core = sandbox.is_none().then(|| state.cores.pop()).flatten();
        drop(state);
        let mut lane = Lane {
            lanes: self,
            sandbox,
            width,
        };
        if lane.sandbox.is_none() {
            lane.sandbox = Some(Sandbox::with_core(self.isolation, core)?);
        }
        Ok(lane)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Deref for Lane<'_> {
    type Target = Sandbox;

    fn deref(&self) -> &Sandbox {
        self.sandbox
            .as_ref()
            .expect("a lane is handed out with its sandbox")
    }
}

impl DerefMut for Lane<'_> {
    fn deref_mut(&mut self) -> &mut Sandbox {
        self.sandbox
            .as_mut()
            .expect("a lane is handed out with its sandbox")
    }
}

impl Drop for Lane<'_> {
    fn drop(&mut self) {
        let mut state = self.lanes.state();
        state.idle.extend(self.sandbox.take());
        state.taken -= self.width;
        if state.waiting > 0 {
            self.lanes.freed.notify_all();
        }
    }
}
