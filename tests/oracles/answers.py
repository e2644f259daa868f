"""The format of stored answers: JSON, with one line for each key of the outermost object."""

import json

import numpy as np


def plain(value, digits=17):
    """Return `value` in the types that JSON has, with floats rounded to `digits` significant digits."""
    if isinstance(value, (np.ndarray, np.generic)):
        return plain(value.tolist(), digits)
    if isinstance(value, dict):
        return {str(key): plain(item, digits) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [plain(item, digits) for item in value]
    if isinstance(value, float):
        return float(f"{value:.{digits}g}")
    return value.decode() if isinstance(value, bytes) else value


def read(path):
    return json.loads(path.read_text("ascii"))


def write(path, answers):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(as_text(answers), "ascii")


def as_text(answers):
    if not isinstance(answers, dict):
        return _one_line(answers) + "\n"
    lines = [f"{json.dumps(name)}: {_one_line(answer)}" for name, answer in answers.items()]
    return "{\n" + ",\n".join(lines) + "\n}\n"


def _one_line(value):
    return json.dumps(value, sort_keys=True, separators=(",", ":"))
