"""`normal` and `uniform`, which NumPy has too, with other parameters."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from typing import Any

import numpy as np

from heddle import _random
from heddle._everyday.forms import name_as
from heddle._everyday.host import on_host
from heddle._tensor import Tensor

_NUMPY_KEYWORDS = {"size", "loc", "scale"}


def _either(ours: Callable[..., Tensor]) -> Callable[..., Tensor]:
    def draw(*arguments: Any, **options: Any) -> Any:
        has_shape = "shape" in options or (len(arguments) == 1 and not isinstance(arguments[0], float))
        if has_shape and _NUMPY_KEYWORDS.isdisjoint(options):
            return ours(*arguments, **options)
        return on_host(getattr(np.random, ours.__name__), *arguments, **options)

    name_as(draw, ours.__name__, f"{ours.__doc__} With NumPy's arguments, NumPy draws them on the host.")
    draw.__signature__ = inspect.signature(ours)  # type: ignore[attr-defined]
    return draw


normal = _either(_random.normal)
uniform = _either(_random.uniform)
