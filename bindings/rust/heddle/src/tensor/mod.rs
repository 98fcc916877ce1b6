//! Tensors. Broadcasting, promotion and fusion all happen in the runtime.

mod advice;
mod compute;
mod create;
mod display;
mod elementwise;
mod operand;
mod rearrange;
mod search;

use std::fmt;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::Arc;

pub use compute::{Axes, ReduceOptions};
pub use elementwise::Expr;
pub use operand::{Number, Operand};
pub use rearrange::Subscript;
pub use search::Unique;

use crate::error::{ask, c_text, call, known};
use crate::handle::Handle;
use crate::transfer::collect;
use crate::{DType, Device, Element, Error, ErrorCode, Queue, Result, sys};

/// Elements whose type, shape and strides are known at run time. Names and results follow the Python array API
/// standard.
///
/// A tensor is a shared handle: clones are the same tensor, and views share its elements. Rust never holds a
/// reference to those, and the runtime orders all work on them, so `&self` is enough to change them.
///
/// ```
/// # use heddle::*;
/// # let queue = Queue::new(Device::try_default()?)?;
/// let x = Tensor::arange(&queue, 0, 6, 1, None)?.reshape(&[2, 3])?;
/// x.assign(at![.., 0], 10)?;
/// assert_eq!(x.sum(1)?.to_vec::<i64>()?, [13, 19]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone)]
pub struct Tensor(Arc<Handle<sys::heddle_tensor_s>>);

impl Tensor {
    /// # Safety
    /// `function` gives a new handle if it succeeds.
    pub(crate) unsafe fn new(
        function: impl FnOnce(*mut sys::heddle_tensor) -> sys::heddle_status,
    ) -> Result<Self> {
        unsafe { Handle::new(function) }.map(Self::owning)
    }

    fn owning(handle: Handle<sys::heddle_tensor_s>) -> Self {
        let made = Self(Arc::new(handle));
        crate::variables::note_made(made.word());
        made
    }

    fn word(&self) -> usize {
        // SAFETY: both are one word, and any bits are a `usize`.
        unsafe { std::mem::transmute_copy(&self.0) }
    }

    /// Another handle to a tensor of the C interface. The given one stays the caller's.
    ///
    /// # Safety
    /// The handle is null or live.
    pub unsafe fn retain(raw: sys::heddle_tensor) -> Result<Self> {
        unsafe { Self::new(|out| sys::heddle_tensor_retain(raw, out)) }
    }

    /// Its handle in the C interface, which stays this tensor's.
    pub fn as_raw(&self) -> sys::heddle_tensor {
        crate::variables::note_use(&self.0, self.word());
        self.0.raw()
    }

    fn info(&self) -> sys::heddle_tensor_info {
        unsafe { ask(|out| sys::heddle_tensor_get_info(self.as_raw(), out)) }.expect("a tensor has a shape")
    }

    /// The extent of each axis.
    pub fn shape(&self) -> Vec<usize> {
        let info = self.info();
        info.shape[..info.rank as usize].iter().map(|&extent| extent as usize).collect()
    }

    /// The number of axes.
    pub fn rank(&self) -> usize {
        self.info().rank as usize
    }

    /// The number of elements.
    pub fn size(&self) -> usize {
        self.info().size as usize
    }

    /// The type of the elements.
    pub fn dtype(&self) -> DType {
        known(self.info().dtype, DType::from_raw).expect("the runtime has this crate's minor version")
    }

    /// Where the elements are.
    pub fn device(&self) -> Device {
        unsafe { Device::from_raw(self.info().device) }.expect("a tensor has a device")
    }

    /// The queue on which all work on it runs.
    pub fn queue(&self) -> Result<Queue> {
        unsafe { Queue::from_raw(ask(|out| sys::heddle_tensor_get_queue(self.as_raw(), out))?) }
    }

    /// Adds the steps that are waiting to be fused to the queue now. No result depends on this.
    pub fn evaluate(&self) -> Result<()> {
        call(|| unsafe { sys::heddle_tensor_evaluate(self.as_raw()) })
    }

