"""Following a program into the Python processes that it starts, and collecting what was found in them."""

import contextlib
import errno
import itertools
import json
import multiprocessing
import os
import re
import shutil
import sys
import tempfile
import uuid
from typing import Any, Dict, Iterator, List, Optional, Tuple

from tf1compat import targets

_VARIABLE = "TF1COMPAT_FOLLOW"


class Exchange:
    """A temporary folder in which each child leaves a message for the command. The first child creates it."""

    def __init__(self, folder: Optional[str] = None) -> None:
        self.folder = folder or os.path.join(tempfile.gettempdir(), f"tf1compat-{uuid.uuid4().hex}")

    @contextlib.contextmanager
    def inviting(self, function: str, task: Dict[str, Any]) -> Iterator[None]:
        """Make each Python that starts during the block call `function(exchange, task)`, given as "module:name"."""
        os.environ[_VARIABLE], owner = json.dumps([function, self.folder, task]), os.getpid()
        try:
            yield
        finally:
            if os.getpid() == owner:  # A child of `os.fork` may come this way too.
                os.environ.pop(_VARIABLE, None)
                shutil.rmtree(self.folder, ignore_errors=True)

    def join(self) -> "Member":
        """Return this process's place, under a name that it also gets in another run of the program."""
        _make_folder(self.folder)
        for number in itertools.count(1):
            name = process_name() + (f" #{number}" if number > 1 else "")
            if _make_folder(os.path.join(self.folder, name)):
                break
        return Member(name, os.path.join(self.folder, name))

    def messages(self) -> List[Tuple["Member", bytes]]:
        """Return each child that has left a message, with its latest."""
        names = sorted(os.listdir(self.folder)) if os.path.isdir(self.folder) else []
        members = [Member(name, os.path.join(self.folder, name)) for name in names]
        return [(member, member.read()) for member in members if os.path.exists(member.path("message"))]


class Member:
    """One child's folder in the exchange."""

    def __init__(self, name: str, folder: str) -> None:
        self.name, self._folder = name, folder

    def path(self, file: str) -> str:
        return os.path.join(self._folder, file)

    def leave(self, message: bytes) -> None:
        """Replace the child's message. It has to do so after each change, since it may be killed at any time."""
        with open(self.path("draft"), "wb") as file:
            file.write(message)
        os.replace(self.path("draft"), self.path("message"))

    def read(self) -> bytes:
        with open(self.path("message"), "rb") as file:
            return file.read()


def accept_invitation() -> None:
    """Start following this process, if a command is following its parent."""
    if _VARIABLE in os.environ:
        function, folder, task = json.loads(os.environ[_VARIABLE])
        targets.load(function)(Exchange(folder), task)


def process_name() -> str:
    """Return the number that multiprocessing gave this process, or else the name of its script."""
    name = multiprocessing.current_process().name
    if name == "MainProcess":
        name = os.path.basename(sys.argv[0])
    return re.sub(r"[^\w. -]", "_", re.sub(r".*[-:](\d+)$", r"process \1", name)).strip(".") or "python"


def _make_folder(path: str) -> bool:
    """Return whether the folder is new."""
    try:
        os.mkdir(path, 0o700)
    except OSError as error:
        if error.errno != errno.EEXIST:
            raise
        return False
    return True
