"""Each element-wise function and operator, by itself, against NumPy."""

import math
import operator
import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import heddle as hd
from support import (
    COMPILES,
    DTYPES,
    FLOATS,
    assert_close,
    assert_same,
    broadcastable,
    cast,
    dtypes,
    edge_values,
    shapes,
    twins,
)

EXACT_UNARY = [
    "abs", "bitwise_invert", "ceil", "conj", "floor", "imag", "isfinite", "isinf", "isnan", "logical_not",
    "negative", "positive", "real", "reciprocal", "round", "sign", "signbit", "sqrt", "square", "trunc",
]  # fmt: skip
ROUNDED_UNARY = [
    "acos", "acosh", "asin", "asinh", "atan", "atanh", "cbrt", "cos", "cosh", "erf", "exp", "exp2", "expm1",
    "log", "log10", "log1p", "log2", "sin", "sinh", "tan", "tanh",
]  # fmt: skip
EXACT_BINARY = [
    "add", "bitwise_and", "bitwise_left_shift", "bitwise_or", "bitwise_right_shift", "bitwise_xor",
    "copysign", "divide", "equal", "floor_divide", "greater", "greater_equal", "less", "less_equal",
    "logical_and", "logical_or", "logical_xor", "maximum", "minimum", "multiply", "nextafter", "not_equal",
    "remainder", "subtract",
]  # fmt: skip
ROUNDED_BINARY = ["atan2", "hypot", "logaddexp", "pow"]
UNARY, BINARY = EXACT_UNARY + ROUNDED_UNARY, EXACT_BINARY + ROUNDED_BINARY

OPERATORS = {
    "add": "add", "sub": "subtract", "mul": "multiply", "truediv": "divide", "floordiv": "floor_divide",
    "mod": "remainder", "pow": "pow", "and": "bitwise_and", "or": "bitwise_or", "xor": "bitwise_xor",
    "lshift": "bitwise_left_shift", "rshift": "bitwise_right_shift",
}  # fmt: skip
COMPARISONS = {
    "lt": "less", "le": "less_equal", "eq": "equal", "ne": "not_equal", "gt": "greater",
    "ge": "greater_equal",
}  # fmt: skip


def reference(name, *operands):
    """NumPy's result, but for the documented differences."""
    if name == "erf":
        return np.vectorize(math.erf, otypes=[float])(*operands).astype(np.sin(*operands).dtype)
    if name == "reciprocal" and operands[0].dtype.kind != "f":
        return 1.0 / operands[0].astype(np.float64)
    if name in {"conj", "positive", "round"} and operands[0].dtype.kind != "f":
        return operands[0]
    return getattr(np, name)(*operands)


def check(name, function, tensors, arrays):
    try:
        expected = np.asarray(reference(name, *arrays))
    except (TypeError, OverflowError, ValueError) as refusal:
        with pytest.raises(
            next(kind for kind in (TypeError, OverflowError, ValueError) if isinstance(refusal, kind))
        ):
            function(*tensors)
        return
    result = function(*tensors)
    if name == "logaddexp":  # It cancels near zero.
        assert_close(result, expected, scale=np.maximum(np.abs(expected), 1))
    elif name in ROUNDED_UNARY + ROUNDED_BINARY:
        assert_close(result, expected, units=6)
    else:
        # Neither the standard nor NumPy says which of two zeros is the greater.
        # Between two zeros, NumPy's nextafter of float16 alone stays at the first.
        unsigned = name in {"maximum", "minimum"} or (name == "nextafter" and expected.dtype == hd.float16)
        assert_same(result, expected, signs=not unsigned)


def types_for(name):
    """Every type, or where each costs a compilation, a float and another."""
    turn = zlib.crc32(name.encode())
    return [DTYPES[turn % 9], DTYPES[9 + turn % 3]] if COMPILES else DTYPES


@pytest.mark.parametrize("name", UNARY)
def test_unary_function_on_edge_values(name):
    for dtype in types_for(name):
        values = edge_values(dtype)
        check(name, getattr(hd, name), [hd.asarray(values)], [values])


@pytest.mark.parametrize("name", BINARY)
def test_binary_function_on_every_pair_of_edge_values(name):
    for dtype in types_for(name):
        arrays = [each.ravel() for each in np.meshgrid(edge_values(dtype), edge_values(dtype))]
        check(name, getattr(hd, name), [hd.asarray(each) for each in arrays], arrays)


@given(st.sampled_from(UNARY), twins())
def test_unary_function_on_any_layout(name, x):
    check(name, getattr(hd, name), [x.tensor], [x.array])


@given(st.sampled_from(BINARY), shapes(), st.data())
def test_binary_function_broadcasts_and_promotes(name, shape, data):
    a, b = (data.draw(twins(data.draw(broadcastable(shape)))) for _ in range(2))
    check(name, getattr(hd, name), [a.tensor, b.tensor], [a.array, b.array])


numbers = st.sampled_from([True, 0, 1, 2, 3, -1, -7, 127, 0.0, 0.5, 2.0, -1.0, 0.1, 1e30, math.inf, math.nan])


@given(st.sampled_from(list(OPERATORS | COMPARISONS)), twins(), numbers, st.booleans())
def test_operator_with_a_python_number(symbol, x, number, reflected):
    order = slice(None, None, -1 if reflected else 1)
    name = (OPERATORS | COMPARISONS)[symbol]
    check(name, getattr(operator, f"__{symbol}__"), [x.tensor, number][order], [x.array, number][order])


