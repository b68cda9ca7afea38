//! What each kind of constraint accepts and refuses.

use cairn_spec::{Constants, Fragment, Spec, VarId};

use crate::spec;

/// In the texts, `/` ends a line.
#[track_caller]
fn divides(layout: &str, constraints: &[&str], valid: &[&str], invalid: &[&str]) {
    let spec = spec(layout, constraints);
    let read = |text: &str| spec.read(text.replace('/', "\n").as_bytes());
    for text in valid {
        let input = read(text).unwrap_or_else(|error| panic!("{text}: {error}"));
        assert_eq!(spec.read(&spec.write(&input)), Ok(input), "{text}");
    }
    for text in invalid {
        let error = read(text).expect_err(text);
        assert!(error.constraint.is_some(), "{text}: {error}");
    }
}

#[test]
fn pasted_spellings_mean_the_same() {
    for constraint in [
        "-5 <= a[i] <= 200000",
        "−5 ≤ a_i ≤ 2·10^5",
        "-5 ≤ aᵢ ≤ 2×10⁵",
        r"$-5 \le a_{i} \leq 2 \cdot 10^{5}$",
        r"-5 \leqslant a_j \le 200\,000",
        "-6 < a < 2e5 + 1",
        "200_000 >= a[i] >= -5.",
        "-5\u{a0}<=\u{a0}a_i\u{a0}<=\u{a0}200\u{a0}000",
        "a[i] in [-5, 2 * 10**5]",
        r"-5 \le a_1, a_2, \ldots, a_n \le 200000",
    ] {
        let range = spec("n\na[n]", &["n == 3", constraint])
            .ranges()
            .of(VarId(1));
        assert_eq!((range.least, range.greatest), (-5, 200_000), "{constraint}");
    }
}

#[test]
fn constants_stand_in_lengths_and_constraints() {
    let mut constants = Constants::default();
    for (name, value) in [("K", "2"), ("MAX_A", "10^K - 1"), ("EPS", "10^-2")] {
        constants
            .define(&Fragment::new(9, name), &Fragment::new(9, value))
            .unwrap();
    }
    assert_eq!(
        constants
            .iter()
            .map(|(_, value)| value.to_string())
            .collect::<Vec<_>>(),
        ["2", "99", "0.01"]
    );
    let spec = Spec::parse(
        &Fragment::new(0, "a[K]:real(3)"),
        &[Fragment::new(1, "EPS <= a[i] <= MAX_A")],
        &constants,
    )
    .unwrap();
    assert!(spec.read(b"0.01 99\n").is_ok());
    assert!(spec.read(b"0.009 99\n").is_err());
}

#[test]
fn chains_lists_and_arithmetic() {
    divides(
        "n l r",
        &["1 <= l <= r <= n <= 9"],
        &["3 1 3/", "1 1 1/"],
        &["3 2 1/", "3 1 4/", "3 0 1/"],
    );
    divides(
        "u v",
        &["1 <= u, v <= 3", "u != v"],
        &["3 1/"],
        &["2 2/", "1 4/"],
    );
    divides(
        "n m",
        &["1 <= n, m", "n * m <= 12", "n % 2 = 0"],
        &["2 6/", "12 1/"],
        &["2 7/", "3 1/"],
    );
    divides(
        "n m",
        &["1 <= n <= 9", "0 <= m <= n(n-1)/2"],
        &["4 6/"],
        &["4 7/"],
    );
    divides("x", &["2 <= |x| <= 5"], &["-5/", "2/"], &["-1/", "6/"]);
}

#[test]
fn expressions_do_not_overflow() {
    let big = "18446744073709551615";
    let all = format!("{big} {big} {big}/");
    divides(
        "a b c",
        &["1 <= a, b, c < 2^64", "a * b * c <= 10^20"],
        &[&format!("{big} 5 1/")],
        &[&all],
    );
}

#[test]
fn elements_and_positions() {
    divides(
        "n\np[n - 1]",
        &["1 <= n <= 9", "1 <= p[i] <= i"],
        &["1//", "4/1 2 1/"],
        &["4/1 3 1/"],
    );
    divides(
        "n\na[n]",
        &["1 <= n <= 9", "1 <= a_1 < a_2 < ... < a_n <= 9"],
        &["1/9/", "3/1 2 9/"],
        &["2/2 2/", "1/10/"],
    );
    divides(
        "n\na[n]",
        &["1 <= n <= 9", "0 <= a <= 9", "a[1] = 0", "a[n] > 1"],
        &["2/0 2/"],
        &["2/1 2/", "2/0 1/"],
    );
    divides(
        "n\nrepeat n:\n l r",
        &["1 <= n, l, r <= 9", "r[i] < l[i+1]"],
        &["2/1 2/3 4/"],
        &["2/1 3/3 4/"],
    );
    divides(
        "n\na[n]\nb[n]",
        &["1 <= n <= 9", "1 <= a[i] <= b[i] <= 9"],
        &["2/1 5/1 6/"],
        &["2/1 5/9 4/"],
    );
    divides(
        "repeat 2:\n a[i]",
        &["0 <= a_{i,j} <= 1"],
        &["1/0 1/"],
        &["1/0 2/"],
    );
}

#[test]
fn totals_run_over_the_innermost_repeat() {
    let layout = "t\nrepeat t:\n n\n a[n]";
    let constraints = [
        "1 <= t, n",
        "sum(n) <= 4",
        "0 <= a[i] <= 7",
        "xor(a) = 0",
        "count(a[i] = 0) <= 1",
        "max(a) >= 1",
    ];
    divides(
        layout,
        &constraints,
        &["2/2/3 3/2/1 1/"],
        &[
            "2/3/0 3 3/2/1 1/",
            "2/2/1 2/2/1 2/",
            "1/4/0 0 1 1/",
            "1/1/0/",
        ],
    );
}

