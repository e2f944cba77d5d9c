//! `sprig steer`, hints in job files, and `sprig watch` without a terminal.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::process::Command;

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::common::Scratch;
use crate::support::{Live, outcomes, published, status, wait_until};

/// Far beyond any search, as the targets of 63 spots are.
const HOPELESS: &str = "0*57";
const RUN: [&str; 4] = ["run", "job.toml", "--out", "run"];

fn job(keys: &str) -> Scratch {
    let scratch = Scratch::new();
    rewrite(&scratch, keys);
    scratch
}

fn rewrite(scratch: &Scratch, keys: &str) {
    let game = if keys.contains("game") { "" } else { "game = 'sprouts'" };
    scratch.write("job.toml", format!("{game}\n{keys}\nthreads = 1\ncheckpoint_every = '100ms'"));
}

/// Makes the folder, with nothing solved.
fn stopped(keys: &str) -> Scratch {
    let scratch = job(keys);
    scratch.run(&[&RUN[..], &["--time", "0s"]].concat(), 3);
    scratch
}

fn steer(scratch: &Scratch, words: &[&str], code: i32) -> String {
    let ran = scratch.run(&[&["steer", "run"], words].concat(), code);
    ran.stdout + &ran.stderr
}

fn marks(scratch: &Scratch) -> Vec<String> {
    let mark =
        |it: &Value| ["action", "position", "state"].map(|key| it[key].as_str().unwrap()).join(" ");
    status(scratch, "steering").as_array().unwrap().iter().map(mark).collect()
}

fn spent(scratch: &Scratch, target: usize) -> u64 {
    scratch.json(&["report", "run"], 0)[target]["expansions"].as_u64().unwrap()
}

fn watch(scratch: &Scratch) -> Value {
    scratch.json(&["watch", "run"], 0).remove(0)
}

/// Waits until the focus has had well over what the first target has, counting from now.
fn see_the_focus_lead(scratch: &Scratch) {
    let both =
        || (status(scratch, "steering")[0]["expansions"].as_u64().unwrap(), spent(scratch, 0));
    let before = both();
    wait_until(|| {
        let (focus, target) = both();
        target > before.1 && focus - before.0 > 2_000 + 3 * (target - before.1)
    });
    // The table's own count says where those expansions went.
    wait_until(|| {
        let top = &watch(scratch)["branch"][0];
        top["position"] == HOPELESS && top["work"].as_u64() > Some(2_000)
    });
}

#[test]
fn a_focus_moves_a_live_runs_expansions_and_holds_after_a_resume() {
    let scratch = job("spots = 63\ndirect = true");
    let live = Live::start(&scratch, &RUN);
    wait_until(|| spent(&scratch, 0) > 200);
    assert_eq!(watch(&scratch)["branch"][0]["position"], "0*63");
    assert!(steer(&scratch, &["focus", HOPELESS], 0).contains("Focusing on 0*57"));
    see_the_focus_lead(&scratch);
    assert_eq!(live.stop(Signal::KILL), None);

    let live = Live::start(&scratch, &["resume", "run"]);
    see_the_focus_lead(&scratch);
    assert_eq!(marks(&scratch), ["focus 0*57 active"]);
    steer(&scratch, &["release", "57"], 0);
    wait_until(|| watch(&scratch)["roots"][0]["name"] == "0*63");
    assert_eq!(live.stop(Signal::TERM), Some(3));
    assert!(marks(&scratch).is_empty() && scratch.read("log").contains("released '0*57'"));
    assert_eq!(scratch.read("run/steering.log").lines().count(), 2);
}

#[test]
fn an_avoided_child_is_left_and_an_avoided_target_waits() {
    let scratch = job("spots = [57, 63]\ndirect = true");
    let _live = Live::start(&scratch, &RUN);
    let top = || watch(&scratch)["branch"][0].clone();
    wait_until(|| top()["children"].is_array());
    let children = top()["children"].as_array().unwrap().clone();
    let favourite =
        &children.iter().find(|child| child.get("first").is_none()).unwrap()["position"];
    steer(&scratch, &["avoid", favourite.as_str().unwrap()], 0);
    wait_until(|| {
        let level = top();
        let mut others = level["children"].as_array().into_iter().flatten().skip(1);
        others
            .any(|it| it["position"] == *favourite && it["avoided"] == true && it["searchers"] == 0)
    });

    steer(&scratch, &["avoid", "57"], 0);
    wait_until(|| top()["position"] == "0*63");
    // Two units were out when the order came, and either may have been for the avoided target.
    for _ in 0..3 {
        let before = spent(&scratch, 1);
        wait_until(|| spent(&scratch, 1) > before);
    }
    let (waiting, before) = (spent(&scratch, 0), spent(&scratch, 1));
    wait_until(|| spent(&scratch, 1) > before + 1_000);
    assert_eq!(spent(&scratch, 0), waiting);
}

