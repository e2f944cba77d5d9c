//! sprig solves very large combinatorial games: Sprouts first of all.
//!
//! The layers import downward only: `cli`, `report`, `pipeline`, `proof`, `store`, `search`,
//! `games`, `text`. They are private, so that the public API stays small.

mod cli;
mod games;
mod pipeline;
mod proof;
mod report;
mod search;
mod store;
mod text;

#[doc(hidden)]
pub use cli::main;
