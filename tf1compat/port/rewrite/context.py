"""What all the rewriting of one program shares."""

import collections
from typing import Any, Callable, DefaultDict, Dict, Iterable, List, Set

import libcst as cst

from tf1compat.port import syntax
from tf1compat.port.analysis.flow import Frame, Function, of_type
from tf1compat.port.files import File
from tf1compat.port.plan.stages import only_ops
from tf1compat.port.plan.whole import ProgramPlan
from tf1compat.port.rewrite.facts import Facts
from tf1compat.port.rewrite.renderer import Line, Rules

SUPPORT = "tf2_support"
_IMPORTS = {"tf": "import tensorflow as tf", "keras": "import keras", "functools": "import functools"}


class Context:
    # The parts that do the rewriting. Each needs the context, so they are set once that exists.
    rules: Rules
    erasure: Any
    lasting: Any
    definitions: Any
    hoisting: Any
    collections: Any
    render_in_setup: Callable[[cst.CSTNode], syntax.Expression]

    def __init__(self, plan: ProgramPlan) -> None:
        self.plan, self.stages, self.layers = plan, plan.stages, plan.layers
        self.facts = Facts(plan.analysis)
        self.files = list(plan.analysis.files.loaded.values())
        #: The file that is being written.
        self.file: File = self.files[0]
        self.imports: DefaultDict[File, Set[str]] = collections.defaultdict(set)
        self.support: DefaultDict[File, Set[str]] = collections.defaultdict(set)
        #: The lines whose comments have been written.
        self.claimed: Set[cst.CSTNode] = set()
        #: What is added to the setup: around its statements, to its functions' parameters and to its calls.
        self.before: DefaultDict[cst.CSTNode, List[Callable[..., Iterable[Line]]]] = collections.defaultdict(list)
        self.after: DefaultDict[cst.CSTNode, List[Callable[..., Iterable[Line]]]] = collections.defaultdict(list)
        self.methods: DefaultDict[cst.CSTNode, List[Line]] = collections.defaultdict(list)
        #: The methods that are added to a class, and not beside one of its own.
        self.class_methods: DefaultDict[cst.CSTNode, List[Line]] = collections.defaultdict(list)
        #: Each new parameter of a function, and whether all its callers give it.
        self.added_parameters: DefaultDict[cst.CSTNode, Dict[str, bool]] = collections.defaultdict(dict)
        self.added_arguments: DefaultDict[cst.CSTNode, Dict[str, str]] = collections.defaultdict(dict)
        self.replacements: dict = {}
        self.bound_names = {name for file in self.files for name in _bound_names(file)}
        self._new_names: DefaultDict[File, Set[str]] = collections.defaultdict(set)

    def is_erased(self, function: cst.CSTNode, parameter: str) -> bool:
        return self.erasure.is_erased_parameter(function, parameter)

    def is_in_gradient_function(self, node: cst.CSTNode) -> bool:
        functions = (part for given in self.plan.analysis.gradients.values() for part in of_type(given.value, Function))
        return any(function.node is self.file_of(node).function_of(node) for function in functions)

    def file_of(self, node: cst.CSTNode) -> File:
        return next(file for file in (self.file, *self.files) if node in file.parents or node is file.tree)

    def problem(self, node: cst.CSTNode, text: str) -> None:
        self.plan.problems.add(self.file_of(node), node, text)

    def refer(self, target: str) -> str:
        """Return how the file that is being written names `target`, and see that it is imported there."""
        package, _, path = target.partition(".")
        root = path.partition(".")[0]
        if package == "support" and root not in self.bound_names:
            self.support[self.file].add(root)
            return path
        if package == "support":
            self.support[self.file].add(f"{SUPPORT}.{root}")
            return f"{SUPPORT}.{path}"
        if package == "absl":
            is_taken = root in self.bound_names and not self._is_bound_to(root)
            self.imports[self.file].add(f"from absl import {root}" + (f" as absl_{root}" if is_taken else ""))
            return f"absl_{path}" if is_taken else path
        self.imports[self.file].add(_IMPORTS[package])
        return target

    def _is_bound_to(self, name: str) -> bool:
        """Return whether the variable `name` of this file is never anything but TensorFlow's module of that name."""
        frames = [frame for frame in self.plan.analysis.frames if frame.file is self.file]
        values = [known.value for frame in frames if name in frame.cells for known in frame.cells[name].definitions]
        return all(getattr(part, "name", "").startswith("tensorflow") for value in values for part in value)

    def call(self, target: str, *positional: syntax.Expression, **named: syntax.Expression) -> cst.Call:
        return syntax.call(self.refer(target), *positional, **named)

    def new_variable(self, frame: Frame, wanted: str) -> str:
        """Return the name of a new attribute if `frame` is a method's, and otherwise of a new variable."""
        if frame.receiver:
            return self.plan.attributes.new(frame, wanted)
        return self.new_local(frame.file, wanted)

    def new_local(self, file: File, wanted: str) -> str:
        freed = {layer.node.name.value for layer in self.layers.classes.values() if layer and not layer.is_method}
        cells = [cell for frame in self.plan.analysis.frames if frame.file is file for cell in frame.cells.values()]
        if all(
            only_ops(known.value) and known.statement.node in self.stages.moved
            for cell in cells
            if cell.key == wanted
            for known in cell.definitions
        ):
            freed.update(cell.key for cell in cells if cell.key == wanted)
        name = syntax.unused_name(wanted, (_bound_names(file) - freed) | self._new_names[file])
        self._new_names[file].add(name)
        self.bound_names.add(name)
        return name


def _bound_names(file: File) -> Set[str]:
    scopes = [node for node in file.parents if isinstance(node, (cst.FunctionDef, cst.Lambda))]
    loops = [
        name for node in file.parents if isinstance(node, cst.CompFor) for name in syntax.target_names(node.target)
    ]
    return syntax.assigned_names(file.tree).union(loops, *map(syntax.local_names, scopes))
