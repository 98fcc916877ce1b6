//! Searching and counting.

use std::ops::RangeInclusive;
use std::ptr::null_mut;

use crate::error::signed;
use crate::handle::Handle;
use crate::{Error, ErrorCode, Result, Tensor, sys};

/// What [`Tensor::unique_all`] gives.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Unique {
    /// The distinct elements, in order.
    pub values: Tensor,
    /// Where each first occurs.
    pub indices: Tensor,
    /// The position of each element's value among them.
    pub inverse_indices: Tensor,
    /// How often each occurs.
    pub counts: Tensor,
}

const WANTED: &str = "the runtime gives what it is asked for";

fn raw_or_null(tensor: Option<&Tensor>) -> sys::heddle_tensor {
    tensor.map_or(null_mut(), Tensor::as_raw)
}

impl Tensor {
    /// The indices of the elements that aren't zero, in index order, as a row for each axis.
    pub fn nonzero(&self) -> Result<Self> {
        unsafe { Self::new(|out| sys::heddle_tensor_nonzero(self.as_raw(), out)) }
    }

    /// Where each value belongs in this sorted vector: before the elements that equal it, or else `after_ties`.
    pub fn searchsorted(&self, values: &Tensor, after_ties: bool) -> Result<Self> {
        let (sorted, values) = (self.as_raw(), values.as_raw());
        unsafe { Self::new(|out| sys::heddle_tensor_searchsorted(sorted, values, after_ties.into(), out)) }
    }

    /// Whether each element equals some element of `among`.
    pub fn isin(&self, among: &Tensor) -> Result<Self> {
        unsafe { Self::new(|out| sys::heddle_tensor_isin(self.as_raw(), among.as_raw(), out)) }
    }

    /// The values, and those that are wanted of the indices, the inverse indices and the counts.
    fn unique(&self, wanted: [bool; 3]) -> Result<(Self, [Option<Self>; 3])> {
        let mut made: [sys::heddle_tensor; 3] = [null_mut(); 3];
        let first = made.as_mut_ptr();
        let [a, b, c] = [0, 1, 2].map(|k| if wanted[k] { first.wrapping_add(k) } else { null_mut() });
        let values = unsafe { Self::new(|out| sys::heddle_tensor_unique(self.as_raw(), a, b, c, out)) }?;
        // SAFETY: the call has made these handles.
        Ok((values, made.map(|raw| (!raw.is_null()).then(|| Self::owning(unsafe { Handle::from_raw(raw) })))))
    }

    /// The distinct elements in order, whose number it waits for. No two NaNs are equal.
    pub fn unique_values(&self) -> Result<Self> {
        Ok(self.unique([false; 3])?.0)
    }

    /// The same, and how often each occurs.
    pub fn unique_counts(&self) -> Result<(Self, Self)> {
        let (values, [_, _, counts]) = self.unique([false, false, true])?;
        Ok((values, counts.expect(WANTED)))
    }

    /// The same, and the position of each element's value among them.
    pub fn unique_inverse(&self) -> Result<(Self, Self)> {
        let (values, [_, inverse, _]) = self.unique([false, true, false])?;
        Ok((values, inverse.expect(WANTED)))
    }

    /// All of those, and where each first occurs.
    pub fn unique_all(&self) -> Result<Unique> {
        let (values, others) = self.unique([true; 3])?;
        let [indices, inverse_indices, counts] = others.map(|each| each.expect(WANTED));
        Ok(Unique { values, indices, inverse_indices, counts })
    }

    /// How often each integer from zero up occurs in this vector, or the sum of its weights. It waits for the
    /// greatest, since the result has one more element than that, or `min_length`.
    pub fn bincount(&self, weights: Option<&Tensor>, min_length: usize) -> Result<Self> {
        let (weights, least) = (raw_or_null(weights), signed(min_length)?);
        unsafe { Self::new(|out| sys::heddle_tensor_bincount(self.as_raw(), weights, least, out)) }
    }

    /// How many elements lie between each two neighbours of `edges`, or the sum of their weights. The edges never
    /// fall, and the last bin has both of its own.
    pub fn histogram(&self, edges: &Tensor, weights: Option<&Tensor>) -> Result<Self> {
        self.count_between(edges, weights, false)
    }

    /// The same for bins of one width, which are quicker to find.
    pub fn histogram_even(
        &self,
        bins: usize,
        range: RangeInclusive<f64>,
        weights: Option<&Tensor>,
    ) -> Result<Self> {
        let (low, high) = range.into_inner();
        if !(bins > 0 && low < high && (high - low).is_finite()) {
            let problem = format!(
                "a histogram needs bins and a finite range that rises, not {bins} from {low} to {high}"
            );
            return Err(Error::new(ErrorCode::InvalidArgument, problem));
        }
        let edges = Self::linspace(&self.queue()?, low, high, bins.saturating_add(1), true, None)?;
        self.count_between(&edges, weights, true)
    }

    fn count_between(&self, edges: &Tensor, weights: Option<&Tensor>, is_even: bool) -> Result<Self> {
        let (x, edges, weights) = (self.as_raw(), edges.as_raw(), raw_or_null(weights));
        unsafe { Self::new(|out| sys::heddle_tensor_histogram(x, edges, weights, is_even.into(), out)) }
    }
}
