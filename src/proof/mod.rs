//! Proofs: an independent checker, and the search for small ones.

pub mod check;
