//! `sprig check`.

use std::path::PathBuf;

use serde_json::json;

use super::meter::Meter;
use super::targets;
use crate::cli::options::{parse_memory, room};
use crate::cli::output::note;
use crate::cli::{Done, Failure, Output};
use crate::proof::check::{Certificate, Claim, Flaw};
use crate::store::spr::Kind;

#[derive(clap::Args)]
pub struct Arguments {
    /// A proof or a table of nimbers from sprig, GLOP or SPOTS
    #[arg(value_name = "FILE.spr")]
    file: PathBuf,

    /// What the file must settle: 12, 1..20, 5x5 or a position [default: list what it settles]
    #[arg(value_name = "TARGET")]
    targets: Vec<String>,

    /// The surface of the spot counts: sphere, T1, T2, ... or P1, P2, ...
    #[arg(long, value_name = "S", value_parser = targets::parse_surface)]
    surface: Option<i32>,

    /// Threads to check with [default: the cores that this process may use]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,

    /// A cap on the whole process, like 4G [default: 3/4 of the machine's or cgroup's memory]
    #[arg(long, value_name = "SIZE", value_parser = parse_memory)]
    memory: Option<u64>,
}

pub fn run(arguments: Arguments, output: &mut Output) -> Result<Done, Failure> {
    let room = room(arguments.memory, arguments.threads)?;
    use_threads(room.threads.try_into().ok());
    let targets = targets::positions(&arguments.targets, arguments.surface.unwrap_or(0))?;
    let example = targets.first().map_or("", |it| it);
    let certificate = Certificate::open(&arguments.file, example, room.tables)?;
    let mut claims = Vec::new();
    for target in &targets {
        let bad = |cause| Failure::BadInput(format!("the target {target:.80}: {cause}"));
        claims.push((target.clone(), certificate.settle(target).map_err(bad)?));
    }
    let flaw = verify(&certificate).err();
    if flaw.is_some() {
        claims.iter_mut().for_each(|(_, claim)| *claim = None);
    } else if targets.is_empty() {
        for start in certificate.start_positions(arguments.surface) {
            let claim = certificate.settle(&start).ok().flatten();
            claims.extend(claim.map(|claim| (start, Some(claim))));
        }
    }
    let file = arguments.file.display();
    let unsettled: Vec<&str> = claims.iter().filter(|it| it.1.is_none()).map(|it| &*it.0).collect();
    let error = match &flaw {
        Some(flaw) => Some(format!("{file}, {flaw}")),
        None if unsettled.is_empty() => None,
        None => Some(format!("{file} does not settle {}", unsettled.join(", "))),
    };
    let (positions, misere) = (certificate.entries().len(), certificate.kind() != Kind::Nimbers);
    if output.json {
        let claim = |(target, claim): &(String, Option<Claim>)| match claim {
            Some(claim) => json!({"target": target, "outcome": claim.outcome}),
            None => json!({"target": target, "outcome": "unknown"}),
        };
        let claims: Vec<_> = claims.iter().map(claim).collect();
        let mut line = json!({"valid": error.is_none(), "positions": positions, "claims": claims});
        if let Some(error) = &error {
            line["error"] = json!(error);
        }
        output.object(&line)?;
    } else if flaw.is_none() {
        let play = if misere { "misère" } else { "normal" };
        output.line(format_args!("{file}: all {positions} positions hold, in {play} play"))?;
        let width = claims.iter().map(|(target, _)| target.len()).max().unwrap_or(0).min(40);
        for (target, claim) in &claims {
            output.line(format_args!("{target:width$}  {}", describe(*claim)))?;
        }
    }
    output.flush()?;
    Ok(error.map_or(Done::Finished, |error| {
        note(format_args!("error: {error}"));
        Done::Refuted
    }))
}

/// Sets how many threads check a proof.
pub fn use_threads(threads: Option<u16>) {
    if let Some(threads) = threads {
        // This fails only if the pool is in use already, and then it serves as it is.
        let _ = rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global();
    }
}

/// Verifies every entry, with progress.
pub fn verify(certificate: &Certificate) -> Result<(), Flaw> {
    let meter = Meter::counting("checking", certificate.entries().len());
    certificate.verify(&|| meter.tick())
}

pub fn describe(claim: Option<Claim>) -> String {
    match claim {
        Some(Claim { outcome, nimber: Some(nimber) }) => format!("{outcome:4}  nimber {nimber}"),
        Some(Claim { outcome, nimber: None }) => outcome.to_string(),
        None => "not settled".to_string(),
    }
}
