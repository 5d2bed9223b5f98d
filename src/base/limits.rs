//! The stated limits. Passing one is a quick error that changes nothing.

/// Bytes in one file.
pub const FILE_BYTES: usize = 16 << 20;
/// Words, signs and table cells in one file. Memory goes by these, more than by its bytes.
pub const PIECES: usize = 2_000_000;
/// Lines in a text that is imported.
pub const IMPORT_LINES: usize = 500_000;
/// Files in a folder that is imported.
pub const IMPORT_FILES: usize = 20_000;
/// Bytes in all the files of one import.
pub const IMPORT_BYTES: usize = 32 << 20;
/// Bytes that an imported table could come to, if its layout repeated the most that it can.
pub const REPEATED_BYTES: usize = 128 << 20;
/// Declarations in one file.
pub const DECLARATIONS: usize = 100_000;
/// Parameters or fields of one declaration.
pub const PARAMETERS: usize = 256;
/// Brackets, braces and signs inside one another.
pub const NESTING: usize = 64;
/// Calls inside one another.
pub const CALL_DEPTH: u32 = 64;
/// Steps in one roll or campaign command.
pub const STEPS: i64 = 1_000_000;
/// Dice thrown together.
pub const DICE: i64 = 10_000;
/// Sides of one die.
pub const SIDES: i64 = 1_000_000;
/// Extra throws of one exploding die.
pub const EXPLOSIONS: u32 = 9;
/// Rerolls of one die for one `rr`. The last is picked among the faces that fail its test.
pub const REROLLS: u32 = 20;
/// Suffixes of one roll, such as `ro1` and `kh3`.
pub const SUFFIXES: usize = 5;
/// Bytes in one text value.
pub const TEXT_BYTES: usize = 64 << 10;
/// Key columns of one table.
pub const TABLE_KEYS: usize = 64;
/// Rows of one deck.
pub const DECK_ROWS: usize = 1000;
/// Ways that the dice of one deck can fall.
pub const DECK_WAYS: i64 = 10_000;
/// Decks in one set of rules.
pub const DECKS: usize = 1000;
/// Events in one set of rules.
pub const EVENTS: usize = 100;
/// Questions that one roll or campaign command asks.
pub const QUESTIONS: usize = 1000;
/// The seconds that the clock stops short of, so that no reading of it can overflow.
pub const LATEST: i64 = 1 << 60;
/// Characters in one campaign.
pub const PARTY: usize = 500;
/// Table cells in one export.
pub const EXPORT_CELLS: usize = 400_000;
/// Cells in one sweep.
pub const SWEEP_CELLS: usize = 10_000;
/// Trials in one simulation. A fuzzer would take a long one for a hang.
pub const TRIALS: u64 = if cfg!(fuzzing) { 100_000 } else { 1_000_000_000_000 };
/// Different outcomes of one simulation.
pub const OUTCOMES: usize = 1_000_000;
/// Threads that one simulation starts, if there are that many cores.
pub const THREADS: usize = 32;
/// Problems reported by one run.
pub const PROBLEMS: usize = 100;
/// Bytes in the different outcomes of one simulation, with all its cells and characters.
pub const OUTCOME_BYTES: usize = 128 << 20;
/// Values in the JSON of one request.
pub const REQUEST_VALUES: usize = 1_000_000;

/// Why a file over [`FILE_BYTES`] is refused.
pub fn file_too_large() -> String {
    format!("it is larger than {} MiB", FILE_BYTES >> 20)
}

/// Why a text over [`TEXT_BYTES`] is refused.
pub fn text_too_long() -> String {
    format!("This text is longer than {} KiB", TEXT_BYTES >> 10)
}
