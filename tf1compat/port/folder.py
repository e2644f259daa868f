"""Copying the program's folder, and putting the finished port in its place."""

import collections
import contextlib
import os
import re
import shlex
import shutil
import stat
from pathlib import Path
from typing import Collection, ContextManager, Counter, Iterator, List, Sequence

from tf1compat import files
from tf1compat.errors import UsageError
from tf1compat.port.project import Project, is_shared, is_within

#: Every port has this file, which begins with this line.
REPORT, REPORT_TITLE = "PORT_REPORT.md", "# Report of tf1compat port"
LARGEST_COPY = 2 * 2**30

_NOT_COPIED = re.compile(
    r"\.(git|hg|svn|tox|nox|ipynb_checkpoints|\w+_cache)|__pycache__|node_modules|.*\.py[co]|.*\.tf1compat-draft"
)
_ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta", "bin/activate_this.py")


def is_port(folder: Path) -> bool:
    return os.path.isfile(folder / REPORT) and (folder / REPORT).read_bytes().startswith(REPORT_TITLE.encode())


def check_target(target: Path, project: Project, may_replace: bool) -> None:
    """Refuse a folder that is neither new, nor empty, nor an earlier port that may be replaced."""
    if is_within(project.root, target) or is_within(Path.cwd(), target):
        raise UsageError(f"cannot write to {target}: the script or the working directory is in it")
    if not target.exists() or (target.is_dir() and not any(target.iterdir())):
        return
    if not is_port(target):
        raise UsageError(f"{target} exists and holds no earlier port: choose a new or empty folder")
    if (target / ".git").exists():
        raise UsageError(f"{target} has become a repository, so it is not replaced: choose another folder")
    if not may_replace:
        raise UsageError(f"{target} exists: choose another folder, or replace it with --force")


def scratch_beside(target: Path) -> ContextManager[Path]:
    """Return a context with an empty folder from which a draft can be renamed to `target`."""
    with files.writing_errors(target):
        target.parent.mkdir(parents=True, exist_ok=True)
    return files.scratch_beside(target)


def publish(draft: Path, target: Path) -> None:
    """Rename `draft` to `target`. What was there goes into the scratch folder around the draft."""
    replaced = draft.with_name("replaced")
    if target.exists():
        os.replace(target, replaced)
    try:
        os.replace(draft, target)
    except BaseException:
        if replaced.exists():
            os.replace(replaced, target)
        raise


class Contents:
    """The files, folders and links of a project that its port gets too.

    Args:
        project: Whose root is listed.
        target: The port's own folder, which may lie in that root.
        linked: Files and folders that a copy links to, as they are too large to copy.
    """

    def __init__(self, project: Project, target: Path, linked: Collection[Path] = ()) -> None:
        self._root, self._target = project.root, target
        self._linked = {Path(os.path.abspath(path)) for path in linked}
        for path in self._linked:
            if self._root not in path.parents or not path.exists():
                raise UsageError(f"cannot link to {path}: there is no such file or folder in {self._root}")
        with _reported("list"):
            tops = sorted(self._root.iterdir())
            #: Each path, relative to the root, with a folder before what it holds.
            self.paths = list(self._walk(_needed(project, tops) if is_shared(self._root) else tops))
            self._check_size()

    def copy_to(self, destination: Path) -> None:
        destination.mkdir()
        with _reported("copy"):
            for path in self.paths:
                original, copy = self._root / path, destination / path
                if original in self._linked:
                    copy.symlink_to(original)
                elif original.is_symlink():
                    end = Path(os.path.realpath(original))
                    is_copied = is_within(end, self._root) and (end.relative_to(self._root) in self.paths)
                    copy.symlink_to(os.path.relpath(end, original.parent) if is_copied else end)
                elif original.is_dir():
                    copy.mkdir()
                else:
                    shutil.copy2(original, copy)
                    copy.chmod(copy.stat().st_mode | stat.S_IWUSR)

    def _walk(self, entries: Sequence[Path]) -> Iterator[Path]:
        for entry in entries:
            if _NOT_COPIED.fullmatch(entry.name) or entry == self._target or _is_environment(entry) or is_port(entry):
                continue
            if entry.is_symlink() or entry.is_file() or entry in self._linked:
                yield entry.relative_to(self._root)
            elif entry.is_dir():
                yield entry.relative_to(self._root)
                yield from self._walk(sorted(entry.iterdir()))

    def _check_size(self) -> None:
        sizes: Counter[Path] = collections.Counter()
        for path in self.paths:
            if self._root / path not in self._linked:
                sizes[self._root / path.parts[0]] += (self._root / path).lstat().st_size
        if sum(sizes.values()) > LARGEST_COPY:
            largest, size = sizes.most_common(1)[0]
            raise UsageError(
                f"{self._root} holds more than the {LARGEST_COPY >> 30} GiB that a port copies, {size / 2**30:.1f} GiB "
                f"of it in {largest.name}. If the program only reads that, "
                f"add --link {shlex.quote(os.path.relpath(largest))}"
            )


def write(folder: Path, path: Path, content: bytes) -> None:
    """Write a file of a copy. A link on the way that leads out of the copy is replaced, and never written through."""
    for step in [*reversed(path.parents), path]:
        link = folder / step
        if link.is_symlink() and not is_within(link.resolve(), folder.resolve()):
            end = link.resolve()
            link.unlink()
            if end.is_dir():
                link.mkdir()
                for entry in end.iterdir():
                    (link / entry.name).symlink_to(entry)
    (folder / path).write_bytes(content)


def _is_environment(entry: Path) -> bool:
    return os.path.isdir(entry) and any(os.path.exists(entry / mark) for mark in _ENVIRONMENT_MARKS)


def _needed(project: Project, entries: Sequence[Path]) -> List[Path]:
    """Return those entries of a folder such as the home that hold the program, or that it names."""
    names = {part for text in project.mentions for part in re.split(r"[/=]", text)}
    names.update(path.parts[0] for path in (*project.modules, project.working_directory) if path.parts)
    return [entry for entry in entries if entry.name in names]


@contextlib.contextmanager
def _reported(action: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UsageError(f"cannot {action} {error.filename or 'the folder'}: {error.strerror}") from None
