"""The compilers and libraries that Heddle looks for as it runs, and a report on them."""

from __future__ import annotations

import os
import sys
from dataclasses import dataclass
from pathlib import Path

from heddle import _core
from heddle._runtime import Backend, Device, backends, devices

__all__ = ["Info", "Tool", "info"]


@dataclass(frozen=True, kw_only=True)
class Tool:
    """A compiler or a library. `detail` says what was found, or else why nothing was and how to get it."""

    name: str
    available: bool
    detail: str


@dataclass(frozen=True, kw_only=True, repr=False)
class Info:
    """What Heddle finds on this machine. It prints as a table."""

    version: str
    backends: list[Backend]
    devices: list[Device]
    tools: dict[str, Tool]

    def __repr__(self) -> str:
        rows = [(str(device), device.info().name) for device in self.devices]
        rows += [(each.policy, f"unavailable: {each.reason}") for each in self.backends if not each.available]
        rows += [
            (name, ("" if t.available else "unavailable: ") + t.detail) for name, t in self.tools.items()
        ]
        return "\n".join([f"heddle {self.version}", *(f"{label:<12}{text}" for label, text in rows)])


def info() -> Info:
    """The devices, compilers and BLAS libraries that were found. `python -m heddle` prints this."""
    tools = {name: Tool(name=name, available=works, detail=detail) for name, works, detail in _core.tools()}
    return Info(version=_core.version, backends=backends(), devices=devices(), tools=tools)


def _offer_packages() -> None:
    """Tells the library where pip has put the packages of the extras `cpu` and `cuda13`."""
    packages = ("nvidia", "scipy_openblas32", "ziglang")
    homes = [home for home in sys.path if isinstance(home, str) and Path(home).is_absolute()]
    own = [home for home in homes if any(os.access(Path(home, name), os.F_OK) for name in packages)]
    if own:
        # What is there already may be from a parent process with another environment.
        named = os.environ.get("HEDDLE_PACKAGE_PATH", "").split(":")
        os.environ["HEDDLE_PACKAGE_PATH"] = ":".join(filter(None, dict.fromkeys(own + named)))


_offer_packages()
