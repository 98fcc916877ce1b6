"""Reductions, running totals, sorts and products, against NumPy."""

import warnings

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import heddle as hd
from support import (
    DTYPES,
    FLOATS,
    assert_close,
    assert_same,
    axes_of,
    axis_of,
    broadcastable,
    dtypes,
    seeds,
    shapes,
    twins,
)


def quietly(function, *arguments, **options):
    with warnings.catch_warnings(action="ignore"):
        return np.asarray(function(*arguments, **options))


def in_doubles(function, array, **options):
    """NumPy's type, with a value that its own rounding hasn't touched."""
    expected = quietly(function, array, **options)
    if expected.dtype.kind != "f":
        return expected
    return quietly(function, array.astype(np.float64), **options).astype(expected.dtype)


@given(st.sampled_from(["min", "max", "any", "all", "count_nonzero"]), twins(), st.booleans(), st.data())
def test_exact_reduction(name, x, keepdims, data):
    options = {"axis": data.draw(axes_of(x.array.ndim)), "keepdims": keepdims}
    try:
        expected = getattr(np, name)(x.array, **options)
    except ValueError:
        with pytest.raises(hd.ArgumentError):
            getattr(hd, name)(x.tensor, **options)
    else:
        assert_same(getattr(hd, name)(x.tensor, **options), expected, signs=False)


@given(st.sampled_from(["argmin", "argmax"]), shapes(empty=False).flatmap(twins), st.booleans(), st.data())
def test_position_of_the_extreme(name, x, keepdims, data):
    axis = data.draw(st.none() | axis_of(x.array.ndim)) if x.array.ndim else None
    expected = getattr(np, name)(x.array, axis=axis, keepdims=keepdims)
    assert_same(getattr(hd, name)(x.tensor, axis=axis, keepdims=keepdims), expected)


@given(st.sampled_from(["sum", "mean"]), dtypes, st.booleans(), st.data())
def test_sum_and_mean(name, dtype, keepdims, data):
    x = data.draw(twins(dtype=dtype, edges=dtype.kind != "f"))
    options = {"axis": data.draw(axes_of(x.array.ndim)), "keepdims": keepdims}
    scale = quietly(getattr(np, name), np.abs(x.array.astype(np.float64)), **options)
    expected = in_doubles(getattr(np, name), x.array, **options)
    assert_close(getattr(hd, name)(x.tensor, **options), expected, units=16, scale=scale)


@given(shapes(max_rank=2, long=False), dtypes, st.data())
def test_product(shape, dtype, data):
    x = data.draw(twins(shape, dtype, edges=dtype.kind != "f"))
    axis = data.draw(axes_of(len(shape)))
    assert_close(hd.prod(x.tensor, axis), in_doubles(np.prod, x.array, axis=axis), units=32)


@given(st.sampled_from(["var", "std"]), twins(edges=False), st.sampled_from([0, 1, 0.5]), st.data())
def test_variance(name, x, correction, data):
    options = {"axis": data.draw(axes_of(x.array.ndim)), "correction": correction}
    expected = in_doubles(getattr(np, name), x.array, **options)
    assert_close(getattr(hd, name)(x.tensor, **options), expected, units=256, scale=np.maximum(expected, 1))


def test_variance_doesnt_cancel():
    x = hd.asarray(np.tile([1e4 - 1, 1e4 + 1], 5000), hd.float32)
    assert float(hd.var(x)) == 1


def test_sum_in_a_chosen_type():
    x = hd.full(300, 1, hd.uint8)
    assert_same(hd.sum(x), np.uint64(300))
    assert_same(hd.sum(x, dtype=hd.uint8), np.uint8(44))
    assert_same(hd.sum(x, dtype=hd.float32), np.float32(300))


@given(st.sampled_from(FLOATS), seeds, st.data())
def test_sums_have_the_same_bits_on_every_device_and_layout(dtype, seed, data):
    shape = data.draw(shapes(1, 3) | st.sampled_from([(100003,), (3, 40001), (40001, 3), (301, 307)]))
    axis = data.draw(axes_of(len(shape)))
    a = np.random.default_rng(seed).normal(size=shape).astype(dtype)
    reference = hd.asarray(a, device="sequential")
    transposed = hd.asarray(a.T.copy()).T
    expected = np.asarray(hd.sum(reference * reference + reference, axis))
    for x in (hd.asarray(a), transposed):
        assert_same(hd.sum(x * x + x, axis), expected)


