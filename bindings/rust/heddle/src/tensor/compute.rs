//! Reductions and algorithms. A negative axis counts from the end.

use std::ops::RangeFull;
use std::ptr;

use super::Dims;
use crate::element::raw_dtype;
use crate::error::signed;
use crate::{DType, Expr, Reduction, Result, Tensor, sys};

/// Some axes, or all of them. `..`, an axis and an array of axes all convert.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Axes(Option<Vec<isize>>);

impl Axes {
    pub(super) fn with_raw<R>(&self, function: impl FnOnce(*const i64, i32) -> R) -> R {
        match self.0.as_deref().map(Dims::of_signed) {
            Some(axes) => function(axes.as_ptr(), axes.count()),
            None => function(ptr::null(), sys::HEDDLE_ALL_AXES),
        }
    }
}

impl From<RangeFull> for Axes {
    fn from(_: RangeFull) -> Self {
        Self(None)
    }
}

impl From<isize> for Axes {
    fn from(axis: isize) -> Self {
        [axis].into()
    }
}

impl From<&[isize]> for Axes {
    fn from(axes: &[isize]) -> Self {
        Self(Some(axes.into()))
    }
}

impl<const N: usize> From<[isize; N]> for Axes {
    fn from(axes: [isize; N]) -> Self {
        Self(Some(axes.into()))
    }
}

/// The choices of [`Tensor::reduce`], as in `ReduceOptions::new(1).keepdims(true)`.
#[derive(Clone, Debug, Default, PartialEq)]
#[must_use]
pub struct ReduceOptions {
    axes: Axes,
    keepdims: bool,
    dtype: Option<DType>,
    correction: f64,
}

impl ReduceOptions {
    /// Over some axes, or `..` for all.
    pub fn new(axes: impl Into<Axes>) -> Self {
        Self { axes: axes.into(), ..Self::default() }
    }

    /// Whether those axes stay, with length one.
    pub fn keepdims(self, keepdims: bool) -> Self {
        Self { keepdims, ..self }
    }

    /// The type of a sum or a product.
    pub fn dtype(self, dtype: impl Into<Option<DType>>) -> Self {
        Self { dtype: dtype.into(), ..self }
    }

    /// What a variance or a deviation takes from the count.
    pub fn correction(self, correction: f64) -> Self {
        Self { correction, ..self }
    }
}

macro_rules! reductions {
    ($($name:ident: $reduction:ident),*) => {$(
        impl Tensor {
            #[doc = concat!("The array API standard's `", stringify!($name), "`, over some axes or `..` for all.")]
            pub fn $name(&self, axes: impl Into<Axes>) -> Result<Self> {
                self.reduce(Reduction::$reduction, &ReduceOptions::new(axes))
            }
        }

        impl Expr {
            #[doc = concat!("Ends the formula with [`Tensor::", stringify!($name), "`], in the same kernel.")]
            pub fn $name(self, axes: impl Into<Axes>) -> Result<Tensor> {
                self.result()?.$name(axes)
            }
        }
    )*};
}

reductions!(sum: Sum, prod: Prod, mean: Mean, var: Var, std: Std, min: Min, max: Max);
reductions!(argmin: Argmin, argmax: Argmax, any: Any, all: All);

impl Tensor {
    /// Combines the elements along axes. Every device gives the same bits.
    pub fn reduce(&self, reduction: Reduction, options: &ReduceOptions) -> Result<Self> {
        let (how, keep, dtype) = (reduction as i32, options.keepdims.into(), raw_dtype(options.dtype));
        let (x, correction) = (self.as_raw(), options.correction);
        options.axes.with_raw(|axes, count| unsafe {
            Self::new(|out| sys::heddle_tensor_reduce(how, x, axes, count, keep, dtype, correction, out))
        })
    }

    /// The elements converted to another type, as a new tensor.
    pub fn astype(&self, dtype: DType) -> Result<Self> {
        unsafe { Self::new(|out| sys::heddle_tensor_astype(self.as_raw(), dtype as i32, out)) }
    }

    /// Running totals along an axis, which start with a zero if `include_initial` is set.
    pub fn cumulative_sum(
        &self,
        axis: isize,
        dtype: impl Into<Option<DType>>,
        include_initial: bool,
    ) -> Result<Self> {
        let (dtype, initial) = (raw_dtype(dtype.into()), include_initial.into());
        unsafe {
            Self::new(|out| {
                sys::heddle_tensor_cumulative_sum(self.as_raw(), axis as i64, dtype, initial, out)
            })
        }
    }

    /// Running products along an axis, which start with a one if `include_initial` is set.
    pub fn cumulative_prod(
        &self,
        axis: isize,
        dtype: impl Into<Option<DType>>,
        include_initial: bool,
    ) -> Result<Self> {
        let (x, dtype, initial) = (self.as_raw(), raw_dtype(dtype.into()), include_initial.into());
        unsafe { Self::new(|out| sys::heddle_tensor_cumulative_prod(x, axis as i64, dtype, initial, out)) }
    }

    /// Each element less the one before it along an axis, `n` times over.
    pub fn diff(&self, axis: isize, n: usize) -> Result<Self> {
        let n = signed(n)?;
        unsafe { Self::new(|out| sys::heddle_tensor_diff(self.as_raw(), axis as i64, n, out)) }
    }

    /// A stable sort along an axis. NaNs come last.
    pub fn sort(&self, axis: isize, descending: bool) -> Result<Self> {
        unsafe {
            Self::new(|out| sys::heddle_tensor_sort(self.as_raw(), axis as i64, descending.into(), out))
        }
    }

    /// The indices that sort an axis.
    pub fn argsort(&self, axis: isize, descending: bool) -> Result<Self> {
        unsafe {
            Self::new(|out| sys::heddle_tensor_argsort(self.as_raw(), axis as i64, descending.into(), out))
        }
    }

    /// The product of matrices or vectors, broadcast over the leading axes.
    pub fn matmul(&self, other: &Tensor) -> Result<Self> {
        unsafe { Self::new(|out| sys::heddle_tensor_matmul(self.as_raw(), other.as_raw(), out)) }
    }

    /// The sums of products over pairs of axes. The result has the other axes of `self`, and then of `other`.
    pub fn tensordot(&self, other: &Tensor, axes: &[isize], other_axes: &[isize]) -> Result<Self> {
        let ([own, its], a, b) = (Dims::of_pairs(axes, other_axes)?, self.as_raw(), other.as_raw());
        unsafe {
            Self::new(|out| sys::heddle_tensor_tensordot(a, b, own.as_ptr(), its.as_ptr(), own.count(), out))
        }
    }

    /// The sums of `self.conj() * other` along an axis of each, broadcast over the others.
    pub fn vecdot(&self, other: &Tensor, axis: isize) -> Result<Self> {
        unsafe { Self::new(|out| sys::heddle_tensor_vecdot(self.as_raw(), other.as_raw(), axis as i64, out)) }
    }

    /// Exponentials that sum to one along an axis.
    pub fn softmax(&self, axis: isize) -> Result<Self> {
        unsafe { Self::new(|out| sys::heddle_tensor_softmax(self.as_raw(), axis as i64, out)) }
    }
}
