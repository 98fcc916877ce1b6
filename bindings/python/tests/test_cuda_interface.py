"""The CUDA array interface, both ways."""

import gc
import weakref

import numpy as np
import pytest
from test_dlpack import SLOW_FILL

import heddle as hd
from heddle import _cuda_interface
from support import DEVICE, assert_same, needs_cuda


class Offer:
    """An array with no way to share but this interface, so that DLPack isn't chosen."""

    def __init__(self, owner, interface=None, **changes):
        self.owner = owner
        self.__cuda_array_interface__ = (interface or owner.__cuda_array_interface__) | changes


@pytest.fixture
def host_as_card(monkeypatch):
    """Host memory stands in for a card's. NumPy's own interface has the same fields, but for the stream."""
    monkeypatch.setattr(_cuda_interface, "_device_holding", lambda address: hd.Device("threads"))
    return lambda a, **changes: Offer(a, a.__array_interface__, **changes)


@pytest.fixture
def numba():
    return pytest.importorskip("numba.cuda")


def test_only_a_tensor_on_cuda_has_the_interface():
    assert not hasattr(hd.ones(2, device="threads"), "__cuda_array_interface__")
    assert hasattr(hd.ones(2), "__cuda_array_interface__") == (DEVICE.policy == "cuda")


def test_an_import_shares_strided_memory_and_keeps_its_owner(host_as_card):
    a = np.arange(12, dtype=np.float32).reshape(3, 4)
    offer = host_as_card(a[::-1, 1::2])
    alive, shared, copy = weakref.ref(offer), hd.asarray(offer, copy=False), hd.asarray(offer)
    del offer
    shared += 1
    assert alive() is not None and a[:, 1].tolist() == [2, 6, 10]
    assert_same(copy, a[::-1, 1::2] - 1)
    del shared
    assert alive() is None


def test_an_import_may_be_empty_or_read_only(host_as_card):
    assert hd.asarray(host_as_card(np.ones((0, 2)), data=(0, False))).shape == (0, 2)
    a = np.ones(2)
    with pytest.raises(ValueError, match="read-only"):
        hd.asarray(host_as_card(a, data=(a.ctypes.data, True)), copy=False)[0] = 2


@pytest.mark.parametrize("changes", [{"mask": 1}, {"stream": 0}, {"typestr": ">f8"}, {"strides": (4,)}])
def test_what_cannot_be_shared_is_refused(host_as_card, changes):
    with pytest.raises(hd.SharingError):
        hd.asarray(host_as_card(np.ones(2), **changes))


@needs_cuda
def test_the_fields():
    x = hd.zeros((3, 4), hd.float32)
    assert x.__cuda_array_interface__ == {
        "version": 3,
        "shape": (3, 4),
        "typestr": "<f4",
        "data": (x.lend().address, False),
        "strides": None,
        "stream": x.queue.native,
    }
    assert x.T.__cuda_array_interface__["strides"] == (4, 16)
    assert hd.broadcast_to(x, (2, 3, 4)).__cuda_array_interface__["data"][1]
    assert x[:0].__cuda_array_interface__["data"][0] == 0
    with pytest.raises(hd.SharingError, match="reversed"):
        _ = x[::-1].__cuda_array_interface__


@needs_cuda
def test_numba_writes_a_tensor_whose_readers_no_longer_wait(numba):
    x = hd.ones(1000) * 2
    before = x + 1
    theirs = numba.as_cuda_array(x)
    after = x + 2
    x.queue.wait()
    late = x + 3
    hd.sum(hd.ones(1)).item()  # The queue is idle now, and a waiting step would still be waiting.
    assert theirs.copy_to_host().tolist() == [2] * 1000
    theirs.copy_to_device(np.zeros(1000))
    numba.synchronize()
    assert [float(each[-1]) for each in (before, after, late, x)] == [3, 4, 5, 0]


@needs_cuda
def test_exported_memory_lasts_as_long_as_its_consumer(numba):
    gc.collect()
    start = DEVICE.statistics().in_use
    theirs = numba.as_cuda_array(hd.full(1 << 16, 7.0))
    others = [hd.zeros(1 << 16).evaluate() for _ in range(4)]
    assert (theirs.copy_to_host() == 7).all()
    del theirs, others
    gc.collect()
    assert DEVICE.statistics().in_use == start


@needs_cuda
def test_a_tensor_over_numbas_memory(numba):
    a = np.arange(12.0).reshape(3, 4)
    theirs = numba.to_device(a, stream=numba.stream())
    shared, copy = hd.asarray(Offer(theirs), copy=False), hd.asarray(theirs)
    shared += 1
    shared.queue.wait()
    assert shared.device is DEVICE and np.array_equal(theirs.copy_to_host(), a + 1)
    assert_same(copy, a)


@needs_cuda
@pytest.mark.parametrize("consumer", ["cupy", "torch"])
def test_a_consumer_sees_the_work_so_far(consumer):
    library = pytest.importorskip(consumer)
    take = library.asarray if consumer == "cupy" else lambda x: library.as_tensor(x, device="cuda")
    take(Offer(hd.zeros(32, hd.float32))).tolist()  # Starting the library would outlast the kernel.
    x = hd.zeros(32, hd.float32)
    hd.CudaKernel("slow_fill", SLOW_FILL).launch(1, 32, x, x, 5.0)
    assert take(Offer(x)).tolist() == [5] * 32


@needs_cuda
@pytest.mark.parametrize("on_default_stream", [False, True])
def test_an_import_follows_the_producers_stream(on_default_stream):
    cupy = pytest.importorskip("cupy")
    hd.ones(32, hd.float32).copy().tolist()
    with cupy.cuda.Stream.null if on_default_stream else cupy.cuda.Stream(non_blocking=True):
        theirs = cupy.zeros(32, "f")
        cupy.RawKernel(SLOW_FILL, "slow_fill")((1,), (32,), (theirs, theirs, cupy.float32(5)))
        assert hd.asarray(Offer(theirs)).tolist() == [5] * 32
