//! Compiles the mutants of one solution: as many as possible into one program, a few others apart.

use std::path::PathBuf;

use cairn_judge::Executable;
use cairn_problem::Diagnostic;

use crate::lab::Lab;
use crate::mutate::{Dialect, Mutant, SELECTOR, Weave, mutants_of};

/// The most compilations spent on getting the combined program to compile.
const MAX_ATTEMPTS: usize = 12;

pub(super) struct Builds {
    pub path: PathBuf,
    pub source: String,
    pub dialect: Dialect,
    /// The sample that is tried.
    pub mutants: Vec<Mutant>,
    /// How many mutants the source has beyond the sample.
    pub left_out: usize,
    /// For each mutant, the program that holds it; `None` if it does not compile.
    homes: Vec<Option<Home>>,
}

#[derive(Clone)]
enum Home {
    Shared(Executable),
    Own(Executable),
}

impl Builds {
    /// Samples at most `most` mutants, and compiles nothing yet.
    pub fn new(path: PathBuf, source: String, dialect: Dialect, most: usize) -> Self {
        let mut mutants = mutants_of(&source, dialect);
        let all = mutants.len();
        let mut separate = 0;
        mutants.retain(|it| {
            separate += usize::from(!it.is_switchable());
            it.is_switchable() || separate <= dialect.separate_builds()
        });
        mutants.truncate(most);
        Self {
            path,
            source,
            dialect,
            left_out: all - mutants.len(),
            homes: vec![None; mutants.len()],
            mutants,
        }
    }

    pub fn compile(&mut self, lab: &Lab) -> Result<(), Diagnostic> {
        let (switchable, fixed): (Vec<_>, Vec<_>) =
            (0..self.mutants.len()).partition(|&index| self.mutants[index].is_switchable());
        let mut parts = vec![switchable];
        parts.extend(fixed.into_iter().map(|index| vec![index]));
        let housed = lab.pool().try_map(&parts, |part| match part[..] {
            [only] => self.house_alone(lab, only),
            _ => self.house_together(lab, part.clone()),
        })?;
        for (index, home) in housed.into_iter().flatten() {
            self.homes[index] = Some(home);
        }
        Ok(())
    }

    /// For when the combined program does not behave as the original.
    pub fn compile_apart(&mut self, lab: &Lab) -> Result<(), Diagnostic> {
        let kept = self.mutants.len().min(2 * self.dialect.separate_builds());
        self.left_out += self.mutants.len() - kept;
        self.mutants.truncate(kept);
        let all: Vec<_> = (0..kept).collect();
        let programs = lab.pool().try_map(&all, |&index| self.alone(lab, index))?;
        self.homes = programs.into_iter().map(|it| it.map(Home::Own)).collect();
        Ok(())
    }

    fn house_alone(&self, lab: &Lab, index: usize) -> Result<Vec<(usize, Home)>, Diagnostic> {
        let program = self.alone(lab, index)?;
        Ok(Vec::from_iter(program.map(|it| (index, Home::Own(it)))))
    }

    /// Drops the mutants that the compiler points at. Where it points at none, halves are tried.
    fn house_together(&self, lab: &Lab, all: Vec<usize>) -> Result<Vec<(usize, Home)>, Diagnostic> {
        let flags: &[&str] = match self.dialect {
            Dialect::Rust => &["--error-format=short"],
            _ => &[],
        };
        let (mut housed, mut pending) = (Vec::new(), vec![all]);
        for _ in 0..MAX_ATTEMPTS {
            pending.retain(|part| !part.is_empty());
            let Some(mut part) = pending.pop() else {
                break;
            };
            let weave = Weave::new(&self.source, self.dialect, &self.mutants, &part);
            let blamed = match lab.runner.variant(&self.path, &weave.text, flags)? {
                Ok(program) => {
                    housed.extend(part.iter().map(|&it| (it, Home::Shared(program.clone()))));
                    continue;
                }
                Err(error) => weave.blamed_by(&error.message),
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
        Ok(housed)
    }

    /// The solution with just this mutant's edit, built as any solution is.
    pub fn alone(&self, lab: &Lab, index: usize) -> Result<Option<Executable>, Diagnostic> {
        let text = self.mutants[index].apply(&self.source);
        Ok(lab.runner.variant(&self.path, &text, &[])?.ok())
    }

    /// The program with these mutants switched on. Several must be able to run together.
    pub fn program(&self, members: &[usize]) -> Option<Executable> {
        Some(match self.homes[*members.first()?].as_ref()? {
            Home::Own(program) => program.clone(),
            Home::Shared(program) => self.switched(program, members),
        })
    }

    /// A combined program with every switch off.
    pub fn unswitched(&self) -> Option<Executable> {
        let shared = (0..self.homes.len()).find_map(|index| self.shared(index))?;
        Some(self.switched(shared, &[]))
    }

    fn switched(&self, program: &Executable, members: &[usize]) -> Executable {
        let switch = |index| if members.contains(&index) { '1' } else { '0' };
        let switches: String = (0..self.mutants.len()).map(switch).collect();
        program.with_env(SELECTOR, switches)
    }

    fn shared(&self, index: usize) -> Option<&Executable> {
        match &self.homes[index] {
            Some(Home::Shared(program)) => Some(program),
            _ => None,
        }
    }

    pub fn is_built(&self, index: usize) -> bool {
        self.homes[index].is_some()
    }

    pub fn can_run_together(&self, one: usize, other: usize) -> bool {
        let keys = [one, other].map(|index| self.shared(index).map(Executable::key));
        keys[0].is_some()
            && keys[0] == keys[1]
            && !self.mutants[one].interferes_with(&self.mutants[other])
    }
}
