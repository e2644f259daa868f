"""The expected values are those of Python 3.6."""

import ast
import textwrap
import traceback

import pytest

from tf1compat.source.rewriting import end_generators_on_stop_iteration

CASES = {
    "next": (
        "def pairs(items):\n while True: yield next(items), next(items)\nr = list(pairs(iter('abc')))",
        [("a", "b")],
    ),
    "raise": ("def one():\n 'Doc.'\n yield 1\n raise StopIteration\nr = list(one()), one.__doc__", ([1], "Doc.")),
    "value": ("def a():\n yield 1\n raise StopIteration(2)\ndef b():\n yield (yield from a())\nr = list(b())", [1, 2]),
    "expression": ("items = iter([1, 2])\nr = list(next(items) for _ in range(5))", [1, 2]),
    "plain function": ("def f():\n def g(): yield\n raise StopIteration\ntry: f()\nexcept StopIteration: r = 1", 1),
    "context manager": (
        """
        import contextlib
        @contextlib.contextmanager
        def scope():
            yield
        r = "swallowed"
        try:
            with scope():
                next(iter([]))
        except StopIteration:
            r = "raised"
        """,
        "raised",
    ),
}


def run(source):
    names = {}
    exec(compile(end_generators_on_stop_iteration(ast.parse(textwrap.dedent(source))), "old.py", "exec"), names)
    return names["r"]


@pytest.mark.parametrize("case", CASES)
def test_stop_iteration_ends_a_generator(case):
    source, expected = CASES[case]
    assert run(source) == expected


@pytest.mark.parametrize("case", ["next", "expression"])
def test_a_module_can_ask_for_the_new_rule(case):
    with pytest.raises(RuntimeError, match="generator raised StopIteration"):
        run("from __future__ import generator_stop\n" + CASES[case][0])


def test_other_errors_pass_with_their_lines():
    with pytest.raises(RuntimeError, match="mine") as caught:
        run("def fail():\n yield\n raise RuntimeError('mine')\nlist(list(fail()) for _ in [1])")
    lines = [frame.lineno for frame in traceback.extract_tb(caught.tb) if frame.filename == "old.py"]
    assert lines == [4, 4, 3]
