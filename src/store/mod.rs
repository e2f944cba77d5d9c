//! Run folders and checkpoints.

pub mod spr;
