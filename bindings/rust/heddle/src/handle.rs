//! Owning a handle of the C interface.

use crate::error::ask;
use crate::{Result, sys};

pub(crate) trait Object {
    /// # Safety
    /// The handle is live, and isn't used again.
    unsafe fn release(handle: *mut Self);
}

macro_rules! objects {
    ($($object:ident: $release:ident),*) => {$(
        impl Object for sys::$object {
            unsafe fn release(handle: *mut Self) {
                // It fails only for null.
                unsafe { sys::$release(handle) };
            }
        }
    )*};
}

objects!(
    heddle_queue_s: heddle_queue_release,
    heddle_event_s: heddle_event_release,
    heddle_buffer_s: heddle_buffer_release,
    heddle_graph_s: heddle_graph_release,
    heddle_tensor_s: heddle_tensor_release,
    heddle_kernel_s: heddle_kernel_release
);

pub(crate) struct Handle<T: Object>(*mut T);

// SAFETY: any thread may use or release any handle of the C interface, in any order.
unsafe impl<T: Object> Send for Handle<T> {}
unsafe impl<T: Object> Sync for Handle<T> {}

impl<T: Object> Handle<T> {
    /// # Safety
    /// `function` gives a new handle if it succeeds.
    pub unsafe fn new(function: impl FnOnce(*mut *mut T) -> sys::heddle_status) -> Result<Self> {
        unsafe { ask(function) }.map(Self)
    }

    /// # Safety
    /// The handle is live, and nothing else releases it.
    pub unsafe fn from_raw(raw: *mut T) -> Self {
        Self(raw)
    }

    pub fn raw(&self) -> *mut T {
        self.0
    }
}

impl<T: Object> Drop for Handle<T> {
    fn drop(&mut self) {
        unsafe { T::release(self.0) }
    }
}

impl<T: Object> std::fmt::Debug for Handle<T> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(formatter)
    }
}
