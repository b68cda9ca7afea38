//! Describes the irregular parts of a text by their ranges, so that other random values fill them.

use std::collections::{BTreeSet, HashSet};

use cairn_problem::recipe::{read_number, write_number};

use super::{MAX_RECIPE, escaped, exact, repeated};

/// A part that takes more than this to give exactly is described.
const MAX_EXACT: usize = MAX_RECIPE / 8;
/// A line of more tokens is a list, and not a record.
const MAX_COLUMNS: usize = 12;

pub(super) fn fit(text: &[u8]) -> Option<String> {
    let lines: Vec<_> = str::from_utf8(text).ok()?.split_inclusive('\n').collect();
    let width = |line: &str| line.split(' ').count();
    let (mut recipe, mut rest) = (String::new(), &lines[..]);
    while recipe.len() < MAX_RECIPE
        && let Some(first) = rest.first()
    {
        let alike = rest
            .iter()
            .take_while(|it| width(it) == width(first))
            .count();
        // The first line holds the sizes, and a few long lists each have a range of their own.
        let is_alone = rest.len() == lines.len()
            || (alike < 8 && (width(first) > MAX_COLUMNS || first.len() > MAX_EXACT));
        let group = rest.split_off(..if is_alone { 1 } else { alike })?;
        recipe += &exact::fit(group.concat().as_bytes(), MAX_EXACT).or_else(|| describe(group))?;
    }
    rest.is_empty().then_some(recipe)
}

/// Lines with as many tokens each.
fn describe(lines: &[&str]) -> Option<String> {
    let tokens: Vec<_> = lines
        .iter()
        .flat_map(|it| it.trim_end_matches('\n').split(' '))
        .collect();
    let width = tokens.len() / lines.len();
    let mut line = String::new();
    if width > MAX_COLUMNS {
        // The last token has no space after it, so it stands apart: it is the one that was there.
        let (last, others) = tokens.split_last()?;
        let listed = field(others, lines.len() == 1)?;
        if lines.len() == 1 && listed.contains("distinct") && !listed.contains("sorted") {
            return permutation(&tokens).or(Some(list(&listed, width, last)));
        }
        line = list(&listed, width, last);
    } else {
        for place in 0..width {
            let column: Vec<_> = tokens.iter().copied().skip(place).step_by(width).collect();
            line += &field(&column, true)?;
            line += if place + 1 == width {
                "\"\\n\"\n"
            } else {
                "\" \"\n"
            };
        }
    }
    let line = line.replace("\"\n\"", "");
    Some(if lines.len() == 1 {
        line
    } else {
        repeated(lines.len(), &line)
    })
}

fn list(field: &str, width: usize, last: &str) -> String {
    let last: String = last.bytes().map(escaped).collect();
    repeated(width - 1, &format!("{field}\" \"\n").replace("\"\n\"", ""))
        + &format!("\"{last}\\n\"\n")
}

/// With the greatest value last, the others can be drawn from a range that lacks it.
fn permutation(tokens: &[&str]) -> Option<String> {
    let mut tokens = tokens.to_vec();
    let greatest = (0..tokens.len()).max_by_key(|&it| read_number(tokens[it]))?;
    let last = tokens.remove(greatest);
    Some(list(&field(&tokens, true)?, tokens.len() + 1, last))
}

/// The lines of a recipe that give one of these tokens. `is_one_repeat` says whether all of them
/// come from the rounds of a single repeat, so that their order can be kept.
fn field(tokens: &[&str], is_one_repeat: bool) -> Option<String> {
    let numbers: Option<Vec<_>> = tokens.iter().map(|it| read_number(it)).collect();
    let Some(numbers) = numbers.filter(|all| all.iter().all(|it| it.1 == all[0].1)) else {
        if tokens.len() > 1 && tokens.iter().all(|it| *it == tokens[0]) {
            return Some(format!(
                "\"{}\"\n",
                tokens[0].bytes().map(escaped).collect::<String>()
            ));
        }
        let letters: BTreeSet<_> = tokens.iter().flat_map(|it| it.bytes()).collect();
        let length = tokens.iter().map(|it| it.len()).sum::<usize>() / tokens.len();
        let letter = format!(
            "\"{{[{}]}}\"\n",
            letters.into_iter().map(escaped).collect::<String>()
        );
        return Some(repeated(length, &letter));
    };
    let (values, places): (Vec<_>, _) = (numbers.iter().map(|it| it.0).collect(), numbers[0].1);
    let [first, least, greatest] = [values[0], *values.iter().min()?, *values.iter().max()?]
        .map(|it| write_number(it, places));
    let step = values.get(1).map_or(0, |it| it - values[0]);
    if is_one_repeat && values.windows(2).all(|it| it[1] - it[0] == step) {
        return Some(format!(
            "\"{{{first}{}{}}}\"\n",
            if step < 0 { "" } else { "+" },
            write_number(step, places)
        ));
    }
    let sorted = if is_one_repeat && values.is_sorted() {
        " sorted"
    } else {
        ""
    };
    let is_distinct = is_one_repeat && HashSet::<&i128>::from_iter(&values).len() == values.len();
    let distinct = if is_distinct { " distinct" } else { "" };
    Some(format!("\"{{{least}..{greatest}{sorted}{distinct}}}\"\n"))
}
