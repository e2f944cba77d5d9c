//! Commands for proofs, and for exchange with other solvers.

mod check;
mod export;
mod meter;
mod prove;
mod saved;
mod targets;

use super::{Done, Failure, Output};
use crate::store::spr::SprError;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Verify a .spr proof from the rules of the game alone
    #[command(after_help = "Example:\n  sprig check proof.spr 1..11")]
    Check(check::Arguments),
    /// Write a small proof of a run's results, and check it
    #[command(after_help = "Examples:\n  sprig prove results/conjecture --to proof.spr\n  \
                            sprig prove results/conjecture 11 --time 1m --to 11.md")]
    Prove(prove::Arguments),
    /// Write every nimber of a run as a .spr file, for GLOP or SPOTS
    #[command(after_help = "Example:\n  sprig export results/conjecture --to nimbers.spr")]
    Export(export::Arguments),
}

impl Command {
    pub fn run(self, output: &mut Output) -> Result<Done, Failure> {
        match self {
            Command::Check(arguments) => check::run(arguments, output),
            Command::Prove(arguments) => prove::run(arguments, output),
            Command::Export(arguments) => export::run(arguments, output),
        }
    }
}

impl From<SprError> for Failure {
    fn from(error: SprError) -> Failure {
        match error {
            SprError::Write { .. } => Failure::failed(error),
            _ => Failure::bad_input(error),
        }
    }
}
