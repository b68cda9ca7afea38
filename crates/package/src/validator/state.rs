//! Translates `let`, `when` and `then` into a second walk over the lines.

use cairn_spec::{Change, Demand, Effect, Node, Rule, StateKind};

use super::expression::Translator;
use crate::code::{Code, comment};

impl Translator<'_> {
    pub fn check_state(&mut self, code: &mut Code, rules: &[Rule]) {
        if rules
            .iter()
            .any(|rule| matches!(rule.demand, Demand::State(_)))
        {
            self.replay(code, &self.model.nodes, rules);
        }
    }

    fn replay(&mut self, code: &mut Code, nodes: &[Node], rules: &[Rule]) {
        for node in nodes {
            match node {
                Node::Line(line) => self.perform(code, line.action, rules),
                Node::Let(action) => self.perform(code, *action, rules),
                Node::Repeat { series, body, .. } => {
                    code.block(format!("EACH({})", self.names.series(*series)), |code| {
                        self.replay(code, body, rules)
                    });
                }
                Node::OneOf { choice, lines } => {
                    for (place, line) in lines.iter().enumerate() {
                        let head = format!("if ({} == {place})", self.names.variable(*choice));
                        code.block(head, |code| self.perform(code, line.action, rules));
                    }
                }
                Node::If { choice, branches } => {
                    for (place, branch) in branches.iter().enumerate().rev() {
                        let head = format!("if ({} == {place})", self.names.variable(*choice));
                        code.block(head, |code| self.replay(code, branch, rules));
                    }
                }
            }
        }
    }

    fn perform(&mut self, code: &mut Code, place: usize, rules: &[Rule]) {
        let action = &self.model.actions[place];
        let mut tests = [Vec::new(), Vec::new()];
        for rule in rules {
            if let Demand::State(state) = &rule.demand
                && state.action == place
            {
                let test = self.test(&state.test);
                let statement = self.guarded(&rule.guards, &self.require(rule.series, &test, rule));
                tests[usize::from(state.is_after)].push((rule.series, statement));
            }
        }
        let changes = action
            .changes
            .iter()
            .map(|change| (change.series, self.change(change)));
        let changes = changes.collect::<Vec<_>>();
        code.line(comment(&action.text));
        for (series, statement) in tests[0].iter().chain(&changes).chain(&tests[1]) {
            code.line(format!("{} {statement}", self.loops(action.series, *series)).trim_start());
        }
    }

    fn change(&mut self, change: &Change) -> String {
        let name = self.names.state(change.state).to_owned();
        let may_repeat = self.model.states[change.state.0].kind == StateKind::Multiset;
        match &change.effect {
            Effect::Become(value) => format!("{name}.become({});", self.expr(value)),
            Effect::Add(step) => format!("{name}.become({name}.number + {});", self.operand(step)),
            Effect::Insert(keys) => format!(
                "{name}.insert({}, /* may repeat: */ {may_repeat});",
                self.member(keys)
            ),
            Effect::Remove(keys) => format!("{name}.remove({});", self.member(keys)),
            Effect::Clear => format!("{name} = Held();"),
        }
    }
}
