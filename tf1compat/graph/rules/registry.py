"""The table of ops with a rule of their own."""

from typing import Any, Callable, Dict, List

from tf1compat.graph.nodes import OpNode

#: Takes the interpreter, the op and its inputs, of which none is dead or unknown; returns its outputs.
Rule = Callable[[Any, OpNode, List[Any]], List[Any]]

RULES: Dict[str, Rule] = {}


def rule(*actions: str) -> Callable[[Rule], Rule]:
    def register(function: Rule) -> Rule:
        RULES.update(dict.fromkeys(actions, function))
        return function

    return register
