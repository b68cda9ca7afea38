//! What a contest gives all its statements: a template, a logo and a date.

use std::path::{Path, PathBuf};

use cairn_problem::{CONTEST_FILE, Contest, Diagnostic, Problem, file_name, read_text, shown};

use super::Image;

#[derive(Clone, Default)]
pub struct Appearance {
    /// The user's Typst file, and its text.
    pub(super) template: Option<(PathBuf, String)>,
    pub(super) logo: Option<Image>,
    pub(super) date: Option<String>,
}

impl Appearance {
    pub fn of(contest: &Contest) -> Result<Self, Diagnostic> {
        let (template, logo) = (contest.template.as_deref(), contest.logo.as_deref());
        let own = Self::default().with(template, logo, contest.date.as_deref());
        own.map_err(|error| error.within(CONTEST_FILE))
    }

    /// Replaces each part that is given.
    pub fn with(
        mut self,
        template: Option<&Path>,
        logo: Option<&Path>,
        date: Option<&str>,
    ) -> Result<Self, Diagnostic> {
        let absolute = |path: &Path| std::path::absolute(path).unwrap_or(path.to_owned());
        if let Some(path) = template {
            self.template = Some((absolute(path), read_text(path)?));
        }
        if let Some(path) = logo.map(absolute) {
            let image = Image::load(path.parent().unwrap_or(&path), &file_name(&path));
            let unfit =
                |why| Diagnostic::usage(format!("cannot show the logo {}: {why}", shown(&path)));
            self.logo = Some(image.map_err(unfit)?);
        }
        self.date = date.map(str::to_owned).or(self.date);
        Ok(self)
    }
}

/// The contest in the problem's folder or above, if it lists the problem.
pub(super) fn contest_of(problem: &Problem, warnings: &mut Vec<Diagnostic>) -> Option<Contest> {
    let root = problem.contest_root()?;
    let contest = Contest::load(root)
        .map_err(|error| warnings.push(error.note("the statement is made without it")))
        .ok()?;
    let mut listed = contest
        .problems
        .iter()
        .filter_map(|it| it.dir.canonicalize().ok());
    listed.any(|dir| dir == problem.root).then_some(contest)
}
