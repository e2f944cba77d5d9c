//! `peg count`, `peg survey` and `peg odds`, against published values.

use crate::common::Scratch;
use crate::{ask, say};

#[test]
fn the_triangle_of_15_holes_has_the_known_solutions_and_odds() {
    let scratch = Scratch::new();
    for (vacancy, solutions, odds) in [
        ("a1", "29760", ["145.74", "47.35", "6.77"]),
        ("a2", "14880", ["291.47", "47.35", "6.77"]),
        ("a3", "85258", ["141.05", "12.03", "6.73"]),
        ("b3", "1550", ["579.26", "141.61", "19.33"]),
    ] {
        let problem = format!("triangle:5 --vacancy {vacancy}");
        assert_eq!(ask(&scratch, &format!("peg count {problem}"), 0)[0]["solutions"], solutions);
        let players = ask(&scratch, &format!("peg odds {problem}"), 0);
        let one_in =
            players.iter().map(|player| format!("{:.2}", player["one_in"].as_f64().unwrap()));
        assert_eq!(Vec::from_iter(one_in), odds);
    }
    assert!(say(&scratch, "peg count triangle:5", 0).contains("\nSolutions: 29760\n"));
}

#[test]
fn the_central_game_has_the_published_winning_positions() {
    let answer = &ask(&Scratch::new(), "peg count english --only winning", 0)[0];
    assert_eq!(answer["winning"], "1679072");
    assert_eq!(answer["levels"].as_array().unwrap().len(), 32);
}

#[test]
fn surveys_find_the_published_numbers_of_solvable_pairs() {
    let scratch = Scratch::new();
    for (board, solvable) in [
        ("triangle:3", 0),
        ("triangle:4", 1),
        ("triangle:5", 12),
        ("triangle:6", 29),
        ("triangle:10", 108),
        ("english", 21),
        ("french", 10),
    ] {
        let pairs = ask(&scratch, &format!("peg survey {board}"), 0);
        assert_eq!(
            pairs.iter().filter(|pair| pair["solvable"] == true).count(),
            solvable,
            "{board}"
        );
    }
}
