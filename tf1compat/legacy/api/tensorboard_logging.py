"""`tensorboard_logging`, which writes log messages to an event file as well as to the log."""

import functools
import time
from typing import Any, Dict

from tf1compat.legacy.namespace import tf1

_LEVELS = DEBUG, INFO, WARN, ERROR, FATAL = "DEBUG", "INFO", "WARN", "ERROR", "FATAL"
_settings: Dict[str, Any] = {"verbosity": WARN}


def _rank(level: str) -> int:
    if level not in _LEVELS:
        raise ValueError(f"the level must be one of {', '.join(_LEVELS)}, but is {level!r}")
    return _LEVELS.index(level)


def get_verbosity() -> str:
    return _settings["verbosity"]


def set_verbosity(verbosity: str) -> None:
    _settings["verbosity"] = _LEVELS[_rank(verbosity)]


def set_summary_writer(summary_writer: object) -> None:
    """Choose where the messages go. With None, they go only to the log."""
    _settings["writer"] = summary_writer


def _clear_summary_writer() -> None:
    _settings.pop("writer", None)


def log(level: str, message: str, *args: object) -> None:
    if "writer" not in _settings:
        raise RuntimeError("call tensorboard_logging.set_summary_writer before logging")
    if _rank(level) >= _rank(get_verbosity()) and _settings["writer"]:
        entry = tf1.LogMessage(level="DEBUGGING" if level == DEBUG else level, message=message % args)
        _settings["writer"].add_event(tf1.Event(wall_time=time.time(), log_message=entry))
    tf1.python.platform.tf_logging.log(getattr(tf1.logging, level), message, *args)


debug, info, warn, error, fatal = (functools.partial(log, level) for level in _LEVELS)
