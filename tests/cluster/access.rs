//! Secrets, TLS, versions and malformed messages.

use std::io::Write;
use std::net::TcpStream;
use std::process::Command;

use crate::common::Scratch;
use crate::lab::{Lab, Live, installed};
use crate::relay::Relay;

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
    let files = std::fs::read_dir(lab.scratch.path("run")).unwrap().flatten();
    let files = files.filter_map(|file| std::fs::read(file.path()).ok());
    for bytes in files.chain([coordinator.log().into(), worker.log().into()]) {
        assert_eq!(memchr::memmem::find(&bytes, TOKEN.as_bytes()), None);
    }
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

#[test]
fn another_version_and_malformed_messages_are_refused_by_name() {
    let Some(lab) = Lab::new() else { return };
    let mut coordinator = lab.coordinator(lab.port);
    coordinator.await_saying("waiting for workers");

    let version = format!("sprig {}/", env!("CARGO_PKG_VERSION"));
    let other = version.replace(|sign: char| sign.is_ascii_digit(), "9");
    let wire = Relay::to(lab.port).swapping(&version, &other);
    let stranger = lab.worker(wire.port);
    coordinator.await_saying(&format!(":{}: it runs {other}", stranger.id()));
    expect_refusal(stranger, &format!(":{}: it runs {other}", coordinator.id()));

    let streams = std::fs::read_dir(lab.scratch.path("store/jetstream/$G/streams")).unwrap();
    let mut names = streams.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let epoch = names.find_map(|name| Some(name.strip_suffix("log")?.replace('-', "."))).unwrap();
    let mut client = TcpStream::connect(("127.0.0.1", lab.port)).unwrap();
    write!(client, "CONNECT {{\"verbose\":false}}\r\n").unwrap();
    for (stream, sender, body) in [
        ("reports", "garbled", "?".into()),
        ("reports", "lengthy", "?".repeat(600_000)),
        ("units", "misorder", "?".into()),
        ("log", "mislog", "?".into()),
    ] {
        let message = format!("{version}1 {sender}\n{body}");
        write!(client, "PUB {epoch}{stream} {}\r\n{message}\r\n", message.len()).unwrap();
    }
    coordinator.await_saying("refused a malformed message from garbled");
    coordinator.await_saying("bytes from lengthy");
    let worker = lab.worker(lab.port);
    lab.expect_the_table(&mut coordinator);
    assert!(worker.log().contains("from misorder") && worker.log().contains("from mislog"));
}
