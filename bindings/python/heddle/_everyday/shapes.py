"""Views of a tensor."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from heddle import _core
from heddle._errors import ArgumentError
from heddle._everyday import standard as xp
from heddle._everyday.arguments import Axes, axes_of, axis_of, integers_of, tensor, tensors
from heddle._everyday.forms import form, form_of
from heddle._methods import is_column_major
from heddle._tensor import Operand, Tensor
from heddle._types import Shape

__all__ = [
    "atleast_1d", "atleast_2d", "atleast_3d", "broadcast_arrays", "broadcast_to", "expand_dims", "flip",
    "fliplr", "flipud", "matrix_transpose", "moveaxis", "permute_dims", "ravel", "reshape", "rollaxis",
    "rot90", "squeeze", "swapaxes", "transpose", "unstack",
]  # fmt: skip


@form
def reshape(x: Operand, /, shape: Shape, order: str = "C", *, copy: bool | None = None) -> Tensor:
    # "A" and "K" would depend on strides, which a fused step doesn't keep.
    if order != "C" and is_column_major(order, "CF"):
        return xp.reshape(tensor(x).T, integers_of(shape)[::-1], copy=copy).T
    if copy is None and type(x) is Tensor:
        return _core.reshape(x, shape)
    return xp.reshape(tensor(x), shape, copy=copy)


@form
def ravel(x: Operand, /, order: str = "C") -> Tensor:
    """The elements as a vector: a view where the strides allow one, and else a copy."""
    return reshape(x, -1, order)


@form_of(np.transpose)
def permute_dims(x: Operand, /, axes: Axes = None) -> Tensor:
    return _core.permute_dims(tensor(x), axes)


transpose = permute_dims


@form_of(np.matrix_transpose, np.linalg.matrix_transpose)
def matrix_transpose(x: Operand, /) -> Tensor:
    return tensor(x).mT


@form
def swapaxes(x: Operand, /, axis1: int, axis2: int) -> Tensor:
    """A view with two axes swapped."""
    x = tensor(x)
    order, first, second = list(range(x.ndim)), axis_of(axis1, x.ndim), axis_of(axis2, x.ndim)
    order[first], order[second] = second, first
    return _core.permute_dims(x, order)


@form
def moveaxis(x: Operand, /, source: int | Sequence[int], destination: int | Sequence[int]) -> Tensor:
    return xp.moveaxis(tensor(x), source, destination)


@form
def rollaxis(x: Operand, /, axis: int, start: int = 0) -> Tensor:
    """A view in which an axis comes just before the one that is now at `start`."""
    x = tensor(x)
    return _core.permute_dims(x, np.rollaxis(np.empty(range(x.ndim)), axis, start).shape)


@form
def squeeze(x: Operand, /, axis: Axes = None) -> Tensor:
    return _core.squeeze(tensor(x), axis)


@form
def expand_dims(x: Operand, /, axis: int | Sequence[int] = 0) -> Tensor:
    return xp.expand_dims(tensor(x), axis)


@form
def flip(x: Operand, /, axis: Axes = None) -> Tensor:
    return _core.flip(tensor(x), axis)


@form
def flipud(x: Operand, /) -> Tensor:
    """A view with the first axis reversed."""
    return flip(x, 0)


@form
def fliplr(x: Operand, /) -> Tensor:
    """A view with the second axis reversed."""
    return flip(x, 1)


@form
def rot90(x: Operand, /, k: int = 1, axes: Sequence[int] = (0, 1)) -> Tensor:
    """A view after `k` quarter turns, from the first of two axes towards the second."""
    x = tensor(x)
    if len(axes_of(axes, x.ndim)) != 2:
        raise ArgumentError(f"a turn needs two axes, not {axes}")
    for _ in range(k % 4):
        x = swapaxes(flip(x, axes[1]), *axes)
    return x[...]


@form
def broadcast_to(x: Operand, /, shape: Shape) -> Tensor:
    return _core.broadcast_to(tensor(x), shape)


@form
def broadcast_arrays(*arrays: Operand) -> Sequence[Tensor]:
    return xp.broadcast_arrays(*tensors(*arrays))


@form
def unstack(x: Operand, /, axis: int = 0) -> tuple[Tensor, ...]:
    return xp.unstack(tensor(x), axis=axis)


def _at_least(rank: int, *subscripts: Any) -> Callable[..., Any]:
    """The subscripts add the axes to a tensor of no dimensions, of one, and so on."""

    def widen(*arrays: Operand) -> Any:
        views = tuple(x[subscripts[x.ndim]] if x.ndim < rank else x for x in tensors(*arrays))
        return views[0] if len(views) == 1 else views

    widen.__name__, widen.__doc__ = f"atleast_{rank}d", f"Views with {rank} or more axes."
    return form(widen)


atleast_1d = _at_least(1, None)
atleast_2d = _at_least(2, (None, None), None)
atleast_3d = _at_least(3, (None, None, None), (None, ..., None), (..., None))
