//! The splitter: it chooses the couples to lend, and takes their results into the top of the tree.
//!
//! It expands only lands that a worker has expanded before, so a land that exhausts a process's
//! memory cannot end the coordinator.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use foldhash::{HashMap, HashSet};

use super::loan::LoanTerms;
use super::place::{Place, couple, find, outcome};
use super::proof_number_summary::CoupleSummary;
use crate::game::{Land, Outcome};
use crate::nimber::couple::{Couple, MOST_NIMBER, ProofNumbers};
use crate::nimber::error::SearchError;
use crate::nimber::expand::{self, Expander, Halt};
use crate::nimber::graph::Graph;
use crate::nimber::node::{HOPELESS, Id};
use crate::nimber::select::{self, Choice};
use crate::nimber::table::Table;
use crate::nimber::twin_first::{self, TWIN_FACTOR};
use crate::nimber::twins::Twins;

/// A loan's thresholds are at least this many times its numbers.
const SLACK: f32 = 1.5;
/// Bounds how much, and how little, a loan below a child adds to its cost.
const MOST_CROWDING: f32 = 1e3;
/// One search for a leaf expands at most this many lands, so that it never takes long.
const MOST_EXPANSIONS: u64 = 64;
/// After this many steps, news no longer sends the walk back up. Large heaps share their proof
/// numbers, and could otherwise keep it going round.
const MOST_STEPS: u32 = 1 << 10;

/// What a splitter has for one more worker.
#[derive(Debug, Clone, PartialEq)]
pub enum Split {
    Settled(Outcome),
    /// A couple that is now lent out.
    Leaf(Couple, LoanTerms),
    /// Every leaf is lent out already.
    Busy,
    /// It has expanded enough for one call, and goes on at the next.
    Again,
    /// Nothing is left to try but barred lands, such as this one.
    Barred(Land),
}

/// What is done with a land that workers could not deal with.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Restriction {
    /// It is lent no more, and its children are instead.
    LendChildren,
    /// It is neither lent nor expanded.
    Bar,
}

pub struct Splitter {
    table: Arc<Table>,
    expander: Expander,
    twins: Twins,
    /// For each loan, the couples from its root down to its leaf.
    loans: HashMap<u64, Vec<Couple>>,
    /// How many loans lie below each couple. The ids are those since eviction `evictions`.
    crowds: HashMap<Place, u32>,
    leaves: HashSet<Id>,
    restrictions: HashMap<Land, Restriction>,
    evictions: u64,
    expansions: u64,
}

impl Splitter {
    pub fn new(table: Arc<Table>, seed: u64) -> Splitter {
        Splitter {
            table,
            expander: Expander::new(seed),
            twins: Twins::default(),
            loans: HashMap::default(),
            crowds: HashMap::default(),
            leaves: HashSet::default(),
            restrictions: HashMap::default(),
            evictions: 0,
            expansions: 0,
        }
    }

    /// The lands that it has expanded itself.
    pub fn expansions(&self) -> u64 {
        self.expansions
    }

    /// Looks below `root` for a couple with less than `top_work` below it, and lends it as `loan`.
    pub fn split(&mut self, root: &Couple, top_work: u32, loan: u64) -> Result<Split, SearchError> {
        let table = Arc::clone(&self.table);
        if root.heap.0 > MOST_NIMBER.0 + 1 {
            return Err(SearchError::LargeNimber { land: table.game().write(&root.land) });
        }
        let (land, heap) = table.simple(&root.land, root.heap);
        loop {
            let evictions = table.stats().evictions;
            let walked = table.with_node(&land, |graph, id| {
                if std::mem::replace(&mut self.evictions, evictions) != evictions {
                    self.recount(graph);
                }
                self.walk(&table, graph, (id, heap), top_work, loan)
            })?;
            match walked {
                Ok(split) => return Ok(split),
                Err(Halt::NoRoom(room)) => table.make_room(room)?,
                Err(Halt::Failed(error)) => return Err(error),
            }
        }
    }

    /// Takes `restriction` with the leaf of a loan. No land above it is lent any more, since a search
    /// of one would come to that leaf.
    pub fn restrict(&mut self, loan: u64, restriction: Restriction) {
        let Some((leaf, above)) = self.loans.get(&loan).and_then(|path| path.split_last()) else {
            return;
        };
        for couple in above {
            self.restrictions.entry(couple.land.clone()).or_insert(Restriction::LendChildren);
        }
        self.restrictions.insert(leaf.land.clone(), restriction);
    }

