//! Commands for proofs, and for exchange with other solvers.

mod check;
mod export;
mod merge;
mod meter;
mod prove;
mod targets;

use std::path::Path;

use super::output::note;
use super::{Done, Failure, Output};
use crate::pipeline::RunError;
use crate::pipeline::proofs::Source;
use crate::store::spr::SprError;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Verify a .spr proof from the rules of the game alone
    #[command(after_help = "Example:\n  sprig check proof.spr 1..11")]
    Check(check::Arguments),
    /// Write a small proof of a run's results, and check it
    ///
    /// Without --time it makes a quick pass. With it, it looks for a smaller proof for that long,
    /// but always finishes a first one. --threads are for the check.
    #[command(after_help = "Examples:\n  sprig prove results/sprouts --to proof.spr\n  \
                            sprig prove results/sprouts 11 --time 1m --to 11.md")]
    Prove(prove::Arguments),
    /// Write every nimber of a run as a .spr file, for GLOP or SPOTS
    #[command(after_help = "Example:\n  sprig export results/sprouts --to nimbers.spr")]
    Export(export::Arguments),
    /// Join the nimbers, results and targets of run folders
    #[command(
        after_help = "Example:\n  sprig merge results/laptop results/server --out results/all"
    )]
    Merge(merge::Arguments),
}

impl Command {
    pub fn run(self, output: &mut Output) -> Result<Done, Failure> {
        match self {
            Command::Check(arguments) => check::run(arguments, output),
            Command::Prove(arguments) => prove::run(arguments, output),
            Command::Export(arguments) => export::run(arguments, output),
            Command::Merge(arguments) => merge::run(arguments, output),
        }
    }
}

impl From<SprError> for Failure {
    fn from(error: SprError) -> Failure {
        RunError::from(error).into()
    }
}

/// Opens a run folder to write the file `to` from it, and tells the user of any damage.
fn open(folder: &Path, to: &Path) -> Result<Source, Failure> {
    if to.extension().is_some_and(|ending| ending == "sprig") {
        return Err(Failure::bad_input("files named *.sprig hold runs: choose another --to"));
    } else if to.is_dir() {
        return Err(Failure::BadInput(format!("{} is a folder: give --to a file", to.display())));
    }
    let source = Source::open(folder)?;
    source.saved.warnings.iter().for_each(|warning| note(format_args!("warning: {warning}")));
    Ok(source)
}
