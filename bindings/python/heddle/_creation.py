"""New tensors, and .npy files. The default types are bool, int64 and float64."""

from __future__ import annotations

import operator
import os

from numpy.typing import DTypeLike

from heddle import _core
from heddle._errors import TypeMismatchError, as_our_own
from heddle._runtime import DeviceLike, queue_from, queue_of
from heddle._tensor import Tensor
from heddle._types import DTYPES, Scalar, Shape, code_of, complex128, dtype_of, float64, plain

__all__ = [
    "arange", "empty", "empty_like", "eye", "full", "full_like", "linspace", "load", "ones", "ones_like",
    "save", "zeros", "zeros_like",
]  # fmt: skip


def empty(shape: Shape, dtype: DTypeLike | None = None, *, device: DeviceLike | None = None) -> Tensor:
    """Uninitialised elements."""
    return _core.empty(queue_of(device)._handle, shape, code_of(dtype))


def full(
    shape: Shape, fill_value: Scalar, dtype: DTypeLike | None = None, *, device: DeviceLike | None = None
) -> Tensor:
    """Every element is `fill_value`, which also gives the default type."""
    if dtype is None:
        dtype = getattr(fill_value, "dtype", None)
    value = plain(fill_value, as_float=dtype is not None and dtype_of(dtype).kind in "fc")
    return _core.full(queue_of(device)._handle, shape, value, code_of(dtype))


def zeros(shape: Shape, dtype: DTypeLike | None = None, *, device: DeviceLike | None = None) -> Tensor:
    """Every element is zero."""
    return full(shape, False, float64 if dtype is None else dtype, device=device)


def ones(shape: Shape, dtype: DTypeLike | None = None, *, device: DeviceLike | None = None) -> Tensor:
    """Every element is one."""
    return full(shape, True, float64 if dtype is None else dtype, device=device)


def _like(
    x: Tensor, dtype: DTypeLike | None, device: DeviceLike | None
) -> tuple[Shape, DTypeLike, DeviceLike]:
    code, shape, _ = _core.info(x)
    return (
        shape,
        DTYPES[code] if dtype is None else dtype,
        queue_from(_core.queue_of(x)) if device is None else device,
    )


def empty_like(x: Tensor, /, dtype: DTypeLike | None = None, *, device: DeviceLike | None = None) -> Tensor:
    """Uninitialised elements, with the shape of `x`, and by default its type and queue."""
    shape, dtype, device = _like(x, dtype, device)
    return empty(shape, dtype, device=device)


def full_like(
    x: Tensor, /, fill_value: Scalar, dtype: DTypeLike | None = None, *, device: DeviceLike | None = None
) -> Tensor:
    """Every element is `fill_value`, with the shape of `x`, and by default its type and queue."""
    shape, dtype, device = _like(x, dtype, device)
    return full(shape, fill_value, dtype, device=device)


def zeros_like(x: Tensor, /, dtype: DTypeLike | None = None, *, device: DeviceLike | None = None) -> Tensor:
    """Zeros, with the shape of `x`, and by default its type and queue."""
    return full_like(x, False, dtype, device=device)


def ones_like(x: Tensor, /, dtype: DTypeLike | None = None, *, device: DeviceLike | None = None) -> Tensor:
    """Ones, with the shape of `x`, and by default its type and queue."""
    return full_like(x, True, dtype, device=device)


def arange(
    start: Scalar,
    /,
    stop: Scalar | None = None,
    step: Scalar = 1,
    dtype: DTypeLike | None = None,
    *,
    device: DeviceLike | None = None,
) -> Tensor:
    """From `start` up to, but without, `stop`. With one argument, from zero up to that."""
    if stop is None:
        start, stop = 0, start
    return _core.arange(queue_of(device)._handle, plain(start), plain(stop), plain(step), code_of(dtype))


def linspace(
    start: Scalar | Tensor,
    stop: Scalar | Tensor,
    /,
    num: int,
    *,
    dtype: DTypeLike | None = None,
    device: DeviceLike | None = None,
    endpoint: bool = True,
) -> Tensor:
    """`num` evenly spaced values, of which the last is `stop` if `endpoint` is true."""
    queue, first, last = queue_of(device)._handle, plain(start, as_float=True), plain(stop, as_float=True)
    if not isinstance(first, complex) and not isinstance(last, complex):
        return _core.linspace(queue, first, last, num, bool(endpoint), code_of(dtype))
    real = _core.linspace(queue, first.real, last.real, num, bool(endpoint), code_of(float64))
    imaginary = _core.linspace(queue, first.imag, last.imag, num, bool(endpoint), code_of(float64))
    return (real + 1j * imaginary).astype(complex128 if dtype is None else dtype, copy=False)


def eye(
    n_rows: int,
    n_cols: int | None = None,
    /,
    *,
    k: int = 0,
    dtype: DTypeLike | None = None,
    device: DeviceLike | None = None,
) -> Tensor:
    """Ones on the diagonal that is `k` above the main one, and zeros elsewhere."""
    with as_our_own():
        k = max(-(2**62), min(operator.index(k), 2**62))  # Further ones miss every matrix too.
    return _core.eye(
        queue_of(device)._handle, n_rows, n_rows if n_cols is None else n_cols, k, code_of(dtype)
    )


def _encoded(path: str | os.PathLike[str]) -> bytes:
    with as_our_own():
        return os.fsencode(path)


def load(path: str | os.PathLike[str], /, *, device: DeviceLike | None = None) -> Tensor:
    """Reads a .npy file."""
    return _core.load(queue_of(device)._handle, _encoded(path))


def save(path: str | os.PathLike[str], x: Tensor, /) -> None:
    """Writes a .npy file at exactly this path, whole or not at all."""
    if _core.is_tensor(path):
        raise TypeMismatchError("the path comes first, as in NumPy: save(path, x)")
    _core.save(x, _encoded(path))
