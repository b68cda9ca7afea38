//! Lets a user's own constraints take the place of guessed ones.

use cairn_spec::syntax::{Condition, Term};
use cairn_spec::{Constants, Fragment, Relation, Spec};

use crate::Description;

pub(crate) fn parse<'t>(
    layout: &str,
    constraints: impl Iterator<Item = &'t String>,
) -> Option<Spec> {
    let fragments: Vec<_> = constraints
        .zip(1..)
        .map(|(text, id)| Fragment::new(id, text))
        .collect();
    Spec::parse(&Fragment::new(0, layout), &fragments, &Constants::default()).ok()
}

/// Each pair of terms that a chain of comparisons puts in order, the lesser first.
fn ordered_pairs(spec: Option<&Spec>, constraint: &str) -> Vec<(String, String)> {
    let written = spec.and_then(|it| it.syntax_of(&Fragment::new(0, constraint)).ok());
    let Some([Condition::Chain { first, rest }]) = written.as_deref() else {
        return Vec::new();
    };
    let mut links = Vec::from_iter([first].into_iter().chain(rest.iter().map(|it| &it.1)));
    if (rest.iter()).any(|it| matches!(it.0, Relation::Greater | Relation::AtLeast)) {
        links.reverse();
    }
    // An array's name alone means each element too.
    let name = |term: &Term| term.to_string().replace("[i]", "");
    let mut pairs = Vec::new();
    for (place, link) in links.iter().enumerate() {
        for greater in links[place + 1..].iter().copied().flatten() {
            pairs.extend(link.iter().map(|it| (name(it), name(greater))));
        }
    }
    pairs
}

impl Description {
    /// The guesses and then `own`, less each guessed bound that `own` also sets or contradicts.
    pub fn corrected(&self, own: &[String]) -> Vec<String> {
        // Each end of `1 <= n <= 10` stands or falls by itself.
        let ends = |text: &str| match text.splitn(3, " <").collect::<Vec<_>>()[..] {
            [low, subject, high] => {
                let name = subject.trim_start_matches(['=', ' ']);
                vec![format!("{low} <{subject}"), format!("{name} <{high}")]
            }
            _ => vec![text.to_owned()],
        };
        let mut guesses: Vec<Vec<String>> =
            self.constraints.iter().map(|it| ends(&it.text)).collect();
        let holds = |guesses: &[Vec<String>], own: &[String]| {
            parse(&self.layout, guesses.iter().flatten().chain(own)).is_some()
        };
        let whole = guesses.clone();
        let guessed = parse(&self.layout, whole.iter().flatten());
        let ordered_pairs = |constraint: &String| ordered_pairs(guessed.as_ref(), constraint);
        let compared: Vec<_> = own.iter().flat_map(ordered_pairs).collect();
        for place in 0..guesses.len() {
            for end in (0..guesses[place].len()).rev() {
                let less = |guesses: &[Vec<String>]| {
                    let mut fewer = guesses.to_vec();
                    fewer[place].remove(end);
                    fewer
                };
                let is_needed = !holds(&less(&whole), &[]);
                let is_replaced = |one: &String| {
                    let one = std::slice::from_ref(one);
                    holds(&less(&whole), one) && (is_needed || !holds(&whole, one))
                };
                // `l <= n` agrees with a guessed `l < n`, and is still meant to replace it.
                let pairs = ordered_pairs(&whole[place][end]);
                let is_restated = matches!(&pairs[..], [only] if compared.contains(only));
                if own.iter().any(is_replaced) || (is_restated && holds(&less(&guesses), own)) {
                    guesses = less(&guesses);
                }
            }
        }
        let kept = guesses.into_iter().zip(whole).zip(&self.constraints);
        kept.flat_map(|((ends, all), guess)| {
            if ends == all {
                vec![guess.text.clone()]
            } else {
                ends
            }
        })
        .chain(own.iter().cloned())
        .collect()
    }
}
