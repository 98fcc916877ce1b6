"""NumPy's functions of whole arrays: reductions and products."""

from __future__ import annotations

import functools
from collections.abc import Callable

import numpy as np

from heddle._errors import Error
from heddle._translate import arrays
from heddle._translate.arrays import grid, number
from heddle._translate.complexes import part
from heddle._translate.numbers import BOOL, ONE, ZERO, convert, literal, operate
from heddle._translate.paths import Paths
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
from heddle._types import DTYPES, DType, code_of, float16, float32, float64, int64, uint64

REDUCTIONS = {
    "sum": "add", "prod": "multiply", "min": "minimum", "max": "maximum", "any": "logical_or",
    "all": "logical_and",
}  # fmt: skip


def dtype_of(value: Value) -> DType:
    try:
        return DTYPES[code_of(np.dtype(expect(value, Host, "a dtype").value))]
    except (Error, TypeError):
        raise RefusalError(f"{described(value)} is no type that a kernel has.") from None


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
        if dtype.kind == "c":
            raise RefusalError("complex numbers have no order. Compare their abs() or their .real.")
        return dtype
    return float32 if dtype == float16 else {"f": dtype, "c": dtype, "u": uint64}.get(dtype.kind, int64)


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
        return convert(each, float64) if as_reals and each.dtype.kind not in "fc" else each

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
    if numbers[0].dtype.kind == "c":
        numbers = [part(name, paths, each) for name in ("real", "imag") for each in numbers]
    flat = arrays.filled(
        paths.writer, (len(numbers),), numbers, None if numbers[0].dtype.kind == "f" else float64
    )
    return operate(paths.writer, "sqrt", number(dot(paths, flat, flat)), as_python=False)


FUNCTIONS: dict[object, Function] = {
    **{getattr(np, name): functools.partial(_reduction, how) for name, how in REDUCTIONS.items()},
    np.array: as_array,
    np.copy: as_array,
    np.size: size,
    np.mean: _mean,
    np.dot: dot,
    np.matmul: dot,
    np.cross: _cross,
    np.linalg.norm: _norm,
}
