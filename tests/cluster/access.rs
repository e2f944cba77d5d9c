//! Secrets, TLS, versions and malformed messages.

use std::io::Write;
use std::net::TcpStream;
use std::process::Command;

use crate::common::Scratch;
use crate::lab::{Lab, Live, installed, wait_until};
use crate::relay::{Relay, UNIT};

const TOKEN: &str = "tQx7vLm2Zp9";
const JETSTREAM: &str = "jetstream { store_dir: store }\n";

fn guarded(token: &str) -> String {
    format!("{JETSTREAM}authorization {{ token: {token} }}")
}

#[track_caller]
fn expect_refusal(mut process: Live, cause: &str) {
    process.finish(2);
    assert!(process.log().contains(cause) && !process.log().contains(TOKEN), "{}", process.log());
}

#[test]
fn a_token_lets_in_and_is_written_nowhere() {
    let Some(lab) = Lab::with(Scratch::new(), &guarded(TOKEN)) else { return };
    lab.scratch.write("token", format!("\u{FEFF}# the lab's server\r\n\r\n {TOKEN}\r\n"));
    let mut coordinator = lab.start(lab.port, "run job.toml --out run --token-file token");
    let mut command = lab.command(lab.port, "worker");
    command.env("NATS_TOKEN", TOKEN);
    let mut worker = Live::spawn(&lab.scratch, command);
    lab.expect_the_table(&mut coordinator);
    worker.finish(0);
    lab.expect_secret_kept(TOKEN, [&coordinator, &worker]);
}

#[test]
fn a_wrong_secret_is_an_error_and_is_not_shown() {
    let Some(lab) = Lab::with(Scratch::new(), &guarded("another")) else { return };
    lab.scratch.write("token", TOKEN);
    lab.scratch.write("two", format!("{TOKEN}\n{TOKEN}"));
    for command in ["worker", "run job.toml --out run"] {
        for (flags, cause) in [
            ("", "wants a secret"),
            ("--token-file token", "refused the token"),
            ("--token-file two", "two must hold one line"),
            (&*format!("--token-file {TOKEN}"), "--token-file must name a file"),
            (&*format!("--creds {TOKEN}"), "NATS_CREDS must name a file"),
            ("--creds token", "token is not a NATS credentials file"),
        ] {
            expect_refusal(lab.start(lab.port, &format!("{command} {flags}")), cause);
        }
    }
    assert!(!lab.scratch.path("run").exists());
    let url = format!("nats://{TOKEN}@127.0.0.1:{}", lab.port);
    let command = lab.scratch.command(&["worker", "--nats", &url]);
    expect_refusal(Live::spawn(&lab.scratch, command), "takes no secret");
}

#[test]
fn a_token_that_changes_during_a_run_ends_it_resumably() {
    let Some(mut lab) = Lab::with(Scratch::new(), &guarded(TOKEN)) else { return };
    lab.scratch.write("token", TOKEN);
    let mut coordinator = lab.start(lab.port, "run job.toml --out run --token-file token");
    let worker = lab.start(lab.port, "worker --job other --token-file token");
    worker.await_saying("passing over");
    lab.kill_server();
    lab.scratch.write("nats.conf", guarded("another"));
    lab.start_server();
    expect_refusal(worker, "refused the token");
    coordinator.finish(1);
    assert!(coordinator.log().contains("refused the token"));
    lab.scratch.run(&["resume", "run"], 0);
}

