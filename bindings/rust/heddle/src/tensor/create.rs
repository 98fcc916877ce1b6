//! Making tensors. A `dtype` is a [`DType`], or `None` for the standard's default.

use std::ffi::c_void;

use super::Dims;
use crate::element::raw_dtype;
use crate::error::signed;
use crate::usage::{Access, submit};
use crate::{DType, Element, Error, ErrorCode, Number, Queue, Result, Slice, Tensor, graph, sys};

/// `len` elements in index order.
fn packed<T: Element>(data: *const c_void, len: usize, shape: &[usize]) -> Result<sys::heddle_layout> {
    let Some(dtype) = T::DTYPE else {
        let problem = format!("a tensor can't hold {}", std::any::type_name::<T>());
        return Err(Error::new(ErrorCode::TypeMismatch, problem));
    };
    if shape.iter().fold(1, |size: usize, &extent| size.saturating_mul(extent)) != len {
        let problem = format!("{len} elements don't make the shape {shape:?}");
        return Err(Error::new(ErrorCode::ShapeMismatch, problem));
    }
    let mut layout = sys::heddle_layout {
        data: data.cast_mut(),
        dtype: dtype as i32,
        rank: signed(shape.len())?,
        shape: Default::default(),
        strides: Default::default(),
        kind: 0,
        read_only: 1,
    };
    // With too many axes, the runtime refuses the rank.
    let mut stride: i64 = 1;
    for (axis, &extent) in shape.iter().enumerate().take(layout.shape.len()).rev() {
        (layout.shape[axis], layout.strides[axis]) = (signed(extent)?, stride);
        stride = stride.saturating_mul(layout.shape[axis]);
    }
    Ok(layout)
}

impl Tensor {
    /// A copy of a slice, whose last index is the fastest.
    pub fn from_slice<T: Element>(queue: &Queue, elements: &[T], shape: &[usize]) -> Result<Self> {
        // If the slice lies in a buffer, the runtime would record the copy, which would outlast the borrow.
        graph::require_not_capturing(queue, "copy a slice into a tensor")?;
        let layout = packed::<T>(elements.as_ptr().cast(), elements.len(), shape)?;
        unsafe { Self::new(|out| sys::heddle_tensor_copy_from(queue.as_raw(), &layout, out)) }
    }

    /// A copy of a buffer's elements, in the queue's order.
    pub fn from_buffer<'a, T: Element>(
        queue: &Queue,
        elements: impl Into<Slice<'a, T>>,
        shape: &[usize],
    ) -> Result<Self> {
        let elements = elements.into();
        let layout = packed::<T>(elements.data(), elements.len, shape)?;
        submit(queue, &[elements.used(Access::Read)], || unsafe {
            Self::new(|out| sys::heddle_tensor_copy_from(queue.as_raw(), &layout, out))
        })
    }

    /// Every element is `value`.
    pub fn full(
        queue: &Queue,
        shape: &[usize],
        value: impl Into<Number>,
        dtype: impl Into<Option<DType>>,
    ) -> Result<Self> {
        let (shape, value, dtype) = (Dims::of_shape(shape)?, value.into().raw(), raw_dtype(dtype.into()));
        unsafe {
            Self::new(|out| {
                sys::heddle_tensor_full(queue.as_raw(), shape.as_ptr(), shape.count(), &value, dtype, out)
            })
        }
    }

    /// Every element is zero.
    pub fn zeros(queue: &Queue, shape: &[usize], dtype: impl Into<Option<DType>>) -> Result<Self> {
        Self::full(queue, shape, 0.0, dtype)
    }

    /// Every element is one.
    pub fn ones(queue: &Queue, shape: &[usize], dtype: impl Into<Option<DType>>) -> Result<Self> {
        Self::full(queue, shape, 1.0, dtype)
    }

    /// From `start` up to, but without, `stop`.
    pub fn arange<N: Into<Number>>(
        queue: &Queue,
        start: N,
        stop: N,
        step: N,
        dtype: impl Into<Option<DType>>,
    ) -> Result<Self> {
        let [start, stop, step] = [start, stop, step].map(|each| each.into().raw());
        let dtype = raw_dtype(dtype.into());
        unsafe {
            Self::new(|out| sys::heddle_tensor_arange(queue.as_raw(), &start, &stop, &step, dtype, out))
        }
    }

    /// `count` evenly spaced values, of which the last is `stop` if `endpoint` is set.
    pub fn linspace(
        queue: &Queue,
        start: f64,
        stop: f64,
        count: usize,
        endpoint: bool,
        dtype: impl Into<Option<DType>>,
    ) -> Result<Self> {
        let (count, endpoint, dtype) = (signed(count)?, endpoint.into(), raw_dtype(dtype.into()));
        unsafe {
            Self::new(|out| {
                sys::heddle_tensor_linspace(queue.as_raw(), start, stop, count, endpoint, dtype, out)
            })
        }
    }

    /// Ones on the diagonal that is `k` above the main one, and zeros elsewhere.
    pub fn eye(
        queue: &Queue,
        rows: usize,
        columns: usize,
        k: isize,
        dtype: impl Into<Option<DType>>,
    ) -> Result<Self> {
        let (rows, columns, dtype) = (signed(rows)?, signed(columns)?, raw_dtype(dtype.into()));
        unsafe {
            Self::new(|out| sys::heddle_tensor_eye(queue.as_raw(), rows, columns, k as i64, dtype, out))
        }
    }

    /// Random numbers in a range, which depend on the seed and the position alone. They are `f64` unless
    /// `dtype` says otherwise, whatever the type of the range.
    pub fn uniform<N: Into<Number>>(
        queue: &Queue,
        shape: &[usize],
        seed: u64,
        range: std::ops::Range<N>,
        dtype: impl Into<Option<DType>>,
    ) -> Result<Self> {
        let bounds = [range.start.into(), range.end.into()];
        Self::random(queue, shape, sys::HEDDLE_DISTRIBUTION_UNIFORM, bounds, seed, dtype.into())
    }

    /// Normally distributed floats, which depend on the seed and the position alone.
    pub fn normal(
        queue: &Queue,
        shape: &[usize],
        seed: u64,
        mean: f64,
        std: f64,
        dtype: impl Into<Option<DType>>,
    ) -> Result<Self> {
        let moments = [mean.into(), std.into()];
        Self::random(queue, shape, sys::HEDDLE_DISTRIBUTION_NORMAL, moments, seed, dtype.into())
    }

    fn random(
        queue: &Queue,
        shape: &[usize],
        from: sys::heddle_distribution,
        parameters: [Number; 2],
        seed: u64,
        dtype: Option<DType>,
    ) -> Result<Self> {
        let (shape, [a, b], dtype) = (Dims::of_shape(shape)?, parameters.map(Number::raw), raw_dtype(dtype));
        let (queue, extents, rank) = (queue.as_raw(), shape.as_ptr(), shape.count());
        unsafe {
            Self::new(|out| sys::heddle_tensor_random(queue, extents, rank, from, &a, &b, seed, dtype, out))
        }
    }
}
