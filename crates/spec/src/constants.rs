//! Named numbers that every expression may use.

use crate::lower::Scope;
use crate::{Fragment, Model, Number, Span, SpecError, layout};

#[derive(Clone, Debug, Default)]
pub struct Constants {
    entries: Vec<(String, Number, Span)>,
}

impl Constants {
    /// Defines a constant by an expression, which may use those defined before it.
    pub fn define(&mut self, name: &Fragment, value: &Fragment) -> Result<(), SpecError> {
        layout::check_name(&name.text, name.span())?;
        if let Some(earlier) = self.span_of(&name.text) {
            return Err(
                SpecError::at(name.span(), format!("`{}` is defined twice", name.text))
                    .label(earlier, "first here"),
            );
        }
        let model = Model::empty();
        let scope = Scope::new(&model, self);
        let term = crate::syntax::parse_term(&value.text, value.span(), &scope)?;
        let number = scope.constant(&term)?;
        self.entries.push((name.text.clone(), number, name.span()));
        Ok(())
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, Number)> {
        self.entries
            .iter()
            .map(|(name, number, _)| (name.as_str(), *number))
    }

    pub fn get(&self, name: &str) -> Option<Number> {
        self.iter()
            .find(|entry| entry.0 == name)
            .map(|entry| entry.1)
    }

    pub(crate) fn span_of(&self, name: &str) -> Option<Span> {
        self.entries
            .iter()
            .find(|entry| entry.0 == name)
            .map(|entry| entry.2)
    }
}
