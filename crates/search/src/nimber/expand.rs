//! Expands a land: makes its moves, looks every child up, and lists those still unsolved.
//!
//! Most expansions find a solved child that answers the question. They stop there, and nothing is
//! guessed or stored.

use std::hint::black_box;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use foldhash::HashSet;
use smallvec::SmallVec;

use super::distinct_children::{DistinctChildren, State};
use super::error::SearchError;
use super::graph::{Graph, Link, Room};
use super::nimbers::hash;
use super::node::{self, Id, RuledOut};
use super::select::{Choice, Scan};
use super::table::Table;
use super::twins::Twins;
use crate::game::{Check, Children, Guess, History, Nimber};

/// A seed scales each first estimate by up to this share, either way.
const NOISE: f32 = 0.03;
/// Any searcher may have a list of children of this size, and one at a time a longer one.
const SHORT_LIST_BYTES: u64 = 128 << 10;
/// A long list may take one part in this many of the table's memory, or these bytes. That much is
/// within what a run sets aside beside the table.
const LIST_SHARE: u64 = 32;
const LEAST_LIST_BYTES: u64 = 1 << 19;

/// Why a searcher must step out of the graph.
pub enum Halt {
    /// The graph lacks that much room.
    NoRoom(Room),
    Failed(SearchError),
}

#[derive(Default)]
pub struct Expander {
    seed: u64,
    key: Vec<u8>,
    children: Children,
    history: History,
    list: List,
}

/// The children of the land being expanded, as far as they are looked up.
#[derive(Default)]
struct List {
    distinct: DistinctChildren,
    /// For each land of the latest children, its place in `distinct` and the heap that goes with it.
    places: Vec<(u32, Nimber)>,
    twins: Twins,
    pairs: HashSet<[Link; 2]>,
    /// Until the new lands have nodes, these hold places in `distinct` for ids.
    links: Vec<Link>,
    /// The nimbers of the solved children.
    values: RuledOut,
}

impl Expander {
    pub fn new(seed: u64) -> Expander {
        Expander { seed: hash(&seed.to_le_bytes()), ..Expander::default() }
    }

    /// The land that was expanded last.
    pub fn key(&self) -> &[u8] {
        &self.key
    }

    /// Afterwards the node has a list of children, or `heap` is ruled out.
    pub fn expand(
        &mut self,
        table: &Table,
        graph: &Graph,
        id: Id,
        heap: Nimber,
    ) -> Result<(), Halt> {
        self.expand_unless(table, graph, id, heap, &AtomicBool::new(false))
    }

    /// The same, but gives up on a land with very many moves once `stop` is set.
    pub fn expand_unless(
        &mut self,
        table: &Table,
        graph: &Graph,
        id: Id,
        heap: Nimber,
        stop: &AtomicBool,
    ) -> Result<(), Halt> {
        graph.read_key(id, &mut self.key);
        if table.game().too_wide(&self.key) {
            return Err(Halt::Failed(SearchError::TooWide { land: table.game().write(&self.key) }));
        }
        let Expander { key, children, history, list, .. } = self;
        table.known.insert(hash(key));
        let most_bytes = (table.memory() / LIST_SHARE).max(LEAST_LIST_BYTES);
        let (mut permit, mut cut_short) = (None, false);
        list.clear();
        table.game().moves_by_history(key, heap, history, children, &mut |children| {
            let answer = list.add(table, graph, children, heap);
            if list.bytes() > SHORT_LIST_BYTES {
                permit.get_or_insert_with(|| table.long_list.lock());
                cut_short |= stop.load(Relaxed) || list.bytes() > most_bytes;
            }
            answer.map_or(if cut_short { Check::Enough } else { Check::More }, Check::Answered)
        });
        let expanded = match rule_out(table, graph, id, list.values) {
            Err(error) => Err(Halt::Failed(error)),
            Ok(ruled_out) if ruled_out.has(heap) => Ok(()),
            Ok(_) if list.bytes() > most_bytes => {
                Err(Halt::Failed(SearchError::ManyMoves { land: table.game().write(key) }))
            }
            Ok(_) if cut_short => Ok(()),
            Ok(_) => list.store(table, graph, id, self.seed),
        };
        if permit.is_some() {
            (self.children, self.list) = Default::default();
        }
        expanded
    }
}

impl List {
    /// Gives the new lands their nodes, and the expanded land this list.
    fn store(&mut self, table: &Table, graph: &Graph, id: Id, seed: u64) -> Result<(), Halt> {
        let mut room = Room { words: self.links.len() + 1, lands: 0 };
        for place in
            (0..self.distinct.len()).filter(|&place| self.distinct[place].state == State::Wanted)
        {
            room.words += node::words(self.distinct.key(place).len());
            room.lands += 1;
        }
        let start = table.reserve(graph, room).ok_or(Halt::NoRoom(room))?;
        self.add_nodes(table, graph, start + self.links.len() + 1, seed);
        self.order_lands(graph);
        graph.add_list(start, &self.links, table.date());
        graph.node(id).set_children(start as u32);
        Ok(())
    }

    fn clear(&mut self) {
        self.distinct.clear();
        self.pairs.clear();
        self.links.clear();
        self.values = RuledOut::default();
    }

    fn bytes(&self) -> u64 {
        (self.distinct.bytes() + 3 * size_of_val(&self.links[..])) as u64
    }

