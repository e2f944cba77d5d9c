//! Makes one bucket of a level, from the buckets of the level before that are one change away.

use std::io;

use multiversion::multiversion;

use super::engine::{Step, Task};
use super::layout::Layout;
use super::level::{Blocks, MOST_BLOCKS, Payload, key_of};
use super::rule::{Change, Rule};
use super::slots;
use super::table::Table;
use crate::games::peg::Pegs;
use crate::search::peg::Means;

/// What all threads know while they make a level.
pub struct Context<'a> {
    pub layout: &'a Layout,
    pub rule: &'a Rule,
    pub step: &'a Step<'a>,
    pub payload: Payload,
    pub table_bytes: usize,
    pub means: &'a Means,
}

/// One thread's working space.
#[derive(Default)]
pub struct Bench {
    table: Table,
    buffer: Vec<u64>,
    /// For each block of the piece at hand, the number of positions before it.
    starts: Vec<usize>,
    /// The blocks that allow the change at hand, with the slots that do.
    hits: Vec<(usize, u64)>,
    pub output: Vec<u64>,
    /// About the nanoseconds spent.
    pub work: u64,
}

pub enum Pulled {
    Whole,
    TooLarge,
    Stopped,
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt+lzcnt"))]
pub fn pull(context: &Context, bench: &mut Bench, task: Task) -> io::Result<Pulled> {
    let &Context { layout, rule, step, payload, .. } = context;
    let Bench { table, buffer, starts, hits, output, work } = bench;
    table.reset(layout, payload.width());
    hits.resize(MOST_BLOCKS, (0, 0));
    for effect in rule.effects.iter().filter(|e| (task.top ^ e.flip) & e.care == e.want) {
        let top = layout.tops[usize::from(task.top ^ effect.flip)];
        let symmetry = usize::from(top.symmetry);
        *work += 50;
        for piece in step.source.bucket(top.least) {
            let source = step.source.read(piece, buffer)?;
            starts.clear();
            if payload != Payload::Nothing {
                starts.extend(source.blocks.iter().scan(0, |before, block| {
                    Some(std::mem::replace(before, *before + block[2].count_ones() as usize))
                }));
            }
            for change in effect.changes.iter().map(|&change| &rule.changes[change]) {
                let origin = &rule.changes[change.origins[symmetry]];
                let count = select(layout, origin, source.blocks, hits);
                *work += (source.blocks.len() + 15 * count) as u64;
                let transfer =
                    Transfer { context, source: &source, starts, symmetry, origin, change };
                for &(block, mask) in &hits[..count] {
                    transfer.apply(table, task, block, mask);
                }
                if table.bytes() > context.table_bytes && table.entries.len() > 1 {
                    return Ok(Pulled::TooLarge);
                }
            }
            if context.means.is_stopped() {
                return Ok(Pulled::Stopped);
            }
        }
    }
    if let Some(within) = step.within {
        let mut masks = vec![0; table.entries.len()];
        for piece in within.bucket(task.top) {
            for block in within.read(piece, buffer)?.blocks {
                if let Ok(entry) = table.find(key_of(block)) {
                    masks[entry] = block[2];
                }
            }
        }
        table.entries.iter_mut().zip(masks).for_each(|(entry, mask)| entry.mask &= mask);
    }
    *work += table.entries.len() as u64 * (10 + 60 * step.sieves.len() as u64);
    table.write(layout, task.top, step.sieves, output);
    Ok(Pulled::Whole)
}

/// Lists the blocks that allow a change, without a branch to mispredict.
#[inline(always)]
fn select(
    layout: &Layout,
    change: &Change,
    blocks: &[[u64; 3]],
    hits: &mut [(usize, u64)],
) -> usize {
    let middle = layout.key_mask ^ layout.low_mask;
    let (care, want, mut count) = (change.care & middle, change.want & middle, 0);
    for (index, block) in blocks.iter().enumerate() {
        let key = key_of(block);
        let mask = block[2] & change.allowed[layout.group(key)];
        hits[count] = (index, mask);
        count += usize::from((key & care == want) & (mask != 0));
    }
    count
}

/// A change applied to the image of a piece. `origin` is the same change on the piece itself.
struct Transfer<'a> {
    context: &'a Context<'a>,
    source: &'a Blocks<'a>,
    starts: &'a [usize],
    symmetry: usize,
    origin: &'a Change,
    change: &'a Change,
}

impl Transfer<'_> {
    #[inline(always)]
    fn apply(&self, table: &mut Table, task: Task, index: usize, mask: u64) {
        let (layout, block) = (self.context.layout, &self.source.blocks[index]);
        let patterns = &layout.patterns[self.symmetry][layout.group(key_of(block))];
        let first = Pegs::from(patterns[mask.trailing_zeros() as usize % 64]);
        let key =
            layout.key((layout.middle(self.symmetry, key_of(block)) | first) ^ self.change.flip);
        if !task.covers(key) {
            return;
        }
        let entry = table.entry(layout, key);
        let flip = (self.change.flip & layout.low_mask) as u16;
        let target = |slot: usize| layout.slot(patterns[slot] ^ flip);
        if self.context.payload == Payload::Nothing {
            let unmoved = self.symmetry == 0 && flip == 0;
            let mask =
                if unmoved { mask } else { slots(mask).fold(0, |m, slot| m | 1 << target(slot)) };
            table.entries[entry].mask |= mask;
            return;
        }
        let (values, mut reached) = (&mut table.values[table.entries[entry].values..], 0);
        let (width, old_width) =
            (self.context.payload.width(), self.context.step.source.payload.width());
        let old = &self.source.values[self.starts[index] * old_width..];
        let pairs = slots(mask).map(|slot| {
            reached |= 1 << target(slot);
            ((block[2] & !(u64::MAX << slot)).count_ones() as usize, target(slot))
        });
        let (from, to) = (self.origin.from, self.change.to);
        match self.context.payload {
            Payload::Paths(1) => pairs.for_each(|(rank, slot)| values[slot] += old[rank]),
            Payload::Moves(1) => pairs.for_each(|(rank, slot)| {
                extend_moves(&mut values[slot..][..1], &old[rank..][..1], from, to);
            }),
            payload => pairs.for_each(|(rank, slot)| {
                let (value, old) =
                    (&mut values[slot * width..][..width], &old[rank * old_width..][..old_width]);
                match payload {
                    Payload::Moves(_) => extend_moves(value, old, from, to),
                    _ => add(value, old),
                }
            }),
        }
        table.entries[entry].mask |= reached;
    }
}

/// The level's width was chosen so that the sum fits.
#[inline(always)]
fn add(sum: &mut [u64], term: &[u64]) {
    let mut carry = 0;
    for (at, word) in sum.iter_mut().enumerate() {
        carry += u128::from(*word) + u128::from(term.get(at).copied().unwrap_or(0));
        (*word, carry) = (carry as u64, carry >> 64);
    }
}

/// Takes into `best` the ways to `old`, followed by a jump. Ways with more moves need no record:
/// they are no better than starting a new move.
#[inline(always)]
fn extend_moves(best: &mut [u64], old: &[u64], from: usize, to: usize) {
    let last = best.len() - 1;
    let goes_on = old[(from / 64).min(last)] >> (from % 64) & 1;
    let (rank, known) = ((old[last] >> 56) + goes_on - 1, best[last] >> 56);
    best.iter_mut().for_each(|word| *word = if rank > known { 0 } else { *word });
    best[last] |= rank.max(known) << 56;
    best[(to / 64).min(last)] |= u64::from(rank >= known) << (to % 64);
}
