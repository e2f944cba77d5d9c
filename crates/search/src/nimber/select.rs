//! Scans the children of a couple: its proof numbers, and the child to search next.
//!
//! A couple is a loss if all its children are wins, so its loss number is the sum of their win
//! numbers. Its win number is the least of their loss numbers. Its children are the land's children
//! with the same heap, and the same land with each smaller heap.

use smallvec::SmallVec;

use super::couple::{LARGE_HEAP, ProofNumbers};
use super::graph::Graph;
use super::node::{HOPELESS, Id, LAST_HEAP, Node, RuledOut};
use crate::game::{Nimber, SearchParams};

/// Each other searcher below a child makes it look this much costlier.
const CROWDING: f32 = 2.0;
/// The hardest land of a sum is solved first after all, once it looks this many times easier.
const SWAP: f32 = 1.5;
/// Work adds no more than this to a loss number, so that an avoided land still looks costlier.
const MOST_WORK_PENALTY: f32 = 1e13;
/// With a large heap, the children of a land look this much costlier until its smaller nimbers are
/// ruled out.
const DELAY: f32 = 1e6;

const WON: ProofNumbers = ProofNumbers { loss: HOPELESS, win: 0.0 };

/// An unsettled child of a couple.
#[derive(Clone, Copy)]
pub struct Choice {
    /// The couple to search for it. For a sum with several unsolved lands, that is the likeliest
    /// nimber of one of the easier lands.
    pub land: Id,
    pub heap: Nimber,
    /// The numbers of the whole child.
    pub numbers: ProofNumbers,
    /// Where the child ends in the list. A smaller heap is not in the list.
    pub link: Option<u32>,
    /// For such a sum, the loss number of that couple alone.
    part: Option<f32>,
    /// What its loss number is multiplied by when children are compared.
    handicap: f32,
}

pub struct Scan {
    /// The nimbers of the children that are solved.
    pub values: RuledOut,
    pub numbers: ProofNumbers,
    /// `None` if every child is a win.
    pub best: Option<Choice>,
    params: SearchParams,
    /// The part of the loss number that comes from the work spent.
    work_penalty: f32,
    /// The sum and the largest of the children's win numbers.
    all_wins: f32,
    hardest_win: f32,
    best_rank: f32,
    second_rank: f32,
    /// Whether the smaller heaps come before the children.
    delays: bool,
}

impl Scan {
    #[inline(always)]
    fn delay(&self, choice: &Choice) -> f32 {
        if self.delays && choice.link.is_some() { DELAY } else { 1.0 }
    }

    #[inline(always)]
    fn consider(&mut self, choice: Choice) {
        self.all_wins += choice.numbers.win;
        self.hardest_win = self.hardest_win.max(choice.numbers.win);
        let loss = choice.numbers.loss * self.delay(&choice);
        self.numbers.win = self.numbers.win.min(loss);
        let rank = loss * choice.handicap;
        if rank < self.best_rank || self.best.is_none() {
            (self.second_rank, self.best_rank, self.best) = (self.best_rank, rank, Some(choice));
        } else {
            self.second_rank = self.second_rank.min(rank);
        }
    }

    /// Counts the expansions spent below the land into the loss number, unless no child has any hope of
    /// being a loss. The proof has then converged, and lacks only the easier lands of some sums.
    #[inline(always)]
    fn after(mut self, work: f32) -> Scan {
        if self.numbers.win >= HOPELESS {
            self.params.work_penalty = 0.0;
        }
        self.work_penalty = (self.params.work_penalty * work * work * work).min(MOST_WORK_PENALTY);
        self.numbers.loss = self.hardest_win
            + self.params.overlap * (self.all_wins - self.hardest_win)
            + self.work_penalty;
        self
    }

    /// About the work at which the loss number reaches a threshold, if the children stay as they are.
    pub fn most_work(&self, threshold: f32) -> f32 {
        let room = (threshold - self.numbers.loss + self.work_penalty).max(0.0);
        if self.params.work_penalty == 0.0 || room >= MOST_WORK_PENALTY {
            return f32::INFINITY;
        }
        // A cube root within 4%, by thirding the exponent. The library's may differ between systems.
        f32::from_bits((room / self.params.work_penalty).to_bits() / 3 + 0x2A51_37A0)
    }

    /// The numbers at which to come back from `choice`, given those for the couple itself.
    pub fn thresholds(&self, choice: &Choice, own: ProofNumbers) -> ProofNumbers {
        let loss = own.win.min(self.params.switch * self.second_rank / choice.handicap);
        let loss = loss / self.delay(choice);
        // The child's win number counts in part while another is harder, and then in full.
        let (overlap, others) = (self.params.overlap, self.all_wins - choice.numbers.win);
        let as_easier = choice.numbers.win + (own.loss - self.numbers.loss) / overlap;
        let win = as_easier.min(own.loss - self.work_penalty - overlap * others);
        match choice.part {
            None => ProofNumbers { loss, win },
            Some(part) => {
                let slack = (loss - choice.numbers.loss).min(win - choice.numbers.win);
                ProofNumbers { loss: part + slack / self.params.split, win: f32::INFINITY }
            }
        }
    }
}

#[inline(always)]
fn handicap(node: Node<'_>) -> f32 {
    1.0 + CROWDING * node.searchers() as f32
}

