//! Layouts without counts, with branches and with state: what they accept, and where they point.

use crate::mistakes::refused;
use crate::spec;

const SET: &str = "q\nlet live = {}\nrepeat q:\n  one of:\n    \"add\" x when x not in live then live += x\n    \"remove\" x when x in live then live -= x\n    \"least\" when len(live) > 0";

/// In the texts, `/` ends a line. Each invalid one has the line of its fault, and a part of the message.
#[track_caller]
fn divides(layout: &str, constraints: &str, valid: &[&str], invalid: &[(&str, usize, &str)]) {
    let spec = spec(layout, &constraints.split("; ").collect::<Vec<_>>());
    let bytes = |text: &str| text.replace('/', "\n").into_bytes();
    for text in valid {
        let input = spec
            .read(&bytes(text))
            .unwrap_or_else(|error| panic!("{text}: {error}"));
        assert_eq!(spec.write(&input), bytes(text));
    }
    for &(text, line, saying) in invalid {
        let error = spec.read(&bytes(text)).expect_err(text);
        assert!(
            error.line == line && error.message.contains(saying),
            "{text}: {error}"
        );
    }
}

#[test]
#[rustfmt::skip]
fn blocks_run_to_a_sentinel_or_to_the_end() {
    divides("repeat t until 0 0:\n  x y", "1 <= t <= 2; 0 <= x, y <= 20", &["0 1/0 0/", "0 10/5 0/0 0/"], &[
        ("0 0/", 1, "t = 0"), ("1 1/1 1/1 1/0 0/", 1, "t = 3"), ("1 1/", 2, "closing line `0 0`"), ("1 1/0 0/1 1/", 3, "end of the file"),
        ("1 1/0 0", 2, "line feed"), ("1 1/0 0\r/", 2, "CRLF"), ("1 21/0 0/", 1, "y = 21"),
    ]);
    divides("repeat t until end:\n  s:line", "0 <= t <= 2; s matches \"[a ]{0,3}\"", &["", "/", "a a/ /"], &[("a/a/a/", 1, "t = 3"), ("a/a", 2, "line feed"), ("a/b/", 2, "\"b\"")]);
    divides("repeat t until \"\":\n  x\n\"\"\ny", "0 <= t, x, y <= 2", &["1/2///0/", "//0/"], &[("1//0/", 3, "end of the line")]);
    divides("n a[k...]\nb[k]", "0 <= n, k <= 2; 0 <= a[i] <= b[i] <= 5", &["1//", "1 2 3/2 4/"], &[
        ("1 1 1 1/1 1 1/", 1, "k = 3"), ("1 2 /2/", 1, "space at the end"), ("1 2 3/2/", 2, "too few"), ("1 2/1/", 2, "a[i] <= b[i]"),
    ]);
}

#[test]
#[rustfmt::skip]
fn branches_follow_earlier_values() {
    divides("n\nif n > 1:\n  a[n]\nelse if n = 1:\n  x\nelse:\n  one of:\n    \"none\"\n    \"one\" y", "0 <= n <= 2; 1 <= a[i], x <= 5; 7 <= y <= 8; sum(a) >= 4",
        &["2/1 3/", "1/1/", "0/none/", "0/one 7/"], &[("2/1 2/", 2, "sum"), ("1/6/", 2, "x = 6"), ("0/1/", 2, "none, one"), ("0/one 0/", 2, "y = 0")]);
    divides("repeat 2:\n  one of:\n    t \"in\" x\n    t \"out\"", "1 <= t, x <= 5", &["1 in 2/3 out/"], &[("1 in 2/3 up/", 2, "in, out"), ("1 out 2/", 1, "too many")]);
}

#[test]
#[rustfmt::skip]
fn a_reused_name_has_its_constraints_in_each_block() {
    divides("n\nrepeat n:\n  l r w\nrepeat n:\n  l r", "n = 1; 1 <= l <= r <= 5; 0 <= w < l", &["1/3 4 2/1 1/"],
        &[("1/4 3 0/1 1/", 2, "l <= r"), ("1/3 4 0/2 1/", 3, "l <= r"), ("1/3 4 3/5 5/", 2, "w < l"), ("1/3 4 0/5 6/", 3, "r <= 5")]);
    divides("repeat 2:\n  one of:\n    1 k b[k]\n    2 k b[k]", "1 <= b[i] <= k <= 2; k >= 1; sorted(k)", &["1 1 1/2 2 2 1/"],
        &[("1 1 2/2 1 1/", 1, "b[i] <= k"), ("1 1 1/2 1 2/", 2, "b[i] <= k"), ("1 2 1 1/2 1 1/", 2, "sorted(k)")]);
}

#[test]
#[rustfmt::skip]
fn a_bigint_is_compared_as_a_number() {
    let power = format!("1{}", "0".repeat(50));
    let [top, bottom, above] = [format!("{power} {power}/"), format!("-{power} -7/"), format!("1 {}1/", &power[..50])];
    divides("l:bigint r:bigint", "|l| <= 10^50; l <= r <= 10^50", &[&top, &bottom, "9 10/", "-10 -9/", "0 0/"], &[
        (&above, 1, "r <= 10^50"), ("10 9/", 1, "l <= r"), ("-9 -10/", 1, "l <= r"), ("01 2/", 1, "bigint"), ("-0 2/", 1, "bigint"), ("1 2.0/", 1, "bigint"),
    ]);
}

