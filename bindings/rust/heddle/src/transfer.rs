//! Copies, fills and hints. Whatever takes a Rust slice has finished with it on return.

use std::ffi::c_void;

use crate::argument::HostArguments;
use crate::error::{call, signed};
use crate::usage::{Access, Use, submit};
use crate::{Advice, Device, Element, Error, ErrorCode, Op, Queue, Result, Slice, SliceMut, argument, sys};

fn require_same_length(from: usize, to: usize) -> Result<()> {
    if from == to {
        return Ok(());
    }
    Err(Error::new(ErrorCode::ShapeMismatch, format_args!("can't copy {from} elements into {to}")))
}

/// `len` elements, which `fill` is given the address of.
///
/// # Safety
/// If `fill` succeeds, it has written a valid value to each.
pub(crate) unsafe fn collect<T>(len: usize, fill: impl FnOnce(*mut T) -> Result<()>) -> Result<Vec<T>> {
    let mut elements = Vec::new();
    elements.try_reserve_exact(len).map_err(|_| {
        Error::new(ErrorCode::OutOfMemory, format_args!("the host has no room for {len} elements"))
    })?;
    fill(elements.as_mut_ptr())?;
    unsafe { elements.set_len(len) };
    Ok(elements)
}

impl Queue {
    /// # Safety
    /// One end is the buffer in `used`, and the other is borrowed for the call. Each has `bytes`.
    unsafe fn copy_now(
        &self,
        used: Use<'_>,
        from: *const c_void,
        to: *mut c_void,
        bytes: usize,
    ) -> Result<()> {
        submit(self, &[used], || call(|| unsafe { sys::heddle_copy(self.as_raw(), from, to, bytes) }))
    }

    /// Copies a slice into a buffer of the same length, after the queue's earlier work, and waits.
    pub fn upload<'a, T: Element>(&self, from: &[T], to: impl Into<SliceMut<'a, T>>) -> Result<()> {
        let to = to.into().0;
        require_same_length(from.len(), to.len)?;
        unsafe { self.copy_now(to.used(Access::Write), from.as_ptr().cast(), to.data(), to.bytes()) }
    }

    /// Copies a buffer into a slice of the same length, after the queue's earlier work, and waits.
    pub fn download<'a, T: Element>(&self, from: impl Into<Slice<'a, T>>, to: &mut [T]) -> Result<()> {
        let from = from.into();
        require_same_length(from.len, to.len())?;
        unsafe { self.copy_now(from.used(Access::Read), from.data(), to.as_mut_ptr().cast(), from.bytes()) }
    }

    /// A buffer's elements, after the queue's earlier work.
    pub fn to_vec<'a, T: Element>(&self, from: impl Into<Slice<'a, T>>) -> Result<Vec<T>> {
        let from = from.into();
        let used = from.used(Access::Read);
        unsafe { collect(from.len, |to: *mut T| self.copy_now(used, from.data(), to.cast(), from.bytes())) }
    }

    /// Adds a copy between buffers of one length, on any devices. It may finish later.
    pub fn copy<'a, T: Element>(
        &self,
        from: impl Into<Slice<'a, T>>,
        to: impl Into<SliceMut<'a, T>>,
    ) -> Result<()> {
        let (from, to) = (from.into(), to.into().0);
        require_same_length(from.len, to.len)?;
        submit(self, &[from.used(Access::Read), to.used(Access::Write)], || {
            call(|| unsafe { sys::heddle_copy_async(self.as_raw(), from.data(), to.data(), to.bytes()) })
        })
    }

    /// Adds work that sets every element to `value`. It may finish later.
    pub fn fill<'a, T: Element>(&self, to: impl Into<SliceMut<'a, T>>, value: T) -> Result<()> {
        let to = to.into().0;
        let pattern = (&raw const value).cast();
        submit(self, &[to.used(Access::Write)], || {
            call(|| unsafe {
                sys::heddle_fill_async(self.as_raw(), to.data(), to.bytes(), pattern, size_of::<T>())
            })
        })
    }

    /// Starts moving unified memory to a device. A CPU device means the host. Other kinds stay put.
    pub fn prefetch<'a, T: Element>(&self, what: impl Into<Slice<'a, T>>, to: Device) -> Result<()> {
        let what = what.into();
        call(|| unsafe { sys::heddle_prefetch(self.as_raw(), what.data(), what.bytes(), to.as_raw()) })
    }

    /// A hint about unified memory, which never changes a result.
    pub fn advise<'a, T: Element>(&self, what: impl Into<Slice<'a, T>>, advice: Advice) -> Result<()> {
        let what = what.into();
        call(|| unsafe { sys::heddle_advise(self.as_raw(), what.data(), what.bytes(), advice as i32) })
    }

    /// Applies an element-wise operation to numbers, and to slices as long as `result`, and waits. Pieces are
    /// uploaded, computed and downloaded at the same time.
    ///
    /// ```
    /// # use heddle::*;
    /// # let queue = Queue::new(Device::try_default()?)?;
    /// let mut doubled = [0.0f32; 3];
    /// queue.pipeline(Op::Multiply, (&[1.0f32, 2.0, 3.0], 2), &mut doubled)?;
    /// assert_eq!(doubled, [2.0, 4.0, 6.0]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn pipeline<T: Element>(
        &self,
        op: Op,
        mut operands: impl HostArguments,
        result: &mut [T],
    ) -> Result<()> {
        let n = signed(result.len())?;
        let mut all = operands.with_raw(|operands, _| operands.to_vec());
        all.push(argument::describe(
            sys::HEDDLE_ARGUMENT_KIND_OUT_POINTER,
            result.as_mut_ptr(),
            result.len(),
        ));
        call(|| unsafe { sys::heddle_op_pipeline(op as i32, self.as_raw(), n, all.as_ptr(), all.len()) })
    }
}
