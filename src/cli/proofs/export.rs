//! `sprig export`.

use std::io;
use std::path::PathBuf;

use serde_json::json;

use crate::cli::output::note;
use crate::cli::{Done, Failure, Output};
use crate::pipeline::RunError;
use crate::proof::respell;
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
    let source = super::open(&arguments.folder, &arguments.to)?;
    if source.method.misere().is_some() {
        let instead =
            "a misère run has no nimbers for other solvers: `sprig prove` writes its proof";
        return Err(Failure::bad_input(instead));
    }
    let mut count = 0u64;
    spr::replace(&arguments.to, |file| {
        writeln!(file, "{}", Kind::Nimbers.header())?;
        let mut write = |land: &str, nimber| {
            count += 1;
            writeln!(file, "{} {nimber}", respell(land)).map_err(RunError::failed)
        };
        source.facts(&mut write).map_err(io::Error::other)
    })?;
    let (file, unchecked) = (arguments.to.display().to_string(), source.saved.unchecked);
    if unchecked {
        note(format_args!(
            "warning: these nimbers rest on unchecked input, taken with --trust. \
             A .spr file cannot carry that mark"
        ));
    }
    if output.json {
        output.object(&json!({"file": file, "positions": count, "unchecked": unchecked}))?;
    } else {
        output.line(format_args!("{file}: {count} nimbers"))?;
    }
    Ok(Done::Finished)
}
