//! The work penalty sends a search elsewhere, but never from a proof that is all but done.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use sprig_search::game::{Children, Game, Land, Nimber, Outcome, PositionError, SearchParams};
use sprig_search::nimber::{Couple, OpenCouple, ProofNumbers, Searcher, Table};

static NEVER: AtomicBool = AtomicBool::new(false);

/// The only land that splits, and its parts.
const SUM: u8 = 200;
const PARTS: [u8; 2] = [2, 50];

/// Any other land has one move, to the next smaller.
struct Countdown;

impl Game for Countdown {
    fn parse(&self, text: &str) -> Result<Vec<Land>, PositionError> {
        Ok(vec![couple(text.parse().unwrap()).land])
    }

    fn write(&self, land: &[u8]) -> String {
        land[0].to_string()
    }

    fn moves(&self, land: &[u8], children: &mut Children) {
        match land[0] {
            SUM => PARTS.iter().for_each(|&part| children.push_land(&[part])),
            1 => {}
            size => children.push_land(&[size - 1]),
        }
        children.end_child();
    }

    fn search_params(&self) -> SearchParams {
        SearchParams { work_penalty: 1.0, ..SearchParams::default() }
    }
}

fn couple(size: u8) -> Couple {
    Couple { land: [size][..].into(), heap: Nimber::ZERO }
}

fn searcher() -> Searcher {
    Searcher::new(Arc::new(Table::new(Arc::new(Countdown), 1 << 24)), 0)
}

#[test]
fn a_search_that_is_called_back_as_it_wins_keeps_the_win() {
    let thresholds = ProofNumbers { loss: 100.0, ..ProofNumbers::UNBOUNDED };
    let progress = searcher().search_within(&couple(12), thresholds, u64::MAX, &NEVER).unwrap();
    assert_eq!((progress.expansions, progress.outcome), (12, Some(Outcome::Loss)));
}

#[test]
fn work_does_not_count_against_a_loss_that_lacks_only_the_easier_land_of_a_sum() {
    let loss_number = |ruled_out: u8| {
        let mut searcher = searcher();
        let numbers = ProofNumbers { loss: 1.0, win: 1.0 };
        searcher.table().restore(&OpenCouple { couple: couple(SUM), numbers, work: 1000 });
        for heap in 0..ruled_out {
            searcher.table().learn_win(&[PARTS[1]], Nimber(heap)).unwrap();
        }
        searcher.search(&couple(SUM), 1, &NEVER).unwrap().numbers.loss
    };
    assert!(loss_number(0) > 1e9);
    assert!(loss_number(4) < 1e3);
}
