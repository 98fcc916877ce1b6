//! What a launch passes for a kernel's references. An output borrows its buffer exclusively, and no two of its
//! indices share an element, so nothing that a kernel writes can be reached in another way.

use crate::argument::{Pass, part};
use crate::element::raw_dtype;
use crate::usage::{Access, Use};
use crate::{Argument, Buffer, Element, Error, ErrorCode, Result, Slice, SliceMut, Tensor, sys};

#[derive(Clone, Copy, Debug)]
struct Shaped<'a, T: Element, const N: usize> {
    slice: Slice<'a, T>,
    /// A kernel sees a slice that has none as a vector.
    layout: Option<sys::heddle_layout>,
}

impl<'a, T: Element, const N: usize> Shaped<'a, T, N> {
    fn new(slice: Slice<'a, T>, shape: [usize; N]) -> Result<Self> {
        const { assert!(N >= 1 && N <= 4, "a kernel's view has one to four dimensions") };
        let mut layout = sys::heddle_layout {
            data: slice.data(),
            dtype: raw_dtype(T::DTYPE),
            rank: N as i32,
            shape: Default::default(),
            strides: Default::default(),
            kind: 0,
            read_only: 0,
        };
        let size = (0..N).rev().try_fold(1i64, |stride, axis| {
            (layout.shape[axis], layout.strides[axis]) = (shape[axis].try_into().ok()?, stride);
            stride.checked_mul(layout.shape[axis])
        });
        if size != Some(slice.len as i64) {
            let problem = format_args!("{} elements don't have the shape {shape:?}", slice.len);
            return Err(Error::new(ErrorCode::ShapeMismatch, problem));
        }
        Ok(Self { slice, layout: Some(layout) })
    }

    fn transpose(&mut self) {
        if let Some(layout) = &mut self.layout {
            layout.shape[..N].reverse();
            layout.strides[..N].reverse();
        }
    }

    #[inline]
    fn pass(&mut self, access: Access) -> (sys::heddle_argument, Use<'_>) {
        let (mut argument, used) = part(self.slice, access);
        if let Some(layout) = &mut self.layout {
            layout.read_only = i32::from(access == Access::Read);
            argument.kind = sys::HEDDLE_ARGUMENT_KIND_LAYOUT;
            (argument.data, argument.bytes) = ((&raw const *layout).cast(), size_of::<T>());
        }
        (argument, used)
    }
}

#[derive(Clone, Copy, Debug)]
enum Source<'a, T: Element, const N: usize> {
    Buffer(Shaped<'a, T, N>),
    Tensor(&'a Tensor),
}

/// The argument for a kernel's `&[T]` or `&View<T, N>`. `&buffer` and a [`Slice`] convert to one of one
/// dimension, and `&tensor`, with any strides, to one of its own rank.
#[derive(Clone, Copy, Debug)]
pub struct Input<'a, T: Element, const N: usize>(Source<'a, T, N>);

/// The argument for a kernel's `&mut T`, its atomics or its cells. `&mut buffer` and a [`SliceMut`] convert to
/// one of one dimension.
#[derive(Debug)]
pub struct Output<'a, T: Element, const N: usize>(Shaped<'a, T, N>);

impl<'a, T: Element, const N: usize> Input<'a, T, N> {
    /// The elements in a shape, whose last index is the fastest.
    pub fn shaped(elements: impl Into<Slice<'a, T>>, shape: [usize; N]) -> Result<Self> {
        Shaped::new(elements.into(), shape).map(|shaped| Self(Source::Buffer(shaped)))
    }
}

impl<'a, T: Element, const N: usize> Output<'a, T, N> {
    /// The elements in a shape, whose last index is the fastest.
    pub fn shaped(elements: impl Into<SliceMut<'a, T>>, shape: [usize; N]) -> Result<Self> {
        Shaped::new(elements.into().0, shape).map(Self)
    }

    /// The same elements, with the axes in reverse order.
    #[must_use]
    pub fn transposed(mut self) -> Self {
        self.0.transpose();
        self
    }
}

impl<'a, T: Element> From<Slice<'a, T>> for Input<'a, T, 1> {
    fn from(slice: Slice<'a, T>) -> Self {
        Self(Source::Buffer(Shaped { slice, layout: None }))
    }
}

impl<'a, T: Element> From<&'a Buffer<T>> for Input<'a, T, 1> {
    fn from(buffer: &'a Buffer<T>) -> Self {
        Slice::from(buffer).into()
    }
}

impl<'a, T: Element, const N: usize> From<&'a Tensor> for Input<'a, T, N> {
    fn from(tensor: &'a Tensor) -> Self {
        Self(Source::Tensor(tensor))
    }
}

impl<'a, T: Element> From<SliceMut<'a, T>> for Output<'a, T, 1> {
    fn from(slice: SliceMut<'a, T>) -> Self {
        Self(Shaped { slice: slice.0, layout: None })
    }
}

impl<'a, T: Element> From<&'a mut Buffer<T>> for Output<'a, T, 1> {
    fn from(buffer: &'a mut Buffer<T>) -> Self {
        SliceMut::from(buffer).into()
    }
}

impl<T: Element, const N: usize> Pass for Input<'_, T, N> {
    #[inline]
    fn pass(&mut self) -> (sys::heddle_argument, Use<'_>) {
        match &mut self.0 {
            Source::Buffer(shaped) => shaped.pass(Access::Read),
            Source::Tensor(tensor) => tensor.pass(),
        }
    }
}

impl<T: Element, const N: usize> Pass for Output<'_, T, N> {
    #[inline]
    fn pass(&mut self) -> (sys::heddle_argument, Use<'_>) {
        self.0.pass(Access::Write)
    }
}

impl<T: Element, const N: usize> Argument for Input<'_, T, N> {}
impl<T: Element, const N: usize> Argument for Output<'_, T, N> {}
