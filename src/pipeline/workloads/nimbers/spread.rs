//! Spreads the nimber search over processes: the coordinator lends out couples from the top of its
//! tree, and workers send back nimbers and outlines, all in notation.

use std::collections::HashMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::engine::one_land;
use super::steering::is_limit;
use super::{Answer, Ask};
use crate::games::{Nimber, Outcome};
use crate::pipeline::RunError;
use crate::pipeline::job::quote;
use crate::pipeline::spread::{Crew, Divider, Share, Spread};
use crate::pipeline::transport::{Reply, Unit};
use crate::search::nimber::split::{self, Sketch, Split, Splitter};
use crate::search::nimber::{Couple, Hint, MOST_NIMBER, ProofNumbers, Table};
use crate::store::{Frame, HintRecord, Kind, NimberRecord, codec};

/// An outline is cut off at this many bytes.
const OUTLINE_BYTES: usize = 96 << 10;

#[derive(Serialize, Deserialize)]
struct SketchRecord<'a> {
    #[serde(borrow)]
    hint: HintRecord<'a>,
    ruled_out: u64,
}

pub struct NimberSpread(pub Arc<Table>);

fn couple(table: &Table, land: &str, heap: Nimber) -> Result<Couple, RunError> {
    let not_a_land = || RunError::Failed(format!("{} is not one land", quote(land)));
    Ok(Couple { land: one_land(table, land).ok_or_else(not_a_land)?, heap })
}

impl Spread for NimberSpread {
    fn sift(&self, frame: &Frame) -> Result<(Frame, u64), RunError> {
        let mut new = Frame { kind: Kind::NIMBERS, count: 0, payload: Vec::new() };
        let mut unread = u64::from(frame.count);
        for record in frame.records::<NimberRecord>().flatten().filter(|_| frame.kind == new.kind) {
            let land = one_land(&self.0, record.land).filter(|_| record.nimber <= MOST_NIMBER.0);
            let Some(land) = land else { continue };
            unread -= 1;
            if self.0.learn(&land, Nimber(record.nimber))? {
                codec::append(&record, &mut new.payload);
                new.count += 1;
            }
        }
        Ok((new, unread))
    }

    fn fullness(&self) -> f64 {
        self.0.stats().nimber_bytes as f64 / self.0.memory() as f64
    }

    fn outline(&self, unit: &Unit) -> Vec<u8> {
        let (table, mut bytes) = (&self.0, Vec::new());
        let Ok(Ask::Couple { land, heap }) = codec::decode(&unit.question) else { return bytes };
        let Ok(root) = couple(table, land, heap) else { return bytes };
        for Sketch { hint, ruled_out } in table.outline(&root, unit.budget) {
            let Hint { couple, numbers: ProofNumbers { loss, win }, work } = hint;
            let (land, before) = (&table.game().write(&couple.land), bytes.len());
            let hint = HintRecord { land, heap: couple.heap.0, loss, win, work };
            codec::append(&SketchRecord { hint, ruled_out }, &mut bytes);
            if bytes.len() > OUTLINE_BYTES {
                bytes.truncate(before);
                break;
            }
        }
        bytes
    }

    fn divider(&self, seed: u64) -> Box<dyn Divider> {
        let (table, splitter) = (self.0.clone(), Splitter::new(self.0.clone(), seed));
        Box::new(NimberDivider { table, splitter, loans: HashMap::new(), counted: 0 })
    }
}

struct NimberDivider {
    table: Arc<Table>,
    splitter: Splitter,
    /// By unit: the couple asked, and the one lent.
    loans: HashMap<u64, (Couple, Couple)>,
    counted: u64,
}

impl NimberDivider {
    fn answer(&self, root: &Couple, outcome: Outcome) -> Vec<u8> {
        codec::encode(&match outcome {
            Outcome::Loss => Answer::Nimber(root.heap),
            Outcome::Win => self.table.nimber(&root.land).map_or(Answer::Win, Answer::Nimber),
        })
    }
}

impl Divider for NimberDivider {
    fn divide(&mut self, unit: &Unit, crew: &Crew) -> Result<Share, RunError> {
        let Ask::Couple { land, heap } = codec::decode(&unit.question)? else {
            return Ok(Share::Here);
        };
        let root = couple(&self.table, land, heap)?;
        let budget = split::budget(self.table.work(&root.land), crew.threads);
        let budget = budget.min(*crew.budgets.end()).max(*crew.budgets.start());
        let split = self.splitter.split(&root, budget, unit.id);
        if unit.course.optional && split.as_ref().is_err_and(is_limit) {
            return Ok(Share::Answered(Vec::new()));
        }
        Ok(match split? {
            Split::Settled(outcome) => Share::Answered(self.answer(&root, outcome)),
            Split::Busy => Share::Busy,
            Split::Again => Share::Again,
            Split::Leaf(leaf) => {
                let land = &self.table.game().write(&leaf.land);
                let question = codec::encode(&Ask::Couple { land, heap: leaf.heap });
                self.loans.insert(unit.id, (root, leaf));
                Share::Part(Unit { question, budget, ..unit.clone() })
            }
        })
    }

    fn take_back(&mut self, reply: &Reply, mut bytes: &[u8]) -> Result<Option<Vec<u8>>, RunError> {
        let Some((root, leaf)) = self.loans.remove(&reply.id) else { return Ok(None) };
        if reply.answer == Ok(Some(Vec::new())) {
            // A focus has met a limit, and opening its leaf meets it again.
            let _ = self.splitter.take_back(reply.id, reply.expansions, &[]);
            return Ok(Some(Vec::new()));
        }
        let mut outline = Vec::new();
        while !bytes.is_empty() {
            let SketchRecord { hint, ruled_out } = codec::take(&mut bytes)?;
            let HintRecord { land, heap, loss, win, work } = hint;
            let couple = couple(&self.table, land, Nimber(heap))?;
            let hint = Hint { couple, numbers: ProofNumbers { loss, win }, work };
            outline.push(Sketch { hint, ruled_out });
        }
        match reply.answer.iter().flatten().next().map(|bytes| codec::decode(bytes)).transpose()? {
            Some(Answer::Nimber(nimber)) => _ = self.table.record(&leaf.land, nimber)?,
            Some(Answer::Win) => outline.push(Sketch::won(leaf)),
            Some(Answer::Move(_)) => return Err(RunError::failed("an answer fits no question")),
            None => {}
        }
        let outcome = self.splitter.take_back(reply.id, reply.expansions, &outline)?;
        Ok(outcome.map(|outcome| self.answer(&root, outcome)))
    }

    fn name(&self, id: u64) -> Option<String> {
        let (_, Couple { land, heap }) = self.loans.get(&id)?;
        Some(format!("{} with heap {}", self.table.game().write(land), heap.0))
    }

    fn take_expansions(&mut self) -> u64 {
        let all = self.splitter.expansions();
        all - std::mem::replace(&mut self.counted, all)
    }
}
