//! How many times a block or an array's value occurs, as an expression of earlier values.

/// An earlier value in reach of a line. A `repeat` adds its position to them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Earlier {
    Number(i64),
    Position(i64),
    Other,
}

/// The numbers are places among the earlier values.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Count {
    Fixed(i64),
    Near(usize, i64),
    /// Twice the value, plus a constant.
    Twice(usize, i64),
    Half(usize),
    Sum(usize, usize),
    /// The first less the second, plus a constant.
    Difference(usize, usize, i64),
    Product(usize, usize),
    PowerOfTwo(usize),
}

/// Only so many of the latest values, and of the first, are tried.
const REACH: usize = 6;

impl Count {
    /// With their costs, the simplest first. Of equally simple ones, the earlier value comes first.
    pub(super) fn candidates(earlier: &[Earlier]) -> Vec<(Self, u32)> {
        let is_near = |at: usize| at < REACH || at + REACH >= earlier.len();
        let places = |is_wanted: fn(&Earlier) -> bool| {
            (0..earlier.len()).filter(move |&at| is_near(at) && is_wanted(&earlier[at]))
        };
        let numbers: Vec<usize> = places(|it| matches!(it, Earlier::Number(_))).collect();
        let mut all = Vec::new();
        for (place, &one) in numbers.iter().enumerate() {
            all.extend([
                (Self::Near(one, 0), 0),
                (Self::Near(one, -1), 1),
                (Self::Near(one, 1), 2),
                (Self::Twice(one, 0), 5),
                (Self::Half(one), 6),
                (Self::Twice(one, -2), 7),
                (Self::PowerOfTwo(one), 6),
            ]);
            all.extend(numbers[..place].iter().flat_map(|&other| {
                [
                    (Self::Product(other, one), 5),
                    (Self::Sum(other, one), 7),
                    (Self::Difference(other, one, 0), 7),
                ]
            }));
        }
        // Only the innermost block's position has a name.
        if let Some(position) = places(|it| matches!(it, Earlier::Position(_))).next_back() {
            all.extend([(Self::Near(position, 0), 2), (Self::Near(position, -1), 3)]);
            all.extend(numbers.iter().flat_map(|&it| {
                [
                    (Self::Difference(it, position, 0), 3),
                    (Self::Difference(it, position, 1), 4),
                ]
            }));
        }
        all.sort_by_key(|it| it.1);
        all
    }

    /// `None` if it is no count.
    pub(super) fn of(self, earlier: &[Earlier]) -> Option<usize> {
        let value = |at: usize| match *earlier.get(at)? {
            Earlier::Number(value) | Earlier::Position(value) => Some(value),
            Earlier::Other => None,
        };
        let count = match self {
            Self::Fixed(count) => count,
            Self::Near(at, plus) => value(at)?.checked_add(plus)?,
            Self::Twice(at, plus) => value(at)?.checked_mul(2)?.checked_add(plus)?,
            Self::Half(at) => value(at)?.div_euclid(2),
            Self::Sum(one, other) => value(one)?.checked_add(value(other)?)?,
            Self::Difference(one, other, plus) => {
                value(one)?.checked_sub(value(other)?)?.checked_add(plus)?
            }
            Self::Product(one, other) => value(one)?.checked_mul(value(other)?)?,
            Self::PowerOfTwo(at) => 2i64.checked_pow(value(at)?.try_into().ok()?)?,
        };
        count.try_into().ok()
    }

    pub(super) fn places(self) -> Vec<usize> {
        match self {
            Self::Fixed(_) => Vec::new(),
            Self::Near(at, _) | Self::Twice(at, _) | Self::Half(at) | Self::PowerOfTwo(at) => {
                vec![at]
            }
            Self::Sum(one, other) | Self::Difference(one, other, _) | Self::Product(one, other) => {
                vec![one, other]
            }
        }
    }

    pub(super) fn text(self, name: impl Fn(usize) -> String) -> String {
        let plus = |text: String, plus: i64| match plus {
            0 => text,
            ..0 => format!("{text} - {}", -plus),
            _ => format!("{text} + {plus}"),
        };
        match self {
            Self::Fixed(count) => count.to_string(),
            Self::Near(at, more) => plus(name(at), more),
            Self::Twice(at, more) => plus(format!("2 * {}", name(at)), more),
            Self::Half(at) => format!("{} / 2", name(at)),
            Self::Sum(one, other) => format!("{} + {}", name(one), name(other)),
            Self::Difference(one, other, more) => {
                plus(format!("{} - {}", name(one), name(other)), more)
            }
            Self::Product(one, other) => format!("{} * {}", name(one), name(other)),
            Self::PowerOfTwo(at) => format!("2^{}", name(at)),
        }
    }
}