    /// Takes a loan back, with the expansions that it took and the summary of that search. Gives
    /// the outcome of the loan's root, if that is known.
    pub fn take_back(
        &mut self,
        loan: u64,
        work: u64,
        summary: &[CoupleSummary],
    ) -> Result<Option<Outcome>, SearchError> {
        let Some(path) = self.loans.remove(&loan) else { return Ok(None) };
        let (table, graph) = (Arc::clone(&self.table), self.table.graph.read());
        table.lent_work.fetch_add(work.min(u32::MAX.into()), Relaxed);
        let places: Vec<Place> = path.iter().filter_map(|couple| find(&graph, couple)).collect();
        for same_land in places.chunk_by(|above, below| above.0 == below.0) {
            graph.add_work(same_land[0].0, work);
        }
        for place in &places {
            graph.node(place.0).ask(place.1);
            match self.crowds.get_mut(place) {
                Some(count @ 2..) => *count -= 1,
                _ => _ = self.crowds.remove(place),
            }
        }
        places.last().map(|(leaf, _)| self.leaves.remove(leaf));
        drop(graph);

        summary.iter().try_for_each(|couple| table.take_summary(couple))?;
        let graph = table.graph.read();
        let mut upward = path.iter().rev().filter_map(|couple| find(&graph, couple));
        upward.try_for_each(|place| self.review(&table, &graph, place).map(drop))?;
        Ok(find(&graph, &path[0]).and_then(|root| outcome(&graph, root)))
    }

    fn restriction(&self, graph: &Graph, place: Place) -> Option<Restriction> {
        let any = !self.restrictions.is_empty();
        any.then(|| self.restrictions.get(&couple(graph, place).land).copied())?
    }

    fn expand(&mut self, table: &Table, graph: &Graph, (id, heap): Place) -> Result<(), Halt> {
        self.expander.expand(table, graph, id, heap)?;
        self.expansions += 1;
        table.expansions.fetch_add(1, Relaxed);
        Ok(())
    }

    fn walk(
        &mut self,
        table: &Table,
        graph: &Graph,
        root: Place,
        top_work: u32,
        loan: u64,
    ) -> Result<Split, Halt> {
        let (mut path, mut taken) = (vec![root], HashSet::default());
        let (end, mut steps) = (self.expansions + MOST_EXPANSIONS, 0);
        let (mut thresholds, mut found_loan, mut barred) =
            (vec![ProofNumbers::UNBOUNDED], false, None);
        while let Some(&place) = path.last() {
            thresholds.truncate(path.len());
            let (node, own) = (graph.node(place.0), thresholds[path.len() - 1]);
            node.children().inspect(|&children| self.twins.renew(table, graph, children));
            let news = self.review(table, graph, place).map_err(Halt::Failed)?;
            let restriction = self.restriction(graph, place);
            steps += 1;
            if outcome(graph, place).is_some() || news && path.len() > 1 && steps < MOST_STEPS {
                path.pop();
            } else if self.leaves.contains(&place.0) {
                found_loan = true;
                taken.extend(path.pop());
            } else if restriction.is_none()
                && node.work() < top_work
                && !self.crowds.contains_key(&place)
            {
                self.count(&path);
                self.loans.insert(loan, path.iter().map(|&place| couple(graph, place)).collect());
                let least = node.numbers(place.1).scaled(SLACK);
                let thresholds =
                    ProofNumbers { loss: own.loss.max(least.loss), win: own.win.max(least.win) };
                return Ok(Split::Leaf(couple(graph, place), LoanTerms { thresholds, top_work }));
            } else if let Some(children) = node.children() {
                let next = match self.smaller_twin(table, graph, place, children)? {
                    Some(twin) if taken.contains(&twin) => None,
                    Some(twin) => Some((twin, own.scaled(1.0 / TWIN_FACTOR))),
                    None => self.choose(graph, place, children, own, &taken),
                };
                match next {
                    Some((child, limits)) => {
                        path.push(child);
                        thresholds.push(limits);
                    }
                    None => taken.extend(path.pop()),
                }
            } else if restriction == Some(Restriction::Bar) {
                node.set_numbers(place.1, ProofNumbers { loss: HOPELESS, win: HOPELESS });
                barred = Some(couple(graph, place).land);
                taken.extend(path.pop());
                for &(above, _) in &path {
                    self.restrictions.entry(graph.land(above)).or_insert(Restriction::LendChildren);
                }
            } else if self.expansions < end {
                self.expand(table, graph, place)?;
            } else {
                return Ok(Split::Again);
            }
        }
        Ok(match (outcome(graph, root), barred) {
            (Some(outcome), _) => Split::Settled(outcome),
            (None, Some(land)) if !found_loan => Split::Barred(land),
            (None, _) => Split::Busy,
        })
    }

