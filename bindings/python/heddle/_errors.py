"""The exceptions. Each is a heddle.Error, and also the built-in exception that NumPy would raise."""

import contextlib
from collections.abc import Iterator

__all__ = [
    "ArgumentError", "BoundsError", "CompileError", "DeviceError", "Error", "FileError", "OutOfMemoryError",
    "RangeError", "SharingError", "TypeMismatchError", "UnsupportedError",
]  # fmt: skip


class Error(Exception):
    """Whatever Heddle raises."""

    code = "unknown"
    """The name of the C interface's status, such as "shape_mismatch"."""


class ArgumentError(Error, ValueError):
    """An argument has a wrong value, or shapes don't fit together."""

    code = "invalid_argument"


class BoundsError(Error, IndexError):
    """An index or an axis is out of range."""

    code = "out_of_bounds"


class TypeMismatchError(Error, TypeError):
    """An argument, or its elements, have a wrong type."""

    code = "type_mismatch"


class RangeError(Error, OverflowError):
    """A number doesn't fit its type."""

    code = "overflow"


class OutOfMemoryError(Error, MemoryError):
    """A device has too little memory."""

    code = "out_of_memory"


class FileError(Error, OSError):
    """A file can't be read or written, or is damaged."""

    code = "file"


class UnsupportedError(Error, NotImplementedError):
    """Heddle, or this device, can't do that."""

    code = "unsupported"


class SharingError(Error, BufferError, ValueError):
    """Memory can't be shared in the way that was asked for."""

    code = "not_accessible"


class CompileError(Error, RuntimeError):
    """A kernel's text doesn't compile. The message holds the compiler's."""

    code = "compile_failed"


class DeviceError(Error, RuntimeError):
    """A device is missing, busy capturing or lost, or work on it failed. `code` says which."""


_BY_CODE = {kind.code: kind for kind in Error.__subclasses__()} | {"shape_mismatch": ArgumentError}


def error(code: str, message: str) -> Error:
    made = _BY_CODE.get(code, DeviceError)(message)
    made.code = code
    return made


@contextlib.contextmanager
def as_our_own() -> Iterator[None]:
    """Turns NumPy's complaints about a user's values into Heddle's errors."""
    try:
        yield
    except Error:
        raise
    except OverflowError as why:
        raise RangeError(str(why)) from None
    except TypeError as why:
        raise TypeMismatchError(str(why)) from None
    except ValueError as why:
        raise ArgumentError(str(why)) from None
