//! The ways to get one level from another, sorted by what they do to the top holes.

use std::collections::{BTreeMap, HashMap};

use super::layout::{Groups, Layout};
use crate::games::peg::{Pegs, Puzzle};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Jump,
    TakeBack,
    /// Exchanges pegs and empty holes.
    Complement,
}

/// Flips some holes of the positions that have the pegs `want` among the holes `care`.
pub struct Change {
    pub care: Pegs,
    pub want: Pegs,
    pub flip: Pegs,
    /// The holes where the jump starts and ends.
    pub from: usize,
    pub to: usize,
    /// The slots whose low pattern allows it.
    pub allowed: Groups<u64>,
    /// For each symmetry, the change that it maps to this one.
    pub origins: Vec<usize>,
}

/// The changes that treat the top holes alike.
pub struct Effect {
    pub care: u16,
    pub want: u16,
    pub flip: u16,
    pub changes: Vec<usize>,
}

pub struct Rule {
    pub changes: Vec<Change>,
    pub effects: Vec<Effect>,
}

impl Rule {
    pub fn new(layout: &Layout, action: Action) -> Rule {
        let puzzle = &layout.puzzle;
        let jumps = puzzle.jumps.iter();
        let plain: Vec<_> = match action {
            Action::Jump => jumps.map(|j| (j.line, j.taken, j.line, j.from, j.to)).collect(),
            Action::TakeBack => jumps.map(|j| (j.line, 1 << j.to, j.line, j.from, j.to)).collect(),
            Action::Complement => vec![(0, 0, puzzle.full(), 0, 0)],
        };
        let indices: HashMap<_, _> = plain.iter().zip(0..).map(|(c, i)| ((c.0, c.1), i)).collect();
        let mut effects = BTreeMap::<_, Vec<usize>>::new();
        let mut changes = Vec::new();
        for (care, want, flip, from, to) in plain {
            effects
                .entry([care, want, flip].map(|set| layout.top_of(set)))
                .or_default()
                .push(changes.len());
            let allowed = std::array::from_fn(|group| {
                let patterns = &layout.patterns[0][group][..layout.group_sizes[group].into()];
                let allows = |pattern: u16| Pegs::from(pattern) & care == want & layout.low_mask;
                patterns
                    .iter()
                    .rev()
                    .fold(0, |mask, &pattern| mask << 1 | u64::from(allows(pattern)))
            });
            let origin =
                |map: &Vec<usize>| indices[&(Puzzle::image(map, care), Puzzle::image(map, want))];
            let origins = layout.inverses.iter().map(origin).collect();
            changes.push(Change { care, want, flip, from, to, allowed, origins });
        }
        let effect =
            |([care, want, flip], changes): ([u16; 3], _)| Effect { care, want, flip, changes };
        Rule { changes, effects: effects.into_iter().map(effect).collect() }
    }
}
