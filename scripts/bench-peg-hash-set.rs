//! The baseline of bench-peg.py: counts the reachable positions of the English central game, up
//! to symmetry, with a hash set for each level.

/// The board is 7 rows of 8 bits, so that no jump wraps round.
const BOARD: u64 = 0x001C_1C7F_7F7F_1C1C;
const CENTRE: u64 = 1 << 27;
const BATCH: usize = 64;

fn transpose(mut pegs: u64) -> u64 {
    for (shift, mask) in
        [(7, 0x00AA_00AA_00AA_00AA), (14, 0x0000_CCCC_0000_CCCC), (28, 0x0000_0000_F0F0_F0F0)]
    {
        let differing = (pegs ^ pegs >> shift) & mask;
        pegs ^= differing | differing << shift;
    }
    pegs
}

fn images(pegs: u64) -> [u64; 8] {
    let (flip, turn) = (|p: u64| p.swap_bytes() >> 8, |p: u64| p.reverse_bits() >> 9);
    let four = |p| [p, flip(p), turn(p), flip(turn(p))];
    let (plain, crossed) = (four(pegs), four(transpose(pegs)));
    std::array::from_fn(|at| if at < 4 { plain[at] } else { crossed[at - 4] })
}

fn main() {
    let line = |bit: u32, step: u32| (1 | 1 << step | 1 << (2 * step)) << bit;
    let lines = [1, 8].map(|step| Vec::from_iter((0..64).map(|bit| images(line(bit, step)))));
    let (mut level, mut total) = (vec![BOARD ^ CENTRE], 0);
    while !level.is_empty() {
        total += level.len();
        let bits = (4 * level.len()).max(1 << 16).next_power_of_two().trailing_zeros();
        let place = |pegs: u64| (pegs.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - bits)) as usize;
        let (mut table, mut children) = (vec![0u64; 1 << bits], Vec::new());
        for batch in level.chunks(BATCH) {
            for &pegs in batch {
                let (empty, parent) = (BOARD ^ pegs, images(pegs));
                for (step, lines) in [1, 8].into_iter().zip(&lines) {
                    let ends = pegs & empty >> (2 * step) | empty & pegs >> (2 * step);
                    let mut jumps = ends & pegs >> step;
                    while jumps != 0 {
                        let line = &lines[jumps.trailing_zeros() as usize];
                        let child = (0..8).fold(u64::MAX, |c, at| c.min(parent[at] ^ line[at]));
                        prefetch(&table[place(child)]);
                        children.push(child);
                        jumps &= jumps - 1;
                    }
                }
            }
            for child in children.drain(..) {
                let mut at = place(child);
                while table[at] != 0 && table[at] != child {
                    at = (at + 1) & (table.len() - 1);
                }
                table[at] = child;
            }
        }
        table.retain(|&pegs| pegs != 0);
        level = table;
    }
    println!("{total}");
}

fn prefetch(_slot: &u64) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch changes nothing, and every x86-64 processor has it.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(_slot).cast());
    }
}
