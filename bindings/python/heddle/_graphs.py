"""Recording work once, to launch it many times."""

from __future__ import annotations

from collections.abc import Callable
from typing import final

from heddle import _core
from heddle._bodies import watched
from heddle._errors import TypeMismatchError
from heddle._runtime import DeviceLike, Queue, Shared, queue_of
from heddle._tensor import Tensor

__all__ = ["Graph", "capture", "repeat_while"]


@final
class Graph(Shared):
    """Recorded work, from heddle.capture."""

    __slots__ = ("_handle", "_queue")
    _handle: _core.GraphHandle
    _queue: Queue

    def __init__(self) -> None:
        raise TypeMismatchError("a graph comes from heddle.capture")

    def launch(self, device: DeviceLike | None = None) -> None:
        """Adds the work to the queue that it was captured on, or to another of that device."""
        _core.graph_launch(self._handle, (self._queue if device is None else queue_of(device))._handle)


def _recordable(body: Callable[[], object], queue: _core.QueueHandle) -> Callable[[], object]:
    if not callable(body):
        raise TypeMismatchError(
            f"a body is a function, not {type(body).__name__}: pass it without calling it"
        )
    return watched(body, queue)


def capture(body: Callable[[], object], /, *, device: DeviceLike | None = None) -> Graph:
    """Calls `body` once, and records the work that it adds to the queue without running any.

    A launch repeats that work on the same memory, so `body` leaves its results in tensors that exist already,
    with `x[...] = ` or `x += `. It can't wait, read a value or upload host data.
    """
    made = object.__new__(Graph)
    made._queue = queue_of(device)
    made._handle = _core.capture(made._queue._handle, _recordable(body, made._queue._handle))
    return made


def repeat_while(condition: Tensor, limit: int, body: Callable[[], object], /) -> int:
    """Records `body` as `capture` does, and runs it while `condition` is true, at most `limit` times.

    `condition` is one bool, which `body` assigns to, and which a GPU reads without the host. This waits, and
    gives the number of rounds.
    """
    queue = _core.queue_of(condition)
    if condition.dtype != bool or condition.size != 1:
        raise TypeMismatchError(f"a condition is one bool, not {condition.dtype} of shape {condition.shape}")
    with condition.lend() as memory:
        return _core.repeat_while(queue, memory.address, limit, _recordable(body, queue))
