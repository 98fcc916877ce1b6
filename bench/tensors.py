"""Times one case of the Python package beside other libraries, in alternation, after checking every result.

Prints a line for each contender: its name, a tab, and the seconds of one operation in each round.
"""

import argparse
import importlib
import importlib.util
import os
import sys
import time
from collections.abc import Callable
from typing import Any, NamedTuple

SKIPPED = 77
# PyTorch's modes that can beat its default: one searches for a kernel's shape, and one replays CUDA graphs.
AUTOTUNE = "max-autotune-no-cudagraphs"
REPLAY = "reduce-overhead"


class Contender(NamedTuple):
    """`step` adds one whole evaluation to the library's queue, and gives its result, which `wait` takes."""

    name: str
    step: Callable[[], Any]
    wait: Callable[[Any], object]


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


def by_heddle(step: Callable[[], Any]) -> Contender:
    (hd,) = need("heddle")
    wait = hd.Device("cuda").default_queue.wait
    return Contender("heddle", step, lambda _: wait())


def by_torch(step: Callable[[], Any], name: str = "PyTorch") -> Contender:
    (torch,) = need("torch")
    return Contender(name, step, lambda _: torch.cuda.synchronize())


def by_cupy(step: Callable[[], Any], name: str = "CuPy") -> Contender:
    (cupy,) = need("cupy")
    return Contender(name, step, lambda _: cupy.cuda.Stream.null.synchronize())


def by_compilers(
    formula: Callable[..., Any], operands: list[Any], *modes: str, to_float: bool = False
) -> list[Contender]:
    """`formula(library, *operands)` under `torch.compile` and, if it is installed, `jax.jit`.

    The operands are PyTorch's. Its default mode is timed beside `modes`.
    """
    (torch,) = need("torch")
    on_card = operands[0].is_cuda

    def call(function: Callable[..., Any], arguments: list[Any]) -> Callable[[], Any]:
        return (lambda: float(function(*arguments))) if to_float else (lambda: function(*arguments))

    contenders = []
    for mode in (None, *modes):
        compiled = torch.compile(lambda *xs: formula(torch, *xs), mode=mode, fullgraph=True, dynamic=False)
        name, step = f"torch.compile, {mode}" if mode else "torch.compile", call(compiled, operands)
        contenders.append(by_torch(step, name) if on_card else Contender(name, step, lambda _: None))
    if importlib.util.find_spec("jax"):
        # By default JAX takes most of the card's memory, and multiplies float32 matrices in TF32.
        os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
        (jax,) = need("jax")
        jax.config.update("jax_default_matmul_precision", "highest")
        device = jax.devices("gpu" if on_card else "cpu")[0]
        in_jax = [jax.device_put(x.cpu().numpy(), device) for x in operands]
        jitted = jax.jit(lambda *xs: formula(jax.numpy, *xs))
        contenders.append(Contender("jax.jit", call(jitted, in_jax), jax.block_until_ready))
    return contenders


def length(library: Any, a: Any, b: Any, c: Any) -> Any:
    return library.sqrt(a * a + b * b) * c + 1


def fused(n: int, repeats: int, mode: str) -> Case:
    hd, torch, cupy = need("heddle", "torch", "cupy")
    ours, in_torch, in_cupy = on_gpu((n,), 3)
    by_fuse = cupy.fuse(kernel_name="length")(lambda a, b, c: length(cupy, a, b, c))
    by_text = cupy.ElementwiseKernel(
        "float32 a, float32 b, float32 c", "float32 y", "y = sqrtf(a * a + b * b) * c + 1", "length_by_text"
    )
    expected = length(torch, *(x.double() for x in in_torch))
    contenders = [
        by_heddle(lambda: length(hd, *ours).evaluate()),  # Or a result that nobody keeps is never computed.
        by_torch(lambda: length(torch, *in_torch)),
        by_cupy(lambda: length(cupy, *in_cupy)),
        by_cupy(lambda: by_fuse(*in_cupy), "cupy.fuse"),
        by_cupy(lambda: by_text(*in_cupy), "cupy.ElementwiseKernel"),
        *by_compilers(length, in_torch, mode),
    ]
    return Case(contenders, lambda x: float((torch.from_dlpack(x) - expected).abs().max()) < 1e-6, repeats)


def distance(library: Any, a: Any, b: Any) -> Any:
    return library.sum((a - b) ** 2)


