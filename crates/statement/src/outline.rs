//! Splits a statement into sections, and puts the generated ones in their places.

use cairn_problem::Diagnostic;

use super::document::{Block, Inline, Role, Section, plain_text};
use super::phrases::Phrases;

/// What an editorial is called in languages that Cairn has no phrases in.
const OTHER_EDITORIALS: [&str; 20] = [
    "розбір",
    "розв'язання",
    "анализ",
    "題解",
    "lời giải",
    "çözüm",
    "oplossing",
    "pembahasan",
    "soluție",
    "rješenje",
    "rešenje",
    "řešení",
    "riešenie",
    "megoldás",
    "løsning",
    "ratkaisu",
    "λύση",
    "פתרון",
    "الحل",
    "راه حل",
];

/// Tells what a heading means, in any language.
pub(super) struct Headings(pub Vec<(&'static str, Phrases)>);

impl Headings {
    fn role_of(&self, title: &[Inline]) -> Role {
        let text = key(title);
        // `Solution (jury only)` is still the solution.
        let stem = text
            .split(['(', '（', '[', '【', ':', '：'])
            .next()
            .unwrap_or_default()
            .trim();
        let role = |text: &str| self.0.iter().find_map(|(_, phrases)| phrases.role_of(text));
        // Showing an editorial by mistake is the costly error, so this one is matched loosely.
        let is_editorial = says_editorial(&text)
            || role(stem) == Some(Role::Editorial)
            || OTHER_EDITORIALS.contains(&stem);
        role(&text).unwrap_or(if is_editorial {
            Role::Editorial
        } else {
            Role::Other
        })
    }

    /// The language that has most of the text's headings; English if none has more.
    pub fn language_of(&self, blocks: &[Block]) -> &'static str {
        let titles: Vec<_> = blocks
            .iter()
            .filter_map(|block| match block {
                Block::Heading(_, title) => Some(key(title)),
                _ => None,
            })
            .collect();
        let count = |phrases: &Phrases| {
            titles
                .iter()
                .filter(|it| phrases.role_of(it).is_some())
                .count()
        };
        let best = self
            .0
            .iter()
            .rev()
            .max_by_key(|(_, phrases)| count(phrases));
        best.map_or("en", |(language, _)| language)
    }

    /// Takes the title from the start of a statement.
    pub fn take_title(&self, blocks: &mut Vec<Block>, name: &str) -> Option<String> {
        let Some(Block::Heading(1, title)) = blocks.first() else {
            return None;
        };
        let text = plain_text(title).trim().to_owned();
        if self.role_of(title) != Role::Other && !text.eq_ignore_ascii_case(name) {
            return None;
        }
        blocks.remove(0);
        (!text.is_empty()).then_some(text)
    }
}

fn key(title: &[Inline]) -> String {
    let text = plain_text(title).to_lowercase().replace('’', "'");
    text.trim()
        .trim_end_matches([':', '.', '：', '。', ' '])
        .to_owned()
}

fn says_editorial(title: &str) -> bool {
    title.to_lowercase().contains("editorial")
}

/// A heading such as `Solution` might have been meant for contestants, so its loss is not silent.
pub(super) fn withheld_warning(withheld: &Section, file: &str) -> Option<Diagnostic> {
    let title = plain_text(&withheld.title);
    let message = format!("the section \"{title}\" of {file} is kept from contestants");
    let help = "move it to editorial.md if it is the editorial, or else give it another heading";
    (!says_editorial(&title)).then(|| Diagnostic::usage(message).help(help))
}

pub(super) fn sections(blocks: Vec<Block>, headings: &Headings) -> Vec<Section> {
    let mut sections = Vec::new();
    let mut current = Section {
        role: Role::Legend,
        title: Vec::new(),
        blocks: Vec::new(),
    };
    let mut current_level = u8::MAX;
    for block in blocks {
        let Block::Heading(level, title) = block else {
            current.blocks.push(block);
            continue;
        };
        let role = headings.role_of(&title);
        let stands_out = match current.role {
            Role::Editorial => false,
            Role::Legend | Role::Other => role != Role::Other,
            _ => role == Role::Editorial,
        };
        if level <= current_level || stands_out {
            let blocks = Vec::new();
            sections.push(std::mem::replace(
                &mut current,
                Section {
                    role,
                    title,
                    blocks,
                },
            ));
            current_level = level;
        } else {
            current.blocks.push(Block::Heading(level, title));
        }
    }
    sections.push(current);
    sections
}

/// The blocks of the section with that role, which is made if the setter wrote none.
pub(super) fn section<'s>(
    sections: &'s mut Vec<Section>,
    role: Role,
    phrases: &Phrases,
) -> &'s mut Vec<Block> {
    if let Some(place) = sections.iter().position(|section| section.role == role) {
        return &mut sections[place].blocks;
    }
    let earlier = |section: &Section| section.role != Role::Other && section.role < role;
    let after = sections
        .iter()
        .rposition(earlier)
        .map_or(0, |last| last + 1);
    // What is generated follows the headings that have no role.
    let unknown = sections[after..]
        .iter()
        .take_while(|section| section.role == Role::Other);
    let place = after + unknown.count();
    let (title, blocks) = (vec![Inline::text(phrases.heading(role))], Vec::new());
    sections.insert(
        place,
        Section {
            role,
            title,
            blocks,
        },
    );
    &mut sections[place].blocks
}
