"""The CUDA array interface, version 3, through which Numba and others share memory on a GPU."""

from __future__ import annotations

import ctypes
import weakref
from typing import TYPE_CHECKING, Any

import numpy as np

from heddle import _core, _numpy
from heddle._errors import SharingError, as_our_own
from heddle._runtime import Device, DeviceLike, Queue, devices
from heddle._types import code_of

if TYPE_CHECKING:
    from heddle._core import Tensor

_LEGACY_STREAM = 1
_POINTER_ATTRIBUTE_DEVICE_ORDINAL = 9

# The loan of each tensor whose address was given out, by its id.
_loans: dict[int, object] = {}


def describe(x: Tensor) -> dict[str, Any]:
    """A consumer keeps the tensor and never says when it has finished, so the loan lasts as long as `x`."""
    if x.device.policy != "cuda" or x.dtype.kind not in "biufc":
        raise AttributeError("__cuda_array_interface__")
    if any(stride < 0 for stride in x.strides):  # PyTorch would abort the process, and can't be told apart.
        raise SharingError("a tensor with a reversed axis has no CUDA array interface: give x.copy()")
    queue = x.queue
    if id(x) not in _loans:
        # An export to a stream with no known owner ends by waiting for the whole device.
        _loans[id(x)] = _core.dlpack_export(x, *x.__dlpack_device__(), _LEGACY_STREAM, None, True, False)
        weakref.finalize(x, _loans.pop, id(x)).atexit = False
    with x.lend() as memory:
        data = (memory.address if x.size else 0, memory.read_only)
    # Consumers that know only version 2 work on the default stream, and don't read "stream".
    _core.queue_hold_stream(queue._handle, _LEGACY_STREAM)
    return {
        "version": 3,
        "shape": x.shape,
        "typestr": x.dtype.str,
        "data": data,
        "strides": None if x.flags.c_contiguous else x.strides,
        "stream": queue.native or _LEGACY_STREAM,
    }


def _device_holding(address: int) -> Device:
    cards = devices("cuda")
    if len(cards) < 2 or address == 0:
        return Device("cuda")
    index = ctypes.c_int()
    ask = ctypes.CDLL("libcuda.so.1").cuPointerGetAttribute
    if ask(ctypes.byref(index), _POINTER_ATTRIBUTE_DEVICE_ORDINAL, ctypes.c_uint64(address)) != 0:
        raise SharingError(f"CUDA knows no memory at {address:#x}")
    return cards[index.value]


def adopt(producer: Any, wanted: DeviceLike | None) -> Tensor:
    """A tensor over the producer's memory, which keeps it alive. Its queue follows the producer's stream."""
    interface = producer.__cuda_array_interface__
    if interface.get("mask") is not None:
        raise SharingError("a tensor has no mask: fill the masked array first")
    if (stream := interface.get("stream")) == 0:
        raise SharingError("the CUDA array interface doesn't allow the stream 0")
    with as_our_own():
        dtype = np.dtype(interface["typestr"])
    code, shape, (address, read_only) = code_of(dtype), tuple(interface["shape"]), interface["data"]
    device = _device_holding(address or 0)
    queue = wanted if isinstance(wanted, Queue) and wanted.device is device else device.default_queue
    if 0 in shape:
        return _core.empty(queue._handle, shape, code)
    stand_in = _numpy.over(
        address, shape, interface.get("strides"), dtype, owner=producer, read_only=read_only
    )
    if not (dtype.isnative and stand_in.flags.aligned):
        raise SharingError("misaligned or big-endian elements on a GPU can't be shared")
    if stream is not None and stream != queue.native:
        queue.wait_for(Queue.adopt(device, stream).record())
    # NumPy writes the capsule. The import takes the device from the queue, not from there.
    return _core.dlpack_import(queue._handle, stand_in.__dlpack__(max_version=(1, 0)), True)
