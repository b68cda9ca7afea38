//! The limits that solutions run under, and how people write them.

use std::time::Duration;

use cairn_os::Memory;

const MIB: u64 = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// CPU time for one test.
    pub time: Duration,
    pub memory: Memory,
    pub output: Memory,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            time: Duration::from_secs(1),
            memory: Memory::from_bytes(256 * MIB),
            output: Memory::from_bytes(8 * MIB),
        }
    }
}

/// Reads `1.5s`, `500ms`, `2m` or a bare number of seconds.
pub fn parse_time(text: &str) -> Result<Duration, String> {
    let malformed = || format!("`{text}` is not a time such as 2s, 1.5s or 500ms");
    let (number, unit) = number_and_unit(text).ok_or_else(malformed)?;
    let seconds = match unit.as_str() {
        "ms" => number / 1000.0,
        "" | "s" | "sec" | "second" | "seconds" => number,
        "m" | "min" | "minute" | "minutes" => number * 60.0,
        "h" | "hour" | "hours" => number * 3600.0,
        _ => return Err(malformed()),
    };
    if !(0.001..=86_400.0).contains(&seconds) {
        return Err(format!("`{text}` is not between 1ms and 24h"));
    }
    Ok(Duration::from_micros((seconds * 1e6).round() as u64))
}

/// Reads `256MiB`, `1GiB`, `64KiB` or a bare number of MiB. As in statements, `MB` means MiB.
pub fn parse_size(text: &str) -> Result<Memory, String> {
    let malformed = || format!("`{text}` is not a size such as 256MiB or 1GiB");
    let (number, unit) = number_and_unit(text).ok_or_else(malformed)?;
    let unit: u64 = match unit.as_str() {
        "b" | "bytes" => 1,
        "k" | "kb" | "kib" => 1 << 10,
        "" | "m" | "mb" | "mib" | "megabytes" => MIB,
        "g" | "gb" | "gib" => 1 << 30,
        _ => return Err(malformed()),
    };
    let bytes = number * unit as f64;
    if !(1024.0..=(MIB * MIB) as f64).contains(&bytes) {
        return Err(format!(
            "`{text}` is not between 1KiB and 1024GiB (a bare number means MiB)"
        ));
    }
    Ok(Memory::from_bytes(bytes.round() as u64))
}

fn number_and_unit(text: &str) -> Option<(f64, String)> {
    let text = text.trim();
    let number = text.trim_end_matches(char::is_alphabetic);
    let unit = text[number.len()..].to_lowercase();
    Some((number.trim_end().parse().ok()?, unit))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times() {
        for text in ["1.5", "1.5s", "1500ms", "1.5\u{a0}seconds", "0.025m"] {
            assert_eq!(parse_time(text), Ok(Duration::from_millis(1500)), "{text}");
        }
        for text in ["", "s", "0", "-1s", "nan", "inf", "1,5s", "1e99", "2 days"] {
            assert!(parse_time(text).is_err(), "{text}");
        }
    }

    #[test]
    fn sizes() {
        for text in ["512", "512MiB", "512 MB", "0.5GiB", "524288kib"] {
            assert_eq!(
                parse_size(text),
                Ok(Memory::from_bytes(512 * MIB)),
                "{text}"
            );
        }
        for text in ["", "0", "268435456", "1PB", "lots"] {
            assert!(parse_size(text).is_err(), "{text}");
        }
    }
}
