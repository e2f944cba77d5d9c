//! Makes training samples from a table: which couples were lost, and what their proofs cost.
//!
//! Proofs overlap so much that their size says little about the work that one more will take. So the
//! cost of a solved land is shared out evenly among all the lands whose proofs use it. A land that was
//! solved before the last samples were taken costs nothing.

use std::cmp::Reverse;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use foldhash::HashMap;
use parking_lot::RwLockWriteGuard;
use smallvec::SmallVec;

use super::graph::Graph;
use super::nimbers::hash;
use super::node::{Id, RuledOut};
use super::table::Table;
use crate::game::sample::{Labels, Sample};
use crate::game::{Check, Child, Children, HEAPS, History, Land, Nimber};

/// Where there are too many lands, those with this much work are labelled first, and then the newest.
const COSTLY: u32 = 32;

/// Solved lands, as places in the list of expanded lands.
type Solved = SmallVec<[u32; 2]>;

/// Unsolved lands, with their places if they were expanded.
type Open = SmallVec<[Option<u32>; 2]>;

/// What a search did with a land.
pub struct SearchedLand {
    pub land: Land,
    /// A bit for each nimber that it is proved not to have.
    pub ruled_out: u64,
    /// A bit for each small heap that was searched.
    pub asked: u8,
    pub work: u32,
}

/// Joins the lands of several tables, and keeps the `most` that took the most work.
pub(super) fn join(
    mut lands: Vec<SearchedLand>,
    others: Vec<SearchedLand>,
    most: usize,
) -> Vec<SearchedLand> {
    lands.extend(others);
    lands.sort_unstable_by(|one, other| one.land.cmp(&other.land));
    lands.dedup_by(|other, kept| {
        let is_same = other.land == kept.land;
        if is_same {
            kept.ruled_out |= other.ruled_out;
            kept.asked |= other.asked;
            kept.work = kept.work.max(other.work);
        }
        is_same
    });
    lands.retain(|land| land.ruled_out != u64::MAX && land.work > 0);
    lands.sort_unstable_by_key(|land| (Reverse(land.work), hash(&land.land)));
    lands.truncate(most);
    lands
}

/// An expanded land.
struct ExpandedLand {
    land: Land,
    ruled_out: RuledOut,
    asked: u8,
    work: f32,
    importance: f32,
    /// For each nimber, the solved child that took the least work.
    replies: Vec<(Nimber, Solved)>,
    /// If it is solved: the solved lands that answer its children, and the number of children.
    supports: Vec<u32>,
    children: usize,
    /// The lands whose proofs use it.
    users: u32,
    /// Its children, and its share of the cost of its supports.
    cost: f32,
}

struct Labeller<'a> {
    table: &'a Table,
    graph: &'a Graph,
    /// From the smallest up, so that a land comes after its children.
    lands: Vec<ExpandedLand>,
    /// By the hashes of the lands.
    places: HashMap<u64, u32>,
}

impl Labeller<'_> {
    fn at(&self, place: u32) -> &ExpandedLand {
        &self.lands[place as usize]
    }

    fn work(&self, lands: &[u32]) -> f32 {
        lands.iter().map(|&place| self.at(place).work).sum()
    }

    /// The nimber of the solved lands of a child, those lands, and the others.
    fn classify(&self, child: Child<'_>, simple: &mut Vec<u8>) -> (Nimber, Solved, Open) {
        let (mut rest, mut solved, mut open) = (Nimber::ZERO, Solved::new(), Open::new());
        for land in child {
            let heap = self.table.game().simplify(land, simple);
            let land = if heap.is_some() { &simple[..] } else { land };
            let hash = hash(land);
            let place = self.places.get(&hash).copied();
            let nimber = match place {
                Some(place) => self.at(place).ruled_out,
                None => self.table.ruled_out(self.graph, land, hash),
            };
            let nimber = nimber.solved();
            rest = rest ^ heap.unwrap_or_default() ^ nimber.unwrap_or_default();
            match nimber {
                Some(_) => solved.extend(place),
                None => open.push(place),
            }
        }
        (rest, solved, open)
    }

    /// Finds the replies and supports of a land. Like the search, it stops at the first replies that
    /// answer an unsolved land.
    fn find_replies(&mut self, place: usize, history: &mut History, part: &mut Children) {
        let (mut replies, mut supports) = (Vec::<(Nimber, Solved)>::new(), Vec::new());
        let ExpandedLand { land, ruled_out, asked, .. } = &self.lands[place];
        let (nimber, mut wanted) = (ruled_out.solved(), ruled_out.0 & u64::from(*asked));
        let (mut simple, mut children) = (Vec::new(), 0);
        let heap = Nimber(wanted.trailing_zeros() as u8);
        self.table.game().moves_by_history(land, heap, history, part, &mut |part| {
            children += part.iter().len();
            let mut check = Check::More;
            for (number, child) in part.iter().enumerate() {
                let (rest, solved, open) = self.classify(child, &mut simple);
                if open.is_empty() {
                    wanted &= !RuledOut::only(rest).0;
                    if nimber.is_none() && wanted == 0 && check == Check::More {
                        check = Check::Answered(number);
                    }
                    match replies.iter_mut().find(|reply| reply.0 == rest) {
                        None => replies.push((rest, solved.clone())),
                        Some(reply) if self.work(&solved) < self.work(&reply.1) => {
                            reply.1.clone_from(&solved)
                        }
                        Some(_) => {}
                    }
                }
                let Some(nimber) = nimber else { continue };
                supports.extend(solved);
                if let [Some(open)] = open[..] {
                    let reply = self.at(open).replies.iter().find(|reply| reply.0 == rest ^ nimber);
                    supports.extend(reply.into_iter().flat_map(|reply| &reply.1));
                }
            }
            check
        });
        let ExpandedLand { asked, work, .. } = self.lands[place];
        let answers = replies.iter().filter(|reply| RuledOut(asked.into()).has(reply.0));
        for &answer in answers.flat_map(|reply| &reply.1) {
            let importance = &mut self.lands[answer as usize].importance;
            *importance = importance.max(work);
        }
        supports.sort_unstable();
        supports.dedup();
        supports.iter().for_each(|&support| self.lands[support as usize].users += 1);
        let entry = &mut self.lands[place];
        let children = if nimber.is_some() { children } else { 0 };
        (entry.replies, entry.supports, entry.children) = (replies, supports, children);
    }

    fn share(&self, lands: &[u32]) -> f32 {
        lands.iter().map(|&place| self.at(place).cost / self.at(place).users.max(1) as f32).sum()
    }

    fn measures(&self, lands: &[u32]) -> [f32; 3] {
        let whole: f32 = lands.iter().map(|&place| self.at(place).cost).sum();
        [whole, self.share(lands), self.work(lands)]
    }

    fn sample(&self, place: u32) -> Sample {
        let ExpandedLand { land, ruled_out, asked, work, importance, replies, .. } = self.at(place);
        let (mut labels, low) = (Labels::default(), ruled_out.0 as u8 & 127);
        (labels.work, labels.importance) = (*work, *importance);
        (labels.excluded, labels.given_up) = (low & asked, asked & !low);
        for (heap, reply) in replies {
            labels.add_cost(heap.0.into(), true, self.measures(reply));
        }
        if let Some(nimber) = ruled_out.solved().map(|nimber| usize::from(nimber.0)) {
            (labels.excluded, labels.given_up) = (!(1 << nimber.min(HEAPS - 1)), 0);
            // With a larger heap, one way to win is to reduce the heap to the nimber.
            for heap in nimber..HEAPS {
                labels.add_cost(heap, heap > nimber, self.measures(&[place]));
            }
        }
        Sample { land: land.clone(), labels }
    }
}

