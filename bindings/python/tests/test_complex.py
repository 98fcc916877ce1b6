"""Complex tensors, against NumPy."""

import operator
import pickle

import numpy as np
import pytest

import heddle as hd
from support import COMPILES, DTYPES, ON_CPU, assert_same, run_program

COMPLEX = [hd.complex64, hd.complex128]
each_type = pytest.mark.parametrize("dtype", COMPLEX, ids=str)

FUNCTIONS = [
    "abs", "acos", "acosh", "asin", "asinh", "atan", "atanh", "cos", "cosh", "exp", "exp2", "expm1", "log",
    "log10", "log1p", "log2", "reciprocal", "sign", "sin", "sinh", "sqrt", "tan", "tanh",
]  # fmt: skip
EXACT_UNARY = [
    "conj", "imag", "isfinite", "isinf", "isnan", "logical_not", "negative", "positive", "real", "round",
]  # fmt: skip
EXACT_BINARY = [
    "add", "equal", "greater", "greater_equal", "less", "less_equal", "logical_and", "logical_or",
    "logical_xor", "maximum", "minimum", "not_equal", "subtract",
]  # fmt: skip
# C says what these give for each zero, infinity and NaN.
IN_C = ["acos", "acosh", "asinh", "atanh", "cosh", "exp", "log", "sinh", "sqrt", "tanh"]


def grid(sizes, dtype):
    """Every number whose parts have these sizes."""
    parts = np.array([*sizes, *(-np.array(sizes))], np.finfo(dtype).dtype)
    return np.stack(np.meshgrid(parts, parts), -1).view(dtype).ravel()


def finite_values(dtype):
    limits = np.finfo(dtype)
    edge = np.log(limits.max)
    small = [0, limits.smallest_subnormal, limits.smallest_normal, 1e-25, 1e-9, 1e-3]
    ordinary = [0.3, 0.6, 0.8, 1 - limits.eps, 1, 1 + limits.eps, 1.5707964, 2, 15, 30]
    return grid([*small, *ordinary, edge + 0.2, 1e9, 1e20, limits.max / 3, limits.max], dtype)


def whole_values(shape, dtype, seed=0):
    """Sums of their products are exact in any order."""
    real, imaginary = np.random.default_rng(seed).integers(-3, 4, (2, *shape))
    return np.asarray(real + 1j * imaginary, dtype)


def assert_near(tensor, wanted, dtype, given=None, units=8):
    """Within so many units of the last place of the larger part, wherever the type holds both."""
    limits, found = np.finfo(dtype), np.asarray(tensor)
    size = np.maximum(np.abs(wanted.real), np.abs(wanted.imag))
    close = np.abs(found - wanted) <= units * (limits.eps * size + limits.smallest_subnormal)
    wrong = ~close & (size <= limits.max / 1.001)
    assert not wrong.any(), list(
        zip((wanted if given is None else given)[wrong][:4], found[wrong], strict=False)
    )


def reference(name, z):
    """In more digits than the tensors have, where the machine has them."""
    z = z.astype(np.clongdouble)
    if name == "log1p":  # NumPy's adds one first.
        return np.where(np.abs(z) < 1e-2, -sum((-z) ** k / k for k in range(1, 12)), np.log(z - -1))
    return getattr(np, name)(z)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_function_is_accurate_over_the_whole_range(name):
    for dtype in COMPLEX[FUNCTIONS.index(name) % 2 :][:1] if COMPILES else COMPLEX:
        z = finite_values(dtype)
        if name == "exp2":  # The angle is rounded.
            z = z[np.abs(z.imag) <= 2]
        found = getattr(hd, name)(hd.asarray(z))
        assert found.dtype == getattr(np, name)(z).dtype
        assert_near(found, reference(name, z), dtype, z)


@pytest.mark.parametrize("name", IN_C)
def test_function_on_zeros_infinities_and_nans(name):
    z = grid([0, 0.5, 1, 2, np.inf, np.nan], hd.complex128)
    found, wanted = np.asarray(getattr(hd, name)(hd.asarray(z))), getattr(np, name)(z)
    finite = np.isfinite(z)
    for part in (np.real, np.imag):
        # Beside an infinity or a NaN, C leaves some signs open.
        np.testing.assert_allclose(np.abs(part(found)), np.abs(part(wanted)), rtol=1e-14)
        np.testing.assert_array_equal(np.signbit(part(found))[finite], np.signbit(part(wanted))[finite])


