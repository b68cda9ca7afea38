//! A problem's statement: the setter's Markdown, joined with what problem.toml declares.
//!
//! Both become one [`document`] tree, formulas included, and each format is written from that tree.
//! So the setter's text is escaped once per format, and never passed through as markup.

mod constraints;
mod document;
mod image;
mod markdown;
mod math;
mod outline;
mod pdf;
mod phrases;
mod render;
mod samples;

use std::path::Path;
use std::time::Duration;

use cairn_problem::{Diagnostic, Limits, Problem, Test};

use document::{Block, Role, Section};
pub use image::Image;
pub use pdf::typst_is_installed;
use phrases::Phrases;

pub struct Statement {
    title: String,
    limits: Limits,
    sections: Vec<Section>,
    /// Kept apart until [`Statement::with_editorial`], so that no format can show it by mistake.
    withheld: Vec<Section>,
    warnings: Vec<Diagnostic>,
}

impl Statement {
    /// The contestants' statement, without its samples.
    pub fn load(problem: &Problem) -> Result<Statement, Diagnostic> {
        let mut warnings = Vec::new();
        let blocks = match problem.statement_path() {
            Some(path) => markdown::read(problem, &path, &mut warnings)?,
            None => {
                let missing = format!("\"{}\" has no statement.md", problem.name);
                let help =
                    "write the story and the formats there, under `## Input` and `## Output`";
                warnings.push(Diagnostic::usage(missing).help(help));
                Vec::new()
            }
        };
        let sections = outline::sections(blocks, &problem.name).into_iter();
        let (withheld, mut sections): (Vec<_>, _) =
            sections.partition(|part| part.role == Role::Editorial);
        warnings.extend(withheld.iter().filter_map(outline::withheld_warning));
        outline::add(
            &mut sections,
            Role::Constraints,
            constraints::list(problem, &Phrases),
        );
        outline::add(
            &mut sections,
            Role::Scoring,
            constraints::subtasks(problem, &Phrases),
        );
        Ok(Statement {
            title: problem.name.clone(),
            limits: problem.limits,
            sections,
            withheld,
            warnings,
        })
    }

    /// Adds the samples among `tests`, which hold the answers that the reference gave.
    pub fn with_samples(mut self, problem: &Problem, tests: &[Test]) -> Result<Self, Diagnostic> {
        let samples = samples::blocks(problem, tests, &mut self.warnings)?;
        outline::add(&mut self.sections, Role::Samples, samples);
        Ok(self)
    }

    /// Makes this the jury's copy, which ends with the editorial.
    pub fn with_editorial(mut self, problem: &Problem) -> Result<Self, Diagnostic> {
        let found = problem.editorial_path();
        if found.is_none() && self.withheld.is_empty() {
            let missing = format!("\"{}\" has no editorial.md", problem.name);
            self.warnings.push(Diagnostic::usage(missing));
        }
        self.sections.append(&mut self.withheld);
        if let Some(path) = found {
            self.add_editorial(problem, &path)?;
        }
        Ok(self)
    }

    fn add_editorial(&mut self, problem: &Problem, path: &Path) -> Result<(), Diagnostic> {
        let mut blocks = markdown::read(problem, path, &mut self.warnings)?;
        if let Some(Block::Heading(1, _)) = blocks.first() {
            blocks.remove(0);
        }
        outline::add(&mut self.sections, Role::Editorial, blocks);
        Ok(())
    }

    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// One page that needs no other file and no network.
    pub fn html(&self) -> String {
        render::html::statement(self)
    }

    /// Runs the `typst` program. The same statement gives the same bytes.
    pub fn pdf(&self) -> Result<Vec<u8>, Diagnostic> {
        pdf::compile(&render::typst::statement(self), &self.images())
    }

    /// Kattis's `problem.en.tex`. The judge adds the limits and the samples.
    pub fn kattis_tex(&self) -> String {
        render::latex::kattis(self)
    }

    /// Polygon's sections that have any text: each one's name, and its TeX.
    pub fn polygon_sections(&self) -> Vec<(&'static str, String)> {
        render::latex::polygon(self)
    }

    /// The files that the TeX forms expect beside them.
    pub fn images(&self) -> Vec<&Image> {
        let blocks = self.sections.iter().flat_map(|section| &section.blocks);
        let titles = self.sections.iter().flat_map(|section| &section.title);
        let inlines = blocks.flat_map(Block::inlines).chain(titles);
        let mut images: Vec<_> = inlines.flat_map(|inline| inline.images()).collect();
        images.sort_by_key(|image| &image.name);
        images.dedup_by_key(|image| &image.name);
        images
    }

    /// What the TeX forms leave out.
    pub fn tex_losses(&self) -> Vec<String> {
        let lost = self.images().into_iter().filter(|image| !image.suits_tex());
        lost.map(|image| format!("the image {}: TeX takes only PNG and JPEG", image.source))
            .collect()
    }

    fn time_limit(&self) -> String {
        match self.limits.time {
            time if time == Duration::from_secs(1) => "1 second".to_owned(),
            time => format!("{} seconds", time.as_secs_f64()),
        }
    }

    fn limits_line(&self) -> String {
        let (time, memory) = (self.time_limit(), self.limits.memory);
        format!("Time limit: {time} · Memory limit: {memory}")
    }
}

/// A contest's statements in one document, behind a cover that lists them.
pub struct Booklet {
    pub name: String,
    /// Each with its label, such as `A`.
    pub problems: Vec<(String, Statement)>,
}

impl Booklet {
    pub fn html(&self) -> String {
        render::html::booklet(self)
    }

    pub fn pdf(&self) -> Result<Vec<u8>, Diagnostic> {
        let statements = self.problems.iter().map(|(_, statement)| statement);
        let images: Vec<_> = statements.flat_map(Statement::images).collect();
        pdf::compile(&render::typst::booklet(self), &images)
    }
}
