//! Cram, Sprouts on surfaces and misère play, through the real binary.

#[path = "../common/mod.rs"]
mod common;
mod cram;
mod folders;
mod misere;
mod surfaces;

use serde_json::Value;

use common::Scratch;

/// The words of a command line that needs no quoting.
fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

/// One key of each row, joined by spaces.
fn column(rows: &[Value], key: &str) -> String {
    let cell = |row: &Value| row[key].as_str().map_or_else(|| row[key].to_string(), String::from);
    rows.iter().map(cell).collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn solve(scratch: &Scratch, line: &str, key: &str) -> String {
    column(&scratch.json(&words(line), 0), key)
}

/// Takes the first whole proof, without the search for a smaller one.
#[track_caller]
fn prove(scratch: &Scratch, arguments: &str) {
    scratch.run(&words(&format!("prove {arguments} --time 1ms")), 0);
}

/// The outcomes that `sprig check` grants.
#[track_caller]
fn claims(scratch: &Scratch, line: &str) -> String {
    column(scratch.json(&words(line), 0)[0]["claims"].as_array().unwrap(), "outcome")
}

/// The lines of a text, each with single spaces.
fn squeezed(text: &str) -> Vec<String> {
    text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
}
