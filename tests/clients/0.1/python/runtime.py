"""A client of Heddle 0.1: memory, queues, events, graphs and kernels from text, on the default device."""

import ctypes

import numpy as np  # Heddle depends on it.

import heddle as hd

N = 1000


def expect(found, expected):
    if found != expected:
        raise AssertionError(f"{found!r} is not {expected!r}")


def refused(kind, code, call):
    try:
        call()
    except kind as error:
        expect((isinstance(error, hd.Error), error.code), (True, code))
    else:
        raise AssertionError(f"no {kind.__name__} was raised")


def describe(device):
    expect(hd.Device(device.name), device)
    expect(hd.devices(device.policy)[device.index], device)
    expect([each.available for each in hd.backends() if each.policy == device.policy], [True])
    expect(device.info().total_memory > 0, True)
    refused(ValueError, "invalid_argument", lambda: hd.Device("abacus"))
    print(f"Heddle {hd.__version__} on {device.name}")


def move_between_queues(device):
    queue, other = hd.Queue(device), hd.Queue(device, priority="high")
    start = queue.record()
    x = hd.arange(N, device=queue) ** 2
    x[600:] = -7
    filled = queue.record()
    other.wait_for(filled)
    y = x.to_device(other)
    other.wait()
    expect((x.queue, y.queue, y.device), (queue, other, device))
    expect(y.tolist(), [i * i if i < 600 else -7 for i in range(N)])
    filled.wait()
    expect((filled.ready(), hd.elapsed_seconds(start, filled) >= 0), (True, True))

    pool = device.statistics()
    expect(pool.peak >= pool.in_use >= 8 * N, True)


class Line(ctypes.Structure):
    _fields_ = (("slope", ctypes.c_int), ("offset", ctypes.c_int))


def launch_and_replay(device):
    climb = hd.Kernel(
        "climb",
        "line by, int times, int* x",
        "x[i] += times * (by.slope * int(i) + by.offset);",
        preamble="struct line { int slope, offset; };",
    )
    expect([(p.name, p.is_pointer) for p in climb.parameters], [("by", False), ("times", False), ("x", True)])
    expect((climb.name, climb.parameters[2].dtype), ("climb", hd.int32))
    climb.compile(device)

    x = hd.zeros(N, hd.int32)
    climb.launch(N, Line(2, 1), 10, x)
    graph = hd.capture(lambda: climb.launch(N, Line(2, 1), 1, x))
    for _ in range(3):
        graph.launch()
    expect(x.tolist(), [13 * (2 * i + 1) for i in range(N)])

    host = np.ones(N, np.int32)
    climb.pipeline(Line(3, 0), 1, host)
    expect(host.tolist(), [3 * i + 1 for i in range(N)])

    refused(TypeError, "type_mismatch", lambda: climb.launch(N, Line(2, 1), 1, hd.zeros(N)))
    refused(hd.CompileError, "compile_failed", hd.Kernel("broken", "int* x", "x[i] = missing;").compile)


def loop_on_the_device():
    """Collatz's sequence takes 111 steps from 27 to 1."""
    x, more = hd.asarray(27), hd.asarray(True)

    def step():
        x[...] = hd.where(x % 2 == 1, 3 * x + 1, x // 2)
        more[...] = x != 1

    expect(hd.repeat_while(more, 1000, step), 111)
    expect(int(x), 1)


def main():
    device = hd.Device()
    expect(device.default_queue.device, device)
    describe(device)
    move_between_queues(device)
    launch_and_replay(device)
    loop_on_the_device()
    device.wait()
    device.trim()


if __name__ == "__main__":
    main()
