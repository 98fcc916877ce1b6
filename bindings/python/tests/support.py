"""Random arrays, each with a twin tensor of the same strides, and comparing the two."""

import os
import subprocess
import sys
import textwrap
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest
from hypothesis import strategies as st

import heddle as hd

ROOT = Path(__file__).resolve().parents[3]
DEVICE = hd.Device()
ON_CPU = DEVICE.policy in {"sequential", "threads"}
# These compile each new expression, so they get fewer.
COMPILES = DEVICE.policy in {"cuda", "hip"}

runs_text = pytest.mark.skipif(DEVICE.policy == "sycl", reason="SYCL runs no kernels from text")
needs_cuda = pytest.mark.skipif(DEVICE.policy != "cuda", reason="it needs a CUDA device")

INTEGERS = [hd.int8, hd.int16, hd.int32, hd.int64, hd.uint8, hd.uint16, hd.uint32, hd.uint64]
FLOATS = [hd.float16, hd.float32, hd.float64]
DTYPES = [hd.bool, *INTEGERS, *FLOATS]

np.seterr(all="ignore")


class Twins(NamedTuple):
    array: np.ndarray
    tensor: hd.Tensor

    def __getitem__(self, key):
        return Twins(self.array[key], self.tensor[key])


def edge_values(dtype):
    """The values at which operations tend to go wrong."""
    if dtype.kind == "b":
        return np.array([False, True])
    if dtype.kind == "f":
        limits = np.finfo(dtype)
        sizes = [
            0,
            limits.smallest_subnormal,
            limits.smallest_normal,
            1e-3,
            0.1,
            0.5,
            1,
            1.5,
            2,
            2.5,
            3,
            7.25,
        ]
        sizes += [100, limits.max, np.inf, np.nan]
        return np.array([*sizes, *(-np.array(sizes))], dtype)
    limits = np.iinfo(dtype)
    values = [
        0,
        1,
        2,
        3,
        7,
        limits.bits - 1,
        limits.bits,
        100,
        limits.max // 2 + 1,
        limits.max - 1,
        limits.max,
    ]
    return np.array(
        values + ([-1, -2, -3, -7, -100, limits.min + 1, limits.min] if limits.min else []), dtype
    )


def random_values(seed, shape, dtype, *, edges=True):
    """Small values, so that ties and zeros are common, and perhaps some edge values among them."""
    random = np.random.default_rng(seed)
    if dtype.kind == "f":
        values = np.round(random.normal(0, 2, shape), random.integers(0, 6)).astype(dtype)
    else:
        values = random.integers(-9 if dtype.kind == "i" else 0, 2 if dtype.kind == "b" else 10, shape)
    if edges and random.random() < 0.5:
        return np.where(
            random.random(shape) < 0.15, random.choice(edge_values(dtype), shape), values.astype(dtype)
        )
    return np.asarray(values, dtype)


dtypes = st.sampled_from(DTYPES)
seeds = st.integers(0, 2**32)
# Around the widths of vectors, warps, blocks and the chunks of a reduction.
_LONG_EXTENTS = [17, 32, 33, 255, 257, 1024, 1025, 4099, 8193]


@st.composite
def shapes(draw, min_rank=0, max_rank=4, *, empty=True, long=True):
    extents = st.sampled_from([2, 3, 1, 4, 5, 2, 3, 1, 4, 7, 0 if empty else 6])
    shape = draw(st.lists(extents, min_size=min_rank, max_size=max_rank))
    if long and 0 < len(shape) < 4 and draw(st.integers(0, 3)) == 3:
        shape[draw(st.integers(0, len(shape) - 1))] = draw(st.sampled_from(_LONG_EXTENTS))
    return tuple(shape)


