"""Making complex numbers and taking them apart, and the functions of `cmath`."""

from __future__ import annotations

import cmath
import functools

import numpy as np

from heddle._translate.arrays import elementwise, is_number, number
from heddle._translate.numbers import FALSE, ZERO, convert, derived, operate
from heddle._translate.paths import Paths
from heddle._translate.values import Function, Group, Number, RefusalError, Value
from heddle._translate.writer import spelling
from heddle._types import complex128, float64


def part(name: str, _: Paths, value: Value, /) -> Number:
    """`real` or `imag`."""
    if not is_number(value):
        raise RefusalError(f"in a kernel, `{name}` is for single numbers. Write x[i].{name}.")
    x = number(value)
    if x.dtype.kind != "c":
        return x if name == "real" else convert(FALSE, x.dtype, is_weak=x.is_weak)
    return derived(f"{x.text}.{name}()", np.finfo(x.dtype).dtype, x, is_weak=x.is_weak)


def conjugate(paths: Paths, value: Value, /) -> Value:
    """The method, which leaves a Python number one."""

    def of(x: Number) -> Number:
        return operate(paths.writer, "conjugate", x) if x.dtype.kind == "c" else x

    return elementwise(paths.writer, of, value)


def _pythons(paths: Paths, value: Value) -> Number:
    return paths.writer.steady(convert(number(value), complex128, is_weak=True))


def _make(paths: Paths, /, real: Value = ZERO, imag: Value | None = None) -> Value:
    if imag is None:
        return _pythons(paths, real)
    a, b = (convert(number(each), float64) for each in (real, imag))
    return derived(f"{spelling(complex128)}({a.text}, {b.text})", complex128, a, b, is_weak=True)


def _angle(paths: Paths, z: Number) -> Number:
    z = paths.writer.steady(z)
    return operate(paths.writer, "arctan2", part("imag", paths, z), part("real", paths, z), as_python=False)


def _phase(paths: Paths, z: Value, /) -> Number:
    return convert(_angle(paths, _pythons(paths, z)), float64, is_weak=True)


def _polar(paths: Paths, value: Value, /) -> Value:
    z = _pythons(paths, value)
    return Group((operate(paths.writer, "absolute", z), _phase(paths, z)))


def _rect(_: Paths, r: Value, phi: Value, /) -> Value:
    size, angle = (convert(number(each), float64) for each in (r, phi))
    text = f"{spelling(complex128)}(hd::math::polar({size.text}, {angle.text}))"
    return derived(text, complex128, size, angle, is_weak=True)


def _of_cmath(name: str, paths: Paths, z: Value, /) -> Value:
    return operate(paths.writer, name, _pythons(paths, z))


_AS_NUMPYS = "sqrt exp log sin cos sinh cosh isnan isinf isfinite"
FUNCTIONS: dict[object, Function] = {
    **{getattr(cmath, name): functools.partial(_of_cmath, name) for name in _AS_NUMPYS.split()},
    complex: _make,
    cmath.phase: _phase,
    cmath.polar: _polar,
    cmath.rect: _rect,
    np.real: functools.partial(part, "real"),
    np.imag: functools.partial(part, "imag"),
    np.angle: lambda paths, z, /: elementwise(paths.writer, functools.partial(_angle, paths), z),
}
