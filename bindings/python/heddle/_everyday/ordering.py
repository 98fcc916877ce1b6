"""Sorting, searching, and sets of values."""

from __future__ import annotations

from typing import Any

import numpy as np

from heddle import _core
from heddle._errors import ArgumentError
from heddle._everyday import standard as xp
from heddle._everyday.arguments import HostOnlyError, along, flat, integers_of, tensor, tensors
from heddle._everyday.forms import FORMS, form
from heddle._tensor import Operand, Tensor
from heddle._types import Shape

__all__ = [
    "argpartition", "argsort", "digitize", "intersect1d", "isin", "lexsort", "partition", "searchsorted",
    "setdiff1d", "sort", "union1d", "unique",
]  # fmt: skip

_KINDS = (None, "quicksort", "mergesort", "heapsort", "stable")


def _lanes(x: Operand, axis: int | None, kind: str | None) -> tuple[Tensor, int]:
    """A stable sort is a right answer for every kind."""
    if kind not in _KINDS:
        raise HostOnlyError
    return (flat(x), 0) if axis is None else (tensor(x), axis)


@form
def sort(
    x: Operand,
    /,
    axis: int | None = -1,
    kind: str | None = None,
    *,
    descending: bool = False,
    stable: bool = True,
) -> Tensor:
    return _core.sort(*_lanes(x, axis, kind), bool(descending))


@form
def argsort(
    x: Operand,
    /,
    axis: int | None = -1,
    kind: str | None = None,
    *,
    descending: bool = False,
    stable: bool = True,
) -> Tensor:
    return _core.argsort(*_lanes(x, axis, kind), bool(descending))


def _to_partition(value: Operand, kth: Shape, axis: int | None) -> tuple[Tensor, int]:
    x, axis = along(value, axis)
    if not all(-x.shape[axis] <= each < x.shape[axis] for each in integers_of(kth)):
        raise ArgumentError(f"an axis of {x.shape[axis]} has no element {kth}")
    return x, axis


@form
def partition(x: Operand, /, kth: Shape, axis: int | None = -1) -> Tensor:
    """A copy with the `kth` elements in their sorted places. It sorts them all."""
    return xp.sort(*_to_partition(x, kth, axis))


@form
def argpartition(x: Operand, /, kth: Shape, axis: int | None = -1) -> Tensor:
    """The indices that `partition` an axis."""
    return xp.argsort(*_to_partition(x, kth, axis))


@form
def lexsort(keys: Any, axis: int = -1) -> Tensor:
    """The indices that sort by the last key, then by the one before it, and so on."""
    given = tensors(*keys)
    if len({each.shape for each in given}) != 1 or given[0].ndim == 0:
        raise HostOnlyError
    order = xp.argsort(given[0], axis)
    for key in given[1:]:
        order = xp.take_along_axis(order, xp.argsort(xp.take_along_axis(key, order, axis), axis), axis)
    return order


@form
def searchsorted(x1: Operand, /, v: Operand, side: Any = "left", sorter: Operand | None = None) -> Tensor:
    ordered, values = tensors(x1, v)
    return xp.searchsorted(
        ordered, values, side=side, sorter=None if sorter is None else tensor(sorter, ordered)
    )


@form
def digitize(x: Operand, bins: Operand, right: bool = False) -> Tensor:
    """The bin of each element, among edges that rise or fall. It waits for a tensor of edges."""
    on_host = np.asarray(bins)
    np.digitize([], on_host)  # It refuses edges that turn.
    x, edges = tensors(x, bins)
    side = "left" if right else "right"
    if on_host.size > 0 and on_host[0] > on_host[-1]:
        return len(edges) - searchsorted(edges[::-1], x, side)
    return searchsorted(edges, x, side)


@form
def unique(
    x: Operand, /, return_index: bool = False, return_inverse: bool = False, return_counts: bool = False
) -> Any:
    """The distinct elements in order, and if asked, their first places, each element's, and their counts."""
    x = tensor(x)
    if x.dtype.kind not in "biu" and xp.any(xp.isnan(x)):
        raise HostOnlyError  # NumPy takes all NaNs for one value, and the standard doesn't.
    if not (return_index or return_inverse):
        return tuple(xp.unique_counts(x)) if return_counts else xp.unique_values(x)
    wanted = (True, return_index, return_inverse, return_counts)
    return tuple(each for each, is_wanted in zip(xp.unique_all(x), wanted, strict=True) if is_wanted)


@form
def isin(
    element: Operand, test_elements: Operand, assume_unique: bool = False, invert: bool = False
) -> Tensor:
    if isinstance(test_elements, set | frozenset):
        raise HostOnlyError
    return xp.isin(*tensors(element, test_elements), invert=invert)


@form
def union1d(ar1: Operand, ar2: Operand) -> Tensor:
    """The distinct values that are in either, in order."""
    return tensor(unique(xp.concat(tensors(ar1, ar2), None)))


@form
def intersect1d(ar1: Operand, ar2: Operand) -> Tensor:
    """The distinct values that are in both, in order."""
    x1, x2 = tensors(ar1, ar2)
    values: Tensor = unique(x1)
    return values[isin(values, x2)].astype(xp.result_type(x1, x2), copy=False)


@form
def setdiff1d(ar1: Operand, ar2: Operand) -> Tensor:
    """The distinct values of the first that aren't in the second, in order."""
    values: Tensor = unique(tensor(ar1, ar2))
    return values[isin(values, ar2, invert=True)]


# These have the standard's parameters and results in NumPy too.
for _name in ("unique_all", "unique_counts", "unique_inverse", "unique_values"):
    FORMS[getattr(np, _name)] = getattr(xp, _name)
