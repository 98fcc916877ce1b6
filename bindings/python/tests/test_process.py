"""Failures, signals and forks, each in a process of its own."""

import signal
import subprocess
import sys

import pytest

from support import DEVICE, ON_CPU, run_program

FAILING = """import heddle as hd, numpy as np
x = hd.ones(4)
hd.Kernel("k", "double* x", "HEDDLE_CHECK(x[i] < 0);").launch(4, x)
"""


@pytest.mark.skipif(DEVICE.policy == "sycl", reason="SYCL runs no kernels from text")
@pytest.mark.parametrize("rest", ["", "repr(x)", "str(x)", "np.from_dlpack(x, device='cpu')"])
def test_a_kernels_failure_fails_the_process(rest):
    done = subprocess.run([sys.executable, "-c", FAILING + rest], capture_output=True, text=True, check=False)
    assert done.returncode == 1
    assert "x[i] < 0" in done.stderr
    assert ("Traceback" in done.stderr) == bool(rest)


INTERRUPTED = """
import signal
signal.signal(signal.SIGALRM, signal.default_int_handler)
x = hd.ones(1 << 10)
x += 1
wide = hd.ones(1 << 21)
try:
    signal.setitimer(signal.ITIMER_REAL, 0.5)
    {call}
except KeyboardInterrupt:
    print(float(hd.sum(hd.ones(5))))
"""


def test_ctrl_c_ends_a_loop():
    call = "hd.repeat_while(hd.asarray(True), 10**15, lambda: x.__iadd__(1))"
    assert float(run_program(INTERRUPTED.format(call=call))) == 5


@pytest.mark.skipif(DEVICE.policy not in {"sequential", "threads", "sim"}, reason="a GPU finishes its kernel")
@pytest.mark.parametrize("axis", [None, 0, 1])
def test_ctrl_c_ends_a_long_reduction(axis):
    call = f"hd.sum(hd.square(wide[:, None] - wide[: 1 << 16]), axis={axis}).tolist()"
    assert float(run_program(INTERRUPTED.format(call=call))) == 5


NEWTON = """import heddle as hd, signal

@hd.kernel
def solve(i, square, converged):
    root = 0.3
    while abs(root * root - square) > 1e-9:
        root = max((root + square / root) / 2, 0.1)
    converged[i] = 1

converged = hd.zeros(1)
for square in (2.0, -2.0):
    solve.for_each(1, square, converged)
    print(float(converged[0]), flush=True)
    signal.setitimer(signal.ITIMER_REAL, 0.2)
"""


@pytest.mark.skipif(DEVICE.policy not in {"sequential", "threads", "sim"}, reason="a GPU may skip the loop")
def test_a_loop_that_never_converges_never_ends(tmp_path):
    (tmp_path / "newton.py").write_text(NEWTON)
    done = subprocess.run(
        [sys.executable, tmp_path / "newton.py"], capture_output=True, text=True, check=False
    )
    assert (done.returncode, done.stdout) == (-signal.SIGALRM, "1.0\n")


def test_a_handler_that_doesnt_raise_lets_the_call_finish():
    program = """
        import signal
        signal.signal(signal.SIGALRM, lambda *_: None)
        signal.setitimer(signal.ITIMER_REAL, 0.01, 0.01)
        x = hd.ones(1 << 14)
        total = hd.sum(x[:, None] * x)
        signal.setitimer(signal.ITIMER_REAL, 0)
        print(float(total))
    """
    assert float(run_program(program)) == 1 << 28


@pytest.mark.skipif(not ON_CPU, reason="a forked child can use only the CPU devices")
def test_a_fork_beside_a_busy_thread_doesnt_hang():
    program = """
        import os, signal, threading, warnings
        warnings.simplefilter("ignore")
        def stay_busy():
            x = hd.ones(1 << 18)
            while running:
                float(hd.sum(hd.exp(x)))
        running = True
        threading.Thread(target=stay_busy).start()
        for _ in range(10):
            if os.fork() == 0:
                signal.alarm(30)
                try:
                    os._exit(float(hd.sum(hd.ones(9))) != 9)
                except hd.DeviceError as why:
                    os._exit(why.code != "forked")
            print(os.wait()[1])
        running = False
    """
    assert run_program(program).split() == ["0"] * 10
