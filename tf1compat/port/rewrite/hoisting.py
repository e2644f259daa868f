"""Where the setup keeps each thing that it makes for the steps, and how they find it there."""

from dataclasses import dataclass
from typing import Dict, List, Optional, Set

import libcst as cst

from tf1compat.port import syntax
from tf1compat.port.analysis.flow import Role, Statement, initial_values, known
from tf1compat.port.plan import state
from tf1compat.port.plan.paths import KERAS_ATTRIBUTES, self_name
from tf1compat.port.plan.state import Makes, Site
from tf1compat.port.rewrite.context import Context


@dataclass
class Storage:
    """The variable or attribute that holds what one call makes."""

    site: Site
    name: str
    owner: Optional[str]
    #: Whether it is a list, to which the setup adds in a loop.
    is_list: bool = False
    #: The loop variable that indexes the list. Without one, the items are taken in turn.
    index: Optional[str] = None

    @property
    def place(self) -> str:
        return f"{self.owner}.{self.name}" if self.owner else self.name

    @property
    def iterator(self) -> str:
        return f"next_{self.name}"

    def item(self, in_step: bool) -> syntax.Expression:
        if not self.is_list:
            return syntax.expression(self.place)
        if not in_step:
            return syntax.expression(f"{self.place}[-1]")
        return syntax.expression(f"{self.place}[{self.index}]" if self.index else f"next({self.iterator})")


