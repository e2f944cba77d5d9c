//! Collects the lines of a certificate, from the targets down to the smallest lands.
//!
//! Entries are taken by size, the largest first, in batches. The threads list what the entries of a
//! batch need and answer each distinct question, while the builder itself stays as it is. So there
//! are no locks, and a table without gaps gives the same entries on any number of threads.

use std::ops::ControlFlow::{Break, Continue};
use std::path::Path;

use rayon::prelude::*;

use super::bridge::{Bridge, Term};
use super::guesses::{Guesses, Outline};
use super::spool::Spool;
use super::values::Values;
use super::waiting::Waiting;
use crate::{Goal, Progress, ProveError, Request};
use sprig_check::Nimber;
use sprig_check::certificate::theory::{Sum, Theory};
use sprig_check::index::{Index, Indexed};
use sprig_search::game::History;

/// The most entries of a batch, and the memory that is set aside for each.
const MOST_BATCH: usize = 1 << 10;
const BATCH_BYTES: usize = 512 << 10;
/// The questions of a batch are answered so many at a time.
/// Later ones gain from the entries and the history of earlier ones.
const QUESTIONS_AT_ONCE: usize = 256;
/// What a term takes while it waits for an answer.
const TERM_BYTES: usize = 300;
/// A line in a list that grows, beside its text.
const LINE_BYTES: usize = 96;
/// A block ends at this size, or at this share of the memory. The checker holds the replies of one
/// block at a time, so this bounds its memory too.
const MOST_BLOCK_BYTES: usize = 96 << 20;
const BLOCK_SHARE: usize = 6;
/// The rank of the first claim among the lines. Those of the others are sizes.
const CLAIMS: usize = usize::MAX / 2;

/// The lines between one `forget` and the next.
#[derive(Default)]
struct Block {
    /// Each with its rank. A line leans on lines of a lower rank only.
    lines: Vec<(usize, String)>,
    replies: Index,
    bytes: usize,
}

/// What a line needs to be shown of a term and a value.
#[derive(Clone, Copy, PartialEq)]
pub enum Ask {
    /// The term does not have the value.
    Differs,
    /// A child of the term has the value.
    Reaches,
}

/// What one line needs of smaller terms.
struct Needs<T> {
    entries: Vec<(T, Nimber)>,
    questions: Vec<(Ask, T, Nimber)>,
    /// The questions by their terms, to keep each once.
    asked: Index,
}

pub struct Builder<'a, B> {
    pub request: &'a Request<'a>,
    pub values: Values<'a, B>,
    pub guesses: Guesses,
    pub history: History,
    waiting: Waiting,
    block: Block,
    spool: &'a mut Spool,
    entries: u64,
    memory: usize,
}

