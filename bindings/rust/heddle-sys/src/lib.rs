//! The declarations of `heddle.h`. The crate `heddle` is the safe interface.
//!
//! libheddle is loaded on first use. Unless the process already has it, it comes from the first of these that
//! holds it: the program's own folder, the folder that this crate was built with, and the system's search
//! path. The functions panic if that fails, so call [`load`] first to get an error instead.

#![allow(non_camel_case_types, clippy::too_many_arguments)]

use std::sync::OnceLock;

macro_rules! opaque {
    ($name:ident) => {
        /// What a handle points to.
        #[repr(C)]
        pub struct $name {
            _private: [u8; 0],
            _not_send_or_movable: std::marker::PhantomData<(*mut u8, std::marker::PhantomPinned)>,
        }
    };
}

macro_rules! functions {
    ($($(#[$doc:meta])* fn $name:ident($($parameter:ident: $type:ty),*) $(-> $result:ty)?;)*) => {
        pub(crate) struct Table {
            $($name: unsafe extern "C" fn($($type),*) $(-> $result)?,)*
        }

        impl Table {
            /// A library with an older interface lacks a function, and so is refused.
            pub(crate) fn read(library: &crate::loader::Library) -> Result<Self, String> {
                // SAFETY: each type is generated from the header that declares the symbol.
                Ok(Self { $($name: unsafe {
                    std::mem::transmute::<*mut c_void, unsafe extern "C" fn($($type),*) $(-> $result)?>(
                        library.symbol(stringify!($name))?,
                    )
                },)* })
            }
        }

        $(
            $(#[$doc])*
            ///
            /// # Safety
            /// Handles are live, and other pointers are null or valid as `heddle.h` describes.
            #[inline]
            pub unsafe fn $name($($parameter: $type),*) $(-> $result)? {
                let table = crate::table().unwrap_or_else(|problem| panic!("{problem}"));
                unsafe { (table.$name)($($parameter),*) }
            }
        )*
    };
}

#[rustfmt::skip]
mod generated;
mod loader;

pub use generated::*;

#[inline]
fn table() -> Result<&'static Table, &'static str> {
    static TABLE: OnceLock<Result<Table, String>> = OnceLock::new();
    let read = || {
        loader::Library::find().and_then(|library| Table::read(&library)).map_err(|problem| {
            format!("heddle: can't load the runtime: {problem}.\nPut the libheddle files beside the program.")
        })
    };
    TABLE.get_or_init(read).as_ref().map_err(String::as_str)
}

/// Loads libheddle if that hasn't been tried, and says why it failed.
#[inline]
pub fn load() -> Result<(), &'static str> {
    table().map(drop)
}
