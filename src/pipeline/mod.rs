//! From a job to its results: the coordinator, its workers, and the checkpoints of a run.
//!
//! Nothing here but [`workloads`] knows a game. `docs/architecture.md` has the whole picture.

mod checkpoints;
mod coordinator;
mod error;
pub mod job;
mod ledger;
mod load;
mod memory;
mod policy;
pub mod proofs;
mod run;
mod signals;
#[cfg(test)]
mod tests;
mod transport;
mod watcher;
mod workload;
pub mod workloads;

pub use error::RunError;
pub use ledger::{Finding, Ledger, Results};
pub use run::{Ending, Request, run};
pub use signals::Signals;
pub use watcher::{Snapshot, Watcher};
pub use workload::{Column, DIFFERENT, DIFFERS, Grid, Row, Target, Workload};
