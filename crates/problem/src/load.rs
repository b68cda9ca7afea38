//! Turns the keys of problem.toml into a [`Problem`], checking how they fit together.

mod doubts;
mod judging;
mod submissions;
mod suites;
mod task;

use std::path::{Path, PathBuf};

pub use doubts::{AMBIGUOUS_CONSTRAINT, MISREAD_CONSTRAINT};

use cairn_spec::{Constants, Doubt, Fragment, Spec};

use crate::document::Document;
use crate::fragments::Fragments;
use crate::located::{At, Scalar};
use crate::manifest::{self, Manifest, home_of};
use crate::problem::no_reference;
use crate::program::Scope;
use crate::{Diagnostic, Digest, Fault, PROBLEM_FILE, Problem, Program, Protocol, caps};

/// What the parts of problem.toml share while they are read.
struct Loader<'a> {
    root: &'a Path,
    document: &'a Document,
    fragments: Fragments,
    constants: Constants,
    spec: Option<Spec>,
    doubts: Vec<Doubt>,
}

pub(crate) fn load(dir: &Path) -> Result<Problem, Diagnostic> {
    let root = absolute(dir)?;
    from_document(
        &root,
        &Document::read(&root.join(PROBLEM_FILE), caps::MANIFEST_MIB)?,
    )
}

pub(crate) fn absolute(dir: &Path) -> Result<PathBuf, Diagnostic> {
    let missing = |error| Diagnostic::io("open", dir, error).blame(Fault::Usage);
    dir.canonicalize().map_err(missing)
}

pub(crate) fn from_document(root: &Path, document: &Document) -> Result<Problem, Diagnostic> {
    let manifest: Manifest = document.parse(home_of)?;
    document.check_format(manifest.format.as_ref())?;
    let loader = Loader {
        root,
        document,
        fragments: Fragments::default(),
        constants: Constants::default(),
        spec: None,
        doubts: Vec::new(),
    };
    loader.problem(manifest)
}

impl Loader<'_> {
    fn problem(mut self, manifest: Manifest) -> Result<Problem, Diagnostic> {
        if manifest.name.trim().is_empty() {
            return Err(self.document.fault(&manifest.name, "the name is empty"));
        }
        self.define_constants(&manifest)?;
        let constraints = self.describe_input(&manifest.input)?;
        let allowed = manifest
            .verify
            .iter()
            .flat_map(|verify| verify.allow.iter());
        Ok(Problem {
            root: self.root.to_owned(),
            is_written: true,
            name: manifest.name.trim().to_owned(),
            seed: manifest.seed.unwrap_or(0),
            limits: self.limits(manifest.limits.as_ref())?,
            layout: (manifest.input.layout.as_ref()).map(|it| it.value.clone()),
            constraints,
            never_answer: self.answer_filters(&manifest.input.never_answer, &manifest)?,
            repair: self.repair(&manifest.input)?,
            validators: self.validators(&manifest.input)?,
            checker: self.checker(manifest.checker.as_ref())?,
            task: self.task(&manifest)?,
            graders: self.graders(&manifest)?,
            hidden: manifest.input.hidden.as_ref().map(|names| {
                let located = |name: &At<String>| (name.value.clone(), self.document.place(name));
                names.iter().map(located).collect()
            }),
            samples: self.samples(&manifest)?,
            suites: self.suites(&manifest)?,
            auto_count: self.auto_count(manifest.auto.as_ref())?,
            auto_bytes: self.auto_bytes(manifest.auto.as_ref())?,
            subtasks: self.subtasks(&manifest)?,
            reference: self.reference(&manifest)?,
            declared: self.submissions(&manifest)?,
            allowed_warnings: allowed
                .map(|name| (name.value.clone(), self.document.place(name)))
                .collect(),
            about: manifest.about.unwrap_or_default(),
            languages: (manifest.languages.into_iter())
                .map(|(id, table)| (id.value, table.into()))
                .collect(),
            digest: Digest::of(self.document.text().as_bytes()),
            doubts: self.settle_doubts()?,
            constants: self.constants,
            spec: self.spec,
            fragments: self.fragments,
        })
    }

    fn define_constants(&mut self, manifest: &Manifest) -> Result<(), Diagnostic> {
        let mut constants: Vec<(&At<String>, &At<Scalar>)> = manifest.constants.iter().collect();
        constants.sort_by_key(|(name, _)| name.range().start);
        for (name, value) in constants {
            let name = self.fragments.add(self.document, name, name);
            // TOML reads 100.000 as 100, which would hide that it may mean a hundred thousand.
            let written = self.document.place(value).marked().to_owned();
            let lost_zeros = written.contains('.')
                && written.trim_end_matches('0').trim_end_matches('.') == value.0;
            let text = if lost_zeros && written.len() <= 7 {
                &written
            } else {
                &value.0
            };
            let value = self.fragments.add(self.document, value, text);
            let defined = self.constants.define(&name, &value);
            defined.map_err(|error| self.fragments.explain(error))?;
        }
        Ok(())
    }

    /// Parses the layout, and returns the constraints as written.
    fn describe_input(&mut self, input: &manifest::Input) -> Result<Vec<Fragment>, Diagnostic> {
        let Some(layout) = &input.layout else {
            return match input.constraints.first() {
                Some(constraint) => Err(self.needs_layout(constraint, "a constraint")),
                None => Ok(Vec::new()),
            };
        };
        let layout = self.fragments.add(self.document, layout, layout);
        let constraints = self.fragments.add_all(self.document, &input.constraints);
        let spec = Spec::parse(&layout, &constraints, &self.constants);
        let spec = spec.map_err(|error| self.fragments.explain(error))?;
        self.doubts = spec.doubts(&[&[layout], &constraints[..]].concat());
        self.spec = Some(spec);
        Ok(constraints)
    }

    fn needs_layout<T>(&self, value: &At<T>, what: &str) -> Diagnostic {
        self.document
            .fault(value, format!("{what} needs a `layout`"))
            .help("describe the input with `layout` and `constraints` under [input]")
    }

    fn reference(&self, manifest: &Manifest) -> Result<Option<Program>, Diagnostic> {
        let Some(written) = &manifest.reference else {
            let generates = self.spec.is_some() || !manifest.suite.is_empty();
            return if generates {
                Err(no_reference())
            } else {
                Ok(None)
            };
        };
        let reference = self.program(written, &None)?;
        if !reference.args.is_empty() {
            return Err(self.document.fault(
                written,
                "the reference is a solution, and takes no arguments",
            ));
        }
        Ok(Some(reference))
    }

    fn scope(&self) -> Scope<'_> {
        let constants = self.constants.iter();
        Scope {
            root: self.root,
            placeholders: constants
                .map(|(name, value)| (name.to_owned(), value.to_string()))
                .collect(),
        }
    }

    fn program(
        &self,
        command: &At<String>,
        protocol: &Option<At<Protocol>>,
    ) -> Result<Program, Diagnostic> {
        let mut program = Program::parse(command, self.document.place(command), &self.scope())?;
        program.protocol = protocol.as_deref().copied().unwrap_or_default();
        Ok(program)
    }
}
