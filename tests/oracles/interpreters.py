"""The oracles: what each has installed, and how its interpreter is made."""

import shutil
import subprocess
from typing import List, NamedTuple, Sequence

from tests.oracles.suites import ROOT, run

FOLDER = ROOT / ".oracles"


class OracleError(Exception):
    """An oracle's interpreter cannot be made, or is not the right one."""


class Oracle(NamedTuple):
    python: str
    #: The first is the package that the oracle stands for, with its exact version.
    requirements: List[str]
    #: pip's arguments for what is installed afterwards, without its dependencies.
    without_dependencies: Sequence[str] = ()


def _early_tensorflow(version):
    return Oracle("3.6", [f"tensorflow=={version}", "protobuf<3.20", "numpy<1.17", "scipy<1.3", "h5py<3"])


_TENSORFLOW_1_15 = ["tensorflow==1.15.5", "protobuf<3.21", "scipy", "pillow"]

ORACLES = {
    "0.12": _early_tensorflow("0.12.1"),
    "1.0": _early_tensorflow("1.0.1"),
    "1.1": _early_tensorflow("1.1.0"),
    "1.4": _early_tensorflow("1.4.1"),
    "1.8": _early_tensorflow("1.8.0"),
    "1.12": _early_tensorflow("1.12.3"),
    "1.13": _early_tensorflow("1.13.2"),
    "1.15": Oracle("3.7", _TENSORFLOW_1_15),
    "1.15-py2": Oracle("2.7", ["tensorflow==1.15.0", "protobuf<3.18", "gast==0.2.2", "scipy"]),
    "1.15-pypi": Oracle(
        "3.7",
        [*_TENSORFLOW_1_15, "cloudpickle", "matplotlib", "opencv-python-headless", "pandas", "pyyaml", "scikit-image"],
        ["-r", str(ROOT / "tests" / "pypi" / "requirements.txt")],
    ),
    "numpy-1.16": Oracle(
        "3.7",
        [
            *("numpy==1.16.2", "scipy==1.2.3", "pillow==6.2.2", "h5py==2.10.0", "pandas==0.24.2"),
            *("scikit-learn==0.19.2", "networkx==1.11", "decorator==4.4.2"),
        ],
    ),
}


def make(name):
    """Return the interpreter of the oracle `name`, and install it in .oracles/ if it is not there yet."""
    oracle, folder = ORACLES[name], FOLDER / name
    python, finished = folder / "bin" / "python", folder / "finished"
    if not finished.exists():
        for tool in ("uv", f"python{oracle.python}"):
            if not shutil.which(tool):
                raise OracleError(f"making the oracle {name} needs {tool} on the PATH, or give --python {name}=PYTHON")
        # Later versions of virtualenv make no environments for Python 2.7 and 3.6.
        virtualenv = ["uv", "tool", "run", "--quiet", "--from", "virtualenv<20.22", "virtualenv"]
        subprocess.check_call([*virtualenv, "--quiet", "--clear", "--python", f"python{oracle.python}", folder])
        install = [python, "-m", "pip", "install", "--quiet", "--prefer-binary"]
        subprocess.check_call([*install, *oracle.requirements])
        if oracle.without_dependencies:
            subprocess.check_call([*install, "--no-deps", *oracle.without_dependencies])
        finished.touch()
    return python


def check(name, python):
    """Refuse an interpreter that has another major version of Python, or another release, than the oracle `name`."""
    oracle = ORACLES[name]
    package, version = oracle.requirements[0].split("==")
    question = f"import sys, {package}; print('%d %s' % (sys.version_info[0], {package}.__version__))"
    major, found = run([python, "-c", question], cwd=ROOT).split()[-2:]
    if major != oracle.python[0] or found.split(".")[:2] != version.split(".")[:2]:
        raise OracleError(f"{python} is not the oracle {name}: it has Python {major} and {package} {found}")
