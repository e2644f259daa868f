"""Writing model.py: the imports, constants, functions and the class."""

import ast
import re
from typing import Any, Dict, Iterator, List, Set, Tuple

from tf1compat._tf import tf
from tf1compat.port import ir, library
from tf1compat.port.ir import Function, Member, Value
from tf1compat.port.methods import Method, Plan
from tf1compat.port.naming import Names, identifier, place, plain_text, shortened
from tf1compat.port.rendering import Writer
from tf1compat.port.simplifying import Simplifier
from tf1compat.port.statements import indented

CONSTANTS_FILE = "constants.npz"


class Module:
    """The source of model.py, and what other files need to know about it."""

    def __init__(self, plan: Plan, script: str, folder: str) -> None:
        self.lifter, self.folder, self._plan = plan.lifter, folder, plan
        self.globals = Names({"Model", "Path", "CONSTANTS", *library.names()})
        #: The local names of the functions that are being written.
        self.writing: List[Names] = []
        self._attributes = Names(dir(tf.Module))
        self._spelling: Dict[Value, str] = {}
        self._written: Dict[Tuple[str, ...], str] = {}
        self._imports: List[str] = []
        self._functions: List[List[str]] = []
        self._helpers: List[List[str]] = []
        #: The arrays for the constants file, by name.
        self.constants: Dict[str, Any] = {}
        #: The lengths of the lists that some method uses item by item.
        self.indexed: Set[int] = set()

        self._members = self._used_members()
        self.trainable = {
            it for it in self.lifter.members.values() if it.source is not None and it.source.op in self.lifter.trainable
        }
        for method in plan.methods:
            method.name = method.hint if method.hint == "__call__" else self._attributes.new(method.hint)
        self._name_members()
        trained = {value: member.trains for value, member in self._members.items() if len(member.trains) > 1}
        self.lists = {tuple(map(self.spell, it)): f"{self.spell(value)}.var_list" for value, it in trained.items()}
        #: The name of each method's arguments, in order.
        self.arguments: Dict[Method, List[str]] = {}
        methods = [self._method(it) for it in plan.methods]
        self.source = self._file(script, [self._constructor(), *methods, *self._helpers])

    def variables(self) -> Dict[Value, str]:
        """The variables of the old graph that the model has, other than the optimizers', with their new names."""
        everything = (it for it in self.lifter.members.values() if it.source is not None)
        used = (it for it in everything if it.member and (it.member.owner or it) in self._members)
        return {it: self.spell(it)[len("self.") :].replace(".", "/") for it in used}

    def legacy_names(self) -> Dict[str, str]:
        """For the name of each variable of the model, the optimizers' included, that of the old one."""
        variables = self.variables()
        found = {name: value.source.op.name for value, name in variables.items()}
        for value, member in self._members.items():
            if member.state_names:
                found.update(member.state_names({**variables, value: self.spell(value)[len("self.") :]}))
        return found

    def spell(self, value: Value) -> str:
        """The source of a value that belongs to the module or the model."""
        if value not in self._spelling:
            if value.member is not None and value.member.owner is not None:
                return f"{self.spell(value.member.owner)}.{value.member.hint}"
            if value.function is not None:
                self._spelling[value] = self._define(value.function)
            elif value in self.lifter.arrays:
                name = Names([*self.constants, "file", "allow_pickle"]).new(value.hint or "constant")
                self.constants[name], self._spelling[value] = self.lifter.arrays[value], f"CONSTANTS[{name!r}]"
            else:
                self._copy(value)
        return self._spelling[value]

    def _used_members(self) -> Dict[Value, Member]:
        """The attributes that the methods use, in the order in which the script made them, and optimizers last."""
        functions = [it.function for it in self._plan.methods]
        texts = [it.result for it in functions]
        texts += [node.text for it in functions for node in ir.nested_nodes(it.nodes, it.result)]
        for text in texts:
            texts += [it.function.result for it in ir.mentioned(text) if it.function]
        used = [it for text in texts for it in ir.mentioned(text)]
        used += [variable for it in used if it.member for variable in it.member.trains]
        owners = {it: it.member for it in (each.member.owner or each for each in used if each.member) if it.member}
        return dict(sorted(owners.items(), key=lambda it: (bool(it[1].trains), it[1].origin.position)))

    def _name_members(self) -> None:
        hints = {value: member.hint for value, member in self._members.items()}
        optimizers = [value for value, member in self._members.items() if member.trains]
        for step in self._plan.steps if len(optimizers) > 1 else ():
            for optimizer in (it for node in step.function.nodes for it in node.inputs if it in optimizers):
                hints[optimizer] = re.sub("^train_|_train$|^optimizer_", "", step.name[: -len("_step")]) + "_optimizer"
        for value, hint in hints.items():
            self._spelling[value] = f"self.{self._attributes.new(shortened(hint))}"

    def _new_global(self, hint: str) -> str:
        """A name that no local name of the functions that are about to use it hides."""
        name = Names(self.globals.taken.union(*(it.taken for it in self.writing))).new(hint)
        for names in (self.globals, *self.writing):
            names.taken.add(name)
        return name

    def _copy(self, value: Value) -> None:
        assert value.definition is not None, f"nothing computes {value.source}"
        name = self._spelling[value] = self._new_global(value.hint or "value")
        statement = ir.substitute(value.definition, self.spell)
        if statement.startswith("import "):
            self._imports.append(statement.replace(f"import {name} as {name}", f"import {name}"))
        else:
            self._functions.append(statement.splitlines())

    def _define(self, function: Function) -> str:
        """Write a function or helper method, unless there is one with the same code."""
        method = next((it for it in self._plan.methods if it.function is function), None)
        if method is not None:
            return "self" if method.name == "__call__" else f"self.{method.name}"
        writer = Writer(self, function)
        body, is_method = writer.body(), function.kind == "method"
        parameters = ", ".join(["self"] * is_method + writer.parameters)
        key = (function.kind, function.decorator or "", _canonical([f"def f({parameters}):", *indented(body)]))
        if key not in self._written:
            name = (self._attributes.new if is_method else self._new_global)(identifier(function.hint).lower())
            self._written[key] = f"self.{name}" if is_method else name
            location = function.location or (function.nodes[0].origin.location() if function.nodes else None)
            doc = [f'"""From {place(location, self.folder)}."""'] if location and not is_method else []
            lines = [f"@{function.decorator}"] * bool(function.decorator) + [f"def {name}({parameters}):"]
            (self._helpers if is_method else self._functions).append([*lines, *indented([*doc, *body])])
        return self._written[key]

    def _method(self, method: Method) -> List[str]:
        writer = Writer(self, method.function)
        names = self.arguments[method] = [it.partition("=")[0] for it in writer.parameters]
        earlier = {it for other in self._plan.methods[: self._plan.methods.index(method)] for it in other.inputs}
        described = [f"{name}: {_described(it)}" for name, it in zip(names, method.inputs) if it not in earlier]
        doc = [f'"""{"; ".join(described)}."""'] if described else []
        if doc and len(doc[0]) > 100:
            doc = ['"""Arguments:', *described, '"""']
        return [f"def {method.name}({', '.join(['self', *writer.parameters])}):", *indented([*doc, *writer.body()])]

    def _constructor(self) -> List[str]:
        everything = tuple(self.spell(it) for it in self.variables() if it in self.trainable)
        lines, last = ["super().__init__(name=name)"], None
        for value, member in self._members.items():
            trained = tuple(map(self.spell, member.trains))
            is_all = set(trained) == set(everything) and len(trained) not in self.indexed
            text = ir.substitute(member.construct(self.spell(value)[len("self.") :]), self.spell)
            text = Simplifier({trained: "self.trainable_variables"} if trained and is_all else {}).expression(text)
            caller = self.lifter.trace.name(value.source)[0] if value.source is not None else None
            here = member.origin.location(caller)
            if here is not None and (last is None or here.file != last.file or not 0 <= here.line - last.line <= 12):
                lines.append(f"# {place(here, self.folder)}")
                last = here
            lines.append(f"{self.spell(value)} = {text}")
        return ["def __init__(self, name=None):", *indented(lines)]

    def _file(self, script: str, methods: List[List[str]]) -> str:
        lines = [line for function in self._functions for line in (*function, "")]
        lines += ["class Model(tf.Module):", *indented([line for method in methods for line in (*method, "")])]
        if self.constants:
            lines.insert(0, f"CONSTANTS = dict(np.load(Path(__file__).with_name({CONSTANTS_FILE!r})))")
        used = set(library.names_in("\n".join(lines)))
        imports = ["from pathlib import Path"] * bool(self.constants) + self._imports
        imports += ["import numpy as np"] * ("np" in used) + ["import tensorflow as tf", *library.imports(used)]
        return "\n".join(
            [f'"""The model of {plain_text(script)}, ported to TensorFlow 2."""', "", *imports, "", *lines]
        )


def _described(tensor: Any) -> str:
    if isinstance(tensor, tuple):
        return f"({', '.join(map(_described, tensor))})"
    dtype = tensor.dtype.base_dtype.name
    if tensor.shape.rank in (None, 0):
        return dtype
    return f"{dtype} {tensor.shape.as_list()}"


def _canonical(lines: List[str]) -> str:
    """The same for two functions that differ only in their local names and comments."""
    tree = ast.parse("\n".join(lines))
    numbers = {name: f"v{index}" for index, name in enumerate(ir.unique(_local_names(tree)))}
    for node in ast.walk(tree):
        for field in ("id", "arg"):
            if not isinstance(node, ast.keyword) and getattr(node, field, None) in numbers:
                setattr(node, field, numbers[getattr(node, field)])
    return ast.dump(tree)


def _local_names(tree: ast.AST) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.arg):
            yield node.arg
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id
