"""Reductions that leave NaNs out."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from numpy.typing import DTypeLike

from heddle._errors import ArgumentError
from heddle._everyday import reductions
from heddle._everyday import standard as xp
from heddle._everyday.arguments import Axes, tensor
from heddle._everyday.forms import form
from heddle._tensor import Operand, Tensor

__all__ = [
    "nanargmax", "nanargmin", "nancumprod", "nancumsum", "nanmax", "nanmean", "nanmin", "nanprod", "nanstd",
    "nansum", "nanvar",
]  # fmt: skip


def _filled(x: Tensor, value: float) -> Tensor:
    return x if x.dtype.kind in "biu" else xp.where(xp.isnan(x), value, x)


def _named(function: Callable[..., Tensor], plain: Callable[..., Tensor]) -> Callable[..., Tensor]:
    function.__name__ = f"nan{plain.__name__}"
    function.__doc__ = f"`{plain.__name__}` of the elements that aren't NaN."
    return form(function)


def _leaving_out(plain: Callable[..., Tensor]) -> Callable[..., Tensor]:
    def reduce(
        x: Operand,
        /,
        axis: Axes = None,
        dtype: DTypeLike | None = None,
        *,
        where: Operand = True,
        **more: Any,
    ) -> Tensor:
        x = tensor(x)
        return plain(x, axis, dtype, where=~xp.isnan(x) if where is True else ~xp.isnan(x) & where, **more)

    return _named(reduce, plain)


def _running(plain: Callable[..., Tensor], neutral: float) -> Callable[..., Tensor]:
    def run(x: Operand, /, axis: int | None = None, dtype: DTypeLike | None = None) -> Tensor:
        return plain(_filled(tensor(x), neutral), axis, dtype)

    return _named(run, plain)


def _extreme(plain: Callable[..., Tensor], worst: float) -> Callable[..., Tensor]:
    def reduce(x: Operand, /, axis: Axes = None, *, keepdims: bool = False) -> Tensor:
        x = tensor(x)
        best = plain(_filled(x, worst), axis, keepdims=keepdims)
        if x.dtype.kind in "biu":
            return best
        return xp.where(xp.all(xp.isnan(x), axis, keepdims=keepdims), xp.nan, best)

    return _named(reduce, plain)


def _position(plain: Callable[..., Tensor], worst: float) -> Callable[..., Tensor]:
    def reduce(x: Operand, /, axis: Axes = None, *, keepdims: bool = False) -> Tensor:
        x = tensor(x)
        if xp.any(xp.all(xp.isnan(x), axis)):  # It waits, since no position could stand for "none".
            raise ArgumentError(f"nan{plain.__name__} found a slice that holds only NaNs")
        return plain(_filled(x, worst), axis, keepdims=keepdims)

    return _named(reduce, plain)


nansum = _leaving_out(reductions.sum)
nanprod = _leaving_out(reductions.prod)
nanmean = _leaving_out(reductions.mean)
nanvar = _leaving_out(reductions.var)
nanstd = _leaving_out(reductions.std)
nancumsum = _running(reductions.cumsum, 0)
nancumprod = _running(reductions.cumprod, 1)
nanmin = _extreme(reductions.min, xp.inf)
nanmax = _extreme(reductions.max, -xp.inf)
nanargmin = _position(reductions.argmin, xp.inf)
nanargmax = _position(reductions.argmax, -xp.inf)
