//! Mistakes in constants: off by one, a smaller array, a smaller infinity.

use tree_sitter::Node;

use super::operators::governed_by;
use super::site::Finder;
use super::{Dialect, Mistake};

/// From here on a number is a size or an infinity, and not a step or an index.
const LARGE: u128 = 1000;
const BILLION: u128 = 1_000_000_000;

pub(super) fn mutate(finder: &mut Finder, node: Node) {
    let text = finder.text(node);
    match node.kind() {
        "number_literal"
        | "integer_literal"
        | "float_literal"
        | "integer"
        | "float"
        | "decimal_integer_literal"
        | "hex_integer_literal"
        | "decimal_floating_point_literal" => {
            finder.shadowing(governed_by(node), |finder| {
                for (mistake, other) in neighbours(text) {
                    finder.replace(mistake, node, &other);
                }
            });
        }
        // The grammar does not look inside a #define.
        "preproc_arg" => {
            let value = text.split("//").next().unwrap_or_default().trim_end();
            let span = node.start_byte()..node.start_byte() + value.len();
            for (mistake, other) in neighbours(value) {
                finder.fixed(mistake, span.clone(), &other);
            }
        }
        "identifier" | "scoped_identifier" | "field_access" | "attribute" | "call" => {
            if let Some(smaller) = smaller_infinity(text, finder.dialect) {
                finder.replace(Mistake::Constant, node, smaller);
            }
        }
        _ => {}
    }
}

fn smaller_infinity(text: &str, dialect: Dialect) -> Option<&'static str> {
    Some(match text {
        "LLONG_MAX" | "LONG_MAX" | "INT64_MAX" => "2147483647LL",
        "LLONG_MIN" | "LONG_MIN" | "INT64_MIN" => "-2147483648LL",
        "i64::MAX" | "u64::MAX" | "usize::MAX" | "Long.MAX_VALUE" => "2147483647",
        "INT_MAX" | "INT32_MAX" | "i32::MAX" | "u32::MAX" | "Integer.MAX_VALUE" => "999999999",
        "i64::MIN" | "Long.MIN_VALUE" | "INT_MIN" | "i32::MIN" | "Integer.MIN_VALUE" => "0",
        "math.inf" | "float('inf')" | "float(\"inf\")" if dialect == Dialect::Python => "10**9",
        _ => return None,
    })
}

/// The literals that could have been written in place of this one.
fn neighbours(literal: &str) -> Vec<(Mistake, String)> {
    let (sign, unsigned) = literal.split_at(usize::from(literal.starts_with('-')));
    let plain = unsigned.replace(['_', '\''], "");
    let spell = |(mistake, number): (Mistake, String)| (mistake, format!("{sign}{number}"));
    match integer(&plain) {
        Some((value, suffix)) => {
            let others = other_integers(value).into_iter();
            let others = others.map(|(mistake, it)| (mistake, format!("{it}{suffix}")));
            others.map(spell).collect()
        }
        None => (other_power(&plain)
            .map(|it| (Mistake::Constant, it))
            .into_iter())
        .map(spell)
        .collect(),
    }
}

/// The value and the type's suffix.
fn integer(literal: &str) -> Option<(u128, &str)> {
    let (digits, radix) = match literal.strip_prefix("0x") {
        Some(digits) => (digits, 16),
        None => (literal, 10),
    };
    let end = digits.find(|it: char| !it.is_digit(radix));
    let (digits, suffix) = digits.split_at(end.unwrap_or(digits.len()));
    let is_suffix = suffix.is_empty() || suffix.starts_with(['u', 'U', 'l', 'L', 'i']);
    let value = u128::from_str_radix(digits, radix).ok()?;
    is_suffix.then_some((value, suffix))
}

fn other_integers(value: u128) -> Vec<(Mistake, u128)> {
    let by_one = |other| (Mistake::OffByOne, other);
    match value {
        0 => vec![by_one(1)],
        1..LARGE => vec![by_one(value - 1), by_one(value + 1)],
        _ if value > 1000 * BILLION => vec![(Mistake::Constant, BILLION)],
        // A round size, or one more, has no room to spare.
        _ if value % 100 <= 1 => vec![by_one(value - 1), (Mistake::Constant, value / 10)],
        _ => vec![(Mistake::Constant, value / 10)],
    }
}

/// `1e18` becomes `1e9`, `2e5` becomes `2e4`, and `1e-9` becomes `1e-3`.
fn other_power(literal: &str) -> Option<String> {
    let (mantissa, exponent) = literal.split_once(['e', 'E'])?;
    mantissa.parse::<f64>().ok()?;
    let exponent = match exponent.parse::<i32>().ok()? {
        13.. => 9,
        exponent @ 1.. => exponent - 1,
        exponent => exponent / 3,
    };
    Some(format!("{mantissa}e{exponent}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn literals_keep_their_sign_and_suffix() {
        let others = |text| -> Vec<_> { neighbours(text).into_iter().map(|it| it.1).collect() };
        assert_eq!(others("-1"), ["-0", "-2"]);
        assert_eq!(others("0u64"), ["1u64"]);
        assert_eq!(others("200'005"), ["20000"]);
        assert_eq!(others("0x3f3f3f3f3f3f3f3fLL"), ["1000000000LL"]);
        assert_eq!(others("1e18"), ["1e9"]);
        assert!(others("0.5").is_empty() && others("long long").is_empty());
    }
}
