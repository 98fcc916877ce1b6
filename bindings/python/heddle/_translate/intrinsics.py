"""Heddle's own calls in a kernel: atomics, random numbers and the phases of a team."""

from __future__ import annotations

import dataclasses
import functools
import math
from collections.abc import Callable

from heddle import atomic
from heddle._philox import Philox
from heddle._translate import arrays, series
from heddle._translate.arrays import number
from heddle._translate.library import shape_of
from heddle._translate.numbers import ZERO, as_index, convert, literal, operate, pinned
from heddle._translate.paths import Paths
from heddle._translate.totals import REDUCTIONS, dtype_of, total_type
from heddle._translate.values import (
    Array,
    Function,
    Generator,
    Group,
    Host,
    Number,
    RefusalError,
    Series,
    Storage,
    Value,
    described,
    expect,
)
from heddle._translate.writer import spelling
from heddle._types import DType, float32, float64, int64, uint32, uint64

_OPERATIONS = {"sum": "sum", "prod": "product", "min": "min", "max": "max", "any": "bit_or", "all": "bit_and"}
_FLOAT64 = Host(float64)


def _atomic_element(paths: Paths, x: Value, index: Value, *, takes_reals: bool) -> tuple[str, DType]:
    element = arrays.part(paths.writer, expect(x, Array, "a tensor"), shape_of(paths, index))
    storage = element.storage
    if element.shape or storage.home not in ("tensor", "scratch"):
        raise RefusalError("an atomic takes a tensor or scratch memory, and an index for each dimension.")
    kinds = "iuf" if takes_reals else "iu"
    if storage.dtype.itemsize < 4 or storage.holds_bfloat16 or storage.dtype.kind not in kinds:
        raise RefusalError(f"this atomic takes integers{' or reals' * takes_reals} of 32 or 64 bits.")
    arrays.note_write(paths.writer, storage)
    return f"hd::atomic_ref<{spelling(storage.dtype)}>({arrays.reference(element)})", storage.dtype


def _atomic(member: str, paths: Paths, x: Value, index: Value, value: Value, /) -> Value:
    element, dtype = _atomic_element(paths, x, index, takes_reals=member[6:] not in ("and", "or", "xor"))
    operand = paths.writer.bind(convert(number(value), dtype))
    return paths.writer.bind(
        Number(paths.writer.once_for_team(f"{element}.{member}({operand.text})", "return"), dtype)
    )


def _compare_exchange(paths: Paths, x: Value, index: Value, expected: Value, value: Value, /) -> Value:
    element, dtype = _atomic_element(paths, x, index, takes_reals=True)
    old, new = (paths.writer.bind(convert(number(each), dtype)).text for each in (expected, value))
    call = f"heddle_compare_exchange({element}, {old}, {new})"
    return paths.writer.bind(Number(paths.writer.once_for_team(call, "return"), dtype))


def _word(value: Value) -> str:
    given = number(value)
    if given.dtype.kind in "fc":
        raise RefusalError(f"a generator takes integers, not {given.type_name}.")
    if given.is_constant:
        return literal(uint64.type(int(given.sample) % 2**64)).text
    return f"heddle_halves({given.text})"


def _philox(paths: Paths, seed: Value, stream: Value = ZERO, position: Value = ZERO) -> Value:
    made = Generator(paths.writer.name(), paths.writer.phase)
    paths.writer.add(f"hd::philox {made.name}({', '.join(map(_word, (seed, stream, position)))});")
    return made


def _draw(paths: Paths, generator: Generator, call: str, dtype: DType) -> Number:
    if generator.phase is not paths.writer.phase:
        raise RefusalError("the items of a phase can't share a generator. Make one inside it, for each item.")
    return paths.writer.bind(Number(generator.name + call, dtype))


def _real(name: str, paths: Paths, generator: Generator, /, dtype: Value = _FLOAT64) -> Value:
    chosen = dtype_of(dtype)
    if chosen not in (float32, float64):
        raise RefusalError(f"`{name}` gives float32 or float64, not {chosen}.")
    return _draw(paths, generator, f".{name}<{spelling(chosen)}>()", chosen)


def _integer(paths: Paths, generator: Generator, a: Value, b: Value | None = None, /) -> Value:
    bounds = ", ".join(as_index(number(each)).text for each in ((ZERO, a) if b is None else (a, b)))
    return dataclasses.replace(_draw(paths, generator, f".integer({bounds})", int64), is_weak=True)


