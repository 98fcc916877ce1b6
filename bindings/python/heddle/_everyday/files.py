"""`load` and `save`. NumPy handles open files, archives, and its own options."""

from __future__ import annotations

import os
from typing import Any

import numpy as np

from heddle import _core
from heddle._everyday import standard as xp
from heddle._everyday.arguments import tensor
from heddle._everyday.host import on_host
from heddle._runtime import DeviceLike
from heddle._tensor import Operand

__all__ = ["load", "save"]


def load(path: Any, /, *, device: DeviceLike | None = None, **options: Any) -> Any:
    """Reads a .npy file as a tensor. For a .npz file it gives NumPy's archive of arrays."""
    is_archive = isinstance(path, str | os.PathLike) and os.fsdecode(path).endswith(".npz")
    if options or is_archive or hasattr(path, "read"):
        return on_host(np.load, path, device=device, **options)
    return xp.load(path, device=device)


def save(path: Any, x: Operand, /) -> None:
    """Writes a .npy file at exactly this path, whole or not at all, or else into an open file."""
    if hasattr(path, "write"):
        on_host(np.save, path, x)
    else:
        xp.save(path, path if _core.is_tensor(path) else tensor(x))  # It explains swapped arguments.
