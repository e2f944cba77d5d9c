//! Draws lessons for a guide from a table: which couples were lost, and what their proofs cost.
//!
//! Proofs overlap so much that their size says little about the work that one more will take. So the
//! cost of a solved land is shared out evenly among all the lands that lean on it.

use foldhash::HashMap;
use smallvec::SmallVec;

use super::Table;
use super::node::RuledOut;
use crate::games::lesson::{Cost, Lesson};
use crate::games::{Children, Game, Land, Nimber};

/// Solved lands, as places in the list of expanded lands.
type Solved = SmallVec<[u32; 2]>;

/// An expanded land.
struct Entry {
    land: Land,
    ruled_out: RuledOut,
    asked: u8,
    work: f32,
    /// For each nimber, the solved child that took the least work.
    replies: Vec<(Nimber, Solved)>,
    /// If it is solved: the solved lands that answer its children, and the number of children.
    supports: Vec<u32>,
    children: usize,
    /// The lands that lean on it.
    users: u32,
    /// Its children, and its share of the cost of its supports.
    cost: f32,
}

struct Teacher<'a> {
    game: &'a dyn Game,
    /// From the smallest up, so that a land comes after its children.
    entries: Vec<Entry>,
    places: HashMap<Land, u32>,
}

impl Teacher<'_> {
    fn entry(&self, place: u32) -> &Entry {
        &self.entries[place as usize]
    }

    fn work(&self, lands: &[u32]) -> f32 {
        lands.iter().map(|&place| self.entry(place).work).sum()
    }

    /// Finds the replies and supports of a land.
    fn study(&mut self, place: usize, children: &mut Children) {
        let (mut replies, mut supports, mut simple) =
            (Vec::<(Nimber, Solved)>::new(), Vec::new(), Vec::new());
        children.clear();
        self.game.moves(&self.entries[place].land, children);
        for child in children.iter() {
            let (mut rest, mut solved, mut open) =
                (Nimber::ZERO, Solved::new(), SmallVec::<[_; 2]>::new());
            for land in child {
                let heap = self.game.simplify(land, &mut simple);
                let found =
                    self.places.get(if heap.is_some() { &simple[..] } else { land }).copied();
                rest = rest ^ heap.unwrap_or_default();
                match found.and_then(|found| Some((found, self.entry(found).ruled_out.solved()?))) {
                    Some((found, nimber)) => {
                        rest = rest ^ nimber;
                        solved.push(found);
                    }
                    None => open.push(found),
                }
            }
            if open.is_empty() {
                match replies.iter_mut().find(|reply| reply.0 == rest) {
                    None => replies.push((rest, solved.clone())),
                    Some(reply) if self.work(&solved) < self.work(&reply.1) => {
                        reply.1.clone_from(&solved)
                    }
                    Some(_) => {}
                }
            }
            if let Some(nimber) = self.entries[place].ruled_out.solved() {
                supports.extend(solved);
                if let [Some(open)] = open[..] {
                    let reply =
                        self.entry(open).replies.iter().find(|reply| reply.0 == rest ^ nimber);
                    supports.extend(reply.into_iter().flat_map(|reply| &reply.1));
                }
            }
        }
        supports.sort_unstable();
        supports.dedup();
        supports.iter().for_each(|&support| self.entries[support as usize].users += 1);
        let entry = &mut self.entries[place];
        (entry.replies, entry.supports, entry.children) =
            (replies, supports, children.iter().len());
    }

    fn share(&self, lands: &[u32]) -> f32 {
        lands
            .iter()
            .map(|&place| self.entry(place).cost / self.entry(place).users.max(1) as f32)
            .sum()
    }

    fn cost(&self, won: bool, lands: &[u32]) -> Cost {
        let whole: f32 = lands.iter().map(|&place| self.entry(place).cost).sum();
        Cost::new(won, [whole, self.share(lands), self.work(lands)].map(|measure| measure + 1.0))
    }

    fn lesson(&self, place: u32) -> Lesson {
        let Entry { land, ruled_out, asked, replies, .. } = self.entry(place);
        let low = ruled_out.0 as u8 & 15;
        let mut lesson = Lesson {
            land: land.clone(),
            excluded: low & asked,
            given_up: asked & !low,
            costs: [None; 4],
        };
        for (heap, reply) in replies.iter().filter(|reply| reply.0.0 < 4) {
            lesson.costs[usize::from(heap.0)] = Some(self.cost(true, reply));
        }
        if let Some(Nimber(nimber)) = ruled_out.solved() {
            (lesson.excluded, lesson.given_up) = (31 ^ (1 << nimber.min(4)), 0);
            // With a larger heap, one way to win is to reduce the heap to the nimber.
            for heap in nimber..4 {
                lesson.costs[usize::from(heap)].get_or_insert(self.cost(heap > nimber, &[place]));
            }
        }
        lesson
    }
}

impl Table {
    /// A lesson on each land that was expanded and is still in the graph.
    pub fn lessons(&self) -> Vec<Lesson> {
        let (mut graph, mut key, mut entries) = (self.exclusive(), Vec::new(), Vec::new());
        let expanded = graph.nodes().filter(|(_, node)| node.work() > 0);
        for id in expanded.map(|(id, _)| id).collect::<Vec<_>>() {
            let node = graph.node(id);
            graph.read_key(id, &mut key);
            entries.push(Entry {
                land: key[..].into(),
                ruled_out: node.ruled_out(),
                asked: node.asked(),
                work: node.work() as f32,
                replies: Vec::new(),
                supports: Vec::new(),
                children: 0,
                users: 0,
                cost: 0.0,
            });
        }
        entries.sort_by_cached_key(|entry| self.game().size(&entry.land));
        let places =
            (0..).zip(&entries).map(|(place, entry)| (entry.land.clone(), place)).collect();
        let (mut teacher, mut children) =
            (Teacher { game: &**self.game(), entries, places }, Children::default());
        for place in 0..teacher.entries.len() {
            // A land with nothing ruled out has no solved child to look for.
            if teacher.entries[place].ruled_out != RuledOut::default() {
                teacher.study(place, &mut children);
            }
        }
        for place in 0..teacher.entries.len() {
            let entry = &teacher.entries[place];
            teacher.entries[place].cost = entry.children as f32 + teacher.share(&entry.supports);
        }
        (0..teacher.entries.len() as u32).map(|place| teacher.lesson(place)).collect()
    }
}
