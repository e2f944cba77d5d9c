//! The launch scripts. Slurm's and ssh's own programs are stand-ins here.

use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use rustix::process::Signal;

use crate::common::Scratch;
use crate::lab::{JOB, Live, expect_the_table, installed};

const SCRIPTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/cluster");

const SRUN: (&str, &str) = ("srun", r#"while [ "${1#--}" != "$1" ]; do shift; done; exec "$@""#);
const SCONTROL: (&str, &str) = ("scontrol", r#"echo "$@" > requeued"#);

/// Starts a script on `job`, with `programs` as the only ones of their names.
fn launch(
    script: &str,
    first: &[&str],
    job: &str,
    programs: &[(&str, &str)],
) -> Option<(Scratch, Live)> {
    let (scratch, _) = (Scratch::new(), installed("nats-server")?);
    scratch.write("a job's file.toml", job);
    for (name, body) in programs {
        scratch.write(name, format!("#!/bin/sh\n{body}\n"));
        std::fs::set_permissions(scratch.path(name), PermissionsExt::from_mode(0o755)).unwrap();
    }
    let mut command = Command::new(format!("{SCRIPTS}/{script}"));
    command.args(first).args(["a job's file.toml", "--out", "run", "--json"]);
    command
        .env("PATH", format!("{}:{}", scratch.path("").display(), std::env::var("PATH").unwrap()));
    command
        .env("SPRIG", env!("CARGO_BIN_EXE_sprig"))
        .env("REMOTE_SPRIG", env!("CARGO_BIN_EXE_sprig"));
    command
        .env("SPRIG_SCRIPTS", SCRIPTS)
        .env("SLURM_JOB_ID", "77")
        .env("NATS_ADDRESS", "127.0.0.1");
    if programs.iter().any(|(name, _)| *name == "sprig") {
        command.env("SPRIG", scratch.path("sprig"));
    }
    command.env("WORKER_PAUSE", "0").current_dir(scratch.path(""));
    let live = Live::spawn(&scratch, command);
    Some((scratch, live))
}

#[test]
fn one_command_runs_a_cluster_on_this_machine() {
    let Some((scratch, mut live)) = launch("local.sh", &["3"], JOB, &[]) else { return };
    expect_the_table(&scratch, &live.finish(0));
}

#[test]
fn the_ssh_launcher_starts_workers_that_are_let_in() {
    // In place of the tunnel, the worker gets the server's own port.
    let ssh = r#"for word; do [ "$last" = -R ] && tunnel=$word; last=$word; done
        near=$(echo "$tunnel" | cut -d: -f2)
        exec env -u NATS_TOKEN sh -c "$(echo "$last" | sed "s/:$near/:${tunnel##*:}/")""#;
    let Some((scratch, mut live)) = launch("ssh.sh", &["a,b"], JOB, &[("ssh", ssh)]) else {
        return;
    };
    expect_the_table(&scratch, &live.finish(0));
}

#[test]
fn the_ssh_launcher_gives_up_on_hosts_that_never_answer() {
    let ssh = ("ssh", "echo >> tries; exit 255");
    let Some((scratch, mut live)) = launch("ssh.sh", &["a,b"], JOB, &[ssh]) else { return };
    live.finish(1);
    assert!(live.log().contains("no worker is left"), "{}", live.log());
    assert_eq!(scratch.read("tries").len(), 20);
}

#[test]
fn the_slurm_script_saves_and_requeues_on_the_warning_only() {
    for (signal, requeued) in [(Signal::USR1, Some("requeue 77\n")), (Signal::TERM, None)] {
        let job = "game = 'sprouts'\nspots = 63";
        let Some((scratch, mut live)) = launch("slurm.sh", &[], job, &[SRUN, SCONTROL]) else {
            return;
        };
        live.await_saying("joined");
        live.signal(signal);
        live.finish(3);
        assert_eq!(std::fs::read_to_string(scratch.path("requeued")).ok().as_deref(), requeued);
        assert!(scratch.json(&["status", "run"], 0)[0]["checkpoint_age"].is_number());
    }
}

/// The Slurm script, with a program whose first `deaths` workers end in `death`.
fn slurm_with_dying_workers(deaths: u32, death: &str) -> Option<(Scratch, Live)> {
    let sprig = format!(
        r#"[ $1 = worker ] && echo >> starts && [ $(wc -l < starts) -le {deaths} ] && {death}
        exec "$REMOTE_SPRIG" "$@""#
    );
    launch("slurm.sh", &[], JOB, &[SRUN, SCONTROL, ("sprig", &sprig)])
}

#[test]
fn the_slurm_script_replaces_a_worker_that_dies() {
    let Some((scratch, mut live)) = slurm_with_dying_workers(3, "kill -KILL $$") else { return };
    expect_the_table(&scratch, &live.finish(0));
    assert_eq!(scratch.read("starts").len(), 4);
}

#[test]
fn the_slurm_script_gives_up_on_workers_that_cannot_live() {
    for (death, starts) in [("exit 1", 10), ("exit 2", 1)] {
        let Some((scratch, mut live)) = slurm_with_dying_workers(99, death) else { return };
        live.finish(1);
        assert!(live.log().contains("no worker is left"), "{}", live.log());
        assert_eq!(scratch.read("starts").len(), starts);
        assert!(!scratch.path("requeued").exists());
    }
}
