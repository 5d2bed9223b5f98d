//! From the text of rule files to a program.

pub mod check;
pub mod compile;
pub mod format;
pub mod syntax;
