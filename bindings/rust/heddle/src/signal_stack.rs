//! `sim` writes its reports in a signal handler, which overflows the few kilobytes that Rust gives each thread
//! for one. So once `sim` is in use, a thread that calls Heddle gets a larger stack for signals.

use std::ffi::{c_int, c_void};
use std::mem::MaybeUninit;
use std::ptr;
use std::sync::atomic::{AtomicBool, Ordering};

const BYTES: usize = 256 << 10;
const SS_DISABLE: c_int = 2;

#[repr(C)]
struct Place {
    start: *mut c_void,
    flags: c_int,
    bytes: usize,
}

unsafe extern "C" {
    fn sigaltstack(new: *const Place, old: *mut Place) -> c_int;
}

struct Stack(*mut [MaybeUninit<u8>]);

impl Stack {
    fn install() -> Self {
        let memory = Box::into_raw(Box::new_uninit_slice(BYTES));
        // SAFETY: the memory lasts until `drop` has taken it out of use. On failure, the old stack stays.
        unsafe { sigaltstack(&Place { start: memory.cast(), flags: 0, bytes: BYTES }, ptr::null_mut()) };
        Self(memory)
    }
}

impl Drop for Stack {
    fn drop(&mut self) {
        let none = Place { start: ptr::null_mut(), flags: SS_DISABLE, bytes: BYTES };
        // SAFETY: the thread is ending, and once this has succeeded no handler can run on the memory.
        unsafe {
            if sigaltstack(&none, ptr::null_mut()) == 0 {
                drop(Box::from_raw(self.0));
            }
        }
    }
}

static NEEDED: AtomicBool = AtomicBool::new(false);

pub fn note_sim() {
    NEEDED.store(true, Ordering::Relaxed);
}

#[inline]
pub fn enlarge_if_needed() {
    thread_local!(static STACK: Stack = Stack::install());
    if NEEDED.load(Ordering::Relaxed) {
        // This fails only in another thread-local's destructor.
        STACK.try_with(|_| ()).ok();
    }
}
