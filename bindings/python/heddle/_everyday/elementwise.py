"""The element-wise functions that are no ufuncs, and comparisons of whole tensors."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from heddle import _core
from heddle._errors import ArgumentError
from heddle._everyday import standard as xp
from heddle._everyday.arguments import HostOnlyError, inexact, operands, tensor, tensors
from heddle._everyday.forms import form, form_of
from heddle._everyday.ufuncs import STANDARD
from heddle._runtime import DeviceLike
from heddle._tensor import Operand, Tensor
from heddle._types import enumerators

__all__ = [
    "allclose", "angle", "around", "array_equal", "astype", "clip", "conjugate", "fix", "imag", "isclose",
    "isneginf", "isposinf", "nan_to_num", "polyval", "real", "round", "select", "sinc", "where",
]  # fmt: skip

_WHERE = enumerators("OP")["where"]
_READY = {Tensor, bool, int, float}

conjugate = STANDARD["conj"]


@form
def where(condition: Operand, x1: Any = None, x2: Any = None, /) -> Any:
    """`x1` where the condition holds, and `x2` elsewhere. With a condition alone, it is `nonzero`."""
    if type(condition) is Tensor and type(x1) in _READY and type(x2) in _READY:
        return _core.apply(_WHERE, condition, x1, x2)
    if x1 is None and x2 is None:
        return xp.nonzero(tensor(condition))
    return xp.where(*operands(condition, x1, x2))


@form
def select(condlist: Sequence[Operand], choicelist: Sequence[Operand], default: Operand = 0) -> Tensor:
    """For each element, the choice of the first condition that holds, or else the default."""
    if len(condlist) != len(choicelist) or len(condlist) == 0:
        raise ArgumentError(f"{len(condlist)} conditions can't select among {len(choicelist)} choices")
    *given, otherwise = operands(*condlist, *choicelist, default)
    conditions, choices = given[: len(condlist)], given[len(condlist) :]
    dtype = np.result_type(*(getattr(each, "dtype", each) for each in (*choices, otherwise)))
    result = tensor(otherwise, given).astype(dtype, copy=False)
    for condition, choice in zip(conditions[::-1], choices[::-1], strict=True):
        result = xp.where(condition, choice, result)
    return result


@form
def clip(
    x: Operand,
    /,
    min: Operand | None = None,
    max: Operand | None = None,
    *,
    a_min: Operand | None = None,
    a_max: Operand | None = None,
) -> Tensor:
    if a_min is not None or a_max is not None:
        if (min is not None and a_min is not None) or (max is not None and a_max is not None):
            raise ArgumentError("a bound of clip is given twice")
        min, max = (a_min if min is None else min), (a_max if max is None else max)
    if type(x) is not Tensor:
        given = operands(x, *(each for each in (min, max) if each is not None))
        x = tensor(given[0], given)
    return xp.clip(x, min, max)


@form_of(np.round, np.around)
def round(x: Operand, /, decimals: int = 0) -> Tensor:
    """The nearest number with so many decimals. Halves go to the even one."""
    given: Tensor = x if type(x) is Tensor else operands(x)[0]
    if decimals == 0 or (decimals > 0 and given.dtype.kind in "biu"):
        return xp.round(given)
    scale = 10.0 ** abs(decimals)
    if decimals > 0:
        return xp.round(given * scale) / scale
    return (xp.round(given / scale) * scale).astype(given.dtype, copy=False)


around = round


@form
def fix(x: Operand, /) -> Tensor:
    """The same as `trunc`."""
    return xp.trunc(*operands(x))


@form
def astype(x: Operand, dtype: DTypeLike, /, *, copy: bool = True, device: DeviceLike | None = None) -> Tensor:
    return xp.astype(tensor(x), dtype, copy=copy, device=device)


@form
def real(x: Operand, /) -> Tensor:
    """The real parts, as a view."""
    return tensor(*operands(x)).real


@form
def imag(x: Operand, /) -> Tensor:
    """The imaginary parts, as a view. Those of real numbers are zeros that can't be written."""
    return tensor(*operands(x)).imag


@form
def angle(x: Operand, /, deg: bool = False) -> Tensor:
    """The argument of complex numbers, in radians or else degrees."""
    x = tensor(*operands(x))
    radians = xp.atan2(x.imag, x.real)
    return radians * (180 / math.pi) if deg else radians


@form
def isposinf(x: Operand, /) -> Tensor:
    """Whether each element is the positive infinity."""
    return xp.equal(operands(x)[0], math.inf)


@form
def isneginf(x: Operand, /) -> Tensor:
    """Whether each element is the negative infinity."""
    return xp.equal(operands(x)[0], -math.inf)


@form
def nan_to_num(
    x: Operand,
    /,
    copy: bool = True,
    nan: float = 0.0,
    posinf: float | None = None,
    neginf: float | None = None,
) -> Tensor:
    """Numbers in place of NaNs and infinities: by default zero, and the type's largest of either sign."""
    given = tensor(*operands(x))
    if given.dtype.kind == "c" or (not copy and given is not x):
        raise HostOnlyError
    if given.dtype.kind in "biu":
        return given.copy() if copy else given
    largest = float(xp.finfo(given).max)
    result = xp.where(xp.isnan(given), nan, given)
    result = xp.where(given == math.inf, largest if posinf is None else posinf, result)
    result = xp.where(given == -math.inf, -largest if neginf is None else neginf, result)
    if copy:
        return result.astype(given.dtype, copy=False)
    given[...] = result
    return given


@form
def sinc(x: Operand, /) -> Tensor:
    """sin(pi x) / (pi x), which is 1 at zero."""
    turned = inexact(*operands(x)) * math.pi
    return xp.where(turned == 0, 1, xp.sin(turned) / turned)


@form
def polyval(p: Operand, x: Operand) -> Tensor:
    """The polynomial with the coefficients `p`, of which the highest power's is the first, at each `x`."""
    if isinstance(p, np.poly1d) or isinstance(x, np.poly1d):
        raise HostOnlyError
    p, x = tensors(p, x)
    result = xp.zeros_like(x)
    for coefficient in p:
        result = result * x + coefficient
    return result


@form
def isclose(a: Operand, b: Operand, rtol: Any = 1e-5, atol: Any = 1e-8, equal_nan: bool = False) -> Tensor:
    """Whether each element of `a` is within `atol + rtol * abs(b)` of that of `b`."""
    x, y = (inexact(each) if type(each) is Tensor else each for each in operands(a, b))
    close = ((abs(x - y) <= atol + rtol * abs(y)) & (abs(y) < math.inf)) | (x == y)
    return tensor(close | ((x != x) & (y != y)) if equal_nan else close)


@form
def allclose(a: Operand, b: Operand, rtol: Any = 1e-5, atol: Any = 1e-8, equal_nan: bool = False) -> bool:
    """Whether `isclose` holds everywhere. Waits for the answer."""
    return bool(isclose(a, b, rtol, atol, equal_nan).all())


@form
def array_equal(a1: Operand, a2: Operand, equal_nan: bool = False) -> bool:
    """Whether the shapes and the elements are equal. Waits for the answer."""
    x, y = tensors(a1, a2)
    return x.shape == y.shape and bool(
        xp.all((x == y) | (xp.isnan(x) & xp.isnan(y)) if equal_nan else x == y)
    )
