"""Variables along the paths through a function: its branches, loops and returns."""

from __future__ import annotations

import ast
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import NamedTuple

from heddle._translate.inputs import Inputs
from heddle._translate.liveness import Liveness
from heddle._translate.merging import Form, Merger, Slot, called, is_stale, refuse_stale, require_fresh
from heddle._translate.numbers import either
from heddle._translate.values import Closure, Maybe, Number, RefusalError, Value
from heddle._translate.writer import Block, Writer, is_empty

RESULT = "the result"
"""A variable that no program can name."""


class Edge(NamedTuple):
    """The end of a path, with room to pass its values on."""

    gap: Block
    values: dict[str, Value]
    stale: frozenset[str] = frozenset()
    """Those that were stale there, which can't be passed on."""


@dataclass
class Frame:
    """One call of a function. Every call is written out where it is made."""

    function: Closure
    own_names: set[str]
    liveness: Liveness
    variables: dict[str, Value]
    line: int
    is_over: bool = False
    """The current path has ended."""
    returns: list[Edge] = field(default_factory=list)
    loops: list[list[Edge] | None] = field(default_factory=list)
    """The ends of the rounds of each open loop, or None for a phase."""
    broken: list[str] = field(default_factory=list)
    """For each open loop, the variable that tells its `else` of a `break`."""


class Paths:
    def __init__(self, writer: Writer, inputs: Inputs) -> None:
        self.writer = writer
        self.inputs = inputs
        self.merger = Merger(writer, inputs)
        self.frames: list[Frame] = []

    @property
    def frame(self) -> Frame:
        return self.frames[-1]

    def go_to(self, line: int) -> None:
        self.frame.line = line
        self.writer.place = self.frame.function.file, line

    def read(self, frame: Frame, name: str) -> Value:
        if name not in frame.own_names and name not in frame.variables:
            return frame.function.outer(name)
        value = frame.variables.get(name)
        if value is None:
            raise RefusalError(f"`{name}` is read before it is assigned.")
        require_fresh(value, name)
        if not isinstance(value, Maybe):
            return value
        self.writer.require(value.is_bound, f"`{name}` must be assigned before it is read")
        return value.value

    def edge(self) -> Edge:
        values = dict(self.frame.variables)
        return Edge(self.writer.gap(), values, frozenset(x for x in values if is_stale(values[x])))

    def forms(self, names: Collection[str], edges: list[Edge]) -> dict[str, Form]:
        if stale := [name for name in names for each in edges if name in each.stale]:
            raise refuse_stale(min(stale))
        return {
            name: self.merger.join([each.values.get(name) for each in edges], called(name))
            for name in sorted(names)
        }

    def connect(self, slots: dict[str, Slot], edges: list[Edge]) -> None:
        """Declares the variables here, and assigns them at the end of each path."""
        for name, slot in slots.items():
            slot.declare()
            for gap, values, _ in edges:
                with self.writer.into(gap):
                    slot.assign(values.get(name))

    def slots(self, forms: dict[str, Form]) -> dict[str, Slot]:
        return {name: Slot(self.writer, form) for name, form in forms.items()}

    def _resume(self, before: dict[str, Value], changed: set[str], slots: dict[str, Slot]) -> None:
        kept = {name: value for name, value in before.items() if name not in changed}
        merged = {name: value for name, slot in slots.items() if (value := slot.read()) is not None}
        self.frame.variables, self.frame.is_over = kept | merged, False

    def branch(
        self,
        condition: Number,
        then: Callable[[], None],
        otherwise: Callable[[], None],
        live: set[str] | None,
    ) -> None:
        """`live` has the variables that may be read later. None means all."""
        if condition.is_constant:
            (then if condition.sample else otherwise)()
            return
        frame, writer, line = self.frame, self.writer, self.frame.line
        before = frame.variables
        blocks: list[Block] = [[], []]
        ends: list[Edge | None] = []
        for block, arm in zip(blocks, (then, otherwise), strict=True):
            frame.variables, frame.is_over = dict(before), False
            with writer.into(block):
                arm()
                ends.append(None if frame.is_over else self.edge())
        self.go_to(line)
        edges = [each for each in ends if each]
        if len(edges) < 2:
            ended = int(ends[0] is not None)
            writer.add_block(f"if ({'!' * ended}({condition.text}))", blocks[ended])
            writer.block.append(blocks[1 - ended])
            frame.variables, frame.is_over = edges[0].values if edges else before, not edges
            return
        names = {*before, *edges[0].values, *edges[1].values}
        changed = {x for x in names if any(each.values.get(x) is not before.get(x) for each in edges)}
        forms = self.forms(changed if live is None else changed & live, edges)
        if changed == {RESULT} and forms[RESULT].number and all(map(is_empty, blocks)):
            a, b = (next(forms[RESULT].numbers(each.values[RESULT])) for each in edges)
            frame.variables = before | {RESULT: either(condition, a, b)}
            return
        slots = self.slots(forms)
        self.connect(slots, edges)
        if not is_empty(blocks[1]):
            blocks[0] += [(None, "} else {"), blocks[1]]
        writer.add_block(f"if ({condition.text})", blocks[0])
        self._resume(before, changed, slots)

    def choose(self, condition: Number, then: Callable[[], Value], otherwise: Callable[[], Value]) -> Value:
        def arm(compute: Callable[[], Value]) -> Callable[[], None]:
            def run() -> None:
                value = compute()
                self.frame.variables[RESULT] = value

            return run

        self.branch(condition, arm(then), arm(otherwise), None)
        return self.frame.variables.pop(RESULT)

    def repeat(self, head: str, one_round: Callable[[], None], changed: set[str], live: set[str]) -> None:
        """Translates a round again until the types at its end are those at its start."""
        frame, writer, line = self.frame, self.writer, self.frame.line
        carried, before, outer = changed & live, frame.variables, list(writer.storages)
        declarations = writer.gap()
        seen = [self.edge()]
        forms, stale = self.forms(carried, seen), sum(each.is_stale for each in outer)
        while True:
            slots, edges = self.slots(forms), list[Edge]()
            frame.loops.append(edges)
            with writer.into([]) as body:
                self._resume(before, changed, slots)
                one_round()
                if not frame.is_over:
                    self.end_round()
            frame.loops.pop()
            self.go_to(line)
            seen += edges
            last = forms, stale
            forms, stale = self.forms(carried, seen), sum(each.is_stale for each in outer)
            if (forms, stale) == last:
                break
        with writer.into(declarations):
            self.connect(slots, [seen[0], *edges])
        writer.add_block(head, body)
        self._resume(before, changed, slots)

    def end_round(self, jump: str = "") -> None:
        edges = self.frame.loops[-1]
        if edges is None and jump == "break;":
            raise RefusalError("a phase has no order to break out of. Use `continue`.")
        if edges is not None:
            edges.append(self.edge())
        if jump:
            self.writer.add_mark("return;" if edges is None else jump)
        self.frame.is_over = True

    def in_phase(self, body: Callable[[], None]) -> Block:
        if self.writer.phase is not None:
            raise RefusalError("a phase can't start another. Use a plain loop inside it.")
        self.writer.phase = object()
        with self.writer.into([]) as block:
            body()
        self.writer.phase = None
        return block


def body_of(node: ast.FunctionDef | ast.Lambda) -> list[ast.stmt]:
    if isinstance(node, ast.FunctionDef):
        return node.body
    return [ast.copy_location(ast.Return(node.body), node.body)]
