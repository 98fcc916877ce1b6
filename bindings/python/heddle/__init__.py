"""Fused tensors and run-time kernels, on CPU threads or a GPU chosen at run time.

    import heddle as hd

    x = hd.linspace(0, 1, 1000, device="cuda")
    print(float(hd.sum(hd.sin(x) ** 2)))  # one kernel

Names and results follow the Python array API standard and NumPy, whose other functions run on the host.
Wherever a function takes `device`, it takes a name, a Device or a Queue. A device means its default queue,
and None the device in HEDDLE_DEVICE, else the best.
"""

# ruff: noqa: F403
import typing as _typing

from heddle import _core
from heddle import atomic as atomic
from heddle import linalg as linalg
from heddle import random as random
from heddle._everyday import borrowed as _borrowed

# NumPy's forms replace the standard's functions of the same names. A checker keeps a name's first meaning.
if _typing.TYPE_CHECKING:
    from heddle._everyday import *

from heddle._computing import *
from heddle._creation import *  # type: ignore[assignment]
from heddle._decorator import *
from heddle._elementwise import *
from heddle._errors import *
from heddle._functions import *  # type: ignore[assignment]
from heddle._graphs import *
from heddle._kernels import *
from heddle._patterns import *
from heddle._philox import *
from heddle._rearranging import *
from heddle._runtime import *
from heddle._searching import *
from heddle._sharing import *
from heddle._standard import *
from heddle._teams import *
from heddle._tensor import *
from heddle._tools import *
from heddle._types import *

__version__ = _core.version

if not _typing.TYPE_CHECKING:
    from heddle._everyday import *

    __getattr__ = _borrowed.names_from(__name__)
    __all__ = [name for name in globals() if not name.startswith("_")]
    # Tracebacks, help() and pickles then use the public names.
    for _name in __all__:
        if getattr(globals()[_name], "__module__", "").startswith("heddle._"):
            globals()[_name].__module__ = __name__
    del _name
