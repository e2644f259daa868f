"""Which values exist only while a step runs, and which functions must be taken apart because of that.

Old code builds everything once. A port *sets up* once, and *computes* in every step. A function that only computes
stays whole, and the steps call it. One that does both is *split*: its computing statements move into steps.
"""

import collections
from typing import DefaultDict, Dict, Iterator, List, Set

import libcst as cst

from tf1compat.port import syntax
from tf1compat.port.analysis import roles
from tf1compat.port.analysis.flow import (
    NOTHING,
    RESULT,
    Definition,
    Frame,
    Node,
    Object,
    Role,
    Run,
    Statement,
    Value,
    ancestors,
    are_exclusive,
    contents,
    initial_values,
    known,
    nodes_in,
    of_type,
)
from tf1compat.port.analysis.interpreter import Analysis
from tf1compat.port.files import File

OPS = (Role.UPDATE, Role.GROUP)
EFFECTS = (Role.UPDATE, Role.EFFECT)
GRADIENTS = ("Optimizer.minimize", "Optimizer.compute_gradients")
_EAGER_NAMES = ("GradientTape", "enable_eager_execution", ".numpy")
_COMPUTED = (Role.OPTIMIZER, Role.TENSOR, Role.RANDOM, Role.SHAPE, *EFFECTS, Role.GROUP)
_PER_STEP_NAMES = (
    "parameter",
    "collection",
    "summary.merge_all",
    "summary.merge",
    "py_func",
    "Print",
    "Layer.call",
    "TensorArray",
    "add_to_collection",
    "MovingAverage.average",
    "data.Iterator.from_string_handle",
    "losses.get_regularization_loss",
    "losses.get_regularization_losses",
    "losses.get_total_loss",
    "losses.get_losses",
    "contrib.losses.get_total_loss",
)


