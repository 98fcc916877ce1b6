"""Medians and other quantiles, from a sort."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from heddle._errors import ArgumentError
from heddle._everyday import standard as xp
from heddle._everyday.arguments import Axes, HostOnlyError, axes_of, count_over, flat, inexact, tensor
from heddle._everyday.forms import form
from heddle._tensor import Operand, Tensor

__all__ = ["median", "nanmedian", "nanpercentile", "nanquantile", "percentile", "quantile"]

_PICKING = {"lower": xp.floor, "higher": xp.ceil, "nearest": xp.round}


def _between(low: Tensor, high: Tensor, share: Tensor) -> Tensor:
    """It starts from the nearer end, so that both ends are met exactly."""
    gap = high - low
    return xp.where(share < 0.5, low + gap * share, high - gap * (1 - share))


def _quantiles(
    value: Operand, shares: Any, axis: Axes, keepdims: bool, method: str, skips_nans: bool
) -> Tensor:
    x = tensor(value)
    axes, count = axes_of(axis, x.ndim), count_over(x, axis)
    if count == 0 or x.dtype.kind in "bc" or method not in (*_PICKING, "linear", "midpoint", "mean"):
        raise HostOnlyError
    others = [k for k in range(x.ndim) if k not in axes]
    kept = [x.shape[k] for k in others]
    lanes = xp.sort(xp.permute_dims(x, (*others, *axes)).reshape((*kept, count)))

    # NaNs come last.
    last = xp.maximum(xp.sum(~xp.isnan(lanes), -1, keepdims=True) - 1, 0) if skips_nans else count - 1
    places = flat(shares, x).astype(xp.float64) * last
    places = xp.broadcast_to(places, (*kept, places.shape[-1]))

    def picked(rounded: Callable[[Tensor], Tensor]) -> Tensor:
        return xp.take_along_axis(lanes, rounded(places).astype(xp.int64))

    if method in _PICKING:
        result = picked(_PICKING[method])
    else:
        low, high = inexact(picked(xp.floor)), inexact(picked(xp.ceil))
        dtype = low.dtype if type(shares) is float else xp.result_type(low, np.asarray(shares).dtype)
        if method == "mean":
            result = xp.where(low == high, low, xp.mean(xp.stack((low, high)), 0))
        else:
            share = places - xp.floor(places) if method == "linear" else xp.full_like(places, 0.5)
            result = _between(low, high, share.astype(dtype))
    if not skips_nans and x.dtype.kind not in "iu":
        result = xp.where(xp.isnan(lanes[..., -1:]), xp.nan, result)
    shape = [1 if k in axes else n for k, n in enumerate(x.shape)] if keepdims else kept
    return xp.moveaxis(result, -1, 0).reshape((*np.shape(shares), *shape))[()]


def _median(name: str, doc: str) -> Callable[..., Tensor]:
    def find(x: Operand, /, axis: Axes = None, *, keepdims: bool = False) -> Tensor:
        return _quantiles(x, 0.5, axis, keepdims, "mean", name.startswith("nan"))

    find.__name__, find.__doc__ = name, doc
    return form(find)


def _quantile(name: str, whole: int, doc: str) -> Callable[..., Tensor]:
    def find(
        x: Operand, /, q: Operand, axis: Axes = None, *, method: str = "linear", keepdims: bool = False
    ) -> Tensor:
        shares = q / whole if type(q) is int or type(q) is float else np.asarray(q) / whole
        if not np.all((shares >= 0) & (shares <= 1)):
            raise ArgumentError(f"{name} takes values from 0 to {whole}, not {q}")
        if method == "mean":
            raise HostOnlyError
        return _quantiles(tensor(x, q), shares, axis, keepdims, method, name.startswith("nan"))

    find.__name__, find.__doc__ = name, doc
    return form(find)


median = _median("median", "The middle element over axes, or the mean of the middle two.")
nanmedian = _median("nanmedian", "`median` of the elements that aren't NaN.")
quantile = _quantile("quantile", 1, "The values below which the shares `q` of the elements lie, over axes.")
nanquantile = _quantile("nanquantile", 1, "`quantile` of the elements that aren't NaN.")
percentile = _quantile("percentile", 100, "`quantile`, with shares in hundredths.")
nanpercentile = _quantile("nanpercentile", 100, "`percentile` of the elements that aren't NaN.")
