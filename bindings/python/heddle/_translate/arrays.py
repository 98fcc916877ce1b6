"""Subscripts of tensors, and the small arrays that a kernel makes for itself."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from heddle._translate.numbers import (
    ZERO,
    as_index,
    convert,
    derived,
    either,
    literal,
    operate,
    pinned,
    stored,
)
from heddle._translate.values import (
    MOST_UNROLLED,
    Array,
    Group,
    Number,
    RefusalError,
    Span,
    Storage,
    Value,
    expect,
)
from heddle._translate.writer import Writer, spelling
from heddle._types import DType, int64

Key: TypeAlias = Number | tuple[Number | None, Number | None]
"""An index, or the two ends of a slice."""

_MOST_LOCAL_BYTES = 16384


def whole(storage: Storage) -> Array:
    return Array(storage, tuple(map(Span, storage.extents)))


def within(index: Number, count: Number) -> Number:
    if index.is_constant and count.is_constant:
        if not 0 <= index.sample < count.sample:
            raise RefusalError(f"the index is outside a length of {count.sample}.")
        return index
    return derived(f"heddle_within({index.text}, {count.text})", int64, index, count, is_weak=True)


def position(writer: Writer, index: Number, count: Number) -> Number:
    """Only an index that is written as a negative constant counts from the end."""
    index = writer.steady(as_index(index))
    return operate(writer, "add", count, index) if index.is_constant and index.sample < 0 else index


def _end_of_slice(writer: Writer, end: Number | None, count: Number, default: Number) -> Number:
    if end is None:
        return default
    end = writer.bind(as_index(end))
    from_end = operate(writer, "maximum", operate(writer, "add", end, count), ZERO)
    return writer.bind(
        either(operate(writer, "less", end, ZERO), from_end, operate(writer, "minimum", end, count))
    )


def _narrowed(writer: Writer, span: Span, key: Key, *, checks_itself: bool) -> Number | Span:
    if isinstance(key, Number):
        index = position(writer, key, span.count)
        if span.first is None:
            return index if checks_itself else within(index, span.count)
        return operate(writer, "add", span.first, within(index, span.count))
    if key == (None, None):
        return span
    start = _end_of_slice(writer, key[0], span.count, ZERO)
    stop = _end_of_slice(writer, key[1], span.count, span.count)
    count = operate(writer, "maximum", operate(writer, "subtract", stop, start), ZERO)
    return Span(writer.bind(count), operate(writer, "add", span.first, start) if span.first else start)


def part(writer: Writer, array: Array, keys: Sequence[Key]) -> Array:
    if len(keys) > len(array.shape):
        raise RefusalError(f"{len(keys)} indices are too many for {len(array.shape)} dimensions.")
    left = list(keys)
    checks_itself = array.storage.home not in ("local", "host")
    axes = (
        _narrowed(writer, axis, left.pop(0), checks_itself=checks_itself)
        if left and isinstance(axis, Span)
        else axis
        for axis in array.axes[:: array.direction]
    )
    return Array(array.storage, tuple(axes)[:: array.direction], array.direction)


def transposed(array: Array) -> Array:
    return Array(array.storage, array.axes, -array.direction)


def reference(element: Array) -> str:
    storage = element.storage
    indices = [axis.text for axis in element.axes if isinstance(axis, Number)]
    if storage.home in ("local", "host"):
        return storage.name + "".join(f"[{index}]" for index in indices)
    return f"{storage.name}({', '.join(indices)})" if indices else f"{storage.name}[0]"


def is_number(value: Value) -> bool:
    return isinstance(value, Number) or (isinstance(value, Array) and not value.shape)


def number(value: Value) -> Number:
    """An array of no dimensions counts as its element."""
    if not isinstance(value, Array) or value.shape:
        return expect(value, Number, "a number")
    if value.storage.home == "cells":
        raise RefusalError("the cells of a scatter sum take only += and -=.")
    text = reference(value)
    return Number(f"float({text})" if value.storage.holds_bfloat16 else text, value.storage.dtype, reads=True)


def subscript(writer: Writer, array: Array, keys: Sequence[Key]) -> Value:
    found = part(writer, array, keys)
    return found if found.shape else number(found)


def is_small(array: Array) -> bool:
    return 0 < math.prod(extent.sample or 0 for extent in array.shape) <= MOST_UNROLLED


def fixed_shape(array: Array) -> tuple[int, ...]:
    if not is_small(array):
        raise RefusalError(
            f"an array is used as a whole, which takes 1 to {MOST_UNROLLED} elements, in a shape that the "
            "launch knows. Give it an index for each dimension, or loop over it."
        )
    return tuple(pinned(extent, "a shape") for extent in array.shape)


def elements(writer: Writer, array: Array) -> list[Array]:
    return [part(writer, array, [literal(k) for k in at]) for at in np.ndindex(fixed_shape(array))]


def grid(writer: Writer, value: Value) -> NDArray[Any]:
    """The numbers of an array, or of nested tuples, in NumPy's hands."""
    if isinstance(value, Array):
        return np.array([number(each) for each in elements(writer, value)]).reshape(fixed_shape(value))
    if not isinstance(value, Group):
        return np.array(number(value))
    rows = [grid(writer, each) for each in value.items]
    if len({row.shape for row in rows}) != 1:
        raise RefusalError("an array needs one or more rows, all of one length.")
    return np.stack(rows)


