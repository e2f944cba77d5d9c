//! One thread of depth-first proof-number search. All that it learns goes into the table, so it can
//! stop at any moment and start again from the root.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use foldhash::HashSet;

use super::couple::{Couple, MOST_NIMBER, Progress, ProofNumbers};
use super::error::SearchError;
use super::expand::{self, Expander, Halt};
use super::graph::Graph;
use super::nimbers::hash;
use super::node::{HOPELESS, Id};
use super::select;
use super::table::Table;
use super::twin_first::{self, TWIN_FACTOR, counted_work};
use super::twins::Twins;
use crate::game::{Nimber, Outcome, SearchParams};

/// After this many steps without an expansion, thresholds are ignored until the next one. Rounded
/// and shared proof numbers could otherwise send a searcher round in circles.
const MOST_IDLE_STEPS: u32 = 1 << 12;
/// How often, in expansions, to look whether a couple on the path was settled from elsewhere.
const LOOK_BACK: u64 = 4;
/// A searcher stays below a couple for at least this many expansions, whatever its work penalty.
const LEAST_STAY: u64 = 8;

/// A couple on the path from the root.
#[derive(Clone, Copy)]
struct Frame {
    land: Id,
    heap: Nimber,
    thresholds: ProofNumbers,
    /// The searcher's expansions when it came here.
    entered_at: u64,
    /// The searcher's expansions at which the work spent takes the loss number to its threshold.
    due_at: u64,
    /// Whether anything was learnt since.
    learnt: bool,
    /// Whether the next couple of the path is its smaller twin.
    waited: bool,
}

/// One thread's search.
pub struct Searcher {
    table: Arc<Table>,
    params: SearchParams,
    expander: Expander,
    path: Vec<Frame>,
    key: Vec<u8>,
    twin: Vec<u8>,
    twins: Twins,
    expansions: u64,
    /// It notes its wins for other tables, if they took this much work.
    pub(super) least_shared_work: Option<u32>,
    idle_steps: u32,
    /// The couples whose lands had too many moves, by the hashes of those lands.
    postponed: HashSet<(u64, Nimber)>,
}

impl Searcher {
    pub fn new(table: Arc<Table>, seed: u64) -> Searcher {
        let expander = Expander::new(seed);
        Searcher {
            params: table.game().search_params(),
            table,
            expander,
            path: Vec::new(),
            key: Vec::new(),
            twin: Vec::new(),
            twins: Twins::default(),
            expansions: 0,
            least_shared_work: None,
            idle_steps: 0,
            postponed: HashSet::default(),
        }
    }

    pub fn table(&self) -> &Arc<Table> {
        &self.table
    }

    /// The lands that this searcher has expanded.
    pub fn expansions(&self) -> u64 {
        self.expansions
    }

    /// Works on a couple for at most `budget` expansions, or until `stop` is set. Searchers that
    /// are given the same couple share the work.
    pub fn search(
        &mut self,
        couple: &Couple,
        budget: u64,
        stop: &AtomicBool,
    ) -> Result<Progress, SearchError> {
        self.search_within(couple, ProofNumbers::UNBOUNDED, budget, stop)
    }

    /// The same, but it also ends once a proof number of the couple reaches its threshold.
    pub fn search_within(
        &mut self,
        couple: &Couple,
        thresholds: ProofNumbers,
        budget: u64,
        stop: &AtomicBool,
    ) -> Result<Progress, SearchError> {
        let (table, start) = (Arc::clone(&self.table), self.expansions);
        if couple.heap.0 > MOST_NIMBER.0 + 1 {
            return Err(SearchError::LargeNimber { land: table.game().write(&couple.land) });
        }
        let (land, heap) = table.simple(&couple.land, couple.heap);
        let end = start.saturating_add(budget);
        loop {
            if table.lesson_is_due()
                && let Some(lands) = table.claim_lesson()
            {
                table.give_lesson(lands, Vec::new(), stop);
            }
            let (halt, outcome, numbers) = table.with_node(&land, |graph, root| {
                self.enter(graph, root, heap, thresholds);
                let halt = self.descend(&table, graph, end, stop).err();
                self.retreat(graph, 0);
                (halt, graph.outcome(root, heap), graph.node(root).numbers(heap))
            })?;
            let numbers = match (halt, outcome) {
                (Some(Halt::Failed(error)), _) => return Err(error),
                (_, Some(Outcome::Win)) => ProofNumbers { loss: HOPELESS, win: 0.0 },
                (_, Some(Outcome::Loss)) => ProofNumbers { loss: 0.0, win: HOPELESS },
                (Some(Halt::NoRoom(room)), None) => {
                    table.make_room(room)?;
                    continue;
                }
                _ if numbers.reach(thresholds) => numbers,
                (None, None) if self.expansions < end && !stop.load(Relaxed) => continue,
                (None, None) => numbers,
            };
            return Ok(Progress { outcome, numbers, expansions: self.expansions - start });
        }
    }

