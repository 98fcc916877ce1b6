use std::array::from_fn;
use std::ops::{Add, AddAssign, Div, DivAssign, Index, IndexMut, Mul, MulAssign, Neg, Sub, SubAssign};

use crate::Element;

/// A few numbers, which add and subtract with their like, and scale by a number.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(transparent)]
pub struct Vector<T, const N: usize>(pub [T; N]);

// SAFETY: it is an array.
unsafe impl<T: Element, const N: usize> Element for Vector<T, N> {}

impl<T: Copy + Add<Output = T> + Mul<Output = T>, const N: usize> Vector<T, N> {
    /// The products, added from first to last.
    pub fn dot(self, other: Self) -> T {
        (1..N).fold(self[0] * other[0], |sum, k| sum + self[k] * other[k])
    }
}

impl<T: Copy + Sub<Output = T> + Mul<Output = T>> Vector<T, 3> {
    /// The cross product.
    pub fn cross(self, other: Self) -> Self {
        Self(from_fn(|k| self[(k + 1) % 3] * other[(k + 2) % 3] - self[(k + 2) % 3] * other[(k + 1) % 3]))
    }
}

impl<T, const N: usize> Index<usize> for Vector<T, N> {
    type Output = T;

    fn index(&self, k: usize) -> &T {
        &self.0[k]
    }
}

impl<T, const N: usize> IndexMut<usize> for Vector<T, N> {
    fn index_mut(&mut self, k: usize) -> &mut T {
        &mut self.0[k]
    }
}

impl<T: Neg<Output = T>, const N: usize> Neg for Vector<T, N> {
    type Output = Self;

    fn neg(self) -> Self {
        Self(self.0.map(T::neg))
    }
}

macro_rules! operators {
    ($($trait:ident::$name:ident, $update_trait:ident::$update:ident($other:ident: $type:ty) = |$k:ident| $part:expr;)*) => {$(
        impl<T: Copy + $trait<Output = T>, const N: usize> $trait<$type> for Vector<T, N> {
            type Output = Self;

            fn $name(self, $other: $type) -> Self {
                Self(from_fn(|$k| self[$k].$name($part)))
            }
        }

        impl<T: Copy + $trait<Output = T>, const N: usize> $update_trait<$type> for Vector<T, N> {
            fn $update(&mut self, $other: $type) {
                *self = self.$name($other);
            }
        }
    )*};
}

operators! {
    Add::add, AddAssign::add_assign(other: Self) = |k| other[k];
    Sub::sub, SubAssign::sub_assign(other: Self) = |k| other[k];
    Mul::mul, MulAssign::mul_assign(factor: T) = |k| factor;
    Div::div, DivAssign::div_assign(divisor: T) = |k| divisor;
}
