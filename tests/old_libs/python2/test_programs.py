"""What a probe cannot show: whole processes, other libraries, and what is refused."""

import collections
import pickle
import subprocess
import sys

import pytest


def test_a_pickle_loads_without_tf1compat(cli, write, tmp_path):
    source = """
        import collections, cPickle
        values = [{"a": {1}}, frozenset([2]), collections.Counter("aa"), collections.defaultdict(set, b={3})]
        cPickle.dump(values, open("values.pickle", "w"))
    """
    assert cli("run", write("script.py", source)).status == 0
    values = pickle.loads((tmp_path / "values.pickle").read_bytes())
    assert values == [{"a": {1}}, {2}, {"a": 2}, {"b": {3}}]
    assert list(map(type, values)) == [dict, frozenset, collections.Counter, collections.defaultdict]
    assert type(values[0]["a"]) is set and values[3].default_factory is set


@pytest.mark.parametrize(("coding", "expected"), [("utf-8", [0xC3, 0xA9]), ("latin-1", [0xE9])])
def test_a_literal_has_the_bytes_of_its_file(cli, tmp_path, coding, expected):
    script = tmp_path / "script.py"
    script.write_bytes(f"# coding: {coding}\r\nclass A:\r\n\t'é'\r\nprint map(ord, 'é')\r\n".encode(coding))
    assert cli("run", script).answer == expected


def test_bytes_pass_through_the_arguments_and_the_streams(write):
    source = """
        import sys
        line = sys.stdin.readline()
        print len(sys.argv[1]), len(line), line[0] + line[2:],
        sys.stdout.write(sys.argv[1][:1])
    """
    command = [sys.executable, "-m", "tf1compat", "run", write("script.py", source), "é"]
    done = subprocess.run(command, input=b"\xc3\xa9\xff\n", capture_output=True, check=True)
    assert done.stdout == b"2 4 \xc3\xff\n\xc3"


def test_pandas_and_yaml(cli, write):
    """The answer is that of pandas 0.24.2 and PyYAML 5.3.1 on Python 2.7."""
    pytest.importorskip("pandas")
    pytest.importorskip("yaml")
    source = """
        # coding: utf-8
        import json, pandas, yaml
        columns = {"one": [1], "two": [2], "three": [3]}
        open("words.csv", "w").write("word\\né\\n")
        words = pandas.read_csv("words.csv")
        words.to_csv("words.csv", index=False)
        print json.dumps([list(pandas.DataFrame(columns)), list(pandas.Series([7]) / 2), words.word[0] == "é",
                          open("words.csv").read(), yaml.safe_load(yaml.safe_dump(columns)).keys()])
    """
    expected = [["one", "three", "two"], [3.5], True, "word\né\n", ["one", "three", "two"]]
    assert cli("run", write("script.py", source)).answer == expected


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("import random; random.jumpahead(1)", "does not have Python 2's random.jumpahead"),
        ("import numpy; print numpy.ones(2) > None", "cannot order ndarray and NoneType"),
    ],
)
def test_what_is_not_kept_is_refused(cli, write, source, message):
    run = cli("run", "--python2", write("script.py", source))
    assert run.status == 1 and message in run.stderr


def test_a_file_that_imp_loads_is_python2(cli, write):
    write("config.py", "half = 7 / 2")
    assert cli("run", write("script.py", "import imp\nprint imp.load_source('config', 'config.py').half")).answer == 3
