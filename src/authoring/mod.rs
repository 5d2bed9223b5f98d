//! Help with writing rules: editing, and moving tables in and out.

pub mod editor;
#[cfg(feature = "export")]
pub mod export;
#[cfg(feature = "import")]
pub mod import;
#[cfg(any(feature = "export", feature = "import"))]
mod ways;
