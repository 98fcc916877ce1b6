"""The standard's functions that are built from others, against NumPy."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import heddle as hd
from support import FLOATS, assert_close, assert_same, axis_of, dtypes, edge_values, shapes, twins

small = shapes(1, 3, long=False)


def assert_independent(result, x):
    """Writing a result leaves its input alone."""
    result[...] = 1
    assert_same(x.tensor, x.array)


@given(small.flatmap(twins), st.data())
def test_roll(x, data):
    axes = data.draw(st.lists(axis_of(x.array.ndim), min_size=1, max_size=3).map(tuple))
    shifts = tuple(data.draw(st.integers(-9, 9)) for _ in axes)
    for shift, axis in [(shifts, axes), (shifts[0], axes), (shifts[0], axes[0]), (shifts[0], None)]:
        assert_same(hd.roll(x.tensor, shift, axis=axis), np.roll(x.array, shift, axis))
    assert_independent(hd.roll(x.tensor, 0), x)


@given(small.flatmap(twins), st.data())
def test_repeat(x, data):
    axis = data.draw(st.none() | axis_of(x.array.ndim))
    length = x.array.size if axis is None else x.array.shape[axis]
    counts = np.random.default_rng(length).integers(0, 4, length)
    for repeats in (data.draw(st.integers(0, 3)), [2], counts):
        assert_same(hd.repeat(x.tensor, repeats, axis=axis), np.repeat(x.array, repeats, axis))
    assert_independent(hd.repeat(x.tensor, 1, axis=axis), x)


@given(shapes(long=False).flatmap(twins), st.lists(st.integers(0, 3), max_size=4))
def test_tile(x, counts):
    result = hd.tile(x.tensor, counts)
    assert_same(result, np.tile(x.array, counts))
    assert_independent(result, x)


@given(shapes(2, long=False).flatmap(twins), st.integers(-6, 6))
def test_triangles(x, k):
    assert_same(hd.tril(x.tensor, k=k), np.tril(x.array, k))
    assert_same(hd.triu(x.tensor, k=k), np.triu(x.array, k))


@pytest.mark.parametrize("indexing", ["xy", "ij"])
@pytest.mark.parametrize("count", range(4))
def test_meshgrid(count, indexing):
    vectors = [np.arange(2 + k, dtype=np.int32) * (k + 1) for k in range(count)]
    grids = hd.meshgrid(*map(hd.asarray, vectors), indexing=indexing)
    for grid, expected in zip(grids, np.meshgrid(*vectors, indexing=indexing), strict=True):
        assert_same(grid, expected)
        grid += 1


def test_expand_dims_at_several_places():
    x = np.arange(6).reshape(2, 3)
    for axes in [(), (0,), (3, 0), (-1, 1, 2)]:
        assert_same(hd.expand_dims(hd.asarray(x), axes), np.expand_dims(x, axes))


@given(small.flatmap(twins), st.integers(0, 3), st.data())
def test_diff(x, n, data):
    axis = data.draw(axis_of(x.array.ndim))
    assert_same(hd.diff(x.tensor, n=n, axis=axis), np.diff(x.array, n, axis))
    edge = x.array.dtype.type(1)
    found = hd.diff(x.tensor, axis=axis, prepend=edge, append=x.tensor)
    assert_same(found, np.diff(x.array, axis=axis, prepend=edge, append=x.array))


@given(shapes(1, 3), dtypes, st.booleans(), st.data())
def test_cumulative_prod(shape, dtype, initial, data):
    axis = data.draw(axis_of(len(shape)))
    # These products stay in range and exact in any order, or else wrap.
    x = np.random.default_rng(1).choice([-1, 1] if dtype.kind == "f" else [-1, 1, 3], shape).astype(dtype)
    x.flat[:3] = 2
    found = hd.cumulative_prod(hd.asarray(x), axis=axis, include_initial=initial)
    assert_same(found, np.cumulative_prod(x, axis=axis, include_initial=initial))


@pytest.mark.parametrize("axes", [0, 1, ((2, 0), (0, 2)), ([-2], [1]), (1, 1)])
def test_tensordot(axes):
    a, b = np.arange(24.0).reshape(2, 3, 4), np.arange(24, dtype=np.int16).reshape(4, 3, 2)
    assert_same(hd.tensordot(hd.asarray(a), hd.asarray(b), axes=axes), np.tensordot(a, b, axes))


@pytest.mark.parametrize("dtype", [hd.bool, hd.int8, hd.float16, hd.float64])
def test_vecdot(dtype):
    a, b = np.arange(24).reshape(2, 3, 4).astype(dtype), (np.arange(12).reshape(3, 4) % 5).astype(dtype)
    for axis in (-1, -2):
        assert_same(hd.vecdot(hd.asarray(a), hd.asarray(b), axis=axis), np.vecdot(a, b, axis=axis))


@given(shapes(1, 1).flatmap(twins), twins(), st.sampled_from(["left", "right"]))
def test_searchsorted(x, values, side):
    ordered = np.sort(x.array)
    expected = np.searchsorted(ordered, values.array, side)
    assert_same(hd.searchsorted(hd.asarray(ordered), values.tensor, side=side), expected)
    assert_same(hd.searchsorted(x.tensor, values.tensor, side=side, sorter=hd.argsort(x.tensor)), expected)
    assert_same(hd.searchsorted(hd.asarray(ordered), 1.5), np.searchsorted(ordered, 1.5))


@given(small.flatmap(twins), small.flatmap(twins))
def test_isin(x, among):
    expected = (x.array[..., None] == among.array.ravel()).any(-1)
    assert_same(hd.isin(x.tensor, among.tensor), expected)
    assert_same(hd.isin(x.tensor, 1, invert=True), x.array != 1)


def test_isin_is_exact_where_no_type_holds_both():
    signed, unsigned = hd.asarray([-1, 2**62, 2**62 + 1]), hd.asarray([2**64 - 1, 2**62 + 1], dtype=hd.uint64)
    assert hd.isin(signed, unsigned).tolist() == [False, False, True]
    assert hd.isin(unsigned, signed).tolist() == [False, True]


@given(twins())
def test_unique(x):
    values, _, inverse, counts = expected = np.unique_all(x.array)
    for found, wanted in [
        (hd.unique_all(x.tensor), expected),
        (hd.unique_counts(x.tensor), (values, counts)),
        (hd.unique_inverse(x.tensor), (values, inverse)),
        ([hd.unique_values(x.tensor)], [values]),
    ]:
        for part, expected_part in zip(found, wanted, strict=True):
            assert_same(part, expected_part, signs=False)


@pytest.mark.parametrize("dtype", FLOATS)
def test_powers_that_are_plain_numbers(dtype):
    values = edge_values(dtype)
    x = hd.asarray(values)
    assert_same(x**1, values)
    assert_same(x**-1, 1 / values)
    assert_same(x**0.5, np.sqrt(values))
    assert_close(x**3, values**3, units=2)
    assert_same(hd.arange(-5, 9, dtype=hd.int8) ** 3, np.arange(-5, 9, dtype=np.int8) ** 3)


def test_inspection():
    info = hd.__array_namespace_info__()
    assert hd.zeros(1).__array_namespace__(api_version=hd.__array_api_version__) is hd
    assert hd.zeros((1,) * info.capabilities()["max dimensions"]).device is info.default_device()
    assert info.default_dtypes()["complex floating"] == hd.asarray(1j).dtype
    assert list(info.dtypes(kind=("bool", "real floating"))) == ["bool", "float32", "float64"]
    assert info.devices() == tuple(hd.devices())


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda x: hd.repeat(x, -1), ValueError, "-1 times"),
        (lambda x: hd.repeat(x, [1, -1], axis=0), ValueError, "negative"),
        (lambda x: hd.repeat(x, [2**62] * 3, axis=1), ValueError, "too large"),
        (lambda x: hd.repeat(x, [1, 2], axis=1), ValueError, "don't fit axis 1"),
        (lambda x: hd.repeat(x, 1.5), TypeError, "integers"),
        (lambda x: hd.tile(x, (2**40, 2**40)), MemoryError, "memory|machine"),
        (lambda x: hd.roll(x, 1, axis=2), IndexError, "no axis 2"),
        (lambda x: hd.tril(x[0, 0]), ValueError, "no matrix"),
        (lambda x: hd.diff(x, n=-1), ValueError, "-1 times"),
        (lambda x: hd.tensordot(x, x, axes=1), ValueError, "lengths differ"),
        (lambda x: hd.tensordot(x, x, axes=((0, 1), 0)), ValueError, "2 axes with 1"),
        (lambda x: hd.vecdot(x, x[:, :1]), ValueError, "lengths differ"),
        (lambda x: hd.searchsorted(x, 1), ValueError, "vector"),
        (lambda x: hd.searchsorted(x[0], 1, side="up"), ValueError, "left, right"),
        (lambda x: hd.meshgrid(x, indexing="yx"), ValueError, "xy, ij"),
        (hd.cumulative_prod, ValueError, "needs an axis"),
    ],
)
def test_mistakes(call, error, words):
    with pytest.raises(error, match=words) as caught:
        call(hd.ones((2, 3)))
    assert isinstance(caught.value, hd.Error)
