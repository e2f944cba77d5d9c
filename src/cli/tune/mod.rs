//! The steps that scripts/tune.py takes to make the Sprouts guide. They are built only with the
//! `tuning` feature, and are no part of the command line that stays stable.

mod lessons;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use clap::{Args, Subcommand};
use serde_json::json;

use super::{Done, Failure, Output};
use crate::games::sprouts::{Guide, GuidedSprouts, Trainer};
use crate::games::{Game, Nimber};
use crate::search::bench;
use crate::search::machine;
use crate::search::nimber::{Couple, Searcher, Table};

#[derive(Args)]
pub struct GuideFiles {
    /// The network's weights; an empty file for none
    #[arg(long)]
    weights: PathBuf,
    /// The exponents, as JSON
    #[arg(long)]
    blend: PathBuf,
}

#[derive(Subcommand)]
pub enum Command {
    /// Search positions on one table, and write what a guide can learn from it
    Collect {
        #[command(flatten)]
        guide: GuideFiles,
        #[command(flatten)]
        trial: TrialArguments,
        #[arg(long)]
        to: PathBuf,
    },
    /// Train a network on lessons
    Train {
        #[arg(required = true)]
        lessons: Vec<PathBuf>,
        #[arg(long, default_value_t = 2)]
        epochs: u16,
        /// How far a couple that was given up counts as a win
        #[arg(long, default_value_t = 0.3)]
        given_up: f32,
        #[arg(long)]
        to: PathBuf,
    },
    /// Search positions on one table, and print the work for each
    Try {
        #[command(flatten)]
        guide: GuideFiles,
        #[command(flatten)]
        trial: TrialArguments,
    },
}

#[derive(Args)]
pub struct TrialArguments {
    /// Spot counts to start from
    #[arg(long, value_delimiter = ',')]
    spots: Vec<u8>,
    /// Play up to this many random moves from each start
    #[arg(long, default_value_t = 0)]
    moves: u32,
    /// Give each position up after this many expansions
    #[arg(long, default_value_t = u64::MAX)]
    budget: u64,
    /// Skip the remaining positions after this many expansions in all
    #[arg(long, default_value_t = u64::MAX)]
    total: u64,
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

fn read(path: &Path) -> Result<Vec<u8>, Failure> {
    std::fs::read(path).map_err(|error| Failure::bad_input(format!("{}: {error}", path.display())))
}

fn write(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    std::fs::write(path, bytes)
        .map_err(|error| Failure::failed(format!("{}: {error}", path.display())))
}

fn search(
    guide: &GuideFiles,
    trial: &TrialArguments,
    output: &mut Output,
) -> Result<Arc<Table>, Failure> {
    let blend = String::from_utf8_lossy(&read(&guide.blend)?).into_owned();
    let guide = Guide::new(&read(&guide.weights)?, &blend).map_err(Failure::bad_input)?;
    let game: Arc<dyn Game> = Arc::new(GuidedSprouts(guide));
    let table = Arc::new(Table::new(Arc::clone(&game), machine::default_memory() / 2));
    let mut searcher = Searcher::new(Arc::clone(&table), trial.seed);
    let mut random = fastrand::Rng::with_seed(trial.seed);
    for &spots in &trial.spots {
        let land = bench::position(
            spots,
            if trial.moves == 0 { 0 } else { random.u32(1..=trial.moves) },
            &mut random,
        );
        let couple =
            Couple { land, heap: Nimber(u8::from(trial.moves > 0 && random.u8(..3) == 0)) };
        let budget = trial.budget.min(trial.total - searcher.expansions());
        let progress =
            searcher.search(&couple, budget, &AtomicBool::new(false)).map_err(Failure::failed)?;
        output.object(&json!({
            "position": game.write(&couple.land), "outcome": progress.outcome, "expansions": progress.expansions,
            "nimbers": table.stats().nimbers, "lands": table.stats().lands, "seconds": machine::cpu_time().as_secs_f64(),
        }))?;
        output.flush()?;
    }
    Ok(table)
}

impl Command {
    pub fn run(self, output: &mut Output) -> Result<Done, Failure> {
        match self {
            Command::Try { guide, trial } => drop(search(&guide, &trial, output)?),
            Command::Collect { guide, trial, to } => {
                write(&to, &lessons::encode(&search(&guide, &trial, output)?.lessons()))?;
            }
            Command::Train { lessons: paths, epochs, given_up, to } => {
                let mut all = Vec::new();
                for path in &paths {
                    all.extend(lessons::decode(&read(path)?).map_err(Failure::bad_input)?);
                }
                let mut random = fastrand::Rng::with_seed(0);
                let mut all = lessons::merge(all);
                random.shuffle(&mut all);
                let held_out = all.split_off(all.len() - all.len() / 50);
                let mut trainer = Trainer::new(&all, given_up, &mut random);
                for epoch in 0..epochs {
                    random.shuffle(&mut all);
                    let rates =
                        [epoch, epoch + 1].map(|epoch| 1.0 - f32::from(epoch) / f32::from(epochs));
                    let (seen, unseen) =
                        (trainer.learn(&all, rates), trainer.learn(&held_out, [0.0; 2]));
                    output.line(format_args!("trained {seen:.4?}, held out {unseen:.4?}"))?;
                    output.flush()?;
                }
                write(&to, &trainer.into_bytes())?;
            }
        }
        Ok(Done::Finished)
    }
}
