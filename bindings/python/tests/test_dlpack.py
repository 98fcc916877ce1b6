"""Sharing memory with NumPy, and where they are installed, PyTorch and CuPy."""

import gc
import threading
import weakref

import numpy as np
import pytest
from hypothesis import given

import heddle as hd
from support import DEVICE, ON_CPU, assert_same, needs_cuda, twins

needs_cpu = pytest.mark.skipif(not ON_CPU, reason="NumPy shares only a CPU device's memory")


class Legacy:
    """A library from before DLPack 1.0, as a producer or in front of one."""

    def __init__(self, x):
        self.x = x

    def __dlpack_device__(self):
        return self.x.__dlpack_device__()

    def __dlpack__(self, stream=None):
        return self.x.__dlpack__(stream=stream)


def address(x):
    with x.lend() as memory:
        return memory.address


@given(twins())
def test_import_shares_any_layout(x):
    for producer in (x.array, Legacy(x.array), x.array.__dlpack__()):
        shared = hd.from_dlpack(producer)
        assert_same(shared, x.array)
        assert x.array.size == 0 or address(shared) == x.array.ctypes.data


@given(twins())
def test_export_to_the_host_works_on_every_device(x):
    np.testing.assert_array_equal(np.from_dlpack(x.tensor, device="cpu"), x.array, strict=True)


@needs_cpu
@given(twins())
def test_export_shares_any_layout(x):
    for shared in (
        np.from_dlpack(x.tensor),
        np.from_dlpack(Legacy(x.tensor)),
        np.asarray(x.tensor, copy=False),
    ):
        np.testing.assert_array_equal(shared, x.array, strict=True)
        assert x.array.size == 0 or shared.ctypes.data == address(x.tensor)


@pytest.mark.skipif(ON_CPU, reason="a CPU device's memory is the host's")
def test_device_memory_is_never_passed_off_as_the_hosts():
    with pytest.raises(BufferError):
        hd.ones(2).__dlpack__(dl_device=(1, 0), copy=False)
    with pytest.raises(ValueError, match="copy is False"):
        np.asarray(hd.ones(2), copy=False)
    with pytest.raises(ValueError, match="copy is False"):
        hd.asarray(np.ones(2), device=DEVICE, copy=False)
    assert hd.from_dlpack(np.ones(2), device=DEVICE).device is DEVICE


def test_writes_are_seen_on_both_sides_unless_a_copy_is_asked_for():
    a = np.zeros(3)
    hd.from_dlpack(a)[0] = 1
    hd.asarray(a, copy=False)[1] = 2
    hd.from_dlpack(a, copy=True)[2] = 3
    hd.asarray(Legacy(a))[2] = 3
    assert a.tolist() == [1, 2, 0]
    x = hd.zeros(2, device="threads")
    np.from_dlpack(x)[0] = 1
    np.from_dlpack(x, copy=True)[1] = 2
    assert x.tolist() == [1, 0]


def test_repeated_elements_are_shared_but_not_written():
    x = hd.from_dlpack(np.lib.stride_tricks.as_strided(np.arange(2.0), (2, 3), (8, 0)))
    assert x.tolist() == [[0, 0, 0], [1, 1, 1]]
    with pytest.raises(hd.ArgumentError, match="may share memory"):
        x += 1


def test_negative_strides():
    a = np.arange(12.0).reshape(3, 4)[:, ::-1]
    x = hd.from_dlpack(a)
    assert x.lend().strides == hd.asarray(a.copy())[:, ::-1].lend().strides == (4, -1)
    assert np.from_dlpack(x).strides == (32, -8)
    np.testing.assert_array_equal(np.from_dlpack(x), a)


def test_read_only_memory_stays_so():
    a = np.zeros(3)
    a.flags.writeable = False
    x = hd.from_dlpack(a)
    for write in (lambda: x.__iadd__(1), lambda: x[1:].__setitem__(0, 1)):
        with pytest.raises(hd.ArgumentError, match="read-only"):
            write()
    assert not np.from_dlpack(x).flags.writeable
    assert not np.from_dlpack(hd.broadcast_to(hd.zeros(1, device="threads"), 3)).flags.writeable
    with pytest.raises(BufferError, match="read-only"):
        x.__dlpack__()


def test_misaligned_data_is_copied_or_refused():
    a = np.zeros(4 * 1001 + 1, np.uint8)[1:].view(np.float32)
    a[:] = np.arange(1001)
    for x in (hd.asarray(a), hd.from_dlpack(a), hd.from_dlpack(Legacy(a), device=DEVICE)):
        assert_same(x + 1, np.arange(1, 1002, dtype=np.float32))
    with pytest.raises(BufferError, match="misaligned"):
        hd.from_dlpack(a, copy=False)


def test_big_endian_data_is_converted_or_refused():
    a = np.arange(24, dtype=">f8").reshape(2, 3, 4).copy("F")
    for x in (hd.asarray(a), hd.from_dlpack(a), hd.zeros(1) + a):
        assert x.reshape(-1).tolist() == list(range(24))
    with pytest.raises(hd.SharingError):
        hd.asarray(a, copy=False)


