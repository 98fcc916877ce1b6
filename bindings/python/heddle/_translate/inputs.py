"""What a kernel takes from Python: its arguments, and the variables and attributes that it reads.

A translation notes each step that led to a value. Every launch takes those steps again, so no value is stale.
"""

from __future__ import annotations

import dataclasses
import enum
import operator
import re
import sys
from collections.abc import Callable, Hashable, Sequence
from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import Any, NamedTuple

import numpy as np

from heddle import _core
from heddle._translate import arrays
from heddle._translate.numbers import fits, literal, type_of
from heddle._translate.values import MOST_UNROLLED, Group, Host, Number, RefusalError, Storage, Value
from heddle._translate.writer import Writer, identifier, spelling
from heddle._types import bfloat16, code_of, host_type, int64

_LIBRARIES = {"heddle", "numpy", *sys.stdlib_module_names} - {"__main__"}
_COMPARED = (ModuleType, type, np.ufunc, BuiltinFunctionType, np.dtype, str, range, enum.Enum)


def is_from_library(value: object) -> bool:
    """Whether it is a module, class or function of Python's, NumPy's or Heddle's."""
    if not (callable(value) or isinstance(value, ModuleType)):
        return False
    home = value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", None)
    if isinstance(value, FunctionType):
        home = value.__globals__.get("__name__")
    return isinstance(value, np.ufunc) or str(home).partition(".")[0] in _LIBRARIES


class Reader(NamedTuple):
    """How a launch finds its values, and tells whether a translation serves for them.

    A place is a position in a list that starts with the function and its arguments. Each step adds one.
    The extension takes the steps, and reads the first four fields by position.
    """

    signature: bytes
    """Of the function and its arguments."""
    steps: tuple[tuple[Callable[[Any], Any], int, int], ...]
    """What to call, the place of its argument, and the sort that its result must have."""
    pinned: tuple[tuple[int, object], ...]
    """Places, with the values that they must equal."""
    passed: tuple[tuple[int, int], ...]
    """The place and the dtype of each of the text's arguments."""
    classes: tuple[type, ...]
    """Kept alive, since signatures and sorts hold their addresses."""


