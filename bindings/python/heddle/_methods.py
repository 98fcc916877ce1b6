"""What a tensor has for NumPy's sake: its rules of order and casting, its flags, and its methods."""

from __future__ import annotations

import itertools
import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Literal, TypeAlias

import numpy as np

from heddle._errors import ArgumentError, TypeMismatchError
from heddle._types import host_type

if TYPE_CHECKING:
    from heddle._core import Tensor

Casting: TypeAlias = Literal["no", "equiv", "safe", "same_kind", "unsafe"]
_Method: TypeAlias = Callable[..., "Tensor"]
_Action: TypeAlias = Callable[..., None]


def unwrapped(dtype: Any) -> Any:
    """The dtype that `heddle.float32` or the like stands for, which is quicker to look up."""
    return getattr(dtype, "__numpy_dtype__", dtype)


def is_column_major(order: str | None, choices: str = "CFAK") -> bool:
    if order is not None and (not isinstance(order, str) or order.upper() not in set(choices)):
        raise ArgumentError(f"the order is one of {', '.join(choices)}, not {order!r}")
    return order in ("F", "f")


def in_order(x: Tensor, order: str) -> Tensor:
    """The tensor if its elements lie as the order asks, and else a copy whose elements do."""
    rows = x.T if is_column_major(order) else x
    return x if order.upper() in "AK" or rows.flags.c_contiguous else x.copy(order)


def require_cast(x: Tensor, dtype: Any, casting: Casting) -> None:
    if x.dtype != dtype and not np.can_cast(host_type(x.dtype), host_type(dtype), casting):
        raise TypeMismatchError(f"{x.dtype} can't become {dtype} under the rule {casting!r}")


@dataclass(frozen=True, kw_only=True)
class Flags:
    """Whether a tensor's elements lie side by side, by rows or by columns, and can be written."""

    c_contiguous: bool
    f_contiguous: bool
    writeable: bool

    @staticmethod
    def of(shape: tuple[int, ...], strides: tuple[int, ...], *, writeable: bool) -> Flags:
        def is_dense(axes: list[tuple[int, int]]) -> bool:
            spans = itertools.accumulate((n for n, _ in axes), operator.mul, initial=1)
            return all(n == 1 or stride == span for (n, stride), span in zip(axes, spans, strict=False))

        axes = list(zip(shape, strides, strict=True))
        by_rows, by_columns = (0 in shape or is_dense(each) for each in (axes[::-1], axes))
        return Flags(c_contiguous=by_rows, f_contiguous=by_columns, writeable=writeable)

    def __getitem__(self, name: str) -> bool:
        return bool(getattr(self, name.lower()))


class NumPyMethods:
    """heddle._everyday.methods supplies these, since they are built on Tensor."""

    __slots__ = ()

    __array_function__: ClassVar[Callable[..., Any]]
    __array_ufunc__: ClassVar[Callable[..., Any]]

    flat: Any
    imag: Tensor
    real: Tensor

    all: ClassVar[_Method]
    any: ClassVar[_Method]
    argmax: ClassVar[_Method]
    argmin: ClassVar[_Method]
    argpartition: ClassVar[_Method]
    argsort: ClassVar[_Method]
    choose: ClassVar[_Method]
    clip: ClassVar[_Method]
    compress: ClassVar[_Method]
    conj: ClassVar[_Method]
    conjugate: ClassVar[_Method]
    cumprod: ClassVar[_Method]
    cumsum: ClassVar[_Method]
    diagonal: ClassVar[_Method]
    dot: ClassVar[_Method]
    flatten: ClassVar[_Method]
    max: ClassVar[_Method]
    mean: ClassVar[_Method]
    min: ClassVar[_Method]
    prod: ClassVar[_Method]
    ravel: ClassVar[_Method]
    repeat: ClassVar[_Method]
    round: ClassVar[_Method]
    searchsorted: ClassVar[_Method]
    squeeze: ClassVar[_Method]
    std: ClassVar[_Method]
    sum: ClassVar[_Method]
    swapaxes: ClassVar[_Method]
    take: ClassVar[_Method]
    trace: ClassVar[_Method]
    transpose: ClassVar[_Method]
    var: ClassVar[_Method]
    view: ClassVar[_Method]
    fill: ClassVar[_Action]
    partition: ClassVar[_Action]
    put: ClassVar[_Action]
    sort: ClassVar[_Action]
    tofile: ClassVar[_Action]
    nonzero: ClassVar[Callable[..., tuple[Tensor, ...]]]
    tobytes: ClassVar[Callable[..., bytes]]
