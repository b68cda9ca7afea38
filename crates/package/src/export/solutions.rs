//! Gathers the solutions that a package carries.

use std::ops::RangeInclusive;
use std::path::Path;

use cairn_judge::{Judge, JudgeOptions, Report};
use cairn_problem::{Diagnostic, Expected, Verdict, file_name};
use cairn_toolchain::{Reach, public_type};

use super::program_files::ProgramFiles;
use super::{Export, Exporter};
use crate::names::{Unique, portable, split_extension};

pub(super) struct ExportedSolution {
    /// The path from the problem's folder.
    pub name: String,
    pub expected: Expected,
    pub score: Option<RangeInclusive<f64>>,
    /// The verdicts allowed on subtasks, by their indices.
    pub verdicts: Vec<(usize, Vec<Verdict>)>,
    pub is_reference: bool,
    /// Whether a grader finds it by the name of its file.
    pub is_module: bool,
    pub source: ProgramFiles,
}

impl ExportedSolution {
    /// `verdict/name`, for messages.
    pub fn title(&self) -> String {
        self.name.trim_start_matches("submissions/").to_owned()
    }

    pub fn has_expectations(&self) -> bool {
        self.score.is_some() || !self.verdicts.is_empty()
    }

    /// A path below `folder` for its one file, or for the folder of its files.
    pub fn place_in(&self, folder: &str, places: &mut Unique) -> String {
        let own_name = portable(&file_name(&self.name));
        let extension = match self.source.files.len() {
            1 => split_extension(&self.source.main).1,
            _ => "",
        };
        let stem = format!("{folder}{}", split_extension(&own_name).0);
        let place = places.take(&stem, extension);
        // A class is named after its file, so a folder has to carry the solution's name.
        let needed = file_name(&self.source.main);
        match (matches!(extension, ".java" | ".kt") || self.is_module)
            && file_name(&place) != needed
        {
            true => format!("{}/{needed}", places.take(&stem, "")),
            false => place,
        }
    }

    pub fn add_to(self, export: &mut Export, place: &str) {
        let is_single = self.source.files.len() == 1;
        for (name, text) in self.source.files {
            match is_single {
                true => export.package.add(place, text),
                false => export.package.add(format!("{place}/{name}"), text),
            }
        }
    }
}

impl Exporter<'_> {
    /// How those solutions do that are `wanted` and can be judged here.
    pub(super) fn judge(
        &self,
        wanted: impl Fn(Expected) -> bool,
    ) -> Result<Vec<Report>, Diagnostic> {
        let mut listed = self.problem.submissions()?;
        listed.retain(|it| wanted(it.expected));
        let (solutions, _) = self.runner.sift(listed.iter().map(Into::into).collect());
        let options = JudgeOptions::default();
        Judge::new(self.runner)?.solutions(&solutions, self.tests, &options, self.progress)
    }

    /// The judge will hold each solution in `accepted/` to its folder, and often derives from it.
    pub(super) fn failing_accepted(&self) -> Vec<Diagnostic> {
        let reports = match self.judge(|expected| expected == Expected::Accepted) {
            Ok(reports) => reports,
            Err(error) => return vec![error.within("the accepted solutions were not tried")],
        };
        let warning = |report: &Report| {
            let message = format!("{} {}", report.solution.name, report.surprise(self.tests)?);
            Some(
                Diagnostic::subject(message)
                    .named("failing-accepted")
                    .help("the package has it as accepted; `cairn judge` shows more"),
            )
        };
        reports.iter().filter_map(warning).collect()
    }

    /// Those of `submissions/`, and the reference if it lies elsewhere. Each is one file if it can be.
    pub(super) fn solutions(
        &self,
        export: &mut Export,
    ) -> Result<Vec<ExportedSolution>, Diagnostic> {
        let reference = self.problem.reference.as_ref();
        let mut listed = self.problem.submissions()?;
        if let Some(reference) = reference
            && reference.args.is_empty()
            && listed
                .iter()
                .all(|solution| solution.path != reference.path)
        {
            listed.push(cairn_problem::Submission {
                path: reference.path.clone(),
                name: reference.name.clone(),
                expected: Expected::Accepted,
                score: None,
                subtasks: Vec::new(),
                is_outputs: false,
            });
        }
        let (mut solutions, mut unfit) = (Vec::new(), Vec::new());
        for listed in listed.into_iter().filter(|it| !it.is_outputs) {
            match self.portable_source(&listed.path) {
                Some(source) => solutions.push(ExportedSolution {
                    is_reference: reference.is_some_and(|it| it.path == listed.path),
                    is_module: false,
                    name: listed.name,
                    expected: listed.expected,
                    score: listed.score,
                    verdicts: listed.subtasks,
                    source,
                }),
                None => unfit.push(listed.name),
            }
        }
        export.lose_each("solutions in no language of the judge's", &unfit);
        Ok(solutions)
    }

    fn portable_source(&self, path: &Path) -> Option<ProgramFiles> {
        let reach = Reach::own_folder(Some(&self.problem.root));
        let mut source = ProgramFiles::gather(path, self.runner.languages(), &reach).ok()?;
        source.join_headers(&[]);
        if source.language == "java" && source.files.len() == 1 {
            let text = String::from_utf8_lossy(source.main_text()).into_owned();
            let usual = text.contains("class Main").then_some("Main");
            if let Some(class) = public_type(&text).or(usual) {
                source.rename_main(class);
            }
        }
        (!matches!(&*source.language, "shell" | "scripts")).then_some(source)
    }
}
