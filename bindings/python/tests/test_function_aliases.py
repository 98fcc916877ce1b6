"""Where two of a kernel's names may be one small array, it gives Python's result or is refused."""

import os
import random
import runpy
import textwrap

import numpy as np
import pytest

import heddle as hd
from support import assert_same, runs_text

pytestmark = runs_text

PROGRAM = """import numpy as np

def either(condition, u, v):
    if condition:
        return u
    return v

def bump(u):
    u[0] += 1
    return 1

def f(i, out):
    a, b, c = np.zeros(2), np.ones(2), np.full(2, 5.0)
    k, total = 0, 0.0
{}
    out[i] = total + a[0] + 3 * a[1] + 7 * b[0] + 11 * b[1]
"""


def is_accepted(path, body):
    path.write_text(PROGRAM.format(textwrap.indent(body, "    ")))
    function, expected, found = runpy.run_path(str(path))["f"], np.zeros(12), hd.zeros(12)
    try:
        hd.kernel(function).for_each(12, found)
    except hd.Error as refusal:
        if "may share its elements" not in str(refusal):
            raise
        return False
    for i in range(12):
        function(i, expected)
    assert_same(found, expected)
    return True


def random_body(pick, depth=2):
    def statement():
        u, v, w = (pick.choice("abc") for _ in range(3))
        condition = f"(i + k) % {pick.randrange(2, 5)} == 0"
        plain = [
            f"{u} = {v}",
            f"{u}, {v} = {v}, {u}",
            f"{u} = {v}.copy()",
            f"{u} = {v} + 1",
            f"{u} = {v} if {condition} else {w}",
            f"{u} = either({condition}, {v}, {w})",
            f"{u} = ({v}, {w})[i % 2]",
            f"{u}[{pick.randrange(2)}] += {pick.randrange(1, 9)}",
            f"{u} += {v}",
            f"total += {u}[0]",
            f"total += np.sum({u} * bump({v}))",
        ]
        if depth == 0 or pick.random() < 0.5:
            return pick.choice(plain)
        heads = [f"if {condition}:", "for k in range(i % 4):", f"for x in {u}:\n    total += x"]
        head = pick.choice([*heads, f"for {u} in ({v}, {w}):"])
        tail = pick.choice(["", "", f"\nif {condition}:\n    break"]) if head.startswith("for") else ""
        return head + "\n" + textwrap.indent(random_body(pick, depth - 1) + tail, "    ")

    return "\n".join(statement() for _ in range(pick.randrange(1, 4)))


def test_random_programs(tmp_path):
    seeds = range(int(os.environ.get("HEDDLE_TEST_EXAMPLES", 12)))
    accepted = [is_accepted(tmp_path / f"p{seed}.py", random_body(random.Random(seed))) for seed in seeds]
    assert sum(accepted) >= len(seeds) // 2


@pytest.mark.parametrize(
    "body",
    [
        "b = a\nfor k in range(4):\n    a[0] += 1\n    if k == 1:\n        b = a",
        "if i:\n    b = a\nfor x in b:\n    total += x\n    a[1] += 1\nb = c",
        "if i:\n    b = a\ntotal = np.sum(b * bump(a))\nb = c",
    ],
)
def test_a_write_that_another_name_would_miss_is_refused(body, tmp_path):
    assert not is_accepted(tmp_path / "program.py", body)
