"""Carrying the settings into Python child processes, through the environment."""

import json
import os
from pathlib import Path
from typing import Dict, Optional

from tf1compat.importer.settings import Settings

_VARIABLE = "TF1COMPAT_INHERITED"
_STARTUP_FOLDER = str(Path(__file__).with_name("startup"))


def pass_on(settings: Settings) -> None:
    """Make every Python that this process starts run our `sitecustomize`, which installs `settings`."""
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [_STARTUP_FOLDER, _users_path()]))
    os.environ[_VARIABLE] = json.dumps(vars(settings))


def inherited() -> Optional[Settings]:
    """Return the settings of the parent process, if it runs under tf1compat."""
    return Settings.from_json(json.loads(os.environ[_VARIABLE])) if _VARIABLE in os.environ else None


def plain_environment() -> Dict[str, str]:
    """Return the environment for a child that must run without tf1compat."""
    environment = dict(os.environ, PYTHONPATH=_users_path())
    environment.pop(_VARIABLE, None)
    # TensorFlow 2 sets this as it loads, and it would put a real TensorFlow 1 into TF2 mode.
    environment.pop("TF2_BEHAVIOR", None)
    return environment


def _users_path() -> str:
    folders = os.environ.get("PYTHONPATH", "").split(os.pathsep)
    return os.pathsep.join(folder for folder in folders if folder != _STARTUP_FOLDER)
