"""New tensors, with NumPy's parameters."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from heddle import _sharing
from heddle._errors import SharingError, TypeMismatchError
from heddle._everyday import standard as xp
from heddle._everyday.arguments import NUMBERS, HostOnlyError, laid_out, tensor
from heddle._everyday.forms import form, form_of
from heddle._methods import in_order, unwrapped
from heddle._runtime import DeviceLike
from heddle._tensor import Operand, Tensor
from heddle._types import Shape

__all__ = [
    "array", "asanyarray", "asarray", "ascontiguousarray", "copy", "empty", "empty_like", "full", "full_like",
    "ndarray", "ones", "ones_like", "zeros", "zeros_like",
]  # fmt: skip


@form_of(np.asarray, np.asanyarray)
def asarray(
    obj: object,
    /,
    dtype: DTypeLike | None = None,
    order: str | None = None,
    *,
    device: DeviceLike | None = None,
    copy: bool | None = None,
) -> Tensor:
    x = _sharing.asarray(obj, unwrapped(dtype), device=device, copy=copy)
    result = x if order is None else in_order(x, order)
    if copy is False and result is not x:
        raise SharingError(f"the order {order} needs a copy, but copy is False")
    return result


asanyarray = asarray


@form
def array(
    obj: object,
    /,
    dtype: DTypeLike | None = None,
    *,
    copy: bool | None = True,
    order: str | None = None,
    ndmin: int = 0,
    device: DeviceLike | None = None,
) -> Tensor:
    """As `asarray`, but a copy by default, with `ndmin` axes at least. Text gives a NumPy array."""
    try:
        x = asarray(obj, dtype, order, device=device, copy=copy)
    except TypeMismatchError:
        raise HostOnlyError from None
    return x[(None,) * (ndmin - x.ndim)] if ndmin > x.ndim else x


@form
def ascontiguousarray(x: Operand, /, dtype: DTypeLike | None = None, *, device: Any = None) -> Tensor:
    """The tensor if its elements lie side by side, row after row, and else a copy whose elements do."""
    return array(x, dtype, copy=None, order="C", ndmin=1, device=device)


@form
def copy(x: Operand, /, order: str = "K") -> Tensor:
    """A copy on the same queue."""
    return tensor(x).copy(order)


def _shaped(make: Callable[..., Tensor]) -> Callable[..., Tensor]:
    def shaped(
        shape: Shape, dtype: DTypeLike | None = None, order: str = "C", *, device: DeviceLike | None = None
    ) -> Tensor:
        x = make(shape, unwrapped(dtype), device=device)
        return x if order == "C" else laid_out(x, order)

    shaped.__name__ = make.__name__
    return form(shaped)


empty = _shaped(xp.empty)
zeros = _shaped(xp.zeros)
ones = _shaped(xp.ones)


@form
def full(
    shape: Shape,
    fill_value: Operand,
    dtype: DTypeLike | None = None,
    order: str = "C",
    *,
    device: DeviceLike | None = None,
) -> Tensor:
    if isinstance(fill_value, NUMBERS):
        return laid_out(xp.full(shape, fill_value, unwrapped(dtype), device=device), order)
    return xp.broadcast_to(xp.asarray(fill_value, dtype, device=device), shape).copy(order)


def _like(model: Operand, dtype: Any, shape: Shape | None, device: Any) -> tuple[Shape, Any, DeviceLike]:
    x = tensor(model)
    return (
        x.shape if shape is None else shape,
        x.dtype if dtype is None else unwrapped(dtype),
        device or x.queue,
    )


def _modelled(make: Callable[..., Tensor]) -> Callable[..., Tensor]:
    def modelled(
        x: Operand,
        /,
        dtype: DTypeLike | None = None,
        order: str = "C",
        *,
        shape: Shape | None = None,
        device: DeviceLike | None = None,
    ) -> Tensor:
        shape, dtype, device = _like(x, dtype, shape, device)
        return laid_out(make(shape, dtype, device=device), order)

    modelled.__name__ = f"{make.__name__}_like"
    return form(modelled)


empty_like = _modelled(xp.empty)
zeros_like = _modelled(xp.zeros)
ones_like = _modelled(xp.ones)


@form
def full_like(
    x: Operand,
    /,
    fill_value: Operand,
    dtype: DTypeLike | None = None,
    order: str = "C",
    *,
    shape: Shape | None = None,
    device: DeviceLike | None = None,
) -> Tensor:
    shape, dtype, device = _like(x, dtype, shape, device)
    return full(shape, fill_value, dtype, order, device=device)


class _AnyArray(type):
    def __instancecheck__(cls, value: object) -> bool:
        return isinstance(value, Tensor | np.ndarray)


class ndarray(metaclass=_AnyArray):
    """It stands for NumPy's class. Tensors and arrays are its instances, and calling it is `empty`."""

    def __new__(cls, shape: Shape, dtype: DTypeLike | None = None, *, order: str = "C") -> Any:
        return empty(shape, dtype, order)

    def __class_getitem__(cls, parameters: object) -> type:
        return cls
