"""bfloat16, against float32s that are rounded here."""

import copy
import pickle

import numpy as np
import pytest

import heddle as hd
from support import assert_same

EVERY_VALUE = (np.arange(2**16, dtype=np.uint32) << 16).view(np.float32)


def rounded(values):
    """To eight bits, with ties to even."""
    wide = np.asarray(values, np.float64)
    unit = 2.0 ** np.maximum(np.frexp(wide)[1] - 8, -133)
    return (np.rint(wide / unit) * unit).astype(np.float32)


def assert_holds(x, values):
    assert x.dtype is hd.bfloat16
    assert_same(hd.asarray(np.asarray(x)), np.asarray(values, np.float32))


def test_conversions_round_once():
    assert_holds(hd.asarray(EVERY_VALUE, dtype="bfloat16"), EVERY_VALUE)
    awkward = [1 + 2**-8, 1 + 2**-8 + 2**-40, 1 + 3 * 2**-8, 3.4e38, 1e-40, -0.0]
    assert_holds(hd.asarray(awkward, dtype=hd.bfloat16), rounded(awkward))
    assert_holds(hd.full(1, awkward[1], hd.bfloat16), [1 + 2**-7])


def test_each_step_rounds():
    x, others = hd.asarray(EVERY_VALUE, dtype=hd.bfloat16), EVERY_VALUE[::-1]
    assert_holds(x * 1.3 + x[::-1], rounded(rounded(EVERY_VALUE * rounded(1.3)) + others))
    assert_holds(hd.sqrt(x), rounded(np.sqrt(EVERY_VALUE)))
    assert_holds(hd.nextafter(x[:0x7F80], hd.inf), EVERY_VALUE[1:0x7F81])


def test_algorithms_add_in_float32():
    ones = hd.ones(1000, hd.bfloat16)
    assert_holds(hd.sum(ones), 1000)
    assert_holds(ones @ ones, 1000)
    assert_holds(hd.ones((9, 1000), hd.bfloat16) @ hd.ones((1000, 9), hd.bfloat16), np.full((9, 9), 1000))
    assert_holds(hd.cumulative_sum(ones), rounded(np.arange(1, 1001)))
    x = hd.asarray(EVERY_VALUE, dtype=hd.bfloat16)
    assert_same(hd.argsort(x), np.argsort(EVERY_VALUE, stable=True))
    assert float(hd.max(hd.random.uniform(10000, seed=1, dtype=hd.bfloat16))) == 1 - 2**-8


def test_promotion():
    promoted = {
        hd.bool: hd.bfloat16, hd.uint8: hd.bfloat16, hd.int16: hd.float32, hd.int32: hd.float64,
        hd.float16: hd.float32, hd.float64: hd.float64, hd.complex64: hd.complex64,
    }  # fmt: skip
    for other, expected in promoted.items():
        assert hd.result_type(other, hd.bfloat16) == expected
        assert (hd.ones(1, hd.bfloat16) + hd.ones(1, other)).dtype == expected
    assert (hd.result_type(hd.bfloat16, 1.5), hd.result_type(hd.bfloat16, 1j)) == (hd.bfloat16, hd.complex64)


def test_the_type_itself():
    assert hd.bfloat16 not in [hd.float16, hd.float32] and hd.float32 != hd.bfloat16
    assert copy.deepcopy(hd.bfloat16) is pickle.loads(pickle.dumps(hd.bfloat16)) is hd.bfloat16
    assert hd.isdtype(hd.bfloat16, "real floating") and hd.isdtype(hd.bfloat16, (hd.int8, hd.bfloat16))
    assert not hd.isdtype(hd.bfloat16, (hd.float32, "integral")) and not hd.isdtype(hd.float32, hd.bfloat16)
    limits = hd.finfo(hd.bfloat16)
    assert (limits.bits, limits.max, 1 + limits.eps) == (16, EVERY_VALUE[0x7F7F], EVERY_VALUE[0x3F81])


def test_in_and_out(tmp_path):
    x = hd.asarray([1.5, -2], dtype=hd.bfloat16)
    assert repr(x).startswith("Tensor([ 1.5, -2. ], dtype=bfloat16")
    assert (x[0].item(), x.tolist()) == (1.5, [1.5, -2])
    assert_holds(pickle.loads(pickle.dumps(x)), [1.5, -2])
    assert_holds(hd.from_dlpack(x.__dlpack__(dl_device=(1, 0))), [1.5, -2])
    with pytest.raises(hd.TypeMismatchError, match="no bfloat16"):
        hd.save(tmp_path / "x.npy", x)
    assert not list(tmp_path.iterdir())
