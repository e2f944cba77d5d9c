//! Meets pending needs greedily, at the least cost in new entries that it can foresee.

use super::graph::{Graph, NeedId, NodeId};
use super::selection::{Choice, Selection};
use super::{ProveError, tune};

/// What one round of building may do.
#[derive(Clone, Copy, Default)]
pub struct Terms {
    /// Give up rather than pass this many entries. None: search for as long as it takes.
    pub limit: Option<usize>,
    pub banned: Option<NodeId>,
    /// Whether nodes may be opened.
    pub explore: bool,
    /// The expansions with which a need may search each candidate, per entry that may yet be added.
    pub probe: f32,
    /// How far costs are varied by chance.
    pub noise: f32,
}

pub struct Builder<'a> {
    pub graph: Graph<'a>,
    pub selection: Selection,
    pub chance: fastrand::Rng,
    pub terms: Terms,
    /// Supports looked at so far: the measure of work.
    pub steps: u64,
    /// For each node, how many pending needs it could help to meet.
    votes: Vec<u32>,
    pub k: [f32; 12],
}

impl<'a> Builder<'a> {
    pub fn new(graph: Graph<'a>, seed: u64) -> Builder<'a> {
        let (selection, terms, votes) = Default::default();
        let k = [
            tune("DISC", 0.6),
            tune("UNOPENED", 2.0),
            tune("VOTE", 1.0),
            tune("ORDER", 0.0),
            tune("DEEP", 0.3),
            tune("OPENS", 1.0),
            tune("OWN", 0.0),
            0.,
            0.,
            0.,
            0.,
            0.,
        ];
        Builder {
            graph,
            selection,
            chance: fastrand::Rng::with_seed(seed),
            terms,
            steps: 0,
            votes,
            k,
        }
    }

    pub fn grow(&mut self) {
        self.selection.grow(&self.graph);
        self.votes.resize(self.graph.nodes.len(), 0);
    }

    /// Meets the pending ones of `needs`, and all needs that this brings in. False if it gave up.
    pub fn meet(&mut self, needs: &[NeedId], depth: u32) -> Result<bool, ProveError> {
        let mut costly = Vec::new();
        for &need in needs {
            if self.selection.is_pending(need) && !self.meet_for_free(need) {
                if self.terms.limit.is_some_and(|limit| self.selection.entries.len() >= limit) {
                    return Ok(false);
                }
                costly.push((self.cost(need), need));
            }
        }
        // What a hard need brings in often meets the easy ones.
        costly.sort_by(|one, other| other.0.total_cmp(&one.0));
        let ballots: Vec<Vec<NodeId>> = costly.iter().map(|&(_, need)| self.vote(need)).collect();
        let mut met = true;
        for ((_, need), ballot) in costly.into_iter().zip(ballots) {
            ballot.into_iter().for_each(|node| self.votes[node as usize] -= 1);
            if met && self.selection.is_pending(need) && !self.meet_for_free(need) {
                met = self.meet_at_a_cost(need, depth)?;
            }
        }
        Ok(met)
    }

    fn vote(&mut self, need: NeedId) -> Vec<NodeId> {
        let named = self.graph.needs[need as usize].supports.iter().flatten().copied();
        let mut ballot: Vec<NodeId> = named.filter(|&node| !self.selection.has(node)).collect();
        ballot.sort_unstable();
        ballot.dedup();
        ballot.iter().for_each(|&node| self.votes[node as usize] += 1);
        ballot
    }

    /// Chooses a support that is in the proof already. Much-used entries come first, so that the
    /// others can leave.
    fn meet_for_free(&mut self, need: NeedId) -> bool {
        let mut best = (0.0, 0);
        let supports = &self.graph.needs[need as usize].supports;
        self.steps += supports.len() as u64;
        for (choice, support) in supports.iter().enumerate() {
            let least = support.iter().map(|&node| self.selection.references[node as usize]).min();
            if least != Some(0) {
                let score = least.unwrap_or(u32::MAX) as f32 * (1.0 + self.chance.f32());
                if score > best.0 {
                    best = (score, choice);
                }
            }
        }
        if best.0 > 0.0 {
            self.selection.choose(&self.graph, need, best.1 as Choice);
        }
        best.0 > 0.0
    }

    fn meet_at_a_cost(&mut self, need: NeedId, depth: u32) -> Result<bool, ProveError> {
        self.graph.facts.check_stop()?;
        let before = self.selection.entries.len();
        let room = self.terms.limit.map_or(usize::MAX, |limit| limit.saturating_sub(before));
        if room == 0 {
            return Ok(false);
        }
        self.graph.refresh(need);
        let lacking = self.graph.needs[need as usize].supports.is_empty();
        if lacking && self.terms.limit.is_none() {
            self.graph.close_gap(need)?;
        } else if self.terms.probe > 0.0 {
            let budget = self.terms.probe * room as f32 * self.k[4].powi(depth as i32);
            self.graph.probe(need, budget as u64 + 2)?;
        }
        self.grow();
        if self.meet_for_free(need) {
            return Ok(true);
        }
        if self.terms.explore {
            for _ in 0..self.k[5] as usize {
                self.open_a_support(need);
            }
        }
        let Some(choice) = self.cheapest(need) else { return Ok(false) };
        let mut new = self.graph.needs[need as usize].supports[choice as usize].clone();
        new.retain(|node| !self.selection.has(*node));
        if new.len() > room {
            return Ok(false);
        }
        self.selection.choose(&self.graph, need, choice);
        for node in new {
            let before = self.selection.entries.len();
            let needs = self.graph.nodes[node as usize].needs.clone().unwrap_or_default();
            let met = self.meet(&needs, depth + 1)?;
            let added = (self.selection.entries.len() - before + 1) as f32;
            let weight = &mut self.selection.weights[node as usize];
            *weight = if met { added } else { weight.max(added + 1.0) };
            if !met {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Opens the nodes of the most promising support that has unopened ones.
    fn open_a_support(&mut self, need: NeedId) {
        let mut best = (f32::INFINITY, None);
        for support in &self.graph.needs[need as usize].supports {
            let node = |&id: &NodeId| (&self.graph.nodes[id as usize], self.votes[id as usize]);
            let new = support.iter().filter(|&&id| !self.selection.has(id)).map(node);
            let allowed = self.terms.banned.is_none_or(|banned| !support.contains(&banned));
            if allowed && new.clone().any(|(node, _)| node.needs.is_none()) {
                let cost: f32 = new.map(|(node, votes)| node.difficulty / (1 + votes) as f32).sum();
                if cost < best.0 || best.1.is_none() {
                    best = (cost, Some(support.clone()));
                }
            }
        }
        best.1.into_iter().flatten().for_each(|node| self.graph.open(node));
        self.grow();
    }

    /// The opened support that looks cheapest, with a node's cost shared among its voters.
    fn cheapest(&mut self, need: NeedId) -> Option<Choice> {
        let mut best: Option<(f32, Choice)> = None;
        for choice in 0..self.graph.needs[need as usize].supports.len() {
            let mut new = self.graph.needs[need as usize].supports[choice].clone();
            new.retain(|node| !self.selection.has(*node));
            let usable = |&node: &NodeId| {
                Some(node) != self.terms.banned && self.graph.nodes[node as usize].needs.is_some()
            };
            if new.iter().all(usable) {
                let share = |&node: &NodeId| {
                    self.foresee(node) / ((1 + self.votes[node as usize]) as f32).powf(self.k[2])
                };
                let cost: f32 = new.iter().map(share).sum();
                let cost = cost * (self.terms.noise * self.chance.f32()).exp();
                if cost.is_finite() && best.is_none_or(|best| cost < best.0) {
                    best = Some((cost, choice as Choice));
                }
            }
        }
        best.map(|best| best.1)
    }

    /// The entries that a node would bring in, judged one level down.
    fn foresee(&mut self, node: NodeId) -> f32 {
        let (mut below, mut index) = (0.0, 0);
        while let Some(&need) =
            self.graph.nodes[node as usize].needs.as_ref().and_then(|it| it.get(index))
        {
            index += 1;
            if !self.selection.is_met(need) {
                below += self.cost(need);
            }
        }
        self.steps += index as u64;
        let foreseen = 1.0 + self.k[0] * below;
        let weight = &mut self.selection.weights[node as usize];
        if *weight == 0.0 && foreseen.is_finite() {
            *weight = foreseen;
        }
        foreseen
    }

    /// The entries that a need would bring in, judged by the weights of its supports.
    fn cost(&mut self, need: NeedId) -> f32 {
        let least = self.least_weight(need);
        if least == 0.0 || !self.graph.refresh(need) {
            return least;
        }
        self.grow();
        self.least_weight(need)
    }

    fn least_weight(&mut self, need: NeedId) -> f32 {
        let unopened = if self.terms.explore { self.k[1] } else { f32::INFINITY };
        let weight = |&node: &NodeId| match self.selection.weights[node as usize] {
            _ if self.selection.has(node) => 0.0,
            _ if Some(node) == self.terms.banned => f32::INFINITY,
            0.0 if self.graph.nodes[node as usize].needs.is_none() => unopened,
            weight => weight.max(1.0),
        };
        let supports = &self.graph.needs[need as usize].supports;
        self.steps += supports.len() as u64;
        let searchable = self.terms.limit.is_none() || self.terms.probe > 0.0;
        let mut least =
            if supports.is_empty() && searchable { 4.0 * unopened } else { f32::INFINITY };
        for support in supports {
            least = least.min(support.iter().map(weight).sum());
            if least == 0.0 {
                break;
            }
        }
        least
    }
}
