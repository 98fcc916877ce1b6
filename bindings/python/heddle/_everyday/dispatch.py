"""NumPy's own functions, when they are given a tensor."""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import Any

import numpy as np

from heddle._everyday.forms import FORMS
from heddle._everyday.host import on_host
from heddle._tensor import Tensor

_PLAIN = {Tensor, np.ndarray}
# These come here only for `like=x`, which NumPy leaves out of their arguments.
_MAKERS = {
    np.arange, np.array, np.asanyarray, np.asarray, np.ascontiguousarray, np.asfortranarray, np.empty, np.eye,
    np.frombuffer, np.fromfile, np.fromfunction, np.fromiter, np.fromstring, np.full, np.genfromtxt,
    np.identity, np.loadtxt, np.ones, np.require, np.tri, np.zeros,
}  # fmt: skip


def call_function(
    x: Tensor, function: Callable[..., Any], types: Collection[type], arguments: Any, options: dict[str, Any]
) -> Any:
    if function in _MAKERS:
        options = options | {"device": x.queue}
    if not _PLAIN.issuperset(types):
        if not all(issubclass(each, Tensor | np.ndarray) for each in types):
            return NotImplemented
    elif function in FORMS:
        return FORMS[function](*arguments, **options)
    return on_host(function, *arguments, **options)


def call_ufunc(x: Tensor, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
    form = FORMS.get(ufunc)
    if method != "__call__":
        form = getattr(form, method, None)
    if form is None:
        return on_host(getattr(ufunc, method), *inputs, **options)
    return form(*inputs, **options)
