//! `sprig report`

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use clap::ValueEnum;

use crate::cli::output::note;
use crate::cli::{Done, Failure, Output};
use crate::pipeline::Results;
use crate::pipeline::job::Job;
use crate::report::{Format, Table, tables};
use crate::store::SavedRun;

/// Print the outcome table of one or more runs, finished or not
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sprig report results/conjecture --format latex --to table.tex")]
pub struct Report {
    /// Run folders. Those of one game are joined into one table
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,

    /// [default: by the ending of --to, or else table]
    #[arg(long, ignore_case = true)]
    format: Option<Format>,

    /// Write to this file
    #[arg(long, value_name = "FILE")]
    to: Option<PathBuf>,
}

impl Report {
    pub fn run(self, output: &mut Output) -> Result<Done, Failure> {
        let by_ending = || Format::from_str(self.to.as_ref()?.extension()?.to_str()?, true).ok();
        let format = match (output.json, self.format) {
            (true, None | Some(Format::Json)) => Format::Json,
            (true, Some(_)) => return Err(Failure::bad_input("give --json or --format, not both")),
            (false, format) => format.or_else(by_ending).unwrap_or(Format::Table),
        };
        let (mut runs, mut seen) = (Vec::new(), Vec::new());
        for folder in &self.folders {
            let place = folder.canonicalize().ok();
            if !seen.contains(&place) {
                runs.push(open(folder)?.1);
                seen.push(place);
            }
        }
        let tables = tables(&runs)?;
        match &self.to {
            Some(path) if path.extension().is_some_and(|ending| ending == "sprig") => {
                return Err(Failure::bad_input(
                    "files named *.sprig hold runs: choose another --to",
                ));
            }
            Some(path) => save(&tables, format, path).map_err(|error| {
                Failure::Failed(format!("cannot write {}: {error}", path.display()))
            })?,
            None => print(&tables, format, output)?,
        }
        Ok(Done::Finished)
    }
}

/// Reads a run folder, and tells the user of any damage.
pub fn open(folder: &Path) -> Result<(Job, Results, SavedRun), Failure> {
    let (job, results, saved) = Results::open(folder)?;
    saved.warnings.iter().for_each(|warning| note(format_args!("warning: {warning}")));
    Ok((job, results, saved))
}

/// Where there are several tables, those for people each get their rules as a heading.
fn lines<'a>(tables: &'a [Table], format: Format) -> impl Iterator<Item = String> + 'a {
    tables.iter().enumerate().flat_map(move |(index, table)| {
        let gap = (index > 0 && format != Format::Json).then(String::new);
        let headed = tables.len() > 1 && !matches!(format, Format::Json | Format::Csv);
        let heading = headed.then(|| format!("{}\n", table.rules));
        gap.into_iter().chain(heading).chain(format.lines(table))
    })
}

pub fn print(tables: &[Table], format: Format, output: &mut Output) -> Result<(), Failure> {
    lines(tables, format).try_for_each(|line| output.line(line))
}

fn save(tables: &[Table], format: Format, path: &Path) -> io::Result<()> {
    let mut file = BufWriter::new(File::create(path)?);
    lines(tables, format).try_for_each(|line| writeln!(file, "{line}"))?;
    file.flush()
}