def fused_sum() -> Case:
    hd, torch, cupy = need("heddle", "torch", "cupy")
    ours, in_torch, in_cupy = on_gpu((2**27,), 2)
    # CuPy gives one block to each result of a fused sum. So one form fuses only the terms, and one sums rows.
    terms = cupy.fuse(kernel_name="terms")(lambda a, b: cupy.square(a - b))
    row_sums = cupy.ReductionKernel(
        "float32 x, float32 y", "float32 z", "(x - y) * (x - y)", "a + b", "z = a", "0", "row_sums"
    )
    rows = [x.reshape(-1, 2**14) for x in in_cupy]
    expected = float(distance(torch, *(x.double() for x in in_torch)))
    contenders = [
        by_heddle(lambda: float(distance(hd, *ours))),
        by_torch(lambda: float(distance(torch, *in_torch))),
        by_cupy(lambda: float(distance(cupy, *in_cupy))),
        by_cupy(lambda: float(terms(*in_cupy).sum()), "cupy.fuse"),
        by_cupy(lambda: float(row_sums(*rows, axis=1).sum()), "cupy.ReductionKernel"),
        *by_compilers(distance, in_torch, AUTOTUNE, to_float=True),
    ]
    return Case(contenders, lambda total: abs(total / expected - 1) < 1e-4, 10)


def matmul() -> Case:
    (torch,) = need("torch")
    (a, b), (ta, tb), (ca, cb) = on_gpu((8192, 8192), 2)
    expected = ta.double() @ tb.double()
    contenders = [
        by_heddle(lambda: a @ b),
        by_torch(lambda: ta @ tb),
        by_cupy(lambda: ca @ cb),
        *by_compilers(lambda _, x, y: x @ y, [ta, tb]),
    ]
    return Case(contenders, lambda x: float((torch.from_dlpack(x) / expected - 1).abs().max()) < 2e-5, 2)


def cpu_fused() -> Case:
    # JAX has no setting for its threads: it starts as many as the process has cores.
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    os.environ["JAX_PLATFORMS"] = "cpu"
    hd, np = need("heddle", "numpy")
    arrays = np.random.default_rng(1).random((3, 2**24), np.float32)
    ours = [hd.asarray(x, device="sequential") for x in arrays]
    expected = length(np, *arrays.astype(float))

    def in_blocks(size: int = 2**15) -> Any:
        """Keeps NumPy's temporary arrays in the cache."""
        result = np.empty_like(arrays[0])
        for first in range(0, len(result), size):
            result[first : first + size] = length(np, *arrays[:, first : first + size])
        return result

    contenders = [
        Contender("heddle", lambda: length(hd, *ours).evaluate(), lambda _: hd.Device("sequential").wait()),
        Contender("NumPy", lambda: length(np, *arrays), lambda _: None),
        Contender("NumPy, in blocks", in_blocks, lambda _: None),
    ]
    if importlib.util.find_spec("torch"):
        (torch,) = need("torch")
        torch.set_num_threads(1)
        contenders += by_compilers(length, [torch.from_numpy(x) for x in arrays])
    return Case(contenders, lambda x: np.abs(np.asarray(x) - expected).max() < 1e-6, 2)


CASES: dict[str, Callable[[], Case]] = {
    "fused-large": lambda: fused(2**27, 10, AUTOTUNE),
    "fused-small": lambda: fused(1024, 1000, REPLAY),
    "fused-sum": fused_sum,
    "matmul": matmul,
    "cpu-fused": cpu_fused,
}


def seconds(contender: Contender, repeats: int) -> float:
    _, step, wait = contender
    start = time.perf_counter()
    for _ in range(repeats - 1):
        step()
    wait(step())
    return (time.perf_counter() - start) / repeats


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("case", choices=CASES)
    parser.add_argument("rounds", type=int)
    arguments = parser.parse_args()
    contenders, check, repeats = CASES[arguments.case]()
    for contender in contenders:
        result = contender.step()
        contender.wait(result)
        if not check(result):
            sys.exit(f"{contender.name}'s result is wrong")
        del result
    rounds = [[seconds(contender, repeats) for contender in contenders] for _ in range(arguments.rounds)]
    for contender, times in zip(contenders, zip(*rounds, strict=True), strict=True):
        print(contender.name, " ".join(map(str, times)), sep="\t")


if __name__ == "__main__":
    main()
