//! Commands for proofs, and for exchange with other solvers.

mod check;
mod meter;
mod targets;

use super::{Done, Failure, Output};
use crate::store::spr::SprError;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Verify a .spr proof from the rules of the game alone
    #[command(after_help = "Example:\n  sprig check proof.spr 1..11")]
    Check(check::Arguments),
}

impl Command {
    pub fn run(self, output: &mut Output) -> Result<Done, Failure> {
        match self {
            Command::Check(arguments) => check::run(arguments, output),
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
