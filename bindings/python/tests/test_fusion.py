"""Whatever waits to be fused, results are as if each step had run at once."""

import functools
import operator

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import heddle as hd
from support import DEVICE, FLOATS, ON_CPU, Twins, assert_same, broadcastable, cast, dtypes, shapes, twins

# Steps whose results are exact, over either library. Adding zero settles which zero is the maximum.
STEPS = {
    "add": lambda xp, a, b: a + b,
    "subtract": lambda xp, a, b: a - b,
    "multiply": lambda xp, a, b: a * b,
    "multiply and add": lambda xp, a, b: a * b + a,
    "divide": lambda xp, a, b: a / b,
    "scale": lambda xp, a, b: 3 * a + 1,
    "tenth": lambda xp, a, b: a * 0.1 - b,
    "root": lambda xp, a, b: xp.sqrt(xp.abs(a)),
    "negate": lambda xp, a, b: -a,
    "compare": lambda xp, a, b: a < b,
    "maximum": lambda xp, a, b: xp.maximum(a, b) + 0,
    "where": lambda xp, a, b: xp.where(a > 1, b, a),
    "xor": lambda xp, a, b: a ^ b,
    "count": lambda xp, a, b: b + xp.sum(a > 0),
    "spread": lambda xp, a, b: a * xp.any(b > 2, axis=-1 if b.ndim else None, keepdims=True),
}
CHANGES = {"+=": operator.iadd, "*=": operator.imul, "=": lambda a, b: a.__setitem__(..., b)}


def run_step(data, values, held):
    """Does one random thing to the twins in `values`, all of whose shapes broadcast together."""
    a, b = (values[-1 - data.draw(st.integers(0, len(values) - 1))] for _ in range(2))
    action = data.draw(st.sampled_from(["step"] * 5 + ["change"] * 3 + ["cast", "flip", "drop", "other"]))
    if action == "step":
        step = STEPS[data.draw(st.sampled_from(list(STEPS)))]
        try:
            expected = np.asarray(step(np, a.array, b.array))
        except TypeError:
            return
        values.append(Twins(expected, hd.asarray(step(hd, a.tensor, b.tensor))))
    elif action == "change":
        fits = np.broadcast_shapes(a.array.shape, b.array.shape) == a.array.shape
        source = b if fits and a.array.dtype == b.array.dtype else Twins(True, True)
        change = CHANGES[data.draw(st.sampled_from(list(CHANGES)))]
        change(a.array, source.array.copy() if source is b else True)
        change(a.tensor, source.tensor)
    elif action == "cast":
        dtype = data.draw(dtypes)
        values.append(Twins(cast(a.array, dtype), a.tensor.astype(dtype)))
    elif action == "flip":
        values.append(a[..., ::-1] if a.array.ndim else a[...])
    elif action == "drop" and len(values) > 1:
        del values[data.draw(st.integers(0, len(values) - 2))]
    elif action == "other":
        held[:] = [(a.tensor.lend, a.tensor.evaluate, DEVICE.wait)[data.draw(st.integers(0, 2))]()]


@given(shapes(max_rank=3), st.integers(2, 25), st.data())
def test_random_program(shape, length, data):
    common = data.draw(dtypes)
    values = [
        data.draw(twins(data.draw(broadcastable(shape)), data.draw(st.just(common) | dtypes)))
        for _ in range(3)
    ]
    held = []
    for _ in range(length):
        run_step(data, values, held)
    for each in reversed(values):
        assert_same(each.tensor, each.array)


leaves = st.integers(0, 2)
trees = st.recursive(
    leaves,
    lambda below: (
        st.tuples(st.sampled_from(["sin", "exp", "tanh", "log1p", "square", "floor", "erf"]), below)
        | st.tuples(
            st.sampled_from(["add", "multiply", "subtract", "divide", "atan2", "hypot", "pow"]), below, below
        )
    ),
    max_leaves=10,
)


def value_of(tree, inputs, after_each_step):
    if isinstance(tree, int):
        return inputs[tree]
    return after_each_step(
        getattr(hd, tree[0])(*(value_of(each, inputs, after_each_step) for each in tree[1:]))
    )


@given(trees, shapes(max_rank=2), st.sampled_from(FLOATS), st.data())
def test_a_fused_tree_has_the_bits_of_its_single_steps(tree, shape, dtype, data):
    inputs = [data.draw(twins(data.draw(broadcastable(shape)), dtype)).tensor for _ in range(3)]
    stepwise = value_of(tree, inputs, hd.Tensor.evaluate)
    assert_same(value_of(tree, inputs, lambda x: x), np.asarray(stepwise))
    assert_same(hd.sum(value_of(tree, inputs, lambda x: x)), np.asarray(hd.sum(stepwise)))


