"""What the analysis finds: each call's statements, what they read and write, and the values that may be there."""

import enum
from dataclasses import dataclass, field
from typing import Any, Dict, FrozenSet, Hashable, Iterable, Iterator, List, NamedTuple, Optional, Set, Tuple, Union

import libcst as cst

from tf1compat.port import syntax
from tf1compat.port.files import File

#: All that an expression may evaluate to.
Value = FrozenSet[Any]

NOTHING: Value = frozenset()
#: A value that has nothing to do with the graph, such as a flag or an array.
UNKNOWN: Value = frozenset(["unknown"])


def one(possibility: Hashable) -> Value:
    return frozenset([possibility])


def of_type(value: Value, wanted: type) -> list:
    """Return the possibilities in `value` of one type, in an order that is the same in every run."""
    return sorted((item for item in value if isinstance(item, wanted)), key=lambda item: item.order)


@dataclass(frozen=True)
class Constant:
    value: Hashable
    #: Keeps 1, 1.0 and True apart.
    order: str


def constant(value: Hashable) -> Value:
    return one(Constant(value, repr(value)))


def known(value: Value, default: object = None) -> Any:
    """Return the constant that `value` certainly is."""
    only = next(iter(value)) if len(value) == 1 else None
    return only.value if isinstance(only, Constant) else default


@dataclass(frozen=True)
class Imported:
    """Something from outside the program, by its dotted name."""

    order: str

    @property
    def name(self) -> str:
        return self.order


@dataclass(frozen=True)
class Member:
    """A method together with the object that it was taken from. It is the user's `function`, or else a library's."""

    receiver: Any
    name: str
    function: Optional["Function"] = None

    @property
    def order(self) -> Tuple[str, str]:
        return self.name, str(getattr(self.receiver, "order", ""))


@dataclass(eq=False)
class Function:
    node: syntax.FunctionNode
    #: The frame that the function was defined in.
    parent: "Frame"
    order: int
    defaults: Dict[str, Value] = field(default_factory=dict)
    #: The names of the decorators that come from outside the program.
    decorators: Tuple[str, ...] = ()


@dataclass(eq=False)
class Class:
    #: The frame of the class's body, whose cells are its attributes.
    frame: "Frame"
    bases: List[Hashable]
    order: int

    def lineage(self) -> Iterator["Class"]:
        yield self
        for base in self.bases:
            if isinstance(base, Class):
                yield from base.lineage()

    def derives_from(self, ending: str) -> bool:
        """Return whether the name of one of its bases from outside the program ends with `ending`."""
        return any(
            isinstance(base, Imported) and base.name.endswith(ending) for cls in self.lineage() for base in cls.bases
        )


@dataclass(eq=False)
class Partial:
    function: Value
    arguments: "Arguments"
    order: int


#: The key of the cell that holds the items whose own keys are not known.
ANY_KEY = ("any key",)
#: The key of the cell that holds a dict's keys, where they are no constants.
KEYS = ("keys",)


@dataclass(eq=False)
class Object:
    """A list, tuple, dict or instance. One stands for all that an expression makes in one frame."""

    #: "list", "tuple" or "dict", or the user's class.
    type: Union[str, Class]
    statement: "Statement"
    node: cst.CSTNode
    order: int
    cells: Dict[Hashable, "Cell"] = field(default_factory=dict)
    #: The expressions that gave a dict its keys, other than constants. None stands for one that is not known.
    keys: Set[Tuple["Statement", Optional[cst.CSTNode]]] = field(default_factory=set)
    #: The names of a named tuple's fields.
    fields: Tuple[str, ...] = ()

    @property
    def is_instance(self) -> bool:
        return isinstance(self.type, Class)

    def lineage(self) -> List[Class]:
        """Return the user's classes that this is an instance of, its own first."""
        return list(self.type.lineage()) if isinstance(self.type, Class) else []

    def derives_from(self, ending: str) -> bool:
        return isinstance(self.type, Class) and self.type.derives_from(ending)

    def cell(self, key: Hashable) -> "Cell":
        if key not in self.cells:
            self.cells[key] = Cell(self, key)
        return self.cells[key]


