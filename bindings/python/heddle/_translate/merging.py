"""Giving one type to the values that a variable has on several paths."""

from __future__ import annotations

import dataclasses
import itertools
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeGuard, TypeVar

import numpy as np

from heddle._translate import arrays
from heddle._translate.inputs import Inputs
from heddle._translate.numbers import BOOL, FALSE, TRUE, as_index, convert, either, fits, literal, operate
from heddle._translate.values import (
    Array,
    Blend,
    Group,
    Host,
    Maybe,
    Number,
    RefusalError,
    Span,
    Value,
    described,
)
from heddle._translate.writer import Writer, spelling
from heddle._types import DType, int64

_Sort = TypeVar("_Sort")


@dataclass(frozen=True)
class Form:
    """A value's type: a number's, or else the forms of its parts, and how to take it apart and build it."""

    key: Hashable
    parts: tuple[Form, ...] = ()
    split: Callable[[Any], Sequence[Value | None]] = dataclasses.field(default=lambda _: (), compare=False)
    build: Callable[[list[Any]], Value | None] = dataclasses.field(default=lambda _: None, compare=False)
    number: tuple[DType, bool] | None = None

    def types(self) -> Iterator[tuple[DType, bool]]:
        if self.number:
            yield self.number
        for each in self.parts:
            yield from each.types()

    def numbers(self, value: Value | None) -> Iterator[Number]:
        """Those of a value that was joined into this form. A missing value has zeros."""
        if value is None:
            yield from (convert(FALSE, dtype, is_weak=is_weak) for dtype, is_weak in self.types())
        elif self.number:
            yield convert(arrays.number(value), self.number[0], is_weak=self.number[1])
        else:
            for each, part in zip(self.parts, self.split(value), strict=True):
                yield from each.numbers(part)

    def value(self, numbers: Iterator[Number]) -> Value | None:
        return next(numbers) if self.number else self.build([each.value(numbers) for each in self.parts])


def _number_form(dtype: DType, *, is_weak: bool) -> Form:
    return Form("number", number=(dtype, is_weak))


def _all(values: Sequence[object], sort: type[_Sort]) -> TypeGuard[Sequence[_Sort]]:
    return all(isinstance(each, sort) for each in values)


def fields_of(kind: Any) -> tuple[str, ...]:
    return getattr(kind, "_fields", None) or tuple(each.name for each in dataclasses.fields(kind))


def common_type(numbers: Sequence[Number]) -> tuple[DType, bool] | None:
    """A Python number can take a NumPy type of its own kind, or of a wider kind. Other types don't mix."""
    widest = np.result_type(*(x.dtype for x in numbers))
    strong = {x.blend.dtype if x.blend else x.dtype for x in numbers if x.blend or not x.is_weak}
    if not strong:
        return widest, True
    dtype = strong.pop()
    order = {"b": 0, "i": 1, "u": 1, "f": 2, "c": 3}
    return None if strong or any(order[x.dtype.kind] > order[dtype.kind] for x in numbers) else (dtype, False)


def _blend_form(numbers: Sequence[Number], dtype: DType) -> Form:
    """A short integer wraps where a Python int doesn't, so the variable remembers which it is."""

    def is_held(x: Number) -> bool:
        return x.blend.fits if x.blend else not x.is_weak or (x.is_constant and fits(int(x.sample), dtype))

    def split(value: Value) -> tuple[Number, Number]:
        x = arrays.number(value)
        return x.blend.is_narrow if x.blend else literal(not x.is_weak), x

    def build(parts: list[Number]) -> Number:
        return dataclasses.replace(as_index(parts[1]), blend=Blend(parts[0], dtype, all_fit))

    all_fit = all(map(is_held, numbers))
    parts = _number_form(BOOL, is_weak=True), _number_form(dtype if all_fit else int64, is_weak=False)
    return Form(("blend", dtype), parts, split, build)


def _pattern(array: Array) -> tuple[int, ...]:
    kinds = (0 if isinstance(axis, Number) else 1 if axis.first is None else 2 for axis in array.axes)
    return (array.direction if len(array.shape) > 1 else 1, *kinds)


def _bounds(array: Array) -> list[Number]:
    parts = ([x] if isinstance(x, Number) else [x.count, x.first] if x.first else [] for x in array.axes)
    return list(itertools.chain(*parts))


