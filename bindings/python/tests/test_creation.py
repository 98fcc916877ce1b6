"""New tensors, from shapes, Python's values, NumPy's arrays and files."""

import array
import csv
import math
import os
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import heddle as hd
from support import DEVICE, DTYPES, FLOATS, ROOT, assert_close, assert_same, dtypes, shapes, twins

NPY = Path(os.environ.get("HEDDLE_TEST_DATA", ROOT.parent / "shared/data")) / "npy"


@given(shapes(), st.none() | dtypes)
def test_filled(shape, dtype):
    assert_same(hd.zeros(shape, dtype), np.zeros(shape, dtype))
    assert_same(hd.ones(shape, dtype), np.ones(shape, dtype))
    assert_same(hd.full(shape, 7, dtype), np.full(shape, 7, dtype))
    like = hd.empty(shape, dtype)
    assert_same(hd.full_like(like, 3), np.full(shape, 3, dtype or float))
    assert_same(hd.zeros_like(like, hd.int8), np.zeros(shape, np.int8))
    assert (hd.empty_like(like).shape, hd.ones_like(like).dtype) == (shape, like.dtype)


def test_the_value_gives_the_default_type():
    for value in (True, 3, 2.5, np.float32(0.1), np.uint8(3)):
        assert_same(hd.full(2, value), np.full(2, value))
        assert_same(hd.asarray(value), np.asarray(value))


@given(st.integers(-50, 50), st.integers(-50, 3000), st.sampled_from([1, 2, 7, -1, -3, 0.25, -0.5, 0.1]))
def test_arange(start, stop, step):
    assert_close(hd.arange(start, stop, step), np.arange(start, stop, step), units=64, scale=3000)


def test_arange_is_exact_for_large_integers():
    assert hd.arange(2**62 + 1, 2**62 + 4).tolist() == [2**62 + 1, 2**62 + 2, 2**62 + 3]
    assert_same(hd.arange(3, dtype=hd.float16), np.arange(3, dtype=np.float16))


@given(
    st.floats(-100, 100), st.floats(-100, 100), st.integers(0, 300), st.booleans(), st.sampled_from(FLOATS)
)
def test_linspace(start, stop, count, endpoint, dtype):
    found = hd.linspace(start, stop, count, endpoint=endpoint, dtype=dtype)
    assert_close(found, np.linspace(start, stop, count, endpoint, dtype=dtype), scale=100)
    if endpoint and count > 1:
        assert_same(found[-1], dtype.type(stop), signs=False)


@given(st.integers(0, 6), st.none() | st.integers(0, 6), st.integers(-7, 7), dtypes)
def test_eye(rows, columns, k, dtype):
    assert_same(hd.eye(rows, columns, k=k, dtype=dtype), np.eye(rows, columns, k, dtype))


def test_random_numbers_depend_on_the_seed_and_position_alone():
    for draw in (hd.random.uniform, lambda *a, **k: hd.random.integers(*a, high=1000, **k)):
        expected = np.asarray(draw(1000, seed=5, device="sequential"))
        assert_same(draw((10, 20), seed=5), expected[:200].reshape(10, 20))
        assert not np.array_equal(draw(1000, seed=6), expected)
        assert not np.array_equal(draw(1000), draw(1000))


@pytest.mark.parametrize("dtype", FLOATS, ids=str)
def test_distributions(dtype):
    n = 100000
    uniform = np.asarray(hd.random.uniform(n, low=2, high=4, seed=1, dtype=dtype), float)
    assert 2 <= uniform.min() < 2.01 and 3.99 < uniform.max() < 4
    assert uniform.mean() == pytest.approx(3, abs=0.01)
    normal = np.asarray(hd.random.normal(n, mean=1, std=2, seed=1, dtype=dtype), float)
    assert (normal.mean(), normal.std()) == pytest.approx((1, 2), abs=0.03)
    assert np.mean(np.abs(normal - 1) < 2) == pytest.approx(0.6827, abs=0.006)


def test_random_integers_are_even():
    values = np.asarray(hd.random.integers(60000, low=-3, high=3, seed=2, dtype=hd.int8))
    assert np.bincount(values + 3).tolist() == pytest.approx([10000] * 6, rel=0.04)


@given(twins())
def test_asarray_takes_any_strides_and_byte_order(x):
    assert_same(hd.asarray(x.array), x.array)
    assert_same(hd.asarray(x.array.astype(x.array.dtype.newbyteorder())), x.array)
    assert_same(hd.asarray(np.broadcast_to(x.array, (2, *x.array.shape))), np.stack([x.array] * 2))


