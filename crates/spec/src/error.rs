//! Pieces of source text, and the errors that point into them or into an input.

/// One string of the problem's description. The caller maps `id` back to a place in its file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fragment {
    pub id: usize,
    pub text: String,
}

impl Fragment {
    pub fn new(id: usize, text: impl Into<String>) -> Self {
        let text = text.into();
        Self { id, text }
    }

    /// The whole of this fragment.
    pub fn span(&self) -> Span {
        Span {
            fragment: self.id,
            start: 0,
            end: self.text.len(),
        }
    }
}

/// A range of bytes in a [`Fragment`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub fragment: usize,
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub(crate) fn to(self, other: Span) -> Span {
        Span {
            start: self.start.min(other.start),
            end: self.end.max(other.end),
            ..self
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    pub span: Span,
    pub text: String,
}

/// A fault in the description of the input. The first label is the primary one.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct SpecError {
    pub message: String,
    pub labels: Vec<Label>,
    pub help: Option<String>,
}

impl SpecError {
    pub fn new(message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            labels: Vec::new(),
            help: None,
        }
    }

    pub fn at(span: Span, message: impl Into<String>) -> Self {
        Self::new(message).label(span, "")
    }

    #[must_use]
    pub fn label(mut self, span: Span, text: impl Into<String>) -> Self {
        self.labels.push(Label {
            span,
            text: text.into(),
        });
        self
    }

    #[must_use]
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// Suggests the known word nearest to `word`, or else gives `otherwise` as the help.
    #[must_use]
    pub fn suggest<'a>(
        self,
        word: &str,
        known: impl IntoIterator<Item = &'a str>,
        otherwise: impl Into<String>,
    ) -> Self {
        let lower = word.to_lowercase();
        let nearest = known
            .into_iter()
            .map(|name| {
                (
                    strsim::damerau_levenshtein(&lower, &name.to_lowercase()),
                    name,
                )
            })
            .filter(|&(distance, _)| distance <= word.len() / 3)
            .min();
        match nearest {
            Some((_, name)) => self.help(format!("did you mean `{name}`?")),
            None => self.help(otherwise),
        }
    }
}

/// Why a text is not a valid input. Lines and columns count from 1, columns in bytes.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}, column {column}: {message}")]
pub struct InputError {
    pub line: usize,
    pub column: usize,
    pub offset: usize,
    pub message: String,
    /// The constraint that is broken, unless the fault is one of format.
    pub constraint: Option<Span>,
}

impl InputError {
    pub(crate) fn at(text: &[u8], offset: usize, message: String) -> Self {
        let before = &text[..offset];
        let line_start = memchr::memrchr(b'\n', before).map_or(0, |end| end + 1);
        Self {
            line: memchr::memchr_iter(b'\n', before).count() + 1,
            column: offset - line_start + 1,
            offset,
            message,
            constraint: None,
        }
    }
}
