//! Internal to Cairn: packages and statements.

mod code;
pub mod statement;
mod validator;

pub use validator::CppValidator;
