import pytest


def test_a_script_that_both_accept_is_python3_unless_forced(cli, write):
    script = write("script.py", "print(7 / 2)")
    assert cli("run", script).answer == 3.5
    assert cli("run", "--python2", script).answer == 3


def test_tracebacks_have_true_lines_after_a_fixer_added_some(cli, write):
    source = '''
        def first((a, b)):
            """Two
            lines."""
            print a, \\
                b
            return a / b
        first((1, 0))
    '''
    stderr = cli("run", write("script.py", source)).stderr
    assert "line 7, in <module>" in stderr and "line 6, in first" in stderr


def test_a_python2_module_of_a_python3_script_runs_with_a_warning(cli, write):
    write("old.py", "print 7 / 2")
    run = cli("run", "--python3", write("script.py", "import old"))
    assert run.answer == 3 and "--python2" in run.stderr


def test_a_python3_module_of_a_python2_script_stays_python3(cli, write):
    write("new.py", "half = f'{7 / 2}'")
    assert cli("run", write("script.py", "import new\nprint new.half")).answer == 3.5


def test_module_mode(cli, write):
    write("package/__init__.py", "")
    write("package/sibling.py", "half = 7 / 2")
    write("package/main.py", "import sibling\nprint sibling.half")
    assert cli("run", "-m", "package.main").answer == 3


@pytest.mark.parametrize(
    ("source", "line"),
    [("print 1\nprint 2\nx = = 3\n", 3), ("print(f'{1}')\nprint 2\n", 2), ("x = 1\ny = (2 +* 3)\n", 2)],
)
def test_a_true_syntax_error_is_reported_at_its_own_line(cli, write, source, line):
    run = cli("run", write("script.py", source))
    assert run.status == 1 and f"line {line}\n" in run.stderr and "Traceback" not in run.stderr


@pytest.mark.parametrize(
    "source",
    [
        b"\xef\xbb\xbfword = u'\xc3\xa9'\nhalf = 7L / 2",
        b"# coding: latin-1\r\nif 1:\r\n\tword = u'\xe9'\r\n\r\n        half = 7L / 2\r\n",
    ],
)
def test_files_as_they_are_really_saved(cli, tmp_path, source):
    script = tmp_path / "my script.py"
    script.write_bytes(source + b"\nprint '[%d, %d]' % (ord(word), half)")
    assert cli("run", script).answer == [0xE9, 3]


def test_an_import_that_only_python2_has_settles_the_dialect(cli, write):
    assert cli("run", write("script.py", "import cPickle\nprint(7 / 2)")).answer == 3
    guarded = "try:\n    import cPickle\nexcept ImportError:\n    print(7 / 2)"
    assert cli("run", write("script.py", guarded)).answer == 3.5


@pytest.mark.parametrize(
    ("source", "warns"),
    [("xrange(1)", True), ("import package.inner", True), ("def never_called(): xrange(1)", False)],
)
def test_other_traces_of_python2_work_and_warn_when_used(cli, write, source, warns):
    write("package/__init__.py", "")
    write("package/sibling.py", "")
    write("package/inner.py", "import sibling")
    run = cli("run", "--python3", write("script.py", f"{source}\nprint(7 / 2)"))
    assert run.answer == 3.5 and ("--python2" in run.stderr) == warns
