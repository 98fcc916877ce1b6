"""The rest of NumPy's names, under Heddle's. Their functions run on the host, and take and give tensors."""

from __future__ import annotations

import functools
import importlib
import inspect
from collections.abc import Callable
from types import ModuleType
from typing import Any

import numpy as np

from heddle._everyday.forms import FORMS
from heddle._everyday.host import on_host


class _Borrowed:
    """One of NumPy's modules, functions or generators of random numbers."""

    __slots__ = ("_original",)

    def __init__(self, original: Any) -> None:
        self._original = original

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") and name != "__name__":
            raise AttributeError(name)
        return _borrow(getattr(self._original, name))

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        result = on_host(self._original, *arguments, **options)
        return (
            _Borrowed(result) if isinstance(result, np.random.Generator | np.random.RandomState) else result
        )

    def __dir__(self) -> list[str]:
        return dir(self._original)

    def __repr__(self) -> str:
        return f"<{self._original!r}, for tensors>"


def _borrow(original: Any) -> Any:
    if isinstance(original, ModuleType):
        return _Borrowed(original)
    if inspect.isroutine(original) or isinstance(original, np.ufunc) or original is np.random.RandomState:
        return FORMS.get(original) or _Borrowed(original)
    return original


def names_from(borrower: str) -> Callable[[str], Any]:
    """The `__getattr__` for a module of Heddle's. It loads NumPy's of that name when first asked."""

    @functools.cache
    def find(name: str) -> Any:
        module = importlib.import_module(borrower.replace("heddle", "numpy", 1))
        if name.startswith("_") or name not in module.__all__:
            raise AttributeError(f"module {borrower!r} has no attribute {name!r}")
        return _borrow(getattr(module, name))

    return find
