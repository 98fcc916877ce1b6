"""Times CuPy's conjugate gradients on the system of `heddle solve poisson:SIDE`.

Prints the relative residual, and then the seconds of each round.
"""

import argparse
import importlib
import sys
import time
from typing import Any

SKIPPED = 77


def laplacian(side: int, sparse: Any) -> Any:
    line = sparse.diags([-1.0, 2.0, -1.0], [-1, 0, 1], shape=(side, side))
    return sparse.kronsum(sparse.kronsum(line, line), line, format="csr")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("side", "iterations", "rounds"):
        parser.add_argument(name, type=int)
    arguments = parser.parse_args()
    try:
        cupy, on_host, sparse, linalg = map(
            importlib.import_module,
            ("cupy", "scipy.sparse", "cupyx.scipy.sparse", "cupyx.scipy.sparse.linalg"),
        )
    except ImportError:
        return SKIPPED

    a = sparse.csr_matrix(laplacian(arguments.side, on_host))
    b = a @ cupy.ones(a.shape[0])
    inverse_diagonal = 1 / a.diagonal()
    jacobi = linalg.LinearOperator(a.shape, matvec=lambda r: inverse_diagonal * r, dtype=a.dtype)

    def solve() -> Any:
        x, _ = linalg.cg(a, b, rtol=0, atol=0, maxiter=arguments.iterations, M=jacobi)
        cupy.cuda.Device().synchronize()
        return x

    print(float(cupy.linalg.norm(b - a @ solve()) / cupy.linalg.norm(b)))
    for _ in range(arguments.rounds):
        start = time.perf_counter()
        solve()
        print(time.perf_counter() - start)
    return 0


if __name__ == "__main__":
    sys.exit(main())