impl<'a, B: Bridge> Builder<'a, B> {
    pub fn new(
        request: &'a Request,
        values: Values<'a, B>,
        spool: &'a mut Spool,
        scratch: &Path,
        memory: u64,
    ) -> Result<Builder<'a, B>, ProveError> {
        let memory = usize::try_from(memory).unwrap_or(usize::MAX);
        let guesses = Guesses::of_table(request, values.bridge, memory)?;
        let (waiting, (history, block, entries)) = (Waiting::new(scratch)?, Default::default());
        Ok(Builder { request, values, guesses, history, waiting, block, spool, entries, memory })
    }

    /// Writes all lines but the header and the lemmas, and gives the number of entries.
    pub fn prove_targets(mut self) -> Result<u64, ProveError> {
        let (request, theory) = (self.request, self.values.bridge.theory());
        let batch = (self.memory / BATCH_BYTES).clamp(1, MOST_BATCH);
        for (number, targets) in request.targets.chunks(batch).enumerate().rev() {
            let texts = targets.iter().map(|(target, _)| request.for_checker(target));
            let texts: Vec<String> = texts.collect::<Result<_, _>>()?;
            let needs = texts.par_iter().zip(targets).map(|(text, (_, goal))| {
                self.needs_of_claim(theory.sum(text).map_err(ProveError::Foreign)?, *goal)
            });
            self.meet(needs.collect(), &|at| ProveError::FalseTarget(targets[at].0.clone()))?;
            for ((text, (_, goal)), rank) in
                texts.iter().zip(targets).zip(CLAIMS + number * batch..)
            {
                self.add_line(
                    rank,
                    match goal {
                        Goal::Win => format!("claim {text} wins"),
                        Goal::Nimber(value) => format!("claim {text} is {value}"),
                    },
                );
            }
            self.end_batch(0)?;
        }
        while let Some((size, all)) = self.waiting.take_largest()? {
            self.guesses.forget_above(size);
            let mut lines: Vec<&str> = all.lines().collect();
            // Similar lands share their children, so they should share a block.
            lines.par_sort_unstable();
            let bytes = all.len() + size_of_val(&lines[..]);
            for entries in lines.chunks(batch) {
                let stated = entries.iter().map(|line| statement(line));
                let stated: Vec<(&str, Nimber)> = stated.collect::<Result<_, _>>()?;
                let needs = stated.par_iter().map(|(text, value)| {
                    self.needs_of_entry(&theory.term(text).map_err(ProveError::Foreign)?, *value)
                });
                self.meet(needs.collect(), &|at| ProveError::FalseFact(stated[at].0.into()))?;
                entries.iter().for_each(|line| self.add_line(size, line.to_string()));
                self.entries += entries.len() as u64;
                self.end_batch(bytes)?;
            }
        }
        self.end_block().map(|()| self.entries)
    }

    /// None if the goal is false.
    fn needs_of_claim(
        &self,
        sum: Sum<Term<B>>,
        goal: Goal,
    ) -> Result<Option<Needs<Term<B>>>, ProveError> {
        let mut needs =
            Needs { entries: Vec::new(), questions: Vec::new(), asked: Index::default() };
        let holds = match goal {
            Goal::Win => self.differs(sum, 0, &mut needs)? != Some(0),
            Goal::Nimber(value) => self.add_all(self.without_entries(sum), &mut needs)? == value.0,
        };
        Ok(holds.then_some(needs))
    }

    /// None if a child has that value too.
    fn needs_of_entry(
        &self,
        term: &Term<B>,
        value: Nimber,
    ) -> Result<Option<Needs<Term<B>>>, ProveError> {
        let mut needs =
            Needs { entries: Vec::new(), questions: Vec::new(), asked: Index::default() };
        let theory = self.values.bridge.theory();
        if value == 0 && theory.is_plain_loss(term) {
            return Ok(Some(needs));
        }
        let (mut reached, mut went_on) = ([false; 256], Ok(()));
        theory.moves(term, 0, &mut |child| {
            went_on = self.differs(child, value, &mut needs).and_then(|found| {
                found.inspect(|&found| reached[usize::from(found)] = true);
                self.hold(needs.entries.len() + needs.questions.len())
            });
            if went_on.is_ok() { Continue(()) } else { Break(()) }
        });
        let unreached = (0..value).filter(|&lower| !reached[usize::from(lower)]);
        needs.questions.extend(unreached.map(|lower| (Ask::Reaches, term.clone(), lower)));
        went_on.map(|()| (!reached[usize::from(value)]).then_some(needs))
    }

    /// Notes what shows that a sum does not have that value. Gives its value if that is known.
    fn differs(
        &self,
        sum: Sum<Term<B>>,
        value: Nimber,
        needs: &mut Needs<Term<B>>,
    ) -> Result<Option<Nimber>, ProveError> {
        let mut sum = self.without_entries(sum);
        // A reply spares one term its entry: one that the table lacks, or else the largest. The
        // guesses must not choose it, since the nimber of a wrong one may be out of all reach.
        sum.terms.sort_by_key(|term| self.values.bridge.scout().size(term));
        let values = self.values.all_but_one(&sum.terms)?;
        let (mut needed, mut spared) = (value ^ sum.heap, None);
        for (term, own) in sum.terms.into_iter().zip(values) {
            match own {
                Some(own) => {
                    needed ^= own;
                    needs.entries.push((term, own));
                }
                None => spared = Some(term),
            }
        }
        let Some(term) = spared else { return Ok(Some(sum.heap)) };
        let sketch = term.sketch();
        if !has(&self.block.replies, &term, sketch, needed)
            && !has(&needs.asked, &term, sketch, needed)
        {
            needs.asked.insert(&term, needed.into());
            needs.questions.push((Ask::Differs, term, needed));
        }
        Ok(None)
    }

    /// Notes that each term must be an entry, and gives the value of the sum.
    fn add_all(&self, sum: Sum<Term<B>>, needs: &mut Needs<Term<B>>) -> Result<Nimber, ProveError> {
        sum.terms.into_iter().try_fold(sum.heap, |sum, term| {
            let value = self.values.solve(&term)?;
            needs.entries.push((term, value));
            Ok(sum ^ value)
        })
    }

    /// Answers the questions of a batch, and takes in the new entries and replies. `blame` gives the
    /// error for the line at that place, if it turns out false.
    fn meet(
        &mut self,
        batch: Vec<Result<Option<Needs<Term<B>>>, ProveError>>,
        blame: &dyn Fn(usize) -> ProveError,
    ) -> Result<(), ProveError> {
        let mut questions = Vec::new();
        for (at, needs) in batch.into_iter().enumerate() {
            let needs = needs?.ok_or_else(|| blame(at))?;
            needs.entries.iter().try_for_each(|(term, value)| self.add_entry(term, *value))?;
            for (ask, term, value) in needs.questions {
                if ask == Ask::Differs {
                    if has(&self.block.replies, &term, term.sketch(), value) {
                        continue;
                    }
                    self.block.bytes += self.block.replies.insert(&term, value.into());
                }
                questions.push((at, ask, term, value));
            }
        }
        let theory = self.values.bridge.theory();
        for questions in questions.chunks(QUESTIONS_AT_ONCE) {
            let answers = questions.par_iter().map(|&(at, ask, ref term, value)| {
                let Some(answer) = self.answer(ask, term, value)? else { return Ok(Err(at)) };
                let line = |number| {
                    (theory.size(term), format!("{} not {value} move {number}", theory.write(term)))
                };
                Ok(Ok((answer.number.filter(|_| ask == Ask::Differs).map(line), answer)))
            });
            for answer in answers.collect::<Result<Vec<_>, ProveError>>()? {
                let (line, answer) = answer.map_err(blame)?;
                line.into_iter().for_each(|(size, line)| self.add_line(size, line));
                answer.entries.iter().try_for_each(|(term, value)| self.add_entry(term, *value))?;
                answer.success.inspect(|success| self.history.reward(success));
            }
        }
        Ok(())
    }

    /// The sum with the values of its entries moved into the heap.
    pub fn without_entries(&self, Sum { mut terms, mut heap }: Sum<Term<B>>) -> Sum<Term<B>> {
        terms.retain(|term| self.entry(term).inspect(|value| heap ^= value).is_none());
        Sum { terms, heap }
    }

    fn entry(&self, term: &Term<B>) -> Option<Nimber> {
        let sketch = term.sketch();
        self.guesses.get(sketch).filter(|guess| guess.is_entry)?;
        self.waiting.value(self.values.bridge.scout().size(term), term, sketch)
    }

    fn add_entry(&mut self, term: &Term<B>, value: Nimber) -> Result<(), ProveError> {
        if self.entry(term).is_none() {
            let theory = self.values.bridge.theory();
            let line = format!("{} is {value}", theory.write(term));
            self.waiting.add(theory.size(term), term, value, &line)?;
            self.guesses.add(Outline::of(self.values.bridge, term), value, true);
        }
        Ok(())
    }

    fn add_line(&mut self, rank: usize, line: String) {
        self.block.bytes += LINE_BYTES + line.capacity();
        self.block.lines.push((rank, line));
    }

    /// Fails if one thread may not hold that many terms, or if it is time to stop.
    pub fn hold(&self, terms: usize) -> Result<(), ProveError> {
        if terms * TERM_BYTES > self.memory / 8 {
            Err(ProveError::Full)
        } else {
            self.request.go_on()
        }
    }

    /// `in_hand` are the bytes of the level that is being proved.
    fn end_batch(&mut self, in_hand: usize) -> Result<(), ProveError> {
        let kept =
            in_hand + self.waiting.bytes() + self.guesses.bytes() + self.values.bridge.bytes();
        // The last quarter is for the needs of a batch.
        let free = (self.memory / 4 * 3).checked_sub(kept).ok_or(ProveError::Full)?;
        if self.block.bytes > MOST_BLOCK_BYTES.min(self.memory / BLOCK_SHARE).min(free) {
            self.end_block()?;
        }
        (self.request.report)(Progress::Building(self.entries));
        self.request.go_on()
    }

    fn end_block(&mut self) -> Result<(), ProveError> {
        let mut lines = std::mem::take(&mut self.block).lines;
        lines.par_sort_unstable();
        let last = if self.spool.is_empty() { "end" } else { "forget" };
        let lines: Vec<String> =
            lines.into_iter().map(|(_, line)| line).chain([last.into()]).collect();
        Ok(self.spool.prepend(&lines)?)
    }
}

/// The term and the value of an entry's line.
fn statement(line: &str) -> Result<(&str, Nimber), ProveError> {
    let parts =
        line.rsplit_once(" is ").and_then(|(text, value)| Some((text, value.parse().ok()?)));
    parts.ok_or_else(|| ProveError::Foreign(line.into()))
}

fn has(index: &Index, term: &impl Indexed, sketch: u64, value: Nimber) -> bool {
    index.find(term, sketch, index.now(), |it| it == u32::from(value)).is_some()
}
