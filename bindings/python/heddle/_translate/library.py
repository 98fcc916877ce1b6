"""The functions of Python, `math` and NumPy that a kernel may call."""

from __future__ import annotations

import dataclasses
import functools
import math
from collections.abc import Callable
from typing import Any

import numpy as np

from heddle._errors import Error
from heddle._translate import arrays, series
from heddle._translate.arrays import elementwise, grid, number
from heddle._translate.merging import fields_of
from heddle._translate.numbers import (
    BOOL,
    FALSE,
    FORMS,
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
from heddle._translate.values import NONE, Array, Group, Host, Number, RefusalError, Value, described, expect
from heddle._types import DTYPES, NUMPY_REALS, DType, code_of, float16, float32, float64, int64, uint64

Function = Callable[..., Value]
"""It takes the Paths, and then the call's arguments."""


def dtype_of(value: Value) -> DType:
    try:
        return DTYPES[code_of(np.dtype(expect(value, Host, "a dtype").value))]
    except (Error, TypeError):
        raise RefusalError(f"{described(value)} is no type that a kernel has.") from None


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


def as_array(paths: Paths, value: Value, /, dtype: Value = NONE) -> Value:
    numbers = grid(paths.writer, value)
    chosen = None if dtype is NONE else dtype_of(dtype)
    if not numbers.shape:
        return convert(numbers.item(), chosen or numbers.item().dtype)
    return arrays.from_grid(paths.writer, numbers, chosen)


def total_type(name: str, dtype: DType) -> DType:
    if name.startswith("logical"):
        return BOOL
    if name not in ("add", "multiply"):
        return dtype
    return float32 if dtype == float16 else {"f": dtype, "u": uint64}.get(dtype.kind, int64)


def _fold(paths: Paths, name: str, numbers: list[Number], dtype: DType) -> Number:
    terms = [convert(each, dtype) for each in numbers]
    return functools.reduce(lambda a, b: operate(paths.writer, name, a, b, as_python=False), terms)


def _looped(
    paths: Paths, name: str, shape: tuple[Number, ...], term: Callable[[list[Number]], Number]
) -> Number:
    """Combines the terms over a shape that is too large to write out, or that only the run knows."""
    writer, indices = paths.writer, [Number(paths.writer.name(), int64, is_weak=True) for _ in shape]
    with writer.into([]) as block:
        each = term(indices)
        total = Number(writer.name(), total_type(name, each.dtype))
        writer.add(f"{total.text} = {operate(writer, name, total, convert(each, total.dtype)).text};")
    identity = getattr(np, name).identity
    start = term([ZERO] * len(shape)) if identity is None else literal(identity)
    writer.add(f"auto {total.text} = {convert(start, total.dtype).text};")
    loops = (
        f"for (int64_t {k.text} = 0; {k.text} < {n.text}; ++{k.text})"
        for k, n in zip(indices, shape, strict=True)
    )
    writer.add_block(" ".join(loops), block)
    return total


def _total(paths: Paths, name: str, x: Value, *, as_reals: bool = False) -> tuple[Number, DType]:
    """The combination in the type that it is made in, and the type of its terms."""

    def term(each: Number) -> Number:
        return convert(each, float64) if as_reals and each.dtype.kind != "f" else each

    if isinstance(x, Array) and not arrays.is_small(x):
        total = _looped(paths, name, x.shape, lambda at: term(number(arrays.subscript(paths.writer, x, at))))
        return total, x.storage.dtype
    numbers = [term(each) for each in grid(paths.writer, x).flat]
    return _fold(paths, name, numbers, total_type(name, numbers[0].dtype)), numbers[0].dtype


def _reduction(name: str, paths: Paths, x: Value, /) -> Value:
    total, own = _total(paths, name, as_array(paths, x) if isinstance(x, Group) else x)
    return convert(total, own) if own == float16 and total.dtype != BOOL else total


def size(paths: Paths, x: Value, /) -> Number:
    shape = x.shape if isinstance(x, Array) else ()
    return functools.reduce(functools.partial(operate, paths.writer, "multiply"), shape) if shape else ONE


def _mean(paths: Paths, x: Value, /) -> Value:
    array = as_array(paths, x) if isinstance(x, Group) else x
    total, own = _total(paths, "add", array, as_reals=True)
    mean = operate(paths.writer, "divide", total, size(paths, array), as_python=False)
    return convert(mean, own) if own == float16 else mean


def _round(paths: Paths, x: Value, /) -> Value:
    return elementwise(
        paths.writer,
        lambda a: (
            operate(paths.writer, "rint", a, as_python=False) if a.dtype.kind == "f" else convert(a, a.dtype)
        ),
        x,
    )


def _long_dot(paths: Paths, a: Array, b: Array) -> Value:
    def term(at: list[Number]) -> Number:
        return operate(
            paths.writer, "multiply", *(number(arrays.subscript(paths.writer, x, at)) for x in (a, b))
        )

    is_even = operate(paths.writer, "equal", a.shape[0], b.shape[0])
    paths.writer.require(is_even, "the vectors of a product must have one length")
    return convert(_looped(paths, "add", a.shape, term), np.result_type(a.storage.dtype, b.storage.dtype))


def dot(paths: Paths, a: Value, b: Value, /) -> Value:
    if (
        isinstance(a, Array)
        and isinstance(b, Array)
        and len(a.shape) == len(b.shape) == 1
        and not (arrays.is_small(a) and arrays.is_small(b))
    ):
        return _long_dot(paths, a, b)
    left, right = (grid(paths.writer, as_array(paths, x)) for x in (a, b))
    if not (0 < left.ndim <= 2 and 0 < right.ndim <= 2 and left.shape[-1] == right.shape[0]):
        raise RefusalError(f"the shapes {left.shape} and {right.shape} have no matrix product.")
    sums = []
    for row in np.atleast_2d(left):
        for column in np.atleast_2d(right.T):
            terms = [operate(paths.writer, "multiply", *pair) for pair in zip(row, column, strict=True)]
            sums.append(_fold(paths, "add", terms, terms[0].dtype))
    shape = left.shape[:-1] + right.shape[1:]
    return arrays.filled(paths.writer, shape, sums) if shape else sums[0]


def _cross(paths: Paths, a: Value, b: Value, /) -> Value:
    u, v = (grid(paths.writer, as_array(paths, x)) for x in (a, b))
    if {u.shape, v.shape} != {(3,)}:
        raise RefusalError("a cross product takes two vectors of three numbers.")
    times = functools.partial(operate, paths.writer, "multiply")
    parts = [
        operate(paths.writer, "subtract", times(u[k - 2], v[k - 1]), times(u[k - 1], v[k - 2]))
        for k in range(3)
    ]
    return arrays.filled(paths.writer, (3,), parts)


def _norm(paths: Paths, x: Value, /) -> Value:
    numbers = list(grid(paths.writer, as_array(paths, x)).flat)
    flat = arrays.filled(
        paths.writer, (len(numbers),), numbers, None if numbers[0].dtype.kind == "f" else float64
    )
    return ufunc("sqrt", paths, dot(paths, flat, flat))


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
REDUCTIONS = {
    "sum": "add", "prod": "multiply", "min": "minimum", "max": "maximum", "any": "logical_or",
    "all": "logical_and",
}  # fmt: skip

FUNCTIONS: dict[object, Function] = {
    **{getattr(np, name): _partial(ufunc, name) for name in FORMS},
    **{getattr(np, name): _partial(_reduction, how) for name, how in REDUCTIONS.items()},
    **{dtype.type: _partial(astype, dtype=Host(dtype)) for dtype in NUMPY_REALS},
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
    np.array: as_array,
    np.copy: as_array,
    np.astype: astype,
    np.size: size,
    np.mean: _mean,
    np.round: _round,
    np.dot: dot,
    np.matmul: dot,
    np.cross: _cross,
    np.linalg.norm: _norm,
    np.where: _where,
    np.clip: lambda paths, x, low, high, /: ufunc("minimum", paths, ufunc("maximum", paths, x, low), high),
    np.full: _full,
    np.empty: _maker(ZERO),
    np.zeros: _maker(ZERO),
    np.ones: _maker(ONE),
    np.empty_like: _maker_like(ZERO),
    np.zeros_like: _maker_like(ZERO),
    np.ones_like: _maker_like(ONE),
    np.finfo: _on_type(np.finfo),
    np.iinfo: _on_type(np.iinfo),
}
