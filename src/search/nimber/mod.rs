//! The nimber search.
