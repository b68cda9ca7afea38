//! What the values of one variable have been, in little memory.

/// A variable with more different values than this is no choice among words.
const MAX_DIFFERENT: usize = 8;
const MAX_DIGITS: usize = 18;

#[derive(Clone, Debug, Default)]
pub(crate) struct Column {
    pub count: u64,
    /// Of the numbers. Exact for integers, and rounded outwards for reals.
    pub range: Option<(i128, i128)>,
    pub lengths: Option<(usize, usize)>,
    /// A bit for each ASCII character.
    pub characters: u128,
    /// Up to one more than a choice may have.
    different: Vec<Vec<u8>>,
    places: usize,
    digits: usize,
    has_words: bool,
    has_huge: bool,
    /// Some fraction of several digits ends in a zero.
    pub(super) is_padded: bool,
    pub has_zero: bool,
    /// It has been below the single value before it on its line.
    pub has_fallen: bool,
    /// A bit for each earlier value that its length has differed from.
    pub(super) unlike_lengths: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sort {
    Integer,
    Real(usize),
    Bigint,
    String,
    Line,
}

/// Whether it is negative, and the digits before and after the point. A number has one spelling.
pub(super) fn number(token: &[u8]) -> Option<(bool, &[u8], &[u8])> {
    let digits = token.strip_prefix(b"-").unwrap_or(token);
    let (whole, rest) = digits.split_at(
        digits
            .iter()
            .position(|it| !it.is_ascii_digit())
            .unwrap_or(digits.len()),
    );
    let fraction = match rest {
        [] => rest,
        [b'.', fraction @ ..]
            if !fraction.is_empty() && fraction.iter().all(u8::is_ascii_digit) =>
        {
            fraction
        }
        _ => return None,
    };
    let is_negative = digits.len() < token.len();
    let is_plain = match whole {
        [] | [b'0', _, ..] => false,
        [b'0'] => !is_negative || fraction.iter().any(|&it| it != b'0'),
        _ => true,
    };
    is_plain.then_some((is_negative, whole, fraction))
}

fn whole_value(is_negative: bool, digits: &[u8]) -> Option<i128> {
    let size = (digits.len() <= 20).then(|| {
        digits
            .iter()
            .fold(0, |sum, it| sum * 10 + i128::from(it - b'0'))
    })?;
    Some(if is_negative { -size } else { size })
        .filter(|it| (i64::MIN.into()..=u64::MAX.into()).contains(it))
}

pub(super) fn integer(token: &[u8]) -> Option<i64> {
    let (is_negative, whole, _) = number(token).filter(|it| it.2.is_empty())?;
    whole_value(is_negative, whole)?.try_into().ok()
}

impl Column {
    pub(super) fn add(&mut self, token: &[u8]) {
        self.lengths = Some(
            self.lengths
                .map_or((token.len(), token.len()), |(least, most)| {
                    (least.min(token.len()), most.max(token.len()))
                }),
        );
        token
            .iter()
            .for_each(|&it| self.characters |= 1 << it.min(127));
        if self.different.len() <= MAX_DIFFERENT && self.different.iter().all(|it| it != token) {
            self.different.push(token[..token.len().min(64)].to_vec());
        }
        let Some((is_negative, whole, fraction)) = number(token) else {
            (self.has_words, self.count) = (true, self.count + 1);
            return;
        };
        (self.places, self.digits) = (
            self.places.max(fraction.len()),
            self.digits.max(whole.len()),
        );
        self.is_padded |= fraction.len() > 1 && fraction.ends_with(b"0");
        let has_fraction = fraction.iter().any(|&it| it != b'0');
        match whole_value(is_negative, whole) {
            Some(value) if !has_fraction => self.add_number(value),
            Some(value) => self.widen(
                value - i128::from(is_negative),
                value + i128::from(!is_negative),
            ),
            None => (self.has_huge, self.count) = (true, self.count + 1),
        }
    }

    pub(super) fn add_number(&mut self, value: i128) {
        self.has_zero |= value == 0;
        self.widen(value, value);
    }

    fn widen(&mut self, low: i128, high: i128) {
        self.count += 1;
        self.range = Some(self.range.map_or((low, high), |(least, greatest)| {
            (least.min(low), greatest.max(high))
        }));
    }

    /// `earlier` is the number of values that its length may equal.
    pub(super) fn sort(&self, earlier: usize) -> Sort {
        let (shortest, longest) = self.lengths.unwrap_or_default();
        let is_counted = earlier > 0
            && self.unlike_lengths.trailing_ones() < earlier.min(64) as u32
            && (shortest < longest || longest >= 4);
        let is_binary = longest >= 4
            && self.characters & !(0b11 << b'0') == 0
            && self.different.len() > MAX_DIFFERENT;
        match self.places {
            _ if self.has_words || is_counted && longest > 2 || is_binary => Sort::String,
            0 if self.has_huge => Sort::Bigint,
            0 => Sort::Integer,
            places if places + self.digits <= MAX_DIGITS => Sort::Real(places),
            _ => Sort::String,
        }
    }

    /// Its first few different values, as far as they are short.
    pub fn examples(&self) -> impl Iterator<Item = &[u8]> {
        self.different.iter().map(Vec::as_slice)
    }

    /// If there are a few, each of which has occurred several times.
    pub fn choices(&self) -> Option<Vec<String>> {
        let is_few = self.different.len() <= MAX_DIFFERENT
            && self.count >= 5 * self.different.len() as u64
            && self.lengths?.1 < 64;
        let mut words: Vec<String> = self
            .different
            .iter()
            .map(|it| String::from_utf8_lossy(it).into_owned())
            .collect();
        words.sort();
        is_few.then_some(words)
    }
}
