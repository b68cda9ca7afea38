//! Numbers as a setter would choose and write them.

/// The leading digits of the limits that statements give.
const ROUND: [i128; 6] = [10, 20, 25, 30, 40, 50];

/// The round numbers above `value`, rising.
pub(super) fn round_above(value: i128) -> impl Iterator<Item = i128> {
    let all = (0..19).flat_map(|power| ROUND.map(|it| it * 10i128.pow(power)));
    (1..10)
        .chain(all)
        .filter(move |&it| it > value && it <= u64::MAX.into())
}

/// The upper bound that the greatest value seen suggests. Of `is_scant` tests, it is far from the bound.
pub(super) fn upper(greatest: i128, is_scant: bool) -> i128 {
    let unit = 10i128.pow(greatest.max(1).ilog10().saturating_sub(1));
    let next = round_above(greatest - 1).next().unwrap_or(greatest);
    let is_binary = greatest > 100
        && [greatest, greatest + 1]
            .iter()
            .any(|it| it.count_ones() == 1);
    match greatest {
        ..=1 => greatest,
        _ if is_scant => 10i128
            .pow(((greatest - 1).ilog10() + 1).min(18))
            .max(greatest),
        _ if greatest <= 30 || is_binary => greatest,
        _ if 20 * greatest >= 19 * next => next,
        _ => ((greatest + unit - 1) / unit * unit).min(u64::MAX.into()),
    }
}

pub(super) fn lower(least: i128, upper_bound: i128, is_scant: bool) -> i128 {
    match least {
        ..=-2 if -least * 10 >= upper_bound * 9 && -least <= upper_bound => -upper_bound,
        ..=-2 => -upper(-least, is_scant),
        -1..=1 => least,
        _ if is_scant => 1,
        2..=4 if least < upper_bound / 1000 && upper_bound > 1_000_000 => 1,
        2..=4 => least,
        _ if least < upper_bound / 20 && least % 10 != 0 => 1,
        _ => least / 10i128.pow(least.ilog10()) * 10i128.pow(least.ilog10()),
    }
}

pub(super) fn written(value: i128) -> String {
    let (sign, size) = (if value < 0 { "-" } else { "" }, value.abs());
    let zeros = size.max(1).ilog10();
    match (size / 10i128.pow(zeros), size % 10i128.pow(zeros)) {
        (1, 0) if zeros >= 4 => format!("{sign}10^{zeros}"),
        (digit, 0) if zeros >= 4 => format!("{sign}{digit}*10^{zeros}"),
        _ if size > 1 << 19 && size.count_ones() == 1 => format!("{sign}2^{}", size.ilog2()),
        _ if value > 1 << 19 && (size + 1).count_ones() == 1 => {
            format!("2^{} - 1", size.ilog2() + 1)
        }
        _ => value.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bounds_are_rounded_outwards_as_a_setter_would() {
        let bound = |greatest| written(upper(greatest, false));
        assert_eq!(
            [99_998, 199_731, 26, 180, 1_048_575, 999_999_937].map(bound),
            ["10^5", "2*10^5", "26", "180", "2^20 - 1", "10^9"]
        );
        for (value, is_scant) in (-2000..2000)
            .chain([u64::MAX.into(), i64::MIN.into()])
            .flat_map(|it| [(it, false), (it, true)])
        {
            assert!(
                upper(value, is_scant) >= value && lower(value, value.max(5000), is_scant) <= value,
                "{value}"
            );
        }
    }
}
