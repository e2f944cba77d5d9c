//! The AND/OR graph of all known ways to prove something.
//!
//! A node is a land with a known nimber. To be an entry of the proof it has needs, one for each
//! child and one for each lower nimber. A need is met by any one of its supports, and a support is
//! a few nodes that must all be entries. The graph grows only where it is asked to.

use foldhash::{HashMap, HashSet};
use smallvec::SmallVec;

use super::facts::Facts;
use super::{Goal, ProveError};
use crate::games::{Children, Land, Nimber};

pub type NodeId = u32;
pub type NeedId = u32;
pub type Support = SmallVec<[NodeId; 4]>;
type Sum<'a> = SmallVec<[&'a [u8]; 4]>;

pub struct Node {
    pub land: Land,
    pub nimber: Nimber,
    pub difficulty: f32,
    /// None until the node is opened.
    pub needs: Option<Box<[NeedId]>>,
}

/// What a need asks of a sum and a nimber.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Ask {
    /// The sum has another nimber: it is wholly in the proof, or so is a child with this one.
    Differs,
    /// A child of the sum has the nimber.
    Reaches,
    /// The sum has the nimber.
    Equals,
}

type Question = (Ask, Box<[Land]>, Nimber);

pub struct Need {
    /// This list only grows, so a place in it stays valid.
    pub supports: Vec<Support>,
    question: Question,
    /// Sums that are supports if they turn out to have the nimber. None if not kept.
    candidates: Option<Box<Children>>,
    /// The era in which the candidates were last looked up.
    era: u32,
}

pub struct Graph<'a> {
    pub facts: Facts<'a>,
    pub nodes: Vec<Node>,
    pub needs: Vec<Need>,
    /// Moves generated and looked up so far: the measure of work.
    pub moves: u64,
    /// Counts up when the table has learnt enough to be worth asking again.
    pub era: u32,
    /// About what the graph holds.
    pub bytes: u64,
    /// Beyond this many bytes, candidates are not kept.
    room: u64,
    needs_no_support: &'a dyn Fn(&[u8]) -> bool,
    node_ids: HashMap<Land, NodeId>,
    need_ids: HashMap<Question, NeedId>,
}

impl<'a> Graph<'a> {
    pub fn new(facts: Facts<'a>, room: u64, needs_no_support: &'a dyn Fn(&[u8]) -> bool) -> Self {
        let (nodes, needs, node_ids, need_ids) = Default::default();
        let (moves, era, bytes) = (0, 0, 0);
        Graph { facts, nodes, needs, moves, era, bytes, room, needs_no_support, node_ids, need_ids }
    }

    /// The need that settles a target.
    pub fn goal(&mut self, lands: &[Land], goal: Goal) -> NeedId {
        let sum = cancel(lands.iter().map(|land| &**land));
        match goal {
            Goal::Win => self.need(Ask::Differs, &sum, Nimber::ZERO),
            Goal::Nimber(nimber) => self.need(Ask::Equals, &sum, nimber),
        }
    }

    /// Lists the needs of a node.
    pub fn open(&mut self, id: NodeId) {
        let Node { land, nimber, needs: None, .. } = &self.nodes[id as usize] else { return };
        let (land, nimber, mut children) = (land.clone(), *nimber, Children::default());
        if nimber != Nimber::ZERO || !(self.needs_no_support)(&land) {
            self.facts.rules.moves(&land, &mut children);
        }
        self.moves += children.iter().len() as u64;
        let mut needs: Vec<NeedId> =
            children.iter().map(|child| self.need(Ask::Differs, &cancel(child), nimber)).collect();
        needs.extend((0..nimber.0).map(|lower| self.need(Ask::Reaches, &[&land], Nimber(lower))));
        needs.sort_unstable();
        needs.dedup();
        needs.retain(|&need| !self.needs[need as usize].supports.iter().any(|it| it.is_empty()));
        self.bytes += 4 * needs.len() as u64;
        self.nodes[id as usize].needs = Some(needs.into());
    }

    fn need(&mut self, ask: Ask, sum: &[&[u8]], nimber: Nimber) -> NeedId {
        let question: Question = (ask, sum.iter().map(|&land| Land::from(land)).collect(), nimber);
        if let Some(&id) = self.need_ids.get(&question) {
            return id;
        }
        let id = self.needs.len() as NeedId;
        self.bytes += 300 + sum.iter().map(|land| 2 * (land.len() as u64 + 32)).sum::<u64>();
        self.need_ids.insert(question.clone(), id);
        self.needs.push(Need { supports: Vec::new(), question, candidates: None, era: self.era });
        self.sift(id, None);
        id
    }

    /// Every sum that could support a need by having its nimber.
    fn candidates(&mut self, (ask, lands, _): &Question) -> Children {
        let (mut candidates, mut children) = (Children::default(), Children::default());
        if *ask == Ask::Equals {
            push(&mut candidates, &lands.iter().map(|land| &**land).collect::<Sum>());
            return candidates;
        }
        for (index, land) in lands.iter().enumerate() {
            children.clear();
            self.facts.rules.moves(land, &mut children);
            self.moves += children.iter().len() as u64;
            let mut seen = HashSet::default();
            for mut sum in children.iter().map(cancel).filter(|sum| seen.insert(sum.clone())) {
                sum.extend(lands[..index].iter().chain(&lands[index + 1..]).map(|land| &**land));
                push(&mut candidates, &sum);
            }
        }
        candidates
    }

