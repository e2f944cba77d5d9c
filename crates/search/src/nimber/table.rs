//! The table that the searchers of one process share: the solved nimbers, and the graph of lands.

use std::borrow::Cow;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicI64, AtomicU64, AtomicUsize};

use crossbeam::utils::CachePadded;
use parking_lot::{Mutex, RwLock, RwLockWriteGuard};

use super::couple::{Couple, MOST_NIMBER, OpenCouple, ProofNumbers};
use super::error::SearchError;
use super::eviction::{self, RoomMade};
use super::graph::{Graph, Room};
use super::known_lands::KnownLands;
use super::lessons::Lessons;
use super::nimbers::{Nimbers, hash};
use super::node::{self, HOPELESS, Id, RuledOut};
use super::split::Doubts;
use super::twins::Twins;
use super::wins::Wins;
use crate::game::{Game, Guess, Land, Nimber, Verdict};
use crate::machine;

/// About one nimber from outside in this many looks whether they still fit.
const ROOM_CHECKS: u64 = 64;
/// Larger heaps are seldom searched for long.
const SAVED_HEAPS: u8 = 4;

/// The size of a table, and the work done on it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Stats {
    pub nimbers: u64,
    /// Lands in the evictable graph.
    pub lands: u64,
    pub bytes: u64,
    /// Whether it can take no more nimbers.
    pub is_full: bool,
    pub expansions: u64,
    /// How often the graph was thinned out.
    pub evictions: u64,
}

/// The solved nimbers of one game, and the evictable state of the search for more.
pub struct Table {
    game: Arc<dyn Game>,
    memory: u64,
    nimbers: Nimbers,
    pub(super) known: KnownLands,
    pub(super) wins: Wins,
    pub(super) doubts: Doubts,
    pub(super) lessons: Lessons,
    fresh: Mutex<Vec<(Land, Nimber)>>,
    /// Searchers hold it shared while they search.
    pub(super) graph: RwLock<Graph>,
    /// Held by the one searcher that may make a long list of children.
    pub(super) long_list: Mutex<()>,
    /// How many threads wait to have the graph to themselves. Searchers then step out.
    waiting: AtomicUsize,
    /// Whether any solved land may be missing from the graph.
    lacks_nodes: AtomicBool,
    /// Whether the graph has ever had a node.
    searched: AtomicBool,
    pub(super) expansions: CachePadded<AtomicU64>,
    /// The expansions of other tables on couples that this one lent.
    pub(super) lent_work: AtomicU64,
    /// How many lands are avoided.
    pub(super) avoided: AtomicI64,
    evictions: AtomicU64,
}

impl Table {
    /// An empty table that stays inside `memory` bytes.
    pub fn new(game: Arc<dyn Game>, memory: u64) -> Table {
        let words =
            usize::try_from(memory.min(machine::address_space()) / 8).unwrap_or(usize::MAX).max(1);
        let mut graph = Graph::new(words, eviction::FIRST_SLOTS);
        graph.guide = game.guide();
        Table {
            lessons: Lessons::new(if graph.guide.is_some() { memory } else { 0 }),
            game,
            memory,
            nimbers: Nimbers::new(memory),
            known: KnownLands::new(memory),
            wins: Wins::default(),
            doubts: Doubts::default(),
            lent_work: AtomicU64::new(0),
            fresh: Mutex::default(),
            graph: RwLock::new(graph),
            long_list: Mutex::default(),
            waiting: AtomicUsize::new(0),
            lacks_nodes: AtomicBool::new(false),
            searched: AtomicBool::new(false),
            expansions: CachePadded::default(),
            avoided: AtomicI64::new(0),
            evictions: AtomicU64::new(0),
        }
    }

    pub fn game(&self) -> &Arc<dyn Game> {
        &self.game
    }

    /// The bytes that it stays inside.
    pub fn memory(&self) -> u64 {
        self.memory
    }

