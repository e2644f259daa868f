"""Deciding whether a program was written for Python 2 or for Python 3."""

from pathlib import Path
from typing import AbstractSet, Iterator, Optional, Sequence

from tf1compat.source import pins
from tf1compat.source.contexts import Context
from tf1compat.source.dialect_signs import Sign, Strength
from tf1compat.source.findings import Finding
from tf1compat.source.modules import ModuleSummary
from tf1compat.source.programs import ProgramSource, locate

# A program that imports one of these was written with Python 3 in mind.
_MADE_FOR_BOTH = ("future", "print_function", "six")


def strongest_sign(program: ProgramSource, project: Sequence[Path]) -> Optional[Sign]:
    """Return the sign that decides the dialect, or None if the program could be either."""
    return min(_signs(program, project), key=lambda sign: sign.strength.value, default=None)


def own_sign(module: ModuleSummary) -> Optional[Sign]:
    """Return the sign that a module cannot even be imported in one of the Pythons, if it has one."""
    signs = [
        sign
        for sign in module.signs
        if sign.strength.value <= Strength.PYTHON3_FEATURE.value
        and sign.context == Context()
        and not (sign.finding.category == "name" and locate(sign.finding.subject, [module.path.parent]))
    ]
    return min(signs, key=lambda sign: sign.strength.value, default=None)


def idiom_in_line(module: ModuleSummary, line: int) -> Optional[Finding]:
    """Return what makes a line Python 2, if anything does."""
    return next(
        (sign.finding for sign in module.signs if sign.strength.is_python2 and sign.finding.place.line == line), None
    )


def needs_builtins(module: ModuleSummary, names: AbstractSet[str]) -> bool:
    """Return whether a module uses one of these builtins of Python 2, with no feature test or definition of it."""
    return any(sign.finding.subject in names and not sign.context.guarded for sign in module.signs)


def _signs(program: ProgramSource, project: Sequence[Path]) -> Iterator[Sign]:
    bound = {name for module in program.modules for name in module.bound}
    # A program's own commands.py or queue.py is not the standard library's.
    own_modules = {module.name for module in program.modules}
    for module in program.modules:
        for sign in module.signs:
            is_own_module = sign.finding.category == "name" and sign.finding.subject.partition(".")[0] in own_modules
            is_needed = sign.strength.is_syntax or program.counts_on(module, sign.context)
            if not is_needed or is_own_module or not bound.isdisjoint(sign.unless):
                continue
            if not (sign.strength.is_python2 and sign.context.in_branch):
                yield sign
            elif bound.isdisjoint(_MADE_FOR_BOTH):
                yield sign._replace(strength=Strength.PYTHON2_IDIOM_IN_BRANCH)

    for statement in program.implicit_relative_imports:
        message = f"only Python 2 finds {statement.name.partition('.')[0]} beside the importing module"
        if not statement.context.guarded:
            yield Sign(Strength.PYTHON2_IDIOM, Finding(statement.place, "idiom", "python", message))

    pin = pins.python_pin(project)
    if pin is not None:
        yield Sign(Strength.PYTHON2_PIN if pin.is_python2 else Strength.PYTHON3_PIN, pin.finding)
