"""Element-wise functions. Each adds a step to an expression, which later runs as one kernel."""

from __future__ import annotations

from typing import TYPE_CHECKING, Protocol

from numpy.typing import DTypeLike

from heddle import _core, _sharing
from heddle._runtime import DeviceLike
from heddle._types import code_of, dtype_of, enumerators

if TYPE_CHECKING:
    from heddle._tensor import Operand, Tensor

__all__: list[str] = [
    "abs", "acos", "acosh", "add", "asin", "asinh", "astype", "atan", "atan2", "atanh", "bitwise_and",
    "bitwise_invert", "bitwise_left_shift", "bitwise_or", "bitwise_right_shift", "bitwise_xor", "cbrt",
    "ceil", "clip", "copysign", "cos", "cosh", "divide", "equal", "erf", "exp", "exp2", "expm1", "floor",
    "floor_divide", "greater", "greater_equal", "hypot", "isfinite", "isinf", "isnan", "less", "less_equal",
    "log", "log1p", "log2", "log10", "logaddexp", "logical_and", "logical_not", "logical_or", "logical_xor",
    "maximum", "minimum", "multiply", "negative", "not_equal", "positive", "pow", "reciprocal", "remainder",
    "round", "sign", "signbit", "sin", "sinh", "sqrt", "square", "subtract", "tan", "tanh", "trunc", "where",
]  # fmt: skip

_OPS = enumerators("OP")
_apply = _core.apply


class _Unary(Protocol):
    def __call__(self, x: Tensor, /) -> Tensor: ...


class _Binary(Protocol):
    def __call__(self, x1: Operand, x2: Operand, /) -> Tensor: ...


def _unary(name: str, summary: str) -> _Unary:
    op = _OPS[name]

    def function(x: Tensor, /) -> Tensor:
        return _apply(op, x)

    function.__name__ = function.__qualname__ = name
    function.__doc__ = f"{summary}\n\nIt applies to each element."
    return function


def _binary(name: str, summary: str) -> _Binary:
    op = _OPS[name]

    def function(x1: Operand, x2: Operand, /) -> Tensor:
        return _apply(op, x1, x2)

    function.__name__ = function.__qualname__ = name
    function.__doc__ = (
        f"{summary}\n\nIt applies to each element, after broadcasting. One operand is a tensor."
    )
    return function


abs = _unary("abs", "The absolute value.")
acos = _unary("acos", "The inverse cosine.")
acosh = _unary("acosh", "The inverse hyperbolic cosine.")
asin = _unary("asin", "The inverse sine.")
asinh = _unary("asinh", "The inverse hyperbolic sine.")
atan = _unary("atan", "The inverse tangent.")
atanh = _unary("atanh", "The inverse hyperbolic tangent.")
bitwise_invert = _unary("bitwise_invert", "`~x`: every bit flipped.")
cbrt = _unary("cbrt", "The cube root.")
ceil = _unary("ceil", "Rounds up to a whole number.")
cos = _unary("cos", "The cosine, of radians.")
cosh = _unary("cosh", "The hyperbolic cosine.")
erf = _unary("erf", "The error function.")
exp = _unary("exp", "e to the power of x.")
exp2 = _unary("exp2", "2 to the power of x.")
expm1 = _unary("expm1", "`exp(x) - 1`, accurate near zero.")
floor = _unary("floor", "Rounds down to a whole number.")
isfinite = _unary("isfinite", "Whether x is neither infinite nor NaN.")
isinf = _unary("isinf", "Whether x is infinite.")
isnan = _unary("isnan", "Whether x is NaN.")
log = _unary("log", "The natural logarithm.")
log10 = _unary("log10", "The logarithm to base 10.")
log1p = _unary("log1p", "`log(1 + x)`, accurate near zero.")
log2 = _unary("log2", "The logarithm to base 2.")
logical_not = _unary("logical_not", "Whether x is zero.")
negative = _unary("negative", "`-x`.")
positive = _unary("positive", "`+x`: the same values, in a new tensor.")
reciprocal = _unary("reciprocal", "`1 / x`. Of an integer, it is a float64.")
round = _unary("round", "Rounds to the nearest whole number, and halves to the even one.")
sign = _unary("sign", "-1, 0 or 1, or NaN for NaN.")
signbit = _unary("signbit", "Whether the sign bit is set, as it is in -0.0.")
sin = _unary("sin", "The sine, of radians.")
sinh = _unary("sinh", "The hyperbolic sine.")
sqrt = _unary("sqrt", "The square root.")
square = _unary("square", "`x * x`.")
tan = _unary("tan", "The tangent, of radians.")
tanh = _unary("tanh", "The hyperbolic tangent.")
trunc = _unary("trunc", "Rounds towards zero.")

