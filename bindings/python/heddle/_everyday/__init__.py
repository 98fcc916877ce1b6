"""NumPy's everyday forms, written over the array API standard's functions.

A form takes what NumPy's function of its name takes. What the standard's takes gives the standard's result.
"""

# ruff: noqa: F403
import typing as _typing

from heddle._everyday import methods as _methods
from heddle._everyday import norms as _norms  # noqa: F401
from heddle._everyday import questions as _questions  # noqa: F401
from heddle._everyday import scalar_types as _scalar_types
from heddle._everyday import ufuncs as _ufuncs
from heddle._everyday.calculus import *
from heddle._everyday.contraction import *
from heddle._everyday.creation import *
from heddle._everyday.elementwise import *
from heddle._everyday.files import *
from heddle._everyday.grids import *
from heddle._everyday.joining import *
from heddle._everyday.missing import *
from heddle._everyday.ordering import *
from heddle._everyday.padding import *
from heddle._everyday.products import *
from heddle._everyday.quantiles import *
from heddle._everyday.reductions import *
from heddle._everyday.selecting import *
from heddle._everyday.shapes import *
from heddle._everyday.spellings import *
from heddle._everyday.statistics import *
from heddle._everyday.writing import *

_methods.install()

if _typing.TYPE_CHECKING:  # Those whose methods are in common use.
    add = subtract = multiply = minimum = maximum = logical_and = logical_or = _ufuncs.STANDARD["add"]
else:
    globals().update(_ufuncs.STANDARD | _scalar_types.TYPES)
    __all__ = [name for name, each in globals().items() if name[0] != "_" and type(each) is not type(_typing)]
