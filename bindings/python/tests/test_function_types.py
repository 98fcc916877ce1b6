"""Kernels, from functions and from texts, on complex and bfloat16 elements."""

import cmath

import numpy as np
import pytest

import heddle as hd
from support import assert_same, run_program, runs_text

pytestmark = runs_text


def complexes(count, dtype, seed=1):
    return np.random.default_rng(seed).normal(size=2 * count).view(np.complex128).astype(dtype)


def both_results(function, columns, *arguments):
    """The rows that a kernel fills, and those that its function does in Python."""
    count = len(arguments[0])
    expected = np.zeros((count, columns), np.complex128)
    found = hd.asarray(expected)
    on_device = (hd.asarray(x) if isinstance(x, np.ndarray) else x for x in arguments)
    hd.kernel(function).for_each(count, found, *on_device)
    for i in range(count):
        function(i, expected, *arguments)
    return np.asarray(found), expected


@pytest.mark.parametrize("dtype", [np.complex64, np.complex128])
def test_complex_arithmetic_has_pythons_bits(dtype):
    turn = np.complex64(0.6 + 0.8j)

    def arithmetic(i, out, a, b, x, shift):
        own, z = complex(i / 7, -0.3), 0
        for _ in range(i % 4):
            z = z * z + a[i]
        out[i] = (
            z, a[i] * b[i] - shift, a[i] / b[i], own / shift, 2 / a[i], shift / x[i], 1j * x[i] * a[i],
            turn * a[i].conjugate(), a[i] ** (i % 9 - 4), own**-3, a[i].real * np.conj(b[i]).imag + x[i].imag,
            -np.complex64(x[i]) + i, (a[i] == b[i]) + 2 * (not own - own) + np.isnan(a[i]), a[:3].sum(),
        )  # fmt: skip

    a, b = complexes(24, dtype), complexes(24, dtype, seed=2)
    b[5] = a[5]
    np.testing.assert_array_equal(*both_results(arithmetic, 14, a, b, np.linspace(0.1, 3, 24), 0.3 - 1.7j))


@pytest.mark.parametrize("dtype", [np.complex64, np.complex128])
def test_a_loop_of_complex_products_fuses_nothing(dtype):
    @hd.kernel
    def multiply(i, a, b):
        a[i] *= b[i]

    a, b = complexes(100, dtype), complexes(100, dtype, seed=2)
    found = hd.asarray(a)
    multiply.for_each(100, found, hd.asarray(b))
    assert_same(found, (a.real * b.real - a.imag * b.imag) + 1j * (a.real * b.imag + a.imag * b.real))


def test_complex_functions():
    def functions(i, out, a):
        z = a[i]
        out[i, :6] = np.exp(z), np.sqrt(z), np.cos(z), abs(z), np.angle(z), np.linalg.norm(a[:2])
        out[i, 6:] = cmath.log(-1 - i), cmath.sinh(z), cmath.rect(*cmath.polar(z)), z ** (0.5 - 1j)

    np.testing.assert_allclose(*both_results(functions, 10, complexes(12, np.complex128)), rtol=1e-14)


def test_a_complex_sum_reads_its_values_afresh():
    @hd.kernel
    def term(i, z):
        return z[i] * weight

    z = hd.asarray(np.arange(3000) * (1 - 2j), dtype=hd.complex64)
    for weight in (1j, 2 + 0j, 2.0):
        assert_same(term.reduce(hd.sum, 2000, z), np.complex64(1999000 * (1 - 2j) * weight))
    with pytest.raises(hd.CompileError, match="a sum or a product"):
        term.reduce(hd.max, 3, z)


def test_cells_are_real():
    @hd.kernel
    def count(i, cells):
        cells[0] += 1

    with pytest.raises(hd.TypeMismatchError, match="integers or reals"):
        count.scatter_sum(2, hd.zeros(1, hd.complex64), largest_term=1)


def test_bfloat16_is_computed_in_float32():
    @hd.kernel
    def update(i, x):
        old = x[i]
        x[i] += old * old / 3
        return old

    x = hd.linspace(-3, 5, 33, dtype=hd.bfloat16)
    before = np.asarray(x).copy()
    assert_same(update.reduce(hd.sum, 33, x), np.float32(33))
    assert_same(x.astype(hd.float32), hd.asarray(before + before * before / 3).astype(hd.bfloat16))


def test_a_text_takes_plain_numbers():
    text = hd.Kernel(
        "turn",
        "hd::complex<real> a, hd::bfloat16 b, hd::view<const hd::complex<float>> z",
        "return hd::math::exp(a) * hd::complex<real>(z(i)) * b;",
        "using real = double;",
    )
    assert [each.dtype for each in text.parameters] == [hd.complex128, hd.bfloat16, hd.complex64]
    z = hd.asarray([1j, 2], dtype=hd.complex64)
    # The nearest float32 lies halfway between two bfloat16s.
    found = text.reduce(hd.sum, 2, 1e15j, 1 + 2**-8 + 2**-40, z).item()
    assert found == pytest.approx(cmath.exp(1e15j) * (2 + 1j) * (1 + 2**-7), rel=1e-14)


def test_a_texts_new_nan_is_trapped():
    program = """
        def is_trapped(run, *arguments):
            try:
                run(*arguments)
                hd.Device().default_queue.wait()
            except hd.Error as why:
                return "wrote a NaN" in str(why)
            return False

        scale = hd.Kernel("scale", "float a, auto* x", "x[i] = x[i] * a;")
        for a in (0.5, 0.0):
            x, z = hd.asarray([3e38, np.inf], dtype=hd.bfloat16), np.array([1, complex(1, np.inf)])
            launched = [is_trapped(scale.launch, 2, a, each) for each in (x, hd.asarray(z))]
            print(*launched, is_trapped(scale.pipeline, a, z))
    """
    assert run_program(program, HEDDLE_TRAP_NAN="1") == "False False False\nTrue True True\n"