class Role(enum.Enum):
    """What part a TensorFlow value plays in a port."""

    #: A placeholder.
    INPUT = enum.auto()
    #: The result of an op that has no effect.
    TENSOR = enum.auto()
    RANDOM = enum.auto()
    #: A Python value that is worked out from a tensor's static shape.
    SHAPE = enum.auto()
    #: A tensor whose evaluation changes something: an assignment, or the next batch of an iterator.
    EFFECT = enum.auto()
    #: An op that changes something and has no value, such as a train op.
    UPDATE = enum.auto()
    #: An op that only waits for others.
    GROUP = enum.auto()
    VARIABLE = enum.auto()
    #: A collection of variables.
    VARIABLES = enum.auto()
    #: An op that is run on its own to set something up, such as an iterator's initializer.
    INITIALIZER = enum.auto()
    LAYER = enum.auto()
    OPTIMIZER = enum.auto()
    METRIC = enum.auto()
    DATASET = enum.auto()
    ITERATOR = enum.auto()
    #: A session, a graph or a session's configuration, none of which a port has.
    SESSION = enum.auto()
    SCOPE = enum.auto()
    #: Any other object that is made once, such as a saver or an initializer.
    OBJECT = enum.auto()


@dataclass(eq=False)
class Node:
    """A value that TensorFlow made. One stands for all that an expression makes in one frame."""

    role: Role
    #: The old name of what made it, such as "nn.relu" or "Optimizer.minimize".
    name: str
    statement: "Statement"
    expression: cst.CSTNode
    order: int
    #: The nodes that must be evaluated for this one.
    inputs: Set["Node"] = field(default_factory=set)
    #: The inputs that reach it through a collection, and not through any variable of the program.
    collected: Set["Node"] = field(default_factory=set)
    arguments: Dict[str, Value] = field(default_factory=dict)
    #: The gradient overrides in force where it was made: for each op type, the name of a registered gradient.
    overrides: Dict[object, object] = field(default_factory=dict)

    @property
    def is_new_variable(self) -> bool:
        return self.name in ("Variable", "get_variable")

    @property
    def is_estimator(self) -> bool:
        return self.name.endswith(("Estimator", "Classifier", "Regressor"))

    @property
    def is_monitor(self) -> bool:
        """Whether it makes something that saves, restores and calls hooks around the program's runs."""
        return self.name.startswith("train.") and self.name.endswith(("Session", "Supervisor"))


@dataclass(eq=False)
class Cell:
    """A place for a value: a variable of a frame, an attribute or an item."""

    owner: Union["Frame", Object]
    key: Hashable
    #: The definitions that may be in force now.
    current: FrozenSet["Definition"] = frozenset()
    definitions: List["Definition"] = field(default_factory=list)
    reads: List["Read"] = field(default_factory=list)

    @property
    def value(self) -> Value:
        return NOTHING.union(*(definition.value for definition in self.current))


@dataclass(eq=False)
class Definition:
    """One statement's writing of one cell."""

    cell: Cell
    statement: "Statement"
    #: The syntax that is assigned to, and the syntax of what is assigned, where there is any.
    target: Optional[cst.CSTNode]
    expression: Optional[cst.CSTNode]
    value: Value = NOTHING
    #: The read whose value is passed on unchanged, as in `a = b`.
    source: Optional["Read"] = None

    @property
    def order(self) -> Tuple[int, int]:
        return self.statement.first, list(self.statement.definitions).index(self.cell)


