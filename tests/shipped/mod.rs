//! The problems in this repository.

mod games;
mod last_stone;
