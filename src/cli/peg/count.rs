//! `sprig peg count`

use std::path::PathBuf;

use serde_json::Value;

use super::problem::ProblemArguments;
use crate::cli::runs::launch::RunOptions;
use crate::cli::{Done, Failure, Output};
use crate::games::peg::Puzzle;
use crate::pipeline::Row;
use crate::pipeline::job::Job;
use crate::pipeline::workloads::peg;
use crate::search::peg::Wanted;

/// Count positions up to symmetry, and jump sequences, for each number of pegs
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  sprig peg count english\n  \
                        sprig peg count french --only reachable --memory 512M --out results/french")]
pub struct Count {
    #[command(flatten)]
    problem: ProblemArguments,

    /// reachable, winning, games or solutions [default: all four]
    #[arg(long, value_name = "WHAT")]
    only: Option<Wanted>,

    /// Checkpoint and spill to this run folder, and continue from it [default: spill to TMPDIR]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    #[command(flatten)]
    options: RunOptions,
}

impl Count {
    pub fn run(self, output: &mut Output) -> Result<Done, Failure> {
        let only = serde_json::json!(self.only.unwrap_or_default());
        let problem = self.problem.problem()?;
        Puzzle::new(&problem).map_err(Failure::bad_input)?;
        let job = Job::unnamed("peg", peg::spec("count", &problem).with("only", only));
        let workload = job.workload()?;
        self.options.launch_with(job, workload, self.out.as_deref(), output, |table, output| {
            table.rows().try_for_each(|row| {
                if output.json { output.object(&row) } else { print(&row, output) }
            })
        })
    }
}

fn print(row: &Row, output: &mut Output) -> Result<(), Failure> {
    let text = |value: &Value| match value {
        Value::Null => "?".to_string(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    };
    output.line(text(&row["target"]))?;
    let titles = [("reachable", "Reachable"), ("winning", "Winning"), ("games", "Games ending")];
    let levels = row["levels"].as_array().map_or(&[][..], Vec::as_slice);
    let column = |key: &str, title: &str, total: String| -> Vec<String> {
        let cells = levels.iter().map(|level| text(&level[key]));
        let cells: Vec<_> = [title.into()].into_iter().chain(cells).chain([total]).collect();
        let width = cells.iter().map(String::len).max().unwrap_or(0);
        cells.iter().map(|cell| format!("{cell:>width$}")).collect()
    };
    let mut columns = vec![column("pegs", "Pegs", "Total".into())];
    columns.extend(
        titles.iter().filter_map(|(key, title)| Some(column(key, title, text(row.get(*key)?)))),
    );
    for line in (0..levels.len() + 2).filter(|_| columns.len() > 1) {
        output.line(columns.iter().map(|cells| &*cells[line]).collect::<Vec<_>>().join("  "))?;
    }
    row.get("solutions")
        .map_or(Ok(()), |count| output.line(format_args!("Solutions: {}", text(count))))
}
