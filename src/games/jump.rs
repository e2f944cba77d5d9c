//! Jump.
