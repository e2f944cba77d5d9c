//! Games that panic or break their contract.

use std::fmt;
use std::str::FromStr;

use sprig::{ErrorKind, Game, Solver};

use crate::common::Scratch;
use crate::{heaps, nimbers, take_up_to_three};

#[track_caller]
fn assert_fault(solver: Solver, position: &str, part: &str) {
    let error = solver.solve([position]).unwrap_err();
    assert!(error.kind() == ErrorKind::Game && error.to_string().contains(part), "{error:?}");
}

#[test]
fn a_fault_in_the_moves_is_an_error_and_spoils_no_folder() {
    type Moves = fn(u32) -> Vec<Vec<u32>>;
    let faults: [(Moves, &str); 3] = [
        (|_| panic!("no {}", "moves"), "the game panicked on '21': no moves"),
        (|heap| vec![vec![heap]], "from '21' of size 21 leaves '21' of size 21"),
        (|heap| vec![vec![1, heap + 1]], "leaves '22' of size 22"),
    ];
    for (fault, part) in faults {
        let folder = Scratch::new();
        let moves = move |heap| if heap == 21 { fault(heap) } else { take_up_to_three(heap) };
        assert_fault(heaps(moves).folder(folder.path("run")), "41", part);
        let mended = heaps(take_up_to_three).folder(folder.path("run"));
        let report = mended.solve((0..=41).map(|heap| heap.to_string())).unwrap();
        assert_eq!(nimbers(&report), (0..=41).map(|heap| Some(heap % 4)).collect::<Vec<_>>());
    }
}

/// A heap of up to six, with bad texts for the small ones.
#[derive(PartialEq, Eq)]
struct Heap(usize);

const TEXTS: [&str; 7] = ["", "1+1", "!", " 3", "5", "5", "6"];

impl fmt::Display for Heap {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(TEXTS[self.0])
    }
}

impl FromStr for Heap {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Heap, &'static str> {
        Ok(Heap(TEXTS.iter().rposition(|known| *known == text).expect("no such heap")))
    }
}

/// The heap 6 has that many moves, all to that heap. No other has any.
struct Towards(usize, usize);

impl Game for Towards {
    type Land = Heap;

    fn name(&self) -> String {
        "towards".into()
    }

    fn moves(&self, heap: &Heap) -> impl Iterator<Item = Vec<Heap>> {
        (0..if heap.0 == 6 { self.1 } else { 0 }).map(|_| vec![Heap(self.0)])
    }

    fn size(&self, heap: &Heap) -> u32 {
        heap.0 as u32
    }
}

#[test]
fn a_land_whose_text_could_be_misread_is_an_error() {
    assert_eq!(nimbers(&Solver::new(Towards(5, 1)).nimbers(true).solve(["6"]).unwrap()), [Some(1)]);
    for (heap, part) in
        ["1 to 4096 bytes", "no '+'", "'!'", "no space", "parse back"].iter().enumerate()
    {
        assert_fault(Solver::new(Towards(heap, 1)), "6", part);
    }
    assert_fault(Solver::new(Towards(5, 1)), "7", "panicked on '7': no such heap");
}

#[test]
fn endless_moves_are_an_error() {
    assert_fault(Solver::new(Towards(5, usize::MAX)), "6", "more than the limit of 1000000 moves");
}
