use std::ffi::{CStr, CString, c_char};
use std::fmt;
use std::mem::MaybeUninit;

use crate::{ErrorCode, sys};

/// The result of a call that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong. It displays as what happened, to what, and what to do about it.
///
/// ```
/// let error = heddle::Device::select("threads:9").unwrap_err();
/// assert_eq!(error.code(), heddle::ErrorCode::DeviceUnavailable);
/// assert!(error.to_string().contains("there is no threads:9"));
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Error {
    code: ErrorCode,
    message: String,
}

impl Error {
    pub(crate) fn new(code: ErrorCode, problem: impl fmt::Display) -> Self {
        Self { code, message: format!("heddle: {problem}.") }
    }

    /// The kind of failure, as in Heddle's other languages.
    pub fn code(&self) -> ErrorCode {
        self.code
    }

    /// The text that it displays as.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

// This is what `main` and `unwrap` print, so a compiler's log keeps its lines.
impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:?}: {}", self.code, self.message)
    }
}

impl std::error::Error for Error {}

#[inline]
pub(crate) fn load() -> Result<()> {
    sys::load().map_err(|problem| Error { code: ErrorCode::DeviceUnavailable, message: problem.into() })
}

#[cold]
fn take_last_error() -> Error {
    let (status, message) = unsafe { (sys::heddle_get_last_error(), text(sys::heddle_last_error_message())) };
    Error { code: ErrorCode::from_raw(status).unwrap_or(ErrorCode::Unknown), message }
}

/// Makes a call of the C interface.
#[inline]
pub(crate) fn call(function: impl FnOnce() -> sys::heddle_status) -> Result<()> {
    load()?;
    if function() == sys::HEDDLE_STATUS_OK { Ok(()) } else { Err(take_last_error()) }
}

/// Makes a call that has a result.
///
/// # Safety
/// `function` writes the result if it succeeds.
pub(crate) unsafe fn ask<T>(function: impl FnOnce(*mut T) -> sys::heddle_status) -> Result<T> {
    let mut result = MaybeUninit::uninit();
    call(|| function(result.as_mut_ptr()))?;
    Ok(unsafe { result.assume_init() })
}

/// # Safety
/// `text` points to a string that ends in a null.
pub(crate) unsafe fn text(text: *const c_char) -> String {
    unsafe { CStr::from_ptr(text) }.to_string_lossy().into_owned()
}

pub(crate) fn c_text(text: impl AsRef<[u8]>, what: &str) -> Result<CString> {
    CString::new(text.as_ref())
        .map_err(|_| Error::new(ErrorCode::InvalidArgument, format_args!("{what} holds a null character")))
}

/// A size as the C interface takes it.
pub(crate) fn signed<T: TryFrom<usize>>(size: usize) -> Result<T> {
    T::try_from(size).map_err(|_| Error::new(ErrorCode::InvalidArgument, format_args!("{size} is too large")))
}

/// An enumeration's value from a library that may be newer than this crate.
pub(crate) fn known<T>(raw: i32, from_raw: fn(i32) -> Option<T>) -> Result<T> {
    from_raw(raw).ok_or_else(|| {
        let name = std::any::type_name::<T>();
        Error::new(
            ErrorCode::Unsupported,
            format_args!("the runtime gave {raw}, which is no {name} of this release"),
        )
    })
}
