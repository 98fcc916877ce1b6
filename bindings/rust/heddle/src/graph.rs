use std::cell::RefCell;
use std::ffi::c_void;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::error::call;
use crate::handle::Handle;
use crate::usage::{Access, Usage, Use, submit};
use crate::{Buffer, Error, ErrorCode, Queue, Result, Slice, sys, variables};

/// Recorded work, to be launched many times.
///
/// It keeps its buffers' memory alive but doesn't borrow them, so they can be read and changed between launches.
///
/// ```
/// # use heddle::*;
/// # let queue = Queue::new(Device::try_default()?)?;
/// let mut from = Buffer::zeroed(&queue, 2, MemoryKind::Pinned)?;
/// let mut to = Buffer::zeroed(&queue, 2, MemoryKind::Device)?;
/// let mut graph = queue.capture(|| queue.copy(&from, &mut to))?;
/// for round in 1..4 {
///     from.host_mut()?.fill(round);
///     graph.launch(&queue)?;
///     assert_eq!(queue.to_vec(&to)?, [round, round]);
/// }
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug)]
pub struct Graph {
    handle: Handle<sys::heddle_graph_s>,
    buffers: Buffers,
}

impl Graph {
    /// Adds the work to a queue of the device that it was captured on. It fails with [`ErrorCode::DataRace`] if
    /// the host has borrowed a buffer that the work would race with.
    pub fn launch(&mut self, queue: &Queue) -> Result<()> {
        let uses: Vec<Use<'_>> = self.buffers.iter().map(|(usage, access)| Some((usage, *access))).collect();
        submit(queue, &uses, || {
            call(|| unsafe { sys::heddle_graph_launch(self.handle.raw(), queue.as_raw()) })
        })
    }
}

/// Each buffer once, with the most that is done to it.
type Buffers = Vec<(Arc<Usage>, Access)>;

thread_local! {
    /// Other threads can't add to a capture: the runtime blocks them until it ends.
    static CAPTURES: RefCell<Vec<(Queue, Buffers)>> = const { RefCell::new(Vec::new()) };
}
/// Of all threads. It saves a launch from looking at `CAPTURES`, and a thread always sees its own additions.
static CAPTURE_COUNT: AtomicUsize = AtomicUsize::new(0);

/// Whether this thread is capturing the queue. If so, the graph learns of the buffers.
#[inline]
pub(crate) fn note_uses(queue: &Queue, uses: &[Use<'_>]) -> bool {
    let note = |captures: &RefCell<Vec<(Queue, Buffers)>>| {
        let mut captures = captures.borrow_mut();
        let Some((_, buffers)) = captures.iter_mut().rfind(|(captured, _)| captured == queue) else {
            return false;
        };
        for &(usage, access) in uses.iter().flatten() {
            match buffers.iter_mut().find(|(known, _)| Arc::ptr_eq(known, usage)) {
                Some((_, most)) => *most = access.max(*most),
                None => buffers.push((usage.clone(), access)),
            }
        }
        true
    };
    CAPTURE_COUNT.load(Ordering::Relaxed) > 0 && CAPTURES.try_with(note).unwrap_or(false)
}

pub(crate) fn require_not_capturing(queue: &Queue, action: &str) -> Result<()> {
    if note_uses(queue, &[]) {
        return Err(Error::new(
            ErrorCode::Capturing,
            format_args!("can't {action} while its queue is capturing"),
        ));
    }
    Ok(())
}

impl Queue {
    /// Calls `body` once, and records the work that it adds to this queue without running any. Kernels keep the
    /// values that they were given. Meanwhile, whatever waits for the queue fails with [`ErrorCode::Capturing`].
    pub fn capture(&self, body: impl FnOnce() -> Result<()>) -> Result<Graph> {
        CAPTURES.with_borrow_mut(|captures| captures.push((self.clone(), Vec::new())));
        CAPTURE_COUNT.fetch_add(1, Ordering::Relaxed);
        let made = with_body(body, |body, state| unsafe {
            Handle::new(|out| sys::heddle_capture(self.as_raw(), body, state, out))
        });
        CAPTURE_COUNT.fetch_sub(1, Ordering::Relaxed);
        let (_, buffers) = CAPTURES.with_borrow_mut(Vec::pop).expect("it was pushed above");
        Ok(Graph { handle: made.unwrap_or_else(|payload| panic::resume_unwind(payload))?, buffers })
    }

    /// Records `body`, which is given the condition back, and adds work that runs it while the condition's one
    /// element is true, at most `limit` times. That element is read before each round, on the device where it
    /// can be. It doesn't wait, and works inside a capture.
    pub fn repeat_while(
        &self,
        condition: &mut Buffer<bool>,
        limit: usize,
        body: impl FnOnce(&mut Buffer<bool>) -> Result<()>,
    ) -> Result<()> {
        if !note_uses(self, &[Slice::from(&*condition).used(Access::Read)]) {
            return self.capture(|| self.repeat_while(condition, limit, body))?.launch(self);
        }
        if condition.len() != 1 {
            let problem = format!("a loop's condition has {} elements, not one", condition.len());
            return Err(Error::new(ErrorCode::ShapeMismatch, problem));
        }
        // The graph holds the memory before the body runs, which could replace the buffer.
        let (flag, limit) = (condition.as_ptr().cast(), i64::try_from(limit).unwrap_or(i64::MAX));
        let added = with_body(
            || body(condition),
            |body, state| {
                call(|| unsafe {
                    sys::heddle_repeat_while(self.as_raw(), flag, limit, body, state, std::ptr::null_mut())
                })
            },
        );
        added.unwrap_or_else(|payload| panic::resume_unwind(payload))
    }
}

/// Hands `record` a closure as a C callback. The closure's error or panic comes back as it was.
fn with_body<R>(
    body: impl FnOnce() -> Result<()>,
    record: impl FnOnce(sys::heddle_body, *mut c_void) -> Result<R>,
) -> std::thread::Result<Result<R>> {
    unsafe extern "C" fn enter(state: *mut c_void) -> sys::heddle_status {
        // SAFETY: this is `run` below, which outlives the call that it is given to.
        let succeeded = unsafe { (*state.cast::<&mut dyn FnMut() -> bool>())() };
        if succeeded { sys::HEDDLE_STATUS_OK } else { sys::HEDDLE_STATUS_UNKNOWN }
    }

    let mut body = Some(body);
    let mut outcome = Ok(Ok(()));
    let mut run: &mut dyn FnMut() -> bool = &mut || {
        outcome = panic::catch_unwind(AssertUnwindSafe(|| {
            variables::watch(&mut || body.take().expect("a body is called once")())
        }));
        matches!(outcome, Ok(Ok(())))
    };
    let recorded = record(Some(enter), (&raw mut run).cast());
    outcome.map(|of_body| of_body.and(recorded))
}
