//! Commands.

use super::{Done, Failure, Output};

#[derive(clap::Subcommand)]
pub enum Command {}

impl Command {
    pub fn run(self, _output: &mut Output) -> Result<Done, Failure> {
        match self {}
    }
}
