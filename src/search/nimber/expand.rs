//! Expands a land: makes its moves, looks every child up, and lists those still unsolved.
//!
//! If a solved child already answers the question, nothing is guessed or stored.

use std::hint::black_box;

use foldhash::HashSet;
use smallvec::SmallVec;

use super::facts::hash;
use super::graph::{Graph, Link, Room};
use super::node::{self, Id, RuledOut};
use super::{SearchError, Table};
use crate::games::{Children, Guess, Nimber};

/// A seed scales each first estimate by up to this share, either way.
const NOISE: f32 = 0.03;

/// Why a searcher must step out of the graph.
pub enum Halt {
    Crowded(Room),
    Failed(SearchError),
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Solved(Nimber),
    Open(Id),
    /// Another land stands for it.
    Unused,
    Unmet,
    /// Unmet, and in the list.
    Wanted,
}

/// A distinct land among the children.
#[derive(Clone, Copy)]
struct Met {
    hash: u64,
    /// Its number among the lands of all children.
    land: u32,
    /// The place of the land that stands for it, and the XOR of their nimbers.
    simple: (u32, Nimber),
    state: State,
    /// The solved rests that it is listed with, as a child's only unsolved land.
    listed: RuledOut,
}

#[derive(Default)]
pub struct Expander {
    seed: u64,
    key: Vec<u8>,
    children: Children,
    met: Vec<Met>,
    /// For each land of each child, its place in `met`.
    places: Vec<u32>,
    /// A small hash index into `met`, counted from 1.
    index: Vec<u32>,
    pairs: HashSet<[Link; 2]>,
    /// Until the new lands have nodes, these hold places in `met` for ids.
    links: Vec<Link>,
}

impl Expander {
    pub fn new(seed: u64) -> Expander {
        Expander { seed: hash(&seed.to_le_bytes()), ..Expander::default() }
    }

    /// Afterwards the node has a list of children, or `heap` is ruled out.
    pub fn expand(
        &mut self,
        table: &Table,
        graph: &Graph,
        id: Id,
        heap: Nimber,
    ) -> Result<(), Halt> {
        graph.read_key(id, &mut self.key);
        if table.game().too_wide(&self.key) {
            return Err(Halt::Failed(SearchError::TooWide { land: table.game().write(&self.key) }));
        }
        self.children.clear();
        table.game().moves(&self.key, &mut self.children);
        self.look_up(table, graph);
        let values = self.link();
        if rule_out(table, graph, id, values).map_err(Halt::Failed)?.has(heap) {
            return Ok(());
        }
        let wanted = self.met.iter().filter(|met| met.state == State::Wanted);
        let mut room = Room { words: self.links.len() + 1, lands: 0 };
        for met in wanted {
            room.words += node::words(self.children.land(met.land).len());
            room.lands += 1;
        }
        let start = table.reserve(graph, room).ok_or(Halt::Crowded(room))?;
        self.add_nodes(table, graph, start + self.links.len() + 1);
        self.order_lands(graph);
        graph.add_list(start, &self.links);
        graph.node(id).set_children(start as u32);
        Ok(())
    }

    /// Finds the distinct lands among the children, and what the table knows of each.
    fn look_up(&mut self, table: &Table, graph: &Graph) {
        self.met.clear();
        self.places.clear();
        self.index.clear();
        self.index.resize((4 * self.children.land_count() as usize).next_power_of_two(), 0);
        for land in 0..self.children.land_count() {
            let place = self.meet(land);
            self.places.push(place);
        }
        // The simple forms go behind the last child's lands, where no child has them.
        for place in 0..self.met.len() {
            let land = self.children.land(self.met[place].land);
            if let Some(heap) = table.game().simplify(land, &mut self.key) {
                self.children.push_land(&self.key);
                let simple = self.meet(self.children.land_count() - 1);
                self.met[place].simple = (simple, heap);
            }
        }
        for place in 0..self.met.len() {
            let simple = self.met[place].simple.0;
            if self.met[simple as usize].state == State::Unused {
                self.met[simple as usize].state = State::Unmet;
            }
        }
        let used = |met: &&mut Met| met.state == State::Unmet;
        black_box(self.met.iter_mut().filter(used).fold(0, |all, met| all ^ graph.touch(met.hash)));
        for met in self.met.iter_mut().filter(used) {
            let key = self.children.land(met.land);
            met.state = match graph.find(key, met.hash) {
                Some(id) => {
                    graph.node(id).ruled_out().solved().map_or(State::Open(id), State::Solved)
                }
                None => table.cold_nimber(key).map_or(State::Unmet, State::Solved),
            };
        }
    }

