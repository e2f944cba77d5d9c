//! The public API: a thin layer over the pipeline. None of its types is used below it, so all that
//! is below can change while it stays as it is.

mod adapter;
mod error;
mod game;
mod report;
mod solver;

pub use error::{Error, ErrorKind};
pub use game::Game;
pub use report::{Answer, Outcome, Report};
pub use solver::Solver;
