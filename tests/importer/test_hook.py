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


def test_a_class_is_not_imported_as_a_module(cli, write):
    run = cli("run", write("script.py", "import importlib; importlib.import_module('tensorflow.train.Saver')"))
    assert "ModuleNotFoundError: No module named 'tensorflow.train.Saver'" in run.stderr


SIDE = "import tensorflow\nSEES_OLD = hasattr(tensorflow, 'placeholder')\n"


def test_each_library_gets_its_side(cli, write, tmp_path):
    libraries = {
        "old_by_source": ("def f(): tf.get_variable, tf.Session", None),
        "modern_by_source": ("def f(): tf.function, tf.compat.v1.Session", None),
        "modern_by_module": ("def f(): tf.Module", None),
        "modern_by_python": ("", "Requires-Python: >=3.9"),
        "modern_by_requirement": ("", "Requires-Dist: tensorflow (>=2.1)"),
        "old_by_default": ("", "Requires-Dist: tensorflow (>=1.4)"),
        "old_by_name": ("", "Requires-Python: >=3.9"),
    }
    for name, (source, metadata) in libraries.items():
        write(f"site-packages/{name}/__init__.py", SIDE + source)
        if metadata:
            write(f"site-packages/{name}-1.dist-info/METADATA", f"Name: {name}\nVersion: 1\n{metadata}\n")
    write("old_helper.py", SIDE)
    write("modern_by_name.py", SIDE)
    names = [*libraries, "old_helper", "modern_by_name"]
    source = f"""
        import json, sys
        sys.path.append({str(tmp_path / "site-packages")!r})
        real = lambda name: __import__(name).tensorflow is sys.modules["tensorflow"]
        print(json.dumps([name for name in {names} if not real(name)]))
    """
    run = cli("run", "--legacy", "old_by_name", "--modern", "modern_by_name", write("script.py", source))
    assert run.answer == [name for name in names if name.startswith("old")]


def test_a_library_is_known_by_its_distribution_in_any_folder(cli, write):
    for name in ("modern", "own"):
        write(f"libs/{name}/__init__.py", SIDE)
    write("libs/other_name-1.dist-info/METADATA", "Name: other-name\nVersion: 1\nRequires-Python: >=3.9\n")
    write("libs/other_name-1.dist-info/RECORD", "modern/__init__.py,,\n")
    source = """
        import json, sys
        sys.path.append("libs")
        import modern, own
        print(json.dumps([module.tensorflow is sys.modules["tensorflow"] for module in (modern, own)]))
    """
    assert cli("run", write("script.py", source)).answer == [True, False]


@pytest.mark.tf2_only
def test_old_code_has_a_module_of_its_own_for_its_names_and_assignments(cli, write):
    source = """
        import json, sys, tensorflow as tf
        tf.placeholder, tf.contrib
        tf.marker = tf.nn.marker = 1
        real = sys.modules["tensorflow"]
        print(json.dumps([hasattr(real, "placeholder"), hasattr(real, "marker"), hasattr(real.compat.v1.nn, "marker"),
                          real.__version__[0], tf.__version__, tf.compat.v1 is tf]))
    """
    assert cli("run", "--emulate", "1.4", write("script.py", source)).answer == [False] * 3 + ["2", "1.4.1", True]


def test_a_missing_name_is_an_import_error_that_names_it(cli, write):
    source = """
        import json
        messages = []
        for statement in ("import tensorflow.no_such_thing", "from tensorflow.nn import no_such_thing"):
            try:
                exec(statement)
            except ImportError as error:
                messages.append(str(error))
        print(json.dumps(messages))
    """
    assert ["no_such_thing" in message for message in cli("run", write("script.py", source)).answer] == [True, True]