@pytest.mark.parametrize(("symbol", "name"), (OPERATORS | COMPARISONS).items())
def test_operator_means_its_function(symbol, name):
    a, b = np.array([7, -3, 2, 5], np.int32), np.array([2, 3, 2, 6], np.int32)
    function = getattr(operator, f"__{symbol}__")
    check(name, function, [hd.asarray(a), hd.asarray(b)], [a, b])
    check(name, function, [5, hd.asarray(b)], [5, b])


def test_unary_operators():
    a = np.array([7, -3, 0], np.int16)
    for function in (operator.neg, operator.pos, operator.invert, abs):
        assert_same(function(hd.asarray(a)), function(a))
    for found, expected in zip(
        divmod(hd.asarray(a), 4) + divmod(9, hd.asarray(a)), divmod(a, 4) + divmod(9, a), strict=True
    ):
        assert_same(found, expected)


@given(st.sampled_from([each for each in OPERATORS if each != "pow"]), twins(), st.data())
def test_in_place_operator_changes_its_target_or_refuses(symbol, x, data):
    other = data.draw(
        twins(data.draw(broadcastable(x.array.shape)), data.draw(st.just(x.array.dtype) | dtypes))
    )
    function = getattr(operator, f"__i{symbol}__")
    try:
        function(x.array, other.array)
    except TypeError:
        with pytest.raises(hd.TypeMismatchError):
            function(x.tensor, other.tensor)
    else:
        assert function(x.tensor, other.tensor) is x.tensor
    assert_same(x.tensor, x.array)


def test_in_place_power_and_product():
    x = same = hd.asarray([[1.0, 2.0], [3.0, 4.0]])
    x **= 2
    x @= [[0.0, 1.0], [1.0, 0.0]]
    assert_same(same, [[4.0, 1.0], [16.0, 9.0]])
    with pytest.raises(hd.ArgumentError):
        x @= hd.ones(2)


@pytest.mark.parametrize("source", DTYPES, ids=str)
def test_astype_on_edge_values(source):
    values = edge_values(source)
    for target in types_for(source.name):
        assert_same(hd.astype(hd.asarray(values), target), cast(values, target))


def test_astype_copies_unless_told_not_to():
    x = hd.zeros(3)
    assert hd.astype(x, hd.float64, copy=False) is x
    x.astype(float)[0] = 1
    assert_same(x, np.zeros(3))


@given(shapes(), st.data())
def test_where(shape, data):
    mask = data.draw(twins(data.draw(broadcastable(shape)), hd.bool))
    a, b = (data.draw(twins(data.draw(broadcastable(shape)))) for _ in range(2))
    assert_same(hd.where(mask.tensor, a.tensor, b.tensor), np.where(mask.array, a.array, b.array))
    assert_same(hd.where(mask.tensor, a.tensor, 1), np.where(mask.array, a.array, 1))


@given(twins(), st.sampled_from([None, 0, 2, -300, 0.5]), st.sampled_from([None, 1, 5, 300]))
def test_clip(x, low, high):
    if x.array.dtype.kind != "b":
        assert_same(hd.clip(x.tensor, low, high), np.clip(x.array, low, high), signs=False)


def test_promotion_of_every_pair_of_types():
    for a in DTYPES:
        for b in DTYPES:
            assert hd.result_type(a, b) == (hd.empty(0, a) * hd.empty(0, b)).dtype == np.result_type(a, b)
            assert hd.can_cast(a, b) == (np.result_type(a, b) == b)
    assert hd.result_type(hd.ones(1, hd.float32), 2.0, 7) == hd.float32


def test_signed_and_unsigned_integers_compare_exactly():
    a, b = np.array([-1, 2**63 - 1, 2**53 + 1], np.int64), np.array([2**64 - 1, 2**63, 2**53], np.uint64)
    for symbol in COMPARISONS:
        function = getattr(operator, symbol)
        assert_same(function(hd.asarray(a), hd.asarray(b)), function(a, b))


def test_python_integers_that_dont_fit():
    with pytest.raises(hd.RangeError):
        hd.ones(2, hd.int8) + 128
    with pytest.raises(OverflowError):
        hd.ones(2, hd.uint64) * 2**64
    assert_same(hd.zeros(1, hd.uint64) + (2**64 - 1), np.array([2**64 - 1], np.uint64))
    assert_same(hd.ones(1) * 2**100, [2.0**100])
    assert_same(hd.ones(1, hd.uint8) < 1000, [True])
    assert_same(hd.ones(1, hd.uint8) > -1, [True])


@pytest.mark.parametrize("dtype", FLOATS, ids=str)
def test_a_nan_keeps_its_sign(dtype):
    a = np.copysign(np.full(2, np.nan), [1, -1]).astype(dtype)
    x = hd.asarray(a)
    assert_same(hd.signbit(x), [False, True])
    assert_same(hd.copysign(1, x), np.array([1, -1], dtype))
    assert np.signbit(np.asarray(hd.copysign(x, hd.flip(x)))).tolist() == [True, False]


def test_maximum_of_nan_is_nan_fused_or_not():
    x = hd.asarray([np.nan, 3.0], hd.float32)
    expected = np.array([np.nan, 3.0], np.float32)
    for result in (hd.maximum(x, 1), hd.maximum(1, x), hd.maximum(x * 1, 1) + 0, hd.minimum(5, x * 1) + 0):
        assert_same(result, expected)
