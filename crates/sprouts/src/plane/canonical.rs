//! Splits a position into lands and writes the key of each.
//!
//! A walk starts at the region of least colour and goes on, depth first, through the letters that
//! it has named. In each region the colours choose the direction, the order of the boundaries and
//! their first corners. Ties go to the order of the input, so a key always gives itself again. They
//! are nearly always symmetries. The others give a land a second key: see [`super::key::reordered`].

use bytemuck::Zeroable;

use super::key::{BOUNDARY, CLOSE, FAR, FAR_STEP, LONE, OPEN, REGION};
use super::shape::{Corner, Cycle, MANY_LONE, NAMED, Shape};
use crate::position::{FIRST_LETTER, Position};
use crate::slots::Slots;
use sprig_search::game::Children;

/// One way round a boundary.
#[derive(Clone, Copy, Zeroable)]
struct Reading {
    /// Equal for readings with equal colours, and lower for shorter boundaries.
    rank: u64,
    first: u16,
    len: u16,
}

#[derive(Zeroable)]
pub struct Canonical {
    shape: Shape,
    /// The keys of the last position's lands, one after another, and where each ends.
    bytes: Slots<u8>,
    len: u16,
    ends: Slots<u16>,
    land_count: u16,
    /// For each face that is written, the place just after its opening byte. Otherwise 0.
    written: Slots<u16>,
    /// The face behind each letter named in this land.
    behind: Slots<u16>,
    names: u16,
    forward: Slots<Reading>,
    backward: Slots<Reading>,
}

impl Canonical {
    /// Adds the position of `position` to `children`.
    pub fn add(&mut self, position: &Position, children: &mut Children) {
        self.shape.build(position);
        (self.len, self.land_count) = (0, 0);
        self.written.span_mut(0, self.shape.face_count).fill(0);
        let mut left = self.shape.face_count;
        while left > 0 {
            self.names = 0;
            let mut next = Some(self.first_face());
            while let Some(face) = next {
                self.write_face(face);
                left -= 1;
                let mut behind = self.behind.span(0, self.names).iter().rev().copied();
                next = if left == 0 { None } else { behind.find(|&face| self.written[face] == 0) };
            }
            self.ends[self.land_count] = self.len;
            self.land_count += 1;
        }
        self.push_lands(children);
    }

    /// Whether [`Canonical::add_redealt`] gives canonical keys for the last position added, whose
    /// last two regions both have at least [`MANY_LONE`] lone spots.
    pub fn can_redeal(&self) -> bool {
        let faces = self.shape.faces.span(0, self.shape.face_count);
        let twins = |colour: u32| faces.iter().filter(|face| face.colour == colour).count() > 1;
        !faces.iter().rev().take(2).any(|face| twins(face.colour))
    }

    /// Adds the last position again, with other numbers of lone spots in its last two regions.
    pub fn add_redealt(&mut self, lone: [u8; 2], children: &mut Children) {
        self.bytes[self.written[self.shape.face_count - 2]] = lone[0];
        self.bytes[self.written[self.shape.face_count - 1]] = lone[1];
        self.push_lands(children);
    }

    #[inline(always)]
    fn push_lands(&self, children: &mut Children) {
        let mut start = 0;
        for &end in self.ends.span(0, self.land_count) {
            children.push_land(self.bytes.span(start, end));
            start = end;
        }
        children.end_child();
    }

    /// The unwritten face to start a land with: the largest, which is seldom part of a small limb.
    #[inline(always)]
    fn first_face(&self) -> u16 {
        let mut best = u64::MAX;
        for index in 0..self.shape.face_count {
            let face = self.shape.faces[index];
            let size = if face.lone < MANY_LONE {
                face.corners + 3 * u16::from(face.lone)
            } else {
                u16::MAX
            };
            let rank = u64::from(!size) << 48
                | u64::from(face.colour >> 8) << 24
                | u64::from(!face.lone) << 16
                | u64::from(index);
            best = best.min(if self.written[index] == 0 { rank } else { u64::MAX });
        }
        best as u16
    }

