"""Devices, queues and events."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, Self, TypeAlias, final

from heddle import _core
from heddle._errors import TypeMismatchError
from heddle._types import choice, enumerators

__all__ = [
    "Backend",
    "Device",
    "DeviceInfo",
    "Event",
    "PoolStatistics",
    "Queue",
    "backends",
    "devices",
    "elapsed_seconds",
]

_POLICIES = enumerators("POLICY")
_EVERY_POLICY = _POLICIES.pop("none")
_PRIORITIES = enumerators("PRIORITY")
_MEMORY_KINDS = enumerators("MEMORY")


@dataclass(frozen=True, kw_only=True)
class DeviceInfo:
    """What a device is and what it can do. Sizes are in bytes. On a CPU, a multiprocessor is a thread."""

    name: str
    uuid: str
    architecture: str
    total_memory: int
    free_memory: int
    shared_memory_per_block: int
    max_shared_memory_per_block: int
    max_grid_size: tuple[int, int, int]
    compute_capability: tuple[int, int]
    multiprocessors: int
    warp_size: int
    max_block_size: int
    unified_memory: bool
    concurrent_unified_access: bool
    pageable_memory_access: bool
    pci_address: str
    constant_memory: int
    peak_bandwidth: float


@dataclass(frozen=True, kw_only=True)
class PoolStatistics:
    """A pool's bytes in use, the most that have been, those held for reuse, and its calls to the system."""

    in_use: int
    peak: int
    cached: int
    upstream_calls: int


@dataclass(frozen=True, kw_only=True)
class Backend:
    """Whether a back end works here, and if not, why."""

    policy: str
    available: bool
    reason: str


@final
class Device:
    """The device with a name such as "threads", "sim" or "cuda:1". One device is always one object.

    Without a name it is the one in HEDDLE_DEVICE, else the best there is. Asking for a device that isn't
    there raises a DeviceError that says why.
    """

    __slots__ = ("_default_queue", "_handle", "_name")
    _default_queue: Queue
    _handle: _core.DeviceHandle
    _name: str

    def __new__(cls, name: str | None = None) -> Device:
        if name is not None and not isinstance(name, str):
            raise TypeMismatchError(f'a device\'s name is a str, such as "cuda:0", not {name!r}')
        return device_from(_core.device_select(name or "auto"))

    @property
    def name(self) -> str:
        """The name that selects it."""
        return self._name

    @property
    def policy(self) -> str:
        """Its back end: "sequential", "threads", "cuda", "hip", "sycl" or "sim"."""
        return _core.policy_name(_core.device_policy(self._handle))

    @property
    def index(self) -> int:
        """Its position among its back end's devices."""
        return _core.device_index(self._handle)

    @property
    def default_queue(self) -> Queue:
        """The queue that the device stands for, which all languages in the process share."""
        if not hasattr(self, "_default_queue"):
            self._default_queue = queue_from(_core.default_queue(self._handle))
        return self._default_queue

    def info(self) -> DeviceInfo:
        """Its properties, and the memory that is free now."""
        return DeviceInfo(**_core.device_info(self._handle))

    def wait(self) -> None:
        """Waits for all of Heddle's queues on the device."""
        _core.device_wait(self._handle)

    def statistics(self, kind: Literal["host", "pinned", "device", "unified"] = "device") -> PoolStatistics:
        """The state of the pool for one kind of memory. Tensors use "device"."""
        in_use, peak, cached, calls = _core.statistics(
            self._handle, choice("kind of memory", kind, _MEMORY_KINDS)
        )
        return PoolStatistics(in_use=in_use, peak=peak, cached=cached, upstream_calls=calls)

    def trim(self) -> None:
        """Gives cached memory back to the system or the vendor."""
        _core.trim(self._handle)

    def __str__(self) -> str:
        return self._name

    def __repr__(self) -> str:
        return f"heddle.Device({self._name!r})"

    def __reduce__(self) -> tuple[type[Device], tuple[str]]:
        return Device, (self._name,)


_devices: dict[str, Device] = {}


