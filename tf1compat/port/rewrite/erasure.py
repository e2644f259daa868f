"""What the setup no longer has: sessions, graphs, and the handles of tensors and ops."""

import functools
from typing import Dict, Optional, Set

import libcst as cst

from tf1compat.port import syntax
from tf1compat.port.analysis.flow import (
    RESULT,
    Constant,
    Function,
    Node,
    Object,
    Read,
    Role,
    Statement,
    Value,
    ancestors,
    constant,
    nodes_in,
    of_type,
)
from tf1compat.port.plan.stages import is_getter, resets_metrics
from tf1compat.port.plan.uses import is_tested
from tf1compat.port.plan.whole import ProgramPlan


class Erasure:
    def __init__(self, plan: ProgramPlan) -> None:
        self.plan, self.stages = plan, plan.stages
        self.keeps_reuse = bool(plan.layers.by_name)
        self.is_erased_parameter = functools.lru_cache(maxsize=None)(self._is_erased_parameter)
        self._kept: Dict[cst.CSTNode, bool] = {}
        #: The arguments that may be a handle or None, for a parameter that is tested.
        self.marks: Set[cst.CSTNode] = set()
        #: The setup keeps these, with True in place of each handle.
        self.tested = self._tested_statements()

    def is_gone(self, node: Node) -> bool:
        """Return whether a port has nothing at all in place of `node`."""
        if node.role is Role.SESSION:
            return not any(part.is_monitor for part in ancestors({node}))
        if node.name == "Scope.reuse_variables":
            return not self.keeps_reuse
        return node.role is Role.INITIALIZER and self._is_first_initializer(node)

    def _is_first_initializer(self, node: Node) -> bool:
        """Return whether `node` only gives variables the values that TensorFlow 2 makes them with."""
        if node.name == "group":
            return all(self.is_gone(part) for part in node.inputs)
        if resets_metrics(node):
            return not any(made.role is Role.METRIC for made in self.plan.analysis.nodes)
        return not node.name.startswith("Iterator") and node not in self.stages.restarts

    def _tested_statements(self) -> Set[cst.CSTNode]:
        """Return the assignments of handles that the setup later tests for being there."""
        found = set()
        pending = [
            read
            for statement in self.plan.analysis.statements()
            for read in (statement.reads.values() if self.stages.is_visible(statement.frame) else ())
            if is_tested(statement, read.node) and self.is_erased(read.value) and not self._is_of_sessions(read.value)
        ]
        while pending:
            for known in pending.pop().definitions:
                if isinstance(known.statement.node, cst.Assign):
                    found.add(known.statement.node)
                elif known.source and constant(None) < known.value and known.source.node not in self.marks:
                    self.marks.add(known.source.node)
                    pending.append(known.source)
        return found

    @staticmethod
    def _is_of_sessions(value: Value) -> bool:
        return any(node.role is Role.SESSION for node in nodes_in(value))

    def is_erased(self, value: Value, in_step: bool = False, seen: Optional[Set[Object]] = None) -> bool:
        """Return whether `value` is nothing but handles that the setup, or else a step, does not have."""
        seen = set() if seen is None else seen
        parts = [part for part in value if not (isinstance(part, Constant) and part.value is None)]
        if not in_step and self.stages.computed.intersection(parts):
            # A constant that a loop or a branch replaces by a step's tensor, such as an RNN's first state.
            parts = [
                part for part in parts if getattr(part, "role", None) is not Role.TENSOR or part in self.stages.computed
            ]
        return bool(parts) and all(self._is_erased_part(part, in_step, seen) for part in parts)

    def _is_erased_part(self, part: object, in_step: bool, seen: Set[Object]) -> bool:
        if isinstance(part, Node):
            return self.is_gone(part) or (not in_step and self.stages.is_of_step(part))
        if not isinstance(part, Object) or in_step:
            return False
        if part.is_instance or part in seen:
            return part in seen or self.stages.is_computed(frozenset([part]))
        seen.add(part)
        values = [known.value for key, cell in part.cells.items() for known in cell.definitions if known.value]
        return bool(values) and all(self.is_erased(value, in_step, seen) for value in values)

    def _is_erased_parameter(self, function: cst.CSTNode, name: str) -> bool:
        frames = self.plan.analysis.calls_of(function)
        cells = [frame.cell(name) for frame in frames]
        reads = [read for cell in cells for read in cell.reads if cell.definitions[0] in read.definitions]
        if any(frame.is_callback or (not frame.caller and not frame.receiver) for frame in frames):
            return False
        if name == "reuse" and not self.keeps_reuse:
            return all(map(self._only_reuses, reads))
        value = frozenset().union(*(cell.definitions[0].value for cell in cells))
        if name in ("sess", "session") and not any(frame.caller for frame in frames):
            return all(self._is_run_receiver(read) for read in reads)
        is_asked_for = any(is_tested(read.statement, read.node) for read in reads)
        return self.is_erased(value, in_step=function not in self.stages.split) and not is_asked_for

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
        if node in self.tested or statement in self.plan.analysis.new_graphs:
            return True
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
        if any(made.name == "Scope.reuse_variables" for made in statement.nodes.values()):
            return self._is_scope_of_setup(statement)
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

    def _is_scope_of_setup(self, statement: Statement) -> bool:
        """Return whether the setup makes anything in the innermost variable scope around `statement`."""
        scope = statement.scopes[-1].statement if statement.scopes else None
        if scope is None or scope.frame is not statement.frame:
            return True
        inside = [
            other
            for other in statement.frame.statements.values()
            if any(level.statement is scope for level in other.scopes)
        ]
        return any(
            any(map(self.stages.is_visible, other.callees.values()))
            or (
                other.node not in self.stages.moved and any(made.role is Role.VARIABLE for made in other.nodes.values())
            )
            for other in inside
        )

    def _returns_only_handles(self, function: cst.FunctionDef) -> bool:
        frames = self.plan.analysis.calls_of(function)
        results = [
            known.value
            for frame in frames
            for known in frame.cell(RESULT).definitions
            if frame.caller or nodes_in(known.value)
        ]
        is_called_by_step = any(frame.caller and not self.stages.is_visible(frame) for frame in frames)
        is_of_step = any(self.stages.is_computed(frozenset([frame.receiver])) for frame in frames if frame.receiver)
        return bool(results) and all(map(self.is_erased, results)) and not is_called_by_step and not is_of_step

    @staticmethod
    def _defines_only_locals(statement: Statement) -> bool:
        return not any(isinstance(cell.owner, Object) and cell.owner.is_instance for cell in statement.definitions)

    def _is_read_in_setup(self, statement: Statement) -> bool:
        return any(
            definition in read.definitions and self._happens_in_setup(read, statement)
            for definition in statement.definitions.values()
            for read in definition.cell.reads
        )

    def _is_global(self, read: Read) -> bool:
        """Return whether a function that steps call takes a plain value from its module."""
        return (
            not self.stages.carries(read.value)
            and not of_type(read.value, Function)
            and all(getattr(known.cell.owner, "is_module", False) for known in read.definitions)
        )

    def _happens_in_setup(self, read: Read, writer: Statement) -> bool:
        reader = self.stages.outermost(read.statement)
        if self.plan.layers.is_read_by_setup(read):
            return True
        if any(reader.file.contains(run.fetches, read.node) for run in reader.runs.values()):
            return any(step.site is reader and not step.place for step in self.plan.steps)
        if reader.node in self.stages.moved and reader is not writer:
            return (read.statement is not reader and self._is_global(read)) or read in self.plan.uses.of(
                reader
            ).captured
        if isinstance(reader.node, syntax.CONTROL):
            return True
        return reader is not writer and self.keeps(reader.node)
