//! Finds the constraints that have one meaning here, but were probably written with another in mind.

mod dots;
mod spellings;
mod vacuous;

use crate::lower::Scope;
use crate::syntax::{Condition, Term};
use crate::{Fragment, Rule, Span, Spec, SpecError};

#[derive(Clone, Debug)]
pub struct Doubt {
    pub error: SpecError,
    /// Nobody means it as it is read. Otherwise the reading is only one of two.
    pub is_mistake: bool,
}

struct Reader<'a> {
    spec: &'a Spec,
    scope: Scope<'a>,
    fragments: &'a [Fragment],
    found: Vec<Doubt>,
}

impl Spec {
    /// The doubts about those of its layout and its constraints that are among the fragments.
    pub fn doubts(&self, fragments: &[Fragment]) -> Vec<Doubt> {
        let scope = Scope::new(self.model(), self.constants());
        let mut reader = Reader {
            spec: self,
            scope,
            fragments,
            found: Vec::new(),
        };
        for series in &self.model().series[1..] {
            reader.dots_in(series.span, true);
        }
        let actions = self.model().actions.iter();
        let of_layout = actions.filter_map(|action| Some((action.when.as_ref()?, action.span)));
        for (condition, span) in self
            .conditions()
            .iter()
            .map(|it| (&it.0, it.1))
            .chain(of_layout)
        {
            if reader.source(span).is_empty() {
                continue;
            }
            for part in condition.parts() {
                reader.dots(part);
                reader.joined_chains(part);
                reader.fractions(part);
                reader.subscripts(part);
            }
            let is_own = |rule: &&Rule| {
                rule.span.fragment == span.fragment
                    && span.start <= rule.span.start
                    && rule.span.end <= span.end
            };
            let has_index = condition
                .all_terms()
                .iter()
                .any(|term| term.name().is_some() && !term.arguments().is_empty());
            if has_index || matches!(condition, Condition::If(..)) {
                self.rules()
                    .iter()
                    .filter(is_own)
                    .for_each(|rule| reader.never_applying(rule));
            }
        }
        reader.found
    }
}

impl<'a> Reader<'a> {
    /// Empty for a span in another fragment.
    fn source(&self, span: Span) -> &'a str {
        let fragment = self
            .fragments
            .iter()
            .find(|fragment| fragment.id == span.fragment);
        fragment
            .and_then(|it| it.text.get(span.start..span.end))
            .unwrap_or_default()
    }

    fn has_variable(&self, term: &Term) -> bool {
        term.contains(&|part| {
            part.name()
                .is_some_and(|name| self.scope.named(name).is_some())
        })
    }

    fn note(&mut self, error: SpecError, is_mistake: bool) {
        if self
            .found
            .iter()
            .all(|known| known.error.labels[0].span != error.labels[0].span)
        {
            self.found.push(Doubt { error, is_mistake });
        }
    }
}
