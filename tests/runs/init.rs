//! `sprig init`, and the first steps after it.

use std::fs;

use crate::common::Scratch;
use crate::support::{outcomes, published};

const GAMES: [(&str, &str); 5] = [
    ("sprouts", "sprouts, normal play"),
    ("surfaces", "sprouts on surfaces, normal play"),
    ("misere", "sprouts, misère play"),
    ("cram", "cram, normal play"),
    ("peg", "peg solitaire, counts"),
];

#[test]
fn the_first_job_runs_to_a_table_with_checked_proofs() {
    let scratch = Scratch::new();
    assert!(scratch.run(&["init"], 0).stdout.contains("sprig run sprouts.toml"));
    scratch.write("sprouts.toml", scratch.read("sprouts.toml").replace("1..20", "1..7"));
    let rows = scratch.json(&["run", "sprouts.toml"], 0);
    assert_eq!(outcomes(&rows), published(7));
    assert!(rows.iter().all(|row| row["proof_checked"] == true));
    scratch.run(&["check", "results/sprouts/proofs/7.spr", "7"], 0);
}

#[test]
fn each_job_starts_as_it_is_and_with_every_key_in_use() {
    for (game, rules) in GAMES {
        let (scratch, file) = (Scratch::new(), format!("{game}.toml"));
        assert_eq!(scratch.json(&["init", game], 0)[0]["file"], file);
        scratch.run(&["run", &file, "--time", "0s"], 3);
        assert_eq!(scratch.json(&["status", &format!("results/{game}")], 0)[0]["rules"], rules);

        let text = scratch.read(&file);
        let lines = text.lines().filter(|line| !line.starts_with("# "));
        let keys: Vec<&str> = lines.map(|line| line.trim_start_matches('#')).collect();
        scratch.write(&file, keys.join("\n"));
        scratch.run(&["run", &file, "--time", "0s"], 3);
        assert!(scratch.path("results/my-run").is_dir(), "{game}");
    }
}

#[test]
fn nothing_is_overwritten() {
    let scratch = Scratch::new();
    scratch.write("cram.toml", "mine");
    std::os::unix::fs::symlink("elsewhere", scratch.path("link")).unwrap();
    assert!(scratch.run(&["init", "cram"], 2).stderr.contains("cram.toml exists"));
    scratch.run(&["init", "--to", "link"], 2);
    scratch.run(&["init", "--to", "no/such/folder.toml"], 1);
    let printed = scratch.run(&["init", "cram", "--to", "-"], 0).stdout;
    assert_eq!(scratch.read("cram.toml"), "mine");
    assert_eq!(fs::read_dir(scratch.path("")).unwrap().count(), 2);

    let advice = scratch.run(&["init", "cram", "--to", "my job.toml"], 0).stdout;
    assert!(advice.ends_with("sprig run 'my job.toml'\n"), "{advice}");
    assert_eq!(scratch.read("my job.toml"), printed);
}

#[test]
fn the_slips_of_a_first_day_are_answered_with_the_right_command() {
    let scratch = Scratch::new();
    scratch.run(&["init"], 0);
    scratch.run(&["run", "sprouts.toml", "--time", "0s"], 3);
    for (line, advice) in [
        (["run", "results/sprouts"], "sprig resume results/sprouts"),
        (["resume", "sprouts.toml"], "in results/sprouts"),
        (["status", "sprouts.toml"], "in results/sprouts"),
        (["report", "sprouts.toml"], "in results/sprouts"),
        (["solve", "5"], "'sprig sprouts solve', 'sprig cram solve', 'sprig peg solve'"),
    ] {
        let refusal = scratch.run(&line, 2).stderr;
        assert!(refusal.contains(advice), "{refusal}");
    }
}
