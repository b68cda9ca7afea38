//! A recipe is a short text that stands for a large input. Its bytes may never change, so it has a
//! random source of its own and depends on nothing in problem.toml.

use std::collections::HashMap;

pub const FIRST_LINE: &str = "cairn recipe 1";
pub const EXTENSION: &str = "recipe";
const MAX_DEPTH: usize = 8;
/// Sorted and distinct values are all drawn before the first is written.
const MAX_DRAWN_AHEAD: usize = 20_000_000;
const MAX_DIGITS: usize = 30;

enum Part {
    Bytes(Vec<u8>),
    Letter(Vec<u8>),
    Stepping {
        first: i128,
        step: i128,
        places: u32,
    },
    Drawn(Range),
    Repeat(usize, Vec<Part>),
}

struct Range {
    least: i128,
    count: u128,
    places: u32,
    is_sorted: bool,
    is_distinct: bool,
}

/// A number as [`write_number`] spells it: its digits as an integer, and how many follow the point.
pub fn read_number(text: &str) -> Option<(i128, u32)> {
    if text.len() > MAX_DIGITS {
        return None;
    }
    let places = text.split_once('.').map_or(0, |it| it.1.len() as u32);
    let value = text.replacen('.', "", 1).parse().ok()?;
    (write_number(value, places) == text).then_some((value, places))
}

pub fn write_number(value: i128, places: u32) -> String {
    if places == 0 {
        return value.to_string();
    }
    let (sign, unit) = (if value < 0 { "-" } else { "" }, 10_u128.pow(places));
    let (whole, part) = (value.unsigned_abs() / unit, value.unsigned_abs() % unit);
    format!("{sign}{whole}.{part:0width$}", width = places as usize)
}

/// The input, if it has at most `most` bytes. The error says what is wrong, and on which line.
pub fn expand(recipe: &str, most: usize) -> Result<Vec<u8>, String> {
    let mut writer = Writer {
        text: Vec::new(),
        most,
        state: 0,
    };
    writer.repeat(1, &parse(recipe)?)?;
    Ok(writer.text)
}

fn parse(recipe: &str) -> Result<Vec<Part>, String> {
    let mut lines = (1..).zip(recipe.lines().map(str::trim));
    if lines.next().is_none_or(|it| it.1 != FIRST_LINE) {
        return Err(format!("line 1 is not `{FIRST_LINE}`"));
    }
    let (mut parts, mut outer) = (Vec::new(), Vec::new());
    for (number, line) in lines.filter(|it| !it.1.is_empty() && !it.1.starts_with('#')) {
        let wrong = |what: &str| format!("line {number} {what}");
        if let Some(count) = line.strip_prefix("repeat ") {
            let count = count.trim().parse::<std::num::NonZeroUsize>();
            let count = count.map_err(|_| wrong("needs a count of at least 1"))?;
            outer.push((count.get(), std::mem::take(&mut parts)));
            if outer.len() > MAX_DEPTH {
                return Err(wrong("is nested too deeply"));
            }
        } else if line == "end" {
            let (count, before) = outer.pop().ok_or_else(|| wrong("ends no `repeat`"))?;
            if parts.is_empty() {
                return Err(wrong("ends an empty `repeat`"));
            }
            let body = std::mem::replace(&mut parts, before);
            parts.push(Part::Repeat(count, body));
        } else {
            let text = line.strip_prefix('"').and_then(|it| it.strip_suffix('"'));
            let text = text.ok_or_else(|| wrong("is not `repeat N`, `end` or a text in quotes"))?;
            parts.extend(parse_text(text).ok_or_else(|| wrong("has a faulty escape or {field}"))?);
        }
    }
    match outer.is_empty() {
        true => Ok(parts),
        false => Err("a `repeat` has no `end`".to_owned()),
    }
}

fn parse_text(mut text: &str) -> Option<Vec<Part>> {
    let mut parts = Vec::new();
    while !text.is_empty() {
        if let Some(rest) = text.strip_prefix('{') {
            let (field, rest) = rest.split_once('}')?;
            parts.push(parse_field(field)?);
            text = rest;
        } else {
            let plain;
            (plain, text) = text.split_at(text.find('{').unwrap_or(text.len()));
            parts.push(Part::Bytes(unescaped(plain)?));
        }
    }
    Some(parts)
}

fn unescaped(text: &str) -> Option<Vec<u8>> {
    let mut pieces = text.split('\\');
    let mut bytes = Vec::from(pieces.next()?);
    for piece in pieces {
        let (byte, rest) = match piece.strip_prefix('n') {
            Some(rest) => (b'\n', rest),
            None => {
                let (digits, rest) = piece.strip_prefix('x')?.split_at_checked(2)?;
                (u8::from_str_radix(digits, 16).ok()?, rest)
            }
        };
        bytes.push(byte);
        bytes.extend(rest.bytes());
    }
    Some(bytes)
}

