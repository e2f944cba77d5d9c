//! Outcome tables, from the results of one or more runs.

mod formats;
mod grid;
pub mod peg_svg;
mod table;

pub use formats::Format;
pub use table::{Table, tables};
