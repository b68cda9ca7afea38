//! The tree from which every format is written.

use super::Image;
use super::math::Formula;

pub(super) struct Section {
    pub(super) role: Role,
    /// Empty for the legend.
    pub(super) title: Vec<Inline>,
    pub(super) blocks: Vec<Block>,
}

/// What a section is for, in the order in which sections usually come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Role {
    #[serde(skip)]
    Legend,
    #[serde(skip)]
    Other,
    Input,
    Output,
    Interaction,
    Constraints,
    Scoring,
    Samples,
    Notes,
    Editorial,
}

pub(super) enum Block {
    Paragraph(Vec<Inline>),
    /// With its level in the Markdown. Within a section, all levels look alike.
    Heading(u8, Vec<Inline>),
    Code(String),
    Quote(Vec<Block>),
    List {
        /// `None` for bullets.
        first_number: Option<u64>,
        items: Vec<Vec<Block>>,
    },
    Table(Table),
    Rule,
    Sample {
        captions: [String; 2],
        input: String,
        output: String,
    },
    /// A sample of an interactive problem.
    Dialogue {
        captions: [String; 2],
        turns: Vec<(Speaker, String)>,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Speaker {
    Judge,
    Solution,
}

pub(super) type Row = Vec<Vec<Inline>>;

pub(super) struct Table {
    pub(super) columns: Vec<Align>,
    pub(super) head: Row,
    pub(super) rows: Vec<Row>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Align {
    Left,
    Center,
    Right,
}

impl Align {
    /// As CSS and Typst both call it.
    pub(super) fn name(self) -> &'static str {
        match self {
            Align::Left => "left",
            Align::Center => "center",
            Align::Right => "right",
        }
    }
}

pub(super) enum Inline {
    Text(String),
    Code(String),
    Math(Formula),
    DisplayMath(Formula),
    Styled(Style, Vec<Inline>),
    Link { url: String, body: Vec<Inline> },
    Image { image: Image, description: String },
    Break,
}

#[derive(Clone, Copy)]
pub(super) enum Style {
    Emphasis,
    Strong,
    Struck,
}

impl Block {
    /// The outermost inlines of this block and of those within it.
    pub(super) fn inlines(&self) -> Vec<&Inline> {
        match self {
            Block::Paragraph(inlines) | Block::Heading(_, inlines) => inlines.iter().collect(),
            Block::Quote(blocks) => blocks.iter().flat_map(Block::inlines).collect(),
            Block::List { items, .. } => items.iter().flatten().flat_map(Block::inlines).collect(),
            Block::Table(table) => {
                let rows = table.rows.iter().chain([&table.head]);
                rows.flatten().flatten().collect()
            }
            Block::Code(_) | Block::Rule | Block::Sample { .. } | Block::Dialogue { .. } => vec![],
        }
    }
}

impl Inline {
    pub(super) fn text(text: impl Into<String>) -> Inline {
        Inline::Text(text.into())
    }

    pub(super) fn images(&self) -> Vec<&Image> {
        match self {
            Inline::Image { image, .. } => vec![image],
            Inline::Styled(_, body) | Inline::Link { body, .. } => {
                body.iter().flat_map(Inline::images).collect()
            }
            _ => vec![],
        }
    }
}

/// Whether a paragraph holds only images, and so is centred.
pub(super) fn is_figure(inlines: &[Inline]) -> bool {
    inlines.iter().all(|inline| match inline {
        Inline::Text(text) => text.trim().is_empty(),
        other => matches!(other, Inline::Image { .. }),
    })
}

/// The words alone, without styles.
pub(super) fn plain_text(inlines: &[Inline]) -> String {
    let words = inlines.iter().map(|inline| match inline {
        Inline::Text(text) | Inline::Code(text) => text.clone(),
        Inline::Image { description, .. } => description.clone(),
        Inline::Math(formula) | Inline::DisplayMath(formula) => formula.tex.clone(),
        Inline::Styled(_, body) | Inline::Link { body, .. } => plain_text(body),
        Inline::Break => " ".to_owned(),
    });
    words.collect()
}
