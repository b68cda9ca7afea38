//! The few styles in use, named for what they mean.

use std::fmt::Display;

use anstyle::{AnsiColor, Style};

fn styled(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

pub fn good(text: impl Display) -> String {
    styled(AnsiColor::Green.on_default(), text)
}

pub fn bad(text: impl Display) -> String {
    styled(AnsiColor::Red.on_default().bold(), text)
}

pub fn warn(text: impl Display) -> String {
    styled(AnsiColor::Yellow.on_default(), text)
}

pub fn dim(text: impl Display) -> String {
    styled(Style::new().dimmed(), text)
}

pub fn bold(text: impl Display) -> String {
    styled(Style::new().bold(), text)
}
