//! Stopping, killing and resuming, and what a call leaves alone.

use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::time::Duration;

use rustix::process::{Signal, getpid, kill_process};
use sprig::{ErrorKind, Outcome, Solver};

use crate::common::Scratch;
use crate::{Heaps, heaps, nimbers, take_up_to_three};

/// Solves 1001, and gives the smallest losing heap whose moves it had to make. Its proof needs
/// them all.
fn least_loss_expanded(scratch: &Scratch) -> u32 {
    let least = Arc::new(AtomicU32::new(u32::MAX));
    let seen = least.clone();
    let solver = heaps(move |heap| {
        seen.fetch_min(if heap.is_multiple_of(4) { heap } else { u32::MAX }, Relaxed);
        take_up_to_three(heap)
    });
    let report = solver.folder(scratch.path("run")).solve(["1001"]).unwrap();
    assert_eq!((nimbers(&report), report.warnings), (vec![Some(1)], Vec::new()));
    least.load(Relaxed)
}

#[test]
fn a_stopped_call_keeps_what_it_solved() {
    let (scratch, flag) = (Scratch::new(), Arc::new(AtomicBool::new(false)));
    let solver = heaps(take_up_to_three).folder(scratch.path("run"));
    assert!(solver.solve(["100"]).unwrap().finished);

    let stop = flag.clone();
    let stopping = heaps(move |heap| {
        stop.store(true, Relaxed);
        take_up_to_three(heap)
    });
    let stopping = stopping.folder(scratch.path("run")).stop_flag(flag);
    for solver in [stopping, solver.time(Duration::from_millis(100))] {
        let report = solver.solve(["100", "4000000000"]).unwrap();
        assert_eq!((report.finished, nimbers(&report)), (false, vec![Some(0), None]));
    }
    assert!(least_loss_expanded(&scratch) > 100);
}

#[test]
fn a_folder_of_one_game_is_refused_to_every_other() {
    let scratch = Scratch::new();
    let own = |name| Solver::new(Heaps(name, take_up_to_three));
    let games = [own("heaps"), own("Heaps"), own("sprouts"), Solver::sprouts()];
    for (index, game) in games.iter().enumerate() {
        let folder = scratch.path(&index.to_string());
        game.clone().folder(&folder).solve(["22"]).unwrap();
        for (other, game) in games.iter().enumerate() {
            let refusal = game.clone().folder(&folder).solve(["22"]).err();
            assert_eq!(refusal.map(|it| it.kind()), (other != index).then_some(ErrorKind::Folder));
        }
    }
    for command in ["status", "report", "resume"] {
        assert!(scratch.run(&[command, "2"], 2).stderr.contains("only the program that made it"));
    }
    assert!(
        scratch.run(&["sprouts", "solve", "3", "--out", "2"], 2).stderr.contains("another folder")
    );
}

#[test]
fn the_stored_sample_of_format_1_needs_no_search() {
    let scratch = Scratch::new();
    let samples = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/readers/format-1");
    scratch.copy(&samples.join("library"), "run");
    let solver = Solver::new(Heaps("kayles", |_| panic!("searched"))).nimbers(true);
    let report = solver.folder(scratch.path("run")).solve(["5", "3+4", "2+2"]).unwrap();
    assert_eq!((nimbers(&report), report.warnings), ([4, 2, 0].map(Some).to_vec(), Vec::new()));
}

#[test]
fn the_command_line_and_the_library_share_sprouts_folders() {
    let scratch = Scratch::new();
    let rows = scratch.json(&["sprouts", "solve", "9", "--out", "run"], 0);
    let report = Solver::sprouts().folder(scratch.path("run")).solve(["0*9", "0*8"]).unwrap();
    assert_eq!(rows[0]["expansions"], report.answers[0].expansions);
    assert_eq!(report.answers[1].outcome, Some(Outcome::Loss));
    assert_eq!(scratch.json(&["prove", "run", "--to", "proof.spr"], 0)[0]["valid"], true);
}

/// The test runs itself again as the program, which kills itself once it has saved small heaps.
#[test]
fn a_program_is_left_in_peace_and_resumes_after_a_kill() {
    const NAME: &str = "folders::a_program_is_left_in_peace_and_resumes_after_a_kill";
    if let Some(folder) = std::env::var_os("SPRIG_TEST_FOLDER") {
        let caught = || {
            let status = std::fs::read_to_string("/proc/self/status").unwrap();
            status.lines().find(|line| line.starts_with("SigCgt")).unwrap().to_string()
        };
        let before = caught();
        print!("<");
        heaps(|heap| vec![vec![heap]]).solve(["1"]).unwrap_err();
        Solver::sprouts().solve(["0*6"]).unwrap();
        assert_eq!(caught(), before);
        println!(">");
        let facts = std::path::Path::new(&folder).join("facts.sprig");
        let dying = heaps(move |heap| {
            if heap > 1001 && facts.metadata().unwrap().len() > 1000 {
                kill_process(getpid(), Signal::KILL).unwrap();
            }
            take_up_to_three(heap)
        });
        panic!("{:?}", dying.folder(folder).solve(["500", "4000000000"]));
    }
    let scratch = Scratch::new();
    let mut program = Command::new(std::env::current_exe().unwrap());
    program.args([NAME, "--exact", "--nocapture"]).env("SPRIG_TEST_FOLDER", scratch.path("run"));
    let ran = program.output().unwrap();
    assert_eq!((ran.status.code(), String::from_utf8_lossy(&ran.stderr)), (None, "".into()));
    assert!(ran.stdout.ends_with(b"<>\n"));
    assert!(least_loss_expanded(&scratch) > 20);
}
