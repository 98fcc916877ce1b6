"""Arguments as NumPy takes them: data of any kind, axes, `order` and `out`."""

from __future__ import annotations

import math
import operator
from collections.abc import Iterable
from typing import Any, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import NDArray

from heddle import _core
from heddle._errors import ArgumentError, BoundsError, TypeMismatchError, UnsupportedError, as_our_own
from heddle._everyday import standard as xp
from heddle._methods import Casting, is_column_major, require_cast
from heddle._sharing import queue_among
from heddle._tensor import Operand, Tensor
from heddle._types import Shape

Axes: TypeAlias = Shape | None
Out: TypeAlias = Tensor | NDArray[Any]

NUMBERS = (int, float, complex, np.number, np.bool_)
_TEXT_DATES_AND_RECORDS = "USTMmV"


class HostOnlyError(UnsupportedError):
    """A form leaves this call to NumPy. Raise it before anything is written."""


def tensor(value: object, beside: object = None) -> Tensor:
    """Any data as a tensor. What comes from the host goes to the queue of the first tensor in `beside`."""
    if _core.is_tensor(value):
        return value
    queue = queue_among(beside)
    if isinstance(value, NUMBERS):
        return xp.full((), value, device=queue)  # Unlike an upload, this can be captured.
    try:
        return xp.asarray(value, device=queue)
    except TypeMismatchError:
        if np.asarray(value).dtype.kind in _TEXT_DATES_AND_RECORDS:
            raise HostOnlyError from None
        raise


def tensors(*values: object) -> list[Tensor]:
    given: list[Any] = [*values]
    for place, each in enumerate(given):
        if type(each) is not Tensor:
            given[place] = tensor(each, values)
    return given


def operands(*values: Any) -> list[Any]:
    """Tensors, but for numbers, so that those of Python still take the type of the tensors beside them."""
    if all(isinstance(each, NUMBERS) for each in values):
        raise HostOnlyError
    return [each if isinstance(each, NUMBERS) else tensor(each, values) for each in values]


def flat(value: object, beside: object = None) -> Tensor:
    x = tensor(value, beside)
    return x if x.ndim == 1 else _core.reshape(x, -1)


def along(value: object, axis: int | None) -> tuple[Tensor, int]:
    """A tensor and one of its axes, counted from the first. With None, it is flattened."""
    if axis is None:
        return flat(value), 0
    x = tensor(value)
    return x, axis_of(axis, x.ndim)


def inexact(x: Tensor) -> Tensor:
    """Integers and bools as float64."""
    return xp.astype(x, xp.float64) if x.dtype.kind in "biu" else x


def indices_of(value: object, beside: object) -> Tensor:
    """NumPy takes an empty list, and bools, for integers."""
    found = tensor(value, beside)
    return xp.astype(found, xp.int64) if found.size == 0 or found.dtype.kind == "b" else found


def axis_of(axis: SupportsIndex, rank: int) -> int:
    with as_our_own():
        number = operator.index(axis)
    if not -rank <= number < rank:
        raise BoundsError(f"there is no axis {number} in {rank} dimensions")
    return number % rank


def integers_of(given: Any) -> tuple[int, ...]:
    """One integer or several."""
    several = isinstance(given, Iterable) and getattr(given, "ndim", 1) > 0
    with as_our_own():
        return tuple(map(operator.index, given if several else [given]))


def axes_of(axes: Axes, rank: int) -> tuple[int, ...]:
    found = tuple(range(rank) if axes is None else (axis_of(each, rank) for each in integers_of(axes)))
    if len(set(found)) < len(found):
        raise ArgumentError(f"an axis is named twice in {axes}")
    return found


def count_over(x: Tensor, axes: Axes) -> int:
    return math.prod(x.shape[axis] for axis in axes_of(axes, x.ndim))


def on_axis(axis: int, entry: object) -> tuple[Any, ...]:
    """The subscript that has `entry` at an axis, which is counted from the first."""
    return (*[slice(None)] * axis, entry, ...)


def laid_out(x: Tensor, order: str | None) -> Tensor:
    """A new tensor, or for the order "F" a column-major copy of it."""
    return x if order == "C" or not is_column_major(order) else x.T.copy().T


def read_only(x: Tensor) -> Tensor:
    return _core.broadcast_to(x, x.shape)


def assign(target: Out, value: Tensor, where: Operand = True, casting: Casting = "same_kind") -> None:
    """`target[...] = value`, where a mask holds."""
    if not isinstance(target, Tensor | np.ndarray):
        raise TypeMismatchError(f"only a tensor or an array can be written, not {type(target).__name__}")
    require_cast(value, target.dtype, casting)
    if isinstance(target, np.ndarray):
        np.copyto(target, np.asarray(value), casting, np.asarray(where))
    elif where is True:
        target[...] = value
    else:
        target[...] = xp.where(where, value.astype(target.dtype, copy=False), target)


def stored(result: Tensor, out: Out | None) -> Any:
    """The result, or else `out`, which gets its elements."""
    if out is None:
        return result
    if getattr(out, "shape", result.shape) != result.shape:
        raise ArgumentError(f"the result has the shape {result.shape}, but out has {out.shape}")
    assign(out, result)
    return out
