//! `cairn man`: one manual page for all commands, made from their help.

use std::io;

use cairn_problem::Diagnostic;
use clap::{Command, CommandFactory};
use clap_mangen::Man;
use clap_mangen::roff::{Roff, roman};
use serde_json::json;

use crate::app::App;
use crate::cli::Cli;
use crate::outcome::{Outcome, Status};

/// Print the manual page
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cairn man | man -l -
  cairn man > ~/.local/share/man/man1/cairn.1")]
pub struct Args {}

pub fn run(_: Args, _: &App) -> Result<Outcome, Diagnostic> {
    let page = page(&Cli::command()).map_err(Diagnostic::judge)?;
    let json = json!({ "page": page });
    Ok(Outcome::new(Status::Ok, page, json))
}

fn page(cairn: &Command) -> io::Result<String> {
    let mut page = Vec::new();
    let man = Man::new(cairn.clone().disable_help_subcommand(true));
    man.render_title(&mut page)?;
    man.render_name_section(&mut page)?;
    man.render_synopsis_section(&mut page)?;
    man.render_options_section(&mut page)?;
    let overview = cairn.get_after_help().map(ToString::to_string);
    section("OVERVIEW", &overview.unwrap_or_default()).to_writer(&mut page)?;
    for command in cairn.get_subcommands() {
        let name = format!("cairn {}", command.get_name());
        let help = command
            .clone()
            .bin_name(&name)
            .term_width(72)
            .render_long_help();
        section(&name.to_uppercase(), &help.to_string()).to_writer(&mut page)?;
    }
    Ok(String::from_utf8_lossy(&page).into_owned())
}

/// A section that keeps the lines of `text` as they are.
fn section(title: &str, text: &str) -> Roff {
    let mut roff = Roff::new();
    roff.control("SH", [title]).control("nf", []);
    for line in text.lines() {
        roff.text([roman(line)]);
    }
    roff.control("fi", []);
    roff
}
