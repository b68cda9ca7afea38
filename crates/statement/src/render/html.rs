//! A statement or a booklet as one self-contained page.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::is_wide;
use crate::document::{Block, Inline, Speaker, Style, Table, is_figure};
use crate::{Booklet, Statement};

/// Lets the page neither run nor fetch anything.
const POLICY: &str = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";

pub(crate) fn statement(statement: &Statement) -> String {
    page(
        &statement.title,
        html! { article { (problem(&statement.title, statement)) } },
    )
}

pub(crate) fn booklet(booklet: &Booklet) -> String {
    let problems = || booklet.problems.iter().enumerate();
    let body = html! {
        header {
            h1 { (booklet.name) }
            table {
                tr { th {} th { "Problem" } th { "Time limit" } th { "Memory limit" } }
                @for (index, (label, statement)) in problems() {
                    tr {
                        td { (label) }
                        td { a href={ "#problem-" (index + 1) } { (statement.title) } }
                        td { (statement.time_limit()) }
                        td { (statement.limits.memory) }
                    }
                }
            }
        }
        @for (index, (label, statement)) in problems() {
            article id={ "problem-" (index + 1) } {
                (problem(&format!("{label}. {}", statement.title), statement))
            }
        }
    };
    page(&booklet.name, body)
}

fn page(title: &str, body: Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                title { (title) }
                style { (PreEscaped(include_str!("statement.css"))) }
            }
            body { (body) }
        }
    };
    page.into_string() + "\n"
}

fn problem(heading: &str, statement: &Statement) -> Markup {
    html! {
        h1 { (heading) }
        p.limits { (statement.limits_line()) }
        @for section in &statement.sections {
            @if !section.title.is_empty() { h2 { (inlines(&section.title)) } }
            (blocks(&section.blocks))
        }
    }
}

fn blocks(blocks: &[Block]) -> Markup {
    html! { @for each in blocks { (block(each)) "\n" } }
}

fn block(block: &Block) -> Markup {
    match block {
        Block::Paragraph(body) => {
            html! { p class=[is_figure(body).then_some("center")] { (inlines(body)) } }
        }
        Block::Heading(_, title) => html! { h3 { (inlines(title)) } },
        Block::Code(code) => verbatim(code),
        Block::Quote(body) => html! { blockquote { (blocks(body)) } },
        Block::List {
            first_number,
            items,
        } => {
            let items = html! { @for item in items { li { (blocks(item)) } } };
            match first_number {
                Some(first) => html! { ol start=(first) { (items) } },
                None => html! { ul { (items) } },
            }
        }
        Block::Table(content) => table(content),
        Block::Rule => html! { hr; },
        Block::Sample {
            number,
            input,
            output,
        } => html! {
            div.sample.wide[is_wide(input, output)] {
                div { h3 { "Sample input " (number) } (verbatim(input)) }
                div { h3 { "Sample output " (number) } (verbatim(output)) }
            }
        },
        Block::Dialogue { number, turns } => html! {
            div.dialogue {
                h3 { "Sample " (number) ": you read" }
                h3.solution { "You write" }
                @for (speaker, text) in turns {
                    div class=(if *speaker == Speaker::Judge { "judge" } else { "solution" }) { (verbatim(text)) }
                }
            }
        },
    }
}

/// The `code` element keeps a first line break, which a browser drops straight after `<pre>`.
fn verbatim(text: &str) -> Markup {
    html! { pre { code { (text) "\n" } } }
}

fn table(table: &Table) -> Markup {
    html! {
        table {
            tr {
                @for (cell, align) in table.head.iter().zip(&table.columns) {
                    th class=(align.name()) { (inlines(cell)) }
                }
            }
            @for row in &table.rows {
                tr {
                    @for (cell, align) in row.iter().zip(&table.columns) {
                        td class=(align.name()) { (inlines(cell)) }
                    }
                }
            }
        }
    }
}

fn inlines(inlines: &[Inline]) -> Markup {
    html! { @for each in inlines { (inline(each)) } }
}

fn inline(inline: &Inline) -> Markup {
    match inline {
        Inline::Text(text) => html! { (text) },
        Inline::Code(text) => html! { code { (text) } },
        Inline::Math(formula) => formula.mathml(false),
        Inline::DisplayMath(formula) => formula.mathml(true),
        Inline::Styled(Style::Emphasis, body) => html! { em { (inlines(body)) } },
        Inline::Styled(Style::Strong, body) => html! { strong { (inlines(body)) } },
        Inline::Styled(Style::Struck, body) => html! { s { (inlines(body)) } },
        Inline::Link { url, body } => html! { a href=(url) { (inlines(body)) } },
        Inline::Image { image, description } => html! {
            img alt=(description) src={ "data:" (image.media_type) ";base64," (STANDARD.encode(&image.bytes)) };
        },
        Inline::Break => html! { br; },
    }
}
