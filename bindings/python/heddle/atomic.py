"""Updates of an element that several indices of a kernel share.

Each takes an array and an index, or a tuple of indices, and gives the element's old value.
"""

from collections.abc import Callable
from typing import Any, SupportsIndex, TypeAlias

import numpy as np

from heddle._types import Scalar

__all__ = [
    "add", "bitwise_and", "bitwise_or", "bitwise_xor", "compare_exchange", "exchange", "maximum", "minimum",
    "subtract",
]  # fmt: skip

_Index: TypeAlias = SupportsIndex | tuple[SupportsIndex, ...]


def _update(x: Any, index: _Index, value: Scalar, combine: Callable[[Any, Any], Any]) -> Any:
    old = x.dtype.type(x[index].item())
    x[index] = combine(old, x.dtype.type(value))
    return old


def add(x: Any, index: _Index, value: Scalar, /) -> Any:
    """Adds. The last bits of a sum of reals depend on the order, unlike those of a scatter sum."""
    return _update(x, index, value, np.add)


def subtract(x: Any, index: _Index, value: Scalar, /) -> Any:
    """Subtracts."""
    return _update(x, index, value, np.subtract)


def minimum(x: Any, index: _Index, value: Scalar, /) -> Any:
    """Keeps the lesser value. NaN wins."""
    return _update(x, index, value, np.minimum)


def maximum(x: Any, index: _Index, value: Scalar, /) -> Any:
    """Keeps the greater value. NaN wins."""
    return _update(x, index, value, np.maximum)


def bitwise_and(x: Any, index: _Index, value: Scalar, /) -> Any:
    """Clears the bits that `value` lacks."""
    return _update(x, index, value, np.bitwise_and)


def bitwise_or(x: Any, index: _Index, value: Scalar, /) -> Any:
    """Sets the bits that `value` has."""
    return _update(x, index, value, np.bitwise_or)


def bitwise_xor(x: Any, index: _Index, value: Scalar, /) -> Any:
    """Flips the bits that `value` has."""
    return _update(x, index, value, np.bitwise_xor)


def exchange(x: Any, index: _Index, value: Scalar, /) -> Any:
    """Stores."""
    return _update(x, index, value, lambda _, new: new)


def compare_exchange(x: Any, index: _Index, expected: Scalar, value: Scalar, /) -> Any:
    """Stores if the element has the bits of `expected`."""
    wanted = x.dtype.type(expected).tobytes()
    return _update(x, index, value, lambda old, new: new if old.tobytes() == wanted else old)
