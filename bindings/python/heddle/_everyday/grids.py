"""Evenly spaced values, grids of coordinates, and matrices with a pattern."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from heddle._errors import ArgumentError
from heddle._everyday import standard as xp
from heddle._everyday.arguments import NUMBERS, HostOnlyError, flat, indices_of, inexact, laid_out, tensors
from heddle._everyday.forms import form
from heddle._runtime import DeviceLike
from heddle._tensor import Operand, Tensor
from heddle._types import choice, dtype_of

__all__ = [
    "arange", "eye", "fromfunction", "identity", "indices", "ix_", "linspace", "logspace", "meshgrid",
    "mgrid", "ogrid", "tri",
]  # fmt: skip

_REALS = (int, float, np.integer, np.floating)


arange = form(xp.arange)


@form
def linspace(
    start: Operand,
    stop: Operand,
    num: int = 50,
    endpoint: bool = True,
    retstep: bool = False,
    dtype: DTypeLike | None = None,
    axis: int = 0,
    *,
    device: DeviceLike | None = None,
) -> Any:
    steps = num - 1 if endpoint else num
    if isinstance(start, NUMBERS) and isinstance(stop, NUMBERS):
        ends: Any = (start, stop)
        if dtype is None and (isinstance(start, np.inexact) or isinstance(stop, np.inexact)):
            dtype = np.result_type(start, stop, 1.0)
        values = xp.linspace(start, stop, num, dtype=dtype, device=device, endpoint=endpoint)
    else:
        if dtype is not None and dtype_of(dtype).kind in "biu":
            raise HostOnlyError
        ends = [inexact(each) for each in xp.broadcast_arrays(*tensors(start, stop))]
        first, last = (xp.asarray(each, device=device) for each in ends)
        counts = xp.arange(num, dtype=xp.result_type(first, last), device=first.queue)
        values = xp.reshape(counts, (num,) + (1,) * first.ndim) * ((last - first) / max(steps, 1)) + first
        if endpoint and num > 1:
            values[-1] = last
        values = xp.asarray(values, dtype)
    values = values if axis == 0 else xp.moveaxis(values, 0, axis)
    return (values, (ends[1] - ends[0]) / steps if steps > 0 else xp.nan) if retstep else values


@form
def logspace(
    start: Operand,
    stop: Operand,
    num: int = 50,
    endpoint: bool = True,
    base: float = 10.0,
    dtype: DTypeLike | None = None,
    *,
    device: DeviceLike | None = None,
) -> Tensor:
    """`base` to the powers that `linspace` gives."""
    if not isinstance(base, _REALS) or (dtype is not None and dtype_of(dtype).kind in "biu"):
        raise HostOnlyError  # A power's last bit decides which integer it becomes.
    return xp.asarray(xp.pow(base, linspace(start, stop, num, endpoint, device=device)), dtype)


@form
def eye(
    N: int,
    M: int | None = None,
    k: int = 0,
    dtype: DTypeLike | None = None,
    order: str = "C",
    *,
    device: DeviceLike | None = None,
) -> Tensor:
    return laid_out(xp.eye(N, M, k=k, dtype=dtype, device=device), order)


@form
def identity(n: int, dtype: DTypeLike | None = None, *, device: DeviceLike | None = None) -> Tensor:
    """The identity matrix."""
    return xp.eye(n, dtype=dtype, device=device)


@form
def tri(
    N: int, M: int | None = None, k: int = 0, dtype: DTypeLike = float, *, device: DeviceLike | None = None
) -> Tensor:
    """Ones on and below the diagonal that is `k` above the main one, and zeros elsewhere."""
    rows, columns = (xp.arange(n, device=device) for n in (N, N if M is None else M))
    return (rows[:, None] + k >= columns).astype(dtype)


def _sparse(vectors: Sequence[Tensor]) -> tuple[Tensor, ...]:
    """Each vector along an axis of its own."""
    rank = len(vectors)
    return tuple(
        x.reshape((1,) * axis + (x.size,) + (1,) * (rank - axis - 1)) for axis, x in enumerate(vectors)
    )


def _dense(vectors: Sequence[Tensor]) -> Tensor:
    return xp.stack(xp.broadcast_arrays(*_sparse(vectors)))


@form
def meshgrid(*arrays: Operand, indexing: Any = "xy", sparse: bool = False, copy: bool = True) -> Any:
    vectors = [flat(each, arrays) for each in arrays]
    if copy and not sparse:
        return xp.meshgrid(*vectors, indexing=indexing)
    grids: Sequence[Tensor] = _sparse(vectors)
    if choice("indexing", indexing, {"xy": True, "ij": False}) and len(grids) > 1:
        grids = [xp.moveaxis(each, 0, 1) for each in grids]
    return tuple(each.copy() if copy else each for each in (grids if sparse else xp.broadcast_arrays(*grids)))


@form
def ix_(*vectors: Operand) -> tuple[Tensor, ...]:
    """A subscript that picks every combination of these indices, or of the true places of these masks."""
    given = tensors(*vectors)
    if any(each.ndim != 1 for each in given):
        raise ArgumentError("ix_ takes vectors")
    return _sparse([xp.nonzero(x)[0] if x.dtype.kind == "b" else indices_of(x, None) for x in given])


@form
def indices(
    dimensions: Sequence[int],
    dtype: DTypeLike = int,
    sparse: bool = False,
    *,
    device: DeviceLike | None = None,
) -> Any:
    """For each axis of a shape, every element's index along it."""
    if len(dimensions) == 0:
        raise HostOnlyError
    return (_sparse if sparse else _dense)([xp.arange(n, dtype=dtype, device=device) for n in dimensions])


@form
def fromfunction(
    function: Callable[..., Any], shape: Sequence[int], *, dtype: DTypeLike = float, **options: Any
) -> Any:
    """The function of the tensors that `indices` gives. It gets the other options too, but for `device`."""
    return function(*indices(shape, dtype, device=options.pop("device", None)), **options)


def values_of(steps: slice, device: DeviceLike | None = None) -> Tensor:
    """A slice as `arange`, or if its step is imaginary, as so many values of `linspace`."""
    start = 0 if steps.start is None else steps.start
    if isinstance(steps.step, complex):
        return xp.linspace(start, steps.stop, int(abs(steps.step)), device=device)
    return xp.arange(start, steps.stop, 1 if steps.step is None else steps.step, device=device)


class _Grid:
    def __init__(self, arrange: Callable[[Sequence[Tensor]], Any]) -> None:
        self._arrange = arrange

    def __getitem__(self, key: slice | tuple[slice, ...]) -> Any:
        if isinstance(key, slice):
            return values_of(key)
        vectors = [values_of(each) for each in key]
        return self._arrange([each.astype(xp.result_type(*vectors), copy=False) for each in vectors])


mgrid = _Grid(_dense)
ogrid = _Grid(_sparse)
