//! Integer arithmetic that cannot overflow: what passes ±2^126 sticks there, as infinity.
//!
//! Lowering refuses the expressions in which that could change the outcome of a comparison.

pub const INFINITY: i128 = 1 << 126;

pub fn is_finite(value: i128) -> bool {
    -INFINITY < value && value < INFINITY
}

#[inline]
pub fn add(left: i128, right: i128) -> i128 {
    if !is_finite(left) {
        left
    } else if !is_finite(right) {
        right
    } else {
        (left + right).clamp(-INFINITY, INFINITY)
    }
}

#[inline]
pub fn multiply(left: i128, right: i128) -> i128 {
    match (i64::try_from(left), i64::try_from(right)) {
        (Ok(left), Ok(right)) => i128::from(left) * i128::from(right),
        _ => left.saturating_mul(right).clamp(-INFINITY, INFINITY),
    }
}

/// Rounds down. `None` for a divisor of zero.
pub fn divide(left: i128, right: i128) -> Option<i128> {
    if right == 0 {
        return None;
    }
    if !is_finite(left) {
        return Some(left * right.signum());
    }
    let inexact_and_negative = left % right != 0 && (left < 0) != (right < 0);
    Some(left / right - i128::from(inexact_and_negative))
}

/// The remainder of [`divide`], which has the sign of the divisor.
pub fn remainder(left: i128, right: i128) -> Option<i128> {
    let rest = left.checked_rem(right)?;
    Some(if rest != 0 && (rest < 0) != (right < 0) {
        rest + right
    } else {
        rest
    })
}

/// `None` for a negative exponent.
pub fn power(base: i128, exponent: i128) -> Option<i128> {
    // Past 128 only the exponent's parity matters.
    let exponent = u32::try_from(exponent.min(128 + (exponent & 1))).ok()?;
    Some(base.saturating_pow(exponent).clamp(-INFINITY, INFINITY))
}

/// Never negative; that of 0 and 0 is 0.
pub fn gcd(left: i128, right: i128) -> i128 {
    let (mut left, mut right) = (left.unsigned_abs(), right.unsigned_abs());
    while right != 0 {
        (left, right) = (right, left % right);
    }
    left as i128
}

/// Miller-Rabin with the bases that are known to decide every 64-bit number.
pub fn is_prime(value: i128) -> bool {
    const BASES: [u64; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];
    let Ok(n @ 2..) = u64::try_from(value) else {
        return false;
    };
    if let Some(&base) = BASES.iter().find(|&&base| n % base == 0) {
        return n == base;
    }
    let times = |a: u64, b: u64| match a.checked_mul(b) {
        Some(product) => product % n,
        None => (u128::from(a) * u128::from(b) % u128::from(n)) as u64,
    };
    let twos = (n - 1).trailing_zeros();
    let enough = if n < 3_215_031_751 { 4 } else { BASES.len() };
    BASES[..enough].iter().all(|&base| {
        let (mut x, mut square, mut odd) = (1, base, (n - 1) >> twos);
        while odd > 0 {
            if odd & 1 == 1 {
                x = times(x, square);
            }
            square = times(square, square);
            odd >>= 1;
        }
        x == 1
            || (0..twos).any(|_| {
                let reached = x == n - 1;
                x = times(x, x);
                reached
            })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn division_rounds_down() {
        assert_eq!((divide(-7, 2), remainder(-7, 2)), (Some(-4), Some(1)));
        assert_eq!((divide(7, -2), remainder(7, -2)), (Some(-4), Some(-1)));
        assert_eq!((divide(7, 0), remainder(7, 0)), (None, None));
    }

    #[test]
    fn overflow_sticks() {
        let huge = multiply(power(10, 30).unwrap(), power(-10, 31).unwrap());
        assert_eq!(add(huge, 5), -INFINITY);
        assert_eq!(power(-1, 1 << 100), Some(1));
    }

    #[test]
    fn primes_agree_with_trial_division() {
        for n in -2..5000 {
            assert_eq!(is_prime(n), n > 1 && (2..n).all(|d| n % d != 0), "{n}");
        }
        assert!(!is_prime(3_215_031_751));
        assert!(!is_prime(3_825_123_056_546_413_051));
        assert!(is_prime(18_446_744_073_709_551_557));
    }
}
