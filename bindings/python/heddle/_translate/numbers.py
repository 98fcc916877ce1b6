"""Arithmetic on single numbers, with NumPy's types and results."""

from __future__ import annotations

import contextlib
import dataclasses
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from heddle._translate.forms import AND, COMPARISONS, COMPLEX_FORMS, FORMS, OR
from heddle._translate.values import Blend, Number, RefusalError
from heddle._translate.writer import Writer, spelling
from heddle._types import NUMPY_TYPES, DType, complex128, float16, float32, float64, int64, uint64

BOOL = np.dtype(bool)

_OPERATORS: dict[str, Callable[..., Any]] = {
    "add": operator.add, "subtract": operator.sub, "multiply": operator.mul, "divide": operator.truediv,
    "floor_divide": operator.floordiv, "remainder": operator.mod, "power": operator.pow,
    "left_shift": operator.lshift, "right_shift": operator.rshift, "bitwise_and": operator.and_,
    "bitwise_or": operator.or_, "bitwise_xor": operator.xor, "negative": operator.neg,
    "positive": operator.pos, "invert": lambda x: ~(x + 0 if isinstance(x, bool) else x), "absolute": abs,
    "logical_not": operator.not_, "equal": operator.eq, "not_equal": operator.ne, "less": operator.lt,
    "less_equal": operator.le, "greater": operator.gt, "greater_equal": operator.ge,
    "minimum": min, "maximum": max,
}  # fmt: skip


def type_of(value: object) -> tuple[DType, bool] | None:
    """The dtype of a number that kernels have, and whether it is Python's own."""
    if isinstance(value, np.generic):
        return (value.dtype, False) if value.dtype in NUMPY_TYPES else None
    for sort, dtype in ((bool, BOOL), (int, int64), (float, float64), (complex, complex128)):
        if isinstance(value, sort):
            return dtype, True
    return None


def fits(value: int, dtype: DType) -> bool:
    return bool(np.iinfo(dtype).min <= value <= np.iinfo(dtype).max)


def literal(value: Any) -> Number:
    found = type_of(value)
    if found is None:
        raise RefusalError(f"a kernel has no numbers of type {type(value).__name__}.")
    dtype, is_weak = found
    if dtype == BOOL:
        return Number(str(bool(value)).lower(), dtype, is_weak, sample=value)
    if dtype.kind in "fc":
        parts = (value.real, value.imag) if dtype.kind == "c" else (value,)
        # repr leaves out a NaN's sign.
        signed = ("-" * bool(np.signbit(x)) + repr(abs(float(x))) for x in parts)
        digits = ", ".join(signed).replace("inf", "INFINITY").replace("nan", "NAN")
    else:
        digits = str(int(value)) if abs(int(value)) < 2**63 else f"{int(value) % 2**64}ULL"
    return Number(f"{spelling(dtype)}({digits})", dtype, is_weak, sample=value)


ZERO, ONE, TRUE, FALSE = literal(0), literal(1), literal(True), literal(False)


def derived(text: str, dtype: DType, *operands: Number, is_weak: bool = False) -> Number:
    return Number(text, dtype, is_weak, any(each.reads for each in operands))


def _sampled(result: Number, function: Callable[..., Any], *operands: Number) -> Number:
    """Computes on the host too, if the operands are known there."""
    if any(each.sample is None for each in operands):
        return result
    with contextlib.suppress(ArithmeticError, ValueError), np.errstate(divide="raise", over="ignore"):
        sample = function(*(each.sample for each in operands))
        if type_of(sample) == (result.dtype, result.is_weak):
            pins = tuple(pin for each in operands for pin in each.pins)
            return dataclasses.replace(result, sample=sample, pins=pins) if pins else literal(sample)
    return result


def convert(x: Number, dtype: DType, *, is_weak: bool = False) -> Number:
    """NumPy's integers wrap. A Python integer or a real that doesn't fit an integer type is an error."""
    if x.dtype.kind == "c" and dtype.kind not in "cb":
        raise RefusalError(
            f"{x.type_name} doesn't convert to {dtype}. Take its .real or abs(), or use cmath."
        )
    is_checked = dtype.kind in "iu" and x.dtype != BOOL and (x.is_weak or x.dtype.kind == "f")

    def on_host(value: Any) -> Any:
        with np.errstate(all="ignore"):
            result = dtype.type(int(value) if is_checked else value)
        return result.item() if is_weak else result

    if x.is_constant:
        try:
            return literal(on_host(x.sample))
        except (OverflowError, ValueError):
            advice = " A Python int has 64 bits and a sign here: for more, use np.uint64." * (dtype == int64)
            raise RefusalError(f"{x.sample} doesn't fit {dtype}.{advice}") from None
    if x.blend and is_checked and dtype != int64:
        wrapped = derived(f"{spelling(dtype)}({x.text})", dtype, x)
        if x.blend.always_fits(dtype):
            return wrapped
        return either(x.blend.is_narrow, wrapped, convert(dataclasses.replace(x, blend=None), dtype))
    text = x.text
    if x.dtype.kind == "c" and dtype == BOOL:
        text = f"({text} != {spelling(x.dtype)}())"
    elif x.dtype.kind != "c" and dtype.kind == "c":
        text = f"{spelling(dtype)}({convert(x, np.finfo(dtype).dtype).text})"
    elif x.dtype != dtype:
        text = f"float({text})" if x.dtype == float16 else text
        text = f"heddle_fit({spelling(dtype)}(), {text})" if is_checked else f"{spelling(dtype)}({text})"
    return _sampled(derived(text, dtype, x, is_weak=is_weak), on_host, x)


