//! What lets a reader say "valid" without holding the text, or arrays that only have bounds.

use std::io::BufRead;

use crate::{Demand, Expr, Item, Kind, Line, Model, Relation, Rule, Spec, Test, VarId};

/// Hands out a text in pieces that end between tokens.
pub(super) struct Pieces<'a> {
    source: &'a mut dyn BufRead,
    /// The start of a token that the last piece would have cut.
    held: Vec<u8>,
    pub has_failed: bool,
}

impl<'a> Pieces<'a> {
    pub fn new(source: &'a mut dyn BufRead) -> Self {
        Self {
            source,
            held: Vec::new(),
            has_failed: false,
        }
    }

    /// Replaces `piece` by the next, which is empty at the end of the text.
    pub fn advance(&mut self, piece: &mut Vec<u8>) {
        piece.clear();
        piece.append(&mut self.held);
        loop {
            let start = piece.len();
            match self.source.fill_buf() {
                Ok([]) => return,
                Ok(bytes) => piece.extend_from_slice(bytes),
                Err(_) => return self.has_failed = true,
            }
            self.source.consume(piece.len() - start);
            if let Some(gap) = memchr::memrchr2(b' ', b'\n', &piece[start..]) {
                return self.held.extend(piece.drain(start + gap + 1..));
            }
        }
    }
}

/// A comparison of each element with a value that is known before the array starts.
pub(super) type Bound<'a> = (Relation, &'a Expr);

/// The bounds of an array of integers, if nothing else reads it. It can then be checked as it passes.
pub(super) fn only_bounds(spec: &Spec, var: VarId) -> Option<Vec<Bound<'_>>> {
    let (model, array) = (spec.model(), spec.model().var(var));
    let is_alone = |line: &Line| {
        line.items
            .iter()
            .any(|item| matches!(item, Item::Tokens(_, own) if *own == var))
    };
    let is_plain = model.lines().any(is_alone) && array.kind == Kind::Integer && !array.is_unsigned;
    if !is_plain || model.series.iter().any(|series| series.count.mentions(var)) {
        return None;
    }
    let is_known = |bound: &Expr| {
        model.is_steady(bound, array.series)
            && bound.variables().iter().all(|&other| other < var)
            && !bound.contains(|part| matches!(part, Expr::Total(_) | Expr::At(..)))
    };
    let is_everywhere = |rule: &Rule| rule.guards.is_empty() && rule.series == array.series;
    let reads_it = |rule: &&Rule| {
        let mut guarded = rule
            .guards
            .iter()
            .flat_map(Test::variables)
            .collect::<Vec<_>>();
        if let Demand::Graph(graph) = &rule.demand {
            guarded.extend(graph.arguments.iter().flat_map(Expr::variables));
        }
        rule.variables().contains(&var) || guarded.contains(&var)
    };
    let rules = spec.rules().iter();
    rules
        .filter(reads_it)
        .map(|rule| {
            let bound = rule.test()?.about(var)?;
            (is_everywhere(rule) && is_known(bound.1)).then_some(bound)
        })
        .collect()
}

/// False if reading must look further ahead than one token, where a piece may end, or may need any value later.
pub(crate) fn can_skim(model: &Model) -> bool {
    let looks_ahead = |line: &Line| line.marks.iter().any(|mark| mark.0 > 0);
    model.states.is_empty()
        && !model.lines().any(looks_ahead)
        && !model
            .variables
            .iter()
            .any(|it| it.is_line || it.is_count || it.condition.is_some())
}
