//! "Did you mean…?"

/// The known word that `word` most likely misspells.
pub fn nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    let tolerated = (word.chars().count() / 3).max(1);
    let scored = known.into_iter().filter_map(|candidate| {
        let lower = candidate.to_lowercase();
        let distance = strsim::damerau_levenshtein(&word, &lower);
        let overlaps =
            word.len().min(lower.len()) >= 3 && (word.contains(&lower) || lower.contains(&word));
        (distance <= tolerated || overlaps).then_some((distance, candidate))
    });
    let best = scored.min_by_key(|&(distance, _)| distance);
    best.map(|(_, candidate)| candidate)
}

/// Help for an unknown word: the nearest known one, or else all of them.
pub(crate) fn choices(word: &str, known: &[&str]) -> String {
    match nearest(word, known.iter().copied()) {
        Some(near) => format!("did you mean `{near}`?"),
        None => format!("the choices are `{}`", known.join("`, `")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn near_words_are_found_and_far_ones_are_not() {
        let known = ["time", "memory", "constraints", "seed"];
        assert_eq!(nearest("contraints", known), Some("constraints"));
        assert_eq!(nearest("time_limit", known), Some("time"));
        assert_eq!(nearest("SEDE", known), Some("seed"));
        assert_eq!(nearest("banana", known), None);
    }
}
