//! Running a command over one problem or, with `--all`, over each problem of the contest.

use std::sync::Mutex;
use std::{panic, thread};

use cairn_judge::Progress;
use cairn_problem::{CONTEST_FILE, Contest, Diagnostic, Entry, Problem};
use serde_json::{Value, json};

use super::App;
use crate::outcome::{Outcome, Status};
use crate::render::{self, Align, Table, style};

type Results<T> = Vec<(Entry, Result<T, Diagnostic>)>;

impl App<'_> {
    /// With `--all`, the contest, cut down to this shard's problems.
    pub fn contest(&self) -> Result<Option<Contest>, Diagnostic> {
        if !self.all() {
            return Ok(None);
        }
        let root = self.folder_with(CONTEST_FILE).ok_or_else(|| {
            let help = "--all needs one that lists the problems: problems = [\"problems/*\"]";
            self.not_found(CONTEST_FILE).help(help)
        })?;
        let mut contest = Contest::load(root)?;
        self.has_read_contest
            .call_once(|| contest.warnings.iter().for_each(|it| self.warn(it)));
        if let Some(shard) = self.global.shard {
            let numbered = contest.problems.into_iter().enumerate();
            let share = numbered.filter(|&(index, _)| shard.holds(index));
            contest.problems = share.map(|(_, entry)| entry).collect();
        }
        Ok(Some(contest))
    }

    /// Runs a command's work on the problem. With `--all` it is run on each, and the outcomes are
    /// summed up in a line apiece.
    pub fn each_problem(
        &self,
        work: impl Fn(&Problem) -> Result<Outcome, Diagnostic> + Sync,
    ) -> Result<Outcome, Diagnostic> {
        if !self.all() {
            return work(&self.problem()?);
        }
        let named = |problem: &Problem| {
            let outcome = work(problem).unwrap_or_else(Outcome::from);
            Ok((Some(problem.name.clone()), outcome))
        };
        let rows = self
            .map_problems(named)?
            .into_iter()
            .map(|(entry, result)| {
                let (name, outcome) = result.unwrap_or_else(|error| (None, error.into()));
                Row {
                    entry,
                    name,
                    outcome,
                }
            });
        Ok(sum_up(&rows.collect::<Vec<_>>()))
    }

    /// The result of `work` on each problem, in the contest's order. One that fails stops no other.
    pub fn map_problems<T: Send>(
        &self,
        work: impl Fn(&Problem) -> Result<T, Diagnostic> + Sync,
    ) -> Result<Results<T>, Diagnostic> {
        let Some(contest) = self.contest()? else {
            let problem = self.problem()?;
            let entry = Entry {
                dir: problem.root.clone(),
                shown: ".".to_owned(),
                label: "A".to_owned(),
            };
            return Ok(vec![(entry, work(&problem))]);
        };
        let bar = self.progress();
        bar.begin("problems", contest.problems.len() as u64);
        let queue = Mutex::new(contest.problems.into_iter().enumerate());
        let drain = || {
            let next = || queue.lock().ok()?.next();
            let done = std::iter::from_fn(next).map(|(index, entry)| {
                let result = Problem::load(&entry.dir).and_then(|problem| work(&problem));
                bar.advance(1);
                (index, (entry, result))
            });
            done.collect::<Vec<_>>()
        };
        // The pool bounds how many programs run. A few problems at a time keep it busy while one
        // compiles; more would only hold more tests in memory.
        let at_once = self.jobs().min(2 + self.jobs() / 4);
        let mut results: Vec<_> = thread::scope(|scope| {
            let threads: Vec<_> = (0..at_once).map(|_| scope.spawn(drain)).collect();
            let joined = threads.into_iter().map(thread::ScopedJoinHandle::join);
            joined
                .flat_map(|done| done.unwrap_or_else(|bug| panic::resume_unwind(bug)))
                .collect()
        });
        results.sort_by_key(|&(index, _)| index);
        Ok(results.into_iter().map(|(_, result)| result).collect())
    }
}

struct Row {
    entry: Entry,
    /// `None` if the problem could not be loaded.
    name: Option<String>,
    outcome: Outcome,
}

/// The whole text of each problem that failed, then a line for every problem.
fn sum_up(rows: &[Row]) -> Outcome {
    let mut text = String::new();
    let mut table = Table::new(&[Align::Left]);
    for Row { entry, outcome, .. } in rows {
        let word = match outcome.status {
            Status::Ok => style::good("ok"),
            Status::Subject => style::bad("failed"),
            Status::Usage | Status::Judge => style::bad("broken"),
        };
        let summary = outcome.summary.as_deref().or(outcome.text.lines().last());
        let summary = summary
            .and_then(|summary| summary.lines().next())
            .unwrap_or_default();
        table.row([&entry.label, &entry.shown, &word, summary]);
        if outcome.status != Status::Ok {
            text += &style::bold(format!("{}  {}", entry.label, entry.shown));
            let errors = outcome.errors.iter().map(render::diagnostic);
            for part in errors
                .chain([outcome.text.clone()])
                .filter(|part| !part.is_empty())
            {
                text += &format!("\n{}", part.trim_end());
            }
            text += "\n\n";
        }
    }
    text += &match rows {
        [] => "this shard has no problems".to_owned(),
        _ => table.to_string(),
    };
    let status = rows.iter().map(|row| row.outcome.status).max();
    let problems: Vec<Value> = rows.iter().map(row_json).collect();
    Outcome::new(
        status.unwrap_or(Status::Ok),
        text,
        json!({ "problems": problems }),
    )
}

fn row_json(row: &Row) -> Value {
    let mut document = row.outcome.document();
    document.insert("path".to_owned(), json!(row.entry.shown));
    document.insert("label".to_owned(), json!(row.entry.label));
    document.insert("name".to_owned(), json!(row.name));
    document.into()
}
