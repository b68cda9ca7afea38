//! The numbers at which programs tend to go wrong.

use cairn_spec::arithmetic::is_prime;
use cairn_spec::solve::Interval;

use crate::random::Random;
use crate::style::Shape;

/// A value of the kind that `shape` names, in `range` if it can be.
pub(super) fn value(shape: Shape, range: Interval, random: &mut Random) -> i128 {
    let is_negative = range.greatest < 0
        || (range.least < 0 && !matches!(shape, Shape::Primes) && random.one_in(2));
    let (least, most) = if is_negative {
        (-range.greatest, -range.least)
    } else {
        (range.least, range.greatest)
    };
    let (least, most) = (least.max(0) as u64, most as u64);
    let size = match shape {
        Shape::PowersOfTwo => power(2, least, most, random),
        Shape::Magnitudes => least + random.any_magnitude(most - least),
        Shape::Primes => prime(upper(least, most, random)),
        Shape::Squares => square(upper(least, most, random), random),
        Shape::BelowSquares => square(upper(least, most, random), random).saturating_sub(1),
        Shape::BelowPowersOfTwo => power(2, least.max(most / 8), most, random).saturating_sub(1),
        Shape::Smooth => smooth(most, random),
        _ => near_boundary(least, most, random),
    };
    if is_negative {
        -i128::from(size)
    } else {
        size.into()
    }
}

/// Mostly near the top, where loops run longest and products overflow.
fn upper(least: u64, most: u64, random: &mut Random) -> u64 {
    most - if random.one_in(3) {
        random.up_to(most - least)
    } else {
        random.any_magnitude((most - least) / 8)
    }
}

fn near_boundary(least: u64, most: u64, random: &mut Random) -> u64 {
    let anywhere = least + random.any_magnitude(most - least);
    let centre = match random.up_to(8) {
        0 => least,
        1 => most,
        2 | 3 => power(2, least, most, random),
        4 => power(10, least, most, random),
        5 => upper(least, most, random).isqrt().pow(2),
        6 => anywhere.isqrt().pow(2),
        7 => return prime(anywhere),
        _ => return smooth(anywhere, random),
    };
    centre
        .saturating_add_signed(random.pick(&[-1, 0, 0, 1]))
        .clamp(least, most)
}

fn power(base: u64, least: u64, most: u64, random: &mut Random) -> u64 {
    let Some(last) = most.checked_ilog(base) else {
        return 0;
    };
    let first = least
        .saturating_sub(1)
        .checked_ilog(base)
        .map_or(0, |below| below + 1)
        .min(last);
    base.pow(first + random.up_to((last - first).into()) as u32)
}

/// The greatest prime up to `most`.
fn prime(most: u64) -> u64 {
    (2..=most)
        .rev()
        .find(|&candidate| is_prime(candidate.into()))
        .unwrap_or(most)
}

/// A square up to `most`; half of the time, that of a prime.
fn square(most: u64, random: &mut Random) -> u64 {
    if random.one_in(2) {
        prime(most.isqrt())
    } else {
        most.isqrt()
    }
    .pow(2)
}

/// A product of small primes, with falling exponents, that is above half of `most`.
fn smooth(most: u64, random: &mut Random) -> u64 {
    const FACTORS: [u64; 26] = [
        2, 3, 2, 5, 7, 3, 2, 11, 13, 2, 17, 5, 19, 3, 23, 2, 29, 31, 7, 37, 2, 41, 3, 43, 47, 2,
    ];
    let fits =
        |product: u64, factor: u64| product.checked_mul(factor).filter(|&larger| larger <= most);
    let mut product = 1;
    for factor in FACTORS {
        product = fits(product, factor)
            .filter(|_| !random.one_in(8))
            .unwrap_or(product);
    }
    std::iter::successors(Some(product), |&product| fits(product, 2))
        .last()
        .unwrap_or(product)
}
