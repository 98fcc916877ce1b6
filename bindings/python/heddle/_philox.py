"""The kernels' random generator, as it runs when Python itself calls a kernel's function."""

import operator
from typing import Any, SupportsIndex, final

import numpy as np
from numpy.typing import DTypeLike

from heddle._errors import ArgumentError, TypeMismatchError

__all__ = ["Philox"]

_WORD = 2**32


def _block(counter: int, key: int) -> tuple[int, int, int, int]:
    a, b, c, d = (counter >> shift & _WORD - 1 for shift in range(0, 128, 32))
    for step in range(10):
        (first_high, first_low), (second_high, second_low) = (
            divmod(0xD2511F53 * a, _WORD),
            divmod(0xCD9E8D57 * c, _WORD),
        )
        low_key, high_key = (key + step * 0x9E3779B9) % _WORD, (key // _WORD + step * 0xBB67AE85) % _WORD
        a, b, c, d = second_high ^ b ^ low_key, second_low, first_high ^ d ^ high_key, first_low
    return a, b, c, d


@final
class Philox:
    """A stream of random numbers. It costs nothing to make, so a kernel makes one for each index.

    The same seed and stream give the same numbers. `position` is the number of 32-bit words to skip.
    """

    __slots__ = ("_position", "_seed", "_stream")

    def __init__(self, seed: SupportsIndex, stream: SupportsIndex = 0, position: SupportsIndex = 0) -> None:
        self._seed, self._stream, self._position = (
            operator.index(x) % 2**64 for x in (seed, stream, position)
        )

    def bits(self) -> np.uint32:
        """The next word."""
        block, slot = divmod(self._position, 4)
        self._position = (self._position + 1) % 2**64
        return np.uint32(_block(self._stream << 64 | block, self._seed)[slot])

    def _two_words(self) -> int:
        return int(self.bits()) + int(self.bits()) * _WORD

    def uniform(self, dtype: DTypeLike = np.float64) -> Any:
        """In [0, 1), as float32 or float64."""
        if np.dtype(dtype) == np.float32:
            return np.float32((int(self.bits()) >> 8) / 2**24)
        if np.dtype(dtype) != np.float64:
            raise TypeMismatchError(f"a generator gives float32 or float64, not {np.dtype(dtype)}")
        return np.float64((self._two_words() >> 11) / 2**53)

    def normal(self, dtype: DTypeLike = np.float64) -> Any:
        """With mean 0 and deviation 1, as float32 or float64."""
        is_short = np.dtype(dtype) == np.float32
        above_zero = (np.float32(self.bits()) + 1) / _WORD if is_short else 1 - self.uniform(dtype)
        return np.sqrt(-2 * np.log(above_zero)) * np.cos(self.uniform(dtype) * (2 * np.pi))

    def integer(self, a: SupportsIndex, b: SupportsIndex | None = None, /) -> int:
        """One of `range(a)` or `range(a, b)`, without bias."""
        lower, upper = (0, operator.index(a)) if b is None else (operator.index(a), operator.index(b))
        count = upper - lower
        if count <= 0:
            raise ArgumentError(f"there is no integer from {lower} to below {upper}")
        while count < _WORD:
            found, left = divmod(count * int(self.bits()), _WORD)
            if left >= _WORD % count:
                return lower + found
        while True:
            if (found := self._two_words() % (1 << (count - 1).bit_length())) < count:
                return lower + found
