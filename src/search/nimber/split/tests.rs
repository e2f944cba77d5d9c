use std::sync::atomic::AtomicBool;

use fastrand::Rng;

use super::*;
use crate::games::oracle::Oracle;
use crate::games::sprouts::Sprouts;
use crate::games::{Game, Land};
use crate::search::bench;
use crate::search::nimber::Searcher;

/// A coordinator's table, and workers whose replies come back in any order or not at all.
struct Cluster {
    top: Arc<Table>,
    workers: Vec<Searcher>,
    chance: Rng,
}

impl Cluster {
    fn new(workers: u64, top_memory: u64) -> Cluster {
        let table = |memory| Arc::new(Table::new(Arc::new(Sprouts), memory));
        let workers = (0..workers).map(|seed| Searcher::new(table(16 << 20), seed)).collect();
        Cluster { top: table(top_memory), workers, chance: Rng::with_seed(1) }
    }

    /// Also gives the most loans that were out at once.
    fn solve(&mut self, root: &Couple, budget: u64) -> (Outcome, usize) {
        let (mut splitter, mut most) = (Splitter::new(self.top.clone(), 0), 0);
        let mut out: Vec<(u64, Couple)> = Vec::new();
        for loan in 0.. {
            let has_room = out.len() < self.workers.len();
            match if has_room { splitter.split(root, budget, loan).unwrap() } else { Split::Busy } {
                Split::Settled(outcome) => return (outcome, most),
                Split::Again => {}
                Split::Leaf(leaf) => {
                    let may_repeat = self.top.stats().evictions > 0;
                    assert!(may_repeat || out.iter().all(|(_, other)| other.land != leaf.land));
                    out.push((loan, leaf));
                    most = most.max(out.len());
                }
                Split::Busy => {
                    let (loan, leaf) = out.swap_remove(self.chance.usize(..out.len()));
                    let (work, outline) = self.work_on(&leaf, budget);
                    splitter.take_back(loan, work, &outline).unwrap();
                }
            }
        }
        unreachable!()
    }

    fn work_on(&mut self, leaf: &Couple, budget: u64) -> (u64, Vec<Sketch>) {
        if self.chance.u8(..8) == 0 {
            return (0, Vec::new());
        }
        let index = self.chance.usize(..self.workers.len());
        let progress = self.workers[index].search(leaf, budget, &AtomicBool::new(false)).unwrap();
        let table = self.workers[index].table();
        for (land, nimber) in table.take_fresh().into_iter().chain(self.top.take_fresh()) {
            for table in self.workers.iter().map(Searcher::table).chain([&self.top]) {
                table.learn(&land, nimber).unwrap();
            }
        }
        (progress.expansions, table.outline(leaf, budget))
    }
}

#[test]
fn workers_with_tables_of_their_own_agree_with_the_definition() {
    let (mut random, mut oracle) = (Rng::with_seed(1), Oracle::new(&Sprouts));
    for round in 0..40 {
        let land: Land = bench::position(6, random.u32(5..9), &mut random);
        let nimber = oracle.nimber(std::slice::from_ref(&land));
        let mut cluster = Cluster::new(1 + round % 5, 16 << 20);
        for heap in [2, 0, 7, 1, nimber.0].map(Nimber) {
            let (outcome, _) = cluster.solve(&Couple { land: land.clone(), heap }, 1 + round % 8);
            assert_eq!(outcome, (heap ^ nimber).outcome(), "{}", Sprouts.write(&land));
        }
    }
}

#[test]
fn every_worker_gets_a_couple_though_the_top_is_evicted() {
    let root = Couple { land: Sprouts.parse("0*12").unwrap().remove(0), heap: Nimber::ZERO };
    let mut cluster = Cluster::new(8, 600 << 10);
    assert_eq!(cluster.solve(&root, 2), (Outcome::Loss, 8));
    assert!(cluster.top.stats().evictions > 0);
}
