//! The bytes of a land. They are small numbers, so that a table can pack two into a byte.
//!
//! A key lists regions, each opened by [`REGION`] or by [`LONE`] and a count. Within a region,
//! [`BOUNDARY`] stands between boundaries. A letter is [`OPEN`] at its first corner. At its second
//! it is [`CLOSE`] plus the number of letters opened since, so that equal boundaries have equal
//! bytes wherever they stand.

use itertools::Itertools;

use super::shape::MANY_LONE;
use crate::position::{Boundary, FEW_LIVES, ONE, Position, Region, TWO};
use crate::surface::Surface;
use sprig_search::game::Land;

pub const BOUNDARY: u8 = 0;
pub const OPEN: u8 = 3;
pub const REGION: u8 = 4;
pub const LONE: u8 = 5;
pub const CLOSE: u8 = 6;
/// Adds [`FAR_STEP`] to the distance of the next [`CLOSE`].
pub const FAR: u8 = 255;
pub const FAR_STEP: u16 = (FAR - CLOSE) as u16;

/// Fills `position` with the land of a key.
pub fn decode(key: &[u8], position: &mut Position) {
    position.clear();
    append(key, position);
}

/// Adds the land of a key to `position`.
#[inline]
pub fn append(key: &[u8], position: &mut Position) {
    let mut bytes = key.iter().copied();
    let mut next = bytes.next();
    while let Some(opener) = next {
        let lone = if opener == LONE { bytes.next().unwrap_or(0) } else { 0 };
        let (index, first_boundary) = (position.region_count, position.boundary_count);
        let (mut start, mut far, mut lives) = (position.corner_count, 0, 3 * u16::from(lone));
        loop {
            next = bytes.next();
            match next {
                Some(byte @ (1 | 2)) => {
                    position.push_corner(if byte == 1 { ONE } else { TWO });
                    lives += 3 - u16::from(byte);
                }
                Some(OPEN) => {
                    let letter = position.new_letter();
                    position.sides[letter] = index;
                    position.push_corner(letter);
                    lives += 1;
                }
                Some(FAR) => far += FAR_STEP,
                Some(byte @ CLOSE..) => {
                    let letter = position.spot_count - 1 - u16::from(byte - CLOSE) - far;
                    position.sides[letter] ^= index;
                    position.push_corner(letter);
                    lives += u16::from(position.sides[letter] != 0);
                    far = 0;
                }
                end => {
                    if start < position.corner_count {
                        position.push_boundary(Boundary { start, end: position.corner_count });
                        start = position.corner_count;
                    }
                    if end != Some(BOUNDARY) {
                        break;
                    }
                }
            }
        }
        let lives = lives.min(u16::from(FEW_LIVES) + 1) as u8;
        position.regions[index] = Region {
            start: first_boundary,
            end: position.boundary_count,
            surface: Surface::SPHERE,
            lone,
            lives,
            edited: false,
        };
        position.region_count += 1;
    }
}

/// The lives of a land.
pub fn lives(key: &[u8]) -> u32 {
    let (mut bytes, mut lives) = (key.iter(), 0);
    while let Some(&byte) = bytes.next() {
        lives += match byte {
            LONE => bytes.next().map_or(0, |&lone| 3 * u32::from(lone)),
            1 => 2,
            2 | OPEN => 1,
            _ => 0,
        };
    }
    lives
}

/// Where a key has its counts of [`MANY_LONE`] or more lone spots. No other byte depends on those.
pub fn counts(land: &[u8]) -> impl Iterator<Item = usize> {
    let mut at = 0;
    let next = move || {
        at += land.get(at..)?.iter().position(|&byte| byte == LONE)? + 2;
        Some(at - 1)
    };
    std::iter::from_fn(next).filter(|&at| land[at] >= MANY_LONE)
}

/// The key with its [`counts`] in every other order, unless there are too many orders. Regions that
/// differ only in those counts tie, so the second keys of most large lands are among these.
pub fn reordered(land: &[u8]) -> Vec<Land> {
    const MOST_COUNTS: usize = 5;
    let places: Vec<usize> = counts(land).collect();
    if places.len() > MOST_COUNTS {
        return Vec::new();
    }
    let key_of = |order: Vec<&usize>| {
        let mut key = land.to_vec();
        places.iter().zip(order).for_each(|(&to, &from)| key[to] = land[from]);
        (key != land).then(|| key[..].into())
    };
    places.iter().permutations(places.len()).filter_map(key_of).collect()
}
