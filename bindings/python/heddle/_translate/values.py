"""What a Python expression stands for while its function is translated."""

from __future__ import annotations

import ast
import string
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias, TypeVar

import numpy as np

from heddle._types import DType

MOST_UNROLLED = 64
"""The elements of an array, or the items of a sequence, that are written out one by one."""


class RefusalError(Exception):
    """Why the current line can't be translated, and what to write instead."""


@dataclass(frozen=True, eq=False)
class Blend:
    """Says that a Python int is a NumPy integer of `dtype` on some paths, where its arithmetic wraps."""

    is_narrow: Number
    dtype: DType
    fits: bool
    """That type holds it on the other paths too."""

    def always_fits(self, dtype: DType) -> bool:
        return self.fits and np.can_cast(self.dtype, dtype)


@dataclass(frozen=True, eq=False)
class Number:
    """A C++ expression with no side effect."""

    text: str
    dtype: DType
    is_weak: bool = False
    """A Python number, which takes the type of the NumPy number that it meets."""
    reads: bool = False
    """It reads memory, so a later statement may change its value."""
    sample: Any = None
    """Its value in the launch that is being translated, if the host knows that."""
    pins: tuple[Callable[[], None], ...] = ()
    """Calling these keeps the translation to launches that have the same sample."""
    blend: Blend | None = None

    @property
    def is_constant(self) -> bool:
        return self.sample is not None and not self.pins

    @property
    def type_name(self) -> str:
        if self.blend:
            return f"np.{self.blend.dtype.name}"
        return self.dtype.name.rstrip(string.digits) if self.is_weak else f"np.{self.dtype.name}"


@dataclass(eq=False)
class Storage:
    """The elements behind arrays. `host` is a copy of a NumPy array, and `cells` those of a scatter sum."""

    name: str
    dtype: DType
    extents: tuple[Number, ...]
    home: Literal["tensor", "cells", "scratch", "local", "host"]
    phase: object = None
    holds_bfloat16: bool = False
    """Then its `dtype` is float32, in which NumPy gets such elements, and a store rounds."""
    is_written: bool = False
    copied: set[Storage] = field(default_factory=set)
    """Where paths meet, small arrays are copied. Python would still have one of these."""
    is_stale: bool = False
    """It has missed a write that Python's array would have seen."""


@dataclass(frozen=True, eq=False)
class Span:
    """An axis that is still open. One with no `first` is whole."""

    count: Number
    first: Number | None = None


@dataclass(frozen=True, eq=False)
class Array:
    storage: Storage
    axes: tuple[Number | Span, ...]
    """In the storage's order."""
    direction: int = 1
    """The step through `axes` that gives the array's own order, which for a transpose is -1."""

    @property
    def shape(self) -> tuple[Number, ...]:
        return tuple(axis.count for axis in self.axes[:: self.direction] if isinstance(axis, Span))


@dataclass(frozen=True, eq=False)
class Host:
    """A Python object. `place` is where each launch finds it, unless it is the same in all."""

    value: Any
    place: int | None = None


@dataclass(frozen=True, eq=False)
class Group:
    """A tuple or a list, or an instance of `kind` with its fields in order. No item reads memory."""

    items: tuple[Value, ...]
    kind: Host | None = None


@dataclass(frozen=True, eq=False)
class Series:
    """What a loop goes through: the item `at` each position from `first` to before `stop`."""

    first: Number
    stop: Number
    at: Callable[[Number], Value]
    is_phase: bool = False


@dataclass(frozen=True, eq=False)
class Closure:
    """A function that is defined inside a kernel. `outer` reads a variable of the function around it."""

    node: ast.FunctionDef | ast.Lambda
    file: str
    outer: Callable[[str], Value]
    default: Callable[[str], Value]


@dataclass(frozen=True, eq=False)
class Method:
    """Something to call, which takes and gives values."""

    call: Callable[..., Value]


@dataclass(frozen=True, eq=False)
class Generator:
    name: str
    phase: object


@dataclass(frozen=True, eq=False)
class Maybe:
    """A variable that only some paths have assigned."""

    is_bound: Number
    value: Value


Value: TypeAlias = Number | Array | Host | Group | Series | Closure | Method | Generator | Maybe
Function: TypeAlias = Callable[..., Value]
"""A library's. It takes the Paths, and then the call's arguments."""
NONE = Host(None)
_Sort = TypeVar("_Sort")


def described(value: Value) -> str:
    match value:
        case Number():
            return f"a number of type {value.type_name}"
        case Array():
            return f"an array of {value.storage.dtype} with {len(value.shape)} dimensions"
        case Host(value=None):
            return "None"
        case Host(value=found):
            name = getattr(found, "__name__", None)
            return f"`{name}`" if isinstance(name, str) else f"an object of type {type(found).__name__}"
        case Group(kind=Host(value=kind)):
            return f"a {kind.__name__}"
        case Group():
            return f"a tuple of {len(value.items)}"
    return {Series: "a range", Generator: "a generator"}.get(type(value), "a function")


def expect(value: Value, sort: type[_Sort], wanted: str) -> _Sort:
    if not isinstance(value, sort):
        raise RefusalError(f"this needs {wanted}, not {described(value)}.")
    return value
