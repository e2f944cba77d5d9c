//! Sprouts on compact surfaces.
