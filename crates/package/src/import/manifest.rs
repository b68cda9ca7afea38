//! Writes the problem.toml of an imported problem.

use std::time::Duration;

use cairn_problem::{FORMAT, Memory, Scoring, caps};
use toml::Value;

use super::importer::{Importer, JuryCommand};
use crate::names::{Unique, portable};

/// The time limit until one has been derived.
const PROVISIONAL_TIME: Duration = Duration::from_secs(20);

type Keys = Vec<(String, Value)>;

fn key(name: &str, value: impl Into<Value>) -> (String, Value) {
    (name.to_owned(), value.into())
}

/// Nothing, for a table without keys.
fn table(header: &str, keys: impl IntoIterator<Item = (String, Value)>) -> String {
    let line = |(name, value): (String, Value)| match value.as_array() {
        Some(items) if items.len() > 4 => {
            let items: String = items.iter().map(|item| format!("  {item},\n")).collect();
            format!("{name} = [\n{items}]\n")
        }
        _ => format!("{name} = {value}\n"),
    };
    match keys.into_iter().map(line).collect::<String>() {
        lines if lines.is_empty() => lines,
        lines => format!("\n{header}\n{lines}"),
    }
}

fn size(memory: Memory) -> String {
    match memory.bytes() % (1 << 20) {
        0 => format!("{}MiB", memory.mib()),
        _ => format!("{}KiB", memory.kib()),
    }
}

impl JuryCommand {
    fn line(&self) -> String {
        joined([&self.path].into_iter().chain(&self.args))
    }

    fn keys(&self) -> Keys {
        let mut keys = vec![
            key("program", self.line()),
            key("protocol", self.protocol.name()),
        ];
        keys.extend(self.points.as_deref().map(|scale| key("points", scale)));
        keys
    }
}

fn joined<'a>(words: impl IntoIterator<Item = &'a String>) -> String {
    let quoter = shlex::Quoter::new().allow_nul(true);
    let quoted = quoter.join(words.into_iter().map(String::as_str));
    quoted.expect("every byte is allowed")
}

impl Importer<'_> {
    pub fn manifest(&self) -> String {
        let mut text = format!(
            "format = {FORMAT}\nname = {}\n",
            Value::from(self.name.trim())
        );
        if self.is_output_only {
            text += "output_only = true\n";
        }
        if let Some(first) = self
            .solutions
            .iter()
            .find(|it| it.path.contains("/accepted/"))
        {
            text += "# To generate tests or to stress solutions, give [input] a layout, and name a reference:\n";
            text += &format!("# reference = {}\n", Value::from(&*first.path));
        }
        let about = [
            ("author", &self.about.author),
            ("source", &self.about.source),
            ("source_url", &self.about.source_url),
            ("license", &self.about.license),
        ];
        let given = about.map(|(name, value)| Some(key(name, value.clone()?)));
        text += &table("[about]", given.into_iter().flatten());
        let seconds = self.time.unwrap_or(PROVISIONAL_TIME).as_secs_f64();
        let limits = [
            key("time", format!("{seconds}s")),
            key("memory", size(self.memory)),
            key("output", size(self.output)),
        ];
        text += &table("[limits]", limits);
        text += &table("[constants]", self.constants.clone());
        text += &self.input_table();
        text += &table("[files]", self.named_files.clone());
        text += &table("[grader]", self.graders.clone());
        let comparison = || self.comparison.clone().into_iter().collect();
        let mut checker = self
            .checker
            .as_ref()
            .map_or_else(comparison, JuryCommand::keys);
        let mut interactor = Vec::from_iter(self.interactor.iter().flat_map(JuryCommand::keys));
        let deciding = if interactor.is_empty() {
            &mut checker
        } else {
            &mut interactor
        };
        deciding.extend(self.passes.map(|passes| key("passes", passes)));
        text + &table("[checker]", checker)
            + &table("[interactor]", interactor)
            + &self.scoring_tables()
    }

    fn input_table(&self) -> String {
        let Some(first) = self.validators.first() else {
            return "\n[input]\n".to_owned();
        };
        let lines: Vec<_> = self.validators.iter().map(JuryCommand::line).collect();
        table(
            "[input]",
            [
                key("validator", lines),
                key("protocol", first.protocol.name()),
            ],
        )
    }

    fn scoring_tables(&self) -> String {
        let number = |value: f64| match (value * 1e6).round() / 1e6 {
            whole if whole.fract() == 0.0 => Value::from(whole as i64),
            _ => Value::from(value),
        };
        let (mut text, mut unique, mut names) = (String::new(), Unique::default(), Vec::new());
        for subtask in &self.subtasks {
            let name = portable(&subtask.name).replace('.', "-");
            let name = match name.trim_start_matches(['_', '-']) {
                "" => "group",
                name => &name[..name.len().min(caps::NAME_LENGTH - 4)],
            };
            let name = unique.take(name, "");
            names.push(name.clone());
            let mut keys = vec![key("name", name), key("points", number(subtask.points))];
            keys.extend((subtask.scoring == Scoring::Sum).then(|| key("scoring", "sum")));
            keys.extend(subtask.tolerance.map(|it| key("tolerance", it)));
            if !self.validators.is_empty() {
                keys.extend(
                    subtask
                        .validator_args
                        .as_ref()
                        .map(|it| key("validator_args", joined(it))),
                );
            }
            keys.push(key("tests", self.cases.globs(&subtask.tests)));
            text += &table("[[subtask]]", keys);
        }
        if self.subtasks.is_empty() {
            return text;
        }
        for solution in &self.solutions {
            let mut keys = vec![key("path", &*solution.path)];
            keys.extend(solution.expectation.score.map(|range| match range {
                [least, most] if least == most => key("score", number(least)),
                range => key("score", range.map(number).to_vec()),
            }));
            let verdicts = solution.expectation.verdicts.iter();
            let verdicts: toml::Table = verdicts
                .map(|(at, allowed)| key(&names[*at], allowed.clone()))
                .collect();
            keys.extend((!verdicts.is_empty()).then(|| key("subtasks", verdicts)));
            if keys.len() > 1 {
                text += &table("[[submission]]", keys);
            }
        }
        text
    }
}
