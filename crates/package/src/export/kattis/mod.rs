//! The Kattis problem package: the legacy version, 2025-09, and DOMjudge's reading of the former.

mod data;
mod domjudge;
mod flags;
mod metadata;
mod submissions;
mod validators;

use cairn_problem::Diagnostic;

use super::groups::Group;
use super::{Export, Format, Job};
pub use domjudge::domjudge_problem_list;
use validators::Validation;

/// What all parts of the package must agree on.
struct Plan<'a> {
    job: &'a Job<'a>,
    format: Format,
    /// Empty if the problem passes or fails.
    groups: Vec<Group>,
}

impl Plan<'_> {
    fn is_legacy(&self) -> bool {
        self.format != Format::Kattis2025
    }

    fn is_scoring(&self) -> bool {
        !self.groups.is_empty()
    }
}

pub(super) fn export(job: &Job, format: Format, export: &mut Export) -> Result<(), Diagnostic> {
    let groups = match format {
        Format::Domjudge => Vec::new(),
        _ => job.groups()?,
    };
    let plan = Plan {
        job,
        format,
        groups,
    };
    let validation: Validation = plan.add_output_validator(export)?;
    plan.add_input_validators(export)?;
    plan.add_metadata(export, &validation)?;
    plan.add_data(export, &validation)?;
    plan.add_submissions(export)?;
    export.lose_partial_scores(job.problem)?;

    let folder = match plan.is_legacy() {
        true => "problem_statement",
        false => "statement",
    };
    let text = job.statement.kattis_tex();
    export.package.add(format!("{folder}/problem.en.tex"), text);
    export.add_images(job, folder);
    if format == Format::Domjudge {
        domjudge::add_own_files(job, export)?;
    }
    Ok(())
}
