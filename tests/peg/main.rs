//! Peg solitaire and Jump, through the real binary.

#[path = "../common/mod.rs"]
mod common;
mod count;
mod jump;
mod runs;
mod solve;

use common::Scratch;
use serde_json::Value;

/// Runs a command line that has no quoting, and gives the JSON objects printed.
#[track_caller]
fn ask(scratch: &Scratch, line: &str, code: i32) -> Vec<Value> {
    scratch.json(&line.split(' ').collect::<Vec<_>>(), code)
}

/// Runs a command line that has no quoting, and gives all that it printed.
#[track_caller]
fn say(scratch: &Scratch, line: &str, code: i32) -> String {
    let ran = scratch.run(&line.split(' ').collect::<Vec<_>>(), code);
    ran.stdout + &ran.stderr
}
