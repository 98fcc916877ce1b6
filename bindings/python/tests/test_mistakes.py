"""What a new user is likeliest to get wrong, and what each is told."""

import dataclasses

import numpy as np
import pytest

import heddle as hd

MISTAKES = [
    ("hd.ones(3, device='gpu')", hd.ArgumentError, "Use auto, sequential, threads, cuda"),
    ("hd.Device(0)", hd.TypeMismatchError, 'such as "cuda:0"'),
    ("hd.devices(['cuda'])", hd.ArgumentError, "choose among"),
    ("hd.zeros(3, 4)", hd.TypeMismatchError, "zeros((2, 3))"),
    ("hd.softmax([1, 2])", hd.TypeMismatchError, "heddle.asarray"),
    ("x.exp()", AttributeError, "heddle.exp(x)"),
    ("x.numpy()", AttributeError, "numpy.asarray(x)"),
    ("x.to('cuda')", AttributeError, "to_device"),
    ("x + hd.ones(3)", hd.ArgumentError, "(4,) and (3,)"),
    ("x.to_device('sim') + x.to_device('threads')", hd.SharingError, "on sim:0 and another on threads"),
    ("bool(x > 0)", hd.ArgumentError, "any, all"),
    ("hd.max(x, hd.asarray([0]))", hd.TypeMismatchError, "heddle.maximum"),
    ("hd.min(x, x)", hd.TypeMismatchError, "heddle.minimum"),
    ("hd.concat(x, x)", hd.TypeMismatchError, "concat([x, y])"),
    ("hd.stack(x, x)", hd.TypeMismatchError, "one argument"),
    ("hd.save(x, 'x.npy')", hd.TypeMismatchError, "save(path, x)"),
    ("scale.launch(2.0, x)", hd.ArgumentError, "2 arguments after the count of indices, not 1"),
    ("scale.launch(4, 2.0, [1.0] * 4)", hd.TypeMismatchError, "heddle.asarray"),
    ("hd.capture(x.queue.wait())", hd.TypeMismatchError, "without calling it"),
    ("hd.Loan(x)", hd.TypeMismatchError, "Tensor.lend"),
]


@pytest.mark.parametrize(("code", "kind", "words"), MISTAKES)
def test_a_mistake_is_told_what_to_do(code, kind, words):
    scale = hd.Kernel("scale", "float a, float* x", "x[i] *= a;")
    with pytest.raises(kind) as caught:
        eval(code, {"hd": hd, "np": np, "x": hd.ones(4, hd.float32), "scale": scale})
    assert words in str(caught.value)


def test_a_released_loan_gives_no_address():
    with hd.ones((2, 3)).lend() as memory:
        assert (memory.address != 0, memory.strides, memory.read_only) == (True, (3, 1), False)
    with pytest.raises(hd.ArgumentError, match="released"):
        _ = memory.address


def test_random_shows_only_its_functions():
    assert [name for name in dir(hd.random) if name[0] != "_"] == ["integers", "normal", "uniform"]


@pytest.mark.parametrize("record", [hd.Backend, hd.DeviceInfo, hd.Parameter, hd.PoolStatistics])
def test_no_program_can_depend_on_the_order_or_number_of_fields(record):
    assert not issubclass(record, tuple) and all(field.kw_only for field in dataclasses.fields(record))