@dataclass(eq=False)
class Read:
    """One expression's reading of a cell, or of one of several."""

    statement: "Statement"
    node: cst.CSTNode
    definitions: Set[Definition] = field(default_factory=set)
    #: The definitions of the items, to any depth, if a container was read.
    contents: Set[Definition] = field(default_factory=set)
    value: Value = NOTHING
    #: When the read first and last happened.
    first: int = 0
    last: int = 0


class Argument(NamedTuple):
    value: Value
    node: Optional[syntax.Expression] = None
    read: Optional[Read] = None


class Arguments(NamedTuple):
    positional: List[Argument]
    named: Dict[str, Argument]
    #: What a `*` or `**` of unknown length may add.
    others: Value = NOTHING

    def values(self) -> Value:
        return self.others.union(*(argument.value for argument in (*self.positional, *self.named.values())))


class Scope(NamedTuple):
    """One level of variable scope. `name` is None unless it is a constant."""

    name: Optional[str]
    statement: "Statement"
    may_reuse: bool


@dataclass(eq=False)
class Statement:
    """A statement in one frame. A compound one stands for its header, and a parameter for its being bound."""

    frame: "Frame"
    node: cst.CSTNode
    #: When it was first and last reached. A loop's body is gone through twice.
    first: int
    last: int = 0
    #: Counts the default graphs that the program has used so far.
    graph: int = 0
    scopes: Tuple[Scope, ...] = ()
    overrides: Dict[object, object] = field(default_factory=dict)
    #: Whether it takes a value from Python's or NumPy's random generator.
    draws_on_host: bool = False
    values: Dict[cst.CSTNode, Value] = field(default_factory=dict)
    reads: Dict[cst.CSTNode, Read] = field(default_factory=dict)
    #: The reads that give no expression its value, such as those by which a tuple is unpacked.
    hidden_reads: Dict[Hashable, Read] = field(default_factory=dict)
    definitions: Dict[Cell, Definition] = field(default_factory=dict)
    nodes: Dict[cst.CSTNode, Node] = field(default_factory=dict)
    objects: Dict[Hashable, Object] = field(default_factory=dict)
    callees: Dict[Hashable, "Frame"] = field(default_factory=dict)
    runs: Dict[cst.Call, "Run"] = field(default_factory=dict)

    @property
    def file(self) -> File:
        return self.frame.file

    @property
    def chain(self) -> List["Statement"]:
        """This statement and those whose calls led to it, innermost first."""
        return [self, *self.frame.callers()]

    @property
    def loops(self) -> List[cst.CSTNode]:
        """The loops around it within its function, outermost first."""
        return [outer for outer in self.file.control_around(self.node) if isinstance(outer, syntax.LOOPS)]

    def excludes(self, other: "Statement") -> bool:
        """Return whether one call runs at most one of the two statements."""
        is_same_call = self.frame is other.frame and not self.loops
        return is_same_call and self.file.are_in_other_branches(self.node, other.node)

    def subtree(self) -> Iterator["Statement"]:
        """Yield this statement and those of all that it calls."""
        yield self
        for frame in self.callees.values():
            for statement in frame.statements.values():
                yield from statement.subtree()

    def __repr__(self) -> str:
        return f"{self.file.path.name}:{self.file.line(self.node)}"


