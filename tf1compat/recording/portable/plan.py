"""What one kind of `Session.run` call involves."""

import re
from collections import OrderedDict
from typing import Any, Container, Dict, List, Tuple

from tf1compat.recording.portable import ops, variables
from tf1compat.recording.portable.seeds import seeds_of

#: A role and a name, as in `archive.Entry`.
Key = Tuple[str, str]

_RESTORE = re.compile(r"Restore(V2|Slice)?$")
_CHORE = re.compile(r"Save(V2|Slices)?$|IsVariableInitialized$|VarIsInitializedOp$|IteratorToStringHandle$")


class Plan:
    """The part of a graph that `fetches` need when the tensors named in `fed` are fed."""

    def __init__(self, graph: Any, fetches: Dict[str, Any], fed: Container[str]) -> None:
        tensors = OrderedDict((path, it) for path, it in fetches.items() if hasattr(it, "op"))
        roots = [getattr(it, "op", it) for it in fetches.values() if it.name not in fed]
        self._ops = ops.ancestors(roots, lambda tensor: tensor.name not in fed)
        used = {it.name: it for it in [*tensors.values(), *(tensor for op in self._ops for tensor in op.inputs)]}
        self.feeds = sorted(
            (it for name, it in used.items() if name in fed and ops.has_values(it) and not _is_iterator_handle(it)),
            key=lambda tensor: (ops.age(tensor.op), tensor.value_index),
        )

        self._writers = [op for op in self._ops if ops.variables_written(op)]
        self.written = {variable for op in self._writers for variable in ops.variables_written(op)}
        self.variables = [op for op in self._ops if op.type in ops.VARIABLES]
        # The value of a variable that the same run changes may be the old one or the new.
        self.fetches = OrderedDict(
            (path, it)
            for path, it in tensors.items()
            if ops.has_values(it) and it.name not in fed and ops.variable_read(it) not in self.written
        )
        #: The optimizer's op for each variable name.
        self.appliers = {ops.variables_written(op)[0].name: op for op in self._writers if _applies_gradient(op)}

        sources = [op for op in self._ops if ops.is_random(op) or ops.is_pipeline(op)]
        nested = [op for op in sources if ops.is_nested(op) or not all(map(ops.has_values, op.outputs))]
        outer = [op for op in sources if op not in nested]
        #: What random ops and input pipelines give; `draws` are those that another run would not repeat.
        self.sources = [tensor for op in outer for tensor in op.outputs if tensor.name not in fed]
        unforeseeable = [op for op in outer if ops.is_random(op) or not ops.is_foreseeable(op)]
        self.draws = [tensor for tensor in self.sources if tensor.op in unforeseeable]
        #: Random ops that are controlled through their seeds.
        self.seeded = [op for op in nested if ops.is_random(op)]
        #: The names of the ops whose randomness is beyond control.
        self.uncontrolled = [op.name for op in nested if op not in self.seeded and not ops.is_foreseeable(op)]
        calls = [op.name for op in self._ops if ops.is_call(op)]
        if calls and ops.functions_draw(graph):
            self.uncontrolled += calls

        # A queue that is only read is not touched by a repeat, which feeds the elements.
        queues = {op.inputs[0].op for op in outer if ops.is_pipeline(op) and len(op.inputs)}
        effects = any(ops.has_side_effects(op) for op in self._ops if op not in queues and op not in outer)
        self.is_repeatable = not (nested or effects or self._has("Enqueue"))

        self.loads = bool(self.written) and (
            any(_RESTORE.match(op.type) for op in self._ops) or all(map(variables.is_initializer, self._writers))
        )
        self.is_step = not self.loads and self._computes()
        #: How many steps of this kind have been seen.
        self.count = 0

    def observed(self, with_gradients: bool) -> Dict[Key, Any]:
        """The tensors to compare: what the draws were made from, the fetches, and the gradients."""
        found: Dict[Key, Any] = OrderedDict()
        for op in (tensor.op for tensor in self.draws if ops.is_random(tensor.op)):
            found.update((("argument", f"{op.name}:{index}"), tensor) for index, tensor in enumerate(op.inputs))
        found.update((("fetch", path), tensor) for path, tensor in self.fetches.items())
        if with_gradients:
            found.update((("gradient", name), ops.gradient_applied(op)) for name, op in self.appliers.items())
        return found

    def seeds(self) -> List[List[int]]:
        return sorted(map(seeds_of, self.seeded))

    def _has(self, word: str) -> bool:
        return any(word in op.type for op in self._ops)

    def _computes(self) -> bool:
        """False for saving, filling queues and the like, which versions and clocks schedule as they please."""
        if self._has("Enqueue") and not (self.fetches or self.appliers):
            return False
        if self.written:
            return True
        if all(it.dtype.name in ("string", "bool") for it in self.fetches.values()):
            return bool(self.fetches) and not any(_CHORE.match(op.type) for op in self._ops)
        if self.feeds or not self.variables or any(it.dtype.base_dtype.is_floating for it in self.fetches.values()):
            return True
        return not all(variable.name.endswith("global_step") for variable in self.variables)


def _applies_gradient(op: Any) -> bool:
    return ops.gradient_applied(op) is not None


def _is_iterator_handle(tensor: Any) -> bool:
    """Such a string means something only in its own process."""
    return any(op.type.startswith("IteratorFromStringHandle") for op in tensor.consumers())