    fn descend(
        &mut self,
        table: &Table,
        graph: &Graph,
        end: u64,
        stop: &AtomicBool,
    ) -> Result<(), Halt> {
        while let Some(&Frame { land, heap, .. }) = self.path.last() {
            if graph.outcome(land, heap).is_some() {
                self.retreat(graph, self.path.len() - 1);
            } else if let Some(children) = graph.node(land).children() {
                if !self.twin_first(table, graph, children)? {
                    self.step(table, graph, children).map_err(Halt::Failed)?;
                }
            } else if self.expansions >= end
                || stop.load(Relaxed)
                || table.eviction_waits()
                || table.lesson_is_due()
            {
                return self.step_back(table, graph, 0).map_err(Halt::Failed);
            } else {
                match self.expander.expand_unless(table, graph, land, heap, stop) {
                    Err(Halt::Failed(error)) if error.spares_others() && self.postpone(graph) => {}
                    expanded => expanded?,
                }
                (self.expansions, self.idle_steps) = (self.expansions + 1, 0);
                table.expansions.fetch_add(1, Relaxed);
                if self.expansions.is_multiple_of(LOOK_BACK) {
                    self.look_back(table, graph).map_err(Halt::Failed)?;
                }
            }
        }
        Ok(())
    }

    /// Goes back to the first couple of the path that is settled, or has had its share of work.
    fn look_back(&mut self, table: &Table, graph: &Graph) -> Result<(), SearchError> {
        let settled = |frame: &Frame| graph.outcome(frame.land, frame.heap).is_some();
        self.retreat(graph, self.path.iter().position(settled).unwrap_or(usize::MAX));
        let due = self.path.iter().position(|frame| frame.due_at <= self.expansions);
        due.map_or(Ok(()), |depth| self.step_back(table, graph, depth + 1))
    }

    /// Settles the last couple of the path, or goes down to its best child, or back up.
    fn step(&mut self, table: &Table, graph: &Graph, children: u32) -> Result<(), SearchError> {
        let depth = self.path.len() - 1;
        let Frame { land, heap, thresholds, learnt, .. } = self.path[depth];
        self.twins.renew(table, graph, children);
        let (work, twin_patience) = self.work(graph, depth);
        let scan = select::scan(graph, self.params, land, heap, children, work);
        let Some(choice) = expand::settle(table, graph, (land, heap), &scan)? else {
            return Ok(());
        };
        let news = graph.node(land).set_numbers(heap, scan.numbers) || learnt;
        let passed = scan.numbers.reach(thresholds);
        self.idle_steps = self.idle_steps.saturating_add(1);
        if passed && news && self.idle_steps < MOST_IDLE_STEPS {
            self.retreat(graph, depth);
        } else {
            let left =
                (((scan.most_work(thresholds.loss) - work) * twin_patience) as u64).max(LEAST_STAY);
            let frame = &mut self.path[depth];
            (frame.learnt, frame.due_at) = (true, self.expansions.saturating_add(left));
            self.enter(graph, choice.land, choice.heap, scan.thresholds(&choice, thresholds));
        }
        Ok(())
    }

