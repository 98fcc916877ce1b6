//! Operators, and the methods that work element by element.

use std::ops;

use crate::error::call;
use crate::{Complex, Element, Op, Operand, Result, Tensor, sys};

/// What operators and element-wise methods give: a tensor, or the first error on the way to it.
///
/// So a formula needs one `?`, and never panics. Its steps run as one kernel. As in Python, `/` gives floats
/// and `%` has the divisor's sign. A number on the left of an operator is an `f64`, an `i64` or a
/// `Complex<f64>`.
///
/// ```
/// # use heddle::*;
/// # let queue = Queue::new(Device::try_default()?)?;
/// let x = Tensor::from_slice(&queue, &[-4.0f32, 9.0], &[2])?;
/// let y = (1.0 - x.abs().sqrt() * 2).result()?;
/// assert_eq!(y.to_vec::<f32>()?, [-3.0, -5.0]);
///
/// let longer = Tensor::zeros(&queue, &[3], None)?;
/// assert_eq!((&x + &longer + 1).result().unwrap_err().code(), ErrorCode::ShapeMismatch);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "call `result` for the tensor or the error"]
pub struct Expr(Result<Tensor>);

impl Expr {
    /// Applies an operation to its one, two or three operands, with broadcasting and promotion.
    pub fn apply<const N: usize>(op: Op, operands: [Operand<'_>; N]) -> Self {
        Self(with_raw(&operands, |raw, count| unsafe {
            Tensor::new(|out| sys::heddle_tensor_apply(op as i32, raw, count, out))
        }))
    }

    /// The tensor, which later steps can still be fused with, or the first error.
    pub fn result(self) -> Result<Tensor> {
        self.0
    }

    /// Ends the formula with [`Tensor::to_vec`].
    pub fn to_vec<T: Element>(&self) -> Result<Vec<T>> {
        self.0.clone()?.to_vec()
    }
}

fn with_raw<const N: usize, R>(
    operands: &[Operand<'_>; N],
    function: impl FnOnce(*const sys::heddle_operand, i32) -> Result<R>,
) -> Result<R> {
    const { assert!(N >= 1 && N <= 3, "an operation has one, two or three operands") };
    let mut raw = [operands[0].raw()?; N];
    for (slot, operand) in raw.iter_mut().zip(operands).skip(1) {
        *slot = operand.raw()?;
    }
    function(raw.as_ptr(), N as i32)
}

impl Tensor {
    /// Changes the elements in place: `x.update(Op::Add, y)` is Python's `x += y`.
    pub fn update<'a>(&'a self, op: Op, other: impl Into<Operand<'a>>) -> Result<()> {
        with_raw(&[self.into(), other.into()], |raw, count| {
            call(|| unsafe { sys::heddle_tensor_apply_into(op as i32, raw, count, self.as_raw()) })
        })
    }
}

macro_rules! method {
    ($name:ident ($($operand:ident),*) $op:ident $doc:literal) => {
        impl Tensor {
            #[doc = $doc]
            #[allow(clippy::needless_lifetimes)]
            pub fn $name<'a>(&'a self, $($operand: impl Into<Operand<'a>>),*) -> Expr {
                Expr::apply(Op::$op, [self.into(), $($operand.into()),*])
            }
        }

        impl Expr {
            #[doc = $doc]
            #[allow(clippy::extra_unused_lifetimes)]
            pub fn $name<'a>(self, $($operand: impl Into<Operand<'a>>),*) -> Expr {
                Expr::apply(Op::$op, [self.into(), $($operand.into()),*])
            }
        }
    };
}

include!("generated.rs");
method!(clip (min, max) Clip "Each element, held between two bounds.");
method!(select (if_true, if_false) Where "The array API standard's `where`, with this as the condition.");

macro_rules! operators {
    ($($trait:ident $method:ident: $op:ident,)*) => {$(
        operators!(@binary $trait $method $op: &'a Tensor, Tensor, Expr);
    )*};
    (@binary $trait:ident $method:ident $op:ident: $($side:ty),*) => {$(
        impl<'a, Other: Into<Operand<'a>>> ops::$trait<Other> for $side {
            type Output = Expr;

            fn $method(self, other: Other) -> Expr {
                Expr::apply(Op::$op, [self.into(), other.into()])
            }
        }
        // One type of each kind, so that a literal's type can be inferred.
        operators!(@number $trait $method $op $side: f64, i64, Complex<f64>);
    )*};
    (@number $trait:ident $method:ident $op:ident $side:ty: $($number:ty),*) => {$(
        #[allow(clippy::extra_unused_lifetimes, clippy::needless_lifetimes)]
        impl<'a> ops::$trait<$side> for $number {
            type Output = Expr;

            fn $method(self, other: $side) -> Expr {
                Expr::apply(Op::$op, [self.into(), other.into()])
            }
        }
    )*};
    (@unary $trait:ident $method:ident $op:ident: $($side:ty),*) => {$(
        impl ops::$trait for $side {
            type Output = Expr;

            fn $method(self) -> Expr {
                Expr::apply(Op::$op, [self.into()])
            }
        }
    )*};
}

operators! {
    Add add: Add, Sub sub: Subtract, Mul mul: Multiply, Div div: Divide, Rem rem: Remainder,
    BitAnd bitand: BitwiseAnd, BitOr bitor: BitwiseOr, BitXor bitxor: BitwiseXor,
    Shl shl: BitwiseLeftShift, Shr shr: BitwiseRightShift,
}
operators! { @unary Neg neg Negative: &Tensor, Tensor, Expr }
operators! { @unary Not not BitwiseInvert: &Tensor, Tensor, Expr }
