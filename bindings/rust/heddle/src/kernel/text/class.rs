//! The types for which a method or an operator is Rust's own, and so has a translation.

use crate::kernel;

/// # Safety
/// The type has the methods and operators that the macros give to this class.
#[diagnostic::on_unimplemented(
    message = "a kernel doesn't have this method or operator for `{Self}`",
    note = "compare or combine its numbers one by one, or call a #[heddle_kernel::function]"
)]
pub unsafe trait Of<Class> {}

unsafe impl<Class, T: Of<Class>> Of<Class> for &T {}

macro_rules! classes {
    ($($class:ident: $($type:ty)*;)*) => {$(
        #[derive(Debug)]
        pub enum $class {}

        $(unsafe impl Of<$class> for $type {})*
    )*};
}

type Complex32 = crate::Complex<f32>;
type Complex64 = crate::Complex<f64>;

classes! {
    Real: f32 f64;
    Signed: f32 f64 i8 i16 i32 i64 isize;
    Unsigned: u8 u16 u32 u64 usize;
    Integer: i8 i16 i32 i64 isize u8 u16 u32 u64 usize;
    Number: bool f32 f64 i8 i16 i32 i64 isize u8 u16 u32 u64 usize;
    Array: ;
    Vector: ;
    Complex: Complex32 Complex64;
    RealOrComplex: f32 f64 Complex32 Complex64;
    Arithmetic: f32 f64 i8 i16 i32 i64 isize u8 u16 u32 u64 usize Complex32 Complex64;
    Equatable: bool f32 f64 i8 i16 i32 i64 isize u8 u16 u32 u64 usize Complex32 Complex64;
}

unsafe impl<T, const N: usize> Of<Array> for [T; N] {}
unsafe impl<T, const N: usize> Of<Vector> for kernel::Vector<T, N> {}
unsafe impl<T, const N: usize> Of<Arithmetic> for kernel::Vector<T, N> {}
