//! Internal to Cairn: exports and imports packages.

pub mod archive;
mod checker_table;
mod code;
pub mod export;
pub mod import;
mod languages;
mod modules;
mod names;
mod polygon_xml;
mod validator;

pub use validator::CppValidator;
