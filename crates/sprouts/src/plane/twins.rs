//! Twins: the same land with three or six more or fewer lone spots in one region.
//!
//! Six lone spots nearly always keep the nimber, and three nearly always flip its low bit. That holds
//! for the children too, so the guesses lead a search along the moves that proved its twin.

use smallvec::SmallVec;

use crate::plane::key::counts;
use crate::plane::shape::MANY_LONE;
use sprig_search::game::{Nimber, TwinVisitor};

/// A land with fewer lone spots in each region costs about as little as its smaller twin.
const LEAST_FOR_SMALLER: u8 = 10;

pub fn for_each(land: &[u8], visit: TwinVisitor<'_>) {
    let mut twin = SmallVec::<[u8; 64]>::new();
    for at in counts(land) {
        if twin.is_empty() {
            twin.extend_from_slice(land);
        }
        for change in [-6, -3, 3, 6] {
            if let Some(other @ MANY_LONE..) = land[at].checked_add_signed(change) {
                twin[at] = other;
                visit(&twin, Nimber((change & 1) as u8));
            }
        }
        twin[at] = land[at];
    }
}

/// Writes the land with six lone spots fewer where it has most, if those are many.
pub fn smaller(land: &[u8], twin: &mut Vec<u8>) -> Option<Nimber> {
    let at = counts(land).max_by_key(|&at| land[at]).filter(|&at| land[at] >= LEAST_FOR_SMALLER)?;
    twin.clear();
    twin.extend_from_slice(land);
    twin[at] -= 6;
    Some(Nimber::ZERO)
}
