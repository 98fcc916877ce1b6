"""A tensor as a Python object: conversions, printing, copies, NumPy beside it, and errors."""

import ast
import copy
import inspect
import pickle
import re
import subprocess
import tomllib
import tracemalloc
import weakref
from importlib import resources
from pathlib import Path

import numpy as np
import pytest

import heddle as hd
from support import DEVICE, ROOT, assert_same


def test_attributes():
    x = hd.zeros((2, 3), "float32")
    assert (x.shape, x.ndim, x.size, len(x), x.dtype) == ((2, 3), 2, 6, 2, np.float32)
    assert x.device is DEVICE and x.queue == DEVICE.default_queue
    assert x.__array_namespace__() is hd
    assert (hd.finfo(x).bits, hd.iinfo(hd.int8).min, hd.isdtype(x.dtype, "real floating")) == (32, -128, True)
    alive = weakref.ref(x)
    del x
    assert alive() is None


def test_conversions_to_python():
    assert (float(hd.asarray(2.5)), int(hd.asarray(-2.5)), complex(hd.asarray(2))) == (2.5, -2, 2 + 0j)
    assert hd.asarray(True).item() is True and not hd.zeros(())
    assert int(hd.asarray(2**64 - 1)) == 2**64 - 1
    assert "abc"[hd.asarray(1)] == "b"
    assert f"{hd.asarray(0.125):.2f} {hd.arange(2)}" == "0.12 [0 1]"
    assert [row.tolist() for row in hd.eye(2)] == [[1, 0], [0, 1]]
    assert 2 in hd.arange(3) and 5 not in hd.arange(3)


def test_repr():
    assert repr(hd.asarray([[1.5, 2], [3, 4]], hd.float32)) == (
        f"Tensor([[1.5, 2. ],\n        [3. , 4. ]], dtype=float32, device='{DEVICE}')"
    )
    assert repr(hd.zeros((0, 3), bool)) == f"Tensor([], shape=(0, 3), dtype=bool, device='{DEVICE}')"
    a = np.arange(9 * 7 * 50).reshape(9, 7, 50, 1) / 7
    assert str(hd.asarray(a)) == str(a)


def test_repr_fetches_only_what_it_shows():
    huge = hd.broadcast_to(hd.arange(10**6), (10**6, 10**6))
    assert repr(huge).endswith(f"999998, 999999]], shape=(1000000, 1000000), dtype=int64, device='{DEVICE}')")


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))])
def test_copies_are_independent(duplicate):
    x = hd.arange(6, dtype=hd.int16).reshape(2, 3).T
    twin = duplicate(x)
    x += 1
    assert twin.device is DEVICE
    assert_same(twin, np.arange(6, dtype=np.int16).reshape(2, 3).T)


def test_numpy_gets_a_copy():
    x = hd.arange(3)
    np.array(x)[0] = 9
    np.testing.assert_array_equal(np.asarray(x, np.float32), np.arange(3, dtype=np.float32), strict=True)


def test_numpy_arrays_and_scalars_in_operators():
    a = np.array([1, 2], np.float32)
    x = hd.asarray(a)
    for other in (np.array([[3.0], [4.0]]), np.float64(0.1), np.int8(3), np.array(2), [5, 6], np.True_):
        assert_same(x * other, a * other)
        assert_same(other - x, other - a)
        assert_same(other < x, other < a)
    assert_same(np.eye(2) @ x, np.eye(2) @ a)


def test_a_large_array_beside_a_tensor_makes_no_object_for_each_element():
    a, x = np.ones(200000), hd.ones(200000)
    tracemalloc.start()
    result = a + x
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100000
    assert_same(result, 2 * a)


def test_numpy_functions_take_tensors():
    x = hd.asarray([1.0, 4.0])
    assert_same(np.sqrt(x), [1.0, 2.0])
    assert (np.sum(x), np.fmax(x, 2).tolist(), np.reshape(x, (2, 1)).shape) == (5, [2, 4], (2, 1))
    a = same = np.ones(2)
    a += x
    assert a is same and a.tolist() == [2, 5]


def test_other_types_get_their_turn():
    class Other:
        def __radd__(self, left):
            return "mine"

    assert hd.ones(2) + Other() == "mine"
    assert (hd.ones(2) == "text") is False