def test_a_chain_makes_no_temporary():
    n = 1 << 20
    a, b = hd.ones(n, hd.float32), hd.full(n, 2, hd.float32)
    DEVICE.wait()
    before = DEVICE.statistics().in_use
    chain = hd.sqrt(a * a + b * b * 2) * b + 1
    assert DEVICE.statistics().in_use == before
    assert float(hd.sum(chain)) == 7 * n
    assert DEVICE.statistics().in_use < before + n
    chain.evaluate()
    assert DEVICE.statistics().in_use - before == pytest.approx(4 * n, rel=0.02)


def test_a_steady_loop_stops_allocating():
    x = hd.ones(1001)
    calls = []
    for _ in range(2):
        for _ in range(50):
            x = x / hd.mean(x * 2) + 0.5
            float(x[0])
        calls.append(DEVICE.statistics().upstream_calls)
    assert calls[0] == calls[1]
    assert_same(x, np.ones(1001))


def test_an_input_may_change_after_the_step_that_reads_it():
    x = hd.arange(4.0)
    doubled = x * 2
    part = x[1:3] + doubled[:2]
    x[::2] = -1
    x += 10
    doubled[1] = 50
    assert_same(part, [1.0, 4.0])
    assert_same(doubled, [0.0, 50.0, 4.0, 6.0])


@pytest.mark.skipif(not ON_CPU, reason="NumPy shares only a CPU device's memory")
def test_another_library_may_change_shared_memory_after_the_step():
    x = hd.arange(3.0)
    before_the_export = x + 1
    theirs = np.from_dlpack(x)
    during_the_export = x * 2
    adopted = hd.from_dlpack(theirs) - 1
    theirs[:] = 100
    assert_same(
        hd.stack([before_the_export, during_the_export, adopted]), [[1.0, 2, 3], [0, 2, 4], [-1, 0, 1]]
    )


@pytest.mark.parametrize("offset", [1, 2, 3])
def test_misaligned_views_as_input_and_output(offset):
    a = np.arange(4099, dtype=np.float32)
    x = hd.asarray(a)
    assert_same(x + 1, a + 1)
    assert_same(x[offset:] + 1, a[offset:] + 1)
    out = hd.zeros(4099, hd.float32)
    out[offset:] = x[:-offset] + 1
    assert_same(out, np.concat([np.zeros(offset, np.float32), a[:-offset] + 1]))


def test_an_output_may_overlap_an_input():
    x = hd.arange(10000).reshape(100, 100)
    x += x.T
    assert bool(hd.all(x == x.T))
    assert int(hd.sum(x)) == 99990000
    v = hd.arange(100000)
    v[1:] = v[:-1]
    assert_same(v, np.r_[0, :99999])


def test_a_broadcast_view_cant_be_written():
    x = hd.zeros(3)
    view = hd.broadcast_to(x, (4, 3))
    with pytest.raises(hd.ArgumentError):
        view += 1
    with pytest.raises(ValueError, match=r"read-only|broadcast"):
        view[0] = 1
    assert_same(x, np.zeros(3))


def test_a_thousand_inputs_are_split():
    parts = [hd.ones((3, 5) if i % 2 else 5, hd.float32) for i in range(1000)]
    assert_same(functools.reduce(operator.add, parts), np.full((3, 5), 1000, np.float32))


@pytest.mark.parametrize("count", [7, 15, 16, 31, 32, 63, 64])
def test_two_expressions_near_the_limit_can_be_added(count):
    left, right = (sum(hd.full(9, i + k) for i in range(count)) for k in (0, 1000))
    assert_same(left + right, np.full(9, count * (count - 1) + 1000 * count))


def test_a_long_chain_and_a_doubling_one():
    x = y = hd.zeros(4)
    for _ in range(20000):
        x = x + 1
    y = y + 1
    for _ in range(200):
        y = y + y
    assert_same(x, np.full(4, 20000.0))
    assert_same(y, np.full(4, 2.0**200))


def test_a_write_keeps_its_inputs_until_it_has_been_launched():
    """Now and then an allocation evaluates the steps that hold much memory, and a launch may allocate."""
    mask = np.arange(12) % 3 > 0
    for turn in range(400):
        x = hd.zeros(12, hd.float32)
        for _ in range(turn % 3):
            x += 0
        hd.putmask(x, mask, [1, 2, 3, 4, 5])
        assert x.tolist() == [0, 2, 3, 0, 5, 1, 0, 3, 4, 0, 1, 2]