def _team_range(paths: Paths, *bounds: Value) -> Value:
    if len(bounds) != 1 or not isinstance(bounds[0], Group):
        if not 1 <= len(bounds) <= 3:
            raise RefusalError("team.range takes what range takes, or a shape.")
        return dataclasses.replace(series.of_range(paths, *bounds), is_phase=True)
    compute = functools.partial(operate, paths.writer)
    extents = [paths.writer.bind(compute("maximum", as_index(x), ZERO)) for x in shape_of(paths, bounds[0])]

    def at(position: Number) -> Value:
        indices = []
        for extent in reversed(extents):
            indices.append(paths.writer.bind(compute("remainder", position, extent)))
            position = compute("floor_divide", position, extent)
        return Group(tuple(reversed(indices)))

    return Series(
        ZERO, functools.reduce(functools.partial(compute, "multiply"), extents, literal(1)), at, is_phase=True
    )


def _scratch(paths: Paths, shape: Value, dtype: Value = _FLOAT64) -> Value:
    writer, chosen = paths.writer, dtype_of(dtype)
    if writer.phase is not None or any(frame.loops for frame in paths.frames):
        raise RefusalError(
            "each call of team.scratch takes more memory, so make it outside loops and phases."
        )
    extents = tuple(writer.bind(as_index(each)) for each in shape_of(paths, shape))
    size = (
        math.prod(max(0, pinned(each, "the shape of scratch memory")) for each in extents) * chosen.itemsize
    )
    if not 1 <= len(extents) <= 4:
        raise RefusalError("scratch memory has one to four dimensions.")
    writer.scratch_bytes += -(-size // 16) * 16
    storage = Storage(writer.name(), chosen, extents, "scratch")
    writer.storages.append(storage)
    box = f"hd::box<{len(extents)}>({', '.join(each.text for each in extents)})"
    writer.add(f"const auto {storage.name} = team.scratch<{spelling(chosen)}>({box});")
    return arrays.whole(storage)


def team_reduce(
    call: Callable[[Value, Value], Value], paths: Paths, how: Value, count: Value, term: Value, /
) -> Value:
    name = getattr(how.value, "__name__", "") if isinstance(how, Host) else ""
    if name not in REDUCTIONS:
        raise RefusalError(f"a team reduces by heddle.sum, prod, min, max, any or all, not {described(how)}.")
    writer, index = paths.writer, Number(paths.writer.name(), int64, is_weak=True)
    items = writer.bind(operate(writer, "maximum", as_index(number(count)), ZERO))
    types: list[DType] = []

    def body() -> None:
        value = number(call(term, index))
        types.append(total_type(REDUCTIONS[name], value.dtype))
        writer.add(f"return {convert(value, types[0]).text};")

    block, result = paths.in_phase(body), Number(writer.name(), types[0])
    operation = f"hd::op::{_OPERATIONS[name]}<{spelling(result.dtype)}>()"
    head = (
        f"const auto {result.text} = team.reduce({items.text}, {operation}, [=](const int64_t {index.text})"
    )
    writer.add_block(head, block, ");")
    return result


FUNCTIONS: dict[object, Function] = {
    Philox: _philox,
    atomic.add: functools.partial(_atomic, "fetch_add"),
    atomic.subtract: functools.partial(_atomic, "fetch_sub"),
    atomic.minimum: functools.partial(_atomic, "fetch_min"),
    atomic.maximum: functools.partial(_atomic, "fetch_max"),
    atomic.bitwise_and: functools.partial(_atomic, "fetch_and"),
    atomic.bitwise_or: functools.partial(_atomic, "fetch_or"),
    atomic.bitwise_xor: functools.partial(_atomic, "fetch_xor"),
    atomic.exchange: functools.partial(_atomic, "exchange"),
    atomic.compare_exchange: _compare_exchange,
}
GENERATOR_METHODS: dict[str, Function] = {
    "bits": lambda paths, generator, /: _draw(paths, generator, "()", uint32),
    "uniform": functools.partial(_real, "uniform"),
    "normal": functools.partial(_real, "normal"),
    "integer": _integer,
}
TEAM_METHODS: dict[str, Function] = {
    "range": _team_range,
    "scratch": _scratch,
}
