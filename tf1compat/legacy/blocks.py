"""The form of the tables that say where each legacy name comes from."""

import importlib
import pkgutil
from dataclasses import dataclass, field
from typing import Dict, Iterable, Iterator, List, Mapping, Optional, Sequence, Set, Tuple

from tf1compat import versions
from tf1compat.legacy import tables


@dataclass(frozen=True, eq=False)
class Block:
    """Rows of the legacy namespace that apply together.

    Keys are paths below `tensorflow`, such as "nn.relu". A value is a *target*, loaded on first use:

    - "tf.stack": another legacy name;
    - "package.module" or "package.module:attribute": a real object;
    - ".api.contrib.crf.functions" or ".api.contrib.crf.functions:crf_decode": the same, below `tf1compat.legacy`.

    A name with no row comes from `tensorflow.compat.v1`, or from the real `tensorflow.python`.
    """

    #: The object behind a name.
    names: Mapping[str, str] = field(default_factory=dict)
    #: Modules whose names (`__all__`, for one of ours) and submodules a legacy module offers, in order.
    #: They come before whatever TensorFlow has at that path.
    modules: Mapping[str, Sequence[str]] = field(default_factory=dict)
    #: A decorator for whatever the name is otherwise, such as one that accepts an older signature.
    wrappers: Mapping[str, str] = field(default_factory=dict)
    #: A function to call once, before any row of this block is used.
    prepare: Optional[str] = None
    #: A function to call once, when the namespace is created.
    at_start: Optional[str] = None
    #: Apply only when the emulated version is older than this. The oldest block that applies wins.
    before: Optional[str] = None
    #: Apply on real TensorFlow 1.15 too, because it lacks these names as well.
    on_tf1: bool = False
    #: The rows were generated, so they give way to any that were written for the same name.
    generated: bool = False

    @property
    def end(self) -> Tuple[int, int]:
        return versions.Version.parse(self.before) if self.before else (2, 0)


def all_blocks() -> Iterator[Block]:
    for found in pkgutil.iter_modules(tables.__path__):
        yield from importlib.import_module(f"{tables.__name__}.{found.name}").BLOCKS


def _precedence(block: Block) -> Tuple[Tuple[int, int], bool]:
    return block.end, block.generated


class Table:
    """The blocks that apply to one emulated version, indexed by path."""

    def __init__(self, blocks: Iterable[Block], version: versions.Version) -> None:
        self.names: Dict[str, Tuple[Block, str]] = {}
        self.modules: Dict[str, List[Tuple[Block, str]]] = {}
        self.wrappers: Dict[str, List[Tuple[Block, str]]] = {}
        #: For each module that has rows beneath it, the names directly in it.
        self.members: Dict[str, Set[str]] = {}
        for block in sorted((block for block in blocks if version < block.end), key=_precedence):
            for path, target in block.names.items():
                self.names.setdefault(path, (block, target))
            for path, targets in block.modules.items():
                self.modules.setdefault(path, []).extend((block, target) for target in targets)
            for path, target in block.wrappers.items():
                self.wrappers.setdefault(path, []).insert(0, (block, target))
        for path in (*self.names, *self.modules):
            while path:
                path, _, name = path.rpartition(".")
                self.members.setdefault(path, set()).add(name)
        for path in self.modules:
            self.members.setdefault(path, set())
