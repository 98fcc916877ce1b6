//! Who is using a buffer. This is what makes queued work safe, and it relies on no destructor.
//!
//! The borrow checker covers a call, but not the work that outlasts it, nor a graph. So a call first *claims*
//! the buffer, as it would a `RefCell`, and then notes its queue. Whoever comes next waits for the noted queues.
//! A claim that is leaked only makes later ones fail.

use std::mem;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::{Error, ErrorCode, Queue, Result, graph};

/// A buffer that ever new queues read keeps no more than about this many of them alive.
const MOST_READERS: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Access {
    Read,
    Write,
}

/// One of a call's buffers, or nothing for an argument that isn't one.
pub type Use<'a> = Option<(&'a Arc<Usage>, Access)>;

/// The lock is never held across a call that can block, since another thread may be capturing the queue.
#[derive(Debug, Default)]
pub struct Usage(Mutex<State>);

#[derive(Debug, Default)]
struct State {
    claims: usize,
    exclusive: bool,
    writer: Option<Queue>,
    /// Each has been ordered after the writer.
    readers: Vec<Queue>,
}

impl Usage {
    #[inline]
    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Also says whether `queue` is already in order for this access.
    #[inline]
    fn claim(&self, access: Access, queue: Option<&Queue>) -> Result<bool> {
        let mut state = self.state();
        if state.exclusive || (access == Access::Write && state.claims > 0) {
            return Err(in_use());
        }
        state.claims += 1;
        state.exclusive = access == Access::Write;
        Ok(queue.is_some_and(|queue| match access {
            Access::Read => state.readers.contains(queue),
            Access::Write => state.writer.as_ref() == Some(queue) && state.readers.iter().all(|q| q == queue),
        }))
    }

    #[inline]
    fn release(&self) {
        let mut state = self.state();
        state.claims -= 1;
        state.exclusive = false;
    }

    /// With a claim: makes `next`, or else the host, wait for the work that this access conflicts with.
    fn order(&self, access: Access, next: Option<&Queue>) -> Result<()> {
        let follow = |earlier: &Queue| match next {
            Some(queue) if queue == earlier => Ok(()),
            Some(queue) => queue.wait_for(&earlier.record()?),
            None => earlier.wait(),
        };
        let mut state = self.state();
        let writer = state.writer.clone();
        // With other claims, a reader may not have added its work yet.
        let crowded = next.is_some() && state.claims == 1 && state.readers.len() >= MOST_READERS;
        let mut readers =
            if access == Access::Write || crowded { mem::take(&mut state.readers) } else { vec![] };
        drop(state);

        let followed = writer.iter().chain(&readers).try_for_each(follow);
        let mut state = self.state();
        match (&followed, access, next) {
            (Err(_), ..) => state.readers.append(&mut readers),
            (Ok(()), Access::Read, Some(queue)) => state.readers.push(queue.clone()),
            (Ok(()), ..) => state.writer = next.cloned(),
        }
        followed
    }
}

#[cold]
fn in_use() -> Error {
    Error::new(
        ErrorCode::DataRace,
        "a buffer is in use: the host has borrowed it and not dropped the guard, or another thread is \
         launching a graph that uses it",
    )
}

/// The host's claim on a buffer, made once queued work has finished with it.
#[derive(Debug)]
pub struct HostClaim<'a>(&'a Usage);

impl<'a> HostClaim<'a> {
    pub fn new(usage: &'a Usage, access: Access) -> Result<Self> {
        usage.claim(access, None)?;
        let claim = Self(usage);
        usage.order(access, None).map(|()| claim)
    }
}

impl Drop for HostClaim<'_> {
    fn drop(&mut self) {
        self.0.release();
    }
}

struct Claims<'a>(&'a [Use<'a>]);

impl Drop for Claims<'_> {
    #[inline]
    fn drop(&mut self) {
        self.0.iter().flatten().for_each(|(usage, _)| usage.release());
    }
}

/// Calls `add_work`, whose work on `queue` touches these buffers and no others.
#[inline]
pub fn submit<R>(queue: &Queue, uses: &[Use<'_>], add_work: impl FnOnce() -> Result<R>) -> Result<R> {
    let recorded = graph::note_uses(queue, uses);
    let mut claims = Claims(&[]);
    for (position, each) in uses.iter().enumerate() {
        let Some((usage, access)) = *each else { continue };
        let in_order = usage.claim(access, Some(queue))?;
        claims.0 = &uses[..=position];
        if !in_order && !recorded {
            usage.order(access, Some(queue))?;
        }
    }
    add_work()
}
