"""Random tensors. An element depends on the seed and its position alone. By default a call draws a seed.

The other names of numpy.random, such as `default_rng`, draw NumPy's own numbers on the host, and upload them.
"""

from heddle._everyday import borrowed as _borrowed
from heddle._everyday.draws import normal, uniform
from heddle._random import integers

__all__ = ["integers", "normal", "uniform"]

integers.__module__ = normal.__module__ = uniform.__module__ = __name__

__getattr__ = _borrowed.names_from(__name__)
