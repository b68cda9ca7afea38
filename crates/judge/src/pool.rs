//! The one pool that all work shares: threads to fan out on, and lanes to run programs in.
//!
//! Only running a program takes a lane, and only for that run. So any thread may ask, and work
//! may nest, without more than `-j` programs at a time and without deadlock.

use std::convert::Infallible;
use std::panic::resume_unwind;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use cairn_problem::Diagnostic;
use cairn_sandbox::{Isolation, Lanes, Protection};
use cairn_toolchain::{Language, Tool, Tools};

use crate::runner::Explain;

pub struct Pool {
    pub(crate) lanes: Lanes,
    pub(crate) tools: Tools,
}

impl Pool {
    /// Starts no process until one is needed.
    pub fn new(jobs: usize, isolation: Isolation) -> Result<Self, Diagnostic> {
        Ok(Self {
            lanes: Lanes::new(jobs, isolation),
            tools: Tools::default(),
        })
    }

    pub fn jobs(&self) -> usize {
        self.lanes.count()
    }

    /// Works through `items` in parallel, starting them in order; so are the results.
    pub fn map<T: Sync, R: Send>(&self, items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
        let Ok(results) = self.try_map(items, |item| Ok::<_, Infallible>(work(item)));
        results
    }

    /// Like [`Pool::map`], but starts nothing after an error. The earliest item's error wins.
    pub fn try_map<T: Sync, R: Send, E: Send>(
        &self,
        items: &[T],
        work: impl Fn(&T) -> Result<R, E> + Sync,
    ) -> Result<Vec<R>, E> {
        let next = AtomicUsize::new(0);
        let shares = on_threads(self.jobs().min(items.len()), |_| {
            let mut share = Vec::new();
            while let index = next.fetch_add(1, Ordering::Relaxed)
                && let Some(item) = items.get(index)
            {
                let result = work(item);
                if result.is_err() {
                    next.store(items.len(), Ordering::Relaxed);
                }
                share.push((index, result));
            }
            share
        });
        let mut results: Vec<_> = shares.into_iter().flatten().collect();
        results.sort_by_key(|(index, _)| *index);
        results.into_iter().map(|(_, result)| result).collect()
    }

    /// Calls `work` on as many threads as there are lanes, with each thread's number.
    pub fn each_worker<R: Send>(&self, work: impl Fn(usize) -> R + Sync) -> Vec<R> {
        on_threads(self.jobs(), work)
    }

    pub fn isolation(&self) -> Isolation {
        self.lanes.isolation()
    }

    pub fn protection(&self) -> Result<Protection, Diagnostic> {
        Ok(self.lanes.take().explain()?.protection())
    }

    /// A language's compiler or interpreter.
    pub fn tool(&self, language: &Language) -> Result<Arc<Tool>, Diagnostic> {
        self.tools.get(language, &self.lanes).explain()
    }

    /// What programs are not kept from, if anything.
    pub fn warning(&self) -> Option<Diagnostic> {
        let promises = self.protection().ok()?.promises();
        let open: Vec<_> = promises
            .iter()
            .filter(|it| !it.is_kept)
            .map(|it| it.deed)
            .collect();
        let cause = match self.isolation() {
            Isolation::Limits => "`--isolation limits` is in force",
            Isolation::Posix if cfg!(target_os = "linux") => "`--isolation posix` is in force",
            Isolation::Posix => "on macOS, Cairn only enforces limits",
            _ => "this kernel offers no more; `cairn doctor` has the details",
        };
        (!open.is_empty()).then(|| {
            Diagnostic::judge(format!(
                "isolation is reduced: programs can {}",
                open.join(", ")
            ))
            .named("reduced-isolation")
            .note(cause)
            .help("limits on time, memory and output still hold; run only code that you trust")
        })
    }
}

/// The caller's thread is number 0.
fn on_threads<R: Send>(count: usize, work: impl Fn(usize) -> R + Sync) -> Vec<R> {
    thread::scope(|scope| {
        let work = &work;
        let others: Vec<_> = (1..count)
            .map(|number| scope.spawn(move || work(number)))
            .collect();
        let mut results = vec![work(0)];
        results.extend(
            others
                .into_iter()
                .map(|it| it.join().unwrap_or_else(|panic| resume_unwind(panic))),
        );
        results
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_keep_their_order_and_the_earliest_error_wins() {
        let pool = Pool::new(4, Isolation::Full).unwrap();
        let items: Vec<u32> = (0..1000).collect();
        assert_eq!(pool.map(&items, |item| *item), items);
        let failing = |item: &u32| if *item < 500 { Ok(()) } else { Err(*item) };
        assert_eq!(pool.try_map(&items, failing), Err(500));
    }
}
