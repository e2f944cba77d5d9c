//! Fixed workloads that measure the Sprouts search.

use crate::games::sprouts::{MOST_SPOTS, Sprouts};
use crate::games::{Game, Land, random_play};

/// The largest land after some random moves from a start position.
pub fn position(spots: u8, moves: u32, random: &mut fastrand::Rng) -> Land {
    let text = format!("0*{}", u32::from(spots).clamp(1, MOST_SPOTS));
    let start = Sprouts.parse(&text).ok().and_then(|mut lands| lands.pop());
    random_play(&Sprouts, start.expect("a start position is one land"), moves, random)
}