/// Calls `visit` with each unsettled child of a couple whose land has the list `children`, and
/// gives the nimbers of the land's solved children.
#[inline(always)]
pub fn choices(
    graph: &Graph,
    params: SearchParams,
    id: Id,
    heap: Nimber,
    children: u32,
    mut visit: impl FnMut(Choice),
) -> RuledOut {
    let mut values = RuledOut::default();
    let mut open = SmallVec::<[Id; 8]>::new();
    let mut solved = Nimber::ZERO;
    for (place, link) in (0..).zip(graph.links(children)) {
        let (mut land, mut node) = (link.land(), graph.node(link.land()));
        let mut ruled_out = node.ruled_out();
        if !link.is_last() {
            match ruled_out.solved() {
                Some(nimber) => solved = solved ^ nimber,
                None => open.push(land),
            }
            continue;
        }
        let mut rest = link.rest() ^ std::mem::take(&mut solved);
        if let Some(nimber) = ruled_out.solved() {
            rest = rest ^ nimber;
            let Some(hardest) = open.pop() else {
                values.0 |= RuledOut::only(rest).0;
                continue;
            };
            (land, node) = (hardest, graph.node(hardest));
            ruled_out = node.ruled_out();
        }
        let heap = heap ^ rest;
        if !open.is_empty() {
            if SWAP * likeliest(node).1 < likeliest(graph.node(open[0])).1 {
                node = graph.node(std::mem::replace(&mut open[0], land));
            }
            visit(Choice { link: Some(place), ..sum(graph, params, &open, node, heap) });
            open.clear();
        } else if !ruled_out.has(heap) {
            visit(Choice {
                land,
                heap,
                numbers: node.numbers(heap),
                link: Some(place),
                part: None,
                handicap: handicap(node),
            });
        }
    }
    let node = graph.node(id);
    let ruled_out = RuledOut(node.ruled_out().0 | values.0);
    for smaller in (0..heap.0).map(Nimber).filter(|&smaller| !ruled_out.has(smaller)) {
        // The numbers of large heaps are this couple's own, and must not feed themselves.
        let numbers = node.true_numbers(smaller.min(Nimber(LAST_HEAP - 1)));
        visit(Choice { land: id, heap: smaller, numbers, link: None, part: None, handicap: 1.0 });
    }
    values
}

/// `work` is what counts against the couple, in expansions.
#[inline(always)]
pub fn scan(
    graph: &Graph,
    params: SearchParams,
    id: Id,
    heap: Nimber,
    children: u32,
    work: f32,
) -> Scan {
    scan_by(graph, params, id, heap, children, work, |choice| Some(choice.handicap))
}

/// The same with other handicaps. A child that is given none is passed over.
#[inline(always)]
pub fn scan_by(
    graph: &Graph,
    params: SearchParams,
    id: Id,
    heap: Nimber,
    children: u32,
    work: f32,
    handicap: impl Fn(&Choice) -> Option<f32>,
) -> Scan {
    let mut scan = Scan {
        values: RuledOut::default(),
        numbers: ProofNumbers { loss: 0.0, win: HOPELESS },
        best: None,
        params,
        work_penalty: 0.0,
        all_wins: 0.0,
        hardest_win: 0.0,
        best_rank: f32::INFINITY,
        second_rank: f32::INFINITY,
        delays: heap >= LARGE_HEAP && graph.node(id).ruled_out().least_left() < heap,
    };
    scan.values = choices(graph, params, id, heap, children, |choice| {
        if let Some(handicap) = handicap(&choice) {
            scan.consider(Choice { handicap, ..choice });
        }
    });
    scan.after(work)
}

/// The nimbers that a land may still have, the first few, with the work to prove each.
fn candidates(node: Node<'_>) -> impl Iterator<Item = (Nimber, f32)> {
    let ruled_out = node.ruled_out();
    let least = ruled_out.least_left().0;
    let heaps = (least..=least | 3).map(Nimber);
    heaps.filter(move |&heap| !ruled_out.has(heap)).map(move |heap| (heap, node.numbers(heap).loss))
}

fn likeliest(node: Node<'_>) -> (Nimber, f32) {
    candidates(node)
        .min_by(|one, other| one.1.total_cmp(&other.1))
        .unwrap_or((Nimber::ZERO, HOPELESS))
}

/// A sum is settled by the nimbers of its easier lands and then one couple of its hardest.
fn sum(
    graph: &Graph,
    params: SearchParams,
    easier: &[Id],
    hardest: Node<'_>,
    mut heap: Nimber,
) -> Choice {
    let mut others = 0.0;
    for &land in &easier[1..] {
        let (nimber, cost) = likeliest(graph.node(land));
        (heap, others) = (heap ^ nimber, others + cost);
    }
    let (first, ruled_out) = (graph.node(easier[0]), hardest.ruled_out());
    let mut numbers = ProofNumbers { loss: HOPELESS, win: HOPELESS };
    for (nimber, cost) in candidates(first) {
        let last = if ruled_out.has(heap ^ nimber) { WON } else { hardest.numbers(heap ^ nimber) };
        numbers.loss = numbers.loss.min(params.split * (others + cost) + last.loss);
        numbers.win = numbers.win.min(params.split * (others + cost) + last.win);
    }
    let (heap, part) = likeliest(first);
    Choice {
        land: easier[0],
        heap,
        numbers,
        link: None,
        part: Some(part),
        handicap: handicap(first),
    }
}
