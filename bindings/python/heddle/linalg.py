"""NumPy's `linalg`. Norms and products run on the device, and the rest in NumPy, on downloaded copies."""

from heddle._everyday import borrowed as _borrowed
from heddle._everyday.norms import matrix_norm, norm, vector_norm
from heddle._everyday.products import cross, matmul, matrix_power, multi_dot, tensordot, vecdot
from heddle._everyday.shapes import matrix_transpose

__all__ = [
    "cross", "matmul", "matrix_norm", "matrix_power", "matrix_transpose", "multi_dot", "norm", "tensordot",
    "vecdot", "vector_norm",
]  # fmt: skip

for _function in (matrix_norm, matrix_power, multi_dot, norm, vector_norm):
    _function.__module__ = __name__

__getattr__ = _borrowed.names_from(__name__)
