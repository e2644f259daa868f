"""Python 2's `random`. The generator is the same today, but seeds and integers are derived from it otherwise."""

import math
import random as modern
from typing import Any, Callable, List, MutableSequence, Optional, Sequence

from tf1compat.aliases import Function
from tf1compat.old_libs.python2.hashing import WORD, hash_
from tf1compat.old_libs.python2.ordering import as_iterable
from tf1compat.old_libs.python2.type_tests import isinstance_

# A float has too few bits to choose evenly from a wider range.
_WIDEST = 2**53


class Random(modern.Random):
    def seed(self, a: Any = None, version: int = 2) -> None:
        if a is not None:
            a = int(a) if isinstance_(a, int) else hash_(a) & WORD
        if self is modern.random.__self__:  # type: ignore[attr-defined]
            modern.seed(a)  # `record` and `compare` take part in this call.
        else:
            modern.Random.seed(self, a)

    def randrange(self, start: float, stop: Optional[float] = None, step: float = 1) -> int:
        if any(bound is not None and bound != int(bound) for bound in (start, stop, step)):
            raise ValueError("non-integer argument for randrange()")
        start, stop, step = (0, int(start), 1) if stop is None else (int(start), int(stop), int(step))
        if step == 0:
            raise ValueError("zero step for randrange()")
        count = -((start - stop) // step)
        if count <= 0:
            raise ValueError(f"empty range for randrange() ({start}, {stop}, {step})")
        return start + step * (int(self.random() * count) if count < _WIDEST else _below(self, count))

    def randint(self, a: float, b: float) -> int:
        return Random.randrange(self, a, b + 1)

    def choice(self, seq: Any) -> Any:
        return seq[int(self.random() * len(seq))]

    def shuffle(self, x: MutableSequence[Any], random: Optional[Callable[[], float]] = None) -> None:
        uniform = random or self.random
        for position in range(len(x) - 1, 0, -1):
            other = int(uniform() * (position + 1))
            x[position], x[other] = x[other], x[position]

    def sample(self, population: Any, k: int) -> List[Any]:  # type: ignore[override]
        size = len(population)
        if not 0 <= k <= size:
            raise ValueError("sample larger than population")
        small = 21 + (4 ** math.ceil(math.log(3 * k, 4)) if k > 5 else 0)
        if size <= small or hasattr(population, "keys"):
            return _sample_from_pool(self, list(as_iterable(population)), k)
        if k and not hasattr(population, "__getitem__"):
            self.random()  # It drew once before it found that a set has no index.
            population = tuple(as_iterable(population))
        return _sample_by_rejection(self, population, k)

    def gammavariate(self, alpha: float, beta: float) -> float:
        if alpha != 1 or beta <= 0:
            return modern.Random.gammavariate(self, alpha, beta)
        return -math.log(next(number for number in iter(self.random, None) if number > 1e-7)) * beta

    def betavariate(self, alpha: float, beta: float) -> float:
        first = Random.gammavariate(self, alpha, 1.0)
        return first / (first + Random.gammavariate(self, beta, 1.0)) if first else 0.0

    def jumpahead(self, n: int) -> None:
        raise NotImplementedError("tf1compat does not have Python 2's random.jumpahead. Seed each generator instead.")


def _below(generator: modern.Random, count: int) -> int:
    bits = int(1.00001 + math.log(count - 1, 2.0))
    while True:
        drawn = generator.getrandbits(bits)
        if drawn < count:
            return drawn


def _sample_from_pool(generator: modern.Random, pool: List[Any], count: int) -> List[Any]:
    chosen = []
    for _ in range(count):
        position = int(generator.random() * len(pool))
        chosen.append(pool[position])
        pool[position] = pool[-1]
        pool.pop()
    return chosen


def _sample_by_rejection(generator: modern.Random, population: Sequence[Any], count: int) -> List[Any]:
    positions: dict = {}
    while len(positions) < count:
        positions.setdefault(int(generator.random() * len(population)))
    return [population[position] for position in positions]


def __getattr__(name: str) -> Function:
    """Return a function of the module. It uses the one generator that all code in the process shares."""
    if name.startswith("_") or name not in vars(Random):
        raise AttributeError(name)
    return vars(Random)[name].__get__(modern.random.__self__)  # type: ignore[attr-defined]
