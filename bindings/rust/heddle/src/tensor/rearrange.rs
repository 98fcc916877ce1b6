//! Views, subscripts and joining. A negative axis or index counts from the end.

use std::ops::{Range, RangeFrom, RangeFull, RangeTo};
use std::ptr;

use super::Dims;
use crate::error::{call, signed};
use crate::{Axes, Operand, Result, Tensor, sys};

/// One entry between NumPy's brackets. Integers, half-open ranges and `&tensor` convert, which [`at!`](crate::at) does.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Subscript<'a> {
    /// One position, which drops the axis.
    At(isize),
    /// As in Python. A bound that is left out is the end that the step starts from, or runs to.
    Slice {
        /// The first position.
        start: Option<isize>,
        /// The position to stop before.
        stop: Option<isize>,
        /// Negative to go backwards.
        step: isize,
    },
    /// An axis of length one.
    NewAxis,
    /// All the axes that no other subscript takes.
    Ellipsis,
    /// Integers, or a mask.
    Tensor(&'a Tensor),
}

/// The subscripts for [`Tensor::index`] and [`Tensor::assign`]: `at![0, 2..5, .., &mask]`.
#[macro_export]
macro_rules! at {
    ($($entry:expr),* $(,)?) => {
        &[$($crate::Subscript::from($entry)),*]
    };
}

impl Subscript<'_> {
    /// Python's `::step`.
    pub fn step(step: isize) -> Self {
        Self::Slice { start: None, stop: None, step }
    }

    fn between(start: Option<isize>, stop: Option<isize>) -> Self {
        Self::Slice { start, stop, step: 1 }
    }

    fn raw(&self) -> sys::heddle_subscript {
        let blank =
            |kind| sys::heddle_subscript { kind, start: 0, stop: 0, step: 0, tensor: ptr::null_mut() };
        match *self {
            Self::At(at) => {
                sys::heddle_subscript { start: at as i64, ..blank(sys::HEDDLE_SUBSCRIPT_KIND_INTEGER) }
            }
            Self::Slice { start, stop, step } => {
                let (first, last) =
                    if step < 0 { (isize::MAX, isize::MIN) } else { (isize::MIN, isize::MAX) };
                let [start, stop, step] =
                    [start.unwrap_or(first), stop.unwrap_or(last), step].map(|n| n as i64);
                sys::heddle_subscript { start, stop, step, ..blank(sys::HEDDLE_SUBSCRIPT_KIND_SLICE) }
            }
            Self::NewAxis => blank(sys::HEDDLE_SUBSCRIPT_KIND_NEW_AXIS),
            Self::Ellipsis => blank(sys::HEDDLE_SUBSCRIPT_KIND_ELLIPSIS),
            Self::Tensor(of) => {
                sys::heddle_subscript { tensor: of.as_raw(), ..blank(sys::HEDDLE_SUBSCRIPT_KIND_TENSOR) }
            }
        }
    }
}

/// A position that doesn't fit is past the end of any axis.
fn position(value: impl TryInto<isize>) -> isize {
    value.try_into().unwrap_or(isize::MAX)
}

macro_rules! conversions {
    ($($integer:ty),*) => {$(
        conversions!($integer => |at| Self::At(position(at)));
        conversions!(Range<$integer> => |range| Self::between(Some(position(range.start)), Some(position(range.end))));
        conversions!(RangeFrom<$integer> => |range| Self::between(Some(position(range.start)), None));
        conversions!(RangeTo<$integer> => |range| Self::between(None, Some(position(range.end))));
    )*};
    ($type:ty => |$value:pat_param| $index:expr) => {
        impl From<$type> for Subscript<'_> {
            fn from($value: $type) -> Self {
                $index
            }
        }
    };
}

conversions!(i32, i64, isize, usize);
conversions!(RangeFull => |_| Self::step(1));

impl<'a> From<&'a Tensor> for Subscript<'a> {
    fn from(tensor: &'a Tensor) -> Self {
        Self::Tensor(tensor)
    }
}

type WithAxes = unsafe fn(sys::heddle_tensor, *const i64, i32, *mut sys::heddle_tensor) -> sys::heddle_status;
type Store = unsafe fn(
    sys::heddle_tensor,
    *const sys::heddle_subscript,
    i32,
    *const sys::heddle_operand,
) -> sys::heddle_status;
type Join = unsafe fn(*const sys::heddle_tensor, usize, i64, *mut sys::heddle_tensor) -> sys::heddle_status;