@st.composite
def twins(draw, shape=None, dtype=None, *, edges=True):
    """Dense, or else a transposed, strided, reversed and offset view of something larger."""
    shape = draw(shapes()) if shape is None else shape
    dtype = draw(dtypes) if dtype is None else dtype
    rank = len(shape)
    order, steps, offset = tuple(range(rank)), [1] * rank, 0
    if draw(st.booleans()):
        order = tuple(draw(st.permutations(order)))
        steps = draw(st.lists(st.sampled_from([1, 1, -1, 2, -2]), min_size=rank, max_size=rank))
        offset = draw(st.integers(0, 1))
    stored = [shape[order.index(axis)] * abs(steps[axis]) + offset for axis in range(rank)]
    whole = random_values(draw(seeds), stored, dtype, edges=edges)
    view = Twins(whole, hd.asarray(whole))[(*(slice(offset, None) for _ in stored), ...)]
    view = view[(*(slice(None, None, step) for step in steps), ...)]
    return Twins(view.array.transpose(order), hd.permute_dims(view.tensor, order))


@st.composite
def broadcastable(draw, shape):
    """A shape that broadcasts to this one."""
    if draw(st.booleans()):
        return shape
    return tuple(draw(st.sampled_from([n, 1])) for n in shape[draw(st.integers(0, len(shape))) :])


def axis_of(rank):
    return st.integers(-rank, rank - 1)


@st.composite
def axes_of(draw, rank):
    """None, one axis, or a tuple of them in any order."""
    form = draw(st.sampled_from(["all", "one", "some"]))
    if form == "all" or (form == "one" and rank == 0):
        return None
    if form == "one":
        return draw(axis_of(rank))
    chosen = draw(st.permutations(range(rank)))[: draw(st.integers(0, rank))]
    return tuple(axis - rank * draw(st.booleans()) for axis in chosen)


def cast(array, dtype):
    """astype, where NumPy leaves it open: floats saturate, and NaN is zero."""
    array = np.asarray(array)
    if array.dtype.kind != "f" or dtype.kind not in "iu":
        return array.astype(dtype)
    limits, wide = np.iinfo(dtype), np.nan_to_num(array.astype(np.float64))
    inside = np.where(wide <= limits.min, dtype.type(limits.min), wide.astype(dtype))
    return np.where(wide >= float(limits.max), dtype.type(limits.max), inside)


def _downloaded(tensor, expected):
    assert isinstance(tensor, hd.Tensor)
    assert (tensor.dtype, tensor.shape) == (expected.dtype, expected.shape)
    return np.asarray(tensor)


def assert_same(tensor, expected, *, signs=True):
    """The same type, shape and values. Zeros have the same sign, and all NaNs are alike."""
    expected = np.asarray(expected)
    found = _downloaded(tensor, expected)
    if not np.array_equal(found, expected, equal_nan=True):
        np.testing.assert_array_equal(found, expected)
    if signs and expected.dtype.kind == "f":
        assert np.array_equal(np.signbit(found[expected == 0]), np.signbit(expected[expected == 0]))


def assert_close(tensor, expected, *, units=4, scale=None):
    """Floats within so many units of the last place of `scale`, which is by default each expected value."""
    expected = np.asarray(expected)
    if expected.dtype.kind != "f":
        return assert_same(tensor, expected)
    found, limits = _downloaded(tensor, expected).astype(np.float64), np.finfo(expected.dtype)
    wanted = expected.astype(np.float64)
    allowed = units * (
        float(limits.eps) * np.abs(wanted if scale is None else scale) + float(limits.smallest_subnormal)
    )
    close = (np.abs(found - wanted) <= allowed) & np.isfinite(wanted)
    wrong = ~(close | (found == wanted) | (np.isnan(found) & np.isnan(wanted)))
    assert not wrong.any(), (
        f"at {np.argwhere(wrong)[:5].tolist()}: {found[wrong][:5]}, not {wanted[wrong][:5]}"
    )
    return None


def run_program(text, **environment):
    """Runs Python in a new process, which must end quietly, and gives what it printed."""
    done = subprocess.run(
        [sys.executable, "-c", "import heddle as hd, numpy as np\n" + textwrap.dedent(text)],
        env=os.environ | environment,
        capture_output=True,
        text=True,
        timeout=120,
        check=False,
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout
