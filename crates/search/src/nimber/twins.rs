//! Looks up the twins of lands, sums up what they say, and guesses again when that changes.

use std::hint::black_box;

use super::graph::Graph;
use super::nimbers::hash;
use super::node::Id;
use super::table::Table;
use crate::game::{Children, Evidence, Nimber};

/// The twins of a land's children are asked again once their list is this many expansions old.
const STALE: u64 = 2000;

/// The twins of several lands. They are looked up together, so that their cache misses overlap.
#[derive(Default)]
pub struct Twins {
    keys: Children,
    twins: Vec<Twin>,
    evidence: Vec<Evidence>,
    key: Vec<u8>,
}

struct Twin {
    hash: u64,
    /// Its number among the keys, and that of its land.
    key: u32,
    land: u32,
    shift: Nimber,
}

impl Twins {
    pub fn clear(&mut self) {
        self.keys.clear();
        self.twins.clear();
        self.evidence.clear();
    }

    pub fn add(&mut self, table: &Table, land: &[u8]) {
        table.game().twins(land, &mut |twin, shift| {
            let (key, land) = (self.keys.land_count(), self.evidence.len() as u32);
            self.twins.push(Twin { hash: hash(twin), key, land, shift });
            self.keys.push_land(twin);
        });
        self.evidence.push(Evidence::default());
    }

    /// The evidence on each land that was added.
    pub fn look_up(&mut self, table: &Table, graph: &Graph) -> &[Evidence] {
        black_box(self.twins.iter().filter(|twin| table.known.may_have(twin.hash)).count());
        self.twins.retain(|twin| table.known.may_have(twin.hash));
        black_box(self.twins.iter().fold(0, |all, twin| all ^ graph.touch(twin.hash)));
        for twin in &self.twins {
            let ruled_out = table.ruled_out(graph, self.keys.land(twin.key), twin.hash);
            self.evidence[twin.land as usize].add(ruled_out.0, twin.shift);
        }
        &self.evidence
    }

    /// Guesses the children in a list again, if it is stale.
    #[inline]
    pub fn renew(&mut self, table: &Table, graph: &Graph, children: u32) {
        let now = table.date();
        if let Some(age) = graph.renew_list(children, now, STALE) {
            let is_taught = graph.guided_since > 0 && age + graph.guided_since >= now;
            self.guess_again(table, graph, children, is_taught);
        }
    }

    /// Guesses those children again whose twins say something new, and after a lesson those that were
    /// never searched.
    pub fn guess_again(&mut self, table: &Table, graph: &Graph, children: u32, is_taught: bool) {
        let lands = graph.links(children).map(|link| link.land());
        let ids: Vec<Id> =
            lands.filter(|&id| graph.node(id).ruled_out().solved().is_none()).collect();
        let mut key = std::mem::take(&mut self.key);
        self.clear();
        for &id in &ids {
            graph.read_key(id, &mut key);
            self.add(table, &key);
        }
        for (&id, twins) in ids.iter().zip(self.look_up(table, graph)) {
            let node = graph.node(id);
            if twins.verdict() != node.verdict() || is_taught && node.work() == 0 {
                graph.read_key(id, &mut key);
                node.guess_again(&graph.guess(&**table.game(), &key, twins), twins.verdict());
            }
        }
        self.key = key;
    }

    pub fn of_one(&mut self, table: &Table, graph: &Graph, land: &[u8]) -> Evidence {
        self.clear();
        self.add(table, land);
        self.look_up(table, graph)[0]
    }
}
