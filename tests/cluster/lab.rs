//! A scratch folder with a server, and the processes of a cluster.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Child, Command};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use crate::common::Scratch;

/// Quick, and yet at least a unit for each target.
pub const JOB: &str = "game = \"sprouts\"\nspots = \"1..11\"\nprove = true\n";
/// Its outcomes, from Applegate, Jacobson and Sleator and then GLOP.
const PUBLISHED: &str = "LLWWWLLLWWW";

/// The deadline only turns a hang into a failure.
#[track_caller]
pub fn wait_until(mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(200), "it never happened");
        std::thread::sleep(Duration::from_millis(40));
    }
}

/// A program that a test needs. Outside CI, a missing one skips the test.
pub fn installed(name: &str) -> Option<PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let folders = std::env::split_paths(&path).chain(["/usr/sbin".into()]);
    let found = folders.map(|folder| folder.join(name)).find(|program| program.is_file());
    if found.is_none() {
        assert!(std::env::var_os("CI").is_none(), "CI must install {name}");
        // The test harness would swallow `eprintln!`.
        let notice = format!("skipping a cluster test: {name} is not installed\n");
        std::io::Write::write_all(&mut std::io::stderr(), notice.as_bytes()).unwrap();
    }
    found
}

/// A process in the background, killed when dropped.
pub struct Live {
    child: Child,
    stdout: PathBuf,
    stderr: PathBuf,
}

impl Live {
    pub fn spawn(scratch: &Scratch, mut command: Command) -> Live {
        static COUNT: AtomicUsize = AtomicUsize::new(0);
        let number = COUNT.fetch_add(1, Ordering::Relaxed);
        let [stdout, stderr] = ["out", "err"].map(|end| scratch.path(&format!("{number}.{end}")));
        command.stdout(File::create(&stdout).unwrap()).stderr(File::create(&stderr).unwrap());
        Live { child: command.spawn().unwrap(), stdout, stderr }
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    pub fn log(&self) -> String {
        fs::read_to_string(&self.stderr).unwrap()
    }

    #[track_caller]
    pub fn await_saying(&self, words: &str) {
        wait_until(|| self.log().contains(words));
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
    }

    pub fn has_exited(&mut self) -> bool {
        self.child.try_wait().unwrap().is_some()
    }

    /// Expects that exit code, and gives the objects printed.
    #[track_caller]
    pub fn finish(&mut self, code: i32) -> Vec<Value> {
        wait_until(|| self.has_exited());
        assert_eq!(self.child.wait().unwrap().code(), Some(code), "{}", self.log());
        let printed = fs::read_to_string(&self.stdout).unwrap();
        printed.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

impl Drop for Live {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
        if std::thread::panicking() {
            eprintln!(
                "--- process {}\n{}",
                self.id(),
                fs::read_to_string(&self.stderr).unwrap_or_default()
            );
        }
    }
}

pub struct Lab {
    server: Option<Live>,
    program: PathBuf,
    pub port: u16,
    pub scratch: Scratch,
}

impl Lab {
    /// With a server that asks for no secret, and `job.toml`.
    pub fn new() -> Option<Lab> {
        Lab::with(Scratch::new(), "jetstream { store_dir: store }")
    }

    pub fn with(scratch: Scratch, configuration: &str) -> Option<Lab> {
        let mut lab = Lab { server: None, program: installed("nats-server")?, port: 0, scratch };
        lab.scratch.write("job.toml", JOB);
        lab.scratch.write("nats.conf", configuration);
        lab.start_server();
        Some(lab)
    }

    /// On the port that it had, or else on a free one.
    pub fn start_server(&mut self) {
        let port = if self.port == 0 { "-1".into() } else { self.port.to_string() };
        wait_until(|| {
            let mut command = Command::new(&self.program);
            command.args(["--config", "nats.conf", "--addr", "127.0.0.1", "--port", &port]);
            command.current_dir(self.scratch.path(""));
            let server = self.server.insert(Live::spawn(&self.scratch, command));
            wait_until(|| server.has_exited() || server.log().contains("Server is ready"));
            !server.has_exited()
        });
        let log = self.server.as_ref().unwrap().log();
        let port = log.lines().find_map(|line| line.split_once("connections on 127.0.0.1:"));
        self.port = port.unwrap().1.parse().unwrap();
    }

    pub fn kill_server(&mut self) {
        self.server = None;
    }

    /// `sprig` with those words, for the server at `port`.
    pub fn command(&self, port: u16, words: &str) -> Command {
        let words = format!("{words} --json --memory 200M --nats nats://127.0.0.1:{port}");
        let mut command = self.scratch.command(&words.split_whitespace().collect::<Vec<_>>());
        command.env_remove("NATS_TOKEN").env_remove("NATS_CREDS").env_remove("NATS_CA");
        command
    }

    pub fn start(&self, port: u16, words: &str) -> Live {
        Live::spawn(&self.scratch, self.command(port, words))
    }

    /// Runs `job.toml` into the folder `run`.
    pub fn coordinator(&self, port: u16) -> Live {
        self.start(port, "run job.toml --out run --worker-timeout 2s --checkpoint-every 100ms")
    }

    pub fn worker(&self, port: u16) -> Live {
        self.start(port, "worker --threads 1")
    }

    pub fn status(&self) -> Value {
        self.scratch.json(&["status", "run"], 0).remove(0)
    }

    /// Neither the run folder nor a log may have it.
    #[track_caller]
    pub fn expect_secret_kept(&self, secret: &str, processes: [&Live; 2]) {
        let files = fs::read_dir(self.scratch.path("run")).unwrap().flatten();
        let files = files.filter_map(|file| fs::read(file.path()).ok());
        for bytes in files.chain(processes.map(|process| process.log().into())) {
            assert_eq!(memchr::memmem::find(&bytes, secret.as_bytes()), None);
        }
    }

    /// The coordinator of [`JOB`] must end in the published table, and in proofs that check.
    #[track_caller]
    pub fn expect_the_table(&self, coordinator: &mut Live) {
        expect_the_table(&self.scratch, &coordinator.finish(0));
    }
}

#[track_caller]
pub fn expect_the_table(scratch: &Scratch, rows: &[Value]) {
    assert_eq!(rows.len(), PUBLISHED.len());
    for ((row, sign), spots) in rows.iter().zip(PUBLISHED.chars()).zip(1..) {
        let outcome = if sign == 'W' { "win" } else { "loss" };
        assert_eq!(row["outcome"], outcome, "{row}");
        let (proof, target) = (format!("run/proofs/{spots}.spr"), format!("0*{spots}"));
        let verdict = scratch.json(&["check", &proof, &target], 0).remove(0);
        assert_eq!(verdict["claims"][0]["outcome"], outcome);
    }
}
