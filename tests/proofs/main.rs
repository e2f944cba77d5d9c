//! Proofs and exchange, through the real binary.

mod check;
#[path = "../common/mod.rs"]
mod common;
mod exchange;
mod prove;

use serde_json::Value;

/// A proof that two spots lose.
const TWO_SPOTS: &str = "[Positions+Nimber]\n0*2 0\n0 0\nABCD|ABCD 0\n";

/// One key of each object, as text.
fn column(rows: &[Value], key: &str) -> Vec<String> {
    let text = |cell: &Value| cell.as_str().map_or_else(|| cell.to_string(), String::from);
    rows.iter().map(|row| text(&row[key])).collect()
}

/// The outcomes that `check` or `prove` grants.
fn claims(lines: &[Value]) -> Vec<String> {
    column(lines[0]["claims"].as_array().unwrap(), "outcome")
}

/// The file of a proof that the project ships.
fn shipped(name: &str) -> String {
    format!("{}/results/proofs/{name}", env!("CARGO_MANIFEST_DIR"))
}
