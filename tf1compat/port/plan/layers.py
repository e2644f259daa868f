"""Which functions become Keras layers, and where each lasting object is made and kept.

A call that makes something lasting is *hoisted* when the thing can be made before any tensor exists. A function whose
calls are all hoisted becomes a class. Any other keeps finding its variables by name, in a `LayerStore`.
"""

from dataclasses import dataclass, field, replace
from typing import Dict, Iterable, List, Optional, Set, Tuple

import libcst as cst

from tf1compat.port import old_names, syntax
from tf1compat.port.analysis.evaluator import TENSORS
from tf1compat.port.analysis.flow import (
    NOTHING,
    Definition,
    Frame,
    Function,
    Node,
    Read,
    Role,
    Statement,
    known,
    nodes_in,
    of_type,
)
from tf1compat.port.files import File
from tf1compat.port.plan import state
from tf1compat.port.plan.slices import headers_around
from tf1compat.port.plan.stages import Stages
from tf1compat.port.plan.state import Makes, Site

#: Arguments of the old layer functions and optimizers that are given anew in each call.
PER_CALL = ("inputs", "training", "is_training", "learning_rate", "labels", "predictions", "values", "weights")
_MODE_PARAMETERS = ("training", "is_training", "train", "is_train", "phase", "phase_train", "mode", "keep_prob")


@dataclass(eq=False)
class Layer:
    """A function or a method whose lasting objects move into a constructor."""

    file: File
    node: cst.FunctionDef
    frames: List[Frame]
    #: The parameters that `call` takes. The others go to the constructor.
    call_parameters: List[str] = field(default_factory=list)
    #: The parameters of `call` whose shapes the setup reads, and the expressions by which it does.
    shapes: Dict[cst.CSTNode, str] = field(default_factory=dict)
    #: The statements that the setup runs in order to work out the arguments of what it makes.
    setup: Set[cst.CSTNode] = field(default_factory=set)
    setup_parameters: Set[str] = field(default_factory=set)
    #: The variable scope around the whole body, whose name becomes the layer's.
    scope: Optional[cst.With] = None
    name: str = ""

    @property
    def is_method(self) -> bool:
        return self.frames[0].receiver is not None

    def is_unconditional(self, node: cst.CSTNode) -> bool:
        """Return whether `node` tests an Estimator's mode. One instance makes what any of the modes needs."""
        return (
            isinstance(node, cst.If) and _is_model_function(self.frames[0]) and "mode" in syntax.code(node.test).lower()
        )


