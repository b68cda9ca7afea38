//! The ways of drawing. A lock names one, and gets the same bytes from it in every release.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Version {
    V1 = 1,
    V2 = 2,
}

impl Version {
    /// For new problems, and for searches, whose inputs are stored as text.
    pub const NEWEST: Self = Self::V2;

    /// As a lock writes it.
    pub fn number(self) -> u32 {
        self as u32
    }

    pub fn from_number(number: u32) -> Option<Self> {
        [Self::V1, Self::V2]
            .into_iter()
            .find(|it| it.number() == number)
    }
}
