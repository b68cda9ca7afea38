//! A full Polygon package.

mod assets;
mod statement;
mod testset;

use cairn_problem::{Diagnostic, Scoring, Task};

use super::kinds::unsupported;
use super::{Export, Exporter, short_name};
use crate::polygon_xml::{Judging, Name, Names, ProblemXml, Statements};

pub(super) fn export(exporter: &Exporter, export: &mut Export) -> Result<(), Diagnostic> {
    let (input_file, output_file) = match &exporter.problem.task {
        Task::Batch | Task::Interactive(_) => (None, None),
        Task::Files(files) => (files.input.clone(), files.output.clone()),
        Task::OutputOnly => {
            return Err(unsupported(
                "Polygon",
                "output-only tasks",
                "kattis-2025 or cms",
            ));
        }
        Task::MultiPass { .. } => {
            return Err(unsupported(
                "Polygon",
                "multi-pass tasks in Kattis's protocol",
                "kattis-2025 or domjudge",
            ));
        }
    };
    let (mut name, mut statement) = (Vec::new(), Vec::new());
    for (language, own) in exporter.statements_by_name(export) {
        name.push(Name {
            language: language.to_owned(),
            value: own.title.clone(),
        });
        statement.extend(statement::add(exporter, own, language, export)?);
    }
    let (files, assets) = assets::add(exporter, export)?;
    let description = ProblemXml {
        revision: Some(1),
        short_name: short_name(exporter.problem),
        names: Names { name },
        statements: Statements { statement },
        judging: Judging {
            testset: vec![testset::add(exporter, export)?],
            points_are_percent: Some(true),
            input_file: input_file.unwrap_or_default(),
            output_file: output_file.unwrap_or_default(),
            ..Judging::default()
        },
        files,
        assets,
    };
    export.package.add("problem.xml", description.to_text()?);
    let subtasks = &exporter.problem.subtasks;
    if exporter.may_give_scores()?
        && (subtasks.is_empty() || subtasks.iter().any(|it| it.scoring == Scoring::Min))
    {
        export.lose("partial scores, if the checker gives any: Polygon counts them only in subtasks that score each test");
    }
    export.lose_credit_and_output_limit(exporter.problem);
    Ok(())
}