    /// The place in `met` of a land of the children.
    #[inline(always)]
    fn meet(&mut self, land: u32) -> u32 {
        let Expander { children, met, index, .. } = self;
        let key = children.land(land);
        let hash = hash(key);
        let mut slot = hash as usize & (index.len() - 1);
        while let Some(other) = index[slot].checked_sub(1).map(|place| met[place as usize])
            && (other.hash != hash || children.land(other.land) != key)
        {
            slot = (slot + 1) & (index.len() - 1);
        }
        if index[slot] == 0 {
            let simple = (met.len() as u32, Nimber::ZERO);
            met.push(Met { hash, land, simple, state: State::Unused, listed: RuledOut::default() });
            index[slot] = met.len() as u32;
        }
        index[slot] - 1
    }

    /// Lists each distinct unsolved child, and gives the nimbers of the solved ones.
    fn link(&mut self) -> RuledOut {
        self.links.clear();
        self.pairs.clear();
        let (mut values, mut places) = (RuledOut::default(), self.places.iter().copied());
        for child in self.children.iter() {
            let (mut rest, mut open) = (Nimber::ZERO, SmallVec::<[u32; 8]>::new());
            for place in places.by_ref().take(child.len()) {
                let (place, heap) = self.met[place as usize].simple;
                rest = rest ^ heap;
                if let State::Solved(nimber) = self.met[place as usize].state {
                    rest = rest ^ nimber;
                } else if let Some(equal) = open.iter().position(|&other| other == place) {
                    open.swap_remove(equal);
                } else {
                    open.push(place);
                }
            }
            let link = |place: u32, last: bool| Link::new(Id(place), rest, last);
            let new = match open[..] {
                [] => {
                    values.0 |= RuledOut::only(rest).0;
                    false
                }
                [only] => {
                    let listed = &mut self.met[only as usize].listed;
                    !std::mem::replace(listed, RuledOut(listed.0 | RuledOut::only(rest).0))
                        .has(rest)
                }
                [one, two] => {
                    self.pairs.insert([link(one.min(two), false), link(one.max(two), true)])
                }
                _ => true,
            };
            if new {
                for (count, &place) in open.iter().enumerate() {
                    self.links.push(link(place, count + 1 == open.len()));
                    let state = &mut self.met[place as usize].state;
                    if *state == State::Unmet {
                        *state = State::Wanted;
                    }
                }
            }
        }
        values
    }

    fn add_nodes(&mut self, table: &Table, graph: &Graph, mut start: usize) {
        for met in self.met.iter_mut().filter(|met| met.state == State::Wanted) {
            let key = self.children.land(met.land);
            let Guess { loss, win } = table.game().guess(key);
            let chance = ((met.hash ^ self.seed).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 48) as i16;
            let scale = 1.0 + NOISE * f32::from(chance) / 32768.0;
            let guess = Guess { loss: loss.map(|number| number * scale), win };
            met.state = State::Open(graph.add(start, key, met.hash, RuledOut::default(), &guess));
            start += node::words(key.len());
        }
    }

    /// Puts ids into the links, and the hardest land of each child last.
    fn order_lands(&mut self, graph: &Graph) {
        for link in &mut self.links {
            if let State::Open(id) = self.met[link.land().0 as usize].state {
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
    let mut key = Vec::new();
    graph.read_key(id, &mut key);
    let land = table.game().write(&key);
    Err(match before.solved() {
        Some(nimber) => SearchError::Contradiction { land, nimber },
        None => SearchError::LargeNimber { land },
    })
}
