"""The functions that write into their first argument. NumPy itself writes into an array."""

from __future__ import annotations

from heddle import _core
from heddle._errors import ArgumentError
from heddle._everyday import standard as xp
from heddle._everyday.arguments import HostOnlyError, assign, axis_of, flat, indices_of, tensor
from heddle._everyday.forms import form
from heddle._everyday.selecting import flatnonzero, within
from heddle._methods import Casting
from heddle._tensor import Operand, Tensor

__all__ = ["copyto", "fill_diagonal", "place", "put", "put_along_axis", "putmask"]


def _target(given: object) -> Tensor:
    if not _core.is_tensor(given):
        raise HostOnlyError
    return given


def _cycled(values: Operand, count: int, x: Tensor) -> Tensor:
    """Values for `count` elements of `x`. Too few start again from the first."""
    given = flat(values, x)
    if given.size == 0 and count > 0:
        raise HostOnlyError
    if given.size == 1 or given.size >= count:
        return given[:count].astype(x.dtype, copy=False)
    return given[xp.arange(count, device=x.queue) % given.size].astype(x.dtype, copy=False)


def _mask_for(x: Tensor, mask: Operand) -> Tensor:
    return tensor(mask, x).reshape(x.shape)


@form
def copyto(dst: Tensor, src: Operand, casting: Casting = "same_kind", where: Operand = True) -> None:
    """`dst[...] = src`, where a mask holds."""
    x = _target(dst)
    if type(src) in (int, float):
        src = xp.full((), src, xp.result_type(x, src), device=x.queue)  # type: ignore[arg-type]
    assign(x, tensor(src, x), where, casting)


@form
def put(a: Tensor, ind: Operand, v: Operand, mode: str = "raise") -> None:
    """Writes values at these indices of the flattened tensor."""
    x = _target(a)
    places = within(flat(indices_of(ind, x)), x.size, mode)
    values = _cycled(v, places.size, x)
    if x.ndim == 1 or x.flags.c_contiguous:
        flat(x)[places] = values
    else:
        copy = flat(x.copy())
        copy[places] = values
        x[...] = copy.reshape(x.shape)


@form
def putmask(a: Tensor, /, mask: Operand, values: Operand) -> None:
    """Where a mask holds, writes the value at the same place of the flattened values."""
    x = _target(a)
    given = _cycled(values, x.size, x)
    assign(x, given.reshape(x.shape if given.size == x.size else ()), _mask_for(x, mask))


@form
def place(arr: Tensor, mask: Operand, vals: Operand) -> None:
    """Where a mask holds, writes the values one after another. Waits, to count those places."""
    put(arr, flatnonzero(_mask_for(_target(arr), mask)), vals)


@form
def put_along_axis(arr: Tensor, indices: Operand, values: Operand, axis: int | None) -> None:
    """Writes the elements that `take_along_axis` would read."""
    x = _target(arr)
    if axis is None:
        return put(x, indices, values)
    places, axis = tensor(indices, x), axis_of(axis, x.ndim)
    if places.ndim != x.ndim or places.dtype.kind not in "iu":
        raise ArgumentError(f"the indices must be integers with {x.ndim} axes, as the tensor has")
    key = [
        places if k == axis else xp.arange(n, device=x.queue).reshape((n,) + (1,) * (x.ndim - k - 1))
        for k, n in enumerate(x.shape)
    ]
    x[tuple(key)] = values
    return None


@form
def fill_diagonal(a: Tensor, val: Operand, wrap: bool = False) -> None:
    """Writes the elements whose indices are all equal."""
    x = _target(a)
    if wrap or x.ndim < 2 or (x.ndim > 2 and len(set(x.shape)) > 1):
        raise HostOnlyError
    steps = xp.arange(min(x.shape), device=x.queue)
    x[(steps,) * x.ndim] = _cycled(val, len(steps), x)
