"""Looking values up, and finding the distinct ones.

The unique functions wait, to count the values, which come in order. The two zeros are equal, and no two NaNs.
"""

from __future__ import annotations

from typing import Literal, NamedTuple

from heddle import _core, _sharing
from heddle._errors import ArgumentError, TypeMismatchError
from heddle._rearranging import take
from heddle._tensor import Operand, Tensor
from heddle._types import choice

__all__ = ["isin", "searchsorted", "unique_all", "unique_counts", "unique_inverse", "unique_values"]


def _tensors(x1: Operand, x2: Operand) -> tuple[Tensor, Tensor]:
    first = x1 if _core.is_tensor(x1) else x2
    if not _core.is_tensor(first):
        raise TypeMismatchError("expected a heddle.Tensor among the two arguments. See heddle.asarray")
    a, b = (x if _core.is_tensor(x) else _sharing.asarray(x, device=first.queue) for x in (x1, x2))
    return a, b


def searchsorted(
    x1: Tensor, x2: Operand, /, side: Literal["left", "right"] = "left", sorter: Tensor | None = None
) -> Tensor:
    """Where each of `x2` belongs in the vector `x1`, which is in order, or which `sorter` puts in order."""
    x1, x2 = _tensors(x1, x2)
    if sorter is not None:
        ordered = take(x1, sorter)
        if ordered.shape != x1.shape:
            raise ArgumentError(f"a sorter of shape {ordered.shape} doesn't match the shape {x1.shape}")
        x1 = ordered
    return _core.as_value(_core.searchsorted(x1, x2, choice("side", side, {"left": 0, "right": 1})))


def isin(x1: Operand, x2: Operand, /, *, invert: bool = False) -> Tensor:
    """Whether each element of `x1` equals some element of `x2`, or with `invert`, none."""
    found = _core.isin(*_tensors(x1, x2))
    return ~found if invert else found


class UniqueAll(NamedTuple):
    values: Tensor
    indices: Tensor
    inverse_indices: Tensor
    counts: Tensor


class UniqueCounts(NamedTuple):
    values: Tensor
    counts: Tensor


class UniqueInverse(NamedTuple):
    values: Tensor
    inverse_indices: Tensor


def unique_all(x: Tensor, /) -> UniqueAll:
    """The distinct values, where each first occurs, each element's position among them, and their counts."""
    return UniqueAll(*_core.unique(x, True, True, True))


def unique_counts(x: Tensor, /) -> UniqueCounts:
    """The distinct values, and how often each occurs."""
    return UniqueCounts(*_core.unique(x, False, False, True))


def unique_inverse(x: Tensor, /) -> UniqueInverse:
    """The distinct values, and each element's position among them."""
    return UniqueInverse(*_core.unique(x, False, True, False))


def unique_values(x: Tensor, /) -> Tensor:
    """The distinct values."""
    return _core.unique(x, False, False, False)[0]