class Layers:
    def __init__(self, stages: Stages, in_steps: Iterable[Statement]) -> None:
        self.stages = stages
        self._roots = list(in_steps)
        self._plain_calls = [frame for frame in stages.analysis.frames if frame.call and not frame.is_callback]
        self.sharing = state.Sharing(stages.analysis.nodes)
        #: The nodes that find their variables by name.
        self.by_name: Set[Node] = set(self.sharing.scoped)
        while True:
            count = len(self.by_name)
            self.classes: Dict[cst.CSTNode, Optional[Layer]] = {}
            #: For a call that gets the same instance as another, that other call.
            self.same_as: Dict[cst.CSTNode, cst.CSTNode] = {}
            self.hoisted: Dict[cst.CSTNode, Site] = {}
            self._also_per_call: Dict[cst.CSTNode, Set[str]] = {}
            self._owners: Dict[Node, List[cst.CSTNode]] = {}
            for pair in self.sharing.pairs:
                if not self.by_name.isdisjoint(pair) or not self._share_instance(*pair):
                    self.by_name.update(pair)
            self._hoist_in_split_functions()
            for node, calls in self._owners.items():
                if not all(call in self.hoisted or self._is_hoisting_method(node, call) for call in calls):
                    self.by_name.add(node)
            if len(self.by_name) == count:
                break

    def layer_of(self, function: cst.CSTNode) -> Optional[Layer]:
        return self.classes.get(function)

    def is_read_by_setup(self, read: Read) -> bool:
        """Return whether `read` is in an argument for the making of a hoisted object, or in a function that is one."""
        chain = read.statement.chain
        places = zip(chain, [read.node, *(inner.frame.call for inner in chain)])
        return any(
            statement.file.contains(part, node)
            for statement, node in places
            for site in self.hoisted.values()
            if site.statement.node is statement.node and (statement is read.statement or site.makes is Makes.OBJECT)
            for part in self.setup_arguments(site)
        )

    def needs_store(self, statement: Statement) -> bool:
        """Return whether running `statement` in a step makes anything that is not hoisted."""
        for site in state.sites_of(self.stages, statement):
            if site.call not in self.hoisted and not self._calls_hoisting_method(site):
                return True
        return any(node in self.by_name for node in state.nodes_below(statement))

    def _is_hoisting_method(self, node: Node, call: cst.CSTNode) -> bool:
        statement = next(statement for statement, link in state.chain_to(node) if link is call)
        return any(
            site.call is call and self._calls_hoisting_method(site) for site in state.sites_of(self.stages, statement)
        )

    def _calls_hoisting_method(self, site: Site) -> bool:
        layers = [self.classes.get(frame.node) for frame in site.callees]
        return bool(layers) and all(layer and layer.is_method for layer in layers)

    def _share_instance(self, first: Node, second: Node) -> bool:
        """Arrange for the two calls that lead to `first` and `second` to use one instance, if they can."""
        chains = state.divergence(first, second)
        if chains is None or first.name == "Layer.call" or state.roles.RNN_FUNCTIONS.fullmatch(first.name):
            # A layer object has its own variables, unless a second object is meant to get them too.
            layers = [{part for part in node.inputs if part.role is Role.LAYER} for node in (first, second)]
            return layers[0] == layers[1]
        one, other = chains
        if len(one) != len(other) or state.full_name(first) != state.full_name(second):
            return False
        outer = [[scope.name for scope in chain[0][0].scopes] for chain in chains]
        while len(one) > 1 and one[1][0].frame.receiver and one[1][0].frame.receiver is other[1][0].frame.receiver:
            if [link for _, link in one[1:]] == [link for _, link in other[1:]]:
                # The same method of the same object makes its layers once, if the calls agree about their names.
                for node, chain in ((first, one), (second, other)):
                    self._owners.setdefault(node, []).append(chain[0][1])
                return None not in outer[0] and self._agree(one[1][0].frame, other[1][0].frame)
            one, other = one[1:], other[1:]
        frames = one[0][0].frame, other[0][0].frame
        if frames[0] is not frames[1] and (not frames[0].receiver or frames[0].receiver is not frames[1].receiver):
            return False
        if [link for _, link in one[1:]] != [link for _, link in other[1:]] or one[0][1] is other[0][1]:
            return False
        if None in (scope.name for scope in one[0][0].scopes) or any(chain[0][0].loops for chain in (one, other)):
            return False
        if len(one) > 1:
            if any(node.name == "Variable" for node in state.nodes_in_frame(one[1][0].frame)):
                return False
            if not self._agree(one[1][0].frame, other[1][0].frame):
                return False
        elif not isinstance(state.own_name(first), str):
            return False
        if one[0][0].file.are_in_other_branches(one[0][0].node, other[0][0].node):
            return True
        self.same_as.setdefault(other[0][1], self.same_as.get(one[0][1], one[0][1]))
        for node, chain in ((first, one), (second, other)):
            self._owners.setdefault(node, []).append(chain[0][1])
        return True

    def _agree(self, one: Frame, other: Frame) -> bool:
        """Note the parameters in which two calls of a function differ. They must then be given in each call."""
        for parameter in syntax.parameters_of(one.node):
            bound = [frame.cell(parameter.name.value).definitions[0] for frame in (one, other)]
            texts = [definition.expression and syntax.code(definition.expression) for definition in bound]
            is_constant = known(bound[0].value, bound) is not bound
            if bound[0].value != bound[1].value or (texts[0] != texts[1] and not is_constant):
                self._also_per_call.setdefault(one.node, set()).add(parameter.name.value)
        return True

    def _hoist_in_split_functions(self) -> None:
        sites: Dict[cst.CSTNode, List[Site]] = {}
        for statement in self._roots:
            for site in self._sites(statement):
                sites.setdefault(site.call, []).append(site)
        for call, contexts in sites.items():
            if all(self._can_hoist(site) and self._is_set_up_once(site) for site in contexts):
                self.hoisted[call] = contexts[0]

    def _sites(self, statement: Statement) -> List[Site]:
        """Return the sites of `statement`, and the making of each instance whose methods are sites."""
        sites = state.sites_of(self.stages, statement)
        for site in [site for site in sites if any(map(_is_model_function, site.callees))]:
            self._convert(site.callees[0].node)
            sites.remove(site)
        for site in list(sites):
            for frame in site.callees:
                made = frame.receiver
                if made and made.statement is statement and site.makes is Makes.FUNCTION and self._convert(frame.node):
                    sites.insert(0, Site(statement, made.node, Makes.OBJECT))
        return sites

    def _is_set_up_once(self, site: Site) -> bool:
        """Return whether the setup of a split function has all that making the object of `site` needs."""
        headers = headers_around(site.statement, self.stages.building_control(site.statement))
        if any(header.node in self.stages.moved and not isinstance(header.node, cst.With) for header in headers):
            return False
        return not any(
            self.stages.is_computed(site.statement.values.get(node, NOTHING)) for node in self.setup_arguments(site)
        )

    def _can_hoist(self, site: Site) -> bool:
        file = site.statement.file
        for outer in file.ancestors(site.call):
            if isinstance(outer, (cst.Lambda, *syntax.COMPREHENSIONS)) and file.contains(site.statement.node, outer):
                return False
        if not isinstance(site.statement.node, cst.BaseSmallStatement):
            return False
        below = [
            site.statement.nodes.get(site.call),
            *(node for frame in site.callees for node in state.nodes_in_frame(frame)),
        ]
        if site.makes is not Makes.OBJECT and not self.by_name.isdisjoint(below):
            return False
        if site.makes is Makes.APPLIED_LAYER:
            made = site.statement.nodes[site.call]
            return (is_direct(site) and not made.name.startswith("contrib.")) or self._is_plain_contrib(site, made)
        if site.makes is Makes.FUNCTION:
            layer = self._convert(site.callees[0].node) if len(site.callees) == 1 else None
            return layer is not None and not layer.is_method
        return True

    def _is_plain_contrib(self, site: Site, node: Node) -> bool:
        has_arg_scopes = any(made.name.endswith("arg_scope") for made in self.stages.analysis.nodes)
        return (
            is_direct(site)
            and not has_arg_scopes
            and node.name in HOISTABLE_CONTRIB
            and "normalizer_params" not in node.arguments
        )

    def setup_arguments(self, site: Site) -> List[cst.CSTNode]:
        """Return the expressions in the call of `site` that making its object evaluates."""
        if site.makes is Makes.FUNCTION:
            layer = self.classes[site.callees[0].node]
            assert layer
            bound = [site.callees[0].cell(name).definitions[0] for name in constructor_parameters(layer)]
            return [definition.expression for definition in bound if definition.expression]
        node = site.statement.nodes.get(site.call)
        if node is None or node.role is Role.METRIC:
            return [] if node else [site.call.func, *(given.value for given in site.call.args)]
        if node.role is Role.ITERATOR:
            return [site.call]
        names = old_names.parameters(node.name)
        keyed = [
            (given.keyword.value if given.keyword else "".join(names[i : i + 1]), given.value)
            for i, given in enumerate(site.call.args)
        ]
        is_fixed_rate = node.role is Role.OPTIMIZER and node not in self.stages.computed
        return [value for key, value in keyed if key not in PER_CALL or is_fixed_rate]

    def _convert(self, function: cst.CSTNode) -> Optional[Layer]:
        """Return the layer that `function` becomes, or None if it has to stay a function."""
        if function not in self.classes:
            self.classes[function] = None
            frames = self.stages.analysis.calls_of(function)
            if isinstance(function, cst.FunctionDef) and self._is_called_plainly(function, frames):
                layer = Layer(frames[0].file, function, frames, scope=_outer_scope(frames[0]))
                sites = [site for frame in frames for inner in frame.statements.values() for site in self._sites(inner)]
                sites = [
                    site
                    for site in sites
                    if not (
                        site.makes is Makes.FUNCTION
                        and site.callees[0].receiver
                        and self._convert(site.callees[0].node)
                    )
                ]
                if all(map(self._can_hoist, sites)) and self._plan_setup(layer, sites):
                    self.classes[function] = layer
                    self.hoisted.update((site.call, site) for site in reversed(sites))
        return self.classes[function]

    def _is_called_plainly(self, function: cst.FunctionDef, frames: List[Frame]) -> bool:
        if function.decorators or any(parameter.star in ("*", "**") for parameter in syntax.parameters_of(function)):
            return False
        if any(isinstance(node, cst.Yield) for node in syntax.walk(function)) or not all(
            frame.caller for frame in frames
        ):
            return False
        if frames[0].receiver:
            return self._is_called_once_on_each(frames)
        reads = (read for frame in frames for inner in frame.statements.values() for read in inner.reads.values())
        if any(
            self.stages.carries(known.value)
            and known.cell.owner is frames[0].parent
            and read.node not in self.stages.looked_up
            for read in reads
            for known in read.definitions
        ):
            return False  # It reads a step's tensors as globals, so it has to be defined inside the step.
        calls = [frame.call for frame in frames]
        if (
            not frames[0].parent
            or not frames[0].parent.is_module
            or any(frame.is_callback and not _is_model_function(frame) for frame in frames)
        ):
            return False
        if any(isinstance(call, cst.Call) and any(given.star for given in call.args) for call in calls):
            return False
        if any(other.node is not function and other.call in calls for other in self._plain_calls):
            return False  # The same call may be of another function.
        # Every mention of the function must be a call of it, since a class is called differently.
        callees = {call.func for call in calls if isinstance(call, cst.Call)}
        return all(
            node in callees
            or node is function
            or any(_is_model_function(frame) and frame.caller is statement for frame in frames)
            for contexts in self.stages.contexts.values()
            for statement in contexts
            for node, value in statement.values.items()
            if any(held.node is function for held in of_type(value, Function))
        )

    def _is_called_once_on_each(self, frames: List[Frame]) -> bool:
        """Return whether each instance makes the layers of a method only once."""
        if frames[0].node.name.value == "__init__" or any(frame.is_callback for frame in frames):
            return False
        if not any(constructor_of(frame) for frame in frames):
            return False
        for receiver in {frame.receiver for frame in frames}:
            calls = [frame for frame in frames if frame.receiver is receiver]
            caller = calls[0].caller
            if caller and receiver and caller.loops and caller is not receiver.statement:
                return False
            for later in calls[1:]:
                if not all(node in self._owners for node in state.nodes_in_frame(later) if _is_new(node)):
                    return False
        return True

    def _plan_setup(self, layer: Layer, sites: List[Site]) -> bool:
        """Find what the setup of `layer` needs, and return whether all of that is known before it is called."""
        parameters = [parameter.name.value for parameter in syntax.parameters_of(layer.node)]
        tensors = {name for frame in layer.frames for name in parameters if _holds_tensors(self.stages, frame, name)}
        pending: List[Tuple[Statement, cst.CSTNode]] = []
        for site in sites:
            if site.call not in self.same_as:
                pending += [(site.statement, node) for node in self.setup_arguments(site)]
                pending += _headers(site.statement, layer)
        if layer.scope:
            pending += [(frame.statements[layer.scope], scope_name(layer.scope)) for frame in layer.frames]
        seen: Set[Tuple[Statement, cst.CSTNode]] = set()
        hoisted = {site.call for site in sites if site.makes is Makes.OBJECT}
        while pending:
            statement, node = pending.pop()
            if (statement, node) in seen:
                continue
            seen.add((statement, node))
            shaped = _shape_of_parameter(statement, node)
            made = statement.nodes.get(node)
            if shaped and not layer.is_method:
                layer.shapes[node] = shaped
                continue
            if made and self.stages.needs_tensors(made):
                return False
            if isinstance(node, cst.Call) and any(frame.call is node for frame in statement.callees.values()):
                below = [
                    inner
                    for frame in statement.callees.values()
                    if frame.call is node
                    for inner in state.nodes_in_frame(frame)
                ]
                if node not in hoisted and any(map(self.stages.needs_tensors, below)):
                    return False
            read = statement.reads.get(node) if isinstance(node, (cst.Name, cst.Attribute)) else None
            for each in [read] if read else self._reads_from_around(statement, node):
                if not all(self._follow(layer, each, definition, tensors, pending) for definition in each.definitions):
                    return False
            pending += [(statement, child) for child in syntax.children(node)]
        tensors |= {"features", "labels", "mode"} if _is_model_function(layer.frames[0]) else set()
        per_call = tensors | self._also_per_call.get(layer.node, set()) | set(_MODE_PARAMETERS) - layer.setup_parameters
        if layer.setup_parameters & per_call:
            return False
        layer.call_parameters = [name for name in parameters if name in per_call]
        return not (layer.is_method and layer.setup_parameters - set(parameters[:1]))

    def _reads_from_around(self, statement: Statement, node: cst.CSTNode) -> List[Read]:
        """Return what `node` reads of the variables around `statement`, if it is a statement of a nested function."""
        return [
            replace(read, statement=statement)
            for inner in self.stages.contexts.get(node, ())
            if inner.frame is not statement.frame and statement.frame in inner.frame.enclosing()
            for read in inner.reads.values()
            if any(known.cell.owner is statement.frame for known in read.definitions)
        ]

    def _follow(self, layer: Layer, read: Read, definition: Definition, tensors: Set[str], pending: list) -> bool:
        statement = definition.statement
        if statement.frame is not read.statement.frame:
            is_attribute = definition.cell.owner is read.statement.frame.receiver
            return not self.stages.is_computed(definition.value) and (
                not is_attribute or statement.frame is constructor_of(read.statement.frame)
            )
        if isinstance(statement.node, cst.Param):
            layer.setup_parameters.add(str(definition.cell.key))
            return definition.cell.key not in tensors
        if not isinstance(statement.node, syntax.CONTROL):
            layer.setup.add(statement.node)
        pending += [(statement, part) for part in syntax.header_of(statement.node)] + _headers(statement, layer)
        for filler in read.contents:
            if filler.statement.frame is statement.frame and not isinstance(filler.statement.node, cst.Param):
                layer.setup.add(filler.statement.node)
                pending += [(filler.statement, filler.statement.node), *_headers(filler.statement, layer)]
        return True


