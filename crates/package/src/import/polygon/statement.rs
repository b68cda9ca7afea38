//! The statements of a Polygon package, and the examples that they show.

use cairn_problem::{Diagnostic, file_name};

use crate::import::importer::Importer;
use crate::import::statement::Original;
use crate::languages;
use crate::polygon_xml::ProblemXml;

const SECTIONS: [&str; 6] = [
    "legend",
    "input",
    "output",
    "interaction",
    "scoring",
    "notes",
];

pub(super) fn add(importer: &mut Importer, xml: &ProblemXml) -> Result<(), Diagnostic> {
    let (files, mut originals) = (importer.files, Vec::new());
    for whole in xml
        .statements
        .statement
        .iter()
        .filter(|it| files.has(&it.path))
    {
        let language = crate::names::portable(&whole.language);
        importer.keep_original(
            &whole.path,
            &format!("{language}/{}", file_name(&whole.path)),
        )?;
    }
    for folder in files.children("statement-sections") {
        let (language, mut text) = (file_name(folder), String::new());
        let code = languages::code(&language);
        for section in SECTIONS {
            let name = format!("{folder}/{section}.tex");
            if files.has(&name) {
                importer.keep_original(&name, &format!("{language}/{section}.tex"))?;
                let heading = cairn_statement::heading(code.unwrap_or("en"), section);
                text.extend(heading.map(|heading| format!("\\section{{{heading}}}")));
                text += &(files.text(&name)? + "\n");
            }
        }
        if files.has(&format!("{folder}/tutorial.tex")) {
            importer.note("the editorial (tutorial.tex) is left out");
        }
        let name = xml.names.name.iter().find(|it| it.language == language);
        originals.extend((!text.is_empty()).then(|| Original {
            language: code.map(str::to_owned),
            title: name.map(|it| it.value.clone()),
            text,
            is_tex: true,
            folder: folder.to_owned(),
        }));
    }
    importer.add_statements(originals)
}

/// The input and the answer that the statement shows for each sample.
pub(super) fn examples(importer: &Importer, language: &str) -> Vec<[String; 2]> {
    let example = |number: usize| {
        ["statement-sections", "statements"]
            .iter()
            .find_map(|folder| {
                let text = |end| {
                    importer
                        .files
                        .text(&format!("{folder}/{language}/example.{number:02}{end}"))
                        .ok()
                };
                Some([text("")?, text(".a")?])
            })
    };
    (1..).map_while(example).collect()
}

/// Setters show a dialogue as two columns, with empty lines while the other side speaks.
pub(super) fn transcript(judge: &str, solution: &str) -> String {
    let (mut sides, mut text) = (
        [('<', judge.lines()), ('>', solution.lines())],
        String::new(),
    );
    for _ in 0..judge.lines().count().max(solution.lines().count()) {
        for (mark, lines) in &mut sides {
            let line = lines.next().filter(|line| !line.trim().is_empty());
            text.extend(line.map(|line| format!("{mark}{line}\n")));
        }
    }
    text
}
