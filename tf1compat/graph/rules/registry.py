"""The table of the ops that have a rule of their own, and what a rule may ask of the interpreter."""

import abc
from typing import Callable, Dict, List, Sequence

from tf1compat.graph.nodes import Library, OpNode
from tf1compat.graph.values import Value, VariableState


class RuleContext(abc.ABC):
    library: Library
    #: By the name of the variable's op.
    variables: Dict[str, VariableState]

    @abc.abstractmethod
    def call(self, name: str, inputs: Sequence[Value], prefix: str = "") -> List[Value]:
        """Run a function of the library. The results of its effects are recorded under names with `prefix`."""


#: Takes the op and its inputs, of which none is dead or unknown, and returns its outputs.
Rule = Callable[[RuleContext, OpNode, List[Value]], List[Value]]

RULES: Dict[str, Rule] = {}


def rule(*actions: str) -> Callable[[Rule], Rule]:
    """Return a decorator that makes a function the rule for the ops with these values of `OpNode.action`."""

    def register(function: Rule) -> Rule:
        RULES.update(dict.fromkeys(actions, function))
        return function

    return register
