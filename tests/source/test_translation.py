import ast

import pytest

from tf1compat.old_libs.python2.table import REMOVED
from tf1compat.source import caching, files, reading
from tf1compat.source.compiling import compile_python2
from tf1compat.source.python2 import translation
from tf1compat.source.python2.names import is_python2_name
from tf1compat.source.python2.syntax import python3_text

NO_ATTRIBUTES = frozenset()


@pytest.mark.parametrize(
    ("saved", "encoding"),
    [
        (b"# \xc3\xa9\nx = 1\n", "utf-8"),
        (b"\xef\xbb\xbf# \xc3\xa9\r\nx = 1\n", "utf-8-sig"),
        (b"# coding: latin-1\r\n# \xe9\r\nx = 1\r\n", "iso-8859-1"),
    ],
)
def test_the_text_of_a_file_gives_its_bytes_back(saved, encoding):
    source = files.decode(saved)
    assert source.encoding == encoding and source.as_saved.encode(encoding) == saved
    assert source.text.endswith("# é\nx = 1\n")


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_python3_text_keeps_comments_and_line_ends(line_end):
    lines = [
        ("# Counts.", "# Counts."),
        ("print 'half',  7 / 2L  # Floors.", "print('half',  7 / 2)  # Floors."),
        ("words = [w for w in 'a', ur'\\d']", "words = [w for w in ('a', '\\\\d')]"),
        ("raise KeyError, 'gone'", "raise KeyError('gone')"),
    ]
    old, new = ("".join(line + line_end for line in column) for column in zip(*lines))
    assert python3_text(old) == new
    ast.parse(new)


@pytest.mark.parametrize("statement", ["print 1", "print `1`"])
@pytest.mark.parametrize(
    "python3", ["x = f'{1}'", "a, *b = c", "def f(*, key): pass", "raise A from b", "class A(metaclass=M): pass"]
)
def test_a_stray_print_does_not_make_python3_pass_for_python2(write, statement, python3):
    path = write("script.py", f"{statement}\n{python3}\n")
    assert "neither Python 3 nor Python 2" in reading.read(path)[1][0].message
    with pytest.raises(SyntaxError, match="Python 3 syntax"):
        compile_python2(path.read_bytes(), str(path), NO_ATTRIBUTES)


def test_every_name_that_python2_code_is_given_shows_the_dialect():
    assert [path for path in REMOVED if not is_python2_name(path)] == []


def test_a_file_goes_through_fissix_once(write, monkeypatch, tmp_path):
    """It is dated by its relative path, and compiled by its absolute one."""
    monkeypatch.chdir(tmp_path)
    path = write("script.py", "class A:\n    __metaclass__ = type\nprint `1`")
    assert reading.read(files.shortened(path))[0][0].python2_line == 3
    monkeypatch.delattr(translation, "fix_syntax")
    assert "A" in compile_python2(path.read_bytes(), str(path), NO_ATTRIBUTES).co_names


def test_translations_are_cached_by_content(monkeypatch):
    first = compile_python2(b"print 'cached'", "cached.py", NO_ATTRIBUTES)
    monkeypatch.delattr(translation, "_respell")
    assert compile_python2(b"print 'cached'", "cached.py", NO_ATTRIBUTES) == first
    with pytest.raises(NameError):
        compile_python2(b"print 'edited'", "cached.py", NO_ATTRIBUTES)


def test_another_translator_does_not_use_the_cache(monkeypatch):
    compile_python2(b"print 1", "script.py", NO_ATTRIBUTES)
    monkeypatch.setattr(caching, "_own_state", lambda: b"edited")
    monkeypatch.setattr(translation, "translate", lambda *args, **kwargs: ast.parse("edited"))
    assert "edited" in compile_python2(b"print 1", "script.py", NO_ATTRIBUTES).co_names