class Stages:
    def __init__(self, analysis: Analysis, also_split: Set[cst.CSTNode], late: Set[cst.CSTNode]) -> None:
        self.analysis = analysis
        #: The expressions that read a collection of variables which is only complete once a step is traced.
        self._late = late
        fed = {node for run in analysis.runs for node in run.fed}
        # A function is written once for all its calls, so a constant that one of them has fed is an input of all.
        constants = {node.expression for node in fed if node.name == "Layer.zero_state"}
        self.fed = fed.union(node for node in analysis.nodes if node.expression in constants)
        #: What each run evaluates.
        self.needed = {run: ancestors(run.fetched) for run in analysis.runs}
        live = set().union(*self.needed.values())
        live |= ancestors({node for node in analysis.nodes if node.name.endswith("EstimatorSpec")})
        #: The tensors that only give variables their initial values. Even a random one is evaluated only once.
        self.initial = initial_values(node for node in analysis.nodes if node.is_new_variable) - live
        self.eager = _eager_scripts(analysis)
        self.computed = self._computed_nodes()
        #: The variables that only a step can name, since they are made when it is first traced.
        self.step_variables: Set[Node] = set()
        #: The attributes from which a function that stays whole reads the specs of inputs.
        self.looked_up: Set[cst.CSTNode] = set()
        #: Those from which it reads tensors.
        self.shared: Set[cst.CSTNode] = set()
        #: The initializers that take variables back to their start, after steps have changed them.
        self.restarts = _restarts(analysis, self.needed)
        #: The functions and modules that are split.
        self.split: Set[cst.CSTNode] = set(also_split)
        #: The statements of each piece of syntax, one for each call of its function.
        self.contexts: DefaultDict[cst.CSTNode, List[Statement]] = collections.defaultdict(list)
        for frame in analysis.frames:
            for statement in frame.statements.values():
                self.contexts[statement.node].append(statement)
        #: The compound statements in which a run happens, directly or through a call.
        self.around_runs = {
            node
            for run in analysis.runs
            for outer in run.statement.chain
            for node in (outer.node, *outer.file.control_around(outer.node))
        }
        self._visible: Set[Frame] = set()
        self._find_split_functions()
        self.step_variables = {
            node
            for node in analysis.nodes
            if node.is_new_variable and (self._takes_shape(node) or not self.is_visible(node.statement.frame))
        }
        self.looked_up.update(self._global_inputs())
        #: The statements that move into steps.
        self.moved: Set[cst.CSTNode] = set()
        self._find_moved_statements()

    def _computed_nodes(self) -> Set[Node]:
        """Return the nodes that have to be evaluated anew in each step."""
        nodes = self.analysis.nodes
        users: DefaultDict[Node, List[Node]] = collections.defaultdict(list)
        for node in nodes:
            for operand in node.inputs:
                users[operand].append(node)
        pending = [node for node in nodes if node not in self.initial and self._varies(node)]
        computed = set(pending)
        while pending:
            for user in users[pending.pop()]:
                if (user.role in _COMPUTED or user.name == "collected") and user not in computed:
                    computed.add(user)
                    pending.append(user)
        return {
            node for node in computed if not self.is_in_own_graph(node) and _script_of(node.statement) not in self.eager
        }

    def is_in_own_graph(self, node: Node) -> bool:
        """Return whether a function that a dataset, a Keras model or an Estimator's input is made by makes `node`."""
        for statement in node.statement.chain:
            frame = statement.frame
            made = frame.given_to
            if frame in self.analysis.input_functions or (
                made
                and frame.is_callback
                and made.role in (Role.DATASET, Role.LAYER, Role.OBJECT)
                and not made.is_estimator
            ):
                return True
        given_to = node.statement.nodes.get(node.statement.file.parents.get(node.expression))
        return node.name == "parameter" and given_to is not None and given_to.role in (Role.DATASET, Role.LAYER)

    def _varies(self, node: Node) -> bool:
        if node.role in (Role.RANDOM, Role.GROUP, *EFFECTS) or node.expression in self._late:
            return True
        if node.role not in (Role.TENSOR, Role.OPTIMIZER) or node.name == "Layer.zero_state":
            return False
        patterns = roles.LAYER_FUNCTIONS, roles.RNN_FUNCTIONS, roles.SUMMARIES, roles.LOSSES
        changing = (Role.INPUT, Role.VARIABLE, Role.VARIABLES, Role.METRIC)
        return (
            node.name in _PER_STEP_NAMES
            or any(pattern.fullmatch(node.name) for pattern in patterns)
            or any(operand.role in changing or operand in self.fed for operand in node.inputs)
        )

    def is_input(self, node: Node) -> bool:
        """Return whether `node` is made once, and stands for a value that a step is given."""
        return node.role is Role.INPUT or (node in self.fed and node not in self.computed)

    def is_computed(self, value: Value) -> bool:
        """Return whether `value` holds a tensor or an op of a step."""
        return any(map(self.is_of_step, nodes_in(value))) or any(map(self._is_made_in_step, of_type(value, Object)))

    def is_of_step(self, node: Node) -> bool:
        return node in self.computed or node in self.step_variables

    def needs_tensors(self, node: Node) -> bool:
        """Return whether `node` is computed from a step's tensors, and not merely from their shapes."""
        return node in self.computed and node.role is not Role.SHAPE and node not in self.initial

    def asks_for_weights(self, node: Node) -> bool:
        """Return whether the setup makes `node` from variables that layers have only once they are built."""
        asks = node.role is Role.VARIABLES or node.name == "Layer.weight"
        return asks and node not in self.computed and not resets_metrics(node)

    def _takes_shape(self, node: Node) -> bool:
        return node.is_new_variable and not self.computed.isdisjoint(node.inputs)

    def _is_made_in_step(self, made: Object) -> bool:
        if not made.is_instance:
            return False
        calls = [
            frame for frame in made.statement.callees.values() if frame.receiver is made and frame.call is made.node
        ]
        return any(not self.is_visible(frame) for frame in calls)

    def is_visible(self, frame: Frame) -> bool:
        """Return whether the statements of `frame` are placed one by one, and not called as a whole by a step."""
        return frame in self._visible

    def _find_split_functions(self) -> None:
        for frame in self.analysis.frames:
            if self._must_be_split(frame):
                self.split.add(frame.node)
        while True:
            count = len(self.split)
            for frame in self.analysis.frames:
                if frame.node in self.split:
                    self.split.update(caller.frame.node for caller in frame.callers())
            self._visible, self.looked_up, self.shared = set(), set(), set()
            for frame in self.analysis.frames:
                if self._can_be_visible(frame):
                    self._visible.add(frame)
            self.split.update(frame.node for frame in self._entangled_frames())
            if len(self.split) == count:
                return

    def _must_be_split(self, frame: Frame) -> bool:
        if not isinstance(frame.node, (cst.FunctionDef, cst.Lambda)):
            return True
        if frame.receiver and frame.receiver.derives_from("Hook"):
            return True
        if any(outer.frame.is_callback for outer in frame.callers()) or frame.is_callback:
            return any(statement.runs for statement in frame.statements.values())
        made = [node for statement in frame.statements.values() for node in statement.nodes.values()]
        if any(node.role is Role.ITERATOR for node in made) and self._is_input_with_settings(frame, made):
            return True
        outlasting = (Role.INPUT, Role.INITIALIZER)
        return any(statement.runs for statement in frame.statements.values()) or any(
            node.role in outlasting
            or node.name.endswith("train.Saver")
            or node.is_estimator
            or node.is_monitor
            or node in self.fed
            for node in made
        )

    def _is_input_with_settings(self, frame: Frame, made: List[Node]) -> bool:
        """Return whether a function that makes an iterator also works out what the setup needs, such as a count."""
        items = [item.value for item in contents(frame.cell(RESULT).value)]
        has_settings = any(not nodes_in(value) and known(value, value) is not None for value in items)
        is_queue = any(roles.BATCHERS.fullmatch(node.name) for node in made)
        return (has_settings or is_queue) and not any(
            self.is_in_own_graph(node) for node in made if node.role is Role.ITERATOR
        )

    def _can_be_visible(self, frame: Frame) -> bool:
        if frame.node in self.split:
            return True
        if frame.is_callback or (frame.caller and not self.is_visible(frame.caller.frame)):
            return False
        if is_getter(frame.node):
            return True
        return not any(
            self.computed.intersection(inner.nodes.values())
            or any(self.computed.intersection(nodes_in(read.value)) for read in inner.reads.values())
            for inner in _statements_below(frame)
        )

    def _entangled_frames(self) -> Iterator[Frame]:
        """Yield the calls that cannot stay whole: they share tensors with their caller other than by arguments."""
        for frame in self.analysis.frames:
            if (
                self.is_visible(frame)
                or frame.is_callback
                or not frame.caller
                or not self.is_visible(frame.caller.frame)
            ):
                continue
            inside = set(_statements_below(frame))
            for statement in inside:
                for read in statement.reads.values():
                    if any(self._is_attribute(each) and each.statement not in inside for each in read.definitions):
                        if (self.carries(read.value) or self.is_filled_with_tensors(read.value)) and all(
                            self.is_visible(d.statement.frame) for d in read.definitions
                        ):
                            if self._is_called_once(frame):
                                yield frame
                            else:
                                is_computed = self.is_computed(read.value) or self.is_filled_with_tensors(read.value)
                                (self.shared if is_computed else self.looked_up).add(read.node)
                for definition in statement.definitions.values():
                    if self._is_attribute(definition) and self._is_read_outside(definition, inside):
                        yield frame

    def _global_inputs(self) -> Iterator[cst.CSTNode]:
        """Yield the globals from which a function reads inputs, unless the step can define it for itself."""
        for statement in self.analysis.statements():
            chain = [outer.frame for outer in statement.chain if not self.is_visible(outer.frame)]
            for read in statement.reads.values() if chain else ():
                owners = {known.cell.owner for known in read.definitions}
                is_global = bool(owners) and all(getattr(owner, "is_module", False) for owner in owners)
                is_near = owners == {self.outermost(statement).frame} and not any(frame.receiver for frame in chain)
                if is_global and not is_near and self.carries(read.value) and not self.is_computed(read.value):
                    yield read.node

    def _is_called_once(self, frame: Frame) -> bool:
        """Return whether no other call of the function of `frame` is for the same object, so that it can be split."""
        assert frame.caller and frame.call
        if any(
            isinstance(outer, (*syntax.LOOPS, *syntax.COMPREHENSIONS))
            for outer in frame.caller.file.ancestors(frame.call)
        ):
            return False
        return not any(
            other is not frame and other.node is frame.node and other.receiver is frame.receiver
            for other in self.analysis.frames
        )

    def is_filled_with_tensors(self, value: Value) -> bool:
        """Return whether `value` is a container that holds a step's tensors, now or later."""
        cells = (cell for made in of_type(value, Object) if not made.is_instance for cell in made.cells.values())
        return any(self.is_computed(known.value) for cell in cells for known in cell.definitions)

    @staticmethod
    def _is_attribute(definition: Definition) -> bool:
        return isinstance(definition.cell.owner, Object) and definition.cell.owner.is_instance

    def _is_read_outside(self, definition: Definition, inside: Set[Statement]) -> bool:
        return any(
            definition in read.definitions and read.statement not in inside and self.is_visible(read.statement.frame)
            for read in definition.cell.reads
        )

    def carries(self, value: Value) -> bool:
        """Return whether a step must be handed `value`, since it is one of its inputs or results."""
        return self.is_computed(value) or any(map(self.is_input, nodes_in(value)))

    def _find_moved_statements(self) -> None:
        visible = [statement for frame in self._visible for statement in frame.statements.values()]
        self.moved = {statement.node for statement in visible if self._computes(statement)}
        for statement in visible:
            if self.moved.intersection(self.building_control(statement)) and not isinstance(statement.node, cst.With):
                self.moved.add(statement.node)

    def _computes(self, statement: Statement) -> bool:
        if isinstance(statement.node, (cst.Param, cst.FunctionDef, cst.ClassDef, cst.With)) or statement.runs:
            return False
        if statement.node in self.around_runs and isinstance(statement.node, syntax.CONTROL):
            return False
        if isinstance(statement.node, cst.For) and self.is_computed(
            statement.values.get(statement.node.iter, frozenset())
        ):
            return True
        if isinstance(statement.node, (cst.If, cst.While)):
            tested = nodes_in(statement.values[statement.node.test]) & self.computed
            return any(node.role is Role.SHAPE for node in tested)
        if any(node.is_estimator for node in statement.nodes.values()):
            return False  # Its model function computes in graphs of its own.
        made = (node for inner in self.called_whole(statement) for node in inner.nodes.values())
        return any(node in self.computed or self._takes_shape(node) for node in made)

    def called_whole(self, statement: Statement) -> Iterator[Statement]:
        """Yield `statement`, and the statements of the calls in it that stay whole."""
        yield statement
        for frame in statement.callees.values():
            if not self.is_visible(frame):
                yield from _statements_below(frame)

    def outermost(self, statement: Statement) -> Statement:
        """Return the visible statement that `statement` is run by."""
        return next((outer for outer in statement.chain if self.is_visible(outer.frame)), statement.chain[-1])

    def is_filled_in_steps(self, value: Value) -> bool:
        """Return whether `value` is a container to which a moved statement adds."""
        return any(
            self.outermost(definition.statement).node in self.moved or self.is_computed(definition.value)
            for made in of_type(value, Object)
            if not made.is_instance
            for cell in made.cells.values()
            for definition in cell.definitions
        )

    def is_beside_run(self, statement: Statement) -> bool:
        """Return whether `statement` computes nothing, and is run anew for each run that follows it."""
        around = (statement.node, *statement.file.control_around(statement.node))
        has_runs = not statement.frame.is_module and any(other.runs for other in statement.frame.statements.values())
        return statement.node not in self.moved and (has_runs or not self.around_runs.isdisjoint(around))

    def building_control(self, statement: Statement) -> List[syntax.StatementNode]:
        """Return the compound statements around `statement` that hold no run, outermost first."""
        return [node for node in statement.file.control_around(statement.node) if node not in self.around_runs]


