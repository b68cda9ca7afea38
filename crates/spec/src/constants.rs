//! Named numbers that every expression may use.

use crate::lower::Scope;
use crate::{Fragment, Model, Number, Span, SpecError, layout};

#[derive(Clone, Debug, Default)]
pub struct Constants {
    entries: Vec<(String, Number, Span, Fragment)>,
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
        self.entries
            .push((name.text.clone(), number, name.span(), value.clone()));
        Ok(())
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, Number)> {
        self.entries
            .iter()
            .map(|(name, number, ..)| (name.as_str(), *number))
    }

    pub fn get(&self, name: &str) -> Option<Number> {
        self.iter()
            .find(|entry| entry.0 == name)
            .map(|entry| entry.1)
    }

    /// The expression that defines it.
    pub(crate) fn written(&self, name: &str) -> Option<&Fragment> {
        self.entries
            .iter()
            .find(|entry| entry.0 == name)
            .map(|entry| &entry.3)
    }

    pub(crate) fn span_of(&self, name: &str) -> Option<Span> {
        self.entries
            .iter()
            .find(|entry| entry.0 == name)
            .map(|entry| entry.2)
    }
}
