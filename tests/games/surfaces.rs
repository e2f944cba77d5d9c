//! Values are those of Lemoine and Viennot.

use crate::common::Scratch;
use crate::{claims, column, prove, solve, squeezed, words};

#[test]
fn a_job_over_surfaces_marks_where_they_differ_from_the_plane() {
    let scratch = Scratch::new();
    scratch.write(
        "job.toml",
        "game = 'sprouts'\nspots = '2..5'\nsurfaces = 'P1..P2, T1'\nnimber = true",
    );
    scratch.run(&words("run job.toml --out run"), 0);
    let report = squeezed(&scratch.run(&words("report run"), 0).stdout);
    let grid = [
        r"Surface \ spots 2 3 4 5",
        "sphere 0 1 1 1",
        "T1 0 1 1 1",
        "P1 1* 1 1 0*",
        "P2 1* 1 1 0*",
    ];
    assert!(report.windows(5).any(|lines| lines == grid), "{report:#?}");
    let rows = scratch.json(&words("report run"), 0);
    assert_eq!(column(&rows[3..8], "against_plane"), "null differs same same differs");
}

#[test]
fn a_huge_genus_is_the_search_and_the_proof_of_its_limit() {
    let scratch = Scratch::new();
    let effort = |surface| {
        let line =
            format!("sprouts solve 3 --surface {surface} --nimber --threads 1 --out {surface}");
        let rows = scratch.json(&words(&line), 0);
        (column(&rows, "nimber"), column(&rows, "expansions"))
    };
    for (limit, huge) in [("T8", "T1000"), ("P16", "P1000"), ("P15", "P999999999")] {
        assert_eq!(effort(limit), effort(huge));
        prove(&scratch, &format!("{huge} --to proof.spr"));
        assert_eq!(claims(&scratch, &format!("check proof.spr 3 --surface {huge}")), "win");
    }
}

#[test]
fn a_proof_holds_for_its_own_surface_only() {
    let scratch = Scratch::new();
    assert_eq!(solve(&scratch, "sprouts solve 5 --surface P1 --out run", "outcome"), "loss");
    prove(&scratch, "run --to proof.spr");
    assert_eq!(claims(&scratch, "check proof.spr 5 --surface P1"), "loss");
    scratch.run(&words("check proof.spr 5 --surface T1"), 1);
    scratch.write("moved.spr", scratch.read("proof.spr").replace("@-1", "@1"));
    scratch.run(&words("check moved.spr"), 1);
}

#[test]
fn every_sprouts_command_takes_surfaces() {
    let scratch = Scratch::new();
    assert_eq!(solve(&scratch, "sprouts tree 3 --surface T2", "canonical_trees"), "179");
    assert_eq!(solve(&scratch, "sprouts solve 0*2 0.2@3 1zy.zy --nimber", "nimber"), "0 1 1");
    let children = solve(&scratch, "sprouts moves 2 --surface P1", "position");
    assert!(children.split(' ').any(|child| child == "0.abab"), "{children}");
    scratch.write("list.txt", "position\n0*2@−1\n0*2\n");
    assert_eq!(solve(&scratch, "sprouts solve --from list.txt", "outcome"), "win loss");
}

#[test]
fn unclear_surfaces_are_refused() {
    let scratch = Scratch::new();
    for (line, cause) in [
        ("solve 3 --surface P0", "cross-cap"),
        ("solve 3 --surface donut", "T1"),
        ("solve 3 --surface T9999999999", "at most"),
        ("solve 81 --surface T1", "80 spots"),
        ("solve 0.AB|AB --surface T1", "each region"),
        ("tree 0*2@1 --surface P1", "each region"),
    ] {
        let message = scratch.run(&words(&format!("sprouts {line}")), 2).stderr;
        assert!(message.contains(cause), "{line}: {message}");
    }
}
