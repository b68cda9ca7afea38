//! Says a comparison in the keys of problem.toml.

use cairn_checker::Comparison;

pub(crate) fn checker_table(comparison: &Comparison) -> toml::Table {
    let mut table = toml::Table::new();
    let name = if comparison.by_lines {
        "unordered-lines"
    } else {
        comparison.mode.name()
    };
    table.insert("compare".into(), name.into());
    if comparison.ignore_case {
        table.insert("ignore_case".into(), true.into());
    }
    table.extend(tolerances(comparison).map(|(key, value)| (key.to_owned(), value.into())));
    table
}

/// Each tolerance that is set, with its key.
pub(crate) fn tolerances(comparison: &Comparison) -> impl Iterator<Item = (&'static str, f64)> {
    let keyed = match (comparison.absolute_tolerance, comparison.relative_tolerance) {
        (absolute, relative) if absolute == relative => vec![("tolerance", absolute)],
        (absolute, relative) => vec![
            ("absolute_tolerance", absolute),
            ("relative_tolerance", relative),
        ],
    };
    let keyed = keyed.into_iter();
    keyed.filter_map(|(key, value)| Some((key, value?)))
}
