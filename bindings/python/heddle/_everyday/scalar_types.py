"""Element types that can also be called, as in `float32(0.5)`."""

from __future__ import annotations

from typing import Any

import numpy as np

from heddle import _core
from heddle._everyday import standard as xp
from heddle._types import DType


class _ElementType:
    """It stands for a dtype. NumPy finds that in `__numpy_dtype__`, or before 2.4 in `dtype`."""

    __slots__ = ("__dict__", "__numpy_dtype__", "dtype")

    def __init__(self, dtype: DType) -> None:
        self.dtype = self.__numpy_dtype__ = dtype
        self.__name__ = dtype.name
        self.__doc__ = (
            f"The type {dtype}. Calling it converts a number to a NumPy scalar, or data to a tensor."
        )

    def __call__(self, value: Any = 0, /) -> Any:
        if _core.is_tensor(value):
            return value.astype(self.dtype)
        is_data = isinstance(value, list | tuple | range | np.ndarray)
        return xp.asarray(value, self.dtype) if is_data else self.dtype.type(value)

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return type(self.dtype)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.dtype, name)

    def __instancecheck__(self, value: object) -> bool:
        return isinstance(value, self.dtype.type)

    def __eq__(self, other: object) -> bool:
        return self.dtype == other

    def __hash__(self) -> int:
        return hash(self.dtype)

    def __str__(self) -> str:
        return str(self.dtype)

    def __repr__(self) -> str:
        return repr(self.dtype)

    def __reduce__(self) -> str:
        return self.__name__


TYPES = {name: _ElementType(each) for name, each in vars(xp).items() if isinstance(each, np.dtype)}
