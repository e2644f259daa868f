"""A call of the old API, taken apart for a rule."""

from typing import Dict, List, Optional, Sequence, Union

import libcst as cst

from tf1compat.port import syntax
from tf1compat.port.syntax import Expression


class MissingArgument(Exception):
    """A rule needs an argument that the call does not spell out, as when it is given by `**`."""


class OldCall:
    """`original` is the call in the user's tree, and `updated` the same with its arguments already rewritten."""

    def __init__(self, original: cst.Call, updated: cst.Call, parameters: Sequence[str], name: str = "") -> None:
        self.original, self.updated = original, updated
        #: The old name of what is called, however the program spells it.
        self.name = name
        self._positions: Dict[str, int] = {}
        for position, given in enumerate(original.args):
            if given.keyword:
                self._positions[given.keyword.value] = position
            elif not given.star and position < len(parameters):
                self._positions[parameters[position]] = position

    def __contains__(self, name: str) -> bool:
        """Return whether `name` is given, as anything but a literal None."""
        return name in self._positions and syntax.code(self.original.args[self._positions[name]].value) != "None"

    def __getitem__(self, name: str) -> Expression:
        if name not in self._positions:
            raise MissingArgument(name)
        return self.updated.args[self._positions[name]].value

    def get(self, name: str, default: str = "None") -> Expression:
        return self[name] if name in self._positions else cst.parse_expression(default)

    def source(self, name: str) -> Optional[Expression]:
        """Return an argument as the user's tree has it, for which the analysis has facts."""
        return self.original.args[self._positions[name]].value if name in self._positions else None

    @property
    def names(self) -> List[str]:
        return list(self._positions)

    @property
    def receiver(self) -> Expression:
        return self.updated.func.value

    def rebuilt(
        self,
        function: Union[str, Expression],
        renamed: Dict[str, Optional[str]],
        positional: int = 0,
        **added: Expression,
    ) -> cst.Call:
        """Return a call of `function` with the same arguments in the same layout.

        `renamed` gives a parameter its new name, or None to drop it. The first `positional` of the arguments that
        remain may stay positional.
        """
        names = {position: name for name, position in self._positions.items()}
        arguments: List[cst.Arg] = []
        for position, given in enumerate(self.updated.args):
            name = renamed.get(names[position], names[position]) if position in names else ""
            if name and (
                given.keyword or len(arguments) >= positional or any(earlier.keyword for earlier in arguments)
            ):
                given = given.with_changes(
                    keyword=cst.Name(name),
                    equal=given.equal if given.keyword else syntax.TIGHT_EQUAL,
                )
            if name is not None:
                arguments.append(given)
        arguments += [syntax.argument(value, name) for name, value in added.items()]
        callee = cst.parse_expression(function) if isinstance(function, str) else function
        return self.updated.with_changes(func=callee, args=with_last_comma(arguments, self.updated.args))


def with_last_comma(items: Sequence[cst.CSTNode], before: Sequence[cst.CSTNode]) -> list:
    """Return `items` ending as `before` did, so that a closing bracket stays where it was."""
    if not items or not before or items[-1] is before[-1]:
        return list(items)
    ending = {"comma": before[-1].comma}
    others = list(items[:-1])
    if isinstance(items[-1], cst.Arg):
        ending["whitespace_after_arg"] = before[-1].whitespace_after_arg
        others = [item.with_changes(whitespace_after_arg=cst.SimpleWhitespace("")) for item in others]
    return [*others, items[-1].with_changes(**ending)]