REFUSALS = {
    "hd.ones(2) + hd.ones(3)": (ValueError, "shape_mismatch"),
    "hd.ones((2, 3)) @ hd.ones((2, 3))": (ValueError, "shape_mismatch"),
    "hd.ones(6).reshape(4, -1)": (ValueError, None),
    "hd.ones(2).__iadd__(hd.ones((2, 2)))": (ValueError, None),
    "hd.ones(2).__setitem__(..., hd.ones(3))": (ValueError, None),
    "hd.ones(2).__setitem__(0, 'a')": (TypeError, "type_mismatch"),
    "hd.ones(2).__delitem__(0)": (TypeError, None),
    "hd.ones(2)[::0]": (ValueError, None),
    "hd.ones(2)[0.5:]": (TypeError, None),
    "hd.ones(2) & 1": (TypeError, "type_mismatch"),
    "hd.ones(2).mT": (ValueError, None),
    "bool(hd.ones(2))": (ValueError, None),
    "len(hd.ones(()))": (TypeError, None),
    "range(hd.ones(()))": (TypeError, None),
    "hd.Tensor([1])": (TypeError, None),
    "hd.sum(hd.ones(2), axis=1)": (IndexError, "out_of_bounds"),
    "hd.sum(hd.ones((2, 2)), axis=(0, 0))": (ValueError, None),
    "hd.sum(hd.ones(2), axis=0.0)": (TypeError, None),
    "hd.sum([None])": (TypeError, None),
    "hd.sqrt(None)": (TypeError, None),
    "hd.add(1, None)": (TypeError, None),
    "hd.sort(hd.ones(2), axis=0.5)": (TypeError, None),
    "hd.moveaxis(hd.ones(2), 0, 1)": (IndexError, None),
    "hd.cumulative_sum(hd.ones((2, 2)))": (ValueError, None),
    "hd.concat([])": (ValueError, None),
    "hd.stack([hd.ones(2), None])": (TypeError, None),
    "hd.zeros(-1)": (ValueError, "invalid_argument"),
    "hd.zeros(None)": (TypeError, None),
    "hd.zeros((2**32, 2**32))": (Exception, None),
    "hd.zeros(2**70)": (OverflowError, "overflow"),
    "hd.empty(2**50)": (MemoryError, "out_of_memory"),
    "hd.zeros(2, object)": (TypeError, None),
    "hd.zeros(2, 'nonsense')": (TypeError, None),
    "hd.zeros(2, device='nonsense')": (Exception, None),
    "hd.zeros(2, device='cuda:999')": (RuntimeError, "device_unavailable"),
    "hd.zeros(2, device=0)": (TypeError, None),
    "hd.full(2, 300, hd.uint8)": (OverflowError, "overflow"),
    "hd.full(2, 'a')": (TypeError, None),
    "hd.arange(0, 5, 0)": (ValueError, None),
    "hd.linspace(0, 1, -1)": (ValueError, None),
    "hd.asarray([[1], [2, 3]])": (ValueError, None),
    "hd.asarray([None])": (TypeError, None),
    "hd.asarray(None)": (TypeError, None),
    "hd.asarray([300], hd.int8)": (OverflowError, None),
    "hd.asarray([1], copy=False)": (ValueError, None),
    "hd.asarray(np.ma.masked_array([1], [True]))": (TypeError, None),
    "hd.asarray(hd.ones(2), hd.int8, copy=False)": (ValueError, None),
    "hd.random.uniform(2, seed=-1)": (OverflowError, None),
    "hd.random.integers(2, low=3, high=3)": (ValueError, None),
    "hd.load('a\\0b')": (ValueError, None),
}


@pytest.mark.parametrize("text", REFUSALS)
def test_bad_input_raises_a_heddle_error_that_is_also_the_usual_one(text):
    usual, code = REFUSALS[text]
    with pytest.raises(hd.Error) as refusal:
        eval(text)
    assert isinstance(refusal.value, usual)
    assert code in {None, refusal.value.code}
    twin = pickle.loads(pickle.dumps(refusal.value))
    assert (type(twin), twin.code, str(twin)) == (type(refusal.value), refusal.value.code, str(refusal.value))
    assert int(hd.sum(hd.arange(101))) == 5050


def test_every_public_name_is_documented():
    manual = (ROOT / "docs/python.md").read_text()
    for name in hd.__all__:
        thing = getattr(hd, name)
        assert name in manual
        if callable(thing):
            assert thing.__doc__ and pickle.loads(pickle.dumps(thing)) is thing
        if inspect.isclass(thing):
            members = [each for key, each in vars(thing).items() if not key.startswith("_")]
            assert all(each.__doc__ for each in members if callable(each) or isinstance(each, property))


def test_the_stub_matches_the_extension():
    stub = ast.parse((resources.files(hd) / "_core.pyi").read_text())
    declared = {each.name for each in stub.body if isinstance(each, ast.FunctionDef | ast.ClassDef)}
    assert declared == {name for name, each in vars(hd._core).items() if callable(each)}
    assert (resources.files(hd) / "py.typed").is_file()


def test_the_package_and_the_library_have_one_version():
    assert tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"] == hd.__version__


def test_no_library_in_the_package_searches_the_working_directory():
    libraries = list(Path(hd._core.__file__).parent.rglob("*.so*"))
    listing = subprocess.check_output(["readelf", "--dynamic", *libraries], text=True)
    folders = [each for paths in re.findall(r"PATH\).*\[(.*)\]", listing) for each in paths.split(":")]
    assert "$ORIGIN/lib" in folders
    assert all(each.startswith(("/", "$ORIGIN")) for each in folders)
