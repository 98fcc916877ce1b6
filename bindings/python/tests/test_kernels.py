"""Kernels from text."""

import ctypes
import pickle
import struct

import numpy as np
import pytest

import heddle as hd
from support import DEVICE, assert_same, needs_cuda, runs_text

saxpy = hd.Kernel("saxpy", "float a, const float* x, float* y", "y[i] += a * x[i];")


def floats(*values):
    return np.array(values, np.float32)


def test_a_kernel_describes_itself():
    assert [(p.name, p.dtype, p.is_pointer) for p in saxpy.parameters] == [
        ("a", hd.float32, False), ("x", hd.float32, True), ("y", hd.float32, True),
    ]  # fmt: skip
    assert (
        repr(pickle.loads(pickle.dumps(saxpy))) == "<heddle.Kernel saxpy(float a, const float* x, float* y)>"
    )


@pytest.mark.skipif(DEVICE.policy != "sycl", reason="only SYCL refuses")
def test_sycl_says_that_it_cant():
    with pytest.raises(hd.UnsupportedError):
        saxpy.launch(1, 1.0, hd.ones(1, hd.float32), hd.ones(1, hd.float32))


@runs_text
def test_a_launch_is_ordered_with_the_steps_that_wait():
    y = hd.ones(3, hd.float32)
    before = y + 1
    for a in (2, 0.5, np.float64(1)):
        saxpy.launch(3, a, hd.arange(3, dtype=hd.float32) * 2, y)
    saxpy.launch(0, 1, y[:0], y[:0])
    assert_same(y, floats(1, 8, 15))
    assert_same(before, floats(2, 2, 2))


@runs_text
def test_arguments_are_checked():
    x = hd.ones(4, hd.float32)
    elsewhere = hd.ones(4, hd.float32, device="sim" if DEVICE.policy != "sim" else "threads")
    read_only = hd.broadcast_to(x, 4)
    for kind, arguments in [
        (ValueError, (1.0, x)),
        (TypeError, ("1", x, x)),
        (TypeError, (x, x, x)),
        (TypeError, (1.0, np.ones(4, "f"), x)),
        (TypeError, (1.0, hd.ones(4), x)),
        (ValueError, (1.0, x[::2], x)),
        (TypeError, (1.0, x, read_only)),
        (hd.Error, (1.0, x, elsewhere)),
    ]:
        with pytest.raises(hd.Error, match="saxpy") as refusal:
            saxpy.launch(2, *arguments)
        assert isinstance(refusal.value, kind), arguments
    with pytest.raises(hd.BoundsError, match="4 elements"):
        saxpy.launch(5, 1.0, x, x)
    count = hd.Kernel("count", "unsigned char k", "")
    with pytest.raises(hd.TypeMismatchError):
        count.launch(1, 1.5)
    with pytest.raises(hd.RangeError):
        count.launch(1, 256)
    assert_same(x, floats(1, 1, 1, 1))


@runs_text
def test_a_compile_error_gives_the_line():
    with pytest.raises(hd.CompileError, match=r"(?s)[:(]2\b.*nonsense"):
        hd.Kernel("broken", "float* x", "x[i] = 1;\nx[i] = nonsense;").compile()


class Tail(ctypes.Structure):
    _fields_ = (("pointer", ctypes.c_void_p), ("first", ctypes.c_int8), ("second", ctypes.c_int8))


@runs_text
def test_structs_arrive_as_they_were_laid_out():
    echo = hd.Kernel(
        "echo",
        "int k, wide w, tail t, double* out",
        "out[0] = k; out[1] = w.a; out[2] = w.b; out[3] = *t.pointer; out[4] = t.first; out[5] = t.second;",
        "struct alignas(16) wide { double a, b; };"
        "struct tail { const double* pointer; signed char first, second; };",
    )
    out, pointed_to = hd.zeros(6), hd.full(1, 9.5)
    with pointed_to.lend() as memory:
        echo.launch(1, -7, struct.pack("dd", 1.5, 2.5), Tail(memory.address, -3, 4), out)
        assert out.tolist() == [-7, 1.5, 2.5, 9.5, -3, 4]
        with pytest.raises(hd.Error, match="bytes"):
            echo.launch(1, -7, b"short", Tail(), out)


