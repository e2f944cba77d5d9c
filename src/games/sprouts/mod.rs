//! Plane Sprouts.