#[test]
#[rustfmt::skip]
fn lines_see_and_change_state() {
    divides(SET, "1 <= q <= 9; 1 <= x <= 9", &["4/add 1/least/remove 1/add 1/"], &[
        ("2/add 1/add 1/", 3, "x = 1 and len(live) = 1 before"), ("2/add 1/remove 2/", 3, "x in live"), ("3/add 1/remove 1/least/", 4, "len(live) > 0"),
    ]);
    let stack = "t\nrepeat t:\n  q\n  let size = 0\n  repeat q:\n    one of:\n      1 then size += 1\n      2 k then size -= k";
    divides(stack, "1 <= t, q <= 9; 1 <= k <= size; size <= 2", &["1/5/1/1/2 2/1/1/", "2/2/1/1/2/1/1/"], &[
        ("1/2/1/2 2/", 4, "k = 2 and size = 1 before"), ("1/3/1/1/1/", 5, "size = 3 after"), ("2/1/1/1/2 1/", 5, "size = 0"),
    ]);
    divides("let bag = []\na[2] then bag += a\nrepeat 2:\n  x when x in bag then bag -= x", "1 <= a[i], x <= 9", &["4 4/4/4/", "4 5/5/4/"], &[("4 5/4/4/", 3, "x in bag")]);
}

#[test]
fn new_words_stay_names_of_values() {
    let names = "if else when then let until end";
    let bounds = format!("0 <= {} <= 9", names.replace(' ', ", "));
    divides(
        &format!("{names}\nrepeat until:\n  x"),
        &format!("{bounds}; x = end"),
        &["0 0 0 0 0 1 5/5/"],
        &[],
    );
}

#[test]
#[rustfmt::skip]
fn mistakes_are_named() {
    refused("repeat t until end:\n  x\ny", &[], "repeat t until end:", "nothing can follow");
    refused("repeat t until n:\n  x", &[], "n", "only literals");
    refused("repeat t until 0:\n  a[t]", &[], "t", "no single value");
    refused("repeat t until 0:\n  x", &["1 <= x <= 2"], "t", "no bounds");
    refused("repeat t until 0:\n  x", &["x = 0", "t = 1"], "t = 1", "sentinel");
    refused("a[k...] b", &[], "a[k...]", "rest of its line");
    refused("n\nelse:\n  x", &[], "else:", "no `if`");
    refused("n\nif n > 0\n  x", &[], "if n > 0", "colon");
    refused("n\nif n > 0:\n  k\na[k]", &[], "k", "no single value");
    refused("a[2]\nif a[3] > 0:\n  k", &[], "a[3] > 0", "may have no value");
    refused("n\nif m > 0:\n  m", &[], "m > 0", "no single value");
    refused("let s = 0\na[s]", &[], "s", "cannot depend");
    refused("x then s += 1", &[], "s", "no `let`");
    refused("let s = {}\nx when s > 0", &[], "s", "len(s)");
    refused("let s = 0\nx when x in s", &[], "s", "not a set");
    refused("let s = {}\nx y then s += x, s -= (x, y)", &[], "(x, y)", "not like");
    refused("x\nlet s = s + 1", &[], "s + 1", "no value");
    refused("let s = 0\nx then s += x", &["1 <= x <= 2", "s >= 1"], "s >= 1", "can never hold");
    refused("x:bigint", &["x <= 10^30"], "x:bigint", "lower and an upper bound");
    refused("x:bigint", &["10^40 < x <= 10^40"], "x <= 10^40", "no value");
    refused("x:bigint", &["0 <= x <= 10^10^9"], "10^10^9", "digits");
    refused("x:bigint", &["x % 2 = 0"], "x", "matches");
    refused("n\nrepeat n - 1:\n  u v\nrepeat n:\n  u v", &["1 <= u, v <= n", "tree(u, v)"], "tree(u, v)", "names of their own");
    refused("n\nrepeat n:\n  n", &[], "n", "declared twice");
}

#[test]
fn a_short_real_is_written_without_trailing_zeros() {
    let (layout, bounds) = ("x:real(3, short) y[3]:real(2,short)", "|x|, |y[i]| <= 100");
    divides(layout, bounds, &["0 -0.5 10 1.05/", "100 0.1 -20 3/"], &[]);
    let short = spec(layout, &[bounds]);
    let padded = short.read(b"2.500 1.0 0.00 10.10\n").unwrap();
    assert_eq!(short.write(&padded), b"2.5 1 0 10.1\n");
    let error = crate::parse("x:real(3, long)", &["0 <= x <= 1"]).unwrap_err();
    assert!(error.message.contains("`short`"), "{error:?}");
}

#[test]
fn a_rule_about_some_columns_holds_in_just_those() {
    let rule = "if i = 1 or j < 2 or 20 = j or j > m - 2 then row[i][j] = \"#\"";
    let bounds = ["n = 2", "m = 40", "len(row) = m", "row in [.#]", rule];
    let grid = spec("n m\nrepeat n:\n  row:string", &bounds);
    for cell in 0..80 {
        let mut cells = "#".repeat(80);
        cells.replace_range(cell..=cell, ".");
        let text = format!("2 40\n{}\n{}\n", &cells[..40], &cells[40..]);
        let is_free = cell >= 40 && ![1, 20, 39, 40].contains(&(cell - 39));
        assert_eq!(grid.read(text.as_bytes()).is_ok(), is_free, "{cell}");
    }
}
