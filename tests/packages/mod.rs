//! `cairn export` and `cairn import`.

mod export;
mod import;
mod programs;
mod round_trip;
mod validator;
