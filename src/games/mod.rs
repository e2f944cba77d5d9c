//! Rules only. Nothing here knows of threads or files.

pub mod cram;
mod impartial;
pub mod jump;
#[cfg(test)]
pub mod oracle;
pub mod peg;
pub mod sprouts;
pub mod surfaces;
mod values;

pub use impartial::{Child, Children, Game, Guess, Land, PositionError};
pub use values::{Nimber, Outcome};
