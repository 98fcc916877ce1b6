"""What a kernel's function can't do is refused with its line, and its source is found wherever it lives."""

import linecache
import pickle
import runpy
import sys
import textwrap
import zipfile

import numpy as np
import pytest

import heddle as hd
from support import DEVICE, runs_text

pytestmark = runs_text

HEAD = "import math, random, numpy as np, heddle as hd\n@hd.kernel\ndef mistake(i, x, k):\n"


def launch(path, body, how="for_each"):
    text = HEAD + textwrap.indent(body, "    ")
    path.write_text(text.replace("i, x, k", "i, team, x, k") if "team" in how else text)
    kernel, x = runpy.run_path(str(path))["mistake"], hd.zeros(100, hd.float32)
    leading = [hd.sum] * (how == "reduce")
    getattr(kernel, how)(*leading, 100, x, hd.arange(100, dtype=hd.int32))
    x.queue.wait()


def place_of(path, body):
    """Of the line that is marked with `#`."""
    return f"{path.name}:{(HEAD + body).partition('#')[0].count(chr(10)) + 1}"


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("print(i) #", "call its function from Python"),
        ("x[i] = random.random() #", "Philox"),
        ("x[i] = np.random.rand() #", "Philox"),
        ("x[i] = (1 +\n  np.median(x)) #", "can't call `median`"),
        ("x[i / 2] = 1 #", "Divide with //"),
        ("x[i, 0] = 1 #", "too many"),
        ("x[i] = x + 1 #", "used as a whole"),
        ("x[i] = k[i] + 2**40 #", "doesn't fit int32"),
        ("x[i] = x[i] & 1 #", "no `bitwise_and` for np.float32"),
        ("x[i] = missing #", "`missing` is not defined"),
        ("x[i] = y #\ny = 1", "read before"),
        ("y = x[i]\nfor _ in range(i): #\n  y += np.float64(1)\nx[i] = y", "np.float32 on one path"),
        ("y = [0, 0]\ny[0] = 1 #", "np.zeros"),
        ("y = np.zeros(i) #", "known at the launch"),
        ("y = np.zeros(2)\nz = y if i else y + 1\ny[0] = 1\nx[i] = z[0] #", r"\.copy\(\)"),
        ("y = x[:2] if i else np.zeros(2, np.float32)\ny[0] = 1 #", r"\.copy\(\)"),
        ("def f(n):\n  return n and f(n - 1) #\nx[i] = f(i)", "can't call themselves"),
        ("try: #\n  pass\nfinally:\n  pass", "`if`"),
        ("x[i] = {1: 2}[i] #", "dataclass"),
        ("x[i] = 1j #", "complex doesn't convert to float32"),
        ("x[i] = x[i] * 1j < 2 #", "no `less` for complex"),
        ("x[i] = math.sqrt(x[i] * 1j) #", "use cmath"),
        ("x[i] = np.array([1j, i]).max().real #", "no order"),
        ("x.real[i] = 1 #", r"x\[i\].real"),
    ],
)
def test_what_cant_be_translated(tmp_path, body, words):
    with pytest.raises(hd.CompileError, match=words) as caught:
        launch(tmp_path / "a.py", body)
    assert str(caught.value).startswith(f"{tmp_path}/{place_of(tmp_path / 'a.py', body)}:")


def test_a_launch_that_lacks_its_count_says_so():
    @hd.kernel
    def clear(i, x):
        x[i] = 0

    with pytest.raises(TypeError, match="count, shape or ranges"):
        clear.for_each(hd.ones(3))