#[test]
fn orders_for_a_stopped_run_take_effect_at_the_resume_and_foci_settle() {
    let scratch = stopped("spots = 63");
    assert!(steer(&scratch, &["focus", "5"], 0).contains("when it is resumed"));
    steer(&scratch, &["focus", "0*3+0*4+0*2", "--nimber", "0"], 0);
    assert!(steer(&scratch, &["FOCUS", "0.0.0.0.0.}]!"], 0).contains("Already"));
    let _live = Live::start(&scratch, &["resume", "run"]);
    wait_until(|| marks(&scratch) == ["focus 0*5 settled", "focus 0*3+0*4+0*2 settled"]);
    let steering = status(&scratch, "steering");
    assert_eq!(
        [&steering[0]["found"]["outcome"], &steering[1]["found"]["outcome"]],
        ["win", "loss"]
    );
    assert!(steering[0]["expansions"].as_u64() > Some(0));
    assert!(scratch.run(&["status", "run"], 0).stdout.contains("0*3+0*4+0*2: its nimber is 0"));
}

#[test]
fn hopeless_hints_change_no_value_and_every_game_finishes() {
    let jobs = [
        ("spots = '1..9'", "focus = [57, '0*60 = 2']\navoid = [3, '0*8.AB|AB', '0*2.AB|0*2.AB']"),
        ("spots = '1..5'\nsurface = 'T1'", "focus = 40\navoid = [4, '0*2@1']"),
        ("spots = '1..6'\nmisere = true", "focus = 40\navoid = [2, '0*4.AB|AB']"),
        ("game = 'cram'\nboards = '3x3..4x5'", "focus = '9x9'\navoid = '3x4'"),
        ("game = 'cram'\nboards = '3x3..4x4'\nmisere = true", "focus = '7x7'\navoid = '2x4'"),
    ];
    for (targets, hints) in jobs {
        let nimbers = |scratch: &Scratch| -> Vec<Value> {
            scratch.json(&RUN, 0).iter().map(|row| row["nimber"].clone()).collect()
        };
        let targets = format!("{targets}\nnimber = true");
        let (plain, steered) = (job(&targets), job(&format!("{targets}\n{hints}")));
        assert_eq!(nimbers(&steered), nimbers(&plain), "{targets}");
        assert!(status(&steered, "steering")[0]["expansions"].as_u64() > Some(0), "{targets}");
        assert!(steered.run(&["watch", "run"], 0).stdout.contains("Every target is solved"));
    }
}

#[test]
fn a_released_hint_stays_released_and_a_deleted_one_is_withdrawn() {
    let scratch = stopped("spots = 63\nfocus = 57\navoid = ['0*9', '0*10']");
    assert_eq!(marks(&scratch), ["focus 0*57 active", "avoid 0*9 active", "avoid 0*10 active"]);
    steer(&scratch, &["release", "57"], 0);
    steer(&scratch, &["focus", "51"], 0);
    rewrite(&scratch, "spots = 63\nfocus = 57\navoid = '0*10'");
    let _live = Live::start(&scratch, &RUN);
    wait_until(|| marks(&scratch) == ["avoid 0*10 active", "focus 0*51 active"]);
    steer(&scratch, &["release", "--all"], 0);
    assert!(marks(&scratch).is_empty());
}

#[test]
fn bad_orders_and_hints_are_refused_with_their_cause() {
    let (scratch, long) = (stopped("spots = 63"), "0*2+".repeat(600) + "0");
    let orders: [(&[&str], &str); 9] = [
        (&["focus", "0*3.A"], "at character"),
        (&["focus", "1..3"], "not a range"),
        (&["focus", "!"], "no move"),
        (&["focus", &long], "at most 2048"),
        (&["focus", "0*3\n+0*2"], "one line"),
        (&["focus", "9", "--nimber", "63"], "from 0 to 62"),
        (&["avoid", "9", "--nimber", "1"], "focus only"),
        (&["avoid", "--all"], "release only"),
        (&["release", "9"], "neither focused nor avoided"),
    ];
    for (words, cause) in orders {
        assert!(steer(&scratch, words, 2).contains(cause), "{cause}");
    }
    assert!(!scratch.path("run/steering.log").exists());
    assert!(scratch.run(&["steer", "none", "focus", "9"], 2).stderr.contains("not a run folder"));

    let hints = [
        ("spots = 3\nfocus = '0*3.A'", "line 3: focus:"),
        ("spots = 3\nfocus = '0*3 = one'", "write a nimber"),
        ("spots = 3\nfocus = 4\navoid = '0*4'", "line 4: avoid: '0*4' has another hint"),
        ("spots = 3\nsurfaces = 'T1,P1'\nfocus = 4", "several surfaces"),
        ("game = 'cram'\nboards = '5x5'\navoid = '3x3'", "not a target"),
        (
            "game = 'peg'\nboard = 'english'\ntask = 'survey'\nfocus = 'd4'",
            "cannot be watched or steered",
        ),
    ];
    for (keys, cause) in hints {
        let ran = job(keys).run(&RUN, 2);
        assert!(ran.stderr.contains(cause), "{}", ran.stderr);
    }
    let peg = stopped("game = 'peg'\nboard = 'english'\ntask = 'survey'");
    assert!(steer(&peg, &["focus", "d4"], 2).contains("only Sprouts and Cram"));
    peg.run(&["watch", "run"], 2);
}

