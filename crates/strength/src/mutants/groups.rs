//! Runs several mutants at once. Most that outlive the first tests are harmless, so one run that
//! passes clears them all, and only a run that fails is repeated for each.

use cairn_problem::Diagnostic;

const GREATEST_GROUP: usize = 10;

pub(super) type Group = Vec<usize>;

pub(super) fn form(members: &[usize], go_together: impl Fn(usize, usize) -> bool) -> Vec<Group> {
    let mut groups: Vec<Group> = Vec::new();
    for &member in members {
        let has_room = |group: &&mut Group| {
            group.len() < GREATEST_GROUP && group.iter().all(|&it| go_together(it, member))
        };
        match groups.iter_mut().find(has_room) {
            Some(group) => group.push(member),
            None => groups.push(vec![member]),
        }
    }
    groups
}

pub(super) struct Sifted<T> {
    /// The members that failed, each with the proof from the first case on which it did.
    pub failed: Vec<(usize, T)>,
    /// The others, in groups that pass.
    pub passing: Vec<Group>,
}

/// Takes a group through `cases`. `passes` runs several members at once, and `prove` one.
pub(super) fn sift<C, T>(
    group: &Group,
    cases: &[C],
    passes: impl Fn(&[usize], &C) -> Result<bool, Diagnostic>,
    prove: impl Fn(usize, &C) -> Result<Option<T>, Diagnostic>,
) -> Result<Sifted<T>, Diagnostic> {
    let (mut failed, mut passing) = (Vec::new(), vec![group.clone()]);
    for case in cases {
        for group in std::mem::take(&mut passing) {
            if group.len() > 1 && passes(&group, case)? {
                passing.push(group);
                continue;
            }
            let mut rest = Vec::new();
            for &member in &group {
                match prove(member, case)? {
                    Some(proof) => failed.push((member, proof)),
                    None => rest.push(member),
                }
            }
            // If each passes alone, then they spoil one another.
            if rest.len() == group.len() {
                passing.push(rest.split_off(rest.len() / 2));
            }
            passing.push(rest);
        }
        passing.retain(|group| !group.is_empty());
    }
    Ok(Sifted { failed, passing })
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    #[test]
    fn members_that_only_fail_together_are_parted_and_not_blamed() {
        let runs = Cell::new(0);
        let passes = |group: &[usize], case: &usize| {
            runs.set(runs.get() + 1);
            let clash = group.contains(&0) && group.contains(&7);
            Ok(!(clash || group.contains(&3) && *case >= 50))
        };
        let prove = |member, case: &usize| passes(&[member], case).map(|ok| (!ok).then_some(*case));
        let cases: Vec<_> = (0..100).collect();
        let sifted = sift(&(0..8).collect(), &cases, passes, prove).unwrap();
        assert_eq!(sifted.failed, [(3, 50)]);
        assert_eq!(sifted.passing.concat().len(), 7);
        assert!(runs.get() < 220, "{} runs for 800 pairs", runs.get());
    }
}
