"""Writing one function: which values get a name, which name, and where each statement came from."""

import collections
import re
from typing import TYPE_CHECKING, Any, Dict, Iterator, List, Optional, Tuple, Union

from tf1compat.port import ir, tapes
from tf1compat.port.inlining import LONGEST_LINE, inlinable
from tf1compat.port.ir import TAPE, Function, Node, Value
from tf1compat.port.literals import literal
from tf1compat.port.naming import Names, identifier, shortened
from tf1compat.port.simplifying import Simplifier
from tf1compat.port.statements import Statement, commented, indented
from tf1compat.port.tapes import Tape
from tf1compat.session import op_types
from tf1compat.session.walks import op_of

if TYPE_CHECKING:
    from tf1compat.port.module import Module

_MOST_UNPACKED = 4


class Writer:
    """Writes one function. A local function gets a writer of its own, which sees the names of its parent's."""

    def __init__(self, module: "Module", function: Function, parent: Optional["Writer"] = None) -> None:
        self._module, self._function, self._trace = module, function, module.lifter.trace
        # A local function may hide those of its parent's names that it does not use.
        captured = [parent._spelling.get(it, "").partition("[")[0] for it in function.free] if parent else []
        self._names = Names([*module.globals.taken, *captured])
        module.writing.append(self._names)
        self._spelling: Dict[Value, str] = {**(parent._spelling if parent else {}), **function.fixed}
        self._call: Any = function.call or (parent and parent._call)
        self._differentiated = set(ir.leaves([it.gradient for it in function.nodes]))
        self._simplifier = Simplifier(module.lists)
        self._simplifier.lengths.update(parent._simplifier.lengths if parent else {})
        self._simplifier.indexed = module.indexed
        self._uses = collections.Counter(
            it for text in (function.result, *(node.text for node in function.nodes)) for it in ir.uses(text)
        )
        self._remaining = collections.Counter(self._uses)
        #: The values behind each name that this function may bind again once they are dead.
        self._holders: Dict[str, List[Value]] = {}
        self._waiting: Dict[Value, Node] = {}
        self._tapes: Dict[Node, str] = {}
        self._watching: List[Tuple[str, Value]] = []
        self._definitions: List[Statement] = []
        self.parameters = [self._parameter(it) for it in function.parameters]

    def body(self) -> List[str]:
        function = self._function
        blocks = tapes.arrange(function.nodes, self._module.trainable)
        last: Any = blocks[-1] if blocks and isinstance(blocks[-1], Node) else None
        is_returned = last and not last.inline and _bare(literal(last.outputs, str)) == _bare(function.result)
        blocks, returned = (blocks[:-1], last) if is_returned else (blocks, Node(function.result))
        self._inlined = inlinable([*blocks, Node(returned.text)], self._needs_no_name, self._length)
        statements = list(self._block(blocks))
        result = self._expression(returned)
        statements += self._take_definitions()
        if result != "None" or not statements:
            location = last.origin.location() if is_returned or last in self._inlined else None
            statements.append(Statement([f"return {result}"], location))
        # Gradients that are returned must stay in the order of the old variables.
        for gradients in (it.outputs for it in function.nodes if it.gradient and isinstance(it.outputs, list)):
            if gradients[0] in ir.uses(function.result):
                self._module.indexed.add(len(gradients))
        self._module.writing.pop()
        return self._commented(statements)

    def _needs_no_name(self, value: Value) -> bool:
        if self._uses[value] != 1 or value in self._differentiated:
            return False
        return self._given_name(value)[1] is None or self._is_list_item(value)

    def _length(self, value: Value) -> int:
        return len(self._module.spell(value)) if value.member else 8

    def _is_list_item(self, value: Value) -> bool:
        """Whether a loop of the user's made it along with others like it, for one list."""
        name = self._given_name(value)
        nodes = [it for it in self._function.nodes if str(value) in it.text]
        return any(sum(self._given_name(it) == name for it in node.inputs) > 2 for node in nodes)

    def _block(self, block: List[Union[Node, Tape]]) -> Iterator[Statement]:
        for item in block:
            if isinstance(item, Tape):
                yield self._tape(item)
            elif item.inline:
                self._unpack(item)
            elif item in self._inlined:
                self._waiting[item.outputs] = item
            else:
                yield from self._statements(item)

    def _unpack(self, node: Node) -> None:
        """The items of a tuple that is an argument need no statement. Its name stays taken."""
        name = self._spelling[node.inputs[0]]
        self._spell_items(node.outputs, name)
        self._holders[name] += ir.leaves(node.outputs)
        self._remaining.subtract(node.inputs)

    def _tape(self, tape: Tape) -> Statement:
        name = self._names.new("inner_tape" if "tape" in self._names.taken else "tape")
        self._tapes.update(dict.fromkeys(tape.users, name))
        self._watching += [(name, it) for it in tape.watched]
        lines = self._commented([*self._watches(), *self._block(tape.body)])
        options = "persistent=True" * (len(tape.users) > 1)
        return Statement([f"with tf.GradientTape({options}) as {name}:", *indented(lines)])

    def _watches(self) -> List[Statement]:
        ready = [(tape, it) for tape, it in self._watching if it in self._spelling or it.member]
        self._watching = [it for it in self._watching if it not in ready]
        return [Statement([f"{tape}.watch({self._spell(it)})"]) for tape, it in ready]

    def _statements(self, node: Node) -> Iterator[Statement]:
        text = self._expression(node)
        yield from self._take_definitions()
        used = [it for it in ir.leaves(node.outputs) if self._uses[it]]
        caller = self._given_name(used[0])[0] if used else None
        target = f"{self._target(node)} = " if used else ""
        yield Statement([target + text], node.origin.location(caller))
        yield from self._watches()

    def _take_definitions(self) -> List[Statement]:
        definitions, self._definitions = self._definitions, []
        return definitions

    def _expression(self, node: Node) -> str:
        return self._simplifier.expression(self._filled(node.text.replace(TAPE, self._tapes.get(node, ""))))

    def _filled(self, text: str) -> str:
        filled = ir.substitute(text, self._spell)
        self._remaining.subtract(ir.uses(text))
        return filled

    def _spell(self, value: Value) -> str:
        if value in self._waiting:
            return f"({self._filled(self._waiting.pop(value).text)})"
        if value in self._spelling:
            return self._spelling[value]
        if value.function is None or value.function.kind != "local":
            return self._module.spell(value)
        writer = Writer(self._module, value.function, self)
        lines, parameters = writer.body(), ", ".join(writer.parameters)
        if len(lines) == 1 and len(lines[0]) < LONGEST_LINE and value.function.hint != "grad":
            return f"(lambda {parameters}: ({lines[0][len('return ') :]}))"
        name = self._names.new(value.function.hint)
        self._definitions.append(Statement([f"def {name}({parameters}):", *indented(lines)]))
        return name

    def _parameter(self, nest: Any) -> str:
        first = next(ir.leaves(nest))
        if self._function.kind == "method":
            given = self._trace.names(first.source).get(self._call) or self._given_name(first, anywhere=True)[1]
            hint = (first.source is not None and given) or first.hint or _graph_name(first)
        else:
            hint = first.hint or self._given_name(first, anywhere=True)[1] or _graph_name(first)
        name = self._bind(nest, self._names.new(hint))
        return name if first.default is None or self._function.kind != "method" else f"{name}={first.default}"

    def _target(self, node: Node) -> str:
        outputs, hints = node.outputs, node.hint
        is_short = isinstance(outputs, (list, tuple)) and 1 < len(outputs) <= _MOST_UNPACKED
        if is_short and (
            (isinstance(outputs, tuple) and not isinstance(hints, str))
            or all(self._given_name(it)[1] for it in outputs)
        ):
            each: Any = hints if isinstance(hints, tuple) else (None,) * len(outputs)
            names = [self._name(it, hint) for it, hint in zip(outputs, each)]
            if not isinstance(outputs[0], tuple) and {*ir.leaves(outputs[0])} & {*ir.leaves(outputs[1:])}:
                self._prefer_output(outputs, names)
            return ", ".join(names)
        return self._name(outputs, hints if isinstance(hints, str) else None)

    def _prefer_output(self, outputs: tuple, names: List[str]) -> None:
        """A cell or an RNN returns its last output twice, the second time in its state. Use the first if possible."""
        output, state = outputs[:2]
        if output is state:
            names[0] = "_"
        if "_" in names[:2]:
            return
        self._spell_items(output, names[0])
        pending = [(state, names[1])]
        for nest, text in pending:
            if isinstance(nest, tuple):
                pending += [(item, f"{text}[{index}]") for index, item in enumerate(nest)]
                items = (self._spelling[it] if isinstance(it, Value) else f"{text}[{n}]" for n, it in enumerate(nest))
                self._simplifier.lists[tuple(items)] = text
        if not any(self._uses[it] for it in {*ir.leaves(state)} - {*ir.leaves(output)}):
            names[1] = "_"

    def _name(self, nest: Any, hint: Optional[str]) -> str:
        values = list(ir.leaves(nest))
        used = [it for it in values if self._uses[it]]
        if not used:
            return "_"
        given = self._given_name(nest)[1] if isinstance(nest, Value) or len(values) > 1 else None
        if self._function.decorator and nest in ir.mentioned(self._function.result):
            hint = "y"
        name = identifier(given or hint or _graph_name(used[0]))
        # A name whose value is dead is bound again, as in `h = f(h)`. A gradient function may still need the old one.
        is_free = name in self._holders and not any(self._remaining[it] for it in self._holders[name])
        return self._bind(nest, name if is_free and self._function.decorator is None else self._names.new(name))

    def _bind(self, nest: Any, name: str) -> str:
        self._holders[name] = list(ir.leaves(nest))
        self._simplifier.forget(name)
        self._spell_items(nest, name)
        return name

    def _spell_items(self, nest: Any, text: str) -> None:
        if isinstance(nest, Value):
            self._spelling[nest] = text
            self._simplifier.lengths.pop(text, None)
        elif nest is not None:
            self._simplifier.lengths[text] = len(nest)
            for index, item in enumerate(nest):
                self._spell_items(item, f"{text}[{index}]")

    def _given_name(self, nest: Any, anywhere: bool = False) -> Tuple[Any, Optional[str]]:
        sources = ir.map_nest(lambda it: it.source, nest)
        return self._trace.name(sources, None if anywhere else self._call)

    def _commented(self, statements: List[Statement]) -> List[str]:
        """The lines, under comments that point to the old source."""
        if self._function.kind == "method":
            return commented(statements, self._module.folder)
        return [line for it in statements for line in it.lines]


def _bare(text: str) -> str:
    return re.sub(r"[ ,]", "", text)


def _graph_name(value: Value) -> str:
    """A name from the op's scope, such as "conv1" for "conv1/Relu"."""
    if value.source is None:
        return value.member.hint if value.member else "value"
    op = op_of(value.source)
    if op.type == "Shape":
        return "shape"
    if "/" not in op.name and op.type in ("Add", "AddV2", "Sub", "Mul", "RealDiv", "Neg", "Sum", "Mean"):
        return "term"
    if op.type in op_types.INPUTS and op.name.rpartition("/")[2].startswith(op.type[:5]):
        return "inputs"
    scope, _, last = op.name.rpartition("/")
    is_default = last.lower().rstrip("_0123456789") in op.type.lower() or op.type in ("RealDiv", "Pack", "Cast")
    scope = scope.rpartition("/")[2]
    is_telling = scope and is_default and not scope.startswith(("while", "cond"))
    return identifier(shortened(scope) if is_telling else re.sub(r"_\d+$", "", last)).lower()
