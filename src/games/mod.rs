//! Rules only. Nothing here knows of threads or files.

pub mod cram;
mod impartial;
pub mod jump;
#[cfg(feature = "tuning")]
pub mod lesson;
#[cfg(test)]
pub mod oracle;
pub mod peg;
mod play;
pub mod sprouts;
pub mod surfaces;
mod trees;
mod values;

pub use impartial::{
    Child, Children, Game, Guess, HEAPS, Land, MOST_MOVES, PositionError, Recall, Temper,
};
pub use play::random_play;
pub use trees::canonical_trees;
pub use values::{Nimber, Outcome};