@pytest.mark.parametrize("name", EXACT_UNARY + EXACT_BINARY)
def test_exact_function(name):
    z = grid([0, 1.5, np.inf, np.nan], hd.complex64)
    arrays = [z] if name in EXACT_UNARY else [z[:, None], z]
    found, wanted = getattr(hd, name)(*map(hd.asarray, arrays)), getattr(np, name)(*arrays)
    assert_same(hd.real(found), wanted.real, signs=name not in {"maximum", "minimum"})
    assert_same(hd.imag(found), wanted.imag, signs=name not in {"maximum", "minimum"})


@each_type
def test_quotients_overflow_only_if_they_must(dtype):
    z = grid([0, 1e-30, 0.7, 3, 1e30, np.finfo(dtype).max], dtype)
    wide = z.astype(np.clongdouble)
    assert_near(hd.asarray(z[:, None]) / hd.asarray(z), wide[:, None] / wide, dtype)
    assert_same(hd.asarray(z) / hd.zeros(1, dtype), z / np.zeros(1, dtype))


@each_type
def test_products_and_powers(dtype):
    z, w = whole_values((40,), dtype), whole_values((40,), dtype, 1)
    x, y = hd.asarray(z), hd.asarray(w)
    assert_same(x * y - hd.square(x) / 2, z * w - np.square(z) / 2)
    for exponent in (0, 1, 5):
        assert_same(x**exponent, z**exponent)
    for exponent in (-2, 0.5, 1.25, 1 - 2j):
        assert_near(x**exponent, z.astype(np.clongdouble) ** exponent, dtype, units=16)
    assert_near(x**y, z.astype(np.clongdouble) ** w, dtype, units=32)
    assert_near(2**x, 2 ** z.astype(np.clongdouble), dtype)


def test_promotion():
    for a in DTYPES + COMPLEX:
        assert hd.result_type(a, 1j) == (hd.ones(1, a) * 1j).dtype == np.result_type(a, 1j)
        for b in COMPLEX:
            assert hd.result_type(a, b) == (hd.ones(1, a) + hd.ones(1, b)).dtype == np.result_type(a, b)


@each_type
def test_reductions(dtype):
    z = whole_values((3, 4, 2), dtype)
    z[1, 2, 0] = complex(1, np.nan)
    x = hd.asarray(z)
    for axis in [None, 1] if COMPILES else [None, 0, 1, -1]:
        for name in ("sum", "min", "max", "argmin", "argmax", "any", "all", "count_nonzero"):
            assert_same(getattr(hd, name)(x, axis=axis), getattr(np, name)(z, axis=axis))
    for axis in (None, 1, (2, 0)):
        for name in ("prod", "mean", "var", "std"):
            found, wanted = getattr(hd, name)(x[::2], axis, keepdims=True), getattr(np, name)(z[::2], axis)
            assert found.dtype == wanted.dtype
            np.testing.assert_allclose(hd.squeeze(found), wanted, rtol=1e-5)
    assert_same(hd.prod(x[:0], axis=0), np.prod(z[:0], axis=0))


@each_type
def test_algorithms(dtype):
    z = whole_values((5, 300), dtype)
    x, units = hd.asarray(z), 1j ** z.real.astype(int).astype(dtype)
    assert_same(hd.cumulative_sum(x, axis=1), np.cumsum(z, 1))
    assert_same(hd.cumulative_prod(hd.asarray(units), axis=1), np.cumprod(units, 1))
    for left, right in [(z, z.T), (z.real, z.T), (z, z.imag[0])]:
        assert_same(hd.asarray(left) @ hd.asarray(right), left @ right)
    assert_same(hd.vecdot(x, x[0]), np.vecdot(z, z[0]))
    assert_same(hd.isin(x, x[0, :9]), np.isin(z, z[0, :9]))
    for found, wanted in zip(hd.unique_all(x), np.unique_all(z), strict=True):
        assert_same(found, wanted)
    odd = grid([0.5, 2, np.nan], dtype)
    assert_same(hd.argsort(hd.asarray(odd)), np.argsort(odd, stable=True))
    assert_same(hd.sort(x, axis=0, descending=True), np.sort(z, 0)[::-1])


