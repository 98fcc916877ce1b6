"""The functions of Python, `math` and NumPy that a kernel may call."""

from __future__ import annotations

import dataclasses
import functools
import math
from collections.abc import Callable
from typing import Any

import numpy as np

from heddle._translate import arrays, series
from heddle._translate.arrays import elementwise, number
from heddle._translate.forms import FORMS
from heddle._translate.merging import fields_of
from heddle._translate.numbers import (
    BOOL,
    FALSE,
    ONE,
    TRUE,
    ZERO,
    convert,
    derived,
    either,
    literal,
    operate,
    pinned,
    stored,
    truth,
)
from heddle._translate.paths import Paths
from heddle._translate.totals import as_array, dtype_of
from heddle._translate.values import (
    NONE,
    Array,
    Function,
    Group,
    Host,
    Number,
    RefusalError,
    Value,
    described,
    expect,
)
from heddle._types import NUMPY_TYPES, float64, int64, uint64


def shape_of(paths: Paths, value: Value) -> list[Number]:
    return [number(x) for x in (series.items(paths, value) if isinstance(value, Group) else [value])]


def ufunc(name: str, paths: Paths, /, *operands: Value) -> Value:
    if len(operands) != getattr(np, name).nin:
        raise RefusalError(f"`{name}` takes {getattr(np, name).nin} operands in a kernel, and no `out`.")
    return elementwise(paths.writer, lambda *xs: operate(paths.writer, name, *xs, as_python=False), *operands)


def _real(value: Value) -> Number:
    return convert(number(value), float64, is_weak=True)


def _real_function(name: str, count: int) -> Function:
    def call(_: Paths, /, *operands: Value) -> Value:
        if len(operands) != count:
            raise RefusalError(f"`{name}` takes {count} numbers in a kernel.")
        reals = [_real(each) for each in operands]
        result = BOOL if name.startswith("is") else float64
        return derived(f"{name}({', '.join(x.text for x in reals)})", result, *reals, is_weak=True)

    return call


def _log(paths: Paths, x: Value, base: Value | None = None, /) -> Value:
    logs = [number(_real_function("log", 1)(paths, each)) for each in (x, base) if each]
    return operate(paths.writer, "divide", *logs) if base else logs[0]


def _hypot(paths: Paths, x: Value, y: Value, /, *more: Value) -> Value:
    return functools.reduce(functools.partial(_real_function("hypot", 2), paths), (x, y, *more))


def _whole(name: str, paths: Paths, x: Value, /) -> Value:
    value = number(x)
    if value.dtype.kind == "f":
        value = operate(paths.writer, name, value, as_python=False)
    return _as_int(paths, value)


def _as_int(_: Paths, x: Value, /) -> Value:
    value = number(x)
    if value.is_constant and value.dtype == uint64:
        return literal(int(value.sample))
    return convert(stored(value, int64), int64, is_weak=True)


def _as_float(_: Paths, x: Value, /) -> Value:
    if isinstance(x, Host) and x.value in ("inf", "+inf", "-inf", "nan"):
        return literal(float(x.value))
    return _real(x)


def astype(paths: Paths, x: Value, /, dtype: Value) -> Value:
    return elementwise(paths.writer, lambda each: convert(each, dtype_of(dtype)), x)


def _extreme(is_better: str, paths: Paths, first: Value, /, *others: Value) -> Value:
    """Python's own: the first of the best."""

    def better(a: Value, b: Value) -> Value:
        best, other = paths.writer.steady(number(a)), paths.writer.steady(number(b))
        if all(x.dtype == int64 and x.is_weak and not x.blend for x in (best, other)):
            return operate(paths.writer, "minimum" if is_better == "less" else "maximum", best, other)
        return paths.choose(truth(operate(paths.writer, is_better, other, best)), lambda: other, lambda: best)

    found = [first, *others] if others else series.items(paths, first)
    if not found:
        raise RefusalError("an empty sequence has no least or greatest item.")
    return functools.reduce(better, found)


def _sum(paths: Paths, values: Value, /, start: Value = ZERO) -> Value:
    add = functools.partial(elementwise, paths.writer, functools.partial(operate, paths.writer, "add"))
    return functools.reduce(add, series.items(paths, values), start)


def _logic(name: str, start: Number, paths: Paths, values: Value, /) -> Value:
    truths = (truth(number(each)) for each in series.items(paths, values))
    return functools.reduce(functools.partial(operate, paths.writer, name), truths, start)


def _round(paths: Paths, x: Value, /) -> Value:
    return elementwise(
        paths.writer,
        lambda a: (
            operate(paths.writer, "rint", a, as_python=False) if a.dtype.kind in "fc" else convert(a, a.dtype)
        ),
        x,
    )


def _where(paths: Paths, condition: Value, a: Value, b: Value, /) -> Value:
    def pick(holds: Number, x: Number, y: Number) -> Number:
        dtype = np.result_type(
            *(each.dtype.type(0).item() if each.is_weak else each.dtype for each in (x, y))
        )
        return either(truth(holds), convert(x, dtype), convert(y, dtype))

    return elementwise(paths.writer, pick, condition, a, b)


