//! The host's access to a buffer's elements, in place.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::slice;

use crate::usage::{Access, HostClaim};
use crate::{Buffer, Element, Error, ErrorCode, MemoryKind, Result};

impl<T: Element> Buffer<T> {
    /// Waits for the queued work that writes the buffer, and gives its elements as a slice.
    ///
    /// It refuses device memory on every device, so that what works on a CPU works on a GPU.
    pub fn host(&self) -> Result<HostRef<'_, T>> {
        Ok(HostRef { _claim: self.claim(Access::Read)?, buffer: self })
    }

    /// Waits for all queued work that uses the buffer, and gives its elements as a mutable slice.
    ///
    /// ```
    /// # use heddle::*;
    /// # let queue = Queue::new(Device::try_default()?)?;
    /// let mut pinned = Buffer::from_slice(&queue, &[1, 2], MemoryKind::Pinned)?;
    /// let mut on_device = Buffer::zeroed(&queue, 2, MemoryKind::Device)?;
    /// queue.copy(&pinned, &mut on_device)?;
    /// pinned.host_mut()?[0] = 7; // Blocks until the copy is done.
    /// assert_eq!(queue.to_vec(&on_device)?, [1, 2]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn host_mut(&mut self) -> Result<HostRefMut<'_, T>> {
        Ok(HostRefMut { _claim: self.claim(Access::Write)?, buffer: self, _exclusive: PhantomData })
    }

    fn claim(&self, access: Access) -> Result<HostClaim<'_>> {
        let problem = match self.kind() {
            MemoryKind::Device => "it is device memory",
            MemoryKind::Unified if !self.device().shares_unified_memory()? => {
                "its device locks all unified memory while any kernel runs"
            }
            _ => return HostClaim::new(&self.usage, access),
        };
        let message =
            format!("the host can't reach {self:?}: {problem}.\nCopy it, or allocate it as pinned memory");
        Err(Error::new(ErrorCode::NotAccessible, message))
    }
}

/// A buffer's elements, for the host to read. Meanwhile, launching a graph that writes them is an error.
#[derive(Debug)]
pub struct HostRef<'a, T: Element> {
    buffer: &'a Buffer<T>,
    _claim: HostClaim<'a>,
}

/// A buffer's elements, for the host to write. Meanwhile, launching a graph that uses them is an error.
#[derive(Debug)]
pub struct HostRefMut<'a, T: Element> {
    buffer: &'a Buffer<T>,
    _claim: HostClaim<'a>,
    _exclusive: PhantomData<&'a mut [T]>,
}

/// # Safety
/// The host has a claim on the buffer while the slice lasts. The elements are always initialised.
unsafe fn elements<T: Element>(buffer: &Buffer<T>) -> &[T] {
    unsafe { slice::from_raw_parts(buffer.as_ptr(), buffer.len()) }
}

impl<T: Element> Deref for HostRef<'_, T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        unsafe { elements(self.buffer) }
    }
}

impl<T: Element> Deref for HostRefMut<'_, T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        unsafe { elements(self.buffer) }
    }
}

impl<T: Element> DerefMut for HostRefMut<'_, T> {
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: the claim is exclusive.
        unsafe { slice::from_raw_parts_mut(self.buffer.as_ptr(), self.buffer.len()) }
    }
}