def device_from(handle: _core.DeviceHandle) -> Device:
    name = _core.device_name(handle)
    if name in _devices:
        return _devices[name]
    made = object.__new__(Device)
    made._handle, made._name = handle, name
    return _devices.setdefault(name, made)


def devices(policy: str | None = None) -> list[Device]:
    """The devices of one back end, or else every real device."""
    number = _EVERY_POLICY if policy is None else choice("back end", policy, _POLICIES)
    return [device_from(handle) for handle in _core.devices(number)]


def backends() -> list[Backend]:
    """Every back end, with the reason for each that doesn't work here."""
    answers = {name: _core.backend_available(number) for name, number in _POLICIES.items()}
    return [Backend(policy=name, available=works, reason=why) for name, (works, why) in answers.items()]


class Shared:
    """A handle to something that the library holds. A copy is the same thing."""

    __slots__ = ()

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce__(self) -> str:
        raise TypeMismatchError(f"a {type(self).__name__} belongs to its process, and can't be pickled")


@final
class Queue(Shared):
    """A new queue. Its work runs in order, and may finish after the call that added it returns."""

    __slots__ = ("_handle",)

    def __init__(
        self, device: str | Device | None = None, *, priority: Literal["low", "normal", "high"] = "normal"
    ) -> None:
        self._handle = _core.queue_create(
            device_of(device)._handle, choice("priority", priority, _PRIORITIES)
        )

    @staticmethod
    def adopt(device: str | Device, stream: int) -> Queue:
        """A queue on the vendor's stream with this address, which must outlive the queue and its tensors."""
        return queue_from(_core.queue_adopt(device_of(device)._handle, stream))

    @property
    def device(self) -> Device:
        """The device that runs its work."""
        return device_from(_core.queue_device(self._handle))

    @property
    def native(self) -> int:
        """The address of the vendor's stream, or 0 on a CPU device."""
        return _core.queue_native(self._handle)

    def wait(self) -> None:
        """Blocks until all work so far has finished, and raises the first failure among it."""
        _core.queue_wait(self._handle)

    def record(self) -> Event:
        """A new event, reached when all work so far has finished."""
        made = object.__new__(Event)
        made._handle = _core.queue_record(self._handle)
        return made

    def wait_for(self, event: Event) -> None:
        """Holds later work back until an event of any device."""
        _core.queue_wait_for(self._handle, _handle_of(event))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Queue) and bool(_core.queue_equal(self._handle, other._handle))

    def __hash__(self) -> int:
        return hash(self.device)

    def __repr__(self) -> str:
        return f"<heddle.Queue on {self.device}>"


DeviceLike: TypeAlias = str | Device | Queue


def queue_from(handle: _core.QueueHandle) -> Queue:
    made = object.__new__(Queue)
    made._handle = handle
    return made


def device_of(given: DeviceLike | None) -> Device:
    if isinstance(given, Device):
        return given
    if isinstance(given, Queue):
        return given.device
    if given is None or isinstance(given, str):
        return Device(given)
    raise TypeMismatchError(f"a device is a name, a heddle.Device or a heddle.Queue, not {given!r}")


def queue_of(given: DeviceLike | None) -> Queue:
    return given if isinstance(given, Queue) else device_of(given).default_queue


@final
class Event(Shared):
    """A point in a queue's work, from Queue.record."""

    __slots__ = ("_handle",)
    _handle: _core.EventHandle

    def __init__(self) -> None:
        raise TypeMismatchError("an event comes from Queue.record")

    def ready(self) -> bool:
        """Whether it has been reached."""
        return bool(_core.event_ready(self._handle))

    def wait(self) -> None:
        """Blocks until it is reached, and raises the first failure on its queue."""
        _core.event_wait(self._handle)


def _handle_of(event: Event) -> _core.EventHandle:
    if not isinstance(event, Event):
        raise TypeMismatchError(f"expected a heddle.Event, not {type(event).__name__}")
    return event._handle


def elapsed_seconds(start: Event, stop: Event) -> float:
    """A device's time between two of its events. Waits for both."""
    return _core.elapsed_seconds(_handle_of(start), _handle_of(stop))
