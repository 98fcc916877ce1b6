"""Calls that NumPy runs on downloaded copies. Its writes go back to the tensors, and its results go up."""

from __future__ import annotations

import contextlib
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from heddle import _core, _numpy
from heddle._errors import TypeMismatchError
from heddle._everyday.arguments import read_only
from heddle._runtime import DeviceLike
from heddle._sharing import asarray, queue_among
from heddle._tensor import Tensor


class _Visit:
    """The data of one call."""

    def __init__(self, device: DeviceLike | None) -> None:
        self._device = device
        self._copies: list[tuple[Tensor, NDArray[Any], bytes]] = []
        self._arrays: list[NDArray[Any]] = []

    def down(self, value: Any) -> Any:
        if _core.is_tensor(value):
            copy = _numpy.download(value)
            self._copies.append((value, copy, copy.tobytes()))
            return copy
        if isinstance(value, np.ndarray):
            self._arrays.append(value)
        elif isinstance(value, list | tuple) and queue_among(value) is not None:
            return _alike(value, [self.down(each) for each in value])
        return value

    def write_back(self) -> None:
        """Comparing finds every write, whichever function made it."""
        for x, copy, before in self._copies:
            if copy.tobytes() != before:
                x[...] = copy

    def up(self, value: Any) -> Any:
        if isinstance(value, list | tuple):
            return _alike(value, [self.up(each) for each in value])
        if type(value) is not np.ndarray:
            return value
        for x, copy, _ in self._copies:
            if value is copy:
                return x
        if any(value is each or np.may_share_memory(value, each) for each in self._arrays):
            return value
        # A write to a view of a copy could never reach the tensor.
        is_view = any(np.may_share_memory(value, copy) for _, copy, _ in self._copies)
        with contextlib.suppress(TypeMismatchError):  # Text and the like stay on the host.
            result = asarray(value, device=self._device)
            return read_only(result) if is_view else result
        return value


def _alike(model: list[Any] | tuple[Any, ...], items: list[Any]) -> Any:
    return type(model)(*items) if hasattr(model, "_fields") else type(model)(items)


def on_host(function: Callable[..., Any], /, *arguments: Any, **options: Any) -> Any:
    """Results go to the option `device`, else beside the first tensor, else to the default device.

    A result that is a view of a downloaded copy is read-only, since a write to it couldn't reach the tensor.
    """
    visit = _Visit(options.pop("device", None) or queue_among((*arguments, *options.values())))
    if getattr(function, "__name__", "") == "shuffle":
        # Shuffling a list moves its items, so it must be the caller's own list.
        given = [each if isinstance(each, list) else visit.down(each) for each in arguments]
    else:
        given = [visit.down(each) for each in arguments]
    result = function(*given, **{name: visit.down(value) for name, value in options.items()})
    visit.write_back()
    return visit.up(result)
