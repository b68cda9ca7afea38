//! The pattern of a token that is made of several parts, such as a time or a name with a capital.

use super::Guess;
use crate::layout::Variable;

const MAX_RUNS: usize = 8;
const MAX_FORMS: usize = 3;

/// Characters of one class in a row: the class as a pattern, and how few and how many.
type Run = (String, usize, usize);

/// With the lengths of the examples, and with any.
pub(super) fn of(own: &Variable) -> Vec<Guess> {
    let is_token = own.is_text() && !own.is_grid() && own.column.count >= super::MIN_VALUES / 2;
    let Some(forms) = forms(own).filter(|_| is_token) else {
        return Vec::new();
    };
    let rule = |is_exact: bool| {
        let run = |(class, least, most): &Run| match (least, most) {
            (1, 1) => class.clone(),
            _ if least == most && is_exact => format!("{class}{{{least}}}"),
            _ => format!("{class}+"),
        };
        let forms = forms.iter().map(|it| String::from_iter(it.iter().map(run)));
        format!(
            "{} matches \"{}\"",
            own.name,
            Vec::from_iter(forms).join("|")
        )
    };
    let exact = rule(true);
    let mut guesses = vec![Guess::new(exact.clone(), &[])];
    guesses.extend(Some(Guess::new(rule(false), &[&exact])).filter(|it| it.text != exact));
    guesses
}

/// `None` unless the examples have a few forms, of which one has several runs.
fn forms(own: &Variable) -> Option<Vec<Vec<Run>>> {
    let mut forms: Vec<Vec<Run>> = Vec::new();
    for example in own.column.examples() {
        let runs = runs(example)?;
        let classes = |form: &[Run]| Vec::from_iter(form.iter().map(|it| it.0.clone()));
        match forms.iter_mut().find(|it| classes(it) == classes(&runs)) {
            Some(form) => {
                for (known, (_, length, _)) in form.iter_mut().zip(runs) {
                    (known.1, known.2) = (known.1.min(length), known.2.max(length));
                }
            }
            None => forms.push(runs),
        }
    }
    (forms.len() <= MAX_FORMS && forms.iter().any(|it| it.len() > 1)).then_some(forms)
}

fn runs(token: &[u8]) -> Option<Vec<Run>> {
    let class = |byte: &u8| match byte {
        b'0'..=b'9' => Some("[0-9]".to_owned()),
        b'a'..=b'z' => Some("[a-z]".to_owned()),
        b'A'..=b'Z' => Some("[A-Z]".to_owned()),
        b':' | b'/' | b'-' | b'_' | b'@' | b',' | b'=' => Some(char::from(*byte).to_string()),
        b'.' | b'+' | b'*' => Some(format!("[{}]", char::from(*byte))),
        _ => None,
    };
    let runs = token.chunk_by(|one, other| class(one) == class(other));
    let runs: Option<Vec<_>> = runs
        .map(|it| Some((class(&it[0])?, it.len(), it.len())))
        .collect();
    runs.filter(|it| it.len() <= MAX_RUNS)
}
