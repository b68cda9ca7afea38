//! The Kattis problem package: the legacy version, 2025-09, and DOMjudge's reading of the former.

mod data;
mod domjudge;
mod flags;
mod metadata;
mod submissions;
mod validators;

use cairn_problem::Diagnostic;

use super::groups::Group;
use super::{Export, Exporter, Format};
pub use domjudge::domjudge_problem_list;
use validators::Validation;

/// What all parts of the package must agree on.
struct KattisExporter<'a> {
    exporter: &'a Exporter<'a>,
    format: Format,
    /// Empty if the problem passes or fails.
    groups: Vec<Group>,
}

impl KattisExporter<'_> {
    fn is_legacy(&self) -> bool {
        self.format != Format::Kattis2025
    }

    fn is_scoring(&self) -> bool {
        !self.groups.is_empty()
    }
}

pub(super) fn export(
    exporter: &Exporter,
    format: Format,
    export: &mut Export,
) -> Result<(), Diagnostic> {
    let groups = match format {
        Format::Domjudge => Vec::new(),
        _ => exporter.groups()?,
    };
    let kattis = KattisExporter {
        exporter,
        format,
        groups,
    };
    let validation: Validation = kattis.add_output_validator(export)?;
    kattis.add_input_validators(export)?;
    kattis.add_metadata(export, &validation)?;
    kattis.add_data(export, &validation)?;
    kattis.add_submissions(export)?;
    export.lose_partial_scores(exporter.problem)?;

    let folder = match kattis.is_legacy() {
        true => "problem_statement",
        false => "statement",
    };
    let text = exporter.statement.kattis_tex();
    export.package.add(format!("{folder}/problem.en.tex"), text);
    export.add_images(exporter, folder);
    if format == Format::Domjudge {
        domjudge::add_own_files(exporter, export)?;
    }
    Ok(())
}
