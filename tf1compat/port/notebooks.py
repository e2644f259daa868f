"""A notebook as one script for the rewriter, and the rewritten script as that notebook again."""

import copy
import json
import re
from pathlib import Path
from typing import Dict, List, Match, Tuple

from tf1compat.source.notebooks import MAGIC, PYTHON_CELL

# Statements, as the rewriter may move a comment or drop it with the statement below.
_CELL_START = re.compile(r'[ \t]*"# Cell (\d+)"\s*')
_MAGIC = re.compile(r'"# Magic (\d+)"')
#: Magics that only served to get TensorFlow 1.
_OBSOLETE = re.compile(r"\s*%(tensorflow_version|load_ext +tf1compat)\b")
_RUNS_TENSORFLOW = re.compile(r"^\s*(\w+ *= *)?%.*\b(tf|sess|session)\.", re.MULTILINE)


class Notebook:
    def __init__(self, path: Path) -> None:
        self._saved = path.read_bytes()
        self._document = json.loads(self._saved)
        self._magics: List[str] = []
        self._texts = {
            number: "".join(cell[_key_of(cell)])
            for number, cell in enumerate(_cells(self._document), 1)
            if cell["cell_type"] == "code" and PYTHON_CELL.match("".join(cell[_key_of(cell)]))
        }
        cells = [f'"# Cell {number}"\n{self._without_magics(text)}\n' for number, text in self._texts.items()]
        #: The code cells in their order, with a string in place of each magic.
        self.script = "".join(cells).encode()

    def with_script(self, script: bytes) -> bytes:
        """Return the notebook with the code of an edited `script`. A cell that has changed loses its outputs."""
        document = copy.deepcopy(self._document)
        texts = dict.fromkeys(self._texts, "")
        for line, (number, _) in zip(script.decode().split("\n"), self.places(script)):
            if not _CELL_START.fullmatch(line):
                texts[number] += _MAGIC.sub(lambda magic: self._magics[int(magic[1])], line) + "\n"
        changed = {
            number: text.strip("\n") for number, text in texts.items() if text.strip() != self._texts[number].strip()
        }
        for number, text in changed.items():
            cell = _cells(document)[number - 1]
            cell.update({_key_of(cell): text.splitlines(keepends=True), "outputs": []})
            if "execution_count" in cell:
                cell["execution_count"] = None
        kernel = document.get("metadata", {}).get("kernelspec", {})
        if kernel.get("name") == "python2":
            kernel.update(name="python3", display_name="Python 3")
        return self._dumped(document) if document != self._document else self._saved

    def places(self, script: bytes) -> List[Tuple[int, int]]:
        """Return for each line of an edited `script` its cell and its line there, both counted from 1."""
        places, number, line = [], min(self._texts, default=1), 0
        for text in script.decode().split("\n"):
            start = _CELL_START.fullmatch(text)
            number, line = (int(start[1]), 0) if start else (number, line + bool(line or text))
            places.append((number, max(line, 1)))
        return places

    def magics_with_tensorflow(self, script: bytes) -> List[int]:
        """Return the lines of an edited `script` that stand for a magic such as `%time sess.run(step)`."""
        magics = [(line, _MAGIC.search(text)) for line, text in enumerate(script.decode().split("\n"), 1)]
        return [line for line, magic in magics if magic and _RUNS_TENSORFLOW.match(self._magics[int(magic[1])])]

    def _without_magics(self, text: str) -> str:
        def hidden(magic: Match[str]) -> str:
            indent = magic[0][: len(magic[0]) - len(magic[0].lstrip(" \t"))]
            if _OBSOLETE.match(magic[0]):
                return indent and f"{indent}pass"
            self._magics.append(magic[0][len(indent) :])
            return f'{indent}"# Magic {len(self._magics) - 1}"'

        return MAGIC.sub(hidden, text)

    def _dumped(self, document: Dict[str, object]) -> bytes:
        """Return the JSON of `document` in the layout of the original file."""
        indent = re.match(rb'\s*{\r?\n([ \t]*)"', self._saved)
        text = json.dumps(document, indent=indent[1].decode() if indent else None, ensure_ascii=False) + "\n"
        return text.replace("\n", "\r\n" if b"\r\n" in self._saved else "\n").encode("utf-8", "backslashreplace")


def _cells(document: dict) -> List[dict]:
    return document["worksheets"][0]["cells"] if "worksheets" in document else document["cells"]


def _key_of(cell: dict) -> str:
    return "input" if "input" in cell else "source"