HOISTABLE_CONTRIB = ("contrib.layers.batch_norm", "contrib.layers.layer_norm")


def is_direct(site: Site) -> bool:
    """Return whether the call of `site` names a function of TensorFlow's, and not a variable that holds one."""
    return site.statement.frame.file.is_imported(site.call.func) and not any(given.star for given in site.call.args)


def constructor_parameters(layer: Layer) -> List[str]:
    names = [parameter.name.value for parameter in syntax.parameters_of(layer.node)]
    return [name for name in names if name not in layer.call_parameters]


def constructor_of(frame: Frame) -> Optional[Frame]:
    """Return the call of `__init__` that made the object of the method call `frame`, if the same class defines both."""
    calls = frame.receiver.statement.callees.values() if frame.receiver else ()
    return next(
        (
            call
            for call in calls
            if call.receiver is frame.receiver and call.parent is frame.parent and call.node.name.value == "__init__"
        ),
        None,
    )


def scope_name(scope: cst.With) -> cst.CSTNode:
    return scope.items[0].item.args[0].value


def _is_new(node: Node) -> bool:
    return state.is_lasting(node) or state.is_applied_layer(node)


def _is_model_function(frame: Frame) -> bool:
    made = frame.given_to
    return made is not None and made.name == "estimator.Estimator"