fn parse_field(field: &str) -> Option<Part> {
    if let Some(letters) = field.strip_prefix('[') {
        let letters = unescaped(letters.strip_suffix(']')?)?;
        return (!letters.is_empty()).then_some(Part::Letter(letters));
    }
    let both = |one, other| {
        let ((one, places), (other, its_places)) = (read_number(one)?, read_number(other)?);
        (places == its_places).then_some((one, other, places))
    };
    let Some((least, rest)) = field.split_once("..") else {
        let (first, step) = field.split_at(field.rfind(['+', '-'])?);
        let (first, step, places) = both(first, step.trim_start_matches('+'))?;
        return Some(Part::Stepping {
            first,
            step,
            places,
        });
    };
    let (greatest, words) = rest.split_once(' ').unwrap_or((rest, ""));
    let (least, greatest, places) = both(least, greatest)?;
    let is_known = ["", "sorted", "distinct", "sorted distinct"].contains(&words);
    (is_known && least <= greatest).then(|| {
        Part::Drawn(Range {
            least,
            count: greatest.abs_diff(least) + 1,
            places,
            is_sorted: words.contains("sorted"),
            is_distinct: words.contains("distinct"),
        })
    })
}

struct Writer {
    text: Vec<u8>,
    most: usize,
    state: u64,
}

impl Writer {
    /// SplitMix64.
    fn word(&mut self) -> u128 {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.state ^ self.state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        (mixed ^ mixed >> 31).into()
    }

    fn below(&mut self, count: u128) -> u128 {
        (self.word() << 64 | self.word()) % count
    }

    /// The values of all rounds, where they depend on each other.
    fn draw_ahead(&mut self, part: &Part, rounds: usize) -> Result<Vec<u128>, String> {
        let Part::Drawn(
            range @ (Range {
                is_sorted: true, ..
            }
            | Range {
                is_distinct: true, ..
            }),
        ) = part
        else {
            return Ok(Vec::new());
        };
        if rounds > MAX_DRAWN_AHEAD || (range.is_distinct && rounds as u128 > range.count) {
            return Err(format!("a range cannot give {rounds} such values"));
        }
        let mut moved = HashMap::new();
        let draw = |round: u128| {
            if !range.is_distinct {
                return self.below(range.count);
            }
            // A shuffle of the whole range, of which only the changed places are kept.
            let place = round + self.below(range.count - round);
            let own = moved.get(&round).copied().unwrap_or(round);
            moved.insert(place, own).unwrap_or(place)
        };
        let mut values: Vec<_> = (0..rounds as u128).map(draw).collect();
        if range.is_sorted {
            values.sort_unstable();
        }
        Ok(values)
    }

    fn repeat(&mut self, rounds: usize, parts: &[Part]) -> Result<(), String> {
        let ahead = parts.iter().map(|it| self.draw_ahead(it, rounds));
        let ahead = ahead.collect::<Result<Vec<_>, _>>()?;
        for round in 0..rounds {
            for (part, ahead) in parts.iter().zip(&ahead) {
                match part {
                    Part::Bytes(bytes) => self.text.extend(bytes),
                    Part::Letter(letters) => {
                        let place = self.below(letters.len() as u128);
                        self.text.push(letters[place as usize]);
                    }
                    Part::Stepping {
                        first,
                        step,
                        places,
                    } => {
                        let value = first.saturating_add(step.saturating_mul(round as i128));
                        self.text.extend(write_number(value, *places).bytes());
                    }
                    Part::Drawn(range) => {
                        let offset = ahead.get(round).copied();
                        let offset = offset.unwrap_or_else(|| self.below(range.count));
                        let value = range.least + offset as i128;
                        self.text.extend(write_number(value, range.places).bytes());
                    }
                    Part::Repeat(rounds, body) => self.repeat(*rounds, body)?,
                }
            }
            if self.text.len() > self.most {
                return Err(format!("it gives more than {} bytes", self.most));
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn expanded(body: &str) -> Result<String, String> {
        expand(&format!("{FIRST_LINE}\r\n{body}"), 1000).map(|it| String::from_utf8(it).unwrap())
    }

    /// Stored recipes rely on these very bytes.
    #[test]
    fn every_field_keeps_its_bytes() {
        let body = r#"repeat 4
            "{-1.5+0.5} {3-2} {1..4 distinct} {0..99 sorted} {-9..9} "
            repeat 3
              "{[a\x7b]}"
            end
            "\n"
        end"#;
        assert_eq!(
            expanded(body).unwrap(),
            "-1.5 3 1 42 -4 a{a\n-1.0 1 4 59 -8 aa{\n-0.5 -1 3 74 8 {{{\n0.0 -3 2 79 -6 {{{\n"
        );
    }

    #[test]
    fn a_faulty_recipe_says_what_is_wrong() {
        for (body, why) in [
            ("repeat 2\n\"a\"", "has no `end`"),
            ("end", "line 2 ends no"),
            ("repeat 99999999999\n\"\"\nend", "line 4 ends an empty"),
            ("repeat 99999999999\n\"a\"\nend", "more than 1000 bytes"),
            ("repeat 3\n\"{1..2 distinct}\"\nend", "cannot give 3"),
            ("\"{2..1}\"", "faulty"),
            ("\"\\xé\"", "faulty"),
            ("a", "text in quotes"),
        ] {
            assert!(expanded(body).unwrap_err().contains(why), "{body}");
        }
    }
}
