"""Runs tensors, kernels and products on HEDDLE_DEVICE.

Each argument is a tool and a part of what `info` must say of it, such as blas=scipy.
"""

import sys

import numpy as np

import heddle as hd


@hd.kernel
def smooth(i, j, u, v):
    v[i, j] = (u[i - 1, j] + u[i + 1, j] + u[i, j - 1] + u[i, j + 1]) / 4


@hd.kernel
def wave(i, x):
    return np.sin(x[i]) * np.exp(-x[i])


found = hd.info()
print(found)
for name, part in (argument.split("=") for argument in sys.argv[1:]):
    assert part in found.tools[name].detail, found.tools[name]

grid = np.random.default_rng(1).random((300, 300))
u = hd.asarray(grid)
v = hd.zeros_like(u)
smooth.for_each((range(1, 299), range(1, 299)), u, v)
expected = (grid[:-2, 1:-1] + grid[2:, 1:-1] + grid[1:-1, :-2] + grid[1:-1, 2:]) / 4
np.testing.assert_array_equal(np.asarray(v)[1:-1, 1:-1], expected)

total = float(wave.reduce(hd.sum, grid.size, hd.reshape(u, (-1,))))
np.testing.assert_allclose(total, np.sum(np.sin(grid) * np.exp(-grid)), 1e-12)
fused = float(hd.sum(hd.sin(u) * hd.exp(-u)))
np.testing.assert_allclose(fused, total, 1e-12)

np.testing.assert_array_equal(np.asarray(hd.sort(u)), np.sort(grid))
np.testing.assert_allclose(np.asarray(u @ u), grid @ grid, 1e-12)
single = grid.astype(np.float32)
np.testing.assert_allclose(np.asarray(hd.asarray(single) @ hd.asarray(single)), single @ single, 1e-4)

# An exception must cross from one of the wheel's libraries to another.
try:
    smooth.for_each((300, 300), u, v)
    u.device.wait()
except hd.Error:
    print(f"passed on {u.device}: {total.hex()} {fused.hex()}")
else:
    sys.exit("a subscript out of bounds went unnoticed")