def _headers(statement: Statement, layer: Layer) -> List[Tuple[Statement, cst.CSTNode]]:
    """Return what the setup must evaluate of the loops and conditions around `statement`, and of its scopes' names."""
    found = []
    for header in headers_around(statement, statement.file.control_around(statement.node)):
        if layer.is_unconditional(header.node):
            continue
        if not isinstance(header.node, cst.With):
            found += [(header, part) for part in syntax.header_of(header.node)]
        elif header.node is not layer.scope and _is_scope(header):
            found.append((header, scope_name(header.node)))
    return found


def _is_scope(header: Statement) -> bool:
    made = header.nodes.get(header.node.items[0].item)
    return made is not None and made.name == "variable_scope" and bool(made.expression.args)


def _outer_scope(frame: Frame) -> Optional[cst.With]:
    """Return the variable scope that holds all that the function of `frame` makes, if there is one."""
    makers = [
        statement
        for statement in frame.statements.values()
        if any(map(_is_new, state.nodes_below(statement)))
        or any(map(state.builds_lazily, state.nodes_below(statement)))
    ]
    outermost = {next(iter(frame.file.control_around(statement.node)), None) for statement in makers}
    scope = outermost.pop() if len(outermost) == 1 else None
    if (
        frame.receiver
        or not isinstance(scope, cst.With)
        or len(scope.items) > 1
        or not _is_scope(frame.statements[scope])
    ):
        return None
    names = {name.value for name in syntax.free_names(scope_name(scope))}
    return scope if names.isdisjoint(syntax.assigned_names(frame.node.body)) else None


def _holds_tensors(stages: Stages, frame: Frame, parameter: str) -> bool:
    value = frame.cell(parameter).definitions[0].value
    if frame.receiver in value:
        return False
    return any(
        node.role in (*TENSORS, Role.UPDATE)
        and (node in stages.computed or node.role is not Role.TENSOR or node in stages.fed)
        for node in nodes_in(value)
    ) or (stages.is_computed(value) and not nodes_in(value))


def _shape_of_parameter(statement: Statement, node: cst.CSTNode) -> Optional[str]:
    """Return the name of the parameter whose static shape `node` is, as in `x.shape` or `x.get_shape()`."""
    attribute = node.func if isinstance(node, cst.Call) else node
    if isinstance(attribute, cst.Attribute) and attribute.attr.value == ("shape" if attribute is node else "get_shape"):
        read = statement.reads.get(attribute.value)
        if (
            read
            and nodes_in(read.value)
            and all(isinstance(known.statement.node, cst.Param) for known in read.definitions)
        ):
            return syntax.code(attribute.value)
    return None
