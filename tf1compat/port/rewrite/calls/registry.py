"""The rules for old calls that become more than a renamed one."""

from typing import Callable, Dict

from tf1compat.port.rewrite.call import OldCall
from tf1compat.port.rewrite.context import Context
from tf1compat.port.rewrite.renderer import Renderer
from tf1compat.port.syntax import Expression

Rule = Callable[[Context, OldCall, Renderer], Expression]
RULES: Dict[str, Rule] = {}


def rule(*names: str) -> Callable[[Rule], Rule]:
    """Register a function as the rule for calls of `names`. Their parameters are in `old_names.PARAMETERS`."""

    def register(function: Rule) -> Rule:
        RULES.update(dict.fromkeys(names, function))
        return function

    return register
