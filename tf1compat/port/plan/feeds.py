"""How the values of a `feed_dict` become the arguments of a step."""

import enum
from dataclasses import dataclass, field
from typing import Dict, Optional, Set, Tuple

import libcst as cst

from tf1compat.port.analysis.flow import NOTHING, Cell, Object, Run, Statement, of_type
from tf1compat.port.plan.uses import Uses


class Passing(enum.Enum):
    #: The dict is written out in the call, and its values become positional arguments.
    POSITIONAL = enum.auto()
    #: The dict is made elsewhere. Its keys become the names of the step's parameters.
    BY_NAME = enum.auto()
    #: Some key is worked out at run time, so the dict stays keyed by the inputs' specs.
    BY_SPEC = enum.auto()


@dataclass
class Feeds:
    passing: Passing
    #: The slot of each key expression, as far as they are known.
    keys: Dict[cst.CSTNode, Cell] = field(default_factory=dict)
    #: Every key expression, with the statement that it is in.
    written: Set[Tuple[Statement, Optional[cst.CSTNode]]] = field(default_factory=set)


def feeds_of(uses: Uses, run: Run) -> Feeds:
    dicts = of_type(run.statement.values.get(run.feeds, NOTHING), Object)
    feeds = Feeds(Passing.POSITIONAL, written={key for made in dicts for key in made.keys})
    if run.feeds is not None and not isinstance(run.feeds, cst.Dict):
        feeds.passing = Passing.BY_NAME
    for statement, node in feeds.written:
        read = statement.reads.get(node)
        use = read and uses.resolve(read)
        if use and not any(
            isinstance(known.statement.node, (cst.For, cst.CompFor)) or isinstance(known.cell.key, tuple)
            for known in use.definitions
        ):
            feeds.keys[node] = use.slot
        else:
            feeds.passing = Passing.BY_SPEC
    return feeds
