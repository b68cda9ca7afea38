//! `cairn export` and `cairn import`.

mod cms;
mod export;
mod import;
mod import_text;
mod kinds;
mod programs;
mod round_trip;
mod validator;