def _full(paths: Paths, shape: Value, fill_value: Value, dtype: Value = NONE) -> Value:
    lengths = [pinned(each, "the shape of a kernel's own array") for each in shape_of(paths, shape)]
    first = paths.writer.bind(number(as_array(paths, number(fill_value), dtype)))
    made = arrays.local(paths.writer, lengths, first.dtype)
    if fill_value is not ZERO:
        arrays.fill(paths.writer, made, first)
    return made


def _maker(fill: Number) -> Function:
    return lambda paths, shape, dtype=NONE: _full(
        paths, shape, fill, Host(float64) if dtype is NONE else dtype
    )


def _maker_like(fill: Number) -> Function:
    def make(paths: Paths, model: Value, /, dtype: Value = NONE) -> Value:
        array = expect(model, Array, "an array")
        return _full(paths, Group(array.shape), fill, Host(array.storage.dtype) if dtype is NONE else dtype)

    return make


def _eye(paths: Paths, rows: Value, columns: Value = NONE, /, *, dtype: Value = NONE) -> Value:
    shape = Group((rows, rows if columns is NONE else columns))
    made = expect(_maker(ZERO)(paths, shape, dtype), Array, "an array")
    for k in map(literal, range(min(count.sample for count in made.shape))):
        arrays.store(paths.writer, arrays.part(paths.writer, made, [k, k]), ONE)
    return made


def replaced(paths: Paths, old: Value, /, **changes: Value) -> Value:
    group = paths.merger.as_group(old)
    if not isinstance(group, Group) or group.kind is None:
        raise RefusalError(f"this needs a named tuple or a dataclass, not {described(old)}.")
    fields = dict(zip(fields_of(group.kind.value), group.items, strict=True))
    if unknown := changes.keys() - fields.keys():
        raise RefusalError(f"{described(group)} has no field `{min(unknown)}`.")
    return paths.writer.settled(Group(tuple((fields | changes).values()), group.kind))


def _on_type(function: Callable[[Any], object]) -> Function:
    return lambda _, dtype, /: Host(function(dtype_of(dtype)))


_partial = functools.partial
_ONE_REAL = (
    "sqrt cbrt exp exp2 expm1 log2 log10 log1p sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh "
    "erf erfc lgamma fabs isnan isinf isfinite"
)
FUNCTIONS: dict[object, Function] = {
    **{getattr(np, name): _partial(ufunc, name) for name in FORMS},
    **{dtype.type: _partial(astype, dtype=Host(dtype)) for dtype in NUMPY_TYPES},
    **{getattr(math, name): _real_function(name, 1) for name in _ONE_REAL.split()},
    **{
        getattr(math, x): _real_function(x, 2)
        for x in ("atan2", "copysign", "fmod", "nextafter", "pow", "remainder")
    },
    **{getattr(math, name): _partial(_whole, name) for name in ("floor", "ceil", "trunc")},
    math.gamma: _real_function("tgamma", 1),
    math.log: _log,
    math.hypot: _hypot,
    math.radians: lambda paths, x, /: operate(paths.writer, "radians", _real(x)),
    math.degrees: lambda paths, x, /: operate(paths.writer, "degrees", _real(x)),
    abs: lambda paths, x, /: elementwise(paths.writer, _partial(operate, paths.writer, "absolute"), x),
    pow: lambda paths, a, b, /: elementwise(paths.writer, _partial(operate, paths.writer, "power"), a, b),
    divmod: lambda paths, a, b, /: paths.writer.settled(
        Group(tuple(operate(paths.writer, x, number(a), number(b)) for x in ("floor_divide", "remainder")))
    ),
    round: _partial(_whole, "rint"),
    int: _as_int,
    float: _as_float,
    bool: lambda _, x, /: truth(number(x)),
    min: _partial(_extreme, "less"),
    max: _partial(_extreme, "greater"),
    sum: _sum,
    any: _partial(_logic, "logical_or", FALSE),
    all: _partial(_logic, "logical_and", TRUE),
    len: series.length,
    range: series.of_range,
    enumerate: series.enumerated,
    zip: series.zipped,
    reversed: series.backwards,
    tuple: lambda paths, x, /: Group(tuple(series.items(paths, x))),
    dataclasses.replace: replaced,
    np.astype: astype,
    np.round: _round,
    np.where: _where,
    np.clip: lambda paths, x, low, high, /: ufunc("minimum", paths, ufunc("maximum", paths, x, low), high),
    np.full: _full,
    np.empty: _maker(ZERO),
    np.zeros: _maker(ZERO),
    np.ones: _maker(ONE),
    np.eye: _eye,
    np.identity: lambda paths, n, /, dtype=NONE: _eye(paths, n, dtype=dtype),
    np.empty_like: _maker_like(ZERO),
    np.zeros_like: _maker_like(ZERO),
    np.ones_like: _maker_like(ONE),
    np.finfo: _on_type(np.finfo),
    np.iinfo: _on_type(np.iinfo),
}
