"""Weighted means, covariances and histograms."""

from __future__ import annotations

from typing import Any

import numpy as np

from heddle import _core
from heddle._errors import ArgumentError, TypeMismatchError, as_our_own
from heddle._everyday import standard as xp
from heddle._everyday.arguments import (
    Axes,
    HostOnlyError,
    axes_of,
    count_over,
    flat,
    indices_of,
    tensor,
    tensors,
)
from heddle._everyday.forms import form
from heddle._everyday.selecting import diagonal
from heddle._everyday.shapes import atleast_2d
from heddle._tensor import Operand, Tensor

__all__ = ["average", "bincount", "corrcoef", "cov", "histogram", "histogram2d"]


@form
def average(
    x: Operand,
    /,
    axis: Axes = None,
    weights: Operand | None = None,
    returned: bool = False,
    *,
    keepdims: bool = False,
) -> Any:
    """The weighted mean over axes, and if `returned`, the sum of the weights."""
    x = tensor(x, weights)
    if weights is None:
        mean = xp.mean(x, axis, keepdims=keepdims)
        return (mean, xp.full_like(mean, count_over(x, axis))) if returned else mean
    weights = tensor(weights, x)
    if weights.shape != x.shape:
        axes = axes_of(axis, x.ndim)
        if axis is None or weights.shape != tuple(x.shape[k] for k in axes):
            raise TypeMismatchError(
                f"weights of shape {weights.shape} fit neither {x.shape} nor its axes {axis}"
            )
        weights = xp.permute_dims(weights, np.argsort(axes).tolist())
        weights = weights.reshape([n if k in axes else 1 for k, n in enumerate(x.shape)])
    weights = weights.astype(xp.result_type(x, weights, *[xp.float64] * (x.dtype.kind in "biu")), copy=False)
    total = xp.sum(weights, axis, keepdims=keepdims)
    mean = xp.sum(x * weights, axis, keepdims=keepdims) / total
    return (mean, xp.broadcast_to(total, mean.shape).copy()) if returned else mean


@form
def cov(
    m: Operand, y: Operand | None = None, rowvar: bool = True, bias: bool = False, ddof: int | None = None
) -> Tensor:
    """The covariances of variables: the rows of `m` and `y`, or without `rowvar` their columns."""
    given = tensors(m) if y is None else tensors(m, y)
    if any(each.ndim > 2 for each in given):
        raise ArgumentError("cov takes vectors and matrices")
    rows = [atleast_2d(each if rowvar else each.T) for each in given]
    x = rows[0] if y is None else xp.concat(rows)
    x = x.astype(xp.result_type(x, xp.float64), copy=False)
    centred = x - xp.mean(x, 1, keepdims=True)
    freedom = x.shape[1] - (int(not bias) if ddof is None else ddof)
    return xp.squeeze(centred @ centred.conj().T / max(freedom, 0))


@form
def corrcoef(x: Operand, y: Operand | None = None, rowvar: bool = True) -> Tensor:
    """The correlation coefficients of the variables that `cov` takes."""
    covariances = cov(x, y, rowvar)
    if covariances.ndim == 0:
        return covariances / covariances
    spreads = xp.sqrt(diagonal(covariances).real)
    result = covariances / spreads[:, None] / spreads
    return result if result.dtype.kind == "c" else xp.clip(result, -1, 1)


@form
def bincount(x: Operand, /, weights: Operand | None = None, minlength: int = 0) -> Tensor:
    """How often each integer from zero up occurs, or the sum of its weights. Waits for the greatest."""
    x = indices_of(x, weights)
    return _core.bincount(x, None if weights is None else tensor(weights, x), minlength)


def _edges(x: Tensor, bins: Any, span: Any) -> Tensor:
    """Without a `span`, a count of bins waits for the extremes."""
    if isinstance(bins, str):
        raise HostOnlyError
    if np.ndim(bins) > 0:
        if not _core.is_tensor(bins):
            with as_our_own():
                np.histogram_bin_edges([], bins)  # It refuses edges that fall.
        return tensor(bins, x)
    extremes = np.empty(0, x.dtype)
    if span is None and x.size > 0:
        extremes = np.asarray(xp.stack((xp.min(x), xp.max(x))))
    with as_our_own():
        edges = np.histogram_bin_edges(extremes, int(bins) if _core.is_tensor(bins) else bins, span)
    if span is None or edges.dtype != xp.float64:
        return tensor(edges, x)
    return xp.linspace(
        edges[0], edges[-1], len(edges), device=x.queue
    )  # A graph can hold this, but no upload.


def _span(given: Any) -> Any:
    return given if given is None else tuple(each.item() if _core.is_tensor(each) else each for each in given)


@form
def histogram(
    x: Operand,
    /,
    bins: Any = 10,
    range: Any = None,
    density: bool | None = None,
    weights: Operand | None = None,
) -> tuple[Tensor, Tensor]:
    """The count of elements in each bin, or the sum of their weights, and the bins' edges."""
    x = tensor(x, (bins, weights))
    weights = None if weights is None else tensor(weights, x)
    if weights is not None and weights.shape != x.shape:
        raise ArgumentError(f"weights of shape {weights.shape} don't fit elements of shape {x.shape}")
    if x.dtype.kind == "b":
        x = x.astype(xp.uint8)
    edges = _edges(x, bins, _span(range))
    counts = _core.histogram(flat(x), edges, None if weights is None else flat(weights), np.ndim(bins) == 0)
    if weights is not None and weights.dtype.kind != "b":
        counts = counts.astype(weights.dtype, copy=False)
    if density:
        counts = counts / (edges[1:] - edges[:-1]).astype(xp.float64) / xp.sum(counts)
    return counts, edges


@form
def histogram2d(
    x: Operand,
    y: Operand,
    bins: Any = 10,
    range: Any = None,
    density: bool | None = None,
    weights: Operand | None = None,
) -> tuple[Tensor, Tensor, Tensor]:
    """As `histogram`, for points in a plane: the counts as floats, and the edges along each axis."""
    points = tensors(x, y)
    if points[0].ndim != 1 or points[0].shape != points[1].shape:
        raise ArgumentError("the coordinates are two vectors of one length")
    is_pair = (isinstance(bins, list | tuple) or np.ndim(bins) > 0) and len(bins) == 2
    choices = zip(
        points, bins if is_pair else (bins, bins), (None, None) if range is None else range, strict=True
    )
    # Unlike histogram's, edges over a given span are float64 whatever the points are.
    edges = [
        _edges(each if span is None else each.astype(xp.float64), count, _span(span))
        for each, count, span in choices
    ]
    # An outer bin at each end takes what lies beyond the edges. The last edge belongs to the bin before it.
    places = [
        xp.searchsorted(ends, each, side="right") - (each == ends[-1]).astype(xp.int64)
        for each, ends in zip(points, edges, strict=True)
    ]
    padded = xp.zeros([len(ends) + 1 for ends in edges], device=points[0].queue)
    _core.add_at(padded, tuple(places), 1 if weights is None else weights)
    counts = padded[1:-1, 1:-1].copy()
    if density:
        heights, widths = (ends[1:] - ends[:-1] for ends in edges)
        counts = counts / heights[:, None] / widths / xp.sum(counts)
    return counts, edges[0], edges[1]