    /// The smaller twin that goes out before any child. Once that is settled, the couple and its
    /// children are guessed again.
    fn smaller_twin(
        &mut self,
        table: &Table,
        graph: &Graph,
        place @ (id, heap): Place,
        children: u32,
    ) -> Result<Option<Place>, Halt> {
        if !graph.node(id).verdict().is_silent_on(heap) {
            return Ok(None);
        }
        let (land, mut twin) = (graph.land(id), Vec::new());
        let Some(shift) = table.game().smaller_twin(&land, &mut twin) else { return Ok(None) };
        let twin = table.node(graph, &twin, &mut self.twins).map_err(Halt::NoRoom)?;
        if graph.outcome(twin, heap ^ shift).is_some() {
            twin_first::guess_again(table, graph, &mut self.twins, (id, &land), children, false);
        }
        Ok(self.awaited_twin(table, graph, place))
    }

    /// No proof needs a twin, so one that workers could not deal with does not hold the search up.
    fn awaited_twin(&self, table: &Table, graph: &Graph, place: Place) -> Option<Place> {
        let twin = twin_first::awaited(&**table.game(), graph, place);
        twin.filter(|&twin| self.restriction(graph, twin).is_none())
    }

    /// Brings an expanded couple up to date with its children, and tells whether its numbers changed.
    fn review(&self, table: &Table, graph: &Graph, place: Place) -> Result<bool, SearchError> {
        let ((id, heap), node) = (place, graph.node(place.0));
        let (Some(children), None) = (node.children(), outcome(graph, place)) else {
            return Ok(false);
        };
        let work = counted_work(graph, place);
        let scan = select::scan(graph, table.game().search_params(), id, heap, children, work);
        if expand::settle(table, graph, place, &scan)?.is_none() {
            return Ok(true);
        }
        let twin = self.awaited_twin(table, graph, place);
        let of_twin = twin.map(|(id, heap)| graph.node(id).numbers(heap).scaled(TWIN_FACTOR));
        Ok(node.set_numbers(heap, of_twin.unwrap_or(scan.numbers)))
    }

    /// The child to go down to, of those that are not `taken`, and its thresholds. `own` are
    /// those of the couple.
    fn choose(
        &self,
        graph: &Graph,
        (id, heap): Place,
        children: u32,
        own: ProofNumbers,
        taken: &HashSet<Place>,
    ) -> Option<(Place, ProofNumbers)> {
        // A loss needs all its children, so loans spread out there. A win needs one.
        let (numbers, params) =
            (graph.node(id).true_numbers(heap), self.table.game().search_params());
        let crowding = (numbers.win / numbers.loss).clamp(1.0 / MOST_CROWDING, MOST_CROWDING);
        let handicap = |choice: &Choice| {
            let place = (choice.land, choice.heap);
            let crowd = self.crowds.get(&place).map_or(0.0, |&count| count as f32);
            (!taken.contains(&place)).then_some(1.0 + crowding * crowd)
        };
        let spent = counted_work(graph, (id, heap));
        let scan = select::scan_by(graph, params, id, heap, children, spent, handicap);
        scan.best.map(|best| ((best.land, best.heap), scan.thresholds(&best, own)))
    }

    fn count(&mut self, path: &[Place]) {
        path.iter().for_each(|&place| *self.crowds.entry(place).or_default() += 1);
        self.leaves.extend(path.last().map(|&(leaf, _)| leaf));
    }

    /// Counts the loans afresh, since an eviction changes ids.
    fn recount(&mut self, graph: &Graph) {
        let places = |path: &Vec<Couple>| path.iter().map(|couple| find(graph, couple)).collect();
        let paths: Vec<Vec<Place>> = self.loans.values().filter_map(places).collect();
        self.crowds.clear();
        self.leaves.clear();
        paths.iter().for_each(|path| self.count(path));
    }
}

fn counted_work(graph: &Graph, place: Place) -> f32 {
    twin_first::counted_work(graph, place, graph.node(place.0).work() as f32).0
}
