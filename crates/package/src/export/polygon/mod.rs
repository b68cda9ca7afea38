//! A full Polygon package.

mod assets;
mod statement;
mod testset;

use cairn_problem::Diagnostic;

use super::{Export, Exporter, short_name};
use crate::polygon_xml::{Judging, Name, Names, ProblemXml};

const LANGUAGE: &str = "english";

pub(super) fn export(exporter: &Exporter, export: &mut Export) -> Result<(), Diagnostic> {
    let name = Name {
        language: LANGUAGE.to_owned(),
        value: exporter.problem.name.clone(),
    };
    let (files, assets) = assets::add(exporter, export)?;
    let description = ProblemXml {
        revision: Some(1),
        short_name: short_name(exporter.problem),
        names: Names { name: vec![name] },
        statements: statement::add(exporter, export)?,
        judging: Judging {
            testset: vec![testset::add(exporter, export)?],
            ..Judging::default()
        },
        files,
        assets,
    };
    export.package.add("problem.xml", description.to_text()?);
    if exporter.may_give_scores()? {
        export.lose("partial scores, if the checker gives any: they go out as fractions, which Polygon takes for points");
    }
    export.lose_credit_and_output_limit(exporter.problem);
    Ok(())
}