@dataclass(eq=False)
class Frame:
    """The running of a module, a class's body or one call of a function."""

    file: File
    node: Union[cst.Module, cst.ClassDef, syntax.FunctionNode]
    #: The frame whose names this one sees.
    parent: Optional["Frame"]
    caller: Optional[Statement]
    order: int
    call: Optional[cst.CSTNode] = None
    receiver: Optional[Object] = None
    #: Whether a library makes this call, as `tf.cond` does.
    is_callback: bool = False
    #: Whether the call makes placeholders and nothing else, so that the caller's variables can stand for them.
    only_makes_inputs: bool = False
    local_names: Set[str] = field(default_factory=set)
    cells: Dict[Hashable, Cell] = field(default_factory=dict)
    statements: Dict[cst.CSTNode, Statement] = field(default_factory=dict)
    #: Modules whose names came in by `import *`.
    starred: List[str] = field(default_factory=list)

    @property
    def given_to(self) -> Optional[Node]:
        """What TensorFlow makes in the call to which this function was given, such as an Estimator or a dataset."""
        return self.caller.nodes.get(self.call) if self.caller else None

    @property
    def is_module(self) -> bool:
        return isinstance(self.node, cst.Module)

    @property
    def name(self) -> str:
        return self.node.name.value if isinstance(self.node, (cst.FunctionDef, cst.ClassDef)) else ""

    def cell(self, key: Hashable) -> Cell:
        if key not in self.cells:
            self.cells[key] = Cell(self, key)
        return self.cells[key]

    def callers(self) -> Iterator[Statement]:
        """Yield the statements whose calls led here, innermost first."""
        frame = self
        while frame.caller:
            yield frame.caller
            frame = frame.caller.frame

    def enclosing(self) -> Iterator["Frame"]:
        """Yield this frame and those whose names it sees, innermost first."""
        frame: Optional[Frame] = self
        while frame:
            if frame is self or not isinstance(frame.node, cst.ClassDef):
                yield frame
            frame = frame.parent


#: The key of a frame's cell for what it returns.
RESULT = ("result",)


@dataclass(eq=False)
class Run:
    """A `Session.run`, an `eval` or an op's `run`."""

    statement: Statement
    call: cst.Call
    fetches: syntax.Expression
    feeds: Optional[syntax.Expression]
    fetched: Set[Node] = field(default_factory=set)
    fed: Set[Node] = field(default_factory=set)
    is_monitored: bool = False


def contents(value: Value, seen: Optional[Set[Object]] = None) -> Iterator[Definition]:
    """Yield the definitions of the items in `value`, to any depth, but not those of an instance's attributes."""
    seen = set() if seen is None else seen
    for item in value:
        if isinstance(item, Object) and not item.is_instance and item not in seen:
            seen.add(item)
            for cell in list(item.cells.values()):
                for definition in cell.current:
                    yield definition
                    yield from contents(definition.value, seen)


def nodes_in(value: Value) -> Set[Node]:
    """Return the TensorFlow values in `value` and in its containers."""
    every = value.union(*(definition.value for definition in contents(value)))
    return {item for item in every if isinstance(item, Node)}


def ancestors(nodes: Set[Node], stop_at: FrozenSet[Node] = frozenset()) -> Set[Node]:
    """Return `nodes` and all that must be evaluated for them."""
    found, pending = set(nodes), list(nodes)
    while pending:
        node = pending.pop()
        if node not in stop_at and node.role is not Role.VARIABLE:
            pending += node.inputs - found
            found |= node.inputs
    return found


def initial_values(made: Iterable[Node]) -> Set[Node]:
    """Return what is evaluated to make the lasting objects `made`. Of a tensor whose shape they take, nothing is."""
    operands = {operand for node in made for operand in node.inputs}
    return ancestors(operands, frozenset(node for node in ancestors(operands) if node.role is Role.SHAPE))


def are_exclusive(one: Statement, other: Statement) -> bool:
    """Return whether the statements work on two objects of which a run makes only one, as when a flag picks a model."""
    owners = [{each.frame.receiver for each in statement.chain} for statement in (one, other)]
    return any(_are_rivals(a, b) for a in owners[0] - owners[1] for b in owners[1] - owners[0] if a and b)


def _are_rivals(one: Object, other: Object) -> bool:
    first, second = one.statement, other.statement
    if first is second:
        # A loop may make several classes at one place, but a variable keeps only the last.
        is_chosen = not first.loops or isinstance(first.file.control_around(first.node)[-1], cst.If)
        return one.node is other.node and is_chosen and getattr(first.node, "value", None) is one.node
    return first.excludes(second)
