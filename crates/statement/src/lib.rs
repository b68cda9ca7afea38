//! A problem's statement: the setter's Markdown, joined with what problem.toml declares.
//!
//! Both become one [`document`] tree, formulas included, and each format is written from that tree.
//! So the setter's text is escaped once per format, and never passed through as markup.

mod appearance;
mod constraints;
mod document;
mod files;
mod hidden;
mod image;
mod markdown;
mod math;
mod outline;
mod pdf;
mod phrases;
mod render;
mod rules;
mod samples;

use cairn_problem::{Diagnostic, Problem, file_name};

pub use appearance::Appearance;
use document::{Block, Role, Section};
use files::Text;
pub use files::{editorials, parse_language};
pub use image::Image;
use outline::Headings;
pub use pdf::typst_is_installed;
use phrases::Phrases;
pub use phrases::{base_language, heading, phrases_file};
pub use samples::Sample;

pub struct Statement {
    pub title: String,
    /// Such as `en` or `pt-BR`.
    pub language: String,
    pub appearance: Appearance,
    /// The name of the file that it was read from.
    file: String,
    phrases: Phrases,
    /// The time and the memory.
    limits: [String; 2],
    limits_line: String,
    sections: Vec<Section>,
    /// Kept apart until [`Statement::with_editorial`], so that no format can show it by mistake.
    withheld: Vec<Section>,
    warnings: Vec<Diagnostic>,
}

impl Statement {
    /// The contestants' statement in the problem's main language, without its samples.
    pub fn load(problem: &Problem) -> Result<Statement, Diagnostic> {
        let texts = files::texts(problem, "statement");
        let mut statement = Self::read(problem, texts.first())?;
        for other in texts.iter().skip(1) {
            let help = format!(
                "`--lang {}` picks it, and `--lang {}` this one without a warning",
                other.language.as_deref().unwrap_or_default(),
                statement.language
            );
            statement
                .warnings
                .push(files::unused(&file_name(&other.path)).help(help));
        }
        Ok(statement)
    }

    /// The statement in `language`, or else in the main one with a warning.
    pub fn load_in(problem: &Problem, language: &str) -> Result<Statement, Diagnostic> {
        let texts = files::texts(problem, "statement");
        let own = texts
            .iter()
            .find(|it| it.language.as_deref() == Some(language));
        let mut statement = Self::read(problem, own.or(texts.first()))?;
        if statement.language != language {
            let message = format!(
                "\"{}\" has no statement.{language}.md, so {} is used",
                problem.name, statement.file
            );
            statement
                .warnings
                .push(Diagnostic::usage(message).named("no-translation"));
        }
        Ok(statement)
    }

    /// The statement in each language that it has, the main one first.
    pub fn load_all(problem: &Problem) -> Result<Vec<Statement>, Diagnostic> {
        let texts = files::texts(problem, "statement");
        let mut all = vec![Self::read(problem, texts.first())?];
        for text in texts.iter().skip(1) {
            let mut translation = Self::read(problem, Some(text))?;
            if translation.language == all[0].language {
                let help = format!(
                    "it is taken to be in the language of {}; name it statement.LANGUAGE.md",
                    translation.file
                );
                translation
                    .warnings
                    .push(files::unused(&all[0].file).help(help));
                all[0] = translation;
            } else {
                all.push(translation);
            }
        }
        Ok(all)
    }