    /// Turns the candidates whose nimbers are known into supports, or drops them. It also drops
    /// those marked as refuted.
    fn sift(&mut self, id: NeedId, refuted: Option<&[bool]>) {
        let question = self.needs[id as usize].question.clone();
        let (ask, lands, nimber) = &question;
        let candidates = self.take_candidates(id);
        let whole: Sum = lands.iter().map(|land| &**land).collect();
        if *ask == Ask::Differs && self.value(&whole).is_some_and(|value| value != *nimber) {
            self.add_support(id, &whole);
        }
        let (mut left, mut bytes) = (Children::default(), 0);
        for (index, sum) in candidates.iter().map(Iterator::collect::<Sum>).enumerate() {
            match self.value(&sum) {
                Some(value) if value == *nimber => self.add_support(id, &sum),
                None if !refuted.is_some_and(|refuted| refuted[index]) => {
                    bytes += sum.iter().map(|land| land.len() as u64 + 8).sum::<u64>();
                    push(&mut left, &sum);
                }
                _ => {}
            }
        }
        self.moves += candidates.iter().len() as u64 / 8;
        let need = &mut self.needs[id as usize];
        need.era = self.era;
        if self.bytes < self.room || need.supports.is_empty() {
            self.bytes += bytes;
            // The copy has no spare capacity.
            need.candidates = Some(Box::new(left.clone()));
        }
    }

    fn take_candidates(&mut self, id: NeedId) -> Children {
        let need = &mut self.needs[id as usize];
        let Some(kept) = need.candidates.take() else {
            let question = need.question.clone();
            return self.candidates(&question);
        };
        let bytes = kept.iter().flatten().map(|land| land.len() as u64 + 8).sum();
        self.bytes = self.bytes.saturating_sub(bytes);
        *kept
    }

    fn value(&self, sum: &[&[u8]]) -> Option<Nimber> {
        sum.iter().try_fold(Nimber::ZERO, |value, land| Some(value ^ self.facts.nimber(land)?))
    }

    fn add_support(&mut self, id: NeedId, sum: &[&[u8]]) {
        let Some(mut support) = sum.iter().map(|land| self.node(land)).collect::<Option<Support>>()
        else {
            return;
        };
        support.sort_unstable();
        support.dedup();
        let supports = &mut self.needs[id as usize].supports;
        if !supports.contains(&support) {
            self.bytes += 40;
            supports.push(support);
        }
    }

    fn node(&mut self, land: &[u8]) -> Option<NodeId> {
        if let Some(&id) = self.node_ids.get(land) {
            return Some(id);
        }
        let (id, nimber) = (self.nodes.len() as NodeId, self.facts.nimber(land)?);
        let difficulty = self.facts.difficulty(land, nimber);
        self.bytes += 250 + 2 * land.len() as u64;
        self.nodes.push(Node { land: land.into(), nimber, difficulty, needs: None });
        self.node_ids.insert(land.into(), id);
        Some(id)
    }

    /// Looks for supports that the table has learnt in the meantime. Tells whether it looked.
    pub fn refresh(&mut self, id: NeedId) -> bool {
        let need = &self.needs[id as usize];
        let stale = need.era != self.era && need.candidates.is_some();
        if stale {
            self.sift(id, None);
        }
        stale
    }

    /// Searches the candidates of a need: the easiest for `budget` expansions, harder ones for
    /// less. Tells whether any was left to search.
    pub fn probe(&mut self, id: NeedId, budget: u64) -> Result<bool, ProveError> {
        let candidates = self.take_candidates(id);
        let nimber = self.needs[id as usize].question.2;
        let sums: Vec<Sum> = candidates.iter().map(Iterator::collect).collect();
        let difficulty = |sum: &Sum| -> f32 {
            let unknown = sum.iter().filter(|land| self.facts.nimber(land).is_none());
            unknown.map(|land| self.facts.difficulty(land, Nimber::ZERO)).sum()
        };
        let difficulties: Vec<f32> = sums.iter().map(difficulty).collect();
        let least = difficulties.iter().copied().filter(|&it| it > 0.0).fold(f32::MAX, f32::min);
        let mut refuted = vec![false; sums.len()];
        for (index, sum) in sums.iter().enumerate() {
            let share = (budget as f32 * (least / difficulties[index]).min(1.0)) as u64;
            refuted[index] = share > 0 && self.facts.decide(sum, nimber, share)? == Some(false);
        }
        self.facts.tidy();
        let any = !sums.is_empty();
        drop(sums);
        self.needs[id as usize].candidates = Some(Box::new(candidates));
        self.sift(id, Some(&refuted));
        Ok(any)
    }

    /// Searches until the need has a support.
    pub fn close_gap(&mut self, id: NeedId) -> Result<(), ProveError> {
        let (ask, lands, nimber) = self.needs[id as usize].question.clone();
        let whole: Sum = lands.iter().map(|land| &**land).collect();
        self.sift(id, None);
        let mut possible = true;
        if self.needs[id as usize].supports.is_empty() && ask == Ask::Differs {
            possible = self.facts.decide(&whole, nimber, u64::MAX)? != Some(true);
            self.sift(id, None);
        }
        let mut budget = 4u64;
        while self.needs[id as usize].supports.is_empty() {
            if !possible || !self.probe(id, budget)? {
                return Err(ProveError::FalseFact(self.facts.rules.write_sum(&lands)));
            }
            budget = budget.saturating_mul(2);
        }
        Ok(())
    }
}

fn push(list: &mut Children, sum: &[&[u8]]) {
    sum.iter().for_each(|land| list.push_land(land));
    list.end_child();
}

/// The lands in order, without pairs of equal ones.
fn cancel<'a>(lands: impl Iterator<Item = &'a [u8]>) -> Sum<'a> {
    let mut sum = Sum::new();
    for land in lands {
        match sum.binary_search(&land) {
            Ok(twin) => _ = sum.remove(twin),
            Err(place) => sum.insert(place, land),
        }
    }
    sum
}
