//! What can be passed to a kernel, and how.

use crate::element::raw_dtype;
use crate::sys::{
    HEDDLE_ARGUMENT_KIND_CONST_POINTER as CONST_POINTER, HEDDLE_ARGUMENT_KIND_OUT_POINTER as OUT_POINTER,
    HEDDLE_ARGUMENT_KIND_POINTER as POINTER, HEDDLE_ARGUMENT_KIND_VALUE as VALUE, heddle_argument,
};
use crate::usage::{Access, Use};
use crate::{Buffer, Element, Slice, SliceMut, Tensor, sys};

// Other crates can't name these two, and so can't implement the public traits.

pub trait Pass {
    /// Valid until `self` is next used.
    #[doc(hidden)]
    fn pass(&mut self) -> (heddle_argument, Use<'_>);
}

pub trait PassAll {
    #[doc(hidden)]
    fn with_raw<R>(&mut self, call: impl FnOnce(&[heddle_argument], &[Use<'_>]) -> R) -> R;
}

/// An argument of a launch: an [`Element`] by value, `&buffer` or a [`Slice`] for a pointer to const,
/// `&mut buffer` or a [`SliceMut`] for any pointer, or `&tensor`.
#[diagnostic::on_unimplemented(
    note = "a launch takes a heddle::Element, `&buffer`, `&mut buffer` or `&tensor`",
    note = "for a slice, use a Buffer or Kernel::pipeline"
)]
pub trait Argument: Pass {}

/// An argument of a pipeline: an [`Element`] by value, a reference to a slice, array or vector, or an [`Out`].
#[diagnostic::on_unimplemented(
    note = "a pipeline takes a heddle::Element, or a reference to a slice of them",
    note = "for a buffer or a tensor, use Kernel::launch"
)]
pub trait HostArgument: Pass {}

/// A tuple of up to 24 [`Argument`]s.
#[diagnostic::on_unimplemented(note = "pass the arguments as a tuple. For one, that is `(argument,)`")]
pub trait Arguments: PassAll {}

/// A tuple of up to 24 [`HostArgument`]s.
#[diagnostic::on_unimplemented(note = "pass the arguments as a tuple. For one, that is `(argument,)`")]
pub trait HostArguments: PassAll {}

/// A slice that a pipeline's kernel sets every element of and doesn't read, which saves uploading it.
#[derive(Debug)]
pub struct Out<'a, T>(pub &'a mut [T]);

pub(crate) fn describe<T: Element>(
    kind: sys::heddle_argument_kind,
    data: *const T,
    len: usize,
) -> heddle_argument {
    let data = if len == 0 { std::ptr::null() } else { data.cast() };
    heddle_argument { kind, dtype: raw_dtype(T::DTYPE), data, bytes: len * size_of::<T>() }
}

pub(crate) fn part<T: Element>(slice: Slice<'_, T>, access: Access) -> (heddle_argument, Use<'_>) {
    let kind = if access == Access::Write { POINTER } else { CONST_POINTER };
    (describe::<T>(kind, slice.data().cast(), slice.len), slice.used(access))
}

macro_rules! arguments {
    ($($($trait:ident)and+ for [$($generics:tt)*] $type:ty: |$this:ident| $passed:expr;)*) => {$(
        impl<$($generics)*> Pass for $type {
            #[inline]
            fn pass(&mut self) -> (heddle_argument, Use<'_>) {
                let $this = self;
                $passed
            }
        }
        arguments!(@mark [$($generics)*] $type: $($trait)+);
    )*};
    (@mark [$($generics:tt)*] $type:ty: $trait:ident $($rest:ident)*) => {
        // Or the compiler would blame Element, and leave out the trait's own note.
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> $trait for $type {}
        arguments!(@mark [$($generics)*] $type: $($rest)*);
    };
    (@mark [$($generics:tt)*] $type:ty:) => {};
}

arguments! {
    Argument and HostArgument for [T: Element] T: |value| (describe::<T>(VALUE, value, 1), None);
    Argument for [T: Element] &Buffer<T>: |buffer| part(Slice::from(*buffer), Access::Read);
    Argument for [T: Element] &mut Buffer<T>: |buffer| part(Slice::from(&**buffer), Access::Write);
    Argument for [T: Element] Slice<'_, T>: |slice| part(*slice, Access::Read);
    Argument for [T: Element] SliceMut<'_, T>: |slice| part(slice.0, Access::Write);
    Argument for [] &Tensor: |tensor| {
        let kind = sys::HEDDLE_ARGUMENT_KIND_TENSOR;
        (heddle_argument { kind, dtype: sys::HEDDLE_DTYPE_NONE, data: tensor.as_raw().cast(), bytes: 0 }, None)
    };
    HostArgument for [T: Element] &[T]: |all| (describe(CONST_POINTER, all.as_ptr(), all.len()), None);
    HostArgument for [T: Element] &Vec<T>: |all| (describe(CONST_POINTER, all.as_ptr(), all.len()), None);
    HostArgument for [T: Element, const N: usize] &[T; N]: |all| (describe(CONST_POINTER, all.as_ptr(), N), None);
    HostArgument for [T: Element] &mut [T]: |all| (describe(POINTER, all.as_mut_ptr(), all.len()), None);
    HostArgument for [T: Element] &mut Vec<T>: |all| (describe(POINTER, all.as_mut_ptr(), all.len()), None);
    HostArgument for [T: Element, const N: usize] &mut [T; N]: |all| (describe(POINTER, all.as_mut_ptr(), N), None);
    HostArgument for [T: Element] Out<'_, T>: |out| (describe(OUT_POINTER, out.0.as_mut_ptr(), out.0.len()), None);
}

macro_rules! tuples {
    (@one $($each:ident)*) => {
        impl<$($each: Pass),*> PassAll for ($($each,)*) {
            #[inline]
            #[allow(non_snake_case)]
            fn with_raw<Result>(&mut self, call: impl FnOnce(&[heddle_argument], &[Use<'_>]) -> Result) -> Result {
                let ($($each,)*) = self;
                $(let $each = $each.pass();)*
                call(&[$($each.0),*], &[$($each.1),*])
            }
        }
        impl<$($each: Argument),*> Arguments for ($($each,)*) {}
        impl<$($each: HostArgument),*> HostArguments for ($($each,)*) {}
    };
    ($($first:ident $($rest:ident)*)?) => {
        tuples!(@one $($first $($rest)*)?);
        $(tuples!($($rest)*);)?
    };
}

tuples!(A B C D E F G H I J K L M N O P Q R S T U V W X);
