//! Rules about all pairs of positions, and the usual forms that they have.

use crate::{Expr, Model, Op, Relation, SeriesId, Test};

/// The test holds for each position of the run with each other position of `other`.
#[derive(Clone, Debug)]
pub struct Pairs {
    pub test: Test,
    pub other: SeriesId,
    /// The test holds wherever two positions differ in one of these.
    pub keys: Vec<Expr>,
    pub rest: Rest,
}

/// What two positions with equal keys need.
#[derive(Clone, Debug, PartialEq)]
pub enum Rest {
    /// Nothing saves them.
    Nothing,
    /// Their intervals, from the first expression to the second, do not meet.
    Apart(Expr, Expr),
    /// Their vectors are not parallel.
    Skew(Expr, Expr),
    /// They are of two lists, and their intervals do not meet.
    Beside(Box<Beside>),
    /// The test, tried on each pair.
    Test,
}

/// An interval is given by its first and last value.
#[derive(Clone, Debug, PartialEq)]
pub struct Beside {
    pub own: [Expr; 2],
    /// These two read the other list.
    pub other: [Expr; 2],
    pub other_keys: Vec<Expr>,
}

fn is_own(expr: &Expr) -> bool {
    !expr.contains(|part| *part == Expr::OtherPosition)
}

impl Pairs {
    pub(crate) fn new(model: &Model, test: Test, series: SeriesId, other: SeriesId) -> Self {
        if series != other {
            let (keys, rest) = beside(model, &test, series).unwrap_or((Vec::new(), Rest::Test));
            return Self {
                test,
                other,
                keys,
                rest,
            };
        }
        let swap = |expr: &Expr| expr.rewrite(&mut |part| swapped(model, series, part));
        let parts = match &test {
            Test::Any(parts) => parts.iter().collect(),
            only => vec![only],
        };
        let (mut keys, mut others) = (Vec::new(), Vec::new());
        for part in parts {
            match part {
                Test::Compare(left, Relation::NotEqual, right)
                    if swap(left) == *right && (is_own(left) || is_own(right)) =>
                {
                    keys.push(if is_own(left) { left } else { right }.clone());
                }
                part => others.push(part),
            }
        }
        let rest = match others[..] {
            [] if !keys.is_empty() => Some(Rest::Nothing),
            [only] => skew(only, &swap)
                .filter(|_| keys.is_empty())
                .or_else(|| spaced(only, &swap, |it| model.is_steady(it, series))),
            [first, second] => apart(first, second, &swap),
            _ => None,
        };
        Self {
            rest: rest.unwrap_or(Rest::Test),
            test,
            other,
            keys,
        }
    }
}

fn swapped(model: &Model, series: SeriesId, part: &Expr) -> Option<Expr> {
    match part {
        Expr::Value(var) if model.var(*var).series == series => {
            Some(Expr::At(*var, Box::new(Expr::OtherPosition)))
        }
        Expr::At(var, index)
            if **index == Expr::OtherPosition && model.var(*var).series == series =>
        {
            Some(Expr::Value(*var))
        }
        Expr::Repetition(own) if *own == series => Some(Expr::OtherPosition),
        Expr::OtherPosition => Some(Expr::Repetition(series)),
        Expr::Total(_) => Some(part.clone()),
        _ => None,
    }
}

type Swap<'a> = dyn Fn(&Expr) -> Expr + 'a;

/// The test as `low < high`.
fn strict(test: &Test) -> Option<(Expr, Expr)> {
    match test.clone() {
        Test::Compare(low, Relation::Less, high) | Test::Compare(high, Relation::Greater, low) => {
            Some((low, high))
        }
        Test::Compare(low, Relation::AtMost, high)
        | Test::Compare(high, Relation::AtLeast, low) => Some((low.plus(-1), high)),
        _ => None,
    }
}

/// `r[i] < l[j] or r[j] < l[i]`
fn apart(first: &Test, second: &Test, swap: &Swap) -> Option<Rest> {
    let (mut first, mut second) = (strict(first)?, strict(second)?);
    if !is_own(&first.0) {
        std::mem::swap(&mut first, &mut second);
    }
    let is_mirrored = (swap(&first.0), swap(&first.1)) == second;
    (is_mirrored && is_own(&first.0) && is_own(&second.1)).then_some(Rest::Apart(second.1, first.0))
}

/// `y[i] != h[j] or x[i] < l[j] or r[j] < x[i]`, and the keys of the own list.
fn beside(model: &Model, test: &Test, series: SeriesId) -> Option<(Vec<Expr>, Rest)> {
    let is_other = |expr: &Expr| !is_own(expr) && model.is_steady(expr, series);
    let is_ordered = |own: &Expr, other: &Expr| is_own(own) && is_other(other);
    let (mut keys, mut other_keys, mut below, mut above) = (vec![], vec![], vec![], vec![]);
    let parts = match test {
        Test::Any(parts) => &parts[..],
        only => std::slice::from_ref(only),
    };
    for part in parts {
        if let Test::Compare(left, Relation::NotEqual, right) = part {
            let (own, other) = [(left, right), (right, left)]
                .into_iter()
                .find(|it| is_ordered(it.0, it.1))?;
            keys.push(own.clone());
            other_keys.push(other.clone());
            continue;
        }
        match strict(part)? {
            (low, high) if is_ordered(&low, &high) => below.push([low, high]),
            (low, high) if is_ordered(&high, &low) => above.push([high, low]),
            _ => return None,
        }
    }
    let point = || [Expr::Const(0), Expr::Const(0)];
    let (own, other) = match (&below[..], &above[..]) {
        ([], []) => (point(), point()),
        ([[last, other_first]], [[first, other_last]]) => (
            [first.clone(), last.clone()],
            [other_first.clone(), other_last.clone()],
        ),
        _ => return None,
    };
    Some((
        keys,
        Rest::Beside(Box::new(Beside {
            own,
            other,
            other_keys,
        })),
    ))
}

/// `|x[i] - x[j]| >= d`
fn spaced(test: &Test, swap: &Swap, is_steady: impl Fn(&Expr) -> bool) -> Option<Rest> {
    let (gap, Expr::Abs(difference)) = strict(test)? else {
        return None;
    };
    let Expr::Binary(Op::Subtract, left, right) = *difference else {
        return None;
    };
    let (own, other) = if is_own(&left) {
        (*left, *right)
    } else {
        (*right, *left)
    };
    // With a negative gap the two tests differ, but then the first always holds and the intervals are empty.
    let fits = is_own(&own) && swap(&own) == other && is_own(&gap) && is_steady(&gap);
    fits.then(|| Rest::Apart(own.clone(), own.with(Op::Add, gap)))
}

/// `x[i] * y[j] != x[j] * y[i]`
fn skew(test: &Test, swap: &Swap) -> Option<Rest> {
    let Test::Compare(left @ Expr::Binary(Op::Multiply, a, b), Relation::NotEqual, right) = test
    else {
        return None;
    };
    let (own, other) = if is_own(a) {
        (a, swap(b))
    } else {
        (b, swap(a))
    };
    (swap(left) == *right && is_own(own) && is_own(&other))
        .then(|| Rest::Skew((**own).clone(), other))
}
