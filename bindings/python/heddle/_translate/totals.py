"""NumPy's functions of whole arrays: reductions and products."""

from __future__ import annotations

import functools
from collections.abc import Callable

import numpy as np

from heddle._errors import Error
from heddle._translate import arrays
from heddle._translate.arrays import grid, number
from heddle._translate.complexes import part
from heddle._translate.numbers import BOOL, ONE, ZERO, convert, either, literal, operate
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


def _combined(paths: Paths, name: str, x: Value, term: Callable[[Number, Number], Number]) -> Number:
    """Combines the term of each element and its position in row order, in the type of `total_type`."""
    writer = paths.writer
    if not isinstance(x, Array) or arrays.is_small(x):
        numbers = [term(each, literal(k)) for k, each in enumerate(grid(writer, x).flat)]
        return _fold(paths, name, numbers, total_type(name, numbers[0].dtype))

    def term_at(at: list[Number]) -> Number:
        position = at[0]
        for k, count in zip(at[1:], x.shape[1:], strict=True):
            position = operate(writer, "add", operate(writer, "multiply", position, count), k)
        return term(number(arrays.subscript(writer, x, at)), position)

    return _looped(paths, name, x.shape, term_at)


def _operand(paths: Paths, x: Value) -> tuple[Value, DType]:
    """An array or a number, and the type of its elements."""
    found = as_array(paths, x) if isinstance(x, Group) else x
    return found, found.storage.dtype if isinstance(found, Array) else number(found).dtype


def _reduction(name: str, paths: Paths, x: Value, /) -> Number:
    array, own = _operand(paths, x)
    total = _combined(paths, name, array, lambda each, _: each)
    return convert(total, own) if own == float16 and total.dtype != BOOL else total


def _position_of(name: str, paths: Paths, x: Value, /) -> Value:
    """Of the first least or greatest element. That is a NaN if there is any."""
    writer, (array, _) = paths.writer, _operand(paths, x)
    best = writer.bind(_reduction(name, paths, array))

    def term(each: Number, position: Number) -> Number:
        is_best = operate(writer, "equal", each, best), operate(writer, "not_equal", each, each)
        return either(operate(writer, "logical_or", *is_best), position, literal(np.iinfo(int64).max))

    return _combined(paths, "minimum", array, term)


def size(paths: Paths, x: Value, /) -> Number:
    shape = x.shape if isinstance(x, Array) else ()
    return functools.reduce(functools.partial(operate, paths.writer, "multiply"), shape) if shape else ONE


def _real_sum(paths: Paths, x: Value) -> Number:
    return _combined(
        paths, "add", x, lambda each, _: each if each.dtype.kind in "fc" else convert(each, float64)
    )


def _mean(paths: Paths, x: Value, /) -> Value:
    array, own = _operand(paths, x)
    mean = operate(paths.writer, "divide", _real_sum(paths, array), size(paths, array), as_python=False)
    return convert(mean, own) if own == float16 else mean


def _variance(paths: Paths, x: Value, /, *, ddof: Value = ZERO) -> Number:
    apply, (array, own) = functools.partial(operate, paths.writer, as_python=False), _operand(paths, x)
    if own.kind == "c":
        raise RefusalError("a kernel's variance takes real numbers. Add those of .real and .imag.")
    dtype, count = own if own.kind == "f" else float64, paths.writer.bind(size(paths, array))

    def share(total: Number, parts: Number) -> Number:
        # NumPy rounds the sum, and then divides it by a 64-bit integer.
        return convert(apply("divide", convert(convert(total, dtype), float64), parts), dtype)

    mean = paths.writer.bind(share(_real_sum(paths, array), count))
    squares = _combined(paths, "add", array, lambda each, _: apply("square", apply("subtract", each, mean)))
    return share(squares, apply("maximum", apply("subtract", count, number(ddof)), ZERO))


def _deviation(paths: Paths, x: Value, /, *, ddof: Value = ZERO) -> Value:
    return operate(paths.writer, "sqrt", _variance(paths, x, ddof=ddof), as_python=False)


def transpose(paths: Paths, x: Value, /) -> Value:
    array, _ = _operand(paths, x)
    return arrays.transposed(array) if isinstance(array, Array) else array


def _trace(paths: Paths, x: Value, /) -> Value:
    numbers = grid(paths.writer, as_array(paths, x))
    if numbers.ndim != 2:
        raise RefusalError("in a kernel, a trace takes a matrix.")
    return _reduction("add", paths, arrays.from_grid(paths.writer, numbers.diagonal()))


def _outer(paths: Paths, a: Value, b: Value, /) -> Value:
    u, v = (grid(paths.writer, as_array(paths, x)) for x in (a, b))
    products = [operate(paths.writer, "multiply", x, y, as_python=False) for x in u.flat for y in v.flat]
    return arrays.filled(paths.writer, (u.size, v.size), products)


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
    np.var: _variance,
    np.std: _deviation,
    np.argmin: functools.partial(_position_of, "minimum"),
    np.argmax: functools.partial(_position_of, "maximum"),
    np.transpose: transpose,
    np.trace: _trace,
    np.outer: _outer,
    np.dot: dot,
    np.matmul: dot,
    np.cross: _cross,
    np.linalg.norm: _norm,
}