    #[inline(always)]
    fn push(&mut self, byte: u8) {
        self.bytes[self.len] = byte;
        self.len += 1;
    }

    #[inline(always)]
    fn write_face(&mut self, index: u16) {
        let face = self.shape.faces[index];
        self.push(if face.lone > 0 { LONE } else { REGION });
        self.written[index] = self.len;
        self.bytes[self.len] = face.lone;
        self.len += u16::from(face.lone > 0);

        let count = face.end - face.start;
        let (mut forward_sum, mut backward_sum) = (0u64, 0u64);
        for place in 0..count {
            let [forward, backward] =
                readings(&self.shape.corners, self.shape.cycles[face.start + place]);
            forward_sum = forward_sum.wrapping_add(forward.rank);
            backward_sum = backward_sum.wrapping_add(backward.rank);
            (self.forward[place], self.backward[place]) = (forward, backward);
        }
        let mirrored = backward_sum < forward_sum;
        for place in 0..count {
            let reading = if mirrored { self.backward[place] } else { self.forward[place] };
            let mut slot = place;
            while slot > 0 && self.forward[slot - 1].rank > reading.rank {
                self.forward[slot] = self.forward[slot - 1];
                slot -= 1;
            }
            self.forward[slot] = reading;
        }
        for place in 0..count {
            self.write_cycle(self.forward[place], mirrored);
            self.push(BOUNDARY);
        }
        self.len -= u16::from(count > 0);
    }

    #[inline(always)]
    fn write_cycle(&mut self, reading: Reading, mirrored: bool) {
        let mut place = reading.first;
        for _ in 0..reading.len {
            let corner = self.shape.corners[place];
            let closes = corner.colour < NAMED;
            let opens = (corner.spot >= FIRST_LETTER) & !closes;
            let mut distance = if closes { self.names - 1 - corner.colour as u16 } else { 0 };
            while distance >= FAR_STEP {
                self.push(FAR);
                distance -= FAR_STEP;
            }
            let plain = if opens { OPEN } else { corner.spot as u8 };
            self.push(if closes { CLOSE + distance as u8 } else { plain });
            // A digit is its own twin, and a closing letter's twin is done with, so these stores
            // need no branch.
            let twin = &mut self.shape.corners[corner.twin];
            twin.colour = u32::from(self.names);
            self.behind[self.names] = twin.region;
            self.names += u16::from(opens);
            place = if mirrored { corner.previous } else { corner.next };
        }
    }
}

/// The least reading of a boundary in each direction.
#[inline(always)]
fn readings(corners: &Slots<Corner>, cycle: Cycle) -> [Reading; 2] {
    let len = cycle.end - cycle.start;
    let (mut first, mut least, mut tied) = (cycle.start, u32::MAX, false);
    for place in cycle.start..cycle.end {
        let colour = corners[place].colour;
        tied = (colour == least) | (tied & (colour > least));
        first = if colour < least { place } else { first };
        least = least.min(colour);
    }
    let mut best = readings_from(corners, first, len);
    if tied && len > 2 {
        for place in first + 1..cycle.end {
            if corners[place].colour == least {
                for (best, other) in best.iter_mut().zip(readings_from(corners, place, len)) {
                    if other.rank < best.rank {
                        *best = other;
                    }
                }
            }
        }
    }
    best
}

#[inline(always)]
fn readings_from(corners: &Slots<Corner>, first: u16, len: u16) -> [Reading; 2] {
    let step = |hash: u64, corner: &Corner| {
        (hash.rotate_left(29) ^ u64::from(corner.colour)).wrapping_mul(0x9E37_79B9_7F4A_7C15)
    };
    let (mut ahead, mut back, mut hashes) = (first, first, [1, 1]);
    for _ in 0..len {
        hashes = [step(hashes[0], &corners[ahead]), step(hashes[1], &corners[back])];
        (ahead, back) = (corners[ahead].next, corners[back].previous);
    }
    hashes.map(|hash| Reading { rank: u64::from(len) << 48 | hash >> 16, first, len })
}
