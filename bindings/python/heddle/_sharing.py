"""Data from other libraries, and for them: asarray, and DLPack both ways."""

from __future__ import annotations

import enum
import sys
from types import FrameType
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from heddle import _core, _cuda_interface
from heddle._errors import ArgumentError, Error, SharingError, TypeMismatchError, as_our_own
from heddle._runtime import Device, DeviceLike, Queue, queue_from, queue_of
from heddle._types import bfloat16, code_of, dtype_of, float64

if TYPE_CHECKING:
    from heddle._core import Tensor

__all__ = ["asarray", "from_dlpack"]


class _Kind(enum.IntEnum):
    """DLPack's types of device."""

    CPU = 1
    CUDA = 2
    CUDA_HOST = 3
    ROCM = 10
    ROCM_HOST = 11
    EXTENSION = 12
    CUDA_MANAGED = 13
    ONE_API = 14


_HOST = (_Kind.CPU.value, 0)
_ON_HOST = {_Kind.CPU, _Kind.CUDA_HOST, _Kind.ROCM_HOST}
_KINDS = {"cuda": _Kind.CUDA, "hip": _Kind.ROCM, "sycl": _Kind.ONE_API, "sim": _Kind.EXTENSION}
_POLICIES: dict[int, str] = {_Kind.CUDA: "cuda", _Kind.CUDA_MANAGED: "cuda", _Kind.ROCM: "hip"}
# DLPack's numbers for streams are the vendors' own handles, but each vendor's forbids some.
_DEFAULT_STREAM = {"cuda": 1, "hip": 0}
_FORBIDDEN_STREAMS = {"cuda": {0}, "hip": {1, 2}}
_NO_ORDER = -1
_PLAIN_NUMBERS = {bool, int, float, complex}


def dlpack_device(device: Device) -> tuple[int, int]:
    return _KINDS.get(device.policy, _Kind.CPU).value, device.index


def _queue_beside(kind: int, index: int, wanted: DeviceLike | None) -> Queue:
    """A queue whose device holds memory of this kind: the one that is wanted, if that does."""
    if kind in _ON_HOST:
        queue = queue_of(wanted)
        return queue if dlpack_device(queue.device) == _HOST else queue_of("threads")
    if kind not in _POLICIES:
        raise SharingError(f"Heddle can't use memory of DLPack's device type {kind}")
    home = Device(f"{_POLICIES[kind]}:{index}")
    return wanted if isinstance(wanted, Queue) and wanted.device is home else home.default_queue


def _converted(x: Tensor, dtype: DTypeLike | None, device: DeviceLike | None, copy: bool | None) -> Tensor:
    queue = x.queue if device is None else queue_of(device)
    moves = queue != x.queue
    converts = dtype is not None and code_of(dtype) != code_of(x.dtype)
    if copy is False and (moves or converts):
        change = f"moving to another queue, on {queue.device}," if moves else f"converting {x.dtype}"
        raise SharingError(f"{change} needs a copy, but copy is False")
    if moves or (copy and not converts):
        x = _core.clone(x, queue._handle)
    return _core.astype(x, code_of(dtype)) if converts else x


def _is_ordinary(array: NDArray[Any]) -> bool:
    """Whether the elements are aligned, and in this machine's byte order."""
    # A complex type is aligned as its parts are, so its strides may not be whole elements.
    whole = array.dtype.kind != "c" or all(stride % array.itemsize == 0 for stride in array.strides)
    return array.dtype.isnative and array.flags.aligned and whole


def _upload(array: NDArray[Any], queue: Queue) -> Tensor:
    code = code_of(array.dtype)
    if not _is_ordinary(array):
        array = array.astype(array.dtype.newbyteorder("="))
    return _core.copy_from(queue._handle, array, code)


def queue_among(value: Any) -> Queue | None:
    """That of the first tensor in a value, which may be nested lists and tuples."""
    if _core.is_tensor(value):
        return queue_from(_core.queue_of(value))
    # A long list of numbers takes no step in Python for each.
    if isinstance(value, list | tuple) and not _PLAIN_NUMBERS.issuperset(map(type, value)):
        return next(filter(None, map(queue_among, value)), None)
    return None


def _holds_tensors(sequence: Any) -> bool:
    """It looks only at the start of the first row, since a miss costs no more than a download."""
    while isinstance(sequence, list | tuple) and sequence and isinstance(sequence[0], list | tuple):
        sequence = sequence[0]
    return queue_among(sequence[:16]) is not None


def asarray(
    obj: object,
    /,
    dtype: DTypeLike | None = None,
    *,
    device: DeviceLike | None = None,
    copy: bool | None = None,
) -> Tensor:
    """A tensor from a number, nested sequences, a buffer, another library's array, or a tensor.

    A tensor is returned as it is, and a scalar as an array, unless `dtype`, `device` or `copy=True` calls for
    a copy. Other data is copied, since steps that read shared memory can't be fused; `copy=False` shares it,
    or raises. Without `device`, host data goes to the default device, and a GPU's data stays on that GPU.
    """
    if _core.is_tensor(obj):
        return _converted(obj[...] if _core.is_scalar(obj) else obj, dtype, device, copy)
    if isinstance(obj, list | tuple) and copy is not False and _holds_tensors(obj):
        queue = queue_among(obj) if device is None else queue_of(device)
        return _core.stack(tuple(asarray(each, dtype, device=queue) for each in obj), 0)
    if isinstance(obj, np.ma.MaskedArray):
        raise TypeMismatchError("a tensor has no mask: fill the masked array first")
    if not isinstance(obj, np.ndarray) and hasattr(obj, "__dlpack_device__"):
        if device is None and copy is not False and obj.__dlpack_device__()[0] in _ON_HOST:
            device = Device()
        return _converted(from_dlpack(obj, device=device, copy=copy is not False), dtype, None, copy and None)
    if hasattr(obj, "__cuda_array_interface__"):
        return _converted(_cuda_interface.adopt(obj, device), dtype, device, copy is not False)
    with as_our_own():
        # NumPy checks that Python's numbers fit the type. Arrays are converted on the device, as by astype.
        is_array = isinstance(obj, np.ndarray | np.generic) and obj.dtype.char not in "gO"
        read_as = float64 if dtype is not None and dtype_of(dtype) is bfloat16 else dtype
        array = np.asarray(obj, None if is_array else read_as, copy=False if copy is False else None)
    x = from_dlpack(array, device=device, copy=False) if copy is False else _upload(array, queue_of(device))
    return x if dtype is None else _converted(x, dtype, None, copy and None)


