"""Kernels that are Python functions give what Python gives when it calls them on NumPy's arrays."""

import dataclasses
import math
import os
import runpy
from typing import NamedTuple

import numpy as np
import pytest

import heddle as hd
from random_functions import COLUMNS, Author
from support import DTYPES, assert_close, assert_same, random_values, runs_text

pytestmark = runs_text


def on_device(value):
    return hd.asarray(value) if isinstance(value, np.ndarray) else value


def reals(*shape, dtype=np.float64, seed=1):
    return np.random.default_rng(seed).normal(size=shape).astype(dtype)


def agrees(indices, *arguments, compare=assert_same):
    """Launches the function below it, and then calls it for each index."""

    def check(function):
        tensors = [on_device(each) for each in arguments]
        hd.kernel(function).for_each(indices, *tensors)
        axes = [
            x if isinstance(x, range) else range(x)
            for x in (indices if isinstance(indices, tuple) else [indices])
        ]
        for at in np.ndindex(*map(len, axes)):
            function(*(axis[k] for axis, k in zip(axes, at, strict=True)), *arguments)
        for tensor, array in zip(tensors, arguments, strict=True):
            if isinstance(array, np.ndarray):
                compare(tensor, array)

    return check


@pytest.mark.parametrize("seed", range(int(os.environ.get("HEDDLE_TEST_EXAMPLES", 3))))
def test_random_programs(seed, tmp_path):
    count = 40
    (tmp_path / "program.py").write_text(Author(seed).module())
    make = runpy.run_path(str(tmp_path / "program.py"))["make"]
    inputs = [random_values(2 * seed + k, count, dtype) for k, dtype in enumerate(DTYPES)]
    expected = np.zeros((count, COLUMNS)), np.zeros((count, COLUMNS), np.int64)
    found = [hd.asarray(each) for each in expected]
    function = make(count, *inputs)
    for i in range(count):
        function(i, *expected)
    hd.kernel(make(count, *map(hd.asarray, inputs))).for_each(count, *found)
    for pair in zip(found, expected, strict=True):
        assert_same(*pair)


def test_a_stencil_on_strided_views():
    @hd.kernel
    def smooth(i, j, u, v):
        v[i, j] = (u[i - 1, j] + u[i + 1, j] + u[i][j - 1] + u[i, j + 1]) / 4 + u[-1, -2]

    u, v = reals(18, 9, dtype=np.float32), np.zeros((9, 9), np.float32)
    tensor = hd.asarray(v)
    smooth.for_each((range(1, 8), range(1, 8)), hd.asarray(u)[::-2], tensor.T)
    for i, j in np.ndindex(7, 7):
        smooth(i + 1, j + 1, u[::-2], v.T)
    assert_same(tensor, v)


