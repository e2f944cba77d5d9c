//! sprig in a shell: completions, the man page, and pipes that nobody reads.

use std::io;
use std::process::{Command, Stdio};

use crate::common::Scratch;

/// The exit code, with no terminal and with both outputs closed by their reader.
fn unread(scratch: &Scratch, line: &str) -> Option<i32> {
    let (reader, writer) = io::pipe().unwrap();
    drop(reader);
    let mut command = scratch.command(&line.split(' ').collect::<Vec<_>>());
    command.stdin(Stdio::null()).stdout(writer.try_clone().unwrap()).stderr(writer);
    command.status().unwrap().code()
}

#[test]
fn a_closed_pipe_changes_no_exit_code() {
    let scratch = Scratch::new();
    scratch.write("moves", "d2-d4\nd2-d4\n");
    for (line, code) in [
        ("--help", 0),
        ("nonsense", 2),
        ("init", 0),
        ("init", 2),
        ("run sprouts.toml --time 0s", 3),
        ("sprouts solve 1..5 --out run", 0),
        ("resume run", 0),
        ("status run", 0),
        ("status nowhere", 2),
        ("watch run", 0),
        ("steer run avoid 4", 0),
        ("report run --format html", 0),
        ("report run --format svg", 0),
        ("prove run 3 --to 3.spr", 0),
        ("check 3.spr 3", 0),
        ("check 3.spr 5", 1),
        ("check 3.spr 5 --json", 1),
        ("export run --to all.spr", 0),
        ("merge run results/sprouts --out both", 0),
        ("sprouts moves 3 --values", 0),
        ("sprouts tree 2", 0),
        ("cram solve 3x3", 0),
        ("peg solve triangle:60", 0),
        ("peg count triangle:5", 0),
        ("peg survey triangle:4", 0),
        ("peg odds triangle:4", 0),
        ("peg replay english moves", 1),
        ("bench --list --positions 1", 0),
        ("completions zsh", 0),
        ("man", 0),
        // This has more paths than could ever be printed.
        (&format!("jump {} --all", ["9"; 90].join(",")), 0),
    ] {
        assert_eq!(unread(&scratch, line), Some(code), "{line}");
    }
}

#[test]
fn bash_completes_commands_flags_and_values() {
    let scratch = Scratch::new();
    scratch.write("script", scratch.run(&["completions", "bash"], 0).stdout);
    let complete = |words: &[&str]| {
        let script = r#". ./script; COMP_WORDS=(sprig "$@"); COMP_CWORD=$#
            _sprig sprig "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[*]}""#;
        let mut bash = Command::new("bash");
        bash.args(["-c", script, "bash"]).args(words).current_dir(scratch.path(""));
        String::from_utf8(bash.output().unwrap().stdout).unwrap()
    };
    assert_eq!(complete(&["rep"]), "report\n");
    assert_eq!(complete(&["peg", "solve", "--sh"]), "--shortest\n");
    assert_eq!(complete(&["report", "--format", "h"]), "html\n");
}

#[test]
fn the_man_page_has_each_command_with_its_flags_and_examples() {
    let page = Scratch::new().run(&["man"], 0).stdout;
    let entry = page.split(".SS ").find(|entry| entry.starts_with("\"sprig cram solve\"")).unwrap();
    for part in [r"\-\-misere", r"\-\-threads", r"sprig cram solve 5x7 \-\-nimber"] {
        assert!(entry.contains(part), "{part} in {entry}");
    }
    assert!(page.contains(".TH SPRIG 1") && page.contains("EXIT STATUS"));
}
