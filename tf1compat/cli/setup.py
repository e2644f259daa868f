"""Build a virtual environment in which an old repository runs.

It gets today's TensorFlow, tf1compat, and for each library that the code imports a release that suits old code. No
existing environment or file is changed. Exit status: 0 built, 1 a declared package would not install, 2 not built.
"""

import argparse
import shlex
import shutil
import sys
from pathlib import Path

from tf1compat.errors import UsageError
from tf1compat.source.findings import printable


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", metavar="FOLDER", nargs="?", default=".", type=Path, help="the repository (default: this folder)")
    add("-o", "--output", metavar="DIR", type=Path, help="the environment to create (default: FOLDER/.venv-tf1compat)")
    add("--old", action="store_true", help="build the real old TensorFlow, for `record` (default: FOLDER/.venv-tf1)")
    add("--python", metavar="OLD_PYTHON", help="with --old, the interpreter to build it on")
    add("--dry-run", action="store_true", help="only print the requirements")


def execute(options: argparse.Namespace) -> int:
    from tf1compat.setup import environment, plan
    from tf1compat.source.project import ProjectSource

    if not options.folder.is_dir():
        raise UsageError(f"{options.folder} is no folder")
    if options.python and not (options.old and shutil.which(options.python)):
        raise UsageError("--python needs --old, and the path of a Python interpreter")
    project = ProjectSource([str(options.folder)])
    wanted = (plan.plan_for_old_tensorflow if options.old else plan.plan_for)(project, options.folder)
    lines = [*([] if options.old else ["tf1compat"]), *wanted.current, *(choices[0] for choices in wanted.declared)]
    print("\n".join([*lines, *(f"{release}  # without its dependencies" for release in wanted.old)]), flush=True)
    if wanted.unknown:
        names = printable(", ".join(wanted.unknown))
        print(f"tf1compat: imported, but neither declared nor known, and so not installed: {names}", file=sys.stderr)
    if options.dry_run:
        return 0

    folder = options.output or options.folder / (".venv-tf1" if options.old else ".venv-tf1compat")
    if options.old:
        origin = project.origin
        python = shutil.which(options.python or environment.old_python(origin.version, origin.is_python2))
        failed = environment.build_old(folder.absolute(), wanted, str(Path(python or "").absolute()), origin.is_python2)
        command = f"tf1compat record --python {shlex.quote(str(folder / 'bin' / 'python'))} -o run.rec SCRIPT"
    else:
        failed = environment.build(folder.absolute(), wanted)
        command = f"{shlex.quote(str(folder / 'bin' / 'tf1compat'))} run SCRIPT"
    if failed:
        print(f"tf1compat: no release of these would install: {', '.join(failed)}", file=sys.stderr)
    print(f"tf1compat: built {folder}. To use it: {command}", file=sys.stderr)
    return 1 if failed else 0
