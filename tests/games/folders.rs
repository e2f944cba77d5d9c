//! What one game stores opens again, and is never taken for another's.

use std::path::Path;

use crate::common::Scratch;
use crate::{column, solve, words};

const RUNS: [&str; 6] = [
    "sprouts solve 3",
    "sprouts solve 3 --misere",
    "sprouts solve 3 --surface T1",
    "sprouts solve 3 --surface T1 --misere",
    "cram solve 3x3",
    "cram solve 3x3 --misere",
];

#[test]
fn a_folder_serves_one_game_and_convention() {
    let scratch = Scratch::new();
    for (index, run) in RUNS.iter().enumerate() {
        scratch.run(&words(&format!("{run} --out run{index}")), 0);
        for earlier in 0..index {
            scratch.run(&words(&format!("{run} --out run{earlier}")), 2);
            scratch.run(&words(&format!("merge run{earlier} run{index} --out both")), 2);
        }
        scratch.run(&words(&format!("merge run{index} --out copy{index}")), 0);
    }
}

#[test]
fn a_file_serves_one_game_and_convention() {
    let scratch = Scratch::new();
    scratch.write("sprouts.spr", "[Positions+Nimber]\n22 1\n");
    scratch.write("cram.spr", "[Positions+Nimber]\n00*F 1\n");
    scratch.write("misere.spr", "[WinLoss_Misere:Losing_Position]\n22\n");
    let fitting = ["sprouts.spr", "misere.spr", "sprouts.spr", "misere.spr", "cram.spr", ""];
    for (run, fitting) in RUNS.iter().zip(fitting) {
        for file in ["sprouts.spr", "cram.spr", "misere.spr"] {
            let code = if file == fitting { 0 } else { 2 };
            scratch.run(&words(&format!("{run} --import {file} --trust")), code);
        }
    }
    scratch.run(&words("sprouts solve 3 --misere --out run"), 0);
    scratch.run(&words("export run --to nimbers.spr"), 2);
}

#[test]
fn a_second_process_builds_on_the_stored_facts() {
    for (first, again) in [("sprouts solve 8 --misere", "0*8+0"), ("cram solve 3x11", "11x3")] {
        let scratch = Scratch::new();
        let cold = scratch.json(&words(&format!("{first} --out run")), 0);
        let line = first.replace(words(first)[2], again);
        let warm = scratch.json(&words(&format!("{line} --out run")), 0);
        assert_eq!(column(&warm, "outcome"), column(&cold, "outcome"));
        assert!(
            cold[0]["expansions"].as_u64() > Some(50) && warm[0]["expansions"] == 0,
            "{warm:?}"
        );
    }
}

#[test]
fn the_stored_misere_run_of_format_1_opens_whole() {
    let scratch = Scratch::new();
    let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/games/format-1/misere-run");
    scratch.copy(&sample, "run");
    assert_eq!(solve(&scratch, "report run", "outcome"), "win win loss");
    let widened = scratch.run(&words("sprouts solve 5..8 --misere --out run"), 0);
    assert!(!widened.stderr.contains("warning"), "{}", widened.stderr);
    assert_eq!(solve(&scratch, "report run", "outcome"), "win win loss loss");
}