def local(writer: Writer, shape: Sequence[int], dtype: DType, contents: str = "") -> Array:
    if min(shape, default=0) < 1 or math.prod(shape) * dtype.itemsize > _MOST_LOCAL_BYTES:
        raise RefusalError(
            f"a kernel's own array has from one element to {_MOST_LOCAL_BYTES} bytes, not shape "
            f"{tuple(shape)}. Pass a tensor with a row for each index."
        )
    storage = Storage(writer.name(), dtype, tuple(map(literal, shape)), "local", writer.phase)
    writer.storages.append(storage)
    writer.add(f"{spelling(dtype)} {storage.name}{''.join(f'[{n}]' for n in shape)} = {{{contents}}};")
    return whole(storage)


def filled(
    writer: Writer, shape: Sequence[int], numbers: Sequence[Number], dtype: DType | None = None
) -> Array:
    dtype = np.result_type(*(x.dtype for x in numbers)) if dtype is None else dtype
    return local(writer, shape, dtype, ", ".join(convert(x, dtype).text for x in numbers))


def fill(writer: Writer, array: Array, value: Number) -> None:
    indices = [Number(writer.name(), int64) for _ in array.shape]
    loops = (
        f"for (int {k.text} = 0; {k.text} < {count.sample}; ++{k.text})"
        for k, count in zip(indices, array.shape, strict=True)
    )
    writer.add(f"{' '.join(loops)} {reference(Array(array.storage, tuple(indices)))} = {value.text};")


def from_grid(writer: Writer, numbers: NDArray[Any], dtype: DType | None = None) -> Array:
    return filled(writer, numbers.shape, list(numbers.flat), dtype)


def _broadcast(*grids: NDArray[Any]) -> Sequence[NDArray[Any]]:
    try:
        return np.broadcast_arrays(*grids)
    except ValueError:
        raise RefusalError(f"the shapes {[each.shape for each in grids]} don't fit together.") from None


def elementwise(writer: Writer, function: Callable[..., Number], *values: Value) -> Value:
    if all(map(is_number, values)):
        return function(*map(number, values))
    operands = [
        from_grid(writer, grid(writer, x)) if isinstance(x, Group) else writer.settled(x) for x in values
    ]
    grids = _broadcast(*(grid(writer, x) for x in operands))
    results = [function(*each) for each in zip(*(x.flat for x in grids), strict=True)]
    return filled(writer, grids[0].shape, results)


def note_write(writer: Writer, storage: Storage) -> None:
    if any(each.home == "host" for each in (storage, *storage.copied)):
        raise RefusalError("a kernel can't write to a NumPy array of the host. Pass heddle.asarray() of it.")
    if any(each.home != "local" for each in storage.copied):
        raise RefusalError("this array is part of a tensor on only some paths. Take a .copy() of that part.")
    if storage.home == "local" and storage.phase is not writer.phase:
        raise RefusalError("a phase can't change an array that was made outside it. Use team.scratch.")
    storage.is_written = True
    for other in writer.storages:
        other.is_stale |= other is not storage and bool({other, *other.copied} & {storage, *storage.copied})


def store(writer: Writer, target: Array, value: Value, mark: str = "=") -> None:
    storage = target.storage
    if storage.home == "cells" and mark == "=":
        raise RefusalError("the cells of a scatter sum take only += and -=.")
    places = elements(writer, target) if target.shape else [target]
    given = grid(writer, value) if target.shape else np.array(number(value))
    spread, _ = _broadcast(given, np.empty(fixed_shape(target)))
    if spread.size != len(places):
        raise RefusalError(f"the shape {given.shape} doesn't fit into {fixed_shape(target)}.")
    # All are read before any is written.
    numbers = [writer.bind((convert if target.shape else stored)(x, storage.dtype)) for x in spread.flat]
    note_write(writer, storage)
    for place, each in zip(places, numbers, strict=True):
        statement = f"{reference(place)} {mark} {each.text}"
        writer.add((statement if storage.home == "local" else writer.once_for_team(statement)) + ";")
