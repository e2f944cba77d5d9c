//! Proofs: an independent checker, the search for small ones, and nimbers from other solvers.

mod certify;
pub mod check;
pub mod explain;
pub mod import;
mod plain;
pub mod prove;
#[cfg(test)]
mod tests;

pub use certify::certify;