#[test]
fn tls_checks_both_sides() {
    let (Some(openssl), scratch) = (installed("openssl"), Scratch::new()) else { return };
    let leaf = "-CA ca.pem -CAkey ca.key -addext basicConstraints=CA:FALSE \
                -addext subjectAltName=IP:127.0.0.1";
    for (name, flags) in [("ca", ""), ("stranger", ""), ("server", leaf), ("client", leaf)] {
        let words = format!(
            "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN={name} \
             -keyout {name}.key -out {name}.pem {flags}"
        );
        let mut command = Command::new(&openssl);
        let made = command.args(words.split_whitespace()).current_dir(scratch.path("")).output();
        assert!(made.as_ref().unwrap().status.success(), "{made:?}");
    }
    let tls = "tls { cert_file: server.pem, key_file: server.key, ca_file: ca.pem, verify: true }";
    let Some(lab) = Lab::with(scratch, &format!("{JETSTREAM}{tls}")) else { return };
    let identity = "--tls-cert client.pem --tls-key client.key";
    for flags in [&format!("--tls-ca stranger.pem {identity}"), identity, "--tls-ca ca.pem"] {
        expect_refusal(lab.start(lab.port, &format!("worker {flags}")), "no TLS with");
    }
    let _worker = lab.start(lab.port, &format!("worker --tls-ca ca.pem {identity}"));
    let run = format!("run job.toml --out run --tls-ca ca.pem {identity}");
    lab.expect_the_table(&mut lab.start(lab.port, &run));

    let Some(plain) = Lab::new() else { return };
    expect_refusal(lab.start(plain.port, "worker --tls-ca ca.pem"), "no TLS with");
}

#[test]
fn a_server_without_jetstream_is_named() {
    let Some(lab) = Lab::with(Scratch::new(), "max_payload: 1MB") else { return };
    expect_refusal(lab.coordinator(lab.port), "needs JetStream");
}

#[test]
fn a_worker_gives_up_without_a_coordinator() {
    let Some(lab) = Lab::new() else { return };
    let mut worker = lab.start(lab.port, "worker --wait 100ms");
    worker.finish(1);
    assert!(worker.log().contains("no word from a coordinator"));
}

/// A mock worker, which sends any bytes to the one run on the test's server.
struct Sender {
    client: TcpStream,
    epoch: String,
}

impl Sender {
    fn new(lab: &Lab) -> Sender {
        let streams = std::fs::read_dir(lab.scratch.path("store/jetstream/$G/streams")).unwrap();
        let mut names = streams.map(|entry| entry.unwrap().file_name().into_string().unwrap());
        let epoch = names.find_map(|name| Some(name.strip_suffix("log")?.replace('-', ".")));
        let mut client = TcpStream::connect(("127.0.0.1", lab.port)).unwrap();
        write!(client, "CONNECT {{\"verbose\":false}}\r\n").unwrap();
        Sender { client, epoch: epoch.unwrap() }
    }

    fn send(&mut self, stream: &str, name: &str, body: &[u8]) {
        let line = format!("sprig {}/1 {name}\n", env!("CARGO_PKG_VERSION"));
        let head = format!("PUB {}{stream} {}\r\n{line}", self.epoch, line.len() + body.len());
        self.client.write_all(&[head.as_bytes(), body, b"\r\n"].concat()).unwrap();
    }

    /// A well-formed report on the first unit, with these bytes inside.
    fn report(&mut self, name: &str, answer: Option<&[u8]>, outline: &[u8]) {
        let counted = |bytes: &[u8]| [&[bytes.len() as u8], bytes].concat();
        let answer = answer.map_or(vec![0], |bytes| [vec![1], counted(bytes)].concat());
        // Done, unit 1, Ok; then within reach, and no expansions or seconds.
        let body = [&[1, 1, 0][..], &answer, &[0; 10], &counted(outline)].concat();
        self.send("reports", name, &body);
    }
}

/// A coordinator whose first unit is out, with a worker that is gone.
fn with_a_unit_out(lab: &Lab) -> Live {
    let coordinator = lab.coordinator(lab.port);
    let wire = Relay::to(lab.port).silent_after(1, UNIT);
    let _worker = lab.worker(wire.port);
    wire.await_silence();
    coordinator
}

