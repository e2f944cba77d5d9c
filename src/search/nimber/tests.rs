use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::*;
use crate::games::Game;
use crate::games::sprouts::Sprouts;

#[test]
fn small_games() {
    let table = Arc::new(Table::new(Arc::new(Sprouts), 1 << 30));
    let mut searcher = Searcher::new(table.clone(), 0);
    for spots in 1..=11 {
        let lands = Sprouts.parse(&format!("0*{spots}")).unwrap();
        let outcome = searcher.outcome(&lands, Nimber::ZERO, &AtomicBool::new(false)).unwrap();
        assert_eq!(outcome == Some(Outcome::Win), spots % 6 >= 3);
        println!("{spots} {:?}", table.stats());
    }
}
