"""Gives Tensor the methods that heddle._methods declares. Most are the functions of the same name."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from heddle._everyday import dispatch, ordering, selecting, shapes, writing
from heddle._everyday import standard as xp
from heddle._everyday.arguments import flat
from heddle._everyday.forms import FORMS
from heddle._everyday.host import on_host
from heddle._methods import NumPyMethods
from heddle._tensor import Operand, Tensor


class _Flat:
    """A tensor's elements in row-major order, to iterate over, read and write."""

    def __init__(self, x: Tensor) -> None:
        self._x = x

    def __len__(self) -> int:
        return self._x.size

    def __iter__(self) -> Iterator[Tensor]:
        return iter(flat(self._x))

    def __getitem__(self, key: Any) -> Tensor:
        return flat(self._x)[key].astype(self._x.dtype)

    def __setitem__(self, key: Any, values: Operand) -> None:
        queue = self._x.queue
        if isinstance(key, slice):
            key = xp.arange(*key.indices(len(self)), device=queue)
        elif not isinstance(key, int | np.integer):
            key = xp.arange(len(self), device=queue)[key]
        writing.put(self._x, key, values)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Any:
        return flat(self._x).__array__(dtype, copy)


def _real(x: Tensor) -> Tensor:
    return xp.real(x) if x.dtype.kind == "c" else x


def _imag(x: Tensor) -> Tensor:
    return (
        xp.imag(x) if x.dtype.kind == "c" else xp.broadcast_to(xp.zeros((), x.dtype, device=x.queue), x.shape)
    )


def _writable(part: Callable[[Tensor], Any], doc: str) -> property:
    def write(x: Tensor, values: Operand) -> None:
        part(x)[...] = values

    return property(part, write, doc=doc)


class _Own:
    """The methods that differ from their functions, or have none."""

    __array_function__ = dispatch.call_function
    __array_ufunc__ = dispatch.call_ufunc

    real = _writable(_real, "The real parts, as a view.")
    imag = _writable(_imag, "The imaginary parts, as a view. Those of real numbers can't be written.")
    flat = _writable(_Flat, "The elements in row-major order, to iterate over, read and write.")

    def transpose(self: Any, *axes: Any) -> Tensor:
        """A view with the axes in this order, or else reversed. They may be given one by one."""
        return shapes.transpose(self, axes[0] if len(axes) == 1 else axes or None)

    def flatten(self: Any, order: str = "C") -> Tensor:
        """A copy as a vector."""
        return shapes.ravel(self, order).astype(self.dtype)

    def fill(self: Any, value: Operand) -> None:
        """Sets every element."""
        self[...] = value

    def conj(self: Any) -> Any:
        """The complex conjugates. A real tensor is returned as it is."""
        return xp.conj(self) if self.dtype.kind == "c" else self

    conjugate = conj

    def sort(self: Any, axis: int = -1, *more: Any, **options: Any) -> None:
        """Sorts along an axis, in place."""
        self[...] = ordering.sort(self, axis, *more, **options)

    def partition(self: Any, kth: Any, axis: int = -1, *more: Any, **options: Any) -> None:
        """Puts the `kth` elements along an axis in their sorted places, in place."""
        self[...] = ordering.partition(self, kth, axis, *more, **options)

    def compress(self: Any, condition: Operand, *more: Any, **options: Any) -> Tensor:
        """See heddle.compress."""
        return selecting.compress(condition, self, *more, **options)

    def view(self: Any, dtype: DTypeLike | None = None) -> Any:
        """A view of all elements. As another type, it is a copy of their bits that can't be written."""
        return self[...] if dtype is None or self.dtype == dtype else on_host(np.ndarray.view, self, dtype)


def _on_host(name: str) -> Callable[..., Any]:
    def method(x: Tensor, *arguments: Any, **options: Any) -> Any:
        return on_host(getattr(np.ndarray, name), x, *arguments, **options)

    method.__name__, method.__doc__ = name, "NumPy's method, on a downloaded copy."
    return method


def install() -> None:
    for name in NumPyMethods.__annotations__:
        method = vars(_Own).get(name) or FORMS.get(getattr(np, name, None)) or _on_host(name)
        setattr(NumPyMethods, name, method)
