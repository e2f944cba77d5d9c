//! The Cram search.