@pytest.mark.parametrize("place", [0, 50000, 99999])
def test_nan_wins_min_and_max(place):
    x = hd.ones(100000, hd.float32)
    x[place] = hd.nan
    for y in (x, x * 2):
        assert np.isnan([float(hd.min(y)), float(hd.max(y))]).all()
        assert int(hd.argmin(y)) == int(hd.argmax(y)) == place


def test_the_first_nan_is_the_argmax():
    assert int(hd.argmax(hd.asarray([1, np.nan, 3, np.nan]))) == 1


def test_identities():
    assert float(hd.min(hd.full(2, hd.inf))) == np.inf
    assert float(hd.max(hd.full(1, -hd.inf))) == -np.inf
    assert float(hd.max(hd.asarray([-3.0, -2.0]))) == -2


def test_a_float32_sum_doesnt_stall():
    ones = hd.ones((2**25, 2), hd.float32)
    assert float(hd.sum(ones.reshape(-1)[: 2**25])) == 33554432
    assert hd.sum(ones, axis=0).tolist() == [33554432, 33554432]


@given(shapes(1), dtypes, st.booleans(), st.data())
def test_cumulative_sum(shape, dtype, initial, data):
    x = data.draw(twins(shape, dtype, edges=dtype.kind != "f"))
    options = {"axis": data.draw(axis_of(len(shape))), "include_initial": initial}
    scale = np.cumulative_sum(np.abs(x.array.astype(np.float64)), **options)
    expected = in_doubles(np.cumulative_sum, x.array, **options)
    assert_close(hd.cumulative_sum(x.tensor, **options), expected, units=32, scale=scale)


@given(shapes(1).flatmap(twins), st.booleans(), st.data())
def test_sort_is_stable_with_nans_last(x, descending, data):
    axis = data.draw(axis_of(x.array.ndim))
    keys = x.array if not descending else -x.array if x.array.dtype.kind == "f" else ~x.array
    order = np.argsort(keys, axis=axis, kind="stable")
    found = hd.argsort(x.tensor, axis, descending=descending)
    assert_same(found, order)
    expected = np.take_along_axis(x.array, order, axis)
    assert_same(hd.sort(x.tensor, axis, descending=descending), expected)
    assert_same(hd.take_along_axis(x.tensor, found, axis), expected)


@given(shapes(1, empty=False), st.sampled_from(FLOATS), st.data())
def test_softmax(shape, dtype, data):
    x = data.draw(twins(shape, dtype, edges=False))
    axis = data.draw(axis_of(len(shape)))
    powers = np.exp(x.array.astype(np.float64))
    expected = (powers / powers.sum(axis, keepdims=True)).astype(dtype)
    assert_close(hd.softmax(x.tensor, axis), expected, units=32)


def test_softmax_doesnt_overflow():
    assert_same(hd.softmax(hd.asarray([1e4, 1e4, -np.inf])), [0.5, 0.5, 0.0])


@given(shapes(max_rank=2, long=False), st.sampled_from(FLOATS + DTYPES), st.data())
def test_matmul(batch, dtype, data):
    m, k, n = (data.draw(st.sampled_from([2, 3, 1, 5, 17, 33, 70, 0])) for _ in range(3))
    left = data.draw(st.sampled_from([(*data.draw(broadcastable(batch)), m, k), (k,)]))
    right = data.draw(st.sampled_from([(*data.draw(broadcastable(batch)), k, n), (k,)]))
    a = data.draw(twins(left, dtype, edges=False))
    b = data.draw(twins(right, data.draw(st.just(dtype) | dtypes), edges=False))
    expected = np.asarray(a.array @ b.array)
    wide = [each.array.astype(np.float64) for each in (a, b)]
    if expected.dtype.kind == "f":
        expected = np.asarray(wide[0] @ wide[1]).astype(expected.dtype)
    assert_close(a.tensor @ b.tensor, expected, units=16, scale=np.abs(wide[0]) @ np.abs(wide[1]))
