//! Job files.

use crate::common::Scratch;
use crate::support::{nimbers, outcomes, published, read_folder};

#[test]
fn a_job_runs_into_its_default_folder_and_widens() {
    let scratch = Scratch::new();
    scratch.write("my job.toml", "game = \"sprouts\"\nspots = \"1..7\"\n");
    let first = scratch.json(&["run", "my job.toml"], 0);
    assert_eq!(outcomes(&first), published(7));

    let folder = scratch.path("results/my job");
    let files = read_folder(&folder);
    assert_eq!(scratch.json(&["run", "my job.toml"], 0), first);
    assert_eq!(scratch.json(&["resume", "results/my job"], 0), first);
    assert_eq!(read_folder(&folder), files, "a finished run is not searched again");

    scratch.write("my job.toml", "game = \"sprouts\"\nspots = \"1..10\"\n");
    let wider = scratch.json(&["run", "my job.toml"], 0);
    assert_eq!((&wider[..7], outcomes(&wider)), (&first[..], published(10)));
    assert!(read_folder(&folder)["facts.sprig"].starts_with(&files["facts.sprig"]));
}

#[test]
fn asking_for_nimbers_later_builds_on_the_outcomes() {
    let scratch = Scratch::new();
    let arguments = ["sprouts", "solve", "1..5", "--out", "run"];
    scratch.run(&arguments, 0);
    let before = nimbers(&scratch);
    let rows = scratch.json(&[&arguments[..], &["--nimber"]].concat(), 0);
    assert_eq!(rows.iter().map(|row| &row["nimber"]).collect::<Vec<_>>(), [0, 0, 1, 1, 1]);
    assert!(nimbers(&scratch) > before);
}

#[test]
fn the_main_job_is_valid() {
    let job = concat!(env!("CARGO_MANIFEST_DIR"), "/jobs/conjecture.toml");
    assert_eq!(Scratch::new().json(&["run", job, "--time", "0s"], 3).len(), 20);
}

#[test]
fn a_job_is_read_as_people_save_it() {
    let scratch = Scratch::new();
    let typed =
        "\u{FEFF}Game = “Sprouts”\r\n\r\nspots = [1, “2–4”] # few\r\ncheckpoint-every = 5\r\n";
    scratch.write("a.toml", typed);
    scratch.write("b.toml", typed.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>());
    for job in ["a.toml", "b.toml"] {
        assert_eq!(outcomes(&scratch.json(&["run", job], 0)), published(4));
    }
}

#[test]
fn a_bad_job_is_refused_with_its_line_and_writes_nothing() {
    let scratch = Scratch::new();
    for (job, message) in [
        ("game = 'sprouts'\nspot = 3", "line 2: unknown key 'spot': did you mean 'spots'?"),
        ("gmae = 'sprouts'\nspots = 3", "line 1: unknown key 'gmae': did you mean 'game'?"),
        ("game = 'sprouts'\nspots = 3\n\nthread = 2", "line 4: unknown key 'thread'"),
        ("game = 'sprout'\nspots = 3", "line 1: unknown game 'sprout': did you mean 'sprouts'?"),
        ("spots = 3", "names no game"),
        ("game = 'sprouts'", "no targets"),
        ("game = 'sprouts'\nspots = 1..20", "line 2: "),
        ("game = 'sprouts'\nspots = '9..3'", "line 2: 9..3 runs backwards"),
        ("game = 'sprouts'\nspots = '1..99999999999'", "line 2: '99999999999': a spot count is"),
        ("game = 'sprouts'\npositions = [1.10]", "line 2: positions must be text in quotes"),
        ("game = 'sprouts'\npositions = ['0.1?1']", "line 2: '0.1?1': "),
        ("game = 'sprouts'\nspots = 3\nnimber = 2", "line 3: nimber must be true or false"),
        ("game = 'sprouts'\nspots = 3\nthreads = 0", "line 3: threads: "),
        ("game = 'sprouts'\nspots = 3\nmemory = 4", "too little"),
        ("game = 'sprouts'\nspots = 3\nname = '../x'", "line 3: name: "),
        ("game = 'sprouts'\nspots = 3\nSpots = 4", "line 3: 'spots' is given twice"),
        ("[job]\ngame = 'sprouts'\nspots = 3", "line 1: 'job' is a section"),
    ] {
        scratch.write("job.toml", job);
        let refusal = scratch.run(&["run", "job.toml"], 2).stderr;
        assert!(refusal.contains(message), "{job}\n{refusal}");
        assert!(!scratch.path("results").exists());
    }
}

#[test]
fn a_path_that_is_no_run_is_refused() {
    let scratch = Scratch::new();
    scratch.write("file", "text");
    for command in ["resume", "status", "report"] {
        assert!(
            scratch.run(&[command, "missing"], 2).stderr.contains("missing is not a run folder")
        );
        assert!(scratch.run(&[command, "file"], 2).stderr.contains("file is a file"));
    }
    scratch.run(&["sprouts", "solve", "3", "--out", "file"], 2);
    assert!(!scratch.path("missing").exists());
}
