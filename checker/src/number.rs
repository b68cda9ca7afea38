//! Numbers compared within a tolerance, by the rule of Kattis's default validator.

use std::fmt;

use crate::Comparison;

/// A longer token is text. A number has to be held whole, and memory is bounded.
pub(crate) const LONGEST_NUMBER: usize = 1 << 20;

/// The value of a finite decimal number. `inf`, `nan` and `1e400` are words.
#[inline]
pub(crate) fn parse(token: &[u8]) -> Option<f64> {
    let value: f64 = fast_float2::parse(token).ok()?;
    (value.is_finite() && token.len() <= LONGEST_NUMBER).then_some(value)
}

/// How far a number of the output is from the answer's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Deviation {
    pub(crate) got: f64,
    pub(crate) expected: f64,
}

impl Deviation {
    /// `|output - answer|`.
    pub fn absolute(&self) -> f64 {
        (self.got - self.expected).abs()
    }

    /// `|output - answer| / |answer|`, unless the answer is zero.
    pub fn relative(&self) -> Option<f64> {
        (self.expected != 0.0).then(|| self.absolute() / self.expected.abs())
    }
}

impl fmt::Display for Deviation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} absolute", rounded(self.absolute()))?;
        match self.relative() {
            Some(relative) => write!(f, ", {} relative", rounded(relative)),
            None => Ok(()),
        }
    }
}

/// Three significant digits, or fewer if the rest are zeros.
fn rounded(value: f64) -> String {
    written(format!("{value:.2e}").parse().unwrap_or(value))
}

/// Every digit needed, with an exponent where people would write one.
pub(crate) fn written(value: f64) -> String {
    if value == 0.0 || (1e-3..1e16).contains(&value.abs()) {
        format!("{value}")
    } else {
        format!("{value:e}")
    }
}

/// Judges pairs of numbers, and remembers the pair that came off worst.
pub(crate) struct Gauge {
    absolute: Option<f64>,
    relative: Option<f64>,
    /// With the share of its tolerance that it used.
    worst: Option<(Deviation, f64)>,
}

impl Gauge {
    pub(crate) fn new(rules: &Comparison) -> Gauge {
        Gauge {
            absolute: rules.absolute_tolerance,
            relative: rules.relative_tolerance,
            worst: None,
        }
    }

    #[inline]
    pub(crate) fn accepts(&mut self, got: f64, expected: f64) -> bool {
        let deviation = Deviation { got, expected };
        let error = deviation.absolute();
        if error == 0.0 {
            return true;
        }
        let scaled = self.relative.unwrap_or(0.0) * expected.abs();
        let allowed = scaled.max(self.absolute.unwrap_or(0.0));
        let share = error / allowed;
        if self.worst.is_none_or(|(_, worst)| share > worst) {
            self.worst = Some((deviation, share));
        }
        error <= allowed
    }

    pub(crate) fn largest_error(&self) -> Option<Deviation> {
        self.worst.map(|(deviation, _)| deviation)
    }

    /// Says by how much a refused pair misses each tolerance.
    pub(crate) fn explain(&self, deviation: Deviation) -> String {
        let misses = [
            ("absolute", Some(deviation.absolute()), self.absolute),
            ("relative", deviation.relative(), self.relative),
        ];
        let misses = misses.into_iter().filter_map(|(kind, error, tolerance)| {
            let (error, tolerance) = (error?, written(tolerance?));
            // Just past the tolerance, rounding would print the same number twice.
            let short = Some(rounded(error)).filter(|short| *short != tolerance);
            let error = short.unwrap_or_else(|| written(error));
            Some(format!("{kind} error {error} > {tolerance}"))
        });
        match misses.collect::<Vec<_>>().join(", ") {
            none if none.is_empty() => "a relative tolerance allows no error in 0".to_owned(),
            some => some,
        }
    }
}
