import pytest

IMPORT_FORMS = {
    "plain": "import tensorflow as tf; Saver = tf.train.Saver",
    "dotted": "import tensorflow.train; Saver = tensorflow.train.Saver",
    "dotted as": "import tensorflow.train as train; Saver = train.Saver",
    "from root": "from tensorflow import train; Saver = train.Saver",
    "from module": "from tensorflow.train import Saver",
    "star": "from tensorflow.train import *",
    "private": "from tensorflow.python.training.saver import Saver",
    "private attribute": "import tensorflow as tf; Saver = tf.python.training.saver.Saver",
    "compat": "import tensorflow.compat.v1 as tf; Saver = tf.train.Saver",
    "import_module": "import importlib; Saver = importlib.import_module('tensorflow.train').Saver",
    "__import__": "Saver = __import__('tensorflow').train.Saver",
    "through the standard library": "import pydoc; Saver = pydoc.locate('tensorflow.python.training.saver.Saver')",
    "our own name": "from tf1compat.v1.train import Saver",
}


@pytest.mark.parametrize("form", IMPORT_FORMS)
def test_every_import_form_gives_the_old_api_in_graph_mode(cli, write, form):
    source = f"""
        import json, sys
        {IMPORT_FORMS[form]}
        print(json.dumps([Saver.__name__, sys.modules["tensorflow"].executing_eagerly()]))
    """
    assert cli("run", write("script.py", source)).answer == ["Saver", False]
