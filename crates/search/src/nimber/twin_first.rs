//! How twins steer a search, on one table and at the top of a split one: a couple of which they say
//! nothing waits for its smaller twin, and one that they call a loss is given more time.

use super::graph::Graph;
use super::nimbers::hash;
use super::node::Id;
use super::table::Table;
use super::twins::Twins;
use crate::game::{Game, Nimber};

/// Past this much work, a couple that its twins call a loss is doubted `PATIENCE` times more slowly.
const SLIGHT_WORK: f32 = 128.0;
const PATIENCE: f32 = 8.0;
/// While its smaller twin is searched, a couple has this many times the twin's proof numbers.
pub const TWIN_FACTOR: f32 = 3.0;

/// How much of the `work` on a couple counts against it, and the expansions that make one more unit
/// of that.
pub fn counted_work(graph: &Graph, (id, heap): (Id, Nimber), work: f32) -> (f32, f32) {
    if work > SLIGHT_WORK && graph.node(id).verdict().backs(heap) {
        (SLIGHT_WORK + (work - SLIGHT_WORK) / PATIENCE, PATIENCE)
    } else {
        (work, 1.0)
    }
}

/// The smaller twin that a couple waits for, if the graph has it.
pub fn awaited(game: &dyn Game, graph: &Graph, (id, heap): (Id, Nimber)) -> Option<(Id, Nimber)> {
    graph.node(id).verdict().is_silent_on(heap).then(|| open_twin(game, graph, (id, heap)))?
}

/// A couple's smaller twin, if the graph has it and it is neither settled nor avoided.
pub fn open_twin(game: &dyn Game, graph: &Graph, (id, heap): (Id, Nimber)) -> Option<(Id, Nimber)> {
    let mut key = Vec::new();
    let heap = heap ^ game.smaller_twin(&graph.land(id), &mut key)?;
    let twin = graph.find(&key, hash(&key))?;
    (graph.outcome(twin, heap).is_none() && !graph.node(twin).is_avoided()).then_some((twin, heap))
}

/// Guesses a land whose smaller twin is settled again, with its children, if it `has_waited` or its
/// twins say something new. Tells whether it did.
pub fn guess_again(
    table: &Table,
    graph: &Graph,
    twins: &mut Twins,
    (id, land): (Id, &[u8]),
    children: u32,
    has_waited: bool,
) -> bool {
    let (node, evidence) = (graph.node(id), twins.of_one(table, graph, land));
    let is_due = has_waited || evidence.verdict() != node.verdict();
    if is_due {
        node.guess_again(&graph.guess(&**table.game(), land, &evidence), evidence.verdict());
        twins.guess_again(table, graph, children, false);
    }
    is_due
}
