//! Internal to Cairn: packages and statements.

pub mod statement;
