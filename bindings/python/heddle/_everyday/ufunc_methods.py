"""The methods of an element-wise function of two operands, as in `add.at` and `maximum.reduce`.

The device runs `outer` of all; `reduce` and `accumulate` of `add`, `multiply`, `minimum`, `maximum`,
`logical_and` and `logical_or`; and `at` of `add`, `subtract`, `minimum` and `maximum`.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from numpy.typing import DTypeLike

from heddle import _core
from heddle._everyday import missing, reductions
from heddle._everyday import standard as xp
from heddle._everyday.arguments import Axes, HostOnlyError, along, flat, tensor, tensors
from heddle._tensor import Operand, Tensor

Binary = Callable[..., Tensor]

_REDUCTIONS = {
    "add": reductions.sum, "multiply": reductions.prod, "minimum": reductions.min, "maximum": reductions.max,
    "logical_and": reductions.all, "logical_or": reductions.any, "fmin": missing.nanmin,
    "fmax": missing.nanmax,
}  # fmt: skip
_RUNNING = {"add": reductions.cumsum, "multiply": reductions.cumprod}
# Any grouping of these gives the same result.
_ASSOCIATIVE = {
    "minimum", "maximum", "fmin", "fmax", "logical_and", "logical_or", "logical_xor", "bitwise_and",
    "bitwise_or", "bitwise_xor",
}  # fmt: skip


def _scan(combine: Binary, x: Tensor) -> None:
    """In place along the first axis: pairs are combined, the pairs are scanned, and the rest follow."""
    if len(x) < 2:
        return
    x[1::2] = combine(x[:-1:2], x[1::2])
    _scan(combine, x[1::2])
    x[2::2] = combine(x[1:-1:2], x[2::2])


def _extreme_at(combine: Binary, x: Tensor, at: Any, values: Operand) -> None:
    """The last of several writes to an element wins, so the best values go last."""
    if x.ndim != 1 or isinstance(at, tuple | slice) or (at := tensor(at, x)).dtype.kind not in "iu":
        raise HostOnlyError
    values = flat(xp.broadcast_to(tensor(values, x), at.shape))
    order = xp.argsort(values, descending=combine.__name__ == "minimum")
    places = flat(at)[order]
    x[places] = combine(x[places], values[order])


def methods_of(function: Binary) -> list[Callable[..., Any]]:
    name = function.__name__

    def outer(x1: Operand, x2: Operand, /, **options: Any) -> Tensor:
        """The function of each pair of an element of `x1` and one of `x2`."""
        x1, x2 = tensors(x1, x2)
        return function(xp.reshape(x1, x1.shape + (1,) * x2.ndim), x2, **options)

    def reduce(x: Operand, /, axis: Axes = 0, dtype: DTypeLike | None = None, **options: Any) -> Tensor:
        """Combines the elements over axes."""
        if name not in _REDUCTIONS or (dtype is not None and name not in _RUNNING):
            raise HostOnlyError
        return _REDUCTIONS[name](x, axis, **options, **({} if dtype is None else {"dtype": dtype}))

    def accumulate(x: Operand, /, axis: int = 0, dtype: DTypeLike | None = None) -> Tensor:
        """The running results along an axis."""
        if name in _RUNNING:
            return _RUNNING[name](x, axis, dtype)
        if name not in _ASSOCIATIVE:
            raise HostOnlyError
        x, axis = along(x, axis)
        result = x.astype(function(x, x).dtype if dtype is None else dtype)
        _scan(function, xp.moveaxis(result, axis, 0))
        return result

    def at(x: Operand, indices: Any, values: Operand, /) -> None:
        """Combines `values` into `x[indices]`. An element that is picked several times gets them all."""
        if not _core.is_tensor(x):
            raise HostOnlyError
        if name == "add":
            _core.add_at(x, indices, values)
        elif name == "subtract" and x.dtype.kind in "iufc":
            given = tensor(values, x)
            if given.dtype.kind in "biu":
                given = given.astype(x.dtype if x.dtype.kind == "u" else xp.int64)
            _core.add_at(x, indices, -given)
        elif name in ("minimum", "maximum"):
            _extreme_at(function, x, indices, values)
        else:
            raise HostOnlyError

    return [outer, reduce, accumulate, at]
