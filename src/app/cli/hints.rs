//! The name by which `new` reaches the quoting of a word.

pub use super::shell::shell_word;
