//! The searches. They know games through traits, and nothing of files or networks.

pub mod bench;
pub mod cram;
pub mod machine;
pub mod method;
pub mod misere;
pub mod nimber;
pub mod peg;
