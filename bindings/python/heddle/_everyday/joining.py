"""Joining, splitting and repeating."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from heddle import _core
from heddle._errors import ArgumentError, TypeMismatchError
from heddle._everyday import standard as xp
from heddle._everyday.arguments import NUMBERS, HostOnlyError, along, on_axis, tensor, tensors
from heddle._everyday.forms import form
from heddle._everyday.grids import values_of
from heddle._everyday.host import on_host
from heddle._everyday.shapes import atleast_1d, atleast_2d, atleast_3d
from heddle._methods import require_cast
from heddle._sharing import queue_among
from heddle._tensor import Operand, Tensor
from heddle._types import Shape

__all__ = [
    "append", "array_split", "block", "c_", "column_stack", "concat", "concatenate", "dsplit", "dstack",
    "hsplit", "hstack", "insert", "r_", "repeat", "roll", "split", "stack", "tile", "vsplit", "vstack",
]  # fmt: skip


def _parts(arrays: Iterable[Operand], dtype: DTypeLike | None = None) -> list[Tensor]:
    parts = tensors(*arrays)
    if dtype is None:
        return parts
    for each in parts:
        require_cast(each, dtype, "same_kind")
    return [each.astype(dtype, copy=False) for each in parts]


@form
def concat(arrays: Iterable[Operand], /, axis: int | None = 0, *, dtype: DTypeLike | None = None) -> Tensor:
    return xp.concat(_parts(arrays, dtype), axis)


concatenate = concat


@form
def stack(arrays: Iterable[Operand], /, axis: int = 0, *, dtype: DTypeLike | None = None) -> Tensor:
    return xp.stack(_parts(arrays, dtype), axis)


@form
def vstack(arrays: Iterable[Operand], /, *, dtype: DTypeLike | None = None) -> Tensor:
    """Joins along the first axis. A vector is a row."""
    return xp.concat(map(atleast_2d, _parts(arrays, dtype)), 0)


@form
def hstack(arrays: Iterable[Operand], /, *, dtype: DTypeLike | None = None) -> Tensor:
    """Joins along the second axis, or vectors end to end."""
    parts = [atleast_1d(each) for each in _parts(arrays, dtype)]
    return xp.concat(parts, 1 if parts and parts[0].ndim > 1 else 0)


@form
def dstack(arrays: Iterable[Operand], /) -> Tensor:
    """Joins along the third axis."""
    return xp.concat(map(atleast_3d, _parts(arrays)), 2)


@form
def column_stack(arrays: Iterable[Operand], /) -> Tensor:
    """Joins along the second axis. A vector is a column."""
    return xp.concat([x if x.ndim > 1 else x.reshape(x.size, 1) for x in _parts(arrays)], 1)


@form
def append(arr: Operand, values: Operand, axis: int | None = None) -> Tensor:
    """A copy with more values at the end of an axis, or with None, of the flattened tensor."""
    return concat((arr, values), axis)


@form
def insert(arr: Operand, obj: Any, values: Operand, axis: int | None = None) -> Tensor:
    """A copy with values before an index along an axis. NumPy inserts at several indices."""
    x, axis = along(tensor(arr, values), axis)
    if type(obj) is not int or abs(obj) > x.shape[axis]:
        raise HostOnlyError
    given = (
        xp.full((), values, x.dtype, device=x.queue)
        if isinstance(values, NUMBERS)
        else xp.asarray(values, x.dtype, device=x.queue)
    )
    slices = xp.moveaxis(given.reshape((1,) * (x.ndim - given.ndim) + given.shape), 0, axis)
    slices = xp.broadcast_to(slices, (*x.shape[:axis], slices.shape[axis], *x.shape[axis + 1 :]))
    return xp.concat((x[on_axis(axis, slice(obj))], slices, x[on_axis(axis, slice(obj, None))]), axis)


@form
def block(arrays: Any) -> Tensor:
    """Joins nested lists of blocks: the innermost lists along the last axis, and so on outwards."""

    def leaves(part: Any, depth: int) -> list[tuple[int, Any]]:
        if isinstance(part, tuple):
            raise TypeMismatchError("blocks are arranged in lists, not tuples")
        return (
            [x for each in part for x in leaves(each, depth + 1)]
            if isinstance(part, list)
            else [(depth, part)]
        )

    found = leaves(arrays, 0)
    if len({depth for depth, _ in found}) != 1:
        raise ArgumentError("the lists of blocks are empty, or not all nested equally deep")
    rank = max(found[0][0], *(np.ndim(each) for _, each in found))

    def joined(part: Any, axis: int) -> Tensor:
        if isinstance(part, list):
            return xp.concat([joined(each, axis + 1) for each in part], axis)
        x = tensor(part, arrays)
        return x.reshape((1,) * (rank - x.ndim) + x.shape)

    return joined(arrays, -found[0][0]) if isinstance(arrays, list) else tensor(arrays).copy()


class _Joiner:
    """Joins the entries of a subscript, of which a slice stands for its values."""

    def __init__(self, join: Callable[[list[Tensor]], Tensor], twin: Any) -> None:
        self._join, self._twin = join, twin

    def __getitem__(self, key: Any) -> Any:
        entries = key if isinstance(key, tuple) else (key,)
        if any(isinstance(each, str) for each in entries):
            return on_host(self._twin.__getitem__, key)
        queue = queue_among(entries)
        given = [values_of(each, queue) if isinstance(each, slice) else each for each in entries]
        parts = tensors(*given)
        dtype = np.result_type(
            *(x if isinstance(x, NUMBERS) else y.dtype for x, y in zip(given, parts, strict=True))
        )
        return self._join([atleast_1d(each.astype(dtype, copy=False)) for each in parts])


r_ = _Joiner(concat, np.r_)
c_ = _Joiner(column_stack, np.c_)


@form
def array_split(x: Operand, /, indices_or_sections: Any, axis: int = 0) -> list[Tensor]:
    """Views of the pieces between indices along an axis, or of so many pieces, the longer ones first."""
    if isinstance(x, np.ndarray) and _core.is_tensor(indices_or_sections):
        raise HostOnlyError  # The pieces are to be views of the array.
    x, axis = along(x, axis)
    cuts = np.asarray(indices_or_sections).tolist()
    if not isinstance(cuts, list):
        if cuts < 1:
            raise ArgumentError(f"a tensor can't be split into {cuts} pieces")
        length, longer = divmod(x.shape[axis], int(cuts))
        cuts = [k * length + min(k, longer) for k in range(1, int(cuts))]
    return [x[on_axis(axis, slice(*ends))] for ends in itertools.pairwise([0, *cuts, None])]


@form
def split(x: Operand, /, indices_or_sections: Any, axis: int = 0) -> list[Tensor]:
    """As `array_split`, but a number of pieces must divide the axis."""
    pieces = array_split(x, indices_or_sections, axis)
    if np.ndim(indices_or_sections) == 0 and pieces[0].shape != pieces[-1].shape:
        raise ArgumentError(f"{len(pieces)} pieces can't be equal here. See heddle.array_split")
    return pieces


@form
def vsplit(x: Operand, /, indices_or_sections: Any) -> list[Tensor]:
    """`split` along the first axis."""
    return split(x, indices_or_sections, 0)


@form
def hsplit(x: Operand, /, indices_or_sections: Any) -> list[Tensor]:
    """`split` along the second axis, or along a vector."""
    return split(x, indices_or_sections, 1 if np.ndim(x) > 1 else 0)


@form
def dsplit(x: Operand, /, indices_or_sections: Any) -> list[Tensor]:
    """`split` along the third axis."""
    return split(x, indices_or_sections, 2)


@form
def tile(x: Operand, /, reps: Shape) -> Tensor:
    return xp.tile(tensor(x), reps)


@form
def repeat(x: Operand, /, repeats: Any, axis: int | None = None) -> Tensor:
    return xp.repeat(tensor(x, repeats), repeats, axis)


@form
def roll(x: Operand, /, shift: Any, axis: Any = None) -> Tensor:
    return xp.roll(tensor(x), shift, axis)
