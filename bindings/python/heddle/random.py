"""Random tensors. An element depends on the seed and its position alone. By default a call draws a seed."""

from heddle._philox import Philox
from heddle._random import integers, normal, uniform

__all__ = ["Philox", "integers", "normal", "uniform"]

Philox.__module__ = integers.__module__ = normal.__module__ = uniform.__module__ = __name__
