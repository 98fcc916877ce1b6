# Generated from include/heddle/detail/tensor_ops.hpp by scripts/generate-bindings. Don't edit.
"""A function for each element-wise operation."""

from heddle._core import apply as _apply
from heddle._tensor import Operand, Tensor

__all__ = [  # noqa: RUF022
    "abs",
    "acos",
    "acosh",
    "asin",
    "asinh",
    "atan",
    "atanh",
    "bitwise_invert",
    "cbrt",
    "ceil",
    "cos",
    "cosh",
    "erf",
    "exp",
    "exp2",
    "expm1",
    "floor",
    "isfinite",
    "isinf",
    "isnan",
    "log",
    "log10",
    "log1p",
    "log2",
    "logical_not",
    "negative",
    "positive",
    "reciprocal",
    "round",
    "sign",
    "signbit",
    "sin",
    "sinh",
    "sqrt",
    "square",
    "tan",
    "tanh",
    "trunc",
    "add",
    "atan2",
    "bitwise_and",
    "bitwise_left_shift",
    "bitwise_or",
    "bitwise_right_shift",
    "bitwise_xor",
    "copysign",
    "divide",
    "equal",
    "floor_divide",
    "greater",
    "greater_equal",
    "hypot",
    "less",
    "less_equal",
    "logaddexp",
    "logical_and",
    "logical_or",
    "logical_xor",
    "maximum",
    "minimum",
    "multiply",
    "not_equal",
    "pow",
    "remainder",
    "subtract",
    "conj",
    "imag",
    "real",
    "nextafter",
]


def abs(x: Tensor, /) -> Tensor:
    """The absolute value.

    It applies to each element.
    """
    return _apply(0, x)


def acos(x: Tensor, /) -> Tensor:
    """The inverse cosine.

    It applies to each element.
    """
    return _apply(1, x)


def acosh(x: Tensor, /) -> Tensor:
    """The inverse hyperbolic cosine.

    It applies to each element.
    """
    return _apply(2, x)


def asin(x: Tensor, /) -> Tensor:
    """The inverse sine.

    It applies to each element.
    """
    return _apply(3, x)


def asinh(x: Tensor, /) -> Tensor:
    """The inverse hyperbolic sine.

    It applies to each element.
    """
    return _apply(4, x)


def atan(x: Tensor, /) -> Tensor:
    """The inverse tangent.

    It applies to each element.
    """
    return _apply(5, x)


def atanh(x: Tensor, /) -> Tensor:
    """The inverse hyperbolic tangent.

    It applies to each element.
    """
    return _apply(6, x)


def bitwise_invert(x: Tensor, /) -> Tensor:
    """Every bit flipped.

    It applies to each element.
    """
    return _apply(7, x)


def cbrt(x: Tensor, /) -> Tensor:
    """The cube root.

    It applies to each element.
    """
    return _apply(8, x)


def ceil(x: Tensor, /) -> Tensor:
    """Rounds up to a whole number.

    It applies to each element.
    """
    return _apply(9, x)


def cos(x: Tensor, /) -> Tensor:
    """The cosine, of radians.

    It applies to each element.
    """
    return _apply(10, x)


def cosh(x: Tensor, /) -> Tensor:
    """The hyperbolic cosine.

    It applies to each element.
    """
    return _apply(11, x)


def erf(x: Tensor, /) -> Tensor:
    """The error function.

    It applies to each element.
    """
    return _apply(12, x)


def exp(x: Tensor, /) -> Tensor:
    """e to the power of x.

    It applies to each element.
    """
    return _apply(13, x)


def exp2(x: Tensor, /) -> Tensor:
    """2 to the power of x.

    It applies to each element.
    """
    return _apply(14, x)


def expm1(x: Tensor, /) -> Tensor:
    """`exp(x) - 1`, accurate near zero.

    It applies to each element.
    """
    return _apply(15, x)


def floor(x: Tensor, /) -> Tensor:
    """Rounds down to a whole number.

    It applies to each element.
    """
    return _apply(16, x)


def isfinite(x: Tensor, /) -> Tensor:
    """Whether x is neither infinite nor NaN.

    It applies to each element.
    """
    return _apply(17, x)


def isinf(x: Tensor, /) -> Tensor:
    """Whether x is infinite.

    It applies to each element.
    """
    return _apply(18, x)


