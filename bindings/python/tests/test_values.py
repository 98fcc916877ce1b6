"""Ordinary NumPy habits give NumPy's values, in NumPy's memory."""

import random

import numpy as np
import pytest

import heddle as hd
from support import run_program


def swap(xp):
    x = xp.arange(4)
    x[0], x[1] = x[1], x[0]
    return x


def shuffle(xp):
    x = xp.arange(10)
    random.Random(1).shuffle(x)
    return x


def history(xp):
    u, seen = xp.ones((2, 2)), []
    for _ in range(3):
        u *= 2
        seen.append(u[np.int64(1), -1])
    return xp.stack(seen)


def total(xp):
    x = xp.arange(1.0, 5.0)
    t = x[0]
    for each in x[1:]:
        t += each
    return x


def unpack(xp):
    x = xp.arange(3)
    items = [*x, *reversed(x), *xp.unstack(x), x[xp.asarray(1)], x[1, ...][()]]
    x[...] = -1
    return xp.stack(items)


def through_an_ellipsis(xp):
    x = xp.arange(3)
    view = x[1, ...]
    view += 5
    x[2] += 1
    return x


@pytest.mark.parametrize("habit", [swap, shuffle, history, total, unpack, through_an_ellipsis])
def test_an_element_is_a_value(habit):
    assert habit(hd).tolist() == habit(np).tolist()


@pytest.mark.parametrize(
    "scalar",
    [
        "x.min()", "x[1]", "x[x.argmin()]", "x @ x", "xp.vecdot(x, x)", "1.0 + x.sum()", "xp.sqrt(x[2])",
        "x.mean()", "x.std()", "xp.linalg.norm(x)", "xp.median(x)", "xp.dot(x, x)",
        "xp.trace(xp.outer(x, x))", "xp.ptp(x)", "xp.einsum('i,i', x, x)", "xp.float32(x.max())",
        "x.sum().copy()", "xp.trapezoid(x)", "xp.average(x)", "xp.percentile(x, 50)", "xp.nanmax(x)",
        "xp.linalg.det(xp.diag(x))", "xp.round(x[0])", "x.flat[1]", "xp.vdot(x, x)", "xp.inner(x, x)",
        "xp.count_nonzero(x)", "xp.take(x, 1)", "xp.searchsorted(x, 2)", "xp.interp(1.5, x, x)",
        "xp.polyval(x, 2)", "x.sum().real", "xp.add.reduce(x)", "next(iter(x))", "xp.zeros(())",
        "xp.asarray(2.0)", "xp.array(x.sum())", "xp.asarray(x.sum())", "x[1, ...]", "x[:1].reshape(())",
    ],
)  # fmt: skip
def test_an_update_changes_an_array_and_replaces_a_scalar(scalar):
    def history(xp):
        t, seen = eval(scalar, {"xp": xp, "x": xp.arange(1.0, 4.0)}), []
        for _ in range(3):
            t += 1
            seen.append(t)
        return [float(each) for each in seen]

    assert history(hd) == pytest.approx(history(np))


def test_a_graph_sees_the_updates_of_a_scalar_that_it_uses():
    x = hd.ones(2)
    step, time = x.sum(), x.min()

    def advance():
        nonlocal time
        time += step

    graph = hd.capture(advance)
    graph.launch()
    step *= 10
    graph.launch()
    assert float(time) == 23


def test_an_integer_scalar_repeats_a_list():
    counts = hd.arange(3)
    assert [7] * counts[2] == [7, 7]
    assert counts.sum() * (None,) == (None, None, None)
    assert ([1, 2] * counts[2, ...]).tolist() == [2, 4]


@pytest.mark.parametrize("dtype", [hd.int8, hd.int64])
def test_an_integers_negative_power_is_an_error(dtype):
    x = hd.arange(3, dtype=dtype)
    for power in (lambda: 10**-x, lambda: x**-1, lambda: hd.pow(x, x - 1), lambda: x.__ipow__(-2)):
        with pytest.raises(ValueError, match="negative"):
            power().tolist()
    assert (2**x).tolist() == [1, 2, 4]
    assert (2.0**-x).tolist() == [1, 0.5, 0.25]


def test_random_integers_reach_the_end_of_uint64():
    assert int(hd.max(hd.random.integers(1000, high=2**64, dtype=hd.uint64, seed=1))) > 2**63
    assert hd.random.integers(2, low=2**64 - 1, high=2**64, dtype=hd.uint64).tolist() == [2**64 - 1] * 2
    with pytest.raises(OverflowError):
        hd.random.integers(2, high=2**64)


PROGRAMS = {
    "total": (3, "t = hd.zeros(n)\nfor _ in range(20): t = t + hd.ones(n)\nassert float(t[0]) == 20"),
    "masks": (6, "masks = [hd.ones(n) > 0 for _ in range(40)]\nassert all(hd.all(m) for m in masks)"),
    "elements": (1.01, "firsts = [hd.full(n, 1.0 * k)[0] for k in range(40)]\nassert float(firsts[7]) == 7"),
    "differences": (
        3,
        "t = hd.zeros(n - 1)\n"
        "for _ in range(20):\n x = hd.ones(n); t = t + (x[1:] - x[:-1]); del x\nt.evaluate()",
    ),
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_waiting_steps_take_at_most_twice_the_memory_of_eager_ones(name):
    eager_arrays, program = PROGRAMS[name]
    peak = run_program(f"n = 1 << 17\n{program}\nprint(hd.Device().statistics().peak)")
    assert int(peak) <= 2 * eager_arrays * (8 << 17)


@pytest.mark.parametrize("name", ["total", "masks", "elements"])
def test_what_fits_eagerly_fits(name):
    eager_arrays, program = PROGRAMS[name]
    room = f"{int(eager_arrays * 32) + 8}M"
    run_program(f"n = 1 << 22\n{program}", HEDDLE_DEVICE="sim", HEDDLE_SIM_MEMORY=room)
