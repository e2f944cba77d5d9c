//! The workers of a cluster run and its traffic, as the coordinator leaves them for `status`.
//! Nothing rests on this file, so a run does without one that is missing or unreadable.

use std::path::Path;
use std::time::SystemTime;
use std::{fs, io};

use serde::{Deserialize, Serialize};

const FILE: &str = "cluster.json";

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Roster {
    /// Names the run on a server, so that its workers know a resumed coordinator.
    pub run: u64,
    pub workers: Vec<Member>,
    pub traffic: Traffic,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Member {
    /// Its host and process id.
    pub name: String,
    pub state: State,
    pub threads: u16,
    pub units: u64,
    pub expansions: u64,
    /// Expansions a second, lately.
    pub rate: u64,
    /// When it was last heard, by [`clock`].
    pub heard: f64,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    /// It is reading the log of facts.
    Loading,
    Working,
    Idle,
    /// It has not been heard for the worker timeout.
    #[default]
    Silent,
    Left,
}

impl State {
    pub fn is_present(self) -> bool {
        !matches!(self, State::Silent | State::Left)
    }
}

/// Totals since the coordinator started.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Traffic {
    pub units: u64,
    /// Units that were lost with their worker and sent again.
    pub units_lost: u64,
    pub units_set_aside: u64,
    pub bytes_in: u64,
    pub bytes_out: u64,
    /// Of the whole coordinator process.
    pub cpu_seconds: f64,
}

/// Seconds since 1970.
pub fn clock() -> f64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64()
}

impl Roster {
    pub fn read(folder: &Path) -> Option<Roster> {
        serde_json::from_slice(&fs::read(folder.join(FILE)).ok()?).ok()
    }

    /// The caller holds the folder's lock.
    pub fn write(&self, folder: &Path) -> io::Result<()> {
        let draft = folder.join(FILE).with_extension("new");
        fs::write(&draft, serde_json::to_vec(self)?)?;
        fs::rename(draft, folder.join(FILE))
    }
}
