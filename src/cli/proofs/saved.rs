//! A run folder as a source of nimbers. It is only read, so the run may be live.

use std::path::Path;
use std::sync::Arc;

use crate::cli::Failure;
use crate::cli::output::note;
use crate::games::Nimber;
use crate::pipeline::Results;
use crate::pipeline::workloads::nimbers::Nimbers;
use crate::proof::prove::Goal;
use crate::search::nimber::Table;
use crate::store::{Kind, NimberRecord, SavedRun};

pub struct Saved {
    pub results: Results,
    pub nimbers: Nimbers,
    run: SavedRun,
}

impl Saved {
    pub fn open(folder: &Path) -> Result<Saved, Failure> {
        let (job, results, run) = Results::open(folder)?;
        run.warnings.iter().for_each(|warning| note(format_args!("warning: {warning}")));
        let nimbers = Nimbers {
            game: Arc::new(crate::games::sprouts::Sprouts),
            exact: job.spec.flag("nimber")?,
        };
        Ok(Saved { results, nimbers, run })
    }

    /// What the run found for a target, as far as its job asked.
    pub fn goal(&self, target: &str) -> Option<Goal> {
        let values = self.results.ledger.finding(target).values;
        let nimber = values.get("nimber").and_then(|it| u8::try_from(it.as_u64()?).ok());
        match nimber.filter(|_| self.nimbers.exact) {
            Some(nimber) => Some(Goal::Nimber(Nimber(nimber))),
            None if values.get("outcome")? == "loss" => Some(Goal::Nimber(Nimber::ZERO)),
            None => Some(Goal::Win),
        }
    }

    /// A table of at most `memory` bytes with all the facts of the run.
    pub fn table(&self, memory: u64) -> Result<Arc<Table>, Failure> {
        let table = Arc::new(Table::new(self.nimbers.game.clone(), memory));
        for frame in self.run.facts()? {
            let frame = frame?;
            for NimberRecord { land, nimber } in
                frame.records().flatten().filter(|_| frame.kind == Kind::NIMBERS)
            {
                if let Ok([land]) = table.game().parse(land).as_deref() {
                    table.learn(land, Nimber(nimber)).map_err(Failure::failed)?;
                }
            }
        }
        Ok(table)
    }
}

/// Refuses to write over a file of a run.
pub fn check_destination(path: &Path) -> Result<(), Failure> {
    if path.extension().is_some_and(|ending| ending == "sprig") {
        Err(Failure::bad_input("files named *.sprig hold runs: choose another --to"))
    } else if path.is_dir() {
        Err(Failure::BadInput(format!("{} is a folder: give --to a file name", path.display())))
    } else {
        Ok(())
    }
}