@runs_text
def test_a_graph_records_a_launch():
    x, y = hd.ones(2, hd.float32), hd.zeros(2, hd.float32)
    graph = hd.capture(lambda: saxpy.launch(2, 3, x, y))
    graph.launch()
    graph.launch()
    assert_same(y, floats(6, 6))


@runs_text
def test_a_pipeline_takes_host_arrays():
    x, y = np.arange(3_000_001, dtype=np.float32), np.ones(3_000_001, np.float32)
    x.flags.writeable = False
    saxpy.pipeline(2, x, y)
    np.testing.assert_array_equal(y, 2 * x + 1)
    for arguments in ((x[1:], y), (y, x), (x[::2], y[::2]), (x.astype(">f4"), y), (x.astype(int), y)):
        with pytest.raises(hd.Error):
            saxpy.pipeline(2, *arguments)


@needs_cuda
def test_a_whole_cuda_kernel():
    reverse = hd.CudaKernel(
        "reverse",
        """__global__ void reverse(int* x, int add) {
             extern __shared__ int kept[];
             x += (blockIdx.y * gridDim.x + blockIdx.x) * blockDim.x;
             kept[threadIdx.x] = x[threadIdx.x];
             __syncthreads();
             x[threadIdx.x] = kept[blockDim.x - 1 - threadIdx.x] + add;
           }""",
    )
    a = np.arange(6 * 64, dtype=np.int32).reshape(6, 64)
    x = hd.asarray(a)
    reverse.launch((3, 2), 64, x, 5, shared_bytes=64 * 4)
    assert_same(x, a[:, ::-1] + 5)


@runs_text
def test_a_text_takes_ranges_and_strided_views():
    u = np.arange(48, dtype=np.float64).reshape(6, 8) ** 2
    expected = np.zeros((6, 8))
    part = u[1:-1, ::2]
    expected[1:-1, ::-2][1:-1] = part[:-2] + part[2:]
    v = hd.zeros((6, 8), dtype=hd.float64)
    smooth = hd.Kernel(
        "smooth", "const auto u, hd::view<double, 2> v", "v(i, j) = u(i - 1, j) + u(i + 1, j);"
    )
    arguments = hd.asarray(u)[1:-1, ::2], v[1:-1, ::-2]
    smooth.launch((range(1, 3), 4), *arguments)
    assert_same(v, expected)
    smooth.launch((range(3, 1), 4), *arguments)
    with pytest.raises(hd.BoundsError, match=r"u\(i-1, j\)"):
        smooth.launch((3, 4), *arguments)
    for wrong in (range(0, 4, 2), (), (1,) * 5, (-1, 4)):
        with pytest.raises(hd.ArgumentError):
            smooth.launch(wrong, *arguments)


@runs_text
def test_a_text_reduces_in_the_type_of_its_arguments():
    term = hd.Kernel("term", "auto a, const auto* x", "return a * x[i];")
    x = hd.asarray(floats(1, 5, 2))
    assert_same(term.reduce(hd.sum, 3, np.float32(2), x), np.array(16, np.float32))
    assert_same(term.reduce(hd.min, range(1, 3), 0.5, x), np.array(1.0))
    assert term.reduce(hd.argmax, 3, -1, x).item() == 0
    with pytest.raises(hd.ArgumentError, match="reduction"):
        term.reduce(3, hd.sum, 1, x)


@runs_text
def test_a_text_runs_in_teams():
    body = """auto staged = team.scratch<int>(3);
              team.for_each(3, [=](index_t c) { staged[c] = x(i, c); });
              team.for_each(3, [=](index_t c) { x(i, c) = staged[2 - c]; });"""
    x = hd.arange(6, dtype=hd.int32).reshape(2, 3)
    hd.Kernel("flip", "auto x", body).launch_teams(2, x, scratch_bytes=16)
    assert x.tolist() == [[2, 1, 0], [5, 4, 3]]


@runs_text
def test_checks_are_on_unless_turned_off():
    text = "put", "int* y", "y[y[0]] = 7;"
    y = hd.asarray([1, 0], hd.int32)
    pickle.loads(pickle.dumps(hd.Kernel(*text))).launch(1, y[:1])
    with pytest.raises(hd.BoundsError, match='"y"'):
        y.queue.wait()
    assert y.tolist() == [1, 0]
    pickle.loads(pickle.dumps(hd.Kernel(*text, checks=False))).launch(1, y[:1])
    assert y.tolist() == [1, 7]