#[test]
fn a_garbled_answer_or_outline_is_refused_by_name_and_its_unit_is_done_again() {
    let Some(lab) = Lab::new() else { return };
    let sketch = |land: &str, heap: u8, ruled_out: &[u8]| {
        [&[land.len() as u8], land.as_bytes(), &[heap], &[0; 9], ruled_out].concat()
    };
    let (mut coordinator, mut mock) = (with_a_unit_out(&lab), Sender::new(&lab));
    mock.report("sound", None, &[]);
    wait_until(|| lab.status()["cluster"]["units"] == 1);
    assert!(!coordinator.log().contains("refused"), "the mock must speak the protocol");
    drop(coordinator);

    let Some(lab) = Lab::new() else { return };
    (coordinator, mock) = (with_a_unit_out(&lab), Sender::new(&lab));
    let all_ruled_out = [253, 255, 255, 255, 255, 255, 255, 255, 255];
    let cases = [
        ("no-answer", Some(&b"?"[..]), Vec::new()),
        ("empty-answer", Some(b""), Vec::new()),
        ("a-move", Some(b"\x02\x0222"), Vec::new()),
        ("large-nimber", Some(&[0, 200]), Vec::new()),
        ("no-outline", None, b"?".to_vec()),
        ("no-land", None, sketch("((", 0, &[0])),
        ("large-heap", None, sketch("0*9", 200, &[0])),
        ("no-nimber-left", None, sketch("0*9", 0, &all_ruled_out)),
    ];
    for (name, answer, outline) in cases {
        mock.report(name, answer, &outline);
        wait_until(|| coordinator.log().contains(name) || coordinator.has_exited());
        assert!(coordinator.log().contains(&format!("refused a malformed message from {name}")));
    }
    let _worker = lab.worker(lab.port);
    lab.expect_the_table(&mut coordinator);
}

#[test]
fn a_garbled_answer_on_a_peg_pair_is_refused_by_name() {
    let Some(lab) = Lab::new() else { return };
    lab.scratch.write("job.toml", "game = 'peg'\ntask = 'survey'\nboard = 'triangle:5'");
    let mut coordinator = with_a_unit_out(&lab);
    let mut mock = Sender::new(&lab);
    mock.report("garbled", Some(b"{\"solv"), &[]);
    coordinator.await_saying("refused a malformed message from garbled");
    let _worker = lab.worker(lab.port);
    assert!(coordinator.finish(0).iter().all(|row| row["solvable"].is_boolean()));
}

/// A wire across which each side takes the other for another version, and that version.
fn wire_between_versions(lab: &Lab) -> (Relay, String) {
    let version = format!("sprig {}/", env!("CARGO_PKG_VERSION"));
    let other = version.replace(|sign: char| sign.is_ascii_digit(), "9");
    (Relay::to(lab.port).swapping(&version, &other), other)
}

#[test]
fn a_coordinator_of_another_version_ends_only_the_workers_of_its_own_job() {
    let Some(lab) = Lab::new() else { return };
    lab.scratch.write("other.toml", "game = 'sprouts'\nspots = 3");
    let (wire, other) = wire_between_versions(&lab);
    let _stranger = lab.start(wire.port, "run other.toml");
    let mut worker = lab.start(lab.port, "worker --job job");
    worker.await_saying("passing over the job 'other'");
    expect_refusal(lab.start(lab.port, "worker --job other"), &format!("it runs {other}"));
    lab.expect_the_table(&mut lab.coordinator(lab.port));
    worker.finish(0);
}

#[test]
fn another_version_and_malformed_messages_are_refused_by_name() {
    let Some(lab) = Lab::new() else { return };
    let mut coordinator = lab.coordinator(lab.port);
    coordinator.await_saying("waiting for workers");

    let (wire, other) = wire_between_versions(&lab);
    let stranger = lab.worker(wire.port);
    coordinator.await_saying(&format!(":{}: it runs {other}", stranger.id()));
    expect_refusal(stranger, &format!(":{}: it runs {other}", coordinator.id()));

    let mut mock = Sender::new(&lab);
    for (stream, sender, body) in [
        ("reports", "garbled", "?".to_string()),
        ("reports", "lengthy", "?".repeat(600_000)),
        ("units", "misorder", "?".into()),
        ("log", "mislog", "?".into()),
    ] {
        mock.send(stream, sender, body.as_bytes());
    }
    coordinator.await_saying("refused a malformed message from garbled");
    coordinator.await_saying("bytes from lengthy");
    let worker = lab.worker(lab.port);
    lab.expect_the_table(&mut coordinator);
    assert!(worker.log().contains("from misorder") && worker.log().contains("from mislog"));
}
