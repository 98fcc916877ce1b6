"""Borders around a tensor."""

from __future__ import annotations

from typing import Any

import numpy as np

from heddle._errors import ArgumentError, TypeMismatchError, as_our_own
from heddle._everyday import standard as xp
from heddle._everyday.arguments import HostOnlyError, on_axis, tensor
from heddle._everyday.forms import form
from heddle._tensor import Operand, Tensor

__all__ = ["pad"]


def _pairs(given: Any, rank: int) -> list[list[Any]]:
    """A value for each end of each axis."""
    with as_our_own():
        return list(np.broadcast_to(np.asarray(given), (rank, 2)).tolist())


def _sources(mode: str, length: int, width: int) -> Any:
    """Which of the elements along an axis fill a border of this width before them."""
    if mode == "edge":
        return slice(0, 1)
    if width + (mode == "reflect") <= length:
        mirrored = slice(width, 0, -1) if mode == "reflect" else slice(width - 1, None, -1)
        return slice(length - width, None) if mode == "wrap" else mirrored
    return np.pad(np.arange(length), (width, 0), mode)[:width]  # type: ignore[call-overload]


@form
def pad(x: Operand, /, pad_width: Any, mode: Any = "constant", *, constant_values: Any = None) -> Tensor:
    """A copy with borders. NumPy fills all but "constant", "edge", "reflect", "symmetric" and "wrap"."""
    x = tensor(x)
    is_copied = mode in ("edge", "reflect", "symmetric", "wrap") and constant_values is None and x.size > 0
    if not (is_copied or mode == "constant") or isinstance(pad_width, dict):
        raise HostOnlyError
    widths = _pairs(pad_width, x.ndim)
    if not all(isinstance(width, int) for pair in widths for width in pair):
        raise TypeMismatchError(f"the widths of borders are integers, not {pad_width}")
    if any(width < 0 for pair in widths for width in pair):
        raise ArgumentError(f"a border can't have a negative width, as in {pad_width}")
    values = _pairs(False if constant_values is None else constant_values, x.ndim)

    inner = [slice(before, before + n) for (before, _), n in zip(widths, x.shape, strict=True)]
    shape = [n + sum(pair) for pair, n in zip(widths, x.shape, strict=True)]
    result = xp.empty(shape, x.dtype, device=x.queue)
    result[tuple(inner)] = x
    for axis, length in enumerate(x.shape):
        # The earlier axes have their borders by now, which fills the corners.
        part = result[(*[slice(None)] * (axis + 1), *inner[axis + 1 :])]
        # The far end is the near end of the reversed axis.
        for side, width, value in zip((part, xp.flip(part, axis)), widths[axis], values[axis], strict=True):
            if width == 0:
                continue
            if is_copied:
                value = side[on_axis(axis, slice(width, width + length))]
                value = value[on_axis(axis, _sources(mode, length, width))]
            side[on_axis(axis, slice(width))] = value
    return result
