"""A client of Heddle 0.2: kernels in Python, and NumPy's functions, on the default device."""

import numpy as np

import heddle as hd


@hd.kernel
def number(i, j, u):
    u[i, j] = 10 * i + j


@hd.kernel
def square(i, j, u):
    return u[i, j] ** 2


@hd.kernel
def tally(i, counts):
    counts[hd.Philox(1, i).bits() % 4] += 1


u = hd.zeros((2, 3))
number.for_each((2, range(1, 3)), u)
np.testing.assert_equal(u.tolist(), [[0, 1, 2], [0, 11, 12]])
np.testing.assert_equal(float(square.reduce(hd.sum, u.shape, u)), 270)

counts = hd.zeros(4, hd.int64)
tally.scatter_sum(100, counts)
np.testing.assert_equal(counts.tolist(), np.bincount([hd.Philox(1, i).bits() % 4 for i in range(100)]))

np.testing.assert_equal(np.einsum("ij->j", u * 1j).tolist(), [0, 12j, 14j])
