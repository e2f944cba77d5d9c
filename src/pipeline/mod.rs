//! From a job to its results: the coordinator, its workers, and the checkpoints of a run.
//!
//! Nothing here but [`workloads`] and [`bench`] knows a game. `docs/architecture.md` has the whole picture.

pub mod bench;
mod checkpoints;
#[cfg(feature = "cluster")]
pub mod cluster;
mod coordinator;
mod error;
pub mod job;
mod ladder;
mod ledger;
mod load;
mod memory;
mod policy;
pub mod proofs;
#[cfg_attr(not(feature = "cluster"), allow(dead_code))]
pub mod roster;
mod run;
mod signals;
#[cfg_attr(not(feature = "cluster"), allow(dead_code))]
mod spread;
pub mod steering;
#[cfg(test)]
mod tests;
#[cfg_attr(not(feature = "cluster"), allow(dead_code))]
mod transport;
mod watcher;
mod workload;
pub mod workloads;

pub use error::RunError;
pub use ledger::{Finding, Ledger, Results};
pub use memory::{Allowance, LEAST_MEMORY};
pub use run::{Ending, Request, run};
pub use signals::Signals;
pub use transport::Network;
pub use watcher::{Snapshot, Watcher};
pub use workload::{Column, DIFFERENT, DIFFERS, Grid, Row, Target, Workload};
