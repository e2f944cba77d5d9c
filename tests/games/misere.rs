//! Outcomes are those of OEIS A164950.

use crate::common::Scratch;
use crate::{claims, prove, solve, words};

const ONE_TO_NINE: &str = "win loss loss loss win win loss loss loss";
const SAMPLE: &str = include_str!("format-1/misere-5.spr");

#[test]
fn outcomes_are_the_published_ones_and_can_be_proved() {
    let scratch = Scratch::new();
    assert_eq!(
        solve(&scratch, "sprouts solve 1..9 --misere --threads 3 --out run", "outcome"),
        ONE_TO_NINE
    );
    assert!(!solve(&scratch, "report run", "agrees").contains("false"));
    prove(&scratch, "run 1..6 --to proof.spr");
    assert_eq!(claims(&scratch, "check proof.spr 1..6"), "win loss loss loss win win");
    scratch.run(&words("check proof.spr 9"), 1);
    prove(&scratch, "run 4 --to proof.md");
    assert!(scratch.read("proof.md").contains("`0*4` is a loss"));
}

#[test]
fn surfaces_and_cram_have_misere_proofs_too() {
    for targets in ["sprouts solve 0*3@-1 0*3@1+22", "cram solve 3x5 2x2 1x4+3x3"] {
        let scratch = Scratch::new();
        let found = solve(&scratch, &format!("{targets} --misere --nimber --out run"), "outcome");
        prove(&scratch, "run --to proof.spr");
        let (_, targets) = targets.split_once("solve").unwrap();
        assert_eq!(claims(&scratch, &format!("check proof.spr{targets}")), found);
    }
}

#[test]
fn a_winning_move_is_a_real_move_to_a_loss() {
    let scratch = Scratch::new();
    for position in ["0*1", "0*5", "22+22", "0*2+0*3", "0*4+22"] {
        let child = solve(&scratch, &format!("sprouts solve {position} --misere"), "winning_move");
        let rows = scratch.json(&["sprouts", "moves", position, "--values", "--misere"], 0);
        let losses: Vec<_> = rows.iter().filter(|row| row["nimber"] == 0).collect();
        let sorted =
            |sum: &str| sum.split('+').map(String::from).collect::<std::collections::BTreeSet<_>>();
        let found =
            losses.iter().any(|row| sorted(row["position"].as_str().unwrap()) == sorted(&child));
        assert!(found || child == "null" && losses.is_empty(), "{position}: {child}");
    }
    let ended = &scratch.json(&words("sprouts solve ! --misere"), 0)[0];
    assert!(ended["outcome"] == "win" && ended["winning_move"].is_null());
}

#[test]
fn the_stored_proof_of_version_1_holds_however_it_is_saved() {
    let scratch = Scratch::new();
    for text in [
        SAMPLE.to_string(),
        format!("\u{FEFF}{}", SAMPLE.replace('\n', " \r\n\r\n").replace(' ', "\t")),
    ] {
        scratch.write("proof.spr", text);
        assert_eq!(claims(&scratch, "check proof.spr 1..5"), ONE_TO_NINE[..22]);
    }
    scratch.write("proof.spr", SAMPLE.replace(":1]", ":2]"));
    assert!(scratch.run(&words("check proof.spr"), 2).stderr.contains("newer"));
}

#[test]
fn each_forged_statement_is_caught() {
    let scratch = Scratch::new();
    let lines: Vec<&str> = SAMPLE.lines().collect();
    for (index, line) in lines.iter().enumerate().skip(4) {
        let forged = match line.split_once(" = ") {
            Some((claim, "0")) => format!("{claim} = 1"),
            Some((claim, "t1")) => format!("{claim} = t0"),
            Some((claim, _)) if claim.starts_with("land") => format!("{claim} = t1"),
            _ => format!("{} = t0", line.split_once(" = ").unwrap().0),
        };
        scratch.write(
            "forged.spr",
            [&lines[..index], &[&forged], &lines[index + 1..]].concat().join("\n"),
        );
        scratch.run(&words("check forged.spr"), 1);
    }
    for (statements, code) in [
        ("position 0*5 = 0", 1),
        ("position ! = 0", 1),
        ("position 22 = 0\nposition 22 = 2", 1),
        ("position 22 = 0", 0),
        ("position t1 = 0", 2),
        ("tree t0 = t0", 2),
        ("tree t0 =\nland 0*20 = t0", 2),
    ] {
        scratch.write("bare.spr", format!("[Misere_Trees:1]\ngame sprouts\n{statements}"));
        scratch.run(&words("check bare.spr"), code);
    }
}

#[test]
fn plain_lists_of_losses_are_checked_before_they_are_imported() {
    let scratch = Scratch::new();
    scratch.write("losses.spr", "[WinLoss_Misere:Losing_Position]\n22\n0*5\n");
    let ran = scratch.run(&words("sprouts solve 5 --misere --import losses.spr --json"), 0);
    assert!(
        ran.stdout.contains(r#""outcome":"win""#) && ran.stderr.contains("1 false"),
        "{}",
        ran.stderr
    );
}
