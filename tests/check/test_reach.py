"""`check` finds what will stop `run`, however TensorFlow is reached, and nothing else."""

import json

import pytest

MISSING = "kafka.KafkaDataset([])"


def notebook(*cells):
    return json.dumps({"cells": [{"cell_type": "code", "source": cell} for cell in cells]})


def report(cli, write, files):
    for name, text in files.items():
        write(name, text)
    return json.loads(cli("check", "--json", ".").stdout)


@pytest.mark.tf2_only
@pytest.mark.parametrize(
    "files, subject",
    [
        ({"a.py": f"from tensorflow.contrib import *\n{MISSING}"}, "kafka"),
        ({"a.py": f"from b import *\nextra.{MISSING}", "b.py": "from tensorflow import contrib as extra"}, "kafka"),
        ({"a.py": f"import b\nb.flow.contrib.{MISSING}", "b.py": "import tensorflow as flow"}, "kafka"),
        ({"a.ipynb": notebook("import tensorflow as tf", f"%time tf.contrib.{MISSING}")}, "kafka"),
        ({"a.py": "import tensorflow as tf\ntf.load_op_library('a.so')"}, "load_op_library"),
        (
            {"a.py": "import tensorflow as tf\ntf.contrib.layers.crossed_column([], 2, ckpt_to_load_from='a')"},
            "crossed",
        ),
        ({"a.py": "from protos import b_pb2\nmain()", "protos/__init__.py": ""}, "b_pb2"),
        ({"a.py": "from matplotlib import mlab\nmlab.PCA()"}, "PCA"),
    ],
)
def test_a_blocker(cli, write, files, subject):
    assert [subject in blocker["subject"] for blocker in report(cli, write, files)["blockers"]] == [True]


@pytest.mark.parametrize(
    "files",
    [
        {"a.ipynb": notebook("cd ..", "ls", "print 'old'")},
        {"a.py": "def unused():\n    import not_installed\nprint(1)"},
        {"a.py": "import matplotlib.pyplot as plt\nplt.hold(True)\nplt.cm.get_cmap('jet')"},
    ],
)
def test_no_blocker(cli, write, files):
    assert report(cli, write, files)["blockers"] == []


def test_the_script_that_trains_comes_first(cli, write):
    files = {
        "model.py": "def fit_it(): opt.minimize(0)",
        "a.py": "import model\nprint(1)",
        "b.py": "import model\nmodel.fit_it()",
    }
    found = report(cli, write, files)
    assert found["training_scripts"] == ["b.py"] and found["commands"][0] == "tf1compat run b.py  # trains"
