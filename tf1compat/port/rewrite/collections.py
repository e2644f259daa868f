"""Collections of variables. A port asks the objects that hold the variables, where it can name them all.

In any other program, each variable, layer and optimizer is put on a list as it is made, and that list is asked.
"""

from typing import Dict, List, Optional, Set

import libcst as cst

from tf1compat.port import syntax
from tf1compat.port.analysis.flow import NOTHING, Node, Object, Role, Statement, are_exclusive, known, nodes_in
from tf1compat.port.plan import state
from tf1compat.port.plan.paths import Place
from tf1compat.port.rewrite.call import OldCall
from tf1compat.port.rewrite.context import Context
from tf1compat.port.syntax import Expression

_USE_THE_LIST = ("train.init_from_checkpoint", "MovingAverage.variables_to_restore")
_GLOBAL_STEP = "support.get_global_step()"


class Collections:
    def __init__(self, context: Context) -> None:
        self.context = context
        self._holders: Dict[cst.CSTNode, Optional[List[str]]] = {}
        self._blocks: Set[cst.CSTNode] = set()
        nodes = context.plan.analysis.nodes
        for node in filter(self._asks, nodes):
            found = self._find(node)
            self._holders[node.expression] = found if self._holders.get(node.expression, found) == found else None
        #: Whether all that the program makes is put on the list.
        self.tracks = None in self._holders.values() or any(node.name in _USE_THE_LIST for node in nodes)
        has_global_step = any(node.name.endswith("global_step") for node in nodes)
        #: Whether anything is remembered that a new graph would not have.
        self.has_memory = self.tracks or has_global_step or bool(context.layers.by_name)

    def _asks(self, node: Node) -> bool:
        if node.role is Role.INITIALIZER:
            return not self.context.erasure.is_gone(node) and node.name.endswith("_variables_initializer")
        if node.name == "train.Saver":
            return saves_everything(node)
        key = str(known(node.arguments.get("key", NOTHING), ""))
        is_regularization = key == "regularization_losses" or node.name.endswith("get_total_loss")
        return (node.role is Role.VARIABLES and node.name != "Layer.variables") or is_regularization or node.is_monitor

    def holders(self, call: cst.CSTNode) -> List[Expression]:
        names = self._holders.get(call, [])
        if names is None or (self.tracks and "support.current_model()" not in names):
            names = ["support.tracked_so_far()"]
        return [
            syntax.expression(self.context.refer(name[:-2]) + "()" if name.startswith("support.") else name)
            for name in names
        ]

    def variables(self, call: OldCall, function: str, collection: Optional[Expression] = None) -> Expression:
        """Return a call of the support module's `function`, which picks variables from their holders."""
        holders = self.holders(call.original)
        options = {"scope": call["scope"]} if "scope" in call else {}
        options.update({"collection": collection} if collection else {})
        if call.original in self._blocks and not self.tracks and not options and not function.startswith("local"):
            return cst.Attribute(holders[0], cst.Name(function[: -len("_of")]))
        return self.context.call(f"support.{function}", *holders, **options)

    def _find(self, asker: Node) -> Optional[List[str]]:
        """Return expressions for all that holds a variable which was made before `asker`, if it can name them."""
        context, statement = self.context, asker.statement
        for outer in statement.chain:
            given_to = outer.frame.given_to
            if given_to and given_to.is_estimator:
                return ["support.current_model()"]
        made = [
            node
            for node in context.plan.analysis.nodes
            if node.statement.graph == statement.graph
            and node.order < asker.order
            and not are_exclusive(node.statement, statement)
            and node.role is not Role.ITERATOR
            and (node.role is not Role.OPTIMIZER or asker.role is not Role.VARIABLES)
            and (state.is_lasting(node) or state.is_applied_layer(node) or node.name.endswith("global_step"))
        ]
        shared = [_GLOBAL_STEP] if any(node.name.endswith("global_step") for node in made) else []
        owners = list(
            dict.fromkeys(
                self._in_split_function(node.statement) for node in made if not node.name.endswith("global_step")
            )
        )
        names = [self._names(Place(statement.frame), owner) for owner in owners]
        if None in names or not context.stages.is_visible(statement.frame):
            return None
        found = list(dict.fromkeys(name for each in names for name in each or ()))
        receivers = {owner.frame.receiver for owner in owners}
        if (
            len(found) == 1
            and not shared
            and all(each and context.definitions.becomes_block(each) for each in receivers)
        ):
            self._blocks.add(asker.expression)
        return shared + found

    def _in_split_function(self, statement: Statement) -> Statement:
        chain = statement.chain
        return next((outer for outer in chain if outer.frame.node in self.context.stages.split), chain[-1])

    def _names(self, place: Place, owner: Statement) -> Optional[List[str]]:
        """Return what holds the variables that `owner` makes, or None if `place` cannot always name it."""
        context, frame, paths = self.context, owner.frame, self.context.plan.paths
        is_kept = context.erasure.keeps(owner.node) and owner.node not in context.stages.moved
        kept = [
            str(cell.key) for cell in owner.definitions if cell.owner is frame and isinstance(cell.key, str) and is_kept
        ]
        is_attribute = any(
            isinstance(cell.owner, Object) and cell.owner is frame.receiver for cell in owner.definitions
        )
        if frame.receiver:
            made_in = frame.receiver.statement
            is_certain = (
                frame.receiver is place.frame.receiver
                or not context.stages.building_control(made_in)
                or _is_plain(context, made_in)
            )
            if not is_certain or (is_kept and not is_attribute and not kept):
                return None
            for variable in () if is_attribute else kept:
                context.plan.attributes.of(frame, variable)
            path = paths.to(place, frame.receiver)
            is_foreign = place.frame.receiver and path and path.partition(".")[0] not in place.frame.local_names
            return [path] if path and not is_foreign else None
        if not _is_plain(context, owner) or (is_kept and not kept):
            return None
        names = [storage.name for storage in context.hoisting.made_in(owner.node)] or kept
        if any(len(frame.cell(name).definitions) > 1 for name in kept):
            return None
        segment = context.plan.segment_of.get(owner.node)
        names += [segment.store] if segment and segment.store else []
        if place.sees(frame):
            return names
        module = paths.to(place, frame)
        return [f"{module}.{name}" for name in names] if module else None


def _is_plain(context: Context, statement: Statement) -> bool:
    """Return whether `statement` runs exactly once in its function."""
    return all(isinstance(outer, cst.With) for outer in context.stages.building_control(statement))


def saves_everything(saver: Node) -> bool:
    """Return whether a saver is given no variables, or the whole global collection, which had the optimizers' too."""
    given = saver.arguments.get("var_list", NOTHING)
    listed = nodes_in(given)
    is_whole = len(given) == 1 and any(node.name == "global_variables" and not node.arguments for node in listed)
    return (not listed and known(given) is None and len(given) < 2 and "unknown" not in given) or is_whole
