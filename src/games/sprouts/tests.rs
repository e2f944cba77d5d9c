use std::sync::atomic::AtomicBool;

use super::*;
use crate::games::canonical_trees;

#[test]
fn canonical_trees_match_the_published_counts() {
    for (spots, count) in [(2, 10), (3, 55), (4, 713), (5, 10461)] {
        let start = Sprouts.parse(&format!("0*{spots}")).unwrap();
        assert_eq!(canonical_trees(&Sprouts, &start, &AtomicBool::new(false)), Some(count));
    }
}