class Hoisting:
    def __init__(self, context: Context) -> None:
        self.context, layers = context, context.layers
        self.storage: Dict[cst.CSTNode, Storage] = {}
        self._taken: Dict[cst.CSTNode, Set[str]] = {}
        self._by_name: Dict[tuple, Storage] = {}
        for call, site in sorted(layers.hoisted.items(), key=lambda pair: pair[1].statement.first):
            if call not in layers.same_as:
                self.storage[call] = self._new_storage(site)
        for call, original in layers.same_as.items():
            if call in layers.hoisted and original in self.storage:
                self.storage[call] = self.storage[original]
        #: The calls that find what they make in a `LayerStore`.
        self.stored: Dict[cst.CSTNode, Site] = {}
        for statement in (*context.plan.tasks, *context.plan.replayed, *context.plan.estimators):
            self._find_stored(statement)
        for frame in context.plan.analysis.frames:
            if not frame.caller and not context.stages.is_visible(frame):
                for statement in frame.statements.values():
                    self._find_stored(statement)
        made = {
            node
            for site in self.stored.values()
            if site.makes is Makes.OBJECT
            for node in state.nodes_below(site.statement)
            if state.is_lasting(node)
        }
        #: The tensors and datasets that those calls are given.
        self.feed_stored = {
            node for node in initial_values(made) if node.role in (Role.TENSOR, Role.RANDOM, Role.DATASET)
        }

    def _find_stored(self, statement: Statement) -> None:
        for site in state.sites_of(self.context.stages, statement):
            is_known = site.call in self.stored and self.stored[site.call].makes is Makes.FUNCTION
            if site.call not in self.storage and not is_known:
                self.stored[site.call] = site
            for frame in site.callees if site.makes is Makes.FUNCTION else ():
                for inner in frame.statements.values():
                    self._find_stored(inner)

    def made_in(self, node: cst.CSTNode) -> List[Storage]:
        """Return what the setup makes for the statement `node`."""
        layers = self.context.layers
        found = [
            call for call, site in layers.hoisted.items() if site.statement.node is node and call not in layers.same_as
        ]
        order = {part: index for index, part in enumerate(syntax.walk_inside_out(node))} if found else {}
        return [
            Storage(layers.hoisted[call], *list(vars(self.storage[call]).values())[1:])
            for call in sorted(found, key=order.__getitem__)
        ]

    def _new_storage(self, site: Site) -> Storage:
        frame, file = site.statement.frame, site.statement.file
        layer = self.context.layers.layer_of(frame.node)
        control = (
            file.control_around(site.statement.node) if layer else self.context.stages.building_control(site.statement)
        )
        loops = [node for node in control if isinstance(node, syntax.LOOPS)]
        wanted, given = self._name_for(site, bool(loops))
        # Two branches that make the same variables keep them in the same attribute.
        key = (
            (frame.receiver and frame.parent) or frame.node,
            given,
            tuple(scope.name for scope in site.statement.scopes),
        )
        earlier = self._by_name.get(key)
        if (
            given
            and not loops
            and earlier
            and earlier.site.statement.file.are_in_other_branches(earlier.site.call, site.call)
        ):
            return earlier
        if layer and not layer.is_method:
            parameters = {parameter.name.value for parameter in syntax.parameters_of(layer.node)}
            taken = self._taken.setdefault(frame.node, {*KERAS_ATTRIBUTES, "name", *parameters})
            storage = Storage(site, syntax.unused_name(wanted, taken), "self")
            taken.add(storage.name)
        else:
            wanted = f"{wanted}_layer" if frame.receiver and wanted in KERAS_ATTRIBUTES else wanted
            storage = Storage(
                site, self.context.new_variable(frame, wanted), self_name(frame) if frame.receiver else None
            )
        if loops:
            storage.is_list = True
            inner = control[control.index(loops[0]) + 1 :]
            if all(isinstance(node, cst.With) for node in inner) and not _skips_turns(loops[0]):
                storage.index = _counter(loops[0])
        self._by_name[key] = storage
        return storage

    def _name_for(self, site: Site, is_list: bool) -> tuple:
        """Return a name for what `site` makes, and the name that the user gave it, if that is a constant."""
        statement, node = site.statement, site.statement.nodes.get(site.call)
        arguments = dict(node.arguments) if node else {}
        for frame in site.callees[:1]:
            arguments = {key: frame.cell(key).definitions[0].value for key in ("name", "scope") if key in frame.cells}
            layer = self.context.layers.layer_of(frame.node)
            scopes = [
                inner.scopes[len(statement.scopes)].name
                for inner in frame.statements.values()
                if len(inner.scopes) > len(statement.scopes)
            ]
            if layer and layer.scope and scopes and scopes[0]:
                arguments["name"] = state.constant(scopes[0])
        given = next(
            (
                known(arguments[key])
                for key in ("name", "scope")
                if isinstance(known(arguments.get(key, frozenset())), str)
            ),
            None,
        )
        others = [inner.nodes.get(site.call) for inner in self.context.stages.contexts[statement.node]]
        given = given if len({state.own_name(other) for other in others if other}) < 2 else None
        target = statement.node.targets[0].target if isinstance(statement.node, cst.Assign) else None
        target_name = syntax.code(target).rpartition(".")[2] if isinstance(target, (cst.Name, cst.Attribute)) else ""
        function = syntax.identifier(syntax.code(site.call.func).rpartition(".")[2])
        if node and node.role is Role.OPTIMIZER:
            prefix = (
                target_name.partition("_")[0]
                if "_" in target_name and not target_name.startswith(("train", "opt", "_"))
                else ""
            )
            name = f"{prefix}_optimizer".lstrip("_")
        elif node and node.role is Role.METRIC:
            name = f"{function}_metric"
        elif node and node.role is Role.ITERATOR and getattr(statement.node, "value", None) is not site.call:
            name = "iterator"
        elif site.makes is Makes.OBJECT and target_name and statement.node.value is site.call:
            name = target_name
        else:
            name = syntax.identifier(str(given)) if given else function
        return f"{name}{'_list' if site.makes is Makes.OBJECT else '_layers'}" if is_list else name, given


def _counter(loop: cst.CSTNode) -> Optional[str]:
    """Return the variable that counts the turns of `loop` from zero, if it has one."""
    if not isinstance(loop, cst.For) or not isinstance(loop.iter, cst.Call) or len(loop.iter.args) != 1:
        return None
    function, names = syntax.code(loop.iter.func), syntax.target_names(loop.target)
    return (
        names[0]
        if function in ("range", "xrange", "enumerate") and names[0] not in syntax.assigned_names(loop.body)
        else None
    )


def _skips_turns(loop: cst.CSTNode) -> bool:
    return any(isinstance(node, cst.Continue) for node in syntax.walk(loop))
