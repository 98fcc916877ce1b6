use std::borrow::Cow;
use std::{fmt, ptr};

use crate::{Complex, Expr, Result, Tensor, sys};

/// A plain number, which takes on the type of the tensors beside it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Number {
    /// A `bool`.
    Bool(bool),
    /// Any signed integer.
    Int(i64),
    /// Any unsigned integer.
    UInt(u64),
    /// Any float.
    Float(f64),
    /// Any complex number.
    Complex(Complex<f64>),
}

impl Number {
    /// The nearest `f64`, which is NaN for a number that has an imaginary part.
    pub fn to_f64(self) -> f64 {
        match self {
            Self::Bool(value) => value.into(),
            Self::Int(value) => value as f64,
            Self::UInt(value) => value as f64,
            Self::Float(value) => value,
            Self::Complex(value) if value.im == 0.0 => value.re,
            Self::Complex(_) => f64::NAN,
        }
    }

    /// The nearest complex number.
    pub fn to_complex(self) -> Complex<f64> {
        match self {
            Self::Complex(value) => value,
            real => real.to_f64().into(),
        }
    }

    pub(super) fn from_raw(raw: sys::heddle_number) -> Self {
        match raw.dtype {
            sys::HEDDLE_DTYPE_BOOL => Self::Bool(raw.integer != 0),
            sys::HEDDLE_DTYPE_INT64 => Self::Int(raw.integer),
            sys::HEDDLE_DTYPE_UINT64 => Self::UInt(raw.integer as u64),
            sys::HEDDLE_DTYPE_COMPLEX128 => {
                Self::Complex(Complex::new(raw.real, f64::from_bits(raw.integer as u64)))
            }
            _ => Self::Float(raw.real),
        }
    }

    pub(super) fn raw(self) -> sys::heddle_number {
        let (dtype, integer, real) = match self {
            Self::Bool(value) => (sys::HEDDLE_DTYPE_BOOL, value.into(), 0.0),
            Self::Int(value) => (sys::HEDDLE_DTYPE_INT64, value, 0.0),
            Self::UInt(value) => (sys::HEDDLE_DTYPE_UINT64, value as i64, 0.0),
            Self::Float(value) => (sys::HEDDLE_DTYPE_FLOAT64, 0, value),
            Self::Complex(value) => (sys::HEDDLE_DTYPE_COMPLEX128, value.im.to_bits() as i64, value.re),
        };
        sys::heddle_number { dtype, integer, real }
    }
}

impl fmt::Display for Number {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(value) => value.fmt(formatter),
            Self::Int(value) => value.fmt(formatter),
            Self::UInt(value) => value.fmt(formatter),
            Self::Float(value) => value.fmt(formatter),
            Self::Complex(value) => value.fmt(formatter),
        }
    }
}

macro_rules! numbers {
    ($($variant:ident($wide:ty): $($type:ty),*;)*) => {$($(
        impl From<$type> for Number {
            fn from(value: $type) -> Self {
                Self::$variant(value as $wide)
            }
        }
    )*)*};
}

numbers! {
    Bool(bool): bool;
    Int(i64): i8, i16, i32, i64, isize;
    UInt(u64): u8, u16, u32, u64, usize;
    Float(f64): f32, f64;
}

impl<T: Into<f64>> From<Complex<T>> for Number {
    fn from(value: Complex<T>) -> Self {
        Self::Complex(Complex::new(value.re.into(), value.im.into()))
    }
}

/// What an element-wise operation takes. A tensor, a reference to one, a `Result` of one, an [`Expr`] and a
/// number all convert.
#[derive(Debug)]
pub struct Operand<'a>(Result<Value<'a>>);

#[derive(Debug)]
enum Value<'a> {
    Tensor(Cow<'a, Tensor>),
    Number(Number),
}

impl Operand<'_> {
    /// Valid while `self` lasts.
    pub(super) fn raw(&self) -> Result<sys::heddle_operand> {
        Ok(match self.0.as_ref().map_err(Clone::clone)? {
            Value::Tensor(tensor) => {
                sys::heddle_operand { tensor: tensor.as_raw(), number: Number::Int(0).raw() }
            }
            Value::Number(number) => sys::heddle_operand { tensor: ptr::null_mut(), number: number.raw() },
        })
    }
}

impl<T: Into<Number>> From<T> for Operand<'_> {
    fn from(number: T) -> Self {
        Self(Ok(Value::Number(number.into())))
    }
}

impl<'a> From<&'a Tensor> for Operand<'a> {
    fn from(tensor: &'a Tensor) -> Self {
        Self(Ok(Value::Tensor(Cow::Borrowed(tensor))))
    }
}

impl From<Tensor> for Operand<'_> {
    fn from(tensor: Tensor) -> Self {
        Self(Ok(Value::Tensor(Cow::Owned(tensor))))
    }
}

impl From<Result<Tensor>> for Operand<'_> {
    fn from(result: Result<Tensor>) -> Self {
        Self(result.map(|tensor| Value::Tensor(Cow::Owned(tensor))))
    }
}

impl From<Expr> for Operand<'_> {
    fn from(expression: Expr) -> Self {
        expression.result().into()
    }
}
