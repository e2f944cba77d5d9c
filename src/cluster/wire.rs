//! The messages. Each starts with a line that every release can read, such as
//! `sprig 0.1.0/1 node7:4711`: the program's version, the protocol's, and the sender.

use std::fmt;
use std::sync::LazyLock;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::run::cluster_status::WorkerState;
use crate::run::split::{Bytes, PIECE_BYTES};
use crate::run::work_unit::{Reply, Unit};
use sprig_store::{Frame, codec};

/// The second number changes with any message, and with any workload's questions.
pub const VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), "/4");
/// A longer message is refused.
pub const MOST_BYTES: usize = 512 << 10;
const LONGEST_WORD: usize = 80;

/// A coordinator's call for workers.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Offer {
    /// It comes first in every release: see [`job_of`].
    pub job: String,
    pub run: u64,
    /// Names one set of streams of the run.
    pub epoch: u64,
    /// How many entries at the start of the log are the job.
    pub job_pieces: u64,
    /// The length of the log.
    pub logged: u64,
    /// The threads that work on it already.
    pub threads: u64,
    /// How often each side should be heard.
    pub beat: Duration,
}

/// The coordinator of that epoch needs no more work.
#[derive(Debug, Serialize, Deserialize)]
pub struct End {
    pub epoch: u64,
}

/// A worker's sign of life.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Beat {
    /// Names the process, as host and process id may not in containers.
    pub worker: u64,
    pub state: WorkerState,
    pub threads: u16,
    pub units: u64,
    pub expansions: u64,
}

/// An item of the work queue.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Order {
    pub unit: Unit<Bytes>,
    /// Its file comes back in pieces, and its answer is their mark.
    pub is_errand: bool,
    /// How often the unit was sent before.
    pub attempt: u32,
    /// The length of the log when it was sent. The worker reads that far first.
    pub after: u64,
}

/// An item of the log.
#[derive(Debug, Serialize, Deserialize)]
pub enum LogEntry {
    Job(Vec<u8>),
    /// The engine named `origin` has them already.
    Facts {
        origin: u64,
        frames: Vec<Frame>,
    },
}

/// From one worker to all others, past the coordinator and the streams.
#[derive(Debug, Serialize, Deserialize)]
pub struct PeerNews<'a> {
    pub origin: u64,
    pub message: &'a [u8],
}

/// What a worker sends back.
#[derive(Debug, Serialize, Deserialize)]
pub enum Report {
    Facts {
        origin: u64,
        frames: Vec<Frame>,
    },
    Done {
        reply: Reply<Bytes>,
        /// Budgets follow this, since a busy machine must not make them shrink.
        thread_cpu: Duration,
    },
    /// The server gave this order out a second time, so its first worker is lost.
    Lost {
        unit: u64,
        attempt: u32,
    },
    Leaving(Beat),
    /// Of the file of an errand. `mark` tells it from the file of another attempt.
    Piece {
        unit: u64,
        mark: u64,
        offset: u64,
        bytes: Vec<u8>,
    },
}

/// Why a message is not taken.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Refusal {
    Version { sender: String, version: String },
    Malformed { sender: String },
    TooLong { sender: String },
}

impl fmt::Display for Refusal {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Refusal::Version { sender, version } => {
                write!(out, "refused {sender}: it runs sprig {version}, and this is {VERSION}")
            }
            Refusal::Malformed { sender } => {
                write!(out, "refused a malformed message from {sender}")
            }
            Refusal::TooLong { sender } => {
                write!(out, "refused a message of more than {MOST_BYTES} bytes from {sender}")
            }
        }
    }
}

fn word(text: &str) -> String {
    let plain = |sign: char| if sign.is_ascii_graphic() { sign } else { '?' };
    text.chars().take(LONGEST_WORD).map(plain).collect()
}

/// The host and the id of this process.
pub fn own_name() -> &'static str {
    static NAME: LazyLock<String> = LazyLock::new(|| {
        let host = word(&rustix::system::uname().nodename().to_string_lossy());
        format!("{host}:{}", std::process::id())
    });
    &NAME
}

pub fn seal(message: &impl Serialize) -> Vec<u8> {
    let mut bytes = format!("sprig {VERSION} {}\n", own_name()).into_bytes();
    codec::append(message, &mut bytes);
    bytes
}

/// Gives the sender and the message.
pub fn open<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<(String, T), Refusal> {
    let nameless = || Refusal::Malformed { sender: "a sender without a name".into() };
    let end = bytes.iter().take(3 * LONGEST_WORD).position(|&byte| byte == b'\n');
    let (line, body) = bytes.split_at(end.ok_or_else(nameless)? + 1);
    let line = String::from_utf8_lossy(line);
    let ["sprig", version, sender] = line.trim_end().split(' ').collect::<Vec<_>>()[..] else {
        return Err(nameless());
    };
    let sender = word(sender);
    if version != VERSION {
        return Err(Refusal::Version { sender, version: word(version) });
    } else if bytes.len() > MOST_BYTES {
        return Err(Refusal::TooLong { sender });
    }
    match codec::decode(body) {
        Ok(message) => Ok((sender, message)),
        Err(_) => Err(Refusal::Malformed { sender }),
    }
}

/// The name of the job in an offer of any version.
pub fn job_of(offer: &[u8]) -> Option<&str> {
    let body = offer.iter().position(|&byte| byte == b'\n')? + 1;
    codec::take(&mut &offer[body..]).ok()
}

/// Groups frames into pieces that each fit a message. A frame that fits none is left out, which
/// costs the search some work and changes no result.
pub fn pieces(frames: impl Iterator<Item = Frame>) -> impl Iterator<Item = Vec<Frame>> {
    let fits = |frame: &Frame| frame.count > 0 && frame.payload.len() < MOST_BYTES / 2;
    let mut frames = frames.filter(fits);
    std::iter::from_fn(move || {
        let (mut piece, mut bytes) = (Vec::new(), 0);
        while bytes < PIECE_BYTES
            && let Some(frame) = frames.next()
        {
            bytes += size_of::<Frame>() + frame.payload.len();
            piece.push(frame);
        }
        (!piece.is_empty()).then_some(piece)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use sprig_store::Kind;

    #[test]
    fn every_piece_fits_a_message() {
        let mut chance = fastrand::Rng::with_seed(1);
        let mut frame = |_| {
            let most = [8, MOST_BYTES / 2][chance.usize(..2)];
            Frame { kind: Kind::NIMBERS, count: 1, payload: vec![255; chance.usize(..most)] }
        };
        let (frames, mut back) = ((0..40).map(&mut frame).collect::<Vec<_>>(), Vec::new());
        for frames in pieces(frames.iter().cloned()) {
            let sealed = seal(&LogEntry::Facts { origin: u64::MAX, frames });
            let Ok((_, LogEntry::Facts { frames, .. })) = open(&sealed) else { panic!("refused") };
            back.extend(frames);
        }
        assert!(back == frames);
    }
}
