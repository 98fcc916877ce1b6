use std::ops::Range;

use crate::error::signed;
use crate::{Result, sys};

/// The indices of a loop: a count, a shape such as `[3, 4]`, or ranges such as `[1..9, -1..5]`.
pub trait Indices {
    #[doc(hidden)]
    fn to_raw(&self) -> Result<sys::heddle_box>;
}

impl<const RANK: usize> Indices for [Range<i64>; RANK] {
    fn to_raw(&self) -> Result<sys::heddle_box> {
        let mut raw = sys::heddle_box { rank: signed(RANK)?, lower: [0; 4], upper: [0; 4] };
        for (axis, range) in self.iter().enumerate().take(raw.lower.len()) {
            (raw.lower[axis], raw.upper[axis]) = (range.start, range.end.max(range.start));
        }
        Ok(raw)
    }
}

impl<const RANK: usize> Indices for [usize; RANK] {
    fn to_raw(&self) -> Result<sys::heddle_box> {
        let mut ranges = self.map(|_| 0..0);
        for (range, &extent) in ranges.iter_mut().zip(self) {
            range.end = signed::<i64>(extent)?;
        }
        ranges.to_raw()
    }
}

impl Indices for Range<i64> {
    fn to_raw(&self) -> Result<sys::heddle_box> {
        [self.clone()].to_raw()
    }
}

impl Indices for usize {
    fn to_raw(&self) -> Result<sys::heddle_box> {
        [*self].to_raw()
    }
}
