"""Everyday array code. Each formula takes a library's namespace first, and serves all the libraries."""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

Formula = Callable[..., Any]


class Workload(NamedTuple):
    """`inputs(n)` gives NumPy arrays, for a formula that goes through about `n` elements."""

    formula: Formula
    inputs: Callable[[int], tuple[Any, ...]]


WORKLOADS: dict[str, Workload] = {}


def workload(inputs: Callable[[int], tuple[Any, ...]]) -> Callable[[Formula], Formula]:
    def add(formula: Formula) -> Formula:
        WORKLOADS[formula.__name__.replace("_", "-")] = Workload(formula, inputs)
        return formula

    return add


@functools.lru_cache(maxsize=4)
def _random(count: int, seed: int) -> Any:
    return np.random.default_rng(seed).random(count, np.float32)


def floats(*shape: int, seed: int = 0) -> Any:
    return _random(int(np.prod(shape)), seed).reshape(shape)


def indices(count: int, limit: int) -> Any:
    return np.random.default_rng(7).integers(0, limit, count)


def vectors(count: int) -> Callable[[int], tuple[Any, ...]]:
    return lambda n: tuple(floats(n, seed=seed) for seed in range(count))


def rows(length: int) -> Callable[[int], tuple[Any, ...]]:
    return lambda n: (floats(n // length, length),)


def square(n: int) -> tuple[Any, ...]:
    side = int(n**0.5) // 8 * 8
    return (floats(side, side),)


@workload(vectors(3))
def polynomial(xp: Any, a: Any, b: Any, c: Any) -> Any:
    return ((a * 2 + b) * a - c) * a + xp.sqrt(b * b + c * c)


@workload(vectors(1))
def gelu(xp: Any, x: Any) -> Any:
    return 0.5 * x * (1 + xp.tanh(0.7978845608 * (x + 0.044715 * x**3)))


@workload(vectors(3))
def options(xp: Any, a: Any, b: Any, c: Any) -> Any:
    def normal(d: Any) -> Any:
        k = 1 / (1 + 0.2316419 * xp.abs(d))
        series = k * (
            0.31938153 + k * (-0.356563782 + k * (1.781477937 + k * (-1.821255978 + k * 1.330274429)))
        )
        tail = 0.3989422804 * xp.exp(-0.5 * d * d) * series
        return xp.where(d > 0, 1 - tail, tail)

    price, strike, years = a * 25 + 5, b * 99 + 1, c * 9 + 0.25
    spread = 0.3 * xp.sqrt(years)
    d1 = (xp.log(price / strike) + 0.065 * years) / spread
    n1, n2, present = normal(d1), normal(d1 - spread), strike * xp.exp(-0.02 * years)
    return price * n1 - present * n2, present * (1 - n2) - price * (1 - n1)


@workload(vectors(4))
def adam(xp: Any, weights: Any, gradient: Any, mean: Any, squares: Any) -> Any:
    mean = 0.9 * mean + 0.1 * gradient
    squares = 0.999 * squares + 0.001 * gradient * gradient
    return weights - 0.001 * mean / (xp.sqrt(squares) + 1e-4), mean, squares


@workload(lambda n: vectors(2)(n // 8))
def oscillators(xp: Any, x: Any, v: Any) -> Any:
    for _ in range(20):
        v = v - 0.01 * (x + 0.1 * v)
        x = x + 0.01 * v
    return x, v


@workload(lambda _: vectors(2)(1000))
def small_steps(xp: Any, x: Any, v: Any) -> Any:
    return oscillators(xp, x, v)


@workload(rows(1024))
def softmax(xp: Any, x: Any) -> Any:
    e = xp.exp(x - xp.max(x, axis=1, keepdims=True))
    return e / xp.sum(e, axis=1, keepdims=True)


@workload(rows(10))
def softmax_of_ten(xp: Any, x: Any) -> Any:
    return softmax(xp, x)


@workload(lambda n: (floats(n // 768, 768), floats(768, seed=1), floats(768, seed=2)))
def layer_norm(xp: Any, x: Any, gain: Any, bias: Any) -> Any:
    centred = x - xp.mean(x, axis=1, keepdims=True)
    return centred / xp.sqrt(xp.mean(centred * centred, axis=1, keepdims=True) + 1e-5) * gain + bias


@workload(rows(4000))
def log_sum_exp(xp: Any, x: Any) -> Any:
    top = xp.max(x, axis=1, keepdims=True)
    return xp.log(xp.sum(xp.exp(x - top), axis=1)) + top[:, 0]


@workload(rows(2048))
def standardise(xp: Any, x: Any) -> Any:
    centred = x - xp.mean(x, axis=0)
    return centred / xp.sqrt(xp.mean(centred * centred, axis=0))


@workload(rows(3))
def unit_vectors(xp: Any, x: Any) -> Any:
    return x / xp.sqrt(xp.sum(x * x, axis=1, keepdims=True) + 1e-3)


@workload(lambda n: vectors(2)(n // 4))
def errors(xp: Any, a: Any, b: Any) -> Any:
    gap = a - b
    return xp.mean(gap * gap), xp.mean(xp.abs(gap)), xp.max(gap)


@workload(square)
def symmetrise(xp: Any, x: Any) -> Any:
    return (x + x.T) / 2


@workload(square)
def transposed_rows(xp: Any, x: Any) -> Any:
    return xp.sum(x.T, axis=1)


@workload(lambda n: square(n // 4))
def transposed_total(xp: Any, x: Any) -> Any:
    return xp.sum(x.T)


@workload(square)
def flux(xp: Any, u: Any) -> Any:
    f = 0.5 * u * u
    return u[1:-1, 1:-1] - 0.1 * (f[2:, 1:-1] - f[:-2, 1:-1] + f[1:-1, 2:] - f[1:-1, :-2])


@workload(square)
def periodic(xp: Any, u: Any) -> Any:
    return u + 0.1 * (xp.roll(u, 1, 0) + xp.roll(u, -1, 0) + xp.roll(u, 1, 1) + xp.roll(u, -1, 1) - 4 * u)


@workload(lambda n: (floats(n // 1000, 1000), np.arange(n // 1000), indices(n // 1000, 1000)))
def cross_entropy(xp: Any, x: Any, samples: Any, labels: Any) -> Any:
    shifted = x - xp.max(x, axis=1, keepdims=True)
    logs = shifted - xp.log(xp.sum(xp.exp(shifted), axis=1, keepdims=True))
    return -xp.mean(logs[samples, labels])


@workload(lambda n: (floats(n // (64 * 56 * 56), 64, 56, 56),))
def channel_norm(xp: Any, x: Any) -> Any:
    centred = x - xp.mean(x, axis=(0, 2, 3), keepdims=True)
    return centred / xp.sqrt(xp.mean(centred * centred, axis=(0, 2, 3), keepdims=True) + 1e-5)


@workload(lambda n: tuple(x.astype(float) for x in vectors(4)(n // 4)))
def solver_step(xp: Any, x: Any, residual: Any, direction: Any, product: Any) -> Any:
    before = xp.sum(residual * residual)
    step = before / xp.sum(direction * product)
    residual = residual - step * product
    return x + step * direction, residual, residual + xp.sum(residual * residual) / before * direction


@workload(lambda n: (floats(int(n**0.5), 3),))
def n_body(xp: Any, p: Any) -> Any:
    gap = p[None, :, :] - p[:, None, :]
    squared = xp.sum(gap * gap, axis=2) + 0.01
    return xp.sum(gap / (squared * xp.sqrt(squared))[:, :, None], axis=1)


@workload(lambda n: (floats(n // 128, 16), floats(32, 16, seed=1)))
def k_means(xp: Any, points: Any, centres: Any) -> Any:
    return xp.argmin(xp.sum((points[:, None, :] - centres[None, :, :]) ** 2, axis=2), axis=1)


@workload(lambda n: (floats(n // 8), indices(n // 2, n // 8)))
def gather(xp: Any, x: Any, at: Any) -> Any:
    return x[at] * 2 + 1


@workload(lambda n: (floats(20000, 128), indices(n // 128, 20000)))
def embedding(xp: Any, table: Any, at: Any) -> Any:
    return table[at] * 2


@workload(lambda n: (floats(n // 8), np.random.default_rng(7).permutation(n // 8), floats(n // 8, seed=1)))
def scatter(xp: Any, x: Any, at: Any, values: Any) -> Any:
    return xp.with_values(x * 2, at, values)


@workload(lambda n: (floats(n // 64), indices(n // 4, n // 64), floats(n // 4, seed=1)))
def scatter_add(xp: Any, x: Any, at: Any, values: Any) -> Any:
    return xp.with_sums(x * 2, at, values)


@workload(lambda n: (indices(n // 2, 1000),))
def bincount(xp: Any, x: Any) -> Any:
    return xp.bincount(x, minlength=1000)


@workload(vectors(1))
def mask(xp: Any, x: Any) -> Any:
    return x[x > 0.5]


@workload(lambda n: (floats(n // 256, 256), floats(256, 256, seed=1) - 0.5, floats(256, seed=2)))
def dense_layer(xp: Any, x: Any, weights: Any, bias: Any) -> Any:
    y = x @ weights + bias
    return xp.where(y > 0, y, 0.01 * y)
