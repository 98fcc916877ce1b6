"""A graph does what its body means, or the capture raises."""

import dataclasses
import functools
import types

import numpy as np
import pytest

import heddle as hd
from support import DEVICE

field = None


def rebind_global():
    global field
    field = field + 1


def refused(body, words="rebinds"):
    with pytest.raises(hd.DeviceError, match=words) as caught:
        hd.repeat_while(hd.asarray(True), 3, body)
    assert caught.value.code == "capturing"


@dataclasses.dataclass(slots=True)
class Model:
    now: hd.Tensor
    before: hd.Tensor
    time: float = 0.0

    def leap(self):
        self.before[...] = self.now + 1
        self.now, self.before = self.before, self.now

    def force(self):
        self.time += 0.1
        self.now += self.time


def test_a_body_cant_rebind_what_it_reads():
    global field
    field = hd.zeros(3)
    refused(rebind_global, r"`field\[...\] = value`")
    field = hd.zeros(3)
    refused(lambda: rebind_global())

    u = hd.zeros(3)

    def rebind_local():
        nonlocal u
        u = u * 2

    refused(rebind_local)
    refused(Model(hd.zeros(3), hd.zeros(3)).leap)
    state = {"u": hd.zeros(3)}
    refused(lambda: state.update(u=state["u"] + 1))
    pair = [hd.zeros(3), hd.zeros(3)]
    refused(lambda: (pair[1].__iadd__(pair[0]), pair.reverse()))
    space = types.SimpleNamespace(u=hd.zeros(3))
    refused(functools.partial(lambda s: setattr(s, "u", s.u + 1), space))


def test_a_body_cant_rebind_its_condition():
    x, go = hd.ones(()), hd.asarray(True)

    def halve():
        nonlocal go
        x[...] = x / 2
        go = x > 0.01

    with pytest.raises(hd.DeviceError, match="`go`"):
        hd.repeat_while(go, 1000, halve)


def test_a_body_cant_advance_a_number_that_its_work_uses():
    refused(Model(hd.zeros(3), hd.zeros(3)).force, "`time`")


def test_a_body_may_rebind_results_and_count_its_calls():
    model, calls, twice = Model(hd.zeros(3), hd.zeros(3)), 0, hd.zeros(3)

    def body():
        nonlocal calls, twice
        calls += 1
        model.leap()
        model.leap()
        twice = model.now * 2

    assert hd.repeat_while(hd.asarray(True), 5, body) == 5
    assert (calls, model.now.tolist(), twice.tolist()) == (1, [10] * 3, [20] * 3)


@pytest.mark.parametrize("other", ["sequential", hd.Queue(DEVICE)])
def test_a_body_cant_work_on_another_queue(other):
    u = hd.zeros(3, device=other)
    with pytest.raises(hd.DeviceError, match="another queue"):
        hd.capture(lambda: u.__iadd__(1), device=hd.Queue(DEVICE))
    assert u.tolist() == [0] * 3


def test_a_tensor_that_no_launch_has_computed_has_no_values():
    made = []
    graph = hd.capture(lambda: made.append(hd.ones(4)))
    with pytest.raises(hd.DeviceError, match="Launch the graph first"):
        made[0].tolist()
    graph.launch()
    assert made[0].tolist() == [1] * 4

    with pytest.raises(ZeroDivisionError):
        hd.capture(lambda: (made.append(hd.ones(4)), 1 / 0))
    assert hd.repeat_while(hd.asarray(False), 5, lambda: made.append(hd.ones(4))) == 0
    for each in made[1:]:
        with pytest.raises(hd.DeviceError, match="has no values"):
            np.asarray(each)


@pytest.mark.parametrize(
    ("draw", "variance"),
    [
        (hd.random.normal, 1),
        (hd.random.uniform, 1 / 12),
        (functools.partial(hd.random.integers, high=2), 1 / 4),
    ],
)
def test_unseeded_numbers_are_new_in_each_round(draw, variance):
    walk = hd.zeros(4000)
    hd.repeat_while(hd.asarray(True), 30, lambda: walk.__iadd__(draw(4000)))
    assert float(hd.var(walk)) == pytest.approx(30 * variance, rel=0.25)
