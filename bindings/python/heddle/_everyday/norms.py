"""Norms of vectors and matrices."""

from __future__ import annotations

import numpy as np

from heddle._errors import ArgumentError
from heddle._everyday import standard as xp
from heddle._everyday.arguments import Axes, HostOnlyError, axes_of, inexact, tensor
from heddle._everyday.forms import form_of
from heddle._everyday.reductions import max as greatest
from heddle._tensor import Operand, Tensor


@form_of(np.linalg.vector_norm)
def vector_norm(x: Operand, /, *, axis: Axes = None, keepdims: bool = False, ord: float = 2) -> Tensor:
    """The norm of the elements over axes."""
    if isinstance(ord, str):
        raise ArgumentError(f"a vector has no norm {ord!r}")
    x = inexact(tensor(x))
    if ord == 2:
        squares = xp.square(x.real) + xp.square(x.imag) if x.dtype.kind == "c" else xp.square(x)
        return xp.sqrt(xp.sum(squares, axis, keepdims=keepdims))
    sizes = xp.abs(x)
    if ord == xp.inf:
        return greatest(sizes, axis, keepdims=keepdims, initial=None if x.size else 0)
    if ord == -xp.inf:
        return xp.min(sizes, axis, keepdims=keepdims)
    if ord in (0, 1):
        return xp.sum(sizes if ord else sizes != 0, axis, dtype=sizes.dtype, keepdims=keepdims)
    return xp.sum(sizes ** float(ord), axis, keepdims=keepdims) ** (1 / float(ord))


@form_of(np.linalg.norm)
def norm(x: Operand, ord: float | str | None = None, axis: Axes = None, keepdims: bool = False) -> Tensor:
    """The norm of vectors along one axis, or of matrices along two. NumPy finds those of singular values."""
    x = tensor(x)
    axes = axes_of(axis, x.ndim)
    if (ord is None and (axis is None or len(axes) <= 2)) or (ord in ("fro", "f") and len(axes) == 2):
        return vector_norm(x, axis=axis, keepdims=keepdims)
    if len(axes) == 1:
        return vector_norm(x, axis=axes, keepdims=keepdims, ord=ord)
    if len(axes) != 2 or ord not in (1, -1, xp.inf, -xp.inf) or x.size == 0:
        raise HostOnlyError
    sums = vector_norm(x, axis=axes[0 if ord in (1, -1) else 1], keepdims=True, ord=1)
    return (xp.max if ord in (1, xp.inf) else xp.min)(sums, axes, keepdims=keepdims)


@form_of(np.linalg.matrix_norm)
def matrix_norm(x: Operand, /, *, keepdims: bool = False, ord: float | str = "fro") -> Tensor:
    """The `norm` of the matrices in the last two axes."""
    return norm(x, ord, (-2, -1), keepdims)
