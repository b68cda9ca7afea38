//! Gives every variable and series a C++ name.

use std::collections::HashSet;

use cairn_spec::{Kind, Model, SeriesId, StateId, VarId};

/// Each ends in an underscore, as no keyword, macro or name of the runtime does.
pub(super) struct Names {
    variables: Vec<String>,
    series: Vec<String>,
    states: Vec<String>,
}

impl Names {
    pub fn new(model: &Model) -> Self {
        let mut taken = HashSet::new();
        let mut unique = |wanted: String| {
            let plain = wanted.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
            let stem = match plain.trim_matches('_') {
                stem if stem.starts_with(char::is_alphabetic) => stem.to_owned(),
                stem => format!("value{stem}"),
            };
            let numbered = (2..).map(|number| format!("{stem}{number}_"));
            let mut candidates = std::iter::once(format!("{stem}_")).chain(numbered);
            let free = candidates.find(|name| taken.insert(name.clone()));
            free.expect("the numbers do not run out")
        };
        let variables = model.variables.iter().map(|variable| {
            unique(match variable.kind {
                Kind::Length => format!("len_{}", variable.name),
                Kind::Choice { .. } => "kind".to_owned(),
                Kind::Unused => "unused".to_owned(),
                _ => variable.name.clone(),
            })
        });
        let variables: Vec<String> = variables.collect();
        let inner = (1..model.series.len()).map(|series| {
            let first = model.ids().find(|&var| model.var(var).series.0 == series);
            let name = first.map_or("block", |var| &variables[var.0]);
            unique(format!("over_{name}"))
        });
        let series = std::iter::once("whole".to_owned()).chain(inner).collect();
        let states = model
            .states
            .iter()
            .map(|state| unique(state.name.clone()))
            .collect();
        Self {
            variables,
            series,
            states,
        }
    }

    pub fn variable(&self, var: VarId) -> &str {
        &self.variables[var.0]
    }

    pub fn state(&self, state: StateId) -> &str {
        &self.states[state.0]
    }

    pub fn series(&self, series: SeriesId) -> &str {
        &self.series[series.0]
    }
}
