//! `sprig sprouts solve`

use std::path::PathBuf;

use super::super::launch::RunOptions;
use super::super::positions;
use crate::cli::{Done, Failure, Output};
use crate::games::sprouts::Sprouts;
use crate::pipeline::job::{Job, Spec};

/// Find who wins, without a job file
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  sprig sprouts solve 1..20\n  \
                        sprig sprouts solve '0*4.A|0*4.A+0*3' --nimber\n  \
                        sprig sprouts solve 47 --out results/47 --time 8h")]
pub struct Solve {
    /// Spot counts like 12 or 1..32,47, or positions. Write the position 12 as '12!'
    #[arg(value_name = "TARGET", required_unless_present = "from")]
    targets: Vec<String>,

    /// Read positions from a file, one a line or in its first column. - is standard input
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,

    /// Find exact nimbers, not only outcomes
    #[arg(long)]
    nimber: bool,

    /// Checkpoint to this run folder, and continue from it [default: write nothing]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    #[command(flatten)]
    options: RunOptions,
}

impl Solve {
    pub fn run(self, output: &mut Output) -> Result<Done, Failure> {
        let mut targets = Vec::new();
        for word in &self.targets {
            targets.extend(super::positions(word)?);
        }
        if let Some(path) = &self.from {
            targets.extend(positions::read(&Sprouts, path)?);
        }
        let spec = Spec::default().with("positions", targets).with("nimber", self.nimber);
        let job = Job::unnamed("sprouts", spec);
        let workload = job.workload()?;
        self.options.launch(job, workload, self.out.as_deref(), output)
    }
}