def isnan(x: Tensor, /) -> Tensor:
    """Whether x is NaN.

    It applies to each element.
    """
    return _apply(19, x)


def log(x: Tensor, /) -> Tensor:
    """The natural logarithm.

    It applies to each element.
    """
    return _apply(20, x)


def log10(x: Tensor, /) -> Tensor:
    """The logarithm to base 10.

    It applies to each element.
    """
    return _apply(21, x)


def log1p(x: Tensor, /) -> Tensor:
    """`log(1 + x)`, accurate near zero.

    It applies to each element.
    """
    return _apply(22, x)


def log2(x: Tensor, /) -> Tensor:
    """The logarithm to base 2.

    It applies to each element.
    """
    return _apply(23, x)


def logical_not(x: Tensor, /) -> Tensor:
    """Whether x is zero.

    It applies to each element.
    """
    return _apply(24, x)


def negative(x: Tensor, /) -> Tensor:
    """`-x`.

    It applies to each element.
    """
    return _apply(25, x)


def positive(x: Tensor, /) -> Tensor:
    """`+x`: the same values, in a new tensor.

    It applies to each element.
    """
    return _apply(26, x)


def reciprocal(x: Tensor, /) -> Tensor:
    """`1 / x`. Of an integer, it is a float64.

    It applies to each element.
    """
    return _apply(27, x)


def round(x: Tensor, /) -> Tensor:
    """Rounds to the nearest whole number, and halves to the even one.

    It applies to each element.
    """
    return _apply(28, x)


def sign(x: Tensor, /) -> Tensor:
    """-1, 0 or 1, or NaN for NaN.

    It applies to each element.
    """
    return _apply(29, x)


def signbit(x: Tensor, /) -> Tensor:
    """Whether the sign bit is set, as it is in -0.0.

    It applies to each element.
    """
    return _apply(30, x)


def sin(x: Tensor, /) -> Tensor:
    """The sine, of radians.

    It applies to each element.
    """
    return _apply(31, x)


def sinh(x: Tensor, /) -> Tensor:
    """The hyperbolic sine.

    It applies to each element.
    """
    return _apply(32, x)


def sqrt(x: Tensor, /) -> Tensor:
    """The square root.

    It applies to each element.
    """
    return _apply(33, x)


def square(x: Tensor, /) -> Tensor:
    """`x * x`.

    It applies to each element.
    """
    return _apply(34, x)


def tan(x: Tensor, /) -> Tensor:
    """The tangent, of radians.

    It applies to each element.
    """
    return _apply(35, x)


def tanh(x: Tensor, /) -> Tensor:
    """The hyperbolic tangent.

    It applies to each element.
    """
    return _apply(36, x)


def trunc(x: Tensor, /) -> Tensor:
    """Rounds towards zero.

    It applies to each element.
    """
    return _apply(37, x)


def add(x1: Operand, x2: Operand, /) -> Tensor:
    """`x1 + x2`.

    It applies to each element.
    """
    return _apply(38, x1, x2)


def atan2(x1: Operand, x2: Operand, /) -> Tensor:
    """The angle of the point (x2, x1), from -pi to pi.

    It applies to each element.
    """
    return _apply(39, x1, x2)


def bitwise_and(x1: Operand, x2: Operand, /) -> Tensor:
    """`x1 & x2`.

    It applies to each element.
    """
    return _apply(40, x1, x2)


def bitwise_left_shift(x1: Operand, x2: Operand, /) -> Tensor:
    """`x1 << x2`.

    It applies to each element.
    """
    return _apply(41, x1, x2)


def bitwise_or(x1: Operand, x2: Operand, /) -> Tensor:
    """`x1 | x2`.

    It applies to each element.
    """
    return _apply(42, x1, x2)


def bitwise_right_shift(x1: Operand, x2: Operand, /) -> Tensor:
    """`x1 >> x2`, which keeps the sign.

    It applies to each element.
    """
    return _apply(43, x1, x2)


def bitwise_xor(x1: Operand, x2: Operand, /) -> Tensor:
    """`x1 ^ x2`.

    It applies to each element.
    """
    return _apply(44, x1, x2)


