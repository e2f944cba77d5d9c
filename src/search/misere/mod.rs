//! The misère search.
