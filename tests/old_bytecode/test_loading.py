import base64
import json
import marshal
import sys
import types

import pytest

import tf1compat.v1 as tf
from tests.old_bytecode.suite import SUITES
from tf1compat import old_bytecode
from tf1compat.errors import UnsupportedError

pytestmark = pytest.mark.skipif(sys.version_info < (3, 8), reason="this Python's bytecode is the old one")


@pytest.mark.parametrize("suite", SUITES, ids=str)
@pytest.mark.parametrize("name", ["closure", "branching", "plain"])
def test_a_function_gives_what_it_gave(suite, name):
    code = old_bytecode.loads(base64.b64decode(suite.answers[name]["code"]))
    closure = tuple(types.CellType(2.5) for _ in code.co_freevars)
    function = types.FunctionType(code, {}, None, (3,) if name == "branching" else None, closure)
    assert json.loads(json.dumps(function([1, 2, 3, 4]))) == suite.answers[name]["gives"]


@pytest.mark.parametrize("suite", SUITES, ids=str)
def test_a_function_that_cannot_be_rebuilt_is_named_by_its_layer(suite):
    config = {"name": "lambda_7", "function": base64.b64decode(suite.answers["guarded"]["code"])}
    with pytest.raises(UnsupportedError, match=r"'lambda_7'.*load_weights"):
        old_bytecode.loads(config["function"])


@pytest.mark.parametrize("value", [(lambda x: x + 1).__code__, [1, "a"]])
def test_what_this_python_wrote_is_left_to_it(value):
    assert old_bytecode.loads(marshal.dumps(value)) == value


@pytest.mark.parametrize("suite", SUITES, ids=str)
def test_a_lambda_layer_is_rebuilt(suite, sess):
    config = {"name": "scaled", "function": [suite.answers["plain"]["code"], None, None], "function_type": "lambda"}
    config.update(module="__main__", output_shape=None, output_shape_type="raw", output_shape_module=None, arguments={})
    layer = tf.keras.layers.Lambda.from_config(config)
    assert sess.run(layer(tf.constant([[0.0], [255.0]]))).tolist() == [1.0]