def _capsule_of(producer: Any, queue: Queue) -> object:
    policy = queue.device.policy
    stream = {"stream": queue.native or _DEFAULT_STREAM[policy]} if policy in _DEFAULT_STREAM else {}
    try:
        try:
            return producer.__dlpack__(**stream, max_version=(1, 0))
        except TypeError:  # It is older than DLPack 1.0.
            return producer.__dlpack__(**stream)
    except BufferError as why:
        raise why if isinstance(why, Error) else SharingError(str(why)) from None


def from_dlpack(x: object, /, *, device: DeviceLike | None = None, copy: bool | None = None) -> Tensor:
    """A tensor over the memory of another library's array, or of a DLPack capsule, on the same device.

    It is a copy only if `copy` is true, `device` is another one, or the elements are misaligned or in the
    other byte order; `copy=False` raises instead. Steps that read shared memory run at once, unfused.
    Read-only data stays read-only, and data that a stride of zero repeats becomes so.
    """
    if _core.is_tensor(x):
        return _converted(x, None, device, copy)
    if hasattr(x, "__dlpack_device__"):
        kind, index = x.__dlpack_device__()
        queue = _queue_beside(kind, index, device)
        if isinstance(x, np.ndarray) and copy is not False and not _is_ordinary(x):
            return _upload(x, queue if device is None else queue_of(device))
        capsule = _capsule_of(x, queue)
    elif type(x).__name__ == "PyCapsule":
        capsule = x
        queue = _queue_beside(*_core.dlpack_inspect(capsule)[:2], device)
    else:
        raise TypeMismatchError(f"{type(x).__name__} doesn't support DLPack. See heddle.asarray")

    aligned = _core.dlpack_inspect(capsule)[2]
    if copy is False and not aligned:
        raise SharingError("misaligned elements need a copy, but copy is False")
    shared = _core.dlpack_import(queue._handle, capsule, aligned)
    return _converted(shared, None, device, copy if aligned else None)


def _stream_to_order(stream: int | None, policy: str) -> int | None:
    if stream is not None and not isinstance(stream, int):
        raise TypeMismatchError(f"a stream is an integer or None, not {type(stream).__name__}")
    if policy not in _DEFAULT_STREAM:
        if stream not in {None, _NO_ORDER}:
            raise ArgumentError(f"the stream must be None on {policy}, not {stream}")
        return None
    if stream is None:
        return _DEFAULT_STREAM[policy]
    if stream < _NO_ORDER or stream in _FORBIDDEN_STREAMS[policy]:
        raise ArgumentError(f"DLPack doesn't allow the stream {stream} on {policy}")
    return None if stream == _NO_ORDER else stream


def _owner_of(stream: int | None, device: Device) -> object:
    """What keeps a consumer's stream alive until it has finished with a tensor, or None if unknown."""
    if stream is None or stream == _DEFAULT_STREAM[device.policy]:
        return device
    if (torch := sys.modules.get("torch")) and torch.cuda.is_initialized():
        current = torch.cuda.current_stream(device.index)
        if current.cuda_stream == stream:
            return current
    if (cupy := sys.modules.get("cupy")) and (
        current := cupy.cuda.get_current_stream(device.index)
    ).ptr == stream:
        return None if isinstance(current, cupy.cuda.ExternalStream) else current
    return None


def require_safe_for(export_frame: FrameType | None, x: Tensor) -> None:
    """PyTorch aborts the process on a negative stride, and in DLPack only the caller shows who is asking."""
    caller = export_frame.f_back if export_frame else None
    if caller is None or str(caller.f_globals.get("__name__")).partition(".")[0] != "torch":
        return
    if any(stride < 0 for stride in x.lend().strides):
        raise SharingError("PyTorch can't take a tensor with a reversed axis: give it x.copy()")


def export(
    x: Tensor,
    stream: int | None,
    max_version: tuple[int, int] | None,
    dl_device: tuple[int, int] | None,
    copy: bool | None,
) -> object:
    queue = x.queue
    if dl_device is not None and tuple(dl_device) != dlpack_device(x.device):
        queue = _queue_beside(*dl_device, None)
    policy = queue.device.policy
    ordered = _stream_to_order(stream, policy)
    given = _converted(x, None, queue, copy)

    owner = _owner_of(ordered, queue.device)
    versioned = max_version is not None and max_version[0] >= 1
    capsule = _core.dlpack_export(
        given, *dlpack_device(queue.device), ordered, owner, versioned, given is not x
    )
    if capsule is None:
        raise SharingError(
            "the tensor is read-only, which DLPack can say only from version 1.0: copy it first"
        )
    if ordered is not None:
        _core.queue_hold_stream(queue._handle, ordered)
    elif policy in {"sequential", "threads"} or (policy == "sycl" and stream is None):
        x.queue.wait()  # It raises the failure of a kernel that made the elements.
        queue.wait()
    return capsule
