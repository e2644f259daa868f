"""Reading the code cells of a notebook, and turning IPython's magics into plain Python so that they can run."""

import io
import json
import re
import sys
import tokenize
from pathlib import Path
from typing import Callable, Dict, List, Match, Tuple

from tf1compat.errors import UsageError

LARGEST_NOTEBOOK = 100 * 2**20

MAGIC = re.compile(r"^([ \t]*)(?:\w+ *= *)?(?:![ \t]*|%)[A-Za-z./%$\{](?:.*\\\n)*.*$|^[ \t]*[\w.]+\?+$", re.MULTILINE)
PYTHON_CELL = re.compile(r"\s*(?:%%(?:time|timeit|capture|prun)\b|(?!\s|%%))|\s*$")

# In a cell of one line, IPython takes a magic without its sign.
_AUTOMAGIC = re.compile(r"\A(?:(?:ls|pwd)\s*\Z|(?:cd|ls|mkdir|cat|rm|cp|mv|pip) +[^=(\s].*\s*\Z)")
#: The magics that only concern the notebook's window or its kernel.
_FOR_DISPLAY = frozenset(
    {
        *("aimport", "autoreload", "autosave", "config", "debug", "html", "HTML", "javascript", "js", "latex"),
        *("load_ext", "ls", "markdown", "matplotlib", "pdb", "precision", "pwd", "reload_ext", "svg", "tensorboard"),
        *("tensorflow_version", "watermark", "who", "whos", "xmode"),
    }
)
_AROUND_CODE = frozenset({"time", "timeit", "capture", "prun"})
_QUOTES = "'\""
_INSTALLS = re.compile(r"\s*(sudo +)?(\S*python[\d.]* +-m +|\{sys\.executable\} +-m +)?(pip[\d.]*|conda|apt(-get)?)\b")
_EXPANSION = re.compile(r"(?<!\$)\{([^{}\s][^{}]*)\}|\$([a-z_]\w*)")
# A figure is drawn and dropped, as nobody is there to close its window.
_FIRST_LINES = """\
__import__("os").environ["MPLBACKEND"] = "agg"
def display(*values, **options):
    for value in values:
        print(repr(value))
"""


def code_cells(path: Path) -> Dict[int, str]:
    """Return the text of each code cell by its number. Raise ValueError or OSError if the file is no notebook."""
    if not path.is_file():
        raise ValueError("it is no regular file")
    if path.stat().st_size > LARGEST_NOTEBOOK:
        raise ValueError(f"it is larger than {LARGEST_NOTEBOOK >> 20} MiB")
    try:
        notebook = json.loads(path.read_bytes())
        cells = notebook["worksheets"][0]["cells"] if "worksheets" in notebook else notebook["cells"]
        return {
            number: "".join(cell["input"] if "input" in cell else cell["source"]).encode("utf-8").decode("utf-8")
            for number, cell in enumerate(cells, 1)
            if cell["cell_type"] == "code"
        }
    except (LookupError, TypeError, RecursionError):
        raise ValueError("its JSON is not that of a notebook") from None


def runnable_cells(path: Path) -> List[Tuple[str, str]]:
    """Return the name and the plain Python of each cell, with the line numbers that it has in the notebook."""
    try:
        cells = code_cells(path)
    except (OSError, ValueError) as error:
        raise UsageError(f"cannot read {path}: {getattr(error, 'strerror', error)}") from None
    names = {number: f"{path.absolute()}[cell {number}]" for number in cells}
    texts = [(names[number], plain_python(text, names[number])) for number, text in cells.items()]
    return [(f"{path.absolute()}[start]", _FIRST_LINES), *texts]


def plain_python(cell: str, name: str) -> str:
    """Return a cell without magics, in syntax that Python 2 and 3 share."""
    cell = cell.replace("\r\n", "\n")
    if not PYTHON_CELL.match(cell):
        header, _, body = cell.lstrip()[2:].partition("\n")
        return _cell_magic(header.split() or [""], body, name)

    return _with_magics_replaced(cell, lambda line: _line_magic(line, name))


def without_magics(cell: str) -> str:
    """Return a cell as it is read: with the code that `%time` runs, and `pass` for each other magic."""

    def code_in(line: str) -> str:
        timed = re.match(r"(\w+ *= *)?%(?:time|timeit|prun) ", line)
        return _line_magic(line, "") if timed else "pass"

    return _with_magics_replaced(cell, code_in)


