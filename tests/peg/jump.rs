//! `sprig jump`.

use serde_json::json;

use crate::common::Scratch;
use crate::{ask, say};

#[test]
fn all_paths_follow_the_answer() {
    let expected = [
        json!({"winnable": true, "shortest": [2, 1, 6, 3], "paths": "2"}),
        json!({"path": [2, 1, 3, 3, 3]}),
        json!({"path": [2, 1, 6, 3]}),
    ];
    assert_eq!(ask(&Scratch::new(), "jump 2,0,3,6,0,0,3,0,0,3,1,0 --all", 0), expected);
}

#[test]
fn the_empty_array_is_won_and_a_zero_is_not() {
    let scratch = Scratch::new();
    assert_eq!(
        ask(&scratch, "jump []", 0),
        [json!({"winnable": true, "shortest": [], "paths": "1"})]
    );
    assert_eq!(
        ask(&scratch, "jump 0 --all", 0),
        [json!({"winnable": false, "shortest": null, "paths": "0"})]
    );
}

#[test]
fn files_are_read_as_saved() {
    let scratch = Scratch::new();
    for text in [
        "2,2,0,1",
        "\u{FEFF}cells\r\n2\r\n2\r\n\r\n0\r\n1",
        "[2, 2,\n 0, 1] # mine",
        "\"2\";2.0;0;1;",
    ] {
        scratch.write("cells", text);
        assert_eq!(
            ask(&scratch, "jump --from cells", 0)[0]["shortest"],
            json!([1, 2, 1]),
            "{text}"
        );
    }
}

#[test]
fn a_bad_cell_is_named_with_its_place() {
    let scratch = Scratch::new();
    scratch.write("cells", "1 2\n3 x");
    for (line, cause) in [
        ("1,-2", "cell 2: '-2' is negative"),
        ("-1,2", "cell 1: '-1' is negative"),
        ("1 -2", "cell 2: '-2' is negative"),
        ("1,2.5", "cell 2: '2.5' is not a whole number"),
        ("1,#N/A,2", "cell 2: '#N/A'"),
        ("1,,2", "cell 2: there is no number"),
        ("--from cells", "cells, line 2, cell 4: 'x'"),
    ] {
        let said = say(&scratch, &format!("jump {line}"), 2);
        assert!(said.contains(cause), "{line}: {said}");
    }
}

#[test]
fn only_an_enormous_count_is_withheld() {
    let scratch = Scratch::new();
    scratch.write("ones", "1\n".repeat(300_000));
    assert_eq!(ask(&scratch, "jump --from ones", 0)[0]["paths"], "1");
    scratch.write("wide", "1000000,".repeat(300_000));
    let answer = &ask(&scratch, "jump --from wide", 0)[0];
    assert_eq!((&answer["shortest"], &answer["paths"]), (&json!([300_000]), &json!(null)));
    assert!(answer["reason"].as_str().unwrap().contains("digits"));
}

#[test]
fn no_cell_is_dropped_or_made_up_in_silence() {
    let scratch = Scratch::new();
    for (text, code, message) in [
        ("1,1,,", 2, "no number"),
        ("NaN\n1\n2\n", 2, "NaN"),
        ("index,value\n0,2\n1,0\n2,1\n", 2, "several columns"),
        ("2,0,\n1,\n", 0, "line 2: no cell follows"),
    ] {
        scratch.write("cells.txt", text);
        let said = scratch.run(&["jump", "--from", "cells.txt"], code).stderr;
        assert!(said.contains(message), "{text:?}: {said}");
    }
}
