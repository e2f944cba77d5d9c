//! The trait through which a search knows an impartial game: lands as bytes, moves, and guesses.
//!
//! A position is a sum of lands, which are played independently. The bytes of a land are the
//! game's own and live in memory only. Files and messages carry the game's notation instead.

use std::sync::Arc;

use super::guess::{Guess, SearchParams, TwinVisitor};
use super::guide::Guide;
use super::history::{Check, Checker, History};
use super::land::{Children, Land};
use super::values::Nimber;

/// The most moves that a land may have. Their number can grow exponentially with its size.
pub const MOST_MOVES: usize = 1_000_000;

/// An impartial game whose positions split into independent lands.
pub trait Game: Send + Sync {
    /// Reads a position and splits it into canonical lands. Lands without a move are dropped.
    /// Equal lands are kept, because they cancel in normal play only.
    fn parse(&self, text: &str) -> Result<Vec<Land>, PositionError>;

    /// Writes a land for people and for other programs. Equal lands are written alike, even where
    /// the game has several keys for them, so `parse` may give another key of the same land.
    fn write(&self, land: &[u8]) -> String;

    /// Writes a land for checkpoints and messages: quickly, and so that `parse` gives this very key.
    fn write_key(&self, land: &[u8]) -> String {
        self.write(land)
    }

    /// Whether a key means the same land in every process of one release.
    fn has_portable_keys(&self) -> bool {
        false
    }

    /// Adds every child of `land` to `children`, under the same terms as `parse`. The same child
    /// may be added more than once.
    fn moves(&self, land: &[u8], children: &mut Children);

    /// Hands the children of `land` to `enough` in parts, until it gives true.
    fn moves_until(
        &self,
        land: &[u8],
        part: &mut Children,
        enough: &mut dyn FnMut(&Children) -> bool,
    ) {
        part.clear();
        self.moves(land, part);
        enough(part);
    }

    /// Like `moves_until`, but the moves that `history` expects to reach the nimber `heap` come first.
    fn moves_by_history(
        &self,
        land: &[u8],
        _heap: Nimber,
        _history: &mut History,
        part: &mut Children,
        check: Checker<'_>,
    ) {
        self.moves_until(land, part, &mut |part| check(part) != Check::More);
    }

    /// Writes to `simple` a land that is no larger than `land` and stands for it in normal play, and
    /// gives the XOR of their nimbers. Gives `None` if `land` stands for itself.
    fn simplify(&self, _land: &[u8], _simple: &mut Vec<u8>) -> Option<Nimber> {
        None
    }

    /// Whether `land` has more than about [`MOST_MOVES`] moves. A search asks before `moves`.
    fn too_wide(&self, _land: &[u8]) -> bool {
        false
    }

    /// A cheap measure of `land` that falls as the game goes on, such as lives or cells.
    fn size(&self, land: &[u8]) -> u32 {
        land.len() as u32
    }

    /// Guesses how hard `land` is. It orders the search and never decides a value.
    fn guess(&self, land: &[u8]) -> Guess {
        Guess::flat(land.len() as f32)
    }

    /// Keys that may be second keys of `land`. Those that `write` spells as it spells `land` are.
    fn lookalikes(&self, _land: &[u8]) -> Vec<Land> {
        Vec::new()
    }

    /// Visits the twins of `land`: other lands whose nimbers are evidence of its own.
    fn twins(&self, _land: &[u8], _visit: TwinVisitor<'_>) {}

    /// Writes a twin that is worth solving before `land`, and gives the likely XOR of their nimbers.
    fn smaller_twin(&self, _land: &[u8], _twin: &mut Vec<u8>) -> Option<Nimber> {
        None
    }

    /// What a search asks in place of `guess`, and goes on to train.
    fn guide(&self) -> Option<Arc<dyn Guide>> {
        None
    }

    /// How a search should weigh those guesses.
    fn search_params(&self) -> SearchParams {
        SearchParams::default()
    }

    /// Writes a sum of lands, each as `write` does.
    fn write_sum(&self, lands: &[Land]) -> String {
        let lands: Vec<String> = lands.iter().map(|land| self.write(land)).collect();
        if lands.is_empty() { "!".to_string() } else { lands.join("+") }
    }
}

/// Why a text is not a position.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{cause} (at character {column})")]
pub struct PositionError {
    /// The place in the text, counted in characters from 1.
    pub column: usize,
    /// What is wrong there.
    pub cause: String,
}
