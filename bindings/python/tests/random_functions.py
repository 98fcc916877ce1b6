"""Seeded random kernels, which mix every type of number with branches, loops and calls."""

import random

from support import DTYPES

COLUMNS = 24
PARAMETERS = [f"x_{dtype}" for dtype in DTYPES]


class Author:
    """Expressions are of three sorts: "int" and "real" have a NumPy type, and "small" is a Python int."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.variables = {}
        self.counters = ["i"]
        self.is_in_helper = False

    def pick(self, *choices):
        chosen = self.random.choice(choices)
        return chosen() if callable(chosen) else chosen

    def dtype(self, sort):
        return self.random.choice(
            [each for each in DTYPES if (each.kind == "f") == (sort == "real") and each.kind != "b"]
        )

    def small(self):
        counter = self.pick(*self.counters)
        return self.pick(str(self.random.randrange(1, 100)), counter, f"({counter} * 7 % 11)", "count")

    def leaf(self, sort):
        own = [name for name, each in self.variables.items() if each[0] == sort]
        if own and self.random.random() < 0.6:
            return self.pick(*own)
        return f"x_{self.dtype(sort)}[({self.small()} + i) % count]"

    def integer(self, depth):
        if depth == 0:
            return self.leaf("int")
        a, b = self.integer(depth - 1), self.integer(self.random.randrange(depth))
        # Beside a signed type, uint64 gives a real.
        b = self.pick(f"{a}.dtype.type({b})" if a.isidentifier() else f"np.uint8({b})", self.small)
        return self.pick(
            f"({a} {self.pick(*'+-*&|^', '<<', '>>')} {b})",
            f"({b} {self.pick(*'+-*')} {a})",
            f"({a} {self.pick('//', '%')} ({b} | 1))",
            f"({self.pick('-', '~', 'abs', 'np.sign', 'np.square')}({a}))",
            f"np.{self.pick('minimum', 'maximum')}({a}, {b})",
            f"({a} ** {self.random.randrange(5)})",
            lambda: f"np.{self.dtype('int')}({a})",
            lambda: f"np.int64((min(np.int8({a}), {self.small()}) {self.pick(*'+-*')} 100) * 3)",
            lambda: f"(np.int16({a}) * np.uint32({self.leaf('int')}))",
            lambda: f"({a} + ({self.condition(depth - 1)}))",
            lambda: f"np.int32(int(np.fmin(np.fmax(np.float32({self.real(depth - 1)}), -1e6), 1e6)))",
            lambda: f"(np.int32({a}) {self.pick('and', 'or')} np.int32({self.leaf('int')}))",
        )

    def real(self, depth):
        if depth == 0:
            return self.leaf("real")
        a = self.real(depth - 1)
        b = self.pick(
            lambda: self.real(depth - 1), lambda: self.integer(depth - 1), "0.1", "-2.5e3", self.small
        )
        dtype = self.dtype("real")
        return self.pick(
            f"({a} {self.pick(*'+-*/')} {b})",
            f"({b} {self.pick(*'+-*/')} {a})",
            f"({a} {self.pick('//', '%')} {b})",
            f"{self.pick('-', 'abs', 'np.sqrt', 'np.floor', 'np.rint', 'np.trunc', 'np.sign')}({a})",
            f"np.{dtype}({b} + {a})",
            f"np.{dtype}({self.pick('min', 'max')}({a}, 0.5))",
            f"({a} * math.sqrt(abs(float({b}))))",
            lambda: f"({self.integer(depth - 1)} / {self.small()})",
            lambda: f"(np.{dtype}({a}) if {self.condition(depth - 1)} else np.{dtype}({b}))",
        )

    def condition(self, depth):
        def side():
            return self.pick(lambda: self.integer(depth), lambda: self.real(depth), self.small, "-1")

        def mark():
            return self.pick("<", "<=", ">", ">=", "==", "!=")

        simple = f"{side()} {mark()} {side()}"
        if depth == 0:
            return self.pick(simple, "x_bool[i]")
        return self.pick(
            simple,
            lambda: f"{simple} {mark()} {side()}",
            lambda: f"not {simple}",
            lambda: f"({simple} {self.pick('and', 'or')} {self.condition(depth - 1)})",
        )

    def of_type(self, sort, dtype):
        return f"np.{dtype}({self.integer(2) if sort == 'int' else self.real(2)})"

    def block(self, depth, *, in_loop):
        return [
            "    " + line for _ in range(self.random.randint(1, 3)) for line in self.statement(depth, in_loop)
        ]

    def statement(self, depth, in_loop):
        name = self.pick(*self.variables)
        sort, dtype = self.variables[name]
        kind = self.pick("set", "update", "swap", "store", "jump", *["if", "for", "while"] * 2 * (depth > 0))
        if kind == "if":
            lines = [f"if {self.condition(1)}:", *self.block(depth - 1, in_loop=in_loop)]
            for head in self.pick([], ["else:"], lambda: [f"elif {self.condition(0)}:", "else:"]):
                lines += [head, *self.block(depth - 1, in_loop=in_loop)]
            return lines
        if kind in ("for", "while"):
            return self.loop(kind, depth, in_loop)
        if kind == "jump" and (in_loop or self.is_in_helper):
            jump = self.pick("break", "continue") if in_loop else ""
            if self.is_in_helper and (not jump or self.random.random() < 0.3):
                jump = f"return {self.of_type('real', 'float32')}"
            return [f"if {self.condition(1)}:", f"    {jump}"]
        if kind == "store" and not self.is_in_helper:
            return [f"reals[i, {self.small()} % 4] += bump(reals, i) * {self.real(1)}"]
        if kind == "swap":
            other = self.pick(*self.variables)
            return [f"{name}, {other} = {self.of_type(sort, dtype)}, {self.of_type(*self.variables[other])}"]
        return [
            f"{name} {self.pick('+=', '-=', '*=') if kind == 'update' else '='} {self.of_type(sort, dtype)}"
        ]

    def loop(self, kind, depth, in_loop):
        counter = f"k{depth}"
        bounds = self.pick("3", f"{self.small()} % 4", f"{self.small()} % 5, 0, -2", "1, i % 7, 3")
        head = [f"for {counter} in range({bounds}):"]
        if kind == "while":
            head = [f"{counter} = 0", f"while {counter} < 4 and {self.condition(0)}:", f"    {counter} += 1"]
        self.counters.append(counter)
        body = self.block(depth - 1, in_loop=True)
        self.counters.pop()
        return head + body + self.pick([], [], lambda: ["else:", *self.block(0, in_loop=in_loop)])

    def body(self, variables, statements):
        lines = []
        for k in range(variables):
            sort = ("real", "int")[k % 2]
            dtype = self.dtype(sort)
            lines.append(f"v{k} = {self.of_type(sort, dtype)}")
            self.variables[f"v{k}"] = sort, dtype
        return lines + [line for _ in range(statements) for line in self.statement(2, in_loop=False)]

    def module(self):
        lines = [
            "import math",
            "import numpy as np",
            "def bump(reals, i):",
            "    reals[i, 0] += 1",
            "    return 2",
        ]
        lines.append(f"def make(count, {', '.join(PARAMETERS)}):")
        self.is_in_helper, self.variables = True, {"given": ("real", "float32")}
        helper = [*self.body(2, 2), f"return {self.of_type('real', 'float32')}"]
        lines += ["    def helper(given, i):", *("        " + line for line in helper)]
        self.is_in_helper, self.variables = False, {}
        own = self.body(6, 5)
        own += ["reals[i, 4] = helper(np.float32(v0), i) + v2 + v4"]
        own += [f"reals[i, {k}] = {self.real(2)}" for k in range(5, COLUMNS)]
        own += [f"integers[i, {k}] = np.int64({self.integer(k % 3)})" for k in range(COLUMNS)]
        lines += ["    def function(i, reals, integers):", *("        " + line for line in own)]
        return "\n".join([*lines, "    return function", ""])
