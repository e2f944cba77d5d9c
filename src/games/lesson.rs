//! What a finished search can teach a guide about one land.

use serde::{Deserialize, Serialize};

use super::Land;

#[derive(Debug, Clone)]
pub struct Lesson {
    pub land: Land,
    /// A bit for each of the nimbers 0 to 3 that the land was shown not to have, and bit 4 for all
    /// larger ones.
    pub excluded: u8,
    /// A bit for each of the heaps 0 to 3 whose couple was searched and left unsettled.
    pub given_up: u8,
    /// The proof of each of those couples, if it has one.
    pub costs: [Option<Cost>; 4],
}

/// Three measures of a proof: the moves that it does not share with other proofs, those per land
/// that leans on it, and the expansions that it took.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Cost {
    #[serde(rename = "w")]
    pub won: bool,
    #[serde(rename = "l")]
    logarithms: [u16; 3],
}

impl Cost {
    const UNIT: f32 = 256.0;

    pub fn new(won: bool, measures: [f32; 3]) -> Cost {
        Cost {
            won,
            logarithms: measures.map(|measure| (measure.max(1.0).ln() * Cost::UNIT) as u16),
        }
    }

    pub fn logarithms(self) -> [f32; 3] {
        self.logarithms.map(|logarithm| f32::from(logarithm) / Cost::UNIT)
    }
}
