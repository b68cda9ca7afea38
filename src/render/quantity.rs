//! Counts, sizes and times, to the precision that a reader cares for.

use std::fmt::Display;
use std::time::Duration;

/// "1 test", "3 tests".
pub fn count(number: impl Display, noun: &str) -> String {
    match number.to_string().as_str() {
        "1" => format!("1 {noun}"),
        many => format!("{many} {noun}s"),
    }
}

pub fn size(bytes: u64) -> String {
    let units = [("GiB", 1 << 30), ("MiB", 1 << 20), ("KiB", 1 << 10)];
    match units.into_iter().find(|&(_, unit)| bytes >= unit) {
        Some((name, unit)) => format!("{:.1} {name}", bytes as f64 / unit as f64),
        None => format!("{bytes} B"),
    }
}

pub fn duration(time: Duration) -> String {
    match time.as_millis() {
        millis @ ..1000 => format!("{millis} ms"),
        _ => format!("{:.2} s", time.as_secs_f64()),
    }
}

/// To two places, but never rounded up to a whole that was not earned.
pub fn points(points: f64) -> String {
    let rounded = (points * 100.0).round() / 100.0;
    match rounded > points && rounded.fract() == 0.0 {
        true => format!("{:.2}", rounded - 0.01),
        false => rounded.to_string(),
    }
}
