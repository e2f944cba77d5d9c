//! The plane's moves, limbs and guide behind the `Game` trait.

use std::cell::RefCell;
use std::sync::{Arc, LazyLock};

use super::canonical::Canonical;
use super::moves::Mover;
use super::{key, limbs, moves, twins};
use crate::cues::Described;
use crate::guide::{self, Aligned, NetworkGuide, Reader};
use crate::lines;
use crate::notation::{self, Limits};
use crate::position::Position;
use crate::scratch::{self, Pool};
use crate::slots::Sparse;
use sprig_search::game::{
    Check, Checker, Children, Evidence, Game, Guess, Guide, History, Land, MOST_MOVES, Nimber,
    PositionError, SearchParams, TwinVisitor,
};

/// The most spots of a start position. Any position may have three times as many lives.
pub const MOST_SPOTS: u32 = 250;

/// The rules of plane Sprouts.
#[derive(Debug, Clone, Copy, Default)]
pub struct Sprouts;

#[derive(Default)]
struct Scratch {
    position: Sparse<Position>,
    canonical: Sparse<Canonical>,
    parsed: Children,
    described: Described,
}

thread_local! {
    static SCRATCH: Pool<Scratch> = Pool::default();
    static LIMBS: RefCell<limbs::Limbs> = RefCell::default();
}

static WEIGHTS: &Aligned<[u8]> = &Aligned(*include_bytes!("weights.bin"));
static SHIPPED: LazyLock<Arc<NetworkGuide>> =
    LazyLock::new(|| NetworkGuide::shipped(WEIGHTS, Arc::new(Sprouts)));

impl Reader for Sprouts {
    fn read(&self, land: &[u8], position: &mut Position, _: &mut Vec<u32>) {
        key::decode(land, position);
    }

    fn rows(&self) -> usize {
        1 << 15
    }
}

impl Game for Sprouts {
    fn parse(&self, text: &str) -> Result<Vec<Land>, PositionError> {
        let lands = scratch::with(&SCRATCH, |scratch| {
            let Scratch { position, canonical, parsed, .. } = scratch;
            notation::read(text, Limits { spots: MOST_SPOTS, surfaces: false }, position)?;
            position.count_all_lives();
            parsed.clear();
            canonical.add(position, parsed);
            Ok(parsed.iter().flatten().map(Land::from).collect())
        })?;
        notation::playable(self, lands)
    }

    fn write(&self, land: &[u8]) -> String {
        with_position(land, |position, _| notation::spell(position))
    }

    fn write_key(&self, land: &[u8]) -> String {
        with_position(land, |position, _| notation::write_in_order(position))
    }

    fn has_portable_keys(&self) -> bool {
        true
    }

    fn write_sum(&self, lands: &[Land]) -> String {
        notation::sum(lands.iter().map(|land| self.write(land)).collect())
    }

    fn moves(&self, land: &[u8], children: &mut Children) {
        with_position(land, |position, canonical| {
            moves::generate_from(0, position, canonical, children, &mut |_| false)
        });
    }

    fn moves_until(
        &self,
        land: &[u8],
        part: &mut Children,
        enough: &mut dyn FnMut(&Children) -> bool,
    ) {
        /// Looking up several children at once lets their cache misses overlap.
        const PART: usize = 3;
        part.clear();
        let mut hand_over = |part: &mut Children| {
            let stop = part.iter().len() >= PART && enough(part);
            if part.iter().len() >= PART {
                part.clear();
            }
            stop
        };
        with_position(land, |position, canonical| {
            moves::generate_from(0, position, canonical, part, &mut hand_over)
        });
        enough(part);
    }

    fn moves_by_history(
        &self,
        land: &[u8],
        heap: Nimber,
        history: &mut History,
        part: &mut Children,
        check: Checker<'_>,
    ) {
        let ordered =
            scratch::with(&SCRATCH, |Scratch { position, canonical, described, .. }| {
                key::decode(land, position);
                described.read(position, heap, lines::kinds).continue_value()?;
                let mut mover = Mover::new(canonical);
                let make = |number: usize, part: &mut Children| {
                    let line = &described.lines[number];
                    mover.draw(position, &described.kinds[usize::from(line.region)], line, part);
                };
                history.play(&described.cues, part, make, check);
                Some(())
            });
        if ordered.is_none() {
            self.moves_until(land, part, &mut |part| check(part) != Check::More);
        }
    }

    fn simplify(&self, land: &[u8], simple: &mut Vec<u8>) -> Option<Nimber> {
        LIMBS.with_borrow_mut(|limbs| limbs.simplify(land, simple))
    }

    fn too_wide(&self, land: &[u8]) -> bool {
        // A quick bound that nearly every land passes: lone spots, other boundaries and two corners.
        let boundaries = land.iter().filter(|&&byte| byte == key::BOUNDARY).count().min(32);
        let lone = land.iter().max().map_or(0, |&most| u64::from(most));
        let corners = land.len().min(1 << 10) as u64;
        ((lone + 2) * corners * corners) << boundaries > MOST_MOVES as u64
            && with_position(land, |position, _| lines::count(position)) > MOST_MOVES as f32
    }

    fn size(&self, land: &[u8]) -> u32 {
        key::lives(land)
    }

    fn guess(&self, land: &[u8]) -> Guess {
        SHIPPED.guess(land, &Evidence::default())
    }

    fn lookalikes(&self, land: &[u8]) -> Vec<Land> {
        key::reordered(land)
    }

    fn twins(&self, land: &[u8], visit: TwinVisitor<'_>) {
        twins::for_each(land, visit);
    }

    fn smaller_twin(&self, land: &[u8], twin: &mut Vec<u8>) -> Option<Nimber> {
        twins::smaller(land, twin)
    }

    fn guide(&self) -> Option<Arc<dyn Guide>> {
        Some(SHIPPED.clone())
    }

    fn search_params(&self) -> SearchParams {
        guide::search_params()
    }
}

fn with_position<T>(land: &[u8], work: impl FnOnce(&mut Position, &mut Canonical) -> T) -> T {
    scratch::with(&SCRATCH, |scratch| {
        key::decode(land, &mut scratch.position);
        work(&mut scratch.position, &mut scratch.canonical)
    })
}