    /// Turns to the smaller twin of the last couple, if nothing speaks for or against that couple.
    /// Tells whether it took a step.
    fn twin_first(&mut self, table: &Table, graph: &Graph, children: u32) -> Result<bool, Halt> {
        let depth = self.path.len() - 1;
        let Frame { land, heap, thresholds, learnt, waited, .. } = self.path[depth];
        let node = graph.node(land);
        if !waited && !node.verdict().is_silent_on(heap) {
            return Ok(false);
        }
        graph.read_key(land, &mut self.key);
        let Some(shift) = table.game().smaller_twin(&self.key, &mut self.twin) else {
            return Ok(false);
        };
        let twin = table.node(graph, &self.twin, &mut self.twins).map_err(Halt::NoRoom)?;
        let twin_heap = heap ^ shift;
        if graph.outcome(twin, twin_heap).is_some() {
            if !twin_first::guess_again(
                table,
                graph,
                &mut self.twins,
                (land, &self.key),
                children,
                waited,
            ) {
                return Ok(false);
            }
            self.path[depth].entered_at = self.expansions;
            self.retreat(graph, depth);
            return Ok(true);
        } else if graph.node(twin).is_avoided() {
            return Ok(false);
        }
        let numbers = graph.node(twin).numbers(twin_heap).scaled(TWIN_FACTOR);
        let news = node.set_numbers(heap, numbers) || learnt;
        self.idle_steps = self.idle_steps.saturating_add(1);
        if numbers.reach(thresholds) && news && self.idle_steps < MOST_IDLE_STEPS {
            self.retreat(graph, depth);
        } else {
            let frame = &mut self.path[depth];
            (frame.learnt, frame.waited, frame.due_at) = (true, true, u64::MAX);
            self.enter(graph, twin, twin_heap, thresholds.scaled(1.0 / TWIN_FACTOR));
        }
        Ok(true)
    }

    /// Makes the last couple of the path the last resort of those above, and leaves it. Fails for the
    /// root, and for a land that this searcher has had to come back to.
    fn postpone(&mut self, graph: &Graph) -> bool {
        let depth = self.path.len() - 1;
        let (Frame { land, heap, .. }, hopeless) =
            (self.path[depth], ProofNumbers { loss: HOPELESS, win: HOPELESS });
        graph.node(land).set_numbers(heap, hopeless);
        self.retreat(graph, depth);
        depth > 0 && self.postponed.insert((hash(self.expander.key()), heap))
    }

    fn enter(&mut self, graph: &Graph, land: Id, heap: Nimber, thresholds: ProofNumbers) {
        graph.node(land).enter(heap);
        self.path.push(Frame {
            land,
            heap,
            thresholds,
            entered_at: self.expansions,
            due_at: u64::MAX,
            learnt: false,
            waited: false,
        });
    }

    /// Leaves all but the first `depth` couples of the path.
    fn retreat(&mut self, graph: &Graph, depth: usize) {
        while self.path.len() > depth
            && let Some(frame) = self.path.pop()
        {
            graph.node(frame.land).leave();
            // A smaller heap of the same land is part of the work on the larger one.
            let counted_above = self.path.last().is_some_and(|above| above.land == frame.land);
            let (spent, before) =
                (self.expansions - frame.entered_at, graph.node(frame.land).work());
            if spent > 0 && !counted_above {
                graph.add_work(frame.land, spent);
            }
            if let Some(least) = self.least_shared_work
                && spent > 0
                && graph.node(frame.land).work() >= least
            {
                self.table.note_win(graph, frame.land, frame.heap);
                self.table.doubts.note(graph, (frame.land, frame.heap), before, least);
            }
        }
    }

    /// The work that counts against the couple at some depth of the path, and the expansions
    /// that make one more unit of it.
    fn work(&self, graph: &Graph, depth: usize) -> (f32, f32) {
        let Frame { land, heap, entered_at, .. } = self.path[depth];
        let work = graph.node(land).work() as f32 + (self.expansions - entered_at) as f32;
        counted_work(graph, (land, heap), work)
    }

    /// Like `retreat`, but brings the couples that it leaves up to date. One whose last child has just
    /// been won is settled here, since its work penalty could keep every searcher away for long.
    fn step_back(&mut self, table: &Table, graph: &Graph, depth: usize) -> Result<(), SearchError> {
        for depth in (depth..self.path.len()).rev() {
            let Frame { land, heap, .. } = self.path[depth];
            if self.path[depth].waited {
                if let Some(twin) = self.path.get(depth + 1) {
                    graph.node(land).set_numbers(
                        heap,
                        graph.node(twin.land).numbers(twin.heap).scaled(TWIN_FACTOR),
                    );
                }
            } else if let Some(children) = graph.node(land).children() {
                let (work, _) = self.work(graph, depth);
                let scan = select::scan(graph, self.params, land, heap, children, work);
                if expand::settle(table, graph, (land, heap), &scan)?.is_some() {
                    graph.node(land).set_numbers(heap, scan.numbers);
                }
            }
        }
        self.retreat(graph, depth);
        Ok(())
    }
}
