//! Turns each string that must come from a list, as in `op in {"L", "R"}`, into a word variable.

use super::conditions::quoted;
use crate::syntax::{Condition, Set, TermKind};
use crate::{Expr, Item, Kind, Model, Node, Span, SpecError, VarId};

/// The string's length becomes the word, and its characters become an unused, empty series.
pub(crate) fn make_words(
    model: &mut Model,
    conditions: &[(Condition, Span)],
) -> Result<(), SpecError> {
    for (condition, _) in conditions {
        let Condition::Member {
            items,
            set: Set::Values(values),
        } = condition
        else {
            continue;
        };
        let mut named = Vec::new();
        for item in items {
            named.extend(
                model
                    .declarations(item.name().unwrap_or_default())
                    .map(|var| (item, var)),
            );
        }
        for (item, characters) in named {
            let string = model.var(characters).clone();
            let Kind::Character { length } = string.kind else {
                continue;
            };
            if matches!(&item.kind, TermKind::Index(_, indices) if !string.is_array || indices.len() > 1)
            {
                continue;
            }
            let mut words = values
                .iter()
                .map(|value| quoted(value).map(str::to_owned))
                .collect::<Result<Vec<_>, _>>()?;
            if !string.is_line
                && let Some(value) = values
                    .iter()
                    .find(|value| quoted(value).is_ok_and(|word| word.contains(' ')))
            {
                return Err(
                    SpecError::at(value.span, "this cannot be a token of the input")
                        .help(format!("declare `{}:line` if it has spaces", string.name)),
                );
            }
            words.sort();
            words.dedup();
            if let Some(series) = model
                .series
                .iter()
                .enumerate()
                .find(|(id, series)| *id != string.series.0 && series.count.mentions(length))
            {
                return Err(SpecError::at(
                    series.1.span,
                    "the length of a word from a list cannot be the length of something else",
                ));
            }
            model.variables[length.0].kind = Kind::Word { words };
            model.variables[length.0].is_array = string.is_array;
            remove(model, characters, length);
        }
    }
    Ok(())
}

fn remove(model: &mut Model, characters: VarId, word: VarId) {
    let unused = &mut model.variables[characters.0];
    unused.kind = Kind::Unused;
    model.series[unused.series.0].count = Expr::Const(0);
    rename(&mut model.nodes, characters, word);
}

fn rename(nodes: &mut [Node], old: VarId, new: VarId) {
    for node in nodes {
        let lines = match node {
            Node::Line(line) => std::slice::from_mut(line),
            Node::OneOf { lines, .. } => lines,
            Node::Repeat { body, .. } => {
                rename(body, old, new);
                continue;
            }
            Node::If { branches, .. } => {
                branches
                    .iter_mut()
                    .for_each(|branch| rename(branch, old, new));
                continue;
            }
            Node::Let(_) => continue,
        };
        for item in lines.iter_mut().flat_map(|line| &mut line.items) {
            let variables = match item {
                Item::Literal(_) => &mut [],
                Item::Token(var) | Item::Tokens(_, var) => std::slice::from_mut(var),
                Item::Tuples(_, variables) => &mut variables[..],
            };
            variables
                .iter_mut()
                .filter(|var| **var == old)
                .for_each(|var| *var = new);
        }
    }
}
