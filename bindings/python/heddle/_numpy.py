"""Tensors as NumPy sees them: downloads, printing and ufuncs."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from heddle import _core
from heddle._errors import Error
from heddle._types import enumerators, host_type

if TYPE_CHECKING:
    from heddle._core import Tensor


def download(x: Tensor) -> NDArray[Any]:
    array = np.empty(x.shape, host_type(x.dtype))
    _core.copy_to(x.astype(array.dtype, copy=False), array)
    return array


def show(x: Tensor, separator: str = " ", prefix: str = "") -> str:
    """The elements under NumPy's print options. Those that a summary leaves out stay on the device."""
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


# NumPy 2 knows its ufuncs by the standard's names too.
_UFUNCS: dict[np.ufunc, Callable[..., Any]] = {
    getattr(np, name): functools.partial(_core.apply, op)
    for name, op in enumerators("OP").items()
    if isinstance(getattr(np, name, None), np.ufunc)
} | {np.matmul: matmul}


def call_ufunc(ufunc: np.ufunc, method: str, inputs: tuple[Any, ...], options: dict[str, Any]) -> Any:
    """A plain call of a function that Heddle has runs on the device. All else runs on downloaded copies."""
    if method == "__call__" and not options and ufunc in _UFUNCS:
        return _UFUNCS[ufunc](*inputs)
    written = inputs[:1] if method == "at" else options.get("out", ())
    if any(map(_core.is_tensor, written)):
        return NotImplemented

    def on_host(value: object) -> object:
        return download(value) if _core.is_tensor(value) else value

    return getattr(ufunc, method)(*map(on_host, inputs), **{key: on_host(v) for key, v in options.items()})
