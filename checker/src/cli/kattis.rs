//! The flags of Kattis's default output validator.

use std::path::Path;

use super::args::tolerance;
use crate::{Comparison, Mode};

pub fn rules(flags: &[&Path]) -> Result<Comparison, String> {
    let mut rules = Comparison {
        ignore_case: true,
        ..Comparison::default()
    };
    let mut words = flags.iter().map(|flag| flag.to_string_lossy());
    while let Some(flag) = words.next() {
        let (absolute, relative) = (&mut rules.absolute_tolerance, &mut rules.relative_tolerance);
        match &*flag {
            "case_sensitive" => rules.ignore_case = false,
            "space_change_sensitive" => rules.mode = Mode::Exact,
            "float_absolute_tolerance" => set([absolute], &flag, words.next().as_deref())?,
            "float_relative_tolerance" => set([relative], &flag, words.next().as_deref())?,
            "float_tolerance" => set([absolute, relative], &flag, words.next().as_deref())?,
            _ => {
                return Err(format!(
                    "unknown flag `{flag}`; Kattis's are case_sensitive, space_change_sensitive, \
                     float_tolerance E, float_absolute_tolerance E and float_relative_tolerance E"
                ));
            }
        }
    }
    Ok(rules)
}

fn set<const N: usize>(
    tolerances: [&mut Option<f64>; N],
    flag: &str,
    value: Option<&str>,
) -> Result<(), String> {
    let value = tolerance(value.unwrap_or_default())
        .map_err(|why| format!("`{flag}` must be followed by its tolerance; {why}"))?;
    for slot in tolerances {
        if slot.replace(value).is_some() {
            return Err(format!("`{flag}` sets a tolerance that is already set"));
        }
    }
    Ok(())
}
