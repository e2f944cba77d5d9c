//! The commands that start, continue and look into runs.

mod cram;
mod drawings;
pub(super) mod launch;
#[cfg(feature = "cluster")]
mod nats;
mod positions;
pub(super) mod progress;
mod report;
mod resume;
mod run;
mod solve;
mod sprouts;
mod status;
mod steer;
mod watch;
#[cfg(feature = "cluster")]
mod worker;
mod workers;

use super::{Done, Failure, Output};
use crate::pipeline::RunError;
use crate::pipeline::job::{Job, JobError};
use crate::store::StoreError;

#[derive(clap::Subcommand)]
pub enum Command {
    Run(run::Run),
    Resume(resume::Resume),
    #[cfg(feature = "cluster")]
    Worker(worker::Worker),
    Status(status::Status),
    Watch(watch::Watch),
    Steer(steer::Steer),
    Report(report::Report),
    /// Solve and explore Sprouts positions
    #[command(subcommand, after_help = "Example:\n  sprig sprouts solve 1..12")]
    Sprouts(sprouts::Command),
    /// Solve Cram boards
    #[command(subcommand, after_help = "Example:\n  sprig cram solve 5x7")]
    Cram(cram::Command),
}

impl Command {
    pub fn run(self, output: &mut Output) -> Result<Done, Failure> {
        match self {
            Command::Run(command) => command.run(output),
            Command::Resume(command) => command.run(output),
            #[cfg(feature = "cluster")]
            Command::Worker(command) => command.run(output),
            Command::Status(command) => command.run(output),
            Command::Watch(command) => command.run(output),
            Command::Steer(command) => command.run(output),
            Command::Report(command) => command.run(output),
            Command::Sprouts(command) => command.run(output),
            Command::Cram(command) => command.run(output),
        }
    }
}

impl From<JobError> for Failure {
    fn from(error: JobError) -> Failure {
        Failure::bad_input(error)
    }
}

impl From<StoreError> for Failure {
    fn from(error: StoreError) -> Failure {
        match &error {
            StoreError::Write { .. } => Failure::failed(error),
            StoreError::NotAFolder(path) if path.is_file() => match Job::read(path) {
                Ok((job, _)) => Failure::BadInput(format!(
                    "{error}. `sprig run` keeps that job's run in {}, unless --out names another",
                    run::default_folder(&job).display()
                )),
                Err(_) => Failure::bad_input(error),
            },
            _ => Failure::bad_input(error),
        }
    }
}

impl From<RunError> for Failure {
    fn from(error: RunError) -> Failure {
        match error {
            RunError::Job(error) => error.into(),
            RunError::Store(error) => error.into(),
            RunError::Failed(cause) | RunError::OutOfReach(cause) => Failure::Failed(cause),
        }
    }
}
