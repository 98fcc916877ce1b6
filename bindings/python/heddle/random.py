"""Random tensors. An element depends on the seed and its position alone. By default a call draws a seed."""

from heddle._random import integers, normal, uniform

__all__ = ["integers", "normal", "uniform"]

integers.__module__ = normal.__module__ = uniform.__module__ = __name__
