//! Standard output and standard error, without the panics of `println!` on a closed pipe.

use std::fmt::Display;
use std::io::{self, BufWriter, Stdout, Write};

use serde::Serialize;

use super::Failure;

/// Where results go.
pub struct Output {
    /// Whether the user asked for `--json`.
    pub json: bool,
    stream: BufWriter<Stdout>,
}

impl Output {
    pub fn new(json: bool) -> Output {
        Output { json, stream: BufWriter::new(io::stdout()) }
    }

    /// Prints a line of text.
    pub fn line(&mut self, text: impl Display) -> Result<(), Failure> {
        writeln!(self.stream, "{text}").map_err(write_failure)
    }

    /// Prints a JSON object on a line of its own.
    pub fn object(&mut self, object: &impl Serialize) -> Result<(), Failure> {
        self.line(serde_json::to_string(object).map_err(Failure::failed)?)
    }

    /// Shows what was printed so far.
    pub fn flush(&mut self) -> Result<(), Failure> {
        self.stream.flush().map_err(write_failure)
    }
}

fn write_failure(error: io::Error) -> Failure {
    match error.kind() {
        io::ErrorKind::BrokenPipe => Failure::ClosedPipe,
        _ => Failure::Failed(format!("cannot write the results: {error}")),
    }
}

/// Prints a line on standard error. A run goes on even if nobody can read it.
pub fn note(text: impl Display) {
    let _ = writeln!(io::stderr(), "{text}");
}
