"""Collections of variables. A port has none, so it asks the objects that hold the variables."""

from typing import Dict, List, Optional, Set

import libcst as cst

from tf1compat.port import syntax
from tf1compat.port.analysis.flow import Frame, Node, Object, Role, Statement
from tf1compat.port.plan import state
from tf1compat.port.plan.paths import Place
from tf1compat.port.rewrite.call import OldCall
from tf1compat.port.rewrite.context import Context
from tf1compat.port.syntax import Expression

_ASKERS = (
    "train.Saver",
    "local_variables_initializer",
    "variables_initializer",
    "contrib.layers.model_analyzer.analyze_vars",
)


class Collections:
    def __init__(self, context: Context) -> None:
        self.context = context
        self._holders: Dict[cst.CSTNode, List[str]] = {}
        self._blocks: Set[cst.CSTNode] = set()
        for node in context.plan.analysis.nodes:
            if self._asks(node) and node.expression not in self._holders:
                self._holders[node.expression] = self._find(node)

    def _asks(self, node: Node) -> bool:
        if node.role is Role.INITIALIZER:
            return not self.context.erasure.is_gone(node) and node.name.endswith("variables_initializer")
        if node.name == "train.Saver":
            return "var_list" not in node.arguments
        is_regularization = "regularization" in node.name + str(
            state.known(node.arguments.get("key", frozenset()), "")
        ) or node.name.endswith("get_total_loss")
        return (
            (node.role is Role.VARIABLES and node.name != "Layer.variables")
            or is_regularization
            or "Monitored" in node.name
        )

    def holders(self, call: cst.CSTNode, with_optimizers: bool = False) -> List[Expression]:
        names = self._holders.get(call, [])
        return [syntax.expression(self.context.refer(name) if name.startswith("support.") else name) for name in names]

    def variables(self, call: OldCall, trainable: bool, collection: Optional[Expression] = None) -> Expression:
        holders = self.holders(call.original)
        options = {"scope": call["scope"]} if "scope" in call else {}
        options.update({"collection": collection} if collection else {})
        if call.original in self._blocks and not options:
            return cst.Attribute(holders[0], cst.Name("trainable_variables" if trainable else "variables"))
        return self.context.call(
            "support.trainable_variables_of" if trainable else "support.variables_of", *holders, **options
        )

    def _find(self, asker: Node) -> List[str]:
        """Return expressions for all that holds a variable which was made before `asker`, handing them down if need be."""
        context, statement = self.context, asker.statement
        made = [
            node
            for node in context.plan.analysis.nodes
            if node.statement.graph == statement.graph
            and node.order < asker.order
            and (node.role is not Role.OPTIMIZER or asker.role is not Role.VARIABLES)
            and (state.is_lasting(node) or state.is_applied_layer(node) or node.name.endswith("global_step"))
        ]
        shared = ["support.global_step()"] if any(node.name.endswith("global_step") for node in made) else []
        owners = list(
            dict.fromkeys(
                self._in_split_function(node.statement) for node in made if not node.name.endswith("global_step")
            )
        )
        if any(
            outer.frame.is_callback and outer.frame.caller and "Estimator" in syntax.code(outer.frame.call)
            for outer in (statement, *statement.frame.callers())
        ):  # type: ignore[arg-type]
            return ["support.current_model()"]
        chain = [statement, *statement.frame.callers()]
        for depth, outer in enumerate(chain):
            if not context.stages.is_visible(outer.frame):
                continue
            names = [self._names(Place(outer.frame), owner) for owner in owners]
            if None not in names:
                found = list(dict.fromkeys(name for each in names for name in each or ()))
                if len(found) == 1 and not shared and self._is_block(Place(outer.frame), owners):
                    self._blocks.add(asker.expression)
                return shared + (self._hand_down(found, [inner.frame for inner in chain[:depth]]) if found else [])
        context.problem(asker.expression, "cannot reach all the variables of the graph from here")
        return []

    def _is_block(self, place: Place, owners: List[Statement]) -> bool:
        return all(
            owner.frame.receiver and self.context.definitions.becomes_block(owner.frame.receiver) for owner in owners
        )

    def _hand_down(self, holders: List[str], frames: List[Frame]) -> List[str]:
        value = holders[0] if len(holders) == 1 else f"[{', '.join(holders)}]"
        for frame in reversed(frames):
            name = syntax.unused_name("model", syntax.local_names(frame.node))  # type: ignore[arg-type]
            if name not in self.context.added_parameters[frame.node]:
                self.context.added_parameters[frame.node].append(name)
            self.context.added_arguments[frame.call][name] = value  # type: ignore[index]
            value = name
        return [value] if frames else holders

    def _in_split_function(self, statement: Statement) -> Statement:
        chain = [statement, *statement.frame.callers()]
        return next((outer for outer in chain if outer.frame.node in self.context.stages.split), chain[-1])

    def _names(self, place: Place, owner: Statement) -> Optional[List[str]]:
        """Return what holds the variables that `owner` makes, or None if `place` cannot name it."""
        context, frame, paths = self.context, owner.frame, self.context.plan.paths
        kept = (
            [cell for cell in owner.definitions if cell.owner is frame and isinstance(cell.key, str)]
            if context.erasure.keeps(owner.node)
            else []
        )
        if frame.receiver:
            if not any(isinstance(cell.owner, Object) and cell.owner is frame.receiver for cell in owner.definitions):
                for cell in kept:
                    context.plan.attributes.of(frame, str(cell.key))
            path = paths.to(place, frame.receiver)
            return path and [path]  # type: ignore[return-value]
        names = [storage.name for storage in context.hoisting.made_in(owner.node)] or [str(cell.key) for cell in kept]
        segment = context.plan.segment_of.get(owner.node)
        names += [segment.store] if segment and segment.store else []
        if not kept and context.erasure.keeps(owner.node):
            names += [
                name.value
                for name in syntax.free_names(owner.node)
                if name.value in frame.cells
                and any(
                    isinstance(part, Object) for known in frame.cell(name.value).definitions for part in known.value
                )
            ][:1]
        if not place.sees(frame):
            module = paths.to(place, frame)
            return module and [f"{module}.{name}" for name in names]  # type: ignore[return-value]
        if any(isinstance(outer, cst.If) for outer in context.stages.building_control(owner)):
            return [
                f"{'globals' if frame.is_module else 'locals'}().get({syntax.code(syntax.string(name))})"
                for name in names
            ]
        return names
