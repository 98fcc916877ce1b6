"""The files that each release wrote, which tests/stored keeps, open with their values.

At a release, `python test_stored.py FOLDER` writes that release's files.
"""

import pickle
import sys
from pathlib import Path

import numpy as np
import pytest

import heddle as hd
from support import DTYPES, ROOT, assert_same, edge_values, runs_text

ARRAYS = {
    **{str(dtype): edge_values(np.dtype(dtype)) for dtype in DTYPES},
    "no-dimensions": np.array(2.5),
    "empty": np.zeros((3, 0), np.int16),
    "transposed": np.arange(24, dtype=np.float32).reshape(2, 3, 4).transpose(2, 0, 1),
}
LOOP = ("scale", "float a, float* y", "y[i] = twice(a) * y[i] + n;")
PREAMBLE = "HEDDLE_FUNCTION float twice(float a) { return 2 * a; }"
CUDA = ("clear", 'extern "C" __global__ void clear(int* x) { x[threadIdx.x] = 0; }')
NAMED = ["Tensor", "Queue", "BoundsError", "sin", "sum", "reshape", "arange", "matmul", "sort", "load"]

each_release = pytest.mark.parametrize(
    "release", list((ROOT / "tests/stored").glob("*/")), ids=lambda x: x.name
)


def write(folder):
    tensors = {name: hd.asarray(array, device="threads") for name, array in ARRAYS.items()}
    tensors["transposed"] = hd.permute_dims(hd.reshape(hd.arange(24, dtype=hd.float32), (2, 3, 4)), (2, 0, 1))
    for name, tensor in tensors.items():
        hd.save(folder / f"{name}.npy", tensor)
    objects = {
        "tensors": tensors,
        "device": hd.Device("sim"),
        "type": hd.float16,
        "loop": hd.Kernel(*LOOP, PREAMBLE),
        "cuda": hd.CudaKernel(*CUDA),
        "error": hd.BoundsError("too far"),
        "named": [getattr(hd, name) for name in NAMED],
    }
    (folder / "objects.pickle").write_bytes(pickle.dumps(objects))


def unpickled(release):
    return pickle.loads((release / "objects.pickle").read_bytes())


@each_release
@pytest.mark.parametrize("name", ARRAYS)
def test_a_tensor_opens_from_a_pickle_and_from_npy(release, name):
    tensor = unpickled(release)["tensors"][name]
    assert tensor.device is hd.Device("threads")
    assert_same(tensor, ARRAYS[name])
    assert_same(hd.load(release / f"{name}.npy"), ARRAYS[name])


@each_release
def test_the_other_objects_open(release):
    objects = unpickled(release)
    assert objects["device"] is hd.Device("sim")
    assert hd.zeros(1, dtype=objects["type"]).dtype == hd.float16
    assert repr(objects["cuda"]) == repr(hd.CudaKernel(*CUDA))
    assert (type(objects["error"]), str(objects["error"])) == (hd.BoundsError, "too far")
    assert objects["named"] == [getattr(hd, name) for name in NAMED]


@each_release
@runs_text
def test_a_pickled_kernel_runs(release):
    y = hd.arange(3, dtype=hd.float32)
    unpickled(release)["loop"].launch(3, 2.0, y)
    assert y.tolist() == [3, 7, 11]


if __name__ == "__main__":
    write(Path(sys.argv[1]))