class Inputs:
    def __init__(self, writer: Writer, given: Sequence[object]) -> None:
        self.values: list[Any] = list(given)
        self.steps: list[tuple[Callable[[Any], Any], int]] = []
        self.pinned: set[int] = set()
        self._writer = writer
        self._places: dict[Hashable, int] = {}
        self._taken: dict[int, Value] = {}
        self._parameters: dict[str, tuple[int, Number | Storage]] = {}

    def step(self, place: int, make: Callable[..., Callable[[Any], Any]], *key: Hashable) -> int:
        """The place of what `make(*key)` gives for the value at `place`."""
        if (place, make, key) not in self._places:
            step = make(*key)
            try:
                self.values.append(step(self.values[place]))
            except (AttributeError, LookupError, TypeError, ValueError) as why:
                raise RefusalError(f"{type(why).__name__}: {why}.") from None
            self.steps.append((step, place))
            self._places[place, make, key] = len(self.values) - 1
        return self._places[place, make, key]

    def pin(self, place: int) -> Any:
        self.pinned.add(place)
        return self.values[place]

    def place_of(self, place: int, attribute: str) -> int:
        return self.step(place, operator.attrgetter, attribute)

    def attribute(self, owner: Host, name: str) -> Value:
        if owner.place is not None:
            return self.take(self.place_of(owner.place, name), name)
        if not hasattr(owner.value, name):
            raise RefusalError(f"{owner.value!r} has no attribute `{name}`.")
        found = getattr(owner.value, name)
        return literal(found) if type_of(found) else Host(found)

    def item(self, place: int, key: Hashable, name: str) -> Value:
        return self.take(self.step(place, operator.itemgetter, key), name)

    def variable(self, function: int, name: str) -> Value:
        """A captured variable of a function, a global one, or a built-in name."""
        owner = self.values[function]
        if name in owner.__code__.co_freevars:
            cell = self.step(
                self.place_of(function, "__closure__"),
                operator.itemgetter,
                owner.__code__.co_freevars.index(name),
            )
            return self.take(self.place_of(cell, "cell_contents"), name)
        space = self.place_of(function, "__globals__")
        if name in owner.__globals__:
            return self.item(space, name, name)
        if name not in owner.__builtins__:
            raise RefusalError(f"`{name}` is not defined.")
        return self.take(self.step(space, operator.methodcaller, "get", name, owner.__builtins__[name]), name)

    def take(self, place: int, name: str, *, as_cells: bool = False) -> Value:
        if place not in self._taken:
            self._taken[place] = self._new(place, name, as_cells=as_cells)
        return self._taken[place]

    def _new(self, place: int, name: str, *, as_cells: bool) -> Value:
        value = self.values[place]
        if _core.is_tensor(value):
            return self._tensor(place, name, as_cells=as_cells)
        if found := type_of(value):
            if isinstance(value, int) and not fits(value, int64):
                return literal(self.pin(place))
            made = Number(self._name_for(name), *found, sample=value, pins=(lambda: self.pin(place),))
            self._parameters[made.text] = place, made
            return made
        if isinstance(value, np.ndarray):
            return self._small_array(place, name)
        if isinstance(value, tuple | list) and len(value) <= MOST_UNROLLED:
            self.pin(self.step(place, operator.methodcaller, "__len__"))
            fields = getattr(value, "_fields", None)
            items = tuple(
                self.item(place, k, fields[k] if fields else f"{name}{k}") for k in range(len(value))
            )
            return Group(items, self.class_of(place) if fields else None)
        if is_from_library(value) and not isinstance(getattr(value, "__wrapped__", None), FunctionType):
            return Host(self.pin(place))
        if isinstance(value, _COMPARED):
            self.pin(place)
        return Host(value, place)

    def class_of(self, place: int) -> Host:
        found = self.place_of(place, "__class__")
        return Host(self.pin(found), found)

    def _name_for(self, name: str) -> str:
        """The last underscore keeps it apart from C++'s words, and errors leave it out."""
        stem = identifier(name)
        return (
            f"{stem}_" if f"{stem}_" not in self._parameters else self._name_for(f"{stem}{len(self.steps)}")
        )

    def _tensor(self, place: int, name: str, *, as_cells: bool) -> Value:
        tensor, text = self.values[place], self._name_for(name)
        if tensor.ndim > 4:
            raise RefusalError(f"`{name}` has {tensor.ndim} dimensions, and a kernel takes four. Reshape it.")
        storage = Storage(text, host_type(tensor.dtype), (), "cells" if as_cells else "tensor")
        storage.holds_bfloat16 = tensor.dtype is bfloat16
        self._parameters[text] = place, storage

        def extent(axis: int) -> Number:
            def pin() -> None:
                self.pin(self.step(self.place_of(place, "shape"), operator.itemgetter, axis))

            return dataclasses.replace(
                literal(tensor.shape[axis]), text=f"{text}.extent({axis})", pins=(pin,)
            )

        storage.extents = tuple(map(extent, range(tensor.ndim)))
        self._writer.storages.append(storage)
        return arrays.whole(storage)

    def _small_array(self, place: int, name: str) -> Value:
        array = self.values[place]
        if not 0 < array.size <= MOST_UNROLLED or type_of(array.flat[0]) is None:
            raise RefusalError(
                f"`{name}` is a NumPy array of {array.size} {array.dtype}, on the host. A kernel reads those "
                f"of 1 to {MOST_UNROLLED} numbers. Pass heddle.asarray({name})."
            )
        self.pin(self.place_of(place, "shape"))
        items = [self.item(place, at, f"{name}{k}") for k, at in enumerate(np.ndindex(array.shape))]
        with self._writer.into(self._writer.opening):
            made = arrays.filled(self._writer, array.shape, [arrays.number(each) for each in items])
        made.storage.home = "host"
        return made

    def finish(self, body: str) -> tuple[str, Reader]:
        """The parameters that the body uses, and their reader. A scatter sum's cells come last."""
        words = set(re.findall(r"\w+", body))

        def is_cells(value: Number | Storage) -> bool:
            return isinstance(value, Storage) and value.home == "cells"

        used = [each for name, each in self._parameters.items() if name in words or is_cells(each[1])]
        used.sort(key=lambda each: is_cells(each[1]))
        declarations = []
        for _, value in used:
            element = spelling(value.dtype)
            if isinstance(value, Number):
                declarations.append(f"const {element} {value.text}")
                continue
            element = "bfloat16" if value.holds_bfloat16 else element
            element = element if value.is_written or is_cells(value) else f"const {element}"
            sort = f"hd::view<{element}, {len(value.extents)}>" if value.extents else f"{element}*"
            declarations.append(f"{sort} {value.name}")
        given = len(self.values) - len(self.steps)
        sorts = map(_core.sort_of, self.values[given:])
        return ", ".join(declarations), Reader(
            _core.signature_of(tuple(self.values[:given])),
            tuple((*step, sort) for step, sort in zip(self.steps, sorts, strict=True)),
            tuple((place, self.values[place]) for place in sorted(self.pinned)),
            tuple((place, code_of(value.dtype)) for place, value in used),
            tuple(map(type, self.values)),
        )