    /// A copy of the elements that belongs to `queue`, on any device.
    pub fn clone_to(&self, queue: &Queue) -> Result<Self> {
        unsafe { Self::new(|out| sys::heddle_tensor_clone(self.as_raw(), queue.as_raw(), out)) }
    }

    /// The value of a tensor of one element.
    pub fn item(&self) -> Result<Number> {
        unsafe { ask(|out| sys::heddle_tensor_item(self.as_raw(), out)) }.map(Number::from_raw)
    }

    /// The elements in index order. `T` is the tensor's own type: [`astype`](Self::astype) converts.
    pub fn to_vec<T: Element>(&self) -> Result<Vec<T>> {
        self.require_type::<T>()?;
        let len = self.size();
        unsafe { collect(len, |to| self.copy_to(to, len)) }
    }

    /// The same, into a slice with as many elements.
    pub fn copy_to_slice<T: Element>(&self, to: &mut [T]) -> Result<()> {
        self.require_type::<T>()?;
        if T::DTYPE == Some(DType::Bool) && to.len() == self.size() {
            // A copy that fails half way would leave unchecked bytes.
            to.copy_from_slice(&self.to_vec()?);
            return Ok(());
        }
        unsafe { self.copy_to(to.as_mut_ptr(), to.len()) }
    }

    fn require_type<T: Element>(&self) -> Result<()> {
        if T::DTYPE == Some(self.dtype()) {
            return Ok(());
        }
        let (dtype, name) = (self.dtype(), std::any::type_name::<T>());
        let problem = format!("can't read a tensor of {dtype} as {name}.\nConvert it with astype");
        Err(Error::new(ErrorCode::TypeMismatch, problem))
    }

    /// # Safety
    /// `to` has room for `len` elements, of the tensor's type.
    unsafe fn copy_to<T: Element>(&self, to: *mut T, len: usize) -> Result<()> {
        call(|| unsafe { sys::heddle_tensor_copy_to(self.as_raw(), to.cast(), len * size_of::<T>()) })?;
        if T::DTYPE == Some(DType::Bool) {
            // A file, or another language, may have stored any byte, and Rust allows only 0 and 1.
            for byte in unsafe { std::slice::from_raw_parts_mut(to.cast::<u8>(), len) } {
                *byte = u8::from(*byte != 0);
            }
        }
        Ok(())
    }

    /// Reads a `.npy` file.
    pub fn load(queue: &Queue, path: impl AsRef<Path>) -> Result<Self> {
        let path = c_text(path.as_ref().as_os_str().as_bytes(), "a path")?;
        unsafe { Self::new(|out| sys::heddle_tensor_load(queue.as_raw(), path.as_ptr(), out)) }
    }

    /// Writes a `.npy` file, whole or not at all.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = c_text(path.as_ref().as_os_str().as_bytes(), "a path")?;
        call(|| unsafe { sys::heddle_tensor_save(self.as_raw(), path.as_ptr()) })
    }
}

impl fmt::Debug for Tensor {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Tensor({} {:?} on {})", self.dtype(), self.shape(), self.device())
    }
}

/// A shape or axes, as the C interface takes them.
struct Dims(Vec<i64>);

impl Dims {
    fn of_shape(shape: &[usize]) -> Result<Self> {
        shape.iter().map(|&extent| crate::error::signed(extent)).collect::<Result<_>>().map(Self)
    }

    fn of_signed(values: &[isize]) -> Self {
        Self(values.iter().map(|&value| value as i64).collect())
    }

    /// Two lists of axes that go in pairs.
    fn of_pairs(first: &[isize], second: &[isize]) -> Result<[Self; 2]> {
        if first.len() != second.len() {
            let problem =
                format!("the axes go in pairs, so list as many of each, not {first:?} and {second:?}");
            return Err(Error::new(ErrorCode::InvalidArgument, problem));
        }
        Ok([first, second].map(Self::of_signed))
    }

    fn as_ptr(&self) -> *const i64 {
        self.0.as_ptr()
    }

    /// The runtime refuses far fewer than would be cut off here.
    fn count(&self) -> i32 {
        self.0.len().try_into().unwrap_or(i32::MAX)
    }
}
