"""Products of vectors and matrices."""

from __future__ import annotations

import functools
import operator
from collections.abc import Sequence
from typing import Any

import numpy as np

from heddle import _core
from heddle._errors import ArgumentError
from heddle._everyday import standard as xp
from heddle._everyday.arguments import HostOnlyError, flat, tensors
from heddle._everyday.forms import form, form_of
from heddle._tensor import Operand, Tensor

__all__ = ["cross", "dot", "inner", "kron", "matmul", "outer", "tensordot", "vdot", "vecdot"]


@form_of(np.matmul, np.linalg.matmul)
def matmul(x1: Operand, x2: Operand, /) -> Tensor:
    return _core.matmul(x1, x2) if type(x1) is type(x2) is Tensor else _core.matmul(*tensors(x1, x2))


@form_of(np.tensordot, np.linalg.tensordot)
def tensordot(x1: Operand, x2: Operand, /, axes: Any = 2) -> Tensor:
    x1, x2 = tensors(x1, x2)
    return xp.tensordot(x1, x2, axes)


@form_of(np.vecdot, np.linalg.vecdot)
def vecdot(x1: Operand, x2: Operand, /, *, axis: int = -1) -> Tensor:
    return xp.vecdot(*tensors(x1, x2), axis=axis)


@form
def dot(a: Operand, b: Operand) -> Tensor:
    """The sum of products over the last axis of `a` and the last but one of `b`. A number just multiplies."""
    a, b = tensors(a, b)
    if a.ndim == 0 or (rank := b.ndim) == 0:
        return a * b
    return _core.matmul(a, b) if rank <= 2 else tensordot(a, b, (-1, -2))


@form
def vdot(a: Operand, b: Operand, /) -> Tensor:
    """The sum of the products of the flattened tensors' elements, with those of `a` conjugated."""
    return _core.matmul(flat(a, b).conj(), flat(b, a))


@form
def inner(a: Operand, b: Operand, /) -> Tensor:
    """The sum of products over the last axes."""
    a, b = tensors(a, b)
    return dot(a, b.mT if b.ndim > 1 and a.ndim > 0 else b)


@form_of(np.outer, np.linalg.outer)
def outer(a: Operand, b: Operand, /) -> Tensor:
    """The product of each element of `a` with each of `b`, as a matrix."""
    return flat(a, b)[:, None] * flat(b, a)


@form
def kron(a: Operand, b: Operand) -> Tensor:
    """The Kronecker product: a block of `b` for each element of `a`, times that element."""
    a, b = tensors(a, b)
    rank = max(a.ndim, b.ndim)
    blocks, block = ((1,) * (rank - x.ndim) + x.shape for x in (a, b))
    product = a.reshape([k for n in blocks for k in (n, 1)]) * b.reshape([k for n in block for k in (1, n)])
    return product.reshape([m * n for m, n in zip(blocks, block, strict=True)])


@form_of(np.cross, np.linalg.cross)
def cross(a: Operand, b: Operand, /, *, axis: int | None = None) -> Tensor:
    """The cross products of the vectors along an axis, by default the last."""
    axis = -1 if axis is None else axis
    u, v = (xp.moveaxis(each, axis, -1) for each in tensors(a, b))
    if u.shape[-1] != 3 or v.shape[-1] != 3:
        raise HostOnlyError
    parts = [u[..., j] * v[..., k] - u[..., k] * v[..., j] for j, k in ((1, 2), (2, 0), (0, 1))]
    return xp.stack(parts, axis)


@form_of(np.linalg.matrix_power)
def matrix_power(a: Operand, n: int) -> Tensor:
    """Square matrices to a whole power, by repeated squaring. NumPy inverts them for a negative one."""
    (square,) = tensors(a)
    if operator.index(n) < 0 or square.ndim < 2 or square.shape[-1] != square.shape[-2]:
        raise HostOnlyError
    if n == 0:
        unit = xp.eye(square.shape[-1], dtype=square.dtype, device=square.queue)
        return xp.broadcast_to(unit, square.shape).copy()
    result = square
    for bit in f"{n:b}"[1:]:
        result = result @ result @ square if bit == "1" else result @ result
    return result


@form_of(np.linalg.multi_dot)
def multi_dot(arrays: Sequence[Operand]) -> Tensor:
    """The product of several matrices, in the grouping that takes the fewest multiplications."""
    factors = tensors(*arrays)
    if (
        len(factors) < 2
        or any(x.ndim != 2 for x in factors[1:-1])
        or {factors[0].ndim, factors[-1].ndim} - {1, 2}
    ):
        raise ArgumentError(
            "multi_dot takes two or more matrices, of which the first and last may be vectors"
        )
    sides = [factors[0].shape[0] if factors[0].ndim == 2 else 1, *(x.shape[-1] for x in factors[:-1])]
    sides.append(factors[-1].shape[1] if factors[-1].ndim == 2 else 1)

    @functools.cache
    def best(start: int, stop: int) -> tuple[int, int]:
        """The cost of a run of factors, and where to cut it."""
        costs = [
            (best(start, cut)[0] + best(cut, stop)[0] + sides[start] * sides[cut] * sides[stop], cut)
            for cut in range(start + 1, stop)
        ]
        return min(costs, default=(0, start))

    def product(run: list[Tensor], start: int) -> Tensor:
        cut = best(start, start + len(run))[1]
        return (
            run[0] if len(run) == 1 else product(run[: cut - start], start) @ product(run[cut - start :], cut)
        )

    return product(factors, 0)
