"""The functions of heddle.random, which keeps their helpers out of sight."""

from __future__ import annotations

import operator

from numpy.typing import DTypeLike

from heddle import _core
from heddle._errors import RangeError, TypeMismatchError, as_our_own
from heddle._runtime import DeviceLike, queue_of
from heddle._tensor import Tensor
from heddle._types import Scalar, Shape, code_of, dtype_of, enumerators, float64, int64, plain

_DISTRIBUTIONS = enumerators("DISTRIBUTION")


def _draw(
    distribution: str,
    shape: Shape,
    a: Scalar,
    b: Scalar,
    seed: int | None,
    dtype: DTypeLike,
    device: DeviceLike | None,
) -> Tensor:
    with as_our_own():
        seed = None if seed is None else operator.index(seed)
    if seed is not None and not 0 <= seed < 2**64:
        raise RangeError(f"a seed is in [0, 2**64), but this is {seed}")
    number = _DISTRIBUTIONS[distribution]
    return _core.random(queue_of(device)._handle, shape, number, plain(a), plain(b), seed, code_of(dtype))


def uniform(
    shape: Shape,
    *,
    low: Scalar = 0.0,
    high: Scalar = 1.0,
    seed: int | None = None,
    dtype: DTypeLike = float64,
    device: DeviceLike | None = None,
) -> Tensor:
    """Floats in [low, high)."""
    if dtype_of(dtype).kind != "f":
        raise TypeMismatchError(f"uniform gives floats, not {dtype_of(dtype)}. See heddle.random.integers")
    return _draw("uniform", shape, low, high, seed, dtype, device)


def integers(
    shape: Shape,
    *,
    low: int = 0,
    high: int,
    seed: int | None = None,
    dtype: DTypeLike = int64,
    device: DeviceLike | None = None,
) -> Tensor:
    """Integers in [low, high)."""
    if dtype_of(dtype).kind not in "iu":
        raise TypeMismatchError(f"integers doesn't give {dtype_of(dtype)}. See heddle.random.uniform")
    # No integer type holds the end of uint64's range, and a float does exactly.
    return _draw("uniform", shape, low, float(high) if high == 2**64 else high, seed, dtype, device)


def normal(
    shape: Shape,
    *,
    mean: Scalar = 0.0,
    std: Scalar = 1.0,
    seed: int | None = None,
    dtype: DTypeLike = float64,
    device: DeviceLike | None = None,
) -> Tensor:
    """Floats from a normal distribution."""
    return _draw("normal", shape, mean, std, seed, dtype, device)
