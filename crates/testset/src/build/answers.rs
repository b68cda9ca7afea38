//! Writes each test's answer: the reference's, or a hand-written one that the reference agrees with.

use cairn_problem::{
    Case, Checker, Content, Diagnostic, Digest, Protocol, Subtask, excerpt, shown,
};

use super::maker::{Maker, Refusal, StagedTest};
use super::record::{InputRecord, TestRecord};
use cairn_judge::{Data, Verdict};

impl Maker<'_> {
    /// A derived test whose answer breaks a promise joins the `refusals`.
    pub fn make_answers(
        &self,
        tests: &[StagedTest],
        refusals: &mut Vec<Refusal>,
    ) -> Result<Vec<TestRecord>, Diagnostic> {
        self.progress.begin("compiling the reference", 0);
        self.jury.answerer()?;
        self.progress.begin("writing answers", tests.len() as u64);
        let answered = self.jury.runner.pool().try_map(tests, |staged| {
            let written = staged
                .case
                .map(|case| self.written_answer(case, &staged.input));
            let written = written.transpose()?.flatten();
            let answer = match written.or(staged.answer) {
                Some(staged) => Ok(staged),
                None => self.computed_answer(staged)?,
            };
            self.progress.advance(1);
            Ok::<_, Diagnostic>(answer.map(|answer| TestRecord {
                input: staged.input.clone(),
                answer,
                by_hand: written.is_some(),
            }))
        })?;
        let (mut records, mut failed) = (Vec::new(), Vec::new());
        for (staged, answered) in tests.iter().zip(answered) {
            match answered {
                Ok(record) => records.extend(self.keeping_promises(staged, record, refusals)?),
                Err(failure) => failed.push((staged, failure)),
            }
        }
        match failed.is_empty() {
            true => Ok(records),
            false => Err(self.failures(failed)),
        }
    }

    /// The test, in only those subtasks that admit its answer.
    fn keeping_promises(
        &self,
        staged: &StagedTest,
        mut record: TestRecord,
        refusals: &mut Vec<Refusal>,
    ) -> Result<Option<TestRecord>, Diagnostic> {
        let (problem, name) = (self.problem, &staged.input.name);
        if problem.never_answer.is_empty()
            && !problem.subtasks.iter().any(Subtask::restricts_answers)
        {
            return Ok(Some(record));
        }
        let path = self.stage.path(&staged.input.answer_file());
        let answer = std::fs::read(&path).map_err(|error| Diagnostic::io("read", &path, error))?;
        (record.input.subtasks)
            .retain(|&it| problem.subtasks[it].check_answer(name, &answer).is_ok());
        match (problem.check_answer(name, &answer), staged.case) {
            (Ok(()), _) => Ok(Some(record)),
            (Err(invalid), Some(case)) => Err(case.input.mark(invalid, "")),
            (Err(invalid), None) => {
                refusals.push((name.clone(), invalid));
                self.unstage(staged).map(|()| None)
            }
        }
    }

    /// The inner error is the reference's failure.
    fn computed_answer(
        &self,
        StagedTest { input, case, .. }: &StagedTest,
    ) -> Result<Result<Digest, Diagnostic>, Diagnostic> {
        if self.jury.runner.answer_rules()?.is_none() {
            return self.stage_answer(input, b"").map(Ok);
        }
        if let (Some(case), None) = (case, &self.problem.reference) {
            return Err(
                Diagnostic::usage(format!("{} has no answer", case.origin()))
                    .help("give it one, or name a `reference` in problem.toml to write it"),
            );
        }
        match self.earlier_answer(input.digest)? {
            Some(earlier) if earlier.input.name == input.name => {
                self.stage.keep(&input.answer_file())?;
                Ok(Ok(earlier.answer))
            }
            _ => {
                let path = self.stage.path(&input.file());
                match self.answer_or_failure(&input.name, input.digest, Data::File(&path))? {
                    Ok(answer) => self.stage_answer(input, &answer).map(Ok),
                    Err(failure) => Ok(Err(failure)),
                }
            }
        }
    }

    /// An earlier test with this input, to which the same reference wrote the answer.
    fn earlier_answer(&self, input: Digest) -> Result<Option<&TestRecord>, Diagnostic> {
        let earlier = self.earlier.answered(input, self.jury.answerer()?.key);
        Ok(earlier.filter(|entry| !entry.by_hand))
    }

    pub fn reference_answer(
        &self,
        name: &str,
        digest: Digest,
        input: Data,
    ) -> Result<Vec<u8>, Diagnostic> {
        self.answer_or_failure(name, digest, input)?
            .map_err(|mut error| {
                let text = match input {
                    Data::Bytes(text) => Some(text.to_vec()),
                    Data::File(path) => std::fs::read(path).ok(),
                };
                error
                    .notes
                    .extend(text.and_then(|it| self.show_failing(&it)));
                error
            })
    }

    fn answer_or_failure(
        &self,
        name: &str,
        digest: Digest,
        input: Data,
    ) -> Result<Result<Vec<u8>, Diagnostic>, Diagnostic> {
        if let Some(earlier) = self.earlier_answer(digest)? {
            return self
                .stage
                .read_published(&earlier.input.answer_file())
                .map(Ok);
        }
        let reference = match &self.jury.answerer()?.reference {
            Some(reference) => reference,
            None => &self.jury.runner.reference()?,
        };
        Ok(self.jury.runner.answer(reference, name, input))
    }

    /// Stages a case's own answer, if it has one.
    fn written_answer(
        &self,
        case: &Case,
        input: &InputRecord,
    ) -> Result<Option<Digest>, Diagnostic> {
        let (Some(content), Some(written)) = (&case.answer, case.read_answer(self.problem)?) else {
            return Ok(None);
        };
        let digest = self.stage_answer(input, &written)?;
        let answerer = self.jury.answerer()?;
        let earlier = self.earlier.answered(input.digest, answerer.key);
        let agreed = earlier.is_some_and(|earlier| earlier.answer == digest);
        let Some(judge) = answerer.judge.as_ref().filter(|_| !agreed) else {
            return Ok(Some(digest));
        };

        let path = self.stage.path(&input.file());
        let computed = self.reference_answer(&input.name, input.digest, Data::File(&path))?;
        // A checker program trusts its answer file, so each side has to pass as the other's output.
        // But the answer files of an imported problem may be hints for its checker, and no outputs.
        // Kattis's protocol says so, and that holds after `infer` has written a layout too.
        let takes_hints = matches!(&self.problem.checker, Checker::Program(it) if it.protocol == Protocol::Kattis);
        let imported =
            (self.problem.spec.is_none() || takes_hints) && matches!(content, Content::File(_));
        let trials = [
            ("the reference's", &computed, &written),
            ("the written one", &written, &computed),
        ];
        for (whose, output, answer) in trials.into_iter().take(if imported { 1 } else { 2 }) {
            let check =
                |output, answer| judge.check(Data::File(&path), output, Data::Bytes(answer));
            let found = check(output, answer)?;
            if found.verdict.is_accepted() && found.score >= 1.0 {
                continue;
            }
            let own = check(&computed, &computed)?;
            return Err(match own.verdict {
                Verdict::JudgeError => {
                    Diagnostic::judge(format!("the checker broke on {}", case.origin()))
                        .note(own.message)
                }
                _ => disagreement(case, content, [&written, &computed])
                    .note(format!("the checker refuses {whose}: {}", found.message)),
            });
        }
        Ok(Some(digest))
    }
}

fn disagreement(case: &Case, content: &Content, [written, computed]: [&[u8]; 2]) -> Diagnostic {
    let show = |whose: &str, answer| match excerpt(answer, 8) {
        line if !line.contains('\n') => format!("{whose}: {line}"),
        lines => format!("{whose}:\n{lines}"),
    };
    let given = match content {
        Content::File(path) => format!("{} says", shown(path)),
        Content::Inline(..) => "the sample says".to_owned(),
    };
    let error = Diagnostic::subject(format!(
        "the reference disagrees with the answer of {}",
        case.origin()
    ))
    .named("wrong-sample-answer")
    .note(show(&given, written))
    .note(show("the reference says", computed))
    .help("mend the answer or the reference; without an answer, the reference's is used");
    content.mark(error, "")
}
