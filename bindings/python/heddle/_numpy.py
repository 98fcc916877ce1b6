"""Tensors as NumPy sees them: downloads and printing."""

from __future__ import annotations

from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from heddle import _core
from heddle._errors import Error
from heddle._types import host_type

if TYPE_CHECKING:
    from heddle._core import Tensor


def download(x: Tensor) -> NDArray[Any]:
    array = np.empty(x.shape, host_type(x.dtype))
    _core.copy_to(x.astype(array.dtype, copy=False), array)
    return array


def show(x: Tensor, separator: str = " ", prefix: str = "") -> str:
    """The elements under NumPy's print options. Those that a summary leaves out stay on the device."""
    if x.ndim == 0 and not prefix:
        return str(download(x))  # As a number is printed, with all its digits.
    options = np.get_printoptions()
    if x.size <= options["threshold"]:
        return np.array2string(download(x), separator=separator, prefix=prefix)
    edge = options["edgeitems"]
    # With one more than the edges, NumPy still sees something to leave out.
    kept = [np.r_[: edge + 1, n - edge : n] if n > 2 * edge else np.arange(n) for n in x.shape]
    return np.array2string(download(x[np.ix_(*kept)]), separator=separator, prefix=prefix, threshold=0)


def describe(x: Tensor) -> str:
    prefix = "Tensor("
    try:
        elements = show(x, ", ", prefix)
    except Error as why:  # A debugger asks for this during a capture, too, or after a device is lost.
        if why.code not in {"capturing", "device_lost", "forked"}:
            raise
        elements = f"<{why.code}>"
    shape = f", shape={x.shape}" if "..." in elements or x.size == 0 or elements.startswith("<") else ""
    return f"{prefix}{elements}{shape}, dtype={x.dtype}, device={x.device.name!r})"


def matmul(x1: object, x2: object) -> Tensor:
    """One operand may be an array or a sequence."""
    tensor = x1 if _core.is_tensor(x1) else x2
    both = tensor._operands([x1, x2]) if _core.is_tensor(tensor) else None
    return _core.matmul(*(both or [x1, x2]))


def over(
    address: int, shape: Any, strides: Any, dtype: np.dtype[Any], *, owner: object, read_only: bool = False
) -> NDArray[Any]:
    """An array that only describes memory, which may be a device's: never read it. It keeps `owner` alive."""
    interface = {"shape": shape, "strides": strides, "typestr": dtype.str, "data": (address, bool(read_only))}
    return np.asarray(SimpleNamespace(__array_interface__=interface | {"version": 3}, owner=owner))
