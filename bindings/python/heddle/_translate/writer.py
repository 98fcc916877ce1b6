"""The C++ text of a kernel's body, with the Python line that each statement comes from."""

from __future__ import annotations

import contextlib
import dataclasses
import itertools
import re
from collections.abc import Iterator
from typing import TypeAlias

from heddle._translate.values import Group, Number, Storage, Value
from heddle._types import DType

Place: TypeAlias = tuple[str, int]
Block: TypeAlias = "list[tuple[Place | None, str] | Block]"

_SPELLINGS = {
    "bool": "bool",
    "float16": "float16",
    "float32": "float",
    "float64": "double",
    "complex64": "hd::complex<float>",
    "complex128": "hd::complex<double>",
}


def spelling(dtype: DType) -> str:
    return _SPELLINGS.get(dtype.name, f"{dtype.name}_t")


def quoted(text: str) -> str:
    """A C++ string literal."""
    escaped = re.sub(
        rb"[^\w ./<>=+:,()\[\]-]",
        lambda found: b"\\%03o" % found[0][0],
        text.encode(errors="backslashreplace"),
    )
    return f'"{escaped.decode()}"'


def identifier(name: str) -> str:
    return re.sub(r"^(?![A-Za-z])", "x", re.sub(r"[^A-Za-z0-9]+", "_", name).strip("_"))


def _statements(block: Block) -> Iterator[tuple[Place | None, str]]:
    for each in block:
        if isinstance(each, list):
            yield from _statements(each)
        else:
            yield each


def is_empty(block: Block) -> bool:
    return next(_statements(block), None) is None


class Writer:
    """Each value gets a constant of its own, so only declared variables and elements ever change."""

    def __init__(self, place: Place, *, has_team: bool) -> None:
        self.place = place
        self.opening: Block = [(place, ";")]
        self.block: Block = [self.opening]
        self.added = 0
        self.storages: list[Storage] = []
        self.has_team = has_team
        self.phase: object = None
        self.scratch_bytes = 0
        self._numbers = itertools.count()

    def name(self) -> str:
        return f"v{next(self._numbers)}"

    def add(self, statement: str) -> None:
        self.block.append((self.place, statement))
        self.added += 1

    def require(self, holds: Number, what: str) -> None:
        self.add(f"heddle_require({holds.text}, {quoted(what)});")

    def add_mark(self, text: str) -> None:
        """A jump or a brace, which needs no line."""
        self.block.append((None, text))
        self.added += 1

    def add_block(self, head: str, block: Block, tail: str = "") -> None:
        self.add(head + " {")
        self.block.append(block)
        self.add_mark("}" + tail)

    def gap(self) -> Block:
        """Room for statements that are known later."""
        made: Block = []
        self.block.append(made)
        return made

    @contextlib.contextmanager
    def into(self, block: Block) -> Iterator[Block]:
        outer, self.block = self.block, block
        yield block
        self.block = outer

    def bind(self, number: Number) -> Number:
        if number.is_constant or number.text.isidentifier():
            return number
        name = self.name()
        self.add(f"const {spelling(number.dtype)} {name} = {number.text};")
        return dataclasses.replace(number, text=name, reads=False)

    def steady(self, number: Number) -> Number:
        """The same number, which may be used later and more than once."""
        return self.bind(number) if number.reads or len(number.text) > 120 else number

    def settled(self, value: Value) -> Value:
        """The same value, computed here."""
        if isinstance(value, Group):
            return Group(tuple(map(self.settled, value.items)), value.kind)
        return self.bind(value) if isinstance(value, Number) else value

    def once_for_team(self, expression: str, keyword: str = "") -> str:
        """A GPU runs the code between phases on every thread of a team."""
        is_between = self.has_team and self.phase is None
        return f"team.single([=] {{ {keyword} {expression}; }})" if is_between else expression

    def text(self) -> str:
        pieces = []
        last = ("", 0)
        for place, statement in _statements(self.block):
            if place is not None and place != last:
                pieces.append(f"\n#line {place[1]} {quoted(place[0]) if place[0] != last[0] else ''}\n")
                last = place
            pieces.append(statement + " ")
        return "".join(pieces) + "\n"
