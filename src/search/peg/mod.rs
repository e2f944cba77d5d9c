//! Peg searches.
