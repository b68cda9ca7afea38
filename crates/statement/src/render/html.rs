//! A statement or a booklet as one self-contained page.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::is_wide;
use crate::document::{Block, Inline, Speaker, Style, Table, is_figure};
use crate::image::TEXT_WIDTH;
use crate::{Appearance, Booklet, Image, Statement};

/// Lets the page neither run nor fetch anything.
const POLICY: &str = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";

pub(crate) fn statement(statement: &Statement) -> String {
    let body = html! { (masthead(&statement.appearance)) article { (problem(&statement.title, statement)) } };
    page(&statement.title, &statement.language, body)
}

pub(crate) fn booklet(booklet: &Booklet) -> String {
    let (language, heads) = booklet.cover();
    let problems = || booklet.problems.iter().enumerate();
    let body = html! {
        header {
            (masthead(&booklet.appearance))
            h1 { (booklet.name) }
            table {
                tr { th {} @for head in &heads { th { (head) } } }
                @for (index, (label, statement)) in problems() {
                    tr {
                        td { (label) }
                        td { a href={ "#problem-" (index + 1) } { (statement.title) } }
                        @for limit in &statement.limits { td { (limit) } }
                    }
                }
            }
        }
        @for (index, (label, statement)) in problems() {
            article id={ "problem-" (index + 1) } lang=(statement.language) {
                (problem(&format!("{label}. {}", statement.title), statement))
            }
        }
    };
    page(&booklet.name, language, body)
}

fn masthead(appearance: &Appearance) -> Markup {
    html! {
        @if let Some(logo) = &appearance.logo { p.center { img.logo alt="" src=(address(logo)); } }
        @if let Some(date) = &appearance.date { p.center { (date) } }
    }
}

fn address(image: &Image) -> String {
    format!(
        "data:{};base64,{}",
        image.media_type,
        STANDARD.encode(&image.bytes)
    )
}

fn page(title: &str, language: &str, body: Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang=(language) {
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
        p.limits { (statement.limits_line) }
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
            captions,
            input,
            output,
        } => html! {
            div.sample.wide[is_wide(input, output)] {
                div { h3 { (captions[0]) } (verbatim(input)) }
                div { h3 { (captions[1]) } (verbatim(output)) }
            }
        },
        Block::Dialogue { captions, turns } => html! {
            div.dialogue {
                h3 { (captions[0]) }
                h3.solution { (captions[1]) }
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
            img alt=(description) src=(address(image))
                style=[image.width.map(|share| format!("width: {:.0}px", share * TEXT_WIDTH))];
        },
        Inline::Break => html! { br; },
    }
}