def test_bad_producers_are_refused():
    capsule = np.ones(2).__dlpack__()
    hd.from_dlpack(capsule)
    with pytest.raises(hd.SharingError, match="consumed"):
        hd.from_dlpack(capsule)
    with pytest.raises(hd.SharingError, match="DLPack"):
        hd.from_dlpack(np.ones(2, np.longdouble))
    with pytest.raises(hd.TypeMismatchError):
        hd.from_dlpack([1, 2])
    with pytest.raises(hd.ArgumentError):
        hd.ones(2, device="threads").__dlpack__(stream=1)


def test_imported_memory_lives_exactly_as_long_as_it_is_used():
    a = np.arange(1000.0)
    alive = weakref.ref(a)
    held = [hd.from_dlpack(a)[500:]]
    del a
    gc.collect()
    assert alive() is not None and float(held[0][0]) == 500
    other = threading.Thread(target=held.clear)
    other.start()
    other.join()
    assert alive() is None


@pytest.mark.parametrize(
    "work", ["y[...] = x", "y += x", "x += 1", "y[0] = hd.sum(x)", "y[0] = x @ x", "x.shape"]
)
def test_a_graph_keeps_the_imported_memory_that_it_uses(work):
    a = np.ones(4)
    alive = weakref.ref(a)
    names = {"hd": hd, "x": hd.from_dlpack(a)}
    names["y"] = hd.zeros_like(names["x"])
    queue = names["x"].queue
    graph = hd.capture(lambda: exec(work, names), device=queue)
    del a, names["x"]
    assert (alive() is None) == (work == "x.shape")
    graph.launch()
    del graph
    assert alive() is None


@needs_cuda
@pytest.mark.parametrize("in_the_graph", [False, True])
def test_an_import_outlives_a_graph_or_capture_that_is_dropped_early(in_the_graph):
    cupy = pytest.importorskip("cupy")
    held, seen = [hd.from_dlpack(cupy.full(32, 7, "f"))], hd.zeros(32, hd.float32)
    slow_copy = hd.CudaKernel("slow_fill", SLOW_FILL)
    slow_copy.compile()
    if in_the_graph:
        graph = hd.capture(lambda: slow_copy.launch(1, 32, held.pop(), seen, 0.0))
        graph.launch(hd.Queue())
    else:
        slow_copy.launch(1, 32, held[0], seen, 0.0)
        graph = hd.capture(held.clear)
    del graph
    reused = [cupy.zeros(32, "f") for _ in range(20)]
    assert (seen.tolist(), reused[0].tolist()) == ([7] * 32, [0] * 32)


def test_an_export_ends_with_its_consumer():
    cpu = hd.Device("threads")
    start = cpu.statistics().in_use
    x = hd.ones(1 << 16, device=cpu)
    consumer, unused = np.from_dlpack(x), x.__dlpack__(max_version=(1, 0))
    held = cpu.statistics().in_use
    eager = x + 1
    assert cpu.statistics().in_use > held
    del consumer, unused, eager
    lazy = x + 1
    assert cpu.statistics().in_use == held
    consumer = np.from_dlpack(x)
    del x, lazy
    assert consumer.sum() == 1 << 16
    del consumer
    assert cpu.statistics().in_use == start


@pytest.fixture(params=["torch", "cupy"])
def peer(request):
    """The library, and a function that puts a NumPy array on this device with it."""
    if not (DEVICE.policy == "cuda" or (ON_CPU and request.param == "torch")):
        pytest.skip(f"{request.param} doesn't use {DEVICE}")
    library = pytest.importorskip(request.param)
    if request.param == "cupy":
        return library, library.asarray
    return library, lambda a: library.tensor(a, device="cpu" if ON_CPU else DEVICE.name)


def their_address(x):
    return x.data_ptr() if hasattr(x, "data_ptr") else x.data.ptr


@pytest.mark.parametrize("dtype", ["bool", "uint8", "int32", "int64", "float16", "float32", "float64"])
def test_peers_share_both_ways(peer, dtype):
    library, upload = peer
    a = (np.arange(24).reshape(4, 6) % 5).astype(dtype)
    theirs = upload(a)[1:, ::2].T
    ours = hd.from_dlpack(theirs)
    assert ours.device is DEVICE and address(ours) == their_address(theirs)
    assert_same(ours, a[1:, ::2].T)
    assert address(hd.asarray(theirs)) != address(ours)

    ours = hd.asarray(a)[1:, ::2].T
    theirs = library.from_dlpack(ours)
    assert their_address(theirs) == address(ours)
    assert theirs.tolist() == a[1:, ::2].T.tolist()


def test_pytorch_is_refused_the_negative_strides_that_would_abort_it():
    x = hd.arange(12.0).reshape(3, 4)[:, ::-1]
    in_pytorch = {"__name__": "torch.utils.dlpack", "x": x}
    with pytest.raises(hd.SharingError, match="reversed"):
        exec("x.__dlpack__()", in_pytorch)
    exec("x.__dlpack__(copy=True), x.copy().__dlpack__()", in_pytorch)


