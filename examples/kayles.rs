//! Kayles: a move knocks down one pin, or two that stand side by side, and the last move wins.
//!
//! ```sh
//! cargo run --release --example kayles -- results/kayles 70 12+17 2000
//! ```
//!
//! A position is the lengths of its rows of pins. If the program is stopped or killed, the same
//! command carries on.

use std::process::ExitCode;
use std::time::Duration;

use sprig::{Answer, Game, Solver};

struct Kayles;

impl Game for Kayles {
    /// The pins of one unbroken row.
    type Land = u32;

    fn name(&self) -> String {
        "kayles".into()
    }

    fn moves(&self, &pins: &u32) -> impl Iterator<Item = Vec<u32>> {
        let standing = (1..=pins.min(2)).map(move |fallen| pins - fallen);
        standing.flat_map(|rest| {
            (0..=rest / 2)
                .map(move |left| [left, rest - left].into_iter().filter(|&row| row > 0).collect())
        })
    }

    fn size(&self, &pins: &u32) -> u32 {
        pins
    }
}

fn solver(folder: impl Into<std::path::PathBuf>) -> Solver {
    Solver::new(Kayles).nimbers(true).memory(1 << 30).time(Duration::from_secs(600)).folder(folder)
}

fn describe(Answer { position, nimber, winning_move, .. }: &Answer) -> String {
    match (nimber, winning_move) {
        (Some(nimber), Some(to)) => format!("{position}: nimber {nimber}, won by moving to {to}"),
        (Some(nimber), None) => format!("{position}: nimber {nimber}"),
        (None, _) => format!("{position}: still open"),
    }
}

fn main() -> ExitCode {
    let mut arguments = std::env::args().skip(1);
    let Some(folder) = arguments.next() else {
        eprintln!("usage: kayles FOLDER POSITION...");
        return ExitCode::FAILURE;
    };
    match solver(folder).solve(arguments) {
        Ok(report) => {
            report.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
            report.answers.iter().for_each(|answer| println!("{}", describe(answer)));
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

#[test]
fn the_values_are_those_of_the_definition() {
    // Every pair of rows that a move can leave, without the shortcuts of `moves`.
    let mut nimbers: Vec<u32> = Vec::new();
    for pins in 0..=120 {
        let pairs = (0..pins).flat_map(|left| (0..pins).map(move |right| (left, right)));
        let reached = pairs
            .filter(|(left, right)| [1, 2].map(|fallen| left + right + fallen).contains(&pins));
        let values: Vec<u32> =
            reached.map(|(left, right)| nimbers[left] ^ nimbers[right]).collect();
        nimbers.push((0..).find(|value| !values.contains(value)).unwrap());
    }
    let value = |sum: &str| {
        let rows = sum.split('+').filter(|&row| row != "!");
        rows.fold(0, |value, row| value ^ nimbers[row.parse::<usize>().unwrap()])
    };

    let folder = tempfile::tempdir().unwrap();
    let sums = ["12+17", "9+9", "1+4", "3+70+101"].map(String::from);
    let positions: Vec<String> = (0..=120).map(|pins| pins.to_string()).chain(sums).collect();
    let report = solver(folder.path()).threads(2).solve(&positions).unwrap();
    assert!(report.finished && report.answers.len() == positions.len());
    for (answer, position) in report.answers.iter().zip(&positions) {
        assert_eq!(answer.nimber, Some(value(position)), "{position}");
        let after_move = answer.winning_move.as_deref().map(value);
        assert_eq!(after_move, (value(position) > 0).then_some(0), "{position}");
    }
    assert_eq!(describe(&report.answers[1]), "1: nimber 1, won by moving to !");
}
