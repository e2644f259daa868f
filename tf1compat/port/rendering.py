"""Writing one function: which values get a name, which name, and where each statement came from."""

import collections
from typing import TYPE_CHECKING, Any, Dict, Iterator, List, NamedTuple, Optional, Set, Tuple, Union

from tf1compat.locations import Location
from tf1compat.port import graphs, ir, tapes
from tf1compat.port.ir import TAPE, Function, Node, Value
from tf1compat.port.naming import Names, identifier, place
from tf1compat.port.simplifying import Simplifier
from tf1compat.port.tapes import Tape

if TYPE_CHECKING:
    from tf1compat.port.module import Module

# An unnamed value is written where it is used unless it is longer than this, with eight letters for each operand.
_LONGEST_INLINED = 110
_MOST_UNPACKED = 4
_STATEMENTS_PER_COMMENT = 8


class Statement(NamedTuple):
    lines: List[str]
    location: Optional[Location] = None


def indented(lines: List[str]) -> List[str]:
    return [f"    {line}" if line else line for line in lines]


class Writer:
    """Writes one function. A local function gets a writer of its own, which sees the names of its parent's."""

    def __init__(self, module: "Module", function: Function, parent: Optional["Writer"] = None) -> None:
        self._module, self._function, self._trace = module, function, module.lifter.trace
        self._names = Names(parent._names.taken if parent else module.globals.taken)
        self._spelling: Dict[Value, str] = {**(parent._spelling if parent else {}), **function.fixed}
        self._call: Any = function.call or (parent and parent._call)
        self._is_local = parent is not None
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
        blocks = tapes.arrange(self._function.nodes, self._module.trainable)
        self._inlined = set(self._inlinable(blocks, is_last=True))
        statements = list(self._block(blocks))
        is_step = any(it.effect for it in self._function.nodes) and not self._is_local
        result, location = self._expression(self._function.result, reroll=not is_step), self._last_location()
        statements += self._take_definitions()
        if statements and statements[-1].lines[0].replace("(", "").replace(")", "").startswith(
            f"{result.replace('(', '').replace(')', '')} = "
        ):
            last = statements.pop()
            result, location = last.lines[0].partition(" = ")[2], last.location
        if result != "None" or not statements:
            statements.append(Statement([f"return {result}"], location))
        return self._commented(statements)

    def _last_location(self) -> Optional[Location]:
        nodes = [it for it in self._function.nodes[-1:] if it in self._inlined]
        return nodes[0].origin.location() if nodes else None

    def _inlinable(self, block: List[Union[Node, Tape]], is_last: bool) -> Iterator[Node]:
        """Unnamed values with one use, which no tape's edge or change of a variable separates from it."""
        user_of: Dict[Value, int] = {}
        sizes: Dict[Value, int] = {}
        stretch, stretches = 0, {}
        for item in block:
            if isinstance(item, Tape):
                yield from self._inlinable(item.body, is_last=False)
                stretch += 1
                continue
            stretches[item] = stretch
            user_of.update(dict.fromkeys(ir.mentioned(item.text), stretch))
            stretch += item.effect
        if is_last:
            user_of.update(dict.fromkeys(ir.mentioned(self._function.result), stretch))
        kept = {it for node in self._function.nodes if node.gradient for part in node.gradient for it in part}
        for node, own in stretches.items():
            value = node.outputs
            if not isinstance(value, Value) or self._uses[value] != 1 or user_of.get(value) != own:
                continue
            size = len(ir.substitute(node.text, lambda it: "x" * sizes.get(it, 8)))
            is_plain = not node.effect and not node.gradient and value not in kept and size <= _LONGEST_INLINED
            if is_plain and (self._given_name(value)[1] is None or self._is_list_item(value)):
                if not self._ends_statement(node):
                    sizes[value] = size
                    yield node

    def _is_list_item(self, value: Value) -> bool:
        """Whether a loop of the user's made it along with others like it, for one list."""
        name = self._given_name(value)
        nodes = [it for it in self._function.nodes if isinstance(it.outputs, Value) and value in ir.mentioned(it.text)]
        return any(sum(self._given_name(it) == name for it in node.inputs) > 2 for node in nodes)

    def _ends_statement(self, node: Node) -> bool:
        """Whether it is a layer's result that goes straight into another layer, as in a Sequential."""
        uses_variable = any(it.member for it in node.inputs)
        return uses_variable and node.text.startswith("\0") and ir.mentioned(node.text)[0].source is None

    def _block(self, block: List[Union[Node, Tape]]) -> Iterator[Statement]:
        for item in block:
            if isinstance(item, Tape):
                yield self._tape(item)
            elif item in self._inlined:
                self._waiting[item.outputs] = item
            else:
                yield from self._statements(item)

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
        text = self._expression(node.text.replace(TAPE, self._tapes.get(node, "")))
        yield from self._take_definitions()
        used = [it for it in ir.leaves(node.outputs) if self._uses[it]]
        caller = self._given_name(used[0])[0] if used else None
        target = f"{self._target(node)} = " if used else ""
        yield Statement([target + text], node.origin.location(caller))
        yield from self._watches()

    def _take_definitions(self) -> List[Statement]:
        definitions, self._definitions = self._definitions, []
        return definitions

    def _expression(self, text: str, reroll: bool = True) -> str:
        return self._simplifier.expression(self._filled(text), reroll)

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
        if len(lines) == 1 and len(lines[0]) < _LONGEST_INLINED and value.function.hint != "grad":
            return f"(lambda {parameters}: {lines[0][len('return '):]})"
        name = self._names.new(value.function.hint)
        self._definitions.append(Statement([f"def {name}({parameters}):", *indented(lines)]))
        return name

    def _parameter(self, nest: Any) -> str:
        first = next(ir.leaves(nest))
        if self._function.kind == "method":
            given = self._trace.names(first.source).get(self._call) or self._given_name(first, anywhere=True)[1]
            hint = given or first.hint or _graph_name(first)
        else:
            hint = first.hint or self._given_name(first, anywhere=True)[1] or _graph_name(first)
        name = self._bind(nest, self._names.new(hint))
        return name if first.default is None or self._function.kind != "method" else f"{name}={first.default}"

    def _target(self, node: Node) -> str:
        outputs, hints = node.outputs, node.hint
        is_short = isinstance(outputs, (list, tuple)) and 1 < len(outputs) <= _MOST_UNPACKED
        if is_short and (isinstance(outputs, tuple) or all(self._given_name(it)[1] for it in outputs)):
            hints = hints if isinstance(hints, tuple) else (None,) * len(outputs)
            names = [self._name(it, hint) for it, hint in zip(outputs, hints)]
            return ", ".join(names)
        return self._name(outputs, hints if isinstance(hints, str) else None)

    def _name(self, nest: Any, hint: Optional[str]) -> str:
        values = list(ir.leaves(nest))
        used = [it for it in values if self._uses[it]]
        if not used:
            return "_"
        given = self._given_name(nest)[1] if isinstance(nest, Value) or len(values) > 1 else None
        name = identifier(given or hint or _graph_name(used[0]))
        # A name whose value is dead is bound again, as in `h = f(h)`. A gradient function may still need the old one.
        is_free = name in self._holders and not any(self._remaining[it] for it in self._holders[name])
        return self._bind(nest, name if is_free and self._function.decorator is None else self._names.new(name))

    def _bind(self, nest: Any, name: str) -> str:
        self._holders[name] = list(ir.leaves(nest))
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
        if self._is_local or self._function.kind == "module":
            return [line for it in statements for line in it.lines]
        lines: List[str] = []
        for block in _blocks(statements):
            located = [it.location for it in block if it.location]
            if located:
                first, last = min(located), max(located)
                lines.append(f"# {place(first, self._module.folder)}" + f"-{last.line}" * (last != first))
            lines += [line for it in block for line in it.lines]
        return lines


def _blocks(statements: List[Statement]) -> Iterator[List[Statement]]:
    """Runs of statements from nearby lines of one file."""
    block: List[Statement] = []
    for statement in statements:
        here, seen = statement.location, [it.location for it in block if it.location]
        is_far = here and seen and (here.file != seen[-1].file or abs(here.line - seen[-1].line) > 15)
        is_first = here and block and not seen and len(block[-1].lines) > 1 and block[-1].lines[0].startswith("with")
        if is_far or is_first or (here and len(seen) >= _STATEMENTS_PER_COMMENT):
            yield block
            block = []
        block.append(statement)
    yield block


def _graph_name(value: Value) -> str:
    """A name from the op's scope, such as "conv1" for "conv1/Relu"."""
    if value.source is None:
        return value.member.hint if value.member else "value"
    op = graphs.op_of(value.source)
    if op.type in graphs.SOURCES and op.name.rpartition("/")[2].startswith(op.type[:5]):
        return "inputs"
    scope, _, last = op.name.rpartition("/")
    is_default = last.lower().rstrip("_0123456789") in op.type.lower() or op.type in ("RealDiv", "Pack", "Cast")
    return identifier(scope.rpartition("/")[2] if scope and is_default else last).lower()
