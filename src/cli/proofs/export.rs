//! `sprig export`.

use std::path::PathBuf;

use serde_json::json;

use super::saved::{Saved, check_destination};
use crate::cli::{Done, Failure, Output};
use crate::search::machine;
use crate::store::spr::{self, Kind};

#[derive(clap::Args)]
pub struct Arguments {
    /// The run folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,

    /// The file to write
    #[arg(long, value_name = "FILE.spr")]
    to: PathBuf,
}

pub fn run(arguments: Arguments, output: &mut Output) -> Result<Done, Failure> {
    check_destination(&arguments.to)?;
    let saved = Saved::open(&arguments.folder)?;
    let table = saved.table(machine::default_memory())?;
    let mut lines = Vec::new();
    table.for_each_nimber(|land, nimber| lines.push((table.game().write(land), nimber)));
    lines.sort_unstable();
    let (count, file) = (lines.len(), arguments.to.display().to_string());
    spr::write(&arguments.to, Kind::Nimbers, lines)?;
    if output.json {
        output.object(&json!({"file": file, "positions": count}))?;
    } else {
        output.line(format_args!("{file}: {count} nimbers"))?;
    }
    Ok(Done::Finished)
}
