"""Reductions, running totals, sorts and products.

A reduction runs as one kernel with the element-wise steps before it. Its `axis` is one axis, several, or None
for all. The order of combination depends on the shape and the axes alone, not on the device.
"""

from __future__ import annotations

import builtins
from typing import SupportsIndex

from numpy.typing import DTypeLike

from heddle import _core, _numpy, _sharing
from heddle._errors import ArgumentError, TypeMismatchError
from heddle._tensor import Operand, Tensor
from heddle._types import Shape, code_of, enumerators

__all__ = [
    "all", "any", "argmax", "argmin", "argsort", "count_nonzero", "cumulative_prod", "cumulative_sum", "diff",
    "matmul", "max", "mean", "min", "prod", "softmax", "sort", "std", "sum", "tensordot", "var", "vecdot",
]  # fmt: skip

_REDUCTIONS = enumerators("REDUCTION")


def _reduce(
    name: str,
    x: Tensor,
    axis: Shape | None,
    keepdims: bool,
    dtype: DTypeLike | None = None,
    correction: float = 0,
) -> Tensor:
    return _core.reduce(_REDUCTIONS[name], x, axis, bool(keepdims), code_of(dtype), correction)


def sum(
    x: Tensor, /, axis: Shape | None = None, *, dtype: DTypeLike | None = None, keepdims: bool = False
) -> Tensor:
    """The sum over axes, with the same bits on every device. Integers add up in 64 bits by default."""
    return _reduce("sum", x, axis, keepdims, dtype)


def prod(
    x: Tensor, /, axis: Shape | None = None, *, dtype: DTypeLike | None = None, keepdims: bool = False
) -> Tensor:
    """The product over axes. Integers multiply in 64 bits by default."""
    return _reduce("prod", x, axis, keepdims, dtype)


def mean(x: Tensor, /, axis: Shape | None = None, *, keepdims: bool = False) -> Tensor:
    """The mean over axes."""
    return _reduce("mean", x, axis, keepdims)


def var(x: Tensor, /, axis: Shape | None = None, *, correction: float = 0, keepdims: bool = False) -> Tensor:
    """The variance over axes. The divisor is the count less `correction`."""
    return _reduce("var", x, axis, keepdims, correction=correction)


def std(x: Tensor, /, axis: Shape | None = None, *, correction: float = 0, keepdims: bool = False) -> Tensor:
    """The standard deviation over axes: the square root of `var`."""
    return _reduce("std", x, axis, keepdims, correction=correction)


def _refuse_second_tensor(axis: object, name: str) -> None:
    """Its integers would pass for axes."""
    if _core.is_tensor(axis):
        raise TypeMismatchError(f"{name} reduces one tensor. To compare two, use heddle.{name}imum")


def min(x: Tensor, /, axis: Shape | None = None, *, keepdims: bool = False) -> Tensor:
    """The least element over axes, or NaN if there is one."""
    _refuse_second_tensor(axis, "min")
    return _reduce("min", x, axis, keepdims)


def max(x: Tensor, /, axis: Shape | None = None, *, keepdims: bool = False) -> Tensor:
    """The greatest element over axes, or NaN if there is one."""
    _refuse_second_tensor(axis, "max")
    return _reduce("max", x, axis, keepdims)


def argmin(x: Tensor, /, axis: Shape | None = None, *, keepdims: bool = False) -> Tensor:
    """The position of the first NaN, or else of the first least element. Several axes count as one."""
    return _reduce("argmin", x, axis, keepdims)


def argmax(x: Tensor, /, axis: Shape | None = None, *, keepdims: bool = False) -> Tensor:
    """The position of the first NaN, or else of the first greatest element. Several axes count as one."""
    return _reduce("argmax", x, axis, keepdims)


def any(x: Tensor, /, axis: Shape | None = None, *, keepdims: bool = False) -> Tensor:
    """Whether some element over axes isn't zero."""
    return _reduce("any", x, axis, keepdims)