class Merger:
    def __init__(self, writer: Writer, inputs: Inputs) -> None:
        self._writer = writer
        self._inputs = inputs

    def join(self, values: Sequence[Value | None], what: str) -> Form:
        """None stands for a path that hasn't assigned the variable."""
        bound = [each for each in values if each is not None]
        if not bound:
            return Form("unbound")
        if len(bound) < len(values) or any(isinstance(each, Maybe) for each in bound):
            inner = self.join([x.value if isinstance(x, Maybe) else x for x in bound], what)
            return Form(
                "maybe",
                (_number_form(BOOL, is_weak=True), inner),
                lambda x: (x.is_bound, x.value) if isinstance(x, Maybe) else (TRUE, x),
                lambda parts: Maybe(*parts),
            )
        first = bound[0]
        if _all(bound, Host) and all(x.value is bound[0].value and x.place == bound[0].place for x in bound):
            return Form("host", build=lambda _: first)
        found = self._of_arrays(bound) if _all(bound, Array) else self._of_others(bound, what)
        if found is not None:
            return found
        sorts = list(dict.fromkeys(map(described, bound)))
        if len(sorts) == 1:
            raise RefusalError(f"{what} is {sorts[0]} that depends on the path. Make or choose it outside.")
        if "None" in sorts:
            raise RefusalError(
                f"{what} is None on only some paths. Use a number such as -1, or a tuple with a bool."
            )
        raise RefusalError(
            f"{what} is {' on one path, and '.join(sorts)} on another. Give it one type on all, with a "
            "conversion such as np.float64(x)."
        )

    def _of_others(self, values: Sequence[Value], what: str) -> Form | None:
        if all(map(arrays.is_number, values)):
            numbers = [arrays.number(x) for x in values]
            found = common_type(numbers)
            if found and found[0].kind in "iu" and found[0].itemsize < 8 and any(x.is_weak for x in numbers):
                return _blend_form(numbers, found[0])
            return found and _number_form(found[0], is_weak=found[1])
        groups = [self.as_group(x) for x in values]
        if not _all(groups, Group) or len({(len(x.items), x.kind and x.kind.value) for x in groups}) > 1:
            return None
        parts = tuple(self.join(items, what) for items in zip(*(x.items for x in groups), strict=True))
        kind = groups[0].kind
        return Form("group", parts, self._items_of, lambda items: Group(tuple(items), kind))

    def _items_of(self, value: Group | Host) -> tuple[Value, ...]:
        if isinstance(value, Group):
            return value.items
        return tuple(self._inputs.attribute(value, name) for name in fields_of(type(value.value)))

    def as_group(self, value: Value) -> Value:
        if (
            isinstance(value, Host)
            and value.place is not None
            and dataclasses.is_dataclass(type(value.value))
        ):
            return Group(self._items_of(value), self._inputs.class_of(value.place))
        return value

    def _of_arrays(self, values: Sequence[Array]) -> Form | None:
        first = values[0]
        if first.storage.home != "local" and len({(x.storage, _pattern(x)) for x in values}) == 1:

            def rebuilt(numbers: list[Number]) -> Array:
                axes = (
                    numbers.pop(0)
                    if isinstance(x, Number)
                    else Span(numbers.pop(0), numbers.pop(0))
                    if x.first
                    else x
                    for x in first.axes
                )
                return Array(first.storage, tuple(axes), first.direction)

            return Form("view", (_number_form(int64, is_weak=True),) * len(_bounds(first)), _bounds, rebuilt)
        if all(x.storage.home == "tensor" for x in values) and any(
            extent.sample is None or extent.sample > 16 for x in values for extent in x.shape
        ):
            return None
        if len({(x.storage.dtype, arrays.fixed_shape(x)) for x in values}) > 1:
            return None
        shape, dtype = arrays.fixed_shape(first), first.storage.dtype

        def copy(numbers: list[Number]) -> Array:
            made = arrays.filled(self._writer, shape, numbers)
            made.storage.copied = {each for x in values for each in (x.storage, *x.storage.copied)}
            return made

        parts = (_number_form(dtype, is_weak=False),) * int(np.prod(shape))
        # A loop's second pass learns which arrays its first one copied.
        return Form(("copy", len(values) > 1), parts, lambda x: list(arrays.grid(self._writer, x).flat), copy)

    def select(self, index: Number, items: Sequence[Value]) -> Value:
        """The item at an index that only the run knows."""
        form = self.join(items, "an item of this sequence")
        index = self._writer.bind(arrays.within(index, literal(len(items))))
        chosen = list(form.numbers(items[-1]))
        for k in reversed(range(len(items) - 1)):
            is_it = operate(self._writer, "equal", index, literal(k))
            chosen = [either(is_it, *pair) for pair in zip(form.numbers(items[k]), chosen, strict=True)]
        made = form.value(map(self._writer.bind, chosen))
        assert made is not None
        return made


class Slot:
    """The C++ variables that carry a value across the place where paths meet."""

    def __init__(self, writer: Writer, form: Form) -> None:
        self._writer = writer
        self._form = form
        self._variables = [(writer.name(), *each) for each in form.types()]

    def declare(self) -> None:
        for name, dtype, _ in self._variables:
            self._writer.add_mark(f"{spelling(dtype)} {name}{{}};")

    def assign(self, value: Value | None) -> None:
        for (name, _, _), number in zip(self._variables, self._form.numbers(value), strict=True):
            self._writer.add(f"{name} = {number.text};")

    def read(self) -> Value | None:
        return self._form.value(
            self._writer.bind(Number(f"({name})", dtype, is_weak)) for name, dtype, is_weak in self._variables
        )


def is_stale(value: Value | None) -> bool:
    if isinstance(value, Group):
        return any(map(is_stale, value.items))
    return (
        is_stale(value.value)
        if isinstance(value, Maybe)
        else isinstance(value, Array) and value.storage.is_stale
    )


def called(name: str) -> str:
    return f"`{name}`" if name.isidentifier() else name


def refuse_stale(name: str) -> RefusalError:
    return RefusalError(
        f"{called(name)} may share its elements, on some paths, with an array that has changed since. "
        "Take a .copy() where the one is assigned from the other, or index one array of two rows."
    )


def require_fresh(value: Value | None, name: str) -> None:
    if is_stale(value):
        raise refuse_stale(name)
