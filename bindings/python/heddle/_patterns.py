"""New tensors that shift, repeat or leave out another's elements."""

from __future__ import annotations

import math
import operator
from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from heddle import _core
from heddle._errors import as_our_own
from heddle._rearranging import integers_beside
from heddle._tensor import Tensor
from heddle._types import Shape, choice, plain

__all__ = ["meshgrid", "repeat", "roll", "tile", "tril", "triu"]


def roll(x: Tensor, /, shift: int | Sequence[int], axis: int | Sequence[int] | None = None) -> Tensor:
    """The elements moved up axes, or with None, up the flattened tensor. They come round at the end."""
    if axis is None:
        return _core.reshape(roll(_core.reshape(x, -1), shift, 0), x.shape)
    if isinstance(shift, int) and isinstance(axis, int):
        return _core.roll(x, shift, axis)
    with as_our_own():
        moves = [(operator.index(by), operator.index(along)) for by, along in np.broadcast(shift, axis)]
    for by, along in moves:
        x = _core.roll(x, by, along)
    return x if moves else _core.astype(x, _core.info(x)[0])


def repeat(
    x: Tensor, repeats: int | Tensor | NDArray[Any] | Sequence[int], /, axis: int | None = None
) -> Tensor:
    """Each slice along an axis, or with None each element, several times in a row.

    With a count for each, it waits for their total.
    """
    if axis is None:
        x, axis = _core.reshape(x, -1), 0
    is_number = isinstance(repeats, int | np.generic)
    return _core.repeat(x, plain(repeats) if is_number else integers_beside(x, repeats), axis)


def tile(x: Tensor, repetitions: Shape, /) -> Tensor:
    """Copies of the whole, side by side. The counts line up with the last axes."""
    return _core.tile(x, repetitions)


def tril(x: Tensor, /, k: int = 0) -> Tensor:
    """Each matrix, with zeros above the diagonal that is `k` above the main one."""
    return _core.tril(x, k)


def triu(x: Tensor, /, k: int = 0) -> Tensor:
    """Each matrix, with zeros below the diagonal that is `k` above the main one."""
    return _core.triu(x, k)


def meshgrid(*arrays: Tensor, indexing: Literal["xy", "ij"] = "xy") -> tuple[Tensor, ...]:
    """For each vector, its value at every point of their grid. With "xy", the first runs along each row."""
    if choice("indexing", indexing, {"xy": True, "ij": False}) and len(arrays) > 1:
        y, x, *others = meshgrid(arrays[1], arrays[0], *arrays[2:], indexing="ij")
        return x, y, *others
    shape = [math.prod(_core.info(x)[1]) for x in arrays]
    lines = [_core.reshape(x, [x.size] + [1] * (len(shape) - 1 - axis)) for axis, x in enumerate(arrays)]
    return tuple(_core.broadcast_to(line, shape).astype(line.dtype) for line in lines)