impl Table {
    /// Labels up to `most` of the lands that `take_searched` gives.
    pub fn samples(&self, most: usize, stop: &AtomicBool) -> Vec<Sample> {
        self.label(self.take_searched(most), stop)
    }

    /// Each land that was searched since the last call and is still in the graph, up to `most`. The
    /// caller must not hold the graph.
    pub fn take_searched(&self, most: usize) -> Vec<SearchedLand> {
        let (mut graph, mut searched) = (self.exclusive(), Vec::new());
        let keep_best = |searched: &mut Vec<(bool, Id, u8)>| {
            searched.sort_unstable_by_key(|&land| Reverse(land));
            searched.truncate(most);
        };
        for (id, node) in graph.nodes() {
            let asked = node.take_asked();
            if asked != 0 && node.work() > 0 {
                searched.push((node.work() >= COSTLY, id, asked));
            }
            if searched.len() / 2 > most {
                keep_best(&mut searched);
            }
        }
        let graph = RwLockWriteGuard::downgrade(graph);
        keep_best(&mut searched);
        let describe = |(_, id, asked)| {
            let (land, node) = (graph.land(id), graph.node(id));
            SearchedLand { land, ruled_out: node.ruled_out().0, asked, work: node.work() }
        };
        searched.into_iter().map(describe).collect()
    }

    /// A sample on each land. There are none if it is stopped, and only the smaller lands once a searcher
    /// waits for the graph. The caller must not hold the graph.
    pub(super) fn label(&self, mut searched: Vec<SearchedLand>, stop: &AtomicBool) -> Vec<Sample> {
        searched.sort_by_cached_key(|searched| self.game().size(&searched.land));
        let places = searched.iter().map(|searched| hash(&searched.land)).zip(0..).collect();
        let (graph, mut lands) = (self.graph.read(), Vec::with_capacity(searched.len()));
        for SearchedLand { land, ruled_out, asked, work } in searched {
            let here = self.ruled_out(&graph, &land, hash(&land));
            lands.push(ExpandedLand {
                land,
                ruled_out: if here.solved().is_some() { here } else { RuledOut(ruled_out) },
                asked,
                work: work as f32,
                importance: work as f32,
                replies: Vec::new(),
                supports: Vec::new(),
                children: 0,
                users: 0,
                cost: 0.0,
            });
        }
        let mut labeller = Labeller { table: self, graph: &graph, lands, places };
        let ((mut history, mut children), mut labelled) = (Default::default(), 0);
        for place in 0..labeller.lands.len() {
            if stop.load(Relaxed) {
                return Vec::new();
            } else if self.eviction_waits() {
                break;
            }
            labelled += 1;
            let ExpandedLand { ruled_out, asked, .. } = labeller.lands[place];
            if ruled_out.0 & u64::from(asked) != 0 || ruled_out.solved().is_some() {
                labeller.find_replies(place, &mut history, &mut children);
            }
        }
        for place in 0..labeller.lands.len() {
            let entry = &labeller.lands[place];
            labeller.lands[place].cost = entry.children as f32 + labeller.share(&entry.supports);
        }
        (0..labelled).map(|place| labeller.sample(place)).collect()
    }
}