def stored(x: Number, dtype: DType) -> Number:
    """For one element of an array. NumPy checks that a signed one can hold its value."""
    if (
        dtype.kind != "i"
        or x.dtype.kind not in "iu"
        or np.can_cast(x.dtype, dtype)
        or (x.blend and x.blend.always_fits(dtype))
    ):
        return convert(x, dtype)
    if x.is_constant:
        return convert(literal(int(x.sample)), dtype)
    return derived(f"heddle_fit({spelling(dtype)}(), {x.text})", dtype, x)


def truth(x: Number) -> Number:
    return convert(x, BOOL, is_weak=True)


def as_index(x: Number) -> Number:
    if x.dtype.kind not in "iu":
        raise RefusalError(f"this needs an integer, not {x.type_name}. Divide with //, or call int().")
    return convert(x, int64, is_weak=True)


def pinned(x: Number, what: str) -> int:
    """The value of an integer that the translation depends on."""
    sample = as_index(x).sample
    if sample is None:
        raise RefusalError(f"{what} must be known at the launch: make it of constants, arguments and shapes.")
    for pin in x.pins:
        pin()
    return int(sample)


def either(condition: Number, a: Number, b: Number) -> Number:
    """`a` and `b` have one type."""
    if condition.is_constant:
        return a if condition.sample else b
    text = f"({condition.text} ? {a.text} : {b.text})"
    if b.text == FALSE.text or a.text == TRUE.text:
        text = (
            OR.format(condition.text, b.text) if a.text == TRUE.text else AND.format(condition.text, a.text)
        )
    result = derived(text, a.dtype, condition, a, b, is_weak=a.is_weak)
    return _sampled(result, lambda holds, x, y: x if holds else y, condition, a, b)


def _compare_integers(writer: Writer, name: str, a: Number, b: Number) -> str:
    """By value, whatever the types."""
    compare, form = _OPERATORS[name], FORMS[name][0]
    for known, other in ((a, b), (b, a)):
        if known.is_constant and not fits(int(known.sample), other.dtype):
            return literal(compare(*(int(x.sample) if x is known else 0 for x in (a, b)))).text
    open_types = {x.dtype for x in (a, b) if not x.is_constant}
    if uint64 not in open_types or all(each.kind == "u" for each in open_types):
        common = np.result_type(*open_types)
        return form.format(convert(a, common).text, convert(b, common).text)
    a, b = writer.steady(a), writer.steady(b)
    signed, if_negative = (a, compare(-1, 0)) if a.dtype.kind == "i" else (b, compare(0, -1))
    unsigned = form.format(f"uint64_t({a.text})", f"uint64_t({b.text})")
    return f"({signed.text} < 0 ? {literal(if_negative).text} : {unsigned})"


def _loop_of(name: str, operands: tuple[Number, ...], *, as_python: bool) -> tuple[DType, ...]:
    """The types to which NumPy converts the operands, and then that of its result."""
    sorts: list[Any] = [x.dtype for x in operands]
    if not all(x.is_weak for x in operands):
        weak = {"i": int, "f": float, "c": complex}
        sorts = [weak.get(x.dtype.kind, x.dtype) if x.is_weak else x.dtype for x in operands]
    elif as_python and not name.startswith(("bitwise", "logical")):
        is_fraction = name == "power" and operands[1].is_constant and operands[1].sample.real < 0
        sorts = [np.promote_types(each, float64 if is_fraction else int64) for each in sorts]
    try:
        return tuple(getattr(np, name).resolve_dtypes((*sorts, None)))
    except TypeError:
        types = " and ".join(x.type_name for x in operands)
        raise RefusalError(f"NumPy has no `{name}` for {types}. Convert with int() or float().") from None