    fn read(problem: &Problem, text: Option<&Text>) -> Result<Statement, Diagnostic> {
        let mut warnings = files::unread(problem);
        hidden::check(problem, &mut warnings)?;
        let mut blocks = match text {
            Some(text) => markdown::read(problem, &text.path, &mut warnings)?,
            None => {
                let missing = format!("\"{}\" has no statement.md", problem.name);
                let help =
                    "write the story and the formats there, under `## Input` and `## Output`";
                warnings.push(Diagnostic::usage(missing).help(help));
                Vec::new()
            }
        };
        let mut headings = Headings(Phrases::built_in());
        let named = text.and_then(|text| text.language.as_deref());
        let language = named.unwrap_or_else(|| headings.language_of(&blocks));
        let contest = appearance::contest_of(problem, &mut warnings);
        let mut folders: Vec<_> = contest.iter().map(|it| &*it.root).collect();
        folders.push(&problem.root);
        let phrases = Phrases::load(language, &folders, &mut warnings)?;
        headings.0.insert(0, ("", phrases.clone()));

        let title = headings.take_title(&mut blocks, &problem.name);
        let sections = outline::sections(blocks, &headings).into_iter();
        let (withheld, sections): (Vec<_>, _) =
            sections.partition(|part| part.role == Role::Editorial);
        let file = text.map_or("statement.md".to_owned(), |text| file_name(&text.path));
        warnings.extend(
            withheld
                .iter()
                .filter_map(|it| outline::withheld_warning(it, &file)),
        );
        let mut statement = Statement {
            // Only a translation has a title of its own.
            title: named.and(title).unwrap_or_else(|| problem.name.clone()),
            language: language.to_owned(),
            appearance: contest
                .as_ref()
                .map(Appearance::of)
                .transpose()?
                .unwrap_or_default(),
            file,
            limits: rules::limits(problem, &phrases),
            limits_line: rules::limits_line(problem, &phrases),
            phrases,
            sections,
            withheld,
            warnings,
        };
        statement.add_rules(problem)?;
        Ok(statement)
    }

    fn add_rules(&mut self, problem: &Problem) -> Result<(), Diagnostic> {
        let submission = rules::submission(problem, &self.phrases)?;
        outline::section(&mut self.sections, Role::Legend, &self.phrases).extend(submission);
        if let Some(tolerance) = rules::tolerance(problem, &self.phrases) {
            outline::section(&mut self.sections, Role::Output, &self.phrases).push(tolerance);
        }
        self.add(Role::Constraints, constraints::list(problem, &self.phrases));
        self.add(Role::Scoring, rules::subtasks(problem, &self.phrases));
        self.add(Role::Scoring, constraints::subtasks(problem, &self.phrases));
        Ok(())
    }

    /// Puts `blocks` first in their section.
    fn add(&mut self, role: Role, blocks: Vec<Block>) {
        if !blocks.is_empty() {
            outline::section(&mut self.sections, role, &self.phrases).splice(0..0, blocks);
        }
    }

    /// A task with an interactor or several passes shows its transcripts in place of `samples`.
    pub fn with_samples(mut self, problem: &Problem, samples: &[Sample]) -> Self {
        let blocks = samples::blocks(problem, samples, &self.phrases, &mut self.warnings);
        self.add(Role::Samples, blocks);
        self
    }

    /// Makes this the jury's copy, which ends with the editorial in its language, or else the main one.
    pub fn with_editorial(mut self, problem: &Problem) -> Result<Self, Diagnostic> {
        let texts = files::texts(problem, "editorial");
        let own = texts
            .iter()
            .find(|it| it.language.as_ref() == Some(&self.language));
        if texts.is_empty() && self.withheld.is_empty() {
            let missing = format!("\"{}\" has no editorial.md", problem.name);
            self.warnings.push(Diagnostic::usage(missing));
        }
        self.sections.append(&mut self.withheld);
        if let Some(text) = own.or(texts.first()) {
            let mut blocks = markdown::read(problem, &text.path, &mut self.warnings)?;
            if let Some(Block::Heading(1, _)) = blocks.first() {
                blocks.remove(0);
            }
            self.add(Role::Editorial, blocks);
        }
        Ok(self)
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
        pdf::compile(
            &render::typst::statement(self),
            &self.images(),
            &self.appearance,
        )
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
}

/// A contest's statements in one document, behind a cover that lists them.
pub struct Booklet {
    pub name: String,
    pub appearance: Appearance,
    /// The cover is in this language if a problem is, and else in the first problem's.
    pub language: Option<String>,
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
        pdf::compile(&render::typst::booklet(self), &images, &self.appearance)
    }

    /// The cover's language, and the heads of its columns.
    fn cover(&self) -> (&str, [String; 3]) {
        let heads = ["Problem", "Time limit", "Memory limit"];
        let statements = self.problems.iter().map(|(_, statement)| statement);
        match statements.min_by_key(|it| self.language.as_ref() != Some(&it.language)) {
            Some(it) => (&it.language, heads.map(|head| it.phrases.text(head))),
            None => ("en", heads.map(str::to_owned)),
        }
    }
}