    /// Takes in more children, and gives the place of the first that is solved with the nimber `heap`.
    fn add(
        &mut self,
        table: &Table,
        graph: &Graph,
        children: &Children,
        heap: Nimber,
    ) -> Option<usize> {
        let first_new = self.distinct.len();
        self.places.clear();
        for land in 0..children.land_count() {
            self.places.push(self.distinct.simple(&**table.game(), children.land(land)));
        }
        let new = first_new..self.distinct.len();
        let unseen = new
            .clone()
            .map(|place| &self.distinct[place])
            .filter(|entry| entry.state == State::New);
        black_box(unseen.fold(0, |all, entry| all ^ graph.touch(entry.hash)));
        for place in new {
            if self.distinct[place].state == State::New {
                let key = self.distinct.key(place);
                self.distinct[place].state = match graph.find(key, self.distinct[place].hash) {
                    Some(id) => {
                        graph.node(id).ruled_out().solved().map_or(State::Open(id), State::Solved)
                    }
                    None => table.nimber_without_node(key).map_or(State::New, State::Solved),
                };
            }
        }
        let (mut first, mut answer) = (0, None);
        for (place, child) in children.iter().enumerate() {
            self.link(first, child.len());
            first += child.len();
            answer = answer.or(self.values.has(heap).then_some(place));
        }
        answer
    }

    /// Lists a child, unless it is solved or listed already.
    #[inline(always)]
    fn link(&mut self, first: usize, lands: usize) {
        let (mut rest, mut open) = (Nimber::ZERO, SmallVec::<[u32; 8]>::new());
        for &(place, heap) in &self.places[first..first + lands] {
            rest = rest ^ heap;
            if let State::Solved(nimber) = self.distinct[place].state {
                rest = rest ^ nimber;
            } else if let Some(equal) = open.iter().position(|&other| other == place) {
                open.swap_remove(equal);
            } else {
                open.push(place);
            }
        }
        let link = |place: u32, last: bool| Link::new(Id(place), rest, last);
        match open[..] {
            [] => self.values.0 |= RuledOut::only(rest).0,
            [only] if self.distinct[only].listed.has(rest) => return,
            [only] => self.distinct[only].listed.0 |= RuledOut::only(rest).0,
            [one, two]
                if !self.pairs.insert([link(one.min(two), false), link(one.max(two), true)]) =>
            {
                return;
            }
            _ => {}
        }
        for (count, &place) in open.iter().enumerate() {
            self.links.push(link(place, count + 1 == open.len()));
            if self.distinct[place].state == State::New {
                self.distinct[place].state = State::Wanted;
            }
        }
    }

    fn add_nodes(&mut self, table: &Table, graph: &Graph, mut start: usize, seed: u64) {
        self.twins.clear();
        for place in 0..self.distinct.len() {
            if self.distinct[place].state == State::Wanted {
                self.twins.add(table, self.distinct.key(place));
            }
        }
        let mut evidence = self.twins.look_up(table, graph).iter();
        for place in 0..self.distinct.len() {
            if self.distinct[place].state != State::Wanted {
                continue;
            }
            let (key, hash) = (self.distinct.key(place), self.distinct[place].hash);
            let twins = evidence.next().copied().unwrap_or_default();
            let Guess { loss, win } = graph.guess(&**table.game(), key, &twins);
            let chance = ((hash ^ seed).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 48) as i16;
            let scale = 1.0 + NOISE * f32::from(chance) / 32768.0;
            let guess = Guess { loss: loss.map(|number| number * scale), win };
            let id = graph.add(
                start,
                key,
                hash,
                table.wins.get(&table.known, key, hash),
                &guess,
                twins.verdict(),
            );
            start += node::words(key.len());
            self.distinct[place].state = State::Open(id);
        }
    }

    /// Puts ids into the links, and the hardest land of each child last.
    fn order_lands(&mut self, graph: &Graph) {
        for link in &mut self.links {
            if let State::Open(id) = self.distinct[link.land().0].state {
                *link = Link::new(id, link.rest(), link.is_last());
            }
        }
        let hardness = |link: &Link| {
            let node = graph.node(link.land());
            node.numbers(Nimber(0)).loss.min(node.numbers(Nimber(1)).loss).to_bits()
        };
        for child in
            self.links.split_inclusive_mut(|link| link.is_last()).filter(|child| child.len() > 1)
        {
            child.sort_by_key(hardness);
            let count = child.len();
            for (place, link) in child.iter_mut().enumerate() {
                *link = Link::new(link.land(), link.rest(), place + 1 == count);
            }
        }
    }
}

/// Settles a couple if the scan of its children does. Otherwise gives the child to search next.
#[inline]
pub fn settle(
    table: &Table,
    graph: &Graph,
    (id, heap): (Id, Nimber),
    scan: &Scan,
) -> Result<Option<Choice>, SearchError> {
    if rule_out(table, graph, id, scan.values)?.has(heap) {
        return Ok(None);
    } else if scan.best.is_none() {
        table.solve(graph, id, &graph.land(id), heap)?;
    }
    Ok(scan.best)
}

/// Rules out the nimbers of some children of a land, and gives all that is ruled out for it.
pub fn rule_out(
    table: &Table,
    graph: &Graph,
    id: Id,
    values: RuledOut,
) -> Result<RuledOut, SearchError> {
    let node = graph.node(id);
    let before = node.ruled_out();
    let after = RuledOut(before.0 | values.0);
    if after == before {
        return Ok(after);
    } else if after.solved().is_none() {
        return Ok(node.rule_out(values));
    }
    // Either a nimber from outside was wrong, or the children have nearly every value there is.
    let land = table.game().write(&graph.land(id));
    Err(match before.solved() {
        Some(nimber) => SearchError::Contradiction { land, nimber },
        None => SearchError::LargeNimber { land },
    })
}
