//! Finding libheddle at run time. Linking it would need an rpath, which cargo doesn't pass on to dependents.

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

const RTLD_NOW: c_int = 2;
const RTLD_NOLOAD: c_int = 4;

#[link(name = "dl")]
unsafe extern "C" {
    fn dlopen(file: *const c_char, mode: c_int) -> *mut c_void;
    fn dlsym(library: *mut c_void, name: *const c_char) -> *mut c_void;
    fn dlerror() -> *const c_char;
}

/// It is never closed.
pub struct Library(*mut c_void);

/// The result of a call of the loader, or its complaint.
fn checked(result: *mut c_void) -> Result<*mut c_void, String> {
    if !result.is_null() {
        return Ok(result);
    }
    // SAFETY: the complaint is null, or a string that lasts until this thread's next call of the loader.
    let complaint = unsafe { dlerror().as_ref().map(|text| CStr::from_ptr(text)) };
    Err(complaint.unwrap_or_default().to_string_lossy().into_owned())
}

impl Library {
    fn open(path: &Path, mode: c_int) -> Result<Self, String> {
        let path = CString::new(path.as_os_str().as_bytes()).map_err(|error| error.to_string())?;
        // SAFETY: the path ends in a null, and libheddle's initialisers ask nothing of the process.
        checked(unsafe { dlopen(path.as_ptr(), mode) }).map(Self)
    }

    pub fn find() -> Result<Self, String> {
        let name = Path::new(env!("HEDDLE_LIBRARY"));
        // A process has one runtime, whichever language came first.
        Self::open(name, RTLD_NOW | RTLD_NOLOAD).or_else(|_| {
            let beside_program = std::env::current_exe().map(|program| program.with_file_name(name));
            let built = Path::new(env!("HEDDLE_BUILT_IN")).join(name);
            let found = beside_program.into_iter().chain([built]).find(|path| path.is_file());
            Self::open(found.as_deref().unwrap_or(name), RTLD_NOW)
        })
    }

    pub fn symbol(&self, name: &str) -> Result<*mut c_void, String> {
        let name = CString::new(name).map_err(|error| error.to_string())?;
        // SAFETY: the library is open, and the name ends in a null.
        checked(unsafe { dlsym(self.0, name.as_ptr()) })
    }
}
