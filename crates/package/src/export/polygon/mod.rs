//! A full Polygon package.

mod assets;
mod statement;
mod testset;

use cairn_problem::Diagnostic;

use super::{Export, Job, short_name};
use crate::polygon_xml::{Judging, Name, Names, ProblemXml};

const LANGUAGE: &str = "english";

pub(super) fn export(job: &Job, export: &mut Export) -> Result<(), Diagnostic> {
    let name = Name {
        language: LANGUAGE.to_owned(),
        value: job.problem.name.clone(),
    };
    let (files, assets) = assets::add(job, export)?;
    let description = ProblemXml {
        revision: Some(1),
        short_name: short_name(job.problem),
        names: Names { name: vec![name] },
        statements: statement::add(job, export)?,
        judging: Judging {
            testset: vec![testset::add(job, export)?],
            ..Judging::default()
        },
        files,
        assets,
    };
    export.package.add("problem.xml", description.to_text()?);
    if job.may_give_scores()? {
        export.lose("partial scores, if the checker gives any: they go out as fractions, which Polygon takes for points");
    }
    export.lose_credit_and_output_limit(job.problem);
    Ok(())
}