@each_type
def test_subscripts_and_views_of_the_parts(dtype):
    def changed(xp, z):
        z[1:] += z[:-1]
        z[[0, 2], [1, 1]] = 2j
        z[xp.real(z) < 0] = 7
        z *= 1j
        xp.imag(z)[0] = 9
        z[...] = xp.conj(z) * z[::-1]
        return xp.concat([xp.where(z, z, -1)[[3, 0]], xp.triu(z), xp.real(z), z[xp.abs(z[:, 0]) > 2]])

    z = whole_values((4, 3), dtype)
    assert_same(changed(hd, hd.asarray(z)), changed(np, z))


@each_type
def test_in_and_out(dtype, tmp_path):
    z = whole_values((2, 3), dtype) + 0.5
    x = hd.asarray(z)
    assert (x[1, 2].item(), complex(x[0, 0]), x.tolist(), str(x)) == (z[1, 2], z[0, 0], z.tolist(), str(z))
    assert_same(pickle.loads(pickle.dumps(x)), z)
    assert_same(hd.from_dlpack(z.T), z.T)
    if ON_CPU:
        assert np.shares_memory(np.from_dlpack(hd.from_dlpack(z)), z)
    fields = np.zeros(3, [("gap", z.real.dtype), ("z", dtype)])
    fields["z"] = z[0]
    assert_same(hd.asarray(fields["z"]), z[0])
    assert_same(hd.from_dlpack(fields[1:2]["z"]), z[0, 1:2])
    hd.save(tmp_path / "ours.npy", x.T)
    np.testing.assert_array_equal(np.load(tmp_path / "ours.npy"), z.T, strict=True)
    np.save(tmp_path / "theirs.npy", z.astype(dtype.newbyteorder()))
    assert_same(hd.load(tmp_path / "theirs.npy"), z)
    assert_same(hd.full(2, 1 - 2j, dtype), np.full(2, 1 - 2j, dtype))
    assert_same(hd.linspace(1j, 4, 5, dtype=dtype), np.linspace(1j, 4, 5, dtype=dtype))
    assert_same(hd.eye(2, dtype=dtype) + hd.arange(2, dtype=dtype), np.array([[1, 1], [0, 2]], dtype))


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (hd.floor, "floor can't take complex128"),
        (hd.erf, "erf can't take complex128"),
        (hd.softmax, "softmax can't take complex128"),
        (lambda z: z % 2, "remainder can't take complex128"),
        (lambda z: hd.searchsorted(z, z), "searchsorted can't take complex128"),
        (lambda z: z.astype(hd.float64), "no imaginary part"),
        (lambda z: hd.sum(z, dtype=hd.float64), "no imaginary part"),
        (lambda z: operator.setitem(hd.zeros(2), ..., z), "no imaginary part"),
        (lambda z: operator.setitem(hd.zeros(2), [1, 0], z), "no imaginary part"),
        (lambda z: operator.iadd(hd.zeros(2), z), "can't go into a tensor of float64"),
        (lambda z: float(z[0]), "isn't a real number"),
        (lambda _: operator.setitem(hd.zeros(2), 0, 1j), "is complex"),
        (lambda _: hd.full(2, 1j, hd.float32), "is complex"),
        (lambda _: hd.arange(1j), "is complex"),
        (lambda _: hd.random.normal(2, dtype=hd.complex64), "can't be complex64"),
    ],
)
def test_mistakes(call, words):
    with pytest.raises(hd.TypeMismatchError, match=words):
        call(hd.asarray([1j, 2]))


def test_a_new_nan_is_trapped():
    program = """
        def is_trapped(make):
            try:
                make().evaluate().queue.wait()
            except hd.Error as why:
                return "wrote a NaN" in str(why)
            return False

        z, x = hd.asarray([0, complex(1, np.inf)]), hd.asarray([3e38, np.inf], dtype=hd.bfloat16)
        print(*map(is_trapped, [lambda: z + z, lambda: z - z, lambda: hd.cumulative_prod(z)]))
        print(*map(is_trapped, [lambda: x / 2, lambda: x - x]))
    """
    assert run_program(program, HEDDLE_TRAP_NAN="1") == "False True True\nFalse True\n"