def _with_magics_replaced(cell: str, replace: Callable[[str], str]) -> str:
    cell, text, end = _AUTOMAGIC.sub(r"%\g<0>", cell), "", 0
    for magic in MAGIC.finditer(cell):
        text, end = text + cell[end : magic.start()], magic.end()
        if _is_inside_statement(text):
            text += magic[0]
        else:
            text += (magic[1] or "") + replace(magic[0].strip()) + "\n" * magic[0].count("\n")
    return f"{text}{cell[end:]}\n"


def _is_inside_statement(before: str) -> bool:
    """Return whether the line after `before` continues a string or a bracket, and so only looks like a magic."""
    try:
        list(tokenize.generate_tokens(io.StringIO(before).readline))
    except (tokenize.TokenError, SyntaxError) as error:
        return "EOF" in str(error)
    return False


def _cell_magic(words: List[str], body: str, name: str) -> str:
    if words[0] in _FOR_DISPLAY:
        return "\n"
    if words[0] in ("bash", "sh"):
        commands = "\n".join(line for line in body.split("\n") if not _skips_install(line))
        return f"__import__('subprocess').check_call([{words[0]!a}, '-c', u{commands!a}])\n"
    if words[0] in ("writefile", "file") and len(words) == 2:
        return f"with __import__('io').open(u{words[1]!a}, 'w', encoding='utf-8') as _file: _file.write(u{body!a})\n"
    raise _unsupported(f"%%{words[0]}", name)


def _line_magic(line: str, name: str) -> str:
    found = re.fullmatch(r"(\w+ *= *)?(!|%+\w*)\s*(.*)", line.replace("\\\n", " "), re.DOTALL)
    if found is None:  # It asks for help.
        return "pass"
    target, magic, rest = found[1] or "", found[2].lstrip("%"), found[3]
    if magic in _FOR_DISPLAY or found[2].startswith("%%") or _skips_install(rest if magic == "!" else magic):
        return "pass"
    if magic in _AROUND_CODE:
        return target + re.sub(r"^(-\w+ *\d* +)*", "", rest)
    if magic == "!" and target:
        return f"{target}__import__('os').popen({_expanded(rest)}).read().splitlines()"
    if magic in ("!", "mkdir", "rm", "cp", "mv", "cat"):
        return f"__import__('os').system({_expanded(f'{magic} {rest}'.lstrip('! '))})"
    if magic == "cd":
        return f"__import__('os').chdir(__import__('os').path.expanduser({_expanded(rest.strip(_QUOTES))}))"
    if magic == "env" and re.match(r"\w+[= ]", rest):
        key, value = re.split(r" *[= ] *", rest, maxsplit=1)
        return f"__import__('os').environ[{key!a}] = {_expanded(value)}"
    if magic == "pylab":
        return "from pylab import *"
    raise _unsupported(f"%{magic}", name)


def _expanded(command: str) -> str:
    """Return an expression for a command in which `{x}` and `$x` stand for the notebook's variables."""
    values = [
        f"{found[1]}," if found[1] else f"globals().get({found[2]!a}, {found[0]!a})," for found in _parts(command)
    ]
    template = _EXPANSION.sub(lambda found: "\0" if _is_expression(found) else found[0], command)
    return f"u{template.replace('%', '%%').replace(chr(0), '%s')!a} % ({' '.join(values)})"


def _parts(command: str) -> List[Match[str]]:
    return list(filter(_is_expression, _EXPANSION.finditer(command)))


def _is_expression(found: Match[str]) -> bool:
    return found[1] is None or re.fullmatch(r"[A-Za-z_][\w.]*(\[[^\]]*\]|\([^)]*\))*", found[1]) is not None


def _skips_install(command: str) -> bool:
    """Return whether a command installs packages, which would change the environment that tf1compat runs in."""
    if _INSTALLS.match(command):
        print(f"tf1compat: a notebook does not install packages here; left out: {command.strip()}", file=sys.stderr)
    return bool(_INSTALLS.match(command))


def _unsupported(magic: str, name: str) -> UsageError:
    return UsageError(f"{name}: {magic} needs IPython. Run the notebook in Jupyter, with %load_ext tf1compat first.")
