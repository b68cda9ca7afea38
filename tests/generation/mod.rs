//! `cairn gen`: what it draws, and what it keeps safe.

mod derived;
mod format_1;
mod input_language;
mod keeping_data;
mod programs;
mod suites;