add = _binary("add", "`x1 + x2`.")
atan2 = _binary("atan2", "The angle of the point (x2, x1), in [-pi, pi].")
bitwise_and = _binary("bitwise_and", "`x1 & x2`.")
bitwise_left_shift = _binary("bitwise_left_shift", "`x1 << x2`.")
bitwise_or = _binary("bitwise_or", "`x1 | x2`.")
bitwise_right_shift = _binary("bitwise_right_shift", "`x1 >> x2`, which keeps the sign.")
bitwise_xor = _binary("bitwise_xor", "`x1 ^ x2`.")
copysign = _binary("copysign", "The magnitude of x1 with the sign of x2.")
divide = _binary("divide", "`x1 / x2`, which is always a float.")
equal = _binary("equal", "`x1 == x2`.")
floor_divide = _binary("floor_divide", "`x1 // x2`: the quotient, rounded down.")
greater = _binary("greater", "`x1 > x2`.")
greater_equal = _binary("greater_equal", "`x1 >= x2`.")
hypot = _binary("hypot", "`sqrt(x1**2 + x2**2)`, without overflow on the way.")
less = _binary("less", "`x1 < x2`.")
less_equal = _binary("less_equal", "`x1 <= x2`.")
logaddexp = _binary("logaddexp", "`log(exp(x1) + exp(x2))`, without overflow on the way.")
logical_and = _binary("logical_and", "Whether neither is zero.")
logical_or = _binary("logical_or", "Whether either isn't zero.")
logical_xor = _binary("logical_xor", "Whether exactly one is zero.")
maximum = _binary("maximum", "The greater of the two, or NaN if either is.")
minimum = _binary("minimum", "The lesser of the two, or NaN if either is.")
multiply = _binary("multiply", "`x1 * x2`.")
not_equal = _binary("not_equal", "`x1 != x2`.")
pow = _binary("pow", "`x1 ** x2`. A negative power of an integer is rounded towards zero.")
remainder = _binary("remainder", "`x1 % x2`, which has the sign of x2.")
subtract = _binary("subtract", "`x1 - x2`.")


def where(condition: Operand, x1: Operand, x2: Operand, /) -> Tensor:
    """`x1` where the condition holds, and `x2` elsewhere."""
    return _apply(_OPS["where"], condition, x1, x2)


def clip(x: Tensor, /, min: Operand | None = None, max: Operand | None = None) -> Tensor:
    """Each element, held between the bounds that are given."""
    if max is None and isinstance(min, int) and dtype_of(x).kind in "iu":
        max = 2**64 - 1  # Unlike maximum, the library's clip takes bounds that lie beyond the type's own.
    if min is None:
        min = x
    return maximum(x, min) if max is None else _apply(_OPS["clip"], x, min, max)


def astype(x: Tensor, dtype: DTypeLike, /, *, copy: bool = True, device: DeviceLike | None = None) -> Tensor:
    """The elements as another type. `copy=False` returns `x` itself if nothing changes.

    A float that an integer type can't hold becomes that type's nearest value, and NaN becomes zero.
    """
    code = code_of(dtype_of(dtype))
    if copy or code != _core.info(x)[0]:
        x = _core.astype(x, code)
    return x if device is None else _sharing.asarray(x, device=device)
