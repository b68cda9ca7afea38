//! Keeps the values of `[input] hidden`, and what constrains them, out of a statement.

use cairn_problem::{Diagnostic, Problem, nearest};
use cairn_spec::Relation;
use cairn_spec::syntax::{Condition, Term};

/// Refuses a name that would hide nothing, and warns if an interactive problem names none.
pub(super) fn check(problem: &Problem, warnings: &mut Vec<Diagnostic>) -> Result<(), Diagnostic> {
    let is_interactive = problem.task.interactor().is_some();
    if is_interactive && problem.hidden.is_none() && !problem.constraints.is_empty() {
        let message =
            "the statement shows every constraint, and the interactor's input may hold secrets";
        let help =
            "name them under [input]: `hidden = [\"secret\"]`, or `hidden = []` if there are none";
        warnings.push(
            Diagnostic::usage(message)
                .named("hidden-not-stated")
                .help(help),
        );
    }
    for (name, place) in problem.hidden.iter().flatten() {
        let known: Vec<&str> = (problem.spec.iter())
            .flat_map(|spec| &spec.model().variables)
            .map(|variable| variable.name.as_str())
            .collect();
        if !is_interactive {
            return Err(
                Diagnostic::usage("only an interactive problem can hide a value").at(
                    place,
                    "a solution reads the whole input, and the samples show it",
                ),
            );
        }
        if !known.contains(&name.as_str()) {
            let mut error = Diagnostic::usage(format!("the layout has no `{name}`")).at(place, "");
            error.help = nearest(name, known).map(|near| format!("did you mean `{near}`?"));
            return Err(error);
        }
    }
    Ok(())
}

/// What a constraint says of the values that are not hidden.
pub(super) fn visible(problem: &Problem, condition: &Condition) -> Vec<Condition> {
    let is_secret = |text: String| is_secret(problem, &text);
    let shown = |terms: &[Term]| -> Vec<Term> {
        terms
            .iter()
            .filter(|term| !is_secret(term.to_string()))
            .cloned()
            .collect()
    };
    let mut parts = match condition {
        _ if !is_secret(condition.to_string()) => return vec![condition.clone()],
        Condition::Chain { first, rest } => {
            let links = rest
                .iter()
                .map(|(relation, terms)| (*relation, shown(terms)));
            chains(shown(first), links)
        }
        Condition::Member { items, set } if !shown(items).is_empty() => {
            vec![Condition::Member {
                items: shown(items),
                set: set.clone(),
            }]
        }
        _ => Vec::new(),
    };
    parts.retain(|part| !is_secret(part.to_string()));
    parts
}

/// Whether a piece of the description names a hidden value.
pub(super) fn is_secret(problem: &Problem, text: &str) -> bool {
    let unquoted = text.split('"').step_by(2);
    let mut words = unquoted.flat_map(|it| it.split(|c: char| !c.is_alphanumeric() && c != '_'));
    words.any(|word| {
        problem
            .hidden
            .iter()
            .flatten()
            .any(|(name, _)| name == word)
    })
}

/// Closes the gaps of a chain where that stays true, so `1 <= secret <= n <= 9` is `1 <= n <= 9`.
/// A chain is left out if all that it says was said of a hidden value.
fn chains(first: Vec<Term>, links: impl Iterator<Item = (Relation, Vec<Term>)>) -> Vec<Condition> {
    let mut runs = vec![(first, Vec::new(), false)];
    // The relation across the gap so far, which is `Some(None)` if none follows.
    let mut gap: Option<Option<Relation>> = None;
    for (relation, terms) in links {
        let joined = gap.map_or(Some(relation), |before| composed(before?, relation));
        if terms.is_empty() {
            gap = Some(joined);
            continue;
        }
        match (runs.last_mut(), joined) {
            (Some((first, rest, is_wanted)), Some(joined)) if !first.is_empty() => {
                rest.push((joined, terms));
                *is_wanted |= gap.is_none();
            }
            _ => runs.push((terms, Vec::new(), false)),
        }
        gap = None;
    }
    let wanted = runs.into_iter().filter(|run| run.2);
    wanted
        .map(|(first, rest, _)| Condition::Chain { first, rest })
        .collect()
}

fn composed(before: Relation, after: Relation) -> Option<Relation> {
    use Relation::{AtLeast, AtMost, Greater, Less};
    match (before, after) {
        (AtMost, AtMost) | (AtLeast, AtLeast) => Some(before),
        (Less | AtMost, Less | AtMost) => Some(Less),
        (Greater | AtLeast, Greater | AtLeast) => Some(Greater),
        _ => None,
    }
}