#[test]
fn strings_words_and_grids() {
    divides(
        "s:string t:string",
        &["1 <= |s|, len(t) <= 2", "s, t in [a-c]", "s != t"],
        &["ab a/"],
        &["ab ab/", "abc a/", "d a/"],
    );
    divides(
        "w[2]:string",
        &["1 <= len(w_i) <= 2", "w in [ab]", "distinct(w)"],
        &["a aa/"],
        &["ab ab/"],
    );
    divides(
        "repeat 2:\n op:string k",
        &[
            "op in {“L”, 'R'}",
            "k in {1, 2, 4}",
            "count(op = \"L\") = 1",
        ],
        &["L 1/R 4/"],
        &["R 1/R 1/", "L 3/R 1/"],
    );
    let grid = [
        "len(row) = 2",
        "row in [.#S]",
        "sum(count(row[i] = \"S\")) = 1",
        "row[2][1] != \"#\"",
    ];
    divides(
        "repeat 2:\n row:string",
        &grid,
        &["#S/.#/"],
        &["S./.S/", "../../", "S./#./", "S/../"],
    );
}

#[test]
fn lines_of_a_one_of() {
    let layout = "q\nrepeat q:\n one of:\n  1 i x\n  2 i k b[k]\n  \"end\"";
    let constraints = [
        "1 <= q, i <= 5",
        "i <= x <= 9",
        "0 <= k, b <= 2",
        "sum(x) <= 10",
    ];
    divides(
        layout,
        &constraints,
        &["4/2 5 0/1 2 9/end/2 1 2 0 1/", "1/end/"],
        &["1/1 3 2/", "2/end/2 6 0/", "3/1 1 9/end/1 1 2/"],
    );
}

#[test]
fn structure_words() {
    divides(
        "a[3]",
        &["permutation(a)"],
        &["2 3 1/"],
        &["1 1 2/", "0 1 2/"],
    );
    divides(
        "a[3]",
        &["0 <= a <= 2", "permutation(a)"],
        &["2 0 1/"],
        &["1 2 3/"],
    );
    divides(
        "a[3] p",
        &["0 <= a, p <= 99", "sorted(a)", "prime(p)"],
        &["1 1 2 97/"],
        &["2 1 2 97/", "1 1 2 91/"],
    );
    divides(
        "repeat 2:\n x y",
        &["0 <= x, y <= 1", "distinct(x, y)"],
        &["0 1/1 0/"],
        &["0 1/0 1/"],
    );
}

#[test]
fn graphs() {
    let graph = |word, valid: &[&str], invalid: &[&str]| {
        divides(
            "n m\nrepeat m:\n u v",
            &["1 <= n <= 10^9", "0 <= m <= 9", "1 <= u, v <= n", word],
            valid,
            invalid,
        );
    };
    graph(
        "tree(u, v)",
        &["1 0/", "3 2/3 1/2 3/"],
        &["3 2/1 2/2 1/", "3 1/1 2/", "2 1/1 1/"],
    );
    graph(
        "simple(u, v)",
        &["1000000000 2/1 1000000000/1 2/"],
        &["3 2/1 2/2 1/", "2 1/2 2/"],
    );
    graph(
        "connected(u, v)",
        &["2 3/1 1/1 2/2 1/"],
        &["2 0/", "4 3/1 2/2 1/3 4/"],
    );
    graph(
        "acyclic(u, v)",
        &["3 4/1 2/1 2/3 2/3 1/"],
        &["3 3/1 2/2 3/3 1/", "1 1/1 1/"],
    );
}

#[test]
fn two_indices_are_the_row_and_the_column() {
    let matrix = |constraint, valid: &[&str], invalid: &[&str]| {
        let constraints = ["0 <= a[i][j], b[i] <= 9", constraint];
        divides("b[2]\nrepeat 2:\n a[2]", &constraints, valid, invalid);
    };
    matrix("a[i][i] = 0", &["0 0/0 1/2 0/"], &["0 0/0 1/2 3/"]);
    matrix("a[i][j] <= i", &["0 0/1 1/2 2/"], &["0 0/1 2/1 2/"]);
    matrix("a[i][j] <= j", &["0 0/1 2/1 2/"], &["0 0/1 1/2 2/"]);
    matrix("a[i][j] <= b[i]", &["1 5/1 1/5 5/"], &["1 5/1 5/1 5/"]);
    matrix("a[i][j] <= b[j]", &["1 5/1 5/1 5/"], &["1 5/1 1/5 5/"]);
    matrix("a[i][1] = 7", &["0 0/7 1/7 2/"], &["0 0/7 7/1 7/"]);
    matrix(
        "sum(sum(a[i][i])) = 5",
        &["0 0/2 9/9 3/"],
        &["0 0/5 0/0 5/"],
    );
}

#[test]
fn two_counts_of_one_string_can_be_compared() {
    let balanced = r#"count(s[i] = "(") = count(s[i] = ")")"#;
    let constraints = ["1 <= len(s) <= 9", "s in [().]", balanced];
    divides("s:string", &constraints, &[").(/", "./"], &["(()/"]);
}

#[test]
fn an_equal_sign_at_the_end_of_an_ellipsis_is_about_that_end() {
    let constraints = ["2 <= n <= 5", "0 = a_1 < a_2 < … < a_{n + 1} = 9"];
    let invalid = ["2/1 2 9/", "2/0 2 8/", "2/0 0 9/"];
    divides("n\na[n+1]", &constraints, &["2/0 2 9/"], &invalid);
}
