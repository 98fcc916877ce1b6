"""The array API standard's functions, which take only tensors. NumPy's forms are written in terms of them."""

# ruff: noqa: F403
from heddle._computing import *
from heddle._creation import *
from heddle._elementwise import *
from heddle._functions import *
from heddle._patterns import *
from heddle._rearranging import *
from heddle._searching import *
from heddle._sharing import *
from heddle._types import *
