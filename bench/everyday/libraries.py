"""How each library takes a workload's arrays, runs its formula, and waits."""

import functools
import importlib
import os
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np
from workloads import Formula


class Library(NamedTuple):
    """`prepare(name, formula)` gives a function that adds the work to a queue, or None if it can't."""

    upload: Callable[[Any], Any]
    prepare: Callable[[str, Formula], Callable[..., Any] | None]
    wait: Callable[[Any], object]
    download: Callable[[Any], Any] = np.asarray


def with_values(x: Any, at: Any, values: Any) -> Any:
    x[at] = values
    return x


def namespace(module: Any, **others: Any) -> Any:
    def with_sums(x: Any, at: Any, values: Any) -> Any:
        module.add.at(x, at, values)
        return x

    names = ["abs", "argmin", "bincount", "exp", "log", "max", "mean", "roll", "sqrt", "sum", "tanh", "where"]
    own = {name: getattr(module, name) for name in names}
    return SimpleNamespace(**own | {"with_values": with_values, "with_sums": with_sums} | others)


def eagerly(xp: Any) -> Callable[[str, Formula], Callable[..., Any]]:
    return lambda _, formula: functools.partial(formula, xp)


def heddle(on_gpu: bool) -> Library:
    hd = importlib.import_module("heddle")
    xp, queue = namespace(hd), hd.Device("cuda" if on_gpu else "threads").default_queue

    def prepare(_: str, formula: Formula) -> Callable[..., Any]:
        def run(*arrays: Any) -> Any:
            results = formula(xp, *arrays)
            # Or a result that nobody keeps is never computed.
            for each in results if isinstance(results, tuple) else (results,):
                each.evaluate()
            return results

        return run

    return Library(lambda x: hd.asarray(x, device=queue), prepare, lambda _: queue.wait())


def numpy(_: bool) -> Library:
    return Library(np.asarray, eagerly(namespace(np)), lambda _: None)


def numba(_: bool) -> Library:
    loops = importlib.import_module("loops").LOOPS
    return Library(np.asarray, lambda name, _: loops.get(name), lambda _: None)


def cupy(_: bool) -> Library:
    cp = importlib.import_module("cupy")
    return Library(
        cp.asarray, eagerly(namespace(cp)), lambda _: cp.cuda.Stream.null.synchronize(), cp.asnumpy
    )


def pytorch(on_gpu: bool, *, compiles: bool = False) -> Library:
    torch = importlib.import_module("torch")
    xp = namespace(
        torch,
        max=lambda x, axis=(), keepdims=False: torch.amax(x, axis, keepdims),
        with_sums=lambda x, at, values: x.index_add_(0, at, values),
    )

    def compiled(_: str, formula: Formula) -> Any:
        torch.compiler.reset()
        return functools.partial(torch.compile(formula, dynamic=False), xp)

    return Library(
        lambda x: torch.from_numpy(x).to("cuda" if on_gpu else "cpu"),
        compiled if compiles else eagerly(xp),
        lambda _: torch.cuda.synchronize() if on_gpu else None,
        lambda x: x.cpu().numpy(),
    )


def jax_jit(_: bool) -> Library:
    # By default JAX takes most of the card's memory, and multiplies float32 matrices in TF32.
    os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
    jax = importlib.import_module("jax")
    jax.config.update("jax_default_matmul_precision", "highest")
    xp = namespace(
        jax.numpy,
        with_values=lambda x, at, values: x.at[at].set(values),
        with_sums=lambda x, at, values: x.at[at].add(values),
        bincount=lambda x, minlength: jax.numpy.bincount(x, length=minlength),
    )

    def prepare(name: str, formula: Formula) -> Any:
        # No shape can depend on the data under jit.
        return None if name == "mask" else jax.jit(functools.partial(formula, xp))

    return Library(jax.device_put, prepare, jax.block_until_ready)


ON_GPU: dict[str, Callable[[bool], Library]] = {
    "CuPy": cupy,
    "PyTorch": pytorch,
    "torch.compile": functools.partial(pytorch, compiles=True),
    "jax.jit": jax_jit,
}
ON_CPU: dict[str, Callable[[bool], Library]] = {"NumPy": numpy, "PyTorch": pytorch, "Numba": numba}
