"""NumPy's other names for element-wise functions, and those of its ufuncs that are formulas over ours."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

from heddle._everyday import standard as xp
from heddle._everyday.arguments import operands, tensor
from heddle._everyday.forms import form
from heddle._everyday.ufuncs import STANDARD, UFunc, ufunc
from heddle._tensor import Operand, Tensor

__all__ = [
    "absolute", "arccos", "arccosh", "arcsin", "arcsinh", "arctan", "arctan2", "arctanh", "bitwise_not",
    "deg2rad", "degrees", "divmod", "fabs", "float_power", "fmax", "fmin", "fmod", "heaviside", "invert",
    "left_shift", "mod", "modf", "power", "rad2deg", "radians", "right_shift", "rint", "true_divide",
]  # fmt: skip

absolute = STANDARD["abs"]
arccos = STANDARD["acos"]
arccosh = STANDARD["acosh"]
arcsin = STANDARD["asin"]
arcsinh = STANDARD["asinh"]
arctan = STANDARD["atan"]
arctan2 = STANDARD["atan2"]
arctanh = STANDARD["atanh"]
bitwise_not = invert = STANDARD["bitwise_invert"]
left_shift = STANDARD["bitwise_left_shift"]
right_shift = STANDARD["bitwise_right_shift"]
mod = STANDARD["remainder"]
power = STANDARD["pow"]
true_divide = STANDARD["divide"]


def _formula(compute: Callable[..., Tensor]) -> UFunc:
    return ufunc(compute.__name__, compute, compute.__doc__)


def _promoted(*values: Any, least: Any = xp.bool) -> list[Tensor]:
    """As tensors of their common type, or of `least` if that is wider."""
    given = operands(*values)
    dtype = xp.result_type(xp.result_type(*given), least)
    return [tensor(each, given).astype(dtype, copy=False) for each in given]


def _real(x: Tensor) -> Tensor:
    """Integers as the narrowest floats that hold them."""
    return _promoted(x, least=xp.float16)[0] if x.dtype.kind in "biu" else x


@_formula
def fabs(x: Tensor) -> Tensor:
    """The absolute value, as a float."""
    return xp.copysign(_real(x), 1)


@_formula
def rint(x: Tensor) -> Tensor:
    """The nearest whole number, as a float. Halves go to the even one."""
    return xp.round(_real(x))


@_formula
def deg2rad(x: Tensor) -> Tensor:
    """Degrees as radians."""
    return _real(x) * (math.pi / 180)


@_formula
def rad2deg(x: Tensor) -> Tensor:
    """Radians as degrees."""
    return _real(x) * (180 / math.pi)


radians = ufunc("radians", deg2rad, deg2rad.__doc__)
degrees = ufunc("degrees", rad2deg, rad2deg.__doc__)


@_formula
def fmax(x1: Operand, x2: Operand) -> Tensor:
    """The greater of two, or the one that isn't NaN."""
    x1, x2 = _promoted(x1, x2)
    return xp.where((x1 >= x2) | xp.isnan(x2), x1, x2)


@_formula
def fmin(x1: Operand, x2: Operand) -> Tensor:
    """The lesser of two, or the one that isn't NaN."""
    x1, x2 = _promoted(x1, x2)
    return xp.where((x1 <= x2) | xp.isnan(x2), x1, x2)


@_formula
def fmod(x1: Operand, x2: Operand) -> Tensor:
    """The remainder that has the sign of `x1`."""
    x1, x2 = _promoted(x1, x2)
    if x1.dtype.kind not in "biu":
        return xp.copysign(xp.abs(x1) % xp.abs(x2), x1)
    rest = x1 % x2
    return xp.where((rest != 0) & ((x1 < 0) != (x2 < 0)), rest - x2, rest)


@_formula
def float_power(x1: Operand, x2: Operand) -> Tensor:
    """The power, in double precision."""
    given = operands(x1, x2)
    return xp.pow(*_promoted(*(tensor(each, given) for each in given), least=xp.float64))


@_formula
def heaviside(x1: Operand, x2: Operand) -> Tensor:
    """0 where `x1` is negative, 1 where it is positive, and `x2` where it is zero."""
    x1, x2 = _promoted(x1, x2, least=xp.float16)
    return xp.where(x1 == 0, x2, xp.maximum(xp.sign(x1), 0))


@form
def divmod(x1: Operand, x2: Operand, /) -> tuple[Tensor, Tensor]:
    """`floor_divide` and `remainder`."""
    given = operands(x1, x2)
    return xp.floor_divide(*given), xp.remainder(*given)


@form
def modf(x: Operand, /) -> tuple[Tensor, Tensor]:
    """The fraction and the whole part, both with the element's sign."""
    x = _real(*operands(x))
    whole = xp.trunc(x)
    return xp.copysign(xp.where(xp.isinf(x), 0, x - whole), x), whole
