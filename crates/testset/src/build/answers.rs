//! Writes each test's answer: the reference's, or a hand-written one that the reference agrees with.

use cairn_problem::{Case, Content, Diagnostic, Digest, excerpt, shown};

use super::maker::{Maker, StagedTest};
use super::record::{InputRecord, TestRecord};
use cairn_judge::{Data, Verdict};

impl Maker<'_> {
    pub fn make_answers(&self, tests: &[StagedTest]) -> Result<Vec<TestRecord>, Diagnostic> {
        self.progress.begin("compiling the reference", 0);
        self.jury.answerer()?;
        self.progress.begin("writing answers", tests.len() as u64);
        self.jury.runner.pool().try_map(tests, |staged| {
            let written = staged
                .case
                .map(|case| self.written_answer(case, &staged.input));
            let written = written.transpose()?.flatten();
            let answer = match written.or(staged.answer) {
                Some(staged) => staged,
                None => self.computed_answer(staged)?,
            };
            self.progress.advance(1);
            Ok(TestRecord {
                input: staged.input.clone(),
                answer,
                by_hand: written.is_some(),
            })
        })
    }

    fn computed_answer(
        &self,
        StagedTest { input, case, .. }: &StagedTest,
    ) -> Result<Digest, Diagnostic> {
        if self.jury.runner.answer_rules()?.is_none() {
            return self.stage_answer(input, b"");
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
                Ok(earlier.answer)
            }
            _ => {
                let path = self.stage.path(&input.file());
                self.stage_answer(
                    input,
                    &self.reference_answer(&input.name, input.digest, Data::File(&path))?,
                )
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
        if let Some(earlier) = self.earlier_answer(digest)? {
            return self.stage.read_published(&earlier.input.answer_file());
        }
        let reference = match &self.jury.answerer()?.reference {
            Some(reference) => reference,
            None => &self.jury.runner.reference()?,
        };
        let answer = self.jury.runner.answer(reference, name, input);
        answer.map_err(|error| self.keep_failing_input(error, input))
    }

    /// The stage is about to go, and the setter will want to try the input by hand.
    fn keep_failing_input(&self, error: Diagnostic, input: Data) -> Diagnostic {
        let text = match input {
            Data::Bytes(text) => Ok(text.to_vec()),
            Data::File(path) => std::fs::read(path),
        };
        let (Ok(text), Ok(cache)) = (text, self.problem.cache_dir()) else {
            return error;
        };
        let path = cache
            .join(super::stage::STAGES)
            .join(format!("failed-{:.8}.in", Digest::of(&text)));
        match std::fs::write(&path, &text) {
            Ok(()) => error.note(format!(
                "the input, kept as {}:\n{}",
                shown(&path),
                excerpt(&text, 5)
            )),
            Err(_) => error,
        }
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
        let imported = self.problem.spec.is_none() && matches!(content, Content::File(_));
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
