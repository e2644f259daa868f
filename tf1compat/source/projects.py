"""The folders that make up the project around a file."""

import tempfile
from pathlib import Path
from typing import List

_TOP_MARKS = ("README*", "LICENSE*", "setup.py")


def project_folders(folder: Path) -> List[Path]:
    """`folder` and those above it, up to the top of its project.

    The top is the repository's. Without a repository it is the nearest folder with a README, a licence or a
    setup.py, or else the working directory. A folder that holds unrelated things, such as the home, is never part.
    """
    folder = folder.resolve()
    shared = {Path.home(), Path(tempfile.gettempdir()), Path(folder.anchor)}
    chain = [folder]
    for parent in folder.parents:
        if parent in shared or chain[-1] in shared:
            break
        chain.append(parent)
    tops = (
        [link for link in chain if (link / ".git").exists()]
        or [link for link in chain if any(any(link.glob(mark)) for mark in _TOP_MARKS)]
        or [link for link in chain if link == Path.cwd()]
        or [folder]
    )
    return chain[: chain.index(tops[0]) + 1]
