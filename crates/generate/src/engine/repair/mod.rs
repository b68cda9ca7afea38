//! Some rules are slow or hopeless to keep one column at a time. They are left out of the plan, and
//! the finished input is changed until they hold.

mod cells;
mod counts;
mod implied;
mod listed_pairs;
mod rows;
mod sequences;

use cairn_spec::{Input, Rule, Spec};

use super::draw::{Drawer, Failure};
use super::plan::Plan;
use crate::random::{Random, Seed};
use crate::recipe::Recipe;
use crate::style::{Band, Style};
use crate::version::Version;
use cells::Spreading;
use counts::Thinning;
pub(crate) use implied::with_implied_counts;
use listed_pairs::ListedPairs;
use rows::Rows;
use sequences::{Convex, Involution, SortedRows};

#[derive(Debug)]
enum Repair {
    Rows(Box<Rows>),
    SortedRows(SortedRows),
    Involution(Involution),
    Convex(Convex),
    Thinning(Thinning),
    ListedPairs(Box<ListedPairs>),
    Spreading(Spreading),
}

#[derive(Debug)]
pub(crate) struct Repairs {
    /// The description without the rules that the repairs keep, and its plan.
    relaxed: Spec,
    plan: Plan,
    repairs: Vec<Repair>,
}

/// What one kind of repair takes on: the places of some rules.
type Found = (Vec<usize>, Repair);

impl Repairs {
    /// `None` if the plan needs no help, or if the repairs fail on small inputs.
    pub fn new(
        spec: &Spec,
        plan: &Plan,
        sizes: &[cairn_spec::VarId],
        version: Version,
    ) -> Option<Self> {
        let (mut found, parities) = match version {
            Version::V1 => Default::default(),
            Version::V2 => (
                improvements(spec, plan, sizes),
                implied::parities(spec, plan, sizes),
            ),
        };
        let mut needed = each_rule(spec, |rule| {
            listed_pairs::find(spec, rule).or_else(|| cells::find(spec, rule))
        });
        needed.sort_by_key(|(_, repair)| match repair {
            Repair::ListedPairs(it) => it.depth(),
            _ => 0,
        });
        found.retain(|(places, _)| needed.iter().all(|it| !places.contains(&it.0[0])));
        found.extend(needed);
        let (deferred, repairs): (Vec<_>, Vec<_>) = found.into_iter().unzip();
        if repairs.is_empty() && parities.is_empty() {
            return None;
        }
        let with = |spec: Spec, rule: Rule| spec.with_rule(rule).ok();
        let relaxed =
            (parities.into_iter()).try_fold(spec.without_rules(&deferred.concat()), with)?;
        let repairs = Self {
            plan: Plan::new(&relaxed, version),
            relaxed,
            repairs,
        };
        let mut recipe = Recipe::default();
        (sizes.iter()).for_each(|&size| recipe.set(size, Style::band(Band::Low(3, 9))));
        let mut random = Random::new(Seed::for_test(0, "repairs", 0));
        let works = (0..12).any(|_| {
            let (drawn, _) = repairs.draw(&recipe, None, &mut random);
            drawn.is_ok_and(|input| spec.satisfied_by(&input))
        });
        works.then_some(repairs)
    }

    /// As [`Drawer::draw`], following `edited` if there is one.
    pub fn draw(
        &self,
        recipe: &Recipe,
        edited: Option<&Input>,
        random: &mut Random,
    ) -> (Result<Input, Failure>, usize) {
        let (mut drawn, work) = draw_once(&self.relaxed, &self.plan, recipe, edited, random);
        if let Ok(input) = &mut drawn {
            // What a repair cannot mend is left for the check of the whole input to find.
            for repair in &self.repairs {
                match repair {
                    Repair::Rows(it) => it.apply(&self.relaxed, &self.plan, input, random),
                    Repair::SortedRows(it) => it.apply(&self.relaxed, input),
                    Repair::Involution(it) => it.apply(input, random),
                    Repair::Convex(it) => it.apply(&self.relaxed, &self.plan, input, random),
                    Repair::Thinning(it) => it.apply(input, random),
                    Repair::ListedPairs(it) => _ = it.apply(&self.relaxed, input, random),
                    Repair::Spreading(it) => _ = it.apply(&self.relaxed, &self.plan, input, random),
                }
            }
        }
        (drawn, work)
    }
}

fn each_rule(spec: &Spec, find: impl Fn(&Rule) -> Option<Repair>) -> Vec<Found> {
    let rules = spec.rules().iter().enumerate();
    rules
        .filter_map(|(place, rule)| Some((vec![place], find(rule)?)))
        .collect()
}

/// For rules that generator 1 keeps in its own way.
fn improvements(spec: &Spec, plan: &Plan, sizes: &[cairn_spec::VarId]) -> Vec<Found> {
    let mut found = rows::find(spec, plan, sizes);
    found.extend(each_rule(spec, |rule| {
        sequences::find(spec, plan, rule).or_else(|| counts::find(spec, plan, rule))
    }));
    found
}

/// One try without repairs.
pub(crate) fn draw_once(
    spec: &Spec,
    plan: &Plan,
    recipe: &Recipe,
    edited: Option<&Input>,
    random: &mut Random,
) -> (Result<Input, Failure>, usize) {
    let drawer = Drawer::new(spec, plan, recipe, random);
    match edited {
        Some(edited) => drawer.following(edited).draw(),
        None => drawer.draw(),
    }
}

/// Whether a rule reads anything but the current repetition and the values round it.
fn looks_beyond_its_row(rule: &Rule) -> bool {
    use cairn_spec::Expr;
    let is_far = |part: &Expr| matches!(part, Expr::At(..) | Expr::Total(_) | Expr::Repetition(_));
    rule.test().is_some_and(|test| test.contains(is_far))
}
