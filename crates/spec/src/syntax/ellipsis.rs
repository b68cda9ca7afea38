//! Rewrites `a_1, ..., a_n` and `a_1 < ... < a_n` in terms of `a[i]`.

use std::fmt::Display;

use super::{Condition, Names, Term, TermKind, parse_term};
use crate::{Number, Op, Relation, SpecError};

fn is_ellipsis(term: &Term) -> bool {
    term.kind == TermKind::Ellipsis
}

/// The name of the array, for an element such as `a_2`.
fn array_of(term: &Term) -> Option<&str> {
    term.name()
        .filter(|_| matches!(&term.kind, TermKind::Index(_, indices) if indices.len() == 1))
}

/// The elements round the `...` at `place`, if they count up from the array's first to its last.
fn elided(
    terms: &[&Term],
    place: usize,
    names: &dyn Names,
) -> Option<std::ops::RangeInclusive<usize>> {
    let name = array_of(terms.get(place + 1)?)?;
    let belongs = |term: &&&Term| array_of(term) == Some(name);
    let first = place - terms[..place].iter().rev().take_while(belongs).count();
    let last = place + terms[place + 1..].iter().take_while(belongs).count();
    let is_at = |term: &Term, index: &dyn Display| term.to_string() == format!("{name}[{index}]");
    let length = parse_term(names.length_of(name)?, terms[last].span, names).ok()?;
    let mut leading = terms[first..place].iter().zip(1..);
    let counts_up = first < place && leading.all(|(term, index)| is_at(term, &index));
    (counts_up && is_at(terms[last], &length)).then_some(first..=last)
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
        .help("it can stand only for a whole array, from `a_1` to its last element; or write `a[i]` for every element, and `a[i] < a[i+1]` for their order")
}

fn or_equal(relation: Relation) -> Relation {
    match relation {
        Relation::Less => Relation::AtMost,
        Relation::Greater => Relation::AtLeast,
        other => other,
    }
}

fn expand_list(terms: &mut Vec<Term>, names: &dyn Names) -> Result<(), SpecError> {
    while let Some(place) = terms
        .iter()
        .position(is_ellipsis)
        .filter(|_| terms.len() > 1)
    {
        let range = elided(&terms.iter().collect::<Vec<_>>(), place, names)
            .ok_or_else(|| unclear(&terms[place]))?;
        let every = element(&terms[*range.start()], &terms[*range.end()], false);
        terms.splice(range, [every]);
    }
    Ok(())
}

pub(super) fn expand(condition: Condition, names: &dyn Names) -> Result<Vec<Condition>, SpecError> {
    let Condition::Chain { first, rest } = condition else {
        return Ok(vec![condition]);
    };
    let mut links: Vec<_> = [(Relation::Equal, first)].into_iter().chain(rest).collect();
    links
        .iter_mut()
        .try_for_each(|(_, terms)| expand_list(terms, names))?;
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
        let range = elided(&heads, place, names)
            .filter(is_one_chain)
            .ok_or_else(|| unclear(heads[place]))?;
        let [each, next] =
            [false, true].map(|next| element(heads[*range.start()], heads[*range.end()], next));
        conditions.push(Condition::Chain {
            first: vec![each.clone()],
            rest: vec![(relation, vec![next])],
        });
        let refusal = unclear(heads[place]);
        // What the first and the last element are compared with bounds them all, if it goes the chain's way.
        for link in [*range.start(), range.end() + 1] {
            if link == 0 || link == links.len() || relation == Relation::Equal {
                continue;
            }
            if links[link].0 == Relation::Equal {
                conditions.push(Condition::Chain {
                    first: links[link - 1].1.clone(),
                    rest: vec![links[link].clone()],
                });
                links[link].0 = or_equal(relation);
            } else if or_equal(links[link].0) != or_equal(relation) {
                return Err(refusal);
            }
        }
        let entry = links[*range.start()].0;
        links.splice(range, [(entry, vec![each])]);
    }
    if links.len() > 1 {
        let first = links.remove(0).1;
        conditions.insert(0, Condition::Chain { first, rest: links });
    }
    Ok(conditions)
}