@pytest.mark.parametrize(
    ("how", "body", "words"),
    [
        ("for_each", "return x[i]", "launch with `reduce`"),
        ("reduce", "if i:\n  return x[i]", "on every path"),
        ("for_each_team", "s = 0\nfor j in team.range(3):\n  s += j\nx[i] = s", "team.reduce"),
        ("for_each_team", "for j in team.range(3):\n  break", "no order"),
        (
            "for_each_team",
            "r = hd.Philox(1)\nfor j in team.range(3):\n  r.bits()",
            "share a generator",
        ),
        ("scatter_sum", "k[i] = 1", r"only \+="),
    ],
)
def test_what_a_kind_of_launch_cant_do(tmp_path, how, body, words):
    with pytest.raises(hd.CompileError, match=words):
        launch(tmp_path / "a.py", body, how)


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("x[i] = (1 +\n  x[i - 1] * 0 if i == 0 else 0) #", '"x"'),
        ("def over(a, b):\n  return a // b #\nx[i] = over(7, k[i])", "divided by zero"),
        ("x[i] = int(1 / x[i]) #", "fit its integer type"),
        ("k[i] = np.int64(i) << 31 #", "fit its integer type"),
        ("if i < 99:\n  y = 1\nx[i] = y #", "`y` must be assigned"),
        ("y = np.zeros(99)\ny[i] = 1 #", "within its array"),
        ("if k[i] == 5:\n  raise ValueError('\"; oops') #", "oops"),
    ],
)
def test_a_failure_names_the_users_line(tmp_path, body, words):
    path = tmp_path / 'déjà "vu" \\ 100%.py'
    with pytest.raises(hd.Error, match=words) as caught:
        launch(path, body)
    assert place_of(path, body) in str(caught.value)


@pytest.mark.skipif(DEVICE.policy != "sim", reason="only sim finds races")
def test_a_race_names_the_users_line(tmp_path):
    body = "y = 1\nx[k[i] // 2] += y #"
    with pytest.raises(hd.DeviceError, match="race") as caught:
        launch(tmp_path / "a.py", body)
    assert place_of(tmp_path / "a.py", body) in str(caught.value)


@hd.kernel
def fill(i, x):
    x[i] = i


def test_wrong_arguments():
    with pytest.raises(hd.ArgumentError, match="It gets 2 indices"):
        fill.for_each((2, 2), hd.zeros(2))
    with pytest.raises(hd.CompileError, match=r"heddle\.asarray"):
        fill.for_each(2, np.zeros(2))
    with pytest.raises(hd.CompileError, match=r"heddle\.asarray"):
        fill.for_each(2, np.zeros(200))
    assert pickle.loads(pickle.dumps(fill)) is fill


SOURCE = (
    "import math\none, two = lambda i, x: 1, lambda i, x: 2\ndef three(i, x):\n    return math.floor(3.5)\n"
)


def total(function):
    return int(hd.kernel(function).reduce(hd.sum, 1, hd.zeros(1)))


def test_a_notebooks_cell(monkeypatch):
    names = {}
    for number, cell in enumerate(SOURCE.split("\n", 1)):
        file = f"<cell {number}>"
        monkeypatch.setitem(linecache.cache, file, (len(cell), None, cell.splitlines(keepends=True), file))
        exec(compile(cell, file, "exec"), names)
    assert [total(names[each]) for each in ("one", "two", "three")] == [1, 2, 3]


def test_a_module_in_an_archive(tmp_path, monkeypatch):
    with zipfile.ZipFile(tmp_path / "package.zip", "w") as archive:
        archive.writestr("packed.py", SOURCE)
    monkeypatch.syspath_prepend(tmp_path / "package.zip")
    monkeypatch.delitem(sys.modules, "packed", raising=False)
    assert total(__import__("packed").three) == 3


def test_source_that_is_gone_or_edited(tmp_path):
    with pytest.raises(hd.CompileError, match="no source"):
        total(eval("lambda i, x: 1"))
    path = tmp_path / "edited.py"
    path.write_text(SOURCE)
    function = runpy.run_path(str(path))["three"]
    path.write_text(SOURCE.replace("3.5", "4.5"))
    with pytest.raises(hd.CompileError, match="has changed"):
        total(function)
