"""A client of Heddle 0.1: tensors, on the default device."""

import math
import pickle
import tempfile
from pathlib import Path

import numpy as np  # Heddle depends on it.

import heddle as hd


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


def holds(x, expected):
    expect(x.tolist(), expected)


def near(x, expected, tolerance=1e-5):
    expect(math.isclose(float(x), expected, abs_tol=tolerance), True)


def make():
    holds(hd.full(3, 9, hd.uint8), [9, 9, 9])
    holds(hd.ones_like(hd.empty((1, 2))), [[1, 1]])
    holds(hd.arange(2, 9, 2), [2, 4, 6, 8])
    holds(hd.linspace(0, 1, 3, dtype=hd.float16), [0, 0.5, 1])
    holds(hd.eye(2, 3, k=1), [[0, 1, 0], [0, 0, 1]])
    near(hd.mean(hd.random.uniform(10000, low=1, high=3, seed=1)), 2, 0.05)
    near(hd.std(hd.random.normal(10000, mean=5, std=2, seed=1)), 2, 0.1)
    expect(set(hd.random.integers(1000, low=1, high=4, seed=1).tolist()), {1, 2, 3})
    expect((hd.result_type(hd.int8, hd.uint8), hd.iinfo(hd.int16).max), (hd.int16, 32767))


def compute(x):
    holds(hd.sqrt(x * x) * 2 - [1, 2, 3], [[5, 0, 1], [-1, 8, 5]])
    holds(hd.where(x > 2, x, 0.5), [[3, 0.5, 0.5], [0.5, 5, 4]])
    holds(hd.clip(x, 1, 4).astype(hd.int32) % 3, [[0, 1, 2], [1, 1, 1]])
    holds(hd.sum(x, axis=0), [3, 6, 6])
    holds(hd.var(x, axis=1, correction=1, keepdims=True), [[1], [7]])
    holds(hd.argmax(x, axis=-1), [0, 1])
    near(hd.softmax(x)[0, 0], math.exp(3) / (math.exp(3) + math.exp(1) + math.exp(2)))
    holds(hd.cumulative_sum(x, axis=1), [[3, 4, 6], [0, 5, 9]])
    holds(hd.sort(x, descending=True), [[3, 2, 1], [5, 4, 0]])
    holds(hd.take_along_axis(x, hd.argsort(x), axis=1), [[1, 2, 3], [0, 4, 5]])
    expect([axis.tolist() for axis in hd.nonzero(x > 2)], [[0, 1, 1], [0, 1, 2]])
    holds(x @ x.T, [[14, 13], [13, 41]])
    expect((bool(hd.any(x == 5)), bool(hd.all(x)), hd.max(x).item()), (True, False, 5))
    refused(ValueError, "shape_mismatch", lambda: x @ x)
    refused(IndexError, "out_of_bounds", lambda: x[2])


def rearrange(original):
    x = original.copy()
    column = x[:, -1]
    holds(x[x > 2], [3, 5, 4])
    holds(x[None, 1, ::-1], [[4, 5, 0]])
    holds(hd.concat([column, hd.flip(column)]), [2, 4, 4, 2])
    holds(hd.stack([column, column], axis=1), [[2, 2], [4, 4]])
    holds(hd.broadcast_to(hd.expand_dims(column, axis=1), (2, 2)), [[2, 2], [4, 4]])
    holds(hd.permute_dims(x.reshape(-1, 2), (1, 0)), [[3, 2, 5], [1, 0, 4]])

    # A write shows through views, and not in results from before it.
    before = x + 1
    x[:, -1] = 9
    x *= 2
    holds(x, [[6, 2, 18], [0, 10, 18]])
    holds(column, [18, 18])
    holds(before, [[4, 2, 3], [1, 6, 5]])


def share(x):
    expected = [[3, 1, 2], [0, 5, 4]]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "x.npy"
        hd.save(path, x)
        holds(hd.load(path), expected)
        holds(np.load(path), expected)
    holds(pickle.loads(pickle.dumps(x)), expected)
    holds(np.asarray(x), expected)
    with x.lend() as memory:
        expect((memory.address != 0, memory.strides, memory.read_only), (True, (3, 1), False))

    host = np.arange(3.0)
    shared = hd.from_dlpack(host)
    shared += 1
    holds(np.from_dlpack(shared), [1, 2, 3])
    holds(host, [1, 2, 3])


def main():
    x = hd.asarray([[3, 1, 2], [0, 5, 4]], dtype=hd.float32)
    expect((x.shape, x.ndim, x.size, x.dtype, x.device), ((2, 3), 2, 6, hd.float32, hd.Device()))
    make()
    compute(x)
    rearrange(x)
    share(x)


if __name__ == "__main__":
    main()
