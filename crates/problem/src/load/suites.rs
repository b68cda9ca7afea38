//! The keys that say which tests there are: samples, suites and subtasks.

use cairn_os::Memory;
use cairn_spec::{Fragment, Spec};

use super::Loader;
use crate::case::sample_files;
use crate::located::{At, Scalar};
use crate::manifest::{self, Manifest};
use crate::problem::no_reference;
use crate::suite::glob;
use crate::{
    AnswerFilter, CASES_SUITE, Case, Content, DERIVED_SUITE, Diagnostic, Program, SAMPLE_SUITE,
    Subtask, Suite, SuiteSource, caps, numbered, parse_size, parse_time,
};

const DEFAULT_AUTO_COUNT: usize = 60;
const DEFAULT_AUTO_BYTES: Memory = Memory::from_mib(200);

impl Loader<'_> {
    pub(super) fn samples(&self, manifest: &Manifest) -> Result<Vec<Case>, Diagnostic> {
        let mut samples = Vec::new();
        for sample in &manifest.sample {
            if let Some(transcript) = &sample.transcript
                && !manifest.has_dialogue()
            {
                return Err(self
                    .document
                    .fault(transcript, "a transcript needs an [interactor] or `passes`"));
            }
            let answer = sample.answer.as_ref().map(|answer| {
                let place = self.document.place(answer);
                // As a number, 0.50 would lose a digit.
                let quoted = place.marked().starts_with(['"', '\'']);
                let text = if quoted { &answer.0 } else { place.marked() };
                Content::Inline(text.to_owned(), place)
            });
            samples.push(Case {
                name: String::new(),
                suite: SAMPLE_SUITE.to_owned(),
                input: Content::Inline(
                    sample.input.value.clone(),
                    self.document.place(&sample.input),
                ),
                answer,
                transcript: sample.transcript.as_deref().cloned(),
            });
        }
        samples.extend(sample_files(&self.root.join("cases"))?);
        let count = samples.len();
        for (index, sample) in samples.iter_mut().enumerate() {
            sample.name = format!("{SAMPLE_SUITE}/{}", numbered(index, count));
        }
        Ok(samples)
    }

    pub(super) fn auto_count(&self, auto: Option<&manifest::Auto>) -> Result<usize, Diagnostic> {
        match auto.and_then(|auto| auto.count.as_ref()) {
            Some(count) if count.value > caps::DERIVED_TESTS => {
                let message = format!("at most {} edge cases can be derived", caps::DERIVED_TESTS);
                Err(self.document.fault(count, message))
            }
            count => Ok(count.map_or(DEFAULT_AUTO_COUNT, |count| count.value)),
        }
    }

    pub(super) fn auto_bytes(&self, auto: Option<&manifest::Auto>) -> Result<Memory, Diagnostic> {
        let bytes = auto.map(|auto| self.limit(&auto.bytes, parse_size));
        Ok(bytes.transpose()?.flatten().unwrap_or(DEFAULT_AUTO_BYTES))
    }

    pub(super) fn repair(&self, input: &manifest::Input) -> Result<Option<Program>, Diagnostic> {
        let Some(command) = &input.repair else {
            return Ok(None);
        };
        if self.spec.is_none() {
            return Err(self.needs_layout(command, "`repair`"));
        }
        let mut scope = self.scope();
        scope
            .placeholders
            .insert(0, ("seed".to_owned(), "{seed}".to_owned()));
        Program::parse(command, self.document.place(command), &scope).map(Some)
    }

    pub(super) fn answer_filters(
        &self,
        globs: &[At<Scalar>],
        manifest: &Manifest,
    ) -> Result<Vec<AnswerFilter>, Diagnostic> {
        self.check_has_answers(globs.first(), manifest)?;
        if let (Some(glob), None) = (globs.first(), &manifest.reference) {
            return Err(no_reference().at(&self.document.place(glob), "this is about its answers"));
        }
        globs
            .iter()
            .map(|glob| AnswerFilter::new(&glob.0, self.document.place(glob)))
            .collect()
    }

    fn check_has_answers(
        &self,
        glob: Option<&At<Scalar>>,
        manifest: &Manifest,
    ) -> Result<(), Diagnostic> {
        let Some(glob) = glob.filter(|_| manifest.has_dialogue()) else {
            return Ok(());
        };
        let kind = match manifest.interactor {
            Some(_) => "an interactive",
            None => "a multi-pass",
        };
        Err(self
            .document
            .fault(glob, format!("{kind} problem has no answers to match")))
    }

    pub(super) fn suites(&mut self, manifest: &Manifest) -> Result<Vec<Suite>, Diagnostic> {
        let written = &manifest.suite;
        let filter = written.iter().find_map(|suite| suite.answer.as_ref());
        self.check_has_answers(filter, manifest)?;
        self.check_names("suite", written.iter().map(|suite| &suite.name))?;
        let mut total: usize = 0;
        for suite in written {
            let Some(count) = &suite.count else { continue };
            let commands = suite.generator.as_ref().map_or(1, |it| it.len());
            total = total.saturating_add(count.saturating_mul(commands));
            if total > caps::TESTS {
                let message = format!("a problem may have at most {} tests", caps::TESTS);
                return Err(self.document.fault(count, message));
            }
        }
        written.iter().map(|suite| self.suite(suite)).collect()
    }

    fn suite(&mut self, written: &manifest::Suite) -> Result<Suite, Diagnostic> {
        let name = &written.name;
        let lower = name.to_lowercase();
        let derived = lower.strip_suffix(DERIVED_SUITE);
        if [SAMPLE_SUITE, CASES_SUITE].contains(&lower.as_str())
            || derived.is_some_and(|start| start.is_empty() || start.ends_with('-'))
        {
            let message = format!(
                "the name \"{}\" is kept for tests that Cairn names",
                name.value
            );
            return Err(self
                .document
                .fault(name, message)
                .help("choose another name"));
        }
        let (_, narrowed) = self.narrow("suite", name, &written.narrowing)?;
        let answer = written.answer.as_ref();
        let answer = answer.map(|glob| AnswerFilter::new(&glob.0, self.document.place(glob)));
        Ok(Suite {
            name: name.value.clone(),
            place: self.document.place(name),
            spec: narrowed.or_else(|| self.spec.clone()),
            source: self.source(written)?,
            answer: answer.transpose()?,
        })
    }

    fn source(&mut self, written: &manifest::Suite) -> Result<SuiteSource, Diagnostic> {
        let document = self.document;
        let count = written.count.as_deref().copied().unwrap_or(1);
        let exhaustive = written.exhaustive.as_ref().filter(|flag| flag.value);
        let shape = written.shape.keys().next().map(|name| document.place(name));
        let clash = |first: &str, second: &str, place| {
            let message = format!("a suite with `{first}` cannot have `{second}`");
            Err(Diagnostic::usage(message)
                .at(&place, "")
                .help("remove one of the two"))
        };
        let pack = written.pack.as_ref().filter(|flag| flag.value);
        match (pack, exhaustive, &written.answer) {
            (Some(flag), None, _) => {
                return Err(document.fault(flag, "`pack` needs `exhaustive = true`"));
            }
            (Some(_), _, Some(answer)) => return clash("pack", "answer", document.place(answer)),
            _ => {}
        }
        match (&written.generator, exhaustive, shape, &written.count) {
            (Some(_), Some(flag), ..) => clash("generator", "exhaustive", document.place(flag)),
            (Some(_), _, Some(shape), _) => clash("generator", "shape", shape),
            (Some(commands), ..) if commands.is_empty() => {
                Err(document.fault(&written.name, "this suite's `generator` lists no command"))
            }
            (Some(commands), ..) => {
                let programs = commands.iter().map(|it| self.generator(it, count));
                let programs = programs.collect::<Result<_, _>>()?;
                Ok(SuiteSource::Generator { count, programs })
            }
            _ if self.spec.is_none() => {
                Err(self.needs_layout(&written.name, "a suite without a `generator`"))
            }
            (_, Some(_), Some(shape), _) => clash("exhaustive", "shape", shape),
            (_, Some(_), _, Some(count)) => clash("exhaustive", "count", document.place(count)),
            (_, Some(_), ..) if pack.is_some() => Ok(SuiteSource::Packed),
            (_, Some(_), ..) => Ok(SuiteSource::Exhaustive),
            (_, None, ..) => {
                let mut add = |text: &At<String>| self.fragments.add(document, text, text);
                let shapes = written
                    .shape
                    .iter()
                    .map(|(name, shape)| (add(name), add(shape)));
                Ok(SuiteSource::Drawn {
                    count,
                    shapes: shapes.collect(),
                })
            }
        }
    }

    fn generator(&self, command: &At<String>, count: usize) -> Result<Program, Diagnostic> {
        let mut scope = self.scope();
        let per_test = ["seed", "index"].map(|name| (name.to_owned(), format!("{{{name}}}")));
        scope.placeholders.splice(0..0, per_test);
        let program = Program::parse(command, self.document.place(command), &scope)?;
        if count > 1 && !program.mentions("seed") && !program.mentions("index") {
            let message = format!("this command would write the same input {count} times");
            let help = "add {seed} to its arguments, and seed the generator with it";
            return Err(self.document.fault(command, message).help(help));
        }
        Ok(program)
    }

    pub(super) fn subtasks(&mut self, manifest: &Manifest) -> Result<Vec<Subtask>, Diagnostic> {
        let written = &manifest.subtask;
        if let Some(extra) = written.get(caps::SUBTASKS) {
            let message = format!("a problem may have at most {} subtasks", caps::SUBTASKS);
            return Err(self.document.fault(&extra.name, message));
        }
        self.check_names("subtask", written.iter().map(|subtask| &subtask.name))?;
        written
            .iter()
            .map(|subtask| self.subtask(subtask, manifest))
            .collect()
    }

    fn subtask(
        &mut self,
        written: &manifest::Subtask,
        manifest: &Manifest,
    ) -> Result<Subtask, Diagnostic> {
        let (constraints, spec) = self.narrow("subtask", &written.name, &written.narrowing)?;
        let names = written.tests.iter();
        let names = names.map(|pattern| glob(pattern, &self.document.place(pattern)));
        Ok(Subtask {
            name: written.name.value.clone(),
            points: self.amount(&written.points, "`points`")?,
            scoring: written.scoring.unwrap_or_default(),
            answer: self.answer_filters(&written.answer, manifest)?,
            never_answer: self.answer_filters(&written.never_answer, manifest)?,
            tolerance: self.subtask_tolerance(written, manifest)?,
            time: self.limit(&written.time, parse_time)?,
            validator_args: self.validator_args(written, manifest)?,
            spec,
            constraints,
            place: self.document.place(&written.name),
            names: names.collect::<Result<_, _>>()?,
        })
    }

    /// The constraints of a `where` and, if there are any, the specification that they leave.
    fn narrow(
        &mut self,
        kind: &str,
        name: &At<String>,
        written: &[At<String>],
    ) -> Result<(Vec<Fragment>, Option<Spec>), Diagnostic> {
        let Some(first) = written.first() else {
            return Ok((Vec::new(), None));
        };
        let constraints = self.fragments.add_all(self.document, written);
        let spec = self
            .spec
            .as_ref()
            .ok_or_else(|| self.needs_layout(first, "`where`"))?;
        let narrowed = spec.narrow(&constraints).map_err(|error| {
            let context = format!("{kind} \"{}\"", name.value);
            self.fragments.explain(error).within(&context)
        })?;
        self.doubts.extend(narrowed.doubts(&constraints));
        Ok((constraints, Some(narrowed)))
    }

    /// Names become file names, also on disks that ignore case.
    fn check_names<'n>(
        &self,
        kind: &str,
        names: impl Iterator<Item = &'n At<String>>,
    ) -> Result<(), Diagnostic> {
        let mut seen = std::collections::HashMap::new();
        for name in names {
            let plain = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
            if !name.starts_with(|c: char| c.is_ascii_alphanumeric())
                || !name.chars().all(plain)
                || name.len() > caps::NAME_LENGTH
            {
                let help = format!(
                    "it becomes part of file names: use up to {} ASCII letters, digits, - and _, as in \"all-ties\"",
                    caps::NAME_LENGTH
                );
                return Err(self
                    .document
                    .fault(name, format!("this cannot be the name of a {kind}"))
                    .help(help));
            }
            if let Some(first) = seen.insert(name.to_lowercase(), name) {
                let message = format!("two {kind}s are named \"{}\"", name.value);
                return Err(self
                    .document
                    .fault(name, message)
                    .at(&self.document.place(first), "the first"));
            }
        }
        Ok(())
    }
}
