"""A kernel's team, as it runs when Python itself calls the kernel's function."""

from collections.abc import Callable, Iterable
from typing import Any, SupportsIndex, final

import numpy as np
from numpy.typing import DTypeLike, NDArray

from heddle._types import Shape

__all__ = ["Team"]

_LANES = 256


@final
class Team:
    """What `for_each_team` gives a kernel after its indices. Each phase sees the earlier ones' writes.

    To call such a kernel from Python, pass it `Team()`.
    """

    __slots__ = ()

    def range(self, *bounds: Any) -> Iterable[Any]:
        """`for k in team.range(n)` is a phase, whose items run side by side. A shape gives tuples."""
        return np.ndindex(bounds[0]) if isinstance(bounds[0], tuple) else range(*bounds)

    def scratch(self, shape: Shape, dtype: DTypeLike = np.float64) -> NDArray[Any]:
        """New, unset elements that the team shares."""
        return np.empty(shape, dtype)

    def reduce(self, how: Callable[..., Any], count: SupportsIndex, term: Callable[[int], Any], /) -> Any:
        """A phase that combines `term(k)` for each k below `count`. `how` is heddle.sum or the like."""
        combine, terms = getattr(np, how.__name__), np.array([term(k) for k in range(count)])
        if terms.dtype.kind != "f" or how.__name__ not in ("sum", "prod") or not terms.size:
            return combine(terms)
        # A device's order: position p goes to total p % 256, and the totals are then folded in halves.
        step = np.add if how.__name__ == "sum" else np.multiply
        totals = np.full(_LANES, step.identity, np.promote_types(terms.dtype, np.float32))
        for row in np.split(terms, range(_LANES, terms.size, _LANES)):
            totals[: row.size] = step(totals[: row.size], row)
        while totals.size > 1:
            totals = step(*np.split(totals, 2))
        return totals[0]
