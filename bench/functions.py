"""Times kernels that are Python functions beside the same loops as C++ text, in Numba and in Warp.

It uses the device in HEDDLE_DEVICE, and the peers that are installed.
"""

import importlib
import importlib.util
import statistics
import time
from collections.abc import Callable
from typing import Any

import numpy as np

import heddle as hd

DEVICE = hd.Device()
SIDE = 16384 if DEVICE.policy == "cuda" else 2048
SAMPLES, PARTICLES, CELLS = SIDE * SIDE, min(SIDE * SIDE, 1 << 26), 1 << 12
ROUNDS = 15

Step = Callable[[], Any]
"""Runs a case once, waits, and gives something that NumPy can read its result from."""

FIELD = np.random.default_rng(1).random((SIDE, SIDE), np.float32)
PLACES = np.random.default_rng(2).random(PARTICLES) * (CELLS - 1)
INSIDE = range(1, SIDE - 1), range(1, SIDE - 1)


@hd.kernel
def smooth(i: int, j: int, u: Any, v: Any) -> None:
    v[i, j] = (u[i - 1, j] + u[i + 1, j] + u[i, j - 1] + u[i, j + 1]) / 4


@hd.kernel
def hits(i: int, seed: int) -> Any:
    random = hd.Philox(seed, i)
    x, y = random.uniform(np.float32), random.uniform(np.float32)
    return x * x + y * y < 1


def shares(x: Any) -> tuple[int, Any]:
    left = int(x)
    return left, x - left


@hd.kernel
def deposit(i: int, places: Any, cells: Any) -> None:
    left, share = shares(places[i])
    cells[left] += 1 - share
    cells[left + 1] += share


@hd.kernel
def deposit_atomically(i: int, places: Any, cells: Any) -> None:
    left, share = shares(places[i])
    hd.atomic.add(cells, left, 1 - share)
    hd.atomic.add(cells, left + 1, share)


def heddle_cases() -> dict[str, dict[str, Step]]:
    u, v, places, cells = (
        hd.asarray(FIELD),
        hd.zeros(FIELD.shape, hd.float32),
        hd.asarray(PLACES),
        hd.zeros(CELLS),
    )
    smooth_text = hd.Kernel(
        "smooth",
        "const auto u, auto v",
        "v(i, j) = (u(i - 1, j) + u(i + 1, j) + u(i, j - 1) + u(i, j + 1)) / 4;",
    )
    hits_text = hd.Kernel(
        "hits",
        "int seed",
        "hd::philox r{seed, i}; const float x = r.uniform<float>(), y = r.uniform<float>();"
        "return x * x + y * y < 1;",
    )
    deposit_text = hd.Kernel(
        "deposit",
        "const double* places, double* cells",
        "const auto left = index_t(places[i]); const double share = places[i] - left;"
        "atomicAdd(&cells[left], 1 - share); atomicAdd(&cells[left + 1], share);",
    )

    def waited(launch: Callable[[], object], result: hd.Tensor) -> Step:
        def step() -> hd.Tensor:
            if result is cells:
                cells[...] = 0
            launch()
            result.queue.wait()
            return result

        return step

    return {
        "stencil": {
            "function": waited(lambda: smooth.for_each(INSIDE, u, v), v),
            "C++ text": waited(lambda: smooth_text.launch(INSIDE, u, v), v),
        },
        "monte-carlo": {
            "function": lambda: int(hits.reduce(hd.sum, SAMPLES, 1)),
            "C++ text": lambda: int(hits_text.reduce(hd.sum, SAMPLES, 1)),
        },
        "deposit": {
            "function": waited(lambda: deposit.scatter_sum(PARTICLES, places, cells, largest_term=1), cells),
            "function with atomics": waited(
                lambda: deposit_atomically.for_each(PARTICLES, places, cells), cells
            ),
            "C++ text with atomics": waited(lambda: deposit_text.launch(PARTICLES, places, cells), cells),
        },
    }


