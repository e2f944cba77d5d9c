//! Shrinks a proof by simulated annealing.
//!
//! A trial takes one entry out, with all that only it needed, and meets the needs again without
//! it. The result stays if it is smaller, or by chance a little larger. Some trials may open new
//! nodes or search for new nimbers, so the graph grows around the proof as that moves.

use std::time::Instant;

use super::builder::{Builder, Terms};
use super::graph::{NeedId, NodeId};
use super::{Effort, ProveError, tune};

/// The work of an expansion, and of a look at a support, against that of generating a move.
const EXPANSION: f64 = 60.0;
const STEP: f64 = 0.01;

/// The entries of the smallest proof found for `goals`. `report` hears of its size now and then.
pub fn smallest(
    builder: &mut Builder,
    goals: &[NeedId],
    effort: Effort,
    room: u64,
    report: &dyn Fn(usize),
) -> Result<Vec<NodeId>, ProveError> {
    builder.grow();
    goals.iter().for_each(|&goal| builder.selection.demand(goal));
    builder.terms = Terms { explore: true, ..Terms::default() };
    let complete = builder.meet(goals, 0)?;
    debug_assert!(complete, "without a limit every need is met");
    builder.selection.commit(&builder.graph);
    let mut best = builder.selection.entries.clone();
    match anneal(builder, effort, room, &mut best, report) {
        // The best proof so far is whole.
        Ok(()) | Err(ProveError::Stopped | ProveError::Search(_)) => Ok(best),
        Err(error) => Err(error),
    }
}

/// The work done so far in trials, in opening nodes, and in searching.
fn work(builder: &Builder) -> [f64; 3] {
    let searching = builder.graph.facts.expansions() as f64 * EXPANSION;
    [builder.steps as f64 * STEP, builder.graph.moves as f64, searching]
}

fn anneal(
    builder: &mut Builder,
    effort: Effort,
    room: u64,
    best: &mut Vec<NodeId>,
    report: &dyn Fn(usize),
) -> Result<(), ProveError> {
    let (start, first) = (Instant::now(), work(builder));
    let first_size = best.len() as f64;
    let mut searched_at_last_era = 0.0;
    let (hot, cold, power, open, search, probe, noise, unban, cycles, refs) = (
        tune("HOT", 0.5),
        tune("COLD", 0.12),
        tune("POWER", 0.5),
        tune("OPEN", 1.0),
        tune("SEARCH", 1.0),
        tune("PROBE", 5.0),
        tune("NOISE", 0.7),
        tune("UNBAN", 0.15),
        tune("CYCLES", 1.0),
        tune("REFS", 6.0),
    );
    let mut shown = 0.0;
    for trial in 0u64.. {
        let now = work(builder);
        let [trying, opening, searching] = [0, 1, 2].map(|kind| now[kind] - first[kind]);
        let progress = match effort {
            Effort::Least => (trying + opening + searching) / (100.0 * first_size),
            Effort::Quick => (trying + opening + searching) / (tune("WORK", 1.0) as f64 * 1e6),
            Effort::Until(end) => start.elapsed().div_duration_f64(end.duration_since(start)),
        } as f32;
        if progress >= 1.0 || progress.is_nan() || best.is_empty() {
            break;
        }
        builder.graph.facts.check_stop()?;
        if trial % 1024 == 0 {
            report(best.len());
        }
        if progress > shown && tune("LOG", 0.0) > 0.0 {
            shown += 0.099;
            eprintln!(
                "{progress:.2} t={:.1} trial {trial} size {} best {} work {:.0} {:.0} {:.0} nodes {} open {} needs {} MB {}",
                start.elapsed().as_secs_f32(),
                builder.selection.entries.len(),
                best.len(),
                trying / 1e3,
                opening / 1e3,
                searching / 1e3,
                builder.graph.nodes.len(),
                builder.graph.nodes.iter().filter(|n| n.needs.is_some()).count(),
                builder.graph.needs.len(),
                builder.graph.bytes >> 20
            );
        }
        if searching > 1.2 * searched_at_last_era + 1e4 {
            searched_at_last_era = searching;
            builder.graph.era += 1;
        }
        let temperature = hot * (cold / hot).powf((progress * cycles).fract());
        let explore = opening <= open as f64 * trying && builder.graph.bytes < room;
        let probe = if explore && searching <= search as f64 * trying { probe } else { 0.0 };

        let Builder { graph, selection, chance, .. } = builder;
        let before = selection.entries.len();
        let node = loop {
            let node = selection.entries[chance.usize(..before)];
            // A much-used entry is dear to try, and rarely goes.
            let references = selection.references[node as usize] as f32;
            if chance.f32() * references * references < refs * refs {
                break node;
            }
        };
        let mut users = selection.users(graph, node).to_vec();
        chance.shuffle(&mut users);
        users.iter().for_each(|&need| selection.withdraw(graph, need));
        let gain = (before - selection.entries.len()) as f32;
        let slack = -temperature * gain.powf(power) * (1.0 - chance.f32()).ln();
        let banned = (gain < 3.0 || chance.f32() > unban).then_some(node);
        let limit = Some(before + slack as usize);
        builder.terms = Terms { limit, banned, explore, probe, noise };
        let met = builder.meet(&users, 0)?;
        builder.steps += 40 + 2 * builder.selection.changes() as u64;
        if !met {
            builder.selection.roll_back();
            continue;
        }
        builder.selection.commit(&builder.graph);
        if builder.selection.entries.len() < best.len() {
            best.clone_from(&builder.selection.entries);
        }
    }
    Ok(())
}
