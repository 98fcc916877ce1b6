"""Differences, integrals, interpolation and convolution of sampled values."""

from __future__ import annotations

import functools
from typing import Any

import numpy as np

from heddle._errors import ArgumentError, TypeMismatchError
from heddle._everyday import standard as xp
from heddle._everyday.arguments import (
    NUMBERS,
    Axes,
    HostOnlyError,
    axes_of,
    inexact,
    tensor,
    tensors,
)
from heddle._everyday.forms import form
from heddle._everyday.padding import pad
from heddle._everyday.shapes import atleast_1d
from heddle._tensor import Operand, Tensor

__all__ = ["convolve", "correlate", "diff", "gradient", "interp", "trapezoid"]


@form
def diff(
    x: Operand, /, n: int = 1, axis: int = -1, prepend: Operand | None = None, append: Operand | None = None
) -> Tensor:
    x = tensor(x)
    before, after = (each if each is None else tensor(each, x) for each in (prepend, append))
    return xp.diff(x, n, axis, prepend=before, append=after)


def _write_slopes(result: Tensor, f: Tensor, spacing: Any, edge_order: int) -> None:
    """Along the last axis. `spacing` is the distance between samples, or a vector of their places."""
    if f.shape[-1] <= edge_order:
        raise ArgumentError(f"a gradient of order {edge_order} needs more than {f.shape[-1]} samples")
    if np.ndim(spacing) == 0:
        first = last = spacing
        result[..., 1:-1] = (f[..., 2:] - f[..., :-2]) / (2 * spacing)
    else:
        places = inexact(tensor(spacing, f))
        if places.shape != f.shape[-1:]:
            raise ArgumentError(f"places of shape {places.shape} don't fit an axis of {f.shape[-1]}")
        first, last = places[1] - places[0], places[-1] - places[-2]
        before, after = places[1:-1] - places[:-2], places[2:] - places[1:-1]
        left, right = (f[..., 1:-1] - f[..., :-2]) / before, (f[..., 2:] - f[..., 1:-1]) / after
        result[..., 1:-1] = (left * after + right * before) / (before + after)
    for end, inner, step in ((0, 1, first), (-1, -2, -last)):
        slope = (f[..., inner] - f[..., end]) / step
        # A parabola's slope is linear, and `slope` is its value halfway between the two samples.
        result[..., end] = slope if edge_order == 1 else 2 * slope - result[..., inner]


@form
def gradient(f: Operand, /, *spacings: Any, axis: Axes = None, edge_order: int = 1) -> Any:
    """The derivative along each axis, by central differences. A spacing is a step or the places."""
    f = inexact(tensor(f, spacings))
    axes = axes_of(axis, f.ndim)
    if edge_order not in (1, 2):
        raise ArgumentError(f"the order at the edges is 1 or 2, not {edge_order}")
    if not spacings or (len(spacings) == 1 and np.ndim(spacings[0]) == 0):
        spacings = (spacings or (1.0,)) * len(axes)
    if len(spacings) != len(axes):
        raise TypeMismatchError(f"{len(spacings)} spacings don't fit {len(axes)} axes")
    results = []
    for k, spacing in zip(axes, spacings, strict=True):
        result = xp.empty_like(f)
        _write_slopes(xp.moveaxis(result, k, -1), xp.moveaxis(f, k, -1), spacing, edge_order)
        results.append(result)
    return results[0] if len(results) == 1 else tuple(results)


@form
def trapezoid(y: Operand, x: Operand | None = None, dx: Any = 1.0, axis: int = -1) -> Tensor:
    """The integral along an axis by the trapezoidal rule, over samples at `x`, or else `dx` apart."""
    y = tensor(y, x)
    if x is not None:
        x = tensor(x, y)
        x = x if x.ndim == 1 else xp.moveaxis(x, axis, -1)
        dx = x[..., 1:] - x[..., :-1]
    elif np.ndim(dx) > 0:
        raise HostOnlyError
    y = xp.moveaxis(y, axis, -1)
    return xp.sum((y[..., 1:] + y[..., :-1]) * dx / 2.0, -1)


@form
def interp(x: Operand, xp: Operand, fp: Operand, left: Any = None, right: Any = None) -> Tensor:
    """The straight lines through the points (`xp`, `fp`), at `x`. Beyond them it is `left` or `right`."""
    if isinstance(x, NUMBERS) and not isinstance(xp, Tensor) and not isinstance(fp, Tensor):
        raise HostOnlyError
    return _interpolated(tensors(x, xp, fp), left, right)


def _interpolated(given: list[Tensor], left: Any, right: Any) -> Tensor:
    x, places, values = given
    if places.ndim != 1 or places.shape != values.shape or len(places) < 2 or values.dtype.kind == "c":
        raise HostOnlyError
    x, places, values = (each.astype(xp.float64, copy=False) for each in given)
    piece = xp.clip(xp.searchsorted(places, x, side="right") - 1, 0, len(places) - 2)
    slopes = (values[1:] - values[:-1]) / (places[1:] - places[:-1])
    start, height = places[piece], values[piece]
    result = xp.where(x == start, height, slopes[piece] * (x - start) + height)
    result = xp.where(x >= places[-1], values[-1], result)
    if right is not None:
        result = xp.where(x > places[-1], right, result)
    return xp.where(x < places[0], values[0] if left is None else left, result)


def _sliding_sums(long: Tensor, short: Tensor, mode: str, *, leans_left: bool = True) -> Tensor:
    """The convolution, as a fused step for each element of the shorter vector."""
    taps = len(short)
    centred = taps // 2 if leans_left else (taps - 1) // 2
    borders = {"full": (taps - 1, taps - 1), "same": (centred, taps - 1 - centred), "valid": (0, 0)}
    if mode not in borders or taps == 0:
        raise HostOnlyError
    padded = long if mode == "valid" else pad(long, borders[mode])
    # A border's zero times an infinite tap would be NaN.
    inside = None if mode == "valid" else pad(xp.ones_like(long, bool), borders[mode])
    count = len(padded) - taps + 1

    def term(k: int) -> Tensor:
        product = padded[k : k + count] * short[-1 - k]
        return product if inside is None else xp.where(inside[k : k + count], product, False)

    return functools.reduce(xp.add, map(term, range(taps)))


def _vectors(a: Operand, v: Operand) -> list[Tensor]:
    given = [atleast_1d(each) for each in tensors(a, v)]
    if any(each.ndim != 1 for each in given):
        raise ArgumentError("only vectors can be convolved or correlated")
    return given


@form
def convolve(a: Operand, v: Operand, mode: str = "full") -> Tensor:
    """The convolution of two vectors: "full", the "same" length as the longer, or where it is "valid"."""
    long, short = sorted(_vectors(a, v), key=len, reverse=True)
    return _sliding_sums(long, short, mode)


@form
def correlate(a: Operand, v: Operand, mode: str = "valid") -> Tensor:
    """The convolution of `a` with the reversed conjugate of `v`."""
    a, v = _vectors(a, v)
    v = v[::-1].conj()
    return _sliding_sums(a, v, mode) if len(a) >= len(v) else _sliding_sums(v, a, mode, leans_left=False)
