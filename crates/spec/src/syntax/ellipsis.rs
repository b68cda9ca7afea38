//! Rewrites `a_1, ..., a_n` and `a_1 < ... < a_n` in terms of `a[i]`.

use super::{Condition, Term, TermKind};
use crate::{Number, Op, Relation, SpecError};

fn is_ellipsis(term: &Term) -> bool {
    term.kind == TermKind::Ellipsis
}

/// The name of the array, for an element such as `a_2`.
fn array_of(term: &Term) -> Option<&str> {
    term.name()
        .filter(|_| matches!(&term.kind, TermKind::Index(_, indices) if indices.len() == 1))
}

/// The elements round the `...` at `place`, if they start with the array's first.
fn elided(terms: &[&Term], place: usize) -> Option<std::ops::RangeInclusive<usize>> {
    let name = array_of(terms.get(place + 1)?)?;
    let belongs = |term: &&&Term| array_of(term) == Some(name);
    let first = place - terms[..place].iter().rev().take_while(belongs).count();
    let last = place + terms[place + 1..].iter().take_while(belongs).count();
    (terms[first].to_string() == format!("{name}[1]")).then_some(first..=last)
}

/// `a[i]`, or with `next`, `a[i + 1]`, standing where `first` to `last` stood.
fn element(first: &Term, last: &Term, next: bool) -> Term {
    let span = first.span.to(last.span);
    let term = |kind| Term { kind, span };
    let mut index = term(TermKind::Name("i".to_owned()));
    if next {
        let one = term(TermKind::Number(Number::integer(1)));
        index = term(TermKind::Binary(Op::Add, Box::new(index), Box::new(one)));
    }
    term(TermKind::Index(
        first.name().unwrap_or_default().to_owned(),
        vec![index],
    ))
}

fn unclear(ellipsis: &Term) -> SpecError {
    SpecError::at(ellipsis.span, "cannot tell what `...` leaves out")
        .help("write `a[i]` for every element, and `a[i] < a[i+1]` for their order")
}

fn expand_list(terms: &mut Vec<Term>) -> Result<(), SpecError> {
    while let Some(place) = terms
        .iter()
        .position(is_ellipsis)
        .filter(|_| terms.len() > 1)
    {
        let range = elided(&terms.iter().collect::<Vec<_>>(), place)
            .ok_or_else(|| unclear(&terms[place]))?;
        let every = element(&terms[*range.start()], &terms[*range.end()], false);
        terms.splice(range, [every]);
    }
    Ok(())
}

pub(super) fn expand(condition: Condition) -> Result<Vec<Condition>, SpecError> {
    let Condition::Chain { first, rest } = condition else {
        return Ok(vec![condition]);
    };
    let mut links: Vec<_> = [(Relation::Equal, first)].into_iter().chain(rest).collect();
    links
        .iter_mut()
        .try_for_each(|(_, terms)| expand_list(terms))?;
    let mut conditions = Vec::new();
    if let Some(place) = links.iter().position(|(_, terms)| is_ellipsis(&terms[0])) {
        let heads: Vec<_> = links.iter().map(|(_, terms)| &terms[0]).collect();
        let relation = links[place].0;
        let is_one_chain = |range: &std::ops::RangeInclusive<usize>| {
            let inner = &links[range.clone()];
            relation != Relation::NotEqual
                && inner.iter().all(|(_, terms)| terms.len() == 1)
                && inner[1..].iter().all(|link| link.0 == relation)
        };
        let range = elided(&heads, place)
            .filter(is_one_chain)
            .ok_or_else(|| unclear(heads[place]))?;
        let [each, next] =
            [false, true].map(|next| element(heads[*range.start()], heads[*range.end()], next));
        conditions.push(Condition::Chain {
            first: vec![each.clone()],
            rest: vec![(relation, vec![next])],
        });
        let entry = links[*range.start()].0;
        links.splice(range, [(entry, vec![each])]);
    }
    if links.len() > 1 {
        let first = links.remove(0).1;
        conditions.insert(0, Condition::Chain { first, rest: links });
    }
    Ok(conditions)
}
