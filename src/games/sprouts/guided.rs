//! Sprouts with a guide other than the shipped one, for tuning.

use super::{Guide, Sprouts};
use crate::games::{Children, Game, Guess, Land, Nimber, PositionError, Recall, Temper};

pub struct GuidedSprouts(pub Guide);

impl Game for GuidedSprouts {
    fn parse(&self, text: &str) -> Result<Vec<Land>, PositionError> {
        Sprouts.parse(text)
    }

    fn write(&self, land: &[u8]) -> String {
        Sprouts.write(land)
    }

    fn moves(&self, land: &[u8], children: &mut Children) {
        Sprouts.moves(land, children);
    }

    fn moves_until(
        &self,
        land: &[u8],
        part: &mut Children,
        enough: &mut dyn FnMut(&Children) -> bool,
    ) {
        Sprouts.moves_until(land, part, enough);
    }

    fn simplify(&self, land: &[u8], simple: &mut Vec<u8>) -> Option<Nimber> {
        Sprouts.simplify(land, simple)
    }

    fn too_wide(&self, land: &[u8]) -> bool {
        Sprouts.too_wide(land)
    }

    fn size(&self, land: &[u8]) -> u32 {
        Sprouts.size(land)
    }

    fn guess(&self, land: &[u8]) -> Guess {
        self.guess_by(land, &|_| 0)
    }

    fn guess_by(&self, land: &[u8], recall: Recall<'_>) -> Guess {
        super::guess(&self.0, land, recall)
    }

    fn temper(&self) -> Temper {
        self.0.temper()
    }
}
