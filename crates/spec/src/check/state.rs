//! Goes through the lines in order, to check the rules that read state.

use super::violation::{describe, quoted};
use super::{Fault, Violation};
use crate::{Broken, Input, Kind, Model, Node, Place, Spec, StateKind, StateRules, VarId};

struct Replay<'a, 'b> {
    model: &'a Model,
    rules: StateRules<'a>,
    input: &'b Input,
    place: Place,
}

pub(super) fn first_violation<'a>(spec: &'a Spec, input: &Input) -> Option<Violation<'a>> {
    let model = spec.model();
    if model.states.is_empty() {
        return None;
    }
    let (rules, place) = (StateRules::new(model, spec.rules()), Place::new(input));
    let mut replay = Replay {
        model,
        rules,
        input,
        place,
    };
    let broken = replay.nodes(&model.nodes).err()?;
    Some(replay.violation(broken))
}

impl<'a> Replay<'a, '_> {
    fn nodes(&mut self, nodes: &[Node]) -> Result<(), Broken<'a>> {
        for node in nodes {
            match node {
                Node::Line(line) => self.perform(line.action)?,
                Node::Let(action) => self.perform(*action)?,
                Node::OneOf { choice, lines } => self.perform(lines[self.taken(*choice)].action)?,
                Node::If { choice, branches } => self.nodes(&branches[self.taken(*choice)])?,
                Node::Repeat { series, body, .. } => {
                    for at in self
                        .input
                        .run(*series, self.place.at(self.model.parent(*series)))
                    {
                        self.place.step(*series, at);
                        self.nodes(body)?;
                    }
                }
            }
        }
        Ok(())
    }

    fn taken(&self, choice: VarId) -> usize {
        self.input
            .value(choice, self.place.at(self.model.var(choice).series))
            .unwrap_or(0) as usize
    }

    fn perform(&mut self, action: usize) -> Result<(), Broken<'a>> {
        self.rules.perform(
            self.model,
            action,
            self.input,
            &mut self.place,
            &mut Vec::new(),
        )
    }

    fn violation(&mut self, (rule, state, at): Broken<'a>) -> Violation<'a> {
        let (model, input, action) = (self.model, self.input, &self.model.actions[state.action]);
        let (mut facts, mut cells) = (Vec::new(), Vec::new());
        let is_here = |var: &VarId| model.encloses(model.var(*var).series, rule.series);
        for var in rule.variables() {
            let Some(holder) = Some(model.holder(var)).filter(is_here) else {
                continue;
            };
            let cell = (holder, self.place.at(model.var(holder).series));
            facts.extend(match model.var(var).kind {
                Kind::Character { .. } => input
                    .string(var, cell.1)
                    .map(|codes| format!("{} = {}", model.var(var).name, quoted(codes))),
                _ => describe(model, input, cell),
            });
            cells.extend(action.variables.contains(&holder).then_some(cell));
        }
        for id in state.test.clone().indicator().states() {
            let (name, value) = (&model.states[id.0].name, self.place.state[id.0].number);
            facts.push(match model.states[id.0].kind {
                StateKind::Number => format!("{name} = {value}"),
                _ => format!("len({name}) = {value}"),
            });
        }
        let moment = if state.is_after { "after" } else { "before" };
        let what = format!("{} {moment} this line", facts.join(" and "));
        Violation {
            rule,
            parent: 0,
            repetition: Some(at),
            fault: Fault::State(state.action, cells.last().copied(), what),
        }
    }
}
