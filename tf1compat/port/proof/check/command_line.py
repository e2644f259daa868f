"""Running one command line of the port in this process, against its expected values."""

import json
import os
import random
import runpy
import sys
from pathlib import Path

import numpy as np

from tf1compat.port.proof.check import hooks
from tf1compat.port.proof.check.checker import Checker, EnoughSeen
from tf1compat.port.proof.check.expected import Expected
from tf1compat.port.proof.check.findings import Findings


def main(expected_path: str, root: str, result_path: str) -> None:
    findings = Findings(Path(root))
    _run(Expected(expected_path), findings, Path(root))
    Path(result_path).write_text(json.dumps(findings.as_json()), "utf-8")


def _run(expected: Expected, findings: Findings, root: Path) -> None:
    target, is_module = expected.program["target"], expected.program["is_module"]
    os.chdir(root / expected.working_directory)
    sys.argv = [target, *expected.program["arguments"]]
    sys.path[0] = os.getcwd() if is_module else os.path.dirname(os.path.abspath(target))
    checker = Checker(expected, findings)
    random.seed(expected.seed)
    np.random.seed(expected.seed)
    try:
        with hooks.installed(checker, root), findings.following_lines():
            if is_module:
                runpy.run_module(target, run_name="__main__", alter_sys=True)
            elif target.endswith(".ipynb"):
                _run_notebook(os.path.abspath(target))
            else:
                runpy.run_path(os.path.abspath(target), run_name="__main__")
    except EnoughSeen:
        return
    except SystemExit as stop:
        if stop.code:
            findings.crashed(stop)
            return
    except Exception as error:
        findings.crashed(error)
        return
    checker.finish()


def _run_notebook(path: str) -> None:
    """Run the code cells, with `pass` in place of each magic."""
    document, names = json.loads(Path(path).read_bytes()), {"__name__": "__main__"}
    for number, cell in enumerate(document.get("cells") or document["worksheets"][0]["cells"], 1):
        text = "".join(cell.get("source") or cell.get("input") or "")
        if cell["cell_type"] == "code" and (not text.startswith("%%") or text.startswith(("%%time", "%%capture"))):
            lines = [_without_magic(line) for line in text.split("\n")]
            exec(compile("\n".join(lines), f"{path}:cell {number}", "exec"), names)


def _without_magic(line: str) -> str:
    code = line.lstrip()
    is_magic = code[:1] in ("%", "!") and code[1:2] not in (" ", "(", "=")
    return line[: len(line) - len(code)] + "pass" if is_magic else line


if __name__ == "__main__":
    main(*sys.argv[1:])
    os._exit(0)  # The program may have left threads running.