def numba_cases(numba: Any) -> dict[str, Step]:
    def stencil(u: Any, v: Any) -> Any:
        for i in numba.prange(1, SIDE - 1):
            for j in range(1, SIDE - 1):
                v[i, j] = (u[i - 1, j] + u[i + 1, j] + u[i, j - 1] + u[i, j + 1]) / np.float32(4)
        return v

    def monte_carlo() -> int:
        total = 0
        for _ in numba.prange(SAMPLES):
            total += np.random.random() ** 2 + np.random.random() ** 2 < 1
        return total

    def private_copies(places: Any, threads: int) -> Any:
        copies = np.zeros((threads, CELLS))
        for own in numba.prange(threads):
            for x in places[own * PARTICLES // threads : (own + 1) * PARTICLES // threads]:
                left = int(x)
                copies[own, left] += 1 - (x - left)
                copies[own, left + 1] += x - left
        return copies.sum(axis=0)

    first, second, third = map(numba.njit(parallel=True), (stencil, monte_carlo, private_copies))
    v = np.zeros_like(FIELD)
    return {
        "stencil": lambda: first(FIELD, v),
        "monte-carlo": second,
        "deposit": lambda: third(PLACES, numba.get_num_threads()),
    }


def numba_cuda_cases(cuda: Any) -> dict[str, Step]:
    random = importlib.import_module("numba.cuda.random")
    draw = random.xoroshiro128p_uniform_float32
    blocks, block = 4096, 256

    def stencil(u: Any, v: Any) -> None:
        j, i = cuda.grid(2)
        if 0 < i < SIDE - 1 and 0 < j < SIDE - 1:
            v[i, j] = (u[i - 1, j] + u[i + 1, j] + u[i, j - 1] + u[i, j + 1]) / np.float32(4)

    def monte_carlo(states: Any, total: Any) -> None:
        own, count = cuda.grid(1), 0
        for _ in range(SAMPLES // (blocks * block)):
            x, y = draw(states, own), draw(states, own)
            count += x * x + y * y < np.float32(1)
        cuda.atomic.add(total, 0, count)

    def private_copies(places: Any, cells: Any) -> None:
        copy = cuda.shared.array(CELLS, np.float64)
        for cell in range(cuda.threadIdx.x, CELLS, block):
            copy[cell] = 0
        cuda.syncthreads()
        for i in range(cuda.grid(1), PARTICLES, cuda.gridsize(1)):
            left = int(places[i])
            cuda.atomic.add(copy, left, 1 - (places[i] - left))
            cuda.atomic.add(copy, left + 1, places[i] - left)
        cuda.syncthreads()
        for cell in range(cuda.threadIdx.x, CELLS, block):
            cuda.atomic.add(cells, cell, copy[cell])

    def case(function: Any, shape: Any, given: Any, result: Any) -> Step:
        kernel, zeros, target = cuda.jit(function)[shape], cuda.to_device(result), cuda.to_device(result)
        target.numpy = target.copy_to_host

        def step() -> Any:
            if function is not stencil:
                target.copy_to_device(zeros)
            kernel(given, target)
            cuda.synchronize()
            return target

        return step

    states = random.create_xoroshiro128p_states(blocks * block, seed=1)
    return {
        "stencil": case(
            stencil, ((SIDE // 128, SIDE // 2), (128, 2)), cuda.to_device(FIELD), np.zeros_like(FIELD)
        ),
        "monte-carlo": case(monte_carlo, (blocks, block), states, np.zeros(1, np.int64)),
        "deposit": case(private_copies, (blocks // 4, block), cuda.to_device(PLACES), np.zeros(CELLS)),
    }


def warp_cases(wp: Any) -> dict[str, Step]:
    wp.set_module_options({"enable_backward": False})
    wp.set_device("cuda" if DEVICE.policy == "cuda" else "cpu")
    grid, reals, counts = wp.array2d(dtype=float), wp.array(dtype=wp.float64), wp.array(dtype=int)

    def stencil(u: Any, v: Any) -> None:
        i, j = wp.tid()
        v[i + 1, j + 1] = (u[i, j + 1] + u[i + 2, j + 1] + u[i + 1, j] + u[i + 1, j + 2]) / 4.0

    def monte_carlo(total: Any) -> None:
        state = wp.rand_init(1, wp.tid())
        x = wp.randf(state)
        y = wp.randf(state)
        if x * x + y * y < 1.0:
            wp.atomic_add(total, 0, 1)

    def atomics(places: Any, cells: Any) -> None:
        x = places[wp.tid()]
        left = int(x)
        share = x - wp.float64(left)
        wp.atomic_add(cells, left, wp.float64(1) - share)
        wp.atomic_add(cells, left + 1, share)

    def case(function: Any, sort: Any, size: Any, *arrays: Any) -> Step:
        function.__annotations__ = dict.fromkeys(function.__code__.co_varnames[: len(arrays)], sort)
        kernel = wp.kernel(function)

        def step() -> Any:
            if sort is not grid:
                arrays[-1].zero_()
            wp.launch(kernel, size, arrays)
            wp.synchronize()
            return arrays[-1]

        return step

    return {
        "stencil": case(stencil, grid, (SIDE - 2, SIDE - 2), wp.array(FIELD), wp.zeros(FIELD.shape)),
        "monte-carlo": case(monte_carlo, counts, SAMPLES, wp.zeros(1, dtype=int)),
        "deposit": case(atomics, reals, PARTICLES, wp.array(PLACES), wp.zeros(CELLS, dtype=wp.float64)),
    }


def seconds(step: Step, repeats: int = 1) -> float:
    start = time.perf_counter()
    for _ in range(repeats):
        step()
    return (time.perf_counter() - start) / repeats


def main() -> None:
    cases = heddle_cases()
    first = seconds(cases["stencil"]["function"])
    print(f"{DEVICE}: {DEVICE.info().name}\nfirst launch: {first:.3f} s")
    numba = ("numba.cuda", numba_cuda_cases) if DEVICE.policy == "cuda" else ("numba", numba_cases)
    for name, more in (numba, ("warp", warp_cases)):
        if importlib.util.find_spec(name.partition(".")[0]):
            for case, step in more(importlib.import_module(name)).items():
                cases[case][name] = step
    for case, steps in cases.items():
        results = [
            np.array(x.numpy() if hasattr(x, "numpy") else x) for x in (step() for step in steps.values())
        ]
        for each in results:
            # The peers have other generators.
            np.testing.assert_allclose(each, results[0], rtol=2e-3 if case == "monte-carlo" else 1e-6)
        times = {
            name: statistics.median(seconds(step) for _ in range(ROUNDS)) for name, step in steps.items()
        }
        for name, took in times.items():
            print(
                f"{case:12} {name:22} {took * 1e3:8.3f} ms   {took / times['function']:5.2f} x the function's"
            )
    small = hd.zeros((3, 3), hd.float32), hd.zeros((3, 3), hd.float32), (range(1, 2), range(1, 2))
    warm = min(seconds(lambda: smooth.for_each(small[2], small[0], small[1]), 20000) for _ in range(3))
    print(f"warm launch: {warm * 1e6:.2f} us")


if __name__ == "__main__":
    main()
