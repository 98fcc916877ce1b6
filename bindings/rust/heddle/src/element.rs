use crate::{DType, sys};

/// A type that buffers hold and kernels take.
///
/// ```
/// #[derive(Clone, Copy)]
/// #[repr(C)]
/// struct Particle {
///     position: [f32; 3],
///     id: u32,
/// }
///
/// // SAFETY: it is repr(C), and holds only numbers.
/// unsafe impl heddle::Element for Particle {}
/// ```
///
/// # Safety
/// The type is laid out as in C, and all-zero bytes are a value of it. If it has a `DTYPE`, it has that type's
/// size and alignment and exactly its values.
#[diagnostic::on_unimplemented(
    note = "an element is a number, a bool or an array of them. For a #[repr(C)] struct, implement heddle::Element"
)]
pub unsafe trait Element: Copy + 'static {
    /// The type that tensors and kernels know it as. A struct has none.
    const DTYPE: Option<DType> = None;
}

macro_rules! elements {
    ($($type:ty: $dtype:ident),*) => {$(
        unsafe impl Element for $type {
            const DTYPE: Option<DType> = Some(DType::$dtype);
        }
    )*};
}

elements!(bool: Bool, f32: Float32, f64: Float64);
elements!(i8: Int8, i16: Int16, i32: Int32, i64: Int64, u8: UInt8, u16: UInt16, u32: UInt32, u64: UInt64);
#[cfg(target_pointer_width = "64")]
elements!(isize: Int64, usize: UInt64);

unsafe impl<T: Element, const N: usize> Element for [T; N] {}

pub(crate) fn raw_dtype(dtype: Option<DType>) -> sys::heddle_dtype {
    dtype.map_or(sys::HEDDLE_DTYPE_NONE, |dtype| dtype as i32)
}