def test_asarray_takes_fields_buffers_and_sequences():
    records = np.array([(1, 2.5), (3, 4.5)], [("a", "i1"), ("b", "f4")])
    assert_same(hd.asarray(records["b"]), np.array([2.5, 4.5], np.float32))
    assert_same(hd.asarray(array.array("h", [1, 2])), np.array([1, 2], np.int16))
    assert_same(hd.asarray([[1, 2.5], (True, 0)]), [[1, 2.5], [1, 0]])
    assert_same(hd.asarray([hd.ones(2), hd.zeros(2)]), [[1.0, 1], [0, 0]])
    assert_same(hd.asarray([2**64 - 1], hd.uint64), np.array([2**64 - 1], np.uint64))
    assert_same(hd.asarray(np.array([1e9, np.nan]), hd.int8), np.array([127, 0], np.int8))


def test_any_byte_but_zero_is_true():
    x = hd.asarray(np.array([0, 1, 2, 255], np.uint8).view(bool))
    assert int(hd.sum(x)) == 3
    assert_same(x == True, [False, True, True, True])  # noqa: E712


def test_asarray_copies_foreign_data_but_not_a_tensor():
    a = np.zeros(3)
    x = hd.asarray(a)
    a[0] = 1
    assert hd.asarray(x) is x.to_device(DEVICE) is hd.asarray(x, hd.float64, copy=False) is x
    hd.asarray(x, copy=True)[1] = 2
    assert_same(x, np.zeros(3))


@given(twins())
def test_moving_between_devices(x):
    away = x.tensor.to_device("sequential")
    assert away.device.name == "sequential"
    assert_same(away, x.array)
    assert_same(hd.flip(away).to_device(DEVICE), np.flip(x.array))


@pytest.mark.parametrize("dtype", DTYPES, ids=str)
def test_numpy_reads_what_heddle_saves_and_the_reverse(dtype, tmp_path):
    a = np.arange(24).reshape(2, 3, 4).astype(dtype)
    path = tmp_path / "größe.npy"
    hd.save(path, hd.asarray(a)[:, ::-1].T)
    np.testing.assert_array_equal(np.load(path), a[:, ::-1].T, strict=True)
    np.save(path, a.T.astype(dtype.newbyteorder()))
    assert_same(hd.load(path), a.T)


def test_every_sample_file_loads_or_is_refused_by_its_type():
    if not NPY.is_dir():
        pytest.skip("the sample files are absent: set HEDDLE_TEST_DATA to their folder")
    with (NPY / "expected.tsv").open() as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    assert {row["file"] for row in rows} == {path.name for path in NPY.glob("*.npy")}
    for row in rows:
        if row["dtype"] == "structured":
            with pytest.raises(hd.Error, match="structured"):
                hd.load(NPY / row["file"])
            continue
        x = hd.load(NPY / row["file"])
        assert x.dtype == np.dtype(row["dtype"]).newbyteorder("=")
        assert ("x".join(map(str, x.shape)) or "scalar") == row["shape"]
        assert int(hd.count_nonzero(x)) == int(row["nnz"])
        weights = hd.arange(1.0, x.size + 1).reshape(x.shape)
        for terms, name in ((hd.real(x), "sum_real"), (hd.real(x) * weights, "weighted_sum")):
            total = math.fsum(terms.reshape(-1).tolist()) if row[name] != "nan" else float(hd.sum(terms))
            assert total == pytest.approx(float(row[name]), rel=1e-12, nan_ok=True), row["file"]
        np.testing.assert_array_equal(x, np.load(NPY / row["file"]))


def test_a_damaged_or_missing_file_is_refused(tmp_path):
    path = tmp_path / "x.npy"
    np.save(path, np.arange(10.0))
    whole = path.read_bytes()
    for damaged in (
        b"",
        whole[:5],
        whole[:40],
        whole[:-1],
        b"\xff" + whole[1:],
        whole.replace(b"<f8", b"\xff\xfe8"),
    ):
        path.write_bytes(damaged)
        with pytest.raises(hd.Error, match=r"x\.npy"):
            hd.load(path)
    with pytest.raises(OSError, match="absent"):
        hd.load(tmp_path / "absent.npy")
    with pytest.raises(hd.FileError):
        hd.save(tmp_path / "absent" / "x.npy", hd.zeros(1))
