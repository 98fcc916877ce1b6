"""Views, joining and selecting. A negative axis counts from the end."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from heddle import _core, _sharing
from heddle._errors import SharingError, TypeMismatchError, as_our_own
from heddle._runtime import queue_from
from heddle._tensor import Tensor
from heddle._types import Shape, int64

__all__ = [
    "broadcast_arrays", "broadcast_shapes", "broadcast_to", "concat", "expand_dims", "flip",
    "matrix_transpose", "moveaxis", "nonzero", "permute_dims", "reshape", "squeeze", "stack", "take",
    "take_along_axis", "unstack",
]  # fmt: skip


def _shape(x: Tensor) -> tuple[int, ...]:
    return _core.info(x)[1]


def reshape(x: Tensor, /, shape: Shape, *, copy: bool | None = None) -> Tensor:
    """A view with another shape where the strides allow one, and else a copy. One extent may be -1."""
    result = _core.reshape(x, shape)
    if copy is False and x.size > 0 and result.lend().address != x.lend().address:
        raise SharingError(f"this tensor's strides allow no view of shape {result.shape}, but copy is False")
    return result.copy() if copy else result


def permute_dims(x: Tensor, /, axes: Shape | None = None) -> Tensor:
    """A view with the axes in this order, or else reversed."""
    return _core.permute_dims(x, axes)


def matrix_transpose(x: Tensor, /) -> Tensor:
    """A view with the last two axes swapped."""
    _shape(x)  # It refuses what is no tensor.
    return x.mT


def moveaxis(x: Tensor, source: int | Sequence[int], destination: int | Sequence[int], /) -> Tensor:
    """A view with some axes in new places, and the others in their old order."""
    return _core.moveaxis(x, source, destination)


def broadcast_to(x: Tensor, /, shape: Shape) -> Tensor:
    """A view that repeats elements, and can't be written."""
    return _core.broadcast_to(x, shape)


def broadcast_shapes(*shapes: Shape) -> tuple[int, ...]:
    """The shape that tensors of these shapes broadcast to."""
    with as_our_own():
        return np.broadcast_shapes(*shapes)


def broadcast_arrays(*arrays: Tensor) -> tuple[Tensor, ...]:
    """Views of tensors, all with the shape that they broadcast to."""
    shape = broadcast_shapes(*map(_shape, arrays))
    return tuple(broadcast_to(x, shape) for x in arrays)


def expand_dims(x: Tensor, /, axis: int | Sequence[int] = 0) -> Tensor:
    """A view with new axes of length one, at these places among the result's."""
    if not isinstance(axis, Sequence):
        return _core.expand_dims(x, axis)
    return _core.moveaxis(_core.reshape(x, (1,) * len(axis) + _shape(x)), range(len(axis)), axis)


def squeeze(x: Tensor, /, axis: Shape | None = None) -> Tensor:
    """A view without these axes of length one, or else without all such."""
    return _core.squeeze(x, axis)


def flip(x: Tensor, /, axis: Shape | None = None) -> Tensor:
    """A view with these axes reversed, or else all."""
    return _core.flip(x, axis)


def _parts(arrays: Iterable[Tensor], axis: object) -> tuple[Tensor, ...]:
    if _core.is_tensor(axis):
        raise TypeMismatchError("the tensors to join are one argument, as in concat([x, y])")
    return tuple(arrays)


def concat(arrays: Iterable[Tensor], /, axis: int | None = 0) -> Tensor:
    """Joins tensors along an axis that they have. With None, it joins them flattened."""
    if axis is None:
        return concat([_core.reshape(x, -1) for x in arrays])
    return _core.concat(_parts(arrays, axis), axis)


def stack(arrays: Iterable[Tensor], /, axis: int = 0) -> Tensor:
    """Joins tensors of one shape along a new axis."""
    return _core.stack(_parts(arrays, axis), axis)


def unstack(x: Tensor, /, axis: int = 0) -> tuple[Tensor, ...]:
    """A view for each position along an axis."""
    return tuple(moveaxis(x, axis, 0))


def integers_beside(x: Tensor, given: object) -> Tensor:
    if _core.is_tensor(given):
        return given
    is_empty = isinstance(given, Sequence) and len(given) == 0
    return _sharing.asarray(given, int64 if is_empty else None, device=queue_from(_core.queue_of(x)))


def take(x: Tensor, indices: Tensor | NDArray[Any] | Sequence[int], /, axis: int | None = None) -> Tensor:
    """The slices at these indices along an axis, or with None, those elements of the flattened tensor."""
    if axis is None:
        x, axis = _core.reshape(x, -1), 0
    return _core.as_value(_core.take(x, integers_beside(x, indices), axis))


def take_along_axis(x: Tensor, indices: Tensor | NDArray[Any], /, axis: int = -1) -> Tensor:
    """For each position of `indices`, the element that it names along an axis, as from `argsort`."""
    return _core.take_along_axis(x, integers_beside(x, indices), axis)


def nonzero(x: Tensor, /) -> tuple[Tensor, ...]:
    """The indices of the elements that aren't zero, as a tensor for each axis. Waits, to count them."""
    return tuple(_core.nonzero(x))
