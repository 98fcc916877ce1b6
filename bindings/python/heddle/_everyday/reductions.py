"""Reductions and running totals, with NumPy's `dtype`, `initial`, `where` and `ddof`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from heddle import _core
from heddle._errors import ArgumentError, TypeMismatchError
from heddle._everyday import standard as xp
from heddle._everyday.arguments import Axes, HostOnlyError, along, count_over, inexact, tensor
from heddle._everyday.forms import form, form_of
from heddle._tensor import Operand, Tensor
from heddle._types import DEFAULT, Scalar, code_of, dtype_of, enumerators

__all__ = [
    "all", "amax", "amin", "any", "argmax", "argmin", "count_nonzero", "cumprod", "cumsum", "cumulative_prod",
    "cumulative_sum", "max", "mean", "min", "prod", "ptp", "std", "sum", "var",
]  # fmt: skip

_CODES = enumerators("REDUCTION")


def _reduce(name: str, x: Operand, axis: Axes, keepdims: bool, dtype: Any = None, ddof: float = 0) -> Tensor:
    given = x if type(x) is Tensor else tensor(x)
    code = DEFAULT if dtype is None else code_of(dtype)
    return _core.reduce(_CODES[name], given, axis, bool(keepdims), code, ddof)


def _mask(where: Operand, x: Tensor) -> Tensor:
    return xp.broadcast_to(tensor(where, x), x.shape)


def _masked(x: Operand, where: Operand, otherwise: Operand) -> Tensor:
    x = tensor(x)
    return xp.where(_mask(where, x), x, otherwise)


def _in_type_of(x: Tensor, number: Scalar) -> Tensor:
    return xp.full((), number, x.dtype, device=x.queue)


@form
def sum(
    x: Operand,
    /,
    axis: Axes = None,
    dtype: DTypeLike | None = None,
    *,
    keepdims: bool = False,
    initial: Scalar | None = None,
    where: Operand = True,
) -> Tensor:
    total = _reduce("sum", x if where is True else _masked(x, where, False), axis, keepdims, dtype)
    return total if initial is None else total + _in_type_of(total, initial)


@form
def prod(
    x: Operand,
    /,
    axis: Axes = None,
    dtype: DTypeLike | None = None,
    *,
    keepdims: bool = False,
    initial: Scalar | None = None,
    where: Operand = True,
) -> Tensor:
    total = _reduce("prod", x if where is True else _masked(x, where, True), axis, keepdims, dtype)
    return total if initial is None else total * _in_type_of(total, initial)


def _extreme(name: str, better: Callable[[Tensor, Tensor], Tensor]) -> Callable[..., Tensor]:
    def extreme(
        x: Operand,
        /,
        axis: Axes = None,
        *,
        keepdims: bool = False,
        initial: Scalar | None = None,
        where: Operand = True,
    ) -> Tensor:
        if type(axis) is Tensor:  # Its integers would pass for axes.
            raise TypeMismatchError(f"{name} reduces one tensor. To compare two, use heddle.{name}imum")
        if initial is None:
            if where is not True:
                raise ArgumentError(f"{name} with a mask needs an initial value")
            return _reduce(name, x, axis, keepdims)
        x = tensor(x)
        if count_over(x, axis) == 0:
            return xp.full_like(_reduce("any", x, axis, keepdims), initial, x.dtype)
        start = _in_type_of(x, initial)
        return better(_reduce(name, x if where is True else _masked(x, where, start), axis, keepdims), start)

    extreme.__name__ = name
    return form_of(getattr(np, name), getattr(np, f"a{name}"))(extreme)


min = amin = _extreme("min", xp.minimum)
max = amax = _extreme("max", xp.maximum)


@form
def ptp(x: Operand, /, axis: Axes = None, *, keepdims: bool = False) -> Tensor:
    """The greatest element over axes, less the least."""
    x = tensor(x)
    return _reduce("max", x, axis, keepdims) - _reduce("min", x, axis, keepdims)


@form
def argmin(x: Operand, /, axis: Axes = None, *, keepdims: bool = False) -> Tensor:
    return _reduce("argmin", x, axis, keepdims)


@form
def argmax(x: Operand, /, axis: Axes = None, *, keepdims: bool = False) -> Tensor:
    return _reduce("argmax", x, axis, keepdims)


@form
def any(x: Operand, /, axis: Axes = None, *, keepdims: bool = False, where: Operand = True) -> Tensor:
    return _reduce("any", x if where is True else _masked(x, where, False), axis, keepdims)


@form
def all(x: Operand, /, axis: Axes = None, *, keepdims: bool = False, where: Operand = True) -> Tensor:
    return _reduce("all", x if where is True else _masked(x, where, True), axis, keepdims)


@form
def count_nonzero(x: Operand, /, axis: Axes = None, *, keepdims: bool = False) -> Tensor:
    return xp.count_nonzero(tensor(x), axis, keepdims=keepdims)


def _averaged_as(x: Operand, dtype: DTypeLike | None) -> Tensor:
    if dtype is None:
        return inexact(tensor(x))
    if dtype_of(dtype).kind in "biu":
        raise HostOnlyError
    return tensor(x).astype(dtype, copy=False)


def _masked_mean(x: Tensor, where: Operand, axis: Axes, keepdims: bool, ddof: float = 0) -> Tensor:
    """In float32 at least, since the total or the count may be too much for float16."""
    wide = xp.result_type(x, xp.float32)
    total = _reduce("sum", _masked(x, where, False), axis, keepdims, wide)
    count = xp.count_nonzero(_mask(where, x), axis, keepdims=keepdims)
    return total / xp.maximum(count - ddof, 0).astype(wide)


@form
def mean(
    x: Operand,
    /,
    axis: Axes = None,
    dtype: DTypeLike | None = None,
    *,
    keepdims: bool = False,
    where: Operand = True,
) -> Tensor:
    if where is True:
        return _reduce("mean", x if dtype is None else _averaged_as(x, dtype), axis, keepdims)
    x = _averaged_as(x, dtype)
    return _masked_mean(x, where, axis, keepdims).astype(x.dtype, copy=False)


def _spread(name: str) -> Callable[..., Tensor]:
    def spread(
        x: Operand,
        /,
        axis: Axes = None,
        dtype: DTypeLike | None = None,
        *,
        ddof: float = 0,
        correction: float = 0,
        keepdims: bool = False,
        where: Operand = True,
    ) -> Tensor:
        if ddof and correction:
            raise ArgumentError("ddof and correction are two names for one thing: give one")
        if where is True:
            given = x if dtype is None else _averaged_as(x, dtype)
            return _reduce(name, given, axis, keepdims, None, ddof or correction)
        x = _averaged_as(x, dtype)
        squares = xp.square(xp.abs(x - _masked_mean(x, where, axis, True)))
        variance = _masked_mean(squares, where, axis, keepdims, ddof or correction)
        return (xp.sqrt(variance) if name == "std" else variance).astype(xp.abs(x).dtype, copy=False)

    spread.__name__ = name
    return form(spread)


var = _spread("var")
std = _spread("std")


def _cumulative(standard: Callable[..., Tensor]) -> Callable[..., Tensor]:
    def run(
        x: Operand,
        /,
        axis: int | None = None,
        *,
        dtype: DTypeLike | None = None,
        include_initial: bool = False,
    ) -> Tensor:
        return standard(tensor(x), axis, dtype=dtype, include_initial=include_initial)

    run.__name__ = standard.__name__
    return form(run)


cumulative_sum = _cumulative(xp.cumulative_sum)
cumulative_prod = _cumulative(xp.cumulative_prod)


@form
def cumsum(x: Operand, /, axis: int | None = None, dtype: DTypeLike | None = None) -> Tensor:
    """Running totals along an axis, or with None, of the flattened tensor."""
    x, axis = along(x, axis)
    return xp.cumulative_sum(x, axis=axis, dtype=dtype)


@form
def cumprod(x: Operand, /, axis: int | None = None, dtype: DTypeLike | None = None) -> Tensor:
    """Running products along an axis, or with None, of the flattened tensor."""
    x, axis = along(x, axis)
    return xp.cumulative_prod(x, axis=axis, dtype=dtype)
