//! Refusing a graph's body that swaps or reassigns its data, which its recording can't repeat.
//!
//! A move runs no code, so this notes where each buffer and tensor lies when the body uses it, and looks there
//! again afterwards. The kernel does the looking, since such a place may have been freed by then.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::os::unix::fs::FileExt;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::{Error, ErrorCode, Result};

/// An object is known by a word in it that no other has.
#[derive(Default)]
struct Body {
    first_at: HashMap<usize, usize>,
    made: HashSet<usize>,
    used: HashSet<usize>,
}

thread_local! {
    static BODIES: RefCell<Vec<Body>> = const { RefCell::new(Vec::new()) };
}
/// Of all threads. It saves a launch from looking at `BODIES`.
static BODY_COUNT: AtomicUsize = AtomicUsize::new(0);

#[inline]
fn for_each_body(note: impl Fn(&mut Body)) {
    if BODY_COUNT.load(Ordering::Relaxed) > 0 {
        let _ = BODIES.try_with(|bodies| bodies.borrow_mut().iter_mut().for_each(note));
    }
}

#[inline]
pub(crate) fn note_made(word: usize) {
    for_each_body(|body| {
        body.made.insert(word);
    });
}

/// `field` holds `word`.
#[inline]
pub(crate) fn note_use<T>(field: &T, word: usize) {
    for_each_body(|body| {
        body.used.insert(word);
        body.first_at.entry(std::ptr::from_ref(field) as usize).or_insert(word);
    });
}

struct Watch;

impl Drop for Watch {
    fn drop(&mut self) {
        BODIES.with_borrow_mut(Vec::pop);
        BODY_COUNT.fetch_sub(1, Ordering::Relaxed);
    }
}

/// Calls `body`, and fails if it leaves another buffer or tensor in the place of one that it has used.
#[inline(never)]
pub(crate) fn watch(body: &mut dyn FnMut() -> Result<()>) -> Result<()> {
    BODIES.with_borrow_mut(|bodies| bodies.push(Body::default()));
    BODY_COUNT.fetch_add(1, Ordering::Relaxed);
    let _watch = Watch;
    body()?;

    let marker = 0_u8;
    let frame = (&raw const marker) as usize;
    let is_bodys_own = |place: usize| (frame.saturating_sub(8 << 20)..frame).contains(&place);
    let memory = File::open("/proc/self/mem").ok();
    let word_at = |place: usize| {
        let mut bytes = [0; size_of::<usize>()];
        memory.as_ref()?.read_exact_at(&mut bytes, place as u64).ok().map(|()| usize::from_ne_bytes(bytes))
    };
    let replaced = BODIES.with_borrow(|bodies| {
        let Body { first_at, made, used } = bodies.last().expect("it was pushed above");
        let is_another =
            |now: usize, first: usize| now != first && (made.contains(&now) || used.contains(&now));
        first_at.iter().any(|(&place, &first)| {
            !is_bodys_own(place)
                && !made.contains(&first)
                && word_at(place).is_some_and(|now| is_another(now, first))
        })
    });
    if replaced {
        return Err(Error::new(
            ErrorCode::Capturing,
            "the body of a graph swaps or reassigns a buffer or a tensor, which its recording can't repeat. Every \
             round uses the same memory: copy or assign the new values into it",
        ));
    }
    Ok(())
}
