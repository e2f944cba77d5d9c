//! Text as people save and type it: encodings, lines, tables, sizes and durations.

mod lines;
pub mod table;
pub mod units;

pub use lines::{Line, Lines, TextError, plain_punctuation, read_text};