def copysign(x1: Operand, x2: Operand, /) -> Tensor:
    """The magnitude of x1 with the sign of x2.

    It applies to each element.
    """
    return _apply(45, x1, x2)


def divide(x1: Operand, x2: Operand, /) -> Tensor:
    """`x1 / x2`, which is always a float.

    It applies to each element.
    """
    return _apply(46, x1, x2)


def equal(x1: Operand, x2: Operand, /) -> Tensor:
    """`x1 == x2`.

    It applies to each element.
    """
    return _apply(47, x1, x2)


def floor_divide(x1: Operand, x2: Operand, /) -> Tensor:
    """The quotient, rounded down.

    It applies to each element.
    """
    return _apply(48, x1, x2)


def greater(x1: Operand, x2: Operand, /) -> Tensor:
    """`x1 > x2`.

    It applies to each element.
    """
    return _apply(49, x1, x2)


def greater_equal(x1: Operand, x2: Operand, /) -> Tensor:
    """`x1 >= x2`.

    It applies to each element.
    """
    return _apply(50, x1, x2)


def hypot(x1: Operand, x2: Operand, /) -> Tensor:
    """The root of the sum of the squares, without overflow on the way.

    It applies to each element.
    """
    return _apply(51, x1, x2)


def less(x1: Operand, x2: Operand, /) -> Tensor:
    """`x1 < x2`.

    It applies to each element.
    """
    return _apply(52, x1, x2)


def less_equal(x1: Operand, x2: Operand, /) -> Tensor:
    """`x1 <= x2`.

    It applies to each element.
    """
    return _apply(53, x1, x2)


def logaddexp(x1: Operand, x2: Operand, /) -> Tensor:
    """`log(exp(x1) + exp(x2))`, without overflow on the way.

    It applies to each element.
    """
    return _apply(54, x1, x2)


def logical_and(x1: Operand, x2: Operand, /) -> Tensor:
    """Whether neither is zero.

    It applies to each element.
    """
    return _apply(55, x1, x2)


def logical_or(x1: Operand, x2: Operand, /) -> Tensor:
    """Whether either isn't zero.

    It applies to each element.
    """
    return _apply(56, x1, x2)


def logical_xor(x1: Operand, x2: Operand, /) -> Tensor:
    """Whether exactly one is zero.

    It applies to each element.
    """
    return _apply(57, x1, x2)


def maximum(x1: Operand, x2: Operand, /) -> Tensor:
    """The greater of the two, or NaN if either is.

    It applies to each element.
    """
    return _apply(58, x1, x2)


def minimum(x1: Operand, x2: Operand, /) -> Tensor:
    """The lesser of the two, or NaN if either is.

    It applies to each element.
    """
    return _apply(59, x1, x2)


def multiply(x1: Operand, x2: Operand, /) -> Tensor:
    """`x1 * x2`.

    It applies to each element.
    """
    return _apply(60, x1, x2)


def not_equal(x1: Operand, x2: Operand, /) -> Tensor:
    """`x1 != x2`.

    It applies to each element.
    """
    return _apply(61, x1, x2)


def pow(x1: Operand, x2: Operand, /) -> Tensor:
    """`x1` to the power of `x2`.

    It applies to each element.
    """
    return _apply(62, x1, x2)


def remainder(x1: Operand, x2: Operand, /) -> Tensor:
    """The remainder of a division, which has the sign of `x2`.

    It applies to each element.
    """
    return _apply(63, x1, x2)


def subtract(x1: Operand, x2: Operand, /) -> Tensor:
    """`x1 - x2`.

    It applies to each element.
    """
    return _apply(64, x1, x2)


def conj(x: Tensor, /) -> Tensor:
    """The complex conjugate. A real number is its own.

    It applies to each element.
    """
    return _apply(67, x)


def imag(x: Tensor, /) -> Tensor:
    """The imaginary part: a view of a complex tensor, and zeros for any other.

    It applies to each element.
    """
    return _apply(68, x)


def real(x: Tensor, /) -> Tensor:
    """The real part: a view of a complex tensor, and a copy of any other.

    It applies to each element.
    """
    return _apply(69, x)


def nextafter(x1: Operand, x2: Operand, /) -> Tensor:
    """The float that follows x1 in the direction of x2.

    It applies to each element.
    """
    return _apply(70, x1, x2)
