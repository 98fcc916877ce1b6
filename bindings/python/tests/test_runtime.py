"""Devices, queues, events, graphs, threads, and the start and end of a process."""

import copy
import pickle
import re
import runpy
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import heddle as hd
from support import DEVICE, ROOT, assert_same, needs_cuda, run_program


def test_devices():
    assert hd.Device(DEVICE.name.upper()) is pickle.loads(pickle.dumps(DEVICE)) is DEVICE
    assert DEVICE in hd.devices(DEVICE.policy)
    assert hd.Device("threads") in hd.devices() and hd.Device("sim") not in hd.devices()
    assert repr(hd.Device("thread")) == "heddle.Device('threads')"
    assert 0 < DEVICE.info().free_memory <= DEVICE.info().total_memory
    for backend in hd.backends():
        assert backend.available == bool(hd.devices(backend.policy))
        assert backend.available or backend.reason


def test_the_pool_counts_and_trims():
    DEVICE.wait()
    start = DEVICE.statistics()
    x = hd.ones(1 << 23, hd.uint8)
    assert DEVICE.statistics().in_use == start.in_use + (1 << 23) <= DEVICE.statistics().peak
    del x
    DEVICE.wait()
    freed = DEVICE.statistics()
    DEVICE.trim()
    assert freed.in_use == start.in_use
    assert DEVICE.statistics().cached < freed.cached


def test_a_tensor_stays_on_its_queue():
    queue = hd.Queue(priority="high")
    assert queue.device is DEVICE and queue != DEVICE.default_queue and copy.deepcopy(queue) == queue
    x = hd.ones(3, device=queue)
    assert {each.queue for each in (x + 1, hd.sum(x), x[1:], hd.zeros_like(x), x.copy(), x * [1, 2, 3])} == {
        queue
    }
    moved = (x + 1).to_device(DEVICE)
    assert moved.queue == DEVICE.default_queue
    del queue
    assert_same(x.to_device(DEVICE) + moved, np.full(3, 3.0))


def test_events():
    first, second = hd.Queue(), hd.Queue()
    start = first.record()
    x = hd.arange(100000.0, device=first) * 2
    stop = first.record()
    second.wait_for(stop)
    second.wait()
    assert stop.ready()
    assert hd.elapsed_seconds(start, stop) > 0
    assert float(x[-1]) == 199998
    with pytest.raises(hd.TypeMismatchError):
        second.wait_for(first)


@needs_cuda
def test_a_queue_on_another_librarys_stream():
    stream = pytest.importorskip("cupy").cuda.Stream(non_blocking=True)
    queue = hd.Queue.adopt(DEVICE, stream.ptr)
    assert queue.native == stream.ptr
    assert int(hd.sum(hd.arange(101, device=queue))) == 5050
    del queue


def test_a_graph_repeats_its_work():
    x, total = hd.arange(4.0), hd.zeros(())
    pending = x + 100

    def step():
        x[...] = x * 2 + 1
        total[...] += hd.sum(x * x)

    graph = hd.capture(step)
    assert_same(x, np.arange(4.0))
    graph.launch()
    between = x + 0
    graph.launch()
    assert_same(x, [3.0, 7, 11, 15])
    assert float(total) == 84 + 404
    assert_same(between, [1.0, 3, 5, 7])
    assert_same(pending, np.arange(100.0, 104))


@pytest.mark.parametrize(("limit", "rounds"), [(100, 7), (3, 3), (0, 0)])
def test_a_loop_runs_while_its_condition_holds(limit, rounds):
    x = hd.ones(3)
    going = hd.max(x) < 100

    def double():
        x[...] *= 2
        going[...] = hd.max(x) < 100

    assert hd.repeat_while(going, limit, double) == rounds
    assert_same(x, np.full(3, 2.0**rounds))
    with pytest.raises(hd.TypeMismatchError):
        hd.repeat_while(x, limit, double)


def test_a_failed_capture_leaves_the_queue_working():
    x = hd.ones(2)
    with pytest.raises(ZeroDivisionError):
        hd.capture(lambda: (x.__iadd__(1), 1 / 0))
    with pytest.raises(hd.DeviceError) as refusal:
        hd.capture(lambda: float(hd.sum(x)))
    assert refusal.value.code == "capturing"
    texts = []
    hd.capture(lambda: texts.append(repr(x)))
    assert texts == [f"Tensor(<capturing>, shape=(2,), dtype=float64, device='{DEVICE}')"]
    assert_same(x + 1, [2.0, 2.0])


