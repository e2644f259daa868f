"""Functions that the standard library, and PyYAML, removed or tightened."""

import collections
import collections.abc
import inspect
import math
from typing import Any, Callable, Iterable, List, Optional, TypeVar

Item = TypeVar("Item")

ArgSpec = collections.namedtuple("ArgSpec", "args varargs keywords defaults")


def getargspec(func: Callable[..., Any]) -> ArgSpec:
    return ArgSpec(*inspect.getfullargspec(func)[:4])


def gcd(a: int, b: int) -> int:
    """Unlike `math.gcd`, the result has the sign of `b`, or of `a` if `b` is zero."""
    return -math.gcd(a, b) if (b or a) < 0 else math.gcd(a, b)


def sample(real: Callable[..., List[Item]], population: Iterable[Item], k: int) -> List[Item]:
    """A set is accepted."""
    return real(tuple(population) if isinstance(population, collections.abc.Set) else population, k)


def randint(real: Callable[..., int], a: float, b: float) -> int:
    """Whole floats, such as the result of `n / 2`, are accepted."""
    return real(*(int(bound) if bound == int(bound) else bound for bound in (a, b)))


def load_yaml(real: Callable[..., object], stream: object, Loader: Optional[type] = None) -> object:
    """The loader is optional. The default reads Python's tuples and the like, but calls nothing that a file names."""
    import yaml

    return real(stream, Loader or yaml.FullLoader)
