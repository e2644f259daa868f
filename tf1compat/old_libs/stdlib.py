"""The standard library as it was in Python 3.6."""

import collections
import collections.abc
import importlib.machinery
import importlib.util
import inspect
import math
import os
import sys
import warnings
from operator import attrgetter
from types import ModuleType
from typing import IO, Any, Iterable, Iterator, List, Optional, Tuple

from tf1compat import old_bytecode
from tf1compat.aliases import Function
from tf1compat.errors import Tf1compatWarning
from tf1compat.name_tables import moved
from tf1compat.old_libs.tables import LibraryTable, wrapping

_ABSTRACT_CLASSES = """Callable Collection Container Generator Hashable ItemsView Iterable Iterator KeysView Mapping
    MappingView MutableMapping MutableSequence MutableSet Reversible Sequence Set Sized ValuesView"""

ArgSpec = collections.namedtuple("ArgSpec", "args varargs keywords defaults")

PY_SOURCE, PKG_DIRECTORY = 1, 5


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


# The parts of `imp` that old programs load their configurations and plugins with


def load_source(name: str, pathname: str, file: Optional[IO[str]] = None) -> ModuleType:
    loader = importlib.machinery.SourceFileLoader(name, pathname)
    spec: Any = importlib.util.spec_from_file_location(name, pathname, loader=loader)
    module = sys.modules.setdefault(name, importlib.util.module_from_spec(spec))
    module.__file__ = pathname
    loader.exec_module(module)
    return module


def find_module(name: str, path: Optional[List[str]] = None) -> Tuple[Optional[IO[str]], str, Tuple[str, str, int]]:
    spec = importlib.machinery.PathFinder.find_spec(name, path)
    if spec is None or spec.origin is None:
        raise ImportError(f"No module named {name!r}", name=name)
    if spec.submodule_search_locations is not None:
        return None, os.path.dirname(spec.origin), ("", "", PKG_DIRECTORY)
    return open(spec.origin), spec.origin, (".py", "r", PY_SOURCE)


def load_module(name: str, file: Optional[IO[str]], filename: str, details: Tuple[str, str, int]) -> ModuleType:
    return load_source(name, os.path.join(filename, "__init__.py") if details[2] == PKG_DIRECTORY else filename)


TABLES = [
    LibraryTable(
        only_if_missing=True,
        names={
            **moved("base64", "base64", "decodestring=decodebytes encodestring=encodebytes"),
            **moved("collections", "collections.abc", _ABSTRACT_CLASSES),
            **moved("imp", ".stdlib", "PKG_DIRECTORY PY_SOURCE find_module load_module"),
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
            "xml.etree.ElementTree:Element.getchildren": lambda element: lambda: list(element),
            "xml.etree.ElementTree:Element.getiterator": attrgetter("iter"),
            "xml.etree.ElementTree:ElementTree.getiterator": attrgetter("iter"),
            "unittest:TestCase.assert_": attrgetter("assertTrue"),
            "unittest:TestCase.assertAlmostEquals": attrgetter("assertAlmostEqual"),
            "unittest:TestCase.assertEquals": attrgetter("assertEqual"),
            "unittest:TestCase.assertItemsEqual": attrgetter("assertCountEqual"),
            "unittest:TestCase.assertNotEquals": attrgetter("assertNotEqual"),
            "unittest:TestCase.assertRaisesRegexp": attrgetter("assertRaisesRegex"),
            "unittest:TestCase.assertRegexpMatches": attrgetter("assertRegex"),
        },
    ),
    LibraryTable(names={"imp.load_source": load_source}),  # Python's own has a loader that we would not see.
    LibraryTable(wrappers={"marshal.loads": lambda _, data: old_bytecode.loads(data)}),  # For standalone Keras.
    wrapping("random", "sample", _sample, since="3.11"),
    wrapping("random", "randint", _randint, since="3.12"),
]
