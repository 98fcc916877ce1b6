//! Complex numbers. `kernel/complex.inc` takes the same steps in a kernel.

use std::fmt;
use std::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};

use crate::{DType, Element};

/// A complex number, of `f32` or `f64`. It has the layout of `hd::complex` and of the crate `num-complex`'s.
///
/// ```
/// use heddle::Complex;
///
/// let z = Complex::new(3.0, 4.0);
/// assert_eq!((z * z.conj(), z.norm()), (Complex::new(25.0, 0.0), 5.0));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct Complex<T> {
    /// The real part.
    pub re: T,
    /// The imaginary part.
    pub im: T,
}

/// `f32` or `f64`. Other crates can't name it, and so can't implement it.
pub trait Part:
    Element
    + PartialOrd
    + From<u8>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
{
    const COMPLEX: DType;

    fn abs(self) -> Self;
    fn sqrt(self) -> Self;
    fn exp(self) -> Self;
    fn ln(self) -> Self;
    fn sin_cos(self) -> (Self, Self);
    fn hypot(self, other: Self) -> Self;
    fn atan2(self, other: Self) -> Self;
    fn copysign(self, other: Self) -> Self;
}

// SAFETY: it is repr(C), and has two parts of the size that its type says.
unsafe impl<T: Part> Element for Complex<T> {
    const DTYPE: Option<DType> = Some(T::COMPLEX);
}

impl<T> Complex<T> {
    /// From its parts.
    pub const fn new(re: T, im: T) -> Self {
        Self { re, im }
    }
}

impl<T: Part> Complex<T> {
    /// From its distance from zero and its angle.
    pub fn from_polar(norm: T, arg: T) -> Self {
        let (sin, cos) = arg.sin_cos();
        // A norm that has overflowed must not make a zero into NaN.
        Self::new(norm * cos, if arg == 0.into() { arg } else { norm * sin })
    }

    /// The number whose imaginary part has the other sign.
    pub fn conj(self) -> Self {
        Self::new(self.re, -self.im)
    }

    /// The distance from zero.
    pub fn norm(self) -> T {
        self.re.hypot(self.im)
    }

    /// The square of [`norm`](Self::norm), which is quicker.
    pub fn norm_sqr(self) -> T {
        self.re * self.re + self.im * self.im
    }

    /// The angle, from -pi to pi.
    pub fn arg(self) -> T {
        self.im.atan2(self.re)
    }

    /// The exponential.
    pub fn exp(self) -> Self {
        Self::from_polar(self.re.exp(), self.im)
    }

    /// The natural logarithm, whose imaginary part is [`arg`](Self::arg).
    pub fn ln(self) -> Self {
        Self::new(self.norm().ln(), self.arg())
    }

    /// The root whose real part isn't negative.
    pub fn sqrt(self) -> Self {
        let (zero, two) = (T::from(0), T::from(2));
        let larger = (self.norm() / two + self.re.abs() / two).sqrt();
        let smaller = if larger == zero { zero } else { self.im.abs() / (two * larger) };
        let (re, im) = if self.re < zero { (smaller, larger) } else { (larger, smaller) };
        Self::new(re, im.copysign(self.im))
    }

    /// A whole power, by multiplying.
    pub fn powi(mut self, power: i32) -> Self {
        let one = Self::from(T::from(1));
        let (mut result, mut left) = (one, power.unsigned_abs());
        while left != 0 {
            if left % 2 != 0 {
                result *= self;
            }
            (self, left) = (self * self, left / 2);
        }
        if power < 0 { one / result } else { result }
    }

    /// Smith's method, which squares neither part of the divisor.
    fn over(self, by: Self) -> Self {
        let Self { re, im } = self;
        if by.re.abs() >= by.im.abs() {
            let ratio = by.im / by.re;
            Self::new(re + im * ratio, im - re * ratio) / (by.re + by.im * ratio)
        } else {
            let ratio = by.re / by.im;
            Self::new(re * ratio + im, im * ratio - re) / (by.im + by.re * ratio)
        }
    }
}

impl<T: Part> From<T> for Complex<T> {
    fn from(re: T) -> Self {
        Self::new(re, 0.into())
    }
}

impl From<Complex<f32>> for Complex<f64> {
    fn from(narrow: Complex<f32>) -> Self {
        Self::new(narrow.re.into(), narrow.im.into())
    }
}

impl<T: Part> Neg for Complex<T> {
    type Output = Self;

    fn neg(self) -> Self {
        Self::new(-self.re, -self.im)
    }
}

/// As in `1.5-2i`. A precision applies to each part.
impl<T: fmt::Display> fmt::Display for Complex<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = |part: &T| {
            formatter.precision().map_or_else(|| part.to_string(), |digits| format!("{part:.digits$}"))
        };
        let (re, im) = (text(&self.re), text(&self.im));
        write!(formatter, "{re}{}{im}i", if im.starts_with('-') { "" } else { "+" })
    }
}

macro_rules! operators {
    ($($trait:ident::$name:ident, $update_trait:ident::$update:ident($a:ident, $b:ident: $type:ty) = $result:expr;)*) => {$(
        impl<T: Part> $trait<$type> for Complex<T> {
            type Output = Self;

            fn $name(self, $b: $type) -> Self {
                let $a = self;
                $result
            }
        }

        impl<T: Part> $update_trait<$type> for Complex<T> {
            fn $update(&mut self, other: $type) {
                *self = self.$name(other);
            }
        }
    )*};
}

operators! {
    Add::add, AddAssign::add_assign(a, b: Self) = Self::new(a.re + b.re, a.im + b.im);
    Sub::sub, SubAssign::sub_assign(a, b: Self) = Self::new(a.re - b.re, a.im - b.im);
    Mul::mul, MulAssign::mul_assign(a, b: Self) = Self::new(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re);
    Div::div, DivAssign::div_assign(a, b: Self) = a.over(b);
    Add::add, AddAssign::add_assign(a, b: T) = Self::new(a.re + b, a.im);
    Sub::sub, SubAssign::sub_assign(a, b: T) = Self::new(a.re - b, a.im);
    Mul::mul, MulAssign::mul_assign(a, b: T) = Self::new(a.re * b, a.im * b);
    Div::div, DivAssign::div_assign(a, b: T) = Self::new(a.re / b, a.im / b);
}

macro_rules! own_methods {
    ($($name:ident($($other:ident)?))*) => {$(
        fn $name(self $(, $other: Self)?) -> Self {
            Self::$name(self $(, $other)?)
        }
    )*};
}

macro_rules! with_real_first {
    ($type:ty: $trait:ident::$name:ident($a:ident, $b:ident) = $result:expr) => {
        impl $trait<Complex<$type>> for $type {
            type Output = Complex<$type>;

            fn $name(self, $b: Complex<$type>) -> Complex<$type> {
                let $a = self;
                $result
            }
        }
    };
}

macro_rules! parts {
    ($($type:ty: $dtype:ident),*) => {$(
        impl Part for $type {
            const COMPLEX: DType = DType::$dtype;

            own_methods!(abs() sqrt() exp() ln() hypot(other) atan2(other) copysign(other));

            fn sin_cos(self) -> (Self, Self) {
                self.sin_cos()
            }
        }

        with_real_first!($type: Add::add(a, b) = b + a);
        with_real_first!($type: Sub::sub(a, b) = -b + a);
        with_real_first!($type: Mul::mul(a, b) = b * a);
        with_real_first!($type: Div::div(a, b) = Complex::new(a, 0.0) / b);
    )*};
}

parts!(f32: Complex64, f64: Complex128);
