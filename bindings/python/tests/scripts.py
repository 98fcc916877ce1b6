"""Runs a line of a NumPy script on arrays and on tensors, and compares what it gives and what it writes."""

import numpy as np

import heddle as hd

_RANDOM = np.random.default_rng(23)
DATA = {
    "v": _RANDOM.normal(size=7),
    "w": _RANDOM.uniform(0.5, 2, size=7),
    "a": _RANDOM.normal(size=(3, 4)),
    "b": _RANDOM.normal(size=(4, 5)),
    "s": _RANDOM.normal(size=(4, 4)),
    "t": _RANDOM.normal(size=(2, 3, 4)),
    "f": _RANDOM.normal(size=(3, 4)).astype(np.float32),
    "i": np.array([3, 0, 5, 3, 1, 3, 6]),
    "k": _RANDOM.integers(-9, 10, (3, 4), np.int32),
    "m": _RANDOM.random((3, 4)) < 0.6,
    "n": np.array([[1.5, np.nan, -2, 4], [np.nan] * 4, [0, 7, np.nan, 3]]),
    "z": _RANDOM.normal(size=(3, 4)) + 1j * _RANDOM.normal(size=(3, 4)),
}


def _run(line, library, convert, data):
    *statements, last = line.split("; ")
    given = {name: convert(data[name].copy()) for name in data.keys() & compile(line, "", "exec").co_names}
    names = given | {"np": library, "numpy": np}
    exec("\n".join(statements), names)
    return eval(last, names), given


def _compare(found, expected, *, as_tensors):
    if isinstance(expected, tuple | list):
        assert isinstance(found, tuple | list)
        for each, wanted in zip(found, expected, strict=True):
            _compare(each, wanted, as_tensors=as_tensors)
    elif isinstance(expected, np.ndarray | np.generic) and expected.dtype.kind in "biufc":
        assert isinstance(found, hd.Tensor) or not (as_tensors and expected.ndim)
        found = np.asarray(found)
        assert (found.dtype, found.shape) == (expected.dtype, expected.shape)
        tolerance = 30 * np.finfo(expected.dtype).eps if expected.dtype.kind in "fc" else 0
        np.testing.assert_allclose(found, expected, tolerance, tolerance)
    else:
        assert type(found) is type(expected) and np.all(found == expected)


def assert_as_numpy(line, data=DATA):
    """With `np` as Heddle, and as NumPy given tensors. A line is statements, then an expression."""
    expected, arrays = _run(line, np, np.asarray, data)
    for library in (hd, np):
        found, tensors = _run(line, library, hd.asarray, data)
        _compare(found, expected, as_tensors=library is hd or bool(tensors))
        _compare(list(tensors.values()), list(arrays.values()), as_tensors=True)


def lines(*texts):
    return [line for text in texts for line in text.strip().splitlines()]
