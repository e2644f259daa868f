"""What the setup no longer has: sessions, graphs, and the handles of tensors and ops."""

import functools
from typing import Dict, Optional, Set

import libcst as cst

from tf1compat.port import syntax
from tf1compat.port.analysis.flow import (
    Constant,
    Node,
    Object,
    Read,
    Role,
    Statement,
    Value,
    nodes_in,
)
from tf1compat.port.plan.stages import is_getter
from tf1compat.port.plan.whole import ProgramPlan


class Erasure:
    def __init__(self, plan: ProgramPlan) -> None:
        self.plan, self.stages = plan, plan.stages
        self.keeps_reuse = bool(plan.layers.by_name)
        self.is_erased_parameter = functools.lru_cache(maxsize=None)(self._is_erased_parameter)
        self._kept: Dict[cst.CSTNode, bool] = {}

    def is_gone(self, node: Node) -> bool:
        """Return whether a port has nothing at all in place of `node`."""
        if node.role is Role.SESSION:
            return "Monitored" not in node.name and not any("Monitored" in part.name for part in node.inputs)
        if node.name == "Scope.reuse_variables":
            return not self.keeps_reuse
        return node.role is Role.INITIALIZER and self._is_first_initializer(node)

    def _is_first_initializer(self, node: Node) -> bool:
        """Return whether `node` only gives variables the values that TensorFlow 2 makes them with."""
        if node.name in ("group", "no_op"):
            return all(self.is_gone(part) for part in node.inputs)
        resets_metrics = node.name == "local_variables_initializer" or any(
            part.arguments.get("key") == _LOCAL or part.name == "local_variables" for part in node.inputs
        )
        if resets_metrics:
            return not any(made.role is Role.METRIC for made in self.plan.analysis.nodes)
        return not node.name.startswith("Iterator")

    def is_erased(self, value: Value, in_step: bool = False, seen: Optional[Set[Object]] = None) -> bool:
        """Return whether `value` is nothing but handles that the setup, or else a step, does not have."""
        seen = set() if seen is None else seen
        parts = [part for part in value if not (isinstance(part, Constant) and part.value is None)]
        return bool(parts) and all(self._is_erased_part(part, in_step, seen) for part in parts)

    def _is_erased_part(self, part: object, in_step: bool, seen: Set[Object]) -> bool:
        if isinstance(part, Node):
            return self.is_gone(part) or (not in_step and part in self.stages.computed)
        if not isinstance(part, Object) or in_step:
            return False
        if part.is_instance or part in seen:
            return part in seen or self.stages.is_computed(frozenset([part]))
        seen.add(part)
        values = [known.value for key, cell in part.cells.items() for known in cell.definitions if known.value]
        return bool(values) and all(self.is_erased(value, in_step, seen) for value in values)

    def _is_erased_parameter(self, function: cst.CSTNode, name: str) -> bool:
        frames = [frame for frame in self.plan.analysis.frames if frame.node is function]
        cells = [frame.cell(name) for frame in frames]
        reads = [read for cell in cells for read in cell.reads if cell.definitions[0] in read.definitions]
        if any(frame.is_callback or (not frame.caller and not frame.receiver) for frame in frames):
            return False
        if name == "reuse" and not self.keeps_reuse:
            return all(map(self._only_reuses, reads))
        value = frozenset().union(*(cell.definitions[0].value for cell in cells))
        if name in ("sess", "session") and not any(frame.caller for frame in frames):
            return all(self._is_run_receiver(read) for read in reads)
        is_tested = any(isinstance(read.statement.node, cst.If) for read in reads)
        return self.is_erased(value, in_step=function not in self.stages.split) and not is_tested

    @staticmethod
    def _is_run_receiver(read: Read) -> bool:
        return any(read.node is getattr(call.func, "value", None) for call in read.statement.runs)

    def _only_reuses(self, read: Read) -> bool:
        node, parent = read.statement.node, read.statement.file.parents[read.node]
        if isinstance(node, cst.If):
            return all(
                "reuse" in syntax.code(inner) and not isinstance(inner, (cst.Assign, *syntax.CONTROL))
                for block in syntax.blocks_of(node)
                for inner in syntax.statements_of(block)
            )
        if (
            isinstance(parent, cst.Arg)
            and parent.keyword
            and parent.keyword.value == "reuse"
            and read.statement.file.parents[parent] in read.statement.nodes
        ):
            return True
        passed = [
            frame
            for frame in read.statement.callees.values()
            if "reuse" in frame.cells and frame.cell("reuse").definitions[0].expression is read.node
        ]
        return bool(passed) and all(self.is_erased_parameter(frame.node, "reuse") for frame in passed)

    def keeps(self, node: cst.CSTNode) -> bool:
        """Return whether the setup of a split function still has the statement `node`."""
        if node not in self._kept:
            self._kept[node] = False
            contexts = [
                statement for statement in self.stages.contexts.get(node, ()) if self.stages.is_visible(statement.frame)
            ]
            self._kept[node] = not contexts or any(map(self._keeps, contexts))
        return self._kept[node]

    def _keeps(self, statement: Statement) -> bool:
        node = statement.node
        if isinstance(node, cst.FunctionDef):
            getter_of_handle = is_getter(node) and self._returns_only_handles(node)
            return not getter_of_handle and (statement not in self.plan.replayed or self._is_read_in_setup(statement))
        if statement.runs or any(
            frame.node in self.stages.split and not is_getter(frame.node) for frame in statement.callees.values()
        ):
            return True
        if node in self.stages.moved:
            return any(
                part.role is Role.METRIC for known in statement.definitions.values() for part in nodes_in(known.value)
            )
        if isinstance(node, cst.Return):
            return True
        defined = [
            known
            for known in statement.definitions.values()
            if (known.value and not isinstance(known.cell.key, tuple)) or known.cell.key == ("any key",)
        ]
        if defined and all(self.is_erased(known.value) for known in defined):
            return False
        is_repeated = statement in self.plan.replayed or statement in self.plan.tasks
        if is_repeated and isinstance(node, (cst.Assign, cst.AugAssign)) and self._defines_only_locals(statement):
            return self._is_read_in_setup(statement)
        return True

    def _returns_only_handles(self, function: cst.FunctionDef) -> bool:
        results = [
            known.value
            for frame in self.plan.analysis.frames
            if frame.node is function
            for known in frame.cell(("result",)).definitions
        ]
        return bool(results) and all(map(self.is_erased, results))

    @staticmethod
    def _defines_only_locals(statement: Statement) -> bool:
        return not any(isinstance(cell.owner, Object) and cell.owner.is_instance for cell in statement.definitions)

    def _is_read_in_setup(self, statement: Statement) -> bool:
        return any(
            definition in read.definitions and self._happens_in_setup(read, statement)
            for definition in statement.definitions.values()
            for read in definition.cell.reads
        )

    def _happens_in_setup(self, read: Read, writer: Statement) -> bool:
        reader = self.stages.outermost(read.statement)
        if self.plan.layers.is_read_by_setup(read):
            return True
        if any(reader.file.contains(run.fetches, read.node) for run in reader.runs.values()):
            return False
        if isinstance(reader.node, syntax.CONTROL):
            return True
        return reader is not writer and self.keeps(reader.node)


_LOCAL = frozenset([Constant("local_variables", "'local_variables'")])
