import pytest


@pytest.mark.parametrize(
    "source",
    [
        "print 'loss'",
        "import os, cPickle",
        "\ufeffimport cPickle",
        "from itertools import izip",
        "import sys\nlimit = sys.maxint",
        "#!/usr/bin/env python2.7\n",
        "for step in xrange(3): print(step, 0)",
        "def load(): return unicode(text)\nload()",
        "for word, count in counts.iteritems(): pass",
        "import pandas\ncounts = {}\ncounts.iteritems()",
        "first = clips.keys()[0]",
        "sizes = map(int, words)\nsizes[0]",
        "len(filter(None, words))",
        "order = range(9)\nnp.random.shuffle(order)",
        "steps = range(3) + [9]",
        "sorted(pairs, cmp=by_count)",
        "batches = len(data) / 32\nfor batch in range(batches + 1): pass",
        "left = x[:, : width / 2]",
        "tf.reshape(x, [-1, width / 2])",
        "if verbose: raw_input()",
    ],
)
def test_python2(origin, source):
    assert origin(source).is_python2


@pytest.mark.parametrize(
    "source",
    [
        "print(7 / 2)",
        "def copy(async=False): await = async",
        '"""Once:\nimport cPickle\n"""',
        "try: import cPickle\nexcept ImportError: import pickle",
        "if sys.version_info[0] == 2: import cPickle",
        "try: xrange\nexcept NameError: xrange = range\nxrange(3)",
        "from six.moves import xrange\nxrange(3)",
        "from functools import reduce\nreduce(f, x)",
        "def text(x):\n    if six.PY3: return str(x)\n    return unicode(x)\ntext(1)",
        "def never_called(): xrange(3)",
        "six.iteritems(counts)",
        "import pandas\nfor name, column in frame.iteritems(): frame.keys()[0]",
        "op.values()[0]",
        "order = range(9)\norder = list(order)\nshuffle(order)",
        "order = sklearn.utils.shuffle(range(9))",
        "for x in data:\n    x[0]\n    x = zip(*x)",
        "range(9)[3], np.arange(3) + range(3)",
        "from __future__ import division\nx[: n / 2]",
        "range(int(n / 2)), np.mgrid[0 : 1 / n], np.reshape(x / 255, [-1])",
        "#!/usr/bin/python3\nxrange(3)",
        "name = f'{x}'\nxrange(3)",
        "super().__init__()\nxrange(3)",
        "import six\nif option == 4: frames = range(3) + range(3)",
        "print('loss', loss)\nif debug: raw_input()",
    ],
)
def test_not_python2(origin, source):
    assert not origin(source).is_python2


@pytest.mark.parametrize(
    ("source", "files", "is_python2"),
    [
        ("import data", {"data.py": "print 'read'"}, True),
        ("from nets import vgg", {"nets/__init__.py": "", "nets/vgg.py": "import ops", "nets/ops.py": ""}, True),
        ("", {"environment.yml": "dependencies:\n- python=2.7.13=0"}, True),
        ("", {"setup.py": "setup(python_requires='>=2.7, <3')"}, True),
        ("", {"setup.py": "setup(python_requires='>=2.7')"}, False),
        ("", {"unrelated.py": "print 'read'"}, False),
        ("import commands", {"commands.py": ""}, False),
        ("if six.PY2: import data", {"data.py": "print 'read'"}, False),
        ("import data", {"data.py": "#!/usr/bin/python2\n"}, False),
        ("from compat import *\nxrange(3)", {"compat.py": "xrange = range"}, False),
    ],
)
def test_other_files(origin, source, files, is_python2):
    assert origin(source, files).is_python2 == is_python2


@pytest.mark.parametrize(
    "source",
    [
        "def f(x: int): pass",
        "first, *rest = x",
        "print(x, end='')",
        "print('loss', loss)",
        "import pathlib",
        "import urllib.request",
        "os.makedirs(path, exist_ok=True)",
        "# Größe",
    ],
)
def test_python3_leaves_no_doubt(origin, source):
    found = origin(source)
    assert found.dialect_evidence is not None and not found.is_python2