def test_loops_leave_their_variables_as_python_does():
    @agrees((9, 11), np.zeros((9, 11, 4), np.int64), 30)
    def _(i, j, out, most):
        c, x, y = (i / 3 - 2, j / 5 - 1), 0, 0
        for step in range(most):  # noqa: B007
            x, y = x * x - y * y + c[0], 2 * x * y + c[1]
            if x * x + y * y > 4:
                last = x
                break
        else:
            out[i, j, 1] = -1
        if step < most - 1:
            out[i, j, 2] = round(last * 100)
        n = i * j + 1
        while (n := n // 2 if n % 2 == 0 else 3 * n + 1) not in (1, 2):
            out[i, j, 3] += 1
        out[i, j, 0] = step


def test_sequences():
    starts, columns = np.array([0, 2, 2, 7]), np.array([3, 1, 0, 2, 4, 4, 1], np.int32)

    @agrees(3, starts, columns, reals(7), reals(5), np.zeros((3, 4)), [0.25, 0.5, 2.0])
    def _(i, starts, columns, values, x, out, weights):
        first, last = starts[i], starts[i + 1]
        for column, value in zip(columns[first:last], values[first:last], strict=True):
            out[i, 0] += value * x[column]
        for k, (a, b) in enumerate(reversed(((1, 0.5), (-1, 2), (0, 3))), start=i):
            out[i, 1] += k * a + b * weights[k % len(weights)]
        out[i, 2] = sum(w * x[i + k] for k, w in enumerate(weights)) + max(weights[1:]) + len(x[i - 2 :])
        quotient, rest = divmod(i - 7, 3)
        out[i, 3] = quotient * 10 + rest + math.floor(x[i]) + any([x[i] > 0, i == 2])


def test_small_vectors_and_matrices():
    def reflect(v, normal):
        v -= 2 * np.dot(v, normal) * normal

    @agrees(
        20,
        reals(20, 3),
        reals(20, 3, seed=2),
        np.zeros((20, 3)),
        compare=lambda *x: assert_close(*x, scale=64),
    )
    def _(i, positions, speeds, out):
        p, v = positions[i], speeds[i].copy()
        turn = np.array([[0, -1, 0], [1, 0, 0], [0, 0, 1]])
        for _ in range(i % 4):
            p = p + 0.1 * (turn @ v)
            if p[2] < 0:
                reflect(v, p / np.linalg.norm(p))
        stack, depth = np.full(100, -1, np.int32), i % 5
        stack[depth] = 3
        x, y, z = np.cross(p, v)
        out[i] = np.where(v > 0, v, (x, y, z)) + stack[2] + np.clip(v, -0.5, 0.5).sum()
        out[i, :2] *= np.abs(v).max()


class Pair(NamedTuple):
    low: float
    high: float = 9.0

    @property
    def width(self):
        return self.high - self.low


@dataclasses.dataclass
class Dual:
    value: float
    slope: float = 0.0

    def __mul__(self, other):
        return Dual(self.value * other.value, self.value * other.slope + self.slope * other.value)

    def __neg__(self):
        return dataclasses.replace(self, value=-self.value, slope=-self.slope)

    def shifted(self, *, by=1.5):
        return Dual(self.value + by, self.slope)


def test_structs_and_their_methods():
    @agrees(8, reals(8), np.zeros((8, 3)), Pair(-0.5, 0.5), Dual(2.0), {"rounds": 3, "name": "a"})
    def _(i, x, out, limits, start, options):
        total = start
        for _ in range(options["rounds"]):
            total = (-total * Dual(x[i], 1)).shifted()
        bounds = limits._replace(high=x[i]) if x[i] > 0 and options["name"] == "a" else Pair(x[i])
        out[i] = total.value, total.slope, bounds.width


def test_operands_are_evaluated_from_left_to_right():
    def take(x, i):
        x[i] *= 2
        return x[i]

    @agrees(5, reals(5), np.zeros((5, 4)))
    def _(i, x, out):
        out[i, 0] = x[i] - take(x, i) + x[i] * take(x, i)
        x[i] += take(x, i)
        out[i, 1] = min(x[i], take(x, i), x[i]) if x[i] > 0 or take(x, i) > -1 else x[i]
        out[i, 2], out[i, 3] = x[i], x[i] < take(x, i) < take(x, i)


def test_a_python_int_that_meets_a_short_integer_wraps_only_where_it_is_one():
    pixels = np.array([0, 10, 99, 200, 255, 3], np.uint8)

    @agrees(6, pixels, np.zeros((6, 8)))
    def _(i, a, out):
        best, total = -1, 0
        for k in range(i):
            total += a[k]
            if a[k] > best:
                best = a[k]
        before, after = a[i - 1] if i > 0 else 0, a[i + 1] if i < 5 else 250
        out[i, :4] = min(a[i], 100) * 3, min(max(a[i], 250) + 10, 255), best - 1, total - 1
        out[i, 4:] = before - after, after + after + 7, before / 7, np.int8(after - 200) - best * 0.5


def test_slices_of_any_length_reduce():
    @agrees(9, np.arange(-150, 150, dtype=np.int16).reshape(3, 100), np.zeros((9, 5)))
    def _(i, x, out):
        row = x[i % 3]
        out[i] = (
            x[:, i : i + 2].sum(),
            row[: i + 1].max(),
            np.dot(row[i:], row[: 100 - i]),
            row.mean(),
            np.round(i / 2),
        )


@pytest.mark.parametrize("dtype", [np.bool_, np.uint8, np.int64, np.float16, np.float32, np.float64])
def test_positions_and_spreads(dtype):
    x = np.random.default_rng(3).integers(0, 9, (9, 20)).astype(dtype)
    if x.dtype.kind == "f":
        x[7, [3, 5]] = np.nan

    @agrees(9, x, np.zeros((9, 8)))
    def _(i, x, out):
        row = x[i, :4]
        out[i, :3] = row.argmax(), np.argmin(x[: i + 1, 2:]), x[: i + 1].T.argmax()
        out[i, 3:6] = np.argmin((x[i, 5], x[i, 6])), row.var(), np.std(row, ddof=1)
        out[i, 6:] = x[i, : 1 + i % 7].std(), np.var(x[i, 0])


def test_a_nan_keeps_its_sign():
    @agrees(2, np.zeros(2))
    def _(i, out):
        out[i] = math.copysign(1, -math.nan if i else math.nan)


def test_a_transpose_is_a_view():
    @agrees(6, np.arange(54.0).reshape(6, 3, 3) % 7, np.arange(144).reshape(6, 2, 3, 4), np.zeros((6, 3, 3)))
    def _(i, gradients, blocks, out):
        f = np.eye(3) + gradients[i]
        strain = (f.T @ f - np.identity(3, np.int8)) / 2 + np.eye(4, 3)[1:]
        strain.T[0, 1:] = np.trace(strain), strain.T.T[0, 1]
        chosen = gradients[i].T if i % 2 else gradients[i]
        out[i].T[:] = strain + np.outer(chosen[0], (1, 2, i))
        f += f.transpose()
        gradients[i] = f
        block = np.transpose(blocks[i, :, 1:] if i % 3 else blocks[i, :, :2])
        for k, plane in enumerate(block[1:]):
            plane[1, 0] = 100 * k + 10 * len(plane) + block.shape[0]


def test_a_mean_outlasts_its_elements_type():
    @agrees(1, np.full(100, 1000, np.float16), np.full(100, 2**62), np.zeros(4))
    def _(i, halves, large, out):
        out[:] = halves.mean(), (halves[:4] * 32).mean(), large.mean(), large[:4].mean()


def test_a_method_is_a_kernel():
    class Spring:
        def __init__(self, stiffness):
            self.stiffness = stiffness

        @hd.kernel
        def pull(self, i, x):
            x[i] *= -self.stiffness

    x, on_host = hd.ones(2), np.ones(2)
    for stiffness in (2.0, 3.0):
        Spring(stiffness).pull.for_each(2, x)
        Spring(stiffness).pull(1, on_host)
    assert (x.tolist(), on_host.tolist()) == ([6, 6], [1, 6])


def test_maths():
    @agrees(50, reals(50), np.zeros((50, 6)), np.zeros(50, np.float32), compare=assert_close)
    def _(i, x, out, short):
        a = x[i]
        out[i] = math.exp(a), np.arctan2(a, 2), math.log(abs(a), 3), abs(a) ** 0.5, a**3, math.erf(a)
        short[i] = np.tanh(np.float32(a)) * math.pi


def test_reductions():
    @hd.kernel
    def term(i, j, x, limit):
        if x[i, j] > limit[()]:
            return 0
        return x[i, j] * j

    x = np.random.default_rng(1).integers(-99, 99, (70, 90)).astype(np.int32)
    terms = np.where(x > 50, 0, x * np.arange(90, dtype=np.int32))
    for how, expected in ((hd.sum, terms.sum()), (hd.min, terms.min()), (hd.argmax, terms.argmax())):
        assert_same(term.reduce(how, x.shape, hd.asarray(x), hd.asarray(50)), expected)


def test_atomics():
    @hd.kernel
    def tally(i, x, counts, extremes, first):
        hd.atomic.add(counts, (x[i] % 3, x[i] % 2), 1)
        hd.atomic.maximum(extremes, 0, x[i] / 2)
        hd.atomic.minimum(extremes, 1, x[i])
        if hd.atomic.compare_exchange(first, x[i] % 5, 0, 7) == 0:
            hd.atomic.bitwise_xor(first, 5, 1 << x[i] % 5)

    arrays = np.arange(-30, 500), np.zeros((3, 2), np.int32), np.zeros(2, np.float32), np.zeros(6, np.uint64)
    tensors = [hd.asarray(each) for each in arrays]
    tally.for_each(530, *tensors)
    for i in range(530):
        tally(i, *arrays)
    assert arrays[3].tolist() == [7, 7, 7, 7, 7, 31]
    for pair in zip(tensors, arrays, strict=True):
        assert_same(*pair)


def test_a_scatter_sum_is_exact():
    @hd.kernel
    def deposit(i, x, cells):
        left = int(x[i])
        cells[left] += 1 - (x[i] - left)
        cells[(left + 1) % cells.size] -= left - x[i]

    x = np.random.default_rng(1).integers(0, 2**20, 5000) / 2**16
    expected, cells = np.ones(16), hd.ones(16)
    deposit.scatter_sum(x.size, hd.asarray(x), cells, largest_term=1)
    for i in range(x.size):
        deposit(i, x, expected)
    assert_same(cells, expected)
    with pytest.raises(hd.ArgumentError, match="largest_term"):
        deposit.scatter_sum(x.size, hd.asarray(x), cells)


def test_random_numbers():
    assert hd.Philox(0).bits() == 0x6627E8D5  # Random123's known answer

    @agrees(30, np.zeros((30, 5)), 2**64 - 5)
    def _(i, out, seed):
        random = hd.Philox(seed, i - 3, position=i)
        out[i] = random.uniform(), random.uniform(np.float32), random.bits(), random.integer(-3, 7), 0
        out[i, 4] = random.integer(3 << 40)

    @agrees(30, np.zeros(30), np.zeros(30, np.float32), compare=lambda *x: assert_close(*x, scale=4))
    def _(i, long, short):
        random = hd.Philox(1, i)
        long[i], short[i] = random.normal(), random.normal(short.dtype)


@pytest.mark.parametrize("width", [5, 700])
def test_teams(width):
    @hd.kernel
    def centre(row, team, x, sums):
        width = x.shape[1]
        copy = team.scratch(width, x.dtype)
        for k in team.range(width):
            if k % 3 == 0:
                copy[k] = 0
                continue
            copy[k] = x[row, k]
        total = team.reduce(hd.sum, width, lambda k: copy[k] * copy[k])
        sums[row] = total
        for a, b in team.range((width // 2, 2)):
            x[row, 2 * a + b] = copy[width - 1 - a] / total

    arrays = reals(6, width, dtype=np.float32), np.zeros(6, np.float32)
    tensors = [hd.asarray(each) for each in arrays]
    centre.for_each_team(6, *tensors)
    for row in range(6):
        centre(row, hd.Team(), *arrays)
    for pair in zip(tensors, arrays, strict=True):
        assert_same(*pair)


SCALE = 2
TABLE = np.array([1.0, 2.0])


def shift(x):
    return x + 1


def test_no_outside_value_is_stale(monkeypatch):
    @dataclasses.dataclass
    class Settings:
        offset: object
        length: int = 2

    out, settings = hd.zeros(1), Settings(0)

    @hd.kernel
    def fill(i):
        out[i] = shift(SCALE) + settings.offset + np.ones(settings.length).sum() + TABLE[i]

    def result():
        fill.for_each(1)
        return out.item()

    assert result() == 6
    monkeypatch.setitem(globals(), "SCALE", 12)
    monkeypatch.setitem(globals(), "TABLE", np.array([101.0, 2.0]))
    out = hd.zeros(1)
    assert result() == 116
    settings.offset, settings.length = 0.5, 3
    monkeypatch.setitem(globals(), "shift", lambda x: x * 1000)
    assert result() == 12104.5


def test_graphs():
    @hd.kernel
    def step(i, x):
        x[i] += time

    x, time = hd.zeros(4), 1.5
    graph = hd.capture(lambda: step.for_each(4, x))
    for _ in range(3):
        graph.launch()
    assert x.tolist() == [4.5] * 4

    def advance():
        nonlocal time
        step.for_each(4, x)
        time += 1

    with pytest.raises(hd.DeviceError, match="rebinds `time`"):
        hd.capture(advance)