    /// The couple that stands for a land and a heap in the table.
    pub(super) fn simple<'a>(&self, land: &'a [u8], heap: Nimber) -> (Cow<'a, [u8]>, Nimber) {
        let mut simple = Vec::new();
        match self.game.simplify(land, &mut simple) {
            Some(offset) => (Cow::Owned(simple), heap ^ offset),
            None => (Cow::Borrowed(land), heap),
        }
    }

    pub fn nimber(&self, land: &[u8]) -> Option<Nimber> {
        let (simple, offset) = self.simple(land, Nimber::ZERO);
        Some(self.nimbers.get(&simple)? ^ offset)
    }

    /// The same, but it also finds a land that was solved under a second key.
    pub fn nimber_by_any_key(&self, land: &[u8]) -> Option<Nimber> {
        let (simple, offset) = self.simple(land, Nimber::ZERO);
        let by_second_key = |key: &Land| {
            self.nimbers.get(key).filter(|_| self.game.write(key) == self.game.write(&simple))
        };
        let nimber = self.nimbers.get(&simple);
        let nimber =
            nimber.or_else(|| self.game.lookalikes(&simple).iter().find_map(by_second_key));
        Some(nimber? ^ offset)
    }

    /// Takes in a nimber from outside, and tells whether it is new.
    pub fn learn(&self, land: &[u8], nimber: Nimber) -> Result<bool, SearchError> {
        let (simple, simple_nimber) = self.simple(land, nimber);
        self.learn_simple(&simple, simple_nimber).map_err(|error| match error {
            SearchError::Conflict { first, .. } => {
                let first = first ^ simple_nimber ^ nimber;
                SearchError::Conflict { land: self.game.write(land), first, second: nimber }
            }
            SearchError::Contradiction { .. } => {
                SearchError::Contradiction { land: self.game.write(land), nimber }
            }
            error => error,
        })
    }

    fn learn_simple(&self, land: &[u8], nimber: Nimber) -> Result<bool, SearchError> {
        if !self.insert(land, nimber)? {
            return Ok(false);
        }
        let hash = hash(land);
        self.known.insert(hash);
        if !self.lacks_nodes.load(Relaxed) {
            self.lacks_nodes.store(true, SeqCst);
        }
        // While a run loads there is no node to mark, and the lock would be most of the cost.
        if self.searched.load(SeqCst) {
            let graph = self.graph.read();
            if let Some(id) = graph.find(land, hash) {
                self.mark_solved(&graph, id, land, nimber)?;
            }
        }
        let due = hash.is_multiple_of(ROOM_CHECKS);
        if due && eviction::most_words(&self.graph.read(), self.graph_budget()) == 0 {
            self.make_room(Room::default())?;
        }
        Ok(true)
    }

    /// Like [`Table::learn`], for a nimber that this process solved by other means.
    pub fn record(&self, land: &[u8], nimber: Nimber) -> Result<bool, SearchError> {
        let known = self.nimber(land).is_some();
        let learnt = self.learn(land, nimber);
        if !known && learnt.as_ref().map_or_else(SearchError::is_full, |&is_new| is_new) {
            self.fresh.lock().push((land.into(), nimber));
        }
        learnt
    }

    /// The nimbers that were solved here since the last call.
    pub fn take_fresh(&self) -> Vec<(Land, Nimber)> {
        std::mem::take(&mut self.fresh.lock())
    }

    /// Visits every solved land. `visit` must not use the table.
    pub fn for_each_nimber(&self, visit: impl FnMut(&[u8], Nimber)) -> Result<(), SearchError> {
        self.nimbers.for_each(visit)
    }

    /// Keeps the nimbers that do not fit in memory in that folder, and not with the system's
    /// temporary files.
    pub fn overflow_into(&self, folder: &Path) {
        let _ = self.nimbers.folder.set(folder.into());
    }

    /// Up to `most` couples, of the unsolved lands with the most work below them.
    pub fn costliest_couples(&self, most: usize) -> Vec<OpenCouple> {
        let graph = self.graph.read();
        let (mut couples, mut key) = (Vec::new(), Vec::new());
        for id in graph.costliest(most.div_ceil(SAVED_HEAPS.into())) {
            let node = graph.node(id);
            graph.read_key(id, &mut key);
            for heap in (0..SAVED_HEAPS).map(Nimber) {
                let won = ProofNumbers { loss: HOPELESS, win: 0.0 };
                let numbers =
                    if node.ruled_out().has(heap) { won } else { node.true_numbers(heap) };
                let couple = Couple { land: key[..].into(), heap };
                couples.push(OpenCouple { couple, numbers, work: node.work().into() });
            }
        }
        couples.truncate(most);
        couples
    }

    /// Takes in proof numbers from an earlier search, if there is room.
    pub fn restore(&self, open: &OpenCouple) {
        let (land, heap) = self.simple(&open.couple.land, open.couple.heap);
        let _ = self.with_node(&land, |graph, id| {
            let node = graph.node(id);
            node.set_numbers(heap, open.numbers);
            graph.add_work(id, open.work.min(u32::MAX.into()).saturating_sub(node.work().into()));
        });
    }

    pub fn stats(&self) -> Stats {
        let graph = self.graph.read();
        Stats {
            nimbers: self.nimbers.len(),
            lands: graph.used().lands as u64,
            bytes: self.nimbers.bytes()
                + self.known.bytes()
                + 8 * (graph.resident_words() + graph.slots()) as u64,
            is_full: self.nimbers.failure.get().is_some(),
            expansions: self.expansions.load(Relaxed),
            evictions: self.evictions.load(Relaxed),
        }
    }

    fn insert(&self, land: &[u8], second: Nimber) -> Result<bool, SearchError> {
        if second > MOST_NIMBER {
            return Err(SearchError::LargeNimber { land: self.game.write(land) });
        }
        match self.nimbers.insert(land, second) {
            (Some(first), _) if first != second => {
                Err(SearchError::Conflict { land: self.game.write(land), first, second })
            }
            (known, stored) => stored.map(|()| known.is_none()),
        }
    }

    fn mark_solved(
        &self,
        graph: &Graph,
        id: Id,
        land: &[u8],
        nimber: Nimber,
    ) -> Result<(), SearchError> {
        if graph.node(id).rule_out(RuledOut::all_but(nimber)).has(nimber) {
            return Err(SearchError::Contradiction { land: self.game.write(land), nimber });
        }
        Ok(())
    }

    /// Stores a nimber that a searcher has proved. It is stored before any other searcher can build
    /// on it.
    pub(super) fn solve(
        &self,
        graph: &Graph,
        id: Id,
        land: &[u8],
        nimber: Nimber,
    ) -> Result<(), SearchError> {
        let inserted = self.insert(land, nimber);
        if inserted.as_ref().map_or_else(SearchError::is_full, |&is_new| is_new) {
            self.fresh.lock().push((land.into(), nimber));
        }
        inserted.and_then(|_| self.mark_solved(graph, id, land, nimber))
    }

    /// The nimber of a land that has no node.
    #[inline]
    pub(super) fn nimber_without_node(&self, land: &[u8]) -> Option<Nimber> {
        if self.lacks_nodes.load(Relaxed) { self.nimbers.get(land) } else { None }
    }

    /// All that is ruled out for a land, whether it has a node or not.
    #[inline]
    pub(super) fn ruled_out(&self, graph: &Graph, land: &[u8], hash: u64) -> RuledOut {
        match graph.find(land, hash) {
            Some(id) => graph.node(id).ruled_out(),
            None => self
                .nimber_without_node(land)
                .map_or_else(|| self.wins.get(&self.known, land, hash), RuledOut::all_but),
        }
    }

    /// The clock by which guesses grow stale.
    #[inline]
    pub(super) fn date(&self) -> u64 {
        self.expansions.load(Relaxed).wrapping_add(self.lent_work.load(Relaxed))
    }

    /// The node of a land, which is added if need be. Otherwise the room that it lacks.
    pub(super) fn node(&self, graph: &Graph, land: &[u8], twins: &mut Twins) -> Result<Id, Room> {
        let (hash, room) = (hash(land), Room { words: node::words(land.len()), lands: 1 });
        if let Some(id) = graph.find(land, hash) {
            return Ok(id);
        }
        let (ruled_out, guess, verdict) = match self.nimbers.get(land) {
            Some(nimber) => (RuledOut::all_but(nimber), Guess::flat(1.0), Verdict::default()),
            None => {
                let twins = twins.of_one(self, graph, land);
                (
                    self.wins.get(&self.known, land, hash),
                    graph.guess(&*self.game, land, &twins),
                    twins.verdict(),
                )
            }
        };
        let start = self.reserve(graph, room).ok_or(room)?;
        Ok(graph.add(start, land, hash, ruled_out, &guess, verdict))
    }

    /// Runs `work` on the node of a land, which is added if need be.
    pub(super) fn with_node<T>(
        &self,
        land: &[u8],
        work: impl FnOnce(&Graph, Id) -> T,
    ) -> Result<T, SearchError> {
        self.searched.store(true, SeqCst);
        loop {
            let graph = self.graph.read();
            let room = match self.node(&graph, land, &mut Twins::default()) {
                Ok(id) => return Ok(work(&graph, id)),
                Err(room) => room,
            };
            drop(graph);
            self.make_room(room)?;
        }
    }

    /// The words that the graph may have, index included.
    fn graph_budget(&self) -> usize {
        let taken = self.nimbers.bytes()
            + self.known.bytes()
            + self.lessons.bytes
            + self.wins.most_bytes.load(Relaxed);
        usize::try_from(self.memory.saturating_sub(taken) / 8).unwrap_or(usize::MAX)
    }

    pub(super) fn reserve(&self, graph: &Graph, room: Room) -> Option<usize> {
        graph.reserve(room, eviction::most_words(graph, self.graph_budget()))
    }

    #[inline]
    pub(super) fn eviction_waits(&self) -> bool {
        self.waiting.load(Relaxed) > 0
    }

    /// The graph, once every searcher has stepped out of it. The caller must not hold it.
    pub(super) fn exclusive(&self) -> RwLockWriteGuard<'_, Graph> {
        self.waiting.fetch_add(1, SeqCst);
        let graph = self.graph.write();
        self.waiting.fetch_sub(1, SeqCst);
        graph
    }

    /// Grows or thins the graph so that `wanted` fits. The caller must not hold the graph.
    pub(super) fn make_room(&self, wanted: Room) -> Result<(), SearchError> {
        match eviction::make_room(&mut self.exclusive(), self.graph_budget(), wanted) {
            RoomMade::Needless | RoomMade::Grown => {}
            RoomMade::Evicted => {
                self.lacks_nodes.store(true, SeqCst);
                self.evictions.fetch_add(1, Relaxed);
            }
            RoomMade::Impossible => {
                return Err(SearchError::Full { nimbers: self.nimbers.len() });
            }
        }
        Ok(())
    }
}
