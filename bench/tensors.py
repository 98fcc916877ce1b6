"""Times one case of the Python package beside other libraries, in alternation, after checking every result.

Prints a line for each contender: its name, a tab, and the seconds of one operation in each round.
"""

import argparse
import importlib
import sys
import time
from collections.abc import Callable
from typing import Any, NamedTuple

SKIPPED = 77


class Contender(NamedTuple):
    """`step` adds one whole evaluation to the library's queue, and gives its result."""

    name: str
    step: Callable[[], Any]
    wait: Callable[[], object]


class Case(NamedTuple):
    contenders: list[Contender]
    check: Callable[[Any], bool]
    repeats: int


def need(*modules: str) -> list[Any]:
    try:
        return [importlib.import_module(name) for name in modules]
    except ImportError:
        sys.exit(SKIPPED)


def on_gpu(shape: tuple[int, ...], count: int) -> list[list[Any]]:
    """The same random operands in the memory of each of Heddle, PyTorch and CuPy."""
    hd, torch, cupy = need("heddle", "torch", "cupy")
    ours = [hd.random.uniform(shape, seed=seed, dtype=hd.float32, device="cuda") for seed in range(count)]
    operands = [
        ours,
        [torch.from_dlpack(x).clone() for x in ours],
        [cupy.from_dlpack(x).copy() for x in ours],
    ]
    torch.cuda.synchronize()
    return operands


def gpu_contenders(ours: Callable[[], Any], pytorch: Callable[[], Any], **of_cupy: Any) -> list[Contender]:
    hd, torch, cupy = need("heddle", "torch", "cupy")
    return [
        Contender("heddle", ours, hd.Device("cuda").default_queue.wait),
        Contender("PyTorch", pytorch, torch.cuda.synchronize),
        *(Contender(name, step, cupy.cuda.Stream.null.synchronize) for name, step in of_cupy.items()),
    ]


def length(library: Any, a: Any, b: Any, c: Any) -> Any:
    return library.sqrt(a * a + b * b) * c + 1


def fused(n: int, repeats: int) -> Case:
    hd, torch, cupy = need("heddle", "torch", "cupy")
    ours, in_torch, in_cupy = on_gpu((n,), 3)
    by_cupy = cupy.fuse(kernel_name="length")(lambda a, b, c: length(cupy, a, b, c))
    expected = length(torch, *(x.double() for x in in_torch))
    contenders = gpu_contenders(
        lambda: length(hd, *ours).evaluate(),  # Or a result that nobody keeps would never be computed.
        lambda: length(torch, *in_torch),
        **{"CuPy": lambda: length(cupy, *in_cupy), "cupy.fuse": lambda: by_cupy(*in_cupy)},
    )
    return Case(contenders, lambda x: float((torch.from_dlpack(x) - expected).abs().max()) < 1e-6, repeats)


def fused_sum() -> Case:
    hd, torch, cupy = need("heddle", "torch", "cupy")

    def distance(library: Any, a: Any, b: Any) -> float:
        return float(library.sum((a - b) ** 2))

    ours, in_torch, in_cupy = on_gpu((2**27,), 2)
    expected = distance(torch, *(x.double() for x in in_torch))
    contenders = gpu_contenders(
        lambda: distance(hd, *ours), lambda: distance(torch, *in_torch), CuPy=lambda: distance(cupy, *in_cupy)
    )
    return Case(contenders, lambda total: abs(total / expected - 1) < 1e-4, 10)


def matmul() -> Case:
    (torch,) = need("torch")
    (a, b), (ta, tb), (ca, cb) = on_gpu((8192, 8192), 2)
    expected = ta.double() @ tb.double()
    contenders = gpu_contenders(lambda: a @ b, lambda: ta @ tb, CuPy=lambda: ca @ cb)
    return Case(contenders, lambda x: float((torch.from_dlpack(x) / expected - 1).abs().max()) < 2e-5, 2)


def cpu_fused() -> Case:
    hd, np = need("heddle", "numpy")
    arrays = np.random.default_rng(1).random((3, 2**24), np.float32)
    ours = [hd.asarray(x, device="sequential") for x in arrays]
    expected = length(np, *arrays.astype(float))
    contenders = [
        Contender("heddle", lambda: length(hd, *ours).evaluate(), hd.Device("sequential").wait),
        Contender("NumPy", lambda: length(np, *arrays), lambda: None),
    ]
    return Case(contenders, lambda x: np.abs(np.asarray(x) - expected).max() < 1e-6, 2)


CASES: dict[str, Callable[[], Case]] = {
    "fused-large": lambda: fused(2**27, 10),
    "fused-small": lambda: fused(1024, 1000),
    "fused-sum": fused_sum,
    "matmul": matmul,
    "cpu-fused": cpu_fused,
}


def seconds(contender: Contender, repeats: int) -> float:
    _, step, wait = contender
    start = time.perf_counter()
    for _ in range(repeats):
        step()
    wait()
    return (time.perf_counter() - start) / repeats


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("case", choices=CASES)
    parser.add_argument("rounds", type=int)
    arguments = parser.parse_args()
    contenders, check, repeats = CASES[arguments.case]()
    for contender in contenders:
        if not check(contender.step()):
            sys.exit(f"{contender.name}'s result is wrong")
    rounds = [[seconds(contender, repeats) for contender in contenders] for _ in range(arguments.rounds)]
    for contender, times in zip(contenders, zip(*rounds, strict=True), strict=True):
        print(contender.name, " ".join(map(str, times)), sep="\t")


if __name__ == "__main__":
    main()
