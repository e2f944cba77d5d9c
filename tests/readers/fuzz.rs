//! Whole commands on mutated files. Damage to a run folder gets fresh checksums here, so that it
//! reaches the decoders behind them.

use std::fs;
use std::path::Path;

use crate::common::Scratch;
use crate::mutate::fuzz;
use crate::samples::{sample, with_run};
use crate::{READERS, words};

/// Whether the command took its input. Any other ending must be an orderly one.
fn takes(scratch: &Scratch, arguments: &[&str]) -> bool {
    let output = scratch.command(arguments).output().unwrap();
    let (code, stderr) = (output.status.code(), String::from_utf8_lossy(&output.stderr));
    assert!(matches!(code, Some(0..=3)) && !stderr.contains("panicked"), "{arguments:?}: {stderr}");
    assert!(code != Some(2) || stderr.contains("error: "), "{stderr}");
    matches!(code, Some(0 | 3)) && (arguments.contains(&"--trust") || !stderr.contains("warning"))
}

fn fuzz_file(command: &str, samples: &[&str]) {
    let scratch = Scratch::new();
    fuzz(samples, 60, |bytes| {
        scratch.write("f", bytes);
        takes(&scratch, &words(command, "f"))
    });
}

#[test]
fn position_lists() {
    let samples = [READERS[1].1, "Mine\nid,position,note\n1,\"0*2 + 12\",\"a\nb\"\n# end\n"];
    fuzz_file("sprouts solve --time 0s --from FILE", &samples);
}

#[test]
fn board_lists() {
    fuzz_file("cram solve --time 0s --from FILE", &["2x3\n\n. . #\n. . .\n\n00*0GF\t1\n"]);
}

#[test]
fn jump_files() {
    fuzz_file(READERS[6].0, &[READERS[6].1, "My cells\n[2\n1.0 # one\n3]\n"]);
}

#[test]
fn imports() {
    let samples = [READERS[3].1, "[Positions+Nimber]\n22 1\n12+22 1\n"];
    fuzz_file("sprouts solve 2 --threads 1 --time 1s --import FILE --trust", &samples);
}

/// Puts a mutant in the place of one file of a run, and opens the run in every way.
fn fuzz_run(folder: &Path, name: &str, samples: &[Vec<u8>], seal: impl Fn(&[u8]) -> Vec<u8>) {
    fuzz(samples, 25, |bytes| {
        let scratch = with_run(folder);
        scratch.write(&format!("run/{name}"), seal(bytes));
        let commands = ["status run", "report run", "resume run --time 20ms --threads 1"];
        commands.map(|command| takes(&scratch, &words(command, ""))) == [true; 3]
    });
}

/// A mutant is a kind, a count and a payload, and follows the frames of the stored file.
fn fuzz_frames(name: &str) {
    let stored = fs::read(sample("steered").join(name)).unwrap();
    let (mut samples, mut rest) = (Vec::new(), &stored[..]);
    while let Some((head, after)) = rest.split_first_chunk::<24>() {
        let length = u32::from_le_bytes(head[12..16].try_into().unwrap()) as usize;
        samples.push([&[head[6], head[8]], &after[..length]].concat());
        rest = &after[length..];
    }
    samples.dedup_by_key(|sample| sample[0]);
    fuzz_run(&sample("steered"), name, &samples, |mutant| {
        let [kind, count, payload @ ..] = mutant else { return stored.clone() };
        let mut head = vec![0xF5, b's', b'p', b'g', 1, 0, *kind, 0, *count, 0, 0, 0];
        head.extend(
            [payload.len() as u32, crc32fast::hash(payload)].map(u32::to_le_bytes).concat(),
        );
        [&stored, &head, &crc32fast::hash(&head).to_le_bytes()[..], payload].concat()
    });
}

#[test]
fn stored_jobs() {
    fuzz_frames("job.sprig");
}

#[test]
fn journals() {
    fuzz_frames("journal.sprig");
}

#[test]
fn facts() {
    fuzz_frames("facts.sprig");
}

#[test]
fn hints() {
    fuzz_frames("hints.sprig");
}

#[test]
fn steering_logs() {
    let log = fs::read(sample("steered/steering.log")).unwrap();
    fuzz_run(&sample("steered"), "steering.log", &[log], <[u8]>::to_vec);
}

#[test]
fn checkpoints_of_counts() {
    let (folder, name) = (sample("../../peg/format-1"), "levels-c89d3ff5/state");
    let checked = fs::read(folder.join(name)).unwrap().split_off("01234567 ".len());
    fuzz_run(&folder, name, &[checked], |mutant| {
        [format!("{:08x} ", crc32fast::hash(mutant)).as_bytes(), mutant].concat()
    });
}
