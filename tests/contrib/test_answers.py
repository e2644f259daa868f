"""Each program gives the variables, shapes, values and gradients that it gave on real old TensorFlow."""

import pytest

import tf1compat.v1 as tf
from tests.contrib import oracle
from tf1compat.emulation import emulating

pytestmark = pytest.mark.tf2_only  # On 1.15 these blocks are TensorFlow's own.


def flattened(value, path=""):
    if isinstance(value, (dict, list)) and value:
        items = value.items() if isinstance(value, dict) else enumerate(value)
        return {key: leaf for name, item in items for key, leaf in flattened(item, f"{path}/{name}").items()}
    return {path: repr(value) if isinstance(value, (dict, list)) else value}


def differences(observed, expected):
    new, old = flattened(observed), flattened(expected)
    for path in {**new, **old}:
        value, answer = new.get(path, "absent"), old.get(path, "absent")
        if path.startswith("/static_shapes") and not isinstance(answer, int):
            continue  # Knowing more of a shape does no harm.
        if value != (pytest.approx(answer, rel=2e-4, abs=2e-5, nan_ok=True) if isinstance(answer, float) else answer):
            yield path, value, answer


@pytest.mark.parametrize(("file", "name"), [(file, name) for file in oracle.FILES for name in oracle.programs(file)])
def test_program_gives_the_old_answer(graph, file, name):
    with emulating(oracle.release(file)):
        observed = oracle.observe(tf, oracle.programs(file)[name])
    assert list(differences(observed, oracle.answers(file)[name])) == []
