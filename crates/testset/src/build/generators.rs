//! Runs outside generators, and checks that their output depends on the seed and on nothing else.

use std::thread;
use std::time::{Duration, SystemTime};

use cairn_problem::{Diagnostic, Digest, Program};

use super::maker::{Maker, NewInput, StagedTest};
use super::test_list::{DeclaredSuite, TestList};
use cairn_judge::Executable;

/// One run of an outside generator.
pub(super) struct Command<'a> {
    declared: &'a DeclaredSuite<'a>,
    program: &'a Program,
    generator: &'a Executable,
    args: Vec<String>,
}

impl Command<'_> {
    pub fn digest(&self) -> Digest {
        let args = self.args.iter().map(String::as_str);
        Digest::of_parts([self.generator.key()].into_iter().chain(args))
    }

    fn shown(&self) -> String {
        format!(
            "`{}`",
            [std::slice::from_ref(&self.program.name), &self.args]
                .concat()
                .join(" ")
        )
    }
}

impl Maker<'_> {
    pub fn command<'a>(
        &self,
        declared: &'a DeclaredSuite,
        index: usize,
        attempt: u64,
    ) -> Option<Command<'a>> {
        let (program, generator) = declared.generator(index)?;
        // From 1 to 2^31 - 1, so that it fits the `int` that most generators read it into.
        let seed = self.seed(declared, index, attempt).to_u64() % i32::MAX as u64 + 1;
        let args = program.args_for(seed, index + 1);
        Some(Command {
            declared,
            program,
            generator,
            args,
        })
    }

    /// The generator's output, if it meets the constraints of its suite.
    pub fn generate(&self, command: &Command) -> Result<NewInput, Diagnostic> {
        let text = match self.earlier.generated_by(command.digest()) {
            Some(entry) => self.stage.read_published(&entry.input.file())?,
            None => self.run_generator(command)?,
        };
        let spec = command.declared.suite.spec.as_ref();
        let values = spec
            .map(|spec| spec.read(&text))
            .transpose()
            .map_err(|error| {
                let name = format!("the output of {}", command.shown());
                self.problem
                    .explain_input(&name, &text, &error)
                    .within(&command.declared.title())
            })?;
        Ok(NewInput::new(text, values))
    }

    fn run_generator(&self, command: &Command) -> Result<Vec<u8>, Diagnostic> {
        let output = self.jury.runner.generate(command.generator, &command.args);
        output.map_err(|error| error.within(&command.declared.title()))
    }

    /// The command behind a test, unless an earlier build has vouched for it.
    fn unproven_command<'a>(
        &self,
        declared: &'a DeclaredSuite,
        index: usize,
        first: &StagedTest,
    ) -> Option<Command<'a>> {
        let command = self.command(declared, index, first.attempt)?;
        self.earlier
            .generated_by(command.digest())
            .is_none()
            .then_some(command)
    }

    pub fn check_generator_uses_seed(
        &self,
        declared: &DeclaredSuite,
        index: usize,
        first: &StagedTest,
    ) -> Result<(), Diagnostic> {
        // Enough that a generator of one random bit all but never looks constant.
        const SEEDS: u64 = 20;
        let command = self.unproven_command(declared, index, first);
        let Some(command) = command.filter(|command| command.program.mentions("seed")) else {
            return Ok(());
        };
        let attempts = first.attempt + 1..first.attempt + SEEDS;
        for other in attempts.filter_map(|attempt| self.command(declared, index, attempt)) {
            if Digest::of(&self.run_generator(&other)?) != first.input.digest {
                return Ok(());
            }
        }
        // Within one second, a generator that is seeded by the clock looks constant too.
        self.check_repeats(&command, first)?;
        Err(Diagnostic::judge(format!("{}: {} ignores its seed", declared.title(), command.program.name))
            .named("ignored-seed")
            .at(&command.program.place, format!("{SEEDS} seeds gave the same input"))
            .help("seed its random numbers from that argument; if one fixed input is meant, remove {seed}"))
    }

    pub fn check_generators_repeat(
        &self,
        list: &TestList,
        tests: &[StagedTest],
    ) -> Result<(), Diagnostic> {
        // A test that is as the lock has it has been made twice already.
        let is_locked = |staged: &StagedTest| {
            let lock = self.snapshot.lock.as_ref();
            lock.is_some_and(|lock| {
                lock.files.get(&staged.input.file()) == Some(&staged.input.digest)
            })
        };
        let generated: Vec<&StagedTest> = tests
            .iter()
            .filter(|staged| staged.input.command.is_some())
            .collect();
        let checked = list.declared.iter().flat_map(|declared| {
            let indices = declared.checked_tests().into_iter();
            indices.map(move |index| (declared, index))
        });
        let unproven = checked.filter_map(|(declared, index)| {
            let name = declared.test_name(index);
            let first = *generated
                .iter()
                .find(|staged| staged.input.name == name && !is_locked(staged))?;
            Some((self.unproven_command(declared, index, first)?, first))
        });
        let unproven: Vec<_> = unproven.collect();
        if !unproven.is_empty() {
            self.progress
                .begin("checking that generators repeat themselves", 0);
        }
        let pool = self.jury.runner.pool();
        pool.try_map(&unproven, |(command, first)| {
            self.check_repeats(command, first)
        })
        .map(drop)
    }

    fn check_repeats(&self, command: &Command, first: &StagedTest) -> Result<(), Diagnostic> {
        wait_for_next_second(first.made_at);
        if Digest::of(&self.run_generator(command)?) == first.input.digest {
            return Ok(());
        }
        let message = format!(
            "{}: {} does not repeat itself",
            command.declared.title(),
            command.program.name
        );
        Err(Diagnostic::judge(message)
            .named("unrepeatable-generator")
            .at(&command.program.place, "")
            .note(format!("{} was run twice, and wrote two different inputs", command.shown()))
            .help("seed its random numbers from a {seed} argument alone, never from the time or the system"))
    }
}

/// Returns once `time(0)` has moved on from `moment`.
fn wait_for_next_second(moment: SystemTime) {
    // The clock behind time(0) lags by up to a tick of the kernel.
    const LAG: Duration = Duration::from_millis(20);
    let into_second = moment
        .duration_since(SystemTime::UNIX_EPOCH)
        .unwrap_or_default()
        .subsec_nanos();
    let wait = Duration::from_secs(1) + LAG - Duration::from_nanos(into_second.into());
    thread::sleep(wait.saturating_sub(moment.elapsed().unwrap_or_default()));
}
