"""Going through a program's statements, from its scripts into all that they import and call."""

from pathlib import Path
from typing import Callable, Dict, Hashable, Iterator, List, Optional, Sequence, Set, Tuple

import libcst as cst
from libcst.helpers import get_full_name_for_node

from tf1compat.port import syntax
from tf1compat.port.analysis.evaluator import truth
from tf1compat.port.analysis.flow import (
    ANY_KEY,
    NOTHING,
    UNKNOWN,
    Argument,
    Arguments,
    Class,
    Frame,
    Function,
    Imported,
    Node,
    Object,
    Role,
    Scope,
    Statement,
    Value,
    ancestors,
    constant,
    known,
    of_type,
    one,
)
from tf1compat.port.analysis.tensorflow_calls import TensorFlowCalls
from tf1compat.port.files import File, Files

#: An `if` statement, and which of its branches.
Side = Tuple[cst.If, bool]


class Analysis(TensorFlowCalls):
    """Args:
    both_ways: The `if` statements whose branches are both gone through, even where the test is a constant.
    for_other_calls: Those among them whose test is another constant in other calls of their function.
    """

    def __init__(self, files: Files, both_ways: Set[cst.If], for_other_calls: Set[cst.If]) -> None:
        super().__init__()
        self.files = files
        self.modules: Dict[Path, Frame] = {}
        #: Branches that a constant ruled out, and branches that were gone through.
        self.skipped: Set[Side] = set()
        self.taken: Set[Side] = set()
        self._both_ways, self._for_other_calls = both_ways, for_other_calls
        self._classes: Dict[Frame, Class] = {}
        #: The folders of the scripts so far. Imports look in the last one first.
        self.script_folders: List[Path] = []

    def run_module(self, file: File, name: str) -> Frame:
        if file.path not in self.modules:
            frame = self.modules[file.path] = Frame(file, file.tree, None, None, self.tick())
            self.frames.append(frame)
            with self.at(frame, file.tree):
                self.write(frame.cell("__name__"), constant(name))
            self.run_block(frame, file.tree)
        return self.modules[file.path]

    def run_script(self, file: File) -> None:
        """Go through a script. If another script has imported it, only its main block is left."""
        frame = self.run_module(file, "__main__")
        for node in filter(is_main_block, syntax.statements_of(file.tree)):
            if (node, True) not in self.taken:
                self.taken.add((node, True))
                with self.at(frame, node):
                    self.run_block(frame, node.body)

    def statements(self) -> Iterator[Statement]:
        return (statement for frame in self.frames for statement in frame.statements.values())

    def calls_of(self, function: cst.CSTNode) -> List[Frame]:
        return [frame for frame in self.frames if frame.node is function]

    def call_the_rest(self) -> None:
        """Call the functions that nothing has called. A method is called on each instance, or on a new one."""
        called: Set[cst.CSTNode] = set()
        for function in self.functions:
            called.update(frame.node for frame in self.frames)
            if function.node in called:
                continue
            instances: List[Optional[Object]] = [
                made for made in self.objects if any(cls.frame is function.parent for cls in made.lineage())
            ]
            for instance in instances or [None]:
                self.graph = instance.statement.graph if instance else self.tick()
                nowhere = Frame(function.parent.file, cst.Module([]), None, None, self.tick())
                with self.at(nowhere, function.node):
                    if not instance and function.parent in self._classes and function.node.name.value == "__init__":
                        instance = self.allocate(self._classes[function.parent], function.node)
                    self.invoke(function, instance, function.node, Arguments([], {}, UNKNOWN))
                    for frame in self.statement.callees.values():
                        frame.caller = None

    def run_block(self, frame: Frame, block: cst.BaseSuite) -> bool:
        """Go through `block`, and return whether control may come out at its end."""
        return all(self._run_statement(frame, node) for node in syntax.statements_of(block))

    def _run_statement(self, frame: Frame, node: syntax.StatementNode) -> bool:
        with self.at(frame, node):
            return getattr(self, f"_run_{type(node).__name__}", self._run_other)(node) is not False

    def _run_other(self, node: cst.CSTNode) -> None:
        if isinstance(node, (cst.Expr, cst.Assert, cst.Del)):
            self._evaluate_parts(node)

    def _run_Raise(self, node: cst.Raise) -> bool:
        self._evaluate_parts(node)
        return False

    def _run_Return(self, node: cst.Return) -> bool:
        if node.value:
            self.give_back(node.value)
        return False

    def _run_Assign(self, node: cst.Assign) -> None:
        value = self.argument(node.value)
        for target in node.targets:
            self.assign(target.target, value)

    def _run_AnnAssign(self, node: cst.AnnAssign) -> None:
        if node.value:
            self.assign(node.target, self.argument(node.value))

    def _run_AugAssign(self, node: cst.AugAssign) -> None:
        before, operand = self.evaluate(node.target), self.evaluate(node.value)
        lists = [owner for owner in of_type(before, Object) if owner.type == "list"]
        for owner in lists:
            self.write(owner.cell(ANY_KEY), self.items(operand, node), replace=False)
        if not lists:
            self.assign(node.target, Argument(self.operate(node, node.operator, before, operand)))

    def _run_If(self, node: cst.If) -> bool:
        frame, test = self.frame, truth(self.evaluate(node.test))

        def branch(side: bool) -> Callable[[], bool]:
            self.taken.add((node, side))
            if side:
                return lambda: self.run_block(frame, node.body)
            if isinstance(node.orelse, cst.If):
                return lambda: self._run_statement(frame, node.orelse)
            return lambda: not node.orelse or self.run_block(frame, node.orelse.body)

        if test is None or node in self._both_ways:
            # A call in which the test is a constant goes through the other branch only for the sake of other calls.
            is_idle = test is not None and node in self._for_other_calls
            return self.fork(branch(True), branch(False), idle=int(bool(test)) if is_idle else None)
        if node.orelse or not test:
            self.skipped.add((node, not test))
        return branch(test)()

    def _run_For(self, node: cst.For) -> None:
        sequence = self.evaluate(node.iter)
        self._loop(node, lambda: self.assign(node.target, Argument(self.items(sequence, node) or UNKNOWN)))

    def _run_While(self, node: cst.While) -> None:
        self._loop(node, lambda: self.evaluate(node.test))

    def _loop(self, node: "cst.For | cst.While", begin: Callable[[], object]) -> None:
        frame = self.frame

        def turn() -> bool:
            begin()
            self.run_block(frame, node.body)
            return True

        # The second turn sees what the first has left.
        for _ in range(2):
            self.fork(turn, lambda: True)
        if node.orelse:
            self.run_block(frame, node.orelse.body)

    def _run_Try(self, node: cst.Try) -> bool:
        frame = self.frame
        continues = self.run_block(frame, node.body) and (not node.orelse or self.run_block(frame, node.orelse.body))

        def handle(handler: cst.ExceptHandler) -> Callable[[], bool]:
            if handler.type:
                self.evaluate(handler.type)
            if handler.name:
                self.assign(handler.name.name, Argument(UNKNOWN))
            return lambda: self.run_block(frame, handler.body)

        continues = self.fork(lambda: continues, *map(handle, node.handlers))
        return (not node.finalbody or self.run_block(frame, node.finalbody.body)) and continues

    def _run_With(self, node: cst.With) -> bool:
        outer = self.scopes, self.control_inputs, self.overrides
        for item in node.items:
            value = self.argument(item.item)
            for context in of_type(value.value, Node):
                self._enter(context)
            if item.asname:
                self.assign(item.asname.name, value)
        continues = self.run_block(self.frame, node.body)
        self.scopes, self.control_inputs, self.overrides = outer
        return continues

    def _enter(self, context: Node) -> None:
        if context.name == "control_dependencies":
            self.control_inputs |= context.inputs
        elif context.name == "gradient_override_map":
            for table in of_type(NOTHING.union(*context.arguments.values()), Object):
                named = {key: self.gradient_name(known) for key, cell in table.cells.items() for known in cell.current}
                self.overrides = {**self.overrides, **named}
        elif context.name == "variable_scope":
            name = known(context.arguments.get("name_or_scope", NOTHING))
            may_reuse = truth(context.arguments.get("reuse", constant(False))) is not False
            may_reuse |= bool(of_type(context.arguments.get("name_or_scope", NOTHING), Node))
            self.scopes += (Scope(name if isinstance(name, str) else None, self.statement, may_reuse),)
        elif context.role is Role.SESSION:
            graphs = [part.order for part in ancestors({context}) if part.name == "Graph"]
            self.graph = max(graphs, default=self.graph)

    def _run_FunctionDef(self, node: cst.FunctionDef) -> None:
        value = self.evaluate(node)
        function = of_type(value, Function)[0]
        for decorator in reversed(node.decorators):
            callees = self.evaluate(decorator.decorator)
            function.decorators += tuple(callee.name for callee in of_type(callees, Imported))
            if of_type(callees, Node):
                self.call(callees, decorator, Arguments([Argument(value)], {}))
        self.assign(node.name, Argument(value))

    def _run_ClassDef(self, node: cst.ClassDef) -> None:
        if node not in self.statement.values:
            bases: List[Hashable] = [base for given in node.bases for base in self.evaluate(given.value)]
            frame = Frame(self.frame.file, node, self.frame, None, self.tick())
            frame.local_names = syntax.assigned_names(node.body)
            self.frames.append(frame)
            self.run_block(frame, node.body)
            self._classes[frame] = Class(frame, bases, self.tick())
            self.statement.values[node] = one(self._classes[frame])
        self.assign(node.name, Argument(self.statement.values[node]))

    def _run_Import(self, node: cst.Import) -> None:
        for alias in node.names:
            module, root = self._import(alias.evaluated_name), alias.evaluated_name.partition(".")[0]
            self.write(self.cell_named(alias.evaluated_alias or root), module if alias.asname else self._import(root))

    def _run_ImportFrom(self, node: cst.ImportFrom) -> None:
        file = self.frame.file
        name = get_full_name_for_node(node.module) if node.module else ""
        if node.relative:
            package = file.name.split(".") + ["__init__"] * (file.path.stem == "__init__")
            name = ".".join(filter(None, [*package[: -len(node.relative)], name]))
        module = self._import(name or "")
        if not isinstance(node.names, cst.ImportStar):
            for alias in node.names:
                value = self.attribute(module, alias.evaluated_name, alias)
                cell = self.cell_named(alias.evaluated_alias or alias.evaluated_name)
                self.write(cell, value, source=self.statement.reads.get(alias))
        elif of_type(module, Frame):
            for key, cell in list(of_type(module, Frame)[0].cells.items()):
                if isinstance(key, str) and not key.startswith("_") and cell.current:
                    self.write(self.frame.cell(key), cell.value, source=self.read(node, [cell], record=False, part=key))
        else:
            self.frame.starred.append(name or "")

    def _import(self, name: str) -> Value:
        if "." in name:
            self._import(name.rpartition(".")[0])
        path = None if name.partition(".")[0] == "tensorflow" else self.files.find(name, self.script_folders[-1])
        if path is None:
            return one(Imported(name))
        if self.files.is_folder(path) and path not in self.modules:
            self.modules[path] = Frame(File(path, name, b""), cst.Module([]), None, None, self.tick())
        return one(self.modules[path] if self.files.is_folder(path) else self.run_module(self.files.at(path), name))

    def import_by_name(self, name: Value, call: cst.CSTNode) -> Value:
        """Return the module that `name` is, or else each that defines all which the program takes from the result."""
        if isinstance(known(name), str):
            return self._import(known(name))
        statement, file = self.statement.node, self.frame.file
        if not isinstance(statement, cst.Assign) or statement.value is not call:
            return UNKNOWN
        holder = syntax.code(statement.targets[0].target)
        members = (node for node in file.parents if isinstance(node, cst.Attribute))
        taken = {node.attr.value for node in members if syntax.code(node.value) == holder}
        modules = self.files.defining(taken, self.script_folders[-1]) if taken else []
        return frozenset(self.run_module(module, module.name) for module in modules if module is not file) or UNKNOWN

    def submodule(self, package: Frame, name: str) -> Value:
        is_package = package.file.path.stem == "__init__" or self.files.is_folder(package.file.path)
        return frozenset(of_type(self._import(f"{package.file.name}.{name}"), Frame)) if is_package else NOTHING


def is_main_block(node: cst.CSTNode) -> bool:
    return isinstance(node, cst.If) and "__main__" in syntax.code(node.test)


def analyse(files: Files, scripts: Sequence[Path], for_other_calls: Set[cst.If]) -> Analysis:
    """Analyse the programs that begin at `scripts`, including the branches that constants rule out in every call."""
    both_ways = set(for_other_calls)
    while True:
        analysis = Analysis(files, both_ways, for_other_calls)
        for script in scripts:
            analysis.script_folders.append(files.search_path[0] if script is scripts[0] else script.parent)
            analysis.graph = analysis.tick()
            analysis.run_script(files.at(script))
        analysis.call_the_rest()
        never_taken = {node for node, _ in analysis.skipped - analysis.taken if not is_main_block(node)}
        if never_taken <= both_ways:
            return analysis
        both_ways |= never_taken
