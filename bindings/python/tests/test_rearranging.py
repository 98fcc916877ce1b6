"""Subscripts, assignment, views and joining, against NumPy."""

import math

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import heddle as hd
from support import assert_same, axes_of, axis_of, broadcastable, dtypes, seeds, shapes, twins

bounds = st.none() | st.integers(-8, 8)
slices = st.builds(slice, bounds, bounds, st.sampled_from([None, 1, 2, 3, -1, -2]))


@st.composite
def subscripts(draw, shape, *, arrays):
    """A tuple for NumPy. A few are out of bounds, or hold arrays that don't broadcast."""
    random = np.random.default_rng(draw(seeds))
    index_shape = draw(shapes(1, 2, long=False))
    kinds = ["slice", "integer", "slice", "new", "..."] + (["array", "mask", "array"] if arrays else [])
    key, axis = [], 0
    for kind in draw(st.lists(st.sampled_from(kinds), min_size=int(arrays), max_size=len(shape) + 1)):
        n = shape[axis] if axis < len(shape) else 1
        if kind == "new":
            key.append(None)
        elif kind == "...":
            if not any(each is ... for each in key):
                key.append(...)
                axis = max(axis, len(shape) - 1)
        elif kind == "mask":
            covered = shape[axis : axis + draw(st.integers(1, 2))]
            key.append(np.asarray(random.random(covered) < 0.6))
            axis += len(covered)
        else:
            if kind == "array":
                drawn = random.integers(-n, max(n, 1), draw(broadcastable(index_shape)))
                key.append(np.asarray(drawn, draw(st.sampled_from([np.int64, np.int32, np.int16]))))
            else:
                key.append(draw(slices if kind == "slice" else st.integers(-n, n)))
            axis += 1
    return tuple(key)


def on_device(key):
    return tuple(hd.asarray(each) if isinstance(each, np.ndarray) else each for each in key)


def select(x, key):
    """NumPy's `x[key]`, or None once Heddle has refused it too."""
    try:
        expected = np.asarray(x.array[key])
    except IndexError:
        with pytest.raises((hd.BoundsError, hd.ArgumentError)):
            x.tensor[on_device(key)]
        return None
    assume(expected.ndim <= 8)
    # NumPy doesn't look at the indices if it has nothing to fetch.
    assume(expected.size > 0 or x.array.size > 0 or not any(isinstance(each, np.ndarray) for each in key))
    return expected


@pytest.mark.parametrize("arrays", [False, True])
@given(twins(), st.data())
def test_subscript(arrays, x, data):
    key = data.draw(subscripts(x.array.shape, arrays=arrays))
    if (expected := select(x, key)) is not None:
        assert_same(x.tensor[on_device(key)], expected)
        assert_same(x.tensor[key], expected)
        assert_same((x.tensor * True)[key], np.asarray(x.array * True)[key])


@pytest.mark.parametrize("arrays", [False, True])
@given(twins(), st.data())
def test_assignment(arrays, x, data):
    key = data.draw(subscripts(x.array.shape, arrays=arrays))
    if (selected := select(x, key)) is not None:
        value = data.draw(twins(data.draw(broadcastable(selected.shape)), x.array.dtype))
        x.array[key] = value.array
        x.tensor[on_device(key)] = value.tensor
        assert_same(x.tensor, x.array)


@given(shapes(1, empty=False).flatmap(twins), st.data())
def test_assignment_from_an_overlapping_view(x, data):
    axis = data.draw(st.integers(0, x.array.ndim - 1))
    n = x.array.shape[axis]
    length = data.draw(st.integers(1, n))
    starts = [data.draw(st.integers(0, n - length)) for _ in range(2)]
    target, source = ((slice(None),) * axis + (slice(start, start + length),) for start in starts)
    flipped = data.draw(axes_of(x.array.ndim))
    x.array[target] = np.flip(x.array[source], flipped).copy()
    x.tensor[target] = hd.flip(x.tensor[source], flipped)
    assert_same(x.tensor, x.array)


def test_python_values_in_subscripts():
    a = np.arange(12).reshape(3, 4)
    x = hd.asarray(a)
    for key in (
        [2, 0],
        [],
        [True, False, True],
        True,
        False,
        np.int8(-1),
        (range(2), (1, 3)),
        slice(-(10**30), 10**30),
    ):
        assert_same(x[key], a[key])
    assert_same(x[hd.asarray(1) :, hd.asarray(2)], a[1:, 2])
    x[x > 8], a[a > 8] = 0, 0
    x[0], a[0] = [9, 8, 7, 6], [9, 8, 7, 6]
    x[:, 1] += 1
    a[:, 1] += 1
    x[[1, 1], 0], a[[1, 1], 0] = [5, 6], [5, 6]
    assert_same(x, a)


def test_an_assigned_list_takes_the_tensors_type():
    x = hd.zeros(2, hd.uint64)
    x[...] = [2**63 + 1, 1]
    assert x.tolist() == [2**63 + 1, 1]
    with pytest.raises(hd.RangeError):
        hd.zeros(2, hd.uint8)[...] = [300, 1]


@pytest.mark.parametrize("key", [3, -4, 10**30, (0, 0, 0), [3], 1.0, "a", [0.5], np.array([1.0])], ids=repr)
def test_bad_subscript(key):
    with pytest.raises(IndexError) as refusal:
        hd.zeros((3, 4))[key].queue.wait()
    assert isinstance(refusal.value, hd.Error)


