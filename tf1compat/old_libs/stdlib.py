"""The standard library as it was in Python 3.6."""

import collections
import collections.abc
import inspect
import math
import warnings
from operator import attrgetter
from typing import Any, Iterable, Iterator

from tf1compat.aliases import Function
from tf1compat.errors import Tf1compatWarning
from tf1compat.name_tables import moved
from tf1compat.old_libs.tables import LibraryTable, wrapping

_ABSTRACT_CLASSES = """Callable Collection Container Generator Hashable ItemsView Iterable Iterator KeysView Mapping
    MappingView MutableMapping MutableSequence MutableSet Reversible Sequence Set Sized ValuesView"""

ArgSpec = collections.namedtuple("ArgSpec", "args varargs keywords defaults")


def getargspec(func: Function) -> ArgSpec:
    return ArgSpec(*inspect.getfullargspec(func)[:4])


def gcd(a: int, b: int) -> int:
    """Return the greatest common divisor, with the sign of `b`, or of `a` if `b` is zero."""
    return -math.gcd(a, b) if (b or a) < 0 else math.gcd(a, b)


def until_stop_iteration(generator: Iterator[object]) -> Iterator[object]:
    """Yield from a generator expression, and end where a StopIteration is raised in it. Rewritten code calls this."""
    try:
        yield from generator
    except RuntimeError as error:
        from_deeper_frame = error.__traceback__ is not None and error.__traceback__.tb_next is not None
        if from_deeper_frame or not isinstance(error.__cause__, StopIteration):
            raise


def _sample(real: Function, population: Iterable[object], k: int) -> list:
    """Accept a set."""
    return real(tuple(population) if isinstance(population, collections.abc.Set) else population, k)


def _randint(real: Function, a: float, b: float) -> int:
    """Accept whole floats, such as the result of `n / 2`."""
    return real(*(int(bound) if bound == int(bound) else bound for bound in (a, b)))


def _add_filter(real: Function, action: str, *args: Any, **kwargs: Any) -> None:
    """Add a filter of warnings that spares ours. A blanket `filterwarnings("ignore")` was never meant for those."""
    ours = [entry for entry in warnings.filters if Tf1compatWarning in getattr(entry[2], "__mro__", ())]
    real(action, *args, **kwargs)
    _, message, category, _, _ = warnings.filters[0]
    if action == "ignore" and message is None and category in (Warning, UserWarning):
        warnings.filters[:0] = [*ours, ("default", None, Tf1compatWarning, None, 0)]  # type: ignore[index]


TABLES = [
    LibraryTable(
        only_if_missing=True,
        names={
            **moved("base64", "base64", "decodestring=decodebytes encodestring=encodebytes"),
            **moved("collections", "collections.abc", _ABSTRACT_CLASSES),
            **moved("imp", ".imp", "PKG_DIRECTORY PY_SOURCE find_module load_module load_source"),
            "fractions.gcd": gcd,
            "imp.new_module": "types:ModuleType",
            "imp.reload": "importlib:reload",
            "inspect.ArgSpec": ArgSpec,
            "inspect.getargspec": getargspec,
            "time.clock": "time:process_time",
        },
        wrappers={"warnings.filterwarnings": _add_filter, "warnings.simplefilter": _add_filter},
        attributes={
            "threading:Thread.isAlive": attrgetter("is_alive"),
            "unittest:TestCase.assert_": attrgetter("assertTrue"),
            "unittest:TestCase.assertAlmostEquals": attrgetter("assertAlmostEqual"),
            "unittest:TestCase.assertEquals": attrgetter("assertEqual"),
            "unittest:TestCase.assertItemsEqual": attrgetter("assertCountEqual"),
            "unittest:TestCase.assertNotEquals": attrgetter("assertNotEqual"),
            "unittest:TestCase.assertRaisesRegexp": attrgetter("assertRaisesRegex"),
            "unittest:TestCase.assertRegexpMatches": attrgetter("assertRegex"),
        },
    ),
    wrapping("random", "sample", _sample, since="3.11"),
    wrapping("random", "randint", _randint, since="3.12"),
]
