"""Questions about shapes, types and memory. NumPy answers them of stand-ins, and reads no element."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from heddle import _core, _numpy
from heddle._everyday.forms import FORMS
from heddle._tensor import Tensor
from heddle._types import host_type


def _described(x: Tensor) -> NDArray[Any]:
    return np.broadcast_to(np.zeros((), host_type(x.dtype)), x.shape)


def _located(x: Tensor) -> NDArray[Any]:
    with x.lend() as memory:
        return _numpy.over(memory.address, x.shape, x.strides, np.dtype(f"V{x.itemsize}"), owner=x)


def _answer(question: Any, stand_in: Callable[[Tensor], Any], /, *arguments: Any, **options: Any) -> Any:
    def given(value: Any) -> Any:
        return stand_in(value) if _core.is_tensor(value) else value

    return question(*map(given, arguments), **{name: given(each) for name, each in options.items()})


def _may_share_memory(*arguments: Any, **options: Any) -> Any:
    """Code asks this of `asarray(x)` to learn whether to copy it before a write, as `permutation` does."""
    if any(isinstance(each, np.ndarray) and not each.flags.writeable for each in arguments):
        return True
    return _answer(np.may_share_memory, _located, *arguments, **options)


for _each in (np.shape, np.ndim, np.size, np.iscomplexobj, np.isrealobj, np.result_type, np.can_cast):
    FORMS[_each] = functools.partial(_answer, _each, _described)
FORMS[np.shares_memory] = functools.partial(_answer, np.shares_memory, _located)
FORMS[np.may_share_memory] = _may_share_memory
