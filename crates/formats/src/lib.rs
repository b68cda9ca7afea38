//! Internal to Cairn: packages and statements.

mod checker_table;
mod code;
pub mod export;
pub mod import;
mod names;
pub mod package;
mod polygon_xml;
pub mod statement;
mod validator;

pub use validator::CppValidator;