def test_peers_take_negative_strides_or_raise(peer):
    library, _ = peer
    x = hd.arange(12.0).reshape(3, 4)[:, ::-1]
    if library.__name__ == "torch":
        with pytest.raises(BufferError):
            library.from_dlpack(x)
        x = x.copy()
    assert library.from_dlpack(x).tolist() == x.tolist()


@needs_cuda
def test_negative_strides_from_cupy():
    cupy = pytest.importorskip("cupy")
    a = np.arange(12.0).reshape(3, 4)
    x = hd.from_dlpack(cupy.asarray(a)[:, ::-1])
    assert x.lend().strides == (4, -1)
    assert_same(x, a[:, ::-1])


@needs_cuda
def test_misaligned_data_from_cupy():
    cupy = pytest.importorskip("cupy")
    a = np.arange(1001, dtype=np.float32)
    raw = cupy.asarray(np.r_[np.uint8(0), a.view(np.uint8)])
    assert_same(hd.from_dlpack(cupy.ndarray(a.shape, a.dtype, raw.data + 1)) + 1, a + 1)


SLOW_FILL = r"""extern "C" __global__ void slow_fill(const float* from, float* to, float add) {
  for (int k = 0; k < 100; ++k) __nanosleep(1000000);
  to[threadIdx.x] = from[threadIdx.x] + add;
}"""


@needs_cuda
@pytest.mark.parametrize("name", ["None", "legacy", "per thread", "own"])
def test_the_consumers_stream_waits_for_the_export(name):
    cupy = pytest.importorskip("cupy")
    streams = {"per thread": cupy.cuda.Stream.ptds, "own": cupy.cuda.Stream(non_blocking=True)}
    stream = streams.get(name, cupy.cuda.Stream.null)
    x, seen = hd.zeros(32, hd.float32), cupy.zeros(32, "f")
    fill = hd.CudaKernel("slow_fill", SLOW_FILL)
    fill.compile()
    cupy.cuda.Device().synchronize()
    fill.launch(1, 32, x, x, 7.0)
    capsule = x.__dlpack__(stream=None if name == "None" else stream.ptr or 1)
    seen.data.copy_from_device_async(
        cupy.cuda.MemoryPointer(cupy.cuda.UnownedMemory(address(x), 128, capsule), 0), 128, stream
    )
    stream.synchronize()
    assert seen.tolist() == [7] * 32


@needs_cuda
def test_stream_numbers():
    x = hd.ones(2)
    assert_same(hd.from_dlpack(x.__dlpack__(stream=-1)), np.ones(2))
    for refused in (0, -2):
        with pytest.raises(hd.ArgumentError):
            x.__dlpack__(stream=refused)


@needs_cuda
def test_an_import_waits_for_the_producers_stream():
    cupy = pytest.importorskip("cupy")
    with cupy.cuda.Stream(non_blocking=True):
        theirs = cupy.zeros(32, "f")
        cupy.RawKernel(SLOW_FILL, "slow_fill")((1,), (32,), (theirs, theirs, np.float32(7)))
        assert hd.from_dlpack(theirs).tolist() == [7] * 32


@needs_cuda
def test_memory_isnt_reused_under_a_consumer_that_has_let_go():
    cupy = pytest.importorskip("cupy")
    seen = cupy.zeros(32, "f")
    slow_copy = cupy.RawKernel(SLOW_FILL, "slow_fill")
    slow_copy((1,), (32,), (cupy.from_dlpack(hd.full(32, 7, hd.float32)), seen, np.float32(0)))
    others = [hd.zeros(32, hd.float32) for _ in range(20)]
    assert seen.tolist() == [7] * 32
    assert others[0].tolist() == [0] * 32


@needs_cuda
@pytest.mark.parametrize("consumer", ["torch", "cupy", "unknown"])
def test_an_export_isnt_reused_under_its_consumers_stream(consumer):
    xp = pytest.importorskip("torch" if consumer == "torch" else "cupy")
    n = 1 << 22
    busy = xp.ones((4096, 4096), **({"device": "cuda"} if consumer == "torch" else {}))
    for _ in range(5):
        stream = xp.cuda.Stream() if consumer == "torch" else xp.cuda.Stream(non_blocking=True)
        current = xp.cuda.stream(stream) if consumer == "torch" else stream
        if consumer == "unknown":
            current = xp.cuda.ExternalStream(stream.ptr)
        with current:
            busy @ busy
            taken = xp.from_dlpack(hd.full(n, 1.0, hd.float32))
            result = taken * 1
        if consumer == "cupy":
            del stream, current  # The export has to keep it.
        del taken
        following = hd.full(n, 7.0, hd.float32)
        following.queue.wait()
        (xp.cuda if consumer == "torch" else xp.cuda.Device()).synchronize()
        assert float(result.max()) == 1
