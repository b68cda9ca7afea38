//! The steps of making a problem's tests, and what they share.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

use cairn_problem::{Case, Diagnostic, Digest, Problem};
use cairn_spec::{Input, Spec};

use super::jury::Jury;
use super::record::{InputRecord, LastBuild, Record};
use super::snapshot::Snapshot;
use super::stage::Stage;
use super::test_list::TestList;
use super::warnings::Warning;
use super::{Files, Validators};
use cairn_judge::Progress;

pub(super) struct Maker<'a> {
    pub problem: &'a Problem,
    pub jury: &'a Jury<'a>,
    pub stage: &'a Stage,
    pub earlier: &'a LastBuild<'a>,
    pub snapshot: &'a Snapshot<'a>,
    pub progress: &'a dyn Progress,
    /// The draws that an `answer` glob has turned down in this build.
    pub turned_down: Mutex<BTreeSet<Digest>>,
    pub validators: Validators<'a>,
    validators_key: Digest,
}

/// An input in memory, which has met the layout and the constraints.
pub(super) struct NewInput {
    pub text: Vec<u8>,
    pub digest: Digest,
    /// `None` without a layout, or where nothing needs the values.
    pub values: Option<Input>,
}

impl NewInput {
    pub fn new(text: Vec<u8>, values: Option<Input>) -> Self {
        let digest = Digest::of(&text);
        Self {
            text,
            digest,
            values,
        }
    }
}

/// A derived test that is left out, by name, and why.
pub(super) type Refusal = (String, Diagnostic);

/// A test whose input is staged.
pub(super) struct StagedTest<'a> {
    pub input: InputRecord,
    /// Of its answer, if that is staged already.
    pub answer: Option<Digest>,
    /// What it was made from, if it was not generated.
    pub case: Option<&'a Case>,
    /// How many draws for its place came before it.
    pub attempt: u64,
    pub made_at: SystemTime,
}

impl<'a> Maker<'a> {
    pub fn new(
        jury: &'a Jury<'a>,
        stage: &'a Stage,
        earlier: &'a LastBuild<'a>,
        snapshot: &'a Snapshot<'a>,
        progress: &'a dyn Progress,
    ) -> Result<Self, Diagnostic> {
        progress.begin("preparing", 0);
        let validators = Validators::prepare(jury.runner, jury.problem)?;
        Ok(Self {
            problem: jury.problem,
            jury,
            stage,
            earlier,
            snapshot,
            progress,
            turned_down: Mutex::default(),
            validators_key: validators.key(),
            validators,
        })
    }

    pub fn make(self, outdated: &BTreeSet<String>) -> Result<Record, Diagnostic> {
        let list = TestList::new(
            self.problem,
            self.jury.runner,
            &self.snapshot.cases,
            self.snapshot.generator,
            || self.derive(outdated),
        )?;
        let mut refusals = Vec::new();
        let (staged, mut warnings) = self.make_inputs(&list, &mut refusals)?;
        let tests = self.make_answers(&staged, &mut refusals)?;
        warnings.splice(0..0, Warning::of_refusals(&refusals));
        warnings.extend(list.derived.iter().flat_map(|it| it.warnings.clone()));
        let chosen = list
            .derived
            .iter()
            .filter_map(|it| Some((it.suite.clone(), it.chosen.clone()?)));
        // Last, since it has to let the clock move on.
        self.check_generators_repeat(&list, &staged)?;
        Ok(Record {
            sources: self.snapshot.sources,
            programs: self.jury.keys()?,
            tests,
            choice_notes: list
                .derived
                .iter()
                .flat_map(|it| it.notes.clone())
                .collect(),
            derived: chosen.collect(),
            locked: self.snapshot.locked_choices(),
            refused: refusals.into_iter().map(|(name, _)| name).collect(),
            warnings,
            turned_down: self
                .turned_down
                .into_inner()
                .unwrap_or_else(PoisonError::into_inner),
            replaced: Files::new(),
        })
    }

    /// A drawn input as it is, or as the repair program makes it. The inner error is a refusal.
    pub fn repaired(
        &self,
        name: &str,
        drawn: NewInput,
        spec: &Spec,
    ) -> Result<Result<NewInput, Diagnostic>, Diagnostic> {
        let repaired = self.validators.repair(name, &drawn.text, spec)?;
        Ok(repaired.map(|it| it.map_or(drawn, |(text, input)| NewInput::new(text, Some(input)))))
    }

    /// Asks the outside validators. The inner error is their refusal.
    pub fn validate(
        &self,
        name: &str,
        new: &NewInput,
    ) -> Result<Result<(), Diagnostic>, Diagnostic> {
        match self.earlier.was_validated(new.digest, self.validators_key) {
            true => Ok(Ok(())),
            false => self.validators.check_outside(name, &new.text),
        }
    }

    pub fn stage_input<'d>(
        &self,
        name: &str,
        suite: &str,
        new: &NewInput,
    ) -> Result<StagedTest<'d>, Diagnostic> {
        let subtasks = self
            .problem
            .subtasks
            .iter()
            .enumerate()
            .filter(|(_, subtask)| {
                subtask.admits_name(name) && subtask.admits_input(new.values.as_ref())
            });
        let input = InputRecord {
            name: name.to_owned(),
            suite: suite.to_owned(),
            digest: new.digest,
            size: new.text.len() as u64,
            subtasks: subtasks.map(|(index, _)| index).collect(),
            command: None,
        };
        (self.validators).check_in_subtasks(name, &new.text, &input.subtasks)?;
        self.stage_file(&input.file(), &new.text, new.digest)?;
        Ok(StagedTest {
            input,
            answer: None,
            case: None,
            attempt: 0,
            made_at: SystemTime::now(),
        })
    }

    pub fn stage_answer(&self, input: &InputRecord, answer: &[u8]) -> Result<Digest, Diagnostic> {
        let digest = Digest::of(answer);
        self.stage_file(&input.answer_file(), answer, digest)?;
        Ok(digest)
    }

    fn stage_file(&self, file: &str, bytes: &[u8], digest: Digest) -> Result<(), Diagnostic> {
        match self.earlier.has(file, digest) {
            true => self.stage.keep(file),
            false => self.stage.write(file, bytes),
        }
    }

    pub fn unstage(&self, staged: &StagedTest) -> Result<(), Diagnostic> {
        self.stage.discard(&staged.input.file())?;
        self.stage.discard(&staged.input.answer_file())
    }
}
