use std::fmt;
use std::marker::PhantomData;
use std::ops::{Bound, Range, RangeBounds};
use std::ptr::NonNull;
use std::sync::Arc;

use crate::error::{ask, c_text, call};
use crate::handle::Handle;
use crate::usage::{Access, Usage, Use, submit};
use crate::{Device, Element, Error, ErrorCode, MemoryKind, Queue, Result, graph, sys};

/// Elements in one of a device's kinds of memory.
///
/// A buffer remembers the queues that use it. Another queue, or the host, first waits for the work that it
/// would race with. Dropping a buffer doesn't wait: its memory is reused only when that work is done.
///
/// ```
/// # use heddle::*;
/// # let queue = Queue::new(Device::try_default()?)?;
/// let mut x = Buffer::from_slice(&queue, &[1, 2, 3, 4], MemoryKind::Device)?;
/// queue.fill(x.slice_mut(2..)?, 0)?;
/// assert_eq!(queue.to_vec(&x)?, [1, 2, 0, 0]);
/// # Ok::<(), Error>(())
/// ```
pub struct Buffer<T: Element> {
    _handle: Handle<sys::heddle_buffer_s>,
    data: NonNull<T>,
    len: usize,
    kind: MemoryKind,
    device: Device,
    pub(crate) usage: Arc<Usage>,
    _elements: PhantomData<T>,
}

// SAFETY: it owns its elements as a Vec does, and `usage` orders the work that outlasts a borrow.
unsafe impl<T: Element + Send> Send for Buffer<T> {}
unsafe impl<T: Element + Sync> Sync for Buffer<T> {}

impl<T: Element> Buffer<T> {
    /// `len` elements whose bytes are all zero.
    pub fn zeroed(queue: &Queue, len: usize, kind: MemoryKind) -> Result<Self> {
        Self::named(queue, "", len, kind)
    }

    /// The same, with a name that errors and reports use.
    pub fn named(queue: &Queue, name: &str, len: usize, kind: MemoryKind) -> Result<Self> {
        let mut buffer = Self::uninitialised(queue, name, len, kind)?;
        let all = SliceMut::from(&mut buffer).0;
        submit(queue, &[all.used(Access::Write)], || {
            call(|| unsafe {
                sys::heddle_fill_async(queue.as_raw(), all.data(), all.bytes(), c"".as_ptr().cast(), 1)
            })
        })?;
        Ok(buffer)
    }

    /// A copy of a slice.
    pub fn from_slice(queue: &Queue, elements: &[T], kind: MemoryKind) -> Result<Self> {
        let mut buffer = Self::uninitialised(queue, "", elements.len(), kind)?;
        queue.upload(elements, &mut buffer)?;
        Ok(buffer)
    }

    fn uninitialised(queue: &Queue, name: &str, len: usize, kind: MemoryKind) -> Result<Self> {
        const { assert!(size_of::<T>() > 0, "a buffer's elements can't be empty") };
        const { assert!(align_of::<T>() <= 256, "a buffer is aligned to 256 bytes") };
        // It would hold no values until the graph had run.
        graph::require_not_capturing(queue, "make a buffer")?;
        let name = c_text(name, "a buffer's name")?;
        let create = |out| unsafe {
            sys::heddle_buffer_create(queue.as_raw(), len, size_of::<T>(), kind as i32, name.as_ptr(), out)
        };
        let handle = unsafe { Handle::new(create) }?;
        let data = unsafe { ask(|out| sys::heddle_buffer_get_data(handle.raw(), out)) }?;
        Ok(Self {
            _handle: handle,
            data: NonNull::new(data.cast()).unwrap_or(NonNull::dangling()),
            len,
            kind,
            device: queue.device(),
            usage: Arc::default(),
            _elements: PhantomData,
        })
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no elements.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Its kind of memory.
    pub fn kind(&self) -> MemoryKind {
        self.kind
    }

    /// The device whose pool it came from.
    pub fn device(&self) -> Device {
        self.device
    }

    /// The first element's address, which the host may be unable to follow. The buffer knows nothing of what
    /// is done through it.
    pub fn as_ptr(&self) -> *mut T {
        self.data.as_ptr()
    }

    /// Some of the elements, to be read.
    pub fn slice(&self, range: impl RangeBounds<usize>) -> Result<Slice<'_, T>> {
        let Range { start, end } = within(range, self.len)?;
        Ok(Slice { buffer: self, start, len: end - start })
    }

    /// Some of the elements, to be written.
    pub fn slice_mut(&mut self, range: impl RangeBounds<usize>) -> Result<SliceMut<'_, T>> {
        self.slice(range).map(|part| SliceMut(part, PhantomData))
    }
}

fn within(range: impl RangeBounds<usize>, len: usize) -> Result<Range<usize>> {
    let start = match range.start_bound() {
        Bound::Included(&start) => start,
        Bound::Excluded(&before) => before.saturating_add(1),
        Bound::Unbounded => 0,
    };
    let end = match range.end_bound() {
        Bound::Included(&last) => last.saturating_add(1),
        Bound::Excluded(&end) => end,
        Bound::Unbounded => len,
    };
    if start <= end && end <= len {
        return Ok(start..end);
    }
    Err(Error::new(
        ErrorCode::OutOfBounds,
        format_args!("{start}..{end} is not within a buffer of {len} elements"),
    ))
}

impl<T: Element> fmt::Debug for Buffer<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = std::any::type_name::<T>();
        write!(formatter, "Buffer([{name}; {}] in {} memory of {})", self.len, self.kind, self.device)
    }
}

/// Part of a buffer, for a queue to read. `&buffer` converts to one.
#[derive(Clone, Copy, Debug)]
pub struct Slice<'a, T: Element> {
    buffer: &'a Buffer<T>,
    start: usize,
    pub(crate) len: usize,
}

/// Part of a buffer, for a queue to write. `&mut buffer` converts to one.
#[derive(Debug)]
pub struct SliceMut<'a, T: Element>(pub(crate) Slice<'a, T>, PhantomData<&'a mut [T]>);

impl<'a, T: Element> Slice<'a, T> {
    pub(crate) fn data(&self) -> *mut std::ffi::c_void {
        if self.len == 0 {
            std::ptr::null_mut()
        } else {
            self.buffer.as_ptr().wrapping_add(self.start).cast()
        }
    }

    pub(crate) fn bytes(&self) -> usize {
        self.len * size_of::<T>()
    }

    pub(crate) fn used(&self, access: Access) -> Use<'a> {
        crate::variables::note_use(&self.buffer.data, self.buffer.data.as_ptr() as usize);
        Some((&self.buffer.usage, access))
    }
}

impl<'a, T: Element> From<&'a Buffer<T>> for Slice<'a, T> {
    fn from(buffer: &'a Buffer<T>) -> Self {
        Self { buffer, start: 0, len: buffer.len }
    }
}

impl<'a, T: Element> From<&'a mut Buffer<T>> for SliceMut<'a, T> {
    fn from(buffer: &'a mut Buffer<T>) -> Self {
        Self(Slice::from(&*buffer), PhantomData)
    }
}