def _statements_below(frame: Frame) -> Iterator[Statement]:
    for statement in frame.statements.values():
        yield from statement.subtree()


def _script_of(statement: Statement) -> File:
    return statement.chain[-1].file


def _eager_scripts(analysis: Analysis) -> Set[File]:
    """Return the scripts that compute as they go, and so need no steps."""
    eager = {_script_of(node.statement) for node in analysis.nodes if node.name.endswith(_EAGER_NAMES)}
    with_graphs = [node.statement for node in analysis.nodes if node.role is Role.INPUT or node.is_estimator]
    return eager - set(map(_script_of, [*with_graphs, *(run.statement for run in analysis.runs)]))


def _restarts(analysis: Analysis, needed: Dict[Run, Set[Node]]) -> Set[Node]:
    updates = [run.statement for run in analysis.runs if any(node.role in EFFECTS for node in needed[run])]
    initializers: DefaultDict[int, Set[Node]] = collections.defaultdict(set)
    restarted = set()
    for run in analysis.runs:
        site = run.statement
        for node in needed[run]:
            if node.name in ("global_variables_initializer", "variables_initializer") and not resets_metrics(node):
                initializers[site.graph].add(node)
                earlier = [
                    other.first
                    for other in updates
                    if other.graph == site.graph and other.first < site.last and not are_exclusive(other, site)
                ]
                is_rebuilt = any(
                    site.first > each.first and each.last > min(earlier, default=0) for each in analysis.new_graphs
                )
                if node.name.startswith("global") and earlier and not is_rebuilt:
                    restarted.add(site.graph)
    return {node for graph in restarted for node in initializers[graph]}


def resets_metrics(initializer: Node) -> bool:
    return initializer.name == "local_variables_initializer" or any(
        known(part.arguments.get("key", NOTHING)) == "local_variables" or part.name == "local_variables"
        for part in ancestors({initializer})
    )


def is_getter(function: cst.CSTNode) -> bool:
    """Return whether `function` does nothing but return an attribute."""
    if not isinstance(function, cst.FunctionDef):
        return False
    last = list(syntax.statements_of(function.body))[1 if function.get_docstring() else 0 :]
    if len(last) != 1 or not isinstance(last[0], cst.Return):
        return False
    return isinstance(last[0].value, cst.Attribute) and isinstance(last[0].value.value, cst.Name)


def only_ops(value: Value) -> bool:
    """Return whether `value` is nothing but ops, which a step runs without handing them on."""
    nodes = nodes_in(value)
    return bool(nodes) and all(node.role in OPS for node in nodes)


def is_update(node: Node) -> bool:
    """Return whether `node` changes variables, or takes the gradients for that."""
    is_assignment = node.role is Role.EFFECT and not node.name.startswith("Iterator")
    return is_assignment or node.role is Role.UPDATE or node.name in GRADIENTS
