//! Splits a statement into sections, and puts the generated ones in their places.

use cairn_problem::Diagnostic;

use super::document::{Block, Inline, Role, Section, plain_text};

/// The headings that mean something. The first of each is the one that Cairn writes.
const HEADINGS: [(Role, &[&str]); 8] = [
    (
        Role::Input,
        &["Input", "Input format", "Input specification"],
    ),
    (
        Role::Output,
        &["Output", "Output format", "Output specification"],
    ),
    (Role::Interaction, &["Interaction", "Interaction protocol"]),
    (Role::Constraints, &["Constraints", "Limits"]),
    (Role::Scoring, &["Scoring", "Subtasks"]),
    (Role::Samples, &["Samples", "Sample", "Examples", "Example"]),
    (
        Role::Notes,
        &[
            "Notes",
            "Note",
            "Explanation",
            "Explanations",
            "Sample explanation",
        ],
    ),
    (
        Role::Editorial,
        &["Editorial", "Solution", "Tutorial", "Analysis"],
    ),
];

fn role_of(title: &[Inline]) -> Role {
    let text = plain_text(title);
    let text = text.trim().trim_end_matches([':', '.']);
    let mut known = HEADINGS.iter();
    let found = known.find(|(_, names)| names.iter().any(|name| name.eq_ignore_ascii_case(text)));
    match found {
        Some(&(role, _)) => role,
        // Showing an editorial by mistake is the costly error, so this one is matched loosely.
        None if says_editorial(text) => Role::Editorial,
        None => Role::Other,
    }
}

fn says_editorial(title: &str) -> bool {
    title.to_lowercase().contains("editorial")
}

/// A heading such as `Solution` might have been meant for contestants, so its loss is not silent.
pub(super) fn withheld_warning(withheld: &Section) -> Option<Diagnostic> {
    let title = plain_text(&withheld.title);
    let message = format!("the section \"{title}\" of statement.md is kept from contestants");
    let help = "call it `Editorial` if it is one, or else give it another heading";
    (!says_editorial(&title)).then(|| Diagnostic::usage(message).help(help))
}

pub(super) fn sections(mut blocks: Vec<Block>, name: &str) -> Vec<Section> {
    // The title is the problem's name.
    if let Some(Block::Heading(1, title)) = blocks.first()
        && (role_of(title) == Role::Other || plain_text(title).eq_ignore_ascii_case(name))
    {
        blocks.remove(0);
    }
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
        let role = role_of(&title);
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

/// Puts `blocks` first in the section with that role, which is made if the setter wrote none.
pub(super) fn add(sections: &mut Vec<Section>, role: Role, blocks: Vec<Block>) {
    if blocks.is_empty() {
        return;
    }
    if let Some(section) = sections.iter_mut().find(|section| section.role == role) {
        section.blocks.splice(0..0, blocks);
        return;
    }
    let earlier = |section: &Section| section.role != Role::Other && section.role < role;
    let after = sections
        .iter()
        .rposition(earlier)
        .map_or(0, |last| last + 1);
    // Headings in another language have no role; what is generated follows them.
    let unknown = sections[after..]
        .iter()
        .take_while(|section| section.role == Role::Other);
    let place = after + unknown.count();
    let headings = HEADINGS.iter().filter(|(named, _)| *named == role);
    let title = headings.map(|(_, names)| Inline::text(names[0])).collect();
    sections.insert(
        place,
        Section {
            role,
            title,
            blocks,
        },
    );
}
