//! An audit for the terminal.

use cairn_strength::{Audit, Counterexample, Edit, Mutated};

use super::wording::{self, short};
use crate::render::Align::{Left, Right};
use crate::render::{Table, count, counterexample, excerpt, size, style};

/// An input or an output is shown on one line, of at most this many of its own.
const JOINED_LINES: usize = 8;
const WIDTH: usize = 100;

pub fn of(audit: &Audit, is_verbose: bool, width: usize) -> String {
    let mut sections = vec![
        section("Bounds", &bounds(audit)),
        section("Answers", &answers(audit)),
        section("Wrong solutions", &wrong_solutions(audit)),
        section("Branches", &branches(audit, width.saturating_sub(2))),
        section("Mutants", &mutants(audit)),
    ];
    for solution in &audit.mutated {
        sections.extend(findings(solution, is_verbose));
    }
    sections.retain(|it| !it.is_empty());
    sections.push(conclusion(audit));
    sections.join("\n")
}

fn section(title: &str, body: &str) -> String {
    let lines: String = body.lines().map(|line| format!("  {line}\n")).collect();
    match body {
        "" => String::new(),
        _ => format!("{}\n{lines}", style::bold(title)),
    }
}

/// Line ends become ` / `.
fn on_one_line(text: &str) -> String {
    let line = text.lines().collect::<Vec<_>>().join(" / ");
    match line.char_indices().nth(WIDTH) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line,
    }
}

fn bounds(audit: &Audit) -> String {
    let mut table = Table::new(&[Left]);
    let unreached: Vec<_> = audit.bounds.iter().filter(|it| it.tests == 0).collect();
    for bound in &unreached {
        let colour = if bound.is_gap { style::bad } else { style::dim };
        table.row([wording::bound(bound), colour(wording::reached(bound))]);
    }
    match audit.bounds.len() {
        0 => String::new(),
        all => format!("{} of {all} reached\n{table}", all - unreached.len()),
    }
}

fn answers(audit: &Audit) -> String {
    let mut table = Table::new(&[Left]);
    for column in &audit.spread.columns {
        table.row([column.label(), wording::spread(column)]);
    }
    let mut text = table.to_string();
    for missing in &audit.missing_answers {
        let colour = if missing.is_gap {
            style::bad
        } else {
            style::warn
        };
        let input = input_in_short(&missing.input);
        text += &format!(
            "{}, though it is for {input}\n",
            colour(wording::missing_answer(missing))
        );
    }
    text
}

fn input_in_short(input: &[u8]) -> String {
    match input.len() {
        ..=WIDTH => on_one_line(&excerpt(input, JOINED_LINES)),
        bytes => format!("an input of {}", size(bytes as u64)),
    }
}

fn branches(audit: &Audit, width: usize) -> String {
    let mut table = Table::new(&[Left]).within(width);
    let mut unreached = String::new();
    for solution in &audit.branches {
        let name = short(&solution.name);
        table.row([name, &wording::lines(solution), &wording::work(solution)]);
        for branch in &solution.unreached {
            let place = style::warn(format!("no test reaches {name}:{}", branch.line));
            let code = on_one_line(&branch.code.replace(char::is_control, " "));
            unreached += &format!(
                "{place}  {code}\n{}",
                counterexample::block("input", &input_in_short(&branch.input))
            );
        }
    }
    table.to_string() + &unreached
}

fn wrong_solutions(audit: &Audit) -> String {
    let mut table = Table::new(&[Left]);
    for wrong in &audit.wrong_solutions {
        let state = match wrong.hangs_on() {
            Some(test) => style::warn(format!("hangs on {test} alone")),
            None if wrong.passes() => style::bad("passes every test"),
            None => continue,
        };
        table.row([short(&wrong.name), &state]);
    }
    match audit.wrong_solutions.len() {
        0 => String::new(),
        all => format!(
            "{} of {all} caught\n{table}",
            all - audit.passing_wrong_solutions()
        ),
    }
}

fn mutants(audit: &Audit) -> String {
    if audit.mutated.is_empty() {
        return String::new();
    }
    let header = ["", "caught", "missed", "undistinguished"];
    let mut table = Table::new(&[Left, Right, Right, Right, Left]).header(header);
    for solution in &audit.mutated {
        table.row([
            short(&solution.name).to_owned(),
            solution.caught.to_string(),
            match solution.missed.len() {
                0 => "0".to_owned(),
                missed => style::bad(missed),
            },
            solution.undistinguished.len().to_string(),
            match solution.left_out {
                0 => String::new(),
                more => style::dim(format!("{more} more not tried")),
            },
        ]);
    }
    table.to_string()
}

fn findings(solution: &Mutated, is_verbose: bool) -> Vec<String> {
    let name = &solution.name;
    let flaw = solution.flaw.iter().map(|example| {
        let heading = format!(
            "{} {} fails on a valid input",
            style::bad("wrong"),
            short(name)
        );
        format!("{heading}\n{}", proof(example))
    });
    let missed = solution
        .missed
        .iter()
        .map(|missed| change(&style::bad("missed"), name, &missed.edit) + &proof(&missed.example));
    let undistinguished = solution.undistinguished.iter().filter(|_| is_verbose);
    let undistinguished =
        undistinguished.map(|it| change(&style::dim("undistinguished"), name, it));
    flaw.chain(missed).chain(undistinguished).collect()
}

fn change(fate: &str, solution: &str, edit: &Edit) -> String {
    let [before, after] = [&edit.before, &edit.after].map(|it| it.replace(char::is_control, " "));
    let (before, after) = (
        style::bad(format!("- {before}")),
        style::good(format!("+ {after}")),
    );
    format!(
        "{fate} {}\n  {before}\n  {after}\n",
        wording::edit(solution, edit)
    )
}

fn proof(example: &Counterexample) -> String {
    let mut parts = counterexample::outcome_parts(example, JOINED_LINES);
    if example.input.len() > WIDTH {
        let whole = size(example.input.len() as u64);
        parts[0].1.insert_str(0, &format!("({whole}) "));
    }
    let line = |(label, text): &(&str, String)| counterexample::block(label, &on_one_line(text));
    parts.iter().map(line).collect()
}

fn conclusion(audit: &Audit) -> String {
    let search = match audit.searched {
        Some(inputs) => format!("{} tried beyond the tests", count(inputs, "input")),
        None => wording::WITHOUT_SEARCH.to_owned(),
    };
    let notes: String = wording::omissions(audit)
        .into_iter()
        .map(style::warn)
        .chain([style::dim(search)])
        .map(|it| it + "\n")
        .collect();
    let summary = wording::summary(audit);
    match audit.has_gaps() {
        false => format!("{notes}{}\n", style::good(summary)),
        true if audit.searched.is_none() => format!("{notes}{}\n", style::bad(summary)),
        true => format!(
            "{notes}{}\n`cairn harden` adds tests that close them\n",
            style::bad(summary)
        ),
    }
}
