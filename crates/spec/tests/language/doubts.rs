//! Constraints that were probably meant otherwise are doubted, and their look-alikes are not.

use cairn_spec::Fragment;

use crate::spec;

const LAYOUT: &str = "n k l r x:real(3)\na[n]\np[n - 1]\nrepeat n:\n  s:string";
const BOUNDS: &str = "1 <= n, k, l, r, x, a[i], p[i], len(s) <= 100 and s in [a-z]";

/// The place of each doubt about the constraint, and whether it is a mistake.
fn doubts(constraint: &str) -> Vec<(&str, bool)> {
    let doubts = spec(LAYOUT, &[BOUNDS, constraint]).doubts(&[Fragment::new(2, constraint)]);
    let places = doubts
        .iter()
        .map(|doubt| (doubt.error.labels[0].span, doubt.is_mistake));
    places
        .map(|(span, is_mistake)| (&constraint[span.start..span.end], is_mistake))
        .collect()
}

#[test]
#[rustfmt::skip]
fn mistakes() {
    for (constraint, place) in [
        ("n <= 100.000", "100.000"), ("sum(a) <= 2.500 * n", "2.500"), ("n <= 2.10^5", "2.10"), ("x <= 2.10⁵", "2.10"), (r"n \le 2.10^{5}", "2.10"),
        ("a[101] = 1", ""), ("a[n + 1] = 1", ""), ("p[n] = 1", ""), ("a[i + n] = a[i]", ""), ("a[i - 100] < a[i]", ""), ("s[101] = \"a\"", ""),
        ("s[1][101] = \"a\"", ""), ("a[101..200] = 1", ""), ("if k > 100 then l < r", "l < r"),
    ] {
        assert_eq!(doubts(constraint), [(if place.is_empty() { constraint } else { place }, true)], "{constraint}");
    }
}

#[test]
#[rustfmt::skip]
fn two_readings() {
    for (constraint, place) in [
        ("k < n, l < r", "k < n, l < r"), (r"k < \frac{n}{2}", r"\frac{n}{2}"), (r"\frac{n}{2} + 1 \le k", r"\frac{n}{2}"), (r"k \le 2 \cdot \frac{n}{2}", r"\frac{n}{2}"),
        ("distinct(s_i)", "s_i"), ("s_i != \"a\"", "s_i"),
    ] {
        assert_eq!(doubts(constraint), [(place, false)], "{constraint}");
    }
}

#[test]
#[rustfmt::skip]
fn look_alikes() {
    for constraint in [
        "x <= 99.500", "n <= 2.5e1", "k >= 0.001 * n", "n <= 1.5 * k", "a[100] = 1", "a[n] = 1", "p[n - 1] = 1", "a[i] < a[i+1]", "a[k] = 1", "if k = 100 then l < r",
        "1 <= l, r <= n", "-n <= l, r <= n", r"k \le \frac{n}{2}", r"k > \frac{n}{2}", r"k < \frac{n(n-1)}{2}", r"k < \lfloor \frac{n}{2} \rfloor", "k < n / 2",
        "s_i in [a-c]", "|s_i| <= 5", "s[i] != \"a\"", "count(s_i = \"a\") <= 1", "a_i != 5",
    ] {
        assert_eq!(doubts(constraint), [], "{constraint}");
    }
}
