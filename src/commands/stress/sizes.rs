//! The sizes of input that a search covered, and those that it did not.

use cairn_problem::Diagnostic;
use cairn_strength::{Stress, Tally};
use serde_json::{Value, json};

use crate::render::Align::{Left, Right};
use crate::render::{Table, style};

fn label(bytes: u64) -> String {
    let unit = bytes.ilog(1000).min(3);
    format!(
        "{} {}",
        bytes / 1000_u64.pow(unit),
        ["B", "kB", "MB", "GB"][unit as usize]
    )
}

pub fn table(tally: &Tally) -> String {
    let mut table = Table::new(&[Left, Right]);
    let sizes: Vec<_> = tally.sizes().collect();
    let row = |name: &str, cells: &mut dyn Iterator<Item = String>| {
        Vec::from_iter([style::dim(format!("  {name}"))].into_iter().chain(cells))
    };
    table.row(row(
        "up to",
        &mut sizes.iter().map(|it| style::dim(label(it.0))),
    ));
    table.row(row(
        "tried",
        &mut sizes.iter().map(|it| it.1.tried.to_string()),
    ));
    let total = tally.total();
    if total.invalid > 0 {
        table.row(row(
            "refused",
            &mut sizes.iter().map(|it| it.1.invalid.to_string()),
        ));
    }
    if total.unanswered > 0 {
        table.row(row(
            "unanswered",
            &mut sizes.iter().map(|it| it.1.unanswered.to_string()),
        ));
    }
    table.to_string()
}

pub fn json(tally: &Tally) -> Value {
    Value::from_iter(tally.sizes().map(|(bytes, it)| {
        json!({
            "up_to_bytes": bytes,
            "tried": it.tried,
            "refused": it.invalid,
            "unanswered": it.unanswered,
            "covered": it.is_covered(),
        })
    }))
}

/// Why finding no failure says little, if it does.
pub fn doubt(stress: &Stress) -> Option<Diagnostic> {
    let (tally, total) = (&stress.tally, stress.tally.total());
    if stress.is_exhaustive {
        return None;
    }
    let (cause, help) = if !tally.misses_most_sizes() {
        let early = Diagnostic::usage("the time ran out before any input of full size was tried");
        return (!stress.has_seen_all_sizes).then(|| early.help("give it more --time"));
    } else if total.invalid >= total.unanswered {
        let help =
            "say what it demands in `constraints` or with --where, or add a `repair` program";
        ("the validator refused nearly all inputs", help)
    } else {
        let help = "say with --where which inputs it can do, or use the reference";
        ("the other solution gave up on nearly all inputs", help)
    };
    let untried = tally.sizes().filter(|it| !it.1.is_covered());
    let untried = Vec::from_iter(untried.map(|it| label(it.0))).join(", ");
    let message = format!("most sizes were left untried: {cause} of up to {untried}");
    Some(Diagnostic::usage(message).help(help))
}
