"""Following calls: into the user's functions and classes, and through Python's own containers and helpers."""

from typing import Dict, Hashable, List, Optional

import libcst as cst

from tf1compat.port import syntax
from tf1compat.port.analysis.evaluator import Evaluator, in_order
from tf1compat.port.analysis.flow import (
    ANY_KEY,
    KEYS,
    NOTHING,
    RESULT,
    UNKNOWN,
    Argument,
    Arguments,
    Class,
    Frame,
    Function,
    Imported,
    Member,
    Node,
    Object,
    Partial,
    Role,
    Value,
    constant,
    contents,
    known,
    nodes_in,
    of_type,
    one,
)

NO_ARGUMENTS = Arguments([], {})
_SAME_ITEMS = ("list", "tuple", "sorted", "reversed", "set", "iter", "tqdm", "chain", "filter", "deque")
_DICTS = ("dict", "OrderedDict", "defaultdict")
#: What these return does not depend on any tensor's shape.
_TYPE_TESTS = ("isinstance", "hasattr", "callable", "type", "dir", "id")


class Calls(Evaluator):
    def run_block(self, frame: Frame, block: cst.BaseSuite) -> bool:
        raise NotImplementedError

    def import_by_name(self, name: Value, call: cst.CSTNode) -> Value:
        raise NotImplementedError

    def call_tensorflow(self, callee: Hashable, node: cst.CSTNode, arguments: Arguments) -> Optional[Value]:
        raise NotImplementedError

    def call_expression(self, node: cst.Call) -> Value:
        callees = self.evaluate(node.func)
        positional: List[Argument] = []
        named: Dict[str, Argument] = {}
        others = NOTHING
        for given in node.args:
            argument = self.argument(given.value)
            if given.keyword:
                named[given.keyword.value] = argument
            elif not given.star:
                positional.append(argument)
            else:
                others |= self._spread(argument.value, given, positional, named)
        return self.call(callees, node, Arguments(positional, named, others)) or UNKNOWN

    def _spread(self, value: Value, given: cst.Arg, positional: List[Argument], named: Dict[str, Argument]) -> Value:
        """Add the items of a `*` or `**` argument whose keys are known, and return the others."""
        owners = of_type(value, Object)
        if len(value) != 1 or not owners or owners[0].cell(ANY_KEY).current:
            return self.items(value, given, keys=False)
        for key, cell in owners[0].cells.items():
            if cell.current and given.star == "*":
                positional.append(Argument(cell.value))
            elif cell.current:
                named[str(key)] = Argument(cell.value)
        return NOTHING

    def call(self, callees: Value, node: cst.CSTNode, arguments: Arguments, is_callback: bool = False) -> Value:
        result = NOTHING
        for callee in in_order(callees):
            value = self.call_tensorflow(callee, node, arguments)
            result |= self._call_one(callee, node, arguments, is_callback) if value is None else value
        return result

    def _call_one(self, callee: Hashable, node: cst.CSTNode, arguments: Arguments, is_callback: bool) -> Value:
        if isinstance(callee, Function):
            return self.invoke(callee, None, node, arguments, is_callback)
        if isinstance(callee, Member) and callee.function:
            return self.invoke(callee.function, callee.receiver, node, arguments, is_callback)
        if isinstance(callee, Class):
            return self._instantiate(callee, node, arguments)
        if isinstance(callee, Partial):
            first = callee.arguments
            joined = Arguments(first.positional + arguments.positional, {**first.named, **arguments.named})
            return self.call(callee.function, node, joined, is_callback=True)
        if isinstance(callee, Object) and callee.is_instance:
            for name in ("__call__", "call"):
                methods = [
                    found for found in of_type(self.attribute(one(callee), name, node), Member) if found.function
                ]
                if methods:
                    result = self.call(frozenset(methods), node, arguments, is_callback or name == "call")
                    roles = {part.role for part in nodes_in(arguments.values())}
                    is_functional_api = name == "call" and roles and roles <= {Role.LAYER, Role.OBJECT}
                    return (
                        one(self.make(Role.OBJECT, "call", node, arguments.values())) if is_functional_api else result
                    )
        if isinstance(callee, Member) and callee.name == "format":
            return self._formatted(callee.receiver, node, arguments)
        if isinstance(callee, Member) and isinstance(callee.receiver, Object) and not callee.receiver.is_instance:
            return self._container_method(callee.receiver, callee.name, node, arguments)
        if isinstance(callee, Member) and callee.name == "named tuple":
            return self._named_tuple(callee.receiver, node, arguments)
        if isinstance(callee, Imported) and callee.name.startswith(("numpy.random.", "random.")):
            if callee.name.endswith(("RandomState", "default_rng", ".Random")):
                return one(callee)
            self.statement.draws_on_host = True
        if isinstance(callee, Imported):
            return self._library_function(callee.name.rpartition(".")[2], node, arguments)
        return self._unknown_function(node, arguments)

    def invoke(
        self, function: Function, receiver: Hashable, node: cst.CSTNode, arguments: Arguments, is_callback: bool = False
    ) -> Value:
        """Go through one call of the user's `function`."""
        caller = self.statement
        if sum(outer.frame.node is function.node for outer in (caller, *self.frame.callers())) > (receiver is not None):
            return self.derive(node, arguments.values())
        if (node, function, receiver) not in caller.callees:
            frame = Frame(function.parent.file, function.node, function.parent, caller, self.tick(), node)
            frame.receiver = receiver if isinstance(receiver, Object) else None
            frame.is_callback, frame.local_names = is_callback, syntax.local_names(function.node)
            caller.callees[node, function, receiver] = frame
            self.frames.append(frame)
        frame = caller.callees[node, function, receiver]
        for cell in frame.cells.values():
            cell.current = frozenset()
        bound = [] if receiver is None else [Argument(one(receiver))]
        self._bind(frame, function, arguments._replace(positional=bound + arguments.positional))
        if isinstance(function.node, cst.Lambda):
            with self.at(frame, function.node.body):
                self.give_back(function.node.body)
        else:
            self.run_block(frame, function.node.body)
        if not frame.cell(RESULT).current:
            return constant(None)
        frame.only_makes_inputs = not is_callback and _only_makes_inputs(frame)
        for item in contents(frame.cell(RESULT).value) if frame.only_makes_inputs else ():
            item.source = None
        return self.read(node, [frame.cell(RESULT)], record=not is_callback and not frame.only_makes_inputs).value

    def give_back(self, node: syntax.Expression) -> None:
        result = self.argument(node)
        self.write(self.frame.cell(RESULT), result.value, None, node, result.read, replace=False)

    def _bind(self, frame: Frame, function: Function, arguments: Arguments) -> None:
        declared = function.node.params
        positional, named = list(arguments.positional), dict(arguments.named)
        for parameter in syntax.parameters_of(function.node):
            name = parameter.name.value
            with self.at(frame, parameter):
                if parameter is declared.star_arg:
                    rest = self.record("tuple", parameter, dict(enumerate(positional)))
                    given, positional = Argument(one(rest)), []
                elif parameter is declared.star_kwarg:
                    given = Argument(one(self.record("dict", parameter, dict(named))))
                elif positional and parameter not in declared.kwonly_params:
                    given = positional.pop(0)
                elif name in named:
                    given = named.pop(name)
                else:
                    given = Argument(arguments.others | function.defaults.get(name, NOTHING) or UNKNOWN)
                if arguments.others and parameter.star in ("*", "**"):
                    self.write(of_type(given.value, Object)[0].cell(ANY_KEY), arguments.others)
                self.write(frame.cell(name), given.value, parameter.name, given.node, given.read)

    def _instantiate(self, cls: Class, node: cst.CSTNode, arguments: Arguments) -> Value:
        for base in cls.bases:
            if isinstance(base, Member) and base.name == "named tuple":
                return self._named_tuple(base.receiver, node, arguments)
        instance = self.allocate(cls, node)
        for method in of_type(self.class_member(list(cls.lineage()), "__init__", instance, node), Member):
            if method.function:
                self.invoke(method.function, instance, node, arguments)
        return one(instance)

    def _formatted(self, template: Hashable, node: cst.CSTNode, arguments: Arguments) -> Value:
        parts = [known(value) for value in (one(template), *(given.value for given in arguments.positional))]
        if None in parts or arguments.named or arguments.others or str(parts[0]).count("{") != len(parts) - 1:
            return self.derive(node, arguments.values(), in_graph=False)
        return constant(str(parts[0]).format(*parts[1:]))

    def _named_tuple(self, fields: tuple, node: cst.CSTNode, arguments: Arguments) -> Value:
        items: Dict[Hashable, Argument] = dict(enumerate(arguments.positional))
        items.update((fields.index(name), given) for name, given in arguments.named.items() if name in fields)
        made = self.record("tuple", node, items)
        made.fields = fields
        return one(made)

    def _container_method(self, owner: Object, name: str, node: cst.CSTNode, arguments: Arguments) -> Value:
        given = [argument.value for argument in arguments.positional] or [NOTHING]
        if name in ("append", "insert", "add", "extend"):
            added = self.items(given[-1], node) if name == "extend" else given[-1]
            self.write(owner.cell(ANY_KEY), added, replace=False)
        elif name == "update":
            self.merge(owner, given[0])
            for key, argument in arguments.named.items():
                self.write(owner.cell(key), argument.value)
        elif name in ("get", "pop", "setdefault"):
            key = known(given[0], ANY_KEY)
            found = owner.cell(key).value if key is not ANY_KEY and owner.type == "dict" else NOTHING
            return (found or self.items(one(owner), node, keys=False)).union(*given[1:])
        elif name in ("values", "keys", "itervalues"):
            return one(self.container("list", node, self.items(one(owner), node, keys=name == "keys")))
        elif name in ("items", "iteritems"):
            return self.tuples(node, [self.items(one(owner), node), self.items(one(owner), node, keys=False)])
        elif name == "copy":
            return one(owner)
        return UNKNOWN

    def tuples(self, node: cst.CSTNode, members: List[Value]) -> Value:
        """Return a list of any number of tuples of `members`."""
        pair = self.record("tuple", node, dict(enumerate(map(Argument, members))), part="item")
        return one(self.container("list", node, one(pair)))

    def _library_function(self, name: str, node: cst.CSTNode, arguments: Arguments) -> Value:
        given = [argument.value for argument in arguments.positional] or [NOTHING]
        if name in _SAME_ITEMS:
            self._call_back(node, arguments, given[-1])
            if any(part.role is Role.VARIABLES for part in of_type(given[-1], Node)):
                return given[-1]
            return one(self.container("list", node, self.items(NOTHING.union(*given), node)))
        if name in _DICTS:
            made = self.record("dict", node, dict(arguments.named))
            self.merge(made, given[0])
            return one(made)
        if name in ("zip", "izip") and not arguments.others:
            return self.tuples(node, [self.items(part, node) for part in given])
        if name in ("zip", "izip"):
            column = self.container("list", node, self.items(arguments.others, node), part="column")
            return one(self.container("list", node, one(column)))
        if name == "enumerate":
            return self.tuples(node, [UNKNOWN, self.items(given[0], node)])
        if name == "map":
            items = Arguments([Argument(self.items(part, node)) for part in given[1:]], {})
            return one(self.container("list", node, self.call(given[0], node, items, is_callback=True)))
        if name in ("sum", "reduce", "abs"):
            return self.derive(node, arguments.values() | self._call_back(node, arguments, given[-1]))
        if name in ("import_module", "__import__"):
            return self.import_by_name(given[0], node)
        if name == "partial":
            rest = arguments._replace(positional=arguments.positional[1:])
            return self.statement.values.get(node) or one(Partial(given[0], rest, self.tick()))
        if name == "namedtuple" and len(given) > 1:
            listed = [known(cell.value) for owner in of_type(given[1], Object) for cell in owner.cells.values()]
            fields = str(known(given[1], "")).replace(",", " ").split() or [field for field in listed if field]
            return one(Member(tuple(fields), "named tuple"))
        if name == "super":
            method = next(frame for frame in self.frame.enclosing() if frame.receiver or frame.is_module)
            if not method.receiver or not method.parent:
                return UNKNOWN
            return one(Member(method.receiver, "super", Function(method.node, method.parent, 0)))
        if name == "getattr" and len(given) > 1:
            if isinstance(known(given[1]), str):
                return self.attribute(given[0], str(known(given[1])), node).union(*given[2:])
            return UNKNOWN.union(*(cell.value for owner in of_type(given[0], Object) for cell in owner.cells.values()))
        if name == "flatten" and of_type(given[0], Object):
            return one(self.container("list", node, frozenset(nodes_in(given[0]))))
        if name in ("copy", "deepcopy"):
            return given[0]
        if name in _TYPE_TESTS or (name == "len" and not of_type(given[0], Node) and not self._is_built(given[0])):
            return UNKNOWN
        return self._unknown_function(node, arguments)

    def _is_built(self, containers: Value) -> bool:
        """Return whether the length of one of the `containers` is decided as it is filled."""
        return any(owner.cell(ANY_KEY).current or owner.cell(KEYS).current for owner in of_type(containers, Object))

    def _unknown_function(self, node: cst.CSTNode, arguments: Arguments) -> Value:
        """Assume that a library calls the functions that it is given, as `Thread(target=...)` does."""
        self._call_back(node, arguments, UNKNOWN)
        return self.derive(node, arguments.values(), in_graph=False)

    def _call_back(self, node: cst.CSTNode, arguments: Arguments, containers: Value) -> Value:
        functions = [
            part for part in arguments.values() if isinstance(part, Function) or getattr(part, "function", None)
        ]
        items = Arguments([], {}, self.items(containers, node))
        return self.call(frozenset(functions), node, items, is_callback=True)

    def call_property(self, getter: Function, receiver: Object, expression: cst.CSTNode) -> Value:
        return self.invoke(getter, receiver, expression, NO_ARGUMENTS)


def _only_makes_inputs(frame: Frame) -> bool:
    """Return whether a function returns placeholders of its own, and has nothing else to do with the graph."""
    statements = [inner for statement in frame.statements.values() for inner in statement.subtree()]
    made = {node for statement in statements for node in statement.nodes.values()}
    read = {node for statement in statements for read in statement.reads.values() for node in nodes_in(read.value)}
    return (
        not frame.receiver
        and bool(made)
        and all(node.role is Role.INPUT for node in made)
        and read <= made == nodes_in(frame.cell(RESULT).value)
    )
