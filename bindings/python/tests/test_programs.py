"""Long random programs over square integer matrices, run line by line with NumPy and with Heddle.

They mix what makes fusion hard: aliases, overlapping writes, dropped names, loans, graphs and two queues.
"""

import random

import hypothesis
import numpy as np

import heddle as hd
from support import COMPILES, DEVICE, ON_CPU, assert_same

FORMS = [
    "({0} + {1})", "({0} * {1})", "({0} - {2})", "({2} ^ {0})", "({0} + 1)", "(-{0})", "(+{0})",
    "({0} * {0})", "xp.where({2} > 0, {0}, {1})", "({0} + xp.sum({1}, axis=0))", "({0} + xp.max({1}))",
    "{0}.astype('i4')",
]  # fmt: skip
WHOLE_STEPS = [
    "{0} @ {1}", "xp.sort({0}, axis=0)", "xp.cumulative_sum({0}, axis=1)", "xp.concat([{0}[1:], {1}[:1]])",
    "{0}.copy()", "xp.stack([{0}, {1}])[1]",
]  # fmt: skip


class Program:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.n = self.random.choice([2, 3, 4, 8, 70])
        self.queues = [DEVICE.default_queue] + ([hd.Queue()] if self.random.random() < 0.3 else [])
        # A value that is assigned goes through `apart`, since NumPy doesn't always copy one that overlaps.
        self.arrays, self.tensors = {"xp": np, "apart": np.array}, {"xp": hd, "apart": lambda x: x}
        self.names, self.lines, self.loans, self.graphs = [], [], [], []
        for name in ("a", "b", "c"):
            dtype, queue = self.random.choice(["i8", "i4", "i1"]), self.random.choice(self.queues)
            self.arrays[name] = np.array([self.indices() for _ in range(self.n)], dtype) - self.n // 2
            self.tensors[name] = hd.asarray(self.arrays[name], device=queue)
            self.names.append(name)

    def indices(self):
        return self.random.choices(range(self.n), k=self.n)

    def name(self):
        return self.random.choice(self.names[-4:] if self.random.random() < 0.6 else self.names)

    def view(self):
        return self.name() + self.random.choice(["", "", "", "", ".T", "[::-1]", "[:, ::-1]", "[...]"])

    def part(self):
        return self.view() + self.random.choice(["", "", "", "[0]", "[:, :1]", "[-1, 0, ...]"])

    def expression(self, depth=2):
        if depth == 0 or self.random.random() < 0.25:
            return self.view()
        return self.random.choice(FORMS).format(
            self.expression(depth - 1), self.expression(depth - 1), self.part()
        )

    def run(self, line):
        self.lines.append(line)
        exec(line, self.arrays)
        exec(line, self.tensors)

    def define(self, value):
        name = f"v{len(self.lines)}"
        self.run(f"{name} = {value}")
        self.names.append(name)

    def compute(self):
        self.define(self.expression(self.random.randint(1, 3)))

    def extend(self):
        name = self.name()
        self.run(f"{name} = {name} * 3 + {self.expression(1)}")

    def select(self):
        rows = self.random.choice([self.indices(), f"{self.view()}[0] % {self.n}"])
        self.define(
            self.random.choice([f"{{0}}[{rows}]", *WHOLE_STEPS]).format(
                self.expression(1), self.expression(1)
            )
        )

    def change(self):
        value = self.random.choice([self.name(), self.expression(), self.part()])
        self.run(f"{self.view()}[...] {self.random.choice(['=', '=', '+=', '*=', '^='])} apart({value})")

    def change_some(self):
        key, value = self.random.choice([
            ("1:", f"{self.expression(1)}[:-1]"), (":-1", f"{self.expression(1)}[1:]"),
            (f"{self.expression(1)} > 0", f"{self.name()}[0, 0]"), (self.indices(), self.expression(1)),
        ])  # fmt: skip
        self.run(f"{self.view()}[{key}] = apart({value})")

    def drop(self):
        if len(self.names) > 2:
            name = self.name()
            self.names.remove(name)
            self.run(f"del {name}")

    def check(self, name=None):
        name = name or self.name()
        self.lines.append(f"# check {name}")
        assert_same(self.tensors[name], self.arrays[name])

    def lend(self):
        name = self.name()
        self.lines.append(f"# lend {name} in place of the last, and on a CPU, add 1 from outside")
        self.loans[:] = [self.tensors[name].lend()]
        if ON_CPU:
            theirs = np.from_dlpack(self.tensors[name])
            self.define(f"{name} + {self.name()}")
            theirs += 1
            self.arrays[name] += 1

    def wait(self):
        self.lines.append("# end the loan, and wait")
        self.loans.clear()
        DEVICE.wait()

    def capture(self):
        if len(self.queues) == 1:
            line = f"{self.view()}[...] {self.random.choice(['=', '+='])} apart({self.expression()})"
            self.lines.append(f"# capture {line}")
            self.graphs.append((line, dict(self.arrays), hd.capture(lambda: exec(line, self.tensors))))

    def launch(self):
        if self.graphs:
            line, arrays, graph = self.random.choice(self.graphs)
            self.lines.append(f"# launch {line}")
            exec(line, arrays)
            graph.launch()


WEIGHTS = {
    Program.compute: 10, Program.extend: 2, Program.select: 2, Program.change: 7, Program.change_some: 3,
    Program.drop: 2, Program.check: 1, Program.lend: 1, Program.wait: 1, Program.capture: 1,
    Program.launch: 3,
}  # fmt: skip


def test_long_random_programs():
    examples = hypothesis.settings().max_examples
    for seed in range(examples // 5 if COMPILES else examples * 3):
        program = Program(seed)
        try:
            for action in program.random.choices(list(WEIGHTS), list(WEIGHTS.values()), k=10 + seed % 6 * 10):
                action(program)
            for name in program.random.sample(program.names, len(program.names)):
                program.check(name)
        except Exception as failure:
            failure.add_note("\n".join([f"seed {seed}:", *program.lines]))
            raise
