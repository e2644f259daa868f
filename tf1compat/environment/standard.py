"""Functions that the standard library, and PyYAML, removed or tightened."""

import collections
import collections.abc
import inspect
import math
import random
from typing import Any, Callable, List

ArgSpec = collections.namedtuple("ArgSpec", "args varargs keywords defaults")


def getargspec(func: Callable[..., Any]) -> ArgSpec:
    return ArgSpec(*inspect.getfullargspec(func)[:4])


def gcd(a: int, b: int) -> int:
    """Unlike `math.gcd`, the result has the sign of `b`, or of `a` if `b` is zero."""
    return -math.gcd(a, b) if (b or a) < 0 else math.gcd(a, b)


def sample(population: Any, k: int) -> List[Any]:
    return random.sample(tuple(population) if isinstance(population, collections.abc.Set) else population, k)


def randint(a: Any, b: Any) -> int:
    """Whole floats, such as the result of `n / 2`, are accepted."""
    return random.randint(*(int(bound) if bound == int(bound) else bound for bound in (a, b)))


def load_yaml(stream: Any, Loader: Any = None) -> Any:
    """The loader is optional, with the default of PyYAML 5."""
    import yaml

    return yaml.load(stream, Loader or yaml.FullLoader)
