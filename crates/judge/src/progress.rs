//! How long work tells its caller how far it has come.

pub trait Progress: Sync {
    /// Starts a phase of `total` steps; 0 means that their number is not known.
    fn begin(&self, what: &str, total: u64);

    fn advance(&self, steps: u64);

    /// Says why nothing seems to happen. Worth showing even where there is no bar.
    fn waiting(&self, _reason: &str) {}
}

/// Ignores all progress.
pub struct Silent;

impl Progress for Silent {
    fn begin(&self, _: &str, _: u64) {}

    fn advance(&self, _: u64) {}
}
