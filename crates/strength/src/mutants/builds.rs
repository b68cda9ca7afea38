//! Compiles the mutants of one solution: as many as possible into one program, a few others apart.

use std::path::PathBuf;

use cairn_judge::Executable;
use cairn_problem::Diagnostic;

use crate::harness::Harness;
use crate::mutants::source::{Combined, Dialect, Mutant, SELECTOR, mutants_of};
use crate::search::Deadline;

/// The most compilations spent on getting the combined program to compile.
const MAX_ATTEMPTS: usize = 12;
/// Each costs two builds and a search of its own.
const MAX_SLOW: usize = 3;

pub(super) struct Builds {
    pub path: PathBuf,
    pub source: String,
    pub dialect: Dialect,
    /// The sample that is tried.
    pub mutants: Vec<Mutant>,
    /// How many mutants the source has beyond the sample.
    pub left_out: usize,
    /// For each mutant, the program that holds it; `None` if it does not compile.
    programs: Vec<Option<Build>>,
}

#[derive(Clone)]
enum Build {
    Shared(Executable),
    Own(Executable),
}

impl Builds {
    /// Samples at most `most` mutants, and compiles nothing yet.
    pub fn new(path: PathBuf, source: String, dialect: Dialect, most: usize) -> Self {
        let mut mutants = mutants_of(&source, dialect);
        let all = mutants.len();
        let mut room = [dialect.separate_builds(), MAX_SLOW];
        mutants.retain(|it| {
            let room = &mut room[usize::from(it.mistake.is_slow())];
            it.is_switchable() || std::mem::replace(room, room.saturating_sub(1)) > 0
        });
        mutants.truncate(most);
        Self {
            path,
            source,
            dialect,
            left_out: all - mutants.len(),
            programs: vec![None; mutants.len()],
            mutants,
        }
    }

    /// Whether there was time for all. The combined program is built in any case.
    pub fn compile(&mut self, harness: &Harness, deadline: Deadline) -> Result<bool, Diagnostic> {
        let (switchable, fixed): (Vec<_>, Vec<_>) =
            (0..self.mutants.len()).partition(|&index| self.mutants[index].is_switchable());
        let mut parts = vec![switchable];
        parts.extend(fixed.into_iter().map(|index| vec![index]));
        let built = harness.pool().try_map(&parts, |part| match part[..] {
            [_] if deadline.has_passed() => Ok(None),
            [only] => self.build_alone(harness, only).map(Some),
            _ => self.build_together(harness, part.clone()).map(Some),
        })?;
        let late = built.iter().filter(|it| it.is_none()).count();
        self.left_out += late;
        for (index, build) in built.into_iter().flatten().flatten() {
            self.programs[index] = Some(build);
        }
        Ok(late == 0)
    }

    /// For when the combined program does not behave as the original.
    pub fn compile_apart(&mut self, harness: &Harness) -> Result<(), Diagnostic> {
        let kept = self.mutants.len().min(2 * self.dialect.separate_builds());
        self.left_out += self.mutants.len() - kept;
        self.mutants.truncate(kept);
        let all: Vec<_> = (0..kept).collect();
        let programs = harness
            .pool()
            .try_map(&all, |&index| self.alone(harness, index))?;
        self.programs = programs.into_iter().map(|it| it.map(Build::Own)).collect();
        Ok(())
    }

    fn build_alone(
        &self,
        harness: &Harness,
        index: usize,
    ) -> Result<Vec<(usize, Build)>, Diagnostic> {
        let program = self.alone(harness, index)?;
        Ok(Vec::from_iter(program.map(|it| (index, Build::Own(it)))))
    }

    /// Drops the mutants that the compiler points at. Where it points at none, halves are tried.
    fn build_together(
        &self,
        harness: &Harness,
        all: Vec<usize>,
    ) -> Result<Vec<(usize, Build)>, Diagnostic> {
        let flags: &[&str] = match self.dialect {
            Dialect::Rust => &["--error-format=short"],
            _ => &[],
        };
        let (mut built, mut pending) = (Vec::new(), vec![all]);
        for _ in 0..MAX_ATTEMPTS {
            pending.retain(|part| !part.is_empty());
            let Some(mut part) = pending.pop() else {
                break;
            };
            let combined = Combined::new(&self.source, self.dialect, &self.mutants, &part);
            let blamed = match harness.runner.variant(&self.path, &combined.text, flags)? {
                Ok(program) => {
                    built.extend(part.iter().map(|&it| (it, Build::Shared(program.clone()))));
                    continue;
                }
                Err(error) => combined.blamed_by(&error.message),
            };
            if !blamed.is_empty() {
                part.retain(|index| !blamed.contains(index));
                pending.push(part);
            } else if part.len() > 1 {
                part.sort_by_key(|&index| self.mutants[index].span.start);
                let half = part.split_off(part.len() / 2);
                pending.extend([part, half]);
            }
        }
        Ok(built)
    }

    /// The solution with just this mutant's edit, built as any solution is.
    pub fn alone(&self, harness: &Harness, index: usize) -> Result<Option<Executable>, Diagnostic> {
        let text = self.mutants[index].apply(&self.source);
        Ok(harness.runner.variant(&self.path, &text, &[])?.ok())
    }

    /// The program with these mutants switched on. Several must be able to run together.
    pub fn program(&self, members: &[usize]) -> Option<Executable> {
        Some(match self.programs[*members.first()?].as_ref()? {
            Build::Own(program) => program.clone(),
            Build::Shared(program) => self.switched(program, members),
        })
    }

    /// A combined program with every switch off.
    pub fn unswitched(&self) -> Option<Executable> {
        let shared = (0..self.programs.len()).find_map(|index| self.shared(index))?;
        Some(self.switched(shared, &[]))
    }

    fn switched(&self, program: &Executable, members: &[usize]) -> Executable {
        let switch = |index| if members.contains(&index) { '1' } else { '0' };
        let switches: String = (0..self.mutants.len()).map(switch).collect();
        program.with_variable(SELECTOR, &switches)
    }

    fn shared(&self, index: usize) -> Option<&Executable> {
        match &self.programs[index] {
            Some(Build::Shared(program)) => Some(program),
            _ => None,
        }
    }

    pub fn is_slow(&self, index: usize) -> bool {
        self.mutants[index].mistake.is_slow()
    }

    pub fn is_built(&self, index: usize) -> bool {
        self.programs[index].is_some()
    }

    pub fn can_run_together(&self, one: usize, other: usize) -> bool {
        let keys = [one, other].map(|index| self.shared(index).map(Executable::key));
        keys[0].is_some()
            && keys[0] == keys[1]
            && !self.mutants[one].interferes_with(&self.mutants[other])
    }
}
