"""What a loop can go through: ranges, arrays and tuples, and their combinations."""

from __future__ import annotations

import functools

from heddle._translate import arrays
from heddle._translate.merging import require_fresh
from heddle._translate.numbers import ONE, ZERO, as_index, literal, operate, pinned
from heddle._translate.paths import Paths
from heddle._translate.values import (
    MOST_UNROLLED,
    Array,
    Group,
    Host,
    Number,
    RefusalError,
    Series,
    Value,
    expect,
)


def of_range(paths: Paths, a: Value, b: Value | None = None, step: Value = ONE, /) -> Series:
    compute = functools.partial(operate, paths.writer)
    given = (ZERO, a, step) if b is None else (a, b, step)
    start, stop, by = (paths.writer.bind(as_index(arrays.number(each))) for each in given)
    if by.is_constant and by.sample == 1:
        return Series(start, stop, lambda k: k)
    count = paths.writer.bind(
        compute("negative", compute("floor_divide", compute("subtract", start, stop), by))
    )
    return Series(ZERO, count, lambda k: compute("add", start, compute("multiply", k, by)))


def _part(paths: Paths, whole: Array | Group, k: Number) -> Value:
    # An earlier round may have made it stale.
    require_fresh(whole, "the loop's sequence")
    if isinstance(whole, Array):
        return arrays.subscript(paths.writer, whole, [k])
    return whole.items[k.sample] if k.is_constant else paths.merger.select(k, whole.items)


def of(paths: Paths, value: Value) -> Series:
    match value:
        case Array(shape=(count, *_)):
            return Series(ZERO, count, functools.partial(_part, paths, value))
        case Group(items=items) if value.kind is None or issubclass(value.kind.value, tuple):
            return Series(ZERO, literal(len(items)), functools.partial(_part, paths, value))
        case Host(value=range(start=start, stop=stop, step=step)):
            return of_range(paths, literal(start), literal(stop), literal(step))
    return expect(value, Series, "a range, an array or a tuple")


def length(paths: Paths, value: Value, /) -> Number:
    series = of(paths, value)
    if series.first is ZERO and isinstance(value, Array | Group):
        return series.stop
    return operate(
        paths.writer, "maximum", operate(paths.writer, "subtract", series.stop, series.first), ZERO
    )


def _ordered(paths: Paths, value: Value) -> Series:
    series = of(paths, value)
    if series.is_phase:
        raise RefusalError("team.range must be the whole of a `for` statement's sequence.")
    return series


def nth(paths: Paths, series: Series, k: Number) -> Value:
    return series.at(k if series.first is ZERO else operate(paths.writer, "add", series.first, k))


def item(paths: Paths, value: Value, k: Number) -> Value:
    return nth(paths, _ordered(paths, value), k)


def items(paths: Paths, value: Value) -> list[Value]:
    count = pinned(length(paths, value), "this sequence's length")
    if count > MOST_UNROLLED:
        raise RefusalError(
            f"a sequence of {count} items is over the {MOST_UNROLLED} that are written out. Use `for`."
        )
    return [paths.writer.settled(item(paths, value, literal(k))) for k in range(count)]


def enumerated(paths: Paths, value: Value, /, start: Value = ZERO) -> Series:
    first = paths.writer.bind(as_index(arrays.number(start)))

    def at(k: Number) -> Value:
        return paths.writer.settled(Group((operate(paths.writer, "add", k, first), item(paths, value, k))))

    return Series(ZERO, length(paths, value), at)


def zipped(paths: Paths, first: Value, /, *others: Value, strict: Value = ZERO) -> Series:
    count = length(paths, first)
    for each in others:
        if pinned(operate(paths.writer, "positive", arrays.number(strict)), "`strict`"):
            is_even = operate(paths.writer, "equal", count, length(paths, each))
            paths.writer.require(is_even, "zip must be given sequences of one length")
        count = operate(paths.writer, "minimum", count, length(paths, each))
    return Series(
        ZERO, count, lambda k: paths.writer.settled(Group(tuple(item(paths, x, k) for x in (first, *others))))
    )


def backwards(paths: Paths, value: Value, /) -> Series:
    count = length(paths, value)
    last = operate(paths.writer, "subtract", count, ONE)
    return Series(ZERO, count, lambda k: item(paths, value, operate(paths.writer, "subtract", last, k)))