def _text_of(writer: Writer, name: str, operands: list[Number], result: Number) -> str:
    inner = operands[0].dtype
    if name == "power" and operands[1].is_constant and operands[1].sample == 2:
        name = "square"
    form = (
        COMPLEX_FORMS[name] if inner.kind == "c" else FORMS[name]["fib".index(inner.kind.replace("u", "i"))]
    )
    if name == "power" and inner.kind == "f" and operands[1].is_constant and operands[1].sample == 0.5:
        form = "({0} == -INFINITY ? -{0} : sqrt({0}) + 0)"
    if inner == float16:
        if name == "nextafter":
            raise RefusalError("a kernel has no `nextafter` for float16. Use float32.")
        operands, inner = [convert(x, float32) for x in operands], float32
    texts = [(writer.steady(x) if form.count("{0}") > 1 else x).text for x in operands]
    text = form.format(
        *texts, all=", ".join(texts), type=spelling(inner), is_pythons=literal(result.is_weak).text
    )
    return f"float16({text})" if result.dtype == float16 else text


def _on_both_paths(writer: Writer, name: str, operands: list[Number], at: int, *, as_python: bool) -> Number:
    blend = operands[at].blend
    assert blend is not None
    operands = [writer.steady(x) for x in operands]
    own = operands[at]
    forms = derived(f"{spelling(blend.dtype)}({own.text})", blend.dtype), dataclasses.replace(own, blend=None)
    given = [(*operands[:at], each, *operands[at + 1 :]) for each in forms]
    narrow = operate(writer, name, *given[0], as_python=as_python)
    loops = [_loop_of(name, each, as_python=as_python) for each in given]
    if blend.fits and loops[0] == loops[1] and not all(x.is_weak for x in given[1]):
        return narrow
    wide = operate(writer, name, *given[1], as_python=as_python)
    if narrow.dtype == wide.dtype and not (narrow.blend or wide.blend):
        return either(blend.is_narrow, narrow, wide)
    if narrow.dtype.kind in "fc":
        common = np.promote_types(narrow.dtype, wide.dtype)
        return either(blend.is_narrow, convert(narrow, common), convert(wide, common))
    if wide.dtype != int64 or narrow.dtype == uint64 or (wide.blend and wide.blend.dtype != narrow.dtype):
        raise RefusalError(
            f"a number here is a Python int on one path and np.{blend.dtype} on another, so the result's "
            "type depends on the path. Convert it with int()."
        )
    is_narrow = either(blend.is_narrow, TRUE, wide.blend.is_narrow) if wide.blend else blend.is_narrow
    value = either(blend.is_narrow, as_index(narrow), as_index(wide))
    return dataclasses.replace(value, blend=Blend(is_narrow, narrow.dtype, fits=False))


def _for_complex(name: str, operands: tuple[Number, ...], *, as_python: bool) -> tuple[Number, ...]:
    """The operands of a function, of which one at least is complex."""
    if name.startswith("logical"):
        return tuple(convert(x, BOOL, is_weak=x.is_weak) for x in operands)
    if name not in COMPLEX_FORMS:
        raise RefusalError(
            f"a kernel has no `{name}` for complex numbers. Write it with .real, .imag or abs()."
        )
    first, last = operands[0], operands[-1]
    if as_python and first.is_weak and first.dtype == complex128 and last.dtype == float64:
        # np.float64 derives from float, so Python's complex takes it for one of its own.
        return first, convert(last, float64, is_weak=True)
    return operands


def operate(writer: Writer, name: str, *operands: Number, as_python: bool = True) -> Number:
    """NumPy's function of that name. As an operator, it gives a Python number from Python numbers."""
    if any(x.dtype.kind == "c" for x in operands):
        operands = _for_complex(name, operands, as_python=as_python)
    blends = [at for at, x in enumerate(operands) if x.blend]
    if blends and not (name in COMPARISONS and all(x.dtype.kind in "iu" for x in operands)):
        return _on_both_paths(writer, name, list(operands), blends[0], as_python=as_python)
    is_weak = as_python and all(x.is_weak for x in operands)
    on_host = _OPERATORS.get(name) if as_python else None
    # Python's own arithmetic serves for constants, which may pass through any size.
    *inner, result = _loop_of(name, operands, as_python=as_python)
    made = derived("", result, *operands, is_weak=is_weak)
    made = _sampled(made, on_host, *operands) if on_host else made
    if made.is_constant:
        return made
    if name in COMPARISONS and all(x.dtype.kind in "iu" for x in operands):
        if all(x.is_constant for x in operands):
            return literal(np.bool_(_OPERATORS[name](*(int(x.sample) for x in operands))))
        text = _compare_integers(writer, name, *operands)
    else:
        text = _text_of(writer, name, [convert(x, to) for x, to in zip(operands, inner, strict=True)], made)
    return dataclasses.replace(made, text=text)
