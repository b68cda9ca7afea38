//! Exact decimal numbers, as constraints and constants spell them.

use std::fmt;

/// The number `digits / 10^places`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Number {
    pub digits: i128,
    pub places: u32,
}

impl Number {
    pub fn integer(digits: i128) -> Self {
        Self { digits, places: 0 }
    }

    pub fn is_integer(self) -> bool {
        self.trimmed().places == 0
    }

    /// The same number without zeros at the end of its fraction.
    #[must_use]
    pub fn trimmed(mut self) -> Self {
        while self.places > 0 && self.digits % 10 == 0 {
            self.digits /= 10;
            self.places -= 1;
        }
        self
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { digits, places } = self.trimmed();
        let places = places as usize;
        let text = format!("{:0width$}", digits.unsigned_abs(), width = places + 1);
        let (whole, fraction) = text.split_at(text.len() - places);
        let sign = if digits < 0 { "-" } else { "" };
        let point = if places > 0 { "." } else { "" };
        write!(f, "{sign}{whole}{point}{fraction}")
    }
}
