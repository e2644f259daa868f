"""What the old API's calls make, and what each result depends on."""

import collections
from typing import DefaultDict, Dict, Hashable, List, Optional, Set, Tuple

import libcst as cst

from tf1compat.port import old_names
from tf1compat.port.analysis import roles
from tf1compat.port.analysis.calls import Calls
from tf1compat.port.analysis.evaluator import TENSORS
from tf1compat.port.analysis.flow import (
    NOTHING,
    UNKNOWN,
    Argument,
    Arguments,
    Constant,
    Definition,
    Frame,
    Function,
    Imported,
    Member,
    Node,
    Object,
    Partial,
    Role,
    Run,
    Statement,
    Value,
    ancestors,
    are_exclusive,
    constant,
    contents,
    known,
    nodes_in,
    of_type,
    one,
)

_VARIABLE_COLLECTIONS = ("trainable_variables", "global_variables", "variables", "local_variables", "model_variables")
_TENSOR_COLLECTIONS = ("losses", "regularization_losses", "summaries")
_STATIC_MEMBERS = ("shape", "dtype", "name", "trainable", "device", "op", "ndims", "value")
_VARIABLE_UPDATES = ("assign", "assign_add", "assign_sub", "scatter_update", "scatter_add", "scatter_sub")
#: Methods that programs hand on without calling them.
_METHODS = ("eval", "run", "sample", "log_prob", "prob", "get_next", *_VARIABLE_UPDATES)
#: The functions among their arguments get arrays, or are called by no graph.
_NO_CALLBACKS = ("py_func", "numpy_function", "data.Dataset.from_generator", "function.Defun", "RegisterGradient")