impl Tensor {
    /// NumPy's `x[at]`: a view, unless a subscript is a tensor.
    pub fn index(&self, at: &[Subscript<'_>]) -> Result<Self> {
        let (raw, count) = (Vec::from_iter(at.iter().map(Subscript::raw)), signed(at.len())?);
        unsafe { Self::new(|out| sys::heddle_tensor_index(self.as_raw(), raw.as_ptr(), count, out)) }
    }

    /// NumPy's `x[at] = value`, as if the value were copied first. `at![]` sets every element.
    pub fn assign<'a>(&self, at: &[Subscript<'_>], value: impl Into<Operand<'a>>) -> Result<()> {
        self.store(sys::heddle_tensor_assign, at, &value.into())
    }

    /// NumPy's `add.at`: an element that is picked several times gets all its values.
    pub fn add_at<'a>(&self, at: &[Subscript<'_>], value: impl Into<Operand<'a>>) -> Result<()> {
        self.store(sys::heddle_tensor_add_at, at, &value.into())
    }

    fn store(&self, function: Store, at: &[Subscript<'_>], value: &Operand<'_>) -> Result<()> {
        let (raw, count) = (Vec::from_iter(at.iter().map(Subscript::raw)), signed(at.len())?);
        let operand = value.raw()?;
        call(|| unsafe { function(self.as_raw(), raw.as_ptr(), count, &operand) })
    }

    fn with_dims(&self, function: WithAxes, dims: &Dims) -> Result<Self> {
        unsafe { Self::new(|out| function(self.as_raw(), dims.as_ptr(), dims.count(), out)) }
    }

    fn with_axes(&self, function: WithAxes, axes: &Axes) -> Result<Self> {
        axes.with_raw(|axes, count| unsafe { Self::new(|out| function(self.as_raw(), axes, count, out)) })
    }

    /// A view where the strides allow one, and else a copy. One extent may be -1.
    pub fn reshape(&self, shape: &[isize]) -> Result<Self> {
        self.with_dims(sys::heddle_tensor_reshape, &Dims::of_signed(shape))
    }

    /// A view that repeats elements, and can't be written.
    pub fn broadcast_to(&self, shape: &[usize]) -> Result<Self> {
        self.with_dims(sys::heddle_tensor_broadcast_to, &Dims::of_shape(shape)?)
    }

    /// A view with the axes in this order.
    pub fn permute_dims(&self, order: &[isize]) -> Result<Self> {
        self.with_axes(sys::heddle_tensor_permute_dims, &order.into())
    }

    /// A view with some axes in new places, and the others in their old order.
    pub fn moveaxis(&self, source: &[isize], destination: &[isize]) -> Result<Self> {
        let ([from, to], x) = (Dims::of_pairs(source, destination)?, self.as_raw());
        unsafe {
            Self::new(|out| sys::heddle_tensor_moveaxis(x, from.as_ptr(), to.as_ptr(), to.count(), out))
        }
    }

    /// A view with the axes reversed.
    pub fn transpose(&self) -> Result<Self> {
        self.with_axes(sys::heddle_tensor_permute_dims, &Axes::default())
    }

    /// A view with a new axis of length one.
    pub fn expand_dims(&self, axis: isize) -> Result<Self> {
        unsafe { Self::new(|out| sys::heddle_tensor_expand_dims(self.as_raw(), axis as i64, out)) }
    }

    /// A view without these axes of length one, or without all such for `..`.
    pub fn squeeze(&self, axes: impl Into<Axes>) -> Result<Self> {
        self.with_axes(sys::heddle_tensor_squeeze, &axes.into())
    }

    /// A view with the elements along these axes reversed.
    pub fn flip(&self, axes: impl Into<Axes>) -> Result<Self> {
        self.with_axes(sys::heddle_tensor_flip, &axes.into())
    }

    fn join<'a>(function: Join, parts: impl IntoIterator<Item = &'a Tensor>, axis: isize) -> Result<Self> {
        let raw = Vec::from_iter(parts.into_iter().map(Tensor::as_raw));
        unsafe { Self::new(|out| function(raw.as_ptr(), raw.len(), axis as i64, out)) }
    }

    /// Joins tensors along an axis that they have.
    pub fn concat<'a>(parts: impl IntoIterator<Item = &'a Tensor>, axis: isize) -> Result<Self> {
        Self::join(sys::heddle_tensor_concat, parts, axis)
    }

    /// Joins tensors of one shape along a new axis.
    pub fn stack<'a>(parts: impl IntoIterator<Item = &'a Tensor>, axis: isize) -> Result<Self> {
        Self::join(sys::heddle_tensor_stack, parts, axis)
    }

    /// The slices at these indices along an axis.
    pub fn take(&self, indices: &Tensor, axis: isize) -> Result<Self> {
        unsafe { Self::new(|out| sys::heddle_tensor_take(self.as_raw(), indices.as_raw(), axis as i64, out)) }
    }

    /// For each position of `indices`, the element that it names along an axis.
    pub fn take_along_axis(&self, indices: &Tensor, axis: isize) -> Result<Self> {
        let indices = indices.as_raw();
        unsafe {
            Self::new(|out| sys::heddle_tensor_take_along_axis(self.as_raw(), indices, axis as i64, out))
        }
    }

    /// The elements moved `shift` places up an axis. Those that pass its end come round to its start.
    pub fn roll(&self, shift: isize, axis: isize) -> Result<Self> {
        unsafe { Self::new(|out| sys::heddle_tensor_roll(self.as_raw(), shift as i64, axis as i64, out)) }
    }

    /// Each slice along an axis, several times in a row. `counts` is a number, or a vector with one for each slice,
    /// whose total it waits for.
    pub fn repeat<'a>(&self, counts: impl Into<Operand<'a>>, axis: isize) -> Result<Self> {
        let counts = counts.into();
        let raw = counts.raw()?;
        unsafe { Self::new(|out| sys::heddle_tensor_repeat(self.as_raw(), &raw, axis as i64, out)) }
    }

    /// Copies of the whole, side by side. The counts line up with the last axes.
    pub fn tile(&self, counts: &[usize]) -> Result<Self> {
        self.with_dims(sys::heddle_tensor_tile, &Dims::of_shape(counts)?)
    }

    /// Each matrix, with zeros above the diagonal that is `k` above the main one.
    pub fn tril(&self, k: isize) -> Result<Self> {
        unsafe { Self::new(|out| sys::heddle_tensor_tril(self.as_raw(), k as i64, out)) }
    }

    /// Each matrix, with zeros below the diagonal that is `k` above the main one.
    pub fn triu(&self, k: isize) -> Result<Self> {
        unsafe { Self::new(|out| sys::heddle_tensor_triu(self.as_raw(), k as i64, out)) }
    }
}
