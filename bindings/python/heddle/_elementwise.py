"""The element-wise functions that have parameters of their own."""

from __future__ import annotations

from numpy.typing import DTypeLike

from heddle import _core, _sharing
from heddle._functions import maximum
from heddle._runtime import DeviceLike
from heddle._tensor import Operand, Tensor
from heddle._types import dtype_of, enumerators

__all__ = ["astype", "clip", "where"]

_OPS = enumerators("OP")


def where(condition: Operand, x1: Operand, x2: Operand, /) -> Tensor:
    """`x1` where the condition holds, and `x2` elsewhere."""
    return _core.apply(_OPS["where"], condition, x1, x2)


def clip(x: Tensor, /, min: Operand | None = None, max: Operand | None = None) -> Tensor:
    """Each element, held between the bounds that are given."""
    if max is None and isinstance(min, int) and dtype_of(x).kind in "iu":
        max = 2**64 - 1  # Unlike maximum, the library's clip takes bounds that lie beyond the type's own.
    if min is None:
        min = x
    return maximum(x, min) if max is None else _core.apply(_OPS["clip"], x, min, max)


def astype(x: Tensor, dtype: DTypeLike, /, *, copy: bool = True, device: DeviceLike | None = None) -> Tensor:
    """The elements as another type. `copy=False` returns `x` itself if nothing changes.

    A float that an integer type can't hold becomes that type's nearest value, and NaN becomes zero.
    """
    x = Tensor.astype(x, dtype, copy=copy)
    return x if device is None else _sharing.asarray(x, device=device)
