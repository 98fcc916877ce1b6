"""What the array API standard lets a library ask about this one."""

from __future__ import annotations

from typing import Any, final

from heddle import _core
from heddle._runtime import Device, DeviceLike, devices, queue_of
from heddle._types import DTYPES, DType, bfloat16, complex128, float16, float64, int64, isdtype

__all__ = ["__array_api_version__", "__array_namespace_info__"]

__array_api_version__ = "2025.12"


@final
class NamespaceInfo:
    """Every device has the same types and defaults."""

    def capabilities(self) -> dict[str, bool | int]:
        """Which optional parts of the standard there are."""
        return {"boolean indexing": True, "data-dependent shapes": True, "max dimensions": _core.max_rank}

    def default_device(self) -> Device:
        """The device that a `device` of None means."""
        return Device()

    def devices(self) -> tuple[Device, ...]:
        """Every device that can be used."""
        return tuple(devices())

    def default_dtypes(self, *, device: DeviceLike | None = None) -> dict[str, DType]:
        """The types that numbers become."""
        _require_device(device)
        return {
            "real floating": float64,
            "complex floating": complex128,
            "integral": int64,
            "indexing": int64,
        }

    def dtypes(self, *, device: DeviceLike | None = None, kind: Any = None) -> dict[str, DType]:
        """The standard's types by name, or those of a kind. The floats of 16 bits aren't among them."""
        _require_device(device)
        standard = [each for each in DTYPES.values() if each is not float16 and each is not bfloat16]
        return {each.name: each for each in standard if kind is None or isdtype(each, kind)}


def _require_device(device: DeviceLike | None) -> None:
    if device is not None:
        queue_of(device)


def __array_namespace_info__() -> NamespaceInfo:
    """The standard's means of asking for capabilities, devices and types."""
    return NamespaceInfo()
