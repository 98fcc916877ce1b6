"""The workloads as a Numba user would write them, where that isn't the formula itself."""

import importlib
import math
from collections.abc import Callable
from typing import Any

import numpy as np

numba = importlib.import_module("numba")
prange = numba.prange
F = np.float32
LOOPS: dict[str, Callable[..., Any]] = {}


def loop(*names: str) -> Callable[[Callable[..., Any]], Any]:
    def add(function: Callable[..., Any]) -> None:
        LOOPS.update(dict.fromkeys(names, numba.njit(parallel=True)(function)))

    return add


@loop("polynomial")
def polynomial(a: Any, b: Any, c: Any) -> Any:
    return ((a * F(2) + b) * a - c) * a + np.sqrt(b * b + c * c)


@loop("gelu")
def gelu(x: Any) -> Any:
    return F(0.5) * x * (F(1) + np.tanh(F(0.7978845608) * (x + F(0.044715) * x * x * x)))


def _normal(d: Any) -> Any:
    k = F(1) / (F(1) + F(0.2316419) * abs(d))
    inner = F(1.781477937) + k * (F(-1.821255978) + k * F(1.330274429))
    tail = (
        F(0.3989422804) * math.exp(F(-0.5) * d * d) * k * (F(0.31938153) + k * (F(-0.356563782) + k * inner))
    )
    return F(1) - tail if d > 0 else tail


normal = numba.njit(inline="always")(_normal)


@loop("options")
def options(a: Any, b: Any, c: Any) -> Any:
    call, put = np.empty_like(a), np.empty_like(a)
    for i in prange(len(a)):
        price, strike, years = a[i] * F(25) + F(5), b[i] * F(99) + F(1), c[i] * F(9) + F(0.25)
        spread = F(0.3) * math.sqrt(years)
        d1 = (math.log(price / strike) + F(0.065) * years) / spread
        n1, n2, present = normal(d1), normal(d1 - spread), strike * math.exp(F(-0.02) * years)
        call[i], put[i] = price * n1 - present * n2, present * (F(1) - n2) - price * (F(1) - n1)
    return call, put


@loop("adam")
def adam(weights: Any, gradient: Any, mean: Any, squares: Any) -> Any:
    mean = F(0.9) * mean + F(0.1) * gradient
    squares = F(0.999) * squares + F(0.001) * gradient * gradient
    return weights - F(0.001) * mean / (np.sqrt(squares) + F(1e-4)), mean, squares


@loop("oscillators", "small-steps")
def oscillators(x: Any, v: Any) -> Any:
    places, speeds = np.empty_like(x), np.empty_like(v)
    for i in prange(len(x)):
        place, speed = x[i], v[i]
        for _ in range(20):
            speed -= F(0.01) * (place + F(0.1) * speed)
            place += F(0.01) * speed
        places[i], speeds[i] = place, speed
    return places, speeds


@loop("softmax", "softmax-of-ten")
def softmax(x: Any) -> Any:
    y = np.empty_like(x)
    for i in prange(len(x)):
        top, total = x[i, 0], F(0)
        for j in range(x.shape[1]):
            top = max(top, x[i, j])
        for j in range(x.shape[1]):
            y[i, j] = math.exp(x[i, j] - top)
            total += y[i, j]
        for j in range(x.shape[1]):
            y[i, j] /= total
    return y


@loop("layer-norm")
def layer_norm(x: Any, gain: Any, bias: Any) -> Any:
    y, length = np.empty_like(x), x.shape[1]
    for i in prange(len(x)):
        total, squares = F(0), F(0)
        for j in range(length):
            total += x[i, j]
        mean = total / F(length)
        for j in range(length):
            squares += (x[i, j] - mean) * (x[i, j] - mean)
        deviation = math.sqrt(squares / F(length) + F(1e-5))
        for j in range(length):
            y[i, j] = (x[i, j] - mean) / deviation * gain[j] + bias[j]
    return y


@loop("unit-vectors")
def unit_vectors(x: Any) -> Any:
    y = np.empty_like(x)
    for i in prange(len(x)):
        length = math.sqrt(x[i, 0] * x[i, 0] + x[i, 1] * x[i, 1] + x[i, 2] * x[i, 2] + F(1e-3))
        for j in range(3):
            y[i, j] = x[i, j] / length
    return y


@loop("errors")
def errors(a: Any, b: Any) -> Any:
    squares, sizes, top = 0.0, 0.0, F(-np.inf)
    for i in prange(len(a)):
        gap = a[i] - b[i]
        squares += gap * gap
        sizes += abs(gap)
        top = max(top, gap)
    return squares / len(a), sizes / len(a), top


@loop("symmetrise")
def symmetrise(x: Any) -> Any:
    return (x + x.T) / F(2)


@loop("flux")
def flux(u: Any) -> Any:
    y = np.empty((len(u) - 2, len(u) - 2), F)
    for i in prange(len(y)):
        for j in range(len(y)):
            south, north, east, west = u[i + 2, j + 1], u[i, j + 1], u[i + 1, j + 2], u[i + 1, j]
            y[i, j] = u[i + 1, j + 1] - F(0.05) * (south * south - north * north + east * east - west * west)
    return y


@loop("n-body")
def n_body(p: Any) -> Any:
    pull = np.empty_like(p)
    for i in prange(len(p)):
        ax, ay, az = F(0), F(0), F(0)
        for j in range(len(p)):
            x, y, z = p[j, 0] - p[i, 0], p[j, 1] - p[i, 1], p[j, 2] - p[i, 2]
            squared = x * x + y * y + z * z + F(0.01)
            cubed = squared * math.sqrt(squared)
            ax, ay, az = ax + x / cubed, ay + y / cubed, az + z / cubed
        pull[i, 0], pull[i, 1], pull[i, 2] = ax, ay, az
    return pull


@loop("k-means")
def k_means(points: Any, centres: Any) -> Any:
    nearest = np.empty(len(points), np.int64)
    for i in prange(len(points)):
        least = F(np.inf)
        for k in range(len(centres)):
            squared = F(0)
            for j in range(points.shape[1]):
                squared += (points[i, j] - centres[k, j]) * (points[i, j] - centres[k, j])
            if squared < least:
                least, nearest[i] = squared, k
    return nearest


@loop("gather")
def gather(x: Any, at: Any) -> Any:
    y = np.empty(len(at), F)
    for i in prange(len(at)):
        y[i] = x[at[i]] * F(2) + F(1)
    return y


@loop("embedding")
def embedding(table: Any, at: Any) -> Any:
    y = np.empty((len(at), table.shape[1]), F)
    for i in prange(len(at)):
        for j in range(table.shape[1]):
            y[i, j] = table[at[i], j] * F(2)
    return y