def all(x: Tensor, /, axis: Shape | None = None, *, keepdims: bool = False) -> Tensor:
    """Whether no element over axes is zero."""
    return _reduce("all", x, axis, keepdims)


def count_nonzero(x: Tensor, /, axis: Shape | None = None, *, keepdims: bool = False) -> Tensor:
    """How many elements over axes aren't zero."""
    return sum(_core.astype(x, code_of(builtins.bool)), axis, keepdims=keepdims)


def _with_axis(x: Tensor, axis: int | None, name: str) -> tuple[Tensor, int]:
    if axis is not None:
        return x, axis
    if len(_core.info(x)[1]) > 1:
        raise ArgumentError(f"{name} needs an axis for a tensor of shape {x.shape}")
    return _core.reshape(x, -1), 0


def cumulative_sum(
    x: Tensor, /, axis: int | None = None, *, dtype: DTypeLike | None = None, include_initial: bool = False
) -> Tensor:
    """Running totals along an axis, which a vector needn't name. `include_initial` puts a zero first."""
    return _core.cumulative_sum(*_with_axis(x, axis, "cumulative_sum"), code_of(dtype), bool(include_initial))


def cumulative_prod(
    x: Tensor, /, axis: int | None = None, *, dtype: DTypeLike | None = None, include_initial: bool = False
) -> Tensor:
    """Running products along an axis, which a vector needn't name. `include_initial` puts a one first."""
    x, axis = _with_axis(x, axis, "cumulative_prod")
    return _core.cumulative_prod(x, axis, code_of(dtype), bool(include_initial))


def diff(
    x: Tensor, /, n: int = 1, axis: int = -1, *, prepend: Operand | None = None, append: Operand | None = None
) -> Tensor:
    """Each element less the one before it, `n` times over. `prepend` and `append` first extend the axis."""
    if prepend is None and append is None:
        return _core.diff(x, axis, n)
    edge = list(_core.info(x)[1])
    if -len(edge) <= axis < len(edge):
        edge[axis] = 1
    parts = [_sharing.asarray(each, device=x.queue) for each in (prepend, x, append) if each is not None]
    whole = _core.concat(tuple(each if each.ndim else _core.broadcast_to(each, edge) for each in parts), axis)
    return _core.diff(whole, axis, n)


def sort(x: Tensor, /, axis: int = -1, *, descending: bool = False, stable: bool = True) -> Tensor:
    """A copy that is sorted along an axis. The sort is always stable, and NaNs come last either way."""
    return _core.sort(x, axis, bool(descending))


def argsort(x: Tensor, /, axis: int = -1, *, descending: bool = False, stable: bool = True) -> Tensor:
    """The indices that `sort` an axis."""
    return _core.argsort(x, axis, bool(descending))


def softmax(x: Tensor, /, axis: int = -1) -> Tensor:
    """Exponentials that sum to one along an axis."""
    return _core.softmax(x, axis)


def matmul(x1: Operand, x2: Operand, /) -> Tensor:
    """`x1 @ x2`: the product of matrices or vectors, broadcast over the leading axes."""
    return _numpy.matmul(x1, x2)


def tensordot(x1: Tensor, x2: Tensor, /, axes: int | tuple[Shape, Shape] = 2) -> Tensor:
    """The sums of products over pairs of axes. A count pairs the last axes of `x1` with the first of `x2`."""
    if isinstance(axes, SupportsIndex):
        if axes < 0:
            raise ArgumentError(f"tensordot can't pair {axes} axes")
        axes = range(-axes, 0), range(axes)
    if len(axes) != 2:
        raise ArgumentError(f"tensordot takes a count of axes, or those of each tensor, not {axes!r}")
    return _core.tensordot(x1, x2, *axes)


def vecdot(x1: Tensor, x2: Tensor, /, *, axis: int = -1) -> Tensor:
    """The sums of `conj(x1) * x2` along an axis of each, broadcast over the others."""
    return _core.vecdot(x1, x2, axis)