def test_threads_share_tensors_and_a_queue():
    shared, counts = hd.arange(1000), hd.zeros(8, int)

    def work(k):
        for _ in range(25):
            counts[k] += 1
            assert (
                int(hd.sum(shared * k + hd.from_dlpack(np.ones(1000, int), device=DEVICE)))
                == 499500 * k + 1000
            )

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(8)))
    assert counts.tolist() == [25] * 8


def test_other_threads_cant_deadlock_a_capture():
    assert (
        run_program("""
        import threading, time
        x, cpu = hd.zeros(2), hd.zeros(2, device="threads")
        doomed = [[x + 1], [x.lend()], [x.__dlpack__()], [np.from_dlpack(cpu)], [hd.from_dlpack(np.ones(2))]]
        actions = [lambda: x * 2, lambda: x[0], lambda: x.shape, *(each.clear for each in doomed)]
        threads = [threading.Thread(target=action) for action in actions]

        def body():
            for thread in threads:
                thread.start()
            time.sleep(0.1)
            x[...] += 1

        graph = hd.capture(body)
        for thread in threads:
            thread.join()
        graph.launch()
        print(x.tolist())
    """)
        == "[1.0, 1.0]\n"
    )


@pytest.mark.skipif(DEVICE.policy == "sycl", reason="SYCL runs no kernels from text")
def test_waiting_releases_the_gil():
    # With so long a switch interval, the other thread runs only when the GIL is given up.
    assert (
        run_program("""
        import sys, threading
        x = hd.ones(1, hd.float32)
        slow = hd.Kernel("slow", "float* x", "for (int k = 0; k < 20000000; ++k) x[i] = x[i] * 0.5f + 1;")
        slow.compile()
        sys.setswitchinterval(100)
        gate, ran = threading.Lock(), []
        gate.acquire()
        threading.Thread(target=lambda: ran.append(gate.acquire())).start()
        gate.release()
        assert not ran
        slow.launch(1, x)
        x.queue.wait()
        print(bool(ran))
    """)
        == "True\n"
    )


def test_globals_and_daemon_threads_end_quietly():
    run_program("""
        import threading
        queue = hd.Queue()
        x = hd.ones(1000, device=queue)
        waiting, event, loan, capsule = x + 1, queue.record(), x.lend(), x.__dlpack__()
        graph = hd.capture(lambda: x.__iadd__(1), device=queue)
        graph.launch()
        imported = hd.from_dlpack(np.ones(5))
        exported = np.from_dlpack(imported[1:])
        cycle = [x, imported, exported]
        cycle.append(cycle)

        def churn():
            y = hd.from_dlpack(np.ones(100))
            while True:
                float(hd.sum(y * 2))
                started.set()

        started = threading.Event()
        threading.Thread(target=churn, daemon=True).start()
        started.wait()
    """)


@pytest.mark.parametrize("used_before", [False, True])
def test_fork(used_before):
    printed = run_program(
        f"""
        import os
        work = lambda: int(hd.sum(hd.ones(1 << 20, int) * 2))
        if {used_before}:
            work()
        if os.fork() == 0:
            try:
                print(work(), flush=True)
            except hd.DeviceError as refusal:
                print(refusal.code, flush=True)
            os._exit(0)
        os.wait()
        """,
        PYTHONWARNINGS="ignore",
        HEDDLE_DEVICE=DEVICE.name,
    )
    inherited = used_before and DEVICE.policy not in {"sequential", "threads"}
    assert printed == ("forked\n" if inherited else f"{1 << 21}\n")


MANUAL = "".join(page.read_text() for page in sorted((ROOT / "docs").glob("*.md")))
SAMPLES = re.findall(r"^```python\n(.*?)^```", MANUAL, re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("sample", SAMPLES, ids=range(len(SAMPLES)))
def test_sample_in_the_manual(sample, tmp_path, monkeypatch):
    if ("Kernel(" in sample or "@hd.kernel" in sample) and DEVICE.policy == "sycl":
        pytest.skip("SYCL runs no kernels from text")
    if "cuda" in sample.lower() and DEVICE.policy != "cuda":
        pytest.skip("it needs a CUDA device")
    if "import torch" in sample:
        pytest.importorskip("torch")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "sample.py").write_text(sample)
    runpy.run_path(str(tmp_path / "sample.py"), {"hd": hd, "np": np})
