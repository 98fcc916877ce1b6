use std::ffi::c_void;
use std::sync::Arc;
use std::time::Duration;

use crate::error::{ask, call};
use crate::handle::Handle;
use crate::{Device, Priority, Result, sys};

/// Work on a queue runs in order, and may finish after the call that added it returns. Clones are the same
/// queue.
#[derive(Clone, Debug)]
pub struct Queue {
    handle: Arc<Handle<sys::heddle_queue_s>>,
    device: Device,
}

impl Queue {
    /// A new queue.
    pub fn new(device: Device) -> Result<Self> {
        Self::with_priority(device, Priority::Normal)
    }

    /// A new queue, with a hint for choosing among queues that all have work ready.
    pub fn with_priority(device: Device, priority: Priority) -> Result<Self> {
        unsafe { Self::from_raw(ask(|out| sys::heddle_queue_create(device.as_raw(), priority as i32, out))?) }
    }

    /// A queue on the vendor's stream.
    ///
    /// # Safety
    /// The stream belongs to `device`, and outlives the queue and every buffer and tensor used with it. Nothing
    /// else captures it into a graph.
    pub unsafe fn adopt(device: Device, stream: *mut c_void) -> Result<Self> {
        unsafe { Self::from_raw(ask(|out| sys::heddle_queue_adopt(device.as_raw(), stream, out))?) }
    }

    /// Takes over a handle of the C interface.
    ///
    /// # Safety
    /// The handle is null or live, and nothing else releases it. No capture that began outside Rust records
    /// work on a [`Buffer`](crate::Buffer).
    pub unsafe fn from_raw(raw: sys::heddle_queue) -> Result<Self> {
        let device = unsafe { ask(|out| sys::heddle_queue_get_device(raw, out)) }?;
        let handle = Arc::new(unsafe { Handle::from_raw(raw) });
        Ok(Self { handle, device: unsafe { Device::from_raw(device) }? })
    }

    /// Its handle in the C interface, which stays this queue's.
    pub fn as_raw(&self) -> sys::heddle_queue {
        self.handle.raw()
    }

    /// Where its work runs.
    pub fn device(&self) -> Device {
        self.device
    }

    /// The vendor's stream, or null on a CPU device.
    pub fn native(&self) -> Result<*mut c_void> {
        unsafe { ask(|out| sys::heddle_queue_get_native(self.as_raw(), out)) }
    }

    /// Blocks until all work so far has finished, and returns the first failure among it.
    pub fn wait(&self) -> Result<()> {
        call(|| unsafe { sys::heddle_queue_wait(self.as_raw()) })
    }

    /// A new event, reached when all work so far has finished.
    pub fn record(&self) -> Result<Event> {
        unsafe { Handle::new(|out| sys::heddle_queue_record(self.as_raw(), out)) }.map(Event)
    }

    /// Holds later work back until an event, which may belong to any device.
    pub fn wait_for(&self, event: &Event) -> Result<()> {
        call(|| unsafe { sys::heddle_queue_wait_for(self.as_raw(), event.0.raw()) })
    }
}

impl PartialEq for Queue {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.handle, &other.handle)
            || unsafe { ask(|out| sys::heddle_queue_equal(self.as_raw(), other.as_raw(), out)) } == Ok(1)
    }
}

impl Eq for Queue {}

/// A point in a queue's work.
///
/// ```
/// # use heddle::*;
/// # let queue = Queue::new(Device::try_default()?)?;
/// let mut x = Buffer::<f32>::zeroed(&queue, 1000, MemoryKind::Device)?;
/// let start = queue.record()?;
/// queue.fill(&mut x, 1.0)?;
/// println!("the fill took {:?}", queue.record()?.duration_since(&start)?);
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug)]
pub struct Event(Handle<sys::heddle_event_s>);

impl Event {
    /// Whether it has been reached.
    pub fn is_ready(&self) -> Result<bool> {
        Ok(unsafe { ask(|out| sys::heddle_event_ready(self.0.raw(), out)) }? != 0)
    }

    /// Blocks until it is reached, and returns the first failure on its queue.
    pub fn wait(&self) -> Result<()> {
        call(|| unsafe { sys::heddle_event_wait(self.0.raw()) })
    }

    /// The device's time since another of its events, or zero if that came later. Waits for both.
    pub fn duration_since(&self, earlier: &Event) -> Result<Duration> {
        let seconds =
            unsafe { ask(|out| sys::heddle_event_elapsed_seconds(earlier.0.raw(), self.0.raw(), out)) }?;
        Ok(Duration::try_from_secs_f64(seconds).unwrap_or_default())
    }
}
