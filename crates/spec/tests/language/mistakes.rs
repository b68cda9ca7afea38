//! Mistakes in a description get a message that points at them.

use cairn_spec::Fragment;

use crate::{parse, spec};

/// The error must mention `saying`, and its first label must cover `at`.
#[track_caller]
pub fn refused(layout: &str, constraints: &[&str], at: &str, saying: &str) {
    let error = parse(layout, constraints).unwrap_err();
    let span = error.labels[0].span;
    let text = if span.fragment == 0 {
        layout
    } else {
        constraints[span.fragment - 1]
    };
    assert_eq!(&text[span.start..span.end], at, "{error:?}");
    assert!(
        format!("{} {:?}", error.message, error.help).contains(saying),
        "{error:?}"
    );
}

#[test]
fn in_the_layout() {
    refused("n\na[m]", &[], "m", "unknown name `m`");
    refused("n\na[n][n]", &[], "a[n][n]", "repeat n:");
    refused("n, m", &[], "n,", "not a name");
    refused("n\n  m", &[], "m", "line up");
    refused("n\nrepeat n\n  x", &[], "repeat n", "colon");
    refused(
        "repeat until eof:\n x",
        &[],
        "repeat until eof:",
        "sentinel",
    );
    refused("n n", &[], "n", "declared twice");
    refused("x:float", &[], "x:float", "not a type");
    refused("one of:\n 1 a\n 1 b", &[], "1 b", "literal of its own");
    refused("a[3]\nb[a]", &[], "a", "no single value");
}

#[test]
fn a_constraint_sees_one_place_at_a_time() {
    for (constraint, at, saying) in [
        ("count(b[i] = b[j]) = 2", "j", "all pairs"),
        ("a[i][j] <= b[k]", "k", "all pairs"),
        ("a[i][i] >= a", "a", "two cells"),
        ("a[i][j+1] >= 0", "a[i][j+1]", "by itself"),
        ("sum(a[i][j]) <= 9", "a[i][j]", "each row, or of all"),
        ("distinct(b) or n = 1", "distinct(b)", "by itself"),
    ] {
        refused("n m\nb[m]\nrepeat n:\n a[m]", &[constraint], at, saying);
    }
}

#[test]
fn what_a_statement_may_mean_otherwise_is_not_guessed() {
    for (constraint, at, saying) in [
        ("b_1 < b_2 < ... < b_n", "...", "whole array"),
        ("b_1 < b_3 < ... < b_m", "...", "whole array"),
        ("1 <= b_1, ..., b_{m-1} <= 9", "...", "whole array"),
        ("5 > b_1 < ... < b_m", "...", "whole array"),
        ("sorted(a_{i,j})", "a_{i,j}", "within each row"),
        (
            "(m, m) in (a, b)",
            "(m, m) in (a, b)",
            "cannot be looked up",
        ),
        ("a_{11} = 1", "11", "one index or two"),
        ("∑ b + m <= 9", "∑ b +", "where this sum ends"),
        ("s in [0,1]", "[0,1]", "commas"),
        ("s in ['L','R']", "['L','R']", "commas"),
        ("s in [+-/]", "[+-/]", "put it last"),
    ] {
        refused(
            "n m s:string\nb[m]\nrepeat n:\n a[m]",
            &[constraint],
            at,
            saying,
        );
    }
}

#[test]
fn in_a_constraint() {
    refused(
        "n",
        &["1 <= n <= 1,000,000"],
        "1,000,000",
        "one number or a list",
    );
    refused(
        "n m",
        &["1 <= n <= 9, 1 <= m <= 9"],
        "9, 1",
        "two constraints",
    );
    refused(
        "n u v",
        &["1 <= u, v <= n, u != v"],
        "n, u",
        "two constraints",
    );
    refused("piles", &["1 <= pile <= 9"], "pile", "did you mean `piles`");
    refused(
        "a[3]",
        &["0 <= a <= 9", "distinkt(a)"],
        "distinkt(a)",
        "did you mean `distinct`",
    );
    refused("n", &["1 <= n[i] <= 9"], "n[i]", "does not repeat");
    refused("s:string", &["1 <= s <= 9"], "1 <= s", "len(s)");
    refused("x:real(2)", &["0 <= x <= 1/2"], "x <= 1/2", "rounds down");
    refused(
        "n k",
        &["0 <= n, k <= 9", "n % k = 0"],
        "n % k = 0",
        "divide by zero",
    );
    refused(
        "a[2]\nb[3]",
        &["0 <= a <= b <= 9"],
        "a <= b",
        "cannot be paired",
    );
}

#[test]
fn a_missing_bound_is_named() {
    refused(
        "n\na[n]",
        &["1 <= n <= 9", "a[i] >= 0"],
        "a[n]",
        "`a[i]` has no upper bound",
    );
    refused(
        "s:string",
        &["1 <= len(s) <= 9"],
        "s:string",
        "which characters",
    );
    refused("n", &["-1 <= n <= 2^63"], "n", "64 bits");
}

#[test]
fn limits_are_stated() {
    let deep = format!("1 <= n <= {}9{}", "(".repeat(9_000), ")".repeat(9_000));
    assert!(
        parse("n", &[&deep])
            .unwrap_err()
            .message
            .contains("nests more than")
    );
    let long = format!("1 <= n <= 1{}", " + 1".repeat(90_000));
    assert!(parse("n", &[&long]).unwrap_err().message.contains("terms"));
    refused("n", &["1 <= n <= 9^9^9"], "9^9^9", "too many digits");
    refused(
        "n",
        &["1 <= n <= 1e99999999"],
        "1e99999999",
        "too many digits",
    );
}

#[test]
fn a_conflict_names_only_the_constraints_in_it() {
    let spec = spec(
        "p\npiles[p]",
        &["1 <= p <= 1000", "0 <= piles[i] <= 10^9", "max(piles) >= 1"],
    );
    let conflict = |text| spec.narrow(&[Fragment::new(7, text)]).unwrap_err().message;
    assert_eq!(
        conflict("p = 2000"),
        "`p <= 1000` and `p = 2000` cannot hold together"
    );
    assert_eq!(
        conflict("piles[i] = 0"),
        "`max(piles) >= 1` and `piles[i] = 0` cannot hold together"
    );
}

#[test]
fn one_edge_too_many_names_the_most() {
    let graph = |edges| {
        parse(
            "n m\nrepeat m:\n u v",
            &["n = 1000", edges, "1 <= u, v <= n", "simple(u, v)"],
        )
    };
    assert!(graph("m = 499500").is_ok());
    let message = graph("m = 499501").unwrap_err().message;
    assert!(message.contains("at most 499500 edges"), "{message}");
}