@given(twins(), st.data())
def test_reshape(x, data):
    remaining, shape = x.array.size, []
    for factor in data.draw(st.lists(st.sampled_from([1, 2, 3, 4, 5]), max_size=4)):
        if remaining % factor == 0:
            shape.append(factor)
            remaining //= factor
    shape.insert(data.draw(st.integers(0, len(shape))), data.draw(st.sampled_from([-1, remaining])))
    expected, found = x.array.reshape(shape), hd.reshape(x.tensor, shape)
    assert_same(found, expected)
    if np.shares_memory(expected, x.array):
        expected[...], found[...] = True, True
        assert_same(x.tensor, x.array)


def test_reshape_copies_as_told():
    x = hd.zeros((2, 3))
    hd.reshape(x, 6, copy=True)[0] = 1
    hd.reshape(x, 6, copy=False)[1] = 2
    assert_same(x, [[0.0, 2, 0], [0, 0, 0]])
    with pytest.raises(ValueError, match="copy is False"):
        hd.reshape(x.T, 6, copy=False)


@given(twins(), st.data())
def test_views(x, data):
    (a, t), rank = (x.array, x.tensor), x.array.ndim
    order, axes = tuple(data.draw(st.permutations(range(rank)))), data.draw(axes_of(rank))
    new = data.draw(axis_of(rank + 1))
    assert_same(hd.permute_dims(t, order), a.transpose(order))
    assert_same(t.T, a.T)
    assert_same(hd.flip(t, axes), np.flip(a, axes))
    assert_same(hd.expand_dims(t, new), np.expand_dims(a, new))
    assert_same(hd.squeeze(hd.expand_dims(t, new), new), a)
    assert_same(hd.squeeze(t), np.squeeze(a))
    wider = (2, *(3 if n == 1 else n for n in a.shape))
    assert_same(hd.broadcast_to(t, wider), np.broadcast_to(a, wider))
    if rank >= 2:
        assert_same(t.mT, a.mT)
        assert_same(hd.moveaxis(t, 0, -1), np.moveaxis(a, 0, -1))


@given(shapes(1, 3), dtypes, st.data())
def test_concat_and_stack(shape, dtype, data):
    axis = data.draw(axis_of(len(shape)))
    types = data.draw(st.sampled_from([[dtype] * 3, [dtype], [dtype, data.draw(dtypes)]]))
    parts = [data.draw(twins(shape, each)) for each in types]
    assert_same(hd.stack([p.tensor for p in parts], axis), np.stack([p.array for p in parts], axis))
    parts[0] = parts[0][(slice(None),) * (axis % len(shape)) + (slice(1, None),)]
    for along in (axis, None):
        assert_same(hd.concat([p.tensor for p in parts], along), np.concat([p.array for p in parts], along))


@given(shapes(1, empty=False).flatmap(twins), shapes(0, 2, long=False), seeds, st.data())
def test_take(x, index_shape, seed, data):
    axis = data.draw(st.none() | axis_of(x.array.ndim))
    n = math.prod(x.array.shape) if axis is None else x.array.shape[axis]
    indices = np.asarray(np.random.default_rng(seed).integers(-n, n, index_shape))
    assert_same(hd.take(x.tensor, hd.asarray(indices), axis), np.take(x.array, indices, axis))
    with pytest.raises(hd.BoundsError):
        hd.take(x.tensor, [0, n], axis).queue.wait()


@given(shapes(1).flatmap(twins))
def test_nonzero(x):
    for found, expected in zip(hd.nonzero(x.tensor), np.nonzero(x.array), strict=True):
        assert_same(found, expected)


def test_unstack_and_broadcast_arrays():
    x = hd.arange(6).reshape(2, 3)
    assert [each.tolist() for each in hd.unstack(x, 1)] == [[0, 3], [1, 4], [2, 5]]
    assert [each.shape for each in hd.broadcast_arrays(x, hd.zeros((4, 1, 1)))] == [(4, 2, 3)] * 2


def test_the_highest_rank():
    a = np.arange(256).reshape([2] * 8)
    x = hd.asarray(a)
    assert_same(hd.sum(x.T + x, (1, 4, 6)), np.sum(a.T + a, (1, 4, 6)))
    for too_many in (
        lambda: x[None],
        lambda: hd.asarray(a[None]),
        lambda: hd.zeros([1] * 9),
        lambda: hd.from_dlpack(a[None]),
    ):
        with pytest.raises(hd.Error, match="8 dimensions"):
            too_many()


def test_a_row_that_a_scalar_tensor_picks_is_a_view():
    x = hd.zeros((3, 3))
    for k in hd.arange(3):
        x[k][k] = k
    best = hd.argmax(x[:, 2])
    x[best, :][0] = 7
    assert x.tolist() == [[0, 0, 0], [0, 1, 0], [7, 0, 2]]
    row = hd.zeros(3)
    graph = hd.capture(lambda: row.__setitem__(..., x[best]))
    best -= 1
    graph.launch()
    assert row.tolist() == [0, 1, 0]


def test_unsigned_integers_wrap_as_they_are_subtracted_at():
    x = hd.zeros(2, hd.uint32)
    hd.subtract.at(x, hd.zeros((2, 3), hd.int64), hd.asarray([1, 2, 3], hd.uint32))
    assert x.tolist() == [2**32 - 12, 0]
