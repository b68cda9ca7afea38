//! Says what the layout itself promises, and what the names mean that are not in the input.

use cairn_spec::{Action, Assignment, Item, Node, SeriesId, Sign, StateKind, Until};

use super::sentences::lower_case;
use super::{Writer, math, name_tex};
use crate::document::Inline;
use crate::hidden;

fn code(text: &str) -> Vec<Inline> {
    vec![Inline::Code(text.replace('"', ""))]
}

impl Writer<'_> {
    pub(super) fn layout_sentences(&self) -> Vec<Vec<Inline>> {
        let model = self.spec.model();
        let mut sentences: Vec<_> = model
            .all_nodes()
            .into_iter()
            .flat_map(|node| self.counts(node))
            .collect();
        for (place, action) in model
            .actions
            .iter()
            .enumerate()
            .filter(|it| it.1.choice.is_none() && !self.is_secret(it.1))
        {
            if model.states.iter().any(|state| state.action == place) {
                sentences.push(self.start(action));
                continue;
            }
            let line = || self.line(place);
            if let Some(condition) = &action.when {
                sentences.push(self.phrases.fill(
                    "A line {0} comes only when {1}",
                    [line(), lower_case(self.clause(condition))],
                ));
            }
            let changes = action.then.iter().map(|change| self.change(change));
            if let Some(changes) =
                changes.reduce(|all, next| self.phrases.fill("{0} and {1}", [all, next]))
            {
                sentences.push(
                    self.phrases
                        .fill("After a line {0}, {1}", [line(), changes]),
                );
            }
        }
        sentences
    }

    fn is_secret(&self, action: &Action) -> bool {
        let values = action
            .then
            .iter()
            .filter_map(|change| change.value.as_ref().map(ToString::to_string));
        let mut texts = values
            .chain(action.when.as_ref().map(ToString::to_string))
            .chain([action.text.clone()]);
        texts.any(|text| hidden::is_secret(self.problem, &text))
    }

    /// A line as contestants see it: without types and lengths.
    fn line(&self, action: usize) -> Vec<Inline> {
        let model = self.spec.model();
        let items = model
            .lines()
            .filter(|line| line.action == action)
            .flat_map(|line| &line.items);
        let words = items.map(|item| match item {
            Item::Literal(literal) => literal.clone(),
            Item::Token(var) => model.var(*var).name.clone(),
            Item::Tokens(..) | Item::Tuples(..) => {
                let names = item
                    .variables()
                    .iter()
                    .map(|&var| model.var(var).name.as_str());
                Vec::from_iter(names).join(" ") + "…"
            }
        });
        code(&Vec::from_iter(words).join(" "))
    }

    fn counts(&self, node: &Node) -> Vec<Vec<Inline>> {
        let model = self.spec.model();
        let count = |series: SeriesId| {
            let name = &model.var(model.counter(series)?).name;
            (!hidden::is_secret(self.problem, name)).then(|| vec![math(&name_tex(name))])
        };
        if let Node::Repeat {
            series,
            until: Some(until),
            ..
        } = node
        {
            let sentence = count(*series).map(|count| match until {
                Until::Line(line) if line.items.is_empty() => self
                    .phrases
                    .fill("{0} is the number of blocks before the empty line", [count]),
                Until::Line(line) => self.phrases.fill(
                    "{0} is the number of blocks before the line {1}",
                    [count, code(&line.text)],
                ),
                Until::End => self.phrases.fill(
                    "{0} is the number of blocks up to the end of the input",
                    [count],
                ),
            });
            return sentence.into_iter().collect();
        }
        let open_ended = node.lines().iter().filter(|line| line.is_open_ended);
        let sentences = open_ended.filter_map(|line| {
            let last = line.items.last()?;
            let (series, var) = (last.series()?, last.variables()[0]);
            let values = vec![math(&(name_tex(&model.var(var).name) + "_i"))];
            Some(self.phrases.fill(
                "{0} is the number of values {1} on their line",
                [count(series)?, values],
            ))
        });
        sentences.collect()
    }

    fn start(&self, action: &Action) -> Vec<Inline> {
        let (start, model) = (&action.then[0], self.spec.model());
        let name = name_tex(&model.states[start.state.0].name);
        let (phrase, tex) = match (&start.value, model.states[start.state.0].kind) {
            (Some(value), _) => ("At first, {0}", format!("{name} = {}", self.term(value))),
            (None, StateKind::Multiset) => ("At first, the multiset {0} is empty", name),
            (None, _) => ("At first, the set {0} is empty", name),
        };
        let sentence = self.phrases.fill(phrase, [vec![math(&tex)]]);
        match action.series {
            SeriesId::ROOT => sentence,
            _ => self.phrases.fill("{0}, in each block", [sentence]),
        }
    }

    fn change(&self, change: &Assignment) -> Vec<Inline> {
        let state = &self.spec.model().states[change.state.0];
        let name = vec![math(&name_tex(&state.name))];
        let Some(value) = &change.value else {
            return self.phrases.fill("{0} is empty", [name]);
        };
        let phrase = match (state.kind, change.sign) {
            (_, Sign::Becomes) => "{0} becomes {1}",
            (StateKind::Number, Sign::Gains) => "{0} increases by {1}",
            (StateKind::Number, Sign::Loses) => "{0} decreases by {1}",
            (_, Sign::Gains) => "{1} is added to {0}",
            (_, Sign::Loses) => "{1} is removed from {0}",
        };
        self.phrases
            .fill(phrase, [name, vec![math(&self.term(value))]])
    }
}