class TensorFlowCalls(Calls):
    def __init__(self) -> None:
        super().__init__()
        self.runs: List[Run] = []
        #: The nodes that were added to each collection of each graph.
        self.collections: DefaultDict[Tuple[int, object], Set[Node]] = collections.defaultdict(set)
        #: The gradient functions that the program registers, by the names that it gives them.
        self.gradients: Dict[object, Argument] = {}
        #: The calls of the functions from which Estimators get their input.
        self.input_functions: Set[Frame] = set()
        #: The statements that begin a new graph.
        self.new_graphs: Set[Statement] = set()
        self._global_steps: Dict[int, Node] = {}

    def imported_member(self, owner: Imported, name: str) -> Value:
        dotted = f"{owner.name}.{name}"
        old = old_names.canonical(dotted) or ""
        if old.startswith("GraphKeys."):
            return one(Imported(dotted)) | constant(name.lower())
        return UNKNOWN if old.startswith("flags.FLAGS.") else one(Imported(dotted))

    def node_member(self, owner: Node, name: str, expression: cst.CSTNode) -> Value:
        if owner.name == "train.Supervisor" and name in ("saver", "summary_writer", "coord", "save_path"):
            return one(self.make(Role.OBJECT, f"Supervisor.{name}", expression))
        if owner.role is Role.SESSION and name != "run":
            return one(owner) if name in ("graph", "graph_def", "gpu_options") else one(Member(owner, name))
        if (owner.role is Role.ITERATOR and name == "initializer") or (
            owner.role is Role.VARIABLE and name == "initializer"
        ):
            return one(self.make(Role.INITIALIZER, f"{owner.role.name.title()}.initializer", expression, one(owner)))
        if (
            owner.role is Role.LAYER
            and name.endswith(("variables", "weights"))
            and not name.startswith(("get", "set", "load", "save"))
        ):
            return one(self.make(Role.VARIABLES, "Layer.variables", expression, one(owner)))
        if owner.role is Role.LAYER and name in ("kernel", "bias", "gamma", "beta", "embeddings"):
            return one(self.make(Role.VARIABLE, "Layer.weight", expression, one(owner)))
        if owner.role in (Role.LAYER, Role.DATASET, Role.ITERATOR) and name.endswith(("_size", "_types", "_shapes")):
            return UNKNOWN
        if name in ("graph", "dtype"):
            return UNKNOWN
        if name == "shape" and owner.role in (Role.VARIABLE, Role.INPUT):
            return one(self.make(Role.SHAPE, "shape", expression, one(owner)))
        if name in _STATIC_MEMBERS and owner.role in (*TENSORS, Role.SHAPE):
            return self.derive(expression, one(owner), in_graph=False)
        is_called = getattr(self.frame.file.parents.get(expression), "func", None) is expression
        if owner.role in TENSORS and isinstance(expression, cst.Attribute) and not is_called and name not in _METHODS:
            return one(owner)  # A field of a structure, such as the `h` of an LSTM's state.
        return one(Member(owner, name))

    def call_tensorflow(self, callee: Hashable, node: cst.CSTNode, arguments: Arguments) -> Optional[Value]:
        """Return the result of a call of the old API, or None if `callee` is no part of it."""
        if isinstance(callee, Node):
            return self._call_object(callee, node, arguments)
        if isinstance(callee, Member) and isinstance(callee.receiver, Node):
            return self._call_method(callee.receiver, callee.name, node, arguments)
        if isinstance(callee, Member) and callee.name == "run" and not callee.function and arguments.positional:
            # The session of a function that nothing calls.
            fetched = {part.role for part in nodes_in(arguments.positional[0].value)}
            return self._run(node, _bind("Session.run", arguments)) if fetched else None
        if isinstance(callee, Member) and isinstance(callee.receiver, Object) and callee.receiver.is_instance:
            if not callee.function and callee.receiver.derives_from("Cell") and callee.name == "zero_state":
                return one(self.make(Role.TENSOR, "Layer.zero_state", node, arguments.values()))
        if isinstance(callee, Member) and callee.name == "gradient_override_map":
            return self._call_function(callee.name, expression=node, arguments=arguments)
        name = old_names.canonical(callee.name) if isinstance(callee, Imported) else None
        if name is None:
            return None
        if name == "app.run":
            main = _bind("", arguments).get("main") or next(iter(arguments.positional), None)
            self.call(main.value if main else self.cell_named("main").value, node, Arguments([], {}, UNKNOWN))
        if name == "reset_default_graph":
            self.graph = self.tick()
        if name in ("reset_default_graph", "Graph", "keras.backend.clear_session"):
            self.new_graphs.add(self.statement)
        if name == "make_template":
            function = _bind(name, arguments).get("func_", Argument(UNKNOWN)).value
            return self.statement.values.get(node) or one(Partial(function, Arguments([], {}), self.tick()))
        if roles.PLAIN.fullmatch(name) or name == "reset_default_graph":
            return UNKNOWN
        return self._call_function(name, node, arguments)

    def _call_function(self, name: str, expression: cst.CSTNode, arguments: Arguments) -> Value:
        given, role = _bind(name, arguments), roles.role_of(name)
        values = {key: argument.value for key, argument in given.items()}
        if name.endswith("global_step") and role is Role.VARIABLE:
            return self._global_step(name, expression)
        if name == "get_collection" or name.endswith(
            ("merge_all", "get_total_loss", "get_losses", "get_regularization_loss", "get_regularization_losses")
        ):
            return self._collection(name, expression, values)
        if name == "group" and {part.role for part in nodes_in(arguments.values())} == {Role.INITIALIZER}:
            role = Role.INITIALIZER
        if name.endswith(("Wrapper", "MultiRNNCell")) and any(
            part.role in TENSORS for part in nodes_in(arguments.values())
        ):
            role = Role.TENSOR  # It has no variables of its own, so each step can wrap the cells anew.
        node = self.make(role, name, expression, arguments.values())
        node.arguments = values
        if name == "estimator.Estimator" or name.endswith("TPUEstimator"):
            self._call_model_function(values.get("model_fn", NOTHING), node)
        elif name in ("estimator.TrainSpec", "estimator.EvalSpec"):
            self._call_input_function(expression, arguments)
        elif name == "RegisterGradient":
            node.arguments = {"name": one(self._name_of(next(iter(given.values()))))}
        elif name not in _NO_CALLBACKS and role is not Role.OBJECT:
            self._call_back_with_tensors(node, arguments)
        self._collect(node)
        if name.endswith(("create_train_op", "optimize_loss")):
            node.role = Role.EFFECT
            node.collected |= self.collections[self.graph, "update_ops"]
            node.inputs |= node.collected
        if role is Role.METRIC:
            return self._metric(node, expression)
        return one(node)

    def _name_of(self, given: Argument) -> object:
        """Return a gradient's name, or the place where the program works it out."""
        definitions = given.read.definitions if given.read else ()
        return known(given.value) or frozenset(definitions)

    def gradient_name(self, entry: Definition) -> object:
        """Return the name that an entry of an override map gives, in the form under which `gradients` has it."""
        return self._name_of(Argument(entry.value, None, entry.source))

    def _call_input_function(self, expression: cst.CSTNode, arguments: Arguments) -> None:
        outer, self.graph = self.graph, self.tick()
        self._call_back(expression, arguments, UNKNOWN)
        self.call(frozenset(of_type(arguments.values(), Partial)), expression, Arguments([], {}, UNKNOWN))
        self.input_functions.update(frame for frame in self.statement.callees.values() if frame.call is expression)
        self.graph = outer

    def _global_step(self, name: str, expression: cst.CSTNode) -> Value:
        node = self.make(Role.VARIABLE, name, expression)
        first = self._global_steps.setdefault(self.graph, node)
        node.inputs |= {first} - {node}
        return one(node)

    def _metric(self, metric: Node, expression: cst.CSTNode) -> Value:
        """Return the pair of a metric's value, which needs no input, and its update."""
        update = self.make(Role.EFFECT, "Metric.update", expression.func, frozenset(metric.inputs))
        metric.inputs = set()
        return one(self.record("tuple", expression, {0: Argument(one(metric)), 1: Argument(one(update))}))

    def _collect(self, node: Node) -> None:
        """Put `node` into the collections that the old call did."""
        keys: List[object] = []
        if roles.SUMMARIES.fullmatch(node.name):
            keys = ["summaries"]
        elif roles.LOSSES.fullmatch(node.name) or node.name == "losses.add_loss":
            keys = ["losses"]
        elif node.name == "add_to_collection":
            keys = [_key(node.arguments.get("name", NOTHING))]
        elif node.name.endswith(("batch_norm", "batch_normalization")) and roles.LAYER_FUNCTIONS.fullmatch(node.name):
            training = node.arguments.get("training") or node.arguments.get("is_training") or UNKNOWN
            is_updated_at_once = node.arguments.get("updates_collections") == constant(None)
            keys = [] if known(training) is False or is_updated_at_once else ["update_ops"]
        elif node.name.startswith("contrib.") and roles.LAYER_FUNCTIONS.fullmatch(node.name):
            # An `arg_scope` may have given it a batch norm.
            has_norm = "normalizer_fn" in node.arguments or any(made.name.endswith("arg_scope") for made in self.nodes)
            keys = ["update_ops"] if has_norm or ".nets." in node.name else []
        elif node.role is Role.VARIABLE:
            keys = [known(listed.value) for listed in contents(node.arguments.get("collections", NOTHING))]
        if node.name.endswith("apply_regularization"):
            keys = ["regularization_losses"]
        for key in keys:
            self.collections[self.graph, ("of variables", key) if node.role is Role.VARIABLE else key].add(node)

    def _collection(self, name: str, expression: cst.CSTNode, values: Dict[str, Value]) -> Value:
        key = {"summary.merge_all": "summaries", "get_collection": _key(values.get("key", NOTHING))}.get(name, "losses")
        key = "regularization_losses" if "regularization" in name else key
        members = self.collections[self.graph, key] | self.collections[self.graph, None]
        if name.endswith("get_total_loss"):
            members |= self.collections[self.graph, "regularization_losses"]
        members = {member for member in members if not are_exclusive(member.statement, self.statement)}
        if key == "update_ops":
            role = Role.UPDATE
        elif key in _VARIABLE_COLLECTIONS or any(
            self.collections[self.graph, ("of variables", name)]
            for name in (key, None)
            if not key or (not members and key not in _TENSOR_COLLECTIONS)
        ):
            role, members = Role.VARIABLES, set()
        else:
            role = Role.TENSOR
        node = self.make(role, "collection" if name == "get_collection" else name, expression, frozenset(members))
        node.arguments = {**values, "key": constant(key)}
        node.collected |= members
        return one(node)

    def _call_back_with_tensors(self, node: Node, arguments: Arguments) -> None:
        """Call the functions that an op is given, as `tf.while_loop` or `Dataset.map` would."""
        given = arguments.values()
        given = given.union(*(definition.value for definition in contents(given)))
        functions = [
            part
            for part in given
            if isinstance(part, (Function, Partial))
            or (isinstance(part, Member) and part.function)
            or (isinstance(part, Object) and part.is_instance)
        ]
        if functions:
            tensors = self.make(Role.TENSOR, "parameter", node.expression.func, frozenset(node.inputs))
            results = self.call(
                frozenset(functions), node.expression, Arguments([], {}, one(tensors)), is_callback=True
            )
            if node.role is not Role.DATASET:
                node.inputs |= nodes_in(results) - {node}

    def _call_model_function(self, functions: Value, estimator: Node) -> None:
        outer, self.graph = self.graph, self.tick()
        batch = Argument(one(self.make(Role.TENSOR, "parameter", estimator.expression.func)))
        named = {"features": batch, "labels": batch, "params": Argument(estimator.arguments.get("params", UNKNOWN))}
        self.call(functions, estimator.expression, Arguments([], named), is_callback=True)
        self.graph = outer

    def _call_object(self, callee: Node, expression: cst.CSTNode, arguments: Arguments) -> Value:
        if callee.name == "RegisterGradient":
            self.gradients[next(iter(callee.arguments["name"]))] = arguments.positional[0]
            self.make(Role.SESSION, "RegisterGradient.call", expression)
            return arguments.values()
        if callee.name == "function.Defun":
            return arguments.values()
        if callee.role is Role.OBJECT and "initializer" in callee.name:
            return one(self.make(Role.RANDOM, "call", expression, arguments.values()))
        operands = arguments.values() | one(callee)
        is_layer = callee.role is Role.LAYER or callee.name.startswith("nn.rnn_cell.")
        if is_layer and any(part.role in TENSORS for part in nodes_in(operands)):
            node = self.make(Role.TENSOR, "Layer.call", expression, operands)
            if "BatchNorm" in callee.name and not callee.name.startswith("keras"):
                self.collections[self.graph, "update_ops"].add(node)
            return one(node)
        return one(self.make(Role.OBJECT if callee.role is Role.LAYER else Role.TENSOR, "call", expression, operands))

    def _call_method(self, owner: Node, method: str, expression: cst.CSTNode, arguments: Arguments) -> Value:
        operands, role = arguments.values() | one(owner), Role.TENSOR
        name = f"{owner.role.name.title()}.{method}"
        if method == "gradient_override_map":
            return self._call_function(method, expression, arguments)
        if owner.role is Role.SESSION and method == "run":
            is_monitored = any(part.is_monitor for part in ancestors({owner}))
            return self._run(expression, _bind(name, arguments), is_monitored)
        if method in ("eval", "run") and owner.role not in (Role.OBJECT, Role.SESSION):
            fetches = Argument(one(owner), expression.func.value)
            return self._run(expression, {"fetches": fetches, **_bind("Tensor.eval", arguments)})
        if owner.role is Role.SESSION:
            if method in ("should_stop", "request_stop", "stop"):
                return UNKNOWN
            role = Role.TENSOR if method == "get_tensor_by_name" else Role.SESSION
        elif owner.role is Role.SCOPE:
            self.scopes = (*self.scopes[:-1], *(scope._replace(may_reuse=True) for scope in self.scopes[-1:]))
            role = Role.SCOPE
        elif owner.role is Role.OPTIMIZER:
            role = Role.UPDATE if method in ("minimize", "apply_gradients") else Role.TENSOR
        elif owner.role is Role.DATASET:
            role = Role.ITERATOR if method.endswith("_iterator") else Role.DATASET
        elif owner.role is Role.ITERATOR and method == "string_handle":
            role = Role.OBJECT
        elif owner.role is Role.ITERATOR or owner.name.endswith(("from_string_handle", "Reader")):
            role, name = Role.INITIALIZER if method == "make_initializer" else Role.EFFECT, f"Iterator.{method}"
        elif method == "numpy" or (method == "load" and owner.role is Role.VARIABLE):
            role = Role.OBJECT
        elif method == "sample":
            role = Role.RANDOM
        elif owner.is_estimator:
            self._call_input_function(expression, arguments)
            return UNKNOWN
        elif method in _VARIABLE_UPDATES:
            role, name = Role.EFFECT, f"Variable.{method}"
        elif method == "get_shape":
            role = Role.SHAPE
        elif owner.role is Role.SHAPE:
            return self.derive(expression, operands, in_graph=False)
        elif method == "set_shape":
            role = Role.SHAPE
        elif owner.name == "train.ExponentialMovingAverage":
            role = {"apply": Role.UPDATE, "average": Role.TENSOR}.get(method, Role.OBJECT)
            name = f"MovingAverage.{method}"
        elif owner.role is Role.LAYER and method == "apply":
            return self._call_object(owner, expression, arguments)
        elif owner.role in (Role.OBJECT, Role.LAYER) and method not in ("lookup", "size", "zero_state"):
            self._call_back(expression, arguments, UNKNOWN)
            if owner.name in ("train.Saver", "Supervisor.saver"):
                self.make(Role.OBJECT, f"Saver.{method}", expression)
            return UNKNOWN
        node = self.make(role, name, expression, operands)
        node.arguments = {"self": one(owner), **{key: given.value for key, given in _bind(name, arguments).items()}}
        if role is Role.DATASET:
            self._call_back_with_tensors(node, arguments)
        if name == "Optimizer.compute_gradients":
            variable = self.make(Role.VARIABLE, "collected", expression.func, one(node))
            return self.tuples(expression, [one(node), one(variable)])
        return one(node)

    def _run(self, call: cst.CSTNode, given: Dict[str, Argument], is_monitored: bool = False) -> Value:
        assert isinstance(call, cst.Call)
        fetches, feeds = given.get("fetches"), given.get("feed_dict", Argument(NOTHING))
        if not fetches or not fetches.node:
            return UNKNOWN
        if call not in self.statement.runs:
            self.statement.runs[call] = Run(self.statement, call, fetches.node, feeds.node)
            self.runs.append(self.statement.runs[call])
        run = self.statement.runs[call]
        run.is_monitored |= is_monitored
        run.fetched |= nodes_in(fetches.value)
        for feed_dict in of_type(feeds.value, Object):
            run.fed |= nodes_in(self.items(one(feed_dict), call))
        return UNKNOWN


def _bind(name: str, arguments: Arguments) -> Dict[str, Argument]:
    """Return the arguments by the names of the old parameters. One whose name is not known goes by its position."""
    names = old_names.parameters(name)
    keys = (
        names[position] if position < len(names) else str(position) for position in range(len(arguments.positional))
    )
    return {**dict(zip(keys, arguments.positional)), **arguments.named}


def _key(value: Value) -> object:
    """Return the name of a collection, or None if it is no constant."""
    constants = of_type(value, Constant)
    return constants[0].value if len(constants) == 1 else None
