"""Picking elements: by indices, by masks, and along diagonals."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from heddle._errors import ArgumentError
from heddle._everyday import standard as xp
from heddle._everyday.arguments import (
    Axes,
    HostOnlyError,
    along,
    axes_of,
    axis_of,
    flat,
    indices_of,
    integers_of,
    on_axis,
    read_only,
    tensor,
)
from heddle._everyday.forms import form, form_of
from heddle._tensor import Operand, Tensor
from heddle._types import Shape

__all__ = [
    "argwhere", "compress", "delete", "diag", "diagonal", "extract", "flatnonzero", "nonzero", "take",
    "take_along_axis", "trace", "tril", "triu",
]  # fmt: skip


def within(indices: Tensor, length: int, mode: str) -> Tensor:
    """Indices under NumPy's rule for those that are out of range."""
    if mode not in ("raise", "wrap", "clip"):
        raise ArgumentError(f'the mode is "raise", "wrap" or "clip", not {mode!r}')
    if mode == "raise":
        return indices
    wide = indices.astype(xp.int64, copy=False) if indices.dtype.kind in "iu" else indices
    return wide % length if mode == "wrap" else xp.clip(wide, 0, length - 1)


@form
def take(x: Operand, /, indices: Operand, axis: int | None = None, *, mode: str = "raise") -> Tensor:
    if type(x) is Tensor and type(indices) is Tensor and mode == "raise" and indices.dtype.kind != "b":
        return xp.take(x, indices, axis)
    x, axis = along(tensor(x, indices), axis)
    return xp.take(x, within(indices_of(indices, x), x.shape[axis], mode), axis)


@form
def take_along_axis(x: Operand, /, indices: Operand, axis: int | None = -1) -> Tensor:
    x, axis = (flat(x, indices), 0) if axis is None else (tensor(x, indices), axis)
    return xp.take_along_axis(x, tensor(indices, x), axis)


@form
def nonzero(x: Operand, /) -> tuple[Tensor, ...]:
    return xp.nonzero(tensor(x))


@form
def flatnonzero(x: Operand, /) -> Tensor:
    """`nonzero` of the flattened tensor."""
    return xp.nonzero(flat(x))[0]


@form
def argwhere(x: Operand, /) -> Tensor:
    """A row of indices for each element that isn't zero. Waits, to count them."""
    x = tensor(x)
    return xp.stack(xp.nonzero(x), 1) if x.ndim else argwhere(x[None])[:, :0]


@form
def compress(condition: Operand, a: Operand, axis: int | None = None) -> Tensor:
    """The slices along an axis for which a vector of conditions holds. Waits, to count them."""
    mask = tensor(condition, a)
    if mask.ndim != 1:
        raise ArgumentError(f"the conditions are a vector, not of shape {mask.shape}")
    return take(a, flatnonzero(mask), axis)


@form
def extract(condition: Operand, arr: Operand) -> Tensor:
    """The elements for which the condition holds, as a vector. Waits, to count them."""
    return compress(flat(condition, arr), arr)


@form
def delete(arr: Operand, obj: Any, axis: int | None = None) -> Tensor:
    """A copy without the slices that an index, a slice, indices or a mask picks along an axis."""
    x, axis = along(tensor(arr, obj), axis)
    if type(obj) is int and -x.shape[axis] <= obj < x.shape[axis]:
        place = obj % x.shape[axis]
        return xp.concat([x[on_axis(axis, each)] for each in (slice(place), slice(place + 1, None))], axis)
    kept = xp.ones(x.shape[axis], bool, device=x.queue)
    kept[list(obj) if isinstance(obj, tuple) else obj] = False
    return x[on_axis(axis, kept)]


def _diagonal_of_rows(matrices: Tensor, offset: int) -> Tensor:
    """A view if the rows lie end to end."""
    *leading, rows, columns = matrices.shape
    start = offset if offset >= 0 else -offset * columns
    count = max(0, min(rows + min(offset, 0), columns - max(offset, 0)))
    return xp.reshape(matrices, (*leading, rows * columns))[..., start :: columns + 1][..., :count]


@form
def diagonal(x: Operand, /, offset: int = 0, axis1: int = 0, axis2: int = 1) -> Tensor:
    """The diagonals of two axes, `offset` above the main ones, as a last axis that can't be written."""
    x = tensor(x)
    matrices = xp.moveaxis(x, axes_of((axis1, axis2), x.ndim), (-2, -1))
    if abs(matrices.strides[-2]) < abs(matrices.strides[-1]):
        matrices, offset = matrices.mT, -offset
    return read_only(_diagonal_of_rows(matrices, offset))


@form
def diag(x: Operand, /, k: int = 0) -> Tensor:
    """A matrix's diagonal that is `k` above the main one, or a matrix with a vector on that diagonal."""
    x = tensor(x)
    if x.ndim not in (1, 2):
        raise ArgumentError(f"diag takes a vector or a matrix, not a tensor of shape {x.shape}")
    if x.ndim == 2:
        return diagonal(x, k)
    result = xp.zeros((len(x) + abs(k),) * 2, x.dtype, device=x.queue)
    _diagonal_of_rows(result, k)[...] = x
    return result


@form
def trace(
    x: Operand, /, offset: int = 0, axis1: int = 0, axis2: int = 1, dtype: DTypeLike | None = None
) -> Tensor:
    """The sum of each `diagonal`."""
    return xp.sum(diagonal(x, offset, axis1, axis2), -1, dtype=dtype)


def _matrices(value: Operand) -> Tensor:
    """A vector is each row of a square."""
    x = tensor(value)
    return xp.broadcast_to(x, x.shape * 2) if x.ndim == 1 else x


@form
def tril(x: Operand, /, k: int = 0) -> Tensor:
    return xp.tril(_matrices(x), k=k)


@form
def triu(x: Operand, /, k: int = 0) -> Tensor:
    return xp.triu(_matrices(x), k=k)


@form_of(np.lib.stride_tricks.sliding_window_view)
def sliding_window_view(x: Operand, /, window_shape: Shape, axis: Axes = None) -> Tensor:
    """Every window along some axes, with the windows' own axes last. It is a copy that can't be written."""
    x = tensor(x)
    widths = integers_of(window_shape)
    axes = [axis_of(each, x.ndim) for each in (range(x.ndim) if axis is None else integers_of(axis))]
    if len(axes) != len(widths):
        raise HostOnlyError
    for each, width in zip(axes, widths, strict=True):
        if not 0 <= width <= x.shape[each]:
            raise ArgumentError(f"no window of {width} fits an axis of {x.shape[each]}")
        starts, steps = (xp.arange(n, device=x.queue) for n in (x.shape[each] - width + 1, width))
        x = xp.moveaxis(xp.take(x, starts[:, None] + steps, each), each + 1, -1)
    return read_only(x)
