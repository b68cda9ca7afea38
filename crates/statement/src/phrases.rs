//! The words that Cairn adds to a statement. Each phrase is known by its English text.

use super::document::Inline;

pub(super) struct Phrases;

impl Phrases {
    pub fn text(&self, english: &str) -> String {
        english.to_owned()
    }

    /// The phrase, with `values` in place of `{0}`, `{1}` and so on.
    pub fn fill<const N: usize>(&self, english: &str, values: [Vec<Inline>; N]) -> Vec<Inline> {
        let (phrase, mut values) = (self.text(english), values);
        let mut inlines = Vec::new();
        for (index, piece) in phrase.split(['{', '}']).enumerate() {
            match piece.parse().ok().and_then(|at: usize| values.get_mut(at)) {
                Some(value) if index % 2 == 1 => inlines.append(value),
                _ => inlines.push(Inline::text(piece)),
            }
        }
        inlines
    }
}
