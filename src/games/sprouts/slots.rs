//! Fixed arrays for the parts of one position, indexed without bounds checks or `unsafe`.

use std::ops::{Index, IndexMut};

/// A position has at most 750 lives, so 1,500 corners, and a move adds a copy of one region.
const CAPACITY: usize = 4096;

/// An array whose index is masked, which costs less than a check. The parser's limit on lives
/// keeps every index in range, and debug builds assert that.
#[derive(Clone)]
pub struct Slots<T>([T; CAPACITY]);

impl<T: Copy + Default> Default for Slots<T> {
    fn default() -> Slots<T> {
        Slots([T::default(); CAPACITY])
    }
}

impl<T> Slots<T> {
    #[inline(always)]
    pub fn span(&self, start: u16, end: u16) -> &[T] {
        &self.0[usize::from(start)..usize::from(end)]
    }

    #[inline(always)]
    pub fn span_mut(&mut self, start: u16, end: u16) -> &mut [T] {
        &mut self.0[usize::from(start)..usize::from(end)]
    }
}

impl<T> Index<u16> for Slots<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, index: u16) -> &T {
        debug_assert!(usize::from(index) < CAPACITY);
        &self.0[usize::from(index) % CAPACITY]
    }
}

impl<T> IndexMut<u16> for Slots<T> {
    #[inline(always)]
    fn index_mut(&mut self, index: u16) -> &mut T {
        debug_assert!(usize::from(index) < CAPACITY);
        &mut self.0[usize::from(index) % CAPACITY]
    }
}