#[test]
fn simultaneous_orders_are_all_kept_up_to_the_limit() {
    let scratch = stopped("spots = 63");
    let order = |spots: u32| {
        let mut command = scratch.command(&["steer", "run", "avoid", &spots.to_string()]);
        command.output().unwrap().status.code()
    };
    let codes: Vec<_> = std::thread::scope(|scope| {
        let threads = [10, 32, 54]
            .map(|first| scope.spawn(move || (first..first + 22).map(order).collect::<Vec<_>>()));
        threads.into_iter().flat_map(|thread| thread.join().unwrap()).collect()
    });
    assert_eq!(codes.iter().filter(|&&code| code == Some(2)).count(), 2);
    assert_eq!(marks(&scratch).len(), 64);
}

/// The first three lines are a sample of the stored format.
#[test]
fn a_damaged_or_lying_log_costs_only_its_bad_lines() {
    let scratch = stopped("spots = '1..9'");
    let lines = [
        r#"{"time":1790000000,"by":"watch","action":"avoid","position":"0*4"}"#,
        r#"{"time":1790000001,"by":"steer","action":"focus","position":"0*9","nimber":0}"#,
        r#"{"time":1790000002,"by":"run","action":"settled","position":"0*9","nimber":0,"found":{"outcome":"loss","nimber":0},"expansions":7}"#,
        "{\"time\":17900\0\0\0",
        r#"{"action":"focus","position":"0*3.A"}"#,
        r#"{"action":"focus","position":"0*57"}"#,
    ];
    scratch.write("run/steering.log", format!("\u{FEFF}{}", lines.join("\r\n")));
    ["view.json", "steered.json"]
        .iter()
        .for_each(|name| scratch.write(&format!("run/{name}"), "{\"r"));
    assert_eq!(marks(&scratch), ["avoid 0*4 active", "focus 0*9 settled", "focus 0*57 active"]);
    assert_eq!(watch(&scratch)["branch"], json!([]));
    assert!(steer(&scratch, &["avoid", "5"], 0).contains("line 4 is left out"));
    assert_eq!(outcomes(&scratch.json(&["resume", "run"], 0)), published(9));
}

#[test]
fn a_reader_can_watch_and_cannot_steer() {
    const NOBODY: u32 = 65534;
    let scratch = job("spots = 63\ndirect = true\navoid = 9");
    let allow = |name: &str, mode| {
        fs::set_permissions(scratch.path(name), Permissions::from_mode(mode)).unwrap()
    };
    let live = Live::start(&scratch, &RUN);
    wait_until(|| watch(&scratch)["branch"][0]["position"] == "0*63");
    assert_eq!(live.stop(Signal::TERM), Some(3));
    fs::copy(env!("CARGO_BIN_EXE_sprig"), scratch.path("sprig")).unwrap();
    for file in fs::read_dir(scratch.path("run")).unwrap() {
        allow(file.unwrap().path().to_str().unwrap(), 0o666);
    }
    ["", "sprig", "run"].into_iter().for_each(|name| allow(name, 0o555));
    let as_reader = |arguments: &[&str]| {
        let mut command = Command::new(scratch.path("sprig"));
        if rustix::process::geteuid().is_root() {
            command.uid(NOBODY).gid(NOBODY);
        }
        command.args(arguments).current_dir(scratch.path(""));
        // The copy is busy while a process that another test forked still has it open.
        wait_until(|| command.output().is_ok());
        command.output().unwrap()
    };
    let (steered, watched) =
        (as_reader(&["steer", "run", "focus", "9"]), as_reader(&["watch", "run"]));
    ["", "run"].into_iter().for_each(|name| allow(name, 0o755));
    assert_eq!(steered.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&steered.stderr).contains("only who may write"));
    assert!(String::from_utf8_lossy(&watched.stdout).contains("Level 0: 0*63"));
    assert_eq!(marks(&scratch), ["avoid 0*9 active"]);
}
