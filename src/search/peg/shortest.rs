//! The fewest moves, proved.
//!
//! For a bound on the moves, a level search carries for each position the fewest moves to it and
//! the holes where they can end. It drops the positions that Merson's regions put over the bound.
//! Each search that finds nothing raises the bound by one. Between them, beam searches look for a
//! solution that meets the bound, which saves the last and largest search.

use fastrand::Rng;

use super::beam::{self, Attempt, Beam};
use super::exhaust::Front;
use super::levels::{Block, Engine, Payload, Sieve, slots};
use super::merson::Regions;
use super::{Means, PegError, Verdict};
use crate::games::peg::moves::moves;
use crate::games::peg::{Jump, Pegs, Problem};

struct Bound<'a> {
    regions: &'a Regions,
    moves: u32,
    /// The words of a value.
    width: usize,
}

impl Sieve for Bound<'_> {
    fn keep(&self, block: &Block) -> u64 {
        let mut regions = smallvec::SmallVec::<[Pegs; 64]>::new();
        let most =
            slots(block.mask).fold(block.high, |all, slot| all | Pegs::from(block.patterns[slot]));
        regions.extend(self.regions.inside(most));
        slots(block.mask).fold(0, |kept, slot| {
            let (made, ends) =
                Payload::moves_and_ends(&block.values[slot * self.width..][..self.width]);
            let pegs = block.high | Pegs::from(block.patterns[slot]);
            let left = self.regions.moves_left_among(&regions, pegs, ends);
            kept | u64::from(made + left <= self.moves) << slot
        })
    }
}

/// Shortens a solution until it is proved the shortest, or `effort` is used up.
pub fn improve(
    problem: &Problem,
    mut best: Vec<Jump>,
    effort: u64,
    means: &Means,
) -> Result<Verdict, PegError> {
    const BATCH: u64 = 1_000_000_000;
    let engine = Engine::new(problem, None, means)?;
    let puzzle = engine.puzzle();
    let (regions, payload) = (Regions::new(puzzle), Payload::moves_on(puzzle.holes.len()));
    let (mut beam, mut random) = (Beam::new(puzzle.clone(), true), Rng::with_seed(means.seed));
    let mut least = (regions.moves_left(puzzle.start, 0) as usize).max(best.len().min(1));
    let (mut work, mut last_work) = (0, 0);
    'bounds: while least < moves(&best).count() {
        let width = (last_work / (beam::PRICE * 4 * puzzle.depth() as u64)) as usize;
        if let Attempt::Solved(jumps) =
            beam.attempt(width.max(200).min(beam.widest(means.memory / 2)), &mut random, means)
        {
            best = std::cmp::min_by_key(best, jumps, |jumps| moves(jumps).count());
        }
        if beam::tune("V", 0) > 0 {
            eprintln!("least {least} best {} width {width}", moves(&best).count());
        }
        if least == moves(&best).count() {
            break;
        }
        let bound = Bound { regions: &regions, moves: least as u32, width: payload.width() };
        let mut front = Front::new(puzzle.clone(), engine.seed(&[puzzle.start], payload)?);
        let before = work;
        while front.depth() < puzzle.depth() && !front.last.pieces.is_empty() {
            if means.is_stopped() || work > effort {
                break 'bounds;
            }
            work += front.advance(&engine, Some(&bound), BATCH, &mut random)?;
            engine.relieve(front.levels())?;
        }
        last_work = work - before;
        for &goal in &puzzle.goals {
            if let Some(found) = engine.find(&front.last, goal)? {
                best = front.trace(&engine, goal, front.depth(), Some(found.moves_and_ends().0))?;
                best.reverse();
                break 'bounds;
            }
        }
        least += 1;
    }
    Ok(Verdict::Solved { jumps: best, least_moves: Some(least) })
}
