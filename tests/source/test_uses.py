import json

import pytest

from tf1compat.source import reading
from tf1compat.source.modules import read_module


@pytest.mark.parametrize(
    ("source", "found"),
    [
        ("def f():\n    tf.a\nimport tensorflow as tf", True),
        ("from ops import *\ntf.a", True),
        ("import tensorflow as tf\nclass A:\n    def tf(self): pass\n    def f(self): tf.a", True),
        ("import tensorflow as tf\nif 1: print tf.a,\ntry: pass\nexcept E, e: pass", True),
        ("import tensorflow as tf\nprint >> out, `tf.a`", True),
        ("import tensorflow as tf\ndef f():\n    tf = []\n    tf.a", False),
        ("import tensorflow as tf\n[tf.a for tf in []]", False),
        ("import tensorflow as tf\ntf.a = 1", False),
        ("import tensorflow as tf\nfrom . import tf\ntf.a", False),
    ],
)
def test_aliases_are_followed_through_scopes(write, source, found):
    module = read_module(write("script.py", source))
    assert not module.faults
    assert ("tensorflow.a" in [use.path for use in module.uses]) == found


def test_shell_lines_of_a_notebook_are_passed_over(write):
    cell = "! pip install x\n!python a.py \\\n  --size 3x\n!{command}\nx = (1\n     != 2)"
    units, faults = reading.read(write("a.ipynb", json.dumps({"cells": [{"cell_type": "code", "source": cell}]})))
    assert not faults and units[0].tree.body[-1].lineno == 5


def test_a_huge_file_is_refused_unread(tmp_path):
    path = tmp_path / "table.py"
    path.write_bytes(b"#" * (reading.LARGEST_SCRIPT + 1))
    assert "larger than 5 MiB" in reading.read(path)[1][0].message
