//! `sprig run`

use std::path::{Path, PathBuf};

use super::launch::RunOptions;
use crate::cli::{Done, Failure, Output};
use crate::pipeline::job::Job;

/// Run a job file, or continue it if its folder exists
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sprig run jobs/conjecture.toml --memory 4G --time 8h")]
pub struct Run {
    /// The job file
    #[arg(value_name = "JOB.toml")]
    job: PathBuf,

    /// The run folder [default: results/<job name>]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    #[command(flatten)]
    options: RunOptions,
}

impl Run {
    pub fn run(self, output: &mut Output) -> Result<Done, Failure> {
        let (job, workload) = Job::read(&self.job)?;
        let folder = self.out.unwrap_or_else(|| Path::new("results").join(&job.name));
        self.options.launch(job, workload, Some(&folder), output)
    }
}
